#include "sparse/multigrid/across.h"

void hd_transfer_free(struct hd_transfer *t)
{
    hd_csr_free(&t->p);
    hd_csr_free(&t->r);
    hd_csr_free(&t->coarse);
    hd_window_free(&t->p_columns);
    hd_window_free(&t->r_rows);
    t->count = 0;
}

void hd_across_number(hd_error *e, const struct hd_halo *halo, struct hd_transfer *t)
{
    t->count = t->p.cols;
    if (!halo)
        return;
    int64_t *runs = hd_team_runs(e, halo->team, t->p.cols);
    if (!e->code) {
        t->count = runs[halo->team->size];
        t->p_columns = (struct hd_window){runs[halo->team->rank], .own = t->p.cols};
    }
    free(runs);
    hd_rows_fetch(e, halo, &t->p, &t->p_columns);
}

static struct hd_halo *become_level(hd_error *e, hd_team *team, const int64_t *runs,
                                    struct hd_csr *a, const struct hd_window *rows,
                                    const struct hd_window *columns)
{
    struct hd_loose loose = hd_loose_from_rows(e, a, rows, columns);
    struct hd_window w;
    *a = hd_rows_deliver(e, team, runs, &loose, &w);
    hd_rows_pad(e, a, &w);
    return hd_halo_new(e, team, runs, &w);
}

struct hd_csr hd_across_adjoint(hd_error *e, const struct hd_halo *halo, const struct hd_csr *a,
                                struct hd_halo **its)
{
    struct hd_csr adjoint = hd_csr_transpose(e, a, true);
    *its = halo ? become_level(e, halo->team, halo->runs, &adjoint, &halo->window, &halo->window)
                : NULL;
    return adjoint;
}

/* Ranks whose runs begin in the same of `most` equal stretches give them to the first of them. */
int64_t *hd_across_runs(hd_error *e, hd_team *team, const struct hd_transfer *t, size_t most)
{
    int64_t *runs = hd_team_runs(e, team, t->p_columns.own);
    int64_t stretch = (int64_t)((t->count + most - 1) / most);
    for (int p = team->size - 1; !e->code && most < (size_t)team->size && p > 0; p--)
        if (runs[p] / stretch == runs[p - 1] / stretch)
            runs[p] = runs[p + 1];
    return runs;
}

/* Returns the sums of the shares, for the own indices. */
static double *add_shares(hd_error *e, hd_team *team, const int64_t *runs,
                          const struct hd_window *w, const double *shares)
{
    struct share {
        int64_t index;
        double value;
    } *out = hd_array_new(e, hd_window_size(w), sizeof *out);
    int64_t *counts = hd_team_counts(e, team);
    for (size_t i = 0; i < hd_window_size(w) && !e->code; i++) {
        out[i] = (struct share){hd_window_global(w, i), shares[i]};
        counts[hd_runs_owner(team, runs, out[i].index)]++;
    }
    struct share *in = hd_team_post(e, team, out, sizeof *out, counts);
    double *sums =
        in ? hd_allocate(e, runs[team->rank + 1] - runs[team->rank], sizeof *sums) : NULL;
    for (int64_t k = 0; sums && k < counts[team->size]; k++)
        sums[in[k].index - runs[team->rank]] += in[k].value;
    free(out);
    free(in);
    free(counts);
    return sums;
}

/* All of a rank's items go to one owner. `count` becomes the number that came. */
static void *hand_over(hd_error *e, hd_team *team, int owner, void *items, size_t size,
                       size_t *count)
{
    int64_t *counts = hd_team_counts(e, team);
    if (counts)
        counts[owner] = (int64_t)*count;
    void *in = hd_team_post(e, team, items, size, counts);
    *count = in ? counts[team->size] : 0;
    free(counts);
    free(items);
    return in;
}

static void move_modes(hd_error *e, hd_team *team, const int64_t *runs, hd_type type,
                       const struct hd_window *made, struct hd_modes *modes)
{
    if (e->code)
        return;
    int owner = hd_runs_owner(team, runs, made->first);
    size_t rows = made->own;
    for (size_t node = 0; node < modes->nodes; node++)
        modes->first_row[node] = modes->first_row[node + 1] - modes->first_row[node];
    modes->value =
        hand_over(e, team, owner, modes->value, modes->count * hd_type_size(type), &rows);
    int32_t *sizes = hand_over(e, team, owner, modes->first_row, sizeof *sizes, &modes->nodes);
    modes->first_row = hd_allocate(e, modes->nodes, sizeof *modes->first_row);
    for (size_t node = 0; node < modes->nodes && !e->code; node++)
        modes->first_row[node + 1] = modes->first_row[node] + sizes[node];
    free(sizes);
}

struct hd_halo *hd_across_descend(hd_error *e, hd_team *team, const int64_t *runs,
                                  struct hd_transfer *t, double **noise, struct hd_modes *modes)
{
    struct hd_halo *halo = become_level(e, team, runs, &t->coarse, &t->r_rows, &t->p_columns);
    double *own = add_shares(e, team, runs, &t->r_rows, *noise);
    free(*noise);
    *noise = hd_window_spread(e, halo ? &halo->window : NULL, own, sizeof *own);
    if (modes->count) {
        move_modes(e, team, runs, t->coarse.type, &t->p_columns, modes);
        hd_across_pad_modes(e, halo, t->coarse.type, modes);
    }
    return halo;
}

hd_matrix *hd_across_transfer(hd_error *e, hd_context *place, hd_type type,
                              const struct hd_halo *fine, const int64_t *runs, struct hd_csr *p,
                              const struct hd_window *columns, unsigned flags)
{
    hd_rows_crop(e, p, &fine->window);
    struct hd_halo *halo = hd_rows_halo(e, fine->team, runs, p, columns);
    hd_matrix *matrix = hd_split_adopt(e, place, type, halo, p, flags);
    hd_release(halo);
    return matrix;
}

void hd_across_pad_modes(hd_error *e, const struct hd_halo *halo, hd_type type,
                         struct hd_modes *modes)
{
    if (!halo || !modes->count || e->code)
        return;
    const struct hd_window *w = &halo->window;
    size_t nodes = w->lower + modes->nodes + w->upper;
    int32_t *first_row = hd_array_new(e, nodes + 1, sizeof *first_row);
    for (size_t node = 0; first_row && node <= nodes; node++)
        if (node < w->lower)
            first_row[node] = (int32_t)node;
        else if (node < w->lower + modes->nodes)
            first_row[node] = (int32_t)w->lower + modes->first_row[node - w->lower];
        else
            first_row[node] = (int32_t)(node - modes->nodes + w->own);
    free(modes->first_row);
    modes->first_row = first_row;
    modes->nodes = nodes;
    modes->value = hd_window_spread(e, w, modes->value, modes->count * hd_type_size(type));
}
