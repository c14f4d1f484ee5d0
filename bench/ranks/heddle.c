/* A value passed by plain MPI and by Heddle's tasks; what a rank pays for the tasks and handles of
 * another; and a wait with nothing to wait for. Times are in microseconds. */
#include <heddle/mpi.h>
#include <malloc.h>

#include "passing.h"

enum { HANDLES = 1000, TASKS = 1000000, WAITS = 1000 };

static hd_error error;
static hd_runtime *runtime;
static hd_codelet *step;
static hd_data *cells[2];
static int64_t own;
static int rank;

static int64_t by_mpi(int hops)
{
    int64_t before = own, other;
    for (int hop = 1; hop <= hops; hop++)
        if (hop % 2 != rank) {
            MPI_Send(&own, 1, MPI_INT64_T, !rank, 0, MPI_COMM_WORLD);
        } else {
            MPI_Recv(&other, 1, MPI_INT64_T, !rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            own = other + 1;
        }
    return own - before;
}

static void add_one(hd_error *e, const hd_task *task)
{
    *(int64_t *)hd_task_view(e, task, 0).data = *(int64_t *)hd_task_view(e, task, 1).data + 1;
}

static int64_t by_tasks(int hops)
{
    int64_t before = own;
    for (int hop = 1; hop <= hops; hop++)
        hd_submit(&error, step, HD_WRITE(cells[hop % 2]), HD_READ(cells[1 - hop % 2]));
    hd_wait(&error, runtime);
    return own - before;
}

/* Rank 1 owns it all. */
static void time_bystander(hd_error *e)
{
    static int64_t numbers[HANDLES];
    hd_data *data[HANDLES];
    size_t before = mallinfo2().uordblks;
    for (int i = 0; i < HANDLES; i++) {
        data[i] = hd_data_variable(e, runtime, HD_I64, rank ? &numbers[i] : NULL);
        hd_data_set_owner(e, data[i], 1);
    }
    size_t bytes = mallinfo2().uordblks - before;
    double start = now();
    for (int i = 0; i < TASKS; i++)
        hd_submit(e, step, HD_WRITE(data[i % HANDLES]), HD_READ(data[(i + 1) % HANDLES]),
                  HD_READ(data[(i + 7) % HANDLES]));
    double skipped = now();
    hd_wait(e, runtime);
    double ran = now();
    for (int i = 0; i < WAITS; i++)
        hd_wait(e, runtime);
    if (!rank && !e->code)
        printf("skipped %.4g\nlocal %.4g\nwait %.4g\nhandle %zu\n", 1e6 * (skipped - start) / TASKS,
               1e6 * (ran - start) / TASKS, 1e6 * (now() - ran) / WAITS, bytes / HANDLES);
}

/* With an argument it is plain MPI, at its fastest: without threads. */
int main(int argc, char **argv)
{
    int level;
    MPI_Init_thread(&argc, &argv, argc > 1 ? MPI_THREAD_SINGLE : MPI_THREAD_MULTIPLE, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (argc > 1) {
        time_hops("mpi", by_mpi);
        return MPI_Finalize();
    }
    hd_error *e = &error;
    runtime = hd_runtime_new_mpi(e, MPI_COMM_WORLD, "workers=1 devices=none");
    hd_codelet_set_function(e, step = hd_codelet_new(e, runtime, "step"), add_one);
    for (int r = 0; r < 2; r++) {
        cells[r] = hd_data_variable(e, runtime, HD_I64, r == rank ? &own : NULL);
        hd_data_set_owner(e, cells[r], r);
    }
    if (!e->code)
        time_hops("heddle", by_tasks);
    time_bystander(e);
    if (e->code)
        fprintf(stderr, "%s\n", e->message);
    MPI_Finalize();
    return e->code != 0;
}
