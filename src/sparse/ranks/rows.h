/* Compressed rows whose columns, and perhaps rows, are numbered by windows. The calls that take a
 * team or a halo are collective. On failure, what a call changes is left fit only to be freed. */
#ifndef HD_SPARSE_RANKS_ROWS_H
#define HD_SPARSE_RANKS_ROWS_H

#include "sparse/matrix/csr.h"
#include "sparse/ranks/halo.h"

/* From a row for each own index to one for each in the window, with the ghosts' empty. The result
 * borrows all but its `start`. Set-up takes such a square matrix as it takes any other. */
struct hd_csr hd_rows_padded(hd_error *e, const struct hd_csr *a, const struct hd_window *rows);

/* The same in place, and back. */
void hd_rows_pad(hd_error *e, struct hd_csr *a, const struct hd_window *rows);
void hd_rows_crop(hd_error *e, struct hd_csr *a, const struct hd_window *rows);

/* A row is sorted, so its ends tell. */
static inline bool hd_row_has_ghosts(const struct hd_csr *a, size_t row, const struct hd_window *w)
{
    int64_t first = a->start[row], end = a->start[row + 1];
    return first < end &&
           (hd_window_is_ghost(w, a->column[first]) || hd_window_is_ghost(w, a->column[end - 1]));
}

/* The entries in the own columns, which then count from 0. */
struct hd_csr hd_rows_own_columns(hd_error *e, const struct hd_csr *a,
                                  const struct hd_window *columns);

/* Renumbers the columns, by the least window that this rank has under those runs. */
struct hd_halo *hd_rows_halo(hd_error *e, hd_team *team, const int64_t *runs, struct hd_csr *a,
                             const struct hd_window *columns);

/* Replaces the ghosts' rows by their owners', and widens the window of the columns for them. */
void hd_rows_fetch(hd_error *e, const struct hd_halo *rows, struct hd_csr *a,
                   struct hd_window *columns);

/* Entries in any order. */
struct hd_loose {
    hd_type type;
    size_t count;
    int32_t *row, *column;
    void *value;
    const struct hd_window *rows, *columns;
};

/* Takes over the matrix. */
struct hd_loose hd_loose_from_rows(hd_error *e, struct hd_csr *a, const struct hd_window *rows,
                                   const struct hd_window *columns);

/* Sends the entries of a square matrix to their rows' owners, and frees them. Returns this rank's
 * rows, with repeats added, and the window of their columns. */
struct hd_csr hd_rows_deliver(hd_error *e, hd_team *team, const int64_t *runs,
                              struct hd_loose *loose, struct hd_window *columns);

/* The runs in which rank 0 has all; to be freed. */
int64_t *hd_runs_gathered(hd_error *e, const hd_team *team, int64_t all);

#endif
