/* The macros that check the type and length of the caller's values. */
#include "sparse/support/sparse.h"

static const int64_t start[] = {0, 1, 2};
static const int32_t along[] = {0, 1};

#define assert_not_float(call) assert_refused(call, HD_ERR_TYPE, "of double", "to float")
#define assert_too_short(call) assert_refused(call, HD_ERR_SHAPE, "array only 1")

static void another_type(void **state)
{
    (void)state;
    float f[8] = {0};
    hd_vector *v = keep(hd_vector_new(e, HD_F64, 2, NULL));
    hd_matrix *a = keep(hd_matrix_from_csr(e, HD_F64, 2, 2, start, along, (double[]){1, 2}));
    assert_not_float(hd_vector_new(e, HD_F64, 2, (float[]){1, 2, 3, 4}));
    assert_not_float(hd_vector_new_on(e, NULL, HD_F64, 2, f));
    assert_not_float(hd_vector_read(e, v, f));
    assert_not_float(hd_vector_write(e, v, f));
    assert_not_float(hd_vector_read_part(e, v, 0, 1, f));
    assert_not_float(hd_vector_write_part(e, v, 0, 1, f));
    assert_not_float(hd_matrix_from_csr(e, HD_F64, 2, 2, start, along, f));
    assert_not_float(hd_matrix_from_triplets(e, HD_F64, 2, 2, 2, along, along, f));
    assert_not_float(hd_matrix_from_bsr(e, HD_F64, 2, 2, 1, start, along, f));
    assert_not_float(hd_matrix_from_ell(e, HD_F64, 2, 2, 1, along, f));
    assert_not_float(hd_matrix_from_dia(e, HD_F64, 2, 2, 1, along, f));
    assert_not_float(hd_matrix_from_dense(e, HD_F64, 2, 2, f));
    assert_not_float(hd_matrix_from_stencil(e, HD_F64, 1, (size_t[]){2}, 2, along, f));
    assert_not_float(hd_matrix_set_values(e, a, f));
    assert_not_float(hd_matrix_get_csr(e, a, NULL, NULL, f));
    assert_not_float(hd_matrix_get_triplets(e, a, NULL, NULL, f));
    assert_not_float(hd_matrix_get_dense(e, a, f));
}

static void too_short(void **state)
{
    (void)state;
    double one[1] = {0};
    hd_vector *v = keep(hd_vector_new(e, HD_F64, 2, NULL));
    hd_matrix *a = keep(hd_matrix_from_csr(e, HD_F64, 2, 2, start, along, (double[]){1, 2}));
    assert_too_short(hd_vector_new(e, HD_F64, 2, one));
    assert_too_short(hd_vector_read(e, v, one));
    assert_too_short(hd_vector_write_part(e, v, 0, 2, one));
    assert_too_short(hd_matrix_from_triplets(e, HD_F64, 2, 2, 2, along, along, one));
    assert_too_short(hd_matrix_from_ell(e, HD_F64, 2, 2, 1, along, one));
    assert_too_short(hd_matrix_from_dense(e, HD_F64, 1, 2, one));
    assert_too_short(hd_matrix_get_csr(e, a, NULL, NULL, one));
    assert_too_short(hd_matrix_get_dense(e, a, one));
    hd_vector_read_part(e, v, 1, 1, one);
}

static void complex_values(void **state)
{
    (void)state;
    double complex z[1];
    float complex narrow[2];
    hd_vector *v = keep(hd_vector_new(e, HD_C64, 1, (double[]){3, 4}));
    hd_vector_read(e, v, z);
    assert_true(z[0] == 3 + 4 * I);
    assert_refused(hd_vector_read(e, v, narrow), HD_ERR_TYPE, "to complex float");
    assert_refused(hd_vector_new(e, HD_F64, 1, z), HD_ERR_TYPE, "of double", "to complex double");
    const double parts[] = {1, 2, 3};
    assert_refused(hd_vector_new(e, HD_C64, 2, parts), HD_ERR_SHAPE, "only 1");
}

static void what_still_passes(void **state)
{
    (void)state;
    double values[] = {1, 2, 3}, *at = values, got[4];
    hd_error *errors = e;
    size_t length = 2;
    hd_type type = HD_F64;
    hd_vector *v = keep(hd_vector_new(errors++, type++, length++, at++));
    assert_true(errors == e + 1 && type == HD_C32 && length == 3 && at == values + 1);
    assert_int_equal(hd_vector_length(v), 2);
    hd_matrix_get_dense(e, keep(hd_matrix_from_csr(e, HD_F64, 2, 2, start, along, at++)), got);
    assert_true(at == values + 2 && got[0] == 2 && got[3] == 3);

    hd_matrix *a = keep(hd_matrix_from_csr(e, HD_F64, 2, 2, (int64_t[]){0, 1, 2}, (int32_t[]){1, 0},
                                           (double[]){5, 6}));
    void (*get)(hd_error *, const hd_matrix *, void *) = hd_matrix_get_dense;
    get(e, a, got);
    assert_true(got[1] == 6 && got[2] == 5);
    int64_t bits[2];
    hd_vector_read(e, v, (void *)bits);
    assert_memory_equal(bits, values, sizeof bits);
}

int main(void)
{
    const struct CMUnitTest tests[] = {SPARSE_TEST(another_type), SPARSE_TEST(too_short),
                                       SPARSE_TEST(complex_values), SPARSE_TEST(what_still_passes)};
    return run_sparse_tests(tests);
}
