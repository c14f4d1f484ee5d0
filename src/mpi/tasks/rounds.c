/* How the ranks end a wait, leave, and find out that they wait for one another.
 *
 * A round is one non-blocking sum of ballots. A rank votes only when it has nothing to do: it has
 * finished in hd_wait, has left, or is blocked with no task that could run. If no rank has done
 * anything between two rounds and no message is on its way, none ever will (the four-counter method
 * of Mattern, 1987). They then cancel the epoch's transfers, which lets every task end. */
#include <limits.h>

#include "mpi/tasks/traffic.h"

enum { SPIN = 1000000, LEAST_NAP = 50000, MOST_NAP = 2000000, NAP_SHARE = 16 }; /* nanoseconds */

/* Errors */

void hd_error_locate(hd_error *to, const hd_error *e, int rank)
{
    *to = (hd_error){0};
    if (e->code && strncmp(e->message, "on rank ", 8) == 0)
        *to = *e;
    else if (e->code)
        hd_fail(to, e->code, "on rank %d: %s", rank, e->message);
}

void hd_fault_note(struct hd_exchange *x, const hd_error *e)
{
    if (!x->fault.code)
        hd_error_locate(&x->fault, e, x->rank);
}

void hd_exchange_confess(struct hd_exchange *x, const hd_error *e)
{
    if (!e->code)
        return;
    pthread_mutex_lock(&x->lock);
    hd_fault_note(x, e);
    pthread_mutex_unlock(&x->lock);
}

/* Ballots */

static bool precedes(const struct hd_witness *a, const struct hd_witness *b, bool by_low)
{
    uint64_t first = a->history.hash, second = b->history.hash;
    return first == second ? a->rank < b->rank : (first < second) == by_low;
}

/* MPI's buffers need not be aligned for a ballot. */
static void add_ballots(void *from, void *to, int *count, MPI_Datatype *type)
{
    (void)type;
    for (int i = 0; i < *count; i++) {
        struct hd_ballot one, sum;
        memcpy(&one, (char *)from + i * sizeof one, sizeof one);
        memcpy(&sum, (char *)to + i * sizeof sum, sizeof sum);
        sum.balance.letters += one.balance.letters;
        sum.balance.parcels += one.balance.parcels;
        sum.number = one.number > sum.number ? one.number : sum.number;
        sum.unfinished |= one.unfinished;
        sum.active |= one.active;
        sum.staying |= one.staying;
        sum.low = precedes(&one.low, &sum.low, true) ? one.low : sum.low;
        sum.high = precedes(&one.high, &sum.high, false) ? one.high : sum.high;
        if (one.precedence < sum.precedence) {
            sum.precedence = one.precedence;
            sum.error = one.error;
        }
        memcpy((char *)to + i * sizeof sum, &sum, sizeof sum);
    }
}

void hd_rounds_open(struct hd_exchange *x)
{
    MPI_Type_contiguous(sizeof(struct hd_ballot), MPI_BYTE, &x->ballot_type);
    MPI_Type_commit(&x->ballot_type);
    MPI_Op_create(add_ballots, true, &x->ballot_sum);
}

void hd_rounds_close(struct hd_exchange *x)
{
    MPI_Type_free(&x->ballot_type);
    MPI_Op_free(&x->ballot_sum);
}

/* A rank's own error goes before one that it has been told of. */
static void vote(struct hd_exchange *x, bool finished, uint64_t activity)
{
    struct hd_ballot *own = &x->own;
    own->balance = x->balance;
    own->number = x->number;
    own->unfinished = !finished;
    own->active = activity + x->events != x->activity;
    own->staying = x->state == HD_OPEN;
    own->low = own->high = (struct hd_witness){x->history, x->rank};
    own->error = x->fault.code || x->cancelled < x->epoch ? x->fault : x->cause;
    own->precedence = !own->error.code ? INT_MAX : x->rank + (x->fault.code ? 0 : x->size);
    x->activity = activity + x->events;
    MPI_Iallreduce(own, &x->sum, 1, x->ballot_type, x->ballot_sum, x->comm, &x->round);
}

