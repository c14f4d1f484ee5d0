/* The thread of a discrete device. It takes a few tasks ahead, so that their copies overlap the
 * kernel that is running. A task that waits only for kernels in this device's queue is queued right
 * behind them, so a chain never waits for the host. Tasks end in the order of their launch.
 *
 * On a GPU an event costs more than a brief kernel, so a run of those shares one: a marker after
 * the last. A kernel's fault fails every later command there, so the marker reports it. */
#include "tasks/drivers/node.h"

#include <sys/prctl.h>

#include "base/trace.h"
#include "tasks/policies/models.h"
#include "tasks/policies/scheduler.h"

enum {
    TASKS_AHEAD = 4,
    TASKS_IN_CHAIN = 64,
    TASKS_IN_RUN = 16,
    EDGES_SEEN = 8, /* of each task's successors */
    /* Nanoseconds. Between polls it sleeps for a share of the time that it has already waited. */
    SPIN = 100000,
    LEAST_NAP = 5000,
    MOST_NAP = 1000000,
    NAP_SHARE = 16,
    BRIEF = 30000, /* a kernel that may join a run */
};

struct hd_job {
    struct hd_job *next;
    hd_task *task;
    struct hd_frame frame;
    hd_event *event;
    uint64_t start; /* of its launch, or 0 */
    bool reserved, has_callback, goes_elsewhere;
    bool run_goes_on; /* it ends with a later job's event */
    hd_error error;
    size_t need_count;
    struct hd_need needs[];
};

static void append(struct hd_jobs *jobs, struct hd_job *job)
{
    job->next = NULL;
    *(jobs->first ? &jobs->last->next : &jobs->first) = job;
    jobs->last = job;
    jobs->count++;
}

/* Taking tasks */

static struct hd_need need_of(hd_data *data, hd_mode mode)
{
    const hd_view *view = &data->view;
    return (struct hd_need){data, mode, view->type, view->rows * view->cols * view->layers, NULL};
}

static size_t count_needs(const struct hd_operand *operand)
{
    if (!operand->mode)
        return operand->kind == HD_ARG_SCRATCH;
    return operand->as.data->kind == HD_CSR ? 3 : operand->as.data->kind != HD_TOKEN;
}

static struct hd_job *new_job(hd_error *e, struct hd_worker *worker, hd_task *task)
{
    size_t count = 0;
    for (size_t i = 0; i < task->count; i++)
        count += count_needs(&task->operands[i]);
    struct hd_job *job = hd_allocate(
        e, 0, sizeof *job + count * sizeof *job->needs + task->count * sizeof *job->frame.buffers);
    if (!job)
        return NULL;
    job->task = task;
    job->frame = (struct hd_frame){worker, .buffers = (void *)(job->needs + count)};
    for (const struct hd_operand *operand = task->operands; job->need_count < count; operand++)
        for (size_t k = 0; k < count_needs(operand); k++)
            job->needs[job->need_count++] =
                !operand->mode
                    ? (struct hd_need){.type = operand->type, .count = operand->as.natural}
                : k ? need_of(operand->as.data->structure[k - 1], HD_READ)
                    : need_of(operand->as.data, operand->mode);
    HD_EACH_OPTION (option, task)
        job->has_callback |= option->kind == HD_ARG_CALLBACK;
    return job;
}

static void admit(struct hd_node *node, hd_task *task)
{
    struct hd_worker *worker = node->worker;
    if (task->flags & HD_MUST_CLAIM && !hd_task_claim(worker, task))
        return;
    struct hd_job *job =
        hd_task_skip_if_doomed(worker, task) ? NULL : new_job(&worker->error, worker, task);
    if (job)
        append(&node->preparing, job);
    else
        hd_task_end(worker, task, false);
}

static bool can_be_followed(const struct hd_job *job)
{
    return job->start && !job->error.code && !job->has_callback;
}

static unsigned count_running_predecessors(const struct hd_node *node, const hd_task *task)
{
    unsigned count = 0;
    for (const struct hd_job *job = node->running.first; job; job = job->next) {
        const struct hd_edge *edge = atomic_load(&job->task->successors);
        for (int i = 0; can_be_followed(job) && edge != &hd_last_edge && i < EDGES_SEEN;
             i++, edge = edge->next)
            count += edge->task == task;
    }
    return count;
}

static bool take_early(struct hd_node *node, hd_task *task)
{
    struct hd_worker *worker = node->worker;
    unsigned waiting = atomic_load(&task->waiting);
    if (waiting > node->running.count || task->codelet->role != HD_USERS ||
        task->flags & HD_MUST_CLAIM || !hd_may_run(task, worker) ||
        waiting != count_running_predecessors(node, task) ||
        hd_task_is_doomed(worker->runtime, task) ||
        (task->worker < 0 && !worker->runtime->scheduler->follows(worker, task)))
        return false;
    struct hd_job *job = new_job(&(hd_error){0}, worker, task);
    if (job) {
        task->waiting += HD_TAKEN_EARLY;
        append(&node->preparing, job);
    }
    return job;
}

