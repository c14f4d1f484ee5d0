/* Dense LU and QR. LAPACK factorises on the host, and the factors are applied like sparse ones. */
#include "sparse/direct/dense.h"
#include "sparse/direct/module.h"
#include "sparse/preconditioners/kinds.h"
#include "sparse/solvers/methods.h"

#include <float.h>

/* Item (i, j) is at i * down + j * across. */
struct view {
    hd_type type;
    const void *values;
    size_t down, across;
};

enum part { LOWER, UPPER, WHOLE };

static hd_number item(struct view view, size_t i, size_t j)
{
    return hd_value_at(view.type, view.values, i * view.down + j * view.across);
}

/* A strict triangle, or the conjugate of the whole. */
static struct hd_csr compress(hd_error *e, struct view view, size_t rows, size_t cols,
                              enum part part)
{
    struct hd_csr a = hd_csr_new(e, view.type, rows, cols, rows * cols / (part == WHOLE ? 1 : 2));
    int64_t k = 0;
    for (size_t i = 0; i < a.rows; a.start[++i] = k)
        for (size_t j = part == UPPER ? i + 1 : 0; j < (part == LOWER ? i : cols); j++) {
            hd_number value = item(view, i, j);
            if (value != 0) {
                a.column[k] = (int32_t)j;
                hd_value_put(view.type, a.value, k++, part == WHOLE ? conj(value) : value);
            }
        }
    return a;
}

static void *invert_diagonal(hd_error *e, struct view view, size_t n)
{
    void *inverse = hd_array_new(e, n, hd_type_size(view.type));
    for (size_t i = 0; i < n && !e->code; i++)
        if (item(view, i, i) == 0)
            hd_fail(e, HD_ERR_SINGULAR,
                    "the matrix is singular, since pivot %zu of its LU "
                    "factorisation is 0; method=qr solves such a system if it has a solution",
                    i + 1);
        else
            hd_value_put(view.type, inverse, i, 1 / item(view, i, i));
    return inverse;
}

static const struct hd_csr *entries_within_budget(hd_error *e, const struct hd_setup *setup)
{
    const struct hd_csr *a = hd_matrix_csr(e, setup->a, "a dense factorisation");
    if (a && (double)a->rows * (double)a->cols > INT32_MAX)
        hd_fail(e, HD_ERR_UNSUPPORTED,
                "%zu x %zu entries are too many for LAPACK's 32-bit indices; "
                "method=direct keeps a matrix sparse",
                a->rows, a->cols);
    if (a)
        hd_entries_fit(e, a->type, 3 * (double)a->rows * (double)a->cols, setup->memory);
    return a;
}

/* LAPACK takes our rows for columns, so it exchanges our columns, and its L is our upper factor. */
static struct hd_preconditioner *make_lu(hd_error *e, const struct hd_setup *setup)
{
    const struct hd_csr *a = entries_within_budget(e, setup);
    const struct hd_factor_module *module = hd_factor_module_open(e);
    if (e->code)
        return NULL;
    size_t n = a->rows;
    struct hd_arrangement arrangement = hd_arrangement_balanced(e, a);
    struct hd_csr scaled = hd_arrangement_apply(e, &arrangement, a);
    void *values = hd_dense_from_csr(e, &scaled);
    hd_csr_free(&scaled);
    int *exchanges = hd_allocate(e, n, sizeof *exchanges);
    if (!e->code)
        module->dense_lu(a->type, (int)n, values, exchanges);
    for (size_t j = 0; j < n && !e->code; j++) {
        int32_t kept = arrangement.column[j];
        arrangement.column[j] = arrangement.column[exchanges[j] - 1];
        arrangement.column[exchanges[j] - 1] = kept;
    }
    struct view lu = {a->type, values, n, 1};
    struct hd_factors factors = {compress(e, lu, n, n, LOWER), compress(e, lu, n, n, UPPER),
                                 invert_diagonal(e, lu, n), NULL};
    free(values);
    free(exchanges);
    struct hd_recipe *recipe = hd_recipe_from_factors(e, setup, &factors, &arrangement);
    hd_arrangement_free(&arrangement);
    return hd_recipe_finish(e, recipe);
}

