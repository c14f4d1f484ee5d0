/* Starting and stopping, and what a runtime shows of its work. */
#include "tasks/fixture.h"

#include <glob.h>
#include <malloc.h>
#include <pthread.h>
#include <unistd.h>

static size_t count_files(const char *pattern)
{
    glob_t found;
    assert_int_equal(glob(pattern, GLOB_NOSORT, NULL, &found), 0);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

/* A thread lingers in /proc for a moment after it has been joined. */
static void assert_threads_fall_to(size_t count)
{
    for (int i = 0; i < 60000 && count_files("/proc/self/task/*") > count; i++)
        sleep_milliseconds(1);
    assert_in_range(count_files("/proc/self/task/*"), 1, count);
}

/* Starting and stopping */

/* The turn chooses the order of release, and whether tasks are then pending, paused or failed. */
static void start_and_stop(int turn)
{
    static const char *const settings[] = {"workers=1", "workers=2", "workers=3 pending=2",
                                           "workers=2 policy=finish", "workers=1 policy=steal"};
    char text[128];
    int64_t x = 0;
    snprintf(text, sizeof text, "models=off %s devices=%s", settings[turn % 5],
             turn % 25 == 4   ? "heddle:discrete"
             : turn % 25 == 1 ? "heddle"
                              : "none");
    hd_runtime *own = hd_runtime_new(e, text);
    hd_codelet *append = hd_codelet_new(e, own, "append");
    hd_data *data = hd_data_variable(e, own, HD_I64, &x);
    hd_codelet_set_function(e, append, append_digit);
    if (turn % 7 == 0)
        hd_runtime_pause(own);
    for (int digit = 1; digit <= 3; digit++)
        hd_submit(e, append, HD_UPDATE(data), digit);
    if (turn % 11 == 0)
        hd_submit(e, append, HD_UPDATE(data), 0.5, HD_TICKET(&(hd_ticket){0}));
    void *objects[] = {own, append, data};
    for (int i = 0; i < 3; i++) {
        void *object = objects[(turn + (turn % 2 ? i : 3 - i)) % 3];
        hd_release(object);
        if (object == own && x != 123)
            hd_fail(e, 1, "the release in turn %d did not wait", turn);
    }
}

static void *take_turns(void *unused)
{
    for (int turn = 0; turn < 1000; turn++)
        start_and_stop(turn);
    return unused;
}

/* In a thread, at whose end malloc empties its cache, which would count as in use. */
static void start_and_stop_many(void)
{
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, take_turns, NULL), 0);
    pthread_join(thread, NULL);
    assert_clear();
}

static void a_thousand_runtimes_leave_nothing(void **state)
{
    (void)state;
    enum { SLACK = 24000 }; /* which is less than the smallest block for each */
    start_and_stop_many();  /* the device keeps the memory of its latest objects */
    size_t threads = count_files("/proc/self/task/*"), files = count_files("/proc/self/fd/*");
    size_t bytes = mallinfo2().uordblks;
    start_and_stop_many();
    assert_in_range(mallinfo2().uordblks, 0, bytes + SLACK);
    assert_threads_fall_to(threads);
    assert_int_equal(count_files("/proc/self/fd/*"), files);
}

static void release_all(hd_error *own, const hd_task *task)
{
    await_gate(own, task);
    for (size_t i = 2; i < hd_task_count(task); i++)
        hd_release(hd_task_pointer(own, task, i));
}

static void a_task_may_drop_the_last_reference(void **state)
{
    (void)state;
    static atomic_int gate;
    size_t threads = count_files("/proc/self/task/*");
    hd_runtime *own = hd_runtime_new(e, "workers=2 devices=none");
    hd_codelet *codelet = hd_codelet_new(e, own, "release");
    hd_codelet_set_function(e, codelet, release_all);
    hd_submit(e, codelet, &gate, 1, codelet, own);
    assert_clear();
    gate = 1;
    assert_threads_fall_to(threads);
}

