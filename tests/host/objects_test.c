/* Errors, reference counts, wrapping, queues and events. */
#include <semaphore.h>

#include "host/fixture.h"

static void every_code_of_the_header_has_its_name(void **state)
{
    (void)state;
    static const struct {
        int code;
        const char *name;
    } codes[] = {
#include "error_codes.h"
    };
    size_t named = 0;
    for (int code = -999; code < 100; code++)
        named += hd_error_name(code) != NULL;
    assert_int_equal(named, COUNT(codes));
    for (size_t i = 0; i < COUNT(codes); i++)
        assert_string_equal(hd_error_name(codes[i].code), codes[i].name);
    for (int code = HD_ERR_STATE; code <= HD_ERR_ARGUMENT; code++)
        assert_memory_equal(hd_error_name(code), "HD_ERR_", 7);
}

static void the_first_error_stays(void **state)
{
    (void)state;
    assert_refused((hd_fail(e, 7, "first %d", 1), hd_fail(e, 8, "second")), 7, "first 1");
    assert_refused(hd_fail(e, 0, "no code"), 1, "no code");
    assert_true(hd_error_check(e, CL_SUCCESS, "clFoo"));
    assert_refused(hd_error_check(e, CL_INVALID_VALUE, "clFoo"), CL_INVALID_VALUE,
                   "clFoo failed with CL_INVALID_VALUE (-30)");
    hd_fail(e, 1, "%2000s", "long");
    assert_int_equal(strlen(error.message), sizeof error.message - 1);
    hd_error_clear(e);
    assert_string_equal(error.message, "");
}

/* As after a failed hd_open, when every object is NULL. */
static void calls_after_an_error_do_nothing(void **state)
{
    (void)state;
    int data[2] = {1, 2};
    size_t sizes[3] = {1, 1, 1};
    hd_buffer *real = new_buffer(HD_I32, 2, data);
    hd_event *event = (hd_event *)real;
    hd_fail(e, 5, "mine");
    const void *made[] = {
        hd_open(e, "heddle"),
        hd_platform_at(e, 0),
        hd_platform_device(e, NULL, 0),
        hd_device_text(e, NULL, CL_DEVICE_NAME),
        hd_device_wrap(e, NULL),
        hd_context_wrap(e, NULL),
        hd_queue_new(e, NULL, NULL, "wrong"),
        hd_queue_wrap(e, NULL),
        hd_event_new(e, context),
        hd_event_wrap(e, NULL),
        hd_program_from_source(e, NULL, "", NULL),
        hd_program_from_file(e, NULL, "none.cl", NULL),
        hd_program_from_spirv(e, NULL, data, 8, NULL),
        hd_program_from_binary(e, NULL, data, 8, NULL),
        hd_program_from_built_ins(e, NULL, "none"),
        hd_program_compile(e, NULL, "", NULL, 0, NULL),
        hd_program_link(e, NULL, 1, &(hd_program *){0}, NULL),
        hd_program_wrap(e, NULL),
        hd_program_binary(e, NULL, NULL, &(size_t){0}),
        hd_program_kernel_name(e, NULL, 0),
        hd_kernel_new(e, NULL, "k"),
        hd_kernel_wrap(e, NULL),
        hd_buffer_new(e, context, HD_F32, 4, NULL),
        hd_buffer_from_range(e, real, 0, 1),
        hd_buffer_wrap(e, hd_buffer_handle(real), HD_I32),
        hd_image_new(e, NULL, CL_RGBA, CL_FLOAT, 1, 1, 0, NULL),
        hd_image_wrap(e, NULL),
        hd_sampler_new(e, NULL, NULL),
        hd_svm_new(e, NULL, HD_F32, 1, NULL),
        hd_svm_wrap(e, NULL, data, HD_I32, 2),
        hd_staging_new(e, NULL, HD_F32, 1),
        hd_memory_map(e, NULL, CL_MAP_READ, NULL, real),
    };
    for (size_t i = 0; i < COUNT(made); i++)
        assert_null(made[i]);
    hd_launch(e, NULL, NULL, HD_RANGE(1), HD_EVENT(&event));
    assert_null(event);
    hd_launch_native(e, NULL, NULL, real);
    hd_kernel_set(e, NULL, 0, 1);
    hd_kernel_suggest(e, NULL, NULL, 1, sizes, sizes, NULL);
    hd_buffer_zero(e, queue, real);
    hd_buffer_read(e, NULL, NULL, data);
    hd_memory_unmap(e, NULL, NULL, real);
    hd_memory_migrate(e, NULL, 0, real);
    hd_queue_barrier(e, NULL);
    hd_queue_finish(e, NULL);
    assert_int_equal(hd_device_split(e, NULL, "units=1", 0, NULL), 0);
    assert_true(hd_event_seconds(e, NULL) == 0);
    assert_string_equal(error.message, "mine");
    hd_error_clear(e);
    assert_holds(real, data);
}