/* By columns. Scaling the rows would change what least squares means, so `scales` may be empty. */
static void *scaled_columns(hd_error *e, const struct hd_csr *a,
                            const struct hd_arrangement *scales)
{
    struct hd_csr scaled = scales->left ? hd_arrangement_apply(e, scales, a) : hd_csr_copy(e, a);
    struct hd_csr transpose = hd_csr_transpose(e, &scaled, false);
    void *values = hd_dense_from_csr(e, &transpose);
    hd_csr_free(&scaled);
    hd_csr_free(&transpose);
    return values;
}

/* x = P R^-1 Q^H b with as many columns as are independent; the other unknowns are 0. */
static struct hd_preconditioner *make_qr(hd_error *e, const struct hd_setup *setup)
{
    const struct hd_csr *a = entries_within_budget(e, setup);
    const struct hd_factor_module *module = hd_factor_module_open(e);
    if (e->code)
        return NULL;
    size_t rows = a->rows, cols = a->cols, fewer = rows < cols ? rows : cols, rank = 0;
    bool balance = rows == cols && !hd_setting(setup->settings, hd_least_squares_keys);
    struct hd_arrangement scales =
        balance ? hd_arrangement_balanced(e, a) : (struct hd_arrangement){0};
    void *values = scaled_columns(e, a, &scales),
         *q = hd_array_new(e, rows * fewer, hd_type_size(a->type));
    int32_t *order = hd_indices_new(e, cols, 0);
    module->dense_qr(e, a->type, (int)rows, (int)cols, values, q, order);
    struct view r = {a->type, values, 1, rows};
    double noise = (double)(rows + cols) * DBL_EPSILON +
                   (hd_matrix_type(setup->a) == a->type ? 0 : FLT_EPSILON);
    for (; !e->code && rank < fewer && cabs(item(r, rank, rank)) > noise * cabs(item(r, 0, 0));
         rank++)
        order[rank]--;

    struct hd_csr adjoint = compress(e, (struct view){a->type, q, rows, 1}, rank, rows, WHOLE);
    for (size_t k = 0; scales.left && k < hd_csr_entries(&adjoint); k++)
        hd_value_put(a->type, adjoint.value, k,
                     hd_value_at(a->type, adjoint.value, k) * scales.left[adjoint.column[k]]);
    struct hd_csr upper = compress(e, r, rank, rank, UPPER);
    struct hd_csr pick = hd_csr_picking(e, a->type, rank, cols, order, scales.right);
    struct hd_csr spread = hd_csr_transpose(e, &pick, false);
    struct hd_recipe *recipe = hd_recipe_new(e, setup);
    hd_vector *y = hd_recipe_vector(e, recipe, rank, NULL);
    hd_recipe_multiply(e, recipe, y, &adjoint, hd_input);
    hd_recipe_sweep(e, recipe, y, &upper, invert_diagonal(e, r, rank), HD_BACKWARD, y);
    hd_recipe_multiply(e, recipe, hd_output, &spread, y);
    hd_recipe_describe(e, recipe, "rank %zu", rank);
    hd_csr_free(&pick);
    hd_arrangement_free(&scales);
    free(values);
    free(q);
    free(order);
    return hd_recipe_finish(e, recipe);
}

const struct hd_method hd_lu_method = {.name = "lu",
                                       .help = "dense LU through LAPACK, with refinement",
                                       .reach = HD_FIRST_RANK,
                                       .factorise = make_lu};
const struct hd_method hd_qr_method = {.name = "qr",
                                       .help = "dense QR through LAPACK, for any shape and rank",
                                       .rectangular = true,
                                       .reach = HD_FIRST_RANK,
                                       .factorise = make_qr};
