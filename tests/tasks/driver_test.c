/* A driver that has less memory than it says, or whose commands fail. This program's own
 * definitions of some OpenCL calls stand in front of the loader's. */
#include "tasks/fixture.h"

#include <dlfcn.h>
#include <pthread.h>

enum { N = 128, BYTES = N * sizeof(int64_t) };

#define EXPORTED __attribute__((visibility("default")))
#define REAL(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))

static atomic_int writes_to_fail, reads_to_fail;
static atomic_int launches_without_events;
static atomic_bool refuses_pinning;
static _Atomic enum { WORK, ARE_REFUSED, REPORT_FAULTS } markers;

static struct {
    pthread_mutex_t lock;
    size_t free_bytes, sizes[16];
    cl_mem buffers[16];
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER};

static size_t find_in_pool(cl_mem buffer)
{
    size_t i = 0;
    while (i < COUNT(pool.buffers) && pool.buffers[i] != buffer)
        i++;
    return i;
}

EXPORTED cl_mem clCreateBuffer(cl_context owner, cl_mem_flags flags, size_t size, void *host_ptr,
                               cl_int *errcode_ret)
{
    bool counted = flags == CL_MEM_READ_WRITE;
    cl_mem buffer = NULL;
    pthread_mutex_lock(&pool.lock);
    size_t slot = find_in_pool(NULL);
    if (counted ? size > pool.free_bytes || slot == COUNT(pool.buffers)
                : flags & CL_MEM_ALLOC_HOST_PTR && refuses_pinning)
        *errcode_ret = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    else
        buffer = REAL(clCreateBuffer)(owner, flags, size, host_ptr, errcode_ret);
    if (buffer && counted) {
        pool.buffers[slot] = buffer;
        pool.free_bytes -= pool.sizes[slot] = size;
    }
    pthread_mutex_unlock(&pool.lock);
    return buffer;
}

EXPORTED cl_int clReleaseMemObject(cl_mem memobj)
{
    cl_uint references = 0;
    clGetMemObjectInfo(memobj, CL_MEM_REFERENCE_COUNT, sizeof references, &references, NULL);
    pthread_mutex_lock(&pool.lock);
    size_t slot = find_in_pool(memobj);
    if (references == 1 && slot < COUNT(pool.buffers)) {
        pool.buffers[slot] = NULL;
        pool.free_bytes += pool.sizes[slot];
    }
    pthread_mutex_unlock(&pool.lock);
    return REAL(clReleaseMemObject)(memobj);
}

static bool fails(atomic_int *count, size_t size)
{
    return size == BYTES && *count > 0 && atomic_fetch_sub(count, 1) > 0;
}

EXPORTED cl_int clEnqueueWriteBuffer(cl_command_queue on, cl_mem buffer, cl_bool blocks,
                                     size_t offset, size_t size, const void *from, cl_uint count,
                                     const cl_event *after, cl_event *event)
{
    return fails(&writes_to_fail, size)
               ? CL_OUT_OF_RESOURCES
               : REAL(clEnqueueWriteBuffer)(on, buffer, blocks, offset, size, from, count, after,
                                            event);
}

EXPORTED cl_int clEnqueueReadBuffer(cl_command_queue on, cl_mem buffer, cl_bool blocks,
                                    size_t offset, size_t size, void *to, cl_uint count,
                                    const cl_event *after, cl_event *event)
{
    return fails(&reads_to_fail, size) ? CL_OUT_OF_RESOURCES
                                       : REAL(clEnqueueReadBuffer)(on, buffer, blocks, offset, size,
                                                                   to, count, after, event);
}

EXPORTED cl_int clEnqueueNDRangeKernel(cl_command_queue on, cl_kernel kernel, cl_uint dimensions,
                                       const size_t *offset, const size_t *range,
                                       const size_t *group, cl_uint count, const cl_event *after,
                                       cl_event *event)
{
    launches_without_events += !event;
    return REAL(clEnqueueNDRangeKernel)(on, kernel, dimensions, offset, range, group, count, after,
                                        event);
}

EXPORTED cl_int clEnqueueMarkerWithWaitList(cl_command_queue on, cl_uint count,
                                            const cl_event *after, cl_event *event)
{
    if (markers == WORK)
        return REAL(clEnqueueMarkerWithWaitList)(on, count, after, event);
    if (markers == ARE_REFUSED)
        return CL_OUT_OF_HOST_MEMORY;
    clFinish(on);
    *event = clCreateUserEvent(hd_context_handle(hd_runtime_context(runtime, 1)), NULL);
    return clSetUserEventStatus(*event, CL_OUT_OF_RESOURCES);
}

