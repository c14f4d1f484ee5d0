/* The public operations that make one matrix from others: checks in front of csr.h. */
#include "sparse/matrix/objects.h"

static const struct hd_csr *operand(hd_error *e, const hd_matrix *a, const char *user)
{
    return hd_given(e, a, "matrix") ? hd_matrix_csr(e, a, user) : NULL;
}

static hd_matrix *beside(hd_error *e, const hd_matrix *a, struct hd_csr result)
{
    return hd_matrix_adopt(e, hd_matrix_context(a), hd_matrix_type(a), &result, HD_KEEP_CSR);
}

static bool pair_up(hd_error *e, const hd_matrix *a, const hd_matrix *b, const char *user)
{
    if (operand(e, a, user) && operand(e, b, user) && a->type != b->type)
        hd_fail(e, HD_ERR_TYPE, "one matrix is of %s and the other of %s; convert one first",
                hd_type_name(a->type), hd_type_name(b->type));
    return !e->code;
}

hd_matrix *hd_matrix_from_sum(hd_error *e, hd_scalar alpha, const hd_matrix *a, hd_scalar beta,
                              const hd_matrix *b)
{
    if (!pair_up(e, a, b, "a sum"))
        return NULL;
    if (a->rows != b->rows || a->cols != b->cols)
        hd_fail(e, HD_ERR_SHAPE, "cannot add a %zu x %zu matrix to a %zu x %zu one", b->rows,
                b->cols, a->rows, a->cols);
    hd_number first = hd_number_for(e, a->type, alpha), second = hd_number_for(e, a->type, beta);
    return beside(e, a, hd_csr_sum(e, first, &a->csr, second, &b->csr));
}

hd_matrix *hd_matrix_from_product(hd_error *e, const hd_matrix *a, const hd_matrix *b)
{
    if (!pair_up(e, a, b, "a product of matrices"))
        return NULL;
    if (a->cols != b->rows)
        hd_fail(e, HD_ERR_SHAPE, "cannot multiply a %zu x %zu matrix by a %zu x %zu one", a->rows,
                a->cols, b->rows, b->cols);
    return beside(e, a, hd_csr_product(e, &a->csr, &b->csr));
}

hd_matrix *hd_matrix_from_transpose(hd_error *e, const hd_matrix *a)
{
    return beside(e, a, hd_csr_transpose(e, operand(e, a, "the transpose"), false));
}

hd_matrix *hd_matrix_from_adjoint(hd_error *e, const hd_matrix *a)
{
    return beside(e, a, hd_csr_transpose(e, operand(e, a, "the adjoint"), true));
}

static void *factors(hd_error *e, const hd_matrix *a, const hd_vector *v, const char *side,
                     size_t length)
{
    if (!v)
        return NULL;
    if (v->type != a->type)
        hd_fail(e, HD_ERR_TYPE, "the matrix is of %s, but the %s factors are of %s",
                hd_type_name(a->type), side, hd_type_name(v->type));
    if (v->length != length)
        hd_fail(e, HD_ERR_SHAPE, "the matrix is %zu x %zu, so it needs %zu %s factors, not %zu",
                a->rows, a->cols, length, side, v->length);
    return hd_vector_widened(e, v);
}

hd_matrix *hd_matrix_from_scaling(hd_error *e, hd_scalar alpha, const hd_vector *left,
                                  const hd_matrix *a, const hd_vector *right)
{
    if (!operand(e, a, "scaling"))
        return NULL;
    hd_number by = hd_number_for(e, a->type, alpha);
    void *of_rows = factors(e, a, left, "left", a->rows);
    void *of_cols = factors(e, a, right, "right", a->cols);
    struct hd_csr scaled = hd_csr_copy(e, &a->csr);
    hd_csr_scale(&scaled, of_rows, of_cols);
    for (size_t k = 0; by != 1 && k < hd_csr_entries(&scaled); k++)
        if (hd_is_complex(a->type))
            ((hd_number *)scaled.value)[k] *= by;
        else
            ((double *)scaled.value)[k] *= alpha.real;
    free(of_rows);
    free(of_cols);
    return beside(e, a, scaled);
}

static void check_list(hd_error *e, const char *name, size_t count, const int32_t *list,
                       size_t limit, bool distinct)
{
    bool *named = list && distinct ? hd_allocate(e, limit, sizeof *named) : NULL;
    for (size_t i = 0; list && !e->code && i < count; i++)
        if (list[i] < 0 || (size_t)list[i] >= limit)
            hd_fail(e, HD_ERR_SHAPE,
                    "the list of %ss has %d at %zu, but the matrix has %zu of them", name, list[i],
                    i, limit);
        else if (named && named[list[i]])
            hd_fail(e, HD_ERR_ARGUMENT, "the list of %ss names %d twice", name, list[i]);
        else if (named)
            named[list[i]] = true;
    free(named);
}

