/* Every iterative method, in every value type, judged by residuals that the test computes. */
#include "sparse/support/sparse.h"

#include <stdio.h>
#include <string.h>

static const struct method {
    const char *words;
    bool hermitian, bare; /* it needs a Hermitian matrix; it takes no preconditioner */
    unsigned finite;      /* the most iterations for 5 distinct eigenvalues, or 0 */
} methods[] = {
    {"method=cg", true, false, 5},
    {"method=fcg", true, false, 5},
    {"method=pipelined_cg", true, false, 5},
    {"method=deflated_cg subdomains=3", true, false, 0},
    {"method=cr", true, false, 5},
    {"method=minres", true, false, 5},
    {"method=chebyshev", true, false, 0},
    {"method=bicgstab", false, false, 5},
    {"method=qmrcgstab", false, false, 5},
    {"method=bicgstabl", false, false, 5},
    {"method=bicgstabl ell=3", false, false, 5},
    {"method=idr", false, false, 7},
    {"method=idr shadows=1", false, false, 10},
    {"method=gmres restart=7", false, false, 5},
    {"method=gmres gram_schmidt=once", false, false, 5},
    {"method=fgmres restart=7", false, false, 5},
    {"method=lsqr", false, true, 5},
    {"method=richardson step=0.1", false, true, 0},
};

/* Its diagonal varies, so that Jacobi is more than a scale. */
static struct model grid(hd_type type, bool hermitian)
{
    double complex before = is_complex_type(type) ? -1 + 0.25 * I : -1;
    struct model m = model_grid(7, 6, 1, 5, before, hermitian ? conj(before) : -0.5);
    for (size_t i = 0; i < m.rows; i++)
        model_add(&m, i, i, (double)(i * 7 % 11) / 2);
    return m;
}

static hd_solver *solver_for(hd_matrix *a, const char *words, const char *more)
{
    char settings[200];
    snprintf(settings, sizeof settings, "%s %s", words, more);
    return keep(hd_solver_new(e, a, settings));
}

static void solve_and_judge(const struct model *m, hd_type type, hd_solver *solver, double scale)
{
    uint64_t seed = 1;
    double complex *b = random_numbers(&seed, type, m->rows), *scaled = scratch(m->rows, sizeof *b);
    for (size_t i = 0; i < m->rows; i++)
        scaled[i] = b[i] * scale;
    hd_vector *x = vector_of(type, m->cols, NULL);
    hd_solver_solve(e, solver, vector_of(type, m->rows, scaled), x);
    assert_clear();
    double complex *found = numbers_of(x);
    for (size_t i = 0; i < m->cols; i++)
        found[i] /= scale;
    double residual = model_residual(m, found, b);
    if (!(residual <= hd_solver_tolerance(solver)) ||
        !(fabs(residual - hd_solver_residual(solver)) <= 1e-14 + 1e-6 * residual))
        fail_msg("%s in %s: the residual is %g, and it reports %g", hd_solver_report(solver),
                 hd_type_name(type), residual, hd_solver_residual(solver));
}

static void all_solve(void **state)
{
    for (size_t t = 0; t < COUNT(value_types); t++)
        for (const struct method *method = methods; method < methods + COUNT(methods); method++) {
            hd_type type = value_types[t];
            struct model m = grid(type, method->hermitian);
            hd_matrix *a = matrix_of(&m, type);
            bool single = epsilon_of(type) > 1e-10;
            solve_and_judge(&m, type, solver_for(a, method->words, single ? "rtol=1e-5" : ""), 1);
            const char *more = single ? "preconditioner=jacobi rtol=1e-5" : "preconditioner=jacobi";
            if (!method->bare)
                solve_and_judge(&m, type, solver_for(a, method->words, more), 1);
            sparse_tidy(state);
        }
}

