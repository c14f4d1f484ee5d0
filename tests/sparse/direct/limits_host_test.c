/* The direct solvers on matrices that strain their pivoting, their orderings and their limits. */
#include "sparse/support/dense.h"

static double factor_entries(const hd_solver *solver)
{
    assert_reports(solver, "factors of ");
    return strtod(strstr(hd_solver_report(solver), "factors of ") + strlen("factors of "), NULL);
}

static void orderings_keep_factors_small(void **state)
{
    (void)state;
    struct model m = model_grid(50, 50, 1, 4, -1, -1);
    hd_solver *solver = solved(&m, HD_F64, NULL, "method=direct", 1e-12);
    assert_reports(solver, "minimum degree");
    assert_true(factor_entries(solver) < 0.35 * 100 * 2500); /* of what the band holds */
    m = model_grid(20, 20, 20, 6, -1, -1);
    solver = solved(&m, HD_F64, NULL, "method=direct", 1e-12);
    assert_reports(solver, "nested dissection");
    assert_true(factor_entries(solver) < 0.3 * 800 * 8000);
}

static void weak_diagonals(void **state)
{
    (void)state;
    const double centres[] = {0, 1e-9, 0.01, 1};
    for (size_t k = 0; k < COUNT(centres); k++) {
        struct model symmetric = model_grid(30, 27, 1, centres[k], -1, -1);
        struct model skew = model_grid(30, 27, 1, centres[k], -1, 1);
        solved(&symmetric, HD_F64, NULL, "method=direct", 1e-10);
        solved(&skew, HD_F64, NULL, "method=direct", 1e-10);
    }
}

/* Elimination leaves a tiny pivot in every other row, beside an entry in a dense column. */
static void exchanges_do_not_fill_the_factors(void **state)
{
    (void)state;
    enum { N = 6000, HUBS = 1 };
    uint64_t seed = 1;
    struct model m = {.rows = N + HUBS, .cols = N + HUBS};
    for (size_t i = 0; i < N; i++) {
        model_add(&m, i, i, 1 + 0x1p-30);
        model_add(&m, i, i ^ 1, 1);
        model_add(&m, i, N, random_number(&seed, HD_F64) / 2);
        model_add(&m, N, i, random_number(&seed, HD_F64) / 2);
    }
    model_add(&m, N, N, 1);
    assert_true(factor_entries(solved(&m, HD_F64, NULL, "method=direct", 1e-8)) < 10 * N);
}

/* Entries of 1 and -1 cancel exactly, and many of these lack a full matching. */
static void random_singular_systems(void **state)
{
    for (uint64_t round = 0; round < 150; round++) {
        uint64_t seed = round;
        size_t n = 2 + test_random_below(&seed, 70);
        struct model m = model_random(&seed, HD_F64, n, n, 2 + round % 5);
        model_add(&m, 0, 0, 4);
        for (size_t k = m.entries; k--;) {
            m.value[k] = creal(m.value[k]) < 0 ? -1 : 1;
            if (round % 2)
                model_add(&m, m.column[k], m.row[k], m.value[k]);
        }
        solved(&m, round % 3 ? HD_F64 : HD_C64, NULL, "method=direct", 1e-8);
        solved(&m, HD_F64, NULL, "method=qr", 1e-8);
        sparse_tidy(state);
    }
}

static void refusals(void **state)
{
    (void)state;
    struct model m = model_floating_grid(2, 1, 1);
    assert_refused(attempted(&m, "method=lu"), HD_ERR_SINGULAR, "pivot 2", "method=qr");
    m = model_floating_grid(7, 6, 1);
    assert_refused(attempted(&m, "method=direct"), HD_ERR_SINGULAR, "singular");
    assert_refused(attempted(&m, "method=qr"), HD_ERR_SINGULAR, "singular");
    m = model_grid(12, 12, 12, 6, -1, -1);
    assert_refused(attempted(&m, "method=lu memory=1e7"), HD_ERR_MEMORY, "memory=");
    assert_refused(attempted(&m, "method=direct memory=2e6"), HD_ERR_MEMORY, "memory=");
    assert_refused(attempted(&m, "memory=2M method=direct"), HD_ERR_MEMORY, "of 2 MiB");
    assert_refused(attempted(&m, "method=direct memory=1536k"), HD_ERR_MEMORY, "of 1.5 MiB");
    m = model_grid(46341, 1, 1, 2, -1, -1);
    assert_refused(attempted(&m, "method=qr"), HD_ERR_UNSUPPORTED, "32-bit", "method=direct");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SPARSE_TEST(orderings_keep_factors_small),
        SPARSE_TEST(weak_diagonals),
        SPARSE_TEST(exchanges_do_not_fill_the_factors),
        SPARSE_TEST(random_singular_systems),
        SPARSE_TEST(refusals),
    };
    return run_sparse_tests(tests);
}
