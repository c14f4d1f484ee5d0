#include "mpi/sparse/system.h"

#include <stdarg.h>
#include <unistd.h>

MPI_Comm comm;
int rank, ranks;
uint64_t shared_seed;
bool delays;

void give_up(const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s:%d: on rank %d of %d: ", file, line, rank, ranks);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    MPI_Abort(MPI_COMM_WORLD, 1);
    abort();
}

void check_error_at(const char *file, int line, hd_error *e, int code, const char *words)
{
    hd_error first = *e;
    MPI_Bcast(&first, sizeof first, MPI_BYTE, 0, comm);
    if (e->code != code || !strstr(e->message, words) || strcmp(e->message, first.message) != 0)
        give_up(file, line, "wanted %d '%s' as on rank 0 ('%s'), but got %d '%s'", code, words,
                first.message, e->code, e->message);
    hd_error_clear(e);
}

/* The library's calls come here first, by MPI's profiling interface. */

static void dawdle(void)
{
    static uint64_t seed;
    seed = seed ?: 77 + (uint64_t)rank;
    if (delays && !test_random_below(&seed, 60))
        usleep(test_random_below(&seed, 600));
}

__attribute__((visibility("default"))) int MPI_Isend(const void *buf, int count,
                                                     MPI_Datatype datatype, int dest, int tag,
                                                     MPI_Comm communicator, MPI_Request *request)
{
    dawdle();
    return PMPI_Isend(buf, count, datatype, dest, tag, communicator, request);
}

__attribute__((visibility("default"))) int MPI_Iallreduce(const void *sendbuf, void *recvbuf,
                                                          int count, MPI_Datatype datatype,
                                                          MPI_Op op, MPI_Comm communicator,
                                                          MPI_Request *request)
{
    dawdle();
    return PMPI_Iallreduce(sendbuf, recvbuf, count, datatype, op, communicator, request);
}

int run_on_ranks(int least, size_t count, void (*const *tests)(void))
{
    static const int colours[][4] = {{0, 1, 1, 1}, {0, 1, 0, 1}, {0, 0, 0, 0}};
    int own, all;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &own);
    MPI_Comm_size(MPI_COMM_WORLD, &all);
    check(all == 4, "this needs 4 ranks");
    for (size_t round = 0; round < COUNT(colours); round++) {
        MPI_Comm_split(MPI_COMM_WORLD, colours[round][own], own, &comm);
        MPI_Comm_rank(comm, &rank);
        MPI_Comm_size(comm, &ranks);
        for (size_t i = 0; i < count && ranks >= least; i++) {
            shared_seed = 1000 * i + 10 * round + colours[round][own];
            tests[i]();
        }
        MPI_Comm_free(&comm);
        /* A barrier would spin on a core that the others need. */
        MPI_Request request;
        MPI_Ibarrier(MPI_COMM_WORLD, &request);
        for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE), !done;)
            usleep(1000);
    }
    check(!hd_live_objects(stderr), "objects are left");
    MPI_Finalize();
    return 0;
}

static void split(struct system *s, size_t block)
{
    size_t nodes = s->rows / block, at = 0;
    for (int p = 0; p < ranks; p++) {
        size_t own = test_random_below(&shared_seed, 4)
                         ? test_random_below(&shared_seed, 2 * (nodes - at) / (ranks - p) + 1)
                         : 0;
        own = p + 1 < ranks ? own : nodes - at;
        s->first = p == rank ? at * block : s->first;
        s->own = p == rank ? own * block : s->own;
        at += own;
    }
}

void system_split_evenly(struct system *s, size_t block)
{
    s->first = s->rows / block * rank / ranks * block;
    s->own = s->rows / block * (rank + 1) / ranks * block - s->first;
}

struct system system_on_grid(size_t side, size_t block, double drift, double twist)
{
    size_t rows = side * side * side * block, count = 0, strides[] = {0, 1, side, side * side};
    struct system s = {rows, calloc(rows + 1, sizeof(int64_t)),
                       calloc(7 * block * rows, sizeof(int64_t)),
                       .value = calloc(7 * block * rows, sizeof(double complex))};
    check(s.start && s.column && s.value, "out of memory");
    for (size_t i = 0; i < rows; s.start[++i] = (int64_t)count)
        for (int step = -3; step <= 3; step++) {
            size_t node = i / block, stride = strides[abs(step)];
            if (step && node / stride % side == (step < 0 ? 0 : side - 1))
                continue;
            double complex weight = step < 0 ? -1 - drift + twist * I
                                    : step   ? -1 - twist * I
                                             : 6 + 3 * drift + 6 * twist;
            for (size_t k = 0; k < block; k++, count++) {
                s.column[count] = (int64_t)((step < 0 ? node - stride : node + stride) * block + k);
                s.value[count] = weight * (k == i % block ? 1 : 0.3);
            }
        }
    split(&s, block);
    return s;
}

void system_free(struct system *s)
{
    free(s->start);
    free(s->column);
    free(s->value);
}

