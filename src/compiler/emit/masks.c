/* Keeps AVX2's masks as wide as the lanes that they govern. Between blocks, LLVM would pack eight
 * booleans into 16 bits each, and unpack them for every use. So each mask gets a form whose sign
 * bits hold it, in which masks are combined and cross blocks:
 *
 *     m = a & b; select m, x, y   =>   w = wide(a) & wide(b); select w < 0, x, y
 *
 * Needs: that no optimisation follows, which would undo this. */
#include "compiler/emit/emitter.h"

enum { LANES = 8 };
static const char widening[] = "heddle.widens", narrowing[] = "heddle.narrows";

static bool is_mask(struct hd_unit *u, LLVMValueRef value)
{
    return LLVMTypeOf(value) == LLVMVectorType(u->i1, LANES);
}

static LLVMValueRef marked(struct hd_unit *u, LLVMValueRef value, const char *mark)
{
    if (LLVMIsAInstruction(value))
        LLVMSetMetadata(value, hd_metadata_kind(u, mark), LLVMMDNodeInContext(u->context, NULL, 0));
    return value;
}

static bool has_mark(struct hd_unit *u, LLVMValueRef value, const char *mark)
{
    return LLVMIsAInstruction(value) && LLVMGetMetadata(value, hd_metadata_kind(u, mark));
}

static LLVMValueRef widen(struct hd_unit *u, LLVMValueRef mask)
{
    return marked(u, LLVMBuildSExt(u->builder, mask, LLVMVectorType(u->i32, LANES), ""), widening);
}

static LLVMValueRef narrow(struct hd_unit *u, LLVMValueRef wide)
{
    LLVMValueRef zero = LLVMConstNull(LLVMTypeOf(wide));
    return marked(u, LLVMBuildICmp(u->builder, LLVMIntSLT, wide, zero, ""), narrowing);
}

static LLVMValueRef widen_phi(struct hd_unit *u, LLVMValueRef phi)
{
    LLVMValueRef wide = LLVMBuildPhi(u->builder, LLVMVectorType(u->i32, LANES), ""), next = phi;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
        unsigned first = 0; /* two edges from one block must bring one value */
        while (LLVMGetIncomingBlock(phi, first) != from)
            first++;
        LLVMPositionBuilderBefore(u->builder, LLVMGetBasicBlockTerminator(from));
        LLVMValueRef in =
            first < i ? LLVMGetIncomingValue(wide, first) : widen(u, LLVMGetIncomingValue(phi, i));
        LLVMAddIncoming(wide, &in, &from, 1);
    }
    while (hd_opcode(next) == LLVMPHI)
        next = LLVMGetNextInstruction(next);
    LLVMPositionBuilderBefore(u->builder, next);
    return wide;
}

/* LLVM writes `and` and `or` as selects where the second operand may be poison. */
static LLVMValueRef widen_select(struct hd_unit *u, LLVMValueRef select)
{
    LLVMBuilderRef b = u->builder;
    LLVMValueRef condition = LLVMGetOperand(select, 0), yes = LLVMGetOperand(select, 1),
                 no = LLVMGetOperand(select, 2);
    if (is_mask(u, condition) && LLVMIsNull(no))
        return LLVMBuildAnd(b, widen(u, condition), LLVMBuildFreeze(b, widen(u, yes), ""), "");
    if (is_mask(u, condition) && yes == LLVMConstAllOnes(LLVMTypeOf(yes)))
        return LLVMBuildOr(b, widen(u, condition), LLVMBuildFreeze(b, widen(u, no), ""), "");
    return LLVMBuildSelect(b, condition, widen(u, yes), widen(u, no), "");
}

static LLVMValueRef widen_definition(struct hd_unit *u, LLVMValueRef mask)
{
    if (!is_mask(u, mask))
        return NULL;
    switch (hd_opcode(mask)) {
    case LLVMPHI:
        return narrow(u, widen_phi(u, mask));
    case LLVMSelect:
        return narrow(u, widen_select(u, mask));
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor:
        return narrow(u,
                      LLVMBuildBinOp(u->builder, hd_opcode(mask), widen(u, LLVMGetOperand(mask, 0)),
                                     widen(u, LLVMGetOperand(mask, 1)), ""));
    case LLVMFreeze:
        return narrow(u, LLVMBuildFreeze(u->builder, widen(u, LLVMGetOperand(mask, 0)), ""));
    default:
        mask = LLVMInstructionClone(mask);
        LLVMInsertIntoBuilder(u->builder, mask);
        return narrow(u, widen(u, mask));
    }
}

/* Each use takes the signs for itself, since instructions are chosen a block at a time. */
static LLVMValueRef narrow_at_use(struct hd_unit *u, LLVMValueRef user)
{
    for (int i = 0; i < LLVMGetNumOperands(user); i++) {
        LLVMValueRef operand = LLVMGetOperand(user, i);
        if (!has_mark(u, operand, narrowing))
            continue;
        if (has_mark(u, user, widening))
            return LLVMGetOperand(operand, 0);
        LLVMSetOperand(user, i, narrow(u, LLVMGetOperand(operand, 0)));
    }
    return NULL;
}

void hd_widen_masks(struct hd_unit *u)
{
    if (u->job->isa != HD_ISA_AVX2 || u->job->info.lanes == 1)
        return;
    hd_rewrite(u, widen_definition);
    hd_rewrite(u, narrow_at_use);
    hd_run_stock_passes(u, "function(dce)");
}
