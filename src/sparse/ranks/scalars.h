/* Scalars whose dots are summed over ranks. A dot leaves only this rank's share in its slot. When
 * any such slot is read, all of them are summed in one reduction. backends/operations.c makes these
 * calls, which do nothing for other scalars or for NULL. */
#ifndef HD_SPARSE_RANKS_SCALARS_H
#define HD_SPARSE_RANKS_SCALARS_H

#include "sparse/operations.h"

/* Before an operation that reads the terms' factors, and after one that writes slots. */
void hd_shares_need(hd_error *e, hd_scalars *s, size_t count, const struct hd_term *terms);
void hd_shares_note(hd_error *e, hd_scalars *s, unsigned first, size_t count);

/* All slots, the same on every rank. `s` must be of this kind. */
hd_number *hd_shares_total(hd_error *e, hd_scalars *s);

#endif
