/* The insides of a runtime and of its workers.
 *
 * Whoever holds the submit lock owns all that decides dependencies. Workers see only each task's
 * count and successors. Locks are taken in this order: submit, then any one of registry, claims,
 * memory and failures, then those of the queues. */
#ifndef HD_TASKS_RUNTIME_H
#define HD_TASKS_RUNTIME_H

#include <sys/queue.h>

#include "base/threads.h"
#include "tasks/graph/lock.h"
#include "tasks/graph/slots.h"
#include "tasks/graph/task.h"
#include "tasks/policies/queues.h"

/* A place is a memory: 0 is the host's, and each discrete device has the next. */
enum { HD_MOST_DEVICES = 31, HD_HOST = 1 << 0 };

enum hd_counter {
    HD_TASKS,
    HD_TASKS_FAILED,
    HD_TASKS_SKIPPED,
    HD_TASKS_ON_DEVICES,
    HD_BYTES_TO_DEVICES,
    HD_BYTES_FROM_DEVICES,
    HD_BYTES_BETWEEN_DEVICES,
    HD_ALLOCATIONS,
    HD_REUSES,
    HD_EVICTIONS,
    HD_PEAK_DEVICE_BYTES,
    HD_MESSAGES_TO_RANKS,
    HD_BYTES_TO_RANKS,
    HD_MESSAGES_FROM_RANKS,
    HD_BYTES_FROM_RANKS,
    HD_CACHE_EVICTIONS,
    HD_PEAK_CACHE_BYTES,
    HD_COUNTERS
};

struct hd_worker {
    _Alignas(HD_LINE) hd_runtime *runtime;
    unsigned index, place;
    struct hd_node *node; /* NULL on the CPU */
    pthread_t thread;
    bool started;
    atomic_bool asleep;
    atomic_uint bell;     /* its futex */
    struct hd_heap inbox; /* tasks that were placed on it */

    _Alignas(HD_LINE) _Atomic uint64_t finished;
    atomic_bool working; /* false while it looks for a task */

    /* The rest is its thread's alone. */
    _Alignas(HD_LINE) struct hd_worker *outer; /* what the thread was before, in another runtime */
    unsigned until_sample;
    hd_task *watched; /* a successor of its last task, which is not ready yet */
    uint64_t next_poll;
    uint64_t patience; /* the nanoseconds that its next sleep may last, or 0 for any time */
    struct hd_frame frame;
    hd_queue *queue; /* for its kernels; on the CPU, it runs them on this thread */
    hd_error error;
};

struct hd_spares {
    pthread_mutex_t lock;
    TAILQ_HEAD(hd_spare_list, hd_spare) list; /* the latest first */
    uint64_t bytes, most;                     /* the second is 0 unless the runtime spans ranks */
};

struct hd_runtime {
    struct hd_object object;
    atomic_size_t users; /* codelets, data, and one for all of the caller's references */

    /* Fixed from the start. */
    _Alignas(HD_LINE) struct hd_worker *workers;
    unsigned cpu_count, worker_count;
    const struct hd_scheduler *scheduler;
    void *queues;             /* the scheduler's */
    struct hd_models *models; /* or NULL */
    struct hd_trace *trace;   /* or NULL */
    FILE *graph;              /* or NULL */
    uint64_t limit;           /* of pending tasks */
    bool runs_brief, checks;
    /* Of Heddle's device in the host's memory, for a kernel on all cores; or NULL. */
    hd_queue *shared;
    size_t context_count;
    hd_context *contexts[HD_MOST_DEVICES + 1];
    const struct hd_layer *layer; /* these two are NULL unless it spans ranks */
    struct hd_ranks *ranks;

    /* Read for every task, and seldom changed. */
    _Alignas(HD_LINE) atomic_uint paused, polled, sleepers, dozers, wide;
    atomic_uint epoch; /* goes up when a wait reports a failure */
    atomic_bool failed, stopping, deputy_ticking;

    _Alignas(HD_LINE) atomic_uint urgent; /* queued tasks with a priority above 0 */
    _Alignas(HD_LINE) atomic_uint searchers;

