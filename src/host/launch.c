/* Launches kernels and native functions. */
#include "host/command.h"
#include "host/kernel.h"
#include "host/memory.h"

/* The commonest argument, a buffer of just the parameter's type, takes a short way. */
static inline bool set_plain_buffer(const hd_kernel *kernel, const struct hd_instance *instance,
                                    size_t index, const struct hd_object *object)
{
    const hd_parameter *p = &kernel->signature->parameters[index];
    return object && object->class == &hd_buffer_class && p->kind == HD_PARAMETER_GLOBAL &&
           ((const struct hd_memory *)object)->type == p->type &&
           object->context == kernel->object.context &&
           !clSetKernelArg(instance->handle, index, sizeof(cl_mem), &object->handle);
}

static inline void set(hd_error *e, struct hd_command *command, const hd_kernel *kernel,
                       struct hd_instance *instance, size_t index, const hd_arg *arg)
{
    const struct hd_object *object = arg->kind == HD_ARG_OBJECT ? arg->as.object : NULL;
    struct hd_last_argument now = {arg->kind, arg->detail,
                                   object ? object->serial : arg->as.natural},
                            *seen = &instance->seen[index];
    if (now.kind && now.kind == seen->kind && now.detail == seen->detail && now.bits == seen->bits)
        return;
    if (!set_plain_buffer(kernel, instance, index, object) &&
        hd_instance_set(e, kernel, instance, index, arg))
        command->uses_region = true;
    else if (!e->code && arg->kind != HD_ARG_VALUE)
        *seen = now;
}

static void refuse_count(hd_error *e, const hd_kernel *kernel, size_t given)
{
    const struct hd_signature *signature = kernel->signature;
    hd_fail(e, HD_ERR_ARGUMENT, "kernel '%s' takes %zu argument%s", signature->name,
            signature->count, signature->count == 1 ? "" : "s");
    if (kernel->kept_count)
        hd_error_append(e, ", or the %zu that it does not keep",
                        signature->count - kernel->kept_count);
    hd_error_append(e, ", but was given %zu", given);
    for (size_t i = 0; i < signature->count && signature->parameters[i].kind; i++)
        hd_error_append(e, "%s %s %s", i ? "," : "; its parameters are",
                        signature->parameters[i].type_name, signature->parameters[i].name);
}

static void set_reached(hd_error *e, struct hd_command *command, struct hd_instance *instance)
{
    void **addresses = hd_allocate(e, command->count, sizeof *addresses);
    size_t count = 0;
    for (size_t i = 0; !e->code && i < command->count; i++)
        if (command->args[i].kind == HD_ARG_REACHES &&
            hd_given(e, command->args[i].as.object, "SVM of HD_REACHES"))
            addresses[count++] = hd_handle(command->args[i].as.object);
    if (!e->code)
        hd_error_check(e,
                       clSetKernelExecInfo(instance->handle, CL_KERNEL_EXEC_INFO_SVM_PTRS,
                                           count * sizeof *addresses, addresses),
                       "clSetKernelExecInfo");
    instance->reaches = command->uses_region = true;
    free(addresses);
}

/* Not every driver can be told to forget the SVM of an earlier launch, so start afresh. */
static void renew(hd_error *e, const hd_kernel *kernel, struct hd_instance *instance)
{
    cl_int status;
    cl_kernel fresh = clCreateKernel(hd_handle(kernel->program), kernel->signature->name, &status);
    if (!hd_error_check(e, status, "clCreateKernel"))
        return;
    clReleaseKernel(instance->handle);
    instance->handle = fresh;
    instance->reaches = false;
    memset(instance->seen, 0, kernel->signature->count * sizeof *instance->seen);
}

/* Not left to the driver, since PoCL ends the process. Not every driver counts the arguments. */
static void check_local_memory(hd_error *e, const struct hd_command *command, size_t parameters,
                               const struct hd_instance *instance)
{
    hd_device *device = command->queue->device;
    cl_ulong needed = 0, room = hd_device_number(e, device, CL_DEVICE_LOCAL_MEM_SIZE);
    clGetKernelWorkGroupInfo(instance->handle, hd_handle(device), CL_KERNEL_LOCAL_MEM_SIZE,
                             sizeof needed, &needed, NULL);
    cl_ulong given = 0;
    for (const struct hd_last_argument *a = instance->seen; a < instance->seen + parameters; a++)
        given += a->kind == HD_ARG_LOCAL ? a->bits * hd_type_size(a->detail) : 0;
    needed = given > needed ? given : needed;
    if (needed > room)
        hd_fail(e, CL_OUT_OF_RESOURCES,
                "kernel '%s' needs %zu bytes of local memory, and the device has %zu",
                command->name, (size_t)needed, (size_t)room);
}

