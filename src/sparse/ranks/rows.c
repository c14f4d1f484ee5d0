#include "sparse/ranks/rows.h"

struct hd_csr hd_rows_padded(hd_error *e, const struct hd_csr *a, const struct hd_window *rows)
{
    int64_t *start = hd_array_new(e, hd_window_size(rows) + 1, sizeof *start);
    if (!start)
        return (struct hd_csr){0};
    struct hd_csr padded = {a->type, hd_window_size(rows), a->cols, start, a->column, a->value};
    memset(start, 0, rows->lower * sizeof *start);
    hd_array_copy(start + rows->lower, a->start, a->rows * sizeof *start);
    for (size_t i = rows->lower + a->rows; i <= padded.rows; i++)
        start[i] = a->start[a->rows];
    return padded;
}

void hd_rows_pad(hd_error *e, struct hd_csr *a, const struct hd_window *rows)
{
    struct hd_csr padded = hd_rows_padded(e, a, rows);
    if (padded.start) {
        free(a->start);
        *a = padded;
    }
}

void hd_rows_crop(hd_error *e, struct hd_csr *a, const struct hd_window *rows)
{
    if (e->code)
        return;
    size_t skipped = a->start[rows->lower], size = hd_type_size(a->type);
    a->rows = rows->own;
    for (size_t i = 0; i <= a->rows; i++)
        a->start[i] = a->start[rows->lower + i] - (int64_t)skipped;
    if (skipped) {
        memmove(a->column, a->column + skipped, hd_csr_entries(a) * sizeof *a->column);
        memmove(a->value, (char *)a->value + skipped * size, hd_csr_entries(a) * size);
    }
}

/* Copies the entries from `first` to before `end`, to as many places earlier as were dropped. */
static void keep_entries(struct hd_csr *c, const struct hd_csr *a, size_t first, size_t end,
                         size_t dropped, int32_t shift)
{
    size_t size = hd_type_size(a->type);
    if (first == end)
        return;
    memcpy((char *)c->value + (first - dropped) * size, (const char *)a->value + first * size,
           (end - first) * size);
    const int32_t *from = a->column;
    int32_t *to = c->column;
#pragma omp simd
    for (size_t k = first; k < end; k++)
        to[k - dropped] = from[k] - shift;
}

/* Ghosts are at the ends of rows, and what lies between two of them is copied at once. */
struct hd_csr hd_rows_own_columns(hd_error *e, const struct hd_csr *a,
                                  const struct hd_window *columns)
{
    if (e->code)
        return (struct hd_csr){0};
    const struct hd_window w = *columns;
    struct hd_csr c = hd_csr_new(e, a->type, a->rows, w.own, hd_csr_entries(a));
    size_t first = 0, dropped = 0;
    for (size_t i = 0; i < c.rows; i++) {
        size_t end = a->start[i + 1];
        for (size_t k = hd_row_has_ghosts(a, i, &w) ? (size_t)a->start[i] : end; k < end; k++)
            if (hd_window_is_ghost(&w, a->column[k])) {
                keep_entries(&c, a, first, k, dropped++, (int32_t)w.lower);
                first = k + 1;
            }
        c.start[i + 1] = (int64_t)(end - dropped);
    }
    if (!e->code)
        keep_entries(&c, a, first, hd_csr_entries(a), dropped, (int32_t)w.lower);
    return c;
}

/* Renumbers columns of the window `from` by the least one around a run that holds both them and
 * `others`, which it takes over. */
static struct hd_window renumber(hd_error *e, int32_t *column, size_t count,
                                 const struct hd_window *from, int64_t first, size_t own,
                                 int64_t *others, size_t other_count)
{
    /* Most are in both runs, and only move by a constant. */
    int64_t low = first > from->first ? first : from->first, high = first + (int64_t)own;
    high = high < from->first + (int64_t)from->own ? high : from->first + (int64_t)from->own;
    size_t common = high > low ? high - low : 0, base = from->lower + (low - from->first), rest = 0;
    for (size_t k = 0, end = e->code ? 0 : count; k < end; k++)
        rest += column[k] - base >= common;
    int64_t *all = hd_array_new(e, other_count + rest, sizeof *all);
    if (all)
        hd_array_copy(all, others, other_count * sizeof *all);
    free(others);
    for (size_t k = 0, end = other_count + rest; all && other_count < end; k++)
        if (column[k] - base >= common)
            all[other_count++] = hd_window_global(from, column[k]);
    struct hd_window to = hd_window_new(e, first, own, all, other_count);
    size_t new_base = to.lower + (low - first);
    for (size_t k = 0, end = e->code ? 0 : count; k < end; k++)
        column[k] = column[k] - base < common
                        ? (int32_t)(column[k] - base + new_base)
                        : hd_window_local(&to, hd_window_global(from, column[k]));
    return to;
}

