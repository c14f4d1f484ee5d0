/* Launches, and the checks of their arguments. */
#include <float.h>
#include <math.h>

#include "host/fixture.h"

typedef struct {
    int a;
    float b;
    char c;
} record;

#define assert_no_launch(kernel, code, text, ...)                                                  \
    assert_refused(hd_launch(e, queue, kernel, __VA_ARGS__), code, hd_kernel_name(kernel), text)
#define assert_no_argument(kernel, index, x, code, ...)                                            \
    assert_refused(hd_kernel_set(e, kernel, index, x), code, hd_kernel_name(kernel), __VA_ARGS__)

static void arguments_travel_with_the_launch(void **state)
{
    (void)state;
    hd_kernel *saxpy = shared_kernel("saxpy");
    hd_buffer *x = new_buffer(HD_F32, 3, (float[]){1, 2, 3}), *y = new_buffer(HD_F32, 3, NULL);
    hd_launch(e, queue, saxpy, HD_RANGE(3), 2, x, y);
    hd_launch(e, queue, saxpy, 0.5, x, HD_OFFSET(1), y, HD_RANGE(2));
    hd_launch(e, queue, saxpy, HD_RANGE(0), 9, x, y);
    hd_launch_array(e, queue, saxpy, 4, (hd_arg[]){HD_ARG(1u), HD_ARG(y), HD_ARG(x), HD_RANGE(1)});
    assert_holds(y, ((float[]){2, 5, 7.5f}));
    assert_holds(x, ((float[]){3, 2, 3}));
}

static void any_range_runs_without_a_group(void **state)
{
    (void)state;
    enum { MOST = 1536 };
    const size_t ranges[] = {1, 7, 255, 256, 257, 512, 1000, MOST};
    float expected[MOST] = {0};
    hd_buffer *x = new_buffer(HD_F32, MOST, NULL), *y = new_buffer(HD_F32, MOST, NULL);
    hd_memory_fill(e, queue, x, 1);
    for (size_t k = 0; k < COUNT(ranges); k++) {
        hd_launch(e, queue, shared_kernel("saxpy"), HD_RANGE(ranges[k]), 1, x, y);
        for (size_t i = 0; i < ranges[k]; i++)
            expected[i]++;
    }
    assert_holds(y, expected);
}

/* The allocator gives each new buffer the last one's address. */
static void a_new_buffer_is_never_taken_for_an_old_one(void **state)
{
    (void)state;
    hd_kernel *saxpy = shared_kernel("saxpy");
    hd_buffer *y = new_buffer(HD_F32, 1, NULL);
    for (int i = 1; i <= 20; i++) {
        hd_buffer *x = hd_buffer_new(e, context, HD_F32, 1, &(float){(float)i});
        hd_launch(e, queue, saxpy, HD_RANGE(1), 1, x, y);
        hd_release(x);
    }
    assert_holds(y, (float[]){210});
    assert_no_launch(saxpy, HD_ERR_TYPE, "of int", HD_RANGE(1), 1, new_buffer(HD_I32, 1, NULL), y);
}

static void numbers_are_converted(void **state)
{
    (void)state;
    hd_kernel *numbers = shared_kernel("numbers");
    hd_buffer *out = new_buffer(HD_I64, 9, NULL);
    hd_launch(e, queue, numbers, HD_RANGE(1), out, -128, 255L, -32768.0, 65535.0f,
              (size_t)INT32_MAX, 4294967295.0, INT64_MIN, UINT64_MAX, -2);
    assert_holds(out, ((int64_t[]){-128, 255, -32768, 65535, INT32_MAX, UINT32_MAX, INT64_MIN, -1,
                                   (int32_t)0xc0000000}));
    hd_launch(e, queue, numbers, HD_RANGE(1), out, 'a', (bool)true, (signed char)-1, -0.0,
              (short)-5, 7ull, -0x1p63, 0x1p63, INFINITY);
    assert_holds(out, ((int64_t[]){'a', 1, -1, 0, -5, 7, INT64_MIN, INT64_MIN, 0x7f800000}));
}

