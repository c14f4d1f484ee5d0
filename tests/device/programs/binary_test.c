/* Program binaries: fresh, stored by earlier releases, damaged, and where there is no compiler. */
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/digest.h"
#include "device/programs/fixture.h"

static cl_program build_stored_source(const char *options)
{
    size_t size;
    char *source = read_file(FIXTURES "/stored.cl", &size);
    cl_program program = test_program(source, options);
    free(source);
    return program;
}

static void expect_shown_pixel(cl_program program)
{
    float pixel[] = {1, 2, 3, 0.5F};
    cl_kernel kernel = clCreateKernel(program, "show", NULL);
    cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 1, .image_height = 1};
    cl_mem image = clCreateImage(test_context, CL_MEM_COPY_HOST_PTR,
                                 &(cl_image_format){CL_RGBA, CL_FLOAT}, &shape, pixel, NULL);
    test_argument(kernel, 0, image);
    start_capture(STDOUT_FILENO);
    test_launch(kernel, 1, 1);
    assert_string_equal(end_capture(), "1.000000,2.000000,3.000000,0.500000\n");
    assert_cl(clReleaseMemObject(image));
    assert_cl(clReleaseKernel(kernel));
}

static void expect_stored_behaviour(const unsigned char *bytes, size_t size)
{
    cl_program program = program_from_binary(bytes, size);
    assert_cl(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    char names[32];
    assert_cl(clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof names, names, NULL));
    assert_string_equal(names, "k;show");
    assert_int_equal(run_kernel(program, "k"), 46);
    assert_int_equal(run_kernel(program, "k"), 47);
    expect_shown_pixel(program);
    assert_cl(clReleaseProgram(program));
}

static void expect_stored_file(const char *path)
{
    size_t size;
    char *bytes = read_file(path, &size);
    expect_stored_behaviour((unsigned char *)bytes, size);
    free(bytes);
}

static void a_binary_is_free_to_make_and_to_load(void **state)
{
    (void)state;
    size_t size, again_size;
    cl_program original = build_stored_source("-cl-std=CL3.0");
    setenv("HEDDLE_DEBUG", "cache", 1);
    start_capture(STDERR_FILENO);
    unsigned char *bytes = binary_of(original, &size);
    cl_program loaded = program_from_binary(bytes, size);
    assert_cl(clBuildProgram(loaded, 0, NULL, NULL, NULL, NULL));
    unsigned char *again = binary_of(loaded, &again_size);
    assert_int_equal(count_occurrences(end_capture(), "starting the compiler"), 0);
    unsetenv("HEDDLE_DEBUG");
    assert_int_equal(again_size, size);
    assert_memory_equal(again, bytes, size);
    expect_stored_behaviour(bytes, size);
    assert_cl(clReleaseProgram(original));
    assert_cl(clReleaseProgram(loaded));
    free(again);
    free(bytes);
}

/* Never make this file anew: it stands for what users have stored. */
static void format_1_still_opens(void **state)
{
    (void)state;
    expect_stored_file(FIXTURES "/format-1.bin");
}

