/* A discrete device's buffers: made when a task needs them, kept for reuse, and taken from the
 * least recently used data when room runs out. */
#include "base/trace.h"
#include "tasks/drivers/node.h"

/* Nanoseconds until a device that ran out is asked again: others may have freed their memory. */
enum { SHORTAGE = 1000000000 };

static size_t bytes_of(const hd_buffer *buffer)
{
    return hd_buffer_count(buffer) * hd_type_size(hd_buffer_type(buffer));
}

static size_t need_bytes(const struct hd_need *need)
{
    return need->count * hd_type_size(need->type);
}

/* Spares */

static hd_buffer *take_spare(struct hd_node *node, unsigned index)
{
    hd_buffer *buffer = node->spares[index];
    memmove(node->spares + index, node->spares + index + 1,
            (--node->spare_count - index) * sizeof buffer);
    node->spare_bytes -= bytes_of(buffer);
    return buffer;
}

static void drop_spare(struct hd_node *node)
{
    hd_buffer *buffer = take_spare(node, 0);
    node->used -= bytes_of(buffer);
    hd_release(buffer);
}

void hd_node_drop_spares(struct hd_node *node)
{
    while (node->spare_count)
        drop_spare(node);
}

static void add_spare(struct hd_node *node, hd_buffer *buffer)
{
    if (node->spare_count == HD_SPARES)
        drop_spare(node);
    node->spares[node->spare_count++] = buffer;
    node->spare_bytes += bytes_of(buffer);
}

static hd_buffer *reuse(struct hd_node *node, const struct hd_need *need)
{
    for (unsigned i = node->spare_count; i--;)
        if (hd_buffer_count(node->spares[i]) == need->count &&
            hd_buffer_type(node->spares[i]) == need->type) {
            hd_count(node->worker->runtime, HD_REUSES, 1);
            return take_spare(node, i);
        }
    return NULL;
}

/* Drivers allocate at the first use, so use it now, while running out can still be made good. */
static hd_buffer *allocate(hd_error *e, struct hd_node *node, const struct hd_need *need)
{
    static const cl_ulong2 zero;
    hd_runtime *runtime = node->worker->runtime;
    while (node->spare_count && node->used + need_bytes(need) > node->room)
        drop_spare(node);
    hd_buffer *buffer =
        hd_buffer_from_flags(e, node->context, need->type, need->count, CL_MEM_READ_WRITE, NULL);
    if (need->count)
        hd_memory_copy(e, node->service, buffer, (const void *)&zero, HD_RANGE(1));
    if (e->code) {
        hd_release(buffer);
        return NULL;
    }
    node->used += need_bytes(need);
    hd_count(runtime, HD_ALLOCATIONS, 1);
    if (node->used > hd_peek(&runtime->counters[HD_PEAK_DEVICE_BYTES]))
        hd_poke(&runtime->counters[HD_PEAK_DEVICE_BYTES], node->used);
    return buffer;
}

/* Replicas */

static void unlist(struct hd_node *node, struct hd_replica *replica)
{
    *(replica->older ? &replica->older->newer : &node->oldest) = replica->newer;
    *(replica->newer ? &replica->newer->older : &node->newest) = replica->older;
}

static void list_as_newest(struct hd_node *node, struct hd_replica *replica)
{
    replica->older = node->newest;
    replica->newer = NULL;
    *(node->newest ? &node->newest->newer : &node->oldest) = replica;
    node->newest = replica;
}

static void vacate(struct hd_node *node, struct hd_replica *replica)
{
    unlist(node, replica);
    add_spare(node, replica->buffer);
    replica->buffer = NULL;
    replica->data->valid &= ~hd_node_bit(node);
}

void hd_data_written(hd_data *data, unsigned place)
{
    hd_runtime *runtime = data->runtime;
    data->valid = 1u << place;
    for (unsigned other = 1; other < hd_place_count(runtime); other++) {
        struct hd_replica *replica = &data->replicas[other - 1];
        if (other != place && replica->buffer && !replica->pins)
            vacate(hd_place_worker(runtime, other)->node, replica);
    }
}

void hd_replicas_free(hd_data *data)
{
    pthread_mutex_lock(&data->runtime->memory_lock);
    hd_data_written(data, 0);
    pthread_mutex_unlock(&data->runtime->memory_lock);
}

/* Frees `excess` bytes, or starts the copies home that will allow it. It also sends home the next
 * `ahead` bytes, so that the next task's copies inward need not wait for copies outward. */