struct hd_halo *hd_rows_halo(hd_error *e, hd_team *team, const int64_t *runs, struct hd_csr *a,
                             const struct hd_window *columns)
{
    if (e->code)
        return NULL;
    const int64_t *run = runs + team->rank;
    struct hd_window w =
        renumber(e, a->column, hd_csr_entries(a), columns, run[0], run[1] - run[0], NULL, 0);
    a->cols = hd_window_size(&w);
    return hd_halo_new(e, team, runs, &w);
}

/* An entry on its way. Only as much of the value travels as its type has. */
struct letter {
    int64_t row, column;
    double value[];
};

static size_t letter_size(hd_type type)
{
    return sizeof(struct letter) + hd_type_size(type);
}

static struct letter *letter_at(void *letters, hd_type type, size_t k)
{
    return (struct letter *)((char *)letters + k * letter_size(type));
}

static void write_letter(struct letter *letter, int64_t row, int64_t column, hd_type type,
                         const void *values, size_t k)
{
    *letter = (struct letter){row, column};
    hd_value_put(type, letter->value, 0, hd_value_at(type, values, k));
}

static int64_t *list_columns(hd_error *e, void *letters, hd_type type, size_t count)
{
    int64_t *columns = hd_array_new(e, count, sizeof *columns);
    for (size_t k = 0; columns && k < count; k++)
        columns[k] = letter_at(letters, type, k)->column;
    return columns;
}

/* Returns the entries of the ghosts' rows, in order. `a` has the own rows alone. */
static void *send_wanted_rows(hd_error *e, const struct hd_halo *rows, const struct hd_csr *a,
                              const struct hd_window *columns, size_t *received)
{
    int64_t *counts = hd_team_counts(e, rows->team);
    size_t total = 0;
    for (size_t k = 0; k < rows->wanted_count && !e->code; k++)
        total += a->start[rows->wanted[k] + 1] - a->start[rows->wanted[k]];
    void *out = hd_array_new(e, total, letter_size(a->type));
    for (size_t t = 0, next = 0; out && t < rows->target_count; t++) {
        const struct hd_link *link = &rows->targets[t];
        for (size_t n = link->first; n < link->first + link->count; n++)
            for (int64_t i = rows->wanted[n], k = a->start[i]; k < a->start[i + 1]; k++) {
                write_letter(letter_at(out, a->type, next++), rows->window.first + i,
                             hd_window_global(columns, a->column[k]), a->type, a->value, k);
                counts[link->peer]++;
            }
    }
    void *in = hd_team_post(e, rows->team, out, letter_size(a->type), counts);
    *received = in ? counts[rows->team->size] : 0;
    free(out);
    free(counts);
    return in;
}

void hd_rows_fetch(hd_error *e, const struct hd_halo *rows, struct hd_csr *a,
                   struct hd_window *columns)
{
    if (e->code)
        return;
    const struct hd_window *w = &rows->window;
    hd_rows_crop(e, a, w);
    size_t count, own = hd_csr_entries(a), size = hd_type_size(a->type), before = 0;
    void *in = send_wanted_rows(e, rows, a, columns, &count);
    struct hd_window wider = renumber(e, a->column, own, columns, columns->first, columns->own,
                                      list_columns(e, in, a->type, count), count);
    struct hd_csr c =
        hd_csr_new(e, a->type, hd_window_size(w), hd_window_size(&wider), own + count);
    for (size_t k = 0; k < count && !e->code; k++) {
        const struct letter *letter = letter_at(in, a->type, k);
        size_t at = letter->row < w->first ? before++ : own + k;
        c.start[hd_window_local(w, letter->row) + 1]++;
        c.column[at] = hd_window_local(&wider, letter->column);
        memcpy((char *)c.value + at * size, letter->value, size);
    }
    for (size_t i = 0; i < c.rows; i++)
        c.start[i + 1] +=
            c.start[i] +
            (hd_window_is_ghost(w, i) ? 0 : a->start[i - w->lower + 1] - a->start[i - w->lower]);
    if (!e->code) {
        hd_array_copy(c.column + before, a->column, own * sizeof *c.column);
        hd_array_copy((char *)c.value + before * size, a->value, own * size);
    }
    free(in);
    hd_csr_free(a);
    hd_window_free(columns);
    *a = c;
    *columns = wider;
}

