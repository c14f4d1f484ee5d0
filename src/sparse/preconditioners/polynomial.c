/* Polynomials in D^-1 A, as steps of Chebyshev's or Jacobi's iteration from zero. They need only
 * products, so for a matrix-free operator they work with D = I. */
#include "sparse/preconditioners/kinds.h"
#include "sparse/ranks/split.h"
#include "sparse/solvers/cycle.h"

enum { DEGREE, SPREAD, POWER_STEPS = 20 };
#define DEGREE_KEY                                                                                 \
    {"degree", "products in an application", .usual = 3, .least = 1, .most = 100, .whole = true}
static const struct hd_key neumann_keys[] = {DEGREE_KEY, {0}};
static const struct hd_key chebyshev_keys[] = {
    DEGREE_KEY,
    {"spread", "it suits eigenvalues down to the largest over this", .usual = 30, .least = 1.1,
     .most = 1e12},
    {0}};

struct polynomial {
    struct hd_recipe *recipe;
    const hd_matrix *a;
    hd_vector *d, *z[2]; /* step k of `degree` leaves its result in z[(degree - k) % 2] */
    unsigned degree;
    double top; /* no eigenvalue of d A is much larger */
};

/* The power method approaches from below, so it gets a margin. */
static double estimate_top(hd_error *e, const struct polynomial *p)
{
    enum { SQUARE = 1, SLOTS };
    hd_vector *x = p->z[1], *y = hd_vector_like(e, p->d);
    hd_scalars *s = hd_scalars_for(e, p->a, y, SLOTS);
    hd_randomise_for(e, p->a, y, 1);
    hd_dot_into(e, s, SQUARE, y, y);
    for (int step = 0; step < POWER_STEPS; step++) {
        hd_set_scaled(e, s, x, hd_inverse_root(SQUARE), y, HD_NO_DOT);
        hd_multiply(
            e, s, p->a,
            &(struct hd_product){.y = y, .x = x, .d = p->d, .alpha = 1, .dot = {SQUARE, y}});
    }
    const hd_number *read = e->code ? NULL : hd_scalars_read(e, s);
    double top = e->code ? 1 : 1.1 * sqrt(creal(read[SQUARE]));
    hd_release(s);
    hd_release(y);
    return isnormal(top) ? top : 1;
}

/* NULL for a matrix-free operator. */
static void *inverse_diagonal(hd_error *e, const hd_matrix *a)
{
    if (hd_matrix_is_function(a))
        return NULL;
    const struct hd_csr *rows = hd_matrix_own_rows(e, a, "a polynomial");
    if (!hd_matrix_halo(a))
        return hd_inverse_diagonal(e, rows, false);
    struct hd_csr block = hd_rows_own_columns(e, rows, &hd_matrix_halo(a)->window);
    void *inverse = hd_inverse_diagonal(e, &block, false);
    if (block.start && e->code == HD_ERR_BREAKDOWN)
        hd_error_append(e, " (rows are counted within the rank)");
    hd_csr_free(&block);
    return inverse;
}

static struct polynomial begin(hd_error *e, const struct hd_setup *setup)
{
    size_t n = hd_matrix_rows(setup->a);
    struct polynomial p = {.recipe = hd_recipe_new(e, setup),
                           .z = {hd_output},
                           .degree = (unsigned)hd_setting(setup->settings, neumann_keys)};
    p.a = hd_recipe_retain(e, p.recipe, setup->a);
    p.d = hd_recipe_vector(e, p.recipe, n, inverse_diagonal(e, setup->a));
    p.z[1] = hd_recipe_vector(e, p.recipe, n, NULL);
    if (hd_matrix_is_function(setup->a) && !e->code)
        hd_fill_range(e, p.d, 0, n);
    p.top = e->code ? 1 : estimate_top(e, &p);
    return p;
}

/* Scales d, and makes the first step with it. */
static void first_step(hd_error *e, struct polynomial *p, double by)
{
    if (!e->code)
        hd_set_scaled(e, NULL, p->d, hd_constant(by), p->d, HD_NO_DOT);
    hd_recipe_weigh(e, p->recipe, p->z[p->degree % 2], p->d, hd_input);
}

/* z' = z + momentum (z - the z before) + by d (r - A z) */
static void step(hd_error *e, struct polynomial *p, unsigned k, double by, double momentum)
{
    hd_vector *next = p->z[(p->degree - k) % 2], *last = p->z[(p->degree - k + 1) % 2];
    hd_recipe_product(e, p->recipe, p->a,
                      (struct hd_product){.y = next,
                                          .x = last,
                                          .b = hd_input,
                                          .d = p->d,
                                          .z = last,
                                          .w = k > 1 && momentum ? next : NULL,
                                          .alpha = -by,
                                          .beta = by,
                                          .gamma = 1 + momentum,
                                          .delta = -momentum});
}

static struct hd_preconditioner *make_chebyshev(hd_error *e, const struct hd_setup *setup)
{
    struct polynomial p = begin(e, setup);
    double bottom = p.top / hd_setting(setup->settings, &chebyshev_keys[SPREAD]);
    double centre = (p.top + bottom) / 2, sigma = centre / (p.top - centre), rho = 1 / sigma;
    first_step(e, &p, 1 / centre);
    for (unsigned k = 1; k <= p.degree; k++) {
        double next_rho = 1 / (2 * sigma - rho);
        step(e, &p, k, 2 * next_rho * sigma, next_rho * rho);
        rho = next_rho;
    }
    return hd_recipe_finish(e, p.recipe);
}

static struct hd_preconditioner *make_neumann(hd_error *e, const struct hd_setup *setup)
{
    struct polynomial p = begin(e, setup);
    first_step(e, &p, 1.6 / p.top); /* the series converges for anything below 2 */
    for (unsigned k = 1; k <= p.degree; k++)
        step(e, &p, k, 1, 0);
    return hd_recipe_finish(e, p.recipe);
}

const struct hd_preconditioner_kind hd_chebyshev_kind = {
    .name = "chebyshev",
    .help = "a Chebyshev polynomial, for real positive eigenvalues",
    .keys = chebyshev_keys,
    .reach = HD_ALL_RANKS,
    .make = make_chebyshev};
const struct hd_preconditioner_kind hd_neumann_kind = {.name = "neumann",
                                                       .help = "the start of the Neumann series",
                                                       .keys = neumann_keys,
                                                       .reach = HD_ALL_RANKS,
                                                       .make = make_neumann};
