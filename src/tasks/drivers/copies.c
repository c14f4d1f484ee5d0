/* Copies to, from and between discrete devices.
 *
 * A copy from ordinary memory blocks and runs slowly on a GPU, so it goes in pieces through pinned
 * memory, and each piece travels while the next is packed. Memory that is pinned already, or that
 * the device shares, goes in one command, which is rectangular if the data is strided. */
#include "base/trace.h"
#include "tasks/drivers/node.h"
#include "tasks/policies/models.h"
#include "tasks/policies/scheduler.h"

struct hd_transfer {
    struct hd_transfer *next;
    hd_data *data;
    hd_buffer *buffer;
    struct hd_node *source; /* of a copy between devices */
    hd_buffer *source_buffer;
    size_t queued; /* bytes */
    char *packed;  /* all of it, where the host's layout cannot be described to the device */
    uint64_t start;
    hd_error error;
};

/* Asking */

static struct hd_transfer *post(hd_error *e, struct hd_node *node, struct hd_lane *lane,
                                hd_data *data)
{
    struct hd_transfer *transfer = e->code ? NULL : hd_allocate(e, 0, sizeof *transfer);
    if (!transfer)
        return NULL;
    struct hd_replica *replica = hd_replica_of(data, node);
    transfer->data = data;
    transfer->buffer = replica->buffer;
    replica->pins++;
    data->moving++;
    *(lane->first ? &lane->last->next : &lane->first) = transfer;
    lane->last = transfer;
    lane->listed++;
    return transfer;
}

void hd_copy_home(hd_error *e, hd_data *data)
{
    if (data->coming_home || e->code || !hd_host_allocate(e, data, false))
        return;
    struct hd_node *node =
        hd_place_worker(data->runtime, (unsigned)__builtin_ctz(data->valid))->node;
    data->coming_home = post(e, node, &node->out, data);
    hd_wake(node->worker);
}

/* A device of the same context with a valid copy. */
static struct hd_node *find_peer(const struct hd_node *node, const hd_data *data)
{
    for (unsigned place = 1; place < hd_place_count(data->runtime); place++) {
        struct hd_node *peer = hd_place_worker(data->runtime, place)->node;
        if (data->valid >> place & 1 && peer->context == node->context)
            return peer;
    }
    return NULL;
}

void hd_copy_in(hd_error *e, struct hd_node *node, hd_data *data)
{
    struct hd_replica *replica = hd_replica_of(data, node);
    if (replica->arriving)
        return;
    struct hd_node *peer = data->valid & HD_HOST ? NULL : find_peer(node, data);
    if (!peer && !(data->valid & HD_HOST)) {
        hd_copy_home(e, data);
        return;
    }
    if (!peer && data->bytes)
        hd_host_allocate(e, data, true);
    struct hd_transfer *transfer = post(e, node, &node->in, data);
    replica->arriving = transfer;
    if (transfer && peer) {
        transfer->source = peer;
        transfer->source_buffer = hd_replica_of(data, peer)->buffer;
        hd_replica_of(data, peer)->pins++;
    }
}

/* Queueing */

/* OpenCL wants a slice's pitch to be whole rows. */
static bool is_describable(const hd_data *data)
{
    const hd_view *view = &data->view;
    return !data->class && (hd_view_is_packed(view) || view->layers == 1 ||
                            (view->layer_stride % view->stride == 0 &&
                             view->layer_stride / view->stride >= view->cols));
}

