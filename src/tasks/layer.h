/* The seam between the runtime and libheddle-mpi, which decides where tasks run and adds tasks that
 * move data between ranks. It is private: the two libraries must be of one release. */
#ifndef HD_TASKS_LAYER_H
#define HD_TASKS_LAYER_H

#include "tasks/data/data.h"

/* What the runtime calls. */
struct hd_layer {
    /* With the submit lock. */
    void (*submit)(hd_error *e, hd_runtime *runtime, const hd_submission *submission);
    void (*recall)(hd_error *e, hd_data *data); /* leaves the only copy with the owner */
    void (*cut)(hd_error *e, hd_data *data);    /* after partitioning */
    void (*join)(hd_error *e, hd_data *data);   /* before the parts are put back */
    bool (*can_reach)(hd_error *e, const hd_data *data, hd_mode mode); /* on this rank */
    void (*forget)(hd_data *data); /* which has an attachment, and is being released */
    /* The caller is blocked, and no task can run until one of so many transfers ends. */
    void (*stalled)(hd_runtime *runtime, uint64_t transfers, uint64_t activity);

    /* On a worker. The first returns whether the transfer has ended already, and the second whether
     * it has ended any. */
    bool (*start)(hd_error *e, hd_runtime *runtime, hd_task *transfer);
    bool (*poll)(struct hd_worker *worker);

    void (*wait)(hd_error *e, hd_runtime *runtime); /* in place of hd_settle */
    void (*leave)(hd_runtime *runtime);             /* at the release of the last reference */
    void (*stop)(hd_runtime *runtime);
};

/* What the layer calls. */
struct hd_internals {
    /* hd_runtime_new on a share of the machine. Stores the setting `cache`, if that is given. */
    hd_runtime *(*make)(hd_error *e, const char *settings, const struct hd_topology *share,
                        uint64_t *cache);
    bool (*lock)(hd_error *e, hd_runtime *runtime, const char *call);
    void (*unlock)(hd_runtime *runtime);
    void (*settle)(hd_error *e, hd_runtime *runtime);

    /* With the submit lock. */
    hd_ticket (*add)(hd_error *e, hd_runtime *runtime, const hd_submission *submission);
    hd_ticket (*join)(hd_error *e, hd_runtime *runtime, hd_ticket first, hd_ticket second);
    hd_ticket (*empty)(hd_error *e, hd_data *data);
    hd_data *(*like)(hd_error *e, const hd_data *model);
    void (*seed)(hd_error *e, hd_data *data);
    void (*absorb)(hd_error *e, hd_data *data, hd_data *partial);
    bool (*check)(hd_error *e, hd_data *data, hd_mode mode);
    void (*describe)(hd_error *e, const hd_data *data);

    /* For a transfer that has started. */
    void (*blame)(hd_error *e, hd_runtime *runtime, const hd_task *task); /* if it is doomed */
    void (*pack)(const hd_view *view, size_t offset, size_t bytes, void *to);
    void (*unpack)(const hd_view *view, size_t offset, size_t bytes, const void *from);
    bool (*is_packed)(const hd_view *view);
    void (*end)(struct hd_worker *worker, hd_task *task);
};

/* NULL unless `version` is this library's. */
HD_API const struct hd_internals *hd_runtime_internals(const char *version);

/* The rest is for the runtime. */

/* Takes the submit lock. Fails instead if a task makes a `call` that all ranks must make; that may
 * be NULL. Unlocking holds the caller while too many tasks are pending. */
bool hd_lock_ordered(hd_error *e, hd_runtime *runtime, const char *call);
void hd_unlock_throttled(hd_runtime *runtime);

static inline void hd_layer_recall(hd_error *e, hd_data *data)
{
    if (data->runtime->layer && !e->code)
        data->runtime->layer->recall(e, data);
}

#endif
