/* Waiting, pausing, and the bound on pending tasks. */
#include "tasks/data/data.h"
#include "tasks/drivers/drivers.h"
#include "tasks/graph/graph.h"
#include "tasks/layer.h"

enum { FIRST_NAP = 500000, LAST_NAP = 16000000 }; /* nanoseconds between looks for a stall */

static uint64_t count_finished(const hd_runtime *runtime)
{
    uint64_t count = atomic_load(&runtime->finished_outside);
    for (unsigned i = 0; i < runtime->worker_count; i++)
        count += atomic_load(&runtime->workers[i].finished);
    return count;
}

/* In this order the count may be too high, but never too low. */
uint64_t hd_pending(const hd_runtime *runtime)
{
    uint64_t finished = count_finished(runtime);
    return atomic_load(&runtime->submitted) - finished;
}

bool hd_goal_reached(const hd_runtime *runtime, const struct hd_goal *goal)
{
    switch (goal->kind) {
    case HD_GOAL_TASK:
        return hd_ticket_ended(goal->ticket);
    case HD_GOAL_FLAG:
        return atomic_load(goal->flag);
    case HD_GOAL_RELIEF:
        return atomic_load(&runtime->stopping) ||
               (!atomic_load(&runtime->summons) &&
                hd_peek(&runtime->submitted_outside) >= goal->level);
    default:
        return hd_pending(runtime) <= goal->level;
    }
}

/* Stalls. These need the submit lock. */

static bool is_held(const hd_task *task)
{
    return task->codelet->role == HD_HOLDS &&
           atomic_load(&((struct hd_hold *)task->operands[1].as.pointer)->granted);
}

struct census {
    uint64_t blocked, transfers; /* the second are those of the first that wait for no task */
};

static bool count_blocked(const hd_task *task, void *argument)
{
    struct census *census = argument;
    if (is_held(task))
        return true;
    census->blocked++;
    return atomic_load(&task->waiting) & ~(HD_TAKEN_EARLY | HD_WATCHED) ||
           (task->codelet->role == HD_TRANSFERS && ++census->transfers);
}

/* Whether every pending task waits, in the end, for an acquisition or another rank. A task that is
 * releasing its successors is in no slot but still counts as pending, so the numbers then differ.
 */
static bool is_quiet(const hd_runtime *runtime, struct census *census)
{
    uint64_t finished = count_finished(runtime);
    return hd_slots_visit(&runtime->slots, count_blocked, census) &&
           census->blocked == hd_peek(&runtime->submitted) - finished &&
           finished == count_finished(runtime);
}

static bool is_stalled(const hd_runtime *runtime)
{
    struct census census = {0};
    return runtime->holds && is_quiet(runtime, &census) && !census.transfers;
}

/* Only the ranks together can tell whether they wait for one another. */
static void tell_layer_if_quiet(hd_runtime *runtime, uint64_t nap)
{
    if (!runtime->layer || nap < LAST_NAP)
        return;
    for (const struct hd_hold *hold = runtime->holds; hold; hold = hold->next)
        if (hold->thread != &hd_this_worker)
            return;
    struct census census = {0};
    uint64_t activity = count_finished(runtime) + hd_peek(&runtime->submitted);
    if (is_quiet(runtime, &census))
        runtime->layer->stalled(runtime, census.transfers, activity);
}

struct hd_waiter {
    struct hd_waiter *next;
    const void *thread;
    const struct hd_goal *goal;
};

static bool is_waiting(const hd_runtime *runtime, const void *thread)
{
    for (const struct hd_waiter *waiter = runtime->waiters; waiter; waiter = waiter->next)
        if (waiter->thread == thread)
            return !hd_goal_reached(runtime, waiter->goal);
    return false;
}

/* An acquisition by this thread that blocks tasks, unless another thread may yet yield one. */
static const struct hd_hold *own_blocker(const hd_runtime *runtime)
{
    const struct hd_hold *own = NULL;
    for (const struct hd_hold *hold = runtime->holds; hold; hold = hold->next) {
        if (!atomic_load(&hold->granted) || atomic_load(&hold->task->successors) == &hd_last_edge)
            continue;
        if (!is_waiting(runtime, hold->thread))
            return NULL;
        own = hold->thread == &hd_this_worker ? hold : own;
    }
    return own;
}

