/* Tasks and sparse solvers across the ranks of MPI. base.h states the rules that every call
 * follows. */
#ifndef HEDDLE_MPI_H
#define HEDDLE_MPI_H

#include <heddle/mpi/sparse.h>
#include <heddle/mpi/tasks.h>

#endif
