/* From the text after NAME= to an argument, by the kind of the parameter. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/common/terminal.h"
#include "cli/launch/job.h"
#include "cli/launch/npy.h"

/* An array of floating-point numbers needs no format, since it can mean only one. */
static const struct pixel_format {
    const char *prefix;
    hd_type type;
    cl_channel_type channel;
} pixel_formats[] = {
    {"float:", HD_F32, CL_FLOAT},
    {"half:", HD_F16, CL_HALF_FLOAT},
    {"unorm8:", HD_U8, CL_UNORM_INT8},
    {"unorm16:", HD_U16, CL_UNORM_INT16},
    {"snorm8:", HD_I8, CL_SNORM_INT8},
    {"snorm16:", HD_I16, CL_SNORM_INT16},
    {"uint8:", HD_U8, CL_UNSIGNED_INT8},
    {"uint16:", HD_U16, CL_UNSIGNED_INT16},
    {"uint32:", HD_U32, CL_UNSIGNED_INT32},
    {"int8:", HD_I8, CL_SIGNED_INT8},
    {"int16:", HD_I16, CL_SIGNED_INT16},
    {"int32:", HD_I32, CL_SIGNED_INT32},
    {NULL, HD_BYTES, 0},
};

static const struct image_kind {
    const char *name, *shape;
    cl_mem_object_type type;
    unsigned axes;
} image_kinds[] = {
    {"image1d_t", "width", CL_MEM_OBJECT_IMAGE1D, 1},
    {"image1d_buffer_t", "width", CL_MEM_OBJECT_IMAGE1D_BUFFER, 1},
    {"image1d_array_t", "layers, width", CL_MEM_OBJECT_IMAGE1D_ARRAY, 2},
    {"image2d_t", "height, width", CL_MEM_OBJECT_IMAGE2D, 2},
    {"image2d_array_t", "layers, height, width", CL_MEM_OBJECT_IMAGE2D_ARRAY, 3},
    {"image3d_t", "depth, height, width", CL_MEM_OBJECT_IMAGE3D, 3},
    {NULL, NULL, 0, 0},
};

/* What follows the prefix, or NULL. */
static const char *after(const char *prefix, const char *text)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static const struct pixel_format *take_format(const char **text)
{
    for (const struct pixel_format *format = pixel_formats; format->prefix; format++)
        if (after(format->prefix, *text)) {
            *text += strlen(format->prefix);
            return format;
        }
    return NULL;
}

const char *hd_value_file(const char *text)
{
    take_format(&text);
    if (after("zeros:", text) || after("random:", text) || after("values:", text) ||
        after("local:", text))
        return NULL;
    const char *dot = strrchr(text, '.');
    return strchr(text, '/') || (dot && strncasecmp(dot, ".np", 3) == 0) ? text : NULL;
}

/* A vector of three is stored as one of four. */
static size_t stored_lanes(const hd_parameter *parameter)
{
    return parameter->lanes == 3 ? 4 : parameter->lanes ? parameter->lanes : 1;
}

static _Noreturn void refuse_form(const struct hd_binding *b, const char *forms)
{
    hd_cli_refuse("'%s' is of type %s and takes %s, but was given '%s'", b->name,
                  b->parameter->type_name, forms, b->text);
}

static void require_type(const struct hd_binding *b, hd_type type, bool pairs)
{
    const struct hd_array *array = &b->before;
    if (array->type == type ||
        (pairs && array->type >= HD_C32 && hd_real_type(array->type) == type))
        return;
    struct hd_array wanted = {.type = type, .item_bytes = hd_type_size(type)};
    hd_cli_fail("'%s' holds %s, but '%s' (%s) needs %s; convert it with astype()",
                hd_value_file(b->text), hd_printable(hd_array_type_text(array)), b->name,
                b->parameter->type_name, hd_array_type_text(&wanted));
}

static void read_number(const struct hd_binding *b, hd_type type, const char *word, void *data,
                        size_t index)
{
    const char *fault = hd_element_parse(type, word, data, index);
    if (fault)
        hd_cli_refuse("'%s' is of type %s, and '%s' %s", b->name, b->parameter->type_name, word,
                      fault);
}

static size_t count_listed(const char *list)
{
    size_t count = 1;
    for (; (list = strchr(list, ',')); list++)
        count++;
    return count;
}