hd_matrix *hd_matrix_from_selection(hd_error *e, const hd_matrix *a, size_t rows,
                                    const int32_t *row, size_t cols, const int32_t *col)
{
    if (!operand(e, a, "a selection"))
        return NULL;
    check_list(e, "row", rows, row, a->rows, false);
    check_list(e, "column", cols, col, a->cols, true);
    return beside(e, a, hd_csr_select(e, &a->csr, rows, row, cols, col));
}

static int32_t *count_from(hd_error *e, size_t first, size_t count)
{
    int32_t *list = hd_array_new(e, count, sizeof *list);
    for (size_t i = 0; list && i < count; i++)
        list[i] = first + i;
    return list;
}

hd_matrix *hd_matrix_from_block(hd_error *e, const hd_matrix *a, size_t first_row, size_t rows,
                                size_t first_col, size_t cols)
{
    if (!operand(e, a, "a block"))
        return NULL;
    if (first_row > a->rows || rows > a->rows - first_row || first_col > a->cols ||
        cols > a->cols - first_col)
        hd_fail(e, HD_ERR_SHAPE, "a %zu x %zu block at (%zu, %zu) is not within a %zu x %zu matrix",
                rows, cols, first_row, first_col, a->rows, a->cols);
    int32_t *row = count_from(e, first_row, rows), *col = count_from(e, first_col, cols);
    struct hd_csr block = hd_csr_select(e, &a->csr, rows, row, cols, col);
    free(row);
    free(col);
    return beside(e, a, block);
}

hd_matrix *hd_matrix_from_band(hd_error *e, const hd_matrix *a, int64_t lowest, int64_t highest)
{
    return beside(e, a, hd_csr_band(e, operand(e, a, "a band"), lowest, highest));
}

static hd_matrix *convert_split(hd_error *e, const hd_matrix *a, hd_type type)
{
    hd_matrix *entries = hd_matrix_from_conversion(e, a->split.entries, type);
    hd_matrix *result = hd_split_new(e, hd_matrix_context(a), a->split.halo, entries, false);
    hd_release(entries);
    if (result && a->split.numbers &&
        (result->split.numbers = hd_array_new(e, a->rows, sizeof(int64_t))))
        hd_array_copy(result->split.numbers, a->split.numbers, a->rows * sizeof(int64_t));
    return hd_unless_failed(e, result);
}

hd_matrix *hd_matrix_from_conversion(hd_error *e, const hd_matrix *a, hd_type type)
{
    if (hd_matrix_halo(a))
        return convert_split(e, a, type);
    const struct hd_csr *from = operand(e, a, "a conversion");
    if (hd_check_value_type(e, type) && hd_is_complex(a->type) && !hd_is_complex(type))
        hd_fail(e, HD_ERR_TYPE, "a complex matrix cannot become one of %s", hd_type_name(type));
    if (e->code)
        return NULL;
    struct hd_csr to = hd_csr_new(e, type, a->rows, a->cols, a->entries);
    hd_matrix_get_csr(e, a, to.start, to.column, NULL);
    size_t parts = hd_is_complex(type) ? 2 : 1, had = hd_is_complex(a->type) ? 2 : 1;
    for (size_t k = 0; !e->code && k < a->entries; k++)
        for (size_t part = 0; part < parts; part++) {
            double value = part < had ? ((const double *)from->value)[k * had + part] : 0;
            bool wide = type == to.type && a->type == from->type;
            if (!wide && isfinite(value) && isinf((float)value))
                hd_fail(e, HD_ERR_TYPE, "the value %g is too large for a float", value);
            ((double *)to.value)[k * parts + part] = wide ? value : (float)value;
        }
    return hd_matrix_adopt(e, hd_matrix_context(a), type, &to, HD_KEEP_CSR);
}

hd_matrix *hd_matrix_from_diagonal(hd_error *e, const hd_vector *diagonal)
{
    if (!hd_given(e, diagonal, "vector"))
        return NULL;
    size_t n = diagonal->length;
    struct hd_csr a = hd_csr_begin(e, diagonal->type, n, n);
    a.column = count_from(e, 0, n);
    a.value = hd_vector_widened(e, diagonal);
    for (size_t i = 0; !e->code && i <= n; i++)
        a.start[i] = (int64_t)i;
    return hd_matrix_adopt(e, hd_vector_context(diagonal), diagonal->type, &a, HD_KEEP_CSR);
}

hd_vector *hd_vector_from_diagonal(hd_error *e, const hd_matrix *a)
{
    if (!operand(e, a, "the diagonal"))
        return NULL;
    void *diagonal = hd_csr_diagonal(e, &a->csr);
    hd_vector *v = hd_vector_make(e, hd_matrix_context(a), a->type,
                                  a->rows < a->cols ? a->rows : a->cols, diagonal);
    free(diagonal);
    return v;
}
