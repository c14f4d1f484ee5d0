/* Global indices beyond 32 bits. So many rows would not fit here, so the runs begin far from 0. */
#include "mpi/sparse/system.h"
#include "mpi/sparse/team.h"
#include "sparse/ranks/rows.h"

enum { OWN = 3 };
static const int64_t origin = ((int64_t)1 << 40) - 4;

static double entry(int64_t row, int64_t column)
{
    return (double)(100 * (row - origin) + column - origin + 1);
}

static void check_rows(const struct hd_csr *a, const struct hd_window *rows,
                       const struct hd_window *columns)
{
    check(a->rows == hd_window_size(rows), "the number of rows");
    for (size_t i = 0; i < a->rows; i++) {
        int64_t row = hd_window_global(rows, i), k = a->start[i];
        int64_t column = origin + (row - origin + OWN + 1) % ((int64_t)OWN * ranks);
        check(a->start[i + 1] == k + 1 && hd_window_global(columns, a->column[k]) == column &&
                  ((double *)a->value)[k] == ranks * entry(row, column),
              "row %jd", (intmax_t)row);
    }
}

/* Every rank has an entry for every row. They are added at the owners, and fetched for the ghosts.
 */
static void entries_find_their_owners(void)
{
    hd_error e = {0};
    hd_team *team = hd_team_new(&e, comm);
    int64_t runs[5];
    for (int p = 0; p <= ranks; p++)
        runs[p] = origin + (int64_t)OWN * p;
    struct hd_window all = {origin, .own = (size_t)OWN * ranks}, columns;
    struct hd_csr a = hd_csr_new(&e, HD_F64, all.own, all.own, all.own);
    for (size_t i = 0; i < a.rows; i++) {
        a.start[i + 1] = (int64_t)i + 1;
        a.column[i] = (int32_t)((i + OWN + 1) % all.own);
        ((double *)a.value)[i] = entry(origin + (int64_t)i, origin + a.column[i]);
    }
    struct hd_loose loose = hd_loose_from_rows(&e, &a, &all, &all);
    a = hd_rows_deliver(&e, team, runs, &loose, &columns);
    check(!e.code, "%s", e.message);
    check_rows(&a, &(struct hd_window){runs[rank], .own = OWN}, &columns);

    struct hd_halo *halo = hd_rows_halo(&e, team, runs, &a, &columns);
    check(halo, "%s", e.message);
    hd_rows_pad(&e, &a, &halo->window);
    hd_rows_fetch(&e, halo, &a, &columns);
    check(!e.code, "%s", e.message);
    check_rows(&a, &halo->window, &columns);
    hd_csr_free(&a);
    hd_window_free(&columns);
    hd_release(halo);
    hd_release(team);
}

int main(void)
{
    static void (*const tests[])(void) = {entries_find_their_owners};
    return run_on_ranks(2, COUNT(tests), tests);
}
