/* Matrices of HD_F32, HD_F64, HD_C32 or HD_C64, with fewer than 2^31 rows and columns and any
 * number of entries. Threads may multiply by one matrix together; one that changes or moves it must
 * have it to itself. */
#ifndef HEDDLE_SPARSE_MATRIX_H
#define HEDDLE_SPARSE_MATRIX_H

#include <heddle/sparse/vector.h>

typedef struct hd_matrix hd_matrix;

/* Constructors copy their arrays, which count from 0. Entries may come in any order, and repeats
 * are added. How a matrix is given has no bearing on the format in which it is kept. */

HD_API hd_matrix *hd_matrix_from_csr(hd_error *e, hd_type type, size_t rows, size_t cols,
                                     const int64_t *row_start, const int32_t *column,
                                     const void *value);
HD_API hd_matrix *hd_matrix_from_triplets(hd_error *e, hd_type type, size_t rows, size_t cols,
                                          size_t entries, const int32_t *row, const int32_t *column,
                                          const void *value);

/* Square blocks, each by rows. The sizes and both index arrays count blocks. */
HD_API hd_matrix *hd_matrix_from_bsr(hd_error *e, hd_type type, size_t block_rows,
                                     size_t block_cols, size_t block, const int64_t *row_start,
                                     const int32_t *column, const void *value);

/* Entry k of row i is at k * rows + i. A column of -1 is padding. */
HD_API hd_matrix *hd_matrix_from_ell(hd_error *e, hd_type type, size_t rows, size_t cols,
                                     size_t width, const int32_t *column, const void *value);

/* Entry (i, i + offset[d]) is at d * rows + i. Those outside the matrix are passed over. */
HD_API hd_matrix *hd_matrix_from_dia(hd_error *e, hd_type type, size_t rows, size_t cols,
                                     size_t diagonals, const int32_t *offset, const void *value);

/* Entry (i, j) is at j * rows + i. */
HD_API hd_matrix *hd_matrix_from_dense(hd_error *e, hd_type type, size_t rows, size_t cols,
                                       const void *value);

/* Constant weights on a grid of one to three dimensions, the first running fastest. `offset` has
 * `dimensions` numbers for each point; points outside the grid are left out. Products store no
 * entries, but those are made when something needs them, as method=auto and most preconditioners
 * do. */
HD_API hd_matrix *hd_matrix_from_stencil(hd_error *e, hd_type type, unsigned dimensions,
                                         const size_t *grid, size_t points, const int32_t *offset,
                                         const void *weight);

/* Sets all of y to A x. Both are where the matrix is: see hd_vector_data and hd_vector_buffer. */
typedef void hd_matrix_function(hd_error *e, const hd_vector *x, hd_vector *y, void *data);

/* A matrix-free operator. `adjoint` applies the conjugate transpose, and may be NULL. `data` must
 * outlive the matrix. */
HD_API hd_matrix *hd_matrix_from_function(hd_error *e, hd_type type, size_t rows, size_t cols,
                                          hd_matrix_function *apply, hd_matrix_function *adjoint,
                                          void *data);

/* New values, in the order in which the constructor got them. For a matrix that was read or
 * computed, that is the order of hd_matrix_get_csr. */
HD_API void hd_matrix_set_values(hd_error *e, hd_matrix *a, const void *value);

HD_API size_t hd_matrix_rows(const hd_matrix *a);
HD_API size_t hd_matrix_cols(const hd_matrix *a);
HD_API hd_type hd_matrix_type(const hd_matrix *a);
HD_API size_t hd_matrix_entries(const hd_matrix *a);      /* with stored zeros; 0 for a function */
HD_API hd_context *hd_matrix_context(const hd_matrix *a); /* NULL on the host */

/* The entries that are not zero. */
HD_API size_t hd_matrix_nonzeros(hd_error *e, const hd_matrix *a);

/* Copy the entries out, by rows and then by columns, into the arrays that are not NULL. */
HD_API void hd_matrix_get_csr(hd_error *e, const hd_matrix *a, int64_t *row_start, int32_t *column,
                              void *value);
HD_API void hd_matrix_get_triplets(hd_error *e, const hd_matrix *a, int32_t *row, int32_t *column,
                                   void *value);
HD_API void hd_matrix_get_dense(hd_error *e, const hd_matrix *a, void *value); /* by columns */

/* Converts to the format that products use from now on, wherever it moves. Defaults first:
 *
 *     format=auto|csr|coo|bsr|ell|sell|dia|hyb|dense
 *     block=auto|1|2|...|8       for bsr
 */
