/* Extending the runtime with a scheduling policy of one's own. */
#ifndef HEDDLE_TASKS_EXTEND_H
#define HEDDLE_TASKS_EXTEND_H

#include <heddle/argument.h>

/* Keeps the tasks that are ready, and hands them out. The runtime calls it one thread at a time
 * and wakes the workers. It never sees tasks that have HD_WORKER. It may ask about tasks, their
 * arguments (views have no address) and workers, and must not submit, wait or release. */
typedef struct hd_policy {
    void (*push)(void *state, hd_task *task);
    hd_task *(*pop)(void *state, size_t worker); /* NULL if it has none for this worker */
    void *reserved[4];                           /* NULL, for later releases */
} hd_policy;

/* As hd_runtime_new. `policy` is copied. */
HD_API hd_runtime *hd_runtime_from_policy(hd_error *e, const char *settings,
                                          const hd_policy *policy, void *state);

HD_API const hd_codelet *hd_task_codelet(const hd_task *task);
HD_API int hd_task_priority(const hd_task *task);

/* A task that is given to a worker that cannot run it goes to one that can. */
HD_API bool hd_task_can_run(const hd_task *task, size_t worker);

/* The seconds that the models expect for running the task on a worker, or -1 if they cannot tell
 * yet; and for bringing its data there. */
HD_API double hd_task_run_seconds(const hd_task *task, size_t worker);
HD_API double hd_task_copy_seconds(const hd_task *task, size_t worker);

#endif
