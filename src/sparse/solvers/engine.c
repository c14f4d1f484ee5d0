/* Runs a method in cycles until the recomputed residual meets the goal. */
#include "sparse/solvers/cycle.h"

enum {
    MEASURE = 1,   /* the slot in which the engine takes norms, between cycles */
    IDLE_LIMIT = 3 /* so many cycles in a row without a gain are stagnation */
};

struct hd_engine {
    hd_object_head head;
    const struct hd_method *method;
    struct hd_cycle cycle;
};

static void destroy(void *object)
{
    struct hd_cycle *c = &((hd_engine *)object)->cycle;
    for (size_t i = 0; i < c->work_count; i++)
        hd_release(c->work[i]);
    free((void *)c->work);
    free((char *)c->settings.text);
    hd_release(c->s);
    hd_release(c->r);
    hd_release(c->d);
    hd_release(c->m);
    hd_release((hd_matrix *)c->a);
}

hd_engine *hd_engine_new(hd_error *e, const struct hd_method *method, const hd_matrix *a,
                         struct hd_preconditioner *m, struct hd_settings settings)
{
    static const hd_class kind = {"solver engine", sizeof(hd_engine), destroy};
    if (!e->code && m && m->varies && method->iterate && !method->flexible)
        hd_fail(e, HD_ERR_SETTING,
                "the preconditioner varies from step to step, which %s cannot bear; use method=%s",
                method->name, method->hermitian ? "fcg" : "fgmres");
    hd_engine *engine = e->code ? NULL : hd_object_create(e, &kind);
    if (!engine)
        return NULL;
    engine->method = method;
    struct hd_cycle *c = &engine->cycle;
    hd_context *place = hd_matrix_place(a);
    c->a = hd_retain((hd_matrix *)a);
    c->m = hd_retain(m);
    c->settings = (struct hd_settings){hd_format(e, "%s", settings.text ?: ""), settings.depth};
    c->least_squares = method->rectangular && hd_setting(settings, hd_least_squares_keys);
    c->lookahead = place || hd_matrix_team(a) ? HD_LOOKAHEAD : 1;
    c->r = hd_vector_make(e, place, hd_matrix_type(a), hd_matrix_rows(a), NULL);
    c->d = hd_vector_make(e, place, hd_matrix_type(a), hd_matrix_cols(a), NULL);
    hd_cycle_reserve(e, c, HD_FIRST_SLOT);
    if (!e->code)
        return engine;
    hd_release(engine);
    return NULL;
}

struct hd_preconditioner *hd_method_factorise(hd_error *e, const struct hd_method *method,
                                              const struct hd_setup *setup)
{
    return hd_make_with_reach(e, setup, method->factorise, method->reach);
}

hd_engine *hd_engine_set_up(hd_error *e, const struct hd_method *method, const char *preconditioner,
                            const struct hd_setup *setup)
{
    if (e->code)
        return NULL;
    struct hd_setup own = *setup;
    own.hermitian = method->hermitian;
    struct hd_preconditioner *m = NULL;
    if (method->factorise)
        m = hd_method_factorise(e, method, &own);
    else if (preconditioner && hd_preconditioner_acts(preconditioner, own.settings))
        m = hd_preconditioner_new(e, preconditioner, &own);
    hd_engine *engine = hd_engine_new(e, method, setup->a, m, setup->settings);
    hd_release(m);
    return engine;
}

const struct hd_method *hd_engine_method(const hd_engine *engine)
{
    return engine->method;
}

struct hd_preconditioner *hd_engine_preconditioner(const hd_engine *engine)
{
    return engine->cycle.m;
}

void hd_engine_deflate(hd_engine *engine, const struct hd_deflation *deflation)
{
    engine->cycle.deflation = deflation;
}

/* Sets r to b - A x, or to b without an x, scaled by a power of two to a norm near 1. The result's
 * norm is the one that counts: for least squares, that of A^H r. */
static struct hd_magnitude load_residual(hd_error *e, struct hd_cycle *c, const hd_vector *b,
                                         const hd_vector *x)
{
    struct hd_dot square = {MEASURE, c->r};
    if (x)
        hd_multiply(
            e, c->s, c->a,
            &(struct hd_product){.y = c->r, .x = x, .b = b, .alpha = -1, .beta = 1, .dot = square});
    else
        hd_set_scaled(e, c->s, c->r, hd_constant(1), b, square);
    struct hd_magnitude size = hd_measure(e, c->s, MEASURE, c->r);
    if (!isfinite(size.norm) || size.norm == 0)
        return size;

    int shift;
    size.norm = frexp(size.norm, &shift);
    size.exponent += shift;
    hd_set_scaled(e, c->s, c->r, hd_constant(ldexp(1, -shift)), c->r, HD_NO_DOT);
    if (c->least_squares) {
        hd_multiply_adjoint(e, c->a, c->r, c->d);
        hd_dot_into(e, c->s, MEASURE, c->d, c->d);
        size.norm = hd_magnitude_value(hd_measure(e, c->s, MEASURE, c->d));
    }
    return size;
}