/* Scattered entries under a dominant diagonal, in sizes that fill no vector or work-group. */
static void random_systems(void **state)
{
    uint64_t seed = 11;
    for (size_t round = 0; round < 4 * COUNT(methods); round++) {
        const struct method *method = &methods[round / 4];
        hd_type type = value_types[round % 4];
        size_t rows = 2 + test_random_below(&seed, 300);
        struct model m = model_random(&seed, type, rows, rows, 3);
        double *weight = scratch(rows, sizeof *weight);
        for (size_t k = 0, drawn = m.entries; k < drawn; k++) {
            m.value[k] *= m.row[k] == m.column[k] ? 0 : 0.25;
            weight[m.row[k]] += cabs(m.value[k]);
            weight[m.column[k]] += cabs(m.value[k]);
            if (method->hermitian)
                model_add(&m, m.column[k], m.row[k], conj(m.value[k]));
        }
        for (size_t i = 0; i < rows; i++)
            model_add(&m, i, i, ceil(weight[i]) + 1);
        char more[100];
        snprintf(more, sizeof more, "rtol=%g %s", 100 * epsilon_of(type),
                 method->bare ? "" : "preconditioner=jacobi");
        solve_and_judge(&m, type, solver_for(matrix_of(&m, type), method->words, more), 1);
        sparse_tidy(state);
    }
}

static void any_scale_of_b(void **state)
{
    for (const struct method *method = methods; method < methods + COUNT(methods); method++) {
        struct model m = grid(HD_F64, method->hermitian);
        hd_solver *wide = solver_for(matrix_of(&m, HD_F64), method->words, "");
        hd_solver *narrow = solver_for(matrix_of(&m, HD_F32), method->words, "rtol=1e-5");
        solve_and_judge(&m, HD_F64, wide, 1e-200);
        solve_and_judge(&m, HD_F64, wide, 1e200);
        solve_and_judge(&m, HD_F32, narrow, 0x1p-100);
        solve_and_judge(&m, HD_F32, narrow, 0x1p100);
        sparse_tidy(state);
    }
}

/* Restarts hide a wrong recurrence, so this holds each estimate to the residual of the iterate
 * that a solve leaves when it is stopped there. */
static void estimates_are_true(void **state)
{
    for (const struct method *method = methods; method < methods + COUNT(methods); method++) {
        if (strstr(method->words, "qmr"))
            continue;
        uint64_t seed = 2;
        struct model m = grid(HD_C64, method->hermitian);
        hd_matrix *a = matrix_of(&m, HD_C64);
        double complex *b = random_numbers(&seed, HD_C64, m.rows);
        char words[100];
        snprintf(words, sizeof words, "%s%s", method->words,
                 method->bare ? "" : " preconditioner=jacobi");
        hd_solver *whole = solver_for(a, words, "rtol=1e-13"),
                  *part = solver_for(a, words, "rtol=1e-13 max_iterations=6");
        hd_vector *x = vector_of(HD_C64, m.rows, NULL), *rhs = vector_of(HD_C64, m.rows, b);
        hd_solver_solve(e, whole, rhs, vector_of(HD_C64, m.rows, NULL));
        assert_refused(hd_solver_solve(e, part, rhs, x), HD_ERR_ITERATIONS, "after 6 iterations");
        double residual = model_residual(&m, numbers_of(x), b),
               estimate = hd_solver_history(whole)[6];
        if (!(fabs(estimate / residual - 1) < 1e-6))
            fail_msg("%s estimates %g for %g", words, estimate, residual);
        sparse_tidy(state);
    }
}

static struct model five_eigenvalues(double shift)
{
    struct model m = {.rows = 40, .cols = 40};
    for (size_t i = 0; i < m.rows; i++)
        model_add(&m, i, i, shift + (double)(i % 5));
    return m;
}

static void krylov_spaces_end(void **state)
{
    for (const struct method *method = methods; method < methods + COUNT(methods); method++) {
        struct model m = five_eigenvalues(1);
        hd_solver *solver = solver_for(matrix_of(&m, HD_C64), method->words, "");
        solve_and_judge(&m, HD_C64, solver, 1);
        /* A device may have queued a few steps beyond the last. */
        if (method->finite)
            assert_in_range(hd_solver_iterations(solver), 4,
                            method->finite * (context ? 3 : 2) / 2);
        sparse_tidy(state);
    }
}

