/* The sparse library's team, over MPI. */
#ifndef HD_MPI_SPARSE_TEAM_H
#define HD_MPI_SPARSE_TEAM_H

#include "mpi/communicator.h"
#include "sparse/ranks/team.h"

/* Collective, even if `e` is set. It fails on all ranks or on none. */
hd_team *hd_team_new(hd_error *e, MPI_Comm comm);

#endif
