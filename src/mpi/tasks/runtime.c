/* Making a runtime across ranks, waiting for it, and leaving it. */
#include "mpi/communicator.h"
#include "mpi/machine.h"
#include "mpi/tasks/ranks.h"

/* Every rank keeps the books of every cache, so their entries are bounded too. */
enum { COPIES_IN_ALL = 1 << 18, LEAST_COPIES = 4096, CACHES_PER_MEMORY = 4 };

const struct hd_internals *hd_inside;

__attribute__((constructor)) static void find_runtime(void)
{
    hd_inside = hd_runtime_internals(HD_VERSION);
}

/* Brings every partial result and copy to an end. */
static void wind_up(hd_runtime *runtime)
{
    struct hd_ranks *ranks = runtime->ranks;
    hd_error e = {0};
    hd_inside->lock(&e, runtime, NULL);
    for (struct hd_handle *handle; (handle = LIST_FIRST(&ranks->reducing));) {
        hd_data *data = hd_retain(handle->data); /* the last release takes the lock */
        hd_partials_close(&e, ranks, handle, 0);
        hd_inside->unlock(runtime);
        hd_release(data);
        hd_inside->lock(&e, runtime, NULL);
    }
    hd_caches_clear(&e, ranks);
    hd_ranks_confess(&e, ranks);
    hd_inside->unlock(runtime);
}

static void wait_for_all(hd_error *e, hd_runtime *runtime)
{
    struct hd_ranks *ranks = runtime->ranks;
    hd_error own = {0};
    hd_exchange_confess(ranks->exchange, e);
    wind_up(runtime);
    hd_inside->settle(&own, runtime);
    hd_exchange_confess(ranks->exchange, &own);
    uint64_t data_count = hd_exchange_wait(e, ranks->exchange, ranks->history, runtime->data_count,
                                           runtime->waited != hd_peek(&runtime->submitted));
    hd_inside->lock(&own, runtime, NULL);
    runtime->data_count = data_count; /* a rank with an error will have made fewer */
    ranks->history = (struct hd_history){.hash = hd_mix(0, ++ranks->epoch)};
    hd_inside->unlock(runtime);
}

static void stalled(hd_runtime *runtime, uint64_t transfers, uint64_t activity)
{
    hd_exchange_stalled(runtime->ranks->exchange, runtime->ranks->history, transfers, activity);
}

static bool start(hd_error *e, hd_runtime *runtime, hd_task *transfer)
{
    return hd_exchange_start(e, runtime->ranks->exchange, transfer);
}

static bool poll_transfers(struct hd_worker *worker)
{
    return hd_exchange_poll(worker->runtime->ranks->exchange, worker);
}

static void leave(hd_runtime *runtime)
{
    runtime->ranks->has_left = true;
    hd_exchange_leave(runtime->ranks->exchange);
    wind_up(runtime);
}

static void free_ranks(struct hd_ranks *ranks)
{
    if (!ranks)
        return;
    hd_exchange_drop(ranks->exchange);
    free(ranks->caches);
    free(ranks->uses);
    free(ranks);
}

static void stop(hd_runtime *runtime)
{
    free_ranks(runtime->ranks);
}

static const struct hd_layer layer = {
    .submit = hd_ranks_submit,
    .recall = hd_ranks_recall,
    .cut = hd_ranks_cut,
    .join = hd_ranks_join,
    .can_reach = hd_ranks_can_reach,
    .forget = hd_handle_forget,
    .stalled = stalled,
    .start = start,
    .poll = poll_transfers,
    .wait = wait_for_all,
    .leave = leave,
    .stop = stop,
};

static struct hd_ranks *new_ranks(hd_error *e, MPI_Comm comm)
{
    struct hd_ranks *ranks = hd_allocate(e, 0, sizeof *ranks);
    if (!ranks)
        return NULL;
    MPI_Comm_rank(comm, &ranks->rank);
    MPI_Comm_size(comm, &ranks->size);
    for (int rows = 1; rows <= ranks->size / rows; rows++)
        ranks->grid_rows = ranks->size % rows ? ranks->grid_rows : rows;
    ranks->epoch = HD_FIRST_EPOCH;
    ranks->most_copies = COPIES_IN_ALL / ranks->size + LEAST_COPIES;
    STAILQ_INIT(&ranks->debts);
    ranks->caches = hd_allocate(e, (size_t)ranks->size, sizeof *ranks->caches);
    for (int i = 0; ranks->caches && i < ranks->size; i++)
        TAILQ_INIT(&ranks->caches[i].copies);
    return ranks;
}

static void check_libraries(hd_error *e)
{
    int level;
    MPI_Query_thread(&level);
    if (level < MPI_THREAD_MULTIPLE)
        hd_fail(e, HD_ERR_UNSUPPORTED,
                "tasks across ranks need MPI_THREAD_MULTIPLE; ask MPI_Init_thread for it");
    if (!hd_inside)
        hd_fail(e, HD_ERR_UNSUPPORTED, "libheddle-mpi %s cannot work with libheddle %s", HD_VERSION,
                hd_library_version());
}

hd_runtime *hd_runtime_new_mpi(hd_error *e, MPI_Comm comm, const char *settings)
{
    MPI_Comm own = hd_communicator_duplicate(e, comm);
    if (own == MPI_COMM_NULL)
        return NULL;
    check_libraries(e);
    struct hd_topology share = hd_machine_share(e, own).own;
    uint64_t cache = share.memory / CACHES_PER_MEMORY;
    hd_runtime *runtime = e->code ? NULL : hd_inside->make(e, settings, &share, &cache);
    struct hd_ranks *ranks = new_ranks(e, own);
    if (!e->code)
        ranks->exchange = hd_exchange_new(e, runtime, own);
    if (!hd_communicator_agree(e, own)) {
        free_ranks(ranks);
        hd_release(runtime);
        hd_communicator_free(&own);
        return NULL;
    }
    MPI_Allreduce(&cache, &ranks->most_bytes, 1, MPI_UINT64_T, MPI_MIN, own);
    hd_exchange_open(ranks->exchange);
    ranks->runtime = runtime;
    runtime->spares.most = ranks->most_bytes;
    runtime->ranks = ranks;
    runtime->layer = &layer;
    return runtime;
}

int hd_runtime_rank(const hd_runtime *runtime)
{
    return runtime && runtime->ranks ? runtime->ranks->rank : 0;
}

int hd_runtime_rank_count(const hd_runtime *runtime)
{
    return !runtime ? 0 : runtime->ranks ? runtime->ranks->size : 1;
}
