/* A value passed by StarPU-MPI's tasks, with one worker on each rank. */
#include <starpu_mpi.h>

#include "passing.h"

static starpu_data_handle_t cells[2];
static int64_t own;

static void add_one(void *buffers[], void *unused)
{
    (void)unused;
    *(int64_t *)STARPU_VARIABLE_GET_PTR(buffers[0]) =
        *(int64_t *)STARPU_VARIABLE_GET_PTR(buffers[1]) + 1;
}

static struct starpu_codelet step = {
    .name = "step", .cpu_funcs = {add_one}, .nbuffers = 2, .modes = {STARPU_W, STARPU_R}};

static int64_t by_tasks(int hops)
{
    int64_t before = own;
    for (int hop = 1; hop <= hops; hop++)
        starpu_mpi_task_insert(MPI_COMM_WORLD, &step, STARPU_W, cells[hop % 2], STARPU_R,
                               cells[1 - hop % 2], 0);
    starpu_task_wait_for_all();
    return own - before;
}

int main(int argc, char **argv)
{
    int level, rank;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    struct starpu_conf conf;
    starpu_conf_init(&conf);
    conf.ncpus = 1;
    conf.ncuda = conf.nopencl = 0;
    if (starpu_mpi_init_conf(&argc, &argv, 0, MPI_COMM_WORLD, &conf) != 0)
        return 1;
    for (int r = 0; r < 2; r++) {
        starpu_variable_data_register(&cells[r], r == rank ? STARPU_MAIN_RAM : -1,
                                      r == rank ? (uintptr_t)&own : 0, sizeof own);
        starpu_mpi_data_register(cells[r], r, r);
    }
    /* Where its MPI thread also runs the tasks, that must have a request open, or it sleeps. */
    starpu_data_handle_t last[2];
    int unused[2] = {0};
    for (int i = 0; i < 2; i++)
        starpu_variable_data_register(&last[i], STARPU_MAIN_RAM, (uintptr_t)&unused[i],
                                      sizeof(int));
    starpu_mpi_irecv_detached(last[0], !rank, 2, MPI_COMM_WORLD, NULL, NULL);
    time_hops("starpu", by_tasks);
    starpu_mpi_isend_detached(last[1], !rank, 2, MPI_COMM_WORLD, NULL, NULL);
    starpu_mpi_wait_for_all(MPI_COMM_WORLD);
    for (int r = 0; r < 2; r++) {
        starpu_data_unregister(cells[r]);
        starpu_data_unregister(last[r]);
    }
    starpu_mpi_shutdown();
    return MPI_Finalize();
}
