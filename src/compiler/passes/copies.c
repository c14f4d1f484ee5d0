/* Removes memcpy, memmove and memset, which have no vector form. */
#include "compiler/passes/passes.h"

enum { MOST_UNROLLED = 64 };

static const char piece_mark[] = "heddle.piece";

/* Counts the uses that may write through `pointer`, and notes the last. */
static unsigned count_writers(LLVMValueRef pointer, LLVMValueRef *writer)
{
    unsigned count = 0;
    HD_EACH_USE (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        LLVMOpcode opcode = hd_opcode(user);
        if (opcode == LLVMGetElementPtr) {
            count += count_writers(user, writer);
        } else if (opcode != LLVMLoad &&
                   !(LLVMIsAMemCpyInst(user) && LLVMGetOperand(user, 0) != pointer)) {
            *writer = user;
            count++;
        }
    }
    return count;
}

/* A private table or struct argument that is only read needs no copy for each work-item.
 *
 *     a = alloca; memcpy(a, constant); load a[i]   =>   load constant[i]
 */
static bool share_copy(struct hd_unit *u, LLVMValueRef alloca)
{
    LLVMValueRef copy = NULL;
    int64_t bytes;
    if (count_writers(alloca, &copy) != 1 || !LLVMIsAMemCpyInst(copy) ||
        LLVMGetOperand(copy, 0) != alloca || !hd_is_constant(LLVMGetOperand(copy, 2), &bytes) ||
        (uint64_t)bytes != hd_size_of(u, LLVMGetAllocatedType(alloca)))
        return false;
    LLVMValueRef source = LLVMGetOperand(copy, 1);
    bool by_value =
        LLVMIsAArgument(source) && LLVMGetPointerAddressSpace(LLVMTypeOf(source)) == HD_PRIVATE;
    if (!by_value && !(LLVMIsAGlobalVariable(source) && LLVMIsGlobalConstant(source)))
        return false;
    LLVMInstructionEraseFromParent(copy);
    LLVMReplaceAllUsesWith(alloca,
                           by_value ? source : LLVMConstPointerCast(source, LLVMTypeOf(alloca)));
    LLVMInstructionEraseFromParent(alloca);
    return true;
}

void hd_share_constant_copies(struct hd_unit *u)
{
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(u->kernel);
    /* Sharing one copy may reveal that another is a copy of a constant, so start again. */
    for (LLVMValueRef i = LLVMGetFirstInstruction(entry); i;)
        i = hd_opcode(i) == LLVMAlloca && share_copy(u, i) ? LLVMGetFirstInstruction(entry)
                                                           : LLVMGetNextInstruction(i);
}

static uint64_t alignment_of(LLVMValueRef call, unsigned operand)
{
    LLVMAttributeRef align =
        LLVMGetCallSiteEnumAttribute(call, operand + 1, hd_attribute_kind("align"));
    return align ? LLVMGetEnumAttributeValue(align) : 1;
}

/* The size of the scalars in a private array, or 0 for anything else. */
static uint64_t element_size(struct hd_unit *u, LLVMValueRef pointer)
{
    pointer = hd_strip_offsets(pointer);
    if (hd_opcode(pointer) != LLVMAlloca)
        return 0;
    LLVMTypeRef type = LLVMGetAllocatedType(pointer);
    while (LLVMGetTypeKind(type) == LLVMArrayTypeKind ||
           LLVMGetTypeKind(type) == LLVMVectorTypeKind)
        type = LLVMGetElementType(type);
    return LLVMGetTypeKind(type) == LLVMStructTypeKind ? 0 : hd_size_of(u, type);
}

static unsigned piece_size(struct hd_unit *u, LLVMValueRef call, int64_t bytes)
{
    uint64_t wanted = element_size(u, LLVMGetOperand(call, 0));
    if (!wanted)
        wanted = element_size(u, LLVMGetOperand(call, 1));
    uint64_t all = (wanted ? wanted : 4) | 8 | (uint64_t)bytes | alignment_of(call, 0);
    if (!LLVMIsAMemSetInst(call))
        all |= alignment_of(call, 1);
    return (unsigned)(all & -all);
}

