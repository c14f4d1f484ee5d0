/* The measure that heddle.c and starpu.c share: two ranks, each of which owns one number and in
 * turn sets it to the other's plus 1. */
#ifndef BENCH_RANKS_PASSING_H
#define BENCH_RANKS_PASSING_H

#include <mpi.h>
#include <stdint.h>
#include <stdio.h>

#include "timing.h"

/* Prints the median microseconds of a hop. `pass` makes an even number of them, the first to rank
 * 1, and returns how much this rank's number has grown. */
static inline void time_hops(const char *name, int64_t (*pass)(int hops))
{
    enum { SAMPLES = 5, MOST_HOPS = 1 << 17 };
    double times[SAMPLES];
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    pass(2);
    for (int sample = 0, hops = 16; sample < SAMPLES;) {
        MPI_Barrier(MPI_COMM_WORLD);
        double start = now();
        if (pass(hops) != hops) {
            fprintf(stderr, "%s gives a wrong result\n", name);
            MPI_Abort(MPI_COMM_WORLD, 1);
        }
        double seconds = now() - start;
        MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
        if (!sample && seconds < 0.1 && hops < MOST_HOPS)
            hops *= 2;
        else
            times[sample++] = 1e6 * seconds / hops;
    }
    if (!rank)
        printf("%s %.4g\n", name, median(times, SAMPLES));
}

#endif
