/* Images and samplers. */
#include "host/memory.h"
#include "host/support/settings.h"

const struct hd_class hd_image_class = {"image", sizeof(hd_image), hd_memory_destroy};

const char *hd_image_shape_name(cl_mem_object_type shape)
{
    static const char *const names[] = {"image2d_t", "image3d_t",       "image2d_array_t",
                                        "image1d_t", "image1d_array_t", "image1d_buffer_t"};
    size_t index = shape - CL_MEM_OBJECT_IMAGE2D;
    return index < HD_COUNT(names) ? names[index] : "image";
}

hd_image *hd_image_wrap(hd_error *e, cl_mem handle)
{
    static const cl_image_info axes[] = {CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH,
                                         CL_IMAGE_ARRAY_SIZE};
    size_t bytes, sizes[4] = {0};
    struct hd_memory *image = hd_memory_wrap(e, &hd_image_class, handle, &bytes);
    if (!image)
        return NULL;
    cl_int status =
        clGetImageInfo(handle, CL_IMAGE_FORMAT, sizeof image->format, &image->format, NULL)
            ?: clGetImageInfo(handle, CL_IMAGE_ELEMENT_SIZE, sizeof image->element, &image->element,
                              NULL);
    for (size_t i = 0; !status && i < HD_COUNT(axes); i++)
        status = clGetImageInfo(handle, axes[i], sizeof *sizes, &sizes[i], NULL);
    hd_error_check(e, status, "clGetImageInfo");
    if (image->shape == CL_MEM_OBJECT_IMAGE1D_ARRAY || image->shape == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        sizes[image->shape == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 1 : 2] = sizes[3];
    image->count = 1;
    for (size_t d = 0; d < 3; d++)
        image->count *= image->extent[d] = sizes[d] ?: 1;
    return hd_object_publish(e, image);
}

static bool has_images(hd_error *e, const hd_context *context)
{
    for (size_t i = 0; i < context->device_count; i++)
        if (hd_device_number(e, context->devices[i], CL_DEVICE_IMAGE_SUPPORT))
            return true;
    hd_fail(e, HD_ERR_UNSUPPORTED, "'%s' has no images or samplers; use a buffer",
            context->devices[0]->name);
    return false;
}

hd_image *hd_image_from_description(hd_error *e, hd_context *context, cl_mem_flags flags,
                                    const cl_image_format *format, const cl_image_desc *description,
                                    void *host)
{
    if (!hd_given(e, context, "context") || !hd_given(e, format, "image format") ||
        !hd_given(e, description, "image description"))
        return NULL;
    if (!has_images(e, context))
        return NULL;
    cl_int status;
    cl_mem handle = clCreateImage(hd_handle(context), flags, format, description, host, &status);
    if (!hd_error_check(e, status, "clCreateImage")) {
        hd_error_append(e, " for %zu x %zu x %zu pixels of order 0x%x and type 0x%x",
                        description->image_width, description->image_height,
                        description->image_depth, format->image_channel_order,
                        format->image_channel_data_type);
        hd_context_add_complaint(e, context->devices[0], "clCreateImage");
        return NULL;
    }
    hd_image *image = hd_image_wrap(e, handle);
    clReleaseMemObject(handle);
    return image;
}

hd_image *hd_image_new(hd_error *e, hd_context *context, cl_channel_order order,
                       cl_channel_type type, size_t width, size_t height, size_t depth,
                       const void *host)
{
    cl_image_desc description = {.image_type = depth    ? CL_MEM_OBJECT_IMAGE3D
                                               : height ? CL_MEM_OBJECT_IMAGE2D
                                                        : CL_MEM_OBJECT_IMAGE1D,
                                 .image_width = width,
                                 .image_height = height,
                                 .image_depth = depth};
    hd_image *image =
        hd_image_from_description(e, context, CL_MEM_READ_WRITE | (host ? CL_MEM_COPY_HOST_PTR : 0),
                                  &(cl_image_format){order, type}, &description, (void *)host);
    cl_command_queue queue = host ? NULL : hd_context_service(e, context);
    if (queue)
        hd_error_check(e,
                       clEnqueueFillImage(queue, hd_handle(image), &(cl_uint4){{0}}, (size_t[3]){0},
                                          image->memory.extent, 0, NULL, NULL)
                           ?: clFinish(queue),
                       "zeroing a new image");
    if (e->code)
        hd_release(image);
    return e->code ? NULL : image;
}

void hd_image_read(hd_error *e, hd_queue *queue, hd_image *image, void *host)
{
    hd_memory_copy(e, queue, host, image);
}

void hd_image_write(hd_error *e, hd_queue *queue, hd_image *image, const void *host)
{
    hd_memory_copy(e, queue, image, host);
}

cl_mem hd_image_handle(const hd_image *image)
{
    return hd_handle(image);
}

cl_image_format hd_image_format(const hd_image *image)
{
    return image ? image->memory.format : (cl_image_format){0};
}

size_t hd_image_pixel_size(const hd_image *image)
{
    return image ? image->memory.element : 0;
}

size_t hd_image_extent(const hd_image *image, unsigned axis)
{
    return !image ? 0 : axis < 3 ? image->memory.extent[axis] : 1;
}

struct hd_sampler {
    struct hd_object object;
};

static void destroy_sampler(void *sampler)
{
    clReleaseSampler(hd_handle(sampler));
}

const struct hd_class hd_sampler_class = {"sampler", sizeof(hd_sampler), destroy_sampler};

hd_sampler *hd_sampler_wrap(hd_error *e, cl_sampler handle)
{
    cl_context raw = NULL;
    if (hd_given(e, handle, "cl_sampler"))
        hd_error_check(e, clGetSamplerInfo(handle, CL_SAMPLER_CONTEXT, sizeof raw, &raw, NULL),
                       "clGetSamplerInfo");
    hd_context *context = hd_context_wrap(e, raw);
    hd_sampler *sampler = context ? hd_object_new(e, &hd_sampler_class, context) : NULL;
    if (sampler)
        clRetainSampler(sampler->object.handle = handle);
    hd_release(context);
    return hd_object_publish(e, sampler);
}

hd_sampler *hd_sampler_new(hd_error *e, hd_context *context, const char *settings)
{
    static const cl_addressing_mode modes[] = {CL_ADDRESS_CLAMP_TO_EDGE, CL_ADDRESS_CLAMP,
                                               CL_ADDRESS_NONE, CL_ADDRESS_REPEAT,
                                               CL_ADDRESS_MIRRORED_REPEAT};
    struct hd_setting keys[] = {
        {.key = "coordinates", .choices = "pixels|normalized"},
        {.key = "address", .choices = "clamp_to_edge|clamp|none|repeat|mirrored_repeat"},
        {.key = "filter", .choices = "nearest|linear"}};
    if (hd_settings_parse(e, "a sampler", settings, HD_COUNT(keys), keys) && !keys[0].choice &&
        modes[keys[1].choice] >= CL_ADDRESS_REPEAT)
        hd_fail(e, HD_ERR_SETTING, "a sampler with address=%s needs coordinates=normalized",
                keys[1].text);
    if (!hd_given(e, context, "context") || !has_images(e, context))
        return NULL;
    cl_int status;
    cl_sampler handle =
        clCreateSampler(hd_handle(context), keys[0].choice, modes[keys[1].choice],
                        keys[2].choice ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, &status);
    if (!hd_error_check(e, status, "clCreateSampler"))
        return NULL;
    hd_sampler *sampler = hd_sampler_wrap(e, handle);
    clReleaseSampler(handle);
    return sampler;
}

cl_sampler hd_sampler_handle(const hd_sampler *sampler)
{
    return hd_handle(sampler);
}