void *values_as(hd_type type, size_t count, const double complex *values)
{
    void *typed = calloc(count + 1, hd_type_size(type));
    check(typed, "out of memory");
    for (size_t k = 0; k < count; k++)
        if (type == HD_F32)
            ((float *)typed)[k] = (float)creal(values[k]);
        else if (type == HD_F64)
            ((double *)typed)[k] = creal(values[k]);
        else if (type == HD_C32)
            ((float complex *)typed)[k] = (float complex)values[k];
        else
            ((double complex *)typed)[k] = values[k];
    return typed;
}

hd_matrix *system_matrix(hd_error *e, const struct system *s, hd_type type)
{
    int64_t skipped = s->start[s->first], *start = calloc(s->own + 1, sizeof *start);
    check(start, "out of memory");
    for (size_t i = 0; i <= s->own; i++)
        start[i] = s->start[s->first + i] - skipped;
    void *value = values_as(type, start[s->own], s->value + skipped);
    hd_matrix *a =
        s->own ? hd_matrix_from_csr_mpi(e, comm, type, s->own, start, s->column + skipped, value)
               : hd_matrix_from_csr_mpi(e, comm, type, 0, NULL, NULL, NULL);
    free(start);
    free(value);
    return a;
}

/* Floats hold them exactly. */
double complex *random_vector(size_t length, hd_type type)
{
    double complex *x = calloc(length + 1, sizeof *x);
    check(x, "out of memory");
    for (size_t i = 0; i < length; i++) {
        x[i] = (double)test_random_below(&shared_seed, 2048) / 1024 - 1;
        x[i] += type >= HD_C32 ? (double)test_random_below(&shared_seed, 1024) / 1024 * I : 0;
    }
    return x;
}

double complex *system_times(const struct system *s, const double complex *x, bool adjoint)
{
    double complex *y = calloc(s->rows + 1, sizeof *y);
    check(y, "out of memory");
    for (size_t i = 0; i < s->rows; i++)
        for (int64_t k = s->start[i]; k < s->start[i + 1]; k++)
            if (adjoint)
                y[s->column[k]] += conj(s->value[k]) * x[i];
            else
                y[i] += s->value[k] * x[s->column[k]];
    return y;
}

double complex *joined(const struct system *s, const hd_vector *part)
{
    hd_error e = {0};
    double complex *all = calloc(s->rows + 1, sizeof *all);
    bool is_complex = hd_vector_type(part) >= HD_C32;
    hd_vector *wide = hd_vector_new(&e, is_complex ? HD_C64 : HD_F64, s->own, NULL);
    hd_vector_copy(&e, wide, part);
    const void *own = hd_vector_data(&e, wide);
    check(all && !e.code, "%s", e.message);
    for (size_t i = 0; i < s->own; i++)
        all[s->first + i] =
            is_complex ? ((const double complex *)own)[i] : ((const double *)own)[i];
    MPI_Allreduce(MPI_IN_PLACE, all, 2 * (int)s->rows, MPI_DOUBLE, MPI_SUM, comm);
    hd_release(wide);
    return all;
}

hd_vector *part_of(hd_error *e, const struct system *s, hd_type type, const double complex *whole)
{
    void *values = values_as(type, s->own, whole + s->first);
    hd_vector *v = hd_vector_new(e, type, s->own, values);
    free(values);
    return v;
}

double distance(size_t length, double complex *x, const double complex *y)
{
    double gap = 0, size = 0;
    for (size_t i = 0; i < length; i++) {
        gap += creal((x[i] - y[i]) * conj(x[i] - y[i]));
        size += creal(y[i] * conj(y[i]));
    }
    free(x);
    return sqrt(gap / size);
}

size_t check_solve(const struct system *s, const hd_matrix *a, hd_solver *solver, const char *what)
{
    hd_error e = {0};
    hd_type type = hd_matrix_type(a);
    double complex *whole = random_vector(s->rows, type);
    hd_vector *b = part_of(&e, s, type, whole), *x = hd_vector_new(&e, type, s->own, NULL);
    hd_solver_solve(&e, solver, b, x);
    check(!e.code, "%s: %s", what, e.message);
    double complex *answer = joined(s, x);
    double residual = distance(s->rows, system_times(s, answer, false), whole);
    double rounding = type == HD_F32 || type == HD_C32 ? 1e-6 : 1e-12;
    check(residual <= hd_solver_tolerance(solver) + rounding &&
              fabs(residual - hd_solver_residual(solver)) <= rounding,
          "%s: the residual is %g, and was reported as %g", what, residual,
          hd_solver_residual(solver));
    long iterations = (long)hd_solver_iterations(solver), most;
    MPI_Allreduce(&iterations, &most, 1, MPI_LONG, MPI_MAX, comm);
    check(most == iterations, "%s: the ranks count differently", what);
    free(whole);
    free(answer);
    hd_release(b);
    hd_release(x);
    return iterations;
}
