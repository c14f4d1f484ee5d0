/* Opens the device under test, and checks errors and leaks. */
#include "host/fixture.h"

#include <limits.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

hd_error error, *const e = &error;
hd_context *context;
hd_device *device;
hd_queue *queue;
bool on_heddle;
char folder[] = "/tmp/heddle host-XXXXXX";

static void *kept[256];
static size_t kept_count;
static hd_program *shared_program;

int host_open(void **state)
{
    (void)state;
    const char *selector = getenv("HEDDLE_DEVICE") ?: "heddle";
    assert_non_null(mkdtemp(folder));
    context = hd_open(e, selector);
    assert_clear();
    device = hd_context_device(context, 0);
    queue = hd_context_queue(context);
    on_heddle = !strcmp(hd_platform_name(hd_device_platform(device)), "Heddle");
    print_message("On %s, %s\n", hd_platform_name(hd_device_platform(device)),
                  hd_device_name(device));
    assert_int_equal(on_heddle, !strcmp(selector, "heddle"));
    return 0;
}

int host_close(void **state)
{
    (void)state;
    hd_release(shared_program);
    hd_release(context);
    assert_int_equal(hd_live_objects(stderr), 0);
    return test_remove_folder(folder);
}

int host_run(const char *argument, size_t count, const struct CMUnitTest *tests,
             CMFixtureFunction open)
{
    enum { PATIENCE_SECONDS = 30 };
    if (!argument || strcmp(argument, "--each") != 0) {
        cmocka_set_test_filter(argument);
        return _cmocka_run_group_tests("host", tests, count, open, host_close);
    }
    int failures = 0;
    for (size_t i = 0; i < count; i++) {
        int status = -1;
        pid_t child = fork();
        if (!child) {
            alarm(PATIENCE_SECONDS);
            exit(host_run(tests[i].name, count, tests, open));
        }
        waitpid(child, &status, 0);
        if (WIFSIGNALED(status))
            print_error("[  FAILED  ] %s: %s\n", tests[i].name, strsignal(WTERMSIG(status)));
        failures += status != 0;
    }
    return failures;
}

void release_kept(void)
{
    while (kept_count)
        hd_release(kept[--kept_count]);
}

int host_tidy(void **state)
{
    (void)state;
    hd_queue_finish(e, queue);
    release_kept();
    assert_clear();
    size_t expected = 1 + (shared_program != NULL);
    if (hd_live_objects(NULL) != expected)
        assert_int_equal(hd_live_objects(stderr), expected);
    return 0;
}

void *keep(void *object)
{
    assert_true(kept_count < COUNT(kept));
    return kept[kept_count++] = object;
}

void host_expect(int code, const char *const *texts, const char *file, int line)
{
    hd_error got = error;
    hd_error_clear(e);
    bool right = got.code == code;
    for (; texts && *texts; texts++)
        right &= strstr(got.message, *texts) != NULL;
    if (right)
        return;
    print_error("expected code %d, but got %d: %s\n", code, got.code, got.message);
    _fail(file, line);
}

void host_compare(hd_buffer *buffer, const void *expected, size_t bytes, const char *file, int line)
{
    host_expect(0, NULL, file, line);
    assert_int_equal(hd_buffer_count(buffer) * hd_type_size(hd_buffer_type(buffer)), bytes);
    void *got = test_malloc(bytes);
    hd_buffer_read(e, queue, buffer, got);
    host_expect(0, NULL, file, line);
    _assert_memory_equal(got, expected, bytes, file, line);
    test_free(got);
}

hd_buffer *new_buffer(hd_type type, size_t count, const void *host)
{
    return keep(hd_buffer_new(e, context, type, count, host));
}

hd_kernel *kernel_of(hd_program *program, const char *name)
{
    hd_kernel *kernel = keep(hd_kernel_new(e, program, name));
    assert_clear();
    return kernel;
}

hd_kernel *shared_kernel(const char *name)
{
    if (!shared_program)
        shared_program = hd_program_from_source(e, context, shared_source, NULL);
    return kernel_of(shared_program, name);
}

void skip_if_unsupported(void)
{
    if (error.code == HD_ERR_UNSUPPORTED && !on_heddle) {
        hd_error_clear(e);
        skip();
    }
    assert_clear();
}

void skip_without_images(void)
{
    hd_release(hd_sampler_new(e, context, NULL));
    skip_if_unsupported();
}

int host_run_self(char *argument)
{
    char *words[] = {"/proc/self/exe", argument, NULL};
    pid_t child;
    int status;
    assert_int_equal(posix_spawn(&child, words[0], NULL, NULL, words, environ), 0);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));
    return WEXITSTATUS(status);
}

const char *write_file(const char *name, const char *text)
{
    static char paths[4][PATH_MAX];
    static size_t turn;
    char *path = paths[turn++ % COUNT(paths)];
    snprintf(path, PATH_MAX, "%s/%s", folder, name);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
    return path;
}
