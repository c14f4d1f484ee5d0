/* Assembly and the algebra of matrices, against dense arithmetic. */
#include "sparse/support/sparse.h"

static uint64_t seed = 5;

/* Also checks that each row's columns ascend. */
static void check_entries(const hd_matrix *a, size_t rows, size_t cols, const double complex *dense)
{
    assert_clear();
    assert_true(hd_matrix_rows(a) == rows && hd_matrix_cols(a) == cols);
    hd_type type = hd_matrix_type(a);
    size_t n = hd_matrix_entries(a);
    struct model m = {rows, cols, n, n, scratch(n, 4), scratch(n, 4), NULL};
    int64_t *start = scratch(rows + 1, sizeof *start);
    void *values = scratch(n, hd_type_size(type)), *all = scratch(rows * cols, hd_type_size(type));
    hd_matrix_get_triplets(e, a, m.row, m.column, values);
    hd_matrix_get_csr(e, a, start, NULL, NULL);
    hd_matrix_get_dense(e, a, all);
    m.value = widened(type, n, values);
    assert_int_equal(start[rows], n);
    for (size_t k = 0; k < n; k++) {
        assert_in_range(k, start[m.row[k]], start[m.row[k] + 1] - 1);
        assert_true((int64_t)k == start[m.row[k]] || m.column[k - 1] < m.column[k]);
    }
    double largest = 1;
    for (size_t k = 0; k < rows * cols; k++)
        largest = fmax(largest, cabs(dense[k]));
    double tolerance = 64 * largest * epsilon_of(type);
    assert_near(rows * cols, model_dense(&m), dense, tolerance);
    assert_near(rows * cols, widened(type, rows * cols, all), dense, tolerance);
}

static void check_model(hd_matrix *a, const struct model *m)
{
    check_entries(keep(a), m->rows, m->cols, model_dense(m));
}

/* The last two are large enough for threads, and have rows too long for the simple sorts. */
static const struct shape {
    size_t rows, inner, cols, most;
} shapes[] = {{0, 0, 0, 0},   {3, 0, 2, 0},       {1, 1, 1, 3},
              {17, 9, 30, 5}, {60, 300, 40, 600}, {130, 60, 700, 70}};

static void assembly_and_new_values(void **state)
{
    for (size_t trial = 0; trial < 4 * COUNT(shapes); trial++, sparse_tidy(state)) {
        hd_type type = value_types[trial % 4];
        struct shape s = shapes[trial / 4];
        struct model m = model_random(&seed, type, s.rows, s.inner, s.most);
        int64_t *start = scratch(m.rows + 1, sizeof *start);
        for (size_t i = 0, k = 0; i < m.rows; start[++i] = (int64_t)k)
            while (k < m.entries && (size_t)m.row[k] == i)
                k++;
        hd_matrix *made[] = {matrix_of(&m, type),
                             keep(hd_matrix_from_csr(e, type, m.rows, m.cols, start, m.column,
                                                     narrowed(type, m.entries, m.value)))};
        check_model(hd_retain(made[1]), &m);
        m.value = random_numbers(&seed, type, m.entries);
        for (size_t i = 0; i < COUNT(made); i++) {
            hd_matrix_set_values(e, made[i], narrowed(type, m.entries, m.value));
            check_model(hd_retain(made[i]), &m);
        }
    }
}

static void other_arrays(void **state)
{
    (void)state;
    static const float v[] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
    check_entries(
        keep(hd_matrix_from_csr(e, HD_F32, 2, 2, (int64_t[]){0, 2, 3}, (int32_t[]){0, 1, 1}, v)), 2,
        2, (double complex[]){1, 0, 2, 3});
    check_entries(keep(hd_matrix_from_dense(e, HD_F32, 2, 3, v)), 2, 3,
                  (double complex[]){1, 2, 3, 4, 5, 6});
    check_entries(
        keep(hd_matrix_from_bsr(e, HD_F32, 1, 2, 2, (int64_t[]){0, 2}, (int32_t[]){1, 0}, v)), 2, 4,
        (double complex[]){5, 7, 6, 8, 1, 3, 2, 4});
    check_entries(keep(hd_matrix_from_ell(e, HD_F32, 2, 3, 2, (int32_t[]){2, 1, 0, -1}, v)), 2, 3,
                  (double complex[]){3, 0, 0, 2, 1, 0});
    hd_matrix *a = keep(hd_matrix_from_dia(e, HD_F32, 3, 3, 2, (int32_t[]){1, -2}, v));
    check_entries(a, 3, 3, (double complex[]){0, 0, 6, 1, 0, 0, 0, 2, 0});
    hd_matrix_set_values(e, a, v + 1);
    check_entries(a, 3, 3, (double complex[]){0, 0, 7, 2, 0, 0, 0, 3, 0});
    check_entries(keep(hd_matrix_from_conversion(e, a, HD_C64)), 3, 3,
                  (double complex[]){0, 0, 7, 2, 0, 0, 0, 3, 0});
}