static LLVMValueRef read_piece(struct hd_unit *u, LLVMValueRef call, LLVMTypeRef piece,
                               LLVMValueRef index)
{
    LLVMBuilderRef b = u->builder;
    LLVMValueRef source = LLVMGetOperand(call, 1);
    if (LLVMIsAMemSetInst(call))
        return LLVMBuildMul(b, LLVMBuildZExt(b, source, piece, ""),
                            hd_integer(piece, 0x0101010101010101), "");
    LLVMValueRef load =
        LLVMBuildLoad2(b, piece, LLVMBuildGEP2(b, piece, source, &index, 1, ""), "");
    LLVMValueRef length = LLVMIsNull(index) ? LLVMGetOperand(call, 2) : hd_integer(u->i64, 0);
    LLVMSetMetadata(load, hd_metadata_kind(u, piece_mark),
                    LLVMMDNodeInContext(u->context, &length, 1));
    return load;
}

bool hd_is_piece_of_copy(struct hd_unit *u, LLVMValueRef load, int64_t *bytes)
{
    LLVMValueRef mark = LLVMGetMetadata(load, hd_metadata_kind(u, piece_mark));
    return mark && hd_is_constant(LLVMGetOperand(mark, 0), bytes);
}

static void write_piece(struct hd_unit *u, LLVMValueRef call, LLVMValueRef value,
                        LLVMValueRef index)
{
    LLVMBuilderRef b = u->builder;
    LLVMBuildStore(b, value,
                   LLVMBuildGEP2(b, LLVMTypeOf(value), LLVMGetOperand(call, 0), &index, 1, ""));
}

static void build_loop(struct hd_unit *u, LLVMValueRef call, LLVMTypeRef piece, LLVMValueRef count)
{
    LLVMBuilderRef b = u->builder;
    LLVMBasicBlockRef after = hd_split_block(u, call), before = LLVMGetInsertBlock(b);
    LLVMBasicBlockRef body = LLVMInsertBasicBlockInContext(u->context, after, "");
    LLVMBuildCondBr(b, LLVMBuildIsNull(b, count, ""), after, body);

    LLVMPositionBuilderAtEnd(b, body);
    LLVMValueRef done = LLVMBuildPhi(b, u->i64, ""), index = done;
    LLVMValueRef next = LLVMBuildAdd(b, done, hd_integer(u->i64, 1), "");
    if (LLVMIsAMemMoveInst(call)) {
        LLVMValueRef backwards =
            LLVMBuildICmp(b, LLVMIntUGT, LLVMBuildPtrToInt(b, LLVMGetOperand(call, 0), u->i64, ""),
                          LLVMBuildPtrToInt(b, LLVMGetOperand(call, 1), u->i64, ""), "");
        index = LLVMBuildSelect(b, backwards, LLVMBuildSub(b, count, next, ""), done, "");
    }
    write_piece(u, call, read_piece(u, call, piece, index), index);
    LLVMBuildCondBr(b, LLVMBuildICmp(b, LLVMIntULT, next, count, ""), body, after);
    LLVMAddIncoming(done, (LLVMValueRef[]){hd_integer(u->i64, 0), next},
                    (LLVMBasicBlockRef[]){before, body}, 2);
}

/*     memcpy(to, from, 12)   =>   three loads and three stores; a loop if there are many */
static LLVMValueRef expand_copy(struct hd_unit *u, LLVMValueRef call)
{
    if (!LLVMIsAMemIntrinsic(call))
        return NULL;
    int64_t bytes = 1;
    LLVMValueRef length = LLVMBuildZExt(u->builder, LLVMGetOperand(call, 2), u->i64, "");
    bool known = hd_is_constant(length, &bytes);
    unsigned size = piece_size(u, call, bytes);
    LLVMTypeRef piece = LLVMIntTypeInContext(u->context, 8 * size);
    int64_t count = bytes / size;
    if (!known || count > MOST_UNROLLED) {
        build_loop(u, call, piece, known ? hd_integer(u->i64, count) : length);
        return call;
    }
    LLVMValueRef values[MOST_UNROLLED];
    for (int64_t i = 0; i < count; i++)
        values[i] = read_piece(u, call, piece, hd_integer(u->i64, i));
    for (int64_t i = 0; i < count; i++)
        write_piece(u, call, values[i], hd_integer(u->i64, i));
    return call;
}

void hd_expand_copies(struct hd_unit *u)
{
    hd_rewrite(u, expand_copy);
}