/* The first step is exact, and a second would divide 0 by 0. */
static void one_unknown_and_the_identity(void **state)
{
    for (const struct method *method = methods; method < methods + COUNT(methods); method++) {
        for (size_t rows = 1; rows <= 9; rows += 8) {
            struct model m = model_grid(rows, 1, 1, 2, 0, 0);
            solve_and_judge(&m, HD_F64, solver_for(matrix_of(&m, HD_F64), method->words, ""), 1);
        }
        sparse_tidy(state);
    }
}

static void indefinite(void **state)
{
    (void)state;
    struct model m = model_grid(7, 6, 1, 2.25, -1, -1);
    hd_matrix *a = matrix_of(&m, HD_F64);
    solve_and_judge(&m, HD_F64, solver_for(a, "method=minres", "preconditioner=jacobi"), 1);
    solve_and_judge(&m, HD_F64, solver_for(a, "method=minres", ""), 1);
    struct model negative = model_grid(7, 6, 1, -4, 1, 1);
    a = matrix_of(&negative, HD_F64);
    solve_and_judge(&negative, HD_F64, solver_for(a, "method=cg", "preconditioner=jacobi"), 1);
}

static void chebyshev_meets_its_bound(void **state)
{
    (void)state;
    struct model m = five_eigenvalues(1);
    hd_solver *solver =
        solver_for(matrix_of(&m, HD_F64), "method=chebyshev", "spectrum_min=1 spectrum_max=5");
    solve_and_judge(&m, HD_F64, solver, 1);
    for (size_t k = 0; k < 15; k++) {
        double bound = 1 / cosh((double)k * acosh(1.5)), residual = hd_solver_history(solver)[k];
        assert_true(residual <= 1.0001 * bound && residual > 0.4 * bound);
    }
}

static void qmrcgstab_is_smooth(void **state)
{
    (void)state;
    struct model m = model_grid(12, 12, 1, 4, -1.9, -0.1);
    hd_solver *solver = solver_for(matrix_of(&m, HD_F64), "method=qmrcgstab", "max_iterations=7");
    hd_solver *plain = solver_for(matrix_of(&m, HD_F64), "method=bicgstab", "max_iterations=7");
    hd_vector *b = vector_of(HD_F64, m.rows, NULL);
    hd_vector_fill(e, b, hd_real(1));
    assert_refused(hd_solver_solve(e, plain, b, vector_of(HD_F64, m.rows, NULL)), HD_ERR_ITERATIONS,
                   "bicgstab");
    assert_refused(hd_solver_solve(e, solver, b, vector_of(HD_F64, m.rows, NULL)),
                   HD_ERR_ITERATIONS, "qmrcgstab");
    assert_true(hd_solver_residual(plain) > 10 && hd_solver_residual(solver) < 1);
}

static void mixed_precision(void **state)
{
    (void)state;
    static const char *const inner[] = {"", "inner.method=cg inner.preconditioner=jacobi",
                                        "inner.method=direct"};
    for (size_t i = 0; i < COUNT(inner); i++) {
        hd_type type = i % 2 ? HD_C64 : HD_F64;
        struct model m = grid(type, true);
        for (size_t k = 0; k < m.entries; k++)
            m.value[k] *= i == 1 ? 1e60 / 3 : 1.0 / 3;
        hd_solver *solver = solver_for(matrix_of(&m, type), "method=mixed rtol=1e-13", inner[i]);
        solve_and_judge(&m, type, solver, 1e-100);
        assert_in_range(hd_solver_iterations(solver), 2, 5);
    }
}

static void deflation_removes_small_eigenvalues(void **state)
{
    (void)state;
    struct model m = five_eigenvalues(1);
    hd_vector *vectors[4];
    for (size_t k = 0; k < 4; k++) {
        double complex *w = scratch(m.rows, sizeof *w);
        for (size_t i = 0; i <= k % 3; i++)
            w[5 * i] = 1e-170; /* the last repeats the first */
        vectors[k] = vector_of(HD_F64, m.rows, w);
    }
    for (size_t i = 0; i < 3; i++)
        m.value[5 * i] = pow(10, -2.0 * (double)(i + 1));
    hd_matrix *a = matrix_of(&m, HD_F64);
    hd_solver *plain = solver_for(a, "method=cg", ""),
              *deflated = solver_for(a, "method=deflated_cg", "");
    hd_solver_set_deflation(e, deflated, 4, vectors);
    solve_and_judge(&m, HD_F64, plain, 1);
    solve_and_judge(&m, HD_F64, deflated, 1);
    assert_true(hd_solver_history(deflated)[6] < 1e-8 && hd_solver_history(plain)[8] > 1e-4);
    assert_refused(hd_solver_set_deflation(e, plain, 4, vectors), HD_ERR_SETTING, "deflated_cg");
}