static void calls_without_an_error_accept_null(void **state)
{
    (void)state;
    hd_release(NULL);
    assert_false(hd_retain(NULL) || hd_platform_name(NULL) || hd_platform_is_heddle(NULL) ||
                 hd_device_name(NULL) || hd_device_kind(NULL) || hd_device_version(NULL) ||
                 hd_device_has_extension(NULL, "a") || hd_device_parent(NULL) ||
                 hd_context_queue(NULL) || hd_context_device(NULL, 0) || hd_queue_device(NULL) ||
                 hd_event_handle(NULL) || hd_program_log(NULL) || hd_program_was_cached(NULL) ||
                 hd_kernel_name(NULL) || hd_kernel_parameter(NULL, 0) || hd_buffer_count(NULL) ||
                 hd_image_extent(NULL, 0) || hd_svm_count(NULL) || hd_staging_data(NULL));
}

static void element_types(void **state)
{
    (void)state;
    static const size_t sizes[] = {1, 1, 1, 2, 2, 4, 4, 8, 8, 2, 4, 8, 8, 16, 0};
    for (hd_type type = HD_BYTES; type < COUNT(sizes); type++)
        assert_int_equal(hd_type_size(type), sizes[type]);
    assert_string_equal(hd_type_name(HD_U16), "ushort");
    assert_null(hd_type_name(HD_C64 + 1));
}

static void wrapping_gives_the_same_object(void **state)
{
    (void)state;
    skip_without_images();
    hd_buffer *buffer = new_buffer(HD_F32, 4, NULL);
    hd_image *image = keep(hd_image_new(e, context, CL_RGBA, CL_FLOAT, 2, 2, 0, NULL));
    hd_sampler *sampler = keep(hd_sampler_new(e, context, NULL));
    hd_event *event = NULL;
    hd_queue_marker(e, queue, HD_EVENT(&event));
    hd_platform *platform = hd_device_platform(device);
    assert_ptr_equal(hd_platform_wrap(e, hd_platform_handle(platform)), platform);
    assert_ptr_equal(keep(hd_device_wrap(e, hd_device_handle(device))), device);
    assert_ptr_equal(keep(hd_context_wrap(e, hd_context_handle(context))), context);
    assert_ptr_equal(keep(hd_queue_wrap(e, hd_queue_handle(queue))), queue);
    assert_ptr_equal(keep(hd_buffer_wrap(e, hd_buffer_handle(buffer), HD_F32)), buffer);
    assert_ptr_equal(keep(hd_image_wrap(e, hd_image_handle(image))), image);
    assert_ptr_equal(keep(hd_sampler_wrap(e, hd_sampler_handle(sampler))), sampler);
    assert_ptr_equal(keep(hd_event_wrap(e, hd_event_handle(event))), keep(event));
    assert_refused(hd_buffer_wrap(e, hd_buffer_handle(buffer), HD_I32), HD_ERR_TYPE, "of float");
    assert_refused(hd_image_wrap(e, hd_buffer_handle(buffer)), HD_ERR_ARGUMENT, "no image");
    assert_refused(hd_buffer_wrap(e, hd_image_handle(image), HD_U8), HD_ERR_ARGUMENT, "no buffer");
    assert_refused(hd_context_wrap(e, NULL), HD_ERR_ARGUMENT, "cl_context is NULL");
}

static void raw_handles_may_be_released_once_wrapped(void **state)
{
    (void)state;
    int data[3] = {4, 5, 6}, back[3];
    cl_device_id id = hd_device_handle(device);
    cl_context raw = clCreateContext(NULL, 1, &id, NULL, NULL, NULL);
    cl_command_queue raw_queue = clCreateCommandQueue(raw, id, 0, NULL);
    cl_mem raw_buffer = clCreateBuffer(raw, CL_MEM_COPY_HOST_PTR, sizeof data, data, NULL);
    assert_refused(hd_buffer_wrap(e, raw_buffer, HD_F64), HD_ERR_SHAPE, "12 bytes");
    hd_queue *wrapped = keep(hd_queue_wrap(e, raw_queue));
    hd_buffer *buffer = keep(hd_buffer_wrap(e, raw_buffer, HD_I32));
    assert_cl(clReleaseMemObject(raw_buffer));
    assert_cl(clReleaseCommandQueue(raw_queue));
    assert_cl(clReleaseContext(raw));
    assert_ptr_equal(hd_buffer_context(buffer), hd_queue_context(wrapped));
    assert_ptr_equal(hd_queue_device(wrapped), device);
    hd_buffer_read(e, wrapped, buffer, back);
    assert_memory_equal(back, data, sizeof data);
    assert_refused(hd_buffer_read(e, queue, buffer, back), HD_ERR_ARGUMENT, "another context");
}

