/* Tiled Cholesky on block-cyclic tiles. One rank uses a runtime without MPI, as the yardstick.
 * Usage: cholesky ORDER TILE SAMPLES SETTINGS
 * Prints the median seconds, and the most that any rank had for one factorisation of: messages
 * sent, bytes sent, bytes of its own tiles, bytes of copies, and resident bytes. */
#include <heddle/mpi.h>
#include <math.h>
#include <sys/resource.h>

#include "timing.h"

/* Fortran's, with the lengths of its strings. */
void dpotrf_(const char *, const int *, double *, const int *, int *, size_t);
void dtrsm_(const char *, const char *, const char *, const char *, const int *, const int *,
            const double *, const double *, const int *, double *, const int *, size_t, size_t,
            size_t, size_t);
void dsyrk_(const char *, const char *, const int *, const int *, const double *, const double *,
            const int *, const double *, double *, const int *, size_t, size_t);
void dgemm_(const char *, const char *, const int *, const int *, const int *, const double *,
            const double *, const int *, const double *, const int *, const double *, double *,
            const int *, size_t, size_t);

enum { POTRF, TRSM, SYRK, GEMM, KINDS, MOST_SAMPLES = 99 };

static const double one = 1, minus_one = -1;
static int order, n, count; /* n is a tile's order, and `count` the tiles in a column */
static hd_error error;
static hd_codelet *codelets[KINDS];
static struct tile {
    hd_data *data;
    double *memory; /* NULL unless it is this rank's */
    int row, col;
} *tiles, *tiles_end;

static void run_blas(hd_error *e, const hd_task *task)
{
    double *x[3] = {0};
    size_t last = hd_task_count(task) - 1;
    for (size_t i = 0; i < last; i++)
        x[i] = hd_task_view(e, task, i).data;
    int64_t kind = hd_task_int(e, task, last);
    int info = 0;
    if (kind == POTRF)
        dpotrf_("L", &n, x[0], &n, &info, 1);
    else if (kind == TRSM)
        dtrsm_("R", "L", "T", "N", &n, &n, &one, x[1], &n, x[0], &n, 1, 1, 1, 1);
    else if (kind == SYRK)
        dsyrk_("L", "N", &n, &n, &minus_one, x[1], &n, &one, x[0], &n, 1, 1);
    else
        dgemm_("N", "T", &n, &n, &n, &minus_one, x[1], &n, x[2], &n, &one, x[0], &n, 1, 1);
    if (info)
        hd_fail(e, 1, "the matrix is not positive definite");
}

static hd_data *at(int row, int col)
{
    return tiles[(size_t)row * (size_t)(row + 1) / 2 + (size_t)col].data;
}

/* The further left a tile is, the sooner others need it. */
static void factor(hd_error *e)
{
    for (int k = 0; k < count; k++) {
        hd_submit(e, codelets[POTRF], HD_UPDATE(at(k, k)), POTRF, HD_PRIORITY(3));
        for (int i = k + 1; i < count; i++)
            hd_submit(e, codelets[TRSM], HD_UPDATE(at(i, k)), HD_READ(at(k, k)), TRSM,
                      HD_PRIORITY(2));
        for (int j = k + 1; j < count; j++) {
            hd_arg priority = HD_PRIORITY(j == k + 1 ? 1 : -k);
            hd_submit(e, codelets[SYRK], HD_UPDATE(at(j, j)), HD_READ(at(j, k)), SYRK, priority);
            for (int i = j + 1; i < count; i++)
                hd_submit(e, codelets[GEMM], HD_UPDATE(at(i, j)), HD_READ(at(i, k)),
                          HD_READ(at(j, k)), GEMM, priority);
        }
    }
}

/* The check: L (L^T x) must equal A x, which involves every entry of L. */

static double noise(uint64_t seed)
{
    seed = (seed + 1) * 0x9e3779b97f4a7c15u;
    return (double)(int64_t)((seed ^ seed >> 32) * 0xd6e8feb86659fd93u) * 0x1p-64;
}

enum pass { FILL, TRANSPOSED, SUBTRACT };

