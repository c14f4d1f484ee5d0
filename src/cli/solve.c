/* heddle solve: becomes heddle-solve, so that no other command loads the sparse library; or
 * under a launcher heddle-solve-mpi, so that nothing else loads MPI. */
#include <libgen.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/cli.h"

/* By what Open MPI, MPICH's Hydra, and Slurm with PMI or PMIx tell each rank. */
static bool is_one_of_several_ranks(void)
{
    const char *size = getenv("OMPI_COMM_WORLD_SIZE") ?: getenv("PMI_SIZE");
    return size ? strtol(size, NULL, 10) > 1 : getenv("PMIX_RANK") != NULL;
}

static int run(int argc, char **argv)
{
    (void)argc;
    char *self = realpath("/proc/self/exe", NULL);
    if (!self)
        hd_cli_fail("cannot find this program's folder: %m");
    bool ranks = is_one_of_several_ranks();
    if (ranks && !HD_MPI)
        hd_cli_fail("this is one of several ranks, but this build of Heddle leaves out MPI "
                    "(HEDDLE_MPI=OFF); run it without a launcher");
    argv[0] = hd_cli_format("%s/heddle-solve%s", dirname(self), ranks ? "-mpi" : "");
    execv(argv[0], argv);
    hd_cli_fail("cannot start '%s': %m", argv[0]);
}

const struct hd_command hd_solve_command = {
    .name = "solve",
    .summary = "solve a sparse linear system",
    .run = run,
};
