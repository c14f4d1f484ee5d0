/* A task's way through the graph: drafted, ordered, claimed, ended; and waiting for that. */
#ifndef HD_TASKS_GRAPH_GRAPH_H
#define HD_TASKS_GRAPH_GRAPH_H

#include "tasks/runtime.h"

/* Submitting. These need the submit lock. */

struct hd_draft {
    hd_task *task;   /* the runtime's one draft, which the next overwrites */
    size_t operands; /* with the options and their end */
    size_t value_bytes;
    bool regroups; /* some handle needs tasks of the runtime's own first */
};

/* Checks a submission and writes it as a task, changing nothing else. */
bool hd_draft_write(hd_error *e, hd_runtime *runtime, const hd_submission *submission,
                    struct hd_draft *draft);

/* Adds a task to the graph, and returns it if it is ready, for the caller to run or schedule. */
hd_task *hd_graph_enter(hd_error *e, hd_runtime *runtime, const hd_submission *submission,
                        hd_ticket *ticket);

/* The same, and schedules it. Returns zeros on failure. */
hd_ticket hd_graph_add(hd_error *e, hd_runtime *runtime, const hd_submission *submission);
#define hd_graph_control(e, runtime, codelet, ...)                                                 \
    hd_graph_add(e, runtime,                                                                       \
                 &(hd_submission){(hd_codelet *)(codelet), HD_ARGS(__VA_ARGS__), NULL, 0})

/* Does nothing, after the tasks that it depends on. */
extern const hd_codelet hd_join_codelet;
hd_task_function hd_do_nothing;

/* Whether a task that uses the data is pending. */
bool hd_data_is_busy(const hd_runtime *runtime, const hd_data *data);

/* Whether the ticket is of this runtime, or empty. */
bool hd_ticket_check(hd_error *e, const hd_runtime *runtime, hd_ticket ticket);

/* For graph=FILE. */
void hd_dot_open(hd_error *e, hd_runtime *runtime, const char *path);
void hd_dot_task(hd_runtime *runtime, const hd_task *task);
void hd_dot_edge(hd_runtime *runtime, uint64_t from, uint64_t to);
void hd_dot_flush(hd_error *e, hd_runtime *runtime);
void hd_dot_close(hd_runtime *runtime);

/* Running */

/* Takes what a task commutes on, and gives it partial results to reduce into. Otherwise parks it,
 * to be scheduled again, and returns false. */
bool hd_task_claim(struct hd_worker *worker, hd_task *task);
void hd_task_unclaim(struct hd_worker *worker, hd_task *task);

/* Whether it depends on a failure. */
bool hd_task_is_doomed(hd_runtime *runtime, const hd_task *task);

/* Ends a task with the worker's error, which it clears. Returns a successor that the worker should
 * run next, if `keep`. */
hd_task *hd_task_end(struct hd_worker *worker, hd_task *task, bool keep);

/* The two halves of that, for acquisitions. `worker` is NULL outside tasks, and releasing then
 * needs the submit lock. */
void hd_task_count_ended(hd_runtime *runtime, struct hd_worker *worker);
hd_task *hd_task_release(hd_runtime *runtime, struct hd_worker *worker, hd_task *task, bool keep);

/* Failure */

/* Notes how a task ended, in its data too, while there is a failure to report or it has one. */
void hd_failure_note(hd_runtime *runtime, const hd_task *task, const hd_error *e);

/* A failure of no task, which spoils the data. */
void hd_failure_of_data(hd_runtime *runtime, hd_data *data, const hd_error *e);

/* Copies the earliest failure to `e`. With `forget`, the runtime starts afresh. */
void hd_failure_report(hd_error *e, hd_runtime *runtime, bool forget);

/* Fails if a task with a ticket failed or was skipped. */
void hd_ticket_report(hd_error *e, hd_runtime *runtime, uint64_t serial);

/* Waiting */

struct hd_goal {
    enum {
        HD_GOAL_ALL,    /* no task is pending */
        HD_GOAL_ROOM,   /* at most `level` are */
        HD_GOAL_TASK,   /* `ticket` has ended */
        HD_GOAL_FLAG,   /* `flag` is set */
        HD_GOAL_RELIEF, /* the application has submitted `level` tasks, and wants no help */
    } kind;
    uint64_t level;
    hd_ticket ticket;
    const atomic_uint *flag;
};

uint64_t hd_pending(const hd_runtime *runtime);
bool hd_goal_reached(const hd_runtime *runtime, const struct hd_goal *goal);

/* Returns false, with HD_ERR_DEADLOCK, if the goal could never be reached. `call` names the wait.
 */
bool hd_await(hd_error *e, hd_runtime *runtime, const struct hd_goal *goal, const char *call);

/* Fails inside one of the runtime's tasks. */
bool hd_may_wait(hd_error *e, const hd_runtime *runtime, const char *call);

/* hd_wait for this rank alone. */
void hd_settle(hd_error *e, hd_runtime *runtime);

/* Blocks a submitter while too many tasks are pending. */
void hd_throttle(hd_runtime *runtime);

#endif
