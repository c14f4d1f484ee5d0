/* Platforms, selectors, properties and sub-devices. */
#include <ctype.h>
#include <dlfcn.h>

#include "host/fixture.h"

static bool is_heddle(hd_device *candidate, void *calls)
{
    ++*(size_t *)calls;
    return hd_platform_is_heddle(hd_device_platform(candidate));
}

static void heddle_comes_first_and_once(void **state)
{
    (void)state;
    size_t calls = 0, platforms = hd_platform_count(e);
    hd_device *found = NULL;
    assert_int_equal(hd_device_filter(e, is_heddle, &calls, 1, &found), 1);
    assert_int_equal(calls, hd_device_select(e, "all", 0, NULL));
    assert_ptr_equal(found, hd_platform_device(e, hd_platform_at(e, 0), 0));
    assert_string_equal(hd_platform_text(e, hd_platform_at(e, 0), CL_PLATFORM_NAME), "Heddle");
    assert_refused(hd_platform_at(e, platforms), HD_ERR_NOT_FOUND, "no platform");
    assert_refused(hd_platform_device(e, hd_platform_at(e, 0), 1), HD_ERR_NOT_FOUND, "no device 1");
}

static void selectors(void **state)
{
    (void)state;
    hd_device *own = hd_device_find(e, "heddle"), *found[16];
    static const char *const spellings[] = {"HEDDLE",    "0:0",           "0", "cpu", " cpu  hedd ",
                                            "no,heddle", "gpu heddle,0:0"};
    for (size_t i = 0; i < COUNT(spellings); i++)
        assert_ptr_equal(hd_device_find(e, spellings[i]), own);
    char text[512];
    snprintf(text, sizeof text, "%s %s,all", hd_platform_name(hd_device_platform(device)),
             hd_device_kind(device));
    for (char *at = text; *at; at++)
        *at = (char)toupper(*at);
    assert_int_equal(hd_device_select(e, text, COUNT(found), found),
                     hd_device_select(e, "all", 0, NULL));
    assert_ptr_equal(found[0], device);
    assert_int_equal(hd_device_select(e, "heddle gpu", 1, found), 0);
    assert_refused(hd_open(e, "abacus"), HD_ERR_NOT_FOUND, "'abacus'", "0:0 (cpu, Heddle",
                   hd_device_name(device));
    assert_refused(hd_open(e, "0:9"), HD_ERR_NOT_FOUND, "'0:9'");
}

static void the_default_is_the_variable_then_a_gpu_then_heddle(void **state)
{
    (void)state;
    setenv("HEDDLE_DEVICE", "abacus", 1);
    assert_refused(hd_open(e, NULL), HD_ERR_NOT_FOUND, "'abacus'");
    unsetenv("HEDDLE_DEVICE");
    hd_device *expected = hd_device_find(e, "heddle");
    hd_device_select(e, "gpu", 1, &expected);
    assert_ptr_equal(hd_device_find(e, NULL), expected);
}

static void properties_are_the_drivers(void **state)
{
    (void)state;
    cl_device_id id = hd_device_handle(device);
    cl_uint units;
    size_t sizes[3], count;
    char version[256], expected[256];
    assert_cl(clGetDeviceInfo(id, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL));
    assert_cl(clGetDeviceInfo(id, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof sizes, sizes, NULL));
    assert_cl(clGetDeviceInfo(id, CL_DEVICE_VERSION, sizeof version, version, NULL));
    assert_int_equal(hd_device_number(e, device, hd_device_property(e, "max_compute_units")),
                     units);
    const uint64_t *list = hd_device_numbers(e, device, CL_DEVICE_MAX_WORK_ITEM_SIZES, &count);
    assert_int_equal(count, 3);
    assert_memory_equal(list, sizes, sizeof sizes);
    assert_ptr_equal(hd_device_numbers(e, device, CL_DEVICE_MAX_WORK_ITEM_SIZES, NULL), list);
    snprintf(expected, sizeof expected, "%zu %zu %zu", sizes[0], sizes[1], sizes[2]);
    assert_string_equal(hd_device_describe(e, device, CL_DEVICE_MAX_WORK_ITEM_SIZES), expected);
    assert_string_equal(hd_device_text(e, device, CL_DEVICE_VERSION), version);
    assert_int_equal(hd_device_version(device), (version[7] - '0') * 100 + (version[9] - '0') * 10);
    assert_in_range(hd_device_c_version(device), on_heddle ? 300 : 120, hd_device_version(device));
    assert_true(hd_device_has_extension(device, "cl_khr_byte_addressable_store"));
    assert_false(hd_device_has_extension(device, "cl_khr_byte"));
    assert_false(hd_device_has_extension(device, "addressable_store"));
}

