/* Usage: check-driver FILE.cl | binary | mapped | released | shared | write-only
 * Runs each kernel of a file as faults.cl describes, or launches a binary three times, or makes one
 * of the host's mistakes. It fails if anything changes that a kernel must not reach. */
#include "base/files.h"
#include "support/support.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ITEMS = 64, GROUP = 16, MARGIN = 256, MARK = 0x55 };

static const char *wanted;

static void run_between_margins(cl_kernel kernel)
{
    static int zeros[ITEMS];
    _Alignas(MARGIN) char host[MARGIN + sizeof zeros + MARGIN];
    int after[ITEMS];
    memset(host, MARK, sizeof host);
    memset(host + MARGIN, 0, sizeof zeros);
    cl_mem a = clCreateBuffer(test_context, CL_MEM_USE_HOST_PTR, sizeof zeros, host + MARGIN, NULL);
    cl_mem r = clCreateBuffer(test_context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, sizeof zeros,
                              zeros, NULL);
    test_argument(kernel, 0, a);
    test_argument(kernel, 1, r);
    assert_cl(clSetKernelArg(kernel, 2, GROUP * sizeof(int), NULL));
    test_launch(kernel, ITEMS, GROUP);
    test_read(r, sizeof after, after);
    assert_memory_equal(after, zeros, sizeof after);
    for (size_t i = 0; i < MARGIN; i++)
        assert_true(host[i] == MARK && host[sizeof host - 1 - i] == MARK);
    assert_cl(clReleaseMemObject(a));
    assert_cl(clReleaseMemObject(r));
}

static void run_file(void)
{
    size_t size;
    char *source = hd_file_read(open(wanted, O_RDONLY), &size);
    assert_non_null(source);
    cl_program program =
        clCreateProgramWithSource(test_context, 1, (const char **)&source, NULL, NULL);
    cl_kernel kernels[200];
    cl_uint count;
    assert_cl(clBuildProgram(program, 0, NULL, "-cl-std=CL3.0 -w", NULL, NULL));
    assert_cl(clCreateKernelsInProgram(program, COUNT(kernels), kernels, &count));
    for (cl_uint k = 0; k < count; k++) {
        run_between_margins(kernels[k]);
        run_between_margins(kernels[k]);
        assert_cl(clReleaseKernel(kernels[k]));
    }
    assert_cl(clReleaseProgram(program));
    free(source);
}

/* Only the last launch touches what it must not. */
static void use_mapped(cl_kernel kernel, cl_mem buffer)
{
    void *read =
        clEnqueueMapBuffer(test_queue, buffer, true, CL_MAP_READ, 0, 64, 0, NULL, NULL, NULL);
    void *written =
        clEnqueueMapBuffer(test_queue, buffer, true, CL_MAP_WRITE, 192, 64, 0, NULL, NULL, NULL);
    assert_cl(clEnqueueUnmapMemObject(test_queue, buffer, written, 0, NULL, NULL));
    test_launch(kernel, GROUP, 0);
    written =
        clEnqueueMapBuffer(test_queue, buffer, true, CL_MAP_WRITE, 192, 64, 0, NULL, NULL, NULL);
    assert_cl(clEnqueueUnmapMemObject(test_queue, buffer, read, 0, NULL, NULL));
    test_launch(kernel, GROUP + 1, 0);
    assert_cl(clEnqueueUnmapMemObject(test_queue, buffer, written, 0, NULL, NULL));
}

/* The fault is not the child's. */
static void launch_and_fork(cl_kernel kernel)
{
    test_launch(kernel, 1, 0);
    assert_cl(clFinish(test_queue));
    fflush(NULL);
    pid_t child = fork();
    if (child == 0)
        exit(EXIT_SUCCESS);
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static void run_binary(void)
{
    cl_program source =
        test_program("kernel void k(global int *a) { a[0]++; }", "-g -cl-opt-disable");
    size_t size;
    assert_cl(clGetProgramInfo(source, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    unsigned char *bytes = malloc(size);
    assert_cl(clGetProgramInfo(source, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, NULL));
    cl_program program = clCreateProgramWithBinary(test_context, 1, &test_device, &size,
                                                   (const unsigned char **)&bytes, NULL, NULL);
    assert_cl(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    cl_mem buffer = test_buffer(sizeof(int), NULL);
    test_argument(kernel, 0, buffer);
    for (int i = 0; i < 3; i++)
        test_launch(kernel, 1, 1);
    assert_cl(clReleaseMemObject(buffer));
    assert_cl(clReleaseKernel(kernel));
    assert_cl(clReleaseProgram(program));
    assert_cl(clReleaseProgram(source));
    free(bytes);
}

static void run_scene(void **state)
{
    (void)state;
    if (strchr(wanted, '.') || strcmp(wanted, "binary") == 0) {
        (strchr(wanted, '.') ? run_file : run_binary)();
        return;
    }
    cl_kernel kernel = test_kernel(
        "kernel void k(global int *a) { a[32 + get_global_id(0)] = a[get_global_id(0)]; }", "k",
        NULL);
    bool write_only = strcmp(wanted, "write-only") == 0;
    cl_mem buffer = clCreateBuffer(test_context, write_only ? CL_MEM_WRITE_ONLY : 0,
                                   ITEMS * sizeof(int), NULL, NULL);
    test_argument(kernel, 0, buffer);
    if (write_only)
        launch_and_fork(kernel);
    if (strcmp(wanted, "mapped") == 0)
        use_mapped(kernel, buffer);
    assert_cl(clReleaseMemObject(buffer));
    if (strcmp(wanted, "released") == 0) {
        assert_int_equal(
            clEnqueueNDRangeKernel(test_queue, kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL),
            CL_INVALID_KERNEL_ARGS);
        assert_int_equal(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer), CL_INVALID_MEM_OBJECT);
    }
    if (strcmp(wanted, "shared") == 0) {
        int *shared = clSVMAlloc(test_context, CL_MEM_READ_WRITE, ITEMS * sizeof(int), 0);
        assert_cl(clSetKernelArgSVMPointer(kernel, 0, shared + GROUP));
        test_launch(kernel, GROUP + 1, 0);
        assert_cl(clFinish(test_queue));
        clSVMFree(test_context, shared);
    }
    assert_cl(clReleaseKernel(kernel));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(run_scene)};
    wanted = argv[argc - 1];
    return cmocka_run_group_tests(tests, test_open, test_close) ? 2 : 0;
}
