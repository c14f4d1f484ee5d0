/* Chooses the rank of each task, and adds the transfers that it needs. A rank that has no part in a
 * task only keeps the books. */
#include "mpi/tasks/ranks.h"

/* Transfers start ahead of the caller's tasks, and among themselves by the priority of theirs. */
enum { TRANSFER_PRIORITY = 1 << 30 };

bool hd_ranks_check(hd_error *e, const struct hd_ranks *ranks)
{
    if (ranks->has_left)
        hd_fail(e, HD_ERR_STATE, "the runtime has been released, which ends its work across ranks");
    return !e->code;
}

bool hd_rank_check(hd_error *e, int64_t rank, int size)
{
    if (rank < 0 || rank >= size)
        hd_fail(e, HD_ERR_NOT_FOUND, "there is no rank %lld; they are 0 to %d", (long long)rank,
                size - 1);
    return !e->code;
}

/* With a history of its own, this rank sends nothing more that another would take. */
void hd_ranks_confess(const hd_error *e, struct hd_ranks *ranks)
{
    if (!e->code)
        return;
    hd_exchange_confess(ranks->exchange, e);
    hd_history_add(ranks, (uint64_t)ranks->rank);
}

hd_ticket hd_transfer_add(hd_error *e, struct hd_ranks *ranks, const struct hd_route *route)
{
    hd_history_add(ranks, (uint64_t)route->from << 32 | (uint64_t)route->to);
    bool sends = route->from == ranks->rank;
    hd_ticket ticket = {0};
    if (!sends && route->to != ranks->rank)
        return ticket;
    hd_data *data = route->data;
    int64_t most = TRANSFER_PRIORITY - 1, priority = route->priority;
    priority = priority > most ? most : priority < -most ? -most : priority;
    hd_arg args[] = {
        [HD_TRANSFER_KEY] = hd_arg_unsigned(HD_U64, ranks->history.hash),
        [HD_TRANSFER_PEER] = hd_arg_signed(HD_I32, sends ? route->to : route->from),
        [HD_TRANSFER_EPOCH] = hd_arg_unsigned(HD_U32, ranks->epoch),
        [HD_TRANSFER_DROPS_SPOILT] = hd_arg_signed(HD_I32, route->drops_spoilt),
        [HD_TRANSFER_DATA] = !data                    ? HD_TICKET(&ticket)
                             : !sends                 ? HD_WRITE(data)
                             : data->kind == HD_TOKEN ? HD_UPDATE(data)
                                                      : HD_READ(data),
        HD_PRIORITY(TRANSFER_PRIORITY + priority),
        HD_AFTER_TASK(route->after),
    };
    if (data && !sends && hd_peek(&data->lost)) /* that must not be found out after the receipt */
        hd_inside->check(e, data, HD_WRITE);
    hd_inside->add(e, ranks->runtime,
                   &(hd_submission){(hd_codelet *)(sends ? &hd_sender : &hd_receiver),
                                    HD_COUNT(args), args, NULL, 0});
    return ticket;
}

/* Reading a submission. What fails here fails alike on every rank, and changes nothing. */

struct plan {
    uint64_t hash;
    int rank, priority;
    bool has_tickets, is_malformed;
};

static void note_use(hd_error *e, struct hd_ranks *ranks, struct plan *plan, hd_data *data,
                     unsigned mode)
{
    if (!data || data->runtime != ranks->runtime || mode < HD_READ || mode > HD_REDUCE) {
        plan->is_malformed = true;
        return;
    }
    if (hd_unlikely(data->state) && !hd_inside->check(e, data, HD_WRITE))
        return;
    struct hd_handle *handle = hd_handle_of(e, data);
    if (!handle)
        return;
    plan->hash = hd_mix(plan->hash, handle->print + ((uint64_t)handle->owner << 8 | mode));
    if (handle->stamp == ranks->stamp) {
        handle->mode = handle->mode == mode ? handle->mode : HD_UPDATE;
        return;
    }
    if (hd_unlikely(ranks->use_count == ranks->use_room)) {
        size_t room = 2 * ranks->use_room + 16;
        struct hd_handle **more = reallocarray(ranks->uses, room, sizeof *more);
        if (!more) {
            hd_fail(e, HD_ERR_MEMORY, "out of memory for its arguments");
            return;
        }
        ranks->uses = more;
        ranks->use_room = room;
    }
    handle->stamp = ranks->stamp;
    handle->mode = (uint8_t)mode;
    ranks->uses[ranks->use_count++] = handle;
}

static int choose_rank(const struct hd_ranks *ranks)
{
    const struct hd_handle *best = NULL;
    for (size_t i = 0; i < ranks->use_count; i++) {
        const struct hd_handle *use = ranks->uses[i];
        if (use->mode != HD_READ && use->mode != HD_REDUCE)
            return use->owner;
        if (!best || (best->mode == HD_REDUCE && use->mode == HD_READ))
            best = use;
    }
    return best ? best->owner : 0;
}

