/* An acquisition is a task that the application runs. From its grant on it no longer counts as
 * pending, but its successors wait for the yield. */
#include "tasks/data/data.h"
#include "tasks/drivers/drivers.h"
#include "tasks/graph/graph.h"
#include "tasks/layer.h"
#include "tasks/policies/scheduler.h"

static const hd_codelet holder = {.name = "acquire", .function = hd_do_nothing, .role = HD_HOLDS};

/* These three need the submit lock. */

static void list(hd_runtime *runtime, struct hd_hold *hold)
{
    hold->link = &runtime->holds;
    if ((hold->next = runtime->holds))
        hold->next->link = &hold->next;
    hold->next_of_data = hold->data->holds;
    runtime->holds = hold->data->holds = hold;
}

static void unlist(hd_data *data, struct hd_hold *hold)
{
    if ((*hold->link = hold->next))
        hold->next->link = hold->link;
    struct hd_hold **link = &data->holds;
    while (*link != hold)
        link = &(*link)->next_of_data;
    *link = hold->next_of_data;
}

static void end_hold(hd_data *data, struct hd_hold *hold)
{
    hd_runtime *runtime = data->runtime;
    unlist(data, hold);
    hd_task_release(runtime, hd_worker_in(runtime), hold->task, false);
    hd_deputy_remind(runtime);
    free(hold);
}

/* Returns whether that is the decision, by this call or an earlier one. */
static bool decide(struct hd_hold *hold, unsigned decision)
{
    unsigned earlier = HD_UNDECIDED;
    return atomic_compare_exchange_strong(&hold->decision, &earlier, decision) ||
           earlier == decision;
}

bool hd_hold_commit(const hd_task *task)
{
    return decide(task->operands[1].as.pointer, HD_COMMITTED);
}

void hd_hold_grant(struct hd_worker *worker, hd_task *task)
{
    hd_runtime *runtime = worker->runtime;
    struct hd_hold *hold = task->operands[1].as.pointer;
    if (!hd_hold_commit(task)) {
        hd_error_clear(&worker->error);
        hd_task_end(worker, task, false);
        hd_lock_submit(runtime); /* a search for a stall may be looking at it */
        hd_unlock_submit(runtime);
        free(hold);
        return;
    }
    if (worker->error.code)
        hold->error = worker->error;
    hd_error_clear(&worker->error);
    atomic_store(&hold->granted, true);
    hd_task_count_ended(runtime, worker);
    hd_wake_waiters(runtime);
}

static struct hd_hold *ask(hd_error *e, hd_data *data, hd_mode mode)
{
    hd_runtime *runtime = data->runtime;
    hd_ticket ticket;
    if (runtime->layer && hd_data_check(e, data, HD_WRITE))
        runtime->layer->can_reach(e, data, mode);
    struct hd_hold *hold = hd_data_check(e, data, mode) ? hd_allocate(e, 0, sizeof *hold) : NULL;
    hd_submission submission = {(hd_codelet *)&holder,
                                HD_ARGS(hd_arg_data(mode, data), hold, HD_PRIORITY(INT32_MAX)),
                                NULL, 0};
    hd_task *task = hold ? hd_graph_enter(e, runtime, &submission, &ticket) : NULL;
    if (e->code) {
        free(hold);
        return NULL;
    }
    hold->data = data;
    hold->task = ticket.slot;
    hold->thread = &hd_this_worker;
    list(runtime, hold);
    if (task && hd_host_is_ready(data, mode)) {
        hold->decision = HD_COMMITTED;
        hold->granted = true;
        hd_task_count_ended(runtime, NULL);
        hd_wake_waiters(runtime);
    } else if (task) {
        hd_schedule(runtime, task, NULL);
    }
    hd_deputy_remind(runtime);
    return hold;
}

static void lend(hd_error *e, struct hd_hold *hold, hd_mode mode)
{
    hd_data *data = hold->data;
    if (hold->error.code) {
        *e = hold->error;
    } else if (mode != HD_WRITE && hd_data_is_spoilt(data->runtime, data)) {
        hd_error subject = {0};
        hd_data_describe(&subject, data);
        hd_failure_report(e, data->runtime, false);
        hd_error_prefix(e, "%s depends on a failure; the earliest: ", subject.message);
    } else if (mode == HD_WRITE) {
        hd_poke(&data->spoilt, 0);
        hd_poke(&data->lost, 0);
        if (data->writer.serial == hd_peek(&hold->task->serial)) /* else it has a later writer */
            data->emptied = 0;
    }
    if (e->code)
        end_hold(data, hold);
    else
        hold->lent = true;
}

hd_view hd_data_acquire(hd_error *e, hd_data *data, hd_mode mode)
{
    if (hd_given(e, data, "data") && mode != HD_READ && mode != HD_WRITE && mode != HD_UPDATE)
        hd_fail(e, HD_ERR_ARGUMENT, "data is acquired with HD_READ, HD_WRITE or HD_UPDATE");
    if (e->code || !hd_may_wait(e, data->runtime, "hd_data_acquire"))
        return (hd_view){0};
    hd_runtime *runtime = data->runtime;
    hd_lock_submit(runtime);
    struct hd_hold *hold = ask(e, data, mode);
    hd_unlock_submit(runtime);
    if (!hold)
        return (hd_view){0};

    struct hd_goal goal = {HD_GOAL_FLAG, .flag = &hold->granted};
    while (!hd_await(e, runtime, &goal, "hd_data_acquire")) {
        hd_lock_submit(runtime);
        bool withdrawn = decide(hold, HD_WITHDRAWN);
        if (withdrawn)
            unlist(data, hold); /* the worker that comes to it frees it */
        hd_unlock_submit(runtime);
        if (withdrawn)
            return (hd_view){0};
        hd_error_clear(e);
    }
    hd_lock_submit(runtime);
    lend(e, hold, mode);
    hd_unlock_submit(runtime);
    return e->code ? (hd_view){0} : data->view;
}

/* This thread's own if it has one, and otherwise any. */
static struct hd_hold *find_lent(const hd_data *data)
{
    struct hd_hold *found = NULL;
    for (struct hd_hold *hold = data->holds; hold; hold = hold->next_of_data)
        if (hold->lent && (found = hold)->thread == &hd_this_worker)
            break;
    return found;
}

void hd_data_yield(hd_data *data)
{
    if (!data)
        return;
    hd_lock_submit(data->runtime);
    struct hd_hold *hold = find_lent(data);
    if (hold)
        end_hold(data, hold);
    hd_unlock_submit(data->runtime);
}

void hd_holds_end(hd_data *data)
{
    for (struct hd_hold *hold; (hold = find_lent(data));)
        end_hold(data, hold);
}
