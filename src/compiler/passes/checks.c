/* Compiles the checks in. Each pointer gets two companions, the target that it points into and its
 * offset there, so an access is judged by the object that it was meant for:
 *
 *     x = a[i]   =>   x = __hd_check(site, target of a, 4 * i, 0, work-item) ? a[i] : 0
 *
 * Needs: flattened addresses, and no copies. */
#include <llvm-c/DebugInfo.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/abi/check.h"
#include "compiler/passes/passes.h"

struct origin {
    LLVMValueRef pointer; /* first, as the key */
    LLVMValueRef target, offset;
};

struct checker {
    struct hd_unit *unit;
    struct hd_writer targets, sites, text;
    struct hd_pointers roots; /* the pointer to the start of each target */
    void *origins;            /* a search tree */
    LLVMValueRef item, function;
    const char *last_file;
    uint32_t last_file_at;
    bool has_lane_barrier;
};

/* Before inlining */

static const char *const unfenced_marks[] = {[HD_FENCE_GLOBAL] = "heddle.no_global_fence",
                                             [HD_FENCE_LOCAL] = "heddle.no_local_fence"};

static LLVMValueRef note_fence(struct hd_unit *u, LLVMValueRef call)
{
    /* CLK_GLOBAL_MEM_FENCE and CLK_LOCAL_MEM_FENCE */
    static const int64_t flag_of[] = {[HD_FENCE_GLOBAL] = 2, [HD_FENCE_LOCAL] = 1};
    int64_t flags;
    if (!(hd_calls(call, "_Z7barrierj") || hd_calls(call, "_Z18work_group_barrierj")) ||
        !hd_is_constant(LLVMGetOperand(call, 0), &flags))
        return NULL;
    LLVMValueRef primitive = LLVMGetNamedFunction(u->module, "__hd_barrier");
    if (!primitive) /* the program has its own function of that name */
        return NULL;
    LLVMValueRef barrier =
        LLVMBuildCall2(u->builder, LLVMGlobalGetValueType(primitive), primitive, NULL, 0, "");
    LLVMSetInstructionCallConv(barrier, LLVMGetFunctionCallConv(primitive));
    for (int f = 0; f < HD_FENCES; f++)
        if (!(flags & flag_of[f]))
            LLVMSetMetadata(barrier, hd_metadata_kind(u, unfenced_marks[f]),
                            LLVMMDNodeInContext(u->context, NULL, 0));
    return call;
}

/* Inlining drops a barrier's flags, so they become marks first. Where a kernel has fences of its
 * own, which may stand in for the flags, nothing is marked. */
static void note_fences(struct hd_unit *u)
{
    HD_EACH_FUNCTION (function, u->module)
        if (strstr(hd_global_name(function), "_fencej"))
            return;
    hd_rewrite(u, note_fence);
}

void hd_prepare_checks(struct hd_unit *u)
{
    note_fences(u);
    /* LLVM would fold away a read at a constant index, even one that is out of bounds. */
    for (LLVMValueRef g = LLVMGetFirstGlobal(u->module); g; g = LLVMGetNextGlobal(g))
        if (LLVMIsGlobalConstant(g) &&
            LLVMGetTypeKind(LLVMGlobalGetValueType(g)) == LLVMArrayTypeKind)
            LLVMSetExternallyInitialized(g, true);
}

/* The table */

static uint32_t add_text(struct checker *c, const char *text, size_t length)
{
    uint32_t at = (uint32_t)c->text.size;
    hd_put_raw(&c->text, text, length);
    hd_put_raw(&c->text, "", 1);
    return at;
}

static struct hd_target *target_at(struct checker *c, int64_t index)
{
    return (struct hd_target *)hd_must_have(c->targets.data) + index;
}

/* Clang calls a kernel's variable "kernel.name", and inlining makes that of a function "name.i". */
static uint32_t add_name(struct checker *c, LLVMValueRef root)
{
    size_t length;
    const char *name = LLVMGetValueName2(root, &length);
    if (LLVMIsAGlobalVariable(root) && strrchr(name, '.'))
        name = strrchr(name, '.') + 1;
    return add_text(c, name, strcspn(name, "."));
}

static LLVMValueRef add_target(struct checker *c, LLVMValueRef root, struct hd_target target)
{
    target.name = root ? add_name(c, root) : 0;
    hd_put_raw(&c->targets, &target, sizeof target);
    hd_pointers_add(&c->roots, root);
    return hd_integer(c->unit->i32, (int64_t)c->roots.count - 1);
}