static void properties_by_name_and_type(void **state)
{
    (void)state;
    const char *name;
    for (size_t i = 0; (name = hd_device_property_name(i)); i++) {
        cl_device_info what = hd_device_property(e, name);
        assert_int_not_equal(what, 0);
        if (on_heddle)
            assert_non_null(hd_device_describe(e, device, what));
    }
    assert_int_equal(hd_device_property(e, "driver_version"), CL_DRIVER_VERSION);
    assert_refused(hd_device_property(e, "colour"), HD_ERR_NOT_FOUND, "'colour'");
    assert_refused(hd_device_number(e, device, CL_DEVICE_NAME), HD_ERR_TYPE, "hd_device_text");
    assert_refused(hd_device_text(e, device, CL_DEVICE_TYPE), HD_ERR_TYPE, "hd_device_number");
    assert_refused(hd_device_number(e, device, 0x7777), CL_INVALID_VALUE, "0x7777");
    assert_refused(hd_device_describe(e, device, 0x7777), HD_ERR_NOT_FOUND, "0x7777");
}

static void wrong_contexts_and_splits(void **state)
{
    (void)state;
    hd_device *two[] = {device, hd_device_find(e, "heddle")};
    assert_refused(hd_context_new(e, 0, two), HD_ERR_ARGUMENT, "at least one");
    assert_refused(hd_context_new(e, 1, &(hd_device *){0}), HD_ERR_ARGUMENT, "device is NULL");
    if (!on_heddle) {
        assert_refused(hd_context_new(e, 2, two), HD_ERR_ARGUMENT, "platforms", "'Heddle'");
        assert_refused(hd_queue_new(e, context, two[1], NULL), HD_ERR_ARGUMENT, "not in this");
    }
    static const char *const wrong[] = {NULL,      "units=0",   "units=1,2",       "counts=1,",
                                        "units=x", "domain=l9", "units=1 counts=1"};
    for (size_t i = 0; i < COUNT(wrong); i++)
        assert_refused(hd_device_split(e, device, wrong[i], 0, NULL), HD_ERR_SETTING, "");
    assert_int_equal(hd_device_split(e, device, "units=99999", 0, NULL), 0);
    assert_non_null(strstr(error.message, "cannot be split by units=99999"));
    hd_error_clear(e);
}

static void sub_devices(void **state)
{
    (void)state;
    if (hd_device_number(e, device, CL_DEVICE_PARTITION_MAX_SUB_DEVICES) < 2)
        skip();
    hd_device *parts[2];
    assert_int_equal(hd_device_split(e, device, "units=1", 1, parts),
                     hd_device_number(e, device, CL_DEVICE_MAX_COMPUTE_UNITS));
    hd_release(parts[0]);
    assert_int_equal(hd_device_split(e, device, "counts=1,1", 2, parts), 2);
    assert_ptr_equal(hd_device_parent(keep(parts[0])), device);
    assert_int_equal(hd_device_number(e, keep(parts[1]), CL_DEVICE_MAX_COMPUTE_UNITS), 1);
    hd_context *both = keep(hd_context_new(e, 2, parts));
    assert_int_equal(hd_context_device_count(both), 2);
    assert_ptr_equal(hd_context_device(both, 1), parts[1]);
    hd_queue *second = keep(hd_queue_new(e, both, parts[1], NULL));
    hd_buffer *buffer = keep(hd_buffer_new(e, both, HD_I32, 1, NULL));
    int back = 0;
    hd_memory_fill(e, second, buffer, 3);
    hd_buffer_read(e, hd_context_queue(both), buffer, &back);
    assert_int_equal(back, 3);
}

static int open_and_exit(void)
{
    hd_context *own = hd_open(e, "heddle");
    hd_release(hd_buffer_new(e, own, HD_F32, 1, NULL));
    hd_release(own);
    return error.code || dlopen("libpocl.so.2", RTLD_LAZY | RTLD_NOLOAD);
}

static void heddle_alone_loads_no_other_driver(void **state)
{
    (void)state;
    assert_int_equal(host_run_self("open"), 0);
}

int main(int argc, char **argv)
{
    if (argc > 1 && !strcmp(argv[1], "open"))
        return open_and_exit();
    const struct CMUnitTest tests[] = {
        HOST_TEST(heddle_comes_first_and_once),
        HOST_TEST(heddle_alone_loads_no_other_driver),
        HOST_TEST(selectors),
        HOST_TEST(the_default_is_the_variable_then_a_gpu_then_heddle),
        HOST_TEST(properties_are_the_drivers),
        HOST_TEST(properties_by_name_and_type),
        HOST_TEST(wrong_contexts_and_splits),
        HOST_TEST(sub_devices),
    };
    return run_host_tests(argc, argv, tests, host_open);
}