static hd_codelet *bump;

static void start_with(const char *settings, size_t real_bytes)
{
    release_kept();
    pool.free_bytes = real_bytes;
    start("workers=1 devices=@ %s", settings);
    bump = kernel_codelet("bump");
}

static void a_device_that_runs_out_evicts(void **state)
{
    (void)state;
    int64_t x[5][N] = {0};
    hd_data *data[5];
    start_with("", 2 * BYTES + 100);
    for (size_t i = 0; i < 5; i++)
        data[i] = vector_of(N - i, x[i]); /* so that no buffer suits another */
    for (size_t n = 0; n < 20; n++)
        hd_submit(e, bump, HD_UPDATE(data[n % 5]), 1 + n % 5, HD_RANGE(N - n % 5));
    assert_waits();
    for (size_t i = 0; i < 5; i++)
        assert_int_equal(x[i][N - i - 1], 4 * (1 + i));
    assert_true(counter("evictions") >= 3);
}

static void room_that_comes_back_is_used(void **state)
{
    (void)state;
    int64_t x[4][N] = {0};
    hd_data *data[4];
    start_with("", BYTES);
    for (size_t i = 0; i < 4; i++)
        hd_submit(e, bump, HD_UPDATE(data[i] = vector_of(N, x[i])), 1, HD_RANGE(N));
    assert_waits();
    assert_int_equal(counter("peak_device_bytes"), BYTES);
    pool.free_bytes += 3 * BYTES;
    sleep_milliseconds(1100);
    for (size_t i = 0; i < 4; i++)
        hd_submit(e, bump, HD_UPDATE(data[i]), 1, HD_RANGE(N));
    assert_waits();
    assert_int_equal(counter("peak_device_bytes"), 4 * BYTES);
    assert_true(x[0][N - 1] == 2 && x[3][N - 1] == 2);
}

static void a_task_that_does_not_fit_after_all_goes_elsewhere_or_fails(void **state)
{
    (void)state;
    int64_t x[N] = {1}, y[N] = {2};
    start_with("policy=finish", BYTES + 100);
    hd_data *a = vector_of(N, x), *b = vector_of(N, y);
    hd_submit(e, kernel_codelet("add"), HD_UPDATE(a), HD_READ(b), HD_RANGE(N));
    assert_refused(hd_wait(e, runtime), CL_MEM_OBJECT_ALLOCATION_FAILURE, "needs 2048 bytes",
                   "ran out after 1024");
    hd_codelet *both = codelet_of("add", add_data, task_source);
    for (int i = 0; i < 10; i++) /* the policy tries the device first */
        hd_submit(e, both, HD_COMMUTE(a), HD_READ(b), HD_RANGE(N));
    hd_submit(e, bump, HD_UPDATE(a), 100, HD_RANGE(N));
    assert_waits();
    assert_int_equal(x[0], 121);
    assert_int_equal(counter("tasks_on_devices"), 1);
}

static void copies_fall_back(void **state)
{
    (void)state;
    int64_t x[N] = {0};
    start_with("copies=staged", BYTES);
    refuses_pinning = true;
    writes_to_fail = reads_to_fail = 1;
    hd_submit(e, bump, HD_UPDATE(vector_of(N, x)), 3, HD_RANGE(N));
    assert_waits();
    refuses_pinning = false;
    assert_int_equal(writes_to_fail + reads_to_fail, 0);
    assert_int_equal(x[N - 1], 3);
}

static void a_copy_that_fails_is_reported(void **state)
{
    (void)state;
    static const char *const ways[] = {"copies=staged", "copies=direct", "copies=blocking"};
    for (size_t i = 0; i < COUNT(ways); i++) {
        int64_t x[N] = {0};
        start_with(ways[i], BYTES);
        hd_data *data = vector_of(N, x);
        writes_to_fail = 100;
        hd_data_prefetch(e, data, 1);
        assert_waits(); /* it was only a hint */
        for (int k = 0; k < 2; k++)
            hd_submit(e, bump, HD_UPDATE(data), 1, HD_RANGE(N));
        assert_refused(hd_wait(e, runtime), CL_OUT_OF_RESOURCES, "task 'bump'",
                       "copying 1024 bytes to", "1 skipped");
        writes_to_fail = 0;

        reads_to_fail = 100;
        hd_submit(e, bump, HD_UPDATE(data), 1, HD_RANGE(N));
        hd_submit(e, codelet_of("add", add_number, NULL), HD_UPDATE(data), 10);
        assert_refused(hd_wait(e, runtime), CL_OUT_OF_RESOURCES, "copying 1024 bytes from",
                       "1 skipped");
        reads_to_fail = 0;

        hd_submit(e, bump, HD_UPDATE(data), 100, HD_RANGE(N));
        assert_waits();
        assert_int_equal(x[N - 1], 100);
    }
}