static void integers_must_fit_exactly(void **state)
{
    (void)state;
    hd_kernel *numbers = shared_kernel("numbers");
    uint64_t seed = 4;
    for (int trial = 0; trial < 20000; trial++) {
        unsigned index = test_random_below(&seed, 8), bits = 8 << index / 2,
                 is_signed = !(index % 2);
        int power = (int)test_random_below(&seed, 66);
        long double value = ldexpl(test_random_below(&seed, 2) ? 1 : -1, power) +
                            ((long double)test_random_below(&seed, 5) - 2) / 2;
        hd_arg arg = HD_ARG((double)value);
        if (trial % 2 || value != truncl(value) || value < -0x1p63L || value >= 0x1p64L)
            value = (double)value;
        else
            arg = value < 0 ? HD_ARG((int64_t)value) : HD_ARG((uint64_t)value);
        long double end = ldexpl(1, (int)(bits - is_signed));
        bool fits = value == truncl(value) && value >= (is_signed ? -end : 0) && value < end;
        hd_kernel_set_arg(e, numbers, 1 + index, arg);
        host_expect(fits ? 0 : HD_ERR_TYPE, NULL, __FILE__, __LINE__);
    }
    assert_no_argument(numbers, 5, 2.5, HD_ERR_TYPE, "parameter 5 'f' is int", "the double 2.5");
    assert_no_argument(numbers, 8, NAN, HD_ERR_TYPE, "ulong");
    assert_no_argument(numbers, 9, DBL_MAX, HD_ERR_TYPE, "'j' is float", "cannot hold");
}

static void typedefs_vectors_and_structs(void **state)
{
    (void)state;
    hd_kernel *named = shared_kernel("named");
    hd_buffer *out = new_buffer(HD_F32, 7, NULL), *c = new_buffer(HD_F32, 1, &(float){6});
    cl_int4 q = {{0, 0, 0, 2}};
    cl_float3 v = {{0, 0, 4}};
    record r = {1, 1, 1};
    hd_launch(e, queue, named, HD_RANGE(1), out, 1, HD_VALUE(q), HD_VALUE(r), HD_VALUE(v),
              new_buffer(HD_I16, 2, (short[]){0, 5}), c, 7);
    assert_holds(out, ((float[]){1, 2, 3, 4, 5, 6, 7}));
    q.s[3] = 8;
    hd_launch(e, queue, named, HD_RANGE(1), out, 1, HD_VALUE(q), HD_VALUE(r), HD_VALUE(v), NULL, c,
              -1);
    assert_holds(out, ((float[]){1, 8, 3, 4, -1, 6, -1}));

    int whole = 1;
    hd_buffer *ints = new_buffer(HD_I32, 7, NULL);
    assert_no_argument(named, 0, ints, HD_ERR_TYPE, "'out' is global", "float", "buffer of int");
    assert_no_argument(named, 1, HD_VALUE(whole), HD_ERR_TYPE, "'a' is again (float)", "of int");
    assert_no_argument(named, 2, HD_VALUE(v), HD_ERR_TYPE, "quad (int4)", "16 bytes of float");
    assert_no_argument(named, 2, 1, HD_ERR_ARGUMENT, "pass it with HD_VALUE");
    assert_no_argument(named, 3, HD_VALUE(q), HD_ERR_TYPE, "record (12 bytes)", "16 bytes");
    assert_no_argument(named, 3, &r, HD_ERR_ARGUMENT, "a host pointer");
    assert_no_argument(named, 0, HD_READ((hd_data *)NULL), HD_ERR_ARGUMENT, "for a task");
    assert_no_argument(named, 5, out, HD_ERR_TYPE, "short", "buffer of float");
    assert_no_argument(named, 6, ints, HD_ERR_TYPE, "'c' is constant");
    assert_no_argument(named, 7, 0.5, HD_ERR_TYPE, "'l'");
    hd_kernel_set(e, named, 0, new_buffer(HD_BYTES, 4, NULL));
    hd_kernel_set(e, named, 0, new_buffer(HD_C32, 4, NULL));
}

