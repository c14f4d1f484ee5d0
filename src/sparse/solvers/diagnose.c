/* Finds what is wrong with a system: before a solve from its entries, and after a failed one from
 * vectors that A or its adjoint maps to nothing. */
#include "sparse/ranks/split.h"
#include "sparse/solvers/cycle.h"
#include "sparse/solvers/methods.h"
#include "sparse/solvers/solver.h"

void hd_check_vector(hd_error *e, const hd_matrix *a, const hd_vector *v, const char *name,
                     size_t length)
{
    if (!hd_given(e, v, name))
        return;
    if (hd_vector_type(v) != hd_matrix_type(a))
        hd_fail(e, HD_ERR_TYPE, "the matrix holds %s, but the %s holds %s",
                hd_type_name(hd_matrix_type(a)), name, hd_type_name(hd_vector_type(v)));
    else if (hd_vector_length(v) != length)
        hd_fail(e, HD_ERR_SHAPE, "%s is %zu x %zu, but the %s has %zu entries",
                hd_matrix_team(a) ? "this rank's part of the matrix" : "the matrix",
                hd_matrix_rows(a), hd_matrix_cols(a), name, hd_vector_length(v));
}

/* NULL for a matrix-free operator. */
static const struct hd_csr *entries_of(hd_error *e, const hd_matrix *a)
{
    return hd_matrix_is_function(a) ? NULL : hd_matrix_own_rows(e, a, "a check");
}

/* The sum of the sizes of its values' parts, or NaN if one is not finite. */
static double row_size(const struct hd_csr *a, size_t row)
{
    int64_t parts = hd_is_complex(a->type) ? 2 : 1;
    const double *value = a->value;
    double size = 0;
    bool finite = true;
    for (int64_t k = parts * a->start[row]; k < parts * a->start[row + 1]; k++) {
        size += fabs(value[k]);
        finite &= isfinite(value[k]);
    }
    return finite ? size : NAN;
}

struct hd_row_survey hd_check_entries(hd_error *e, const hd_matrix *a)
{
    double largest = e->code ? 0 : hd_stencil_size(a);
    if (isnormal(largest))
        return (struct hd_row_survey){false, largest, largest};
    const struct hd_csr *csr = e->code ? NULL : entries_of(e, a);
    if (!csr)
        return (struct hd_row_survey){0};
    bool empty = false;
    size_t first = SIZE_MAX;
    double least = INFINITY;
#pragma omp parallel for num_threads(hd_threads_for(hd_csr_entries(csr))) reduction(| : empty)     \
    reduction(min : first, least) reduction(max : largest)
    for (size_t i = 0; i < csr->rows; i++) {
        double size = row_size(csr, i);
        empty |= size == 0;
        least = size > 0 && size < least ? size : least;
        largest = size > largest ? size : largest;
        if (isnan(size) && i < first)
            first = i;
    }
    if (first != SIZE_MAX)
        hd_fail(e, HD_ERR_NOT_FINITE,
                "the matrix holds a NaN or an infinity in row %jd (counting from 1)",
                (intmax_t)hd_matrix_row_number(a, first) + 1);
    hd_team *team = hd_matrix_team(a);
    least = -hd_team_most(e, team, -least);
    return (struct hd_row_survey){empty, least, hd_team_most(e, team, largest)};
}

static bool is_zero(const void *values, hd_type type, size_t at)
{
    switch (type) {
    case HD_F32:
        return ((const float *)values)[at] == 0;
    case HD_F64:
        return ((const double *)values)[at] == 0;
    case HD_C32:
        return ((const float complex *)values)[at] == 0;
    default:
        return ((const double complex *)values)[at] == 0;
    }
}

void hd_check_empty_rows(hd_error *e, const hd_matrix *a, const hd_vector *b)
{
    const struct hd_csr *csr = entries_of(e, a);
    void *values = hd_array_new(e, hd_vector_length(b), hd_type_size(hd_vector_type(b)));
    hd_vector_read(e, b, values);
    for (size_t i = 0; csr && !e->code && i < csr->rows; i++)
        if (row_size(csr, i) == 0 && !is_zero(values, hd_vector_type(b), i))
            hd_fail(e, HD_ERR_SINGULAR,
                    "row %jd (counting from 1) is empty and b is not 0 there: the matrix is "
                    "singular, and the system has no solution",
                    (intmax_t)hd_matrix_row_number(a, i) + 1);
    free(values);
}