/* Without `event` it blocks. */
static void copy_whole(hd_error *e, struct hd_node *node, struct hd_lane *lane,
                       const struct hd_transfer *transfer, hd_event **event)
{
    const hd_view *view = &transfer->data->view;
    bool inward = lane == &node->in;
    hd_arg other = transfer->source ? HD_ARG(transfer->source_buffer)
                                    : HD_ARG((void *)transfer->packed ?: view->data);
    hd_arg args[5] = {inward ? HD_ARG(transfer->buffer) : other,
                      inward ? other : HD_ARG(transfer->buffer)};
    size_t count = 2;
    if (!transfer->source && !transfer->packed && !hd_view_is_packed(view)) {
        hd_arg_kind pitch = inward ? HD_ARG_FROM_PITCH : HD_ARG_TO_PITCH;
        args[count++] = hd_arg_sizes(HD_ARG_RANGE, view->layers > 1 ? 3 : 2, view->rows, view->cols,
                                     view->layers);
        args[count++] =
            hd_arg_sizes(pitch, view->layers > 1 ? 2 : 1, view->stride, view->layer_stride, 0);
    }
    if (event)
        args[count++] = HD_EVENT(event);
    hd_memory_copy_array(e, lane->queue, count, args);
}

static void queue_whole(struct hd_node *node, struct hd_lane *lane, struct hd_piece *piece)
{
    struct hd_transfer *transfer = piece->transfer;
    hd_error *e = &transfer->error;
    if (!transfer->source && !is_describable(transfer->data)) {
        transfer->packed = hd_allocate(e, transfer->data->bytes, 1);
        if (lane == &node->in)
            hd_data_pack(e, transfer->data, transfer->packed);
    }
    if (e->code)
        return;
    if (node->copies != HD_COPIES_BLOCKING)
        copy_whole(e, node, lane, transfer, &piece->event);
    if (!piece->event) {
        hd_error_clear(e);
        copy_whole(e, node, lane, transfer, NULL);
    }
}

static void carry(struct hd_node *node, const struct hd_piece *piece, bool packs)
{
    hd_porters_carry(node, (struct hd_load){&piece->transfer->data->view, piece->offset,
                                            piece->bytes, hd_staging_data(piece->staging), packs});
}

static void queue_staged(struct hd_node *node, struct hd_lane *lane, struct hd_piece *piece)
{
    struct hd_transfer *transfer = piece->transfer;
    const hd_view *view = &transfer->data->view;
    void *staging = hd_staging_data(piece->staging);
    size_t element = hd_type_size(view->type), first = piece->offset / element;
    hd_arg range = HD_RANGE(piece->bytes / element);
    if (lane == &node->in) {
        carry(node, piece, true);
        hd_memory_copy(&transfer->error, lane->queue, transfer->buffer, staging, range,
                       HD_TO(first), HD_EVENT(&piece->event));
    } else {
        hd_memory_copy(&transfer->error, lane->queue, staging, transfer->buffer, range,
                       HD_FROM(first), HD_EVENT(&piece->event));
    }
}

/* Where there is no pinned memory to be had, all of the data goes directly. */
static void queue_piece(struct hd_node *node, struct hd_lane *lane, struct hd_piece *piece)
{
    struct hd_transfer *transfer = lane->current;
    const hd_data *data = transfer->data;
    bool staged = node->copies == HD_COPIES_STAGED && !transfer->source && !data->class &&
                  (transfer->queued || !data->pinned);
    if (staged && !piece->staging && data->bytes)
        piece->staging = hd_staging_new(&(hd_error){0}, node->context, HD_BYTES, HD_PIECE_BYTES);
    piece->transfer = transfer;
    piece->staged = staged && piece->staging;
    piece->offset = piece->staged ? transfer->queued : 0;
    piece->bytes = data->bytes - piece->offset;
    if (piece->staged && piece->bytes > HD_PIECE_BYTES)
        piece->bytes = HD_PIECE_BYTES;
    if (piece->bytes)
        (piece->staged ? queue_staged : queue_whole)(node, lane, piece);
    transfer->queued = piece->offset + piece->bytes;
    piece->last = transfer->queued == data->bytes || transfer->error.code;
    if (piece->last)
        lane->current = NULL;
}

/* Ending */

