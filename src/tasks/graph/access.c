/* What a running task can ask about its arguments. */
#include "host/types.h"
#include "tasks/data/data.h"
#include "tasks/drivers/drivers.h"

enum { SCRATCH_ALIGNMENT = 128 };

size_t hd_scratch_offset(const hd_task *task, size_t index)
{
    size_t offset = 0;
    for (const struct hd_operand *operand = task->operands; operand < task->operands + index;
         operand++)
        if (operand->kind == HD_ARG_SCRATCH || operand->kind == HD_ARG_LOCAL)
            offset += (operand->as.natural * hd_type_size(operand->type) + SCRATCH_ALIGNMENT - 1) &
                      -(size_t)SCRATCH_ALIGNMENT;
    return offset;
}

/* Neither a policy nor a device function gets them. */
static inline bool has_addresses(const hd_task *task)
{
    return task->frame && !task->frame->buffers;
}

static hd_view operand_view(const hd_task *task, const struct hd_operand *operand)
{
    const struct hd_operand *use = hd_first_mention(task, operand);
    if (has_addresses(task))
        return use->as.data->view;
    hd_view view = hd_data_shape(use->as.data);
    bool in_place = !task->frame || (!task->frame->worker->place && hd_works_in_place(task, use));
    return in_place ? view : hd_view_packed(view);
}

hd_arg hd_operand_arg(const hd_task *task, const struct hd_operand *operand)
{
    if (operand->kind == HD_ARG_VALUE)
        return hd_arg_value(operand->type, operand->as.pointer, operand->size);
    if (operand->kind != HD_ARG_STRIDE)
        return hd_arg_sizes(operand->kind, operand->type, operand->as.natural, 0, 0);
    hd_view view = operand_view(task, operand);
    return hd_arg_unsigned(HD_U64, operand->type == 2 ? view.layer_stride : view.stride);
}

static const struct hd_operand *find(hd_error *e, const hd_task *task, size_t index)
{
    if (hd_given(e, task, "task") && index >= task->count)
        hd_fail(e, HD_ERR_ARGUMENT, "there is no argument %zu, as the task has %u", index,
                task->count);
    return e->code ? NULL : &task->operands[index];
}

static void refuse(hd_error *e, const hd_task *task, const struct hd_operand *operand,
                   const char *wanted)
{
    hd_fail(e, HD_ERR_TYPE, "argument %td is read as %s, but is ", operand - task->operands,
            wanted);
    if (operand->kind == HD_ARG_DATA || operand->kind == HD_ARG_SCRATCH) {
        hd_error_append(e, operand->kind == HD_ARG_DATA ? "data" : "scratch memory");
        return;
    }
    hd_arg arg = hd_operand_arg(task, operand);
    hd_arg_describe(e, &arg);
}

size_t hd_task_count(const hd_task *task)
{
    return task ? task->count : 0;
}

size_t hd_task_worker(const hd_task *task)
{
    return task && task->frame ? task->frame->worker->index : 0;
}

void **hd_task_state(const hd_task *task)
{
    return task && task->frame ? &task->frame->state : NULL;
}

/* Data */

__attribute__((noinline)) static hd_view any_view(hd_error *e, const hd_task *task, size_t index)
{
    const struct hd_operand *operand = find(e, task, index);
    if (operand && operand->kind == HD_ARG_DATA)
        return operand_view(task, operand);
    if (operand && (operand->kind == HD_ARG_SCRATCH || operand->kind == HD_ARG_LOCAL)) {
        size_t count = operand->as.natural;
        char *memory =
            has_addresses(task) ? task->frame->scratch + hd_scratch_offset(task, index) : NULL;
        return (hd_view){memory, count, 1, count, 1, count, operand->type};
    }
    if (operand)
        refuse(e, task, operand, "a view");
    return (hd_view){0};
}

hd_view hd_task_view(hd_error *e, const hd_task *task, size_t index)
{
    if (hd_unlikely(e->code || !task || index >= task->count || !task->operands[index].mode ||
                    !has_addresses(task)))
        return any_view(e, task, index);
    return task->operands[index].as.data->view;
}

static const struct hd_operand *find_data(hd_error *e, const hd_task *task, size_t index)
{
    const struct hd_operand *operand = find(e, task, index);
    if (operand && operand->kind != HD_ARG_DATA)
        refuse(e, task, operand, "data");
    return e->code ? NULL : hd_first_mention(task, operand);
}

static const hd_data *find_csr(hd_error *e, const hd_task *task, size_t index)
{
    const struct hd_operand *use = find_data(e, task, index);
    if (use && use->as.data->kind != HD_CSR)
        hd_fail(e, HD_ERR_TYPE, "argument %zu is read as CSR data, but is of another kind", index);
    return e->code ? NULL : use->as.data;
}

hd_csr_view hd_task_csr(hd_error *e, const hd_task *task, size_t index)
{
    const hd_data *data = find_csr(e, task, index);
    if (!data)
        return (hd_csr_view){0};
    const hd_view *row_start = &data->structure[0]->view;
    return (hd_csr_view){row_start->rows - 1, data->csr_cols, row_start->data,
                         data->structure[1]->view.data,
                         operand_view(task, &task->operands[index]).data};
}