static void by_default_kernels_run_on_heddles_device(void **state)
{
    (void)state;
    int64_t x = 1;
    runtime = keep(hd_runtime_new(e, NULL));
    hd_codelet *bump = kernel_codelet("bump");
    hd_submit(e, bump, HD_UPDATE(variable_of(&x)), 2, HD_RANGE(1));
    assert_waits();
    assert_int_equal(x, 3);
    assert_string_equal(hd_codelet_name(bump), "bump");
    assert_ptr_equal(hd_runtime_device(runtime, 0), device);
}

/* Extending */

static struct {
    hd_task *task;
    hd_view view, scratch;
    int64_t stride;
    hd_error error;
} asked;

static void push_and_ask(void *state, hd_task *task)
{
    (void)state;
    asked.task = task;
    asked.view = hd_task_view(&asked.error, task, 0);
    asked.stride = hd_task_int(&asked.error, task, 1);
    asked.scratch = hd_task_view(&asked.error, task, 2);
    hd_task_packed_size(&asked.error, task, 0);
}

static hd_task *pop_asked(void *state, size_t worker)
{
    (void)state, (void)worker;
    return asked.task;
}

static void a_policy_can_ask_about_arguments(void **state)
{
    (void)state;
    int64_t x[8] = {0};
    runtime = keep(hd_runtime_from_policy(e, "workers=2 devices=none models=off",
                                          &(hd_policy){push_and_ask, pop_asked, {0}}, NULL));
    hd_data *data = keep(hd_data_matrix(e, runtime, HD_I64, 3, 2, 5, x));
    hd_submit(e, codelet_of("add", add_number, NULL), HD_UPDATE(data), HD_STRIDE(data),
              HD_SCRATCH(HD_F32, 9));
    assert_waits();
    assert_true(asked.view.rows == 3 && asked.view.cols == 2 && asked.stride == 5);
    assert_true(!asked.view.data && !asked.scratch.data && asked.scratch.rows == 9);
    assert_int_equal(asked.error.code, HD_ERR_STATE);
    assert_int_equal(x[7], 5);
}

/* Seeing it */

static size_t count_in(const char *text, const char *word)
{
    size_t count = 0;
    for (; (text = strstr(text, word)); text++)
        count++;
    return count;
}

static void the_graph_has_each_dependency(void **state)
{
    (void)state;
    assert_int_equal(chdir(folder), 0);
    start("workers=2 graph=graph.dot");
    hd_data *a = variable_of(NULL);
    hd_codelet *idle = codelet_of("idle", nothing, NULL);
    hd_ticket ticket;
    hd_submit_at(e, "a\\b.c", 7, codelet_of("say \"<&>\"\n\xff", nothing, NULL),
                 HD_ARGS(HD_WRITE(a)));
    assert_waits(); /* tasks that have ended are still shown as predecessors */
    assert_int_equal(count_in(text_of("graph.dot"), "}"), 1);
    hd_submit_at(e, NULL, 0, idle, HD_ARGS(HD_READ(a), HD_TICKET(&ticket)));
    hd_submit_at(e, NULL, 0, idle, HD_ARGS(HD_READ(a)));
    hd_submit_at(e, NULL, 0, idle, HD_ARGS(HD_UPDATE(a)));
    hd_submit_at(e, NULL, 0, idle, HD_ARGS(HD_AFTER_TASK(ticket)));
    assert_waits();
    release_kept();
    assert_string_equal(text_of("graph.dot"),
                        "strict digraph tasks {\n  node [shape=box];\n"
                        "  t1 [label=\"say \\\"<&amp;>\\\"??\", tooltip=\"a\\\\b.c:7\"];\n"
                        "  t1 -> t2;\n  t2 [label=\"idle\"];\n"
                        "  t1 -> t3;\n  t3 [label=\"idle\"];\n"
                        "  t2 -> t4;\n  t3 -> t4;\n  t4 [label=\"idle\"];\n"
                        "  t2 -> t5;\n  t5 [label=\"idle\"];\n}\n");
    assert_int_equal(chdir("/"), 0);

    start("workers=1 graph=/dev/full");
    assert_refused(hd_wait(e, runtime), HD_ERR_FILE, "graph", "No space");
}

