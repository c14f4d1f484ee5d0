/* Builds the graph: blocks in order, dominators, loops, and a node for each value.
 * Needs: reducible flow, simplified loops, no switches and no unreachable blocks. */
#include <assert.h>

#include "compiler/analysis/graph.h"

/* From LLVM's values and blocks to ours, by open addressing. */
struct hd_table {
    unsigned bits;
    struct slot {
        const void *key;
        void *entry;
    } *slots;
};

static struct slot *find_slot(const struct hd_table *table, const void *key)
{
    size_t at = (uintptr_t)key * 0x9e3779b97f4a7c15u >> (64 - table->bits);
    while (table->slots[at].key && table->slots[at].key != key)
        at = (at + 1) & (((size_t)1 << table->bits) - 1);
    return &table->slots[at];
}

struct hd_node *hd_node_of(const struct hd_graph *g, LLVMValueRef value)
{
    return LLVMValueIsBasicBlock(value) ? NULL : find_slot(g->table, value)->entry;
}

struct hd_node *hd_operand(const struct hd_graph *g, const struct hd_node *node, unsigned index)
{
    return hd_node_of(g, LLVMGetOperand(node->value, index));
}

struct hd_block *hd_block_of(const struct hd_graph *g, LLVMBasicBlockRef code)
{
    return find_slot(g->table, code)->entry;
}

static void count_values(struct hd_graph *g)
{
    struct hd_unit *u = g->unit;
    g->node_count = LLVMCountParams(u->kernel);
    for (LLVMValueRef v = LLVMGetFirstGlobal(u->module); v; v = LLVMGetNextGlobal(v))
        g->node_count++;
    HD_EACH_BLOCK (block, u->kernel) {
        g->block_count++;
        HD_EACH_INSTRUCTION (instruction, block)
            g->node_count++;
    }
    g->table = HD_NEW(u, struct hd_table, 1);
    while ((size_t)1 << g->table->bits < 2 * ((size_t)g->node_count + g->block_count))
        g->table->bits++;
    g->table->slots = HD_NEW(u, struct slot, (size_t)1 << g->table->bits);
}

static struct hd_block *link_blocks(struct hd_graph *g)
{
    struct hd_block *all = HD_NEW(g->unit, struct hd_block, g->block_count), *b = all;
    HD_EACH_BLOCK (code, g->unit->kernel) {
        b->code = code;
        *find_slot(g->table, code) = (struct slot){code, b++};
    }
    for (b = all; b < all + g->block_count; b++) {
        LLVMValueRef end = LLVMGetBasicBlockTerminator(b->code);
        if (hd_opcode(end) != LLVMBr && hd_opcode(end) != LLVMRet) {
            hd_refuse(g->unit, "computed and asm gotos are not part of OpenCL C");
            return NULL;
        }
        for (unsigned s = 0; s < LLVMGetNumSuccessors(end); s++) {
            struct hd_block *next = hd_block_of(g, LLVMGetSuccessor(end, s));
            if (s == 0 || next != b->successors[0]) {
                b->successors[b->successor_count++] = next;
                next->predecessor_count++;
            }
        }
    }
    for (b = all; b < all + g->block_count; b++) {
        b->predecessors = HD_NEW(g->unit, struct hd_block *, b->predecessor_count);
        b->predecessor_count = 0;
    }
    for (b = all; b < all + g->block_count; b++)
        for (unsigned s = 0; s < b->successor_count; s++)
            b->successors[s]->predecessors[b->successors[s]->predecessor_count++] = b;
    return all;
}

/* Reverse postorder. `last_below` serves as the mark of a visit. */
static void visit(struct hd_graph *g, struct hd_block *b, unsigned *free_places)
{
    b->last_below = 1;
    for (unsigned s = b->successor_count; s-- > 0;)
        if (!b->successors[s]->last_below)
            visit(g, b->successors[s], free_places);
    b->index = --*free_places;
    g->blocks[b->index] = b;
}

/* In a reducible graph, back edges do not affect dominance, so one pass is enough. */
static void find_dominators(struct hd_graph *g)
{
    for (unsigned i = 1; i < g->block_count; i++) {
        struct hd_block *b = g->blocks[i];
        for (unsigned p = 0; p < b->predecessor_count; p++) {
            struct hd_block *other = b->predecessors[p];
            if (other->index >= i)
                continue;
            if (!b->parent)
                b->parent = other;
            while (b->parent != other)
                if (b->parent->index > other->index)
                    b->parent = b->parent->parent;
                else
                    other = other->parent;
        }
    }
}

static void claim_for_loop(struct hd_loop *loop, struct hd_block *b)
{
    if (b->loop == loop)
        return;
    b->loop = loop;
    for (unsigned p = 0; p < b->predecessor_count; p++)
        claim_for_loop(loop, b->predecessors[p]);
}

static void find_loops(struct hd_graph *g)
{
    g->loops = HD_NEW(g->unit, struct hd_loop, g->block_count);
    for (unsigned i = 0; i < g->block_count; i++) {
        struct hd_block *b = g->blocks[i];
        for (unsigned p = 0; p < b->predecessor_count; p++) {
            if (b->predecessors[p]->index < i)
                continue;
            struct hd_loop *loop = &g->loops[g->loop_count++];
            *loop = (struct hd_loop){.header = b, .latch = b->predecessors[p], .outer = b->loop};
            loop->depth = loop->outer ? loop->outer->depth + 1 : 1;
            b->loop = loop;
            claim_for_loop(loop, loop->latch);
        }
    }
}