static void explain(hd_error *e, const struct hd_ballot *sum)
{
    bool rises = sum->low.rank < sum->high.rank;
    const struct hd_witness *a = rises ? &sum->low : &sum->high,
                            *b = rises ? &sum->high : &sum->low;
    *e = sum->error;
    if (a->history.hash != b->history.hash)
        hd_fail(e, HD_ERR_STATE,
                "ranks %d and %d have made different submissions since the last wait (%llu and "
                "%llu tasks); every rank must make the same data, with the same owners, and submit "
                "the same tasks in the same order",
                a->rank, b->rank, (unsigned long long)a->history.tasks,
                (unsigned long long)b->history.tasks);
    if (sum->unfinished)
        hd_fail(e, HD_ERR_DEADLOCK,
                "the ranks wait for one another: one of them needs data that a rank has acquired; "
                "call hd_data_yield before waiting");
}

static void conclude(struct hd_exchange *x)
{
    const struct hd_ballot *sum = &x->sum;
    if (sum->unfinished) {
        hd_error cause;
        explain(&cause, sum);
        if (!sum->active && !sum->balance.letters && !sum->balance.parcels)
            hd_messages_cancel(x, x->epoch, &cause);
    } else if (sum->staying) {
        explain(&x->outcome, sum);
        if (x->outcome.code)
            hd_messages_cancel(x, x->epoch, &x->outcome);
        hd_error_clear(&x->fault);
        x->number = sum->number;
        x->epoch++;
        x->is_waiting = false;
    } else if (!sum->balance.letters) {
        x->state = HD_CLOSED;
    }
}

void hd_rounds_pump(struct hd_exchange *x)
{
    int over = false;
    if (x->round == MPI_REQUEST_NULL && (x->is_waiting || x->state == HD_LEFT) &&
        !hd_messages_are_moving(x))
        vote(x, true, 0);
    if (x->round != MPI_REQUEST_NULL)
        MPI_Test(&x->round, &over, MPI_STATUS_IGNORE);
    if (over)
        conclude(x);
}

void hd_exchange_stalled(struct hd_exchange *x, struct hd_history history, uint64_t transfers,
                         uint64_t activity)
{
    pthread_mutex_lock(&x->lock);
    if (x->state == HD_OPEN)
        hd_exchange_pump(x);
    if (x->state == HD_OPEN && x->round == MPI_REQUEST_NULL && transfers == x->parked &&
        TAILQ_EMPTY(&x->ended) && TAILQ_EMPTY(&x->wanted) && TAILQ_EMPTY(&x->incoming)) {
        x->history = history;
        vote(x, false, activity);
    }
    pthread_mutex_unlock(&x->lock);
}

uint64_t hd_exchange_wait(hd_error *e, struct hd_exchange *x, struct hd_history history,
                          uint64_t number, bool is_cut_short)
{
    pthread_mutex_lock(&x->lock);
    x->history = history;
    x->number = number;
    if (!(x->is_waiting = x->state == HD_OPEN))
        hd_fail(e, HD_ERR_STATE, "MPI has ended; call hd_wait before MPI_Finalize");
    else if (x->fault.code && is_cut_short)
        hd_messages_cancel(x, x->epoch, &x->fault);
    for (struct hd_spin spin = {0}; x->is_waiting;) {
        hd_exchange_pump(x);
        if (!x->is_waiting)
            break;
        pthread_mutex_unlock(&x->lock);
        if (!hd_spin(&spin, SPIN)) {
            uint64_t nap = LEAST_NAP + (hd_trace_now() - spin.start) / NAP_SHARE;
            nanosleep(&(struct timespec){0, nap < MOST_NAP ? (long)nap : MOST_NAP}, NULL);
            spin.turns = UINT_MAX; /* so that the next turn looks at the clock */
        }
        pthread_mutex_lock(&x->lock);
    }
    if (x->outcome.code)
        hd_fail(e, x->outcome.code, "%s", x->outcome.message);
    number = x->number;
    pthread_mutex_unlock(&x->lock);
    return number;
}