static void signatures(void **state)
{
    (void)state;
    static const hd_parameter expected[] = {
        {"out", NULL, HD_PARAMETER_GLOBAL, HD_F32, 1, 0, true, true, 0},
        {"a", NULL, HD_PARAMETER_VALUE, HD_F32, 1, 4, true, false, 0},
        {"q", NULL, HD_PARAMETER_VALUE, HD_I32, 4, 16, true, false, 0},
        {"r", NULL, HD_PARAMETER_VALUE, HD_BYTES, 0, 12, true, false, 0},
        {"v", NULL, HD_PARAMETER_VALUE, HD_F32, 3, 16, true, false, 0},
        {"s", NULL, HD_PARAMETER_GLOBAL, HD_I16, 1, 0, true, true, 0},
        {"c", NULL, HD_PARAMETER_CONSTANT, HD_F32, 1, 0, true, false, 0},
        {"l", NULL, HD_PARAMETER_VALUE, HD_I32, 1, 4, true, false, 0}};
    hd_kernel *named = shared_kernel("named");
    assert_int_equal(hd_kernel_parameter_count(named), COUNT(expected));
    for (size_t i = 0; i < COUNT(expected); i++) {
        const hd_parameter *p = hd_kernel_parameter(named, i), *q = &expected[i];
        assert_int_equal(hd_kernel_parameter_index(e, named, q->name), i);
        assert_int_equal(p->kind, q->kind);
        assert_int_equal(p->type, q->type);
        assert_int_equal(p->lanes, q->lanes);
        assert_int_equal(p->size, q->size);
        assert_true(p->readable == q->readable && p->writable == q->writable);
    }
    assert_null(hd_kernel_parameter(named, COUNT(expected)));
    assert_false(hd_kernel_parameter(shared_kernel("saxpy"), 1)->writable);
    assert_refused(hd_kernel_parameter_index(e, named, "z"), HD_ERR_NOT_FOUND, "'z'", "'out', 'a'");
    assert_refused(hd_kernel_new(e, hd_kernel_program(named), "sapxy"), HD_ERR_NOT_FOUND, "'sapxy'",
                   " saxpy", " reverse");
    assert_ptr_equal(keep(hd_kernel_wrap(e, hd_kernel_handle(named))), named);
}

static void wrong_launches(void **state)
{
    (void)state;
    hd_kernel *k = shared_kernel("saxpy");
    float host[2] = {1, 2};
    hd_buffer *x = new_buffer(HD_F32, 2, host);
    hd_context *other = keep(hd_context_new(e, 1, &device));
    hd_arg one = HD_RANGE(1);
    assert_no_launch(k, HD_ERR_ARGUMENT, "takes 3 arguments, but was given 2", one, x, x);
    assert_no_launch(k, HD_ERR_ARGUMENT, "float a, float* x, float* y", one, 1, x, x, x);
    assert_no_launch(k, HD_ERR_ARGUMENT, "'a' is float, but was given a buffer", one, x, x, x);
    assert_no_launch(k, HD_ERR_ARGUMENT, "global float*, but was given the long 0", one, 1, 0L, x);
    assert_no_launch(k, HD_ERR_ARGUMENT, "use hd_buffer_new", one, 1, host, x);
    assert_no_launch(k, HD_ERR_ARGUMENT, "a raw cl_mem", one, 1, hd_buffer_handle(x), x);
    assert_no_launch(k, HD_ERR_ARGUMENT, "a NULL object", one, 1, (hd_buffer *)NULL, x);
    assert_no_launch(k, HD_ERR_ARGUMENT, "HD_LOCAL", one, 1, HD_LOCAL(HD_F32, 1), x);
    assert_no_launch(k, HD_ERR_ARGUMENT, "kind 0", one, (hd_arg){0}, x, x);
    assert_no_launch(k, HD_ERR_ARGUMENT, "staging", one, 1, x,
                     (hd_staging *)keep(hd_staging_new(e, context, HD_F32, 1)));
    assert_no_launch(k, HD_ERR_ARGUMENT, "another context", one, 1, x,
                     (hd_buffer *)keep(hd_buffer_new(e, other, HD_F32, 1, NULL)));
    assert_no_launch(k, HD_ERR_ARGUMENT, "without an HD_RANGE", 1, x, x);
    assert_no_launch(k, HD_ERR_ARGUMENT, "does not take HD_TO", one, HD_TO(1), 1, x, x);
    assert_no_launch(k, HD_ERR_SHAPE, "negative", HD_RANGE(-1), 1, x, x);
    assert_no_launch(k, HD_ERR_SHAPE, "as many sizes", one, HD_GROUP(1, 1), 1, x, x);
    assert_no_launch(k, HD_ERR_SHAPE, "size of 0", one, HD_GROUP(0), 1, x, x);
    assert_no_launch(k, HD_ERR_SHAPE, "1 to 3", hd_arg_sizes(HD_ARG_RANGE, 4, 1, 1, 1), 1, x, x);
    assert_no_launch(k, CL_INVALID_WORK_GROUP_SIZE, "2 along x does not divide the range's 3",
                     HD_RANGE(3), HD_GROUP(2), 1, x, x);
    assert_no_launch(k, CL_INVALID_WORK_GROUP_SIZE, "has 65536 work-items", HD_RANGE(256, 256),
                     HD_GROUP(256, 256), 1, x, x);
    assert_refused(hd_launch(e, hd_context_queue(other), k, one, 1, x, x), HD_ERR_ARGUMENT,
                   "another context");
    assert_refused(hd_launch(e, queue, NULL, one), HD_ERR_ARGUMENT, "kernel is NULL");
    assert_refused(hd_launch(e, NULL, k, one), HD_ERR_ARGUMENT, "queue is NULL");
    assert_holds(x, host);
}