/* Runs of brief kernels */

enum { CHAIN = 40, TRIES = 200 };

static void start_as_on_a_gpu(void)
{
    setenv("HEDDLE_DEBUG", "gpu-forms", true);
    start_with("", 4 * BYTES);
    unsetenv("HEDDLE_DEBUG");
}

/* Each task adds 1, but the launch of the one at `bad` fails. */
static void run_chain(hd_error *own, hd_data *data, int bad)
{
    launches_without_events = 0;
    hd_runtime_pause(runtime);
    for (int t = 0; t < CHAIN; t++)
        hd_submit(e, bump, HD_UPDATE(data), 1, HD_RANGE(N), HD_GROUP(t == bad ? 1 << 30 : N));
    hd_runtime_resume(runtime);
    hd_wait(own, runtime);
}

static void dawdle(void *unused, int code)
{
    (void)unused, (void)code;
    sleep_milliseconds(3);
}

/* However slow the machine is, kernels that end during a callback seem to take no time. These
 * add 0, so they can pass for readers and be launched together. */
static void seem_brief(hd_data *data)
{
    hd_runtime_pause(runtime);
    hd_submit(e, bump, HD_READ(data), 0, HD_RANGE(N), HD_CALLBACK(dawdle, NULL));
    for (int t = 0; t < 3; t++)
        hd_submit(e, bump, HD_READ(data), 0, HD_RANGE(N));
    hd_runtime_resume(runtime);
    assert_waits();
}

static void a_launch_fails_in_the_middle_of_a_run(void **state)
{
    (void)state;
    static const int places[] = {1, 5, 16, 17, CHAIN - 1};
    int64_t x[N] = {0};
    start_as_on_a_gpu();
    hd_data *data = vector_of(N, x);
    for (size_t i = 0, tries = 0; i < 2 * COUNT(places); i += launches_without_events > 0) {
        assert_true(tries++ < TRIES);
        int bad = places[i / 2];
        uint64_t skipped = counter("tasks_skipped");
        seem_brief(data);
        x[N - 1] = 0;
        markers = i % 2 ? ARE_REFUSED : WORK;
        assert_refused(run_chain(e, data, bad), CL_INVALID_WORK_ITEM_SIZE, "task 'bump'", "group");
        markers = WORK;
        assert_int_equal(x[N - 1], bad);
        assert_int_equal(counter("tasks_skipped") - skipped, CHAIN - 1 - bad);
    }
}

static void a_fault_in_a_run_is_reported(void **state)
{
    (void)state;
    int64_t x[N] = {0};
    start_as_on_a_gpu();
    hd_data *data = vector_of(N, x);
    hd_error fault = {0};
    for (int tries = 0; tries < TRIES && !fault.code; tries++) {
        seem_brief(data);
        markers = REPORT_FAULTS;
        run_chain(&fault, data, -1);
        markers = WORK;
        assert_int_equal(fault.code != 0, launches_without_events > 0);
    }
    assert_refused(error = fault, CL_OUT_OF_RESOURCES, "task 'bump'", "its kernel", "1 failed");
}

/* It takes no time, but says nothing of the kernel. */
static void a_launch_that_fails_is_not_taken_for_brief(void **state)
{
    (void)state;
    int64_t x[N] = {0};
    start_as_on_a_gpu();
    hd_data *data = vector_of(N, x);
    for (int i = 0; i < 20; i++)
        assert_refused(run_chain(e, data, 0), CL_INVALID_WORK_ITEM_SIZE, "group");
    assert_int_equal(launches_without_events, 0);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        HOST_TEST(a_device_that_runs_out_evicts),
        HOST_TEST(room_that_comes_back_is_used),
        HOST_TEST(a_task_that_does_not_fit_after_all_goes_elsewhere_or_fails),
        HOST_TEST(copies_fall_back),
        HOST_TEST(a_copy_that_fails_is_reported),
        HOST_TEST(a_launch_fails_in_the_middle_of_a_run),
        HOST_TEST(a_fault_in_a_run_is_reported),
        HOST_TEST(a_launch_that_fails_is_not_taken_for_brief),
    };
    return run_host_tests(argc, argv, tests, host_open);
}
