/* Matrices whose rows are split among ranks; heddle/mpi/sparse.h makes them. These calls also take
 * any other matrix, as one that a single rank has whole. */
#ifndef HEDDLE_SPARSE_PARTS_H
#define HEDDLE_SPARSE_PARTS_H

#include <heddle/sparse/matrix.h>

/* hd_matrix_rows, _cols, _entries and _nonzeros count this rank's. */
HD_API int64_t hd_matrix_global_rows(const hd_matrix *a);
HD_API int64_t hd_matrix_first_row(const hd_matrix *a); /* how many the lower ranks have */

/* The number, from 0, that each of this rank's rows had in the file. Unless partitioning reordered
 * them, they count up from the first row. */
HD_API void hd_matrix_get_row_numbers(hd_error *e, const hd_matrix *a, int64_t *numbers);

/* Collective. Between a whole vector on rank 0, numbered as the file is, and each rank's part. On
 * the other ranks the whole is NULL. Results are on the host. */
HD_API hd_vector *hd_vector_from_whole(hd_error *e, const hd_matrix *a, const hd_vector *whole);
HD_API hd_vector *hd_vector_from_parts(hd_error *e, const hd_matrix *a, const hd_vector *part);

typedef enum hd_traffic {
    HD_MESSAGES_SENT, /* to one other rank each */
    HD_BYTES_SENT,    /* in those */
    HD_REDUCTIONS     /* operations in which all ranks take part */
} hd_traffic;

/* This rank's count so far, for the matrix and all its solvers. */
HD_API uint64_t hd_matrix_traffic(const hd_matrix *a, hd_traffic what);

#endif