static void read_listed(struct hd_binding *b, const char *list, hd_type type, size_t lanes)
{
    struct hd_array *array = &b->before;
    size_t count = count_listed(list);
    bool whole = lanes > 1 && count % lanes == 0;
    *array = (struct hd_array){.type = type,
                               .item_bytes = hd_type_size(type),
                               .count = count,
                               .axes = 1 + whole,
                               .shape = {whole ? count / lanes : count, lanes}};
    hd_array_allocate(array, NULL);
    char *copy = hd_cli_format("%s", list), *rest = copy;
    for (size_t i = 0; i < count; i++)
        read_number(b, type, strsep(&rest, ","), array->data, i);
    free(copy);
}

/* Reads a file as it is, or makes values:LIST, zeros:SHAPE or random:SHAPE of a type. */
static void make_array(const struct hd_job *job, struct hd_binding *b, const char *text,
                       hd_type type, size_t lanes)
{
    struct hd_array *array = &b->before;
    if (hd_value_file(text)) {
        *array = hd_npy_read(text);
        return;
    }
    if (after("values:", text)) {
        read_listed(b, strchr(text, ':') + 1, hd_real_type(type), lanes);
        return;
    }
    if (!after("zeros:", text) && !after("random:", text))
        refuse_form(b, "FILE.npy, values:1,2,3, zeros:COUNT or random:COUNT");
    *array = (struct hd_array){.type = hd_real_type(type), .item_bytes = hd_type_size(type)};
    char *what = hd_cli_format("'%s'", b->name);
    array->axes = hd_sizes_read(&job->words->source, what, strchr(text, ':') + 1, HD_MOST_AXES - 1,
                                array->shape);
    free(what);
    if (lanes > 1)
        array->shape[array->axes++] = lanes;
    hd_error e = {0};
    uint64_t most = hd_device_number(&e, hd_queue_device(job->queue), CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    hd_cli_check(&e);
    if (!hd_array_measure(array) || hd_array_bytes(array) > most)
        hd_cli_fail("%s=%s is more than the device's largest buffer, which has %s", b->name,
                    b->text, hd_label_bytes(most).text);
    hd_array_allocate(array, NULL);
    if (after("random:", text))
        hd_array_randomise(array, (uint64_t)(b - job->bindings));
}

static void make_buffer(hd_error *e, const struct hd_job *job, struct hd_binding *b)
{
    const hd_parameter *p = b->parameter;
    const struct hd_array *array = &b->before;
    make_array(job, b, b->text, p->type, stored_lanes(p));
    if (p->type != HD_BYTES)
        require_type(b, p->type, p->lanes == 2);
    size_t count = hd_array_bytes(array) / hd_type_size(p->type);
    if (count % stored_lanes(p) ||
        (p->lanes == 3 && array->axes && array->shape[array->axes - 1] == 3))
        hd_cli_fail("'%s' has the shape %s, but each element of '%s' (%s) takes %zu numbers%s",
                    b->text, hd_array_shape_text(array), b->name, p->type_name, stored_lanes(p),
                    p->lanes == 3 ? "; add an unused fourth" : "");
    b->buffer = hd_buffer_new(e, job->context, p->type, count, array->data);
    b->arg = hd_arg_object(b->buffer);
}

static cl_image_desc describe_image(const struct image_kind *kind, const size_t *shape)
{
    bool layered = strstr(kind->name, "array");
    return (cl_image_desc){
        .image_type = kind->type,
        .image_width = shape[kind->axes - 1],
        .image_height = kind->axes - layered > 1 ? shape[kind->axes - 2] : 0,
        .image_depth = kind->axes - layered > 2 ? shape[0] : 0,
        .image_array_size = layered ? shape[0] : 0,
    };
}

static void make_image(hd_error *e, const struct hd_job *job, struct hd_binding *b)
{
    const struct image_kind *kind = image_kinds;
    while (kind->name && kind->type != b->parameter->shape)
        kind++;
    if (!kind->name)
        hd_cli_fail("'%s' is of type %s, which no array can stand for", b->name,
                    b->parameter->type_name);
    const char *text = b->text;
    const struct pixel_format *format = take_format(&text);
    const struct hd_array *array = &b->before;
    make_array(job, b, text, format ? format->type : HD_F32, 1);
    if (!format && array->type != HD_BYTES && !hd_is_floating(array->type))
        hd_cli_refuse("say how '%s' reads its integers: put unorm8:, unorm16:, snorm8: or snorm16: "
                      "before the file for read_imagef, or else its type, such as uint8:",
                      b->name);
    format = format ? format : &pixel_formats[array->type == HD_F16];
    require_type(b, format->type, false);
    size_t channels =
        array->axes == kind->axes + 1 ? array->shape[kind->axes] : array->axes == kind->axes;
    if (channels != 1 && channels != 2 && channels != 4)
        hd_cli_fail("'%s' has the shape %s, but '%s' (%s) needs (%s), perhaps with a last axis of "
                    "1, 2 or 4 channels",
                    text, hd_array_shape_text(array), b->name, kind->name, kind->shape);

    cl_image_format pixel = {channels == 1   ? CL_R
                             : channels == 2 ? CL_RG
                                             : CL_RGBA,
                             format->channel};
    cl_image_desc description = describe_image(kind, array->shape);
    if (kind->type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        description.buffer =
            hd_buffer_handle(hd_buffer_new(e, job->context, array->type, array->count, NULL));
    b->image =
        hd_image_from_description(e, job->context, CL_MEM_READ_WRITE, &pixel, &description, NULL);
    hd_image_write(e, job->queue, b->image, array->data);
    b->arg = hd_arg_object(b->image);
}

static void make_sampler(hd_error *e, const struct hd_job *job, struct hd_binding *b)
{
    char *settings = hd_cli_format("%s", strcmp(b->text, "default") == 0 ? "" : b->text);
    for (char *comma = settings; (comma = strchr(comma, ','));)
        *comma = ' ';
    b->arg = hd_arg_object(hd_sampler_new(e, job->context, settings));
    free(settings);
}

static void make_local(hd_error *e, struct hd_job *job, struct hd_binding *b)
{
    const char *size = after("local:", b->text);
    if (!size)
        refuse_form(b, "local:COUNT, or local:group for one element for each work-item");
    if (!job->group_dimensions && strstr(size, "group")) {
        hd_kernel_suggest(e, job->kernel, NULL, job->dimensions, job->range, job->group, NULL);
        job->group_dimensions = job->dimensions;
    }
    size_t items = job->group[0] * job->group[1] * job->group[2];
    size_t count = hd_size_read(&job->words->source, items, "local:", size);
    if (__builtin_mul_overflow(count, stored_lanes(b->parameter), &count))
        hd_cli_refuse("%s=%s is too large", b->name, b->text);
    b->arg = HD_LOCAL(b->parameter->type, count);
}

static void read_value_file(struct hd_binding *b, char *data, size_t size)
{
    const hd_parameter *p = b->parameter;
    b->before = hd_npy_read(b->text);
    if (p->type != HD_BYTES)
        require_type(b, p->type, p->lanes == 2);
    size_t bytes = hd_array_bytes(&b->before);
    if (size && bytes != size && !(p->lanes == 3 && bytes == size / 4 * 3))
        hd_cli_fail("'%s' holds %zu bytes, but '%s' (%s) has %zu", b->text, bytes, b->name,
                    p->type_name, size);
    b->arg = size ? hd_arg_value(p->type, memcpy(data, b->before.data, bytes), size)
                  : hd_arg_value(HD_BYTES, b->before.data, bytes);
}

static void make_value(struct hd_binding *b)
{
    const hd_parameter *p = b->parameter;
    size_t size = p->type == HD_BYTES ? p->size : stored_lanes(p) * hd_type_size(p->type);
    char *data = hd_cli_allocate(size, 1);
    if (hd_value_file(b->text)) {
        read_value_file(b, data, size);
        return;
    }
    size_t given = count_listed(b->text);
    if (p->type == HD_BYTES)
        refuse_form(b, "a .npy file with one record");
    if (given != 1 && given != p->lanes)
        refuse_form(b, p->lanes == 1 ? "one number, such as 1234.5"
                                     : "one number, or one for each lane between commas");
    char *copy = hd_cli_format("%s", b->text), *rest = copy;
    for (unsigned lane = 0; lane < p->lanes; lane++)
        read_number(b, p->type, given == 1 ? copy : strsep(&rest, ","), data, lane);
    free(copy);
    b->arg = hd_arg_value(p->type, data, size);
}

void hd_binding_make(struct hd_job *job, struct hd_binding *b)
{
    hd_error e = {0};
    switch (b->parameter->kind) {
    case HD_PARAMETER_VALUE:
        make_value(b);
        break;
    case HD_PARAMETER_GLOBAL:
    case HD_PARAMETER_CONSTANT:
        make_buffer(&e, job, b);
        break;
    case HD_PARAMETER_LOCAL:
        make_local(&e, job, b);
        break;
    case HD_PARAMETER_IMAGE:
        make_image(&e, job, b);
        break;
    case HD_PARAMETER_SAMPLER:
        make_sampler(&e, job, b);
        break;
    case HD_PARAMETER_UNKNOWN:
        hd_cli_fail("the device's driver does not tell the types of the kernel's parameters");
    }
    hd_error named = {0};
    if (e.code)
        hd_fail(&named, e.code, "%s=%s: %s", b->name, b->text, e.message);
    hd_cli_check(&named);
}