static void registering_again_waits_for_one_release(void **state)
{
    (void)state;
    enum { TURNS = 12 };
    int64_t x[2][3] = {0};
    assert_int_equal(chdir(folder), 0);
    start("workers=2 graph=graph.dot");
    hd_codelet *add = codelet_of("add", add_number, NULL);
    hd_runtime_pause(runtime);
    for (int turn = 0; turn < TURNS; turn++) {
        hd_data *data = hd_data_matrix(e, runtime, HD_I64, turn < TURNS / 2 ? 2 : 3, 2, 3, x);
        hd_submit_at(e, NULL, 0, add, HD_ARGS(HD_UPDATE(data), 1));
        hd_release(data);
    }
    hd_runtime_resume(runtime);
    assert_waits();
    assert_int_equal(count_in(text_of("graph.dot"), "join"), TURNS - 1);
    assert_true(x[1][1] == TURNS && x[1][2] == TURNS / 2);
    assert_int_equal(chdir("/"), 0);
}

static bool at_once(hd_error *own, const hd_task *task)
{
    (void)own, (void)task;
    return true;
}

static void work_to_trace(void **state)
{
    (void)state;
    int64_t x[100] = {0};
    start("workers=2 devices=@ copies=direct");
    hd_data *data = vector_of(100, x);
    hd_codelet *kernel = codelet_of("on the device", NULL, NULL);
    hd_codelet *function = codelet_of("on the CPU", add_number, NULL);
    hd_codelet *polled = codelet_of("polled", nothing, NULL);
    hd_codelet_set_kernel(e, kernel, task_source, "bump", NULL);
    hd_codelet_set_poll(e, polled, at_once);
    hd_submit(e, polled);
    for (int i = 0; i < 5; i++)
        hd_submit(e, i % 2 ? kernel : function, HD_UPDATE(data), 1, HD_RANGE(100));
    assert_waits();
    assert_int_equal(x[99], 5);
}

static void tasks_copies_and_kernels_share_a_trace(void **state)
{
    (void)state;
    const char *path = write_file("trace.json", "");
    setenv("HEDDLE_TRACE", path, 1);
    assert_int_equal(host_run_self("work_to_trace"), 0);
    unsetenv("HEDDLE_TRACE");
    const char *text = text_of(path);
    assert_int_equal(count_in(text, "\"cat\":\"task\""), 6);
    assert_int_equal(count_in(text, "\"on the CPU\""), 3);
    assert_int_equal(count_in(text, "\"on the device\""), 2);
    assert_int_equal(count_in(text, "\"cat\":\"kernel\""), 2);
    assert_int_equal(count_in(text, "\"bytes\":800"), 4);
    assert_non_null(strstr(text, "worker 2 on "));
}

static void counters_are_listed_and_start_at_zero(void **state)
{
    (void)state;
    size_t count = 0;
    start("workers=1 devices=@");
    for (const char *name; (name = hd_runtime_counter_name(count)); count++)
        assert_int_equal(counter(name), 0);
    assert_int_equal(count, 17);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest traced[] = {HOST_TEST(work_to_trace)};
    const struct CMUnitTest tests[] = {
        HOST_TEST(a_thousand_runtimes_leave_nothing),
        HOST_TEST(a_task_may_drop_the_last_reference),
        HOST_TEST(a_policy_can_ask_about_arguments),
        HOST_TEST(the_graph_has_each_dependency),
        HOST_TEST(registering_again_waits_for_one_release),
        HOST_TEST(tasks_copies_and_kernels_share_a_trace),
        HOST_TEST(counters_are_listed_and_start_at_zero),
        HOST_TEST(by_default_kernels_run_on_heddles_device),
    };
    if (argc > 1 && !strcmp(argv[1], traced[0].name))
        return run_host_tests(argc, argv, traced, host_open);
    return run_host_tests(argc, argv, tests, host_open);
}