/* NVIDIA's driver takes longer to choose a group than to launch a kernel. */
static size_t find_usual_group(hd_device *device, const struct hd_instance *instance)
{
    enum { USUAL = 256 };
    size_t most = 0;
    if (hd_device_has_extension(device, "cl_nv_compiler_options"))
        clGetKernelWorkGroupInfo(instance->handle, hd_handle(device), CL_KERNEL_WORK_GROUP_SIZE,
                                 sizeof most, &most, NULL);
    return most < USUAL ? most : USUAL;
}

/* For a launch that names no group. NULL leaves it to the driver. */
static const size_t *choose_group(const hd_kernel *kernel, const struct hd_instance *instance,
                                  const hd_arg *range)
{
    if (*kernel->required)
        return kernel->required;
    if (!instance->usual_group || range->detail > 1)
        return NULL;
    if (*range->as.sizes <= instance->usual_group)
        return range->as.sizes;
    return *range->as.sizes % instance->usual_group ? NULL : &instance->usual_group;
}

static void explain(hd_error *e, const struct hd_command *command, hd_kernel *kernel, cl_int status)
{
    const hd_arg *range = hd_command_sizes(command, HD_ARG_RANGE),
                 *group = hd_command_sizes(command, HD_ARG_GROUP);
    hd_device *device = command->queue->device;
    hd_error quiet = {0};
    size_t required[3], items = 1;
    size_t largest = hd_kernel_group_info(&quiet, kernel, device, CL_KERNEL_WORK_GROUP_SIZE);
    hd_error_check(e, status, "the launch");
    hd_error_append(e, " for kernel '%s'", command->name);
    if (hd_kernel_required_group(&quiet, kernel, device, required))
        hd_error_append(e, "; it requires HD_GROUP(%zu, %zu, %zu)", required[0], required[1],
                        required[2]);
    for (unsigned d = 0; group && d < group->detail; d++) {
        items *= group->as.sizes[d];
        if (range->as.sizes[d] % group->as.sizes[d])
            hd_error_append(e, "; the group's %zu along %c does not divide the range's %zu",
                            group->as.sizes[d], "xyz"[d], range->as.sizes[d]);
    }
    if (items > largest)
        hd_error_append(e, "; the group has %zu work-items, and the most is %zu", items, largest);
    if (status == CL_OUT_OF_RESOURCES || status == CL_INVALID_GLOBAL_WORK_SIZE)
        hd_context_add_complaint(e, device, "clEnqueueNDRangeKernel");
}

/* Returns whether there is any work-item. */
static bool check_shape(hd_error *e, const struct hd_command *command)
{
    const hd_arg *range = hd_command_sizes(command, HD_ARG_RANGE),
                 *group = hd_command_sizes(command, HD_ARG_GROUP),
                 *offset = hd_command_sizes(command, HD_ARG_OFFSET);
    if (!range) {
        hd_fail(e, HD_ERR_ARGUMENT, "kernel '%s' is launched without an HD_RANGE", command->name);
        return false;
    }
    if ((group && group->detail != range->detail) || (offset && offset->detail != range->detail))
        hd_fail(
            e, HD_ERR_SHAPE,
            "kernel '%s': HD_GROUP and HD_OFFSET must have as many sizes as HD_RANGE, which has %u",
            command->name, range->detail);
    bool any = true;
    for (unsigned d = 0; d < range->detail; d++) {
        any &= range->as.sizes[d] != 0;
        if (group && !group->as.sizes[d])
            hd_fail(e, HD_ERR_SHAPE, "kernel '%s': HD_GROUP has a size of 0", command->name);
    }
    return any;
}

