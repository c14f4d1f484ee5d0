/* The emitter writes the group function from the graph. It builds no phis of its own for the
 * kernel's values: whatever crosses a block has a cell (an alloca), and LLVM rebuilds SSA. So a
 * block may be written several times, or skipped. */
#ifndef HD_COMPILER_EMIT_EMITTER_H
#define HD_COMPILER_EMIT_EMITTER_H

#include "compiler/analysis/graph.h"

/* The work-items that are active, as a vector of i1 for each part. */
struct hd_mask {
    bool full; /* then `parts` is unused */
    LLVMValueRef parts[HD_MAX_PARTS];
};

/* A value of one part: lane 0's scalar, all lanes, or both, as its shape demands. */
struct hd_wide {
    LLVMValueRef base, lanes;
};

/* Where the emitter keeps one node. */
struct hd_home {
    struct hd_wide now[HD_MAX_PARTS], cells[HD_MAX_PARTS];
    LLVMValueRef spread[HD_MAX_PARTS]; /* all lanes, made from the base on demand */
    unsigned made_in, fetched_in, spread_in;
    LLVMValueRef arriving; /* the cell of a group-uniform phi's next value, at a cut */
    uint64_t offset;       /* in the frame; in scratch memory if the whole group shares it */
    uint64_t last_address; /* the offset in the frame of what a prefetching access last touched */
    LLVMValueRef tag;      /* of an object, for alias analysis */
};

struct hd_emitter {
    struct hd_unit *unit;
    const struct hd_graph *graph;
    LLVMBuilderRef builder;
    unsigned lanes, parts;
    LLVMValueRef function, arguments, launch, local, scratch;
    LLVMValueRef cells_end; /* allocas go before this instruction */
    /* If each region is a function, the cells of what the group shares rest in scratch memory. */
    bool outlines;
    struct hd_borrowed *borrowed;

    /* Scratch memory holds a spare area that inactive lanes may read and write, local variables,
     * and then a frame for each gang: its saved values and private arrays. */
    uint64_t spare_bytes, group_scratch, frames, frame_bytes, waiting_offset, alignment;
    LLVMValueRef tag_root, shared_tag, frame_tag;

    LLVMValueRef queries[HD_QUERY_COUNT]; /* the ids are those of the gang's first work-item */
    LLVMValueRef group_origin[3], linear_id, frame;
    LLVMValueRef shown_frame; /* a cell from which a debugger reads `frame`, or NULL */

    const struct hd_region *region;
    LLVMValueRef next_region; /* a cell, unless the graph is scattered */
    LLVMValueRef more_work;   /* a cell, if the region narrows */
    bool gathers, has_streamed;
    struct hd_mask mask;
    bool alone; /* the inactive lanes never run again */
    /* Values made in this copy of a block are at hand throughout it, but fetched ones only until
     * the code next branches. */
    unsigned block_stamp, fetch_stamp;
};

enum { HD_NO_REGION = INT32_MAX, HD_CACHE_LINE = 64 };

/* Replaces the unit's kernel by its group function, and fills in the variant's description. */
void hd_emit_group_function(struct hd_unit *u);

/* frame.c */
void hd_lay_out_scratch(struct hd_emitter *e);
enum hd_prefetch {
    HD_PREFETCH_NOTHING,
    HD_PREFETCH_NEIGHBOUR, /* a loop goes down a column: fetch the next gang's */
    HD_PREFETCH_REPEAT,    /* guess that the gang will move as far next time as it did last time */
};
enum hd_prefetch hd_prefetch_for(const struct hd_emitter *e, const struct hd_node *n);
LLVMValueRef hd_frame_address(struct hd_emitter *e, uint64_t offset);
LLVMValueRef hd_private_address(struct hd_emitter *e, const struct hd_node *alloca, unsigned part);
LLVMValueRef hd_load_frame(struct hd_emitter *e, LLVMTypeRef type, uint64_t offset);
void hd_store_frame(struct hd_emitter *e, LLVMValueRef value, uint64_t offset);
/* In a scattered graph: for each lane, the number of the region that it is to run next. */
LLVMValueRef hd_waiting(struct hd_emitter *e, unsigned part);
void hd_set_waiting(struct hd_emitter *e, unsigned part, LLVMValueRef regions);
/* Where a saved node's base or lanes lie in the frame. */
uint64_t hd_slot_offset(struct hd_emitter *e, const struct hd_node *n, unsigned part, bool lanes);
/* Tells LLVM which object an access is in; the object may be NULL. */
void hd_tag_access(struct hd_emitter *e, LLVMValueRef access, struct hd_node *object);