/* Likewise. It is of `constant int base = 21; int twice(int x) { return 2 * x; }`. */
static void a_library_of_format_1_still_links(void **state)
{
    (void)state;
    size_t size;
    char *bytes = read_file(FIXTURES "/format-1-library.bin", &size);
    cl_program parts[] = {program_from_binary((unsigned char *)bytes, size),
                          create_program("extern constant int base; int twice(int);"
                                         "kernel void k(global int *a) { *a = twice(base); }")};
    assert_cl(clCompileProgram(parts[1], 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
    cl_program whole = clLinkProgram(test_context, 0, NULL, NULL, 2, parts, NULL, NULL, NULL);
    assert_int_equal(run_kernel(whole, "k"), 42);
    assert_cl(clReleaseProgram(parts[0]) | clReleaseProgram(parts[1]) | clReleaseProgram(whole));
    free(bytes);
}

static void expect_invalid(const unsigned char *bytes, size_t size)
{
    cl_int code, status;
    assert_null(
        clCreateProgramWithBinary(test_context, 1, &test_device, &size, &bytes, &status, &code));
    assert_cl_error(code, CL_INVALID_BINARY);
    assert_cl_error(status, CL_INVALID_BINARY);
}

static void any_damage_is_refused(void **state)
{
    (void)state;
    size_t size;
    unsigned char *bytes = (unsigned char *)read_file(FIXTURES "/format-1.bin", &size);
    for (size_t at = 0; at < size; at += at < 64 ? 1 : 101) {
        bytes[at] ^= 1 << at % 8;
        expect_invalid(bytes, size);
        bytes[at] ^= 1 << at % 8;
        expect_invalid(bytes, at ? at : size + 1);
    }
    free(bytes);
}

static void a_wrong_layout_is_refused_whatever_the_checksum(void **state)
{
    (void)state;
    enum { CHECKSUM = 2, BLOCK_SIZE = -10, PARAMETER_SIZE = 2 }; /* in numbers */
    static const uint64_t buffer[] = {1, 0, 8, CL_KERNEL_ARG_ADDRESS_GLOBAL};
    static const uint64_t sizes[][2] = {{0, 0}, {1 << 30, 8}};
    size_t size;
    cl_program program = test_program("kernel void k(global int *a) {}", NULL);
    uint64_t *numbers = (uint64_t *)binary_of(program, &size);
    uint64_t *parameter = memmem(numbers, size, buffer, sizeof buffer);
    assert_true(parameter && parameter[BLOCK_SIZE] == 8);
    for (size_t i = 0; i < COUNT(sizes); i++) {
        parameter[BLOCK_SIZE] = sizes[i][0];
        parameter[PARAMETER_SIZE] = sizes[i][1];
        numbers[CHECKSUM] = hd_checksum_of((struct hd_bytes){(char *)numbers + 24, size - 24}, 0);
        expect_invalid((unsigned char *)numbers, size);
    }
    free(numbers);
    assert_cl(clReleaseProgram(program));
}

static void save_binary(const char *path, const char *options)
{
    size_t size;
    cl_program program = build_stored_source(options);
    unsigned char *bytes = binary_of(program, &size);
    write_file(path, bytes, size);
    free(bytes);
    assert_cl(clReleaseProgram(program));
}

/* The second half of the next test, in a process that has loaded the copy. */
static int run_without_compiler(void)
{
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    test_open(NULL);
    expect_refusal("kernel void k() {}", NULL, CL_COMPILER_NOT_AVAILABLE, "HEDDLE_COMPILER=OFF");
    expect_stored_file("with-code.bin");

    size_t size;
    char *bytes = read_file("without-code.bin", &size);
    cl_program program = program_from_binary((unsigned char *)bytes, size);
    assert_cl(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    cl_mem buffer = test_buffer(sizeof(int), NULL);
    test_argument(kernel, 0, buffer);
    assert_cl_error(clEnqueueNDRangeKernel(test_queue, kernel, 1, 0, &(size_t){1}, 0, 0, 0, 0),
                    CL_OUT_OF_RESOURCES);
    _exit(0);
}

static void machine_code_runs_where_there_is_no_compiler(void **state)
{
    (void)state;
    save_binary("with-code.bin", "-cl-std=CL3.0 -cl-heddle-machine-code");
    save_binary("without-code.bin", "-cl-std=CL3.0");
    size_t size;
    char *library = read_file(DEVICE_LIBRARY, &size);
    assert_int_equal(mkdir("lib", 0700) | mkdir("vendors", 0700), 0);
    write_file("lib/copy.so", library, size);
    write_text("vendors/heddle.icd", "lib/copy.so\n");
    free(library);
    pid_t child = start_child();
    if (child == 0) {
        setenv("OCL_ICD_VENDORS", "./vendors", 1);
        execl("/proc/self/exe", "binary_test", "without-compiler", NULL);
        _exit(1);
    }
    expect_child_success(child);
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "without-compiler") == 0)
        return run_without_compiler();
    const struct CMUnitTest tests[] = {
        test_in_folder(a_binary_is_free_to_make_and_to_load),
        test_in_folder(format_1_still_opens),
        test_in_folder(a_library_of_format_1_still_links),
        test_in_folder(any_damage_is_refused),
        test_in_folder(a_wrong_layout_is_refused_whatever_the_checksum),
        test_in_folder(machine_code_runs_where_there_is_no_compiler),
    };
    return cmocka_run_group_tests(tests, test_open, test_close);
}