static bool take_tasks(struct hd_node *node)
{
    hd_runtime *runtime = node->worker->runtime;
    bool any = false;
    for (hd_task *task; node->preparing.count + node->running.count < TASKS_AHEAD &&
                        (task = hd_take_task(node->worker, false));
         any = true)
        admit(node, task);
    if (atomic_load(&runtime->urgent))
        return any;
    for (const struct hd_job *job = node->running.first; job; job = job->next) {
        const struct hd_edge *edge = atomic_load(&job->task->successors);
        for (int i = 0; edge != &hd_last_edge && i < EDGES_SEEN; i++, edge = edge->next) {
            if (node->preparing.count >= TASKS_AHEAD || node->running.count >= TASKS_IN_CHAIN ||
                atomic_load(&runtime->paused))
                return any;
            any |= take_early(node, edge->task);
        }
    }
    return any;
}

/* Preparing. The first three need the memory lock. */

/* Returns whether jobs after this one may reserve. */
static bool reserve(struct hd_node *node, struct hd_job *job)
{
    enum hd_reservation result;
    do
        result = hd_node_reserve(&job->error, node, job->need_count, job->needs);
    while (result == HD_RESERVE_AGAIN);
    job->reserved = result == HD_RESERVED;
    job->goes_elsewhere = result == HD_RESERVE_NEVER && job->task->places != hd_node_bit(node);
    return result != HD_RESERVE_LATER;
}

/* Starts the copies that it needs. Returns whether none remains to wait for. */
static bool fetch(struct hd_node *node, struct hd_job *job)
{
    bool ready = true;
    for (const struct hd_need *need = job->needs; need < job->needs + job->need_count; need++) {
        hd_data *data = need->data;
        if (!data)
            continue;
        const struct hd_replica *replica = hd_replica_of(data, node);
        bool missing = need->mode != HD_WRITE && !(data->valid & hd_node_bit(node));
        if (missing && replica->faulty && !job->error.code)
            job->error = node->fault;
        if (missing && !job->error.code)
            hd_copy_in(&job->error, node, data);
        ready &= !replica->arriving &&
                 (job->error.code || (!missing && (need->mode == HD_READ || !data->moving)));
    }
    return ready;
}

static void note_writes(const struct hd_node *node, const struct hd_job *job)
{
    for (const struct hd_need *need = job->needs; need < job->needs + job->need_count; need++)
        if (need->data && need->mode != HD_READ)
            hd_data_written(need->data, node->worker->place);
}

/* An open run is the last of the running jobs. */
static void close_run(struct hd_node *node)
{
    struct hd_job *last = node->running.last;
    if (!node->open_run)
        return;
    node->open_run = 0;
    last->run_goes_on = false;
    hd_error refusal = {0};
    hd_queue_marker(&refusal, node->worker->queue, HD_EVENT(&last->event));
    if (refusal.code)
        hd_queue_finish(&last->error, node->worker->queue);
}

static bool may_join_run(const struct hd_node *node, const struct hd_job *job)
{
    const hd_task *task = job->task;
    return node->shares_events && !job->has_callback && !task->codelet->device_function &&
           hd_task_items(task) < atomic_load(&task->codelet->brief_items) &&
           (node->open_run || atomic_load(&task->successors) != &hd_last_edge);
}

static void launch(struct hd_node *node, struct hd_job *job)
{
    hd_task *task = job->task;
    bool joins = may_join_run(node, job);
    if (!joins || node->open_run == TASKS_IN_RUN)
        close_run(node);
    const struct hd_need *need = job->needs;
    for (size_t i = 0; i < task->count; i++) {
        const struct hd_operand *operand = &task->operands[i];
        if (operand->kind == HD_ARG_DATA && !operand->mode)
            memcpy(job->frame.buffers[i], job->frame.buffers[operand->size],
                   sizeof *job->frame.buffers);
        for (size_t k = 0; k < count_needs(operand); k++)
            job->frame.buffers[i][k] = need++->buffer;
    }
    task->frame = &job->frame;
    job->start = hd_trace_now();
    hd_task_launch(&job->error, task, node->context_index, node->worker->queue,
                   joins ? NULL : &job->event);
    job->run_goes_on = joins && !job->error.code;
    node->open_run += job->run_goes_on;
}

/* Jobs reserve in turn, so that a large one is not starved, but start as soon as they can. */
static bool prepare_jobs(struct hd_node *node)
{
    hd_runtime *runtime = node->worker->runtime;
    struct hd_job *job = node->preparing.first;
    bool any = false, may_reserve = true;
    node->preparing = (struct hd_jobs){0};
    for (struct hd_job *next; job; job = next) {
        next = job->next;
        pthread_mutex_lock(&runtime->memory_lock);
        if (!job->reserved && may_reserve)
            may_reserve = reserve(node, job);
        bool ready = job->reserved ? fetch(node, job) : job->error.code;
        bool runs = ready && !job->error.code && job->task->codelet->role == HD_USERS;
        if (runs)
            note_writes(node, job);
        pthread_mutex_unlock(&runtime->memory_lock);
        if (runs)
            launch(node, job);
        if (ready && !job->run_goes_on)
            close_run(node);
        append(ready ? &node->running : &node->preparing, job);
        any |= ready;
    }
    if (!any)
        close_run(node);
    return any;
}

