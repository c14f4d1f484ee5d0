/* Matrices that are constant weights on a grid. */
#include "sparse/matrix/objects.h"

static bool same_point(const struct hd_stencil *s, size_t p, size_t q)
{
    return !memcmp(s->offsets + 3 * p, s->offsets + 3 * q, 3 * sizeof *s->offsets);
}

static size_t count_entries(const struct hd_stencil *s)
{
    size_t entries = 0;
    for (size_t p = 0; p < s->points; p++) {
        size_t rows = 1;
        for (int axis = 0; axis < 3; axis++) {
            size_t reach = llabs(s->offsets[3 * p + axis]);
            rows *= reach < s->grid[axis] ? s->grid[axis] - reach : 0;
        }
        for (size_t q = 0; rows && q < p; q++)
            rows = same_point(s, p, q) ? 0 : rows;
        entries += rows;
    }
    return entries;
}

hd_matrix *(hd_matrix_from_stencil)(hd_error * e, hd_type type, unsigned dimensions,
                                    const size_t *grid, size_t points, const int32_t *offset,
                                    const void *weight)
{
    enum { MOST_POINTS = 4096 };
    if (dimensions < 1 || dimensions > 3)
        hd_fail(e, HD_ERR_SHAPE, "a stencil has 1 to 3 dimensions, not %u", dimensions);
    if (points < 1 || points > MOST_POINTS)
        hd_fail(e, HD_ERR_SHAPE, "a stencil has 1 to %d points, not %zu", MOST_POINTS, points);
    if (!hd_given(e, grid, "grid") || !hd_given(e, offset, "array of offsets") ||
        !hd_given(e, weight, "array of weights"))
        return NULL;
    struct hd_stencil s = {.grid = {1, 1, 1}, .points = points};
    size_t rows = 1;
    for (unsigned axis = 0; !e->code && axis < dimensions; axis++) {
        if (!grid[axis] || grid[axis] > INT32_MAX / rows)
            hd_fail(e, HD_ERR_SHAPE, "grid[%u] is %zu, but a grid has 1 to %d points in all", axis,
                    grid[axis], INT32_MAX);
        rows *= s.grid[axis] = grid[axis];
    }
    hd_matrix *a = hd_matrix_create(e, NULL, type, rows, rows);
    if (!a)
        return NULL;
    s.offsets = hd_allocate(e, 3 * points, sizeof *s.offsets);
    s.weights = hd_allocate(e, points, hd_type_size(hd_wide(type)));
    a->stencil = s;
    for (size_t p = 0; !e->code && p < points; p++)
        memcpy(s.offsets + 3 * p, offset + dimensions * p, dimensions * sizeof *offset);
    a->entries = e->code ? 0 : count_entries(&s);
    hd_matrix_set_values(e, a, weight);
    return hd_unless_failed(e, a);
}

double hd_stencil_size(const hd_matrix *a)
{
    const struct hd_stencil *s = &a->stencil;
    hd_number centre = 0;
    double size = 0;
    for (size_t p = 0; p < s->points; p++) {
        const int32_t *offset = s->offsets + 3 * p;
        hd_number weight = hd_value_at(hd_wide(a->type), s->weights, p);
        centre += offset[0] || offset[1] || offset[2] ? 0 : weight;
        size += cabs(weight);
    }
    return centre != 0 ? size : 0;
}

/* Counts the points of a row that are inside the grid. With `fill`, it also writes them. */
static int64_t visit_row(const struct hd_stencil *s, struct hd_csr *c, size_t i, bool fill)
{
    struct hd_grid_position at = hd_stencil_position(s, i);
    size_t size = hd_type_size(c->type);
    int64_t count = 0;
    for (size_t p = 0; p < s->points; p++) {
        int64_t j = hd_stencil_column(s, at, p);
        if (j < 0)
            continue;
        if (fill) {
            size_t k = c->start[i] + count;
            c->column[k] = (int32_t)j;
            memcpy((char *)c->value + k * size, (char *)s->weights + p * size, size);
        }
        count++;
    }
    return count;
}

struct hd_csr hd_stencil_entries(hd_error *e, const hd_matrix *a)
{
    struct hd_csr c = hd_csr_begin(e, a->type, a->rows, a->cols);
#pragma omp parallel for num_threads(hd_threads_for(a->entries))
    for (size_t i = 0; i < c.rows; i++)
        c.start[i + 1] = visit_row(&a->stencil, &c, i, false);
    hd_csr_reserve(e, &c);
#pragma omp parallel for num_threads(hd_threads_for(a->entries))
    for (size_t i = 0; i < c.rows; i++)
        visit_row(&a->stencil, &c, i, true);
    hd_csr_sort(e, &c);
    if (e->code)
        hd_csr_free(&c);
    return c;
}

void hd_stencil_pack(hd_error *e, struct hd_layout *layout, const hd_matrix *a)
{
    const struct hd_stencil *s = &a->stencil;
    *layout = (struct hd_layout){.format = HD_FORMAT_STENCIL,
                                 .type = a->type,
                                 .stored = a->type,
                                 .rows = a->rows,
                                 .cols = a->cols,
                                 .entries = a->entries,
                                 .width = s->points,
                                 .grid = {s->grid[0], s->grid[1], s->grid[2]}};
    void *offsets = hd_layout_allocate(e, layout, HD_INDICES, 3 * s->points, sizeof *s->offsets);
    void *weights = hd_layout_allocate(e, layout, HD_VALUES, s->points, hd_type_size(a->type));
    if (e->code)
        return;
    memcpy(offsets, s->offsets, 3 * s->points * sizeof *s->offsets);
    hd_array_convert(weights, a->type, s->weights, hd_wide(a->type), s->points);
}
