/* Partitions. The parts are views into the host's copy of the whole, so cutting and joining are
 * tasks on the CPU. A handle keeps each partition that it has had, and uses it again. */
#include <limits.h>

#include "tasks/data/data.h"
#include "tasks/graph/graph.h"
#include "tasks/layer.h"

enum { MOST_PARTS = 1 << 22 };

static size_t offset_of(const hd_data *whole, const struct hd_partition *partition, size_t index)
{
    const hd_view *view = &whole->view;
    const size_t *sizes = partition->sizes, *counts = partition->counts;
    if (whole->kind == HD_CSR)
        return (size_t)((const int64_t *)whole->structure[0]->view.data)[index * sizes[0]];
    return index % counts[0] * sizes[0] + index / counts[0] % counts[1] * sizes[1] * view->stride +
           index / counts[0] / counts[1] * sizes[2] * view->layer_stride;
}

/* In both of these, `e` is set if the data could not be brought to the host. */

static void cut(hd_error *e, const hd_task *task)
{
    hd_data *whole = task->operands[0].as.data;
    unsigned spoilt = e->code ? hd_peek(&whole->runtime->epoch) : hd_peek(&whole->spoilt);
    unsigned lost = atomic_exchange(&whole->lost, 0);
    const struct hd_partition *partition = task->operands[1].as.pointer;
    char *memory = whole->view.data;
    for (size_t i = 0; i < partition->count; i++) {
        hd_data *part = partition->parts[i];
        part->view.data =
            memory ? memory + offset_of(whole, partition, i) * hd_type_size(whole->view.type)
                   : NULL;
        part->pinned = whole->pinned;
        hd_poke(&part->spoilt, spoilt);
        hd_poke(&part->lost, lost);
    }
}

static void put_back(hd_error *e, const hd_task *task)
{
    hd_data *whole = task->operands[0].as.data;
    unsigned spoilt = e->code ? hd_peek(&whole->runtime->epoch) : 0, lost = UINT_MAX;
    for (size_t i = 1; i < task->count; i++) {
        hd_data *part = task->operands[i].as.data;
        spoilt = hd_peek(&part->spoilt) > spoilt ? hd_peek(&part->spoilt) : spoilt;
        lost = hd_peek(&part->lost) < lost ? hd_peek(&part->lost) : lost;
        hd_poke(&part->lost, 0);
        hd_data_vacate(part);
    }
    hd_poke(&whole->spoilt, spoilt);
    hd_poke(&whole->lost, lost);
}

static const hd_codelet cutter = {.name = "partition", .function = cut, .role = HD_FETCHES};
static const hd_codelet joiner = {.name = "unpartition", .function = put_back, .role = HD_FETCHES};

static void get_extents(const hd_data *data, size_t extents[3])
{
    extents[0] = data->kind == HD_CSR ? data->structure[0]->view.rows - 1 : data->view.rows;
    extents[1] = data->view.cols;
    extents[2] = data->view.layers;
}

static hd_data *new_part(hd_error *e, hd_data *whole, const struct hd_partition *partition,
                         size_t index)
{
    size_t extents[3];
    get_extents(whole, extents);
    for (size_t axis = 0, rest = index; axis < 3; rest /= partition->counts[axis++]) {
        size_t size = partition->sizes[axis],
               left = extents[axis] - rest % partition->counts[axis] * size;
        extents[axis] = left < size ? left : size;
    }
    hd_view view = hd_data_shape(whole);
    view.rows = extents[0];
    view.cols = extents[1];
    view.layers = extents[2];
    hd_data *part;
    if (whole->kind == HD_CSR) {
        const int64_t *starts =
            (const int64_t *)whole->structure[0]->view.data + index * partition->sizes[0];
        const int32_t *columns = whole->structure[1]->view.data;
        view.rows = (size_t)(starts[extents[0]] - starts[0]);
        part = hd_data_inner(e, whole->runtime, HD_CSR, hd_view_packed(view));
        hd_data_set_structure(e, part, extents[0], whole->csr_cols, starts,
                              columns ? columns + starts[0] : NULL);
    } else {
        part = hd_data_inner(e, whole->runtime, HD_ARRAY, view);
    }
    if (part) {
        part->object.owner = whole->object.owner ?: &whole->object;
        part->whole = whole;
        part->allocates = false;
        part->staged = whole->staged;
        part->is_callers = whole->is_callers;
        part->state = HD_JOINED;
    }
    return part;
}

static struct hd_partition *new_partition(hd_error *e, hd_data *whole,
                                          const struct hd_partition *plan)
{
    struct hd_partition *partition =
        hd_allocate(e, 0, sizeof *plan + plan->count * sizeof *plan->parts);
    if (partition)
        *partition = *plan;
    for (size_t i = 0; !e->code && i < plan->count; i++)
        partition->parts[i] = new_part(e, whole, plan, i);
    if (!e->code)
        return partition;
    for (size_t i = 0; partition && i < plan->count; i++)
        hd_data_free(partition->parts[i]);
    free(partition);
    return NULL;
}

