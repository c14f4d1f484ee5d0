/* mpirun ranks strong|weak SIDE boxes|slabs [SETTINGS]: solves Poisson's equation with b =
 * 1, and prints one row of `scaling`'s table. The grid has that side in all, or on each rank. */
#include <heddle/mpi.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { ROUNDS = 3, COUNTS = HD_REDUCTIONS + 1 };

/* Each rank has a box, and numbers its points together. */
struct grid {
    int boxes[3];
    int64_t points[3];
};

static int64_t edge(const struct grid *g, int axis, int64_t box)
{
    return (g->points[axis] * box + g->boxes[axis] - 1) / g->boxes[axis];
}

static int64_t number_of(const struct grid *g, const int64_t *at)
{
    int64_t before = 0, within = 0, section = 1, layer = g->points[0] * g->points[1] * g->points[2];
    for (int axis = 3; axis-- > 0;) {
        int64_t box = at[axis] * g->boxes[axis] / g->points[axis], low = edge(g, axis, box);
        int64_t width = edge(g, axis, box + 1) - low;
        layer /= g->points[axis];
        before += low * layer * section;
        section *= width;
        within = within * width + at[axis] - low;
    }
    return before + within;
}

static hd_matrix *poisson(hd_error *e, const struct grid *g, int rank)
{
    int64_t low[3], width[3], rows = 1, count = 0;
    for (int axis = 0; axis < 3; rank /= g->boxes[axis++]) {
        low[axis] = edge(g, axis, rank % g->boxes[axis]);
        rows *= width[axis] = edge(g, axis, rank % g->boxes[axis] + 1) - low[axis];
    }
    int64_t *start = calloc(rows + 1, sizeof *start),
            *column = calloc(7 * rows + 1, sizeof *column);
    double *value = calloc(7 * rows + 1, sizeof *value);
    if (!start || !column || !value) {
        hd_fail(e, HD_ERR_MEMORY, "out of memory");
        rows = 0;
    }
    int64_t first = rows ? number_of(g, low) : 0, strides[] = {1, width[0], width[0] * width[1]};
    for (int64_t i = 0; i < rows; start[++i] = count) {
        int64_t point[] = {i % width[0], i / width[0] % width[1], i / strides[2]};
        for (int step = -3; step <= 3; step++) {
            int64_t at[] = {low[0] + point[0], low[1] + point[1], low[2] + point[2]};
            int axis = step ? abs(step) - 1 : 0, sign = (step > 0) - (step < 0);
            at[axis] += sign;
            if (at[axis] < 0 || at[axis] >= g->points[axis])
                continue;
            bool own = at[axis] >= low[axis] && at[axis] < low[axis] + width[axis];
            int64_t j = own ? first + i + sign * strides[axis] : number_of(g, at), k = count++;
            for (; k > start[i] && column[k - 1] > j; k--) {
                column[k] = column[k - 1];
                value[k] = value[k - 1];
            }
            column[k] = j;
            value[k] = step ? -1 : 6;
        }
    }
    hd_matrix *a = hd_matrix_from_csr_mpi(e, MPI_COMM_WORLD, HD_F64, rows, start, column, value);
    free(start);
    free(column);
    free(value);
    return a;
}

struct phase {
    double seconds, traffic[COUNTS];
};

/* Adds the present readings, times a sign. */
static void read_meters(struct phase *phase, const hd_matrix *a, double sign)
{
    MPI_Barrier(MPI_COMM_WORLD);
    phase->seconds += sign * MPI_Wtime();
    for (int what = 0; what < COUNTS; what++)
        phase->traffic[what] += sign * (double)hd_matrix_traffic(a, what);
}

struct result {
    struct phase setup, solve;
    double iterations, mebibytes;
};

static struct result run(hd_error *e, const hd_matrix *a, const char *settings)
{
    struct result r = {0};
    hd_vector *b = hd_vector_new(e, HD_F64, hd_matrix_rows(a), NULL);
    hd_vector *x = hd_vector_new(e, HD_F64, hd_matrix_rows(a), NULL);
    hd_vector_fill(e, b, hd_real(1));
    hd_solver *solver = hd_solver_new(e, a, settings);
    read_meters(&r.setup, a, -1);
    hd_solver_prepare(e, solver);
    read_meters(&r.setup, a, 1);
    read_meters(&r.solve, a, -1);
    hd_solver_solve(e, solver, b, x);
    read_meters(&r.solve, a, 1);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    r.mebibytes = (double)usage.ru_maxrss / 1024;
    r.iterations = (double)hd_solver_iterations(solver);
    MPI_Allreduce(MPI_IN_PLACE, &r, sizeof r / sizeof(double), MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    hd_release(solver);
    hd_release(b);
    hd_release(x);
    return r;
}

int main(int argc, char **argv)
{
    int rank, ranks, level;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    long side = argc > 3 ? strtol(argv[2], NULL, 10) : 0;
    if (side < 1) {
        fputs("Usage: ranks strong|weak SIDE boxes|slabs [SETTINGS]\n", stderr);
        MPI_Abort(MPI_COMM_WORLD, 2);
    }
    int counts[3] = {0, !strcmp(argv[3], "slabs"), !strcmp(argv[3], "slabs")};
    MPI_Dims_create(ranks, 3, counts);
    struct grid g = {.boxes = {counts[2], counts[1], counts[0]}};
    for (int axis = 0; axis < 3; axis++)
        g.points[axis] = side * (strcmp(argv[1], "weak") ? 1 : g.boxes[axis]);

    hd_error e = {0};
    hd_matrix *a = poisson(&e, &g, rank);
    const char *settings = argc > 4 ? argv[4] : "method=cg preconditioner=amg";
    /* The peak of memory is the first round's, which nothing has fragmented. */
    struct result best = run(&e, a, settings);
    for (int round = 1; round < ROUNDS; round++) {
        hd_release(a);
        a = poisson(&e, &g, rank);
        struct result r = run(&e, a, settings);
        r.mebibytes = best.mebibytes;
        best =
            r.setup.seconds + r.solve.seconds < best.setup.seconds + best.solve.seconds ? r : best;
    }
    const double *each = best.solve.traffic;
    if (!rank && e.code)
        fprintf(stderr, "%s\n", e.message);
    else if (!rank)
        printf("%d %jd %.0f %.3f %.3f %.0f %.0f %.1f %.0f %.0f %.0f\n", ranks,
               (intmax_t)hd_matrix_global_rows(a), best.iterations, best.setup.seconds,
               best.solve.seconds, each[HD_MESSAGES_SENT] / best.iterations,
               each[HD_BYTES_SENT] / best.iterations / 1024, each[HD_REDUCTIONS] / best.iterations,
               best.setup.traffic[HD_MESSAGES_SENT], best.setup.traffic[HD_REDUCTIONS],
               best.mebibytes);
    hd_release(a);
    MPI_Finalize();
    return e.code != 0;
}
