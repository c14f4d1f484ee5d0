/* How ranks come out of a failure together. Every collective operation begins with a sum of one
 * fixed form, which carries a count of failures. So a rank that has failed can join whichever one
 * the others have reached, without knowing which that is. It also sends each an alarm, for those
 * that wait for a message instead; they withdraw their receives and join the sum. After a sum that
 * shows a failure, all ranks take in the messages still under way, and choose one error. */
#include "mpi/sparse/team.h"

#include "base/trace.h"
#include "mpi/machine.h"

#include <limits.h>
#include <time.h>

enum { DATA, ALARM };                                 /* tags */
enum { FAILURES, SIGN, SQUARE, HEAD, ROUND = 40 };    /* the fixed form, in doubles */
enum { PIECE = 4 << 20, SIGNS = 4093 };               /* the longest message; a prime */
enum { SPIN = 50000, DOZE = 20000000, NAP = 100000 }; /* in nanoseconds */

struct tally {
    int64_t sent, received;
};

struct team {
    hd_team base;
    MPI_Comm comm;
    bool crowded; /* ranks share cores, so that spinning would hold up the one waited for */

    /* The sum under way */
    MPI_Request round_request;
    double round[ROUND], *values;
    size_t count;
    unsigned exchanges; /* since the last one */

    /* The exchange under way: first its receives */
    MPI_Request *requests;
    int *peers;
    size_t receives, posted, room;

    /* What recovery needs is there beforehand, since the failure may be a lack of memory. */
    struct tally *tallies; /* of messages, by rank */
    MPI_Request *alarms;
    int64_t *due;
    void *bin;
};

/* Returns false if `listens` and an alarm came first. */
static bool await(const struct team *t, size_t count, MPI_Request *requests, bool listens)
{
    /* GCC takes MPICH's constant for an array that is too short. */
    MPI_Status *volatile no_statuses = MPI_STATUSES_IGNORE;
    for (uint64_t start = 0;;) {
        int done, alarmed = 0;
        MPI_Testall((int)count, requests, &done, no_statuses);
        if (done)
            return true;
        uint64_t now = hd_trace_now();
        start = start ?: now;
        if (now - start < SPIN && !t->crowded)
            continue;
        if (listens)
            MPI_Iprobe(MPI_ANY_SOURCE, ALARM, t->comm, &alarmed, MPI_STATUS_IGNORE);
        if (alarmed)
            return false;
        if (now - start < (t->crowded ? 2 * NAP : DOZE))
            sched_yield();
        else
            nanosleep(&(struct timespec){.tv_nsec = NAP}, NULL);
    }
}

/* Rounds */

/* The sign stands for what led here. It is the same on all ranks if the sum of its squares is the
 * least that the sum allows. */
static void start_round(struct team *t, bool failed, size_t count, double *values)
{
    double sign = (double)((61 * (size_t)t->exchanges + count) % SIGNS);
    memset(t->round, 0, sizeof t->round);
    t->round[FAILURES] = failed;
    t->round[SIGN] = sign;
    t->round[SQUARE] = sign * sign;
    if (values)
        memcpy(t->round + HEAD, values,
               (count < ROUND - HEAD ? count : ROUND - HEAD) * sizeof *values);
    t->values = values;
    t->count = count;
    t->exchanges = 0;
    t->base.traffic[HD_REDUCTIONS]++;
    MPI_Iallreduce(MPI_IN_PLACE, t->round, ROUND, MPI_DOUBLE, MPI_SUM, t->comm, &t->round_request);
}

/* Returns whether all is well, which every rank finds alike. */
static bool end_round(struct team *t)
{
    await(t, 1, &t->round_request, false);
    return !t->round[FAILURES] &&
           t->round[SIGN] * t->round[SIGN] == t->base.size * t->round[SQUARE];
}

/* Failure */

static void withdraw_receives(struct team *t)
{
    for (size_t i = 0; i < t->receives; i++) {
        MPI_Status status;
        int cancelled;
        if (t->requests[i] == MPI_REQUEST_NULL)
            continue;
        MPI_Cancel(&t->requests[i]);
        MPI_Wait(&t->requests[i], &status);
        MPI_Test_cancelled(&status, &cancelled);
        t->tallies[t->peers[i]].received -= cancelled;
    }
}