/* vectors.c: a wide type has a vector for each scalar in the type. */
LLVMTypeRef hd_scalar_type(struct hd_emitter *e, LLVMTypeRef type);
LLVMTypeRef hd_wide_type(struct hd_emitter *e, LLVMTypeRef type);
bool hd_is_compound(LLVMTypeRef type);
LLVMValueRef hd_splat(struct hd_emitter *e, LLVMValueRef scalar);
LLVMValueRef hd_lane(struct hd_emitter *e, LLVMValueRef wide, LLVMTypeRef type, LLVMValueRef lane);
LLVMValueRef hd_with_lane(struct hd_emitter *e, LLVMValueRef wide, LLVMValueRef scalar,
                          unsigned lane);
/* A select that also takes a vector of conditions for compound values. */
LLVMValueRef hd_blend(struct hd_emitter *e, LLVMValueRef condition, LLVMValueRef a, LLVMValueRef b);
/* The constant 0, step, 2 * step, ... */
LLVMValueRef hd_steps(struct hd_emitter *e, LLVMTypeRef element, int64_t step);
/* Element i of the result is element order[i] of a and b joined, or poison for -1. */
LLVMValueRef hd_shuffle(struct hd_emitter *e, LLVMValueRef a, LLVMValueRef b, const int *order,
                        unsigned count);
LLVMValueRef hd_slice(struct hd_emitter *e, LLVMValueRef vector, unsigned first, unsigned count);
LLVMValueRef hd_concatenate(struct hd_emitter *e, LLVMValueRef *vectors, unsigned count);
LLVMValueRef hd_any(struct hd_emitter *e, LLVMValueRef conditions);
LLVMValueRef hd_all(struct hd_emitter *e, LLVMValueRef conditions);
/* The mask's parts joined by `and` or `or`. It must not be full. */
LLVMValueRef hd_join_parts(struct hd_emitter *e, const struct hd_mask *mask, LLVMOpcode how);
/* One bit for each lane, in an i32. NULL means all lanes. */
LLVMValueRef hd_lane_bits(struct hd_emitter *e, LLVMValueRef conditions);
LLVMValueRef hd_lowest_lane(struct hd_emitter *e, LLVMValueRef bits);

/* values.c */
LLVMValueRef hd_new_cell(struct hd_emitter *e, LLVMTypeRef type);
LLVMValueRef hd_read_cell(struct hd_emitter *e, LLVMValueRef cell);
void hd_put_back_cells(struct hd_emitter *e);
LLVMBasicBlockRef hd_new_block(struct hd_emitter *e);
/* Continues in `block`, which the code so far may not all dominate. */
void hd_continue_in(struct hd_emitter *e, LLVMBasicBlockRef block);
bool hd_has_base(struct hd_shape s);
bool hd_has_lanes(struct hd_shape s);
unsigned hd_copies_of(const struct hd_emitter *e, const struct hd_node *n);
LLVMTypeRef hd_held_type(struct hd_emitter *e, const struct hd_node *n, bool lanes);
struct hd_wide hd_held(struct hd_emitter *e, LLVMValueRef value, unsigned part);
LLVMValueRef hd_base_of(struct hd_emitter *e, LLVMValueRef value, unsigned part);
LLVMValueRef hd_lanes_of(struct hd_emitter *e, LLVMValueRef value, unsigned part);
void hd_define(struct hd_emitter *e, struct hd_node *n, unsigned part, struct hd_wide value);
/* The active lanes of a part, or of all parts for a node that they share. NULL means all lanes. */
LLVMValueRef hd_active(struct hd_emitter *e, const struct hd_node *n, unsigned part);
void hd_clear_phis(struct hd_emitter *e, const struct hd_block *block);
void hd_set_phis(struct hd_emitter *e, const struct hd_block *from, const struct hd_block *to,
                 const struct hd_mask *edge, bool occupied);
void hd_accept_phis(struct hd_emitter *e, const struct hd_block *cut);

/* operations.c */
void hd_emit_body(struct hd_emitter *e, const struct hd_block *block);
struct hd_wide hd_compute(struct hd_emitter *e, const struct hd_node *n, unsigned part);
/* A copy of the instruction on the given scalar operands. */
LLVMValueRef hd_clone(struct hd_emitter *e, const struct hd_node *n, LLVMValueRef *operands);

/* division.c */
struct hd_wide hd_emit_division(struct hd_emitter *e, const struct hd_node *n, unsigned part);
/* Of lanes of at most 32 bits, by lanes or by one scalar. */
LLVMValueRef hd_divide_lanes(struct hd_emitter *e, LLVMValueRef x, LLVMValueRef y, bool is_signed);