static LLVMValueRef add_site(struct checker *c, LLVMValueRef instruction, struct hd_site site)
{
    unsigned length = 0;
    const char *file = LLVMGetDebugLocFilename(instruction, &length);
    if (length && file != c->last_file)
        c->last_file_at = add_text(c, c->last_file = file, length);
    site.file = length ? c->last_file_at : 0;
    site.line = LLVMGetDebugLocLine(instruction);
    site.column = LLVMGetDebugLocColumn(instruction);
    hd_put_raw(&c->sites, &site, sizeof site);
    return hd_integer(c->unit->i32, (int64_t)(c->sites.size / sizeof site) - 1);
}

static void finish_table(struct checker *c)
{
    struct hd_checks head = {.target_count = (uint32_t)c->roots.count,
                             .site_count = (uint32_t)(c->sites.size / sizeof(struct hd_site)),
                             .party = c->has_lane_barrier ? c->unit->sub_group_size : 1};
    struct hd_writer *table = &c->unit->checks;
    hd_put_raw(table, &head, sizeof head);
    struct hd_writer *parts[] = {&c->targets, &c->sites, &c->text};
    for (size_t p = 0; p < sizeof parts / sizeof *parts; p++) {
        hd_put_raw(table, parts[p]->data, parts[p]->size);
        table->failed |= parts[p]->failed;
        free(parts[p]->data);
    }
    if (table->failed)
        hd_refuse(c->unit, "out of memory");
}

void hd_export_checks(struct hd_unit *u)
{
    LLVMValueRef bytes =
        LLVMConstStringInContext2(u->context, u->checks.data, u->checks.size, true);
    LLVMValueRef table = LLVMAddGlobal(u->module, LLVMTypeOf(bytes), HD_CHECKS_SYMBOL);
    LLVMSetInitializer(table, bytes);
    LLVMSetGlobalConstant(table, true);
    LLVMSetAlignment(table, _Alignof(struct hd_target));
    free(u->checks.data);
}

/* Origins */

static int compare_origins(const void *a, const void *b)
{
    uintptr_t x = (uintptr_t)*(const LLVMValueRef *)a, y = (uintptr_t)*(const LLVMValueRef *)b;
    return (x > y) - (x < y);
}

static void build_after(struct checker *c, LLVMValueRef value)
{
    LLVMValueRef next =
        LLVMIsAInstruction(value) ? LLVMGetNextInstruction(value) : LLVMGetNextInstruction(c->item);
    while (hd_opcode(next) == LLVMPHI || hd_opcode(next) == LLVMAlloca)
        next = LLVMGetNextInstruction(next);
    LLVMPositionBuilderBefore(c->unit->builder, next);
}

static uint32_t parameter_index(LLVMValueRef parameter)
{
    uint32_t index = 0;
    while ((parameter = LLVMGetPreviousParam(parameter)))
        index++;
    return index;
}

/* Whether a pointer is the start of a target, and of which. */
static bool describe_root(struct hd_unit *u, LLVMValueRef pointer, struct hd_target *target)
{
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
    enum hd_primitive call = hd_primitive_of(pointer);
    *target = (struct hd_target){.kind = HD_TARGET_OURS};
    if (LLVMIsAArgument(pointer) && space != HD_PRIVATE) {
        target->kind = HD_TARGET_ARGUMENT;
        target->parameter = parameter_index(pointer);
    } else if (LLVMIsAGlobalVariable(pointer)) {
        target->kind = space == HD_LOCAL ? HD_TARGET_LOCAL : HD_TARGET_CONSTANT;
        target->size = hd_size_of(u, LLVMGlobalGetValueType(pointer));
    } else if (hd_opcode(pointer) == LLVMAlloca) {
        target->kind = HD_TARGET_PRIVATE;
        target->size = hd_size_of(u, LLVMGetAllocatedType(pointer));
    } else if (call == HD_CALL_VARIABLES) {
        target->kind = HD_TARGET_VARIABLES;
    } else {
        return LLVMIsAArgument(pointer) || call == HD_CALL_GROUP_SCRATCH ||
               call == HD_CALL_OPAQUE || hd_is_image_data(u, pointer);
    }
    return true;
}

static const struct origin *origin_of(struct checker *c, LLVMValueRef pointer);

