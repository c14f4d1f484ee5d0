/* MPI's own header, without the C++ bindings that MPI 3 removed, which need another library. */
#ifndef HEDDLE_MPI_BASE_H
#define HEDDLE_MPI_BASE_H

#ifndef OMPI_SKIP_MPICXX
#define OMPI_SKIP_MPICXX 1
#endif
#ifndef MPICH_SKIP_MPICXX
#define MPICH_SKIP_MPICXX 1
#endif

#include <heddle/base.h>
#include <mpi.h>

#endif
