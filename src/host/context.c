/* Contexts. */
#include "host/context.h"

#include "host/memory.h"

static void destroy(void *object)
{
    hd_context *context = object;
    if (context->queue)
        hd_object_destroy(context->queue);
    hd_regions_sweep();
    if (context->service)
        clReleaseCommandQueue(context->service);
    if (hd_handle(context))
        clReleaseContext(hd_handle(context));
    for (size_t i = 0; i < context->device_count; i++)
        hd_release(context->devices[i]);
    free(context->devices);
    free(context->handles);
}

static const struct hd_class context_class = {"context", sizeof(hd_context), destroy};

/* Takes over `handles`, which are the context's devices. */
static hd_context *make(hd_error *e, cl_context handle, size_t count, cl_device_id *handles)
{
    hd_context *context = hd_object_new(e, &context_class, NULL);
    if (!context) {
        free(handles);
        return NULL;
    }
    if (!e->code && hd_error_check(e, clRetainContext(handle), "clRetainContext"))
        context->object.handle = handle;
    context->handles = handles;
    context->devices = hd_allocate(e, count, sizeof *context->devices);
    for (size_t i = 0; !e->code && i < count; i++)
        context->devices[context->device_count++] = hd_device_wrap(e, handles[i]);
    context->queue = hd_queue_create(e, context, NULL, NULL, true);
    return hd_object_publish(e, context);
}

hd_context *hd_context_wrap(hd_error *e, cl_context handle)
{
    hd_context *context =
        hd_given(e, handle, "cl_context") ? hd_object_find(&context_class, handle) : NULL;
    if (context || e->code)
        return context;
    cl_device_id *handles;
    size_t size = 0;
    hd_error_check(e, HD_QUERY(handles, size, clGetContextInfo, handle, CL_CONTEXT_DEVICES),
                   "clGetContextInfo");
    return make(e, handle, size / sizeof *handles, handles);
}

static _Thread_local char complaint[512];

static void CL_CALLBACK hear(const char *text, const void *info, size_t size, void *data)
{
    (void)info, (void)size, (void)data;
    snprintf(complaint, sizeof complaint, "%s", text);
}

void hd_context_add_complaint(hd_error *e, const hd_device *device, const char *call)
{
    if (device->platform->is_heddle && !strncmp(complaint, call, strlen(call)))
        hd_error_append(e, "; %s", complaint);
    *complaint = '\0';
}

hd_context *hd_context_new(hd_error *e, size_t count, hd_device *const *devices)
{
    if (!count)
        hd_fail(e, HD_ERR_ARGUMENT, "a context needs at least one device");
    if (!hd_given(e, devices, "array of devices"))
        return NULL;
    cl_device_id *handles = hd_allocate(e, count, sizeof *handles);
    for (size_t i = 0; i < count && hd_given(e, devices[i], "device"); i++) {
        handles[i] = hd_handle(devices[i]);
        if (devices[i]->platform != devices[0]->platform)
            hd_fail(e, HD_ERR_ARGUMENT, "a context cannot join the platforms '%s' and '%s'",
                    devices[0]->platform->name, devices[i]->platform->name);
    }
    /* No CL_CONTEXT_PLATFORM: the loader refuses a platform that it did not load itself. */
    cl_int status = 0;
    cl_context handle =
        e->code
            ? NULL
            : hd_platform_calls(devices[0]->platform)
                  ->clCreateContext(NULL, count, handles,
                                    devices[0]->platform->is_heddle ? hear : NULL, NULL, &status);
    hd_error_check(e, status, "clCreateContext");
    hd_context *context = make(e, handle, count, handles);
    if (handle)
        clReleaseContext(handle);
    return context;
}

hd_context *hd_open(hd_error *e, const char *selector)
{
    hd_device *device = hd_device_find(e, selector);
    return hd_context_new(e, 1, &device);
}

hd_device *hd_context_choose(hd_error *e, hd_context *context, hd_device *device)
{
    if (!hd_given(e, context, "context"))
        return NULL;
    for (size_t i = 0; i < context->device_count; i++)
        if (!device || context->devices[i] == device)
            return context->devices[i];
    hd_fail(e, HD_ERR_ARGUMENT, "the device '%s' is not in this context", hd_device_name(device));
    return NULL;
}

cl_command_queue hd_context_service(hd_error *e, hd_context *context)
{
    if (!e->code && !context->service) {
        cl_int status;
        cl_command_queue none = NULL, made = clCreateCommandQueue(hd_handle(context),
                                                                  context->handles[0], 0, &status);
        if (hd_error_check(e, status, "clCreateCommandQueue") &&
            !atomic_compare_exchange_strong(&context->service, &none, made))
            clReleaseCommandQueue(made);
    }
    return e->code ? NULL : context->service;
}

cl_context hd_context_handle(const hd_context *context)
{
    return hd_handle(context);
}

size_t hd_context_device_count(const hd_context *context)
{
    return context ? context->device_count : 0;
}

hd_device *hd_context_device(const hd_context *context, size_t index)
{
    return index < hd_context_device_count(context) ? context->devices[index] : NULL;
}

hd_queue *hd_context_queue(const hd_context *context)
{
    return context ? context->queue : NULL;
}