/* A line through four points, and the shortest x of one equation. */
static void least_squares(void **state)
{
    (void)state;
    struct model tall = {.rows = 4, .cols = 2}, wide = {.rows = 1, .cols = 2};
    for (size_t i = 0; i < 4; i++) {
        model_add(&tall, i, 0, 1);
        model_add(&tall, i, 1, (double)(i + 1) * I);
    }
    hd_matrix *a = matrix_of(&tall, HD_C64);
    hd_vector *b = vector_of(HD_C64, 4, (double complex[]){6, 5, 7, 10}),
              *x = vector_of(HD_C64, 2, NULL);
    hd_solver_solve(e, solver_for(a, "method=lsqr", "least_squares=yes"), b, x);
    assert_near(2, numbers_of(x), ((double complex[]){3.5, -1.4 * I}), 1e-9);
    assert_refused(
        hd_solver_solve(e, solver_for(a, "method=lsqr", ""), b, vector_of(HD_C64, 2, NULL)),
        HD_ERR_SINGULAR, "outside its range", "below 0.141", "least_squares=yes");
    assert_refused(
        hd_solver_solve(e, solver_for(a, "method=lsqr least_squares=yes", "max_iterations=1"), b,
                        vector_of(HD_C64, 2, NULL)),
        HD_ERR_ITERATIONS, "max_iterations");

    model_add(&wide, 0, 0, 3);
    model_add(&wide, 0, 1, 4);
    x = vector_of(HD_F64, 2, NULL);
    hd_solver_solve(e, solver_for(matrix_of(&wide, HD_F64), "method=lsqr", ""),
                    vector_of(HD_F64, 1, (double complex[]){25}), x);
    assert_near(2, numbers_of(x), ((double complex[]){3, 4}), 1e-12);
}

/* Rows sum to zero. With `skewed`, columns do not, and the constants say nothing about b. */
static struct model singular_chain(size_t rows, bool skewed)
{
    struct model m = {.rows = rows, .cols = rows};
    for (size_t i = 0; i + 1 < rows; i++) {
        double back = skewed ? 1.125 : 1;
        model_add(&m, i, i, 1);
        model_add(&m, i, i + 1, -1);
        model_add(&m, i + 1, i + 1, back);
        model_add(&m, i + 1, i, -back);
    }
    return m;
}

static void singular_systems(void **state)
{
    for (size_t round = 0; round < 4 * COUNT(methods); round++) {
        const struct method *method = &methods[round / 4];
        hd_type type = value_types[round % 4];
        uint64_t seed = 3;
        struct model m = singular_chain(12, !method->hermitian);
        hd_solver *solver =
            solver_for(matrix_of(&m, type), method->words, "max_iterations=100 rtol=1e-4");
        double complex *b = random_numbers(&seed, type, m.rows), *within = model_times(&m, b);
        hd_vector *x = vector_of(type, m.rows, NULL);
        assert_refused(hd_solver_solve(e, solver, vector_of(type, m.rows, b), x), HD_ERR_SINGULAR,
                       "singular", "outside its range");
        assert_true(isfinite(hd_vector_norm(e, x)));
        if (method->finite && !strstr(method->words, "restart")) {
            x = vector_of(type, m.rows, NULL);
            hd_solver_solve(e, solver, vector_of(type, m.rows, within), x);
            assert_true(model_residual(&m, numbers_of(x), within) <= 1e-4 + epsilon_of(type));
        }
        sparse_tidy(state);
    }
}