static bool never_ends(hd_error *e, hd_runtime *runtime, const struct hd_goal *goal,
                       const char *call)
{
    hd_error cause = {0};
    const struct hd_hold *hold;
    if (runtime->own_pauses && runtime->pauser == &hd_this_worker) {
        hd_fail(
            &cause, HD_ERR_DEADLOCK,
            "%s would never end: this thread has paused the runtime; call hd_runtime_resume first",
            call);
    } else if ((hold = own_blocker(runtime)) && is_stalled(runtime) && own_blocker(runtime)) {
        hd_fail(&cause, HD_ERR_DEADLOCK, "%s would never end: this thread has acquired ", call);
        hd_data_describe(&cause, hold->data);
        hd_error_append(&cause, ", which it needs; call hd_data_yield first");
    }
    if (!cause.code || hd_goal_reached(runtime, goal))
        return false;
    hd_fail(e, cause.code, "%s", cause.message);
    return true;
}

/* Returns false, and does nothing, if the wait is sure to end. */
static bool announce(hd_runtime *runtime, struct hd_waiter *waiter)
{
    if (!runtime->holds && !atomic_load(&runtime->paused) && !runtime->layer)
        return false;
    waiter->next = runtime->waiters;
    runtime->waiters = waiter;
    return true;
}

static void retract(hd_runtime *runtime, const struct hd_waiter *waiter)
{
    struct hd_waiter **link = &runtime->waiters;
    while (*link != waiter)
        link = &(*link)->next;
    *link = waiter->next;
}

/* Waits */

static uint64_t longer(uint64_t nap)
{
    return nap < LAST_NAP ? 2 * nap : nap;
}

bool hd_await(hd_error *e, hd_runtime *runtime, const struct hd_goal *goal, const char *call)
{
    if (hd_goal_reached(runtime, goal))
        return true;
    struct hd_waiter waiter = {NULL, &hd_this_worker, goal};
    hd_lock_submit(runtime);
    uint64_t nap = announce(runtime, &waiter) ? FIRST_NAP : 0;
    hd_unlock_submit(runtime);
    bool hopeless = false;
    /* A thread that waits for only some tasks must not get stuck in another. */
    bool (*pass_time)(hd_runtime *, const struct hd_goal *, uint64_t) =
        goal->kind == HD_GOAL_ALL ? hd_seat_help : hd_seat_delegate;
    for (; !hopeless && !pass_time(runtime, goal, nap); nap = longer(nap)) {
        hd_lock_submit(runtime);
        /* At once, so that a thread that waits for this one goes on. */
        if ((hopeless = never_ends(e, runtime, goal, call)))
            retract(runtime, &waiter);
        else if (!hd_goal_reached(runtime, goal))
            tell_layer_if_quiet(runtime, nap);
        hd_unlock_submit(runtime);
    }
    if (nap && !hopeless) {
        hd_lock_submit(runtime);
        retract(runtime, &waiter);
        hd_unlock_submit(runtime);
    }
    return !hopeless;
}

void hd_throttle(hd_runtime *runtime)
{
    struct hd_goal goal = {HD_GOAL_ROOM, runtime->limit - (runtime->limit + 3) / 4, {0}, NULL};
    bool gives_way = false;
    if (hd_pending(runtime) >= runtime->limit) {
        runtime->throttled++;
        for (uint64_t nap = FIRST_NAP; !gives_way; nap = longer(nap)) {
            if (!(gives_way = atomic_load(&runtime->paused)) && hd_seat_help(runtime, &goal, nap))
                break;
            hd_lock_submit(runtime);
            /* What another rank must send first may in turn wait for the yield. */
            gives_way |= is_stalled(runtime) || (runtime->holds && nap >= LAST_NAP &&
                                                 is_quiet(runtime, &(struct census){0}));
            if (!gives_way && !hd_goal_reached(runtime, &goal))
                tell_layer_if_quiet(runtime, nap);
            hd_unlock_submit(runtime);
        }
        runtime->throttled--;
    }
    hd_lock_submit(runtime);
    uint64_t finished = count_finished(runtime), pending = hd_peek(&runtime->submitted) - finished;
    /* Looking less and less often keeps the cost of the looks in proportion. */
    runtime->check_at = finished + (gives_way ? pending + pending / 4 + 1 : runtime->limit);
    hd_unlock_submit(runtime);
}

