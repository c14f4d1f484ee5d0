/* The insides of an exchange. Its lock guards all of it, and is taken after the submit lock. */
#ifndef HD_MPI_TASKS_TRAFFIC_H
#define HD_MPI_TASKS_TRAFFIC_H

#include <sys/queue.h>

#include "base/trace.h"
#include "mpi/tasks/exchange.h"

enum {
    HD_LETTER_TAG = 0,
    HD_LETTER_BYTES = 4000,  /* which MPI sends without asking the receiver */
    HD_PIECE_BYTES = 1 << 26 /* of a parcel, for MPI's int and for the memory that packing takes */
};

/* Every message on HD_LETTER_TAG starts with this. Small contents follow it. Others come as a
 * parcel, on a tag of their own, and MPI moves them once the receiver has a place for them. */
struct hd_envelope {
    uint64_t key, size;
    uint32_t epoch;
    int32_t tag;
    uint8_t kind;
    bool is_spoilt; /* an hd_error follows */
    bool is_bare;   /* it has no contents */
};

enum {
    HD_CONTENTS,
    HD_CREDIT, /* for `size` bytes of letters */
    HD_CANCEL  /* the sender has given the epoch up, for the hd_error that follows */
};

struct hd_letter {
    struct hd_envelope header;
    char body[HD_LETTER_BYTES - sizeof(struct hd_envelope)];
};

/* A letter on its way out, a parcel, a letter that has come before its task, or the reverse. */
struct hd_message {
    TAILQ_ENTRY(hd_message) in_queue;
    struct hd_message *in_bucket;
    hd_task *task;
    hd_data *data; /* NULL if the contents are in `body`, or are not wanted */
    int peer;
    bool is_outgoing, has_arrived, is_cancelled;
    MPI_Request request;
    uint64_t done, start;
    char *staging;
    hd_error *failure;         /* of this rank's own */
    struct hd_envelope header; /* these two are laid out as a letter */
    char body[];
};

TAILQ_HEAD(hd_messages, hd_message);

/* Over all ranks, both are 0 when nothing is on its way. */
struct hd_balance {
    int64_t letters; /* sent, less those read */
    int64_t parcels; /* received, less those that their sender knows to be */
};

/* One rank's word in a round, and then the sum of all. */
struct hd_ballot {
    struct hd_balance balance;
    uint64_t number;
    bool unfinished, active, staying; /* of any rank */
    struct hd_witness {
        struct hd_history history;
        int rank;
    } low, high;    /* by hash */
    int precedence; /* of the error: the lowest wins */
    hd_error error;
};

struct hd_exchange {
    pthread_mutex_t lock;
    MPI_Comm comm;
    int rank, size;
    hd_runtime *runtime; /* may be gone unless a transfer's task is pending */
    enum { HD_NEW, HD_OPEN, HD_LEFT, HD_CLOSED } state;
    uint32_t epoch, cancelled; /* the present one, and the latest that was given up */
    hd_error fault, cause;     /* this rank's first error; why it gave up */

    /* Messages */
    MPI_Request inbox_request;
    int inbox_peer, inbox_size; /* the size is 0 until a letter is there */
    struct hd_letter inbox;
    struct hd_message **buckets;
    size_t bucket_count, unmatched;
    struct hd_messages wanted; /* parcels not yet asked for, the highest priority first */
    struct hd_messages incoming, outgoing, ended;
    uint64_t incoming_bytes;
    uint64_t parked; /* tasks that have started here and not been handed back */
    struct hd_account {
        uint32_t lent,
            taken; /* bytes of letters: to that rank, and from it since the last credit */
    } *accounts;
    int *free_tags, free_tag_count, tag_count, most_tags;
    char *bin; /* for a piece that nobody wants */
    bool bin_is_taken, has_warned;
    struct hd_trace_track *track;
    struct hd_balance balance;
    uint64_t events;

    /* Rounds */
    MPI_Datatype ballot_type;
    MPI_Op ballot_sum;
    MPI_Request round;
    struct hd_ballot own, sum;
    struct hd_history history;
    uint64_t number, activity; /* the second as of the latest vote */
    bool is_waiting;
    hd_error outcome;

    /* The clerk */
    LIST_ENTRY(hd_exchange) in_process;
    pthread_t clerk;
    atomic_uint bell, users;
    bool has_clerk, dozes, hurries, was_pumped;
};

/* These need the lock. */

void hd_messages_pump(struct hd_exchange *x);
void hd_messages_cancel(struct hd_exchange *x, uint32_t epoch, const hd_error *cause);
void hd_messages_close(struct hd_exchange *x);
void hd_rounds_pump(struct hd_exchange *x);
void hd_rounds_open(struct hd_exchange *x);
void hd_rounds_close(struct hd_exchange *x);
void hd_clerk_call(struct hd_exchange *x);
void hd_fault_note(struct hd_exchange *x, const hd_error *e);

static inline bool hd_messages_are_moving(const struct hd_exchange *x)
{
    return !TAILQ_EMPTY(&x->wanted) || !TAILQ_EMPTY(&x->incoming) || !TAILQ_EMPTY(&x->outgoing);
}

static inline void hd_exchange_pump(struct hd_exchange *x)
{
    if (x->state == HD_NEW || x->state == HD_CLOSED)
        return;
    x->was_pumped = true;
    hd_messages_pump(x);
    hd_rounds_pump(x);
}

/* Copies an error, and names the rank unless it already names one. */
void hd_error_locate(hd_error *to, const hd_error *e, int rank);

#endif
