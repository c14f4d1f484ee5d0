/* The libraries refuse a call beyond a stated limit for that reason, in a process with little
 * memory and time. The arrays are far shorter than their counts say, so they must not be read
 * either. */
#include <heddle/sparse.h>
#include <heddle/tasks.h>
#include <sys/resource.h>

#include "device/programs/fixture.h"

static hd_error error, *const e = &error;

#define refused(cause, call)                                                                       \
    ({                                                                                             \
        call;                                                                                      \
        assert_contains(e->message, cause);                                                        \
        hd_error_clear(e);                                                                         \
    })

static void on_the_device(void **state)
{
    (void)state;
    hd_context *context = hd_open(e, "heddle");
    if (HD_CAPPED)
        assert_in_range(
            hd_device_number(e, hd_context_device(context, 0), CL_DEVICE_GLOBAL_MEM_SIZE), 1,
            768 << 20);
    hd_program *program = hd_program_from_source(e, context, "kernel void k() {}", NULL);
    hd_kernel *k = hd_kernel_new(e, program, "k");
    refused("2^63 work-items",
            hd_launch(e, hd_context_queue(context), k, HD_RANGE(1L << 32, 1L << 31)));
    refused("not from 1 to 32768",
            hd_image_new(e, context, CL_RGBA, CL_FLOAT, 32769, 4096, 0, NULL));
    refused("not from 1 to 2048",
            hd_image_new(e, context, CL_R, CL_UNORM_INT8, 1024, 1024, 2049, NULL));
    refused("allocates at most", hd_svm_new(e, context, HD_F64, 1L << 50, NULL));
    refused("the limit is 268435456", hd_program_from_source(e, context,
                                                             "global char a[1 << 30] = {1};"
                                                             "kernel void k(int i) { a[i]++; }",
                                                             "-cl-std=CL3.0"));
    hd_release(k);
    hd_release(program);
    hd_release(context);
}

static void nothing(hd_error *unused, const hd_task *task)
{
    (void)unused, (void)task;
}

static void in_tasks(void **state)
{
    (void)state;
    hd_runtime *runtime = hd_runtime_new(e, "workers=1 devices=none");
    hd_codelet *codelet = hd_codelet_new(e, runtime, "nothing");
    hd_codelet_set_function(e, codelet, nothing);
    hd_data *data = hd_data_vector(e, runtime, HD_U8, 1L << 32, NULL);
    refused("at most 4194304 parts", hd_data_partition(e, data, 1000, 0, 0));
    refused("at most 16777216 arguments", hd_submit(e, codelet, HD_ALL(HD_READ, 1 << 30, &data)));
    refused("at most 1073741824 bytes",
            hd_submit(e, codelet, hd_arg_value(HD_BYTES, "", 1L << 31)));
    hd_release(data);
    hd_release(codelet);
    hd_release(runtime);
}

static void making_matrices(void **state)
{
    (void)state;
    const size_t many = 1L << 31;
    const int32_t index[2] = {0};
    const double value[] = {1};
    refused("2147483647", hd_matrix_from_csr(e, HD_F64, many, 1, (int64_t[]){0}, index, value));
    refused("2147483647", hd_matrix_from_triplets(e, HD_F64, 1, many, 1, index, index, value));
    refused("2147483647",
            hd_matrix_from_bsr(e, HD_F64, many / 4, 1, 4, (int64_t[]){0}, index, value));
    refused("2147483647", (hd_matrix_from_ell)(e, HD_F64, many, 1, 1, index, value));
    refused("2147483647", hd_matrix_from_dia(e, HD_F64, many, many, 1, index, value));
    refused("2147483647", (hd_matrix_from_dense)(e, HD_F64, many, 1, value));
    refused("2147483647",
            hd_matrix_from_stencil(e, HD_F64, 2, (size_t[]){many / 2, 2}, 1, index, value));
}

static void using_matrices(void **state)
{
    (void)state;
    enum { ROWS = 100000 };
    static int32_t first[ROWS], each[ROWS];
    static double ones[ROWS];
    for (int32_t i = 0; i < ROWS; i++)
        each[i] = i, ones[i] = 1;
    hd_matrix *row = hd_matrix_from_triplets(e, HD_F64, ROWS, ROWS, ROWS, first, each, ones);
    refused("would store", hd_matrix_set_format(e, row, "format=ell"));
    refused("would store", hd_matrix_set_format(e, row, "format=dia"));
    refused("would store", hd_matrix_set_format(e, row, "format=dense"));

    hd_matrix *a = hd_matrix_from_triplets(e, HD_F64, ROWS, ROWS, ROWS, each, each, ones);
    hd_vector *v = hd_vector_new(e, HD_F64, ROWS, ones);
    hd_solver *solver = hd_solver_new(e, a, "method=deflated_cg preconditioner=amg");
    refused("limit of 256", hd_solver_set_deflation(e, solver, 257, &v));
    refused("at most 64", hd_solver_set_near_null_space(e, solver, 1, 65, &v));
    refused("at most 31", hd_solver_set_hierarchy(e, solver, 32, &a, NULL, NULL));
    refused("from 1 to 32", hd_matrix_eigenpairs(e, a, NULL, 33, &(hd_scalar){0}, NULL));
    hd_solver *dense = hd_solver_new(e, a, "method=lu");
    refused("too many for LAPACK", hd_solver_prepare(e, dense));
    void *made[] = {row, a, v, solver, dense};
    for (size_t i = 0; i < COUNT(made); i++)
        hd_release(made[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(on_the_device),
        cmocka_unit_test(in_tasks),
        cmocka_unit_test(making_matrices),
        cmocka_unit_test(using_matrices),
    };
    /* A sanitizer has already taken more address space. */
    if (HD_CAPPED && (setrlimit(RLIMIT_AS, &(struct rlimit){1 << 30, 1 << 30}) != 0 ||
                      setrlimit(RLIMIT_CPU, &(struct rlimit){2, 2}) != 0))
        return 1;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
