/* What follows when a task fails. random_test.c makes each task of a program fail in turn. */
#include "tasks/fixture.h"

static hd_codelet *bad, *set, *add, *copy;

static void start_with(const char *settings)
{
    start("workers=2 %s", settings);
    bad = codelet_of("bad", fail_with_42, NULL);
    set = codelet_of("set", set_number, NULL);
    add = codelet_of("add", add_number, NULL);
    copy = codelet_of("copy", copy_number, NULL);
}

static void dependents_are_skipped_and_the_rest_finishes(void **state)
{
    (void)state;
    /* It is the same whether they were submitted before the failure or after. */
    for (int late = 0; late < 2; late++) {
        int64_t x = 1, y = 2, z = 3, input = 4;
        atomic_int codes[3] = {-1, -1, -1};
        char place[256];
        hd_ticket failed;
        start_with("");
        hd_data *a = variable_of(&x), *b = variable_of(&y), *c = variable_of(&z);
        hd_data *in = variable_of(&input);
        if (!late)
            hd_runtime_pause(runtime);
        snprintf(place, sizeof place, "%s:%d,", __FILE__, __LINE__ + 2);
        hd_arg on_end = HD_CALLBACK(store_code, &codes[0]);
        hd_submit(e, bad, HD_UPDATE(a), HD_READ(in), on_end, HD_TICKET(&failed));
        if (late)
            assert_refused(hd_wait_task(e, runtime, failed), 42, "no luck");
        hd_submit(e, copy, HD_WRITE(b), HD_READ(a), HD_CALLBACK(store_code, &codes[1]));
        hd_submit(e, add, HD_UPDATE(b), 10);
        hd_submit(e, copy, HD_WRITE(c), HD_READ(in), HD_CALLBACK(store_code, &codes[2]));
        hd_submit(e, add, HD_UPDATE(in), 10);
        hd_runtime_resume(runtime);
        assert_refused(hd_wait(e, runtime), 42, "task 'bad'", place, "no luck",
                       "1 failed and 2 skipped");
        assert_true(y == 2 && z == 4 && input == 14);
        assert_true(codes[0] == 42 && codes[1] == HD_ERR_SKIPPED && codes[2] == 0);
        assert_int_equal(counter("tasks_failed"), 1);
        assert_int_equal(counter("tasks_skipped"), 2);

        hd_submit(e, add, HD_UPDATE(b), 10, HD_AFTER_TASK(failed));
        assert_waits();
        assert_int_equal(y, 12);
    }
}

static void fail_with_number(hd_error *own, const hd_task *task)
{
    int number = (int)hd_task_int(own, task, 0);
    hd_fail(own, number, "number %d", number);
}

static void each_wait_reports_the_failure_that_concerns_it(void **state)
{
    (void)state;
    hd_ticket tickets[5];
    start_with("");
    hd_codelet *numbered = codelet_of("numbered", fail_with_number, NULL);
    hd_codelet *idle = codelet_of("idle", nothing, NULL);
    hd_runtime_pause(runtime);
    hd_submit(e, numbered, 1, HD_TICKET(&tickets[0]), HD_PRIORITY(-1));
    hd_submit(e, numbered, 2, HD_TICKET(&tickets[1]), HD_PRIORITY(1));
    hd_submit(e, idle, HD_AFTER_TASK(tickets[0]), HD_TICKET(&tickets[2]));
    hd_submit(e, idle, HD_AFTER_TASK(tickets[2]), HD_TICKET(&tickets[3]));
    hd_submit(e, idle, HD_TICKET(&tickets[4]));
    hd_runtime_resume(runtime);
    assert_refused(hd_wait_task(e, runtime, tickets[3]), HD_ERR_SKIPPED, "task 'idle'",
                   "was skipped", "number 1");
    assert_refused(hd_wait_task(e, runtime, tickets[1]), 2, "number 2");
    hd_wait_task(e, runtime, tickets[4]);
    assert_refused(hd_wait(e, runtime), 1, "number 1", "2 failed and 2 skipped");
    hd_wait_task(e, runtime, tickets[1]);
    assert_waits();
}

static void a_failure_passes_through_every_mode(void **state)
{
    (void)state;
    for (hd_mode mode = HD_WRITE; mode <= HD_REDUCE; mode++) {
        int64_t x = 1, y = 2;
        atomic_int ran = 0;
        start_with("");
        hd_data *a = variable_of(&x), *token = keep(hd_data_token(e, runtime));
        hd_data_set_name(e, a, "pressure");
        reduce_by_sum(a);
        hd_submit(e, bad, hd_arg_data(mode, a), HD_WRITE(token));
        hd_submit(e, copy, HD_WRITE(variable_of(&y)), HD_READ(a));
        hd_submit(e, codelet_of("count", count_up, NULL), &ran, HD_WRITE(token));
        assert_refused(hd_data_acquire(e, a, HD_READ), 42, "'pressure'", "no luck");
        hd_submit(e, set, HD_WRITE(a), 5); /* which needs nothing of the failed task */
        hd_submit(e, add, HD_UPDATE(a), 1);
        assert_refused(hd_wait(e, runtime), 42, "no luck");
        assert_true(x == 6 && y == 2 && ran == 0);
        release_kept();
    }
}

