/* What both halves of the library need of a communicator. */
#ifndef HD_MPI_COMMUNICATOR_H
#define HD_MPI_COMMUNICATOR_H

#include <heddle/mpi/base.h>

/* Returns whether MPI is running, and fails if it is not. */
bool hd_communicator_check(hd_error *e);

/* Collective, even if `e` is set. Fails with MPI_COMM_NULL, and without any call of another rank,
 * if MPI is not running or `given` cannot be used. An error of MPI on the duplicate ends the job,
 * as nothing can be agreed after one. */
MPI_Comm hd_communicator_duplicate(hd_error *e, MPI_Comm given);

/* Waits for no other rank. Does nothing with MPI_COMM_NULL, or after MPI_Finalize. */
void hd_communicator_free(MPI_Comm *comm);

/* Collective. If any rank has an error, those that have none get that of the lowest such rank,
 * whom the message names. Returns whether there is none. */
bool hd_communicator_agree(hd_error *e, MPI_Comm comm);

#endif