static void trace_phi(struct checker *c, struct origin *o)
{
    struct hd_unit *u = c->unit;
    LLVMPositionBuilderBefore(u->builder, o->pointer);
    o->target = LLVMBuildPhi(u->builder, u->i32, "");
    o->offset = LLVMBuildPhi(u->builder, u->i64, "");
    for (unsigned i = 0; i < LLVMCountIncoming(o->pointer); i++) {
        struct origin in = *origin_of(c, LLVMGetIncomingValue(o->pointer, i));
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(o->pointer, i);
        LLVMAddIncoming(o->target, &in.target, &from, 1);
        LLVMAddIncoming(o->offset, &in.offset, &from, 1);
    }
}

/* Works out an origin from those of the operands, which are known. */
static void derive(struct checker *c, struct origin *o)
{
    struct hd_unit *u = c->unit;
    LLVMBuilderRef b = u->builder;
    LLVMValueRef p = o->pointer;
    if (hd_opcode(p) == LLVMSelect) {
        const struct origin *yes = origin_of(c, LLVMGetOperand(p, 1));
        const struct origin *no = origin_of(c, LLVMGetOperand(p, 2));
        build_after(c, p);
        o->target = LLVMBuildSelect(b, LLVMGetOperand(p, 0), yes->target, no->target, "");
        o->offset = LLVMBuildSelect(b, LLVMGetOperand(p, 0), yes->offset, no->offset, "");
        return;
    }
    const struct origin *base = origin_of(c, LLVMGetOperand(p, 0));
    o->target = base->target;
    o->offset = base->offset;
    if (hd_opcode(p) != LLVMGetElementPtr)
        return;
    build_after(c, p);
    int64_t scale = (int64_t)hd_size_of(u, LLVMGetGEPSourceElementType(p));
    LLVMValueRef step = LLVMBuildMul(b, LLVMGetOperand(p, 1), hd_integer(u->i64, scale), "");
    o->offset = LLVMBuildAdd(b, base->offset, step, "");
}

static struct origin *find_origin(struct checker *c, LLVMValueRef pointer)
{
    struct origin **found = tfind(&pointer, &c->origins, compare_origins);
    return found ? *found : NULL;
}

static struct origin *keep_origin(struct checker *c, struct origin origin)
{
    struct origin *kept = HD_NEW(c->unit, struct origin, 1);
    *kept = origin;
    return *(struct origin **)hd_must_have(tsearch(kept, &c->origins, compare_origins));
}

static const struct origin *origin_of(struct checker *c, LLVMValueRef pointer)
{
    struct hd_unit *u = c->unit;
    struct origin o = {.pointer = pointer}, *known = find_origin(c, pointer);
    if (known)
        return known;
    LLVMOpcode opcode = hd_opcode(pointer);
    struct hd_target target;
    if (opcode == LLVMPHI) { /* kept first, as every cycle passes through one */
        known = keep_origin(c, o);
        trace_phi(c, known);
        return known;
    }
    if (opcode == LLVMGetElementPtr || opcode == LLVMSelect || opcode == LLVMAddrSpaceCast ||
        opcode == LLVMFreeze) {
        derive(c, &o);
    } else if (describe_root(u, pointer, &target)) {
        o.target = add_target(c, pointer, target);
        o.offset = hd_integer(u->i64, 0);
    } else {
        build_after(c, pointer);
        o.target = hd_integer(u->i32, 0);
        o.offset = LLVMBuildPtrToInt(u->builder, pointer, u->i64, "");
    }
    return keep_origin(c, o);
}

/* Calls */

static void number_work_item(struct checker *c)
{
    struct hd_unit *u = c->unit;
    LLVMValueRef first = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(u->kernel));
    while (hd_opcode(first) == LLVMAlloca)
        first = LLVMGetNextInstruction(first);
    LLVMPositionBuilderBefore(u->builder, first);
    c->item = hd_build_query(u, HD_QUERY_LOCAL_ID + 2, u->i32);
    for (int d = 1; d >= 0; d--) {
        LLVMValueRef rows = LLVMBuildMul(u->builder, c->item,
                                         hd_build_query(u, HD_QUERY_LOCAL_SIZE + d, u->i32), "");
        c->item =
            LLVMBuildAdd(u->builder, rows, hd_build_query(u, HD_QUERY_LOCAL_ID + d, u->i32), "");
    }
}

