/* What set-up does besides for a split matrix. A rank sees a level as a square matrix over its
 * window, in which the ghosts' rows are empty. So the steps of coarsening.h take it as any other,
 * and leave the ghosts out of their groups: a group lies within one rank. Prolongators and coarse
 * matrices are still exact across ranks. These calls are collective, and do nothing without a halo.
 */
#ifndef HD_SPARSE_MULTIGRID_ACROSS_H
#define HD_SPARSE_MULTIGRID_ACROSS_H

#include "sparse/multigrid/coarsening.h"
#include "sparse/ranks/split.h"

struct hd_transfer {
    struct hd_csr p, r, coarse;
    size_t count; /* of coarse rows, on all ranks */

    /* Across ranks, `coarse` is this rank's share of each entry, and these number the coarse
     * indices of p and of r. */
    struct hd_window p_columns, r_rows;
};

void hd_transfer_free(struct hd_transfer *t);

/* Numbers the columns of a tentative prolongator after those of the lower ranks, and gives it the
 * ghosts' rows. Sets the count even without a halo. */
void hd_across_number(hd_error *e, const struct hd_halo *halo, struct hd_transfer *t);

/* The conjugate transpose of a level, with its own halo in *its. */
struct hd_csr hd_across_adjoint(hd_error *e, const struct hd_halo *halo, const struct hd_csr *a,
                                struct hd_halo **its);

/* The coarse runs, to be freed: as the ranks made them, or merged so that `most` ranks have any. */
int64_t *hd_across_runs(hd_error *e, hd_team *team, const struct hd_transfer *t, size_t most);

/* Takes the shares of the coarse matrix and of its noise, and the modes, to their owners, where
 * they become the next level. Returns its halo. */
struct hd_halo *hd_across_descend(hd_error *e, hd_team *team, const int64_t *runs,
                                  struct hd_transfer *t, double **noise, struct hd_modes *modes);

/* The split matrix for a prolongator with the fine window's rows, which it takes over. With
 * HD_AS_ADJOINT, that for the restrictor that is its conjugate transpose. */
hd_matrix *hd_across_transfer(hd_error *e, hd_context *place, hd_type type,
                              const struct hd_halo *fine, const int64_t *runs, struct hd_csr *p,
                              const struct hd_window *columns, unsigned flags);

/* From modes for the own rows to those for the window, in which each ghost is a node. */
void hd_across_pad_modes(hd_error *e, const struct hd_halo *halo, hd_type type,
                         struct hd_modes *modes);

#endif