static void any_order_of_release_is_right(void **state)
{
    (void)state;
    int back[4] = {0};
    hd_context *own = hd_context_new(e, 1, &device);
    hd_queue *borrowed = hd_retain(hd_context_queue(own));
    hd_buffer *buffer = hd_buffer_new(e, own, HD_I32, 4, (int[]){1, 2, 3, 4});
    hd_event *gate = hd_event_new(e, own), *done = NULL;
    hd_release(own);
    hd_memory_copy(e, borrowed, back, buffer, HD_AFTER(gate), HD_EVENT(&done));
    assert_refused(hd_queue_marker(e, queue, HD_AFTER(gate)), HD_ERR_ARGUMENT, "another context");
    hd_release(buffer);
    hd_event_end(e, gate, CL_COMPLETE);
    hd_release(gate);
    hd_release(borrowed);
    hd_event_wait(e, done);
    hd_release(done);
    assert_int_equal(back[3], 4);
}

static void leaks_are_listed(void **state)
{
    (void)state;
    hd_buffer *many[600];
    for (size_t i = 0; i < COUNT(many); i++)
        many[i] = hd_buffer_new(e, context, HD_U8, 1, "a");
    assert_int_equal(hd_live_objects(NULL), 1 + COUNT(many));
    assert_ptr_equal(keep(hd_buffer_wrap(e, hd_buffer_handle(many[0]), HD_U8)), many[0]);
    for (size_t i = 0; i < COUNT(many); i++)
        hd_release(many[i]);
    char text[512] = "";
    FILE *out = fmemopen(text, sizeof text, "w");
    assert_int_equal(hd_live_objects(out), 2);
    fclose(out);
    assert_non_null(strstr(text, "buffer 0x"));
    assert_non_null(strstr(text, "context 0x"));
}

static void settings_list_their_choices(void **state)
{
    (void)state;
    assert_non_null(keep(hd_queue_new(e, context, device, " order=in\tname=copies\r\n")));
    assert_refused(hd_queue_new(e, context, NULL, "speed=1"), HD_ERR_SETTING, "'speed=1'",
                   "order=in|any");
    assert_refused(hd_queue_new(e, context, NULL, "order=out"), HD_ERR_SETTING, "'out'", "in|any");
    assert_refused(hd_queue_new(e, context, NULL, "order"), HD_ERR_SETTING, "order=in|any");
    assert_refused(hd_queue_marker(e, queue, 1), HD_ERR_ARGUMENT, "only HD_AFTER");
}

static void commands_wait_for_every_event(void **state)
{
    (void)state;
    hd_queue *any = keep(hd_queue_new(e, context, NULL, "order=any"));
    hd_buffer *buffer = new_buffer(HD_I32, 1, NULL);
    hd_event *gates[40], *done = NULL;
    for (size_t i = 0; i < COUNT(gates); i++)
        gates[i] = keep(hd_event_new(e, context));
    hd_memory_fill(e, any, buffer, 1, HD_AFTER_ALL(39, gates), HD_AFTER(NULL), HD_AFTER(gates[39]),
                   HD_EVENT(NULL));
    hd_queue_barrier(e, any);
    hd_memory_fill(e, any, buffer, 2, HD_EVENT(&done));
    for (size_t i = 0; i < COUNT(gates); i++) {
        assert_true(hd_event_status(e, done) > CL_COMPLETE);
        hd_event_end(e, gates[(i + 20) % COUNT(gates)], CL_COMPLETE);
    }
    hd_queue_flush(e, any);
    hd_queue_marker(e, queue, HD_AFTER(done), HD_RENEW(&done));
    hd_event_wait(e, keep(done));
    assert_int_equal(hd_event_status(e, done), CL_COMPLETE);
    assert_holds(buffer, (int[]){2});
    hd_event *before = done;
    assert_refused(hd_queue_marker(e, queue, HD_RENEW(&done), HD_EVENT(NULL)), HD_ERR_ARGUMENT,
                   "asked for two");
    assert_ptr_equal(done, before);
}

