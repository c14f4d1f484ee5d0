/* Owners, and the calls that move data without a task. */
#include "mpi/tasks/ranks.h"

int hd_data_owner(const hd_data *data)
{
    const struct hd_handle *handle = data ? data->attachment : NULL;
    return handle ? handle->owner : 0;
}

int hd_block_cyclic_owner(const hd_runtime *runtime, size_t row, size_t col)
{
    const struct hd_ranks *ranks = runtime ? runtime->ranks : NULL;
    if (!ranks)
        return 0;
    size_t rows = (size_t)ranks->grid_rows, cols = (size_t)ranks->size / rows;
    return (int)(row % rows + col % cols * rows);
}

/* Calls on each part */

typedef void step(hd_error *e, struct hd_ranks *ranks, struct hd_handle *handle, int rank);

static void each_leaf(hd_error *e, hd_data *data, step *apply, int rank)
{
    struct hd_ranks *ranks = data->runtime->ranks;
    if (data->state == HD_PARTITIONED) {
        for (size_t i = 0; i < data->partitions->count; i++)
            each_leaf(e, data->partitions->parts[i], apply, rank);
        return;
    }
    struct hd_handle *handle = hd_handle_of(e, data);
    if (handle) {
        handle->stamp = ++ranks->stamp;
        apply(e, ranks, handle, rank);
    }
}

static void migrate(hd_error *e, struct hd_ranks *ranks, struct hd_handle *handle, int rank)
{
    handle->used = true;
    hd_handle_move(e, ranks, handle, rank);
}

static void declare(hd_error *e, struct hd_ranks *ranks, struct hd_handle *handle, int rank)
{
    if (handle->used)
        hd_handle_move(e, ranks, handle, rank);
    else
        handle->owner = rank;
}

static void gather(hd_error *e, struct hd_ranks *ranks, struct hd_handle *handle, int rank)
{
    handle->used = true;
    hd_history_add(ranks, handle->print + (uint64_t)rank);
    hd_partials_close(e, ranks, handle, 0);
    if (rank != HD_EVERY_RANK)
        hd_copy_provide(e, ranks, handle, rank, true, 0);
    for (int i = 0; rank == HD_EVERY_RANK && i < ranks->size; i++)
        hd_copy_provide(e, ranks, handle, i, true, 0);
}

/* Returns whether there is anything to do, and then holds the lock. */
static bool begin(hd_error *e, hd_data *data, int rank, const char *call)
{
    if (!hd_given(e, data, "data") ||
        !hd_rank_check(e, rank, hd_runtime_rank_count(data->runtime)) || !data->runtime->ranks ||
        !hd_inside->lock(e, data->runtime, call))
        return false;
    if (hd_ranks_check(e, data->runtime->ranks) &&
        (data->state == HD_PARTITIONED || hd_inside->check(e, data, HD_WRITE)))
        return true;
    hd_inside->unlock(data->runtime);
    return false;
}

static void end(const hd_error *e, hd_data *data)
{
    hd_ranks_confess(e, data->runtime->ranks);
    hd_inside->unlock(data->runtime);
}

void hd_data_set_owner(hd_error *e, hd_data *data, int rank)
{
    if (!begin(e, data, rank, "hd_data_set_owner"))
        return;
    each_leaf(e, data, declare, rank);
    end(e, data);
}

void hd_data_migrate(hd_error *e, hd_data *data, int rank)
{
    if (!begin(e, data, rank, "hd_data_migrate"))
        return;
    each_leaf(e, data, migrate, rank);
    end(e, data);
}

void hd_data_gather(hd_error *e, hd_data *data, int rank)
{
    if (!begin(e, data, rank == HD_EVERY_RANK ? 0 : rank, "hd_data_gather"))
        return;
    each_leaf(e, data, gather, rank);
    end(e, data);
}

void hd_data_scatter(hd_error *e, hd_data *data)
{
    if (hd_given(e, data, "data") && data->state != HD_PARTITIONED)
        hd_fail(e, HD_ERR_STATE, "only partitioned data can be scattered; call hd_data_partition");
    if (!begin(e, data, 0, "hd_data_scatter"))
        return;
    const struct hd_partition *partition = data->partitions;
    size_t count = partition->count, rows = partition->counts[0];
    for (size_t i = 0; i < count; i++)
        each_leaf(e, partition->parts[i], migrate,
                  rows == 1 || rows == count
                      ? (int)(i % (size_t)data->runtime->ranks->size)
                      : hd_block_cyclic_owner(data->runtime, i % rows, i / rows));
    end(e, data);
}

/* What the runtime's own calls need */

void hd_ranks_recall(hd_error *e, hd_data *data)
{
    struct hd_handle *handle = data->attachment;
    if (handle)
        hd_handle_move(e, data->runtime->ranks, handle, handle->owner);
    hd_ranks_confess(e, data->runtime->ranks);
}

void hd_ranks_cut(hd_error *e, hd_data *data)
{
    const struct hd_handle *whole = hd_handle_of(e, data);
    for (size_t i = 0; whole && i < data->partitions->count; i++) {
        hd_data *part = data->partitions->parts[i];
        struct hd_handle *handle =
            part->attachment ?: hd_handle_new(e, part, hd_mix(whole->print, i));
        if (handle) {
            handle->owner = whole->owner;
            handle->used = whole->used;
        }
    }
    hd_ranks_confess(e, data->runtime->ranks);
}

static void mark_used(hd_data *data)
{
    if (data->attachment)
        ((struct hd_handle *)data->attachment)->used = true;
    for (size_t i = 0; data->state == HD_PARTITIONED && i < data->partitions->count; i++)
        mark_used(data->partitions->parts[i]);
}

void hd_ranks_join(hd_error *e, hd_data *data)
{
    each_leaf(e, data, hd_handle_move, hd_data_owner(data));
    mark_used(data);
    hd_ranks_confess(e, data->runtime->ranks);
}

bool hd_ranks_can_reach(hd_error *e, const hd_data *data, hd_mode mode)
{
    const struct hd_handle *handle = data->attachment ?: &(struct hd_handle){0};
    int rank = data->runtime->ranks->rank;
    bool owns = handle->owner == rank;
    if (mode == HD_READ ? !handle->reducing && (owns || hd_holder_find(handle, rank))
                        : owns && !handle->count)
        return true;
    hd_fail(e, HD_ERR_STATE, "%s", "");
    hd_inside->describe(e, data);
    if (!owns)
        hd_error_append(e, " belongs to rank %d, and this is rank %d", handle->owner, rank);
    else
        hd_error_append(e, " has %s on other ranks",
                        handle->reducing ? "partial results" : "copies");
    hd_error_append(e, "; first call %s on every rank",
                    mode == HD_READ ? "hd_data_gather" : "hd_data_migrate");
    return false;
}
