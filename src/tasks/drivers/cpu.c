/* Runs one task on a worker of the CPU. */
#include "base/trace.h"
#include "tasks/data/data.h"
#include "tasks/drivers/drivers.h"
#include "tasks/layer.h"
#include "tasks/policies/models.h"

/* A codelet is brief while its tasks take fewer clock ticks than handing one to another core. Each
 * such sample earns one credit, and a long one costs as many as it was long. So hd_submit
 * loses no more on long tasks than it has saved, and an interrupt does not end a run of brief ones.
 */
enum { BRIEF_TICKS = 400, ENOUGH_CREDIT = 8, MOST_CREDIT = 4096, LEAST_CREDIT = -1024 };

enum { POLL_SHARE = 4 }; /* between tasks, a worker spends at most this part of its time polling */

static inline uint64_t ticks(void)
{
    return __builtin_ia32_rdtsc();
}

static void judge(const hd_runtime *runtime, hd_codelet *codelet, uint64_t elapsed)
{
    int old = hd_peek(&codelet->credit);
    int64_t credit = elapsed < BRIEF_TICKS ? old + 1 : old - (int64_t)(elapsed / BRIEF_TICKS);
    credit = credit > MOST_CREDIT ? MOST_CREDIT : credit < LEAST_CREDIT ? LEAST_CREDIT : credit;
    if (credit == old)
        return;
    hd_poke(&codelet->credit, (int)credit);
    bool brief = credit >= ENOUGH_CREDIT && runtime->runs_brief;
    if (brief != hd_peek(&codelet->brief))
        hd_poke(&codelet->brief, brief);
}

/* Returns how long it took. */
static uint64_t trace_since(uint64_t start, hd_runtime *runtime, const hd_task *task)
{
    uint64_t end = hd_trace_now();
    hd_trace_add(runtime->trace,
                 &(struct hd_trace_record){"task", task->codelet->name, start, .end = end});
    return end - start;
}

/* Preparing */

bool hd_task_skip_if_doomed(struct hd_worker *worker, hd_task *task)
{
    if (task->codelet->role != HD_USERS || !hd_task_is_doomed(worker->runtime, task))
        return false;
    task->flags |= HD_SKIPPED;
    hd_fail(&worker->error, HD_ERR_SKIPPED, "skipped");
    return true;
}

static void provide_scratch(hd_error *e, struct hd_frame *frame, const hd_task *task)
{
    size_t bytes = hd_scratch_offset(task, task->count) + HD_LINE;
    if (bytes <= frame->scratch_room)
        return;
    free(frame->scratch);
    frame->scratch = aligned_alloc(HD_LINE, bytes);
    frame->scratch_room = frame->scratch ? bytes : 0;
    if (!frame->scratch)
        hd_fail(e, HD_ERR_MEMORY, "out of memory for %zu bytes of scratch", bytes - HD_LINE);
}

/* Returns false if the task was parked. */
static bool prepare(struct hd_worker *worker, hd_task *task)
{
    if (task->flags & HD_MUST_CLAIM && !hd_task_claim(worker, task))
        return false;
    if (hd_task_skip_if_doomed(worker, task))
        return true;
    if (task->flags & HD_STAGED && !hd_host_fetch(worker, task))
        return false;
    if (task->flags & HD_HAS_SCRATCH)
        provide_scratch(&worker->error, &worker->frame, task);
    return true;
}

/* Tasks that are polled */

static void add_polled(hd_runtime *runtime, struct hd_frame *first, struct hd_frame *last)
{
    pthread_mutex_lock(&runtime->poll_lock);
    last->next = hd_peek(&runtime->polling);
    hd_poke(&runtime->polling, first);
    pthread_mutex_unlock(&runtime->poll_lock);
}

/* The task takes the worker's frame with it, scratch and all. Returns whether it has ended. */
static bool start_polled(struct hd_worker *worker, hd_task *task)
{
    hd_runtime *runtime = worker->runtime;
    struct hd_frame *frame = hd_allocate(&worker->error, 0, sizeof *frame);
    if (!frame)
        return true;
    *frame = worker->frame;
    frame->task = task;
    task->frame = frame;
    uint64_t start = hd_trace_now();
    task->codelet->function(&worker->error, task);
    trace_since(start, runtime, task);
    if (worker->error.code || task->codelet->poll(&worker->error, task) || worker->error.code) {
        free(frame);
        return true;
    }
    worker->frame = (struct hd_frame){.worker = worker};
    runtime->polled++;
    add_polled(runtime, frame, frame);
    hd_wake_places(runtime, HD_HOST); /* this worker may go on to a long task */
    return false;
}