static double relative(struct hd_magnitude size, struct hd_magnitude to)
{
    return ldexp(size.norm / to.norm, size.exponent - to.exponent);
}

static double tolerance_of(const struct hd_goal *goal, struct hd_magnitude whole)
{
    return fmax(goal->rtol, relative((struct hd_magnitude){goal->atol, 0}, whole));
}

/* Whether rounding in A x could be all that brings the residual within the tolerance. */
static bool is_in_doubt(hd_error *e, const hd_matrix *a, const struct hd_goal *goal,
                        const hd_vector *x, struct hd_magnitude whole, double margin)
{
    hd_type type = hd_vector_type(x);
    if (!goal->largest_row)
        return false;
    if (type != hd_wide(type))
        return true;
    struct hd_magnitude noise = {8 * hd_epsilon(type) * goal->largest_row * hd_norm_for(e, a, x),
                                 0};
    return !(relative(noise, whole) <= margin);
}

/* A computed residual can look smaller than it is, even 0, and refinement seeks out the x for which
 * it does. So one that passes in doubt is computed again more precisely, and takes the place of
 * what was loaded if it then fails. */
static double confirm(hd_error *e, struct hd_cycle *c, const struct hd_goal *goal,
                      const hd_vector *b, const hd_vector *x, struct hd_magnitude whole,
                      struct hd_magnitude *size)
{
    double residual = relative(*size, whole), tolerance = tolerance_of(goal, whole);
    if (e->code || !(residual <= tolerance) || c->least_squares ||
        !is_in_doubt(e, c->a, goal, x, whole, tolerance - residual))
        return residual;
    hd_vector *r = hd_precise_residual(e, c->a, b, x);
    struct hd_magnitude exact;
    exact.norm = frexp(hd_norm_for(e, c->a, r), &exact.exponent);
    residual = relative(exact, whole);
    if (residual > tolerance) {
        hd_set_scaled(e, NULL, r, hd_constant(ldexp(1, -exact.exponent)), r, HD_NO_DOT);
        hd_vector_copy(e, c->r, r);
        *size = exact;
    }
    hd_release(r);
    return residual;
}

static void begin(struct hd_cycle *c, const struct hd_goal *goal, double residual)
{
    hd_error_clear(&c->verdict);
    c->goal = goal;
    c->silenced = c->reached = false;
    c->iterations = c->level_since = c->unread = 0;
    c->first = c->level = residual;
}

/* Runs one cycle on the loaded residual, towards a relative one of `wanted`, and adds its
 * correction to x. */
static void improve(hd_error *e, hd_engine *engine, hd_vector *x, struct hd_magnitude size,
                    double residual, double wanted)
{
    struct hd_cycle *c = &engine->cycle;
    c->norm = c->latest = size.norm;
    c->unit = residual / size.norm;
    /* Beyond this a recurrence says nothing about the true residual. */
    c->target = size.norm * fmax(wanted / residual, hd_epsilon(hd_vector_type(x)) / 2);
    c->reached = false;
    c->steps = 0;
    c->rate = 0;
    c->batch = 1;
    hd_zero(e, c->d);
    if (engine->method->iterate)
        engine->method->iterate(e, c);
    else if (!e->code)
        c->m->apply(e, c->m, c->r, c->d);
    if (c->unread)
        hd_cycle_catch_up(e, c);

    hd_dot_into(e, c->s, MEASURE, c->d, c->d);
    struct hd_magnitude correction = hd_measure(e, c->s, MEASURE, c->d);
    correction.exponent += size.exponent;
    double largest = hd_epsilon(hd_vector_type(x)) > 1e-10 ? 0x1p127 : 0x1p1023;
    if (!(hd_magnitude_value(correction) < largest)) {
        hd_fail(&c->verdict, HD_ERR_NOT_FINITE, "%s",
                isfinite(correction.norm) ? "the solution would overflow to infinity"
                                          : "a NaN or an infinity arose");
    } else if (correction.norm > 0) {
        /* In two steps where the factor alone is out of range. */
        int part = abs(correction.exponent) > 100 ? correction.exponent / 2 : 0;
        if (part)
            hd_set_scaled(e, NULL, c->d, hd_constant(ldexp(1, part)), c->d, HD_NO_DOT);
        hd_add_scaled(e, NULL, x, hd_constant(ldexp(1, correction.exponent - part)), c->d,
                      HD_NO_DOT);
    }
}