/* `where` and `value` may be NULL. */
static LLVMValueRef build_check(struct checker *c, LLVMValueRef site, const struct origin *where,
                                LLVMValueRef value)
{
    struct hd_unit *u = c->unit;
    LLVMValueRef zero = hd_integer(u->i64, 0);
    LLVMValueRef in[] = {site, where ? where->target : hd_integer(u->i32, 0),
                         where ? where->offset : zero, value ? value : zero, c->item};
    return LLVMBuildCall2(u->builder, LLVMGlobalGetValueType(c->function), c->function, in,
                          sizeof in / sizeof *in, "");
}

static struct hd_site describe_access(struct hd_unit *u, LLVMValueRef access)
{
    bool atomic = LLVMIsAtomic(access);
    struct hd_site site = {.kind = HD_SITE_ATOMIC_UPDATE,
                           .bytes =
                               (uint32_t)LLVMStoreSizeOfType(u->layout, hd_accessed_type(access)),
                           .informs = atomic && LLVMGetFirstUse(access)};
    if (hd_opcode(access) == LLVMLoad)
        site.kind = atomic ? HD_SITE_ATOMIC_READ : HD_SITE_READ;
    else if (hd_opcode(access) == LLVMStore)
        site.kind = atomic ? HD_SITE_ATOMIC_WRITE : HD_SITE_WRITE;
    else if (hd_opcode(access) == LLVMAtomicRMW && !site.informs &&
             LLVMGetAtomicRMWBinOp(access) == LLVMAtomicRMWBinOpXchg)
        site.kind = HD_SITE_ATOMIC_WRITE;
    int64_t needed = site.bytes;
    site.copies = hd_is_piece_of_copy(u, access, &needed);
    if (site.kind != HD_SITE_WRITE && site.kind != HD_SITE_ATOMIC_WRITE)
        site.set_bytes = (uint16_t)needed;
    return site;
}

/* The bits that a store writes, by which a race that changes nothing is told from others. */
static LLVMValueRef stored_bits(struct hd_unit *u, LLVMValueRef access, uint32_t bytes)
{
    if (hd_opcode(access) != LLVMStore || !hd_is_plain_type(u, hd_accessed_type(access)))
        return NULL;
    LLVMTypeRef bits = LLVMIntTypeInContext(u->context, 8 * bytes);
    return LLVMBuildZExt(u->builder, hd_build_reinterpret(u, LLVMGetOperand(access, 0), bits),
                         u->i64, "");
}

/* Makes an instruction run only if `condition` holds. Its value is otherwise 0. */
static void guard(struct hd_unit *u, LLVMValueRef instruction, LLVMValueRef condition)
{
    LLVMBuilderRef b = u->builder;
    hd_split_block(u, instruction);
    LLVMBasicBlockRef before = LLVMGetInsertBlock(b);
    LLVMBasicBlockRef after = hd_split_block(u, LLVMGetNextInstruction(instruction));
    LLVMBasicBlockRef inside = LLVMGetInsertBlock(b);
    LLVMBuildBr(b, after);
    LLVMPositionBuilderAtEnd(b, before);
    LLVMBuildCondBr(b, condition, inside, after);
    if (!LLVMGetFirstUse(instruction))
        return;
    LLVMPositionBuilderBefore(b, LLVMGetFirstInstruction(after));
    LLVMValueRef result = LLVMBuildPhi(b, LLVMTypeOf(instruction), "");
    LLVMReplaceAllUsesWith(instruction, result);
    LLVMAddIncoming(result, (LLVMValueRef[]){instruction, LLVMConstNull(LLVMTypeOf(instruction))},
                    (LLVMBasicBlockRef[]){inside, before}, 2);
}

struct access {
    LLVMValueRef instruction, allowed, call, call_if;
};

/* Private and constant memory have no races, so the device hears only of accesses outside them. */
static void check_access(struct checker *c, struct access *a)
{
    struct hd_unit *u = c->unit;
    LLVMBuilderRef b = u->builder;
    const struct origin *o = origin_of(c, hd_address_of(a->instruction));
    struct hd_site site = describe_access(u, a->instruction);
    bool writes = hd_site_writes(&site);
    int64_t index = 0, inside;
    hd_is_constant(o->target, &index); /* target 0 also bears what may go to any of several */
    struct hd_target *target = target_at(c, index);
    if (target->kind == HD_TARGET_OURS && index)
        return;
    uint16_t granule = (uint16_t)(site.bytes & -site.bytes);
    if (!target->granule || granule < target->granule)
        target->granule = granule;
    target->written |= writes;

    LLVMPositionBuilderBefore(b, a->instruction);
    if (target->size >= site.bytes &&
        (target->kind == HD_TARGET_PRIVATE || (target->kind == HD_TARGET_CONSTANT && !writes))) {
        LLVMValueRef last = hd_integer(u->i64, (int64_t)(target->size - site.bytes));
        LLVMValueRef fits = LLVMBuildICmp(b, LLVMIntULE, o->offset, last, "");
        if (hd_is_constant(fits, &inside) && inside)
            return;
        a->allowed = fits;
        a->call_if = LLVMBuildNot(b, fits, "");
    }
    LLVMValueRef value = stored_bits(u, a->instruction, site.bytes);
    a->call = build_check(c, add_site(c, a->instruction, site), o, value);
    if (!a->allowed)
        a->allowed = LLVMBuildIsNotNull(b, a->call, "");
}

