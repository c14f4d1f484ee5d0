/* Matrices and solvers across ranks. */
#ifndef HEDDLE_MPI_SPARSE_H
#define HEDDLE_MPI_SPARSE_H

#include <heddle/mpi/base.h>
#include <heddle/sparse.h>

#endif
