/* A disk that fills up, and processes that are killed: the compiler, and writers of files. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <heddle/sparse.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/cache.h"
#include "device/programs/fixture.h"

#define REPLACES __attribute__((visibility("default")))

enum { PAGE = 4096, NOT_ALLOWED = 77 };

static const char source[] = "kernel void k(global int *a) { *a = 42; }";

/* Returns the child's status. This process never loads the device, so each child starts cold. */
static int in_child(void (*work)(int), int argument)
{
    int status;
    pid_t child = start_child();
    if (child == 0) {
        work(argument);
        _exit(0);
    }
    assert_int_equal(waitpid(child, &status, 0), child);
    return status;
}

static void compute(int unused)
{
    (void)unused;
    test_open(NULL);
    assert_int_equal(evaluate(source, NULL), 42);
}

static struct hd_cache_report manage_cache(enum hd_cache_action action)
{
    struct hd_cache_report report;
    hd_cache_manage(action, NULL, &report);
    free(report.path);
    assert_int_equal(report.error, 0);
    assert_int_equal(report.damaged, 0);
    return report;
}

static void expect_next_run_to_work(void)
{
    manage_cache(HD_CACHE_VERIFY);
    assert_int_equal(in_child(compute, 0), 0);
    assert_int_equal(manage_cache(HD_CACHE_CLEAR).kernels, 1);
    assert_int_equal(count_files("cache/*"), 0);
}

static hd_error save_vector(const char *path, size_t length)
{
    hd_error e = {0};
    hd_vector *v = hd_vector_new(&e, HD_F64, length, NULL);
    double *values = hd_vector_data(&e, v);
    for (size_t i = 0; i < length; i++)
        values[i] = 1 / (1 + (double)i);
    hd_vector_save(&e, v, path);
    hd_release(v);
    return e;
}

static size_t stored_length(const char *path)
{
    hd_vector *v = hd_vector_load(&(hd_error){0}, path, HD_AS_STORED);
    size_t length = hd_vector_length(v);
    hd_release(v);
    return length;
}

/* A full disk */

/* Goes into a small disk that only this process and its children see. */
static void enter_small_disk(void)
{
    char user[32], group[32];
    snprintf(user, sizeof user, "0 %u 1", geteuid());
    snprintf(group, sizeof group, "0 %u 1", getegid());
    if (unshare(CLONE_NEWUSER | CLONE_NEWNS) != 0)
        _exit(NOT_ALLOWED);
    write_text("/proc/self/setgroups", "deny");
    write_text("/proc/self/uid_map", user);
    write_text("/proc/self/gid_map", group);
    char *here = getcwd(NULL, 0);
    if (mount("none", here, "tmpfs", 0, "size=256k,mode=700") != 0)
        _exit(NOT_ALLOWED);
    assert_int_equal(chdir(here), 0);
    free(here);
}

static void leave_free(int pages)
{
    struct statvfs disk;
    int fd = open("filler", O_WRONLY | O_CREAT | O_TRUNC, S_IRUSR | S_IWUSR);
    assert_int_equal(fstatvfs(fd, &disk), 0);
    assert_int_equal(posix_fallocate(fd, 0, ((off_t)disk.f_bavail - pages) * PAGE), 0);
    close(fd);
}

static void fill_under_the_cache(int unused)
{
    (void)unused;
    enter_small_disk();
    int pages = 0;
    for (size_t kernels = 0; !kernels; pages++) {
        leave_free(pages);
        assert_int_equal(in_child(compute, 0), 0);
        assert_int_equal(count_files("cache/*.unfinished"), 0);
        kernels = count_files("cache/*.program") * manage_cache(HD_CACHE_VERIFY).kernels;
        unlink("filler");
        expect_next_run_to_work();
    }
    assert_true(pages > 2);
}

static void fill_under_outputs(int unused)
{
    static const char *const paths[] = {"v.mtx", "v.npy", "v.txt.gz"};
    (void)unused;
    enter_small_disk();
    for (size_t i = 0; i < COUNT(paths); i++) {
        assert_int_equal(save_vector(paths[i], 1).code, 0);
        int pages = 0;
        for (hd_error e; leave_free(pages), (e = save_vector(paths[i], 2000)).code; pages++) {
            assert_contains(e.message, strerror(ENOSPC));
            assert_contains(e.message, paths[i]);
            assert_int_equal(stored_length(paths[i]), 1);
            assert_int_equal(count_files(".heddle-*"), 0);
        }
        assert_true(pages > 2 && stored_length(paths[i]) == 2000);
        unlink("filler");
    }
}

static void record_spans(int count)
{
    setenv("HEDDLE_TRACE", "trace.json", 1);
    for (int i = 0; i < count; i++)
        hd_span_end(hd_span_begin(), "step");
}

static void fill_under_a_trace(int unused)
{
    size_t size;
    (void)unused;
    enter_small_disk();
    leave_free(24);
    start_capture(STDERR_FILENO);
    int status = in_child(record_spans, 5000);
    assert_int_equal(count_occurrences(end_capture(), strerror(ENOSPC)), 1);
    assert_int_equal(status, 0);
    const char *text = read_file("trace.json", &size);
    assert_string_equal(text + size - 6, "}}\n]}\n");
}

static void capture(int unused)
{
    setenv("HEDDLE_CHECK", "capture=k", 1);
    compute(unused);
}

