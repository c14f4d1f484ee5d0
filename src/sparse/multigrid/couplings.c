/* What smoothing and coarsening need to know of a matrix's rows. */
#include "sparse/multigrid/coarsening.h"

/* Smoothing solves a row whose diagonal entry is this many times the rest. */
static const double dominance = 2;

/* A row that sums to more than this many diagonal entries suggests unknowns of different units. */
static const double lopsided = 3;

/* A stretched finite element couples its nodes across the weak direction by entries of both signs,
 * which cancel. Weights up to the most negative one are in doubt, unless near the strongest. */
static const float most_doubt = 0.6f;

/* Brings a typical diagonal entry near 1, so that weights fit a float. */
static double unit_of(const struct hd_csr *a, const void *divisor)
{
    double logs = 0, count = 0;
    for (size_t i = 0; i < a->rows; i += 1 + a->rows / 101) {
        double size = hd_value_size(a->type, divisor, i);
        logs += size > 0 ? logb(size) : 0;
        count += size > 0;
    }
    return exp2(count ? round(logs / count) : 0);
}

#define HD_TEMPLATE "sparse/multigrid/couplings_typed.h"
#include "sparse/each_field.h"

void *hd_smoother_diagonal(hd_error *e, const struct hd_halo *halo, const struct hd_csr *a,
                           const double *noise)
{
    void *divisor = hd_array_new(e, a->rows, hd_type_size(a->type));
    if (divisor && hd_team_any(e, hd_halo_team(halo),
                               HD_BY_FIELD(a->type, sum_rows)(a, noise, divisor) > lopsided))
        HD_BY_FIELD(a->type, sum_scaled_rows)(e, halo, a, divisor);
    return divisor;
}

struct hd_couplings hd_couplings_new(hd_error *e, const struct hd_csr *a, const void *divisor,
                                     bool average)
{
    struct hd_couplings c = {a, hd_array_new(e, hd_csr_entries(a), sizeof(float)),
                             hd_array_new(e, a->rows, sizeof(float)),
                             hd_array_new(e, a->rows, sizeof(float)),
                             hd_array_new(e, a->rows, sizeof(float))};
    if (!e->code)
        HD_BY_FIELD(a->type, weigh)(&c, divisor, unit_of(a, divisor), average);
    return c;
}

void hd_couplings_free(struct hd_couplings *c)
{
    free(c->weight);
    free(c->strongest);
    free(c->doubt);
    free(c->mass);
    *c = (struct hd_couplings){0};
}
