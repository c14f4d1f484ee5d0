/* Iterations whose steps need no dot product: Richardson's, and Chebyshev's (Saad, Iterative
 * Methods for Sparse Linear Systems, 2nd edition, section 12.3). */
#include "sparse/solvers/cycle.h"
#include "sparse/solvers/hermitian.h"
#include "sparse/solvers/methods.h"

enum { Z, Q, P, TRIAL };
enum { LOW, HIGH };
enum { MOST_TRIAL_STEPS = 300, TRIAL_STRIDE = 10 };

static const struct hd_key richardson_keys[] = {
    {"step", "x moves by this times M^-1 r", .usual = 1, .least = -1e300, .most = 1e300},
    {0},
};

static const struct hd_key chebyshev_keys[] = {
    [LOW] = {"spectrum_min", "the least eigenvalue of M^-1 A; 0: estimate it", .most = 1e300},
    [HIGH] = {"spectrum_max", "the greatest; 0: estimate it", .most = 1e300},
    {0},
};

static void iterate_richardson(hd_error *e, struct hd_cycle *c)
{
    struct hd_factor step = hd_constant(hd_setting(c->settings, richardson_keys));
    hd_vector *room = c->m ? hd_cycle_vector(e, c, Z) : NULL, *q = hd_cycle_vector(e, c, Q);
    while (hd_cycle_goes_on(e, c)) {
        const hd_vector *z = hd_cycle_precondition(e, c, c->r, room, 0);
        hd_cycle_multiply(e, c, z, q, HD_NO_DOT);
        hd_cycle_advance(e, c, step, z, q, hd_cycle_slot(c));
        hd_cycle_step(e, c);
    }
}

/* The coefficients of CG on a random right-hand side form a tridiagonal matrix, whose extreme
 * eigenvalues approach those of M^-1 A from within. It stops when the least has settled. */
static void estimate_spectrum(hd_error *e, struct hd_cycle *c)
{
    enum { RHO = HD_FIRST_SLOT, PQ = RHO + 2, END };
    hd_cycle_reserve(e, c, END);
    hd_vector *r = hd_cycle_vector(e, c, TRIAL), *p = hd_cycle_vector(e, c, P);
    hd_vector *q = hd_cycle_vector(e, c, Q);
    hd_randomise_for(e, c->a, r, 0);
    double diagonal[MOST_TRIAL_STEPS], beside[MOST_TRIAL_STEPS], last_step = 1, earlier = 0;
    size_t size = 0;
    for (double first = 0; size < MOST_TRIAL_STEPS && !e->code;) {
        unsigned rho = RHO + size % 2, last = RHO + (size + 1) % 2;
        const hd_vector *z = hd_cycle_precondition(e, c, r, q, rho);
        if (size)
            hd_scale_and_add(e, c->s, p, hd_ratio(1, rho, last), z);
        else
            hd_assign(e, p, z);
        hd_cycle_multiply(e, c, p, q, (struct hd_dot){PQ, p});
        hd_add_scaled(e, c->s, r, hd_ratio(-1, rho, PQ), q, HD_NO_DOT);
        const hd_number *s = hd_scalars_read(e, c->s);
        first = size ? first : fabs(creal(s[rho]));
        if (e->code || fabs(creal(s[rho])) < hd_epsilon(hd_vector_type(r)) * first)
            break;
        double step = creal(s[rho]) / creal(s[PQ]),
               beta = size ? creal(s[rho]) / creal(s[last]) : 0;
        if (!isfinite(creal(s[rho])) || !isfinite(creal(s[PQ])))
            hd_fail(&c->verdict, HD_ERR_NOT_FINITE, "a NaN or an infinity arose");
        if (!(step > 0 && beta >= 0) || !isfinite(step)) {
            hd_cycle_break_down(c, "the preconditioned matrix is not positive definite");
            return;
        }
        diagonal[size] = 1 / step + beta / last_step;
        beside[size++] = sqrt(beta) / last_step;
        last_step = step;
        if (size % TRIAL_STRIDE)
            continue;
        double least = hd_tridiagonal_eigenvalue(size, diagonal, beside, 0);
        if (fabs(least - earlier) < 0.03 * least)
            break;
        earlier = least;
    }
    if (e->code)
        return;
    /* Too low a top diverges, and too high a bottom is only slower. */
    c->kept.low = 0.9 * hd_tridiagonal_eigenvalue(size, diagonal, beside, 0);
    c->kept.high = 1.05 * hd_tridiagonal_eigenvalue(size, diagonal, beside, size - 1);
    c->kept.ready = true;
}

static void iterate_chebyshev(hd_error *e, struct hd_cycle *c)
{
    double low = hd_setting(c->settings, &chebyshev_keys[LOW]);
    double high = hd_setting(c->settings, &chebyshev_keys[HIGH]);
    if ((low == 0 || high == 0) && !c->kept.ready)
        estimate_spectrum(e, c);
    low = low == 0 ? c->kept.low : low;
    high = high == 0 ? c->kept.high : high;
    if (!c->verdict.code && low > high)
        hd_fail(e, HD_ERR_SETTING, "spectrum_min, %g, is above spectrum_max, %g", low, high);

    hd_vector *p = hd_cycle_vector(e, c, P), *q = hd_cycle_vector(e, c, Q);
    double centre = (high + low) / 2, radius = (high - low) / 2, rho = radius / centre;
    while (hd_cycle_goes_on(e, c)) {
        double divisor = c->steps ? centre - radius * rho / 2 : centre,
               next = radius / (2 * divisor);
        struct hd_term terms[] = {
            {hd_cycle_precondition(e, c, c->r, q, 0), hd_constant(1 / divisor)},
            {p, hd_constant(next * rho)}};
        hd_combine(e, c->s, p, c->steps ? 2 : 1, terms, HD_NO_DOT);
        rho = c->steps ? next : rho;
        hd_cycle_multiply(e, c, p, q, HD_NO_DOT);
        hd_cycle_advance(e, c, hd_constant(1), p, q, hd_cycle_slot(c));
        hd_cycle_step(e, c);
    }
}

const struct hd_method hd_richardson_method = {
    .name = "richardson",
    .help = "applies the preconditioner again and again",
    .keys = richardson_keys,
    .flexible = true,
    .iterate = iterate_richardson,
};

const struct hd_method hd_chebyshev_method = {
    .name = "chebyshev",
    .help = "Chebyshev's iteration, for positive definite matrices",
    .keys = chebyshev_keys,
    .hermitian = true,
    .iterate = iterate_chebyshev,
};