/* Returns whether it has ended. */
static bool start_transfer(struct hd_worker *worker, hd_task *task)
{
    hd_runtime *runtime = worker->runtime;
    runtime->polled++;
    if (runtime->layer->start(&worker->error, runtime, task)) {
        runtime->polled--;
        return true;
    }
    hd_wake_places(runtime, HD_HOST);
    return false;
}

static bool poll_frames(struct hd_worker *worker)
{
    hd_runtime *runtime = worker->runtime;
    bool any = false;
    pthread_mutex_lock(&runtime->poll_lock);
    struct hd_frame *frame = hd_peek(&runtime->polling), *open = NULL, **end = &open, *last = NULL;
    hd_poke(&runtime->polling, NULL);
    pthread_mutex_unlock(&runtime->poll_lock);
    for (struct hd_frame *next; frame; frame = next) {
        hd_task *task = frame->task;
        next = frame->next;
        if (!task->codelet->poll(&worker->error, task) && !worker->error.code) {
            *end = last = frame;
            end = &frame->next;
            continue;
        }
        any = true;
        runtime->polled--;
        free(frame->scratch);
        free(frame);
        hd_task_end(worker, task, false);
    }
    if (open)
        add_polled(runtime, open, last);
    return any;
}

bool hd_cpu_poll(struct hd_worker *worker)
{
    hd_runtime *runtime = worker->runtime;
    uint64_t start = hd_peek(&worker->working) ? ticks() : 0;
    if (start && start < worker->next_poll)
        return false;
    bool any = runtime->layer && runtime->layer->poll(worker);
    if (hd_peek(&runtime->polling))
        any |= poll_frames(worker);
    worker->next_poll = start ? start + (ticks() - start) * POLL_SHARE : 0;
    return any;
}

/* Running */

static inline void call(struct hd_worker *worker, hd_task *task)
{
    if (hd_unlikely(!task->codelet->function))
        hd_shared_run(worker, task);
    else if (hd_unlikely(worker->runtime->checks))
        hd_checked_call(&worker->error, task);
    else
        task->codelet->function(&worker->error, task);
}

/* A brief task that only the CPU can run would take longer to learn from than to run. */
static bool is_worth_learning(const hd_task *task)
{
    return task->places != HD_HOST || !hd_peek(&task->codelet->brief);
}

/* Returns whether the task has ended. */
static bool call_observed(struct hd_worker *worker, hd_task *task)
{
    hd_runtime *runtime = worker->runtime;
    /* Once it is being polled, the task and its codelet may go at any time. */
    if (task->codelet->poll)
        return start_polled(worker, task);
    uint64_t start = hd_trace_now(), first_tick = ticks();
    call(worker, task);
    if (!runtime->trace)
        judge(runtime, (hd_codelet *)task->codelet, ticks() - first_tick);
    uint64_t elapsed = trace_since(start, runtime, task);
    if (runtime->models && !worker->error.code)
        hd_learn_run(runtime, task, 0, elapsed);
    return true;
}

hd_task *hd_cpu_run(struct hd_worker *worker, hd_task *task, bool keep, bool timed)
{
    hd_runtime *runtime = worker->runtime;
    hd_codelet *codelet = (hd_codelet *)task->codelet;
    if (!hd_peek(&worker->working)) {
        if (hd_unlikely(runtime->shared))
            hd_shared_admit(worker);
        hd_poke(&worker->working, true);
    }
    if (hd_unlikely(task->flags & (HD_MUST_CLAIM | HD_STAGED | HD_HAS_SCRATCH) ||
                    hd_peek(&runtime->failed)) &&
        !prepare(worker, task))
        return NULL;
    task->frame = &worker->frame;
    worker->frame.state = NULL;
    if (hd_unlikely(codelet->role != HD_USERS)) {
        if (codelet->role == HD_HOLDS) {
            hd_hold_grant(worker, task);
            return NULL;
        }
        if (codelet->role != HD_TRANSFERS)
            codelet->function(&worker->error, task);
        else if (!start_transfer(worker, task))
            return NULL;
    } else if (hd_unlikely(worker->error.code)) {
        keep = false;
    } else if (hd_unlikely(codelet->poll || runtime->trace ||
                           (runtime->models && is_worth_learning(task)))) {
        if (!call_observed(worker, task))
            return NULL;
    } else if (timed || !worker->until_sample--) {
        uint64_t start = ticks();
        call(worker, task);
        judge(runtime, codelet, ticks() - start);
        /* An uneven interval, so that no pattern of codelets hides one of them. */
        worker->until_sample = 8 + (start >> 6) % 16;
    } else {
        call(worker, task);
    }
    return hd_task_end(worker, task, keep);
}
