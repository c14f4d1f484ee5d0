/* Where a task can run, and its arguments as a kernel's. */
#include "host/types.h"
#include "tasks/drivers/node.h"

enum { USUAL_ARGUMENTS = 24, OPTIONS = 4 };

static size_t count_parameters(const struct hd_operand *operand)
{
    if (operand->kind != HD_ARG_DATA)
        return 1;
    return operand->as.data->kind == HD_CSR ? 3 : operand->as.data->kind != HD_TOKEN;
}

static size_t count_all_parameters(const hd_task *task)
{
    size_t count = 0;
    for (size_t i = 0; i < task->count; i++)
        count += count_parameters(&task->operands[i]);
    return count;
}

/* Checking. The launch checks again, but by then the caller has moved on. */

/* The element type of the k-th buffer of an operand. */
static hd_type buffer_type(const struct hd_operand *operand, size_t k)
{
    const hd_data *data = operand->kind == HD_ARG_DATA ? operand->as.data : NULL;
    return !data ? operand->type
                 : (data->kind == HD_CSR && k < 2 ? data->structure[k] : data)->view.type;
}

/* Returns 0 or an error's code. */
static int judge(const hd_task *task, const hd_parameter *p, const struct hd_operand *operand,
                 size_t k)
{
    bool is_pointer = p->kind == HD_PARAMETER_GLOBAL || p->kind == HD_PARAMETER_CONSTANT;
    if (operand->kind == HD_ARG_POINTER)
        return !operand->as.pointer && (is_pointer || !p->kind) ? 0 : HD_ERR_ARGUMENT;
    if (!p->kind)
        return 0;
    if (operand->kind == HD_ARG_DATA || operand->kind == HD_ARG_SCRATCH ||
        operand->kind == HD_ARG_LOCAL) {
        if (operand->kind == HD_ARG_LOCAL ? p->kind != HD_PARAMETER_LOCAL : !is_pointer)
            return HD_ERR_ARGUMENT;
        return hd_elements_suit(p, buffer_type(operand, k)) ? 0 : HD_ERR_TYPE;
    }
    if (p->kind != HD_PARAMETER_VALUE)
        return HD_ERR_ARGUMENT;
    if (operand->kind == HD_ARG_VALUE)
        return (!p->size || p->size == operand->size) &&
                       (p->type == HD_F16 || hd_elements_suit(p, operand->type))
                   ? 0
                   : HD_ERR_TYPE;
    if (!p->size)
        return 0;
    uint64_t bits[2];
    hd_arg number = hd_operand_arg(task, operand);
    return p->lanes != 1                               ? HD_ERR_ARGUMENT
           : hd_number_convert(&number, p->type, bits) ? 0
                                                       : HD_ERR_TYPE;
}

static void explain(hd_error *e, int code, const hd_task *task, const hd_parameter *p,
                    const struct hd_operand *operand, size_t k)
{
    hd_fail(e, code, "argument %td is ", operand - task->operands);
    if (operand->kind == HD_ARG_DATA || operand->kind == HD_ARG_SCRATCH) {
        hd_error_append(e, "%s of %s", operand->kind == HD_ARG_DATA ? "data" : "scratch memory",
                        hd_type_name(buffer_type(operand, k)));
    } else {
        hd_arg arg = hd_operand_arg(task, operand);
        hd_arg_describe(e, &arg);
    }
    hd_error_append(e, ", which the kernel's parameter '%s' (%s%s) cannot take", p->name,
                    p->kind == HD_PARAMETER_LOCAL ? "local " : "", p->type_name);
}

static bool check_kernel(hd_error *e, const hd_task *task, const hd_kernel *kernel)
{
    size_t given = count_all_parameters(task), wanted = hd_kernel_parameter_count(kernel), next = 0;
    if (given != wanted) {
        hd_fail(e, HD_ERR_ARGUMENT, "kernel '%s' takes %zu argument%s, but was given %zu",
                hd_kernel_name(kernel), wanted, wanted == 1 ? "" : "s", given);
        return false;
    }
    for (const struct hd_operand *operand = task->operands; next < given; operand++)
        for (size_t k = 0; k < count_parameters(operand); k++) {
            const hd_parameter *p = hd_kernel_parameter(kernel, next++);
            int code = judge(task, p, operand, k);
            if (code) {
                explain(e, code, task, p, operand, k);
                return false;
            }
        }
    return true;
}

/* Places */

/* Stores the largest buffer's too. */
static size_t sum_bytes(const hd_task *task, size_t *largest)
{
    size_t total = 0;
    for (const struct hd_operand *operand = task->operands; operand < task->operands + task->count;
         operand++) {
        size_t sizes[3] = {0};
        if (operand->kind == HD_ARG_SCRATCH)
            sizes[0] = operand->as.natural * hd_type_size(operand->type);
        else if (operand->mode)
            sizes[0] = operand->as.data->bytes;
        for (size_t k = 0; k < 2 && operand->mode && operand->as.data->kind == HD_CSR; k++)
            sizes[k + 1] = operand->as.data->structure[k]->bytes;
        for (size_t k = 0; k < 3; k++) {
            total = __builtin_add_overflow(total, sizes[k], &total) ? SIZE_MAX : total;
            *largest = sizes[k] > *largest ? sizes[k] : *largest;
        }
    }
    return total;
}

size_t hd_task_device_bytes(const hd_task *task)
{
    return sum_bytes(task, &(size_t){0});
}