struct probe {
    const hd_matrix *a;
    hd_scalars *s;
    hd_vector *tall[2], *wide[2]; /* as long as a column, and as a row */
};

static struct probe new_probe(hd_error *e, const hd_matrix *a, const hd_vector *b,
                              const hd_vector *x)
{
    return (struct probe){a,
                          hd_scalars_for(e, a, b, 1),
                          {hd_vector_like(e, b), hd_vector_like(e, b)},
                          {hd_vector_like(e, x), hd_vector_like(e, x)}};
}

static void free_probe(struct probe *p)
{
    hd_release(p->s);
    for (int i = 0; i < 2; i++) {
        hd_release(p->tall[i]);
        hd_release(p->wide[i]);
    }
}

/* For a null vector that was found by iterating. */
static double null_bound(const hd_vector *b)
{
    return 50 * hd_epsilon(hd_vector_type(b)) + 1e-12;
}

/* Whether A v, or A^H v, is below `bound` times what it would be if v's entries had other signs and
 * so did not cancel. That measure does not mistake a badly scaled matrix for a singular one.
 * v is tall[0] or wide[0], and is left with a norm of 1. */
static bool is_null(hd_error *e, const struct probe *p, hd_vector *v, double bound)
{
    bool adjoint = v == p->tall[0];
    hd_vector *mixed = adjoint ? p->tall[1] : p->wide[1], *out = adjoint ? p->wide[1] : p->tall[1];
    hd_dot_into(e, p->s, 1, v, v);
    double length = hd_measure(e, p->s, 1, v).norm, norms[2];
    if (!(length > 0) || !isfinite(length))
        return false;
    hd_set_scaled(e, NULL, v, hd_constant(1 / length), v, HD_NO_DOT);
    hd_randomise_for(e, p->a, mixed, 1);
    hd_weigh(e, NULL, mixed, v, mixed, HD_NO_DOT);
    for (int i = 0; i < 2; i++) {
        if (adjoint)
            hd_multiply_adjoint(e, p->a, i ? mixed : v, out);
        else
            hd_multiply(e, NULL, p->a, &(struct hd_product){out, i ? mixed : v, .alpha = 1});
        norms[i] = hd_norm_for(e, p->a, out);
    }
    return !e->code && isfinite(norms[1]) && norms[0] <= bound * norms[1];
}

/* If A^H maps tall[0] to nothing, the share of b along it, which no x can produce. Otherwise 0. */
static double unreachable_share(hd_error *e, const struct probe *p, const hd_vector *b,
                                double bound)
{
    if (!is_null(e, p, p->tall[0], bound))
        return 0;
    hd_assign(e, p->tall[1], b);
    hd_dot_into(e, p->s, 1, p->tall[1], p->tall[1]);
    double whole = hd_measure(e, p->s, 1, p->tall[1]).norm;
    hd_dot_into(e, p->s, 1, p->tall[0], p->tall[1]);
    const hd_number *s = hd_scalars_read(e, p->s);
    double share = e->code ? 0 : cabs(s[1]) / whole;
    return share > 100 * bound ? share : 0;
}

static double constant_share(hd_error *e, const struct probe *p, const hd_vector *b)
{
    hd_vector_fill(e, p->tall[0], hd_real(1));
    return unreachable_share(e, p, b, 50 * hd_epsilon(hd_vector_type(b)));
}

static void refuse_share(hd_error *e, const hd_matrix *a, double share)
{
    hd_fail(e, HD_ERR_SINGULAR,
            "the matrix is %s and b is outside its range, so no x has a relative residual below "
            "%.3g; method=lsqr least_squares=yes finds the best one",
            hd_matrix_rows(a) == hd_matrix_cols(a) ? "singular" : "rectangular", share);
}

struct pace {
    double rtol, latest;
};

