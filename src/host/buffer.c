/* Buffers. */
#include "host/memory.h"
#include "host/types.h"

void hd_memory_destroy(void *object)
{
    clReleaseMemObject(hd_handle(object));
    hd_release(((struct hd_memory *)object)->whole);
}

const struct hd_class hd_buffer_class = {"buffer", sizeof(hd_buffer), hd_memory_destroy};

size_t hd_memory_bytes(hd_error *e, hd_context *context, hd_type type, size_t count)
{
    size_t bytes = hd_given(e, context, "context") ? hd_type_bytes(e, type, count ?: 1) : 0,
           limit = 0;
    for (size_t i = 0; !e->code && i < context->device_count; i++) {
        size_t most = hd_device_number(e, context->devices[i], CL_DEVICE_MAX_MEM_ALLOC_SIZE);
        limit = most > limit ? most : limit;
    }
    if (bytes > limit)
        hd_fail(e, CL_INVALID_BUFFER_SIZE,
                "%zu elements of %s take %zu bytes, but the device allocates at most %zu at once",
                count, hd_type_name(type), bytes, limit);
    return e->code ? 0 : bytes;
}

struct hd_memory *hd_memory_wrap(hd_error *e, const struct hd_class *class, cl_mem handle,
                                 size_t *bytes)
{
    cl_context raw = NULL;
    cl_mem_object_type shape = 0;
    cl_mem_flags flags = 0;
    if (!hd_given(e, handle, "cl_mem"))
        return NULL;
    cl_int status = clGetMemObjectInfo(handle, CL_MEM_CONTEXT, sizeof raw, &raw, NULL);
    status = status ?: clGetMemObjectInfo(handle, CL_MEM_TYPE, sizeof shape, &shape, NULL);
    status = status ?: clGetMemObjectInfo(handle, CL_MEM_FLAGS, sizeof flags, &flags, NULL);
    status = status ?: clGetMemObjectInfo(handle, CL_MEM_SIZE, sizeof *bytes, bytes, NULL);
    hd_error_check(e, status, "clGetMemObjectInfo");
    if ((shape == CL_MEM_OBJECT_BUFFER) != (class == &hd_buffer_class))
        hd_fail(e, HD_ERR_ARGUMENT, "the cl_mem is no %s", class->name);
    hd_context *context = hd_context_wrap(e, raw);
    struct hd_memory *memory = context ? hd_object_new(e, class, context) : NULL;
    hd_release(context);
    if (memory) {
        clRetainMemObject(memory->object.handle = handle);
        memory->shape = shape;
        memory->flags = flags;
    }
    return memory;
}

/* Takes over a handle that has just been made, if it was. */
static hd_buffer *adopt(hd_error *e, cl_mem handle, hd_type type, size_t count, hd_buffer *whole)
{
    size_t bytes;
    struct hd_memory *buffer = hd_memory_wrap(e, &hd_buffer_class, handle, &bytes);
    if (handle)
        clReleaseMemObject(handle);
    if (buffer) {
        buffer->type = type;
        buffer->count = count;
        buffer->element = hd_type_size(type);
        buffer->whole = hd_retain(whole);
    }
    return hd_object_publish(e, buffer);
}

