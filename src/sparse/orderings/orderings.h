/* Orderings of a square matrix. An order lists the old number of each new position, and is to be
 * freed. */
#ifndef HD_SPARSE_ORDERINGS_ORDERINGS_H
#define HD_SPARSE_ORDERINGS_ORDERINGS_H

#include "sparse/matrix/csr.h"

/* The pattern of A + A^T without the diagonal. */
struct hd_graph {
    int32_t nodes;
    int64_t *start;
    int32_t *to;
};

struct hd_graph hd_graph_of(hd_error *e, const struct hd_csr *a);
void hd_graph_free(struct hd_graph *graph);

/* Makes one node of each node and its partner, which may be itself. `node` gets the new numbers. */
struct hd_graph hd_graph_merge_pairs(hd_error *e, const struct hd_graph *graph,
                                     const int32_t *partner, int32_t *node);

static inline int32_t hd_degree(const struct hd_graph *graph, int32_t node)
{
    return (int32_t)(graph->start[node + 1] - graph->start[node]);
}

int32_t *hd_indices_new(hd_error *e, size_t count, int32_t each);
int32_t *hd_order_natural(hd_error *e, size_t count);
int32_t *hd_order_inverse(hd_error *e, size_t count, const int32_t *order);
void hd_indices_reorder(hd_error *e, int32_t **list, size_t n,
                        const int32_t *order); /* replaces it */

/* By rising key, which is below `keys`, and otherwise as they stand. */
int32_t *hd_order_by_key(hd_error *e, size_t count, const int32_t *key, size_t keys);

int32_t *hd_order_rcm(hd_error *e, const struct hd_graph *graph);

/* Gives neighbours different colours, and returns how many it used. */
size_t hd_graph_colour(hd_error *e, const struct hd_graph *graph, int32_t *colour);

/* `chosen` says which nodes may be taken, and is left with as many of them as can be without two
 * being neighbours, those of low degree first. Returns their number. */
size_t hd_graph_independent_set(hd_error *e, const struct hd_graph *graph, bool *chosen);

/* What LU factorisation without pivoting takes: the entries below the diagonal, of which there are
 * as many above, and the additions and multiplications. */
struct hd_fill {
    double entries, operations;
};

/* Gives up and returns NULL, with no error, once the fill must pass `most` entries. */
int32_t *hd_order_minimum_degree(hd_error *e, const struct hd_graph *graph, double most);
int32_t *hd_order_dissection(hd_error *e, const struct hd_graph *graph);

/* Counts the fill, and rearranges the order, with the same fill, so that columns of like pattern
 * stand together. */
struct hd_fill hd_order_count_fill(hd_error *e, const struct hd_graph *graph, int32_t *order);

#define HD_ORDERINGS "natural|rcm|colour|minimum_degree|dissection"
enum hd_ordering { HD_NATURAL, HD_RCM, HD_COLOUR, HD_MINIMUM_DEGREE, HD_DISSECTION };

int32_t *hd_order_csr(hd_error *e, const struct hd_csr *a, enum hd_ordering ordering);

/* Position (i, j) of a rearranged matrix holds left[r] a[r][c] right[c], where r = row[i] and
 * c = column[j]. */
struct hd_arrangement {
    int32_t *row, *column;
    double *left, *right;
};

/* These start from nothing. The first changes nothing; the second only scales, so that the largest
 * entry of each row and column is near 1, and keeps a Hermitian matrix so. */
struct hd_arrangement hd_arrangement_new(hd_error *e, size_t n);
struct hd_arrangement hd_arrangement_balanced(hd_error *e, const struct hd_csr *a);

/* Moves columns so that the diagonal's product is greatest, and scales it to 1 with no entry above
 * that. Unless `best`, it settles for nearly that where the search is long. `*matched` gets the
 * structural rank. If that is short, or the scales would be extreme, the matrix is balanced
 * instead. */
struct hd_arrangement hd_arrangement_matched(hd_error *e, const struct hd_csr *a, bool best,
                                             size_t *matched);

/* Follows it with the same order on both sides. */
void hd_arrangement_reorder(hd_error *e, struct hd_arrangement *arrangement, size_t n,
                            const int32_t *order);
struct hd_csr hd_arrangement_apply(hd_error *e, const struct hd_arrangement *arrangement,
                                   const struct hd_csr *a);
struct hd_arrangement hd_arrangement_copy(hd_error *e, const struct hd_arrangement *from, size_t n);
void hd_arrangement_free(struct hd_arrangement *arrangement);

static inline double hd_csr_magnitude(const struct hd_csr *a, int64_t k)
{
    return a->type == HD_C64 ? cabs(((hd_number *)a->value)[k]) : fabs(((double *)a->value)[k]);
}

static inline hd_number hd_csr_value_at(const struct hd_csr *a, size_t i, int32_t j)
{
    int64_t k = hd_csr_locate(a, i, j);
    return k < 0 ? 0 : hd_value_at(a->type, a->value, k);
}

static inline double hd_csr_magnitude_at(const struct hd_csr *a, size_t i, int32_t j)
{
    int64_t k = hd_csr_locate(a, i, j);
    return k < 0 ? 0 : hd_csr_magnitude(a, k);
}

#endif
