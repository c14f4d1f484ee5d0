/* The workers' threads: looking for tasks, sleeping and waking.
 *
 * A worker that has been without a task for a moment counts as a searcher. A new task wakes a
 * sleeper only if there is no searcher, and the last searcher to find a task wakes the next. */
#include <limits.h>

#include "base/trace.h"
#include "tasks/drivers/drivers.h"
#include "tasks/policies/scheduler.h"

enum {
    TURNS_BEFORE_SEARCHING = 64,
    TURNS_WATCHING = 64,
    TURNS_PER_LOOK = 32,      /* at the goal, which disturbs the other workers' counts */
    SPIN = 100000,            /* nanoseconds */
    SPIN_FOR_RANKS = 1000000, /* nothing can wake a worker when a message comes */
    POLL_NAP = 50000,
};

_Thread_local struct hd_worker *hd_this_worker;

/* Waking */

static void ring(struct hd_worker *worker)
{
    worker->bell++;
    hd_futex_wake(&worker->bell, INT_MAX);
}

/* The sleeper is counted as a searcher from here on, so that others are not woken too. */
static bool rouse(struct hd_worker *worker)
{
    hd_runtime *runtime = worker->runtime;
    if (!atomic_load(&worker->asleep))
        return false;
    runtime->searchers++;
    if (!atomic_exchange(&worker->asleep, false)) {
        runtime->searchers--;
        return false;
    }
    runtime->sleepers--;
    ring(worker);
    return true;
}

void hd_wake(struct hd_worker *worker)
{
    if (!worker->place) {
        rouse(worker);
        return;
    }
    worker->bell++;
    if (atomic_load(&worker->asleep) && atomic_exchange(&worker->asleep, false))
        hd_futex_wake(&worker->bell, 1);
}

void hd_wake_places(hd_runtime *runtime, uint32_t places)
{
    for (unsigned i = runtime->cpu_count; places != HD_HOST && i < runtime->worker_count; i++)
        if (places >> runtime->workers[i].place & 1)
            hd_wake(&runtime->workers[i]);
    bool all = runtime->scheduler->chooses;
    if (!(places & HD_HOST) || !atomic_load(&runtime->sleepers) ||
        (!all && atomic_load(&runtime->searchers)))
        return;
    for (unsigned i = runtime->cpu_count; i--;)
        if (rouse(&runtime->workers[i]) && !all)
            return;
}

void hd_wake_all(hd_runtime *runtime)
{
    for (unsigned i = 0; i < runtime->worker_count; i++)
        hd_wake(&runtime->workers[i]);
}

void hd_wake_waiters(hd_runtime *runtime)
{
    /* An update, to order this after the caller's plain stores. */
    if (atomic_fetch_add(&runtime->dozers, 0))
        ring(&runtime->workers[0]);
}

void hd_notice_idleness(struct hd_worker *worker)
{
    hd_runtime *runtime = worker->runtime;
    atomic_exchange(&worker->working, false); /* also a fence after its count of finished tasks */
    if (atomic_load(&runtime->dozers) && (atomic_load(&runtime->throttled) || !hd_pending(runtime)))
        ring(&runtime->workers[0]);
}

/* Looking for a task */

static bool is_over(const hd_runtime *runtime, const struct hd_goal *goal)
{
    return goal ? hd_goal_reached(runtime, goal) : atomic_load(&runtime->stopping);
}

static bool makes_room(const struct hd_goal *goal)
{
    return goal && goal->kind == HD_GOAL_ROOM;
}

/* The worker is a searcher before and after. Returns whether another thread woke it for a task. */
static bool doze(struct hd_worker *worker, const struct hd_goal *goal, uint64_t nap, hd_task **task)
{
    hd_runtime *runtime = worker->runtime;
    unsigned seen = atomic_load(&worker->bell);
    runtime->dozers += goal != NULL;
    runtime->sleepers++;
    atomic_store(&worker->asleep, true);
    runtime->searchers--;
    if (!(*task = hd_take_task(worker, makes_room(goal))) && !is_over(runtime, goal)) {
        bool polls =
            atomic_load(&runtime->polled) && !atomic_exchange(&runtime->poller_asleep, true);
        hd_futex_wait(&worker->bell, seen, polls ? POLL_NAP : worker->patience ?: nap);
        worker->patience = 0;
        if (polls)
            atomic_store(&runtime->poller_asleep, false);
    }
    runtime->dozers -= goal != NULL;
    if (!atomic_exchange(&worker->asleep, false))
        return true;
    runtime->searchers++;
    runtime->sleepers--;
    return false;
}