struct hd_loose hd_loose_from_rows(hd_error *e, struct hd_csr *a, const struct hd_window *rows,
                                   const struct hd_window *columns)
{
    size_t count = hd_csr_entries(a);
    struct hd_loose loose = {a->type,   count,    hd_array_new(e, count, sizeof(int32_t)),
                             a->column, a->value, rows,
                             columns};
    for (size_t i = 0; loose.row && i < a->rows; i++)
        for (int64_t k = a->start[i]; k < a->start[i + 1]; k++)
            loose.row[k] = (int32_t)i;
    free(a->start);
    *a = (struct hd_csr){0};
    return loose;
}

/* Keeps the own entries, with their rows counted from 0, and returns those that the others send. */
static void *send_foreign(hd_error *e, hd_team *team, const int64_t *runs,
                          const struct hd_window *run, struct hd_loose *l, size_t *received)
{
    int64_t *counts = hd_team_counts(e, team), *next = hd_team_counts(e, team);
    for (size_t k = 0; k < l->count && !e->code; k++) {
        int64_t row = hd_window_global(l->rows, l->row[k]);
        if (!hd_window_owns(run, row))
            counts[hd_runs_owner(team, runs, row)]++;
    }
    for (int p = 0; p < team->size && !e->code; p++)
        next[p + 1] = next[p] + counts[p];
    void *out = e->code ? NULL : hd_array_new(e, next[team->size], letter_size(l->type));
    size_t kept = 0;
    for (size_t k = 0; out && k < l->count; k++) {
        int64_t row = hd_window_global(l->rows, l->row[k]);
        if (hd_window_owns(run, row)) {
            l->row[kept] = (int32_t)(row - run->first);
            l->column[kept] = l->column[k];
            hd_value_put(l->type, l->value, kept++, hd_value_at(l->type, l->value, k));
        } else {
            write_letter(letter_at(out, l->type, next[hd_runs_owner(team, runs, row)]++), row,
                         hd_window_global(l->columns, l->column[k]), l->type, l->value, k);
        }
    }
    l->count = kept;
    void *in = hd_team_post(e, team, out, letter_size(l->type), counts);
    *received = in ? counts[team->size] : 0;
    free(out);
    free(counts);
    free(next);
    return in;
}

static void *resized(hd_error *e, void *array, size_t count, size_t size)
{
    void *other = e->code ? NULL : reallocarray(array, count + 1, size);
    if (!other)
        hd_fail(e, HD_ERR_MEMORY, "out of memory for %zu entries", count);
    return other ?: array;
}

struct hd_csr hd_rows_deliver(hd_error *e, hd_team *team, const int64_t *runs,
                              struct hd_loose *loose, struct hd_window *columns)
{
    struct hd_loose l = *loose;
    struct hd_window run = {0};
    if (!e->code)
        run = (struct hd_window){runs[team->rank], .own = runs[team->rank + 1] - runs[team->rank]};
    size_t count;
    void *in = send_foreign(e, team, runs, &run, &l, &count);
    *columns = renumber(e, l.column, l.count, l.columns, run.first, run.own,
                        list_columns(e, in, l.type, count), count);
    l.row = resized(e, l.row, l.count + count, sizeof *l.row);
    l.column = resized(e, l.column, l.count + count, sizeof *l.column);
    l.value = resized(e, l.value, l.count + count, hd_type_size(l.type));
    for (size_t k = 0; k < count && !e->code; k++, l.count++) {
        const struct letter *letter = letter_at(in, l.type, k);
        l.row[l.count] = (int32_t)(letter->row - run.first);
        l.column[l.count] = hd_window_local(columns, letter->column);
        hd_value_put(l.type, l.value, l.count, hd_value_at(l.type, letter->value, 0));
    }
    free(in);
    struct hd_csr a = hd_csr_from_triplets(e, l.type, run.own, hd_window_size(columns), l.count,
                                           l.row, l.column, l.value);
    free(l.row);
    free(l.column);
    free(l.value);
    *loose = (struct hd_loose){0};
    return a;
}

int64_t *hd_runs_gathered(hd_error *e, const hd_team *team, int64_t all)
{
    int64_t *runs = hd_team_counts(e, team);
    for (int p = 1; runs && p <= team->size; p++)
        runs[p] = all;
    return runs;
}