static void account(struct hd_node *node, struct hd_lane *lane, const struct hd_transfer *transfer)
{
    hd_runtime *runtime = node->worker->runtime;
    size_t bytes = transfer->data->bytes;
    bool inward = lane == &node->in;
    uint64_t now = hd_trace_now(),
             start = transfer->start > lane->free_since ? transfer->start : lane->free_since;
    lane->free_since = now;
    hd_count(runtime,
             transfer->source ? HD_BYTES_BETWEEN_DEVICES
             : inward         ? HD_BYTES_TO_DEVICES
                              : HD_BYTES_FROM_DEVICES,
             bytes);
    if (runtime->models && !transfer->source)
        hd_learn_copy(runtime, node->worker->place, inward, bytes, now - start);
}

static void end_transfer(struct hd_node *node, struct hd_lane *lane, struct hd_transfer *transfer)
{
    hd_runtime *runtime = node->worker->runtime;
    hd_data *data = transfer->data;
    struct hd_replica *replica = hd_replica_of(data, node);
    hd_error *e = &transfer->error;
    bool inward = lane == &node->in;
    if (transfer->packed && !inward)
        hd_data_unpack(e, data, transfer->packed);
    if (!e->code)
        account(node, lane, transfer);
    else
        hd_error_prefix(e, "copying %zu bytes %s '%s': ", data->bytes, inward ? "to" : "from",
                        hd_device_name(node->device));
    if (e->code && inward)
        node->fault = *e;
    else if (e->code)
        hd_failure_of_data(runtime, data, e);

    pthread_mutex_lock(&runtime->memory_lock);
    if (inward) {
        replica->arriving = false;
        replica->faulty = e->code;
        data->valid |= e->code ? 0 : hd_node_bit(node);
    } else {
        data->coming_home = false;
        data->valid |= HD_HOST;
    }
    replica->pins--;
    if (transfer->source)
        hd_replica_of(data, transfer->source)->pins--;
    hd_task *task = data->awaiting;
    data->awaiting = NULL;
    data->moving--;
    pthread_mutex_unlock(&runtime->memory_lock);

    for (hd_task *next; task; task = next) {
        next = task->next;
        hd_schedule(runtime, task, node->worker);
    }
    hd_wake_places(runtime, ~(uint32_t)HD_HOST);
    free(transfer->packed);
    free(transfer);
}

bool hd_event_poll(hd_error *e, hd_event **event, const char *what)
{
    if (!*event)
        return true;
    hd_error own = {0};
    cl_int status = hd_event_status(&own, *event);
    if (status > CL_COMPLETE)
        return false;
    hd_error_check(e, own.code ?: status, what);
    hd_release(*event);
    *event = NULL;
    return true;
}

bool hd_lane_pump(struct hd_node *node, struct hd_lane *lane)
{
    bool any = false;
    for (; lane->count; any = true) {
        struct hd_piece *piece = &lane->pieces[lane->oldest];
        struct hd_transfer *transfer = piece->transfer;
        if (!hd_event_poll(&transfer->error, &piece->event, "the copy"))
            break;
        if (piece->staged && lane == &node->out && !transfer->error.code)
            carry(node, piece, false);
        if (piece->last)
            end_transfer(node, lane, transfer);
        /* Starting over when it is empty spares light use most of the pinned memory. */
        lane->oldest = --lane->count ? (lane->oldest + 1) % HD_PIECES : 0;
    }
    if (lane->count == HD_PIECES || (!lane->current && !atomic_load(&lane->listed)))
        return any;
    if (!lane->current) {
        pthread_mutex_lock(&node->worker->runtime->memory_lock);
        lane->current = lane->first;
        lane->first = lane->first->next;
        lane->listed--;
        pthread_mutex_unlock(&node->worker->runtime->memory_lock);
        lane->current->start = hd_trace_now();
    }
    queue_piece(node, lane, &lane->pieces[(lane->oldest + lane->count++) % HD_PIECES]);
    return true;
}
