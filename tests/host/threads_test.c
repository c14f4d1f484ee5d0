/* Many threads on one kernel, one queue and one trace. */
#include <pthread.h>

#include "host/fixture.h"

enum { THREADS = 8, ROUNDS = 200, WIDTH = 16 };

struct worker {
    pthread_t thread;
    int number;
    hd_error error;
    float result[WIDTH];
    bool same;
};

static hd_kernel *saxpy;
static hd_buffer *ones;
static cl_mem raw;
static pthread_barrier_t start;

static void run_all(void *(*function)(void *), struct worker workers[THREADS])
{
    pthread_barrier_init(&start, NULL, THREADS);
    for (int i = 0; i < THREADS; i++) {
        workers[i] = (struct worker){.number = i + 1, .same = true};
        assert_int_equal(pthread_create(&workers[i].thread, NULL, function, &workers[i]), 0);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(workers[i].thread, NULL);
    pthread_barrier_destroy(&start);
    for (int i = 0; i < THREADS; i++)
        assert_string_equal(workers[i].error.message, "");
}

/* Half of the threads share a queue. Each uses the kept argument, and sets it again. */
static void *launch(void *data)
{
    struct worker *self = data;
    hd_error *own = &self->error;
    hd_queue *q =
        self->number % 2 ? hd_retain(queue) : hd_queue_new(own, context, NULL, "name=mine");
    hd_buffer *sum = hd_buffer_new(own, context, HD_F32, WIDTH, NULL);
    hd_event *last = NULL;
    pthread_barrier_wait(&start);
    for (int round = 0; round < ROUNDS; round += 2) {
        uint64_t span = hd_span_begin();
        hd_launch(own, q, saxpy, HD_RANGE(WIDTH), self->number, ones, sum, HD_RENEW(&last));
        hd_launch(own, q, saxpy, HD_RANGE(WIDTH), self->number, sum, HD_AFTER(last));
        hd_kernel_set(own, saxpy, 1, ones);
        hd_span_end(span, "two \"launches\"");
    }
    hd_buffer_read(own, q, sum, self->result);
    hd_release(last);
    hd_release(sum);
    hd_release(q);
    return NULL;
}

static void threads_share_a_kernel(void **state)
{
    (void)state;
    struct worker workers[THREADS];
    saxpy = shared_kernel("saxpy");
    ones = new_buffer(HD_F32, WIDTH, NULL);
    hd_memory_fill(e, queue, ones, 1);
    hd_kernel_set(e, saxpy, 1, ones);
    run_all(launch, workers);
    for (int i = 0; i < THREADS * WIDTH; i++)
        assert_int_equal(workers[i / WIDTH].result[i % WIDTH], workers[i / WIDTH].number * ROUNDS);
}

/* The object dies and is made again many times, while others look for it. */
static void *wrap(void *data)
{
    struct worker *self = data;
    pthread_barrier_wait(&start);
    for (int round = 0; round < 5 * ROUNDS; round++) {
        hd_buffer *a = hd_buffer_wrap(&self->error, raw, HD_I32),
                  *b = hd_buffer_wrap(&self->error, raw, HD_I32);
        self->same &= a == b && hd_buffer_count(a) == 4;
        hd_release(a);
        hd_release(b);
        hd_device_describe(&self->error, device, CL_DEVICE_TYPE + round % 16);
    }
    return NULL;
}

static void threads_wrap_one_handle(void **state)
{
    (void)state;
    struct worker workers[THREADS];
    raw = clCreateBuffer(hd_context_handle(context), 0, 16, NULL, NULL);
    run_all(wrap, workers);
    assert_cl(clReleaseMemObject(raw));
    for (int i = 0; i < THREADS; i++)
        assert_true(workers[i].same);
}

static void the_trace_has_each_launch_and_span_once(void **state)
{
    (void)state;
    const char *path = write_file("trace.json", "");
    setenv("HEDDLE_TRACE", path, 1);
    assert_int_equal(host_run_self("threads_share_a_kernel"), 0);
    unsetenv("HEDDLE_TRACE");
    FILE *file = fopen(path, "r");
    size_t launches = 0, spans = 0, reads = 0, named = 0;
    for (char line[1024]; fgets(line, sizeof line, file);) {
        launches +=
            strstr(line, "\"kernel\"") && strstr(line, "\"saxpy\"") && strstr(line, "\"delay_us\"");
        spans += strstr(line, "\"span\"") && strstr(line, "two \\u0022launches\\u0022");
        named += strstr(line, "\"kernel\"") && strstr(line, "\"mine\"");
        reads += strstr(line, "\"transfer\"") && strstr(line, "\"read");
    }
    fclose(file);
    assert_int_equal(launches, THREADS * ROUNDS);
    assert_int_equal(spans, THREADS * ROUNDS / 2);
    assert_int_equal(named, THREADS * ROUNDS / 2);
    assert_int_equal(reads, THREADS);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        HOST_TEST(threads_share_a_kernel),
        HOST_TEST(threads_wrap_one_handle),
        HOST_TEST(the_trace_has_each_launch_and_span_once),
    };
    return run_host_tests(argc, argv, tests, host_open);
}
