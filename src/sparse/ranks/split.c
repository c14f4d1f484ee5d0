/* Makes split matrices, and says what they are. */
#include "sparse/matrix/objects.h"
#include "sparse/preconditioners/recipe.h"

#include <inttypes.h>

const struct hd_halo *hd_matrix_halo(const hd_matrix *a)
{
    return a ? a->split.halo : NULL;
}

hd_team *hd_matrix_team(const hd_matrix *a)
{
    return hd_halo_team(hd_matrix_halo(a));
}

const struct hd_csr *hd_matrix_own_rows(hd_error *e, const hd_matrix *a, const char *user)
{
    return e->code ? NULL : hd_matrix_csr(e, a->split.entries ?: a, user);
}

int64_t hd_matrix_first_row(const hd_matrix *a)
{
    return hd_matrix_halo(a) ? a->split.halo->window.first : 0;
}

int64_t hd_matrix_global_rows(const hd_matrix *a)
{
    const struct hd_halo *halo = hd_matrix_halo(a);
    return halo ? halo->runs[halo->team->size] : (int64_t)hd_matrix_rows(a);
}

int64_t hd_matrix_row_number(const hd_matrix *a, size_t row)
{
    return a->split.numbers ? a->split.numbers[row] : hd_matrix_first_row(a) + (int64_t)row;
}

void hd_matrix_get_row_numbers(hd_error *e, const hd_matrix *a, int64_t *numbers)
{
    if (hd_given(e, a, "matrix") && a->rows && hd_given(e, numbers, "array of numbers"))
        for (size_t i = 0; i < a->rows; i++)
            numbers[i] = hd_matrix_row_number(a, i);
}

uint64_t hd_matrix_traffic(const hd_matrix *a, hd_traffic what)
{
    const hd_team *team = hd_matrix_team(a);
    return team && (size_t)what < HD_COUNT(team->traffic) ? team->traffic[what] : 0;
}

hd_matrix *hd_split_new(hd_error *e, hd_context *context, const struct hd_halo *halo,
                        hd_matrix *entries, bool adjoint)
{
    if (e->code)
        return NULL;
    size_t rows = entries->rows, cols = halo->window.own;
    hd_matrix *a =
        hd_matrix_create(e, context, entries->type, adjoint ? cols : rows, adjoint ? rows : cols);
    if (a) {
        a->entries = entries->entries;
        a->split = (struct hd_split){hd_retain((struct hd_halo *)halo), hd_retain(entries),
                                     .adjoint = adjoint};
    }
    return a;
}

hd_matrix *hd_split_adopt(hd_error *e, hd_context *context, hd_type type,
                          const struct hd_halo *halo, struct hd_csr *csr, unsigned flags)
{
    if (!halo)
        return hd_matrix_adopt(e, context, type, csr, flags);
    hd_matrix *entries = hd_matrix_adopt(e, NULL, type, csr, HD_KEEP_CSR);
    hd_matrix *a = hd_split_new(e, context, halo, entries, flags & HD_AS_ADJOINT);
    hd_release(entries);
    if (!a || flags & HD_KEEP_CSR)
        return a;
    a->how.round = flags & HD_ROUND_VALUES;
    hd_matrix_layout(e, a);
    hd_release(a->split.entries);
    a->split.entries = NULL;
    return hd_unless_failed(e, a);
}

hd_matrix *hd_split_picker(hd_error *e, const hd_matrix *like, const struct hd_halo *halo,
                           size_t rows, unsigned flags)
{
    if (e->code)
        return NULL;
    int32_t *all = hd_order_natural(e, rows);
    struct hd_csr identity =
        hd_csr_picking(e, hd_wide(like->type), rows, hd_window_size(&halo->window), all, NULL);
    free(all);
    return hd_split_adopt(e, hd_matrix_place(like), like->type, halo, &identity, flags);
}