static bool encloses(const struct hd_loop *loop, const struct hd_block *b)
{
    const struct hd_loop *around = b->loop;
    while (around && around != loop)
        around = around->outer;
    return around;
}

static void number_subtree(struct hd_graph *g, struct hd_block *b, unsigned *next)
{
    b->index = (*next)++;
    g->blocks[b->index] = b;
    for (struct hd_block *child = b->first_child; child; child = child->next_sibling)
        number_subtree(g, child, next);
    b->last_below = *next - 1;
}

static void order_by_tree(struct hd_graph *g)
{
    for (unsigned i = 1; i < g->block_count; i++) {
        struct hd_block *b = g->blocks[i];
        while (b->parent->loop && !encloses(b->parent->loop, b))
            b->parent = b->parent->loop->header->parent;
    }
    for (unsigned i = g->block_count; i-- > 1;) {
        struct hd_block *b = g->blocks[i];
        b->next_sibling = b->parent->first_child;
        b->parent->first_child = b;
    }
    unsigned next = 0;
    number_subtree(g, g->blocks[0], &next);
}

static void find_exits(struct hd_graph *g, struct hd_loop *loop)
{
    loop->exits = HD_NEW(g->unit, struct hd_block *, loop->latch->index - loop->header->index + 1);
    for (unsigned i = loop->header->index; i <= loop->latch->index; i++)
        for (unsigned s = 0; s < g->blocks[i]->successor_count; s++)
            if (!hd_loop_has(loop, g->blocks[i]->successors[s]))
                loop->exits[loop->exit_count++] = g->blocks[i]->successors[s];
}

static struct hd_node *add_node(struct hd_graph *g, LLVMValueRef value, struct hd_block *block)
{
    struct hd_node *node = &g->nodes[g->node_count++];
    *node = (struct hd_node){.value = value,
                             .block = block,
                             .opcode = hd_opcode(value),
                             .primitive = hd_primitive_of(value)};
    *find_slot(g->table, value) = (struct slot){value, node};
    for (int i = 0; block && i < LLVMGetNumOperands(value); i++)
        assert(!LLVMIsAConstantExpr(LLVMGetOperand(value, (unsigned)i)));
    if (node->primitive == HD_CALL_OTHER)
        hd_refuse(g->unit, "'%s' is undefined, recursive, or inline assembly",
                  hd_callee_name(value));
    if (node->primitive == HD_CALL_QUERY && hd_query_of(value) < 0)
        hd_refuse(g->unit, "the argument of __hd_query is not a constant");
    if (node->opcode == LLVMAlloca && (block->index || !LLVMIsConstant(LLVMGetOperand(value, 0))))
        hd_refuse(g->unit, "the size of private memory must be a constant");
    return node;
}

static void add_nodes(struct hd_graph *g)
{
    struct hd_unit *u = g->unit;
    g->nodes = HD_NEW(u, struct hd_node, g->node_count);
    g->node_count = 0;
    for (unsigned p = 0; p < LLVMCountParams(u->kernel); p++)
        add_node(g, LLVMGetParam(u->kernel, p), NULL);
    for (LLVMValueRef v = LLVMGetFirstGlobal(u->module); v; v = LLVMGetNextGlobal(v))
        add_node(g, v, NULL);
    for (unsigned i = 0; i < g->block_count; i++) {
        struct hd_block *b = g->blocks[i];
        b->nodes = &g->nodes[g->node_count];
        HD_EACH_INSTRUCTION (instruction, b->code) {
            add_node(g, instruction, b);
            b->node_count++;
        }
    }
}

static struct hd_graph *order_blocks(struct hd_unit *u)
{
    struct hd_graph *g = HD_NEW(u, struct hd_graph, 1);
    g->unit = u;
    count_values(g);
    struct hd_block *entry = link_blocks(g);
    if (!entry)
        return NULL;
    g->blocks = HD_NEW(u, struct hd_block *, g->block_count);
    unsigned free_places = g->block_count;
    visit(g, entry, &free_places);
    find_dominators(g);
    return g;
}

/* Whether every edge that goes back goes to a block that dominates it. */
static bool is_reducible(const struct hd_graph *g)
{
    for (unsigned i = 0; i < g->block_count; i++)
        for (unsigned s = 0; s < g->blocks[i]->successor_count; s++) {
            const struct hd_block *target = g->blocks[i]->successors[s], *above = g->blocks[i];
            while (above->index > target->index)
                above = above->parent;
            if (target->index <= i && above != target)
                return false;
        }
    return true;
}

void hd_make_reducible(struct hd_unit *u)
{
    /* LLVM's pass gives a phi the wrong value when a block has edges to two entries of one cycle,
     * so it is only shown code without phis. */
    const struct hd_graph *g = order_blocks(u);
    if (g && !is_reducible(g))
        hd_run_stock_passes(u, "function(reg2mem,fix-irreducible,mem2reg,dce)");
}

void hd_analyse_flow(struct hd_unit *u)
{
    struct hd_graph *g = u->graph = order_blocks(u);
    if (!g)
        return;
    find_loops(g);
    order_by_tree(g);
    for (unsigned l = 0; l < g->loop_count; l++)
        find_exits(g, &g->loops[l]);
    add_nodes(g);
}
