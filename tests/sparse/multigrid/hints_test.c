/* Near-null-space vectors, and levels that the caller supplies. */
#include "problems.h"

struct truss {
    struct model m;
    size_t dimensions;
    double *coordinates;
};

static void add_bar(struct truss *t, size_t from, size_t to)
{
    size_t d = t->dimensions;
    double along[3], square = 0;
    for (size_t u = 0; u < d; u++) {
        along[u] = t->coordinates[to * d + u] - t->coordinates[from * d + u];
        square += along[u] * along[u];
    }
    for (size_t k = 0; k < d * d && square < 2.5; k++) {
        size_t u = k / d, v = k % d;
        double stiffness = along[u] * along[v] / square;
        model_add(&t->m, from * d + u, from * d + v, stiffness);
        model_add(&t->m, to * d + u, to * d + v, stiffness);
        model_add(&t->m, from * d + u, to * d + v, -stiffness);
        model_add(&t->m, to * d + u, from * d + v, -stiffness);
    }
}

/* A beam far from the origin, with bars along its cells' edges and across their faces. */
static struct truss beam(size_t dimensions, size_t length, size_t width, bool held)
{
    size_t section = dimensions == 2 ? width : width * width, nodes = length * section;
    struct truss t = {{.rows = nodes * dimensions, .cols = nodes * dimensions},
                      dimensions,
                      scratch(nodes * dimensions, sizeof(double))};
    for (size_t i = 0; i < nodes; i++) {
        size_t at[3] = {i / section, i % width, i % section / width};
        for (size_t u = 0; u < dimensions; u++)
            t.coordinates[i * dimensions + u] = 1e6 + at[u];
        for (size_t j = i > 2 * section ? i - 2 * section : 0; j < i; j++)
            add_bar(&t, j, i);
    }
    for (size_t i = 0; i < section * dimensions && held; i++)
        model_add(&t.m, i, i, 1);
    return t;
}

static void rigid_motions_help_a_beam(void **state)
{
    for (size_t round = 0; round < 4; round++) {
        size_t dimensions = 2 + round % 2;
        hd_type type = round == 2 ? HD_C64 : HD_F64;
        struct truss t = beam(dimensions, 60, dimensions == 2 ? 10 : 4, round != 3);
        hd_solver *solver = assert_solves(&t.m, type, "cg", "", 100);
        size_t without = hd_solver_iterations(solver);
        assert_null(strstr(hd_solver_report(solver), "pairwise")); /* it found the blocks */
        hd_solver_set_rigid_motions(e, solver, dimensions, t.coordinates);
        assert_in_range(iterations_of(solver, &t.m, type), 1, without * 2 / 3);
        hd_solver_set_near_null_space(e, solver, 0, 0, NULL);
        assert_int_equal(iterations_of(solver, &t.m, type), without);
        sparse_tidy(state);
    }
}

/* Scaling the unknowns hides the constant. The vector is given twice, which adds nothing. */
static void takes_any_vectors(void **state)
{
    for (size_t t = 0; t < 4; t++) {
        hd_type type = value_types[t];
        uint64_t seed = 2;
        struct model m = poisson(48, 48, 1);
        double complex *mode = random_numbers(&seed, type, m.rows);
        for (size_t i = 0; i < m.rows; i++)
            mode[i] = (creal(mode[i]) < 0 ? -1 : 2) * (cimag(mode[i]) < 0 ? I : 1);
        for (size_t k = 0; k < m.entries; k++)
            m.value[k] /= conj(mode[m.row[k]]) * mode[m.column[k]];
        hd_vector *v = vector_of(type, m.rows, mode);
        hd_solver *solver = amg_for(matrix_of(&m, type), "cg", "");
        hd_solver_set_near_null_space(e, solver, 1, 2, (hd_vector *[]){v, v});
        assert_in_range(iterations_of(solver, &m, type), 1, 14);
        sparse_tidy(state);
    }
}

/* Linear interpolation from n points of a line to 2 n + 1, times `factor`. */
static hd_matrix *interpolation(hd_type type, size_t n, double factor, bool transposed)
{
    struct model m = {.rows = transposed ? n : 2 * n + 1, .cols = transposed ? 2 * n + 1 : n};
    for (size_t k = 0; k < 3 * n; k++) {
        size_t coarse = k / 3, fine = 2 * coarse + k % 3;
        model_add(&m, transposed ? coarse : fine, transposed ? fine : coarse,
                  k % 3 == 1 ? factor : factor / 2);
    }
    return matrix_of(&m, type);
}

