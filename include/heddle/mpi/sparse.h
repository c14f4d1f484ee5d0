/* Square matrices whose rows are split among the ranks. A vector is an ordinary one that holds this
 * rank's part, and the calls on vectors alone see only that.
 *
 * These are collective: the constructors below, hd_matrix_apply and its kin, hd_matrix_residual,
 * hd_solver_new, _prepare, _solve and _set_rigid_motions, and two calls of heddle/sparse/parts.h.
 * Every rank makes them in the same order, even with its error set, and an error on one is an error
 * on all. One thread at a time may use a matrix and its solvers. They need MPI_THREAD_FUNNELED,
 * since the library has threads of its own, which never call MPI. */
#ifndef HEDDLE_MPI_SPARSE_H
#define HEDDLE_MPI_SPARSE_H

#include <heddle/mpi/base.h>
#include <heddle/sparse.h>

/* Each rank gives its own rows, which follow those of the rank before it, with global column
 * numbers from 0. Otherwise it is as hd_matrix_from_csr. With no rows, the arrays may be NULL. */
HD_API hd_matrix *hd_matrix_from_csr_mpi(hd_error *e, MPI_Comm comm, hd_type type, size_t rows,
                                         const int64_t *row_start, const int64_t *column,
                                         const void *value);

/* As hd_matrix_load; `b` gets this rank's part. Each rank parses a stretch of a Matrix Market file
 * that is not gzipped, and rank 0 reads any other. Defaults first:
 *
 *     partition=auto|rows|metis
 *
 * `rows` gives each rank an equal run. `metis` reorders rows and columns alike, so that few entries
 * join ranks, for which the whole matrix must fit on rank 0. `auto` reorders if with equal runs
 * many would, and it fits. */
HD_API hd_matrix *hd_matrix_load_mpi(hd_error *e, MPI_Comm comm, const char *path, hd_type type,
                                     const char *settings, hd_vector **b);

/* What the macros are made of */

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow" /* the caller may have globals of these names */
/* clang-format off */
HD_CHECKED(hd_matrix *, hd_matrix_from_csr_mpi, (MPI_Comm comm, hd_type type, size_t rows,
    const int64_t *row_start, const int64_t *column, const void *host),
    (comm, type, rows, row_start, column), "matrix", type, 0)
/* clang-format on */
#pragma GCC diagnostic pop

#define hd_matrix_from_csr_mpi(e, comm, type, rows, row_start, column, ...)                        \
    hd_matrix_from_csr_mpi_checked(e, comm, type, rows, row_start, column,                         \
                                   HD_HOST_LAST(__VA_ARGS__))

#endif
