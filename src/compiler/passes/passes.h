/* The passes that prepare one work-item's code for analysis. generate.c orders them. */
#ifndef HD_COMPILER_PASSES_H
#define HD_COMPILER_PASSES_H

#include "compiler/unit.h"

void hd_prepare_inlining(struct hd_unit *u);
void hd_fold_settings(struct hd_unit *u);
void hd_define_values(struct hd_unit *u);
void hd_settle_reals(struct hd_unit *u);
void hd_drop_hints(struct hd_unit *u);
void hd_pair_angles(struct hd_unit *u);
void hd_mark_separate(struct hd_unit *u);
void hd_forget_groups(struct hd_unit *u);
void hd_fold_key(struct hd_unit *u);
void hd_share_constant_copies(struct hd_unit *u);
void hd_expand_copies(struct hd_unit *u);
void hd_split_bitcasts(struct hd_unit *u);
void hd_end_unreachable(struct hd_unit *u);
void hd_flatten_addresses(struct hd_unit *u);
void hd_interleave_private(struct hd_unit *u);
void hd_split_at_barriers(struct hd_unit *u);
void hd_unroll_rows(struct hd_unit *u);
void hd_prepare_checks(struct hd_unit *u);
void hd_insert_checks(struct hd_unit *u);
void hd_export_checks(struct hd_unit *u);

/* Whether a load is a piece of a copy. The first piece stores the copy's length, and others 0. */
bool hd_is_piece_of_copy(struct hd_unit *u, LLVMValueRef load, int64_t *bytes);

/* The bytes of one work-item that lie together in an interleaved alloca, or 0 for any other. */
uint32_t hd_granule_of(struct hd_unit *u, LLVMValueRef alloca);

/* The bytes that an alloca takes for each work-item, with padding. */
uint64_t hd_private_bytes(struct hd_unit *u, LLVMValueRef alloca);

/* Whether `value` is the address of an image's pixels. */
bool hd_is_image_data(struct hd_unit *u, LLVMValueRef value);

#endif