static void kept_arguments(void **state)
{
    (void)state;
    hd_kernel *saxpy = shared_kernel("saxpy");
    hd_buffer *x = hd_buffer_new(e, context, HD_F32, 1, &(float){1}),
              *y = new_buffer(HD_F32, 1, NULL);
    float a = 2;
    hd_kernel_set(e, saxpy, 0, HD_VALUE(a));
    hd_kernel_set(e, saxpy, 1, x);
    hd_release(x);
    a = 0;
    hd_launch(e, queue, saxpy, HD_RANGE(1), y);
    hd_launch(e, queue, saxpy, HD_RANGE(1), 10, y, y);
    assert_no_argument(saxpy, 1, 1, HD_ERR_ARGUMENT, "'x'");
    assert_no_argument(saxpy, 3, 1, HD_ERR_ARGUMENT, "no parameter 3");
    assert_no_launch(saxpy, HD_ERR_ARGUMENT, "or the 1 that it does not keep", HD_RANGE(1), 1, y);
    hd_kernel_set(e, saxpy, 2, y);
    hd_launch(e, queue, saxpy, HD_RANGE(1));
    hd_kernel_unset(e, saxpy, 0);
    hd_launch(e, queue, saxpy, HD_RANGE(1), 100);
    assert_holds(y, (float[]){124});
}

static void dimensions_groups_and_offsets(void **state)
{
    (void)state;
    hd_kernel *places = shared_kernel("places");
    cl_uint expected[8][8][8] = {0};
    hd_buffer *out = new_buffer(HD_U32, 512, NULL);
    hd_launch(e, queue, places, HD_RANGE(4, 6, 2), HD_GROUP(2, 3, 1), HD_OFFSET(3, 1, 5), out);
    hd_launch(e, queue, places, HD_RANGE(4, 2), HD_GROUP(4, 2), out);
    for (size_t i = 0; i < 48; i++)
        expected[5 + i / 24][1 + i / 4 % 6][3 + i % 4] = 3231;
    for (size_t i = 0; i < 8; i++)
        expected[0][i / 4][i % 4] = 2421;
    assert_holds(out, expected);
}

