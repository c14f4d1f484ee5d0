/* Which rank gets which rows of a matrix that is read from a file. */
#ifndef HD_SPARSE_RANKS_PARTITION_H
#define HD_SPARSE_RANKS_PARTITION_H

#include "sparse/matrix/csr.h"
#include "sparse/ranks/team.h"

/* Nearly equal runs, which split no node that multigrid could find; to be freed. */
int64_t *hd_runs_even(hd_error *e, const hd_team *team, int64_t rows);

/* Returns the old number of each row, to be freed, in an order in which few entries join the runs.
 * `counts` gets their lengths. Without `metis` they are equal, and the order is by distance from
 * one end of the graph. */
int32_t *hd_partition(hd_error *e, const struct hd_csr *a, hd_partitioner *metis, int ranks,
                      int64_t *counts);

#endif