static void sums_and_products(void **state)
{
    for (size_t trial = 0; trial < 4 * COUNT(shapes); trial++, sparse_tidy(state)) {
        hd_type type = value_types[trial % 4];
        struct shape s = shapes[trial / 4];
        struct model a = model_random(&seed, type, s.rows, s.inner, s.most);
        struct model b = model_random(&seed, type, s.inner, s.cols, s.most);
        struct model c = model_random(&seed, type, s.rows, s.inner, s.most / 2);
        hd_matrix *left = matrix_of(&a, type);
        double complex *of_a = model_dense(&a),
                       *product = scratch(s.rows * s.cols, sizeof *product);
        for (size_t k = 0; k < b.entries; k++)
            for (size_t i = 0; i < s.rows; i++)
                product[b.column[k] * s.rows + i] += of_a[b.row[k] * s.rows + i] * b.value[k];
        hd_matrix *made = keep(hd_matrix_from_product(e, left, matrix_of(&b, type)));
        check_entries(made, s.rows, s.cols, product);
        assert_ptr_equal(hd_matrix_context(made), context);

        double complex alpha = random_number(&seed, type), *sum = model_dense(&c);
        for (size_t i = 0; i < s.rows * s.inner; i++)
            sum[i] = alpha * of_a[i] - 2 * sum[i];
        check_entries(keep(hd_matrix_from_sum(e, hd_complex(creal(alpha), cimag(alpha)), left,
                                              hd_real(-2), matrix_of(&c, type))),
                      s.rows, s.inner, sum);
    }
}

static void transposes_scalings_and_diagonals(void **state)
{
    for (size_t trial = 0; trial < 4 * COUNT(shapes); trial++, sparse_tidy(state)) {
        hd_type type = value_types[trial % 4];
        struct shape s = shapes[trial / 4];
        struct model m = model_random(&seed, type, s.rows, s.inner, s.most);
        hd_matrix *a = matrix_of(&m, type);
        double complex *left = random_numbers(&seed, type, m.rows), *dense = model_dense(&m);
        double complex *right = random_numbers(&seed, type, m.cols);
        struct model turned = {.rows = m.cols, .cols = m.rows}, adjoint = turned;
        struct model scaled = {.rows = m.rows, .cols = m.cols};
        for (size_t k = 0; k < m.entries; k++) {
            model_add(&turned, m.column[k], m.row[k], m.value[k]);
            model_add(&adjoint, m.column[k], m.row[k], conj(m.value[k]));
            model_add(&scaled, m.row[k], m.column[k],
                      -2 * left[m.row[k]] * m.value[k] * right[m.column[k]]);
        }
        check_model(hd_matrix_from_transpose(e, a), &turned);
        check_model(hd_matrix_from_adjoint(e, a), &adjoint);
        check_model(hd_matrix_from_scaling(e, hd_real(-2), vector_of(type, m.rows, left), a,
                                           vector_of(type, m.cols, right)),
                    &scaled);

        size_t n = m.rows < m.cols ? m.rows : m.cols;
        struct model diagonal = {.rows = n, .cols = n};
        for (size_t i = 0; i < n; i++)
            model_add(&diagonal, i, i, dense[i * m.rows + i]);
        check_model(hd_matrix_from_diagonal(e, keep(hd_vector_from_diagonal(e, a))), &diagonal);
    }
}

static int32_t *shuffled(size_t count)
{
    int32_t *order = scratch(count, sizeof *order);
    for (size_t i = 0; i < count; i++) {
        size_t other = test_random_below(&seed, i + 1);
        order[i] = order[other];
        order[other] = (int32_t)i;
    }
    return order;
}

