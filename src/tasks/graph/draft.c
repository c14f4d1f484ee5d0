/* Checks the arguments of a submission, and writes them as a task. */
#include "host/types.h"
#include "tasks/data/data.h"
#include "tasks/drivers/drivers.h"
#include "tasks/graph/graph.h"

enum { WORDS_PER_OPTION = 3, MOST_OPERANDS = 1 << 24, MOST_VALUE_BYTES = 1 << 30 };

/* So that the sum over a task cannot overflow. */
#define MOST_SCRATCH_BYTES (SIZE_MAX / WORDS_PER_OPTION / MOST_OPERANDS)

static bool make_room(hd_error *e, hd_runtime *runtime, size_t operands)
{
    if (operands <= runtime->draft_room)
        return true;
    if (operands > (size_t)WORDS_PER_OPTION * MOST_OPERANDS) {
        hd_fail(e, HD_ERR_ARGUMENT, "a task takes at most %d arguments", MOST_OPERANDS);
        return false;
    }
    hd_task *more = realloc(runtime->draft, sizeof *more + 2 * operands * sizeof *more->operands);
    if (!more) {
        hd_fail(e, HD_ERR_MEMORY, "out of memory for its arguments");
        return false;
    }
    runtime->draft = more;
    runtime->draft_room = 2 * operands;
    return true;
}

/* Data */

static void refuse_data(hd_error *e, const hd_runtime *runtime, const hd_data *data, unsigned mode)
{
    if (mode < HD_READ || mode > HD_REDUCE)
        hd_fail(e, HD_ERR_ARGUMENT, "%u is no mode; use one such as HD_READ", mode);
    else if (hd_given(e, data, "data") && data->runtime != runtime)
        hd_fail(e, HD_ERR_ARGUMENT, "the data is of another runtime than the codelet");
}

static inline bool add_data(hd_error *e, hd_runtime *runtime, hd_task *task, uint32_t index,
                            hd_data *data, unsigned mode)
{
    if (hd_unlikely(!data || data->runtime != runtime || mode - HD_READ > HD_REDUCE - HD_READ)) {
        refuse_data(e, runtime, data, mode);
        return false;
    }
    struct hd_operand operand = {HD_ARG_DATA, .mode = (uint8_t)mode, .as.data = data};
    if (hd_unlikely(data->stamp == runtime->stamp)) {
        struct hd_operand *first = &task->operands[data->mention];
        first->mode = first->mode == mode ? first->mode : HD_UPDATE;
        operand.mode = 0;
        operand.size = data->mention;
    } else {
        data->stamp = runtime->stamp;
        data->mention = index;
    }
    task->operands[index] = operand;
    return true;
}

__attribute__((noinline)) static bool add_all(hd_error *e, hd_runtime *runtime, const hd_arg *arg,
                                              size_t others)
{
    hd_data *const *handles = arg->as.array.data;
    size_t count = arg->as.array.count;
    if (count > MOST_OPERANDS)
        hd_fail(e, HD_ERR_ARGUMENT, "a task takes at most %d arguments", MOST_OPERANDS);
    if (count && hd_given(e, handles, "array of data"))
        make_room(e, runtime, runtime->draft->count + count + others);
    for (size_t i = 0; i < count && !e->code; i++)
        runtime->draft->count +=
            add_data(e, runtime, runtime->draft, runtime->draft->count, handles[i], arg->detail);
    return !e->code;
}

/* Whether the handle's group of tasks must be ended, or its reduction extended, first. */
static bool must_regroup(const hd_runtime *runtime, const hd_data *data, unsigned mode)
{
    if (mode == HD_REDUCE)
        return data->group_mode != HD_REDUCE || data->partial_count < runtime->worker_count;
    return data->group_mode == HD_REDUCE ||
           (data->group_count && mode != data->group_mode && mode != HD_WRITE && mode != HD_UPDATE);
}

