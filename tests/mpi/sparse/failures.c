/* A failure on one rank ends the call on all, and leaves them fit for the next. */
#include "mpi/sparse/system.h"

#include <dlfcn.h>
#include <errno.h>

static long until_refusal; /* of the library's large arrays on this thread; 0 for never */

__attribute__((visibility("default"), no_sanitize("address", "undefined"))) int
posix_memalign(void **memptr, size_t alignment, size_t size)
{
    Dl_info caller;
    bool counts = until_refusal && dladdr(__builtin_return_address(0), &caller) &&
                  strstr(caller.dli_fname, "libheddle-sparse");
    until_refusal -= counts;
    if (counts && !until_refusal)
        return ENOMEM;
    *memptr = aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
    return *memptr ? 0 : ENOMEM;
}

struct job {
    struct system s;
    hd_matrix *a;
    hd_vector *b, *x;
    hd_solver *solver;
};

static void start(hd_error *e, struct job *job, const char *settings)
{
    job->a = system_matrix(e, &job->s, HD_F64);
    job->b = hd_vector_new(e, HD_F64, job->s.own, NULL);
    job->x = hd_vector_new(e, HD_F64, job->s.own, NULL);
    hd_vector_fill(e, job->b, hd_real(1));
    job->solver = hd_solver_new(e, job->a, settings);
}

static void end(struct job *job)
{
    void *held[] = {job->a, job->b, job->x, job->solver};
    for (size_t i = 0; i < COUNT(held); i++)
        hd_release(held[i]);
}

static struct job even_job(size_t side)
{
    struct job job = {.s = system_on_grid(side, 1, 0, 0)};
    system_split_evenly(&job.s, 1);
    return job;
}

static void bad_rows_fail_everywhere(void)
{
    hd_error e = {0};
    int64_t row_start[] = {0, 1}, column = rank == 1 ? (int64_t)1 << 40 : rank;
    double value = 1;
    check(!hd_matrix_from_csr_mpi(&e, comm, HD_F64, 1, row_start, &column, &value), "a matrix");
    check_error(&e, HD_ERR_SHAPE, "on rank 1: column[0] is 1099511627776");
    column = rank;
    hd_matrix_from_csr_mpi(&e, comm, rank ? HD_F64 : HD_F32, 1, row_start, &column, &value);
    check(e.code == HD_ERR_TYPE && strstr(e.message, "pointer is to double"), "%s", e.message);
    hd_error_clear(&e);
    hd_matrix_from_csr_mpi(&e, comm, rank ? HD_F64 : HD_F32, 1, row_start, &column, (void *)&value);
    check_error(&e, HD_ERR_TYPE, "different value types");
    hd_matrix_from_csr_mpi(&e, comm, HD_F64, 1, row_start, &column, rank == 1 ? NULL : &value);
    check_error(&e, HD_ERR_ARGUMENT, "on rank 1: the array of values is NULL");
    hd_matrix_from_csr_mpi(&e, MPI_COMM_NULL, HD_F64, 1, row_start, &column, &value);
    check_error(&e, HD_ERR_ARGUMENT, "MPI_COMM_NULL");
}

static void an_earlier_error_still_takes_part(void)
{
    hd_error e = {0};
    struct job job = even_job(4);
    start(&e, &job, "");
    for (int call = 0; call < 8; call++) {
        if (rank == 1)
            hd_fail(&e, 7, "mine");
        void *made = call == 0   ? system_matrix(&e, &job.s, HD_F64)
                     : call == 1 ? (void *)hd_solver_new(&e, job.a, "")
                     : call == 2 ? hd_vector_from_parts(&e, job.a, job.x)
                                 : NULL;
        if (call == 3)
            hd_matrix_apply(&e, job.a, job.b, job.x);
        if (call == 4)
            hd_matrix_apply_adjoint(&e, job.a, job.b, job.x);
        if (call == 5)
            hd_matrix_residual(&e, job.a, job.x, job.b, job.b);
        if (call == 6)
            hd_solver_prepare(&e, job.solver);
        if (call == 7)
            hd_solver_solve(&e, job.solver, job.b, job.x);
        check(!made && e.code == 7 && !strcmp(e.message, rank == 1 ? "mine" : "on rank 1: mine"),
              "call %d: '%s'", call, e.message);
        hd_error_clear(&e);
    }
    check_solve(&job.s, job.a, job.solver, "afterwards");
    end(&job);
    system_free(&job.s);
}

