/* Reads one file into a split matrix. Each rank parses a stretch of it if the file allows that and
 * has no fault. Otherwise rank 0 reads it all, and so any message is the usual one. */
#include "base/topology.h"
#include "host/support/settings.h"
#include "sparse/files/entries.h"
#include "sparse/matrix/objects.h"
#include "sparse/ranks/partition.h"

#include <sys/stat.h>

enum partitioning { AUTO, ROWS, METIS };

/* Of the entries, in equal runs; `auto` reorders a matrix in which more join two ranks. */
static const double most_crossing = 0.1;

struct loading {
    hd_team *team;
    const char *path;
    hd_type type;
    struct hd_window all; /* every index of the matrix, as its own */
    struct hd_loose loose;
    hd_vector *b; /* on rank 0 */
};

static void free_loose(struct hd_loose *l)
{
    free(l->row);
    free(l->column);
    free(l->value);
    *l = (struct hd_loose){0};
}

/* Adds each entry's image, for a file that stores one triangle. */
static void mirror(hd_error *e, struct hd_entries *entries)
{
    size_t stored = entries->count, parts = hd_entry_parts(entries);
    double signs[] = {entries->symmetry == HD_SKEW ? -1 : 1,
                      entries->symmetry == HD_SYMMETRIC ? 1 : -1};
    hd_entries_reserve(e, entries, 2 * stored, 2 * stored);
    for (size_t k = 0; k < stored && !e->code; k++) {
        size_t at = entries->count;
        entries->row[at] = entries->column[k];
        entries->column[at] = entries->row[k];
        for (size_t part = 0; part < parts; part++)
            entries->value[at * parts + part] = signs[part] * entries->value[k * parts + part];
        entries->count += entries->row[k] != entries->column[k];
    }
}

/* Fails with HD_ERR_FILE where rank 0 should read the file instead. */
static struct hd_entries parse_share(hd_error *e, hd_team *team, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) /* opening a pipe would spoil it */
        hd_fail(e, HD_ERR_FILE, "it is no plain file on every rank");
    struct hd_source source = hd_source_open(e, path);
    if (!hd_is_matrix_market(hd_source_peek(e, &source)))
        hd_fail(e, HD_ERR_FILE, "it is not in Matrix Market form");
    uint64_t promised = 0;
    struct hd_entries entries = {0};
    if (!e->code)
        entries = hd_read_matrix_market_head(e, &source, &promised);
    double facts[] = {(double)source.stored, (double)entries.rows,
                      4.0 * entries.numbers + entries.symmetry};
    for (size_t i = 0; i < HD_COUNT(facts); i++)
        if (!hd_team_same(e, team, facts[i]))
            hd_fail(e, HD_ERR_FILE, "the ranks see different files");
    if (entries.indices != 2 || entries.rows != entries.cols)
        hd_fail(e, HD_ERR_FILE, "it is no list of a square matrix's entries");
    hd_source_keep_share(e, &source, team->rank, team->size);
    if (!e->code)
        hd_read_entry_lines(e, &source, &entries, SIZE_MAX);
    hd_source_close(&source);

    enum { ALL, LOWER, UPPER };
    double found[] = {[ALL] = (double)entries.count, [LOWER] = 0, [UPPER] = 0};
    for (size_t k = 0; k < entries.count && entries.symmetry != HD_GENERAL; k++)
        if (entries.row[k] != entries.column[k])
            found[entries.row[k] > entries.column[k] ? LOWER : UPPER] = 1;
    hd_team_sums(e, team, HD_COUNT(found), found);
    if (found[ALL] != (double)promised || (found[LOWER] && found[UPPER]))
        hd_fail(e, HD_ERR_FILE, "its entries need a closer look");
    if (entries.symmetry != HD_GENERAL)
        mirror(e, &entries);
    return entries;
}

static bool read_together(hd_error *e, struct loading *l)
{
    hd_error own = {0};
    if (!hd_team_agree(e, l->team))
        return true;
    hd_team_enter(l->team);
    struct hd_entries entries = parse_share(&own, l->team, l->path);
    hd_team_leave(&own, l->team);
    if (own.code) {
        hd_entries_free(&entries);
        if (own.code != HD_ERR_FILE)
            *e = own;
        return e->code;
    }
    l->all.own = entries.rows;
    l->loose = (struct hd_loose){entries.numbers == 2 ? HD_C64 : HD_F64,
                                 entries.count,
                                 entries.row,
                                 entries.column,
                                 entries.value,
                                 &l->all,
                                 &l->all};
    return true;
}

static void read_alone(hd_error *e, struct loading *l, bool with_b)
{
    hd_matrix *a =
        l->team->rank ? NULL : hd_matrix_load(e, l->path, l->type, with_b ? &l->b : NULL);
    if (a && a->rows != a->cols)
        hd_fail(e, HD_ERR_UNSUPPORTED,
                "'%.500s' is %zu x %zu, and only square matrices are available across ranks",
                l->path, a->rows, a->cols);
    l->type = (hd_type)hd_team_sum(e, l->team, hd_matrix_type(a));
    l->all.own = (size_t)hd_team_sum(e, l->team, (double)hd_matrix_rows(a));
    l->loose = hd_loose_from_rows(e, a ? &a->csr : &(struct hd_csr){.type = hd_wide(l->type)},
                                  &l->all, &l->all);
    hd_release(a);
}