bool hd_may_wait(hd_error *e, const hd_runtime *runtime, const char *call)
{
    if (!hd_worker_in(runtime))
        return true;
    hd_fail(e, HD_ERR_DEADLOCK,
            "%s inside a task or callback could wait for itself; submit a further task instead",
            call);
    return false;
}

void hd_settle(hd_error *e, hd_runtime *runtime)
{
    hd_error own = {0};
    bool ended = false;
    hd_lock_submit(runtime);
    /* Tasks and other threads may submit meanwhile, so it is over only when seen under the lock. */
    for (;;) {
        ended = !hd_pending(runtime);
        ended &= !hd_data_settle_all(&own, runtime);
        if (ended)
            break;
        hd_unlock_submit(runtime);
        bool possible =
            hd_await(&own, runtime, &(struct hd_goal){HD_GOAL_ALL, 0, {0}, NULL}, "hd_wait");
        hd_lock_submit(runtime);
        if (!possible)
            break;
    }
    if (ended) {
        runtime->waited = hd_peek(&runtime->submitted);
        runtime->settled = runtime->holds ? runtime->settled : runtime->waited;
        runtime->check_at = runtime->waited + runtime->limit;
        hd_codelets_reap(runtime);
        hd_spares_age(&runtime->spares, false);
        hd_failure_report(e, runtime, true);
        hd_dot_flush(&own, runtime);
    }
    hd_unlock_submit(runtime);
    if (own.code)
        hd_fail(e, own.code, "%s", own.message);
}

void hd_wait(hd_error *e, hd_runtime *runtime)
{
    hd_given(e, runtime, "runtime");
    if (!runtime || !hd_may_wait(e, runtime, "hd_wait"))
        return;
    if (runtime->layer)
        runtime->layer->wait(e, runtime);
    else
        hd_settle(e, runtime);
}

void hd_wait_task(hd_error *e, hd_runtime *runtime, hd_ticket ticket)
{
    hd_error own = {0};
    hd_given(e, runtime, "runtime");
    if (!runtime || !ticket.serial || !hd_may_wait(e, runtime, "hd_wait_task"))
        return;
    hd_lock_submit(runtime);
    hd_ticket_check(&own, runtime, ticket);
    hd_unlock_submit(runtime);
    if (own.code)
        hd_fail(e, own.code, "%s", own.message);
    else if (hd_await(e, runtime, &(struct hd_goal){HD_GOAL_TASK, 0, ticket, NULL}, "hd_wait_task"))
        hd_ticket_report(e, runtime, ticket.serial);
}

/* Pausing */

void hd_runtime_pause(hd_runtime *runtime)
{
    if (!runtime)
        return;
    hd_lock_submit(runtime);
    runtime->paused++;
    if (!hd_worker_in(runtime) && (!runtime->own_pauses || runtime->pauser == &hd_this_worker)) {
        runtime->pauser = &hd_this_worker;
        runtime->own_pauses++;
    }
    hd_unlock_submit(runtime);
}

void hd_runtime_resume(hd_runtime *runtime)
{
    if (!runtime)
        return;
    hd_lock_submit(runtime);
    if (atomic_load(&runtime->paused) && atomic_fetch_sub(&runtime->paused, 1) == 1)
        hd_wake_all(runtime);
    if (runtime->own_pauses > (runtime->pauser == &hd_this_worker ? 0 : runtime->paused))
        runtime->own_pauses--;
    hd_unlock_submit(runtime);
}
