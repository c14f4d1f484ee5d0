/* Matrices from the caller's arrays, new values for them, and the entries copied back out. */
#include "sparse/matrix/objects.h"

bool hd_check_starts(hd_error *e, size_t rows, const int64_t *start)
{
    if (!hd_given(e, start, "array of row starts"))
        return false;
    if (start[0])
        hd_fail(e, HD_ERR_SHAPE, "row_start[0] is %jd, but the arrays must count from 0",
                (intmax_t)start[0]);
    for (size_t i = 0; !e->code && i < rows; i++)
        if (start[i + 1] < start[i])
            hd_fail(e, HD_ERR_SHAPE, "row_start[%zu] is %jd, less than the %jd before it", i + 1,
                    (intmax_t)start[i + 1], (intmax_t)start[i]);
    return !e->code;
}

/* `name` is "row" or "column". */
static bool check_indices(hd_error *e, const char *name, size_t count, const int32_t *index,
                          int32_t least, size_t limit)
{
    if (count && !index)
        hd_fail(e, HD_ERR_ARGUMENT, "the array of %ss is NULL", name);
    if (e->code)
        return false;
    size_t bad = count;
#pragma omp parallel for reduction(min : bad) num_threads(hd_threads_for(count / 2))
    for (size_t k = 0; k < count; k++)
        if ((index[k] < least || index[k] >= (int64_t)limit) && k < bad)
            bad = k;
    if (bad < count)
        hd_fail(e, HD_ERR_SHAPE, "%s[%zu] is %d, but there are %zu %ss, which count from 0", name,
                bad, index[bad], limit, name);
    return !e->code;
}

static bool has_values(hd_error *e, size_t count, const void *value)
{
    return count ? hd_given(e, value, "array of values") : !e->code;
}

static void add_values(hd_matrix *a, const void *value)
{
    size_t parts = hd_is_complex(a->type) ? 2 : 1;
    bool wide = a->type == a->csr.type;
    double *to = a->csr.value;
    hd_array_zero(to, a->entries * parts * sizeof *to);
    for (size_t k = 0; k < a->values_given; k++)
        for (size_t part = 0; a->entry_of[k] >= 0 && part < parts; part++)
            to[a->entry_of[k] * parts + part] += wide ? ((const double *)value)[k * parts + part]
                                                      : ((const float *)value)[k * parts + part];
}

void(hd_matrix_set_values)(hd_error *e, hd_matrix *a, const void *value)
{
    if (!hd_given(e, a, "matrix"))
        return;
    if (a->split.entries) {
        hd_matrix_set_values(e, a->split.entries, value);
        if (!e->code)
            hd_matrix_changed(e, a);
        return;
    }
    if (!a->stencil.grid[0] && !hd_matrix_csr(e, a, "hd_matrix_set_values"))
        return;
    if (!has_values(e, a->entries + a->stencil.points, value))
        return;
    hd_matrix_changed(e, a);
    if (a->stencil.grid[0]) {
        hd_csr_free(&a->csr);
        hd_array_convert(a->stencil.weights, hd_wide(a->type), value, a->type, a->stencil.points);
    } else if (a->entry_of) {
        add_values(a, value);
    } else {
        hd_array_convert(a->csr.value, a->csr.type, value, a->type, a->entries);
    }
}

/* Where each of the caller's values belongs. A column of -1 leaves one out. */
struct positions {
    size_t count;
    const int32_t *row, *column;
};

/* Positions that a constructor works out, in one allocation. */
struct listing {
    size_t count;
    int32_t *row, *column;
};

static struct listing list_for(hd_error *e, size_t count, size_t times)
{
    int32_t *row = NULL;
    if (times > SIZE_MAX / 8)
        hd_fail(e, HD_ERR_MEMORY, "out of memory for %zu x %zu entries", count, times);
    if (!(row = hd_array_new(e, count, 2 * times * sizeof *row)))
        return (struct listing){0};
    return (struct listing){count * times, row, row + count * times};
}

static struct hd_csr pattern_of(hd_error *e, hd_type type, size_t rows, size_t cols,
                                struct positions at)
{
    size_t kept = 0;
    for (size_t k = 0; k < at.count; k++)
        kept += at.column[k] >= 0;
    struct listing list = {0};
    if (kept < at.count) {
        list = list_for(e, kept, 1);
        for (size_t k = 0, next = 0; next < list.count; k++) {
            list.row[next] = at.row[k];
            list.column[next] = at.column[k];
            next += at.column[k] >= 0;
        }
        at = (struct positions){list.count, list.row, list.column};
    }
    struct hd_csr csr =
        hd_csr_from_triplets(e, type, rows, cols, at.count, at.row, at.column, NULL);
    free(list.row);
    return csr;
}