static bool should_reorder(hd_error *e, const struct loading *l, enum partitioning how,
                           const int64_t *even)
{
    enum { ALL, CROSSING, MEMORY };
    if (how == ROWS || e->code)
        return false;
    struct hd_topology machine;
    hd_topology_read(&machine);
    double sums[] = {[ALL] = (double)l->loose.count,
                     [MEMORY] = l->team->rank ? 0 : (double)machine.memory};
    for (size_t k = 0, p = 0; k < l->loose.count; k++) {
        int32_t i = l->loose.row[k], j = l->loose.column[k];
        if (i < even[p] || i >= even[p + 1])
            p = hd_runs_owner(l->team, even, i);
        sums[CROSSING] += j < even[p] || j >= even[p + 1];
    }
    hd_team_sums(e, l->team, HD_COUNT(sums), sums);
    double bytes = sums[ALL] * (double)(3 * hd_type_size(l->loose.type) + 40);
    bool fits = bytes <= sums[MEMORY] / 2;
    if (how == METIS && !fits)
        hd_fail(e, HD_ERR_MEMORY,
                "partition=metis needs the whole matrix on rank 0, and %.3g MiB are more than half "
                "of its machine's; use partition=rows",
                bytes / 0x1p20);
    return fits && (how == METIS || sums[CROSSING] > most_crossing * sums[ALL]);
}

/* Renumbers the entries on rank 0, and returns the runs. *numbers gets the old ones of this rank's
 * rows. */
static int64_t *reorder(hd_error *e, struct loading *l, hd_partitioner *metis, int64_t **numbers)
{
    hd_team *team = l->team;
    int64_t *counts = hd_team_counts(e, team),
            *runs = hd_runs_gathered(e, team, (int64_t)l->all.own);
    struct hd_window columns;
    struct hd_csr whole = hd_rows_deliver(e, team, runs, &l->loose, &columns);
    size_t rows = whole.rows;
    int32_t *order = team->rank ? NULL : hd_partition(e, &whole, metis, team->size, counts);
    struct hd_csr ordered = hd_csr_select(e, &whole, rows, order, rows, order);
    hd_csr_free(&whole);
    hd_window_free(&columns);
    l->loose = hd_loose_from_rows(e, &ordered, &l->all, &l->all);
    int64_t *wide = hd_array_new(e, rows, sizeof *wide);
    for (size_t i = 0; wide && order && i < rows; i++)
        wide[i] = order[i];
    *numbers = hd_team_post(e, team, wide, sizeof *wide, counts);
    free(runs);
    runs = hd_team_runs(e, team, e->code ? 0 : counts[team->size]);
    free(wide);
    free(order);
    free(counts);
    return runs;
}

static hd_matrix *share_out(hd_error *e, struct loading *l, enum partitioning how,
                            hd_partitioner *metis)
{
    int64_t *runs = hd_runs_even(e, l->team, (int64_t)l->all.own), *numbers = NULL;
    if (should_reorder(e, l, how, runs)) {
        free(runs);
        runs = reorder(e, l, metis, &numbers);
    }
    struct hd_window columns;
    struct hd_csr csr = hd_rows_deliver(e, l->team, runs, &l->loose, &columns);
    hd_type type = hd_settle_values(e, l->path, l->type, &csr, csr.type);
    struct hd_halo *halo = hd_halo_new(e, l->team, runs, &columns);
    hd_matrix *a = hd_split_adopt(e, NULL, type, halo, &csr, HD_KEEP_CSR);
    if (a)
        a->split.numbers = numbers;
    else
        free(numbers);
    hd_release(halo);
    free(runs);
    return a;
}

static enum partitioning read_settings(hd_error *e, const char *settings, bool has_metis)
{
    struct hd_setting word = {.key = "partition", .choices = "auto|rows|metis"};
    if (hd_settings_parse(e, "loading a matrix", settings, 1, &word) && word.choice == METIS &&
        !has_metis)
        hd_fail(e, HD_ERR_UNSUPPORTED,
                "partition=metis needs METIS, which this build of Heddle leaves out "
                "(HEDDLE_METIS=OFF); partition=auto and partition=rows need none");
    return word.choice;
}

hd_matrix *hd_private_matrix_load(hd_error *e, hd_team *team, const char *path, hd_type type,
                                  const char *settings, hd_partitioner *metis, hd_vector **b)
{
    enum partitioning how = read_settings(e, settings, metis);
    hd_threads_at_most(team->threads);
    if (team->size == 1)
        return hd_matrix_load(e, path, type, b);
    hd_team_enter(team);
    hd_given(e, path, "file's name");
    if (!hd_team_same(e, team, 8.0 * type + 2 * how + !b))
        hd_fail(e, HD_ERR_ARGUMENT,
                "every rank must give the same type and settings, and ask for b or not");
    struct loading l = {team, path, .type = type};
    if (!read_together(e, &l))
        read_alone(e, &l, b);
    hd_matrix *a = e->code ? NULL : share_out(e, &l, how, metis);
    hd_vector *part = hd_team_any(e, team, l.b) ? hd_vector_from_whole(e, a, l.b) : NULL;
    hd_team_leave(e, team);
    free_loose(&l.loose);
    hd_release(l.b);
    if (b)
        *b = hd_unless_failed(e, part);
    return hd_unless_failed(e, a);
}
