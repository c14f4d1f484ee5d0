/* Finds what a task must wait for, and links it into the graph.
 *
 * A task that writes waits for the handle's group, or if there is none for its writer. A task that
 * reads, commutes or reduces waits for the writer, and joins the group. When a group is followed by
 * one in another mode, a task that does nothing stands between, so edges grow only linearly. */
#include "tasks/data/data.h"
#include "tasks/graph/graph.h"

enum { LOOK_BACK = 4 };

struct hd_edge hd_last_edge;

void hd_do_nothing(hd_error *e, const hd_task *task)
{
    (void)e, (void)task;
}

const hd_codelet hd_join_codelet = {.name = "join", .function = hd_do_nothing, .role = HD_ORDERS};

static inline bool is_pending(const hd_runtime *runtime, hd_ticket ticket)
{
    return ticket.serial > runtime->settled && !hd_ticket_ended(ticket);
}

static inline bool is_exclusive(unsigned mode)
{
    return mode == HD_WRITE || mode == HD_UPDATE;
}

bool hd_data_is_busy(const hd_runtime *runtime, const hd_data *data)
{
    for (uint32_t i = 0; i < data->group_count; i++)
        if (is_pending(runtime, data->group[i]))
            return true;
    return is_pending(runtime, data->writer);
}

bool hd_ticket_check(hd_error *e, const hd_runtime *runtime, hd_ticket ticket)
{
    if (ticket.serial && (ticket.serial > hd_peek(&runtime->submitted) ||
                          !hd_slots_contain(&runtime->slots, ticket.slot)))
        hd_fail(e, HD_ERR_ARGUMENT, "the ticket is of no task of this runtime");
    return !e->code;
}

/* Predecessors */

static bool grow_predecessors(hd_runtime *runtime)
{
    size_t room = 2 * runtime->predecessor_room + 16;
    hd_task **more = reallocarray(runtime->predecessors, room, sizeof *more);
    if (more) {
        runtime->predecessors = more;
        runtime->predecessor_room = room;
    }
    return more;
}

/* A repeat that is not noticed only costs an edge. Returns false without memory. */
static inline bool depend_on(hd_runtime *runtime, hd_ticket ticket)
{
    if (hd_unlikely(runtime->graph) && ticket.serial)
        hd_dot_edge(runtime, ticket.serial, hd_peek(&runtime->submitted) + 1);
    if (!is_pending(runtime, ticket))
        return true;
    size_t count = runtime->predecessor_count;
    for (size_t i = count > LOOK_BACK ? count - LOOK_BACK : 0; i < count; i++)
        if (runtime->predecessors[i] == ticket.slot)
            return true;
    if (hd_unlikely(count == runtime->predecessor_room) && !grow_predecessors(runtime))
        return false;
    runtime->predecessors[runtime->predecessor_count++] = ticket.slot;
    return true;
}

/* Drops the members that have ended, and grows unless that frees half of the room. */
static bool make_group_room(hd_runtime *runtime, hd_data *data)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < data->group_count; i++)
        if (runtime->graph || is_pending(runtime, data->group[i]))
            data->group[kept++] = data->group[i];
    data->group_count = kept;
    if (kept < data->group_room / 2)
        return true;
    uint32_t room = data->group_room + data->group_room / 2 + 4;
    hd_ticket *more = room > kept ? reallocarray(data->group, room, sizeof *more) : NULL;
    if (more) {
        data->group = more;
        data->group_room = room;
    }
    return more;
}

static bool find_predecessors(hd_runtime *runtime, const hd_submission *submission, hd_task *draft)
{
    bool fine = true;
    runtime->predecessor_count = 0;
    HD_EACH_USE_OF (use, draft) {
        hd_data *data = use->as.data;
        if (is_exclusive(use->mode) && data->group_count) {
            for (uint32_t i = 0; i < data->group_count; i++)
                fine &= depend_on(runtime, data->group[i]);
            continue;
        }
        fine &= depend_on(runtime, data->writer);
        if (hd_unlikely(data->group_count == data->group_room) && !is_exclusive(use->mode))
            fine &= make_group_room(runtime, data);
        if (hd_unlikely(use->mode == HD_REDUCE)) {
            use->size = data->partial_count;
            use->flags |= data->has_new_partial ? HD_NEW_PARTIAL : 0;
            data->has_new_partial = false;
            fine &= depend_on(runtime, data->partials[data->partial_count - 1]->writer);
        }
    }
    for (size_t i = 0; draft->flags & HD_HAS_OPTIONS && i < submission->count; i++)
        if (submission->args[i].kind == HD_ARG_AFTER_TASK)
            fine &= depend_on(runtime, submission->args[i].as.ticket);
    return fine;
}

/* Groups */

static void end_group(hd_error *e, hd_runtime *runtime, hd_data *data)
{
    if (data->group_mode == HD_REDUCE) {
        hd_reduction_close(e, data);
    } else if (data->group_count == 1) {
        data->writer = data->group[0];
        data->group_count = data->group_mode = 0;
    } else if (data->group_count) {
        hd_graph_control(e, runtime, &hd_join_codelet, HD_UPDATE(data));
    }
}

