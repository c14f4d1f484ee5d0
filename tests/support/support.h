/* What tests that go through the OpenCL API share. Every function fails the running cmocka test
 * rather than return an error.
 *
 *     return cmocka_run_group_tests(tests, test_open, test_close);
 */
#ifndef HD_TESTS_SUPPORT_H
#define HD_TESTS_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "support/opencl.h"
#include "support/random.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define SOURCE(...) #__VA_ARGS__ /* kernel text without quotes, on one line */

/* assert_cl(clFinish(queue)); assert_cl_error(clFinish(NULL), CL_INVALID_COMMAND_QUEUE); */
#define assert_cl(call) assert_cl_error(call, CL_SUCCESS)
#define assert_cl_error(call, expected) test_check(call, expected, #call, __FILE__, __LINE__)
void test_check(cl_int code, cl_int expected, const char *call, const char *file, int line);

/* Valid from test_open to test_close. The queue is in-order. */
extern cl_platform_id test_platform;
extern cl_device_id test_device;
extern cl_context test_context;
extern cl_command_queue test_queue;

/* Group fixtures; `state` may be NULL. The platform must be Heddle. To try a test on another
 * runtime by hand, put the start of its name in HEDDLE_TEST_PLATFORM; ctest clears the variable. */
int test_open(void **state);
int test_close(void **state);

/* A failed build shows its log. `options` may be NULL. */
cl_program test_program(const char *source, const char *options);
cl_kernel test_kernel(const char *source, const char *name, const char *options);
char *test_build_log(cl_program program); /* to be freed */

cl_mem test_buffer(size_t bytes, const void *initial); /* copies; NULL gives zeros */
void test_read(cl_mem buffer, size_t bytes, void *to);

#define test_argument(kernel, index, lvalue)                                                       \
    assert_cl(clSetKernelArg(kernel, index, sizeof(__typeof__(lvalue)), &(lvalue)))

/* Both wait for the kernel. A `local` of 0 or NULL leaves the choice to the device. */
void test_launch(cl_kernel kernel, size_t global, size_t local);
void test_launch_range(cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                       const size_t *global, const size_t *local);

/* With all that it holds. For a teardown, so it returns 0 or -1. */
int test_remove_folder(const char *path);

#endif