/* Puts the partition with these sizes first in the handle's list. */
static struct hd_partition *choose(hd_error *e, hd_data *data, const size_t sizes[3])
{
    struct hd_partition plan = {.count = 1};
    size_t extents[3];
    get_extents(data, extents);
    for (int axis = 0; axis < 3; axis++) {
        plan.sizes[axis] = sizes[axis] && sizes[axis] < extents[axis] ? sizes[axis] : extents[axis];
        plan.counts[axis] = extents[axis] ? (extents[axis] - 1) / plan.sizes[axis] + 1 : 1;
        if (__builtin_mul_overflow(plan.count, plan.counts[axis], &plan.count) ||
            plan.count > MOST_PARTS) {
            hd_fail(e, HD_ERR_SHAPE, "a partition has at most %d parts; make them larger",
                    MOST_PARTS);
            return NULL;
        }
    }
    struct hd_partition **link = &data->partitions;
    while (*link && memcmp((*link)->sizes, plan.sizes, sizeof plan.sizes) != 0)
        link = &(*link)->next;
    struct hd_partition *partition = *link ?: new_partition(e, data, &plan);
    if (!partition)
        return NULL;
    *link = partition->next;
    partition->next = data->partitions;
    return data->partitions = partition;
}

size_t hd_data_partition(hd_error *e, hd_data *data, size_t rows, size_t cols, size_t layers)
{
    if (!hd_given(e, data, "data"))
        return 0;
    if (data->kind == HD_TOKEN || data->kind == HD_CUSTOM)
        hd_fail(e, HD_ERR_TYPE, "only arrays and CSR data can be partitioned");
    else if (data->kind == HD_CSR && cols && cols < data->csr_cols)
        hd_fail(e, HD_ERR_SHAPE, "CSR data is partitioned by rows only; pass 0 for the columns");
    hd_runtime *runtime = data->runtime;
    if (!hd_lock_ordered(e, runtime, "hd_data_partition"))
        return 0;
    struct hd_partition *partition =
        hd_data_check(e, data, HD_WRITE) ? choose(e, data, (size_t[]){rows, cols, layers}) : NULL;
    hd_layer_recall(e, data);
    hd_ticket ticket = hd_graph_control(e, runtime, &cutter, HD_UPDATE(data), partition);
    size_t count = e->code ? 0 : partition->count;
    for (size_t i = 0; i < count; i++) {
        hd_data *part = partition->parts[i];
        part->state = HD_USABLE;
        part->writer = ticket;
        part->emptied = data->emptied;
    }
    if (count) {
        data->state = HD_PARTITIONED;
        hd_data_mark_settled(data);
    }
    if (count && runtime->layer)
        runtime->layer->cut(e, data);
    hd_unlock_submit(runtime);
    return e->code ? 0 : count;
}

static bool check_partitioned(hd_error *e, const hd_data *data)
{
    if (data->state != HD_PARTITIONED) {
        hd_fail(e, HD_ERR_STATE, "%s", "");
        hd_data_describe(e, data);
        hd_error_append(e, " is not partitioned");
    }
    return !e->code;
}

hd_data *hd_data_part(hd_error *e, hd_data *data, size_t row, size_t col, size_t layer)
{
    if (!hd_given(e, data, "data"))
        return NULL;
    hd_data *part = NULL;
    hd_lock_submit(data->runtime);
    if (check_partitioned(e, data)) {
        const size_t *counts = data->partitions->counts;
        if (row < counts[0] && col < counts[1] && layer < counts[2])
            part = data->partitions->parts[row + counts[0] * (col + counts[1] * layer)];
        else
            hd_fail(e, HD_ERR_SHAPE, "there is no part (%zu, %zu, %zu) among %zu x %zu x %zu", row,
                    col, layer, counts[0], counts[1], counts[2]);
    }
    hd_unlock_submit(data->runtime);
    return part;
}

void hd_data_join(hd_error *e, hd_data *data)
{
    const struct hd_partition *partition = data->partitions;
    for (size_t i = 0; i < partition->count; i++) {
        hd_data_admit_loss(partition->parts[i]);
        if (partition->parts[i]->state == HD_PARTITIONED)
            hd_data_join(e, partition->parts[i]);
    }
    hd_graph_control(e, data->runtime, &joiner, HD_UPDATE(data),
                     HD_ALL(HD_UPDATE, partition->count, partition->parts));
    if (e->code)
        return;
    /* It has contents if any part has. The runtime's own memory is zero elsewhere. */
    data->state = HD_USABLE;
    data->emptied = UINT64_MAX;
    for (size_t i = 0; i < partition->count; i++) {
        hd_data *part = partition->parts[i];
        data->emptied = part->emptied < data->emptied ? part->emptied : data->emptied;
        part->state = HD_JOINED;
        hd_data_mark_settled(part);
    }
}

void hd_data_unpartition(hd_error *e, hd_data *data)
{
    if (!hd_given(e, data, "data") || !hd_lock_ordered(e, data->runtime, "hd_data_unpartition"))
        return;
    if (check_partitioned(e, data) && data->runtime->layer)
        data->runtime->layer->join(e, data);
    if (!e->code)
        hd_data_join(e, data);
    const struct hd_layer *layer = data->runtime->layer;
    if (!e->code && layer && !layer->can_reach(&(hd_error){0}, data, HD_READ))
        hd_data_empty(e, data); /* no cache counts the memory that the parts were in */
    hd_unlock_submit(data->runtime);
}