static void tell_address(struct checker *c, LLVMValueRef variable)
{
    struct hd_unit *u = c->unit;
    struct origin where = *origin_of(c, variable);
    build_after(c, c->item);
    where.offset = LLVMBuildFreeze(u->builder, LLVMGetPoison(LLVMTypeOf(variable)), "");
    LLVMValueRef pointer = where.offset; /* no constant expression may be left */
    where.offset = LLVMBuildPtrToInt(u->builder, pointer, u->i64, "");
    LLVMSetOperand(pointer, 0, variable);
    build_check(c, add_site(c, c->item, (struct hd_site){.kind = HD_SITE_ADDRESS}), &where, NULL);
}

static void check_barrier(struct checker *c, LLVMValueRef instruction, enum hd_site_kind kind)
{
    struct hd_site site = {.kind = kind};
    for (int f = 0; f < HD_FENCES; f++)
        if (LLVMGetMetadata(instruction, hd_metadata_kind(c->unit, unfenced_marks[f])))
            site.unfenced |= 1 << f;
    LLVMPositionBuilderBefore(c->unit->builder, instruction);
    build_check(c, add_site(c, instruction, site), NULL, NULL);
}

static void check_barriers(struct checker *c)
{
    bool any = false;
    HD_EACH_BLOCK (block, c->unit->kernel)
        HD_EACH_INSTRUCTION (i, block) {
            c->has_lane_barrier |= hd_primitive_of(i) == HD_CALL_LANE_BARRIER;
            if (hd_primitive_of(i) == HD_CALL_BARRIER) {
                check_barrier(c, i, HD_SITE_BARRIER);
                any = true;
            }
        }
    HD_EACH_BLOCK (block, c->unit->kernel)
        if (any && LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(block)) == 0)
            check_barrier(c, LLVMGetBasicBlockTerminator(block), HD_SITE_END);
}

static void keep_node(void *origin)
{
    (void)origin;
}

void hd_insert_checks(struct hd_unit *u)
{
    struct checker c = {.unit = u};
    LLVMTypeRef types[] = {u->i32, u->i32, u->i64, u->i64, u->i32};
    c.function =
        LLVMAddFunction(u->module, "__hd_check",
                        LLVMFunctionType(u->i32, types, sizeof types / sizeof *types, false));
    add_text(&c, "", 0);
    add_target(&c, NULL, (struct hd_target){.kind = HD_TARGET_OURS});
    number_work_item(&c);
    for (LLVMValueRef p = LLVMGetFirstParam(u->kernel); p; p = LLVMGetNextParam(p))
        if (hd_kind_of(p) == LLVMPointerTypeKind)
            origin_of(&c, p);

    /* Origins are found before any block is split, which would replace loaded pointers. */
    struct hd_pointers accesses = {0};
    HD_EACH_BLOCK (block, u->kernel)
        HD_EACH_INSTRUCTION (i, block)
            if (hd_address_of(i)) {
                struct access *a = HD_NEW(u, struct access, 1);
                a->instruction = i;
                hd_pointers_add(&accesses, a);
                check_access(&c, a);
            }
    bool untraced = target_at(&c, 0)->granule;
    for (LLVMValueRef g = LLVMGetFirstGlobal(u->module); untraced && g; g = LLVMGetNextGlobal(g))
        tell_address(&c, g);
    check_barriers(&c);
    for (size_t i = 0; i < accesses.count; i++) {
        struct access *a = accesses.items[i];
        if (a->call_if)
            guard(u, a->call, a->call_if);
        if (a->allowed)
            guard(u, a->instruction, a->allowed);
    }
    finish_table(&c);
    tdestroy(c.origins, keep_node);
    free(accesses.items);
    free(c.roots.items);
}