/* NULL when the goal is reached or the nap is over. */
static hd_task *search(struct hd_worker *worker, const struct hd_goal *goal, uint64_t nap)
{
    hd_runtime *runtime = worker->runtime;
    struct hd_spin spin = {0};
    hd_task *task = NULL;
    bool searching = false, tired = false;
    hd_notice_idleness(worker);
    for (unsigned turn = 1; !(task = hd_take_task(worker, makes_room(goal))); turn++) {
        if (hd_unlikely(hd_peek(&runtime->polled)) && hd_cpu_poll(worker))
            hd_notice_idleness(worker);
        if ((tired || turn % TURNS_PER_LOOK == 0) && is_over(runtime, goal))
            break;
        if (!searching && (searching = turn == TURNS_BEFORE_SEARCHING))
            runtime->searchers++;
        uint64_t patience = hd_peek(&runtime->polled) && runtime->layer ? SPIN_FOR_RANKS : SPIN;
        if (!tired && (hd_spin(&spin, patience) || !searching))
            continue;
        if (nap && hd_trace_now() - spin.start >= nap)
            break;
        if (!(tired = !doze(worker, goal, nap, &task)))
            spin = (struct hd_spin){0};
        if (task)
            break;
    }
    if (searching && !--runtime->searchers && atomic_load(&runtime->sleepers) &&
        (task || hd_pending(runtime)))
        hd_wake_places(runtime, HD_HOST);
    return task;
}

/* Waits a moment for the successor that the worker watches, unless there is another task. Seeing
 * its count reach 0 moves one cache line between the cores, where a queue moves several. */
static hd_task *watch(struct hd_worker *worker, const struct hd_goal *goal, bool stops)
{
    hd_task *watched = worker->watched, *other = NULL;
    worker->watched = NULL;
    for (unsigned turn = 0; !stops && turn < TURNS_WATCHING; turn++) {
        if (hd_peek(&watched->waiting) == HD_WATCHED ||
            (other = hd_take_task(worker, makes_room(goal))))
            break;
        __builtin_ia32_pause();
    }
    if (atomic_fetch_sub(&watched->waiting, HD_WATCHED) != HD_WATCHED)
        return other;
    if (!other && hd_task_is_plain(watched))
        return watched;
    hd_schedule(worker->runtime, watched, worker);
    return other;
}

/* Running */

/* Looks at a goal less often than after each task, as far as it is wide. */
static bool should_stop(const hd_runtime *runtime, const struct hd_goal *goal, unsigned *runs)
{
    enum { MOST_RUNS = 16, ROOM_PER_RUN = 64 };
    if (!goal || goal->kind == HD_GOAL_ALL)
        return false;
    ++*runs;
    if (makes_room(goal) && *runs < MOST_RUNS && *runs < goal->level / ROOM_PER_RUN)
        return false;
    *runs = 0;
    return hd_goal_reached(runtime, goal);
}

bool hd_serve(struct hd_worker *worker, const struct hd_goal *goal, uint64_t nap)
{
    hd_runtime *runtime = worker->runtime;
    bool keep = runtime->scheduler->any_order;
    unsigned runs = 0;
    for (hd_task *task = NULL;;) {
        if (!task && !(task = hd_take_task(worker, makes_room(goal))) &&
            !(task = search(worker, goal, nap)))
            return is_over(runtime, goal);
        task = hd_cpu_run(worker, task, keep, false);
        bool stops = should_stop(runtime, goal, &runs);
        if (worker->watched)
            task = watch(worker, goal, stops);
        if (hd_unlikely(hd_peek(&runtime->polled)))
            hd_cpu_poll(worker);
        if (task && hd_unlikely(stops || hd_peek(&runtime->urgent) ||
                                atomic_load(&runtime->paused) || hd_peek(&worker->inbox.count))) {
            hd_schedule(runtime, task, worker);
            task = NULL;
        }
        if (stops)
            return true;
    }
}

static void *worker_main(void *argument)
{
    hd_this_worker = argument;
    hd_serve(argument, NULL, 0);
    return NULL;
}

/* Starting and stopping */

static void nth_cpu(const struct hd_cpus *allowed, unsigned index, struct hd_cpus *one)
{
    size_t size = sizeof *allowed;
    int count = CPU_COUNT_S(size, allowed->sets);
    *one = (struct hd_cpus){0};
    index %= count ? (unsigned)count : 1;
    for (size_t cpu = 0; cpu < 8 * size; cpu++)
        if (CPU_ISSET_S(cpu, size, allowed->sets) && !index--)
            CPU_SET_S(cpu, size, one->sets);
}

void hd_workers_start(hd_error *e, hd_runtime *runtime, const struct hd_cpus *bind)
{
    for (unsigned i = 0; !e->code && i < runtime->worker_count; i++) {
        struct hd_worker *worker = &runtime->workers[i];
        struct hd_cpus one;
        if (bind)
            nth_cpu(bind, i, &one);
        worker->started = hd_thread_create(
            &worker->thread, worker->place ? "heddle-driver" : "heddle-task", bind ? &one : NULL,
            worker->place ? hd_node_main
            : i           ? worker_main
                          : hd_deputy_main,
            worker);
        if (!worker->started)
            hd_fail(e, HD_ERR_MEMORY, "the system gives only %u of %u threads; set fewer workers",
                    i, runtime->worker_count);
    }
}

void hd_workers_stop(hd_runtime *runtime)
{
    atomic_store(&runtime->stopping, true);
    hd_deputy_call(runtime);
    for (unsigned i = 0; i < runtime->worker_count; i++)
        ring(&runtime->workers[i]);
    for (unsigned i = 0; i < runtime->worker_count; i++)
        if (runtime->workers[i].started)
            pthread_join(runtime->workers[i].thread, NULL);
}
