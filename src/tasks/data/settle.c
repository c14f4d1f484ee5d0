/* Tasks that only move data: for a wait, for invalidation, and for prefetching. */
#include "tasks/data/data.h"
#include "tasks/drivers/node.h"
#include "tasks/graph/graph.h"
#include "tasks/layer.h"

static void vacate_operands(hd_error *e, const hd_task *task)
{
    (void)e;
    HD_EACH_USE_OF (use, task)
        hd_data_vacate(use->as.data);
}

static const hd_codelet flush = {
    .name = "write back", .function = hd_do_nothing, .role = HD_FETCHES};
static const hd_codelet prefetch = {
    .name = "prefetch", .function = hd_do_nothing, .role = HD_FETCHES};
static const hd_codelet discard = {
    .name = "invalidate", .function = vacate_operands, .role = HD_DISCARDS};

void hd_data_unsettle(hd_data *data)
{
    hd_runtime *runtime = data->runtime;
    if (data->unsettled)
        return;
    data->unsettled = true;
    data->unsettled_link = &runtime->unsettled;
    if ((data->next_unsettled = runtime->unsettled))
        data->next_unsettled->unsettled_link = &data->next_unsettled;
    runtime->unsettled = data;
}

void hd_data_mark_settled(hd_data *data)
{
    if (!data->unsettled)
        return;
    data->unsettled = false;
    if ((*data->unsettled_link = data->next_unsettled))
        data->next_unsettled->unsettled_link = data->unsettled_link;
}

bool hd_data_settle_all(hd_error *e, hd_runtime *runtime)
{
    uint64_t before = hd_peek(&runtime->submitted);
    for (hd_data *data = runtime->unsettled, *next; data && !e->code; data = next) {
        next = data->next_unsettled;
        /* A task would wait for the yield, and the host's copy is up to date without one. */
        if (data->holds && hd_pending(runtime))
            continue;
        if (data->group_mode == HD_REDUCE)
            hd_reduction_close(e, data);
        bool replicated = data->is_callers && data->replicas;
        if (replicated && data->holds)
            hd_replicas_free(data);
        else if (replicated && (hd_data_is_busy(runtime, data) || !hd_host_is_alone(data)))
            hd_graph_control(e, runtime, &flush, HD_UPDATE(data));
        if (!e->code)
            hd_data_mark_settled(data);
    }
    return hd_peek(&runtime->submitted) != before;
}

hd_ticket hd_data_discard(hd_error *e, hd_runtime *runtime, size_t count, hd_data *const *data)
{
    return hd_graph_control(e, runtime, &discard, HD_ALL(HD_WRITE, count, data));
}

hd_ticket hd_data_empty(hd_error *e, hd_data *data)
{
    hd_ticket ticket = hd_data_discard(e, data->runtime, 1, &data);
    /* After a wait, the caller's memory holds whatever the caller put there. */
    if (ticket.serial)
        data->emptied = data->is_callers ? ticket.serial : UINT64_MAX;
    return ticket;
}

void hd_data_invalidate(hd_error *e, hd_data *data)
{
    if (!hd_given(e, data, "data") || data->kind == HD_TOKEN ||
        !hd_lock_ordered(e, data->runtime, "hd_data_invalidate"))
        return;
    hd_data_check(e, data, HD_WRITE);
    hd_layer_recall(e, data);
    hd_data_empty(e, data);
    hd_unlock_submit(data->runtime);
}

void hd_data_prefetch(hd_error *e, hd_data *data, size_t worker)
{
    if (!hd_given(e, data, "data"))
        return;
    hd_runtime *runtime = data->runtime;
    hd_lock_submit(runtime);
    bool here = !runtime->layer || runtime->layer->can_reach(&(hd_error){0}, data, HD_READ);
    hd_data_check(e, data, here ? HD_READ : HD_WRITE);
    if (here && worker < runtime->cpu_count)
        hd_graph_control(e, runtime, &prefetch, HD_READ(data));
    else if (here)
        hd_graph_control(e, runtime, &prefetch, HD_READ(data), HD_WORKER(worker));
    hd_unlock_submit(runtime);
}
