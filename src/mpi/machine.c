/* Divides a machine among its ranks. A launcher may have given them the same CPUs, different ones,
 * or sets that overlap. */
#include "mpi/machine.h"

#include <stdlib.h>
#include <unistd.h>

#include "host/support/support.h"
#include "mpi/communicator.h"

enum { MOST_CPUS = 8 * sizeof(struct hd_cpus) };

static const double whole = 0.9999; /* a CPU, despite rounding */

static bool has(const struct hd_cpus *cpus, size_t cpu)
{
    return CPU_ISSET_S(cpu, sizeof *cpus, cpus->sets);
}

static unsigned count_of(const struct hd_cpus *cpus)
{
    return (unsigned)CPU_COUNT_S(sizeof *cpus, cpus->sets);
}

/* Each rank is due an equal part of each CPU that it may use. */
static void add_dues(const struct hd_cpus *allowed, double *due, int count)
{
    for (size_t cpu = 0; cpu < MOST_CPUS; cpu++) {
        int sharers = 0;
        for (int i = 0; i < count; i++)
            sharers += has(&allowed[i], cpu);
        for (int i = 0; sharers && i < count; i++)
            due[i] += has(&allowed[i], cpu) / (double)sharers;
    }
}

/* A CPU goes to the first rank that is due a whole one, which keeps neighbours together, or else to
 * the one that is due most. */
static struct hd_cpus deal(const struct hd_cpus *allowed, double *due, int count, int rank)
{
    struct hd_cpus own = {0};
    for (size_t cpu = 0; cpu < MOST_CPUS; cpu++) {
        int best = -1;
        for (int i = 0; i < count; i++)
            if (has(&allowed[i], cpu) && (best < 0 || (due[best] < whole && due[i] > due[best])))
                best = i;
        if (best >= 0)
            due[best]--;
        if (best == rank)
            CPU_SET_S(cpu, sizeof own, own.sets);
    }
    return own;
}

static long variable(const char *open_mpi, const char *mpich)
{
    return strtol(getenv(open_mpi) ?: getenv(mpich) ?: "-1", NULL, 10);
}

/* A split communicator may lack some of the machine's ranks, which cannot then be asked. But a
 * launcher that has left this rank all of its own CPUs has left them to those too. */
static bool count_launched(const struct hd_cpus *allowed, int *rank, int *count)
{
    long own = variable("OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID");
    long all = variable("OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS");
    struct hd_cpus launchers;
    if (all <= *count || all > count_of(allowed) || own < 0 || own >= all ||
        sched_getaffinity(getppid(), sizeof launchers, launchers.sets) != 0 ||
        !CPU_EQUAL_S(sizeof launchers, launchers.sets, allowed->sets))
        return false;
    *rank = (int)own;
    *count = (int)all;
    return true;
}

struct hd_share hd_machine_share(hd_error *e, MPI_Comm comm)
{
    struct hd_share result = {0};
    struct hd_topology *share = &result.own;
    MPI_Comm machine;
    int rank, count;
    MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &rank);
    MPI_Comm_size(machine, &count);
    hd_topology_read(share);
    bool has_strangers = count_launched(&share->allowed, &rank, &count);
    struct hd_cpus *allowed = hd_allocate(e, (size_t)count, sizeof *allowed);
    double *due = hd_allocate(e, (size_t)count, sizeof *due);
    if (hd_communicator_agree(e, comm)) {
        MPI_Allgather(&share->allowed, sizeof *allowed, MPI_BYTE, allowed, sizeof *allowed,
                      MPI_BYTE, machine);
        for (int i = 0; has_strangers && i < count; i++)
            allowed[i] = share->allowed;
        add_dues(allowed, due, count);
        unsigned quota = hd_cgroup_limits("").cpus / (unsigned)count;
        result.ranks = (unsigned)count;
        result.is_crowded = due[rank] < whole || !quota;
        struct hd_cpus own = deal(allowed, due, count, rank);
        unsigned cpus = count_of(&own);
        if (cpus) /* or there are more ranks than CPUs */
            share->allowed = own;
        if (!*(getenv("HEDDLE_THREADS") ?: ""))
            share->threads = (cpus < quota ? cpus : quota) ?: 1;
        share->memory /= (unsigned)count;
    }
    free(allowed);
    free(due);
    MPI_Comm_free(&machine);
    return result;
}
