/* The public calls on vectors. */
#include "sparse/support/sparse.h"

enum { N = 1003 };
static uint64_t seed = 11;

static hd_scalar scalar_of(double complex number)
{
    return hd_complex(creal(number), cimag(number));
}

static void assert_scalar(hd_scalar got, double complex expected, double tolerance)
{
    assert_near(1, &(double complex){CMPLX(got.real, got.imaginary)}, &expected, tolerance);
}

static void algebra(void **state)
{
    for (size_t t = 0; t < 4; t++, sparse_tidy(state)) {
        hd_type type = value_types[t];
        double complex *xs = random_numbers(&seed, type, N), *ys = random_numbers(&seed, type, N);
        double complex alpha = random_number(&seed, type), beta = random_number(&seed, type);
        hd_vector *x = vector_of(type, N, xs),
                  *y = keep(hd_vector_new(e, type, N, narrowed(type, N, ys)));
        hd_vector_axpby(e, scalar_of(alpha), x, scalar_of(beta), y);
        assert_ptr_equal(hd_vector_context(y), context);
        hd_vector_multiply(e, x, y, y);
        hd_vector_scale(e, y, scalar_of(beta));
        hd_scalar fused = hd_vector_combine(e, y, 2, (hd_scalar[]){hd_real(-1), hd_real(2)},
                                            (const hd_vector *[]){y, x}, x);
        double complex dot = 0, sum = 0;
        double square = 0, magnitudes = 0, tolerance = 16 * epsilon_of(type);
        size_t largest = 0, index;
        for (size_t i = 0; i < N; i++) {
            ys[i] = 2 * xs[i] - beta * xs[i] * (alpha * xs[i] + beta * ys[i]);
            dot += conj(xs[i]) * ys[i];
            sum += xs[i];
            magnitudes += cabs(xs[i]);
            square += cabs(xs[i]) * cabs(xs[i]);
            largest = cabs(xs[i]) > cabs(xs[largest]) ? i : largest;
        }
        assert_near(N, numbers_of(y), ys, tolerance);
        assert_scalar(fused, dot, N * tolerance);
        assert_scalar(hd_vector_dot(e, x, y), dot, N * tolerance);
        assert_scalar(hd_vector_sum(e, x), sum, 1e-12);
        assert_scalar(hd_real(hd_vector_norm(e, x)), sqrt(square), 1e-12);
        assert_scalar(hd_real(hd_vector_norm_1(e, x)), magnitudes, 1e-12);
        assert_scalar(hd_real(hd_vector_norm_max(e, x, &index)), cabs(xs[largest]), 1e-15);
        assert_int_equal(index, largest);

        hd_vector_fill(e, y, hd_real(NAN));
        assert_true(isnan(hd_vector_norm(e, y)) && isnan(hd_vector_norm_max(e, y, NULL)));
        hd_vector_axpby(e, hd_real(1), x, hd_real(0), y);
        assert_near(N, numbers_of(y), xs, 0);
    }
}

static void norms_at_the_ends_of_the_range(void **state)
{
    (void)state;
    for (size_t t = 0; t < 4; t++) {
        bool wide = epsilon_of(value_types[t]) < 1e-10;
        int powers[] = {wide ? -1020 : -124, wide ? -540 : -70, 0, wide ? 1018 : 122};
        for (size_t p = 0; p < COUNT(powers); p++) {
            double scale = ldexp(1, powers[p]);
            double complex second = is_complex_type(value_types[t]) ? 4 * I : -4;
            hd_vector *v =
                vector_of(value_types[t], 2, (double complex[]){3 * scale, second * scale});
            assert_true(hd_vector_norm(e, v) == 5 * scale);
        }
        assert_true(hd_vector_norm(e, vector_of(value_types[t], 5, NULL)) == 0);
        assert_true(hd_vector_norm(e, vector_of(value_types[t], 0, NULL)) == 0);
    }
}

static void copies_between_places_and_precisions(void **state)
{
    for (size_t t = 0; t < 4; t++)
        for (unsigned ends = 0; ends < 4; ends++, sparse_tidy(state)) {
            hd_type type = value_types[t], twin = value_types[t ^ 1];
            hd_context *source = ends & 1 ? context : NULL, *target = ends & 2 ? context : NULL;
            double complex *xs = random_numbers(&seed, value_types[t | 1], N), expected[N];
            hd_vector *x = keep(hd_vector_new_on(e, source, type, N, narrowed(type, N, xs)));
            hd_vector *y = keep(hd_vector_new_on(e, target, type, N, NULL));
            hd_vector *z = keep(hd_vector_new_on(e, target, twin, N, NULL));
            hd_vector_copy(e, z, x);
            assert_near(N, numbers_of(z), xs, 0);

            hd_vector_fill(e, y, scalar_of(xs[0]));
            hd_vector_copy_part(e, y, 3, x, 10, 100);
            hd_vector_copy_part(e, y, 5, y, 3, 100);
            hd_vector_write_part(e, y, N - 2, 2, narrowed(type, 2, xs + 1));
            for (size_t i = 0; i < N; i++)
                expected[i] = xs[i >= N - 2          ? i - (N - 3)
                                 : i < 3 || i >= 105 ? 0
                                 : i < 5             ? i + 7
                                                     : i + 5];
            assert_near(N, numbers_of(y), expected, 0);
            void *part = scratch(4, hd_type_size(type));
            hd_vector_read_part(e, y, 102, 4, part);
            assert_near(4, widened(type, 4, part), expected + 102, 0);
            assert_true(hd_vector_context(x) == source && hd_vector_context(y) == target);

            hd_vector *chosen = keep(hd_vector_from_selection(e, x, 3, (int32_t[]){7, N - 1, 7}));
            assert_near(3, numbers_of(chosen), ((double complex[]){xs[7], xs[N - 1], xs[7]}), 0);
            assert_ptr_equal(hd_vector_context(chosen), source);
        }
}