static void evict(hd_error *e, struct hd_node *node, uint64_t excess, uint64_t ahead)
{
    uint64_t passed = 0;
    for (struct hd_replica *replica = node->oldest, *next; replica && passed < excess + ahead;
         replica = next) {
        hd_data *data = replica->data;
        next = replica->newer;
        if (replica->pins > (data->coming_home && data->valid & hd_node_bit(node)))
            continue;
        if (data->valid == hd_node_bit(node)) {
            hd_copy_home(passed < excess ? e : &(hd_error){0}, data);
        } else if (passed < excess && !replica->pins) {
            vacate(node, replica);
            hd_count(node->worker->runtime, HD_EVICTIONS, 1);
        }
        passed += data->bytes;
    }
}

/* Reserving */

void hd_node_unreserve(struct hd_node *node, size_t count, struct hd_need *needs)
{
    for (struct hd_need *need = needs; need < needs + count; need++) {
        struct hd_replica *replica = need->data ? hd_replica_of(need->data, node) : NULL;
        if (!replica && need->buffer)
            add_spare(node, need->buffer);
        need->buffer = NULL;
        if (!replica || --replica->pins)
            continue;
        replica->faulty = false;
        if (replica->buffer && !(need->data->valid & hd_node_bit(node)))
            vacate(node, replica);
    }
}

static void attach(struct hd_node *node, const struct hd_need *need)
{
    struct hd_replica *replica =
        need->data && need->buffer ? hd_replica_of(need->data, node) : NULL;
    if (!replica)
        return;
    if (replica->buffer)
        unlist(node, replica);
    replica->data = need->data;
    replica->buffer = need->buffer;
    list_as_newest(node, replica);
}

/* Spares are matched first, so that making room for one need drops none that suits another. */
static void supply(hd_error *e, struct hd_node *node, size_t count, struct hd_need *needs)
{
    for (size_t i = 0; i < count; i++)
        needs[i].buffer = needs[i].buffer ?: reuse(node, &needs[i]);
    for (size_t i = 0; i < count; i++) {
        if (!needs[i].buffer && !e->code)
            needs[i].buffer = allocate(e, node, &needs[i]);
        attach(node, &needs[i]);
    }
}

static enum hd_reservation run_out(hd_error *e, struct hd_node *node, size_t count,
                                   const struct hd_need *needs, uint64_t total)
{
    uint64_t own = 0;
    for (size_t i = 0; i < count; i++)
        own += needs[i].buffer ? need_bytes(&needs[i]) : 0;
    if (e->code != CL_MEM_OBJECT_ALLOCATION_FAILURE && e->code != CL_OUT_OF_RESOURCES &&
        e->code != CL_OUT_OF_HOST_MEMORY)
        return HD_RESERVE_NEVER;
    if (node->used == own) {
        hd_error_prefix(
            e, "it needs %llu bytes on '%s', which ran out after %llu: ", (unsigned long long)total,
            hd_device_name(node->device), (unsigned long long)own);
        return HD_RESERVE_NEVER;
    }
    hd_error_clear(e);
    node->room = node->used;
    node->ran_out = hd_trace_now();
    hd_node_drop_spares(node);
    return HD_RESERVE_AGAIN;
}

enum hd_reservation hd_node_reserve(hd_error *e, struct hd_node *node, size_t count,
                                    struct hd_need *needs)
{
    uint64_t total = 0, missing = 0;
    for (struct hd_need *need = needs; need < needs + count; need++) {
        if (need->data) {
            struct hd_replica *replica = hd_replica_of(need->data, node);
            replica->pins++;
            need->buffer = replica->buffer;
        }
        total += need_bytes(need);
        missing += need->buffer ? 0 : need_bytes(need);
    }
    if (node->room < node->capacity && hd_trace_now() - node->ran_out > SHORTAGE)
        node->room = node->capacity;
    node->room = total > node->room ? total : node->room;
    if (node->used - node->spare_bytes + missing > node->room)
        evict(e, node, node->used - node->spare_bytes + missing - node->room, missing);
    enum hd_reservation result = e->code ? HD_RESERVE_NEVER : HD_RESERVE_LATER;
    if (!e->code && node->used - node->spare_bytes + missing <= node->room) {
        supply(e, node, count, needs);
        if (!e->code)
            return HD_RESERVED;
        result = run_out(e, node, count, needs, total);
    }
    hd_node_unreserve(node, count, needs);
    return result;
}
