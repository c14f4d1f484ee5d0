/* What the runtime lends to libheddle-mpi, and the locking that keeps ranks in one order. */
#include "tasks/layer.h"

#include "tasks/graph/graph.h"

bool hd_lock_ordered(hd_error *e, hd_runtime *runtime, const char *call)
{
    if (call && runtime->layer && hd_worker_in(runtime)) {
        hd_fail(e, HD_ERR_STATE,
                "%s cannot be called inside a task or callback, which the other ranks do not run",
                call);
        return false;
    }
    hd_lock_submit(runtime);
    return true;
}

void hd_unlock_throttled(hd_runtime *runtime)
{
    hd_poke(&runtime->submitted_outside, hd_peek(&runtime->submitted_outside) + 1);
    bool crowded = hd_peek(&runtime->submitted) >= runtime->check_at;
    hd_unlock_submit(runtime);
    if (hd_unlikely(crowded) && !hd_worker_in(runtime))
        hd_throttle(runtime);
}

static hd_ticket join(hd_error *e, hd_runtime *runtime, hd_ticket first, hd_ticket second)
{
    return hd_graph_control(e, runtime, &hd_join_codelet, HD_AFTER_TASK(first),
                            HD_AFTER_TASK(second), HD_PRIORITY(INT32_MAX));
}

static void blame(hd_error *e, hd_runtime *runtime, const hd_task *task)
{
    if (hd_task_is_doomed(runtime, task))
        hd_failure_report(e, runtime, false);
}

static void end(struct hd_worker *worker, hd_task *task)
{
    worker->runtime->polled--;
    hd_task_end(worker, task, false);
}

const struct hd_internals *hd_runtime_internals(const char *version)
{
    static const struct hd_internals internals = {
        .make = hd_runtime_on_share,
        .lock = hd_lock_ordered,
        .unlock = hd_unlock_throttled,
        .settle = hd_settle,
        .add = hd_graph_add,
        .join = join,
        .empty = hd_data_empty,
        .like = hd_data_inner_like,
        .seed = hd_reduction_seed,
        .absorb = hd_reduction_absorb,
        .check = hd_data_check,
        .describe = hd_data_describe,
        .blame = blame,
        .pack = hd_view_pack,
        .unpack = hd_view_unpack,
        .is_packed = hd_view_is_packed,
        .end = end,
    };
    return strcmp(version, HD_VERSION) == 0 ? &internals : NULL;
}