/* Ends a solve that is not on course to reach its rtol in about a hundred iterations. */
static void keep_pace(hd_error *e, size_t iteration, double residual, void *user)
{
    struct pace *pace = user;
    pace->latest = residual;
    if (iteration >= 10 && !(residual <= pow(pace->rtol, (double)iteration / 120)))
        hd_fail(e, HD_ERR_ITERATIONS, "too slow");
}

/* A y = A v has a solution whatever A is, and v - y is a null vector of A. In a symmetric matrix
 * or a saddle point, it is one of A^H too. */
static double projected_share(hd_error *e, const struct probe *p, hd_engine *engine,
                              const hd_vector *b)
{
    struct pace pace = {10 * sqrt(hd_epsilon(hd_vector_type(b))), 0};
    struct hd_goal goal = {
        .rtol = pace.rtol, .max_iterations = 120, .monitor = keep_pace, .user = &pace};
    hd_vector *v = p->tall[0], *image = p->tall[1], *y = p->wide[0];
    double share = 0;
    hd_assign(e, v, b);
    for (int round = 0; round < 3 && share == 0 && pace.latest <= pace.rtol; round++) {
        hd_multiply(e, NULL, p->a, &(struct hd_product){image, v, .alpha = 1});
        hd_engine_approximate(e, engine, image, y, &goal);
        hd_add_scaled(e, NULL, v, hd_constant(-1), y, HD_NO_DOT);
        share = unreachable_share(e, p, b, null_bound(b));
    }
    return share;
}

void hd_check_range(hd_error *verdict, const hd_solver *solver, hd_engine *engine,
                    const hd_vector *b, double residual, double tolerance)
{
    /* A is singular only to within the bound, so a huge x could still remove a smaller share. */
    double least = 2 * tolerance * null_bound(b) / hd_epsilon(hd_vector_type(b));
    /* Beside much larger rows, a regular part of the matrix would pass for zeros. */
    if (!(residual > least) || !(solver->rows.least > sqrt(null_bound(b)) * solver->rows.largest))
        return;
    hd_error e = {0};
    hd_team_enter(hd_matrix_team(solver->a));
    struct probe p = new_probe(&e, solver->a, b, b);
    double share = e.code ? 0 : constant_share(&e, &p, b);
    if (!e.code && share <= least)
        share = projected_share(&e, &p, engine, b);
    hd_team_leave(&e, hd_matrix_team(solver->a));
    if (!e.code && share > least)
        refuse_share(verdict, solver->a, share);
    free_probe(&p);
}

/* Tries the constant vector, the residual of x, and that of a least-squares solution. */
static double find_unreachable_share(hd_error *e, const struct probe *p, const hd_vector *b,
                                     const hd_vector *x, size_t effort)
{
    double epsilon = hd_epsilon(hd_vector_type(b)), bound = null_bound(b);
    struct hd_product residual = {.y = p->tall[0], .x = x, .b = b, .alpha = -1, .beta = 1};
    double share = constant_share(e, p, b);
    if (share > 0)
        return share;
    hd_multiply(e, NULL, p->a, &residual);
    if ((share = unreachable_share(e, p, b, bound)) > 0)
        return share;

    struct hd_settings settings = {"least_squares=yes", 0};
    hd_engine *lsqr = hd_engine_new(e, &hd_lsqr_method, p->a, NULL, settings);
    struct hd_goal goal = {.rtol = epsilon, .max_iterations = effort};
    residual.x = p->wide[0];
    /* The second round removes from the first one's residual what rounding left in it. */
    for (int round = 0; round < 2 && share == 0 && goal.max_iterations; round++) {
        goal.max_iterations -= hd_engine_approximate(e, lsqr, residual.b, p->wide[0], &goal);
        hd_multiply(e, NULL, p->a, &residual);
        residual.b = p->tall[0];
        share = unreachable_share(e, p, b, bound);
    }
    hd_release(lsqr);
    return share;
}

