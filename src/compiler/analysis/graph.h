/* What the analyses find out about a kernel, in side tables: its code does not change any more.
 *
 * Work-items run in gangs. A gang is `parts` vectors of `lanes` work-items, which go through the
 * code in step. A group is a loop over its gangs, once for each region between cuts. */
#ifndef HD_COMPILER_ANALYSIS_GRAPH_H
#define HD_COMPILER_ANALYSIS_GRAPH_H

#include "compiler/unit.h"

enum { HD_MAX_PARTS = 8, HD_MAX_LANES = 32, HD_FLAT = 3 };

struct hd_form {
    unsigned lanes, parts;
    int lane_axis, part_axis; /* dimensions, or both HD_FLAT to follow the linear local id */
};

/* How a value differs between the lanes of one vector, from best to worst. */
enum hd_pattern {
    HD_UNSET,   /* not reached yet */
    HD_AFFINE,  /* lane 0's value plus `stride` for each lane; uniform if that is 0 */
    HD_NEARLY,  /* so in its low 32 bits */
    HD_LIKELY,  /* so in most vectors, which is worth a test at run time */
    HD_VARYING, /* no rule */
};

/* What else a value differs between. */
enum { HD_BY_GANG = 1, HD_BY_PART = 2, HD_BY_LANE = 4 };

struct hd_shape {
    enum hd_pattern pattern;
    uint8_t differs; /* HD_BY_GANG and HD_BY_PART */
    uint8_t zeros;   /* of an affine integer: low bits that are 0 in lane 0 */
    uint8_t width;   /* ... and the bits that can be 1 in any lane */
    bool relative;   /* a pointer that is held as a uniform one and a 32-bit offset for each lane */
    int64_t stride;
};

/* Loads, or stores, at fixed distances from each other, which move as one wide access. */
enum { HD_MAX_BUNDLE = 16 };
struct hd_bundle {
    struct hd_node *leader;                 /* whose place in the code and whose address they use */
    struct hd_node *members[HD_MAX_BUNDLE]; /* by position in memory; NULL in a gap */
    unsigned span, leader_position;
};

/* A parameter, a global variable or an instruction. */
struct hd_node {
    LLVMValueRef value;
    struct hd_block *block; /* NULL unless it is an instruction */
    LLVMOpcode opcode;
    enum hd_primitive primitive;
    struct hd_shape shape;

    /* Of a pointer. The object is NULL if it may be one of several. */
    struct hd_node *object;
    bool small, traced; /* small: every such object is shorter than 2 GiB */
    bool is_read;       /* of an object */
    struct hd_bundle *bundle;

    bool leaves_block;  /* used in another block, or by a phi */
    bool leaves_region; /* used in another region, or a phi at a cut */
    unsigned redo_cost; /* of computing it again from ids and parameters; UINT_MAX if impossible */

    struct hd_home *home; /* the emitter's */
};

struct hd_block {
    LLVMBasicBlockRef code;
    unsigned index;
    struct hd_node *nodes; /* the last is the terminator */
    unsigned node_count;
    struct hd_block *successors[2], **predecessors;
    unsigned successor_count, predecessor_count;

    /* The dominator tree, except that a block below a loop that it is not in hangs from the loop's
     * preheader. Blocks are in the tree's preorder, so subtrees and loops are ranges. */
    struct hd_block *parent, *first_child, *next_sibling;
    unsigned last_below;
    struct hd_loop *loop;

    uint8_t splits;         /* HD_BY_*: whom its branch sends different ways */
    uint8_t joins;          /* HD_BY_*: who may arrive by different edges */
    struct hd_block *meets; /* where those split here are all together again, if anywhere */

    bool is_cut; /* every work-item gets here before any goes on */
    struct hd_region *region;
};

struct hd_loop {
    struct hd_block *header, *latch; /* its first and its last block */
    struct hd_loop *outer;
    struct hd_block **exits;
    unsigned exit_count, depth;
    uint8_t splits; /* HD_BY_*: who may leave at different times */
    bool has_cut;
};

struct hd_region {
    struct hd_block *entry;
    bool runs_once; /* it only computes what the whole group shares */
    /* A branch. Once it fails for a gang's last work-item, the rest of the row has no work. */
    struct hd_node *narrowing;
};

struct hd_graph {
    struct hd_unit *unit;
    struct hd_block **blocks;
    struct hd_loop *loops; /* outer ones first */
    struct hd_region *regions;
    struct hd_node *nodes; /* parameters, then globals, then instructions in order */
    unsigned block_count, loop_count, region_count, node_count;
    struct hd_table *table;

