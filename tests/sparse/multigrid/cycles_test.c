/* Every coarsening, cycle, precision and value type, wherever the tests run. */
#include "problems.h"

/* A shifted Laplacian, which in complex types has complex entries. */
static struct model hermitian(hd_type type)
{
    double complex link = is_complex_type(type) ? -cexp(0.01 * I) : -1;
    return model_grid(40, 40, 1, 4.001, link, conj(link));
}

static struct model convection(hd_type type)
{
    return model_grid(40, 40, 1, is_complex_type(type) ? 6 + 0.01 * I : 6, -2, -1);
}

static void coarsens_in_each_way(void **state)
{
    for (size_t t = 0; t < 4; t++)
        for (size_t c = 0; c < 5; c++) {
            struct model m = hermitian(value_types[t]), flow = convection(value_types[t]);
            char deep[64]; /* a GPU would stop at the second level */
            snprintf(deep, sizeof deep, "%s coarsest=64", coarsenings[c]);
            hd_solver *solver = assert_solves(&m, value_types[t], "cg", deep, 24);
            assert_reports(solver, c ? strchr(coarsenings[c], '=') + 1 : "pairwise, smoothed");
            assert_solves(&flow, value_types[t], "bicgstab", coarsenings[c], 16);
            sparse_tidy(state);
        }
}

static void repeated_cycles_make_up_for_plain_groups(void **state)
{
    for (size_t t = 0; t < 4; t++) {
        hd_type type = value_types[t];
        struct model m = hermitian(type), flow = convection(type);
        hd_solver *v = assert_solves(&m, type, "cg", "coarsening=pairwise coarsest=4 cycle=v", 40);
        size_t most = hd_solver_iterations(v);
        assert_reports(v, "V cycle");
        assert_reports(
            assert_solves(&m, type, "cg", "coarsening=pairwise coarsest=4 cycle=w", most),
            "W cycle");
        assert_reports(
            assert_solves(&m, type, "fcg", "coarsening=pairwise coarsest=4 cycle=k", most),
            "K cycle");
        assert_solves(&flow, type, "fgmres", "coarsening=pairwise coarsest=4 cycle=k", 24);
        sparse_tidy(state);
    }
}

static void float_levels_give_double_accuracy(void **state)
{
    (void)state;
    for (size_t t = 0; t < 2; t++) {
        hd_type type = t ? HD_C64 : HD_F64;
        struct model m = hermitian(type);
        size_t most = hd_solver_iterations(assert_solves(&m, type, "cg", "precision=full", 20)) + 1;
        assert_solves(&m, type, "cg", "precision=mixed", most);
        assert_solves(&m, type, "fcg", "precision=single cycle=k", most + 2);
        hd_solver *solver = assert_solves(&m, type, "cg", "precision=single", most);
        assert_reports(solver, "in floats");

        /* No float holds this right-hand side. */
        double complex *b = scratch(m.rows, sizeof *b);
        b[7] = 1e-60;
        hd_vector *x = vector_of(type, m.rows, NULL);
        hd_solver_solve(e, solver, vector_of(type, m.rows, b), x);
        assert_true(model_residual(&m, numbers_of(x), b) <= 1e-8);
    }
}

static void solves_singular_problems(void **state)
{
    for (size_t t = 0; t < 4; t++)
        for (size_t c = 0; c < 5; c++) {
            struct model m = floating_square(32, 1, 1);
            assert_solves(&m, value_types[t], "cg", coarsenings[c], 24);
            sparse_tidy(state);
        }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SPARSE_TEST(coarsens_in_each_way),
        SPARSE_TEST(repeated_cycles_make_up_for_plain_groups),
        SPARSE_TEST(float_levels_give_double_accuracy),
        SPARSE_TEST(solves_singular_problems),
    };
    return run_sparse_tests(tests);
}