static void uses_the_callers_levels(void **state)
{
    for (size_t t = 0; t < 4; t++) {
        hd_type type = value_types[t];
        struct model m = poisson(511, 1, 1);
        hd_matrix *p[6], *r[6], *a[6];
        for (size_t l = 0; l < 6; l++) {
            size_t n = 255 >> l;
            double unit = pow(0.25, l + 1);
            struct model coarse = model_grid(n, 1, 1, 2 * unit, -unit, -unit);
            p[l] = interpolation(type, n, 1, false);
            r[l] = interpolation(type, n, 0.5, true);
            a[l] = l == 2 ? NULL : matrix_of(&coarse, type);
        }
        hd_solver *solver = amg_for(matrix_of(&m, type), "cg", "coarsest=64");
        hd_solver_set_hierarchy(e, solver, 6, p, NULL, NULL);
        size_t galerkin = iterations_of(solver, &m, type);
        assert_in_range(galerkin, 1, 7);
        assert_reports(solver, "7 levels, given, V");
        hd_solver_set_hierarchy(e, solver, 6, p, r, a);
        assert_int_equal(iterations_of(solver, &m, type), galerkin);
        hd_solver_set_hierarchy(e, solver, 6, p, NULL,
                                a); /* which belong to r, not to p's adjoint */
        assert_true(iterations_of(solver, &m, type) > galerkin);
        hd_solver_set_hierarchy(e, solver, 1, p, NULL, NULL);
        assert_in_range(iterations_of(solver, &m, type), 1, 10);
        assert_reports(solver, "given, smoothed");
        sparse_tidy(state);
    }
}

static void refuses_hints_that_do_not_fit(void **state)
{
    (void)state;
    struct model m = poisson(9, 1, 1);
    hd_solver *solver = amg_for(matrix_of(&m, HD_F64), "cg", "");
    double complex numbers[9] = {NAN};
    hd_vector *v[] = {vector_of(HD_F64, 9, NULL), vector_of(HD_F64, 8, NULL),
                      vector_of(HD_F32, 9, NULL), vector_of(HD_F64, 9, numbers), NULL};
    assert_refused(hd_solver_set_near_null_space(e, solver, 2, 1, v), HD_ERR_SHAPE, "nodes of 2");
    assert_refused(hd_solver_set_near_null_space(e, solver, 1, 2, v), HD_ERR_SHAPE,
                   "vector 1 has 8");
    assert_refused(hd_solver_set_near_null_space(e, solver, 1, 1, v + 2), HD_ERR_TYPE, "type");
    assert_refused(hd_solver_set_near_null_space(e, solver, 1, 1, v + 3), HD_ERR_NOT_FINITE,
                   "finite");
    assert_refused(hd_solver_set_near_null_space(e, solver, 1, 1, v + 4), HD_ERR_ARGUMENT, "NULL");
    assert_refused(hd_solver_set_near_null_space(e, solver, 1, 65, v), HD_ERR_ARGUMENT,
                   "at most 64");
    assert_refused(hd_solver_set_rigid_motions(e, solver, 1, (double[9]){0}), HD_ERR_ARGUMENT,
                   "2 or 3");

    hd_matrix *p[] = {interpolation(HD_F64, 4, 1, false), interpolation(HD_F64, 2, 1, false),
                      interpolation(HD_F32, 4, 1, false), NULL};
    assert_refused(hd_solver_set_hierarchy(e, solver, 2, p, NULL, NULL), HD_ERR_SHAPE,
                   "prolongators[1] is 5 x 2, but must be 4 x 2");
    assert_refused(hd_solver_set_hierarchy(e, solver, 1, p, p, NULL), HD_ERR_SHAPE,
                   "restrictors[0]");
    assert_refused(hd_solver_set_hierarchy(e, solver, 1, p + 2, NULL, NULL), HD_ERR_TYPE, "type");
    assert_refused(hd_solver_set_hierarchy(e, solver, 1, p + 3, NULL, NULL), HD_ERR_ARGUMENT,
                   "NULL");
    assert_refused(hd_solver_set_hierarchy(e, solver, 32, p, NULL, NULL), HD_ERR_ARGUMENT,
                   "at most 31");
    assert_int_equal(iterations_of(solver, &m, HD_F64), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SPARSE_TEST(rigid_motions_help_a_beam),
        SPARSE_TEST(takes_any_vectors),
        SPARSE_TEST(uses_the_callers_levels),
        SPARSE_TEST(refuses_hints_that_do_not_fit),
    };
    return run_sparse_tests(tests);
}