/* Runs once the modes are merged. */
static bool check_uses(hd_error *e, hd_runtime *runtime, struct hd_draft *draft)
{
    hd_task *task = draft->task;
    bool has_failed = hd_peek(&runtime->epoch) > 1;
    bool regroups = false;
    HD_EACH_USE_OF (use, task) {
        hd_data *data = use->as.data;
        if (hd_unlikely(data->state || data->emptied || has_failed || use->mode == HD_REDUCE) &&
            task->codelet->role == HD_USERS) {
            if (!hd_data_check(e, data, use->mode)) {
                hd_error_prefix(e, "argument %td: ", use - task->operands);
                return false;
            }
            use->flags |= hd_data_is_empty(runtime, data) ? HD_FIRST_WRITE : 0;
        }
        if (data->staged)
            task->flags |= HD_STAGED;
        if (use->mode >= HD_COMMUTE)
            task->flags |= HD_MUST_CLAIM;
        regroups |= must_regroup(runtime, data, use->mode);
    }
    draft->regroups = regroups;
    return true;
}

/* Other operands */

__attribute__((noinline)) static bool add_rare(hd_error *e, struct hd_draft *draft, hd_task *task,
                                               const hd_arg *arg)
{
    struct hd_operand operand = {(uint8_t)arg->kind, (uint8_t)arg->detail,
                                 .as.natural = arg->as.natural};
    if (arg->kind == HD_ARG_VALUE) {
        if (hd_given(e, arg->as.array.data, "HD_VALUE") && arg->as.array.count > MOST_VALUE_BYTES)
            hd_fail(e, HD_ERR_SHAPE, "an HD_VALUE has at most %d bytes", MOST_VALUE_BYTES);
        operand.size = (uint32_t)arg->as.array.count;
        draft->value_bytes += operand.size;
        task->flags |= HD_HAS_VALUES;
    } else if (arg->kind == HD_ARG_SCRATCH || arg->kind == HD_ARG_LOCAL) {
        if (hd_type_bytes(e, arg->detail, arg->as.sizes[0]) > MOST_SCRATCH_BYTES)
            hd_fail(e, HD_ERR_SHAPE, "%zu elements of %s are more than memory holds",
                    arg->as.sizes[0], hd_type_name(arg->detail));
        task->flags |= HD_HAS_SCRATCH;
    } else if (arg->kind == HD_ARG_STRIDE) {
        task->flags |= HD_HAS_OPTIONS; /* it is resolved with them */
    } else if (arg->kind == HD_ARG_OBJECT && arg->as.object &&
               hd_is_data((const struct hd_object *)arg->as.object)) {
        hd_fail(e, HD_ERR_ARGUMENT, "data needs a mode, such as HD_READ(data) or HD_UPDATE(data)");
    } else {
        hd_fail(e, HD_ERR_ARGUMENT, "a task cannot take ");
        hd_arg_describe(e, arg);
    }
    if (!e->code)
        task->operands[task->count++] = operand;
    return !e->code;
}

static void resolve_strides(hd_error *e, const hd_runtime *runtime, hd_task *task)
{
    for (struct hd_operand *stride = task->operands; stride < task->operands + task->count;
         stride++) {
        if (stride->kind != HD_ARG_STRIDE)
            continue;
        const hd_data *data = stride->as.data;
        if (!data || data->runtime != runtime || data->stamp != runtime->stamp) {
            hd_fail(e, HD_ERR_ARGUMENT,
                    "argument %td is the stride of data that the task is not given",
                    stride - task->operands);
            return;
        }
        stride->size = data->mention;
        task->operands[data->mention].flags |=
            stride->type == 2 ? HD_TOLD_LAYER_STRIDE : HD_TOLD_STRIDE;
    }
}

/* Options */

