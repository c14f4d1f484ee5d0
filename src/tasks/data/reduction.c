/* A reduction is ordinary tasks on partial results: one to set each up, the caller's tasks, which
 * claim whichever is free, and one to combine each. There is a partial result for each task, up to
 * one for each worker. They are set up in order, so a task that waits for one may use the earlier.
 */
#include "tasks/data/data.h"
#include "tasks/graph/graph.h"
#include "tasks/layer.h"

enum { MOST_KEPT_BYTES = 64 << 10 }; /* of a partial result, between reductions */

const hd_data *hd_reducing(const hd_data *data)
{
    while (data && !data->init)
        data = data->whole;
    return data;
}

void hd_data_set_reduction(hd_error *e, hd_data *data, hd_codelet *init, hd_codelet *combine)
{
    if (!hd_given(e, data, "data") || !hd_given(e, init, "codelet that initialises") ||
        !hd_given(e, combine, "codelet that combines"))
        return;
    hd_runtime *runtime = data->runtime;
    if (init->runtime != runtime || combine->runtime != runtime)
        hd_fail(e, HD_ERR_ARGUMENT,
                "the codelets of a reduction are of another runtime than the data");
    else if (data->class && (!data->class->create || !data->class->destroy))
        hd_fail(e, HD_ERR_ARGUMENT, "reducing an object needs `create` and `destroy` in its class");
    if (!hd_lock_ordered(e, runtime, "hd_data_set_reduction"))
        return;
    hd_data_check(e, data, HD_WRITE);
    hd_layer_recall(e, data);
    if (!e->code && data->group_mode == HD_REDUCE)
        hd_reduction_close(e, data);
    hd_codelet *old[] = {NULL, NULL};
    if (!e->code) {
        old[0] = data->init;
        old[1] = data->combine;
        data->init = hd_retain(init);
        data->combine = hd_retain(combine);
    }
    hd_unlock_submit(runtime);
    hd_release(old[0]);
    hd_release(old[1]);
}

/* With `dry`, it only checks that the task could be submitted. */
static hd_ticket apply(hd_error *e, hd_data *data, hd_codelet *codelet, hd_arg first, hd_arg second,
                       bool dry)
{
    hd_arg args[] = {first, second, HD_RANGE(data->view.rows * data->view.cols * data->view.layers),
                     HD_TICKET(&(hd_ticket){0})};
    hd_submission submission = {codelet, HD_COUNT(args), args, NULL, 0};
    codelet->used = true;
    if (!dry)
        return hd_graph_add(e, data->runtime, &submission);
    if (!e->code)
        hd_draft_write(e, data->runtime, &submission, &(struct hd_draft){0});
    return (hd_ticket){0};
}

void hd_reduction_seed(hd_error *e, hd_data *data)
{
    const hd_data *reducing = hd_reducing(data);
    hd_data_admit_loss(data);
    if (reducing && hd_data_is_empty(data->runtime, data))
        apply(e, data, reducing->init, HD_WRITE(data), HD_AFTER_TASK((hd_ticket){0}), false);
}

void hd_reduction_extend(hd_error *e, hd_data *data)
{
    hd_runtime *runtime = data->runtime;
    const hd_data *reducing = hd_reducing(data);
    unsigned index = data->partial_count;
    hd_arg first = HD_AFTER_TASK((hd_ticket){0});
    if (index == runtime->worker_count)
        return;
    if (!data->partials)
        data->partials = hd_allocate(e, runtime->worker_count, sizeof *data->partials);
    if (!e->code && !data->partials[index] && (data->partials[index] = hd_data_inner_like(e, data)))
        data->partials[index]->whole = data;
    if (e->code)
        return;
    hd_data *partial = data->partials[index];
    if (!index) /* nobody would hear of a fault in this codelet when the reduction closes */
        apply(e, data, reducing->combine, HD_WRITE(data), HD_WRITE(partial), true);
    if (!index)
        hd_reduction_seed(e, data);
    apply(e, data, reducing->init, HD_WRITE(partial),
          index ? HD_AFTER_TASK(data->partials[index - 1]->writer) : first, false);
    if (e->code) {
        hd_error_prefix(e, "the reduction's ");
        return;
    }
    data->partial_count++;
    data->has_new_partial = true;
    data->group_mode = HD_REDUCE;
    hd_data_unsettle(data);
}

void hd_reduction_close(hd_error *e, hd_data *data)
{
    hd_runtime *runtime = data->runtime;
    unsigned count = data->partial_count;
    data->group_mode = HD_COMMUTE; /* an ordinary group, which the first to combine waits for */
    data->partial_count = 0;
    for (unsigned i = 0; i < count; i++)
        apply(e, data, hd_reducing(data)->combine, HD_UPDATE(data), HD_READ(data->partials[i]),
              false);
    if (data->bytes <= MOST_KEPT_BYTES && !data->replicas)
        return;
    /* The data's release frees the partial results, so it must come after this too. */
    hd_ticket freed = hd_data_discard(e, runtime, count, data->partials);
    hd_graph_control(e, runtime, &hd_join_codelet, HD_UPDATE(data), HD_AFTER_TASK(freed));
}

void hd_reduction_absorb(hd_error *e, hd_data *data, hd_data *partial)
{
    hd_reduction_seed(e, data);
    apply(e, data, hd_reducing(data)->combine, HD_UPDATE(data), HD_READ(partial), false);
    hd_data_dispose(&(hd_error){0}, partial);
}