static void local_memory_and_required_groups(void **state)
{
    (void)state;
    hd_kernel *k = shared_kernel("reverse");
    hd_buffer *data = new_buffer(HD_I32, 8, (int[]){1, 2, 3, 4, 5, 6, 7, 8});
    size_t group[3], room = hd_device_number(e, device, CL_DEVICE_LOCAL_MEM_SIZE);
    assert_true(hd_kernel_required_group(e, k, NULL, group));
    assert_memory_equal(group, ((size_t[]){4, 1, 1}), sizeof group);
    hd_launch(e, queue, k, HD_RANGE(8), data, HD_LOCAL(HD_I32, 4));
    hd_launch(e, queue, k, HD_RANGE(4), HD_GROUP(4), data, HD_LOCAL(HD_BYTES, 16));
    assert_holds(data, ((int[]){1, 2, 3, 4, 8, 7, 6, 5}));
    assert_no_argument(k, 1, HD_LOCAL(HD_F32, 4), HD_ERR_TYPE, "local int*", "4 x float");
    assert_no_argument(k, 1, HD_LOCAL(HD_I32, 0), HD_ERR_SHAPE, "0 x int");
    assert_no_argument(k, 1, data, HD_ERR_ARGUMENT, "pass HD_LOCAL");
    assert_no_launch(k, CL_INVALID_WORK_GROUP_SIZE, "requires HD_GROUP(4, 1, 1)", HD_RANGE(8),
                     HD_GROUP(2), data, HD_LOCAL(HD_I32, 4));
    assert_no_launch(k, CL_OUT_OF_RESOURCES, "bytes of local memory", HD_RANGE(8), data,
                     HD_LOCAL(HD_I32, room));
    assert_refused(hd_kernel_suggest(e, k, NULL, 1, &(size_t){6}, group, NULL), HD_ERR_SHAPE,
                   "does not divide 6");
}

static void suggested_sizes_are_legal(void **state)
{
    (void)state;
    hd_kernel *k = shared_kernel("places");
    size_t most = hd_kernel_group_info(e, k, NULL, CL_KERNEL_WORK_GROUP_SIZE);
    const uint64_t *limits = hd_device_numbers(e, device, CL_DEVICE_MAX_WORK_ITEM_SIZES, NULL);
    uint64_t seed = 5;
    for (unsigned trial = 0; trial < 600; trial++) {
        size_t range[3], group[3], padded[3], items = 1;
        unsigned dimensions = 1 + trial % 3, pads = trial % 2;
        for (unsigned d = 0; d < 3; d++)
            padded[d] = range[d] = 1 + test_random_below(&seed, 2000);
        hd_kernel_suggest(e, k, NULL, dimensions, range, group, pads ? padded : NULL);
        assert_clear();
        for (unsigned d = 0; d < dimensions; d++) {
            assert_in_range(group[d], 1, limits[d]);
            assert_in_range(padded[d], range[d], range[d] + group[d] - 1);
            assert_int_equal(padded[d] % group[d], 0);
            items *= group[d];
        }
        assert_in_range(items, pads && range[0] >= 16 ? 16 : 1, most);
    }
}

static void sub_groups(void **state)
{
    (void)state;
    hd_kernel *k = shared_kernel("saxpy");
    size_t size = hd_kernel_sub_group_size(e, k, NULL, 1, &(size_t){64});
    skip_if_unsupported();
    assert_int_equal(size * hd_kernel_sub_group_count(e, k, NULL, 1, &(size_t){64}), 64);
}