/* primitives.c, memory.c, atomics.c, lanes.c */
struct hd_wide hd_emit_primitive(struct hd_emitter *e, const struct hd_node *n, unsigned part);
void hd_emit_access(struct hd_emitter *e, struct hd_node *n, unsigned part);
struct hd_wide hd_emit_atomic(struct hd_emitter *e, const struct hd_node *n, unsigned part);
struct hd_wide hd_emit_lane_call(struct hd_emitter *e, const struct hd_node *n, unsigned part);
/* Every lane gets its span's result. Inactive lanes (NULL: none) do not count. */
LLVMValueRef hd_combine_lanes(struct hd_emitter *e, LLVMValueRef values, LLVMValueRef active,
                              enum hd_lane_operation operation, enum hd_lane_span span,
                              unsigned cluster);
LLVMValueRef hd_combine(struct hd_emitter *e, enum hd_lane_operation operation, LLVMValueRef a,
                        LLVMValueRef b);
/* Calls `each` for the active lanes in order, with their scalar operands, and collects what it
 * returns. */
typedef LLVMValueRef hd_lane_action(struct hd_emitter *e, const struct hd_node *n,
                                    LLVMValueRef *operands);
struct hd_wide hd_for_each_lane(struct hd_emitter *e, const struct hd_node *n, unsigned part,
                                LLVMTypeRef result, hd_lane_action *each);
/* Lane l of the result is lane from[l] of `values`. A scalar `from` gives a scalar. */
LLVMValueRef hd_permute(struct hd_emitter *e, LLVMValueRef values, LLVMValueRef from);
/* An operand in a form from which any one lane is cheap to get. */
struct hd_source {
    LLVMValueRef base, spilled;
    int64_t stride;
};
LLVMValueRef hd_source_lane(struct hd_emitter *e, struct hd_source s, LLVMValueRef lane);
/* Inactive lanes get an address at which, plus `shift` bytes, the access does no harm. */
struct hd_source hd_prepare_addresses(struct hd_emitter *e, LLVMValueRef address, unsigned part,
                                      LLVMValueRef active, int64_t shift, bool stores);

/* control.c: one gang's way through the current region, ending in a branch to `done`.
 * `entry` must have an active lane. Unless it is full, `whole` tells whether all are. */
void hd_emit_region(struct hd_emitter *e, const struct hd_mask *entry, LLVMValueRef whole,
                    LLVMBasicBlockRef done);

/* tables.c: the aligned words at 32-bit offsets from a base, or NULL if the load's object is not a
 * small table. */
LLVMValueRef hd_look_up(struct hd_emitter *e, const struct hd_node *load, struct hd_wide at);

/* agreement.c: true only if a full gang's lanes all find the block's condition as `wanted`. */
LLVMValueRef hd_all_agree(struct hd_emitter *e, const struct hd_block *block, bool wanted);
void hd_branch_mostly(struct hd_emitter *e, LLVMValueRef condition, LLVMBasicBlockRef usual,
                      LLVMBasicBlockRef rare);

/* debugger.c */
void hd_keep_variables(struct hd_unit *u);
void hd_describe_variables(struct hd_emitter *e);
void hd_show_frame(struct hd_emitter *e);
void hd_keep_order(struct hd_unit *u);

/* x86.c */
LLVMTargetMachineRef hd_create_machine(struct hd_unit *u);
void hd_set_target_attributes(struct hd_unit *u, LLVMValueRef function);
void hd_avoid_target_faults(struct hd_unit *u);
void hd_widen_masks(struct hd_unit *u);
/* Makes streamed stores visible to other threads as ordinary ones are. */
void hd_build_stream_fence(struct hd_unit *u);
bool hd_has_gather(const struct hd_emitter *e, bool stores);
/* A gather, or a scatter of `stored`, of 4- or 8-byte elements at 32-bit offsets from a base. */
struct hd_gather {
    LLVMTypeRef type;
    LLVMValueRef base, offsets, mask, stored;
    struct hd_node *object;
};
/* NULL if the target has nothing better than the neutral form. */
LLVMValueRef hd_build_short_gather(struct hd_emitter *e, const struct hd_gather *g);
/* As hd_permute, from up to two vectors of 32-bit words; and the most words that are worth it. */
LLVMValueRef hd_permute_pair(struct hd_emitter *e, LLVMValueRef words, LLVMValueRef from);
unsigned hd_longest_table(const struct hd_emitter *e);
LLVMValueRef hd_build_rsqrt(struct hd_emitter *e, LLVMValueRef x);
LLVMValueRef hd_build_sleef(struct hd_emitter *e, const char *name, LLVMValueRef *arguments,
                            unsigned count);

#endif
