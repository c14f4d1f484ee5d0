/* The ranks that share a matrix. This is all that passes between libheddle-sparse, which has the
 * algorithms, and libheddle-mpi, which has the messages. It is private: the two libraries are
 * always of one release.
 *
 * A rank whose error is set skips work, and so would leave the others waiting. Instead, any call
 * below that is given a set error makes the team fail. That ends every wait of the others, gives
 * all ranks the same error, and makes all further calls fail at once until the scope is left. So
 * between hd_team_enter and hd_team_leave, code may skip anything after an error. */
#ifndef HD_SPARSE_RANKS_TEAM_H
#define HD_SPARSE_RANKS_TEAM_H

#include "sparse/sparse.h"

typedef struct hd_team hd_team;

struct hd_message {
    int peer;
    void *data;
    size_t bytes;
};

/* Each call is collective. An exchange ends before any other call; a sum may last through them. */
struct hd_team_calls {
    /* Fails on every rank if any has failed. */
    void (*agree)(hd_error *e, hd_team *team);

    /* In place. The values must last until the sum is finished, or `e` is set. */
    void (*start_sum)(hd_error *e, hd_team *team, size_t count, double *values);
    void (*finish_sum)(hd_error *e, hd_team *team);
    void (*most)(hd_error *e, hd_team *team, size_t count, double *values);

    /* Rank p's values[q] becomes rank q's values[p]. */
    void (*swap)(hd_error *e, hd_team *team, int64_t *values);

    /* Both ends know each message's size. One that is started must be finished, even with `e` set.
     */
    void (*start_exchange)(hd_error *e, hd_team *team, size_t sends, const struct hd_message *out,
                           size_t receives, const struct hd_message *in);
    void (*finish_exchange)(hd_error *e, hd_team *team);
};

/* An object, and the first member of libheddle-mpi's own. */
struct hd_team {
    hd_object_head head;
    const struct hd_team_calls *calls;
    int rank, size;
    unsigned neighbours; /* ranks on this machine, with this one */
    unsigned threads;    /* this rank's share of the cores */
    uint64_t traffic[HD_REDUCTIONS + 1];

    unsigned depth;        /* of scopes */
    unsigned failed_depth; /* that of the scope which has failed, if `failure` is set */
    hd_error failure;
};

/* Gives each node one of so many parts. A node's neighbours are to[start[i]] to before
 * to[start[i + 1]]. */
typedef void hd_partitioner(hd_error *e, int32_t nodes, const int64_t *start, const int32_t *to,
                            int parts, int32_t *part);

/* What hd_matrix_from_csr_mpi and hd_matrix_load_mpi do. `metis` may be NULL. */
HD_API hd_matrix *hd_private_matrix_from_rows(hd_error *e, hd_team *team, hd_type type, size_t rows,
                                              const int64_t *row_start, const int64_t *column,
                                              const void *value);
HD_API hd_matrix *hd_private_matrix_load(hd_error *e, hd_team *team, const char *path, hd_type type,
                                         const char *settings, hd_partitioner *metis,
                                         hd_vector **b);

/* The rest is libheddle-sparse's own. A NULL team is one process alone, unless a call says "with a
 * team". */

static inline int hd_team_rank(const hd_team *team)
{
    return team ? team->rank : 0;
}

/* A scope begins on each rank by itself, and its end is collective: all then have the same error,
 * or none. A scope whose error is not the caller's may be entered only after a collective call with
 * the caller's. */
void hd_team_enter(hd_team *team);
void hd_team_leave(hd_error *e, hd_team *team);

/* Enters the scope of a public call. If the caller's error is set already, it instead fails the
 * others' call, keeps that error, and returns false. */
bool hd_team_begin(const hd_error *e, hd_team *team);

/* Returns whether no rank has failed. */
bool hd_team_agree(hd_error *e, hd_team *team);

void hd_team_sums(hd_error *e, hd_team *team, size_t count, double *values);
double hd_team_sum(hd_error *e, hd_team *team, double value);
double hd_team_most(hd_error *e, hd_team *team, double value);
bool hd_team_any(hd_error *e, hd_team *team, bool value);
bool hd_team_same(hd_error *e, hd_team *team, double value);

/* With a team. Runs of indices: rank p has those from runs[p] to before runs[p + 1]. To be freed.
 */
int64_t *hd_team_runs(hd_error *e, hd_team *team, size_t own);
int hd_runs_owner(const hd_team *team, const int64_t *runs, int64_t index);

/* With a team. Sends counts[p] of the items to each rank p in turn, and returns those that come, by
 * their senders' order; to be freed. `counts` gets how many came from each, and one more item:
 * their number in all. */
void *hd_team_post(hd_error *e, hd_team *team, const void *items, size_t size, int64_t *counts);

/* Zeros for that, to be freed. */
int64_t *hd_team_counts(hd_error *e, const hd_team *team);

#endif
