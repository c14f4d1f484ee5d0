/* Each mistake is an error at the call, which names the cause and leaves the runtime usable. */
#include "tasks/fixture.h"

#include <pthread.h>

#define assert_not_submitted(code, text, ...) assert_refused(hd_submit(e, __VA_ARGS__), code, text)

static void settings(void **state)
{
    (void)state;
    static const struct {
        const char *settings;
        int code;
        const char *text;
    } cases[] = {
        {"cores=2", HD_ERR_SETTING, "policy=auto|steal|finish"},
        {"policy=fifo", HD_ERR_SETTING, "auto|steal|finish"},
        {"workers=0", HD_ERR_SETTING, "from 1 to"},
        {"workers=-1", HD_ERR_SETTING, "'-1'"},
        {"workers=2k", HD_ERR_SETTING, "'2k'"},
        {"workers=99999999999999999999", HD_ERR_SETTING, "from 1 to"},
        {"pending=many", HD_ERR_SETTING, "'many'"},
        {"device_memory=1.5G", HD_ERR_SETTING, "k, M, G or T"},
        {"device_memory=99999999T", HD_ERR_SETTING, "'99999999T'"},
        {"devices=abacus", HD_ERR_NOT_FOUND, "abacus"},
        {"devices=heddle+", HD_ERR_SETTING, "empty selector"},
        {"devices=heddle:discrete graph=/dev/null/graph.dot", HD_ERR_FILE, "/dev/null/graph.dot"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_refused(assert_null(hd_runtime_new(e, cases[i].settings)), cases[i].code,
                       cases[i].text);
    assert_refused(hd_runtime_from_policy(e, NULL, &(hd_policy){0}, NULL), HD_ERR_ARGUMENT,
                   "`pop`");
    assert_refused(hd_runtime_counter(e, start("workers=1"), "bytes"), HD_ERR_NOT_FOUND,
                   "bytes_to_devices");
}

static void arguments(void **state)
{
    (void)state;
    int64_t x = 0;
    hd_ticket foreign;
    start("workers=1");
    hd_data *strangers = variable_of(&x);
    hd_submit(e, codelet_of("idle", nothing, NULL), HD_TICKET(&foreign));
    start("workers=2");
    hd_codelet *idle = codelet_of("idle", nothing, NULL);
    hd_data *data = variable_of(&x), *none = NULL;
    hd_submit(e, idle);
    assert_refused(hd_submit(e, idle, 1, data), HD_ERR_ARGUMENT, "task 'idle'", "argument 1",
                   "needs a mode");
    assert_not_submitted(HD_ERR_ARGUMENT, "codelet is NULL", NULL);
    assert_not_submitted(HD_ERR_ARGUMENT, "data is NULL", idle, HD_READ(none));
    assert_not_submitted(HD_ERR_ARGUMENT, "argument 1", idle,
                         HD_ALL(HD_READ, 2, ((hd_data *[]){data, NULL})));
    assert_not_submitted(HD_ERR_ARGUMENT, "at most", idle, HD_ALL(HD_READ, SIZE_MAX, &data));
    assert_not_submitted(HD_ERR_ARGUMENT, "no mode", idle, hd_arg_data(0, data));
    assert_not_submitted(HD_ERR_ARGUMENT, "another runtime", idle, HD_READ(strangers));
    assert_not_submitted(HD_ERR_ARGUMENT, "cannot take a buffer", idle,
                         new_buffer(HD_I64, 1, NULL));
    assert_not_submitted(HD_ERR_ARGUMENT, "is not given", idle, HD_STRIDE(data));
    assert_not_submitted(HD_ERR_STATE, "hd_data_set_reduction", idle, HD_REDUCE(data));
    assert_not_submitted(HD_ERR_SHAPE, "memory", idle, HD_SCRATCH(HD_F64, -1));
    assert_not_submitted(HD_ERR_NOT_FOUND, "0 to 1", idle, HD_WORKER(2));
    assert_not_submitted(HD_ERR_TYPE, "priority", idle, HD_PRIORITY(INT64_MAX));
    assert_not_submitted(HD_ERR_ARGUMENT, "negative", idle, HD_WORK(-1));
    assert_not_submitted(HD_ERR_ARGUMENT, "twice", idle, HD_PRIORITY(1), HD_PRIORITY(2));
    assert_not_submitted(HD_ERR_ARGUMENT, "callback is NULL", idle, HD_CALLBACK(NULL, NULL));
    assert_not_submitted(HD_ERR_ARGUMENT, "HD_TICKET", idle, HD_EVENT(NULL));
    assert_not_submitted(HD_ERR_ARGUMENT, "of no task", idle, HD_AFTER_TASK(foreign));
    assert_not_submitted(HD_ERR_SHAPE, "as many", idle, HD_RANGE(4, 4), HD_GROUP(2));
    assert_not_submitted(HD_ERR_SHAPE, "-3", idle, HD_RANGE(-3));
    assert_refused(hd_submit_array(e, idle, 1, NULL), HD_ERR_ARGUMENT, "NULL");
    assert_refused(hd_wait_task(e, runtime, foreign), HD_ERR_ARGUMENT, "of no task");
    assert_refused(hd_data_acquire(e, data, HD_COMMUTE), HD_ERR_ARGUMENT, "HD_UPDATE");
    assert_refused(hd_data_prefetch(e, data, 2), HD_ERR_NOT_FOUND, "no worker 2");
    assert_refused(hd_data_set_reduction(e, strangers, idle, idle), HD_ERR_ARGUMENT,
                   "another runtime");
    assert_waits();
    assert_int_equal(counter("tasks"), 1);
}

static void null_objects(void **state)
{
    (void)state;
#define assert_null_refused(call) assert_refused(call, HD_ERR_ARGUMENT, "is NULL")
    assert_null_refused(hd_codelet_new(e, NULL, "name"));
    assert_null_refused(hd_codelet_set_function(e, NULL, nothing));
    assert_null_refused(hd_codelet_set_kernel(e, NULL, task_source, "bump", NULL));
    assert_null_refused(hd_codelet_set_device_function(e, NULL, NULL));
    assert_null_refused(hd_data_token(e, NULL));
    assert_null_refused(hd_data_csr(e, start("workers=1"), HD_F32, 1, 1, NULL, NULL, NULL));
    assert_null_refused(hd_data_custom(e, runtime, NULL, 0, NULL));
    assert_null_refused(hd_data_like(e, NULL));
    assert_null_refused(hd_data_set_name(e, NULL, "name"));
    assert_null_refused(hd_data_set_pinned(e, NULL));
    assert_null_refused(hd_data_set_reduction(e, variable_of(NULL), NULL, NULL));
    assert_null_refused(hd_data_partition(e, NULL, 1, 1, 1));
    assert_null_refused(hd_data_part(e, NULL, 0, 0, 0));
    assert_null_refused(hd_data_unpartition(e, NULL));
    assert_null_refused(hd_data_acquire(e, NULL, HD_READ));
    assert_null_refused(hd_data_invalidate(e, NULL));
    assert_null_refused(hd_data_prefetch(e, NULL, 0));
    assert_null_refused(hd_task_view(e, NULL, 0));
    assert_null_refused(hd_wait(e, NULL));
    assert_null_refused(hd_wait_task(e, NULL, (hd_ticket){0}));
    assert_null_refused(hd_runtime_counter(e, NULL, "tasks"));
    hd_data_yield(NULL);
    hd_runtime_pause(NULL);
    hd_runtime_resume(NULL);
    assert_false(hd_codelet_name(NULL) || hd_data_shape(NULL).rows || hd_runtime_device(NULL, 0));
}

static void data_without_contents(void **state)
{
    (void)state;
    start("workers=2");
    hd_codelet *idle = codelet_of("idle", nothing, NULL);
    hd_data *data = keep(hd_data_matrix(e, runtime, HD_F32, 3, 4, 0, NULL));
    assert_refused(hd_submit(e, idle, 1, HD_READ(data)), HD_ERR_STATE, "argument 1",
                   "data 1 (3 x 4 float)", "no contents", "HD_WRITE");
    hd_data_set_name(e, data, "flux");
    assert_not_submitted(HD_ERR_NOT_FOUND, "worker", idle, HD_WRITE(data), HD_WORKER(9));
    assert_not_submitted(HD_ERR_STATE, "'flux'", idle, HD_UPDATE(data));
    assert_not_submitted(HD_ERR_STATE, "'flux'", idle, HD_COMMUTE(data));
    assert_refused(hd_data_acquire(e, data, HD_UPDATE), HD_ERR_STATE, "no contents");
    assert_refused(hd_data_prefetch(e, data, 0), HD_ERR_STATE, "no contents");
    assert_refused(hd_data_set_pinned(e, data), HD_ERR_ARGUMENT, "caller's memory");
    hd_submit(e, idle, HD_WRITE(data));
    hd_submit(e, idle, HD_READ(data));
    assert_waits();
}

static void partitions(void **state)
{
    (void)state;
    int64_t x[6] = {0};
    start("workers=2");
    hd_codelet *idle = codelet_of("idle", nothing, NULL);
    hd_data *whole = vector_of(6, x);
    assert_refused(hd_data_part(e, whole, 0, 0, 0), HD_ERR_STATE, "is not partitioned");
    assert_refused(hd_data_unpartition(e, whole), HD_ERR_STATE, "is not partitioned");
    hd_data_partition(e, whole, 2, 0, 0);
    hd_data *part = hd_data_part(e, whole, 2, 0, 0);
    assert_refused(hd_data_part(e, whole, 3, 0, 0), HD_ERR_SHAPE, "(3, 0, 0)", "3 x 1 x 1");
    assert_not_submitted(HD_ERR_STATE, "is partitioned", idle, HD_WRITE(whole));
    assert_refused(hd_data_acquire(e, whole, HD_READ), HD_ERR_STATE, "hd_data_unpartition");
    assert_refused(hd_data_invalidate(e, whole), HD_ERR_STATE, "is partitioned");
    assert_refused(hd_data_partition(e, whole, 3, 0, 0), HD_ERR_STATE, "is partitioned");
    hd_data_unpartition(e, whole);
    assert_not_submitted(HD_ERR_STATE, "put back", idle, HD_READ(part));
    assert_refused(hd_data_partition(e, keep(hd_data_token(e, runtime)), 1, 0, 0), HD_ERR_TYPE,
                   "only arrays");
    assert_refused(hd_data_partition(e, vector_of((size_t)1 << 40, NULL), 1, 0, 0), HD_ERR_SHAPE,
                   "at most");
    assert_waits();
}

static void shapes(void **state)
{
    (void)state;
    float x[64];
    start("workers=1");
    assert_refused(hd_data_matrix(e, runtime, HD_F32, 4, 2, 3, x), HD_ERR_SHAPE, "stride of 3",
                   "4 rows");
    assert_refused(hd_data_block(e, runtime, HD_F32, 2, 3, 2, 4, 9, x), HD_ERR_SHAPE,
                   "layer stride of 9", "10 elements");
    assert_refused(hd_data_matrix(e, runtime, HD_F32, SIZE_MAX / 2, 4, 0, NULL), HD_ERR_SHAPE,
                   "more than memory");
    assert_refused(hd_data_vector(e, runtime, (hd_type)99, 1, x), HD_ERR_TYPE, "99");
    assert_refused(hd_data_vector(e, NULL, HD_F32, 1, x), HD_ERR_ARGUMENT, "runtime is NULL");
    assert_refused(hd_data_custom(e, runtime, &(hd_data_class){0}, 0, x), HD_ERR_ARGUMENT,
                   "`pack`");
    const int32_t column[] = {0, 3};
    assert_refused(hd_data_csr(e, runtime, HD_F32, 2, 4, (int64_t[]){0, 2, 1}, column, x),
                   HD_ERR_SHAPE, "row_start[2]");
    assert_refused(hd_data_csr(e, runtime, HD_F32, 1, 3, (int64_t[]){0, 2}, column, x),
                   HD_ERR_SHAPE, "column[1] is 3");
    hd_data *csr = keep(hd_data_csr(e, runtime, HD_F32, 1, 4, (int64_t[]){0, 2}, column, x));
    assert_refused(hd_data_partition(e, csr, 1, 2, 0), HD_ERR_SHAPE, "by rows");
}

static void memory_of_another_type_or_too_short(void **state)
{
    (void)state;
    static float x[22];
    const int64_t row_start[] = {0, 1};
    const int32_t column[] = {0};
    start("workers=1");
    assert_refused(hd_data_variable(e, runtime, HD_I32, x), HD_ERR_TYPE, "of int", "to float");
    assert_refused(hd_data_vector(e, runtime, HD_F64, 2, x), HD_ERR_TYPE, "hd_data_vector",
                   "of double", "to float");
    assert_refused(hd_data_matrix(e, runtime, HD_F64, 2, 2, 0, x), HD_ERR_TYPE, "to float");
    assert_refused(hd_data_block(e, runtime, HD_C64, 1, 1, 1, 0, 0, x), HD_ERR_TYPE, "to float");
    assert_refused(hd_data_csr(e, runtime, HD_F64, 1, 1, row_start, column, x), HD_ERR_TYPE,
                   "to float");
    assert_refused(hd_data_vector(e, runtime, HD_F32, 23, x), HD_ERR_SHAPE, "23", "only 22");
    assert_refused(hd_data_matrix(e, runtime, HD_F32, 3, 3, 10, x), HD_ERR_SHAPE, "23", "only 22");
    assert_refused(hd_data_block(e, runtime, HD_F32, 3, 2, 2, 4, 16, x), HD_ERR_SHAPE, "23",
                   "only 22");
    assert_refused(hd_data_block(e, runtime, HD_F32, 2, 3, 4, 0, 0, x), HD_ERR_SHAPE, "24",
                   "only 22");
    /* The last column and layer need no padding. */
    hd_release(hd_data_matrix(e, runtime, HD_F32, 2, 3, 10, x));
    assert_waits();
    hd_release(hd_data_block(e, runtime, HD_F32, 2, 2, 2, 4, 16, x));
    assert_waits();
    hd_release(hd_data_vector(e, runtime, HD_U32, 22, (void *)x));
    assert_waits();
}

/* A registration is refused exactly if it shares a byte with a live one. */
static void overlapping_registrations(void **state)
{
    (void)state;
    enum { ROOM = 1200, LIVE = 12 };
    static uint8_t memory[2 * ROOM], owners[2 * ROOM];
    hd_data *live[1 + LIVE] = {0};
    uint64_t seed = 1;
    size_t refused = 0;
    start("workers=1");
    for (int turn = 0; turn < 4000; turn++) {
        uint8_t slot = (uint8_t)(1 + test_random_below(&seed, LIVE));
        hd_release(live[slot]);
        for (size_t i = 0; i < sizeof owners; i++)
            owners[i] *= owners[i] != slot;
        size_t size = 1 + test_random_below(&seed, 2), n[3], places[2 * 4 * 4 * 4], count = 0;
        for (size_t axis = 0; axis < 3; axis++)
            n[axis] = 1 + test_random_below(&seed, 4);
        size_t stride = turn % 2 ? 16 / size : n[0] + test_random_below(&seed, 9);
        size_t layer = stride * n[1] + test_random_below(&seed, 3) * (turn % 4 ? stride : 5);
        size_t first = test_random_below(&seed, ROOM);
        bool overlaps = false;
        for (size_t k = 0; k < n[2]; k++)
            for (size_t j = 0; j < n[1]; j++)
                for (size_t i = 0; i < n[0] * size; i++)
                    overlaps |=
                        owners[places[count++] = first + i + (j * stride + k * layer) * size];
        live[slot] = hd_data_block(e, runtime, size == 1 ? HD_U8 : HD_U16, n[0], n[1], n[2], stride,
                                   layer, memory + first);
        host_expect(overlaps ? HD_ERR_ARGUMENT : 0,
                    (const char *[]){overlaps ? "overlaps" : "", NULL}, __FILE__, __LINE__);
        for (size_t i = 0; !overlaps && i < count; i++)
            owners[places[i]] = slot;
        refused += overlaps;
    }
    assert_in_range(refused, 400, 3600);
    for (size_t i = 1; i <= LIVE; i++)
        hd_release(live[i]);
}

/* Values and codelets */

static void values_that_a_kernel_cannot_take(void **state)
{
    (void)state;
    int64_t x[8] = {0};
    cl_int2 narrow = {0};
    cl_long2 line = {0};
    start("workers=1 devices=heddle");
    hd_codelet *bump = kernel_codelet("bump"), *reverse = kernel_codelet("reverse");
    hd_arg data = HD_UPDATE(vector_of(8, x)), all = HD_RANGE(8);
    hd_arg local = HD_LOCAL(HD_I64, 8), scratch = HD_SCRATCH(HD_I64, 8);
    assert_refused(hd_submit(e, bump, data, 1.5, all), HD_ERR_TYPE, "argument 1", "1.5", "'by'");
    assert_not_submitted(HD_ERR_TYPE, "data of float", bump,
                         HD_WRITE(keep(hd_data_vector(e, runtime, HD_F32, 8, NULL))), 1, all);
    assert_not_submitted(HD_ERR_ARGUMENT, "takes 2 arguments, but was given 1", bump, data, all);
    assert_not_submitted(HD_ERR_ARGUMENT, "'by'", bump, data, data, all);
    assert_not_submitted(HD_ERR_ARGUMENT, "'x'", bump, 1, 1, all);
    assert_not_submitted(HD_ERR_ARGUMENT, "host pointer", bump, x, 1, all);
    assert_not_submitted(HD_ERR_UNSUPPORTED, "HD_RANGE", bump, data, 1);
    assert_not_submitted(HD_ERR_TYPE, "256", reverse, data, local, scratch, HD_VALUE(line), NULL,
                         256, all);
    assert_not_submitted(HD_ERR_TYPE, "'line'", reverse, data, local, scratch, HD_VALUE(narrow),
                         NULL, 1, all);
    assert_not_submitted(HD_ERR_ARGUMENT, "'group'", reverse, data, scratch, scratch,
                         HD_VALUE(line), NULL, 1, all);
    assert_int_equal(counter("tasks"), 0);
}

static void misread(hd_error *own, const hd_task *task)
{
    int64_t wide;
    switch (hd_task_int(own, task, 0)) {
    case 0:
        hd_task_int(own, task, 1);
        break;
    case 1:
        hd_task_unsigned(own, task, 2);
        break;
    case 2:
        hd_task_double(own, task, 3);
        break;
    case 3:
        hd_task_view(own, task, 1);
        break;
    case 4:
        hd_task_pointer(own, task, 2);
        break;
    case 5:
        hd_task_value(own, task, 4, &wide, sizeof wide);
        break;
    case 6:
        hd_task_csr(own, task, 3);
        break;
    case 7:
        hd_task_buffer(own, task, 3);
        break;
    default:
        hd_task_int(own, task, 5);
    }
}

static void values_that_a_function_misreads(void **state)
{
    (void)state;
    static const struct {
        int code;
        const char *text;
    } cases[] = {
        {HD_ERR_TYPE, "argument 1 is read as an int64_t, but is the double 0.5"},
        {HD_ERR_TYPE, "argument 2 is read as a uint64_t, but is the int -1"},
        {HD_ERR_TYPE, "argument 3 is read as a double, but is data"},
        {HD_ERR_TYPE, "argument 1 is read as a view"},
        {HD_ERR_TYPE, "argument 2 is read as a pointer"},
        {HD_ERR_TYPE, "an HD_VALUE of 8 bytes, but is an HD_VALUE of 4"},
        {HD_ERR_TYPE, "CSR"},
        {HD_ERR_STATE, "hd_task_view"},
        {HD_ERR_ARGUMENT, "no argument 5"},
    };
    int32_t narrow = 0;
    start("workers=1");
    hd_codelet *codelet = codelet_of("misread", misread, NULL);
    for (size_t i = 0; i < COUNT(cases); i++) {
        hd_submit(e, codelet, i, 0.5, -1, HD_WRITE(variable_of(NULL)), HD_VALUE(narrow));
        assert_refused(hd_wait(e, runtime), cases[i].code, cases[i].text, __FILE__);
    }
}

static void codelets_that_nothing_can_run(void **state)
{
    (void)state;
    int64_t x = 0;
    start("workers=1");
    hd_data *data = variable_of(&x);
    hd_codelet *bump = kernel_codelet("bump"), *add = codelet_of("add", add_number, NULL);
    assert_not_submitted(HD_ERR_UNSUPPORTED, "neither", codelet_of("blank", NULL, NULL));
    assert_refused(hd_submit(e, bump, HD_UPDATE(data), 1, HD_RANGE(1)), HD_ERR_UNSUPPORTED,
                   "task 'bump'", "no device", "devices=");
    hd_data_set_reduction(e, data, codelet_of("zero", set_zero, NULL), kernel_codelet("add"));
    assert_refused(hd_submit(e, add, HD_REDUCE(data), 1), HD_ERR_UNSUPPORTED, "reduction", "'add'");
    hd_submit(e, add, HD_UPDATE(data), 1);
    assert_waits();
    assert_int_equal(x, 1);

    start("workers=1 devices=@");
    hd_arg out = HD_WRITE(variable_of(NULL));
    assert_not_submitted(HD_ERR_UNSUPPORTED, "worker 1 cannot run it: the codelet has no kernel",
                         codelet_of("idle", nothing, NULL), HD_WORKER(1));
    assert_not_submitted(HD_ERR_UNSUPPORTED, "worker 0 cannot run it: the codelet has no function",
                         kernel_codelet("ramp"), out, 1, HD_RANGE(1), HD_WORKER(0));
}

static void changing_a_codelet(void **state)
{
    (void)state;
    int64_t x = 1;
    start("workers=2 devices=heddle");
    hd_codelet *codelet = kernel_codelet("bump");
    hd_data *data = variable_of(&x);
    assert_refused(hd_codelet_set_kernel(e, codelet, "kernel void f() { oops; }", "f", NULL),
                   HD_ERR_BUILD, "codelet 'bump'", "oops");
    assert_refused(hd_codelet_set_kernel(e, codelet, task_source, "jump", NULL), HD_ERR_NOT_FOUND,
                   "'jump'", "bump");
    hd_runtime_pause(runtime);
    hd_submit(e, codelet, HD_UPDATE(data), 2, HD_RANGE(1));
    assert_refused(hd_codelet_set_function(e, codelet, append_digit), HD_ERR_STATE, "hd_wait");
    hd_runtime_resume(runtime);
    assert_waits();
    hd_codelet_set_function(e, codelet, append_digit);
    hd_submit(e, codelet, HD_UPDATE(data), 4);
    assert_waits();
    assert_int_equal(x, 34);
}

/* Waits that could never end */

static void wait_inside(hd_error *own, const hd_task *task)
{
    int64_t how = hd_task_int(own, task, 0);
    if (how == 0)
        hd_wait(own, runtime);
    else if (how == 1)
        hd_wait_task(own, runtime, *(hd_ticket *)hd_task_pointer(own, task, 1));
    else
        hd_data_acquire(own, hd_task_pointer(own, task, 2), HD_WRITE);
}

static void waiting_inside_a_task(void **state)
{
    (void)state;
    static const char *const calls[] = {"hd_wait inside", "hd_wait_task inside", "acquire inside"};
    hd_ticket own;
    start("workers=2");
    hd_codelet *waiter = codelet_of("waiter", wait_inside, NULL);
    for (size_t i = 0; i < COUNT(calls); i++) {
        hd_submit(e, waiter, i, &own, (void *)variable_of(NULL), HD_TICKET(&own));
        assert_refused(hd_wait(e, runtime), HD_ERR_DEADLOCK, calls[i]);
    }
}

static void waiting_for_ones_own_acquisition(void **state)
{
    (void)state;
    for (int workers = 1; workers <= 2; workers++) {
        int64_t x = 1, y = 0;
        hd_ticket ticket;
        start("workers=%d", workers);
        hd_data *a = variable_of(&x), *b = variable_of(&y);
        hd_data_set_name(e, a, "held");
        hd_data_acquire(e, a, HD_UPDATE);
        assert_refused(hd_data_acquire(e, a, HD_READ), HD_ERR_DEADLOCK, "'held'", "hd_data_yield");
        hd_submit(e, codelet_of("copy", copy_number, NULL), HD_WRITE(b), HD_READ(a),
                  HD_TICKET(&ticket));
        assert_refused(hd_wait(e, runtime), HD_ERR_DEADLOCK, "hd_wait would never end", "'held'");
        assert_refused(hd_wait_task(e, runtime, ticket), HD_ERR_DEADLOCK, "'held'");
        assert_refused(hd_data_acquire(e, b, HD_READ), HD_ERR_DEADLOCK, "'held'");
        x = 7;
        hd_data_yield(a);
        assert_waits();
        assert_int_equal(y, 7);
    }
}

static void an_acquisition_that_is_refused_changes_nothing(void **state)
{
    (void)state;
    int64_t x = 1;
    start("workers=1 devices=@");
    hd_data *data = variable_of(&x), *empty = variable_of(NULL);
    hd_data_acquire(e, data, HD_READ);
    hd_submit(e, kernel_codelet("bump"), HD_UPDATE(data), 2, HD_RANGE(1));
    assert_refused(hd_data_acquire(e, data, HD_WRITE), HD_ERR_DEADLOCK, "hd_data_yield");
    hd_data_yield(data);
    assert_waits();
    assert_int_equal(x, 3);

    hd_runtime_pause(runtime);
    assert_refused(hd_data_acquire(e, empty, HD_WRITE), HD_ERR_DEADLOCK, "hd_runtime_resume");
    hd_runtime_resume(runtime);
    assert_refused(hd_data_acquire(e, empty, HD_READ), HD_ERR_STATE, "no contents");
}

static void *pause_briefly(void *argument)
{
    hd_runtime_pause(runtime);
    hd_runtime_resume(runtime);
    return argument;
}

static void waiting_during_ones_own_pause(void **state)
{
    (void)state;
    int64_t x = 0;
    pthread_t other;
    hd_runtime_pause(start("workers=2"));
    hd_data *data = variable_of(&x);
    hd_submit(e, codelet_of("add", add_number, NULL), HD_UPDATE(data), 1);
    pthread_create(&other, NULL, pause_briefly, NULL);
    pthread_join(other, NULL);
    assert_refused(hd_wait(e, runtime), HD_ERR_DEADLOCK, "hd_runtime_resume");
    assert_refused(hd_data_acquire(e, data, HD_READ), HD_ERR_DEADLOCK, "hd_runtime_resume");
    hd_runtime_resume(runtime);
    assert_waits();
    assert_int_equal(x, 1);
}

struct holder {
    hd_data *mine,
        *theirs; /* without the second it only holds the first, and pauses, for a while */
    atomic_int *holding;
    hd_error error;
};

static void *hold(void *argument)
{
    struct holder *self = argument;
    hd_data_acquire(&self->error, self->mine, HD_UPDATE);
    if (!self->theirs)
        hd_runtime_pause(runtime);
    ++*self->holding;
    await_count(self->holding, 2);
    if (!self->theirs) {
        sleep_milliseconds(20);
        hd_runtime_resume(runtime);
        sleep_milliseconds(20);
    } else if (hd_data_acquire(&self->error, self->theirs, HD_UPDATE).data) {
        hd_data_yield(self->theirs);
    }
    hd_data_yield(self->mine);
    return NULL;
}

static void waiting_for_another_thread(void **state)
{
    (void)state;
    int64_t x = 0, y = 0;
    atomic_int holding = 0;
    pthread_t other;
    start("workers=2");
    hd_data *a = variable_of(&x), *b = variable_of(&y);
    struct holder slow = {a, NULL, &holding, {0}};
    pthread_create(&other, NULL, hold, &slow);
    assert_true(await_count(&holding, 1));
    hd_data_acquire(e, b, HD_READ);
    hd_submit(e, codelet_of("add", add_number, NULL), HD_UPDATE(a), 1);
    holding++;
    assert_waits(); /* that is no mistake */
    hd_data_yield(b);
    pthread_join(other, NULL);
    assert_int_equal(x, 1);

    /* But if each waits for the other, one gives up. */
    holding = 0;
    struct holder pair[] = {{a, b, &holding, {0}}, {b, a, &holding, {0}}};
    pthread_create(&other, NULL, hold, &pair[0]);
    hold(&pair[1]);
    pthread_join(other, NULL);
    assert_int_equal(pair[0].error.code + pair[1].error.code, HD_ERR_DEADLOCK);
    assert_waits();
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        HOST_TEST(settings),
        HOST_TEST(arguments),
        HOST_TEST(data_without_contents),
        HOST_TEST(partitions),
        HOST_TEST(shapes),
        HOST_TEST(memory_of_another_type_or_too_short),
        HOST_TEST(overlapping_registrations),
        HOST_TEST(values_that_a_kernel_cannot_take),
        HOST_TEST(values_that_a_function_misreads),
        HOST_TEST(codelets_that_nothing_can_run),
        HOST_TEST(changing_a_codelet),
        HOST_TEST(waiting_inside_a_task),
        HOST_TEST(waiting_for_ones_own_acquisition),
        HOST_TEST(an_acquisition_that_is_refused_changes_nothing),
        HOST_TEST(waiting_during_ones_own_pause),
        HOST_TEST(waiting_for_another_thread),
        HOST_TEST(null_objects),
    };
    return run_host_tests(argc, argv, tests, host_open);
}