static void data_whose_first_write_failed_has_no_contents(void **state)
{
    (void)state;
    int64_t y = 0;
    start_with("");
    hd_data *failed = variable_of(NULL), *skipped = variable_of(NULL), *out = variable_of(&y);
    hd_submit(e, bad, HD_WRITE(failed));
    hd_submit(e, copy, HD_WRITE(skipped), HD_READ(failed));
    assert_refused(hd_wait(e, runtime), 42, "no luck");
    assert_refused(hd_submit(e, copy, HD_WRITE(out), HD_READ(failed)), HD_ERR_STATE, "no contents");
    assert_refused(hd_data_acquire(e, skipped, HD_READ), HD_ERR_STATE, "no contents");
    hd_submit(e, set, HD_WRITE(skipped), 3);
    hd_submit(e, copy, HD_WRITE(out), HD_READ(skipped));
    assert_waits();
    assert_int_equal(y, 3);
}

/* The runtime is paused where the outcome must not depend on how far the workers have come. */
static void lost_contents_follow_a_partition(void **state)
{
    (void)state;
    start_with("");
    hd_data *whole = vector_of(2, NULL);
    hd_submit(e, bad, HD_WRITE(whole));
    hd_data_partition(e, whole, 1, 0, 0);
    hd_data *parts[] = {hd_data_part(e, whole, 0, 0, 0), hd_data_part(e, whole, 1, 0, 0)};
    assert_refused(hd_wait(e, runtime), 42, "no luck");
    assert_refused(hd_submit(e, add, HD_UPDATE(parts[0]), 1), HD_ERR_STATE, "no contents");
    hd_runtime_pause(runtime);
    hd_submit(e, set, HD_WRITE(parts[0]), 1);
    hd_data_unpartition(e, whole);
    hd_submit(e, set, HD_UPDATE(whole), 2);
    hd_data_partition(e, whole, 1, 0, 0);
    hd_submit(e, add, HD_UPDATE(parts[1]), 1);
    hd_runtime_resume(runtime);
    hd_data_unpartition(e, whole);
    assert_waits();
    assert_memory_equal(hd_data_acquire(e, whole, HD_READ).data, ((int64_t[]){2, 3}), 16);
    hd_data_yield(whole);

    hd_data_invalidate(e, whole);
    hd_data_partition(e, whole, 1, 0, 0);
    hd_submit(e, bad, HD_ALL(HD_WRITE, 2, parts));
    hd_data_unpartition(e, whole);
    assert_refused(hd_wait(e, runtime), 42, "no luck");
    assert_refused(hd_submit(e, add, HD_UPDATE(whole), 1), HD_ERR_STATE, "no contents");
}

static bool poll_and_fail(hd_error *own, const hd_task *task)
{
    if (*hd_task_state(task))
        hd_fail(own, 9, "the line is dead");
    *hd_task_state(task) = own;
    return false;
}

static void a_poll_can_fail(void **state)
{
    (void)state;
    int64_t x = 0;
    start_with("");
    hd_codelet *polled = codelet_of("polled", nothing, NULL);
    hd_codelet_set_poll(e, polled, poll_and_fail);
    hd_data *data = variable_of(&x);
    hd_submit(e, polled, HD_UPDATE(data));
    hd_submit(e, add, HD_UPDATE(data), 1);
    assert_refused(hd_wait(e, runtime), 9, "'polled'", "dead", "1 skipped");
    assert_int_equal(x, 0);
}

static void a_launch_that_fails_skips_the_kernels_behind_it(void **state)
{
    (void)state;
    static const char *const settings[] = {"devices=@", "devices=heddle"};
    for (size_t i = 0; i < COUNT(settings); i++) {
        int64_t x[8] = {0}, y[8] = {0};
        start_with(settings[i]);
        hd_codelet *bump = kernel_codelet("bump");
        hd_data *a = vector_of(8, x), *b = vector_of(8, y);
        hd_runtime_pause(runtime);
        hd_submit(e, bump, HD_UPDATE(a), 1, HD_RANGE(8));
        hd_submit(e, bump, HD_UPDATE(a), 10, HD_RANGE(1 << 30), HD_GROUP(1 << 30));
        hd_submit(e, bump, HD_UPDATE(a), 100, HD_RANGE(8));
        hd_submit(e, bump, HD_UPDATE(b), 5, HD_RANGE(8));
        hd_runtime_resume(runtime);
        assert_refused(hd_wait(e, runtime), CL_INVALID_WORK_ITEM_SIZE, "task 'bump'", "group",
                       "1 skipped");
        assert_true(x[7] == 1 && y[7] == 5);
    }
}