static hd_matrix *assemble(hd_error *e, hd_type type, size_t rows, size_t cols, struct positions at,
                           const void *value)
{
    if (!has_values(e, at.count, value))
        return NULL;
    struct hd_csr csr = pattern_of(e, type, rows, cols, at);
    hd_matrix *a = hd_matrix_adopt(e, NULL, type, &csr, HD_KEEP_CSR);
    int64_t *entry_of = hd_array_new(e, at.count, sizeof *entry_of);
    if (!entry_of)
        return hd_unless_failed(e, a);
    bool in_order = at.count == a->entries;
#pragma omp parallel for reduction(&& : in_order) num_threads(hd_threads_for(at.count))
    for (size_t k = 0; k < at.count; k++) {
        entry_of[k] = at.column[k] < 0 ? -1 : hd_csr_seek(&a->csr, at.row[k], at.column[k]);
        in_order = in_order && entry_of[k] == (int64_t)k;
    }
    if (in_order)
        free(entry_of);
    else
        a->entry_of = entry_of;
    a->values_given = at.count;
    hd_matrix_set_values(e, a, value);
    return a;
}

hd_matrix *(hd_matrix_from_triplets)(hd_error * e, hd_type type, size_t rows, size_t cols,
                                     size_t entries, const int32_t *row, const int32_t *column,
                                     const void *value)
{
    hd_matrix_check_shape(e, type, rows, cols);
    check_indices(e, "row", entries, row, 0, rows);
    check_indices(e, "column", entries, column, 0, cols);
    return assemble(e, type, rows, cols, (struct positions){entries, row, column}, value);
}

static hd_matrix *assemble_list(hd_error *e, hd_type type, size_t rows, size_t cols,
                                struct listing list, const void *value)
{
    hd_matrix *a =
        assemble(e, type, rows, cols, (struct positions){list.count, list.row, list.column}, value);
    free(list.row);
    return a;
}

static bool rows_ascend(size_t rows, const int64_t *start, const int32_t *column)
{
    bool ascend = true;
#pragma omp parallel for reduction(& : ascend) num_threads(hd_threads_for(start[rows]))
    for (size_t i = 0; i < rows; i++)
        for (int64_t k = start[i] + 1; k < start[i + 1]; k++)
            ascend &= column[k - 1] < column[k];
    return ascend;
}

hd_matrix *(hd_matrix_from_csr)(hd_error * e, hd_type type, size_t rows, size_t cols,
                                const int64_t *row_start, const int32_t *column, const void *value)
{
    if (!hd_matrix_check_shape(e, type, rows, cols) || !hd_check_starts(e, rows, row_start))
        return NULL;
    size_t entries = row_start[rows];
    if (!check_indices(e, "column", entries, column, 0, cols) || !has_values(e, entries, value))
        return NULL;
    if (!rows_ascend(rows, row_start, column))
        return hd_matrix_from_bsr(e, type, rows, cols, 1, row_start, column, value);
    struct hd_csr csr = hd_csr_new(e, type, rows, cols, entries);
    if (e->code)
        return NULL;
    hd_array_copy(csr.start, row_start, (rows + 1) * sizeof *row_start);
    hd_array_copy(csr.column, column, entries * sizeof *column);
    hd_array_convert(csr.value, csr.type, value, type, entries);
    return hd_matrix_adopt(e, NULL, type, &csr, HD_KEEP_CSR);
}

hd_matrix *(hd_matrix_from_bsr)(hd_error * e, hd_type type, size_t block_rows, size_t block_cols,
                                size_t block, const int64_t *row_start, const int32_t *column,
                                const void *value)
{
    if (!block || block > INT32_MAX)
        hd_fail(e, HD_ERR_SHAPE, "a block cannot have %zu rows", block);
    if (!hd_matrix_check_shape(e, type, block_rows, block_cols) ||
        !hd_matrix_check_shape(e, type, block_rows * block, block_cols * block) ||
        !hd_check_starts(e, block_rows, row_start) ||
        !check_indices(e, "column", row_start[block_rows], column, 0, block_cols))
        return NULL;
    struct listing list = list_for(e, row_start[block_rows], block * block);
    for (size_t i = 0, at = 0; !e->code && i < block_rows; i++)
        for (int64_t k = row_start[i]; k < row_start[i + 1]; k++)
            for (size_t down = 0; down < block; down++)
                for (size_t across = 0; across < block; across++, at++) {
                    list.row[at] = i * block + down;
                    list.column[at] = column[k] * block + across;
                }
    return assemble_list(e, type, block_rows * block, block_cols * block, list, value);
}