    bool takes_lock; /* so work-items may change memory under each other without a race */
    struct hd_form form;
    unsigned choice_count; /* of forms that are worth timing, this one included */
    const char *why_plain;
    /* Work-items may be waiting at different cuts, so each has to remember which. */
    bool scattered;
};

/* Gives each loop one entry. Needs: no switches and no unreachable blocks. */
void hd_make_reducible(struct hd_unit *u);

/* The analyses, in the order in which they run. */
void hd_analyse_flow(struct hd_unit *u);
void hd_analyse_objects(struct hd_unit *u);
void hd_choose_form(struct hd_unit *u); /* leaves the shapes and bundles of that form */
void hd_analyse_regions(struct hd_unit *u);
void hd_explain(struct hd_unit *u);

void hd_analyse_shapes(struct hd_graph *g);
void hd_find_bundles(struct hd_graph *g);

/* Follows the work-items that `branch` splits until they meet, and marks joins and loops with
 * `who`. Returns whether there is a cut on their way. */
bool hd_follow_split(struct hd_graph *g, struct hd_block *branch, uint8_t who);

/* NULL for a constant. */
struct hd_node *hd_node_of(const struct hd_graph *g, LLVMValueRef value);
struct hd_node *hd_operand(const struct hd_graph *g, const struct hd_node *node, unsigned index);
struct hd_block *hd_block_of(const struct hd_graph *g, LLVMBasicBlockRef code);
struct hd_shape hd_shape_of(const struct hd_graph *g, LLVMValueRef value);
/* The shape of an instruction other than a phi, from those of its operands. */
struct hd_shape hd_derive_shape(const struct hd_graph *g, const struct hd_node *node);

/* Whether an affine integer may pass its signed or unsigned limit between two lanes. */
bool hd_may_wrap(const struct hd_graph *g, struct hd_shape s, unsigned bits);

/* The object that an access touches, if known, and whether two accesses may overlap. */
struct hd_node *hd_object_of(const struct hd_graph *g, const struct hd_node *access);
bool hd_is_separate(const struct hd_graph *g, const struct hd_node *object);
bool hd_may_overlap(const struct hd_graph *g, const struct hd_node *a, const struct hd_node *b);
/* The address space of the object behind an access, as far as it is known. */
enum hd_address_space hd_space_of(const struct hd_graph *g, const struct hd_node *access);

/* Whether it does more than compute a value from its operands, and whether others can tell. */
bool hd_touches_memory(const struct hd_node *node);
bool hd_has_effect(const struct hd_node *node);

/* Estimated cycles of one instruction for one gang, in the graph's form. */
double hd_cost_of(const struct hd_graph *g, const struct hd_node *node);
double hd_registers_for(const struct hd_graph *g, LLVMTypeRef type);

/* The elements from one lane's access to the next one's, if its stride lets one wide access serve
 * all lanes; else 0. */
unsigned hd_spacing_of(const struct hd_graph *g, const struct hd_node *access);

/* By how much a value moves in each turn of a loop, if that is a constant. Only a guide. */
bool hd_find_step(const struct hd_graph *g, const struct hd_loop *loop, LLVMValueRef value,
                  int64_t *step);

/* Whether each gang keeps its own copy of the value in memory between regions. */
bool hd_is_saved(const struct hd_node *node);
/* Whether the group keeps one copy of it between regions. Any other value is made again. */
bool hd_lasts(const struct hd_node *node);

/* The size of every group in one dimension, or 0 if that is not known. */
uint64_t hd_known_size(const struct hd_graph *g, int dimension);
unsigned hd_gang_extent(const struct hd_form *form, int axis);

#define HD_EACH_NODE(n, block)                                                                     \
    for (struct hd_node *n = (block)->nodes; n < (block)->nodes + (block)->node_count; n++)
#define HD_EACH_PHI(n, block) for (struct hd_node *n = (block)->nodes; n->opcode == LLVMPHI; n++)

static inline struct hd_node *hd_terminator(const struct hd_block *block)
{
    return &block->nodes[block->node_count - 1];
}

static inline bool hd_is_header(const struct hd_block *block)
{
    return block->loop && block->loop->header == block;
}

static inline bool hd_loop_has(const struct hd_loop *loop, const struct hd_block *block)
{
    return block->index >= loop->header->index && block->index <= loop->latch->index;
}

/* The same in all lanes of a vector, of a gang, and of a group. */
static inline bool hd_is_uniform(struct hd_shape s)
{
    return s.pattern <= HD_AFFINE && s.stride == 0;
}

static inline bool hd_is_gang_uniform(struct hd_shape s)
{
    return hd_is_uniform(s) && !(s.differs & HD_BY_PART);
}

static inline bool hd_is_group_uniform(struct hd_shape s)
{
    return hd_is_uniform(s) && !s.differs;
}

#endif
