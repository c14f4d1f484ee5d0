/* The public call for eigenpairs, and the power method. */
#include "sparse/solvers/eigenpairs.h"

#include "sparse/solvers/solver.h"

static const struct hd_key lobpcg_keys[] = {
    {"which", "end of the spectrum", .choices = "smallest|largest"},
    {0},
};
static const struct hd_method lobpcg = {.name = "lobpcg", .keys = lobpcg_keys, .hermitian = true};
static const struct hd_method power = {.name = "power", .unpreconditioned = true};
static const struct hd_method *const methods[] = {&lobpcg, &power, NULL};

double hd_eigen_excess(const struct hd_eigenproblem *problem, hd_number value, double residual)
{
    double size = fmax(problem->size, cabs(value));
    double rounding = 32 * hd_epsilon(hd_matrix_type(problem->a)) * size;
    return residual / fmax(fmax(problem->goal.rtol * cabs(value), problem->goal.atol), rounding);
}

bool hd_eigen_goes_on(const hd_error *e, struct hd_eigenproblem *problem, double excess)
{
    problem->excess = excess;
    if (excess < 0.999 * problem->best) {
        problem->best = excess;
        problem->best_at = problem->iterations;
    }
    size_t patience = problem->goal.patience;
    return !e->code && excess > 1 && isfinite(excess) &&
           problem->iterations < problem->goal.max_iterations &&
           !(patience && problem->iterations - problem->best_at >= patience);
}

static void power_method(hd_error *e, struct hd_eigenproblem *problem)
{
    enum { XY = 1, YY, RR };
    hd_vector *x = problem->x[0], *y = hd_vector_like(e, x), *r = hd_vector_like(e, x);
    hd_scalars *s = hd_scalars_new(e, x, RR);
    struct hd_product product = {.y = y, .x = x, .alpha = 1 / problem->size, .dot = {YY, y}};
    /* y / |y|; but an x that A maps to 0 is the answer, and stays, as YY / YY is then 0. */
    struct hd_term next[] = {
        {x, hd_constant(1)}, {x, hd_ratio(-1, YY, YY)}, {y, hd_inverse_root(YY)}};
    hd_multiply(e, s, problem->a, &product);
    for (;;) {
        hd_dot_into(e, s, XY, x, y);
        struct hd_term terms[] = {{y, hd_constant(1)}, {x, hd_ratio(-1, XY, 0)}};
        hd_combine(e, s, r, 2, terms, (struct hd_dot){RR, r});
        const hd_number *read = hd_scalars_read(e, s);
        if (e->code)
            break;
        problem->value[0] = read[XY] * problem->size;
        double residual = sqrt(creal(read[RR])) * problem->size;
        if (!hd_eigen_goes_on(e, problem, hd_eigen_excess(problem, problem->value[0], residual)))
            break;
        /* A look costs as much as a step, so looks get rarer. */
        size_t left = problem->goal.max_iterations - problem->iterations;
        size_t steps = problem->iterations / 8 + 1;
        for (size_t i = 0; i < steps && i < HD_LOOKAHEAD && i < left; i++, problem->iterations++) {
            hd_combine(e, s, x, HD_COUNT(next), next, HD_NO_DOT);
            hd_multiply(e, s, problem->a, &product);
        }
    }
    hd_release(s);
    hd_release(y);
    hd_release(r);
}

static void check_arguments(hd_error *e, const hd_matrix *a, const struct hd_method *method,
                            size_t count, hd_vector *const *vectors)
{
    size_t rows = hd_matrix_rows(a), most = method == &power ? 1 : HD_MOST_PAIRS;
    if (rows != hd_matrix_cols(a))
        hd_fail(e, HD_ERR_SHAPE, "the matrix is %zu x %zu, and only a square one has eigenvalues",
                rows, hd_matrix_cols(a));
    if (!count || count > rows || count > most)
        hd_fail(e, HD_ERR_SHAPE, "%s finds from 1 to %zu eigenpairs of this matrix, not %zu",
                method->name, rows < most ? rows : most, count);
    for (size_t i = 0; vectors && i < count && !e->code; i++)
        hd_check_vector(e, a, vectors[i], "eigenvector", rows);
    hd_check_entries(e, a);
    if (method->hermitian && !hd_may_be_hermitian(e, a))
        hd_fail(e, HD_ERR_ARGUMENT,
                "lobpcg needs a symmetric or Hermitian matrix; method=power takes any");
}