/* b is outside the range by less than the tolerance, so that is not why the solve fails. */
static void a_nearly_compatible_system_is_not_blamed(void **state)
{
    (void)state;
    uint64_t seed = 4;
    struct model m = singular_chain(12, false);
    double complex *b = model_times(&m, random_numbers(&seed, HD_F64, m.rows));
    b[0] += 1e-9;
    hd_solver *solver = solver_for(matrix_of(&m, HD_F64), "method=cg", "max_iterations=2");
    assert_refused(
        hd_solver_solve(e, solver, vector_of(HD_F64, m.rows, b), vector_of(HD_F64, m.rows, NULL)),
        HD_ERR_ITERATIONS, "max_iterations");
}

struct failing {
    hd_matrix *a;
    int products; /* that are still right */
};

static void apply_or_poison(hd_error *failure, const hd_vector *x, hd_vector *y, void *user)
{
    struct failing *f = user;
    if (f->products-- > 0)
        hd_matrix_apply(failure, f->a, x, y);
    else
        hd_vector_fill(failure, y, hd_real(NAN));
}

/* Rounding, a NaN in mid-solve, and an empty row. */
static void each_names_its_failures(void **state)
{
    for (size_t round = 0; round < 4 * COUNT(methods); round++) {
        const struct method *method = &methods[round / 4];
        hd_type type = value_types[round % 4];
        uint64_t seed = 5;
        struct model m = grid(type, true);
        double complex *numbers = random_numbers(&seed, type, m.rows);
        hd_vector *b = vector_of(type, m.rows, numbers), *x = vector_of(type, m.rows, NULL);
        struct failing f = {matrix_of(&m, type), 3};
        hd_matrix *poisoned = keep(
            hd_matrix_from_function(e, type, m.rows, m.cols, apply_or_poison, apply_or_poison, &f));
        hd_matrix_move(e, poisoned, context);
        assert_refused(hd_solver_solve(e, solver_for(poisoned, method->words, ""), b, x),
                       HD_ERR_NOT_FINITE, "NaN");
        assert_true(isfinite(hd_vector_norm(e, x)));

        assert_refused(hd_solver_solve(e, solver_for(f.a, method->words, "rtol=1e-19"), b, x),
                       HD_ERR_STAGNATION, "stagnation");
        assert_true(model_residual(&m, numbers_of(x), numbers) < 10 * epsilon_of(type));

        for (size_t k = 0; k < m.entries; k++)
            m.value[k] *= m.row[k] != 6;
        assert_refused(hd_solver_solve(e, solver_for(matrix_of(&m, type), method->words, ""), b, x),
                       HD_ERR_SINGULAR, "row 7", "empty");
        sparse_tidy(state);
    }
}

static void a_lack_of_symmetry_is_named(void **state)
{
    for (const struct method *method = methods; method->hermitian; method++)
        for (int two_parts = 0; two_parts < 2; two_parts++) {
            uint64_t seed = 6;
            hd_type type = two_parts ? HD_C64 : HD_F32;
            struct model m =
                two_parts ? model_grid(7, 6, 1, 4, -1 + I, -1 + I) : model_grid(7, 6, 1, 4, -3, 1);
            hd_solver_solve(e, solver_for(matrix_of(&m, type), method->words, "max_iterations=20"),
                            vector_of(type, m.rows, random_numbers(&seed, type, m.rows)),
                            vector_of(type, m.rows, NULL));
            assert_non_null(
                strstr(e->message, two_parts ? "is not Hermitian" : "is not symmetric"));
            hd_error_clear(e);
            sparse_tidy(state);
        }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SPARSE_TEST(all_solve),
        SPARSE_TEST(random_systems),
        SPARSE_TEST(any_scale_of_b),
        SPARSE_TEST(estimates_are_true),
        SPARSE_TEST(krylov_spaces_end),
        SPARSE_TEST(one_unknown_and_the_identity),
        SPARSE_TEST(indefinite),
        SPARSE_TEST(chebyshev_meets_its_bound),
        SPARSE_TEST(qmrcgstab_is_smooth),
        SPARSE_TEST(mixed_precision),
        SPARSE_TEST(deflation_removes_small_eigenvalues),
        SPARSE_TEST(least_squares),
        SPARSE_TEST(singular_systems),
        SPARSE_TEST(a_nearly_compatible_system_is_not_blamed),
        SPARSE_TEST(each_names_its_failures),
        SPARSE_TEST(a_lack_of_symmetry_is_named),
    };
    return run_sparse_tests(tests);
}
