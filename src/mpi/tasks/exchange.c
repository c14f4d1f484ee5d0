/* The life of an exchange, and its clerk.
 *
 * Workers drive MPI between tasks and while they are idle. The clerk is a thread that sleeps, and
 * looks in on a timer in case all of them are in long tasks. It also sees the exchange to its end
 * once the rank has left, which MPI_Finalize waits for. */
#include "mpi/communicator.h"
#include "mpi/tasks/traffic.h"

enum { BRISK_TICK = 100000, TICK = 1000000, IDLE_TICK = 50000000 }; /* nanoseconds */
enum { FIRST_BUCKETS = 256 };

/* Those that are open, or whose clerk has not been joined. */
static LIST_HEAD(, hd_exchange) exchanges;
static pthread_mutex_t exchanges_lock = PTHREAD_MUTEX_INITIALIZER;

/* The clerk */

void hd_clerk_call(struct hd_exchange *x)
{
    x->dozes = false;
    x->bell++;
    hd_futex_wake(&x->bell, 1);
}

static void *clerk_main(void *argument)
{
    struct hd_exchange *x = argument;
    uint64_t farewell = BRISK_TICK;
    pthread_mutex_lock(&x->lock);
    for (;;) {
        if (!x->was_pumped)
            hd_exchange_pump(x);
        if (x->state == HD_CLOSED)
            break;
        x->was_pumped = false;
        x->dozes = x->state != HD_LEFT && !x->parked && !hd_messages_are_moving(x);
        uint64_t tick = x->dozes ? IDLE_TICK : TICK;
        if (x->state == HD_LEFT && !hd_messages_are_moving(x))
            tick = farewell += farewell < (x->hurries ? TICK : IDLE_TICK) ? farewell / 8 : 0;
        if (x->hurries && tick > TICK)
            tick = TICK;
        unsigned seen = x->bell;
        pthread_mutex_unlock(&x->lock);
        hd_futex_wait(&x->bell, seen, tick);
        pthread_mutex_lock(&x->lock);
    }
    if (x->ballot_sum != MPI_OP_NULL) { /* it was opened */
        hd_messages_close(x);
        hd_rounds_close(x);
        hd_communicator_free(&x->comm);
    }
    pthread_mutex_unlock(&x->lock);
    return NULL;
}

/* Ending */

static void leave(struct hd_exchange *x, const char *deed)
{
    hd_error cause = {0};
    hd_fail(&cause, HD_ERR_STATE, "on rank %d: %s, while another rank still needs it", x->rank,
            deed);
    pthread_mutex_lock(&x->lock);
    if (x->state == HD_OPEN) {
        x->state = HD_LEFT;
        hd_messages_cancel(x, UINT32_MAX, &cause);
        hd_exchange_pump(x);
        hd_clerk_call(x);
    }
    pthread_mutex_unlock(&x->lock);
}

void hd_exchange_leave(struct hd_exchange *x)
{
    leave(x, "the runtime has been released");
}

void hd_exchange_drop(struct hd_exchange *x)
{
    if (!x || --x->users)
        return;
    if (x->has_clerk) { /* it was never opened */
        pthread_mutex_lock(&x->lock);
        x->state = HD_CLOSED;
        hd_clerk_call(x);
        pthread_mutex_unlock(&x->lock);
        pthread_join(x->clerk, NULL);
    }
    free(x->buckets);
    free(x->accounts);
    free(x->free_tags);
    free(x->bin);
    free(x->track);
    free(x);
}

/* Frees those that have closed; or waits for all to. Needs the list's lock. */
static void reap(bool all)
{
    for (struct hd_exchange *x = LIST_FIRST(&exchanges), *next; x; x = next) {
        next = LIST_NEXT(x, in_process);
        if ((all ? pthread_join : pthread_tryjoin_np)(x->clerk, NULL) != 0)
            continue;
        LIST_REMOVE(x, in_process);
        x->has_clerk = false;
        hd_exchange_drop(x);
    }
}

/* MPI_Finalize deletes the attributes of MPI_COMM_SELF first, while all of MPI still works. */
static int at_finalize(MPI_Comm comm, int key, void *value, void *extra)
{
    (void)comm, (void)key, (void)value, (void)extra;
    pthread_mutex_lock(&exchanges_lock);
    for (struct hd_exchange *x = LIST_FIRST(&exchanges); x; x = LIST_NEXT(x, in_process)) {
        leave(x, "MPI_Finalize has been called");
        pthread_mutex_lock(&x->lock);
        x->hurries = true;
        hd_clerk_call(x);
        pthread_mutex_unlock(&x->lock);
    }
    reap(true);
    pthread_mutex_unlock(&exchanges_lock);
    return MPI_SUCCESS;
}

static void watch_finalize(void)
{
    int key;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, at_finalize, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
    MPI_Comm_free_keyval(&key);
}

/* Starting */

struct hd_exchange *hd_exchange_new(hd_error *e, hd_runtime *runtime, MPI_Comm comm)
{
    struct hd_exchange *x = hd_allocate(e, 0, sizeof *x);
    if (!x)
        return NULL;
    int *most_tags, found;
    MPI_Comm_rank(comm, &x->rank);
    MPI_Comm_size(comm, &x->size);
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &most_tags, &found);
    x->most_tags = *most_tags;
    x->lock = (pthread_mutex_t)PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
    x->comm = comm;
    x->runtime = runtime;
    x->users = 1;
    x->epoch = HD_FIRST_EPOCH;
    x->inbox_request = x->round = MPI_REQUEST_NULL;
    x->ballot_sum = MPI_OP_NULL;
    TAILQ_INIT(&x->wanted);
    TAILQ_INIT(&x->incoming);
    TAILQ_INIT(&x->outgoing);
    TAILQ_INIT(&x->ended);
    x->buckets = hd_allocate(e, x->bucket_count = FIRST_BUCKETS, sizeof *x->buckets);
    x->accounts = hd_allocate(e, (size_t)x->size, sizeof *x->accounts);
    if (runtime->trace && (x->track = hd_allocate(e, 0, sizeof *x->track)))
        snprintf(x->track->name, sizeof x->track->name, "messages");
    if (!(x->bin = malloc(HD_PIECE_BYTES))) /* untouched unless there is an error */
        hd_fail(e, HD_ERR_MEMORY, "out of memory for a buffer of %d bytes", HD_PIECE_BYTES);
    if (!e->code &&
        !(x->has_clerk = hd_thread_create(&x->clerk, "heddle-mpi", NULL, clerk_main, x)))
        hd_fail(e, HD_ERR_MEMORY, "the system gives no thread for the messages between ranks");
    return x;
}

void hd_exchange_open(struct hd_exchange *x)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_finalize);
    pthread_mutex_lock(&x->lock);
    hd_rounds_open(x);
    x->state = HD_OPEN;
    x->users++;
    pthread_mutex_unlock(&x->lock);
    pthread_mutex_lock(&exchanges_lock);
    reap(false);
    LIST_INSERT_HEAD(&exchanges, x, in_process);
    pthread_mutex_unlock(&exchanges_lock);
}
