/* Settings, selectors and debugging flags. The first byte says whose they are. */
#include <heddle/sparse.h>
#include <heddle/tasks.h>

#include "base/debug.h"
#include "fuzz/fuzz.h"

enum { SIDE = 4, MOST_ITERATIONS = 20 };

static hd_context *context;

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    context = hd_open(&(hd_error){0}, "heddle");
    assert(context);
    return 0;
}

static hd_matrix *laplacian(hd_error *e)
{
    return hd_matrix_from_stencil(e, HD_F64, 2, (size_t[]){SIDE, SIDE}, 5,
                                  (int32_t[]){0, 0, -1, 0, 1, 0, 0, -1, 0, 1},
                                  (double[]){4, -1, -1, -1, -1});
}

static void stop_early(hd_error *e, size_t iteration, double residual, void *user)
{
    (void)residual, (void)user;
    if (iteration > MOST_ITERATIONS)
        hd_fail(e, HD_ERR_ITERATIONS, "enough");
}

/* A nested solver may rightly be told to run for ever, so it is only set up. */
static void solve(hd_error *e, const char *text)
{
    hd_matrix *a = laplacian(e);
    hd_vector *b = hd_vector_new(e, HD_F64, SIDE * SIDE, (double[SIDE * SIDE]){1, 2, 3});
    hd_vector *x = hd_vector_new(e, HD_F64, SIDE * SIDE, NULL);
    hd_solver *solver = hd_solver_new(e, a, text);
    hd_solver_set_progress(e, solver, stop_early, NULL);
    hd_solver_prepare(e, solver);
    if (!strstr(text, "inner."))
        hd_solver_solve(e, solver, b, x);
    if (e->code == HD_ERR_MEMORY && strstr(text, "memory="))
        hd_error_clear(e);
    hd_release(solver);
    hd_release(x);
    hd_release(b);
    hd_release(a);
}

static void set_format(hd_error *e, const char *text)
{
    hd_matrix *a = laplacian(e);
    hd_matrix_set_format(e, a, text);
    hd_release(a);
}

/* It writes no file, and its threads are few. */
static void start_runtime(hd_error *e, const char *text)
{
    char *safe;
    if (strstr(text, "graph=") || asprintf(&safe, "%s models=off workers=1", text) < 0)
        return;
    hd_release(hd_runtime_new(e, safe));
    free(safe);
}

static void read_flags(const char *text)
{
    char *kept = hd_debug_for_compiler(text), *again = hd_debug_for_compiler(kept);
    assert(strcmp(kept, again) == 0 && hd_debug_number(text, "parts", 1) <= 8 &&
           hd_debug_has(text, "plain") == hd_debug_has(kept, "plain"));
    free(kept);
    free(again);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!size)
        return 0;
    hd_error e = {0};
    char *text = fuzz_copy(data + 1, size - 1);
    switch (data[0]) {
    case 'd':
        hd_device_find(&e, text);
        break;
    case 'f':
        set_format(&e, text);
        break;
    case 'g':
        read_flags(text);
        break;
    case 'i':
        hd_release(hd_sampler_new(&e, context, text));
        break;
    case 'p':
        hd_device_split(&e, hd_context_device(context, 0), text, 0, NULL);
        break;
    case 'q':
        hd_release(hd_queue_new(&e, context, NULL, text));
        break;
    case 'r':
        start_runtime(&e, text);
        break;
    default:
        solve(&e, text);
    }
    fuzz_succeeded(&e);
    free(text);
    return 0;
}
