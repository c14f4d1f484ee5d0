/* What runs tasks: the CPU's workers, Heddle's device in the host's memory, and discrete devices.
 */
#ifndef HD_TASKS_DRIVERS_DRIVERS_H
#define HD_TASKS_DRIVERS_DRIVERS_H

#include "tasks/graph/graph.h"

/* Threads */

/* Starts them all. With `bind`, each keeps to one of those CPUs. */
void hd_workers_start(hd_error *e, hd_runtime *runtime, const struct hd_cpus *bind);
void hd_workers_stop(hd_runtime *runtime);

void hd_wake(struct hd_worker *worker);
void hd_wake_places(hd_runtime *runtime, uint32_t places);
void hd_wake_all(hd_runtime *runtime);

/* Makes the threads that wait look at their goals. The second is for a worker that has run out of
 * tasks, and wakes them only if that could matter. */
void hd_wake_waiters(hd_runtime *runtime);
void hd_notice_idleness(struct hd_worker *worker);

/* Runs tasks until the goal is reached, or for ever without one. Returns false after `nap`
 * nanoseconds with nothing to do, unless that is 0. */
bool hd_serve(struct hd_worker *worker, const struct hd_goal *goal, uint64_t nap);

/* The seat of worker 0 */

static inline bool hd_seat_take(hd_runtime *runtime)
{
    return !hd_peek(&runtime->seat_taken) && !atomic_exchange(&runtime->seat_taken, true);
}

/* Runs one brief task in the seat, which the caller has taken, and leaves it. */
void hd_seat_run(hd_runtime *runtime, hd_task *task);

/* Both return as hd_serve does. The first works meanwhile, and the second has the deputy work. */
bool hd_seat_help(hd_runtime *runtime, const struct hd_goal *goal, uint64_t nap);
bool hd_seat_delegate(hd_runtime *runtime, const struct hd_goal *goal, uint64_t nap);

void *hd_deputy_main(void *worker);
void hd_deputy_call(hd_runtime *runtime);

/* To be called after making a task pending. */
static inline void hd_deputy_remind(hd_runtime *runtime)
{
    if (hd_unlikely(!atomic_load(&runtime->deputy_ticking)))
        hd_deputy_call(runtime);
}

/* Running on the CPU */

/* Runs a task, and returns a successor for this worker if `keep`. With `timed`, the task is always
 * timed to see whether its codelet is brief. */
hd_task *hd_cpu_run(struct hd_worker *worker, hd_task *task, bool keep, bool timed);

/* Polls the tasks that have only been started. Returns whether any ended. */
bool hd_cpu_poll(struct hd_worker *worker);

/* Sets the worker's error if the task is to be skipped. */
bool hd_task_skip_if_doomed(struct hd_worker *worker, hd_task *task);

/* For HEDDLE_CHECK: calls a task's function, and fails if that changes data that it only reads. */
void hd_checked_call(hd_error *e, hd_task *task);

/* A reference to the buffer for a kernel's operand. If the task only reads that, it is a read-only
 * view, so that the checks of Heddle's device report a write. */
hd_buffer *hd_checked_buffer(hd_error *e, const hd_task *task, size_t operand, hd_buffer *buffer);

/* Devices */

enum hd_copies { HD_COPIES_AUTO, HD_COPIES_STAGED, HD_COPIES_DIRECT, HD_COPIES_BLOCKING };

struct hd_device_list {
    size_t count; /* of the discrete ones */
    hd_device *discrete[HD_MOST_DEVICES], *shared;
};

void hd_devices_select(hd_error *e, const char *setting, struct hd_device_list *list);

/* `memory` is the most that each may hold, or 0. */
void hd_devices_open(hd_error *e, hd_runtime *runtime, const struct hd_device_list *list,
                     uint64_t memory, enum hd_copies copies);
void hd_devices_close(hd_runtime *runtime);
void *hd_node_main(void *argument); /* its worker */

/* Sets where a drafted task may run, and checks it against its kernel. */
bool hd_task_find_places(hd_error *e, hd_runtime *runtime, hd_task *task);

/* Launches the kernel, or calls the device function, on the buffers of the task's frame. Stores
 * an event that ends after all that was queued, unless `event` is NULL. */
void hd_task_launch(hd_error *e, const hd_task *task, size_t context, hd_queue *queue,
                    hd_event **event);
size_t hd_task_device_bytes(const hd_task *task);
size_t hd_task_items(const hd_task *task); /* of its range; 0 without one */

/* Heddle's device in the host's memory. It has the first context. */

void hd_shared_open(hd_error *e, hd_runtime *runtime, hd_device *device);
void hd_shared_run(struct hd_worker *worker, hd_task *task);
bool hd_works_in_place(const hd_task *task, const struct hd_operand *use);

/* Says that a worker is about to run tasks, and holds it while a kernel has all of the cores. */
void hd_shared_admit(struct hd_worker *worker);

#endif
