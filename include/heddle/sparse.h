/* Heddle's sparse library: matrices, solvers and multigrid, on the host or any OpenCL device.
 * base.h states the rules that every call follows. */
#ifndef HEDDLE_SPARSE_H
#define HEDDLE_SPARSE_H

#include <heddle/heddle.h>
#include <heddle/sparse/eigenpairs.h>
#include <heddle/sparse/files.h>
#include <heddle/sparse/matrix.h>
#include <heddle/sparse/multigrid.h>
#include <heddle/sparse/orderings.h>
#include <heddle/sparse/parts.h>
#include <heddle/sparse/solver.h>
#include <heddle/sparse/vector.h>

#endif