static void a_wait_still_waits_after_an_error(void **state)
{
    (void)state;
    int back = 0;
    hd_event *gate = keep(hd_event_new(e, context));
    hd_memory_copy(e, queue, &back, new_buffer(HD_I32, 1, &(int){9}), HD_AFTER(gate),
                   HD_EVENT(NULL));
    assert_refused(
        (hd_fail(e, 3, "mine"), hd_event_end(e, gate, CL_COMPLETE), hd_queue_finish(e, queue)), 3,
        "mine");
    assert_int_equal(back, 9);
}

static void a_failed_event_fails_its_wait(void **state)
{
    (void)state;
    /* A driver may give up the whole context. */
    hd_event *gate = keep(hd_event_new(e, keep(hd_context_new(e, 1, &device))));
    hd_event_end(e, gate, CL_OUT_OF_RESOURCES);
    assert_int_equal(hd_event_status(e, gate), CL_OUT_OF_RESOURCES);
    assert_refused(hd_event_wait(e, gate), CL_OUT_OF_RESOURCES, "awaited command");
    assert_refused(hd_event_end(e, gate, CL_COMPLETE), HD_ERR_STATE, "already ended");
}

static void post(cl_int status, void *semaphore)
{
    if (status == CL_COMPLETE)
        sem_post(semaphore);
}

static void events_have_times_and_notices(void **state)
{
    (void)state;
    hd_queue *timed = keep(hd_queue_new(e, context, NULL, "profiling=on"));
    hd_buffer *buffer = new_buffer(HD_F32, 1 << 18, NULL);
    hd_event *event = NULL;
    static sem_t noticed;
    sem_init(&noticed, 0, 0);
    hd_memory_fill(e, timed, buffer, 1, HD_EVENT(&event));
    hd_event_notify(e, keep(event), post, &noticed);
    uint64_t span = hd_event_time(e, event, CL_PROFILING_COMMAND_END) -
                    hd_event_time(e, event, CL_PROFILING_COMMAND_START);
    assert_true(span > 0 && hd_event_seconds(e, event) == (double)span * 1e-9);
    assert_clear();
    sem_wait(&noticed);
    hd_memory_fill(e, queue, buffer, 1, HD_EVENT(&event));
    assert_refused(hd_event_seconds(e, keep(event)), CL_PROFILING_INFO_NOT_AVAILABLE,
                   "profiling=on");
}

struct counted {
    hd_object_head head;
    int *ends;
};

static void count_end(void *object)
{
    ++*((struct counted *)object)->ends;
}

static void a_class_of_the_callers_is_counted_like_any(void **state)
{
    (void)state;
    static const hd_class kind = {"counted", sizeof(struct counted), count_end};
    int ends = 0;
    size_t before = hd_live_objects(NULL);
    struct counted *own = hd_object_create(e, &kind);
    assert_null(own->ends);
    own->ends = &ends;
    hd_release(hd_retain(own));
    assert_int_equal(hd_live_objects(NULL), before + 1);
    assert_int_equal(ends, 0);
    hd_release(own);
    assert_int_equal(hd_live_objects(NULL), before);
    assert_int_equal(ends, 1);
    assert_refused(hd_object_create(e, &(hd_class){"small", sizeof(int), count_end}),
                   HD_ERR_ARGUMENT, "hd_object_head");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        HOST_TEST(every_code_of_the_header_has_its_name),
        HOST_TEST(the_first_error_stays),
        HOST_TEST(calls_after_an_error_do_nothing),
        HOST_TEST(calls_without_an_error_accept_null),
        HOST_TEST(element_types),
        HOST_TEST(wrapping_gives_the_same_object),
        HOST_TEST(raw_handles_may_be_released_once_wrapped),
        HOST_TEST(any_order_of_release_is_right),
        HOST_TEST(leaks_are_listed),
        HOST_TEST(a_class_of_the_callers_is_counted_like_any),
        HOST_TEST(settings_list_their_choices),
        HOST_TEST(commands_wait_for_every_event),
        HOST_TEST(a_wait_still_waits_after_an_error),
        HOST_TEST(a_failed_event_fails_its_wait),
        HOST_TEST(events_have_times_and_notices),
    };
    return run_host_tests(argc, argv, tests, host_open);
}