HD_API void hd_matrix_set_format(hd_error *e, hd_matrix *a, const char *settings);

/* The format in use: one of those above but "auto", or "stencil" or "function". */
HD_API const char *hd_matrix_format(hd_error *e, const hd_matrix *a);

/* To a context's first device, or with NULL to the host. On failure it stays where it was. */
HD_API void hd_matrix_move(hd_error *e, hd_matrix *a, hd_context *context);

/* The same, but it returns once the copies are queued. The caller releases their event, which is
 * NULL if nothing is under way. */
HD_API hd_event *hd_matrix_start_move(hd_error *e, hd_matrix *a, hd_context *context);

/* Products. The result is another vector than x. */

/* y = A x */
HD_API void hd_matrix_apply(hd_error *e, const hd_matrix *a, const hd_vector *x, hd_vector *y);

/* y = alpha A x + beta y. With beta = 0, y is not read. */
HD_API void hd_matrix_apply_add(hd_error *e, hd_scalar alpha, const hd_matrix *a,
                                const hd_vector *x, hd_scalar beta, hd_vector *y);

/* y = the conjugate transpose of A times x. The first call stores that matrix too. */
HD_API void hd_matrix_apply_adjoint(hd_error *e, const hd_matrix *a, const hd_vector *x,
                                    hd_vector *y);

/* r = b - A x. Returns its norm. */
HD_API double hd_matrix_residual(hd_error *e, const hd_matrix *a, const hd_vector *x,
                                 const hd_vector *b, hd_vector *r);

/* Algebra. It is computed on the host, and the result is where `a` is. */

HD_API hd_matrix *hd_matrix_from_sum(hd_error *e, hd_scalar alpha, const hd_matrix *a,
                                     hd_scalar beta, const hd_matrix *b);
HD_API hd_matrix *hd_matrix_from_product(hd_error *e, const hd_matrix *a, const hd_matrix *b);
HD_API hd_matrix *hd_matrix_from_transpose(hd_error *e, const hd_matrix *a);
HD_API hd_matrix *hd_matrix_from_adjoint(hd_error *e, const hd_matrix *a);

/* alpha diag(left) A diag(right). Either vector may be NULL. */
HD_API hd_matrix *hd_matrix_from_scaling(hd_error *e, hd_scalar alpha, const hd_vector *left,
                                         const hd_matrix *a, const hd_vector *right);

/* Entry (i, j) is a's (row[i], col[j]): a permutation, or any submatrix. A NULL list takes all, in
 * order, whatever its count. No column may be named twice. */
HD_API hd_matrix *hd_matrix_from_selection(hd_error *e, const hd_matrix *a, size_t rows,
                                           const int32_t *row, size_t cols, const int32_t *col);
HD_API hd_matrix *hd_matrix_from_block(hd_error *e, const hd_matrix *a, size_t first_row,
                                       size_t rows, size_t first_col, size_t cols);

/* The entries with lowest <= j - i <= highest. The lower triangle is INT64_MIN to 0, and the
 * strictly upper one is 1 to INT64_MAX. */
HD_API hd_matrix *hd_matrix_from_band(hd_error *e, const hd_matrix *a, int64_t lowest,
                                      int64_t highest);

/* A copy in either precision; a real matrix may also become complex. */
HD_API hd_matrix *hd_matrix_from_conversion(hd_error *e, const hd_matrix *a, hd_type type);

/* A square matrix with that diagonal, and a matrix's main diagonal. */
HD_API hd_matrix *hd_matrix_from_diagonal(hd_error *e, const hd_vector *diagonal);
HD_API hd_vector *hd_vector_from_diagonal(hd_error *e, const hd_matrix *a);

/* The calls that take `value` or `weight` are also macros, which check its type as hd_vector_new
 * does, and its length where the sizes alone give it. A call that takes index arrays too is not
 * checked if one of its arrays is a compound literal of several elements. */

/* What the macros are made of */

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow" /* the caller may have globals of these names */
/* clang-format off */
HD_CHECKED(hd_matrix *, hd_matrix_from_csr, (hd_type type, size_t rows, size_t cols,
    const int64_t *row_start, const int32_t *column, const void *host),
    (type, rows, cols, row_start, column), "matrix", type, 0)
HD_CHECKED(hd_matrix *, hd_matrix_from_triplets, (hd_type type, size_t rows, size_t cols,
    size_t entries, const int32_t *row, const int32_t *column, const void *host),
    (type, rows, cols, entries, row, column), "matrix", type, entries)