static void misuse_is_named(void)
{
    hd_error e = {0};
    struct job job = even_job(4);
    start(&e, &job, "method=cg preconditioner=amg");
    hd_vector *longer = hd_vector_new(&e, HD_F64, job.s.own + (rank == 1), NULL);
    hd_matrix_apply(&e, job.a, longer, job.x);
    check_error(&e, HD_ERR_SHAPE, "on rank 1: this rank's part of the matrix is");
    hd_solver_solve(&e, job.solver, job.b, longer);
    check_error(&e, HD_ERR_SHAPE, "on rank 1: this rank's part of the matrix is");
    hd_solver_new(&e, job.a, rank ? "rtol=1e-6" : "rtol=1e-7");
    check_error(&e, HD_ERR_ARGUMENT, "the same settings");
    hd_solver_set_near_null_space(&e, job.solver, 1, rank == 1, &job.b);
    hd_solver_solve(&e, job.solver, job.b, job.x);
    check_error(&e, HD_ERR_ARGUMENT, "the same supplies");
    if (rank)
        hd_solver_prepare(&e, job.solver);
    else
        hd_solver_new(&e, job.a, "");
    check_error(&e, HD_ERR_STATE, "out of step");

    hd_matrix_from_transpose(&e, job.a);
    check_error(&e, HD_ERR_UNSUPPORTED, "not available across ranks");
    hd_matrix_get_csr(&e, job.a, NULL, NULL, NULL);
    check_error(&e, HD_ERR_UNSUPPORTED, "not available across ranks");
    hd_matrix_eigenpairs(&e, job.a, "", 1, &(hd_scalar){0}, NULL);
    check_error(&e, HD_ERR_UNSUPPORTED, "not available across ranks");
    hd_solver_set_hierarchy(&e, job.solver, 1, &job.a, NULL, NULL);
    check_error(&e, HD_ERR_UNSUPPORTED, "not available across ranks");
    hd_release(longer);
    end(&job);
    system_free(&job.s);
}

static void check_refusal(struct job *job, const char *settings, int code, const char *words)
{
    hd_error e = {0};
    start(&e, job, settings);
    hd_solver_solve(&e, job->solver, job->b, job->x);
    check_error(&e, code, words);
    end(job);
}

static void bad_systems_fail_as_alone(void)
{
    struct job job = even_job(4);
    struct system *s = &job.s;
    check_refusal(&job, "method=cg max_iterations=2", HD_ERR_ITERATIONS, "after 2 iterations");
    check_refusal(&job, "method=cg preconditioner=amg scaling=yes", HD_ERR_UNSUPPORTED,
                  "across ranks");
    check_refusal(&job, "method=cg preconditioner=schwarz domains=3", HD_ERR_SETTING,
                  "across ranks");
    check_refusal(&job, "method=lu memory=1000", HD_ERR_MEMORY,
                  "on rank 0: this needs the whole matrix");
    for (size_t i = 0; i < s->rows; i++)
        for (int64_t k = s->start[i]; k < s->start[i + 1]; k++)
            s->value[k] =
                s->column[k] == (int64_t)i ? (double)(s->start[i + 1] - s->start[i] - 1) : -1;
    check_refusal(&job, "", HD_ERR_SINGULAR, "singular");
    check_refusal(&job, "method=cg", HD_ERR_SINGULAR, "b is outside its range");
    s->value[s->start[s->rows] - 1] = 0;
    check_refusal(&job, "method=gmres preconditioner=jacobi", HD_ERR_BREAKDOWN,
                  "counted within the rank");
    check_refusal(&job, "method=gmres preconditioner=amg coarsest=8", HD_ERR_BREAKDOWN,
                  "zero in row 64");
    s->value[s->start[s->rows] - 1] = NAN;
    check_refusal(&job, "", HD_ERR_NOT_FINITE, "in row 64 ");
    system_free(s);
}

static void stop_soon(hd_error *e, size_t iteration, double residual, void *user)
{
    (void)residual, (void)user;
    if (iteration == 3)
        hd_fail(e, 8, "enough");
}

