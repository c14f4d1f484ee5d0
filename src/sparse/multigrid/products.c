/* The products that make a smoothed prolongator and a coarse matrix. */
#include "sparse/multigrid/coarsening.h"

enum { POWER_STEPS = 6, SAMPLES = 24 };

struct smoothing {
    const struct hd_csr *a, *tentative;
    const void *divisor;
    const struct hd_couplings *c;
    double strength, step;
    int64_t hub;
};

struct summing {
    const struct hd_csr *a;
    const int32_t *group;
    const struct hd_csr *r;
    bool scattered;
};

#define HD_TEMPLATE "sparse/multigrid/products_typed.h"
#include "sparse/each_field.h"

struct hd_csr hd_smooth_prolongator(hd_error *e, hd_team *team, const struct hd_csr *a,
                                    const void *divisor, const struct hd_couplings *c,
                                    double strength, const struct hd_csr *tentative)
{
    double radius =
        hd_team_most(e, team, HD_BY_FIELD(a->type, spectral_radius)(e, a, divisor)) ?: 1;
    struct smoothing job = {a, tentative, divisor, c, strength, 4.0 / 3 / radius, hd_hub_length(a)};
    return hd_rows_build(e, a->type, a->rows, tentative->cols, hd_csr_entries(a),
                         HD_BY_FIELD(a->type, smooth_row), &job);
}

struct hd_csr hd_sum_groups(hd_error *e, const struct hd_csr *a, const struct hd_groups *groups,
                            const struct hd_csr *r)
{
    struct summing job = {a, groups->of, r, hd_is_scattered(a)};
    return hd_rows_build(e, a->type, groups->count, groups->count, hd_csr_entries(a),
                         HD_BY_FIELD(a->type, sum_group), &job);
}

struct hd_csr hd_galerkin(hd_error *e, const struct hd_csr *r, const struct hd_csr *a,
                          const struct hd_csr *p)
{
    struct hd_csr ap = hd_csr_product(e, a, p), coarse = hd_csr_product(e, r, &ap);
    hd_csr_free(&ap);
    return coarse;
}

/* Lists the columns of the rows of `m` that `rows` lists, and empties that. */
static void reach(const struct hd_csr *m, struct hd_row *rows, struct hd_row *columns)
{
    for (size_t n = 0; n < rows->length; n++) {
        int32_t i = rows->list[n];
        rows->listed[i] = false;
        for (int64_t k = m->start[i]; k < m->start[i + 1]; k++)
            hd_row_touch(columns, m->column[k]);
    }
    rows->length = 0;
}

size_t hd_galerkin_entries(hd_error *e, const struct hd_csr *r, const struct hd_csr *a,
                           const struct hd_csr *p)
{
    struct hd_row sets[2] = {0};
    size_t most = a->rows > p->cols ? a->rows : p->cols;
    for (size_t i = 0; i < 2; i++) {
        sets[i].listed = hd_allocate(e, most, sizeof(bool));
        sets[i].list = hd_allocate(e, most, sizeof(int32_t));
    }
    size_t found = 0;
    for (size_t n = 0; n < SAMPLES && r->rows && !e->code; n++) {
        hd_row_touch(&sets[0], (int32_t)(hd_scramble(n + 1) % r->rows));
        reach(r, &sets[0], &sets[1]);
        reach(a, &sets[1], &sets[0]);
        reach(p, &sets[0], &sets[1]);
        found += sets[1].length;
        while (sets[1].length)
            sets[1].listed[sets[1].list[--sets[1].length]] = false;
    }
    for (size_t i = 0; i < 2; i++) {
        free(sets[i].listed);
        free(sets[i].list);
    }
    return found * r->rows / SAMPLES;
}
