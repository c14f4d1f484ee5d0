/* A runtime's traffic with the other ranks. It outlives the runtime until every rank has left and
 * every message has arrived, so that a release waits for nobody and leaves nothing in MPI. */
#ifndef HD_MPI_TASKS_EXCHANGE_H
#define HD_MPI_TASKS_EXCHANGE_H

#include <heddle/mpi/base.h>

#include "tasks/layer.h"

extern const struct hd_internals *hd_inside;

/* An epoch runs from one hd_wait to the next. */
enum { HD_FIRST_EPOCH = 1 };

/* Of the epoch so far. */
struct hd_history {
    uint64_t hash, tasks;
};

/* The two ends of a transfer, and their operands. The key is the history's hash at that point, so
 * ranks whose submissions differ take nothing from one another. There may be no data. */
extern const hd_codelet hd_sender, hd_receiver;
enum {
    HD_TRANSFER_KEY,
    HD_TRANSFER_PEER,
    HD_TRANSFER_EPOCH,
    HD_TRANSFER_DROPS_SPOILT,
    HD_TRANSFER_DATA
};

struct hd_exchange;

/* It uses and owns the communicator only once every rank has succeeded and opens it. */
struct hd_exchange *hd_exchange_new(hd_error *e, hd_runtime *runtime, MPI_Comm comm);
void hd_exchange_open(struct hd_exchange *x);

/* Cancels this rank's transfers from now on, and tells the others. */
void hd_exchange_leave(struct hd_exchange *x);

/* Ends the runtime's use. Accepts NULL. */
void hd_exchange_drop(struct hd_exchange *x);

/* As in struct hd_layer. */
bool hd_exchange_start(hd_error *e, struct hd_exchange *x, hd_task *task);
bool hd_exchange_poll(struct hd_exchange *x, struct hd_worker *worker);
void hd_exchange_stalled(struct hd_exchange *x, struct hd_history history, uint64_t transfers,
                         uint64_t activity);

/* Makes the epoch end in this error on every rank, if it is one and the first. */
void hd_exchange_confess(struct hd_exchange *x, const hd_error *e);

/* Collective, once this rank's tasks have ended, or cannot for a fault that it has confessed.
 * Returns the greatest `number` of any rank. */
uint64_t hd_exchange_wait(hd_error *e, struct hd_exchange *x, struct hd_history history,
                          uint64_t number, bool is_cut_short);

#endif