struct nested {
    hd_solver *solver;
    int calls_left;
};

/* Collective itself, and on the same matrix; it passes over the inner solve's failure. */
static void precondition(hd_error *e, const hd_vector *r, hd_vector *z, void *user)
{
    struct nested *n = user;
    if (!--n->calls_left) {
        hd_fail(e, HD_ERR_BREAKDOWN, "broken");
        return;
    }
    hd_vector_fill(e, z, hd_real(0));
    hd_solver_solve(&(hd_error){0}, n->solver, r, z);
}

static void functions_on_one_rank_end_the_solve(void)
{
    static const char *const settings[] = {"", "method=fcg"};
    delays = true;
    for (size_t i = 0; i < COUNT(settings); i++) {
        hd_error e = {0};
        struct job job = even_job(6);
        start(&e, &job, settings[i]);
        struct nested nested = {hd_solver_new(&e, job.a, "method=cg max_iterations=1"),
                                rank == 1 ? 3 : -1};
        hd_solver_set_preconditioner(&e, job.solver, precondition, &nested);
        hd_solver_solve(&e, job.solver, job.b, job.x);
        check_error(&e, HD_ERR_BREAKDOWN, "on rank 1: broken");
        hd_solver_set_progress(&e, job.solver, rank == 1 ? stop_soon : NULL, NULL);
        hd_solver_solve(&e, job.solver, job.b, job.x);
        check_error(&e, 8, "on rank 1: enough");
        hd_solver_set_progress(&e, job.solver, NULL, NULL);
        check_solve(&job.s, job.a, job.solver, settings[i]);
        hd_release(nested.solver);
        end(&job);
        system_free(&job.s);
    }
    delays = false;
}

/* Refuses one allocation after another on one rank, until the whole job passes. */
static void run_short_of_memory(struct job *job, const char *settings, long stride)
{
    for (long nth = 1 + (long)test_random_below(&shared_seed, stride), left = 0; !left;
         nth += stride) {
        hd_error e = {0};
        until_refusal = rank == (int)test_random_below(&shared_seed, ranks) ? nth : 0;
        start(&e, job, settings);
        bool began = job->solver;
        hd_solver_solve(&e, job->solver, job->b, job->x);
        MPI_Allreduce(&until_refusal, &left, 1, MPI_LONG, MPI_MAX, comm);
        until_refusal = 0;
        int codes[] = {e.code, -e.code};
        MPI_Allreduce(MPI_IN_PLACE, codes, 2, MPI_INT, MPI_MAX, comm);
        check(codes[0] == -codes[1] && (!e.code || (e.code == HD_ERR_MEMORY && !left)),
              "%s, allocation %ld: %d '%s'", settings, nth, e.code, e.message);
        check(nth > stride || e.code, "%s: nothing was refused", settings);
        if (began && e.code)
            check_solve(&job->s, job->a, job->solver, settings);
        end(job);
    }
}

static void lack_of_memory_ends_everywhere(void)
{
    static const char *const settings[] = {
        "",
        "method=pipelined_cg preconditioner=amg coarsest=8 coarsening=smoothed block=2",
        "method=gmres preconditioner=amg coarsest=8 coarsening=smoothed",
        "method=bicgstab preconditioner=schwarz",
        "method=lsqr",
        "method=lu"};
    long stride = strtol(getenv("STRIDE") ?: "67", NULL, 10); /* 1 tries every allocation */
    for (size_t i = 0; i < COUNT(settings) && ranks == 3; i++) {
        struct job job = {.s = system_on_grid(i ? 4 : 13, 1, i == 2, 0)};
        system_split_evenly(&job.s, i == 1 ? 2 : 1);
        run_short_of_memory(&job, settings[i], stride);
        system_free(&job.s);
    }
}

int main(void)
{
    static void (*const tests[])(void) = {bad_rows_fail_everywhere,
                                          an_earlier_error_still_takes_part,
                                          misuse_is_named,
                                          bad_systems_fail_as_alone,
                                          functions_on_one_rank_end_the_solve,
                                          lack_of_memory_ends_everywhere};
    return run_on_ranks(2, COUNT(tests), tests);
}
