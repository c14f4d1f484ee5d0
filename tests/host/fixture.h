/* What the host library's tests share. They run on the device that HEDDLE_DEVICE selects, by
 * default Heddle's, and skip what it lacks. They read no file of the source or build tree. */
#ifndef HD_TESTS_HOST_FIXTURE_H
#define HD_TESTS_HOST_FIXTURE_H

#include "support/support.h"

#include <heddle/heddle.h>

extern hd_error error, *const e;
extern hd_context *context;
extern hd_device *device;
extern hd_queue *queue;
extern bool on_heddle;
extern char folder[]; /* empty at the start, and removed at the end */

/* Runs the tests, each of which must end with no error set and no object left but those kept. The
 * program's argument may be a test's name, or --each to run each in a process of its own, so that
 * a driver's crash or hang costs only that one. */
#define HOST_TEST(function) cmocka_unit_test_teardown(function, host_tidy)
#define run_host_tests(argc, argv, tests, open)                                                    \
    host_run((argc) > 1 ? (argv)[1] : NULL, COUNT(tests), tests, open)
int host_run(const char *argument, size_t count, const struct CMUnitTest *tests,
             CMFixtureFunction open);
int host_open(void **state);
int host_close(void **state);
int host_tidy(void **state);

/* Returns the object, and releases it when the test ends. */
void *keep(void *object);
void release_kept(void); /* sooner */

/* Makes the call, checks the code and that the message has each text, and clears the error. */
#define assert_refused(call, code, ...)                                                            \
    (assert_clear(), (void)(call),                                                                 \
     host_expect(code, (const char *[]){__VA_ARGS__, NULL}, __FILE__, __LINE__))
#define assert_clear() host_expect(0, NULL, __FILE__, __LINE__)
void host_expect(int code, const char *const *texts, const char *file, int line);

#define assert_holds(buffer, array) host_compare(buffer, array, sizeof(array), __FILE__, __LINE__)
void host_compare(hd_buffer *buffer, const void *expected, size_t bytes, const char *file,
                  int line);

hd_buffer *new_buffer(hd_type type, size_t count, const void *host); /* kept */

/* Both are kept. Builds are slow on some drivers, so the second takes its kernel from one program,
 * that of kernels.c. */
hd_kernel *kernel_of(hd_program *program, const char *name);
hd_kernel *shared_kernel(const char *name);
extern const char shared_source[];

/* Skips the test if the error is HD_ERR_UNSUPPORTED, but never on Heddle's device. */
void skip_if_unsupported(void);
void skip_without_images(void);

/* Runs this program again with one argument, and returns its exit status. */
int host_run_self(char *argument);

/* Writes a file in `folder`. The path lasts until the next call but three. */
const char *write_file(const char *name, const char *text);

#endif