hd_matrix *hd_split_gather(hd_error *e, const hd_matrix *a, size_t memory)
{
    const struct hd_halo *halo = a->split.halo;
    hd_team *team = halo->team;
    int64_t rows = hd_matrix_global_rows(a);
    /* An entry is for a while both in a message and in a list. */
    double bytes = hd_team_sum(e, team, (double)a->entries) *
                       (double)(2 * hd_type_size(hd_wide(a->type)) + 32) +
                   24 * (double)rows;
    if (!team->rank && (rows > INT32_MAX || bytes > (double)memory))
        hd_fail(e, HD_ERR_MEMORY,
                "this needs the whole matrix on one rank, which would take %.3g MiB for %" PRId64
                " rows; the budget (memory=) is %.3g MiB, and the limit %d rows",
                bytes / 0x1p20, rows, (double)memory / 0x1p20, INT32_MAX);
    int64_t *runs = hd_runs_gathered(e, team, rows);
    struct hd_csr own = hd_csr_copy(e, &a->split.entries->csr);
    struct hd_window run = {.first = halo->window.first, .own = a->rows}, columns;
    struct hd_loose loose = hd_loose_from_rows(e, &own, &run, &halo->window);
    struct hd_csr whole = hd_rows_deliver(e, team, runs, &loose, &columns);
    hd_matrix *result =
        team->rank ? NULL : hd_matrix_adopt(e, hd_matrix_place(a), a->type, &whole, HD_KEEP_CSR);
    hd_csr_free(&whole);
    hd_window_free(&columns);
    free(runs);
    return result;
}

static struct hd_window window_of(hd_error *e, const hd_team *team, const int64_t *runs,
                                  size_t entries, const int64_t *column)
{
    int64_t all = runs[team->size];
    struct hd_window run = {runs[team->rank], .own = runs[team->rank + 1] - runs[team->rank]};
    size_t count = 0;
    for (size_t k = 0; k < entries && !e->code; k++) {
        count += !hd_window_owns(&run, column[k]);
        if (column[k] < 0 || column[k] >= all)
            hd_fail(e, HD_ERR_SHAPE,
                    "column[%zu] is %" PRId64 ", but the ranks have %" PRId64
                    " rows in all, and so as many columns, which count from 0",
                    k, column[k], all);
    }
    int64_t *others = hd_array_new(e, count, sizeof *others);
    for (size_t k = 0, next = 0; others && next < count; k++)
        if (!hd_window_owns(&run, column[k]))
            others[next++] = column[k];
    return hd_window_new(e, run.first, run.own, others, count);
}

static hd_matrix *from_rows(hd_error *e, hd_team *team, hd_type type, size_t rows,
                            const int64_t *start, const int64_t *column, const void *value)
{
    if (!hd_matrix_check_shape(e, type, rows, rows) || !hd_check_starts(e, rows, start) ||
        (start[rows] && !hd_given(e, column, "array of columns")))
        return NULL;
    if (!hd_team_same(e, team, type))
        hd_fail(e, HD_ERR_TYPE, "the ranks gave different value types");
    int64_t *runs = hd_team_runs(e, team, rows);
    size_t count = start[rows];
    struct hd_window w = e->code ? (struct hd_window){0} : window_of(e, team, runs, count, column);
    int32_t *local = hd_array_new(e, count, sizeof *local);
    for (size_t k = 0; local && k < count; k++)
        local[k] = hd_window_local(&w, column[k]);
    hd_matrix *a = hd_matrix_from_csr(e, type, rows, hd_window_size(&w), start, local, value);
    free(local);
    if (team->size > 1) {
        hd_matrix *entries = a;
        struct hd_halo *halo = hd_halo_new(e, team, runs, &w);
        a = hd_split_new(e, NULL, halo, entries, false);
        hd_release(halo);
        hd_release(entries);
    }
    hd_window_free(&w);
    free(runs);
    return a;
}

hd_matrix *hd_private_matrix_from_rows(hd_error *e, hd_team *team, hd_type type, size_t rows,
                                       const int64_t *row_start, const int64_t *column,
                                       const void *value)
{
    static const int64_t no_rows[1];
    hd_threads_at_most(team->threads);
    hd_team_enter(team);
    hd_matrix *a =
        from_rows(e, team, type, rows, rows || row_start ? row_start : no_rows, column, value);
    hd_team_leave(e, team);
    return hd_unless_failed(e, a);
}