static void drain(struct team *t)
{
    for (int p = 0; p < t->base.size; p++)
        t->due[p] = t->tallies[p].sent;
    MPI_Alltoall(MPI_IN_PLACE, 1, MPI_INT64_T, t->due, 1, MPI_INT64_T, t->comm);
    for (int p = 0; p < t->base.size; p++)
        for (; t->tallies[p].received < t->due[p]; t->tallies[p].received++)
            MPI_Recv(t->bin, PIECE, MPI_BYTE, p, MPI_ANY_TAG, t->comm, MPI_STATUS_IGNORE);
    await(t, t->posted, t->requests, false);
    await(t, t->base.size, t->alarms, false);
    t->receives = t->posted = 0;
}

/* That of the lowest rank that has one. It names the rank unless all have the same. */
static void choose_error(const hd_error *e, struct team *t)
{
    hd_team *team = &t->base;
    int least[] = {e->code ? team->rank : INT_MAX, (int)team->depth};
    MPI_Allreduce(MPI_IN_PLACE, least, 2, MPI_INT, MPI_MIN, t->comm);
    team->failed_depth = least[1];
    if (least[0] == INT_MAX) {
        hd_fail(&team->failure, HD_ERR_STATE,
                "the ranks are out of step; each must make the same collective calls on a matrix "
                "and its solvers, in the same order");
        return;
    }
    hd_error first = *e;
    MPI_Bcast(&first, sizeof first, MPI_BYTE, least[0], t->comm);
    int same = e->code == first.code && !strcmp(e->message, first.message);
    MPI_Allreduce(MPI_IN_PLACE, &same, 1, MPI_INT, MPI_LAND, t->comm);
    if (same)
        team->failure = first;
    else
        hd_fail(&team->failure, first.code, "on rank %d: %s", least[0], first.message);
}

/* After a round that was not well. */
static void recover(hd_error *e, struct team *t)
{
    withdraw_receives(t);
    drain(t);
    choose_error(e, t);
    *e = t->base.failure;
}

/* For a rank that has failed, or has heard an alarm. */
static void give_up(hd_error *e, struct team *t)
{
    for (int p = 0; e->code && p < t->base.size; p++)
        if (p != t->base.rank) {
            MPI_Isend(NULL, 0, MPI_BYTE, p, ALARM, t->comm, &t->alarms[p]);
            t->tallies[p].sent++;
        }
    if (t->round_request == MPI_REQUEST_NULL || end_round(t)) {
        start_round(t, true, 0, NULL);
        end_round(t);
    }
    recover(e, t);
}

/* How every call begins. */
static bool may_go_on(hd_error *e, struct team *t)
{
    hd_communicator_check(&t->base.failure);
    if (t->base.failure.code)
        *e = t->base.failure;
    else if (e->code)
        give_up(e, t);
    return !e->code;
}

/* Collective operations */

static void finish_sum(hd_error *e, hd_team *team)
{
    struct team *t = (struct team *)team;
    if (!may_go_on(e, t) || t->round_request == MPI_REQUEST_NULL)
        return;
    if (!end_round(t)) {
        recover(e, t);
    } else if (t->values) {
        size_t carried = t->count < ROUND - HEAD ? t->count : ROUND - HEAD;
        memcpy(t->values, t->round + HEAD, carried * sizeof *t->values);
    }
}

/* Once it returns true, every rank is at this call, and none has failed. */
static bool meet(hd_error *e, struct team *t, size_t sign)
{
    finish_sum(e, &t->base);
    if (!e->code)
        start_round(t, false, sign, NULL);
    finish_sum(e, &t->base);
    return !e->code;
}

static void agree(hd_error *e, hd_team *team)
{
    meet(e, (struct team *)team, 0);
}

static void reduce(hd_error *e, struct team *t, size_t count, double *values, MPI_Op how)
{
    if (!meet(e, t, ROUND + count))
        return;
    t->base.traffic[HD_REDUCTIONS]++;
    MPI_Allreduce(MPI_IN_PLACE, values, (int)count, MPI_DOUBLE, how, t->comm);
}

static void start_sum(hd_error *e, hd_team *team, size_t count, double *values)
{
    struct team *t = (struct team *)team;
    if (count > ROUND - HEAD) {
        reduce(e, t, count, values, MPI_SUM);
        return;
    }
    finish_sum(e, team);
    if (!e->code)
        start_round(t, false, count, values);
}

static void most(hd_error *e, hd_team *team, size_t count, double *values)
{
    reduce(e, (struct team *)team, count, values, MPI_MAX);
}

static void swap(hd_error *e, hd_team *team, int64_t *values)
{
    struct team *t = (struct team *)team;
    if (!meet(e, t, ROUND))
        return;
    team->traffic[HD_REDUCTIONS]++;
    MPI_Alltoall(MPI_IN_PLACE, 1, MPI_INT64_T, values, 1, MPI_INT64_T, t->comm);
}