/* For the formats that hold `width` columns of all rows: lists the rows, and leaves the columns. */
static struct listing list_by_columns(hd_error *e, hd_type type, size_t rows, size_t cols,
                                      size_t width)
{
    hd_matrix_check_shape(e, type, rows, cols);
    struct listing list = list_for(e, width, rows);
    for (size_t at = 0; at < list.count; at++)
        list.row[at] = at % rows;
    return list;
}

hd_matrix *(hd_matrix_from_ell)(hd_error * e, hd_type type, size_t rows, size_t cols, size_t width,
                                const int32_t *column, const void *value)
{
    struct listing list = list_by_columns(e, type, rows, cols, width);
    if (check_indices(e, "column", list.count, column, -1, cols))
        hd_array_copy(list.column, column, list.count * sizeof *column);
    return assemble_list(e, type, rows, cols, list, value);
}

hd_matrix *(hd_matrix_from_dia)(hd_error * e, hd_type type, size_t rows, size_t cols,
                                size_t diagonals, const int32_t *offset, const void *value)
{
    if (diagonals)
        hd_given(e, offset, "array of offsets");
    struct listing list = list_by_columns(e, type, rows, cols, diagonals);
    for (size_t at = 0; at < list.count; at++) {
        int64_t j = (int64_t)list.row[at] + offset[at / rows];
        list.column[at] = j >= 0 && j < (int64_t)cols ? j : -1;
    }
    return assemble_list(e, type, rows, cols, list, value);
}

hd_matrix *(hd_matrix_from_dense)(hd_error * e, hd_type type, size_t rows, size_t cols,
                                  const void *value)
{
    struct listing list = list_by_columns(e, type, rows, cols, cols);
    for (size_t at = 0; at < list.count; at++)
        list.column[at] = at / rows;
    return assemble_list(e, type, rows, cols, list, value);
}

static const struct hd_csr *entries_to_copy(hd_error *e, const hd_matrix *a)
{
    return hd_given(e, a, "matrix") ? hd_matrix_csr(e, a, "a copy") : NULL;
}

void(hd_matrix_get_csr)(hd_error *e, const hd_matrix *a, int64_t *row_start, int32_t *column,
                        void *value)
{
    const struct hd_csr *csr = entries_to_copy(e, a);
    if (csr && row_start)
        hd_array_copy(row_start, csr->start, (a->rows + 1) * sizeof *row_start);
    if (csr && column)
        hd_array_copy(column, csr->column, a->entries * sizeof *column);
    if (csr && value)
        hd_array_convert(value, a->type, csr->value, csr->type, a->entries);
}

size_t hd_matrix_nonzeros(hd_error *e, const hd_matrix *a)
{
    const struct hd_csr *csr =
        hd_given(e, a, "matrix") ? hd_matrix_own_rows(e, a, "a count") : NULL;
    if (!csr)
        return 0;
    const double *value = csr->value;
    size_t count = 0, parts = hd_is_complex(csr->type) ? 2 : 1;
#pragma omp parallel for num_threads(hd_threads_for(a->entries)) reduction(+ : count)
    for (size_t k = 0; k < a->entries; k++)
        count += value[parts * k] != 0 || value[parts * k + parts - 1] != 0;
    return count;
}

void(hd_matrix_get_triplets)(hd_error *e, const hd_matrix *a, int32_t *row, int32_t *column,
                             void *value)
{
    hd_matrix_get_csr(e, a, NULL, column, value);
    for (size_t i = 0; !e->code && row && i < a->rows; i++)
        for (int64_t k = a->csr.start[i]; k < a->csr.start[i + 1]; k++)
            row[k] = (int32_t)i;
}

void(hd_matrix_get_dense)(hd_error *e, const hd_matrix *a, void *value)
{
    const struct hd_csr *csr = entries_to_copy(e, a);
    if (!csr || !has_values(e, a->rows * a->cols, value))
        return;
    struct hd_layout dense = {.stored = a->type, .array[HD_VALUES].memory = value};
    hd_array_zero(value, a->rows * a->cols * hd_type_size(a->type));
    for (size_t i = 0; i < a->rows; i++)
        for (int64_t k = csr->start[i]; k < csr->start[i + 1]; k++)
            hd_layout_put(&dense, csr->column[k] * a->rows + i, csr, k);
}
