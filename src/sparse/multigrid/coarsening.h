/* The steps from one level's matrix to the next one's. They run on the host, and what they give
 * does not depend on the number of threads. */
#ifndef HD_SPARSE_MULTIGRID_COARSENING_H
#define HD_SPARSE_MULTIGRID_COARSENING_H

#include "sparse/multigrid/rows.h"
#include "sparse/ranks/halo.h"

/* How strongly the unknowns pull on each other, in an arbitrary unit. */
struct hd_couplings {
    const struct hd_csr *a; /* borrowed, for its pattern */
    float *weight;          /* by entry: positive where it opposes the diagonal, and 0 on that */
    float *strongest;       /* by row: its largest weight */
    float *doubt;           /* by row: up to which a weight may only offset a negative one */
    float *mass;            /* by row: the diagonal's size, or 0 if smoothing alone will do */
};

/* `divisor` is hd_smoother_diagonal's. With `average`, those of the symmetric part. */
struct hd_couplings hd_couplings_new(hd_error *e, const struct hd_csr *a, const void *divisor,
                                     bool average);
void hd_couplings_free(struct hd_couplings *c);

/* Whether row i depends strongly on its entry at k. */
static inline bool hd_depends(const struct hd_couplings *c, double strength, size_t i, int64_t k)
{
    return c->weight[k] > c->doubt[i] && c->weight[k] >= strength * c->strongest[i];
}

/* The inverse of a diagonal D for which no eigenvalue of A / D is larger than 1; to be freed. It is
 * 0 for a row whose diagonal entry is no larger than its `noise`, which may be NULL for zeros.
 * With a halo, which may be NULL, the matrix is a level as across.h describes. */
void *hd_smoother_diagonal(hd_error *e, const struct hd_halo *halo, const struct hd_csr *a,
                           const double *noise);

/* The coarse node that each fine one belongs to, or that it is; or else one of these. */
enum { HD_LEFT_OUT = -1, HD_INTERPOLATED = -2 };

struct hd_groups {
    size_t nodes, count;
    int32_t *of;
};

/* The nodes of group g are node[start[g]] to node[start[g + 1] - 1], ascending. */
struct hd_members {
    int32_t *start, *node;
};

struct hd_members hd_members_new(hd_error *e, const struct hd_groups *groups);
void hd_members_free(struct hd_members *members);

/* Where `of` names a leading node, which names itself, numbers the groups in their leaders' order.
 */
void hd_groups_number(hd_error *e, struct hd_groups *groups);

/* Greedy searches run on parts of this many consecutive nodes at once, and then visit what lay
 * between parts. It is a function of the size alone. */
size_t hd_part_length(size_t nodes);

/* Whether neighbours mostly lie too far apart for parts and caches, as under a random numbering. */
bool hd_is_scattered(const struct hd_csr *a);

/* The old number of each row in an order that is not scattered, and that keeps each `block` rows
 * together; to be freed. NULL if the matrix needs none, or if this finds none. */
int32_t *hd_local_order(hd_error *e, const struct hd_csr *a, size_t block);

/* Pairs, pairs of pairs and so on. With 0 passes, as many as suit the matrix. */
struct hd_groups hd_group_pairs(hd_error *e, const struct hd_couplings *c, unsigned passes);

/* Nodes with their strong neighbours. */
struct hd_groups hd_group_neighbourhoods(hd_error *e, const struct hd_couplings *c,
                                         double strength);

/* Classical coarse points, and the prolongator for them. */
struct hd_groups hd_choose_points(hd_error *e, const struct hd_couplings *c, double strength);
struct hd_csr hd_interpolate(hd_error *e, const struct hd_couplings *c, double strength,
                             const struct hd_groups *points);

/* Vectors that coarse levels must represent, and the nodes that the rows form. With no vectors,
 * that is the constant alone, and each row is a node. */
struct hd_modes {
    size_t count, nodes;
    int32_t *first_row; /* by node, and one more */
    void *value;        /* of the matrix's type; a row's `count` values lie together */
};

enum { HD_LARGEST_FOUND_BLOCK = 6 };

/* The number of unknowns that the pattern shows each node to have, in the square of so many rows
 * and columns from `first` on. */
size_t hd_find_block(const struct hd_csr *a, size_t first, size_t rows);

/* From vectors that follow each other; with none, a constant for each unknown of a node. Row i is
 * their element order[i], unless that is NULL. */
struct hd_modes hd_modes_new(hd_error *e, hd_type type, size_t rows, size_t block, size_t count,
                             const void *vectors, const int32_t *order);
void hd_modes_free(struct hd_modes *modes);

/* A real matrix with a row for each node, whose entries are the sizes of a's blocks. */
struct hd_csr hd_node_matrix(hd_error *e, const struct hd_csr *a, const void *divisor,
                             const struct hd_modes *modes);

/* The prolongator whose columns span the modes in each group. Replaces them by the coarse ones. */
struct hd_csr hd_tentative(hd_error *e, const struct hd_csr *a, const struct hd_groups *groups,
                           struct hd_modes *modes);

/* A step of Jacobi's method on each column of `tentative`. With couplings, entries weaker than
 * `strength` are moved to the diagonal first. */
struct hd_csr hd_smooth_prolongator(hd_error *e, hd_team *team, const struct hd_csr *a,
                                    const void *divisor, const struct hd_couplings *c,
                                    double strength, const struct hd_csr *tentative);

/* R A P, and a guess at its entries from a sample of its rows. */
struct hd_csr hd_galerkin(hd_error *e, const struct hd_csr *r, const struct hd_csr *a,
                          const struct hd_csr *p);
size_t hd_galerkin_entries(hd_error *e, const struct hd_csr *r, const struct hd_csr *a,
                           const struct hd_csr *p);

/* The same where P is the constant's tentative prolongator, and R its transpose. */
struct hd_csr hd_sum_groups(hd_error *e, const struct hd_csr *a, const struct hd_groups *groups,
                            const struct hd_csr *r);

/* A fixed number for each index, with no pattern. */
static inline uint32_t hd_scramble(uint32_t i)
{
    i = (i ^ i >> 16) * 0x9e3779b1u;
    i = (i ^ i >> 15) * 0x9e3779b1u;
    return i ^ i >> 16;
}

#endif
