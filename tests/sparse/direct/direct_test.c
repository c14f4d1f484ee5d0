/* Dense LU and QR, and the sparse direct solver, in every place and type. */
#include "sparse/support/dense.h"

static double complex *solution(const struct model *m, hd_type type, const double complex *b,
                                const char *words)
{
    char settings[100];
    snprintf(settings, sizeof settings, "%s rtol=%g", words, usual_rtol(type));
    hd_vector *rhs = vector_of(type, m->rows, b), *x = vector_of(type, m->cols, NULL);
    hd_solver_solve(e, keep(hd_solver_new(e, matrix_of(m, type), settings)), rhs, x);
    return numbers_of(x);
}

static void regular_systems(void **state)
{
    const char *methods[] = {"method=lu", "method=qr", "method=direct", "method=direct pivot=1"};
    const size_t sizes[] = {1, 2, 45};
    for (uint64_t round = 0; round < 4 * COUNT(sizes); round++) {
        uint64_t seed = round;
        hd_type type = value_types[round % 4];
        size_t n = sizes[round / 4];
        struct model m = model_dominant(&seed, type, n, 6, false);
        model_move_rows(&m, shuffled(&seed, n));
        double complex *b = random_numbers(&seed, type, n), *x = square_solve(square_of(&m), b);
        for (size_t k = 0; k < COUNT(methods); k++) {
            assert_near(n, solution(&m, type, b, methods[k]), x, 300 * epsilon_of(type));
            assert_int_equal(
                hd_solver_iterations(solved(&m, type, b, methods[k], usual_rtol(type))), 1);
        }
        sparse_tidy(state);
    }
}

static void least_squares(void **state)
{
    (void)state;
    enum { ROWS = 25, COLS = 9 };
    for (int t = 0; t < 4; t++) {
        uint64_t seed = 8;
        hd_type type = value_types[t];
        struct model m = model_random(&seed, type, ROWS, COLS, 6);
        for (size_t j = 0; j < COLS; j++)
            model_add(&m, 2 * j, j, 3);
        double complex *a = model_dense(&m), *b = random_numbers(&seed, type, ROWS),
                       image[COLS] = {0};
        struct square normal = square_new(COLS);
        for (size_t i = 0; i < COLS; i++)
            for (size_t k = 0; k < ROWS; k++) {
                image[i] += conj(a[i * ROWS + k]) * b[k];
                for (size_t j = 0; j < COLS; j++)
                    *at(normal, i, j) += conj(a[i * ROWS + k]) * a[j * ROWS + k];
            }
        assert_near(COLS, solution(&m, type, b, "method=qr least_squares=yes"),
                    square_solve(normal, image), 300 * epsilon_of(type));

        struct model wide = {COLS, ROWS, m.entries, m.room, m.column, m.row, m.value};
        assert_reports(solved(&wide, type, b, "method=qr", usual_rtol(type)), "rank 9");
    }
}

static void singular_systems_with_solutions(void **state)
{
    (void)state;
    for (int t = 0; t < 4; t++) {
        hd_type type = value_types[t];
        struct model m = model_floating_grid(6, 5, 1);
        assert_reports(solved(&m, type, NULL, "method=qr", usual_rtol(type)), "rank 29");
        solved(&m, type, NULL, "method=direct", usual_rtol(type));
        m = model_grid(31, 1, 1, 0, -1, 1); /* no matching covers it */
        solved(&m, type, NULL, "method=direct", 10 * usual_rtol(type));
    }
}

/* Rounding leaves the last pivot tiny, and hides that from some right-hand sides. */
static void floating_grids_in_single_precision(void **state)
{
    for (size_t size = 0; size < 64; size++) {
        struct model m = model_floating_grid(2 + size / 8, 2 + size % 8, 1);
        solved(&m, HD_F32, NULL, "method=direct", usual_rtol(HD_F32));
        sparse_tidy(state);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SPARSE_TEST(regular_systems),
        SPARSE_TEST(least_squares),
        SPARSE_TEST(singular_systems_with_solutions),
        SPARSE_TEST(floating_grids_in_single_precision),
    };
    return run_sparse_tests(tests);
}