static void start(hd_error *e, struct hd_eigenproblem *problem, hd_vector *const *given)
{
    const hd_matrix *a = problem->a;
    hd_vector *image =
        hd_vector_make(e, hd_matrix_place(a), hd_matrix_type(a), hd_matrix_rows(a), NULL);
    for (size_t i = 0; i < problem->count && !e->code; i++) {
        hd_vector *x = problem->x[i] = hd_vector_like(e, image);
        hd_randomise(e, x, i);
        if (!i) {
            hd_multiply(e, NULL, a, &(struct hd_product){image, x, .alpha = 1});
            problem->size = hd_norm(e, image) / hd_norm(e, x) ?: 1;
        }
        if (given && hd_vector_norm(e, given[i]) != 0)
            hd_vector_copy(e, x, given[i]);
        double norm = hd_norm(e, x);
        if (!isfinite(norm))
            hd_fail(e, HD_ERR_NOT_FINITE, "vector %zu holds a NaN or an infinity", i);
        hd_set_scaled(e, NULL, x, hd_constant(1 / norm), x, HD_NO_DOT);
    }
    hd_release(image);
}

static void report(hd_error *e, const struct hd_eigenproblem *problem, const char *method)
{
    if (!isfinite(problem->excess))
        hd_fail(e, HD_ERR_NOT_FINITE, "%s did not converge: a NaN or an infinity arose", method);
    if (problem->excess <= 1)
        return;
    bool ran_out = problem->iterations >= problem->goal.max_iterations;
    hd_fail(e, ran_out ? HD_ERR_ITERATIONS : HD_ERR_STAGNATION,
            "%s did not converge: %s; after %zu iterations a residual is %.3g times the tolerance",
            method,
            ran_out ? "it reached max_iterations"
                    : "stagnation, as with eigenvalues of nearly equal magnitude",
            problem->iterations, problem->excess);
}

size_t hd_matrix_eigenpairs(hd_error *e, const hd_matrix *a, const char *text, size_t count,
                            hd_scalar *values, hd_vector *const *vectors)
{
    struct hd_settings settings = {text, 0};
    const struct hd_method *method = hd_check_settings(e, text, methods);
    if (!hd_given(e, a, "matrix") || !hd_given(e, values, "array of values"))
        return 0;
    if (hd_matrix_team(a))
        hd_fail(e, HD_ERR_UNSUPPORTED, "eigenpairs are not available across ranks");
    check_arguments(e, a, method, count, vectors);
    if (e->code)
        return 0;
    struct hd_eigenproblem problem = {.a = a,
                                      .goal = hd_goal_from(settings),
                                      .largest = hd_setting(settings, lobpcg_keys),
                                      .count = count,
                                      .best = INFINITY};
    const struct hd_preconditioner_kind *kind = hd_setting_preconditioner(settings);
    if (kind && strcmp(kind->name, "none") != 0) {
        struct hd_setup setup = {a, settings, hd_memory_budget(settings), .hermitian = true};
        if (problem.largest)
            hd_fail(e, HD_ERR_SETTING, "a preconditioner leads away from the largest eigenvalues");
        problem.m = hd_preconditioner_new(e, kind->name, &setup);
    }
    start(e, &problem, vectors);
    if (!e->code)
        (method == &power ? power_method : hd_lobpcg)(e, &problem);
    for (size_t i = 0; i < count; i++) {
        if (!e->code)
            values[i] = hd_complex(creal(problem.value[i]), cimag(problem.value[i]));
        if (vectors)
            hd_vector_copy(e, vectors[i], problem.x[i]);
        hd_release(problem.x[i]);
    }
    hd_release(problem.m);
    report(e, &problem, method->name);
    return problem.iterations;
}