hd_buffer *hd_task_buffer(hd_error *e, const hd_task *task, size_t index)
{
    const struct hd_operand *operand = find(e, task, index);
    if (operand && !(task->frame && task->frame->buffers))
        hd_fail(e, HD_ERR_STATE, "only a device function has buffers; use hd_task_view");
    else if (operand && !task->frame->buffers[index][0])
        refuse(e, task, operand, "a buffer");
    return e->code ? NULL : task->frame->buffers[index][0];
}

void hd_task_csr_buffers(hd_error *e, const hd_task *task, size_t index, hd_buffer **row_start,
                         hd_buffer **column)
{
    bool found = find_csr(e, task, index) && hd_task_buffer(e, task, index);
    if (row_start)
        *row_start = found ? task->frame->buffers[index][1] : NULL;
    if (column)
        *column = found ? task->frame->buffers[index][2] : NULL;
}

/* Values */

__attribute__((noinline)) static uint64_t number_as(hd_error *e, const hd_task *task, size_t index,
                                                    hd_type type, const char *name)
{
    uint64_t bits[2] = {0};
    const struct hd_operand *operand = find(e, task, index);
    if (!operand)
        return 0;
    hd_arg arg = hd_operand_arg(task, operand);
    if (!hd_arg_is_number(&arg) || !hd_number_convert(&arg, type, bits))
        refuse(e, task, operand, name);
    return e->code ? 0 : bits[0];
}

static inline bool has_kind(const hd_error *e, const hd_task *task, size_t index, hd_arg_kind kind)
{
    return !e->code && task && index < task->count && task->operands[index].kind == kind;
}

int64_t hd_task_int(hd_error *e, const hd_task *task, size_t index)
{
    return has_kind(e, task, index, HD_ARG_SIGNED)
               ? task->operands[index].as.integer
               : (int64_t)number_as(e, task, index, HD_I64, "an int64_t");
}

uint64_t hd_task_unsigned(hd_error *e, const hd_task *task, size_t index)
{
    return has_kind(e, task, index, HD_ARG_UNSIGNED)
               ? task->operands[index].as.natural
               : number_as(e, task, index, HD_U64, "a uint64_t");
}

double hd_task_double(hd_error *e, const hd_task *task, size_t index)
{
    if (has_kind(e, task, index, HD_ARG_REAL))
        return task->operands[index].as.real;
    return (struct hd_operand){.as.natural = number_as(e, task, index, HD_F64, "a double")}.as.real;
}

void *hd_task_pointer(hd_error *e, const hd_task *task, size_t index)
{
    const struct hd_operand *operand = find(e, task, index);
    if (operand && operand->kind != HD_ARG_POINTER)
        refuse(e, task, operand, "a pointer");
    return e->code ? NULL : operand->as.pointer;
}

void hd_task_value(hd_error *e, const hd_task *task, size_t index, void *to, size_t size)
{
    const struct hd_operand *operand = find(e, task, index);
    if (!hd_given(e, to, "place for the value"))
        return;
    if (operand->kind == HD_ARG_VALUE && operand->size == size) {
        memcpy(to, operand->as.pointer, size);
        return;
    }
    char wanted[64];
    snprintf(wanted, sizeof wanted, "an HD_VALUE of %zu bytes", size);
    refuse(e, task, operand, wanted);
}

/* Packing */

static const hd_data *find_packable(hd_error *e, const hd_task *task, size_t index, hd_mode barred)
{
    const struct hd_operand *use = find_data(e, task, index);
    if (use && !has_addresses(task))
        hd_fail(e, HD_ERR_STATE,
                "only a task's function can pack data; a device function uses hd_task_buffer");
    else if (use && use->mode == barred)
        hd_fail(e, HD_ERR_ARGUMENT, "argument %zu cannot be unpacked, as it is only read", index);
    return e->code ? NULL : use->as.data;
}

size_t hd_task_packed_size(hd_error *e, const hd_task *task, size_t index)
{
    const hd_data *data = find_packable(e, task, index, 0);
    if (!data)
        return 0;
    return data->class ? data->class->size(data->class->context, data->view.data) : data->bytes;
}

void hd_task_pack(hd_error *e, const hd_task *task, size_t index, void *to)
{
    if (!hd_task_packed_size(e, task, index) || !hd_given(e, to, "place for the bytes"))
        return;
    const hd_data *data = find_packable(e, task, index, 0);
    if (data->class)
        data->class->pack(data->class->context, data->view.data, to);
    else
        hd_view_pack(&data->view, 0, data->bytes, to);
}

void hd_task_unpack(hd_error *e, const hd_task *task, size_t index, const void *from, size_t size)
{
    const hd_data *data = find_packable(e, task, index, HD_READ);
    if (!data || (size && !hd_given(e, from, "array of bytes")))
        return;
    if (data->class)
        data->class->unpack(e, data->class->context, data->view.data, from, size);
    else if (size == data->bytes)
        hd_view_unpack(&data->view, 0, size, from);
    else
        hd_fail(e, HD_ERR_SHAPE, "argument %zu has %zu bytes, but is unpacked from %zu", index,
                data->bytes, size);
}