static void fill_under_a_capture(int unused)
{
    enter_small_disk();
    assert_int_equal(in_child(compute, unused), 0);
    int pages = 0;
    for (bool whole = false; !whole; pages++) {
        leave_free(pages);
        start_capture(STDERR_FILENO);
        in_child(capture, 0);
        const char *said = end_capture();
        whole = strstr(said, "is captured");
        assert_int_equal(count_occurrences(said, strerror(ENOSPC)), !whole);
        assert_int_equal(count_files("capture-*/replay"), whole);
    }
    assert_true(pages > 2);
}

static void on_small_disk(void (*work)(int))
{
    int status = in_child(work, 0);
    if (WIFEXITED(status) && WEXITSTATUS(status) == NOT_ALLOWED)
        skip();
    assert_int_equal(status, 0);
}

static void a_full_disk_costs_the_cache_only_its_entries(void **state)
{
    (void)state;
    on_small_disk(fill_under_the_cache);
}

static void a_full_disk_leaves_an_older_output_as_it_was(void **state)
{
    (void)state;
    on_small_disk(fill_under_outputs);
}

static void a_full_disk_ends_a_trace_after_a_whole_record(void **state)
{
    (void)state;
    on_small_disk(fill_under_a_trace);
}

static void a_full_disk_leaves_no_part_of_a_replay_script(void **state)
{
    (void)state;
    on_small_disk(fill_under_a_capture);
}

/* A writer that is killed. Its steps are the calls below, which the libraries find here. */

static int steps_left; /* 0 for no end */

static void step(void)
{
    if (--steps_left == 0)
        raise(SIGKILL);
}

/* Writes half, and leaves the caller to come back for the rest. */
REPLACES ssize_t pwrite(int fd, const void *buf, size_t n, off_t offset)
{
    struct stat status;
    bool has_name = steps_left > 0 && fstat(fd, &status) == 0 && status.st_nlink;
    if (has_name)
        step();
    return syscall(SYS_pwrite64, fd, buf, has_name && !offset ? n - n / 2 : n, offset);
}

REPLACES int renameat(int oldfd, const char *old, int newfd, const char *new)
{
    step();
    return (int)syscall(SYS_renameat, oldfd, old, newfd, new);
}

REPLACES int rename(const char *old, const char *new)
{
    return renameat(AT_FDCWD, old, AT_FDCWD, new);
}

static void compute_until(int steps)
{
    steps_left = steps;
    compute(0);
}

static void a_process_killed_in_the_cache_leaves_it_sound(void **state)
{
    (void)state;
    int steps = 1;
    size_t remains = 0;
    for (int status; (status = in_child(compute_until, steps)); steps++) {
        assert_int_equal(status, SIGKILL);
        remains += count_files("cache/*.unfinished");
        expect_next_run_to_work();
    }
    assert_true(remains >= 6); /* empty, half and whole, for the program and for its kernel */
}

static void save_until(int steps)
{
    steps_left = steps;
    save_vector("v.mtx", 2);
}

static void a_process_killed_as_it_saves_leaves_the_older_file(void **state)
{
    (void)state;
    assert_int_equal(save_vector("v.mtx", 1).code, 0);
    assert_int_equal(in_child(save_until, 1), SIGKILL);
    assert_int_equal(stored_length("v.mtx"), 1);
    assert_int_equal(save_vector("v.mtx", 3).code, 0);
    assert_int_equal(stored_length("v.mtx"), 3);
}

/* A compiler that is killed */

static int compilers_left; /* 0 for no end */

REPLACES int posix_spawn(pid_t *pid, const char *path, const posix_spawn_file_actions_t *actions,
                         const posix_spawnattr_t *attrp, char *const argv[], char *const envp[])
{
    __typeof__(posix_spawn) *spawn = dlsym(RTLD_NEXT, "posix_spawn");
    if (--compilers_left != 0)
        return spawn(pid, path, actions, attrp, argv, envp);
    /* It does its work, and is killed with half of its reply written. */
    char *doomed[] = {"sh", "-c", "\"$0\" >reply; head -c 500 reply; kill -KILL $$", argv[0], NULL};
    return spawn(pid, "/bin/sh", actions, attrp, doomed, envp);
}

static void lose_compiler(int which)
{
    int result = 0;
    hd_error e = {0};
    hd_context *context = hd_open(&e, "heddle");
    hd_buffer *buffer = hd_buffer_new(&e, context, HD_I32, 1, NULL);
    compilers_left = which;
    for (int attempt = 0; attempt < 2; attempt++) {
        hd_error_clear(&e);
        hd_kernel *k = hd_kernel_new(&e, hd_program_from_source(&e, context, source, NULL), "k");
        hd_launch(&e, hd_context_queue(context), k, HD_RANGE(1), buffer);
        hd_buffer_read(&e, hd_context_queue(context), buffer, &result);
        if (!attempt)
            assert_contains(e.message, "compiler ended without a result: Killed");
    }
    assert_string_equal(e.message, "");
    assert_int_equal(result, 42);
}

/* First the one that builds, and then the one that makes machine code for the launch. */
static void a_killed_compiler_fails_one_call(void **state)
{
    (void)state;
    for (int which = 1; which <= 2; which++) {
        assert_int_equal(in_child(lose_compiler, which), 0);
        expect_next_run_to_work();
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_folder(a_full_disk_costs_the_cache_only_its_entries),
        test_in_folder(a_full_disk_leaves_an_older_output_as_it_was),
        test_in_folder(a_full_disk_ends_a_trace_after_a_whole_record),
        test_in_folder(a_full_disk_leaves_no_part_of_a_replay_script),
        test_in_folder(a_process_killed_in_the_cache_leaves_it_sound),
        test_in_folder(a_process_killed_as_it_saves_leaves_the_older_file),
        test_in_folder(a_killed_compiler_fails_one_call),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
