/* HEDDLE_CHECK for tasks. A function gets private copies of the data that it only reads, so a
 * write is laid to the task that made it, and harms no other reader. */
#include <unistd.h>

#include "tasks/data/data.h"
#include "tasks/drivers/drivers.h"

static _Atomic pid_t at_fault; /* which the child of a fork is not, until it has a fault itself */

/* As after a kernel's fault, even if the program passes over the task's failure. */
static void fail_at_exit(int status, void *unused)
{
    (void)unused;
    if (at_fault == getpid() && (status & 0xff) == 0)
        exit(EXIT_FAILURE);
}

struct watch {
    hd_data *data; /* NULL if the operand is not watched */
    char *before;
    size_t size;
    hd_data *copy; /* NULL for an object, which is watched where it is */
};

static size_t packed_size(const hd_data *data)
{
    return data->class ? data->class->size(data->class->context, data->view.data) : data->bytes;
}

static char *snapshot(hd_error *e, const hd_data *data, size_t size)
{
    char *bytes = e->code ? NULL : hd_lines_new(e, size + 1);
    if (bytes && data->class)
        data->class->pack(data->class->context, data->view.data, bytes);
    else if (bytes)
        hd_view_pack(&data->view, 0, size, bytes);
    return bytes;
}

static void begin(hd_error *e, struct watch *watch, struct hd_operand *use)
{
    hd_data *data = watch->data = use->as.data;
    watch->before = snapshot(e, data, watch->size = packed_size(data));
    hd_data *copy = watch->copy = data->class || e->code ? NULL : hd_lines_new(e, sizeof *copy);
    if (!copy)
        return;
    copy->view = hd_view_packed(data->view);
    copy->view.data = snapshot(e, data, data->bytes);
    copy->kind = data->kind;
    copy->bytes = data->bytes;
    copy->csr_cols = data->csr_cols;
    memcpy(copy->structure, data->structure, sizeof copy->structure);
    use->as.data = copy;
}

/* Returns whether the data has changed. */
static bool finish(hd_error *e, const struct watch *watch, struct hd_operand *use)
{
    size_t size = packed_size(watch->data);
    char *after = watch->copy ? watch->copy->view.data : snapshot(e, watch->data, size);
    bool changed =
        watch->before && after && (size != watch->size || memcmp(watch->before, after, size) != 0);
    use->as.data = watch->data;
    free(after);
    free(watch->before);
    free(watch->copy);
    return changed;
}

void hd_checked_call(hd_error *e, hd_task *task)
{
    hd_codelet *codelet = (hd_codelet *)task->codelet;
    struct watch *watches = hd_allocate(e, task->count, sizeof *watches);
    if (!watches)
        return;
    HD_EACH_USE_OF (use, task)
        if (use->mode == HD_READ && use->as.data->kind != HD_TOKEN)
            begin(e, &watches[use - task->operands], use);
    if (!e->code)
        codelet->function(e, task);
    for (size_t i = 0; i < task->count; i++) {
        if (!watches[i].data || !finish(e, &watches[i], &task->operands[i]))
            continue;
        hd_fail(e, HD_ERR_ARGUMENT, "it wrote to argument %zu, which it declared HD_READ", i);
        if (!atomic_exchange(&codelet->reported, true))
            fprintf(stderr,
                    "heddle: check: task '%s' writes to argument %zu, which it declared HD_READ\n",
                    codelet->name, i);
        if (!atomic_exchange(&at_fault, getpid()))
            on_exit(fail_at_exit, NULL);
    }
    free(watches);
}

hd_buffer *hd_checked_buffer(hd_error *e, const hd_task *task, size_t operand, hd_buffer *buffer)
{
    const struct hd_operand *use = &task->operands[operand];
    if (use->kind == HD_ARG_DATA && !use->mode)
        use = &task->operands[use->size];
    hd_type type = hd_buffer_type(buffer);
    cl_buffer_region all = {0, hd_buffer_count(buffer) * hd_type_size(type)};
    hd_device *device = hd_context_device(hd_buffer_context(buffer), 0);
    if (use->mode != HD_READ || !all.size || !hd_platform_is_heddle(hd_device_platform(device)))
        return hd_retain(buffer);
    cl_int status;
    cl_mem handle = clCreateSubBuffer(hd_buffer_handle(buffer), CL_MEM_READ_ONLY,
                                      CL_BUFFER_CREATE_TYPE_REGION, &all, &status);
    hd_error_check(e, status, "clCreateSubBuffer");
    hd_buffer *view = hd_buffer_wrap(e, handle, type);
    if (handle)
        clReleaseMemObject(handle);
    return view;
}