/* Ending */

/* The `left` jobs of a run, from this one on, have equal shares of the time until `now`. */
static void account(struct hd_node *node, const struct hd_job *job, uint64_t now, unsigned left)
{
    hd_runtime *runtime = node->worker->runtime;
    hd_codelet *codelet = (hd_codelet *)job->task->codelet;
    uint64_t start = job->start > node->free_since ? job->start : node->free_since;
    uint64_t time = (now - start) / left;
    node->free_since = start + time;
    size_t items = hd_task_items(job->task);
    if (!job->error.code && (time < BRIEF) != (items < atomic_load(&codelet->brief_items)))
        atomic_store(&codelet->brief_items, items + (time < BRIEF));
    hd_count(runtime, HD_TASKS_ON_DEVICES, 1);
    if (runtime->models && !job->error.code)
        hd_learn_run(runtime, job->task, node->worker->place, time);
    hd_trace_add(runtime->trace,
                 &(struct hd_trace_record){"task", codelet->name, start, .end = start + time,
                                           .track = node->track});
}

static void end_job(struct hd_node *node, struct hd_job *job)
{
    struct hd_worker *worker = node->worker;
    hd_runtime *runtime = worker->runtime;
    hd_task *task = job->task;
    if (job->reserved) {
        pthread_mutex_lock(&runtime->memory_lock);
        hd_node_unreserve(node, job->need_count, job->needs);
        pthread_mutex_unlock(&runtime->memory_lock);
    }
    if (job->goes_elsewhere) {
        task->places &= ~hd_node_bit(node);
        task->worker = -1;
        task->flags |= HD_RESUMED;
        hd_schedule(runtime, task, worker);
        return;
    }
    /* What it followed, or a copy that it waited for, may have failed since it was taken. A
     * prefetch that fails is no failure. */
    if (!hd_task_skip_if_doomed(worker, task) && job->error.code && task->codelet->role == HD_USERS)
        worker->error = job->error;
    hd_task_end(worker, task, false);
}

/* Ends the first job, or the first run of them, if the device has. */
static bool end_run(struct hd_node *node)
{
    struct hd_job *last = node->running.first;
    unsigned left = 1;
    for (; last && last->run_goes_on; last = last->next)
        left++;
    if (!last || !hd_event_poll(&last->error, &last->event, "its kernel"))
        return false;
    for (uint64_t now = hd_trace_now(); left; left--) {
        struct hd_job *job = node->running.first;
        node->running.first = job->next;
        node->running.count--;
        if (job != last && last->error.code)
            job->error = last->error;
        if (job->start)
            account(node, job, now, left);
        end_job(node, job);
        free(job);
    }
    return true;
}

static bool end_jobs(struct hd_node *node)
{
    bool any = false;
    while (end_run(node))
        any = true;
    return any;
}

/* The thread */

static void rest(struct hd_node *node, unsigned seen, uint64_t waited)
{
    struct hd_worker *worker = node->worker;
    /* A device on the CPU needs the core more than this thread does. */
    if (waited < SPIN && strcmp(hd_device_kind(node->device), "cpu") != 0) {
        __builtin_ia32_pause();
        return;
    }
    bool polls = node->running.count || node->in.count || node->out.count;
    uint64_t nap = LEAST_NAP + waited / NAP_SHARE;
    atomic_store(&worker->asleep, true);
    hd_futex_wait(&worker->bell, seen, !polls ? worker->patience : nap < MOST_NAP ? nap : MOST_NAP);
    worker->patience = 0;
    atomic_store(&worker->asleep, false);
}

void *hd_node_main(void *argument)
{
    struct hd_worker *worker = hd_this_worker = argument;
    struct hd_node *node = worker->node;
    uint64_t since = 0; /* nothing has happened */
    prctl(PR_SET_TIMERSLACK, (unsigned long)LEAST_NAP, 0, 0, 0);
    for (;;) {
        unsigned seen = atomic_load(&worker->bell);
        if (atomic_load(&worker->runtime->stopping)) {
            hd_porters_stop(&node->porters);
            return NULL;
        }
        uint64_t finished = hd_peek(&worker->finished);
        bool ended = end_jobs(node), took = take_tasks(node);
        if (took) /* a launch may take long */
            hd_poke(&worker->working, true);
        bool started = prepare_jobs(node);
        bool fetched = hd_lane_pump(node, &node->in), returned = hd_lane_pump(node, &node->out);
        if (ended || hd_peek(&worker->finished) != finished)
            hd_notice_idleness(worker);
        hd_poke(&worker->working, node->preparing.count || node->running.count);
        if (ended || took || started || fetched || returned)
            since = hd_trace_now();
        else
            rest(node, seen, hd_trace_now() - since);
    }
}