static const char *option_name(unsigned kind)
{
    static const char *const sizes[] = {"HD_RANGE", "HD_GROUP", "HD_OFFSET"};
    static const char *const others[] = {"HD_PRIORITY", "HD_WORKER",     "HD_WORK", "HD_CALLBACK",
                                         "HD_TICKET",   "HD_AFTER_TASK", "HD_RANK"};
    return kind - HD_ARG_RANGE < HD_COUNT(sizes)       ? sizes[kind - HD_ARG_RANGE]
           : kind - HD_ARG_PRIORITY < HD_COUNT(others) ? others[kind - HD_ARG_PRIORITY]
                                                       : NULL;
}

static struct hd_operand *add_sizes(hd_error *e, struct hd_operand *word, const hd_arg *arg)
{
    if (arg->detail < 1 || arg->detail > 3)
        hd_fail(e, HD_ERR_SHAPE, "%s takes 1 to 3 sizes, not %u", option_name(arg->kind),
                arg->detail);
    for (uint8_t axis = 0; !e->code && axis < arg->detail; axis++) {
        size_t size = arg->as.sizes[axis];
        if (size > PTRDIFF_MAX || (!size && arg->kind == HD_ARG_GROUP))
            hd_fail(e, HD_ERR_SHAPE, "%s has a size of %td", option_name(arg->kind),
                    (ptrdiff_t)size);
        *word++ = (struct hd_operand){(uint8_t)arg->kind, axis, .as.natural = size};
    }
    return word;
}

/* Returns the word after those that it wrote. */
static struct hd_operand *add_option(hd_error *e, hd_runtime *runtime, hd_task *task,
                                     struct hd_operand *word, const hd_arg *arg)
{
    int64_t number = arg->as.integer;
    switch (arg->kind) {
    case HD_ARG_PRIORITY:
        if (number < INT32_MIN || number > INT32_MAX)
            hd_fail(e, HD_ERR_TYPE, "a priority must fit an int, and %lld does not",
                    (long long)number);
        task->priority = (int32_t)number;
        return word;
    case HD_ARG_WORKER:
        if (number < 0 || number >= runtime->worker_count)
            hd_fail(e, HD_ERR_NOT_FOUND, "there is no worker %lld; they are 0 to %u",
                    (long long)number, runtime->worker_count - 1);
        task->worker = (int16_t)number;
        return word;
    case HD_ARG_RANK:
        if (number && !runtime->layer)
            hd_fail(e, HD_ERR_NOT_FOUND, "there is no rank %lld without hd_runtime_new_mpi",
                    (long long)number);
        return word;
    case HD_ARG_WORK:
        if (number < 0)
            hd_fail(e, HD_ERR_ARGUMENT, "HD_WORK is negative");
        *word = (struct hd_operand){HD_ARG_WORK, .as.integer = number};
        return word + 1;
    case HD_ARG_CALLBACK:
        hd_given(e, arg->as.callback.function, "callback");
        word[0] = (struct hd_operand){HD_ARG_CALLBACK, 0, .as.callback = arg->as.callback.function};
        word[1] = (struct hd_operand){HD_ARG_CALLBACK, 1, .as.pointer = arg->as.callback.data};
        return word + 2;
    case HD_ARG_TICKET:
        task->flags |= arg->as.object ? HD_HAS_TICKET : 0;
        return word;
    case HD_ARG_AFTER_TASK:
        if (!hd_ticket_check(e, runtime, arg->as.ticket) || !arg->as.ticket.serial)
            return word;
        *word = (struct hd_operand){HD_ARG_AFTER_TASK, .as.natural = arg->as.ticket.serial};
        return word + 1;
    default:
        task->flags |= arg->kind == HD_ARG_RANGE ? HD_HAS_RANGE : 0;
        return add_sizes(e, word, arg);
    }
}