/* `kept` is NULL if the command has every argument. */
static void launch(hd_error *e, struct hd_command *command, hd_kernel *kernel, const hd_arg *kept)
{
    bool any = check_shape(e, command);
    struct hd_instance *instance = e->code ? NULL : hd_instance_take(e, kernel);
    if (!instance)
        return;
    if (command->given & HD_OPTION(REACHES))
        set_reached(e, command, instance);
    else if (instance->reaches)
        renew(e, kernel, instance);
    const hd_arg *next = command->args;
    for (size_t i = 0, count = kernel->signature->count; i < count && !e->code; i++) {
        bool is_kept = kept && kept[i].kind;
        while (!is_kept && hd_arg_is_option(next))
            next++;
        set(e, command, kernel, instance, i, is_kept ? &kept[i] : next++);
    }
    if (!e->code && instance->fits != command->queue->device) {
        check_local_memory(e, command, kernel->signature->count, instance);
        instance->fits = e->code ? NULL : command->queue->device;
        instance->usual_group = find_usual_group(command->queue->device, instance);
    }
    if (!e->code) {
        const hd_arg *range = hd_command_sizes(command, HD_ARG_RANGE),
                     *group = hd_command_sizes(command, HD_ARG_GROUP),
                     *offset = hd_command_sizes(command, HD_ARG_OFFSET);
        const size_t *sizes = group ? group->as.sizes : choose_group(kernel, instance, range);
        command->category = "kernel";
        cl_int status =
            !any ? hd_command_skip(command)
                 : clEnqueueNDRangeKernel(command->queue->object.handle, instance->handle,
                                          range->detail, offset ? offset->as.sizes : NULL,
                                          range->as.sizes, sizes, HD_EVENTS(command));
        if (status)
            explain(e, command, kernel, status);
        else if (kept && command->uses_region)
            hd_regions_note(kernel->signature->count, kept, command->event);
    }
    hd_instance_return(instance);
}

void hd_launch_array(hd_error *e, hd_queue *queue, hd_kernel *kernel, size_t count,
                     const hd_arg *args)
{
    struct hd_command command;
    const char *name = hd_given(e, kernel, "kernel") ? kernel->signature->name : "";
    if (hd_command_read(e, &command, queue, name,
                        HD_OPTION(RANGE) | HD_OPTION(GROUP) | HD_OPTION(OFFSET) |
                            HD_OPTION(REACHES),
                        count, args)) {
        if (queue->object.context != kernel->object.context) {
            hd_fail(e, HD_ERR_ARGUMENT, "kernel '%s' is of another context than the queue", name);
        } else if (command.operand_count == kernel->signature->count) {
            launch(e, &command, kernel, NULL);
        } else {
            pthread_rwlock_rdlock(&kernel->lock);
            if (command.operand_count + kernel->kept_count == kernel->signature->count)
                launch(e, &command, kernel, kernel->kept);
            else
                refuse_count(e, kernel, command.operand_count);
            pthread_rwlock_unlock(&kernel->lock);
        }
    }
    hd_command_end(e, &command);
}

/* The driver copies this, and puts each buffer's address in place of its handle. */
struct native_call {
    void (*function)(void *const *addresses);
    void *addresses[];
};

static void CL_CALLBACK call_native(void *block)
{
    struct native_call *call = block;
    call->function(call->addresses);
}

void hd_launch_native_array(hd_error *e, hd_queue *queue, void (*function)(void *const *addresses),
                            size_t count, const hd_arg *args)
{
    struct hd_command command;
    if (hd_command_read(e, &command, queue, "native kernel", 0, count, args) &&
        hd_given(e, function, "function") &&
        !(hd_device_number(e, queue->device, CL_DEVICE_EXECUTION_CAPABILITIES) &
          CL_EXEC_NATIVE_KERNEL))
        hd_fail(e, HD_ERR_UNSUPPORTED, "'%s' runs no native kernels", queue->device->name);
    size_t total = command.operand_count,
           size = sizeof(struct native_call) + total * sizeof(void *), buffers = 0;
    struct native_call *call = hd_allocate(e, size, 1);
    cl_mem *handles = hd_allocate(e, total, sizeof *handles);
    const void **places = hd_allocate(e, total, sizeof *places);
    for (size_t i = 0, at = 0; !e->code && i < count; i++) {
        const struct hd_memory *memory = hd_arg_memory(&args[i]);
        if (hd_memory_is(memory, &hd_buffer_class)) {
            places[buffers] = &call->addresses[at];
            call->addresses[at++] = handles[buffers++] = hd_handle(memory);
        } else if (args[i].kind == HD_ARG_POINTER) {
            call->addresses[at++] = (void *)args[i].as.pointer;
        } else if (!hd_arg_is_option(&args[i])) {
            hd_fail(e, HD_ERR_ARGUMENT,
                    "argument %zu of a native kernel is neither a buffer nor a pointer", at);
        }
    }
    if (!e->code) {
        call->function = function;
        command.category = "kernel";
        hd_error_check(e,
                       clEnqueueNativeKernel(hd_handle(queue), call_native, call, size, buffers,
                                             buffers ? handles : NULL, buffers ? places : NULL,
                                             HD_EVENTS(&command)),
                       "clEnqueueNativeKernel");
    }
    free(call);
    free(handles);
    free(places);
    hd_command_end(e, &command);
}