static void images_and_samplers(void **state)
{
    (void)state;
    skip_without_images();
    hd_kernel *k = shared_kernel("sample");
    uint32_t pixels[] = {1, 2, 3, 4};
    cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    hd_image *from = keep(hd_image_new(e, context, CL_RGBA, CL_UNSIGNED_INT8, 2, 2, 0, pixels)),
             *to = keep(hd_image_new(e, context, CL_RGBA, CL_UNSIGNED_INT8, 2, 2, 0, NULL)),
             *cube = keep(hd_image_new(e, context, CL_RGBA, CL_UNSIGNED_INT8, 2, 2, 2, NULL)),
             *sealed = keep(hd_image_from_description(
                 e, context, CL_MEM_READ_ONLY, &format,
                 &(cl_image_desc){CL_MEM_OBJECT_IMAGE2D, 2, .image_height = 2}, NULL));
    hd_sampler *edge = keep(hd_sampler_new(e, context, NULL)),
               *border = keep(hd_sampler_new(e, context, "address=clamp"));
    hd_launch(e, queue, k, HD_RANGE(2, 2), from, edge, to);
    hd_launch(e, queue, k, HD_RANGE(2, 1), from, border, to);
    hd_image_read(e, queue, to, pixels);
    assert_clear();
    assert_memory_equal(pixels, ((uint32_t[]){2, 0, 4, 4}), sizeof pixels);
    assert_no_argument(k, 0, cube, HD_ERR_TYPE, "is image2d_t", "an image3d_t");
    assert_no_argument(k, 0, new_buffer(HD_U8, 1, NULL), HD_ERR_ARGUMENT, "a buffer");
    assert_no_argument(k, 0, edge, HD_ERR_ARGUMENT, "a sampler");
    assert_no_argument(k, 1, 0L, HD_ERR_ARGUMENT, "'how'");
    assert_no_argument(k, 2, sealed, HD_ERR_ARGUMENT, "forbid");
}

static void shared_virtual_memory(void **state)
{
    (void)state;
    hd_svm *svm = keep(hd_svm_new(e, context, HD_F32, 2, NULL));
    skip_if_unsupported();
    hd_kernel *saxpy = shared_kernel("saxpy"), *follow = shared_kernel("follow");
    hd_buffer *y = new_buffer(HD_F32, 1, NULL), *out = new_buffer(HD_I32, 1, NULL);
    hd_memory_copy(e, queue, svm, ((float[]){1, 2}));
    hd_launch(e, queue, saxpy, HD_RANGE(1), 1, svm, y);
    hd_launch(e, queue, saxpy, HD_RANGE(1), 10, (float *)hd_svm_handle(svm) + 1, y);
    assert_holds(y, (float[]){21});
    assert_no_argument(follow, 1, svm, HD_ERR_TYPE, "SVM of float");

    /* Released while a launch that reaches it has yet to start. */
    hd_svm *target = hd_svm_new(e, context, HD_I32, 1, NULL);
    hd_event *gate = keep(hd_event_new(e, context));
    hd_buffer *address = new_buffer(HD_U64, 1, &(uint64_t){(uintptr_t)hd_svm_handle(target)});
    hd_memory_fill(e, queue, target, 42);
    hd_launch(e, queue, follow, HD_RANGE(1), address, out, HD_REACHES(target), HD_AFTER(gate));
    hd_release(target);
    keep(hd_svm_new(e, context, HD_I32, 1, NULL));
    hd_event_end(e, gate, CL_COMPLETE);
    assert_holds(out, (int[]){42});
}

static void add_to_buffer(void *const *addresses)
{
    ((int *)addresses[1])[1] += *(int *)addresses[0];
}

static void native_kernels(void **state)
{
    (void)state;
    int amount = 5;
    hd_buffer *buffer = new_buffer(HD_I32, 2, (int[]){1, 2});
    hd_launch_native(e, queue, add_to_buffer, &amount, buffer);
    skip_if_unsupported();
    assert_holds(buffer, ((int[]){1, 7}));
    assert_refused(hd_launch_native(e, queue, add_to_buffer, buffer, 5), HD_ERR_ARGUMENT,
                   "argument 1");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        HOST_TEST(arguments_travel_with_the_launch),
        HOST_TEST(a_new_buffer_is_never_taken_for_an_old_one),
        HOST_TEST(any_range_runs_without_a_group),
        HOST_TEST(numbers_are_converted),
        HOST_TEST(integers_must_fit_exactly),
        HOST_TEST(typedefs_vectors_and_structs),
        HOST_TEST(signatures),
        HOST_TEST(wrong_launches),
        HOST_TEST(kept_arguments),
        HOST_TEST(dimensions_groups_and_offsets),
        HOST_TEST(local_memory_and_required_groups),
        HOST_TEST(suggested_sizes_are_legal),
        HOST_TEST(sub_groups),
        HOST_TEST(images_and_samplers),
        HOST_TEST(shared_virtual_memory),
        HOST_TEST(native_kernels),
    };
    return run_host_tests(argc, argv, tests, host_open);
}
