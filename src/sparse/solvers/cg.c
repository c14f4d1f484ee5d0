/* Conjugate gradients (Hestenes and Stiefel, 1952); the flexible form, which makes each direction
 * conjugate to the last one explicitly (Notay, 2000); and the deflated form A-DEF2 (Tang, Nabben,
 * Vuik and Erlangga, 2009). */
#include "sparse/solvers/cycle.h"
#include "sparse/solvers/methods.h"
#include "sparse/solvers/solver.h"

enum { RHO = HD_FIRST_SLOT, PQ = RHO + 2, QZ, COEFFICIENTS };
enum { P, Q, Z, BASIS };
enum variant { PLAIN, FLEXIBLE, DEFLATED };

static const struct hd_key deflation_keys[] = {
    {"subdomains", "without the caller's vectors: runs of rows whose means are deflated",
     .usual = 8, .least = 1, .most = HD_MAX_DEFLATION, .whole = true},
    {0},
};

/* The deflation space's vectors w alternate with their images A w. */
static hd_vector *basis(hd_error *e, struct hd_cycle *c, size_t i, bool image)
{
    return hd_cycle_vector(e, c, BASIS + 2 * i + image);
}

/* Makes the next vector A-orthonormal to those before, and keeps it unless it depends on them. */
static void extend_basis(hd_error *e, struct hd_cycle *c)
{
    size_t k = c->kept.count;
    hd_vector *w = basis(e, c, k, false), *image = basis(e, c, k, true);
    hd_dot_into(e, c->s, RHO, w, w);
    double length = hd_measure(e, c->s, RHO, w).norm;
    if (!(length > 0))
        return;
    hd_set_scaled(e, c->s, w, hd_constant(1 / length), w, HD_NO_DOT);
    for (size_t i = 0; i < 2 * k; i++) {
        hd_dot_into(e, c->s, QZ, basis(e, c, i % k, true), w);
        hd_add_scaled(e, c->s, w, hd_ratio(-1, QZ, 0), basis(e, c, i % k, false), HD_NO_DOT);
    }
    hd_dot_into(e, c->s, RHO, w, w);
    hd_cycle_multiply(e, c, w, image, (struct hd_dot){PQ, w});
    const hd_number *s = hd_scalars_read(e, c->s);
    if (e->code || !(creal(s[RHO]) > 100 * hd_epsilon(hd_vector_type(w)) && creal(s[PQ]) > 0))
        return;
    hd_set_scaled(e, c->s, w, hd_inverse_root(PQ), w, HD_NO_DOT);
    hd_set_scaled(e, c->s, image, hd_inverse_root(PQ), image, HD_NO_DOT);
    c->kept.count++;
}

/* Where one of `count` equal runs of all rows begins, or else the nearest of this rank's. */
static size_t run_start(const hd_matrix *a, size_t run, size_t count)
{
    int64_t row = hd_matrix_global_rows(a) * (int64_t)run / (int64_t)count - hd_matrix_first_row(a);
    return (size_t)fmax(0, fmin((double)row, (double)hd_matrix_rows(a)));
}

static void make_basis(hd_error *e, struct hd_cycle *c)
{
    bool given = c->deflation && c->deflation->count;
    size_t count = given ? c->deflation->count : (size_t)hd_setting(c->settings, deflation_keys);
    hd_cycle_reserve(e, c, COEFFICIENTS + 2 * count);
    c->kept.count = 0;
    for (size_t i = 0; i < count && !e->code; i++) {
        hd_vector *w = basis(e, c, c->kept.count, false);
        if (given) {
            hd_vector_move(e, c->deflation->vectors[i], hd_matrix_place(c->a));
            hd_assign(e, w, c->deflation->vectors[i]);
        } else {
            hd_fill_range(e, w, run_start(c->a, i, count), run_start(c->a, i + 1, count));
        }
        extend_basis(e, c);
    }
    c->kept.ready = !e->code;
}

