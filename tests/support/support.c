/* Checked forms of the OpenCL calls that nearly every test makes. */
#include "support/support.h"

#include <ftw.h>

cl_platform_id test_platform;
cl_device_id test_device;
cl_context test_context;
cl_command_queue test_queue;

void test_check(cl_int code, cl_int expected, const char *call, const char *file, int line)
{
    if (code == expected)
        return;
    print_error("%s gave %d, not %d\n", call, code, expected);
    _fail(file, line);
}

static cl_platform_id find_platform(const char *wanted)
{
    cl_platform_id platforms[16];
    cl_uint count = 0;
    if (clGetPlatformIDs(COUNT(platforms), platforms, &count) != CL_SUCCESS)
        count = 0;
    for (cl_uint i = 0; i < count && i < COUNT(platforms); i++) {
        char name[256];
        assert_cl(clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL));
        if (strncmp(name, wanted, strlen(wanted)) == 0)
            return platforms[i];
    }
    fail_msg("no OpenCL platform is named %s: set OCL_ICD_VENDORS to build/vendors", wanted);
    return NULL;
}

int test_open(void **state)
{
    (void)state;
    const char *peer = getenv("HEDDLE_TEST_PLATFORM");
    test_platform = find_platform(peer ? peer : "Heddle");
    assert_cl(clGetDeviceIDs(test_platform, CL_DEVICE_TYPE_CPU, 1, &test_device, NULL));
    cl_int code;
    test_context = clCreateContext(NULL, 1, &test_device, NULL, NULL, &code);
    assert_cl(code);
    test_queue = clCreateCommandQueueWithProperties(test_context, test_device, NULL, &code);
    assert_cl(code);
    return 0;
}

int test_close(void **state)
{
    (void)state;
    assert_cl(clReleaseCommandQueue(test_queue));
    assert_cl(clReleaseContext(test_context));
    return 0;
}

char *test_build_log(cl_program program)
{
    size_t size;
    assert_cl(clGetProgramBuildInfo(program, test_device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size));
    char *log = malloc(size);
    assert_non_null(log);
    assert_cl(clGetProgramBuildInfo(program, test_device, CL_PROGRAM_BUILD_LOG, size, log, NULL));
    return log;
}

cl_program test_program(const char *source, const char *options)
{
    cl_int code;
    cl_program program = clCreateProgramWithSource(test_context, 1, &source, NULL, &code);
    assert_cl(code);
    code = clBuildProgram(program, 1, &test_device, options, NULL, NULL);
    if (code != CL_SUCCESS) {
        char *log = test_build_log(program);
        fprintf(stderr, "%s\n", log);
        free(log);
        fail_msg("clBuildProgram gave %d", code);
    }
    return program;
}

cl_kernel test_kernel(const char *source, const char *name, const char *options)
{
    cl_int code;
    cl_program program = test_program(source, options);
    cl_kernel kernel = clCreateKernel(program, name, &code);
    assert_cl(code);
    assert_cl(clReleaseProgram(program));
    return kernel;
}

cl_mem test_buffer(size_t bytes, const void *initial)
{
    void *zeros = initial ? NULL : calloc(bytes, 1);
    cl_int code;
    cl_mem buffer = clCreateBuffer(test_context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, bytes,
                                   initial ? (void *)initial : zeros, &code);
    free(zeros);
    assert_cl(code);
    return buffer;
}

void test_read(cl_mem buffer, size_t bytes, void *to)
{
    assert_cl(clEnqueueReadBuffer(test_queue, buffer, CL_TRUE, 0, bytes, to, 0, NULL, NULL));
}

void test_launch(cl_kernel kernel, size_t global, size_t local)
{
    test_launch_range(kernel, 1, NULL, &global, local ? &local : NULL);
}

void test_launch_range(cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                       const size_t *global, const size_t *local)
{
    assert_cl(clEnqueueNDRangeKernel(test_queue, kernel, dimensions, offset, global, local, 0, NULL,
                                     NULL));
    assert_cl(clFinish(test_queue));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int test_remove_folder(const char *path)
{
    return nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}
