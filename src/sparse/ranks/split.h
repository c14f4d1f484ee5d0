/* A matrix whose rows are split among ranks. Its own rows and columns are those of the hd_matrix,
 * whose layout holds the block where they meet. A product sends what the others need of x,
 * multiplies by that block while the messages travel, and then adds what came. */
#ifndef HD_SPARSE_RANKS_SPLIT_H
#define HD_SPARSE_RANKS_SPLIT_H

#include "sparse/operations.h"
#include "sparse/ranks/rows.h"

struct hd_split {
    struct hd_halo *halo; /* of the columns; NULL for a matrix that is not split */
    hd_matrix *entries;   /* the own rows over the halo's window; NULL if only products remain */
    bool adjoint;         /* it acts as the conjugate transpose of those */
    int64_t *numbers;     /* of the own rows in the file, if they were reordered */
    struct hd_border *border; /* an object, made with the layout */
};

/* NULL unless it is split. */
const struct hd_halo *hd_matrix_halo(const hd_matrix *a);

/* hd_matrix_csr, or this rank's rows over the window. */
const struct hd_csr *hd_matrix_own_rows(hd_error *e, const hd_matrix *a, const char *user);

/* The number by which the user knows one of this rank's rows. */
int64_t hd_matrix_row_number(const hd_matrix *a, size_t row);

/* Retains both. `entries` is on the host. */
hd_matrix *hd_split_new(hd_error *e, hd_context *context, const struct hd_halo *halo,
                        hd_matrix *entries, bool adjoint);

/* As hd_matrix_adopt, for rows over the halo's window. With a NULL halo it is just that. */
enum { HD_AS_ADJOINT = 4 };
hd_matrix *hd_split_adopt(hd_error *e, hd_context *context, hd_type type,
                          const struct hd_halo *halo, struct hd_csr *csr, unsigned flags);

/* Takes the own part of a vector to the first `rows` items of the window; or with HD_AS_ADJOINT,
 * adds them back. */
hd_matrix *hd_split_picker(hd_error *e, const hd_matrix *like, const struct hd_halo *halo,
                           size_t rows, unsigned flags);

/* Collective. All of the matrix on rank 0, in its place and type, and NULL on the others. Fails if
 * that needs more than `memory` there. */
hd_matrix *hd_split_gather(hd_error *e, const hd_matrix *a, size_t memory);

/* For matrix/. What a product needs beside the block, and the calls of operations.h. */
struct hd_border *hd_border_new(hd_error *e, const hd_matrix *a, hd_context *context, bool round);
size_t hd_border_bytes(const struct hd_border *border);
void hd_split_multiply(hd_error *e, hd_scalars *s, const hd_matrix *a, const struct hd_product *p);

#endif