/* After a cycle that left the residual too large: sets the verdict unless another is worth it. */
static void decide(hd_engine *engine, double before, double after, unsigned *idle)
{
    struct hd_cycle *c = &engine->cycle;
    bool promised = c->reached || !engine->method->iterate;
    if (c->silenced)
        return;
    /* The two-sided methods break down by chance, and a fresh start cures that. */
    if (c->verdict.code == HD_ERR_BREAKDOWN && !engine->method->hermitian && after < 0.9 * before)
        hd_error_clear(&c->verdict);
    *idle = after < (promised ? 0.9 : 1 - 1e-6) * before ? 0 : *idle + 1;

    if (!isfinite(after))
        hd_fail(&c->verdict, HD_ERR_NOT_FINITE, "a NaN or an infinity arose");
    else if (*idle >= IDLE_LIMIT && !engine->method->iterate)
        hd_fail(&c->verdict, HD_ERR_STAGNATION, "stagnation, as refinement gains no more");
    else if (*idle >= IDLE_LIMIT && promised)
        hd_fail(&c->verdict, HD_ERR_STAGNATION,
                "stagnation, as rounding in %s lets the true residual fall no further, so only a "
                "larger rtol can be met",
                hd_type_name(hd_matrix_type(c->a)));
    else if (*idle >= IDLE_LIMIT)
        hd_fail(&c->verdict, HD_ERR_STAGNATION, "stagnation, as restarts gain nothing");
}

static void report_failure(hd_error *e, const hd_engine *engine, double residual, double tolerance)
{
    const struct hd_cycle *c = &engine->cycle;
    if (c->silenced)
        hd_fail(e, c->verdict.code, "%s", c->verdict.message);
    else
        hd_fail(e, c->verdict.code ?: HD_ERR_ITERATIONS,
                "%s did not converge: %s; after %zu iteration%s the relative residual is %.3g, and "
                "the tolerance %.3g",
                engine->method->name,
                c->verdict.code ? c->verdict.message : "it reached max_iterations", c->iterations,
                c->iterations == 1 ? "" : "s", residual, tolerance);
}

struct hd_outcome hd_engine_solve(hd_error *e, hd_engine *engine, const hd_vector *b, hd_vector *x,
                                  const struct hd_goal *goal)
{
    if (e->code)
        return (struct hd_outcome){0, NAN};
    struct hd_cycle *c = &engine->cycle;
    struct hd_magnitude whole = load_residual(e, c, b, NULL), size = whole;
    if (!isfinite(whole.norm))
        hd_fail(e, HD_ERR_NOT_FINITE, "the right-hand side holds a NaN or an infinity");
    if (whole.norm == 0)
        hd_zero(e, x);
    else
        size = load_residual(e, c, b, x);
    if (!isfinite(size.norm))
        hd_fail(e, HD_ERR_NOT_FINITE, "A x holds a NaN or an infinity for the x to start from");
    if (e->code)
        return (struct hd_outcome){0, NAN};

    double tolerance = tolerance_of(goal, whole);
    double residual = whole.norm ? confirm(e, c, goal, b, x, whole, &size) : 0, best = residual;
    begin(c, goal, residual);
    if (goal->monitor)
        goal->monitor(&c->verdict, 0, residual, goal->user);
    c->silenced = c->verdict.code;

    /* A little below the tolerance, so that whoever checks with other rounding agrees. */
    double aim = 0.98 * tolerance;
    for (unsigned idle = 0; !(residual <= tolerance) && !e->code && !c->verdict.code &&
                            c->iterations < goal->max_iterations;) {
        improve(e, engine, x, size, residual, aim);
        size = load_residual(e, c, b, x);
        residual = confirm(e, c, goal, b, x, whole, &size);
        if (!engine->method->iterate && !e->code)
            hd_cycle_record(c, residual / c->unit);
        if (c->reached)
            aim = fmin(tolerance, residual) / 4;
        decide(engine, best, residual, &idle);
        best = fmin(best, residual);
    }
    if (!(residual <= tolerance))
        report_failure(e, engine, residual, tolerance);
    return (struct hd_outcome){c->iterations, residual};
}

size_t hd_engine_approximate(hd_error *e, hd_engine *engine, const hd_vector *r, hd_vector *z,
                             const struct hd_goal *goal)
{
    if (e->code)
        return 0;
    struct hd_cycle *c = &engine->cycle;
    struct hd_magnitude whole = load_residual(e, c, r, NULL), size = whole;
    hd_zero(e, z);
    begin(c, goal, 1);
    while (size.norm > 0 && isfinite(size.norm) && hd_cycle_goes_on(e, c)) {
        improve(e, engine, z, size, relative(size, whole), goal->rtol);
        if (!engine->method->iterate)
            return 1;
        if (!c->steps || !hd_cycle_goes_on(e, c))
            break;
        size = load_residual(e, c, r, z);
    }
    return c->iterations;
}
