/* The host's copy of data: allocating it, and bringing it up to date for a task on the CPU. */
#include "tasks/data/data.h"
#include "tasks/drivers/node.h"

/* Pinning takes about as long as staging this much a few times. */
enum { LEAST_PINNED_BYTES = 256 << 10 };

static void *allocate_pinned(hd_data *data)
{
    hd_runtime *runtime = data->runtime;
    hd_error refusal = {0};
    struct hd_node *node = hd_place_count(runtime) > 1 ? hd_place_worker(runtime, 1)->node : NULL;
    if (node && node->copies == HD_COPIES_STAGED && data->bytes >= LEAST_PINNED_BYTES)
        data->staging = hd_staging_new(&refusal, node->context, HD_BYTES, data->bytes);
    data->pinned = data->staging;
    return hd_staging_data(data->staging);
}

/* With room to align it. Unlike aligned_alloc and memset, calloc leaves a large block's pages
 * untouched, and a rank may use only a few parts of the whole. */
static size_t block_bytes(const hd_data *data)
{
    return (data->bytes / HD_LINE + 2) * HD_LINE;
}

bool hd_host_allocate(hd_error *e, hd_data *data, bool zeroed)
{
    if (data->view.data || data->kind == HD_TOKEN)
        return true;
    if (data->class) {
        data->view.data = data->class->create(e, data->class->context);
    } else if (data->allocates && !(data->view.data = allocate_pinned(data))) {
        char *block = data->block =
            hd_spares_allocate(&data->runtime->spares, block_bytes(data), zeroed);
        data->view.data = block ? block + -(uintptr_t)block % HD_LINE : NULL;
    }
    if (!data->view.data)
        hd_fail(e, HD_ERR_MEMORY, "out of memory for %zu bytes of data", data->bytes);
    return data->view.data;
}

void hd_data_vacate(hd_data *data)
{
    hd_release(atomic_exchange(&data->wrapper, NULL));
    if (data->replicas)
        hd_replicas_free(data);
    if (!data->allocates || !data->view.data)
        return;
    if (data->class)
        data->class->destroy(data->class->context, data->view.data);
    else if (data->staging)
        hd_release(data->staging);
    else if (data->block)
        hd_spares_free(&data->runtime->spares, data->block, block_bytes(data));
    else
        free(data->view.data);
    data->view.data = data->block = data->staging = NULL;
    data->pinned = false;
}

/* No copy can start while the host's is the only one and no task on a device uses the data. */
bool hd_host_is_alone(const hd_data *data)
{
    return !atomic_load(&data->moving) && atomic_load(&data->valid) == HD_HOST;
}

bool hd_host_is_ready(const hd_data *data, hd_mode mode)
{
    return (mode == HD_READ ? atomic_load(&data->valid) & HD_HOST : hd_host_is_alone(data)) &&
           (data->view.data || data->kind == HD_TOKEN);
}

/* Starts the copies that the task needs, and returns the data of one that it must wait for. */
static hd_data *request_copies(hd_error *e, const hd_task *task)
{
    hd_data *awaited = NULL;
    HD_EACH_USE_OF (use, task) {
        hd_data *data = use->as.data;
        if (use->mode != HD_WRITE && !(data->valid & HD_HOST))
            hd_copy_home(e, data);
        if (data->coming_home || (data->moving && use->mode != HD_READ))
            awaited = data;
    }
    return awaited;
}

bool hd_host_fetch(struct hd_worker *worker, hd_task *task)
{
    hd_runtime *runtime = worker->runtime;
    hd_error *e = &worker->error;
    enum hd_role role = task->codelet->role;
    bool ready = true;
    HD_EACH_USE_OF (use, task)
        ready &= hd_host_is_ready(use->as.data, use->mode);
    if (ready || role == HD_ORDERS)
        return true;

    pthread_mutex_lock(&runtime->memory_lock);
    hd_data *awaited = request_copies(e, task);
    if (awaited) {
        hd_error_clear(e);
        task->flags |= HD_RESUMED;
        task->places = HD_HOST;
        task->next = awaited->awaiting;
        awaited->awaiting = task;
        pthread_mutex_unlock(&runtime->memory_lock);
        return false;
    }
    bool wanted = role != HD_HOLDS || hd_hold_commit(task);
    HD_EACH_USE_OF (use, task)
        if (wanted && !e->code && role != HD_DISCARDS)
            hd_host_allocate(e, use->as.data, use->mode != HD_WRITE);
    HD_EACH_USE_OF (use, task)
        if (wanted && !e->code && use->mode != HD_READ)
            hd_data_written(use->as.data, 0);
    pthread_mutex_unlock(&runtime->memory_lock);
    return true;
}
