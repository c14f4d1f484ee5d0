/* Tells a debugger where the kernel's variables are. They stay in memory: private ones in the frame
 * of the work-item that is running, and local ones in scratch memory. The group function keeps both
 * addresses on its stack, and each variable is described as an offset from one of them. */
#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "compiler/emit/emitter.h"
#include "compiler/passes/passes.h"

enum { DW_OP_DEREF = 0x06, DW_OP_PLUS_UCONST = 0x23 };
enum { NAME_OPERAND = 1, TYPE_OPERAND = 3 };               /* of a DIVariable */
enum { SHOWN_NAME_OPERAND = 2, LINKAGE_NAME_OPERAND = 3 }; /* of a DISubprogram */

static LLVMValueRef keep_in_memory(struct hd_unit *u, LLVMValueRef instruction)
{
    (void)u;
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
    LLVMOpcode opcode = hd_opcode(instruction);
    if ((opcode == LLVMLoad || opcode == LLVMStore) && LLVMGetSubprogram(function) &&
        hd_opcode(hd_address_of(instruction)) == LLVMAlloca)
        LLVMSetVolatile(instruction, true);
    return NULL;
}

/* Clang moves a kernel's body to a function with the same name in the source and another for the
 * linker. A breakpoint on the kernel belongs there, and not before the loop over work-items. */
static void name_body(struct hd_unit *u)
{
    static const char outer[] = "work_groups";
    LLVMMetadataRef kernel = LLVMGetSubprogram(u->kernel), body;
    HD_EACH_FUNCTION (function, u->module)
        if (kernel && strstr(hd_global_name(function), HD_BODY_PREFIX) &&
            (body = LLVMGetSubprogram(function))) {
            LLVMReplaceMDNodeOperandWith(LLVMMetadataAsValue(u->context, body),
                                         LINKAGE_NAME_OPERAND, NULL);
            LLVMReplaceMDNodeOperandWith(LLVMMetadataAsValue(u->context, kernel),
                                         SHOWN_NAME_OPERAND,
                                         LLVMMDStringInContext2(u->context, outer, strlen(outer)));
        }
}

void hd_keep_variables(struct hd_unit *u)
{
    name_body(u);
    hd_rewrite(u, keep_in_memory);
}

static void declare(struct hd_emitter *e, LLVMDIBuilderRef builder, LLVMValueRef cell,
                    const struct hd_node *n, LLVMMetadataRef variable, LLVMMetadataRef location)
{
    uint64_t steps[] = {DW_OP_DEREF, DW_OP_PLUS_UCONST, n->home->offset};
    LLVMDIBuilderInsertDeclareRecordBefore(
        builder, cell, variable,
        LLVMDIBuilderCreateExpression(builder, steps, sizeof steps / sizeof *steps), location,
        e->cells_end);
}

/* A place in a scope, which says where that was inlined; or NULL. */
static LLVMMetadataRef location_in(const struct hd_graph *g, LLVMMetadataRef scope)
{
    for (const struct hd_node *n = g->blocks[0]->nodes; n < g->nodes + g->node_count; n++) {
        LLVMMetadataRef location = LLVMInstructionGetDebugLoc(n->value);
        if (location && LLVMDILocationGetScope(location) == scope)
            return location;
    }
    return NULL;
}

/* Clang describes a local variable as a global one. That loses its name to one on the stack. */
static void declare_local(struct hd_emitter *e, LLVMDIBuilderRef builder, LLVMValueRef cell,
                          const struct hd_node *n, LLVMMetadataRef global)
{
    LLVMMetadataRef scope = LLVMDIVariableGetScope(global), location = location_in(e->graph, scope);
    if (!location)
        return;
    LLVMValueRef node = LLVMMetadataAsValue(e->unit->context, global);
    LLVMValueRef operands[LLVMGetMDNodeNumOperands(node)];
    LLVMGetMDNodeOperands(node, operands);
    unsigned length;
    const char *name = LLVMGetMDString(operands[NAME_OPERAND], &length);
    LLVMMetadataRef variable = LLVMDIBuilderCreateAutoVariable(
        builder, scope, name, length, LLVMDIVariableGetFile(global), LLVMDIVariableGetLine(global),
        LLVMValueAsMetadata(operands[TYPE_OPERAND]), false, LLVMDIFlagZero, 0);
    declare(e, builder, cell, n, variable, location);
    for (unsigned i = 0; i < LLVMGetMDNodeNumOperands(node); i++)
        if (operands[i] == operands[NAME_OPERAND])
            LLVMReplaceMDNodeOperandWith(node, i, NULL);
}

static LLVMMetadataRef description_of(struct hd_unit *u, LLVMValueRef global)
{
    size_t count;
    LLVMMetadataRef found = NULL;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
    for (unsigned i = 0; i < count; i++)
        if (LLVMValueMetadataEntriesGetKind(entries, i) == hd_metadata_kind(u, "dbg"))
            found = LLVMValueMetadataEntriesGetMetadata(entries, i);
    LLVMDisposeValueMetadataEntries(entries);
    return found ? LLVMDIGlobalVariableExpressionGetVariable(found) : NULL;
}

static void show(struct hd_emitter *e, LLVMValueRef cell, LLVMValueRef address)
{
    LLVMSetVolatile(LLVMBuildStore(e->builder, address, cell), true);
}

void hd_describe_variables(struct hd_emitter *e)
{
    const struct hd_graph *g = e->graph;
    if (e->unit->job->mode != HD_MODE_DEBUG || e->outlines || !LLVMGetSubprogram(e->function))
        return;
    LLVMDIBuilderRef builder = LLVMCreateDIBuilderDisallowUnresolved(e->unit->module);
    LLVMValueRef scratch = hd_new_cell(e, e->unit->pointer);
    e->shown_frame = hd_new_cell(e, e->unit->pointer);
    show(e, scratch, e->scratch);
    for (const struct hd_node *n = g->nodes; n < g->nodes + g->node_count; n++) {
        if (LLVMIsAGlobalVariable(n->value) && hd_global_space(n->value) == HD_LOCAL &&
            description_of(e->unit, n->value))
            declare_local(e, builder, scratch, n, description_of(e->unit, n->value));
        if (!n->block)
            continue;
        for (LLVMDbgRecordRef record = LLVMGetFirstDbgRecord(n->value); record;
             record = LLVMGetNextDbgRecord(record)) {
            if (LLVMDbgRecordGetKind(record) != LLVMDbgRecordDeclare)
                continue;
            LLVMValueRef address = LLVMDbgVariableRecordGetValue(record, 0);
            if (address && hd_opcode(address) == LLVMAlloca)
                declare(e, builder, e->shown_frame, hd_node_of(g, address),
                        LLVMDbgVariableRecordGetVariable(record), LLVMDbgRecordGetDebugLoc(record));
        }
    }
    LLVMDisposeDIBuilder(builder);
}

void hd_show_frame(struct hd_emitter *e)
{
    if (e->shown_frame)
        show(e, e->shown_frame, e->frame);
}

/* The code generator then keeps the instructions in the order of their lines. */
void hd_keep_order(struct hd_unit *u)
{
    LLVMAddAttributeAtIndex(u->kernel, LLVMAttributeFunctionIndex, hd_attribute(u, "noinline", 0));
    LLVMAddAttributeAtIndex(u->kernel, LLVMAttributeFunctionIndex, hd_attribute(u, "optnone", 0));
}
