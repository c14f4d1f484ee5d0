/* IDR(s) with biorthogonal vectors (van Gijzen and Sonneveld, 2011). Its small triangular systems
 * are solved by projecting one vector after another, which keeps their scalars on the device. Each
 * product is an iteration. */
#include "sparse/solvers/cycle.h"
#include "sparse/solvers/methods.h"

enum { MOST = 32 };
enum { TT = HD_FIRST_SLOT, TR, F, C = F + 2, PIVOT = C + MOST, END = PIVOT + MOST };
enum { V, Z, TRIPLES };

static const struct hd_key keys[] = {
    {"shadows", "the dimension, s", .usual = 4, .least = 1, .most = MOST, .whole = true},
    {0},
};

struct state {
    size_t count;
    hd_vector *v, *z;
    hd_vector *p[MOST], *u[MOST], *g[MOST]; /* g = A u, and p[i] . g[j] is 0 for i < j */
    hd_number omega;
};

static void make_shadows(hd_error *e, struct hd_cycle *c, const struct state *k)
{
    for (size_t i = 0; i < k->count && !e->code; i++) {
        hd_randomise_for(e, c->a, k->p[i], i);
        for (size_t j = 0; j < i; j++) {
            hd_dot_into(e, c->s, F, k->p[j], k->p[i]);
            hd_add_scaled(e, c->s, k->p[i], hd_ratio(-1, F, 0), k->p[j], HD_NO_DOT);
        }
        hd_dot_into(e, c->s, F, k->p[i], k->p[i]);
        hd_set_scaled(e, c->s, k->p[i], hd_inverse_root(F), k->p[i], HD_NO_DOT);
    }
    c->kept.ready = !e->code;
}

/* A new u[j], from the part of r that the old g[j], g[j + 1], ... leave orthogonal to the shadows.
 */
static void choose_direction(hd_error *e, struct hd_cycle *c, const struct state *k, size_t j)
{
    struct hd_term terms[MOST + 1];
    const hd_vector *v = c->r;
    size_t used = 1;
    if (c->steps > k->count) {
        hd_dot_into(e, c->s, C + j, k->p[j], v);
        for (size_t i = j; i < k->count; i++, v = k->v) {
            struct hd_term rest[] = {{v, hd_constant(1)},
                                     {k->g[i], hd_ratio(-1, C + i, PIVOT + i)}};
            hd_combine(e, c->s, k->v, 2, rest,
                       i + 1 < k->count ? (struct hd_dot){C + i + 1, k->p[i + 1]} : HD_NO_DOT);
            terms[used++] = (struct hd_term){k->u[i], hd_ratio(1, C + i, PIVOT + i)};
        }
    }
    terms[0] = (struct hd_term){hd_cycle_precondition(e, c, v, k->z, 0), hd_constant(k->omega)};
    hd_combine(e, c->s, k->u[j], used, terms, HD_NO_DOT);
}

/* Makes r orthogonal to shadow j too. */
static void project(hd_error *e, struct hd_cycle *c, const struct state *k, size_t j)
{
    choose_direction(e, c, k, j);
    hd_cycle_multiply(e, c, k->u[j], k->g[j], (struct hd_dot){j ? F : PIVOT, k->p[0]});
    for (size_t i = 0; i < j; i++) {
        struct hd_factor by = hd_ratio(-1, F + i % 2, PIVOT + i);
        struct hd_dot next = {i + 1 < j ? F + (i + 1) % 2 : PIVOT + j, k->p[i + 1]};
        hd_add_scaled(e, c->s, k->u[j], by, k->u[i], HD_NO_DOT);
        hd_add_scaled(e, c->s, k->g[j], by, k->g[i], next);
    }
    hd_dot_into(e, c->s, F, k->p[j], c->r);
    hd_cycle_advance(e, c, hd_ratio(1, F, PIVOT + j), k->u[j], k->g[j], hd_cycle_slot(c));
    hd_cycle_step(e, c);
}

/* Steps into the next space. Where A r is nearly orthogonal to r, the step that minimises would be
 * so short that accuracy is lost, so it is lengthened (Sleijpen and van der Vorst, 1995). */
static void reduce(hd_error *e, struct hd_cycle *c, struct state *k)
{
    static const double least_cosine = 0.7;
    const hd_vector *z = hd_cycle_precondition(e, c, c->r, k->z, 0);
    hd_cycle_multiply(e, c, z, k->v, (struct hd_dot){TT, k->v});
    hd_dot_into(e, c->s, TR, k->v, c->r);
    const hd_number *s = hd_cycle_catch_up(e, c);
    if (!hd_cycle_goes_on(e, c))
        return;
    bool broke = s[TT] == 0;
    for (size_t i = 0; i < k->count; i++)
        broke |= s[PIVOT + i] == 0;
    if (broke) {
        hd_cycle_break_down(c, "a direction is orthogonal to its shadow; try method=gmres");
        return;
    }
    double least = least_cosine * c->latest / sqrt(creal(s[TT]));
    k->omega = s[TR] / creal(s[TT]);
    if (cabs(k->omega) < least)
        k->omega = k->omega == 0 ? least : k->omega * (least / cabs(k->omega));
    hd_cycle_advance(e, c, hd_constant(k->omega), z, k->v, hd_cycle_slot(c));
    hd_cycle_step(e, c);
}

static void iterate(hd_error *e, struct hd_cycle *c)
{
    hd_cycle_reserve(e, c, END);
    struct state k = {
        .count = (size_t)fmin(hd_setting(c->settings, keys), (double)hd_matrix_global_rows(c->a)),
        .v = hd_cycle_vector(e, c, V),
        .z = c->m ? hd_cycle_vector(e, c, Z) : NULL,
        .omega = 1};
    for (size_t i = 0; i < k.count; i++) {
        k.p[i] = hd_cycle_vector(e, c, TRIPLES + 3 * i);
        k.u[i] = hd_cycle_vector(e, c, TRIPLES + 3 * i + 1);
        k.g[i] = hd_cycle_vector(e, c, TRIPLES + 3 * i + 2);
    }
    if (!c->kept.ready)
        make_shadows(e, c, &k);
    while (hd_cycle_goes_on(e, c)) {
        size_t j = c->steps % (k.count + 1);
        if (j < k.count)
            project(e, c, &k, j);
        else
            reduce(e, c, &k);
    }
}

const struct hd_method hd_idr_method = {
    .name = "idr",
    .help = "IDR(s), between BiCGStab and full GMRES",
    .keys = keys,
    .iterate = iterate,
};
