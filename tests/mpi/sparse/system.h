/* What the tests across ranks share. Every rank builds the whole system, so that each can check an
 * answer by itself. A failed check ends the job. */
#ifndef HD_TESTS_MPI_SPARSE_SYSTEM_H
#define HD_TESTS_MPI_SPARSE_SYSTEM_H

#include <complex.h>
#include <heddle/mpi.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/random.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define check(condition, ...) ((condition) ? (void)0 : give_up(__FILE__, __LINE__, __VA_ARGS__))
__attribute__((format(printf, 3, 4))) _Noreturn void give_up(const char *file, int line,
                                                             const char *format, ...);

/* Checks that every rank has this code and the same message, with those words, and clears it. */
#define check_error(e, code, words) check_error_at(__FILE__, __LINE__, e, code, words)
void check_error_at(const char *file, int line, hd_error *e, int code, const char *words);

extern MPI_Comm comm;
extern int rank, ranks;
extern uint64_t shared_seed; /* the same on all ranks of `comm` */
extern bool delays;          /* messages and reductions start late, at random */

/* Starts MPI on 4 ranks, runs the tests on communicators of each size from `least` on, and ends. */
int run_on_ranks(int least, size_t count, void (*const *tests)(void));

struct system {
    size_t rows;
    int64_t *start, *column;
    double complex *value;
    size_t first, own;         /* this rank's rows */
    const double *coordinates; /* by row, or NULL */
};

/* On a cube's nodes, with `block` unknowns each. A drift makes it unsymmetric, and a twist complex.
 * The rows are split unevenly, and often some rank gets none. */
struct system system_on_grid(size_t side, size_t block, double drift, double twist);
void system_split_evenly(struct system *s, size_t block);
void system_free(struct system *s);

void *values_as(hd_type type, size_t count, const double complex *values); /* to be freed */
hd_matrix *system_matrix(hd_error *e, const struct system *s, hd_type type);

/* Whole vectors, to be freed. */
double complex *random_vector(size_t length, hd_type type);
double complex *system_times(const struct system *s, const double complex *x, bool adjoint);
double complex *joined(const struct system *s, const hd_vector *part);
hd_vector *part_of(hd_error *e, const struct system *s, hd_type type, const double complex *whole);

/* |x - y| / |y|; it frees x. */
double distance(size_t length, double complex *x, const double complex *y);

/* Solves for a random b, checks the residual, and returns the iterations. */
size_t check_solve(const struct system *s, const hd_matrix *a, hd_solver *solver, const char *what);

#endif