/* out = z + W (W^H r - (A W)^H z), where a NULL z is 0. The slot gets conj(r) . out. */
static void deflate(hd_error *e, struct hd_cycle *c, const hd_vector *z, hd_vector *out,
                    unsigned slot)
{
    size_t count = c->kept.count, used = 0;
    const hd_vector *vectors[HD_MAX_DEFLATION] = {0}, *images[HD_MAX_DEFLATION] = {0};
    struct hd_term terms[2 * HD_MAX_DEFLATION + 1];
    if (z)
        terms[used++] = (struct hd_term){z, hd_constant(1)};
    for (size_t i = 0; i < count; i++) {
        vectors[i] = basis(e, c, i, false);
        images[i] = basis(e, c, i, true);
        terms[used++] = (struct hd_term){vectors[i], hd_ratio(1, COEFFICIENTS + i, 0)};
        if (z)
            terms[used++] = (struct hd_term){vectors[i], hd_ratio(-1, COEFFICIENTS + count + i, 0)};
    }
    hd_dots(e, c->s, COEFFICIENTS, count, vectors, c->r);
    if (z)
        hd_dots(e, c->s, COEFFICIENTS + count, count, images, z);
    hd_combine(e, c->s, out, used, terms, (struct hd_dot){slot, c->r});
}

/* Solves exactly within the deflation space, which counts as the first step. */
static void start_deflated(hd_error *e, struct hd_cycle *c, hd_vector *p, hd_vector *q)
{
    deflate(e, c, NULL, p, 0);
    hd_cycle_multiply(e, c, p, q, HD_NO_DOT);
    hd_cycle_advance(e, c, hd_constant(1), p, q, hd_cycle_slot(c));
    hd_cycle_step(e, c);
}

static void conjugate_gradients(hd_error *e, struct hd_cycle *c, enum variant variant)
{
    hd_cycle_reserve(e, c, COEFFICIENTS);
    if (variant == DEFLATED && !c->kept.ready)
        make_basis(e, c);
    bool deflates = c->kept.count, bare = !c->m && !deflates;
    hd_vector *p = hd_cycle_vector(e, c, P), *q = hd_cycle_vector(e, c, Q);
    /* Only the flexible form needs q while it has z. */
    hd_vector *room = variant == FLEXIBLE && c->m ? hd_cycle_vector(e, c, Z) : q;
    if (deflates)
        start_deflated(e, c, p, q);

    struct hd_signs signs = {0};
    unsigned rho = 0;
    while (hd_cycle_goes_on(e, c)) {
        unsigned last = rho;
        const hd_vector *z = c->r;
        /* Without a preconditioner, r . z is the last step's r . r. */
        rho = bare && last ? hd_cycle_last_slot(c) : RHO + c->steps % 2;
        if (!bare || !last)
            z = hd_cycle_precondition(e, c, c->r, room, deflates ? 0 : rho);
        if (deflates) {
            deflate(e, c, z, room, rho);
            z = room;
        }
        if (!last) {
            hd_assign(e, p, z);
        } else if (variant == FLEXIBLE) {
            hd_dot_into(e, c->s, QZ, q, z);
            hd_scale_and_add(e, c->s, p, hd_ratio(-1, QZ, PQ), z);
        } else {
            hd_scale_and_add(e, c->s, p, hd_ratio(1, rho, last), z);
        }
        hd_cycle_multiply(e, c, p, q, (struct hd_dot){PQ, p});
        /* The product gave conj(r) . z, which is complex if a varying M is not Hermitian. */
        if (variant == FLEXIBLE && hd_is_complex(hd_vector_type(p)))
            hd_dot_into(e, c->s, rho, p, c->r);
        hd_cycle_advance(e, c, hd_ratio(1, rho, PQ), p, q, hd_cycle_slot(c));
        const hd_number *s = hd_cycle_step(e, c);
        if (s)
            hd_cycle_expect_definite(c, &signs, s[PQ], variant == FLEXIBLE ? 1 : s[rho]);
    }
}

static void iterate_plain(hd_error *e, struct hd_cycle *c)
{
    conjugate_gradients(e, c, PLAIN);
}

static void iterate_flexible(hd_error *e, struct hd_cycle *c)
{
    conjugate_gradients(e, c, FLEXIBLE);
}

static void iterate_deflated(hd_error *e, struct hd_cycle *c)
{
    conjugate_gradients(e, c, DEFLATED);
}

const struct hd_method hd_cg_method = {
    .name = "cg",
    .help = "conjugate gradients, for Hermitian definite matrices",
    .hermitian = true,
    .iterate = iterate_plain,
};

const struct hd_method hd_fcg_method = {
    .name = "fcg",
    .help = "flexible CG, whose preconditioner may vary",
    .hermitian = true,
    .flexible = true,
    .iterate = iterate_flexible,
};

const struct hd_method hd_deflated_cg_method = {
    .name = "deflated_cg",
    .help = "CG that solves exactly in a given subspace",
    .keys = deflation_keys,
    .hermitian = true,
    .iterate = iterate_deflated,
};