static bool make_plan(hd_error *e, struct hd_ranks *ranks, const hd_submission *submission,
                      struct plan *plan)
{
    *plan = (struct plan){hd_mix(ranks->history.hash, submission->codelet->name_hash), .rank = -1};
    ranks->stamp++;
    ranks->use_count = 0;
    for (size_t i = 0; i < submission->count && !e->code; i++) {
        const hd_arg *arg = &submission->args[i];
        hd_data *const *all = arg->as.array.data;
        if (arg->kind == HD_ARG_DATA)
            note_use(e, ranks, plan, arg->as.object, arg->detail);
        else if (arg->kind == HD_ARG_DATA_ALL)
            for (size_t k = 0; k < arg->as.array.count && !e->code && !plan->is_malformed; k++)
                note_use(e, ranks, plan, all ? all[k] : NULL, arg->detail);
        else if (arg->kind == HD_ARG_PRIORITY)
            plan->priority = (int)arg->as.integer;
        else if (arg->kind == HD_ARG_RANK && hd_rank_check(e, arg->as.integer, ranks->size))
            plan->rank = (int)arg->as.integer;
        else if (arg->kind == HD_ARG_TICKET || arg->kind == HD_ARG_AFTER_TASK)
            plan->has_tickets = true;
    }
    for (size_t i = 0; i < ranks->use_count; i++)
        if (ranks->uses[i]->mode == HD_REDUCE)
            hd_inside->check(e, ranks->uses[i]->data, HD_REDUCE);
    if (plan->rank < 0)
        plan->rank = choose_rank(ranks);
    return !e->code;
}

/* Tickets. That of a task on another rank has no serial, so the runtime takes it for none, and in
 * place of a slot it has that rank plus 1. */

static int rank_of(const struct hd_ranks *ranks, hd_ticket ticket)
{
    return ticket.serial ? ranks->rank : (int)(uintptr_t)ticket.slot - 1;
}

static void add_with_tickets(hd_error *e, struct hd_ranks *ranks, hd_submission submission,
                             const struct plan *plan)
{
    hd_arg *args = hd_allocate(e, submission.count, sizeof *args);
    if (!args)
        return;
    submission.args = memcpy(args, submission.args, submission.count * sizeof *args);
    for (hd_arg *arg = args; arg < args + submission.count; arg++) {
        int from = arg->kind == HD_ARG_AFTER_TASK ? rank_of(ranks, arg->as.ticket) : -1;
        if (from != -1 && from != plan->rank && hd_rank_check(e, from, ranks->size))
            arg->as.ticket = hd_transfer_add(
                e, ranks,
                &(struct hd_route){from, plan->rank, plan->priority, .after = arg->as.ticket});
        if (arg->kind == HD_ARG_TICKET && arg->as.object)
            *(hd_ticket *)arg->as.object = (hd_ticket){(hd_task *)((uintptr_t)plan->rank + 1), 0};
    }
    if (plan->rank == ranks->rank)
        hd_inside->add(e, ranks->runtime, &submission);
    free(args);
}

/* Carrying it out */

static void bring(hd_error *e, struct hd_ranks *ranks, struct hd_handle *use,
                  const struct plan *plan)
{
    use->used = true;
    if (use->mode == HD_REDUCE) {
        hd_partials_open(e, ranks, use, plan->rank);
        return;
    }
    if (use->reducing)
        hd_partials_close(e, ranks, use, plan->priority);
    if (use->is_token && use->mode != HD_READ)
        hd_copies_drop(e, ranks, use, use->owner);
    if (plan->rank != use->owner)
        hd_copy_provide(e, ranks, use, plan->rank, use->mode != HD_WRITE || use->is_token,
                        plan->priority);
}

static void take_back(hd_error *e, struct hd_ranks *ranks, struct hd_handle *use,
                      const struct plan *plan)
{
    if (use->mode == HD_READ || use->mode == HD_REDUCE)
        return;
    if (use->count)
        hd_copies_drop(e, ranks, use, plan->rank);
    if (plan->rank != use->owner)
        hd_transfer_add(e, ranks,
                        &(struct hd_route){plan->rank, use->owner, plan->priority, use->data,
                                           .drops_spoilt = true});
}

static void name_task(hd_error *e, const hd_submission *submission)
{
    hd_error cause = *e;
    hd_error_clear(e);
    hd_fail(e, cause.code, "task '%s': %s", submission->codelet->name, cause.message);
}

void hd_ranks_submit(hd_error *e, hd_runtime *runtime, const hd_submission *submission)
{
    struct hd_ranks *ranks = runtime->ranks;
    struct plan plan;
    if (!hd_ranks_check(e, ranks) || !make_plan(e, ranks, submission, &plan)) {
        name_task(e, submission);
        return;
    }
    if (plan.is_malformed) { /* the runtime has the words for that */
        hd_inside->add(e, runtime, submission);
        return;
    }
    ranks->history.hash = hd_mix(plan.hash, (uint64_t)plan.rank);
    ranks->history.tasks++;
    for (size_t i = 0; i < ranks->use_count; i++)
        bring(e, ranks, ranks->uses[i], &plan);
    if (e->code)
        name_task(e, submission);
    if (plan.has_tickets)
        add_with_tickets(e, ranks, *submission, &plan);
    else if (plan.rank == ranks->rank)
        hd_inside->add(e, runtime, submission);
    for (size_t i = 0; i < ranks->use_count; i++)
        take_back(e, ranks, ranks->uses[i], &plan);
    hd_ranks_confess(e, ranks);
}