    /* Worker 0 is a seat for a thread that waits, or else for the deputy. */
    _Alignas(HD_LINE) atomic_bool seat_taken;
    atomic_uint summons, deputy_bell, throttled;
    _Atomic uint64_t finished_outside;

    _Alignas(HD_LINE) struct hd_submit_lock submit;
    _Atomic uint64_t submitted; /* also the latest serial */
    _Atomic uint64_t users_tasks, submitted_outside;
    uint64_t settled;  /* every task up to this one is known to have ended */
    uint64_t waited;   /* the latest task before a wait that returned */
    uint64_t check_at; /* when the pending tasks may next be too many */
    uint64_t stamp, data_count;
    unsigned behind; /* brief tasks that were not ready, since the submitter last caught up */
    hd_task *draft, **predecessors;
    size_t draft_room, predecessor_count, predecessor_room;
    hd_data *unsettled;        /* what the next wait must combine or bring back */
    struct hd_hold *holds;     /* acquisitions */
    struct hd_waiter *waiters; /* threads that wait while there are any, or during a pause */
    hd_codelet *retired;       /* released, with tasks perhaps pending */
    const void *pauser;        /* the first thread with a pause open, if `own_pauses` */
    unsigned own_pauses;
    struct hd_slots slots;

    _Alignas(HD_LINE) pthread_mutex_t claims_lock, memory_lock, registry_lock, poll_lock;
    struct hd_region_node *registry;
    _Atomic(struct hd_frame *) polling;
    atomic_bool poller_asleep;
    _Atomic uint64_t counters[HD_COUNTERS];
    struct hd_spares spares;

    pthread_mutex_t failure_lock;
    struct hd_failures {
        hd_error first;
        uint64_t serial, failed, skipped;
        void *tickets;           /* a search tree of those that failed or were skipped */
        bool tickets_incomplete; /* memory ran out, so any may have */
    } failures;
};

/* The worker that this thread is, while it may run tasks. Its address names the thread. */
extern _Thread_local struct hd_worker *hd_this_worker __attribute__((tls_model("initial-exec")));

static inline struct hd_worker *hd_worker_in(const hd_runtime *runtime)
{
    struct hd_worker *worker = hd_this_worker;
    while (worker && worker->runtime != runtime)
        worker = worker->outer;
    return worker;
}

static inline void hd_lock_submit(hd_runtime *runtime)
{
    hd_submit_lock_take(&runtime->submit, &hd_this_worker);
}

static inline void hd_unlock_submit(hd_runtime *runtime)
{
    hd_submit_lock_drop(&runtime->submit);
}

static inline void hd_count(hd_runtime *runtime, enum hd_counter counter, uint64_t amount)
{
    atomic_fetch_add_explicit(&runtime->counters[counter], amount, memory_order_relaxed);
}

static inline struct hd_worker *hd_place_worker(const hd_runtime *runtime, unsigned place)
{
    return &runtime->workers[place ? runtime->cpu_count + place - 1 : 0];
}

static inline unsigned hd_place_count(const hd_runtime *runtime)
{
    return runtime->worker_count - runtime->cpu_count + 1;
}

static inline bool hd_may_run(const hd_task *task, const struct hd_worker *worker)
{
    return task->places >> worker->place & 1;
}

/* Zeroed, and aligned to cache lines. */
void *hd_lines_new(hd_error *e, size_t bytes);

/* Such an object, with one reference. The class's destroy function frees it. */
void *hd_lingering_new(hd_error *e, const struct hd_class *class);

/* Puts words before the message of an error that the caller has just set. */
void hd_error_prefix(hd_error *e, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Ends one use. The last stops the runtime and frees it. */
void hd_runtime_drop(hd_runtime *runtime);

/* hd_runtime_new for one rank, which also takes the setting `cache`. */
hd_runtime *hd_runtime_on_share(hd_error *e, const char *settings, const struct hd_topology *share,
                                uint64_t *cache);

#endif