static void explain_singularity(hd_error *failure, const hd_solver *solver, const hd_vector *b,
                                const hd_vector *x)
{
    hd_error e = {0}, cause = *failure;
    const hd_matrix *a = solver->a;
    struct hd_goal goal = hd_goal_from(solver->settings);
    struct probe p = new_probe(&e, a, b, x);
    bool square = hd_matrix_rows(a) == hd_matrix_cols(a);
    /* Methods that cannot reach b often run away along the null space instead. */
    hd_assign(&e, p.wide[0], x);
    bool runs_away = square && is_null(&e, &p, p.wide[0], 4 * hd_epsilon(hd_vector_type(b)));
    double share = find_unreachable_share(&e, &p, b, x, solver->iterations + 100);
    if (share <= fmax(goal.rtol, goal.atol / hd_norm_for(&e, a, b)))
        share = 0;
    if (share > 0 || runs_away)
        hd_error_clear(failure);
    if (share > 0)
        refuse_share(failure, a, share);
    else if (runs_away)
        hd_fail(failure, HD_ERR_SINGULAR, "the matrix is singular to working precision (%s)",
                cause.message);
    free_probe(&p);
}

/* Compares u . A v with A u . v for random u and v. */
bool hd_may_be_hermitian(hd_error *e, const hd_matrix *a)
{
    if (e->code)
        return true;
    hd_vector *u =
        hd_vector_make(e, hd_matrix_place(a), hd_matrix_type(a), hd_matrix_rows(a), NULL);
    hd_vector *v = hd_vector_like(e, u), *image = hd_vector_like(e, u);
    hd_scalars *s = hd_scalars_for(e, a, u, 2);
    hd_randomise_for(e, a, u, 1);
    hd_randomise_for(e, a, v, 2);
    hd_multiply(e, s, a, &(struct hd_product){image, v, .alpha = 1, .dot = {1, u}});
    hd_multiply(e, s, a, &(struct hd_product){image, u, .alpha = 1, .dot = {2, v}});
    double bound = sqrt(hd_epsilon(hd_matrix_type(a))) * hd_norm_for(e, a, image);
    const hd_number *dots = hd_scalars_read(e, s);
    bool differ = !e->code && cabs(dots[1] - conj(dots[2])) > bound;
    hd_release(s);
    hd_release(u);
    hd_release(v);
    hd_release(image);
    return !differ;
}

/* How much A stretches a random vector, if the square of that is outside its type; or else 0. */
static double extreme_scale(hd_error *e, const hd_matrix *a, const hd_vector *b, const hd_vector *x)
{
    hd_vector *v = hd_vector_like(e, x), *image = hd_vector_like(e, b);
    hd_randomise_for(e, a, v, 1);
    hd_multiply(e, NULL, a, &(struct hd_product){image, v, .alpha = 1});
    double scale = hd_norm_for(e, a, image);
    scale /= hd_norm_for(e, a, v);
    hd_release(v);
    hd_release(image);
    bool narrow = hd_matrix_type(a) == hd_narrow(hd_matrix_type(a));
    return isnormal(scale) && fabs(log10(scale)) > (narrow ? 18 : 150) ? scale : 0;
}

void hd_explain_failure(hd_error *failure, const hd_solver *solver, const hd_vector *b,
                        const hd_vector *x)
{
    hd_error e = {0}, cause = *failure;
    bool bare = solver->engine && !hd_engine_preconditioner(solver->engine);
    double scale = bare ? extreme_scale(&e, solver->a, b, x) : 0;
    if (scale > 0) {
        hd_error_clear(failure);
        hd_fail(failure, cause.code,
                "the matrix's entries, of about %.0e, have squares outside the range of %s; scale "
                "it, or use a preconditioner (%s)",
                scale, hd_type_name(hd_matrix_type(solver->a)), cause.message);
    } else if (solver->method->hermitian && !hd_may_be_hermitian(&e, solver->a)) {
        hd_error_clear(failure);
        hd_fail(failure, cause.code, "the matrix is not %s, as %s needs; try method=gmres (%s)",
                hd_is_complex(hd_matrix_type(solver->a)) ? "Hermitian" : "symmetric",
                solver->method->name, cause.message);
    } else if (!hd_setting(solver->settings, hd_least_squares_keys)) {
        explain_singularity(failure, solver, b, x);
    }
}