/* A user event holds the queue back, so a move that waited would never return. */
static void moves_do_not_wait(void **state)
{
    (void)state;
    if (!context)
        skip();
    double complex *xs = random_numbers(&seed, HD_F64, N);
    struct model m = model_random(&seed, HD_F64, N, N, 5);
    hd_vector *up = keep(hd_vector_new(e, HD_F64, N, narrowed(HD_F64, N, xs)));
    hd_vector *down = vector_of(HD_F64, N, xs), *dropped = hd_vector_new(e, HD_F64, N, NULL);
    hd_matrix *a = matrix_of(&m, HD_F64);
    hd_matrix_move(e, a, NULL);
    hd_event *gate = keep(hd_event_new(e, context));
    hd_queue_barrier(e, queue, HD_AFTER(gate));
    hd_event *moves[] = {hd_vector_start_move(e, up, context), hd_vector_start_move(e, down, NULL),
                         hd_matrix_start_move(e, a, context),
                         hd_vector_start_move(e, dropped, context)};
    for (size_t i = 0; i < COUNT(moves); i++)
        assert_true(hd_event_status(e, keep(moves[i])) > CL_COMPLETE);
    hd_event_end(e, gate, CL_COMPLETE);
    hd_release(dropped);
    assert_near(N, widened(HD_F64, N, hd_vector_data(e, down)), xs, 0);
    hd_matrix_apply(e, a, up, down);
    assert_near(N, numbers_of(down), model_times(&m, xs), 1e-14);

    hd_context *other = keep(hd_context_new(e, 1, &device));
    hd_vector_move(e, up, other);
    assert_ptr_equal(hd_buffer_context(hd_vector_buffer(e, up)), other);
    assert_near(N, numbers_of(up), xs, 0);
}

static void refusals(void **state)
{
    (void)state;
    hd_vector *x = vector_of(HD_F64, 4, NULL), *longer = vector_of(HD_F64, 5, NULL);
    hd_vector *c = vector_of(HD_C64, 4, NULL);
    double room[4];
    assert_refused(hd_vector_new(e, HD_I32, 4, NULL), HD_ERR_TYPE, "HD_F64", "int");
    assert_refused(hd_vector_new(e, HD_F64, SIZE_MAX / 2, NULL), HD_ERR_MEMORY, "out of memory");
    assert_refused(hd_vector_dot(e, x, longer), HD_ERR_SHAPE, "4", "5");
    assert_refused(hd_vector_dot(e, x, c), HD_ERR_TYPE, "complex double");
    assert_refused(hd_vector_dot(e, x, NULL), HD_ERR_ARGUMENT, "vector is NULL");
    assert_refused(hd_vector_scale(e, x, hd_complex(1, 2)), HD_ERR_TYPE, "1+2i");
    assert_refused(hd_vector_copy(e, x, c), HD_ERR_TYPE, "complex double");
    assert_refused(hd_vector_copy(e, x, longer), HD_ERR_SHAPE, "5", "4");
    assert_refused(hd_vector_read_part(e, x, 2, 3, room), HD_ERR_SHAPE, "vector of 4");
    assert_refused((hd_vector_read_part)(e, x, 2, SIZE_MAX, room), HD_ERR_SHAPE, "vector of 4");
    assert_refused(hd_vector_write(e, x, NULL), HD_ERR_ARGUMENT, "NULL");
    assert_refused(hd_vector_from_selection(e, x, 2, (int32_t[]){0, 4}), HD_ERR_SHAPE, "index[1]");
    if (context)
        assert_refused(hd_vector_data(e, x), HD_ERR_STATE, "hd_vector_buffer");
    else
        assert_refused(hd_vector_buffer(e, x), HD_ERR_STATE, "hd_vector_data");
}

int main(void)
{
    const struct CMUnitTest tests[] = {SPARSE_TEST(algebra),
                                       SPARSE_TEST(norms_at_the_ends_of_the_range),
                                       SPARSE_TEST(copies_between_places_and_precisions),
                                       SPARSE_TEST(moves_do_not_wait), SPARSE_TEST(refusals)};
    return run_sparse_tests(tests);
}
