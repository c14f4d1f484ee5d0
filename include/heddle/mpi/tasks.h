/* Tasks across ranks. Every rank makes the same data, gives it the same owners and submits the same
 * tasks, in the same order. Each task runs on one rank, and the data that it needs is sent there.
 *
 * A rank's memory for data that it does not own may be NULL. Otherwise it receives the copies. */
#ifndef HEDDLE_MPI_TASKS_H
#define HEDDLE_MPI_TASKS_H

#include <heddle/heddle.h>
#include <heddle/mpi/base.h>

/* Collective, and needs MPI_THREAD_MULTIPLE. The settings are those of hd_runtime_new, and:
 *
 * cache=BYTES: the most that a rank keeps of other ranks' data; it may end in k, M, G or T. By
 *     default a quarter of its share of the machine's memory. The least on any rank holds for all.
 *
 * The ranks on one machine divide its cores, for the default of `workers` and for bind=on. hd_wait
 * is collective, and fails on every rank if it fails on any. Releasing the runtime cancels the
 * transfers that are pending, so wait first. */
HD_API hd_runtime *hd_runtime_new_mpi(hd_error *e, MPI_Comm comm, const char *settings);

/* 0 and 1 for a runtime from hd_runtime_new, with which the other calls here work too. */
HD_API int hd_runtime_rank(const hd_runtime *runtime);
HD_API int hd_runtime_rank_count(const hd_runtime *runtime);

/* An option of hd_submit: runs the task on that rank, and sends what it writes to the owners.
 * Without it, a task runs on the owner of the first data that it writes, updates or commutes on;
 * else of the first that it reads; else of the first that it reduces into; else on rank 0.
 * Only that rank calls its callback; on the others, hd_wait_task returns at once. */
#define HD_RANK(rank) hd_arg_option(HD_ARG_RANK, (int64_t)(rank))

/* Rank 0 at first; for a part, the owner of the whole. */
HD_API int hd_data_owner(const hd_data *data);

/* The owner of tile (row, col) when tiles are dealt out in turn over the squarest grid of ranks. */
HD_API int hd_block_cyclic_owner(const hd_runtime *runtime, size_t row, size_t col);

/* The calls below are ordered like tasks, and every rank makes them. Given partitioned data, they
 * apply to each of its parts. */

/* Says whose memory holds the contents. Once they have been used, it is hd_data_migrate. */
HD_API void hd_data_set_owner(hd_error *e, hd_data *data, int rank);

/* Moves the contents to a new owner, or to the same, which then has the only copy. Data without
 * contents arrives as the identity of its reduction, if it has one by then, and else with any. */
HD_API void hd_data_migrate(hd_error *e, hd_data *data, int rank);

/* Migrates the parts of partitioned data to their block-cyclic owners; or, if it is cut along one
 * axis only, to the ranks in turn. hd_data_unpartition brings them back to the whole's owner. */
HD_API void hd_data_scatter(hd_error *e, hd_data *data);

/* Gives a rank a copy: to acquire with HD_READ before the next hd_wait, or to find in the memory
 * that it passed after that wait. It is in the cache, so acquire it before later copies fill that.
 */
enum { HD_EVERY_RANK = -1 };
HD_API void hd_data_gather(hd_error *e, hd_data *data, int rank);

#endif