static void selections_and_bands(void **state)
{
    static const int64_t bands[][2] = {
        {INT64_MIN, 0}, {1, INT64_MAX}, {-2, 3}, {4, 2}, {INT64_MAX, INT64_MAX}};
    for (size_t trial = 0; trial < 4 * COUNT(shapes); trial++, sparse_tidy(state)) {
        hd_type type = value_types[trial % 4];
        struct shape s = shapes[trial / 4];
        struct model m = model_random(&seed, type, s.rows, s.inner, s.most);
        hd_matrix *a = matrix_of(&m, type);
        size_t rows = trial % 3 ? m.rows / 2 : m.rows, cols = trial % 3 ? m.cols * 2 / 3 : m.cols;
        int32_t *row = shuffled(m.rows), *col = shuffled(m.cols);
        double complex *dense = model_dense(&m), *chosen = scratch(rows * cols, sizeof *chosen);
        double complex *block = scratch(rows * cols, sizeof *block);
        for (size_t j = 0; j < cols; j++)
            for (size_t i = 0; i < rows; i++) {
                chosen[j * rows + i] = dense[col[j] * m.rows + row[i]];
                block[j * rows + i] = dense[(j + m.cols - cols) * m.rows + i + m.rows - rows];
            }
        check_entries(keep(hd_matrix_from_selection(e, a, rows, row, cols, col)), rows, cols,
                      chosen);
        check_entries(keep(hd_matrix_from_block(e, a, m.rows - rows, rows, m.cols - cols, cols)),
                      rows, cols, block);
        check_model(hd_matrix_from_selection(e, a, 0, NULL, 0, NULL), &m);

        const int64_t *limit = bands[trial % COUNT(bands)];
        struct model band = {.rows = m.rows, .cols = m.cols};
        for (size_t k = 0; k < m.entries; k++)
            if (m.column[k] - m.row[k] >= limit[0] && m.column[k] - m.row[k] <= limit[1])
                model_add(&band, m.row[k], m.column[k], m.value[k]);
        check_model(hd_matrix_from_band(e, a, limit[0], limit[1]), &band);
    }
}

static void refusals(void **state)
{
    (void)state;
    static const double v[] = {1, 2, 1e300};
    static const int32_t j[] = {0, 1, 2};
    assert_refused(hd_matrix_from_csr(e, HD_F64, 1, 3, (int64_t[]){1, 3}, j, v), HD_ERR_SHAPE,
                   "count from 0");
    assert_refused(hd_matrix_from_csr(e, HD_F64, 2, 3, (int64_t[]){0, 2, 1}, j, v), HD_ERR_SHAPE,
                   "row_start[2]");
    assert_refused(hd_matrix_from_csr(e, HD_F64, 1, 2, (int64_t[]){0, 3}, j, v), HD_ERR_SHAPE,
                   "column[2] is 2");
    assert_refused(hd_matrix_from_csr(e, HD_F64, 1, 3, (int64_t[]){0, 3}, j, NULL), HD_ERR_ARGUMENT,
                   "values");
    assert_refused(hd_matrix_from_csr(e, HD_F64, (size_t)1 << 31, 1, NULL, j, v), HD_ERR_SHAPE,
                   "2147483647");
    assert_refused(hd_matrix_from_triplets(e, HD_F64, 3, 3, 1, (int32_t[]){-1}, j, v), HD_ERR_SHAPE,
                   "row[0] is -1");
    assert_refused(hd_matrix_from_triplets(e, HD_I64, 3, 3, 1, j, j, v), HD_ERR_TYPE, "long");
    assert_refused((hd_matrix_from_ell)(e, HD_F64, 3, 3, SIZE_MAX, j, v), HD_ERR_MEMORY, "memory");

    hd_matrix *a = keep(hd_matrix_from_dense(e, HD_F64, 1, 3, v));
    hd_matrix *tall = keep(hd_matrix_from_transpose(e, a));
    hd_matrix *c = keep(hd_matrix_from_conversion(e, tall, HD_C64));
    assert_refused(hd_matrix_from_product(e, a, a), HD_ERR_SHAPE, "1 x 3");
    assert_refused(hd_matrix_from_product(e, a, c), HD_ERR_TYPE, "complex double");
    assert_refused(hd_matrix_from_sum(e, hd_real(1), a, hd_real(1), tall), HD_ERR_SHAPE, "3 x 1");
    assert_refused(hd_matrix_from_selection(e, a, 0, NULL, 2, (int32_t[]){1, 1}), HD_ERR_ARGUMENT,
                   "1 twice");
    assert_refused(hd_matrix_from_selection(e, a, 2, j, 0, NULL), HD_ERR_SHAPE, "rows has 1 at 1");
    assert_refused(hd_matrix_from_block(e, a, 0, 1, 2, 2), HD_ERR_SHAPE, "(0, 2)");
    assert_refused(hd_matrix_from_scaling(e, hd_real(1), vector_of(HD_F64, 3, NULL), a, NULL),
                   HD_ERR_SHAPE, "1 left");
    assert_refused(hd_matrix_from_conversion(e, a, HD_F32), HD_ERR_TYPE, "1e+300");
    assert_refused(hd_matrix_from_conversion(e, c, HD_F64), HD_ERR_TYPE, "complex");
    assert_refused(hd_matrix_from_band(e, NULL, 0, 0), HD_ERR_ARGUMENT, "NULL");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SPARSE_TEST(assembly_and_new_values), SPARSE_TEST(other_arrays),
        SPARSE_TEST(sums_and_products),       SPARSE_TEST(transposes_scalings_and_diagonals),
        SPARSE_TEST(selections_and_bands),    SPARSE_TEST(refusals)};
    return run_sparse_tests(tests);
}