hd_buffer *hd_buffer_from_flags(hd_error *e, hd_context *context, hd_type type, size_t count,
                                cl_mem_flags flags, void *host)
{
    size_t bytes = hd_memory_bytes(e, context, type, count);
    if (!count) {
        flags &= ~(cl_mem_flags)(CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
        host = NULL;
    }
    cl_int status = 0;
    cl_mem handle = bytes ? clCreateBuffer(hd_handle(context), flags, bytes, host, &status) : NULL;
    hd_error_check(e, status, "clCreateBuffer");
    return adopt(e, handle, type, count, NULL);
}

hd_buffer *(hd_buffer_new)(hd_error * e, hd_context *context, hd_type type, size_t count,
                           const void *host)
{
    hd_buffer *buffer =
        hd_buffer_from_flags(e, context, type, count,
                             CL_MEM_READ_WRITE | (host ? CL_MEM_COPY_HOST_PTR : 0), (void *)host);
    cl_command_queue queue = host || !count ? NULL : hd_context_service(e, context);
    if (queue) {
        size_t element = buffer->memory.element;
        hd_error_check(e,
                       clEnqueueFillBuffer(queue, hd_handle(buffer), &(cl_ulong2){{0}}, element, 0,
                                           count * element, 0, NULL, NULL)
                           ?: clFinish(queue),
                       "zeroing a new buffer");
    }
    if (e->code)
        hd_release(buffer);
    return e->code ? NULL : buffer;
}

hd_buffer *hd_buffer_from_range(hd_error *e, hd_buffer *whole, size_t first, size_t count)
{
    if (!hd_given(e, whole, "buffer"))
        return NULL;
    const struct hd_memory *memory = &whole->memory;
    if (first > memory->count || count > memory->count - first)
        hd_fail(e, HD_ERR_SHAPE,
                "a sub-buffer of %zu elements from %zu does not fit a buffer of %zu", count, first,
                memory->count);
    if (!count || e->code)
        return hd_buffer_new(e, memory->object.context, memory->type, 0, NULL);
    /* OpenCL has no sub-buffers of sub-buffers, so go to the root. */
    cl_mem root = NULL;
    cl_buffer_region region = {0, count * memory->element};
    clGetMemObjectInfo(hd_handle(whole), CL_MEM_ASSOCIATED_MEMOBJECT, sizeof root, &root, NULL);
    clGetMemObjectInfo(hd_handle(whole), CL_MEM_OFFSET, sizeof region.origin, &region.origin, NULL);
    region.origin += first * memory->element;
    size_t alignment =
        hd_device_number(e, memory->object.context->devices[0], CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
    if (alignment && region.origin % alignment)
        hd_fail(e, HD_ERR_SHAPE,
                "a sub-buffer cannot start at element %zu; this device needs a multiple of %zu",
                first, alignment / memory->element);
    cl_int status = 0;
    cl_mem handle = e->code ? NULL
                            : clCreateSubBuffer(root ?: hd_handle(whole), 0,
                                                CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    hd_error_check(e, status, "clCreateSubBuffer");
    return adopt(e, handle, memory->type, count, whole);
}

hd_buffer *hd_buffer_wrap(hd_error *e, cl_mem handle, hd_type type)
{
    size_t bytes = 0, element = hd_type_bytes(e, type, 1);
    if (!element || !hd_given(e, handle, "cl_mem") ||
        !hd_error_check(e, clGetMemObjectInfo(handle, CL_MEM_SIZE, sizeof bytes, &bytes, NULL),
                        "clGetMemObjectInfo"))
        return NULL;
    if (bytes % element)
        hd_fail(e, HD_ERR_SHAPE, "a cl_mem of %zu bytes is no whole number of %s", bytes,
                hd_type_name(type));
    clRetainMemObject(handle);
    hd_buffer *buffer = adopt(e, handle, type, bytes / element, NULL);
    if (!buffer || buffer->memory.type == type)
        return buffer;
    hd_fail(e, HD_ERR_TYPE, "the cl_mem is already a buffer of %s, not of %s",
            hd_type_name(buffer->memory.type), hd_type_name(type));
    hd_release(buffer);
    return NULL;
}

void(hd_buffer_read)(hd_error *e, hd_queue *queue, hd_buffer *buffer, void *host)
{
    hd_memory_copy(e, queue, host, buffer);
}

void(hd_buffer_write)(hd_error *e, hd_queue *queue, hd_buffer *buffer, const void *host)
{
    hd_memory_copy(e, queue, buffer, host);
}

void hd_host_check(hd_error *e, const char *call, const char *what, hd_type type, size_t count,
                   hd_type pointee, size_t bytes)
{
    if (!hd_type_size(type))
        return;
    bool too_complex = type && type == hd_type_lane(type) && pointee != hd_type_lane(pointee);
    if (too_complex || !hd_type_suits_pointee(type, pointee))
        hd_fail(e, HD_ERR_TYPE, "%s: the %s is of %s, but the host's pointer is to %s", call, what,
                hd_type_name(type), hd_type_name(pointee));
    if (bytes != SIZE_MAX && count > bytes / hd_type_size(type))
        hd_fail(e, HD_ERR_SHAPE, "%s: the %s has %zu elements, but the host's array only %zu", call,
                what, count, bytes / hd_type_size(type));
}

/* A buffer of reals may hold a kernel's float2 or double2, and so complex numbers. */
static void check_host(hd_error *e, const char *call, hd_type type, size_t count, hd_type pointee,
                       size_t bytes)
{
    hd_host_check(e, call, "buffer", type, count, hd_type_lane(pointee) == type ? type : pointee,
                  bytes);
}

hd_buffer *hd_buffer_new_checked(hd_error *e, hd_context *context, hd_type type, size_t count,
                                 const void *host, hd_type pointee, size_t bytes)
{
    if (host)
        check_host(e, "hd_buffer_new", type, count, pointee, bytes);
    return (hd_buffer_new)(e, context, type, count, host);
}

void hd_buffer_read_checked(hd_error *e, hd_queue *queue, hd_buffer *buffer, void *host,
                            hd_type pointee, size_t bytes)
{
    if (host)
        check_host(e, "hd_buffer_read", hd_buffer_type(buffer), hd_buffer_count(buffer), pointee,
                   bytes);
    (hd_buffer_read)(e, queue, buffer, host);
}

void hd_buffer_write_checked(hd_error *e, hd_queue *queue, hd_buffer *buffer, const void *host,
                             hd_type pointee, size_t bytes)
{
    if (host)
        check_host(e, "hd_buffer_write", hd_buffer_type(buffer), hd_buffer_count(buffer), pointee,
                   bytes);
    (hd_buffer_write)(e, queue, buffer, host);
}

void hd_buffer_zero(hd_error *e, hd_queue *queue, hd_buffer *buffer)
{
    hd_memory_fill(e, queue, buffer, 0);
}

cl_mem hd_buffer_handle(const hd_buffer *buffer)
{
    return hd_handle(buffer);
}

hd_context *hd_buffer_context(const hd_buffer *buffer)
{
    return buffer ? buffer->memory.object.context : NULL;
}

hd_type hd_buffer_type(const hd_buffer *buffer)
{
    return buffer ? buffer->memory.type : HD_BYTES;
}

size_t hd_buffer_count(const hd_buffer *buffer)
{
    return buffer ? buffer->memory.count : 0;
}