HD_CHECKED(hd_matrix *, hd_matrix_from_bsr, (hd_type type, size_t block_rows, size_t block_cols,
    size_t block, const int64_t *row_start, const int32_t *column, const void *host),
    (type, block_rows, block_cols, block, row_start, column), "matrix", type, 0)
HD_CHECKED(hd_matrix *, hd_matrix_from_ell, (hd_type type, size_t rows, size_t cols, size_t width,
    const int32_t *column, const void *host), (type, rows, cols, width, column), "matrix", type,
    rows * width)
HD_CHECKED(hd_matrix *, hd_matrix_from_dia, (hd_type type, size_t rows, size_t cols,
    size_t diagonals, const int32_t *offset, const void *host),
    (type, rows, cols, diagonals, offset), "matrix", type, 0)
HD_CHECKED(hd_matrix *, hd_matrix_from_dense, (hd_type type, size_t rows, size_t cols,
    const void *host), (type, rows, cols), "matrix", type, rows * cols)
HD_CHECKED(hd_matrix *, hd_matrix_from_stencil, (hd_type type, unsigned dimensions,
    const size_t *grid, size_t points, const int32_t *offset, const void *host),
    (type, dimensions, grid, points, offset), "stencil", type, points)
HD_CHECKED_VOID(hd_matrix_set_values, (hd_matrix *a, const void *host), (a), "matrix",
    hd_matrix_type(a), 0)
HD_CHECKED_VOID(hd_matrix_get_csr, (const hd_matrix *a, int64_t *row_start, int32_t *column,
    void *host), (a, row_start, column), "matrix", hd_matrix_type(a), hd_matrix_entries(a))
HD_CHECKED_VOID(hd_matrix_get_triplets, (const hd_matrix *a, int32_t *row, int32_t *column,
    void *host), (a, row, column), "matrix", hd_matrix_type(a), hd_matrix_entries(a))
HD_CHECKED_VOID(hd_matrix_get_dense, (const hd_matrix *a, void *host), (a), "matrix",
    hd_matrix_type(a), hd_matrix_rows(a) * hd_matrix_cols(a))
/* clang-format on */
#pragma GCC diagnostic pop

#define hd_matrix_from_csr(e, type, rows, cols, row_start, column, ...)                            \
    hd_matrix_from_csr_checked(e, type, rows, cols, row_start, column, HD_HOST_LAST(__VA_ARGS__))
#define hd_matrix_from_triplets(e, type, rows, cols, entries, row, column, ...)                    \
    hd_matrix_from_triplets_checked(e, type, rows, cols, entries, row, column,                     \
                                    HD_HOST_LAST(__VA_ARGS__))
#define hd_matrix_from_bsr(e, type, block_rows, block_cols, block, row_start, column, ...)         \
    hd_matrix_from_bsr_checked(e, type, block_rows, block_cols, block, row_start, column,          \
                               HD_HOST_LAST(__VA_ARGS__))
#define hd_matrix_from_ell(e, type, rows, cols, width, column, ...)                                \
    hd_matrix_from_ell_checked(e, type, rows, cols, width, column, HD_HOST_LAST(__VA_ARGS__))
#define hd_matrix_from_dia(e, type, rows, cols, diagonals, offset, ...)                            \
    hd_matrix_from_dia_checked(e, type, rows, cols, diagonals, offset, HD_HOST_LAST(__VA_ARGS__))
#define hd_matrix_from_dense(e, type, rows, cols, ...)                                             \
    hd_matrix_from_dense_checked(e, type, rows, cols, HD_HOST((__VA_ARGS__)))
#define hd_matrix_from_stencil(e, type, dimensions, grid, points, offset, ...)                     \
    hd_matrix_from_stencil_checked(e, type, dimensions, grid, points, offset,                      \
                                   HD_HOST_LAST(__VA_ARGS__))
#define hd_matrix_set_values(e, a, ...) hd_matrix_set_values_checked(e, a, HD_HOST((__VA_ARGS__)))
#define hd_matrix_get_csr(e, a, row_start, column, ...)                                            \
    hd_matrix_get_csr_checked(e, a, row_start, column, HD_HOST_LAST(__VA_ARGS__))
#define hd_matrix_get_triplets(e, a, row, column, ...)                                             \
    hd_matrix_get_triplets_checked(e, a, row, column, HD_HOST_LAST(__VA_ARGS__))
#define hd_matrix_get_dense(e, a, ...) hd_matrix_get_dense_checked(e, a, HD_HOST((__VA_ARGS__)))

#endif