static void a_wait_waits_even_after_an_error(void **state)
{
    (void)state;
    int64_t x = 0;
    hd_ticket ticket;
    start_with("");
    hd_data *data = variable_of(&x);
    hd_submit(e, add, HD_UPDATE(data), 1, HD_WORKER(0), HD_TICKET(&ticket));
    hd_submit(e, bad);
    hd_fail(e, 3, "earlier");
    hd_submit(e, add, HD_UPDATE(data), 10, HD_TICKET(&ticket));
    assert_null(hd_data_like(e, data));
    assert_null(hd_data_acquire(e, data, HD_READ).data);
    hd_wait(e, runtime);
    assert_int_equal(x, 1);
    assert_memory_equal(&ticket, &(hd_ticket){0}, sizeof ticket);
    assert_string_equal(error.message, "earlier");
    hd_error_clear(e);
}

static void scribble(hd_error *own, const hd_task *task)
{
    hd_view x = hd_task_view(own, task, 1);
    ((int64_t *)x.data)[x.stride] += hd_task_int(own, task, 2);
}

static void under_checks_a_write_through_read_fails_its_own_task(void **state)
{
    (void)state;
    static const char *const words[] = {"races,capture=k", "0", "all", "barriers, Memory"};
    for (size_t i = 0; i < COUNT(words); i++) {
        int64_t x[] = {1, 2, 3, 4, 5, 6}, y = 0, z = 0;
        setenv("HEDDLE_CHECK", words[i], true);
        start_with("");
        unsetenv("HEDDLE_CHECK");
        hd_codelet *scribbler = codelet_of("scribble", scribble, NULL);
        hd_data *matrix = keep(hd_data_matrix(e, runtime, HD_I64, 2, 2, 3, x));
        hd_data *a = variable_of(&y), *b = variable_of(&z);
        hd_submit(e, scribbler, HD_WRITE(a), HD_READ(matrix), 0);
        assert_waits();
        hd_submit(e, copy, HD_WRITE(b), HD_READ(matrix));
        hd_submit(e, scribbler, HD_WRITE(a), HD_READ(matrix), 10);
        if (i < 2)
            assert_waits();
        else
            assert_refused(hd_wait(e, runtime), HD_ERR_ARGUMENT, "task 'scribble'",
                           "argument 1, which it declared HD_READ");
        assert_int_equal(x[3], i < 2 ? 14 : 4);
        assert_int_equal(z, 1);
    }
}

static void a_write_through_read_also_fails_the_process(void **state)
{
    (void)state;
    setenv("ASAN_OPTIONS", "exitcode=3", true); /* or their findings would give 1 too */
    setenv("UBSAN_OPTIONS", "exitcode=3", true);
    assert_int_equal(host_run_self("scribble"), EXIT_FAILURE);
}

static void under_checks_a_kernel_cannot_write_through_read(void **state)
{
    (void)state;
    static const char *const settings[] = {"devices=heddle", "devices=heddle:discrete"};
    for (size_t i = 0; i < COUNT(settings); i++) {
        int64_t x[8] = {0};
        start_with(settings[i]);
        hd_codelet *bump = kernel_codelet("bump");
        hd_data *data = vector_of(8, x);
        for (int round = 0; round < 3; round++) {
            hd_submit(e, bump, HD_READ(data), 100, HD_RANGE(8));
            hd_submit(e, bump, HD_UPDATE(data), 1, HD_RANGE(8));
        }
        assert_waits();
        assert_int_equal(x[7], 3);
    }
}

/* The device reads the variable once, so this needs a new process. */
static void a_kernel_that_writes_through_read_fails_the_process(void **state)
{
    (void)state;
    setenv("ASAN_OPTIONS", "exitcode=3", true);
    setenv("UBSAN_OPTIONS", "exitcode=3", true);
    setenv("HEDDLE_CHECK", "memory", true);
    int status = host_run_self("kernel");
    unsetenv("HEDDLE_CHECK");
    assert_int_equal(status, EXIT_FAILURE);
}

int main(int argc, char **argv)
{
    if (argc > 1 && !strcmp(argv[1], "kernel")) {
        const struct CMUnitTest alone[] = {
            HOST_TEST(under_checks_a_kernel_cannot_write_through_read)};
        return run_host_tests(1, argv, alone, host_open) ? 2 : EXIT_SUCCESS;
    }
    if (argc > 1 && !strcmp(argv[1], "scribble")) {
        const struct CMUnitTest alone[] = {
            HOST_TEST(under_checks_a_write_through_read_fails_its_own_task)};
        return run_host_tests(1, argv, alone, host_open) ? 2 : EXIT_SUCCESS;
    }
    const struct CMUnitTest tests[] = {
        HOST_TEST(dependents_are_skipped_and_the_rest_finishes),
        HOST_TEST(each_wait_reports_the_failure_that_concerns_it),
        HOST_TEST(a_failure_passes_through_every_mode),
        HOST_TEST(data_whose_first_write_failed_has_no_contents),
        HOST_TEST(lost_contents_follow_a_partition),
        HOST_TEST(a_poll_can_fail),
        HOST_TEST(a_write_through_read_also_fails_the_process),
        HOST_TEST(a_kernel_that_writes_through_read_fails_the_process),
        HOST_TEST(a_launch_that_fails_skips_the_kernels_behind_it),
        HOST_TEST(a_wait_waits_even_after_an_error),
    };
    return run_host_tests(argc, argv, tests, host_open);
}
