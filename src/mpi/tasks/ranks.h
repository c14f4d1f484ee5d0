/* What a rank knows of where data is. Every rank sees every submission and keeps the same books, so
 * both ends of a transfer decide on it without asking. The submit lock guards all of it. */
#ifndef HD_MPI_TASKS_RANKS_H
#define HD_MPI_TASKS_RANKS_H

#include <heddle/mpi/tasks.h>
#include <sys/queue.h>

#include "mpi/tasks/exchange.h"

/* A copy that counts against a rank's cache. */
struct hd_copy {
    TAILQ_ENTRY(hd_copy) by_age;
    struct hd_handle *handle;
    hd_ticket freed; /* this rank's copy of released data is gone after that task */
};

struct hd_holder {
    int rank;
    struct hd_copy *copy; /* NULL for small data and for a partial result */
};

/* The attachment of data. It outlives the release while copies count against caches, since ranks
 * may release in any order and must still evict alike. */
struct hd_handle {
    uint64_t print; /* tells it from other data, and is the same on every rank */
    uint64_t stamp; /* of the latest submission that named it, in `mode` */
    int owner;
    uint8_t mode;
    bool used, is_token;
    bool reducing;                 /* the holders have partial results, and `data` is retained */
    uint32_t count, room;          /* of the holders */
    struct hd_holder *holders;     /* other than the owner, in the order in which they got it */
    size_t weight;                 /* in a cache; 0 if it is too small to count */
    hd_data *data;                 /* NULL once released */
    LIST_ENTRY(hd_handle) in_list; /* while it has holders */
};

struct hd_cache {
    TAILQ_HEAD(, hd_copy) copies; /* the least recently used first */
    uint64_t bytes, count;
};

/* Memory of this rank's cache that is free once a task has ended. */
struct hd_debt {
    STAILQ_ENTRY(hd_debt) next;
    hd_ticket ticket;
    size_t bytes;
};

struct hd_ranks {
    hd_runtime *runtime;
    struct hd_exchange *exchange;
    int rank, size, grid_rows;
    bool has_left;

    struct hd_history history;
    uint32_t epoch;
    uint64_t stamp;
    struct hd_handle **uses; /* of the submission at hand, each once */
    size_t use_count, use_room;

    LIST_HEAD(, hd_handle) copied, reducing;
    struct hd_cache *caches; /* for each rank */
    uint64_t most_bytes, most_copies;
    STAILQ_HEAD(, hd_debt) debts;
    uint64_t owed;
    hd_ticket gate; /* receiving into the cache waits for it */
};

/* A bijection of `hash` for each `word`, so histories that have parted stay apart. */
static inline uint64_t hd_mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15u;
    return hash ^ hash >> 29;
}

static inline void hd_history_add(struct hd_ranks *ranks, uint64_t word)
{
    ranks->history.hash = hd_mix(ranks->history.hash, word);
}

/* Handles and their copies. The books are kept even if `e` is set. */

struct hd_handle *hd_handle_new(hd_error *e, hd_data *data, uint64_t identity);
void hd_handle_forget(hd_data *data);

static inline struct hd_handle *hd_handle_of(hd_error *e, hd_data *data)
{
    return data->attachment ?: hd_handle_new(e, data, data->number);
}

struct hd_holder *hd_holder_find(const struct hd_handle *handle, int rank);

/* Makes sure that a rank has the contents; or without `filled`, only room for them. */
void hd_copy_provide(hd_error *e, struct hd_ranks *ranks, struct hd_handle *handle, int rank,
                     bool filled, int priority);

/* Ends the copies, except that of `kept`. */
void hd_copies_drop(hd_error *e, struct hd_ranks *ranks, struct hd_handle *handle, int kept);

/* Leaves the only copy with `owner`. The caller has a reference to the data, here and below. */
void hd_handle_move(hd_error *e, struct hd_ranks *ranks, struct hd_handle *handle, int owner);

/* Gets a rank ready for a task that reduces; and combines the partial results on the owner. */
void hd_partials_open(hd_error *e, struct hd_ranks *ranks, struct hd_handle *handle, int rank);
void hd_partials_close(hd_error *e, struct hd_ranks *ranks, struct hd_handle *handle, int priority);

/* Empties the caches, since after a wait an owner may change its memory. */
void hd_caches_clear(hd_error *e, struct hd_ranks *ranks);

/* Transfers */

struct hd_route {
    int from, to, priority;
    hd_data *data;     /* on this rank; NULL only orders tasks */
    hd_ticket after;   /* on this rank */
    bool drops_spoilt; /* the receiver keeps what it has if the data is spoilt */
};

/* Submits this rank's end, if it has one, and returns the ticket of a receipt without data. */
hd_ticket hd_transfer_add(hd_error *e, struct hd_ranks *ranks, const struct hd_route *route);

/* Submitting */

void hd_ranks_submit(hd_error *e, hd_runtime *runtime, const hd_submission *submission);

/* Fail unless the runtime can still be used, and unless there is such a rank. */
bool hd_ranks_check(hd_error *e, const struct hd_ranks *ranks);
bool hd_rank_check(hd_error *e, int64_t rank, int size);

/* To follow changes to the books, which may have failed on this rank alone. */
void hd_ranks_confess(const hd_error *e, struct hd_ranks *ranks);

/* The layer's calls for data. */
void hd_ranks_recall(hd_error *e, hd_data *data);
void hd_ranks_cut(hd_error *e, hd_data *data);
void hd_ranks_join(hd_error *e, hd_data *data);
bool hd_ranks_can_reach(hd_error *e, const hd_data *data, hd_mode mode);

#endif