/* Adds to `to` what this rank's entries give, and then sums that over the ranks. */
static void sweep(enum pass pass, const double *from, double *to)
{
    for (const struct tile *tile = tiles; tile < tiles_end; tile++)
        for (int c = 0; tile->memory && c < n; c++)
            for (int r = tile->row == tile->col ? c : 0; r < n; r++) {
                int i = tile->row * n + r, j = tile->col * n + c;
                double *entry = &tile->memory[r + c * n];
                if (pass == FILL)
                    *entry = i == j ? order : noise((uint64_t)i * (uint64_t)order + (uint64_t)j);
                if (pass != TRANSPOSED)
                    to[i] += (pass == FILL ? 1 : -1) * *entry * from[j];
                if (pass == TRANSPOSED || (pass == FILL && i != j))
                    to[j] += *entry * from[i];
            }
    MPI_Allreduce(MPI_IN_PLACE, to, order, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

static double sample(hd_error *e, hd_runtime *runtime)
{
    double *x = calloc(4 * (size_t)order, sizeof *x);
    if (!x)
        MPI_Abort(MPI_COMM_WORLD, 1);
    double *ax = x + order, *ltx = ax + order, *minus_lltx = ltx + order;
    for (int i = 0; i < order; i++)
        x[i] = noise(~(uint64_t)i);
    sweep(FILL, x, ax);
    double start = now();
    factor(e);
    hd_wait(e, runtime);
    double seconds = now() - start;
    sweep(TRANSPOSED, x, ltx);
    sweep(SUBTRACT, ltx, minus_lltx);
    for (int i = 0; i < order; i++)
        if (!(fabs(ax[i] + minus_lltx[i]) <= 1e-12 * order))
            hd_fail(e, 1, "the factor is wrong in row %d", i);
    free(x);
    return seconds;
}

/* Returns the bytes of this rank's. */
static size_t make_tiles(hd_error *e, hd_runtime *runtime)
{
    size_t own = 0, entries = (size_t)n * (size_t)n;
    tiles_end = tiles = calloc((size_t)count * (size_t)(count + 1) / 2, sizeof *tiles);
    for (int i = 0; i < count; i++)
        for (int j = 0; j <= i; j++) {
            int owner = hd_block_cyclic_owner(runtime, (size_t)i, (size_t)j);
            bool owns = owner == hd_runtime_rank(runtime);
            double *memory = owns ? calloc(entries, sizeof *memory) : NULL;
            if (!tiles || (owns && !memory))
                MPI_Abort(MPI_COMM_WORLD, 1);
            hd_data *data = hd_data_matrix(e, runtime, HD_F64, (size_t)n, (size_t)n, 0, memory);
            hd_data_set_owner(e, data, owner);
            *tiles_end++ = (struct tile){data, memory, i, j};
            own += owns * entries * sizeof *memory;
        }
    return own;
}

static int number(const char *text)
{
    return (int)strtol(text, NULL, 10);
}

int main(int argc, char **argv)
{
    static const char *const names[KINDS] = {"potrf", "trsm", "syrk", "gemm"};
    int level, rank, size, samples = argc == 5 ? number(argv[3]) : 0;
    if (samples < 1 || samples > MOST_SAMPLES || (n = number(argv[2])) < 1 ||
        (order = number(argv[1])) < n || order % n) {
        fputs("Usage: cholesky ORDER TILE SAMPLES SETTINGS, where TILE divides ORDER\n", stderr);
        return 2;
    }
    count = order / n;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    hd_error *e = &error;
    hd_runtime *runtime =
        size > 1 ? hd_runtime_new_mpi(e, MPI_COMM_WORLD, argv[4]) : hd_runtime_new(e, argv[4]);
    for (int kind = 0; kind < KINDS; kind++)
        hd_codelet_set_function(e, codelets[kind] = hd_codelet_new(e, runtime, names[kind]),
                                run_blas);
    size_t own_bytes = make_tiles(e, runtime);
    double seconds[MOST_SAMPLES];
    for (int i = 0; i < samples; i++)
        seconds[i] = sample(e, runtime);

    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    double figures[] = {median(seconds, samples),
                        (double)hd_runtime_counter(e, runtime, "messages_to_ranks") / samples,
                        (double)hd_runtime_counter(e, runtime, "bytes_to_ranks") / samples,
                        (double)own_bytes,
                        (double)hd_runtime_counter(e, runtime, "peak_cache_bytes"),
                        1024 * (double)usage.ru_maxrss};
    MPI_Allreduce(MPI_IN_PLACE, figures, 6, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    if (e->code && !rank)
        fprintf(stderr, "%s\n", e->message);
    for (int i = 0; !e->code && !rank && i < 6; i++)
        printf("%.9g%c", figures[i], i < 5 ? ' ' : '\n');
    MPI_Finalize();
    return e->code != 0;
}
