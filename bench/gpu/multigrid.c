/* Times CG with multigrid on Poisson's equation, on the host and on a device. The residual is
 * checked by a plain loop.
 *
 *     gpu-multigrid [SIDE [DEVICE [SETTINGS...]]]      by default 256, gpu, and both precisions */
#include "problems.h"
#include "timing.h"

enum { SOLVES = 3 };

static void check_residual(hd_error *e, const struct hd_csr *a, const hd_vector *solution)
{
    double *x = random_vector(e, a->rows), *image = random_vector(e, a->rows), squares = 0;
    hd_vector_read(e, solution, x);
    if (!e->code)
        plain_product(a, x, image);
    for (size_t i = 0; !e->code && i < a->rows; i++)
        squares += (1 - image[i]) * (1 - image[i]);
    if (!(squares <= 1e-16 * (double)a->rows))
        hd_fail(e, 1, "the relative residual is %g", sqrt(squares / (double)a->rows));
    free(x);
    free(image);
}

/* The first solve builds kernels, and is reported apart from the median of the others. */
static void measure(hd_error *e, const struct hd_csr *csr, hd_context *place, const char *more)
{
    char settings[1024];
    snprintf(settings, sizeof settings, "method=cg preconditioner=amg rtol=1e-8 %s", more);
    hd_matrix *a =
        hd_matrix_from_csr(e, HD_F64, csr->rows, csr->cols, csr->start, csr->column, csr->value);
    hd_vector *b = hd_vector_new_on(e, place, HD_F64, csr->rows, NULL), *x = hd_vector_like(e, b);
    hd_vector_fill(e, b, (hd_scalar){1, 0});
    double start = now(), seconds[1 + SOLVES];
    hd_matrix_move(e, a, place);
    hd_solver *solver = hd_solver_new(e, a, settings);
    hd_solver_prepare(e, solver);
    double set_up = now() - start;
    for (int i = 0; i <= SOLVES; i++) {
        hd_zero(e, x);
        hd_norm(e, x); /* waits */
        start = now();
        hd_solver_solve(e, solver, b, x);
        seconds[i] = now() - start;
    }
    check_residual(e, csr, x);
    if (!e->code)
        printf("%-7s %-32s %10zu %8.3f %8.4f %8.4f\n", place ? "device" : "host", more,
               hd_solver_iterations(solver), set_up, seconds[0], median(seconds + 1, SOLVES));
    fflush(stdout);
    hd_release(solver);
    hd_release(a);
    hd_release(b);
    hd_release(x);
}

int main(int argc, char **argv)
{
    static const char *const usual[] = {"precision=mixed", "precision=single"};
    const char *const *settings = argc > 3 ? (const char *const *)argv + 3 : usual;
    size_t count = argc > 3 ? (size_t)argc - 3 : HD_COUNT(usual);
    hd_error e = {0};
    size_t side = argc > 1 ? strtoul(argv[1], NULL, 10) : 256;
    if (side < 2 || side > 1000)
        hd_fail(&e, 1,
                "usage: gpu-multigrid [SIDE [DEVICE [SETTINGS...]]], with a side from 2 to 1000");
    hd_context *device = hd_open(&e, argc > 2 ? argv[2] : "gpu");
    hd_vector *keeps_programs = hd_vector_new_on(&e, device, HD_F64, 1, NULL);
    struct hd_csr csr = grid_matrix(&e, side, 7, false);
    if (!e.code)
        printf("Seconds. %d host threads; the device is %s.\n%-40s %10s %8s %8s %8s\n",
               hd_threads_for(SIZE_MAX), hd_device_name(hd_context_device(device, 0)), "",
               "iterations", "set-up", "first", "solve");
    for (size_t i = 0; i < count && !e.code; i++) {
        if (argc <= 3)
            measure(&e, &csr, NULL, settings[i]);
        measure(&e, &csr, device, settings[i]);
    }
    hd_csr_free(&csr);
    hd_release(keeps_programs);
    hd_release(device);
    if (e.code)
        fprintf(stderr, "%s\n", e.message);
    return e.code != 0;
}