__attribute__((noinline)) static bool add_options(hd_error *e, hd_runtime *runtime,
                                                  const hd_submission *submission,
                                                  struct hd_draft *draft)
{
    hd_task *task = draft->task;
    struct hd_operand *first = task->operands + task->count, *word = first;
    uint64_t given = 0;
    unsigned dimensions = 0;
    resolve_strides(e, runtime, task);
    for (size_t i = 0; i < submission->count && !e->code; i++) {
        const hd_arg *arg = &submission->args[i];
        if (arg->kind < HD_ARG_RANGE)
            continue;
        if (!option_name(arg->kind)) {
            hd_fail(
                e, HD_ERR_ARGUMENT,
                "it has an option of a queue's commands; tasks use HD_TICKET and HD_AFTER_TASK");
            break;
        }
        uint64_t bit = (uint64_t)1 << (arg->kind - HD_ARG_RANGE);
        if (given & bit && arg->kind != HD_ARG_AFTER_TASK)
            hd_fail(e, HD_ERR_ARGUMENT, "%s is given twice", option_name(arg->kind));
        given |= bit;
        if (arg->kind < HD_ARG_PRIORITY && (dimensions = dimensions ?: arg->detail) != arg->detail)
            hd_fail(e, HD_ERR_SHAPE, "HD_RANGE, HD_GROUP and HD_OFFSET must have as many sizes");
        word = add_option(e, runtime, task, word, arg);
    }
    *word = (struct hd_operand){0};
    if (word == first)
        task->flags &= ~HD_HAS_OPTIONS;
    else
        draft->operands += (size_t)(word - first) + 1;
    return !e->code;
}

static bool add_operands(hd_error *e, hd_runtime *runtime, const hd_submission *submission,
                         struct hd_draft *draft)
{
    size_t room =
        submission->count > MOST_OPERANDS ? SIZE_MAX : WORDS_PER_OPTION * submission->count + 1;
    if (hd_unlikely(room > runtime->draft_room) && !make_room(e, runtime, room))
        return false;
    hd_task *task = runtime->draft;
    *task = (hd_task){.codelet = submission->codelet,
                      .file = submission->file,
                      .line = submission->line,
                      .places = HD_HOST,
                      .worker = -1};
    bool fine = true;
    uint32_t count = 0; /* in a register, since each store's address would wait for the last */
    const hd_arg *arg = submission->args;
    for (size_t left = submission->count; fine && left; left--, arg++) {
        if (arg->kind == HD_ARG_DATA) {
            if (!(fine = add_data(e, runtime, task, count, arg->as.object, arg->detail)))
                break;
            count++;
        } else if (hd_arg_is_number(arg) || arg->kind == HD_ARG_POINTER) {
            task->operands[count++] = (struct hd_operand){(uint8_t)arg->kind, (uint8_t)arg->detail,
                                                          .as.natural = arg->as.natural};
        } else if (arg->kind >= HD_ARG_RANGE) {
            task->flags |= HD_HAS_OPTIONS;
        } else {
            task->count = count;
            fine = arg->kind == HD_ARG_DATA_ALL ? add_all(e, runtime, arg, room)
                                                : add_rare(e, draft, task, arg);
            task = runtime->draft;
            count = task->count;
        }
    }
    if (!fine)
        hd_error_prefix(e, "argument %u: ", count);
    draft->task = task;
    draft->operands = task->count = count;
    return fine;
}

bool hd_draft_write(hd_error *e, hd_runtime *runtime, const hd_submission *submission,
                    struct hd_draft *draft)
{
    const hd_codelet *codelet = submission->codelet;
    *draft = (struct hd_draft){0};
    runtime->stamp++;
    if (add_operands(e, runtime, submission, draft) &&
        (!(draft->task->flags & HD_HAS_OPTIONS) || add_options(e, runtime, submission, draft)) &&
        check_uses(e, runtime, draft) &&
        ((codelet->function && !codelet->has_kernel && !codelet->device_function &&
          draft->task->worker < 0) ||
         hd_task_find_places(e, runtime, draft->task)))
        return true;
    hd_error_prefix(e, "task '%s': ", codelet->name);
    return false;
}