/* Submits what must come before the task. That overwrites the draft. */
static bool regroup(hd_error *e, hd_runtime *runtime, const hd_task *draft)
{
    size_t count = 0;
    struct hd_operand *uses = hd_allocate(e, draft->count, sizeof *uses);
    if (!uses)
        return false;
    HD_EACH_USE_OF (use, draft)
        uses[count++] = *use;
    for (size_t i = 0; i < count && !e->code; i++) {
        hd_data *data = uses[i].as.data;
        if (uses[i].mode != data->group_mode &&
            (data->group_mode == HD_REDUCE || !is_exclusive(uses[i].mode)))
            end_group(e, runtime, data);
        if (uses[i].mode == HD_REDUCE)
            hd_reduction_extend(e, data);
    }
    free(uses);
    return !e->code;
}

/* Linking */

static void note_uses(const hd_task *draft, hd_ticket ticket)
{
    HD_EACH_USE_OF (use, draft) {
        hd_data *data = use->as.data;
        if (is_exclusive(use->mode)) {
            data->writer = ticket;
            data->group_count = data->group_mode = 0;
        } else {
            data->group[data->group_count++] = ticket;
            data->group_mode = use->mode;
        }
        if (use->mode != HD_READ && draft->codelet->role <= HD_TRANSFERS)
            data->emptied = 0;
        if (hd_unlikely(draft->places != HD_HOST) && data->is_callers)
            hd_data_unsettle(data);
    }
}

static void copy_values(hd_task *task, char *to)
{
    for (struct hd_operand *value = task->operands; value < task->operands + task->count; value++)
        if (value->kind == HD_ARG_VALUE) {
            value->as.pointer = memcpy(to, value->as.pointer, value->size);
            to += value->size;
        }
}

/* Returns whether the task is ready. If it is not, it belongs to the workers from here on. */
static bool link_edges(const hd_runtime *runtime, hd_task *task, struct hd_edge *edge)
{
    unsigned count = (unsigned)runtime->predecessor_count, ended = 0;
    for (unsigned i = 0; i < count; i++, edge++) {
        hd_task *before = runtime->predecessors[i];
        /* One may have ended just now, and left its slot to this task. */
        struct hd_edge *first = before == task ? NULL : atomic_load(&before->successors);
        do
            *edge = (struct hd_edge){first, task};
        while (first && !atomic_compare_exchange_weak(&before->successors, &first, edge));
        ended += !first;
    }
    return !count || (ended && atomic_fetch_sub(&task->waiting, ended) == ended);
}

hd_task *hd_graph_enter(hd_error *e, hd_runtime *runtime, const hd_submission *submission,
                        hd_ticket *ticket)
{
    struct hd_draft draft;
    if (!hd_draft_write(e, runtime, submission, &draft))
        return NULL;
    if (hd_unlikely(draft.regroups) &&
        (!regroup(e, runtime, draft.task) || !hd_draft_write(e, runtime, submission, &draft)))
        return NULL;
    bool found = find_predecessors(runtime, submission, draft.task);
    size_t edges = runtime->predecessor_count;
    hd_task *task = !found ? NULL
                           : hd_slots_take(&runtime->slots,
                                           sizeof *task + draft.operands * sizeof *task->operands +
                                               edges * sizeof(struct hd_edge) + draft.value_bytes);
    if (hd_unlikely(!task)) {
        hd_fail(e, HD_ERR_MEMORY, "out of memory for task '%s'", submission->codelet->name);
        return NULL;
    }

    const hd_task *from = draft.task;
    *ticket = (hd_ticket){task, hd_peek(&runtime->submitted) + 1};
    task->codelet = from->codelet;
    task->file = from->file;
    task->frame = NULL;
    task->count = from->count;
    task->places = from->places;
    task->line = from->line;
    task->priority = from->priority;
    task->flags = from->flags;
    task->worker = from->worker;
    for (size_t i = 0; i < draft.operands; i++)
        task->operands[i] = from->operands[i];
    struct hd_edge *edge = (struct hd_edge *)(task->operands + draft.operands);
    if (hd_unlikely(from->flags & HD_HAS_VALUES))
        copy_values(task, (char *)(edge + edges));
    hd_poke(&task->waiting, (unsigned)edges);
    atomic_store_explicit(&task->serial, ticket->serial, memory_order_release);
    atomic_store_explicit(&task->successors, &hd_last_edge, memory_order_release);
    hd_poke(&runtime->submitted, ticket->serial);
    note_uses(from, *ticket);
    if (hd_unlikely(runtime->graph))
        hd_dot_task(runtime, task);
    if (from->codelet->role == HD_USERS)
        hd_poke(&runtime->users_tasks, hd_peek(&runtime->users_tasks) + 1);
    for (size_t i = 0; hd_unlikely(from->flags & HD_HAS_TICKET) && i < submission->count; i++)
        if (submission->args[i].kind == HD_ARG_TICKET)
            *(hd_ticket *)submission->args[i].as.object = *ticket;
    return link_edges(runtime, task, edge) ? task : NULL;
}
