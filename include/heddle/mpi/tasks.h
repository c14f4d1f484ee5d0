/* Tasks across ranks. */
#ifndef HEDDLE_MPI_TASKS_H
#define HEDDLE_MPI_TASKS_H

#include <heddle/heddle.h>
#include <heddle/mpi/base.h>

#endif
