/* heddle-solve-mpi is a rank. Any may exit at any time with a message. It then meets the others,
 * and all end with the status of the lowest rank that is leaving, which alone shows its message. */
#include <heddle/mpi/sparse.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/solve/solve.h"

static int rank;
static bool ended;
static FILE *terminal; /* the real stderr, where `held` stands in for it */
static char held[4096];

/* Returns false, having ended MPI and set the status, if any rank is leaving. */
static bool meet(bool leaving, int *status)
{
    int first;
    MPI_Allreduce(&(int){leaving ? rank : INT_MAX}, &first, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    if (first == INT_MAX)
        return true;
    if (rank && rank == first && *held)
        fprintf(terminal, "on rank %d: %s", rank, held);
    fflush(NULL);
    MPI_Bcast(status, 1, MPI_INT, first, MPI_COMM_WORLD);
    MPI_Finalize();
    ended = true;
    return false;
}

static void leave(int status, void *unused)
{
    (void)unused;
    int own = status;
    if (!ended)
        meet(true, &status);
    if (status != own)
        _Exit(status);
}

void hd_solve_start(struct hd_solve_job *job)
{
    int level;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &job->ranks);
    job->rank = rank;
    on_exit(leave, NULL);
    terminal = stderr;
    if (!rank)
        return;
    stderr = fmemopen(held, sizeof held - 1, "w") ?: terminal;
    setvbuf(stderr, NULL, _IONBF, 0);
    stdout = fopen("/dev/null", "we") ?: stdout;
}

size_t hd_solve_sum(size_t value)
{
    int status = 0;
    if (!meet(false, &status))
        exit(status);
    uint64_t sum = value;
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    return sum;
}

hd_matrix *hd_solve_read(hd_error *e, const struct hd_solve_job *job, hd_vector **b)
{
    char settings[32];
    snprintf(settings, sizeof settings, "partition=%s", job->partition ?: "auto");
    return hd_matrix_load_mpi(e, MPI_COMM_WORLD, job->matrix, HD_AS_STORED, settings, b);
}

/* The column that a point reaches from a row, or -1 outside the grid. */
static int64_t reach(const struct hd_solve_stencil *s, size_t row, size_t point)
{
    size_t column = 0;
    for (size_t axis = 0, stride = 1; axis < s->dimensions; axis++, stride *= s->side) {
        size_t at = row / stride % s->side + s->offset[point * s->dimensions + axis];
        if (at >= s->side)
            return -1;
        column += at * stride;
    }
    return (int64_t)column;
}

hd_matrix *hd_solve_generate(hd_error *e, const struct hd_solve_job *job,
                             const struct hd_solve_stencil *s)
{
    if (job->partition && !strcmp(job->partition, "metis"))
        hd_cli_refuse("--partition metis is for files; a grid is split into equal runs of rows");
    size_t all = s->side * s->side * (s->dimensions == 3 ? s->side : 1);
    size_t first = all * rank / job->ranks, rows = all * (rank + 1) / job->ranks - first;
    size_t size = hd_type_size(s->type), count = 0;
    int64_t *start = hd_cli_allocate(rows + 1, sizeof *start);
    int64_t *column = hd_cli_allocate(rows * s->points, sizeof *column);
    char *value = hd_cli_allocate(rows * s->points, size);
    for (size_t i = 0; i < rows; start[++i] = (int64_t)count)
        for (size_t point = 0; point < s->points; point++)
            if ((column[count] = reach(s, first + i, point)) >= 0)
                memcpy(value + count++ * size, (const char *)s->weight + point * size, size);
    hd_solve_sum(0);
    hd_matrix *a = hd_matrix_from_csr_mpi(e, MPI_COMM_WORLD, s->type, rows, start, column, value);
    free(start);
    free(column);
    free(value);
    return a;
}