/* Exchanges */

static size_t count_pieces(size_t count, const struct hd_message *messages)
{
    size_t pieces = 0;
    for (size_t i = 0; i < count; i++)
        pieces += (messages[i].bytes + PIECE - 1) / PIECE;
    return pieces;
}

static void make_room(hd_error *e, struct team *t, size_t requests)
{
    if (requests <= t->room)
        return;
    free((void *)t->requests);
    free(t->peers);
    t->requests = hd_allocate(e, requests, sizeof(MPI_Request));
    t->peers = hd_allocate(e, requests, sizeof *t->peers);
    t->room = e->code ? 0 : requests;
}

static void post(struct team *t, const struct hd_message *m, bool sends)
{
    for (size_t at = 0; at < m->bytes; at += PIECE, t->posted++) {
        int bytes = m->bytes - at < PIECE ? (int)(m->bytes - at) : PIECE;
        char *data = (char *)m->data + at;
        t->peers[t->posted] = m->peer;
        ++*(sends ? &t->tallies[m->peer].sent : &t->tallies[m->peer].received);
        if (sends)
            MPI_Isend(data, bytes, MPI_BYTE, m->peer, DATA, t->comm, &t->requests[t->posted]);
        else
            MPI_Irecv(data, bytes, MPI_BYTE, m->peer, DATA, t->comm, &t->requests[t->posted]);
    }
    if (sends && m->bytes && m->peer != t->base.rank) {
        t->base.traffic[HD_MESSAGES_SENT] += count_pieces(1, m);
        t->base.traffic[HD_BYTES_SENT] += m->bytes;
    }
}

static void start_exchange(hd_error *e, hd_team *team, size_t sends, const struct hd_message *out,
                           size_t receives, const struct hd_message *in)
{
    struct team *t = (struct team *)team;
    if (!e->code)
        make_room(e, t, count_pieces(sends, out) + count_pieces(receives, in));
    if (!may_go_on(e, t))
        return;
    t->exchanges++;
    for (size_t i = 0; i < receives; i++)
        post(t, &in[i], false);
    t->receives = t->posted;
    for (size_t i = 0; i < sends; i++)
        post(t, &out[i], true);
}

static void finish_exchange(hd_error *e, hd_team *team)
{
    struct team *t = (struct team *)team;
    if (may_go_on(e, t) && t->posted && !await(t, t->posted, t->requests, true))
        give_up(e, t);
    t->receives = t->posted = 0;
}

/* Making one */

static void destroy(void *object)
{
    struct team *t = object;
    hd_communicator_free(&t->comm);
    void *held[] = {(void *)t->requests, t->peers, t->tallies, (void *)t->alarms, t->due, t->bin};
    for (size_t i = 0; i < HD_COUNT(held); i++)
        free(held[i]);
}

hd_team *hd_team_new(hd_error *e, MPI_Comm comm)
{
    static const hd_class kind = {"team of ranks", sizeof(struct team), destroy};
    static const struct hd_team_calls calls = {agree, start_sum,      finish_sum,     most,
                                               swap,  start_exchange, finish_exchange};
    MPI_Comm own = hd_communicator_duplicate(e, comm);
    if (own == MPI_COMM_NULL)
        return NULL;
    struct hd_share share = hd_machine_share(e, own);
    if (e->code) {
        hd_communicator_free(&own);
        return NULL;
    }
    struct team *t = hd_object_create(e, &kind);
    if (!t) {
        hd_communicator_agree(e, own);
        hd_communicator_free(&own);
        return NULL;
    }
    t->base.calls = &calls;
    t->comm = own;
    t->round_request = MPI_REQUEST_NULL;
    MPI_Comm_rank(own, &t->base.rank);
    MPI_Comm_size(own, &t->base.size);
    t->tallies = hd_allocate(e, t->base.size, sizeof *t->tallies);
    t->alarms = hd_allocate(e, t->base.size, sizeof(MPI_Request));
    t->due = hd_allocate(e, t->base.size, sizeof *t->due);
    t->bin = hd_allocate(e, PIECE, 1);
    if (!hd_communicator_agree(e, own)) {
        hd_release(t);
        return NULL;
    }
    for (int p = 0; p < t->base.size; p++)
        t->alarms[p] = MPI_REQUEST_NULL;
    t->crowded = share.is_crowded;
    t->base.neighbours = share.ranks;
    t->base.threads = share.own.threads;
    return &t->base;
}
