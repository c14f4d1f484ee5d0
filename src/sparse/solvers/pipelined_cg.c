/* Pipelined CG (Ghysels and Vanroose, 2014). All of a step's dots are one reduction, which travels
 * behind the preconditioner and the product. Recurrences replace what would wait for it: u = M^-1
 * r, w = A u, s = A p, q = M^-1 s and z = A q. */
#include "sparse/solvers/cycle.h"
#include "sparse/solvers/methods.h"

enum { GAMMA = HD_FIRST_SLOT, DELTA, SQUARE, END };
enum { W, N, Z, S, P, U, M, Q };

/* y = x + beta y, where the first step has no y yet. */
static void follow(hd_error *e, const struct hd_cycle *c, hd_vector *y, double beta,
                   const hd_vector *x)
{
    if (c->steps)
        hd_scale_and_add(e, NULL, y, hd_constant(beta), x);
    else
        hd_assign(e, y, x);
}

static void iterate(hd_error *e, struct hd_cycle *c)
{
    hd_cycle_reserve(e, c, END);
    hd_vector *v[Q + 1] = {0};
    for (size_t i = 0; i < (c->m ? HD_COUNT(v) : U); i++)
        v[i] = hd_cycle_vector(e, c, i);
    const hd_vector *u = hd_cycle_precondition(e, c, c->r, v[U], 0);
    hd_cycle_multiply(e, c, u, v[W], HD_NO_DOT);

    /* The recurrences drift, so below this they start again from the true residual. */
    bool narrow = hd_team_any(e, hd_matrix_team(c->a), c->m && c->m->narrow);
    double drift = pow(hd_epsilon(narrow ? HD_F32 : hd_vector_type(c->r)), 0.7) * c->norm,
           alpha = 0, last = 0;
    struct hd_signs signs = {0};
    for (bool first = true; !e->code; first = false) {
        hd_dots(e, c->s, GAMMA, 2, (const hd_vector *[]){c->r, v[W]}, u);
        hd_scalars_start_sums(e, c->s);
        const hd_vector *m = hd_cycle_precondition(e, c, v[W], v[M], 0);
        hd_cycle_multiply(e, c, m, v[N], HD_NO_DOT);
        const hd_number *s = hd_scalars_read(e, c->s);
        if (!first && !e->code)
            hd_cycle_record(c, sqrt(creal(s[SQUARE])));
        if (!hd_cycle_goes_on(e, c) || c->latest < drift)
            return;

        double gamma = creal(s[GAMMA]), beta = first ? 0 : gamma / last;
        double curvature = creal(s[DELTA]) - (first ? 0 : beta * gamma / alpha);
        /* After a gain, a wrong sign is more likely drift than a fault. */
        if (c->latest < c->norm / 2 &&
            !(curvature * signs.matrix > 0 && gamma * signs.preconditioner > 0))
            return;
        hd_cycle_expect_definite(c, &signs, curvature, gamma);
        if (c->verdict.code)
            return;
        alpha = gamma / curvature;
        last = gamma;
        follow(e, c, v[Z], beta, v[N]);
        follow(e, c, v[S], beta, v[W]);
        follow(e, c, v[P], beta, u);
        if (c->m) {
            follow(e, c, v[Q], beta, m);
            hd_add_scaled(e, NULL, v[U], hd_constant(-alpha), v[Q], HD_NO_DOT);
        }
        hd_cycle_advance(e, c, hd_constant(alpha), v[P], v[S], SQUARE);
        hd_add_scaled(e, NULL, v[W], hd_constant(-alpha), v[Z], HD_NO_DOT);
    }
}

const struct hd_method hd_pipelined_cg_method = {
    .name = "pipelined_cg",
    .help = "CG with one reduction a step, which it overlaps; for many ranks",
    .hermitian = true,
    .iterate = iterate,
};