/* Why no device at all can take the task, or NULL. */
static const char *bar_from_devices(const hd_runtime *runtime, const hd_task *task)
{
    const hd_codelet *codelet = task->codelet;
    if (codelet->role == HD_USERS && !codelet->has_kernel && !codelet->device_function)
        return codelet->function ? "the codelet has no kernel"
                                 : "the codelet has neither a function nor a kernel";
    if (codelet->poll)
        return "a codelet that is polled needs a function, and runs on the CPU";
    if (!runtime->context_count)
        return "the codelet has no function, and the runtime has no device for its kernel; set "
               "devices=";
    if (codelet->has_kernel && !(task->flags & HD_HAS_RANGE))
        return "its kernel needs an HD_RANGE";
    HD_EACH_USE_OF (use, task)
        if (use->as.data->kind == HD_CUSTOM && !use->as.data->bytes)
            return "it has an object with no room on devices";
    return NULL;
}

static void refuse_size(hd_error *e, const struct hd_node *node, size_t total, size_t largest)
{
    bool one = total <= node->capacity;
    hd_fail(e, HD_ERR_MEMORY, "it needs %zu bytes%s, but '%s' has %s%llu", one ? largest : total,
            one ? " in one buffer" : "", hd_device_name(node->device),
            one ? "buffers of at most " : "",
            (unsigned long long)(one ? node->largest : node->capacity));
    hd_error_append(e, " for tasks; partition the data, or give the codelet a function");
}

bool hd_task_find_places(hd_error *e, hd_runtime *runtime, hd_task *task)
{
    const hd_codelet *codelet = task->codelet;
    const char *bar = bar_from_devices(runtime, task);
    if (!bar && codelet->has_kernel && !check_kernel(e, task, codelet->kernels[0]))
        return false;
    size_t largest = 0, total = bar || hd_place_count(runtime) == 1 ? 0 : sum_bytes(task, &largest);
    const struct hd_worker *placed = task->worker < 0 ? NULL : &runtime->workers[task->worker];
    const struct hd_node *roomiest = NULL;
    task->places = (codelet->function || (!bar && runtime->shared)) && !(placed && placed->place)
                       ? HD_HOST
                       : 0;
    for (unsigned place = 1; !bar && place < hd_place_count(runtime); place++) {
        const struct hd_node *node = hd_place_worker(runtime, place)->node;
        if (placed && placed->node != node)
            continue;
        if (total <= node->capacity && largest <= node->largest)
            task->places |= 1u << place;
        roomiest = !roomiest || node->capacity > roomiest->capacity ? node : roomiest;
    }
    if (task->places)
        return true;
    if (roomiest)
        refuse_size(e, roomiest, total, largest);
    else
        hd_fail(e, HD_ERR_UNSUPPORTED, "%s", bar ?: "the codelet has no function");
    if (placed)
        hd_error_prefix(e, "worker %u cannot run it: ", placed->index);
    return false;
}

/* Launching */

size_t hd_task_items(const hd_task *task)
{
    size_t items = task->flags & HD_HAS_RANGE ? 1 : 0;
    HD_EACH_OPTION (option, task)
        if (option->kind == HD_ARG_RANGE)
            items *= option->as.natural;
    return items;
}

/* Under the checks, the caller releases the buffer. */
static hd_arg buffer_arg(hd_error *e, const hd_task *task, size_t operand, size_t k)
{
    hd_buffer *buffer = task->frame->buffers[operand][k];
    return hd_arg_object(
        task->codelet->runtime->checks ? hd_checked_buffer(e, task, operand, buffer) : buffer);
}

static size_t write_arguments(hd_error *e, const hd_task *task, hd_arg *args)
{
    size_t count = 0;
    for (size_t i = 0; i < task->count; i++) {
        const struct hd_operand *operand = &task->operands[i];
        hd_buffer *const *buffers = task->frame->buffers[i];
        if (buffers[1]) {
            args[count++] = buffer_arg(e, task, i, 1);
            args[count++] = buffer_arg(e, task, i, 2);
        }
        if (buffers[0])
            args[count++] = buffer_arg(e, task, i, 0);
        else if (operand->kind != HD_ARG_DATA)
            args[count++] = hd_operand_arg(task, operand);
    }
    HD_EACH_OPTION (option, task) {
        if (option->kind > HD_ARG_OFFSET)
            continue;
        if (!option->type)
            args[count++] = hd_arg_sizes(option->kind, 0, 0, 0, 0);
        args[count - 1].as.sizes[args[count - 1].detail++] = option->as.natural;
    }
    return count;
}

void hd_task_launch(hd_error *e, const hd_task *task, size_t context, hd_queue *queue,
                    hd_event **event)
{
    const hd_codelet *codelet = task->codelet;
    if (codelet->device_function) {
        hd_error own = {0}; /* it may have queued commands before it failed */
        codelet->device_function(e, task, queue);
        if (event)
            hd_queue_marker(&own, queue, HD_EVENT(event));
        if (!event || own.code)
            hd_queue_finish(e, queue);
        return;
    }
    hd_arg usual[USUAL_ARGUMENTS + OPTIONS], *args = usual;
    size_t count = hd_kernel_parameter_count(codelet->kernels[0]); /* what it was checked against */
    if (count > USUAL_ARGUMENTS && !(args = hd_allocate(e, count + OPTIONS, sizeof *args)))
        return;
    count = write_arguments(e, task, args);
    if (event)
        args[count++] = HD_EVENT(event);
    hd_launch_array(e, queue, codelet->kernels[context], count, args);
    for (size_t i = 0; codelet->runtime->checks && i < count; i++)
        if (args[i].kind == HD_ARG_OBJECT)
            hd_release((hd_buffer *)args[i].as.object);
    if (args != usual)
        free(args);
}
