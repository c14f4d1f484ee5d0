/* A discrete device: its memory, its two lanes of copies, and the tasks that it has taken.
 *
 * One thread drives it by polling, since some drivers call back many milliseconds late. A command
 * is queued only when what it needs has been seen to end, or is ahead of it in the same queue. */
#ifndef HD_TASKS_DRIVERS_NODE_H
#define HD_TASKS_DRIVERS_NODE_H

#include "tasks/data/data.h"
#include "tasks/drivers/drivers.h"

enum { HD_PIECES = 4, HD_PIECE_BYTES = 8 << 20, HD_SPARES = 256, HD_PORTERS = 11 };

/* A device's copy of data. Guarded by the memory lock. */
struct hd_replica {
    hd_data *data;
    hd_buffer *buffer; /* or NULL */
    struct hd_replica *older, *newer;
    unsigned pins; /* tasks and copies that use the buffer */
    bool arriving;
    bool faulty; /* a copy to it failed while it was pinned */
};

/* Copies in one direction. Others add to the list, under the memory lock; the rest is the thread's.
 */
struct hd_lane {
    hd_queue *queue;
    struct hd_transfer *first, *last;
    atomic_uint listed;
    struct hd_transfer *current; /* partly queued */
    struct hd_piece {
        struct hd_transfer *transfer;
        hd_event *event; /* NULL if it has ended */
        size_t offset, bytes;
        bool staged, last;
        hd_staging *staging;
    } pieces[HD_PIECES];
    unsigned oldest, count;
    uint64_t free_since;
};

/* Threads that help to move part of a view to or from its packed form. */
struct hd_porters {
    struct hd_load {
        const hd_view *view;
        size_t offset, bytes;
        char *packed;
        bool packs;
    } load;
    atomic_uint left, unfinished; /* chunks of the load; the first is the porters' futex */
    atomic_int awake;
    unsigned budget, count;
    struct hd_cpus cpus;
    pthread_t threads[HD_PORTERS];
};

struct hd_jobs {
    struct hd_job *first, *last;
    unsigned count;
};

struct hd_node {
    struct hd_worker *worker;
    hd_device *device;
    hd_context *context;
    size_t context_index;
    enum hd_copies copies;
    uint64_t capacity, largest; /* for all buffers, and for one */
    hd_queue *service;

    /* Guarded by the memory lock. */
    uint64_t room;    /* the capacity, or less for a while after the device has run out */
    uint64_t ran_out; /* when it last did */
    uint64_t used, spare_bytes;
    struct hd_replica *oldest, *newest; /* those with buffers, by their last use */
    hd_buffer *spares[HD_SPARES];       /* free buffers, the oldest first */
    unsigned spare_count;

    struct hd_lane in, out;
    struct hd_porters porters;
    hd_error fault; /* of the latest copy inward that failed */
    struct hd_jobs preparing, running;
    bool shares_events;
    unsigned open_run; /* running jobs that no event follows yet */
    uint64_t free_since;
    struct hd_trace_track *track;
};

static inline struct hd_replica *hd_replica_of(const hd_data *data, const struct hd_node *node)
{
    return &data->replicas[node->worker->place - 1];
}

static inline uint32_t hd_node_bit(const struct hd_node *node)
{
    return 1u << node->worker->place;
}

/* What a task needs on a device: data, or scratch memory. */
struct hd_need {
    hd_data *data;
    hd_mode mode;
    hd_type type;
    size_t count;
    hd_buffer *buffer; /* once it is reserved */
};

/* Memory. These need the memory lock. */

enum hd_reservation {
    HD_RESERVED,
    HD_RESERVE_AGAIN, /* the device has less room than it said */
    HD_RESERVE_LATER, /* when a task or a copy has ended */
    HD_RESERVE_NEVER  /* with the cause in `e` */
};

/* Pins a buffer for every need, or for none. */
enum hd_reservation hd_node_reserve(hd_error *e, struct hd_node *node, size_t count,
                                    struct hd_need *needs);
void hd_node_unreserve(struct hd_node *node, size_t count, struct hd_need *needs);
void hd_node_drop_spares(struct hd_node *node);

/* Makes one place's copy the only one. No copy of the data may be in flight. */
void hd_data_written(hd_data *data, unsigned place);

/* This one takes the lock itself. */
void hd_replicas_free(hd_data *data);

/* Copies. The first two need the memory lock, and do nothing if the copy is under way. */

void hd_copy_home(hd_error *e, hd_data *data);

/* To a pinned replica. It may only start a copy home, and must then be called again. */
void hd_copy_in(hd_error *e, struct hd_node *node, hd_data *data);

/* Ends and starts what it can. Returns whether there was any. */
bool hd_lane_pump(struct hd_node *node, struct hd_lane *lane);

/* For the device's thread. The first returns when all of the load has been moved. */
void hd_porters_carry(struct hd_node *node, struct hd_load load);
void hd_porters_stop(struct hd_porters *porters);

/* Whether the command has ended; then `e` has its failure, and the event is released. */
bool hd_event_poll(hd_error *e, hd_event **event, const char *what);

#endif
