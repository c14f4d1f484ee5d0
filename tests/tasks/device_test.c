/* Kernels, device functions, and how data moves to, from and between devices. */
#include "tasks/fixture.h"

#include <pthread.h>

enum { N = 128, BYTES = N * sizeof(int64_t) };

static const char *const both_kinds[] = {"devices=@", "devices=heddle"};

/* Only Heddle's device can work in the host's memory. */
static size_t kind_count(void)
{
    return on_heddle ? COUNT(both_kinds) : 1;
}

static void assert_counts_from(const int64_t *x, size_t count, int64_t first)
{
    for (size_t i = 0; i < count; i++)
        if (x[i] != first + (int64_t)i)
            fail_msg("element %zu is %lld", i, (long long)x[i]);
}

/* Waits for the task, but unlike hd_wait leaves the devices their copies. */
#define submit_alone(...)                                                                          \
    do {                                                                                           \
        hd_ticket ticket;                                                                          \
        hd_submit(e, __VA_ARGS__, HD_TICKET(&ticket));                                             \
        hd_wait_task(e, runtime, ticket);                                                          \
        assert_clear();                                                                            \
    } while (0)

/* Kernels */

static void a_kernel_takes_every_kind_of_argument(void **state)
{
    (void)state;
    for (size_t kind = 0; kind < kind_count(); kind++) {
        int64_t x[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
        cl_long2 line = {{10, 1000}};
        start("workers=2 %s", both_kinds[kind]);
        hd_submit(e, kernel_codelet("reverse"), HD_UPDATE(keep(hd_data_token(e, runtime))),
                  HD_UPDATE(vector_of(12, x)), HD_LOCAL(HD_I64, 4), HD_SCRATCH(HD_I64, 12),
                  HD_VALUE(line), NULL, 5, HD_RANGE(8), HD_GROUP(4), HD_OFFSET(4));
        assert_waits();
        assert_memory_equal(
            x, ((int64_t[]){0, 1, 2, 3, 1075, 1065, 1055, 1045, 1115, 1105, 1095, 1085}), sizeof x);
    }
}

static void a_kernel_that_is_told_the_strides_works_in_place(void **state)
{
    (void)state;
    for (size_t kind = 0; kind < kind_count(); kind++) {
        int64_t x[2][4][5] = {0};
        start("workers=1 %s", both_kinds[kind]);
        hd_data *data = keep(hd_data_block(e, runtime, HD_I64, 2, 3, 2, 5, 20, x));
        hd_submit(e, kernel_codelet("tell_strides"), HD_WRITE(data), HD_STRIDE(data),
                  HD_LAYER_STRIDE(data), HD_RANGE(2, 3, 2));
        assert_waits();
        for (size_t n = 0; n < 40; n++)
            assert_int_equal(x[n / 20][n / 5 % 4][n % 5], n % 5 >= 2 || n / 5 % 4 == 3 ? 0
                                                          : kind                       ? 5020
                                                                                       : 2006);
    }
}

static void a_kernel_takes_many_handles(void **state)
{
    (void)state;
    enum { MANY = 40 };
    if (!on_heddle)
        skip();
    char source[4096], *end = source + sprintf(source, "kernel void weigh(global long *sum");
    for (int i = 0; i < MANY; i++)
        end += sprintf(end, ", global const long *x%d", i);
    end += sprintf(end, ") { *sum = 0");
    for (int i = 0; i < MANY; i++)
        end += sprintf(end, " + %d * *x%d", i, i);
    strcpy(end, "; }");
    for (size_t kind = 0; kind < kind_count(); kind++) {
        int64_t x[MANY], sum = 0;
        hd_data *terms[MANY];
        start("workers=1 %s", both_kinds[kind]);
        for (int i = 0; i < MANY; i++) {
            x[i] = i;
            terms[i] = variable_of(&x[i]);
        }
        hd_submit(e, codelet_of("weigh", NULL, source), HD_WRITE(variable_of(&sum)),
                  HD_ALL(HD_READ, MANY, terms), HD_RANGE(1));
        assert_waits();
        assert_int_equal(sum, (MANY - 1) * MANY * (2 * MANY - 1) / 6);
    }
}

static void heddles_device_needs_no_copies(void **state)
{
    (void)state;
    enum { LARGE = 1 << 18 }; /* enough to be given all of the cores */
    if (!on_heddle)
        skip();
    for (int workers = 1; workers <= 3; workers++) {
        static int64_t x[LARGE];
        start("workers=%d devices=heddle", workers);
        hd_data *data = vector_of(LARGE, x);
        hd_codelet *bump = kernel_codelet("bump");
        hd_submit(e, kernel_codelet("ramp"), HD_WRITE(data), workers, HD_RANGE(LARGE));
        hd_data_partition(e, data, LARGE / 4, 0, 0);
        for (size_t i = 0; i < 12; i++)
            hd_submit(e, bump, HD_UPDATE(hd_data_part(e, data, i % 4, 0, 0)), 10,
                      HD_RANGE(LARGE / 4));
        assert_waits();
        assert_counts_from(x, LARGE, workers + 30);
        assert_int_equal(hd_runtime_worker_count(runtime), workers);
        assert_int_equal(counter("bytes_to_devices") + counter("allocations"), 0);
    }
}

static void a_function_runs_where_the_kernel_cannot(void **state)
{
    (void)state;
    int64_t x[N] = {0};
    start("workers=1 devices=@ device_memory=%d", BYTES - 1);
    hd_codelet *both = codelet_of("bump", add_number, task_source);
    hd_data *large = vector_of(N, x), *small = variable_of(NULL);
    hd_submit(e, codelet_of("zero", set_zero, NULL), HD_WRITE(small));
    for (int i = 0; i < 20; i++) {
        hd_submit(e, both, HD_UPDATE(large), 1, HD_RANGE(N));
        hd_submit(e, both, HD_UPDATE(small), 1); /* with no range */
    }
    assert_waits();
    assert_int_equal(x[N - 1], 20);
    assert_int_equal(counter("tasks_on_devices"), 0);
    assert_refused(hd_submit(e, kernel_codelet("bump"), HD_UPDATE(large), 1, HD_RANGE(N)),
                   HD_ERR_MEMORY, "needs 1024 bytes", "has 1023");
    assert_refused(hd_submit(e, both, HD_UPDATE(large), 1, HD_RANGE(N), HD_WORKER(1)),
                   HD_ERR_MEMORY, "worker 1", "needs 1024 bytes", "has 1023");
}

/* Device functions */

/* (WRITE(to), READ(from), scratch, ...), as a library would: with the handles of OpenCL. */
static void copy_by_opencl(hd_error *own, const hd_task *task, hd_queue *on)
{
    static const size_t route[] = {1, 2, 0};
    for (size_t i = 0; i < 2 && !own->code; i++)
        hd_error_check(
            own,
            clEnqueueCopyBuffer(hd_queue_handle(on),
                                hd_buffer_handle(hd_task_buffer(own, task, route[i])),
                                hd_buffer_handle(hd_task_buffer(own, task, route[i + 1])), 0, 0,
                                BYTES, 0, NULL, NULL),
            "clEnqueueCopyBuffer");
    if (hd_task_view(own, task, 0).data || hd_task_view(own, task, 0).rows != N)
        hd_fail(own, 1, "the view is wrong");
}

static void a_device_function_gets_the_queue_and_buffers(void **state)
{
    (void)state;
    for (size_t kind = 0; kind < kind_count(); kind++) {
        int64_t x[N];
        start("workers=2 %s", both_kinds[kind]);
        hd_codelet *copy = codelet_of("copy", NULL, NULL);
        hd_codelet_set_device_function(e, copy, copy_by_opencl);
        hd_data *from = vector_of(N, NULL);
        hd_submit(e, kernel_codelet("ramp"), HD_WRITE(from), 3, HD_RANGE(N));
        hd_submit(e, copy, HD_WRITE(vector_of(N, x)), HD_READ(from), HD_SCRATCH(HD_I64, N));
        assert_waits();
        assert_counts_from(x, N, 3);
        hd_submit(e, copy, HD_UPDATE(from), 1.5, HD_SCRATCH(HD_I64, N));
        assert_refused(hd_wait(e, runtime), HD_ERR_TYPE, "argument 1 is read as a buffer");
    }
}

/* (cl_event, atomic_int *, ...): holds the queue until the event ends. */
static void block_queue(hd_error *own, const hd_task *task, hd_queue *on)
{
    cl_event gate = hd_task_pointer(own, task, 0);
    hd_error_check(own, clEnqueueBarrierWithWaitList(hd_queue_handle(on), 1, &gate, NULL),
                   "clEnqueueBarrierWithWaitList");
    ++*(atomic_int *)hd_task_pointer(own, task, 1);
}

static void await_counter(const char *name, uint64_t least)
{
    for (int i = 0; i < 60000 && counter(name) < least; i++)
        sleep_milliseconds(1);
    assert_int_equal(counter(name), least);
}

static void copies_and_launches_go_on_while_a_task_runs(void **state)
{
    (void)state;
    int64_t x[N] = {0};
    atomic_int queued = 0;
    start("workers=1 devices=@");
    cl_event gate = clCreateUserEvent(hd_context_handle(hd_runtime_context(runtime, 1)), NULL);
    hd_codelet *block = codelet_of("block", NULL, NULL), *bump = kernel_codelet("bump");
    hd_codelet_set_device_function(e, block, block_queue);
    hd_data *token = keep(hd_data_token(e, runtime));
    hd_runtime_pause(runtime);
    for (int i = 0; i < 3; i++)
        hd_submit(e, block, gate, &queued, HD_UPDATE(token));
    hd_runtime_resume(runtime);
    assert_true(await_count(&queued, 3));
    hd_submit(e, bump, HD_UPDATE(vector_of(N, x)), 4, HD_RANGE(N));
    await_counter("bytes_to_devices", BYTES);
    assert_int_equal(counter("tasks_on_devices"), 0);
    assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_waits();
    assert_cl(clReleaseEvent(gate));
    assert_int_equal(x[N - 1], 4);
}

/* Coherence */

/* On a GPU, brief kernels in a row end together. Readers on the host cut into the rows. */
static void long_chains_end_in_order(void **state)
{
    (void)state;
    enum { TASKS = 3000, GAP = 97 };
    int64_t x[N] = {0}, y[N] = {0};
    start("devices=@");
    hd_codelet *bump = kernel_codelet("bump"), *add = kernel_codelet("add");
    hd_data *counts = vector_of(N, x), *sums = vector_of(N, y);
    for (int t = 0; t < TASKS; t++) {
        hd_submit(e, bump, HD_UPDATE(counts), 1, HD_RANGE(N));
        hd_submit(e, add, HD_UPDATE(sums), HD_READ(counts), HD_RANGE(N));
        if (t % GAP == 0) {
            hd_data_acquire(e, sums, HD_READ);
            assert_int_equal(y[N - 1], (t + 1) * (t + 2) / 2);
            hd_data_yield(sums);
        }
    }
    assert_waits();
    assert_int_equal(x[0], TASKS);
    assert_int_equal(y[0], TASKS * (TASKS + 1) / 2);
}

static void assert_moved(uint64_t to, uint64_t from, uint64_t between)
{
    assert_clear();
    assert_int_equal(counter("bytes_to_devices"), to * BYTES);
    assert_int_equal(counter("bytes_from_devices"), from * BYTES);
    assert_int_equal(counter("bytes_between_devices"), between * BYTES);
}

static void data_moves_only_when_it_must(void **state)
{
    (void)state;
    int64_t x[N], y[N] = {0};
    start("workers=1 devices=@+@");
    hd_data *a = vector_of(N, x), *b = vector_of(N, y);
    hd_codelet *add = kernel_codelet("add"), *bump = kernel_codelet("bump");
    assert_int_equal(counter("allocations"), 0);
    submit_alone(kernel_codelet("ramp"), HD_WRITE(a), 0, HD_RANGE(N), HD_WORKER(1));
    submit_alone(bump, HD_UPDATE(a), 1, HD_RANGE(N), HD_WORKER(1));
    assert_moved(0, 0, 0);
    assert_int_equal(counter("allocations"), 1);

    submit_alone(add, HD_UPDATE(b), HD_READ(a), HD_RANGE(N), HD_WORKER(2));
    assert_moved(1, 0, 1);
    hd_data_acquire(e, a, HD_READ);
    assert_counts_from(x, N, 1);
    hd_data_yield(a);
    assert_moved(1, 1, 1);
    submit_alone(bump, HD_UPDATE(a), 1, HD_RANGE(N), HD_WORKER(2)); /* still valid there */
    assert_moved(1, 1, 1);
    submit_alone(bump, HD_UPDATE(a), 1, HD_RANGE(N), HD_WORKER(1)); /* but no longer here */
    assert_moved(1, 1, 2);
    hd_wait(e, runtime);
    assert_moved(1, 3, 2);
    assert_counts_from(x, N, 3);
    assert_counts_from(y, N, 1);
    assert_int_equal(counter("tasks_on_devices"), 5);
}

static void data_crosses_platforms_by_the_host(void **state)
{
    (void)state;
    if (on_heddle)
        skip();
    int64_t x[N];
    start("workers=1 devices=@+heddle:discrete");
    hd_data *data = vector_of(N, x);
    submit_alone(kernel_codelet("ramp"), HD_WRITE(data), 0, HD_RANGE(N), HD_WORKER(1));
    submit_alone(kernel_codelet("bump"), HD_UPDATE(data), 5, HD_RANGE(N), HD_WORKER(2));
    assert_moved(1, 1, 0);
    assert_waits();
    assert_counts_from(x, N, 5);
}

static void a_prefetch_copies_ahead_of_any_task(void **state)
{
    (void)state;
    int64_t x[N] = {0};
    start("workers=1 devices=@");
    hd_data *data = vector_of(N, x);
    hd_data_prefetch(e, data, 1);
    await_counter("bytes_to_devices", BYTES);
    submit_alone(kernel_codelet("bump"), HD_UPDATE(data), 2, HD_RANGE(N));
    assert_moved(1, 0, 0);
    hd_data_prefetch(e, data, 0);
    await_counter("bytes_from_devices", BYTES);
    hd_wait(e, runtime);
    assert_moved(1, 1, 0);
    assert_int_equal(x[0], 2);
}

/* With one worker, a task that hd_submit starts itself may have to wait for a copy. */
static void a_brief_task_gets_its_data_though_nobody_waits(void **state)
{
    (void)state;
    atomic_int ran = 0;
    start("workers=1 devices=@ policy=steal");
    hd_codelet *count = codelet_of("count", count_up, NULL), *ramp = kernel_codelet("ramp");
    hd_data *data = vector_of(N, NULL);
    for (int i = 0; i < 2000; i++)
        hd_submit(e, count, &ran);
    assert_waits();
    submit_alone(ramp, HD_WRITE(data), 0, HD_RANGE(N));
    sleep_milliseconds(60); /* for every thread to fall asleep */
    hd_submit(e, count, &ran, HD_READ(data));
    assert_true(await_count(&ran, 2001));
}

/* More pieces than are in flight at once, and columns that straddle them. The budget leaves
 * cores for porters. */
static void large_strided_data_travels_whole(void **state)
{
    (void)state;
    enum { ROWS = 1001, STRIDE = 1003, COLS = 4300 };
    static const char *const ways[] = {"staged", "direct"};
    static int64_t x[COLS][STRIDE];
    for (size_t j = 0; j < COLS; j++)
        for (size_t i = 0; i < STRIDE; i++)
            x[j][i] = (int64_t)(i + j * STRIDE);
    for (size_t way = 0; way < COUNT(ways); way++) {
        setenv("HEDDLE_THREADS", "5", true);
        start("workers=1 devices=@ copies=%s", ways[way]);
        unsetenv("HEDDLE_THREADS");
        hd_data *data = keep(hd_data_matrix(e, runtime, HD_I64, ROWS, COLS, STRIDE, x));
        hd_submit(e, kernel_codelet("bump"), HD_UPDATE(data), 7, HD_RANGE(ROWS * COLS));
        assert_waits();
        assert_int_equal(counter("bytes_to_devices"), sizeof(int64_t) * ROWS * COLS);
        release_kept();
    }
    for (size_t j = 0; j < COLS; j++) {
        assert_counts_from(x[j], ROWS, (int64_t)(j * STRIDE) + 14);
        assert_counts_from(x[j] + ROWS, STRIDE - ROWS, (int64_t)(j * STRIDE) + ROWS);
    }
}

static void pinned_memory_travels_too(void **state)
{
    (void)state;
    enum { LARGE = 40000 }; /* which the runtime pins when it is its own */
    start("workers=1 devices=@ copies=staged");
    hd_staging *staging = hd_staging_new(e, hd_runtime_context(runtime, 1), HD_I64, LARGE);
    hd_data *data = vector_of(LARGE, hd_staging_data(keep(staging))),
            *owned = vector_of(LARGE, NULL);
    hd_data_set_pinned(e, data);
    hd_submit(e, kernel_codelet("ramp"), HD_WRITE(owned), 0, HD_RANGE(LARGE));
    hd_submit(e, codelet_of("add", add_number, NULL), HD_UPDATE(owned), 9);
    hd_submit(e, kernel_codelet("add"), HD_UPDATE(data), HD_READ(owned), HD_RANGE(LARGE));
    assert_waits();
    assert_counts_from(hd_staging_data(staging), LARGE, 9);
}

/* Memory */

static void the_least_recently_used_is_evicted(void **state)
{
    (void)state;
    int64_t x[3][N] = {0};
    start("workers=1 devices=@ device_memory=%d", 2 * BYTES);
    hd_data *data[] = {vector_of(N, x[0]), vector_of(N, x[1]), vector_of(N, x[2])};
    hd_codelet *bump = kernel_codelet("bump");
    static const struct {
        size_t which, loads;
    } steps[] = {{0, 1}, {1, 2}, {0, 2}, {2, 3}, {0, 3}, {1, 4}, {0, 4}, {2, 5}};
    for (size_t i = 0; i < COUNT(steps); i++) {
        submit_alone(bump, HD_UPDATE(data[steps[i].which]), 1, HD_RANGE(N));
        assert_int_equal(counter("bytes_to_devices"), steps[i].loads * BYTES);
    }
    assert_int_equal(counter("evictions"), 3);
    assert_waits();
    assert_true(x[0][N - 1] == 4 && x[1][N - 1] == 2 && x[2][N - 1] == 2);
    assert_int_equal(counter("allocations"), 2);
    assert_int_equal(counter("reused_allocations"), 3);
    assert_int_equal(counter("peak_device_bytes"), 2 * BYTES);
}

static void free_buffers_do_not_pile_up(void **state)
{
    (void)state;
    enum { SIZES = 600 };
    start("workers=1 devices=@");
    hd_codelet *ramp = kernel_codelet("ramp");
    for (size_t count = SIZES; count; count--) {
        hd_data *data = hd_data_vector(e, runtime, HD_I64, count, NULL);
        hd_submit(e, ramp, HD_WRITE(data), 0, HD_RANGE(1));
        hd_release(data);
    }
    assert_waits();
    assert_int_equal(counter("allocations"), SIZES);
    assert_in_range(hd_live_objects(NULL), 1, SIZES / 2);
}

/* Were buffers reserved one by one, two tasks could each hold half of the memory for ever. */
static void tasks_that_fill_the_device_take_turns(void **state)
{
    (void)state;
    enum { PAIRS = 6, ROUNDS = 4 };
    int64_t sums[PAIRS][N] = {0};
    start("workers=1 devices=@ device_memory=%d", 2 * BYTES);
    hd_codelet *ramp = kernel_codelet("ramp"), *add = kernel_codelet("add");
    hd_data *totals[PAIRS], *terms[PAIRS];
    hd_runtime_pause(runtime);
    for (size_t i = 0; i < PAIRS; i++) {
        totals[i] = vector_of(N, sums[i]);
        hd_submit(e, ramp, HD_WRITE(terms[i] = vector_of(N, NULL)), 1000 * i, HD_RANGE(N));
    }
    for (size_t n = 0; n < PAIRS * ROUNDS; n++)
        hd_submit(e, add, HD_COMMUTE(totals[n % PAIRS]), HD_READ(terms[n / PAIRS]), HD_RANGE(N));
    hd_runtime_resume(runtime);
    assert_waits();
    for (size_t n = 0; n < PAIRS * N; n++)
        assert_int_equal(sums[n / N][n % N], 6000 + ROUNDS * (n % N));
    assert_int_equal(counter("peak_device_bytes"), 2 * BYTES);
}

/* Threads */

struct client {
    pthread_t thread;
    hd_codelet *kernel, *function;
    int64_t x[N];
    hd_error error;
};

static void *use_devices(void *argument)
{
    struct client *self = argument;
    hd_error *own = &self->error;
    hd_data *data = hd_data_vector(own, runtime, HD_I64, N, self->x);
    for (int round = 1; round <= 12; round++) {
        for (int i = 0; i < 4; i++)
            hd_submit(own, i == round % 5 ? self->function : self->kernel, HD_UPDATE(data), 1,
                      HD_RANGE(N));
        if (round % 2)
            hd_data_acquire(own, data, HD_UPDATE);
        else
            hd_wait(own, runtime);
        if (self->x[0] != 5 * round - 1 || self->x[N - 1] != 4 * round)
            hd_fail(own, 1, "round %d went wrong", round);
        self->x[0]++;
        hd_data_yield(data);
    }
    hd_release(data);
    return NULL;
}

static void threads_share_the_devices(void **state)
{
    (void)state;
    for (size_t kind = 0; kind < kind_count(); kind++) {
        struct client clients[3];
        start("workers=2 device_memory=%d %s", BYTES, kind ? both_kinds[kind] : "devices=@+@");
        hd_codelet *kernel = kernel_codelet("bump"),
                   *function = codelet_of("add", add_number, NULL);
        for (size_t i = 0; i < COUNT(clients); i++) {
            clients[i] = (struct client){.kernel = kernel, .function = function};
            pthread_create(&clients[i].thread, NULL, use_devices, &clients[i]);
        }
        for (size_t i = 0; i < COUNT(clients); i++)
            pthread_join(clients[i].thread, NULL);
        for (size_t i = 0; i < COUNT(clients); i++)
            assert_string_equal(clients[i].error.message, "");
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        HOST_TEST(a_kernel_takes_every_kind_of_argument),
        HOST_TEST(a_kernel_that_is_told_the_strides_works_in_place),
        HOST_TEST(heddles_device_needs_no_copies),
        HOST_TEST(a_function_runs_where_the_kernel_cannot),
        HOST_TEST(a_device_function_gets_the_queue_and_buffers),
        HOST_TEST(copies_and_launches_go_on_while_a_task_runs),
        HOST_TEST(long_chains_end_in_order),
        HOST_TEST(data_moves_only_when_it_must),
        HOST_TEST(data_crosses_platforms_by_the_host),
        HOST_TEST(a_prefetch_copies_ahead_of_any_task),
        HOST_TEST(a_brief_task_gets_its_data_though_nobody_waits),
        HOST_TEST(large_strided_data_travels_whole),
        HOST_TEST(pinned_memory_travels_too),
        HOST_TEST(the_least_recently_used_is_evicted),
        HOST_TEST(tasks_that_fill_the_device_take_turns),
        HOST_TEST(threads_share_the_devices),
        HOST_TEST(a_kernel_takes_many_handles),
        HOST_TEST(free_buffers_do_not_pile_up),
    };
    return run_host_tests(argc, argv, tests, host_open);
}
