/* Each allocation fails in turn, in the device, the host library, tasks and the sparse library.
 * The arguments may name one test, and a part of the settings to try. */
#include <heddle/sparse.h>
#include <heddle/tasks.h>
#include <math.h>
#include <unistd.h>

#include "device/programs/fixture.h"
#include "faults/starve.h"

static hd_context *context;

static const char source[] = SOURCE(
    typedef int number; kernel void add(global number *a, number by) {
        a[get_global_id(0)] += by;
    } kernel void turn(global int *a, local int *own) {
        own[get_local_id(0)] = a[get_global_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        a[get_global_id(0)] = own[3 - get_local_id(0)];
    } kernel void look(global int *a, image2d_t image, sampler_t sampler) {
        *a = read_imagei(image, sampler, (int2)(1, 0)).x;
    });

/* The device and the host library */

/* Releases the program. */
static void run_add(hd_error *e, hd_program *program)
{
    int a[] = {1, 2, 3, 4};
    hd_context *own = hd_program_context(program);
    hd_kernel *add = hd_kernel_new(e, program, "add");
    hd_buffer *buffer = hd_buffer_new(e, own, HD_I32, COUNT(a), a);
    hd_launch(e, hd_context_queue(own), add, HD_RANGE(COUNT(a)), buffer, 10);
    hd_buffer_read(e, hd_context_queue(own), buffer, a);
    expect(a[0] == 11 && a[3] == 14);
    hd_release(buffer);
    hd_release(add);
    hd_release(program);
}

static void first_use(hd_error *e, const char *selector)
{
    hd_context *own = hd_open(e, selector);
    run_add(e, hd_program_from_source(e, own, source, NULL));
    hd_release(own);
}

static void from_file(hd_error *e, const char *path)
{
    run_add(e, hd_program_from_file(e, context, path, "-D BY=by"));
}

static void from_parts(hd_error *e, const char *options)
{
    size_t size;
    hd_program *part =
        hd_program_compile(e, context, "#include \"k.h\"", options, 1, &(hd_header){"k.h", source});
    hd_program *whole = hd_program_link(e, context, 1, &part, NULL);
    void *binary = hd_program_binary(e, whole, NULL, &size);
    hd_release(part);
    hd_release(whole);
    run_add(e, hd_program_from_binary(e, context, binary, size, NULL));
    free(binary);
}

static hd_program *program;

static void ignore(cl_int status, void *data)
{
    (void)status, (void)data;
}

static void commands(hd_error *e, const char *settings)
{
    enum { LARGE = 1 << 19 };
    int a[] = {1, 2, 3, 4};
    hd_queue *queue = hd_queue_new(e, context, NULL, settings);
    hd_kernel *turn = hd_kernel_new(e, program, "turn");
    hd_buffer *large = hd_buffer_from_flags(e, context, HD_I32, LARGE, 0, NULL);
    hd_buffer *part = hd_buffer_from_range(e, large, 32, COUNT(a));
    hd_event *gate = hd_event_new(e, context), *last = NULL;
    hd_memory_copy(e, queue, part, a, HD_AFTER(gate), HD_RENEW(&last));
    hd_launch(e, queue, turn, HD_RANGE(4), HD_GROUP(4), part, HD_LOCAL(HD_I32, 4), HD_AFTER(last),
              HD_RENEW(&last));
    hd_event_notify(e, last, ignore, NULL);
    hd_queue_barrier(e, queue);
    hd_memory_fill(e, queue, part, 9, HD_RANGE(1), HD_RENEW(&last));
    if (gate)
        hd_event_end(e, gate, CL_COMPLETE);
    int *mapped = hd_memory_map(e, queue, CL_MAP_READ, NULL, part, HD_AFTER(last));
    expect(mapped[0] == 9 && mapped[1] == 3 && mapped[3] == 1);
    hd_memory_unmap(e, queue, mapped, part);
    hd_queue_finish(e, queue);
    void *made[] = {queue, turn, large, part, gate, last};
    for (size_t i = 0; i < COUNT(made); i++)
        hd_release(made[i]);
}

static void other_objects(hd_error *e, const char *settings)
{
    hd_queue *queue = hd_context_queue(context);
    hd_device *device = hd_context_device(context, 0), *parts[2] = {0};
    hd_device_split(e, device, "counts=1,1", 2, parts);
    const char *sizes = hd_device_describe(e, parts[0], CL_DEVICE_MAX_WORK_ITEM_SIZES);
    expect(strcmp(sizes, "4096 4096 4096") == 0);
    hd_kernel *look = hd_kernel_new(e, program, "look");
    hd_image *image = hd_image_new(e, context, CL_R, CL_SIGNED_INT32, 2, 1, 0, (int[]){5, 6});
    hd_sampler *sampler = hd_sampler_new(e, context, settings);
    hd_svm *svm = hd_svm_new(e, context, HD_I32, 1, NULL);
    hd_staging *staging = hd_staging_new(e, context, HD_I32, 1);
    hd_kernel_set(e, look, 1, image);
    hd_launch(e, queue, look, HD_RANGE(1), svm, sampler);
    hd_memory_copy(e, queue, staging, svm);
    expect(*(int *)hd_staging_data(staging) == 6);
    hd_queue_finish(e, queue);
    void *made[] = {parts[0], parts[1], look, image, sampler, svm, staging};
    for (size_t i = 0; i < COUNT(made); i++)
        hd_release(made[i]);
}

/* Tasks */

static void add_task(hd_error *e, const hd_task *task)
{
    hd_view a = hd_task_view(e, task, 0);
    for (size_t i = 0; i < a.rows; i++)
        ((int *)a.data)[i] += (int)hd_task_int(e, task, 1);
}

static void zero_task(hd_error *e, const hd_task *task)
{
    *(int *)hd_task_view(e, task, 0).data = 0;
}

static void sum_task(hd_error *e, const hd_task *task)
{
    hd_view a = hd_task_view(e, task, 1);
    for (size_t i = 0; i < a.rows; i++)
        *(int *)hd_task_view(e, task, 0).data += ((int *)a.data)[i];
}

static hd_codelet *codelet_of(hd_error *e, hd_runtime *runtime, hd_task_function *function)
{
    hd_codelet *codelet = hd_codelet_new(e, runtime, "step");
    hd_codelet_set_function(e, codelet, function);
    return codelet;
}

static void tasks(hd_error *e, const char *settings)
{
    enum { PARTS = 2, ROUNDS = 3 };
    int a[] = {1, 2, 3, 4}, total = 0;
    hd_runtime *runtime = hd_runtime_new(e, settings);
    hd_codelet *add = hd_codelet_new(e, runtime, "add");
    if (strstr(settings, "devices=none"))
        hd_codelet_set_function(e, add, add_task);
    else
        hd_codelet_set_kernel(e, add, source, "add", NULL);
    hd_codelet *zero = codelet_of(e, runtime, zero_task), *sum = codelet_of(e, runtime, sum_task);
    hd_data *vector = hd_data_vector(e, runtime, HD_I32, COUNT(a), a);
    hd_data *result = hd_data_variable(e, runtime, HD_I32, &total), *own = hd_data_like(e, result);
    hd_data_set_reduction(e, result, zero, sum);
    hd_data_partition(e, vector, COUNT(a) / PARTS, 0, 0);
    for (size_t i = 0; i < PARTS * ROUNDS; i++) {
        hd_data *part = hd_data_part(e, vector, i % PARTS, 0, 0);
        hd_submit(e, add, i < PARTS ? HD_UPDATE(part) : HD_COMMUTE(part), 10, HD_RANGE(2),
                  HD_PRIORITY((int)i % 3));
    }
    hd_data_unpartition(e, vector);
    hd_submit(e, zero, HD_WRITE(own), HD_SCRATCH(HD_I32, 1000));
    hd_submit(e, sum, HD_UPDATE(own), HD_READ(vector));
    hd_submit(e, sum, HD_REDUCE(result), HD_READ(own));
    hd_submit(e, sum, HD_REDUCE(result), HD_READ(vector));
    hd_view view = hd_data_acquire(e, own, HD_READ);
    expect(*(int *)view.data == 130);
    if (view.data)
        hd_data_yield(own);
    hd_wait(e, runtime);
    expect(total == 260 && a[0] == 31 && a[3] == 34);
    starve_relent(); /* a release cannot fail, so without memory for its task it leaks */
    void *made[] = {add, zero, sum, vector, result, own, runtime};
    for (size_t i = 0; i < COUNT(made); i++)
        hd_release(made[i]);
}

/* The sparse library */

static size_t side = 6; /* of the grid */
#define ROWS (side * side)

static hd_matrix *laplacian(hd_error *e)
{
    return hd_matrix_from_stencil(e, HD_F64, 2, (size_t[]){side, side}, 5,
                                  (int32_t[]){0, 0, -1, 0, 1, 0, 0, -1, 0, 1},
                                  (double[]){4, -1, -1, -1, -1});
}

/* Row i of the Laplacian times x. */
static double row_times(const double *x, size_t i)
{
    return 4 * x[i] - (i % side ? x[i - 1] : 0) - ((i + 1) % side ? x[i + 1] : 0) -
           (i >= side ? x[i - side] : 0) - (i + side < ROWS ? x[i + side] : 0);
}

/* Releases the matrix, which must be the Laplacian. */
static void check_matrix(hd_error *e, hd_matrix *a)
{
    double x[ROWS], y[ROWS];
    for (size_t i = 0; i < ROWS; i++)
        x[i] = (double)(i * i % 7);
    hd_vector *in = hd_vector_new(e, HD_F64, ROWS, x), *out = hd_vector_new(e, HD_F64, ROWS, NULL);
    hd_matrix_apply(e, a, in, out);
    hd_vector_read(e, out, y);
    for (size_t i = 0; i < ROWS; i++)
        expect(y[i] == row_times(x, i));
    hd_release(in);
    hd_release(out);
    hd_release(a);
}

static void formats(hd_error *e, const char *settings)
{
    hd_matrix *a = laplacian(e);
    hd_matrix_set_format(e, a, settings);
    check_matrix(e, a);
}

static void algebra(hd_error *e, const char *ordering)
{
    int32_t order[ROWS], back[ROWS];
    hd_matrix *a = laplacian(e);
    hd_matrix_order(e, a, ordering, order);
    for (size_t i = 0; i < ROWS && !e->code; i++)
        back[order[i]] = (int32_t)i;
    hd_matrix *mixed = hd_matrix_from_selection(e, a, ROWS, order, ROWS, order);
    hd_matrix *turned = hd_matrix_from_transpose(e, mixed);
    hd_matrix *square = hd_matrix_from_product(e, mixed, turned);
    hd_matrix *sum = hd_matrix_from_sum(e, hd_real(1), turned, hd_real(0), square);
    check_matrix(e, hd_matrix_from_selection(e, sum, ROWS, back, ROWS, back));
    void *made[] = {a, mixed, turned, square, sum};
    for (size_t i = 0; i < COUNT(made); i++)
        hd_release(made[i]);
}

static void matrix_files(hd_error *e, const char *path)
{
    hd_matrix *a = laplacian(e);
    hd_matrix_save(e, a, path);
    hd_release(a);
    check_matrix(e, hd_matrix_read(e, path));
}

static void vector_files(hd_error *e, const char *path)
{
    hd_vector *v = hd_vector_new(e, HD_F32, 2, (float[]){3, 4});
    hd_vector_save(e, v, path);
    hd_release(v);
    double norm = hd_vector_norm(e, v = hd_vector_load(e, path, HD_AS_STORED));
    expect(norm == 5);
    hd_release(v);
}

/* Both hold [2 1; 1 0]. */
static void foreign_files(hd_error *e, const char *path)
{
    double dense[4];
    hd_vector *b;
    hd_matrix *a = hd_matrix_load(e, path, HD_AS_STORED, &b);
    hd_matrix_get_dense(e, a, dense);
    expect(dense[0] == 2 && dense[1] == 1 && dense[2] == 1 && dense[3] == 0);
    hd_release(a);
    hd_release(b);
}

static void solve_on(hd_error *e, const char *settings, hd_context *place)
{
    double solution[ROWS];
    hd_matrix *a = laplacian(e);
    hd_matrix_move(e, a, place);
    hd_vector *b = hd_vector_new(e, HD_F64, ROWS, NULL), *x = hd_vector_new(e, HD_F64, ROWS, NULL);
    hd_vector_fill(e, b, hd_real(1));
    hd_solver *solver = hd_solver_new(e, a, settings);
    if (strstr(settings, "coarsening=plain"))
        hd_solver_set_near_null_space(e, solver, 2, 1, &b);
    hd_solver_solve(e, solver, b, x);
    hd_vector_read(e, x, solution);
    for (size_t i = 0; i < ROWS; i++)
        expect(fabs(row_times(solution, i) - 1) < 1e-6);
    void *made[] = {a, b, x, solver};
    for (size_t i = 0; i < COUNT(made); i++)
        hd_release(made[i]);
}

static void solve(hd_error *e, const char *settings)
{
    solve_on(e, settings, NULL);
}

static void solve_on_device(hd_error *e, const char *settings)
{
    solve_on(e, settings, context);
}

static void eigenvalue(hd_error *e, const char *settings)
{
    hd_scalar value;
    hd_matrix *a = laplacian(e);
    hd_matrix_eigenpairs(e, a, settings, 1, &value, NULL);
    expect(fabs(value.real - (4 - 4 * cos(M_PI / (double)(side + 1)))) < 1e-6);
    hd_release(a);
}

/* Tests */

#define STARVE(scene, ...)                                                                         \
    for (const char *const *each = (const char *const[]){__VA_ARGS__, NULL}; *each; each++)        \
    starve(scene, *each)

static int open_context(void **state)
{
    hd_error e = {0};
    int failed = enter_folder(state);
    context = hd_open(&e, "heddle");
    return failed | e.code;
}

static int close_context(void **state)
{
    hd_release(context);
    return leave_folder(state);
}

/* It must come first, while this process has not loaded the device. */
static void starting(void **state)
{
    (void)state;
    starve_in_children(first_use, "cpu");
}

static void programs(void **state)
{
    (void)state;
    write_text("by.h", "#define ADD(a) a += BY\n");
    FILE *file = open_file("add.cl", "w"); /* longer than a stream's buffer */
    fprintf(file, "#include \"by.h\"\n%*s", 2 * BUFSIZ,
            "kernel void add(global int *a, int by) { ADD(a[get_global_id(0)]); }");
    fclose(file);
    STARVE(from_file, "add.cl");
    STARVE(from_parts, "-w");
}

static void objects(void **state)
{
    (void)state;
    program = hd_program_from_source(&(hd_error){0}, context, source, NULL);
    STARVE(commands, "order=in", "order=any profiling=on");
    STARVE(other_objects, "address=clamp");
    hd_release(program);
}

static void runtimes(void **state)
{
    (void)state;
    STARVE(tasks, "workers=2 devices=none brief=queue", "workers=1 devices=none graph=tasks.dot",
           "workers=1 devices=heddle", "workers=1 devices=heddle:discrete copies=staged");
}

static void matrices(void **state)
{
    (void)state;
    STARVE(formats, "format=csr", "format=coo", "format=bsr", "format=ell", "format=sell",
           "format=dia", "format=hyb", "format=dense");
    STARVE(algebra, "rcm", "colour", "minimum_degree");
    STARVE(matrix_files, "a.mtx", "a.hdm.gz");
    STARVE(vector_files, "v.mtx", "v.npy");
    write_text("half.mtx", "%%MatrixMarket matrix array real symmetric\n2 2\n2\n1\n0\n");
    write_text("half.rsa", "t\n4 1 1 1 1\nRSA 2 2 2 0\n(3I4) (3I4) (3E9.1) (3E4.1)\nF 1 0\n1 3 3\n"
                           "1 2\n2.0 1.0\n1.5 2.5\n");
    STARVE(foreign_files, "half.mtx", "half.rsa");
}

static void solvers(void **state)
{
    (void)state;
    STARVE(solve, "method=auto", "method=lu", "method=qr", "method=mixed", "method=lsqr",
           "method=deflated_cg", "method=chebyshev", "method=richardson preconditioner=ssor",
           "method=cg preconditioner=ic", "method=fcg preconditioner=fsai",
           "method=minres preconditioner=jacobi", "method=cr preconditioner=chebyshev",
           "method=gmres preconditioner=ilut matching=yes ordering=rcm",
           "method=bicgstab preconditioner=ilu level=1", "method=idr preconditioner=spai",
           "method=bicgstabl preconditioner=block_jacobi",
           "method=qmrcgstab preconditioner=coloured_ilu",
           "method=gmres preconditioner=coloured_gauss_seidel",
           "method=gmres preconditioner=multi_elimination",
           "method=gmres preconditioner=restricted_schwarz domains=2",
           "method=fgmres preconditioner=schur constraints=6",
           "method=fgmres preconditioner=solver",
           "method=cg preconditioner=amg coarsest=4 coarsening=smoothed",
           "method=fcg preconditioner=amg coarsest=4 coarsening=pairwise",
           "method=cg preconditioner=amg coarsest=4 coarsening=classical");
    if (HD_SUPERLU)
        STARVE(solve, "method=direct");
    STARVE(solve_on_device, "method=cg preconditioner=jacobi");
    STARVE(eigenvalue, "method=lobpcg");
}

/* So that dissection cuts, and multigrid makes its own choices. */
static void larger_matrices(void **state)
{
    (void)state;
    side = 16;
    STARVE(algebra, "dissection");
    STARVE(solve, "method=cg preconditioner=amg",
           "method=cg preconditioner=amg coarsening=plain coarsest=20");
}

int main(int argc, char **argv)
{
#define WITH_CONTEXT(test) cmocka_unit_test_setup_teardown(test, open_context, close_context)
    const struct CMUnitTest tests[] = {
        test_in_folder(starting),      WITH_CONTEXT(programs), WITH_CONTEXT(objects),
        WITH_CONTEXT(runtimes),        WITH_CONTEXT(matrices), WITH_CONTEXT(solvers),
        WITH_CONTEXT(larger_matrices),
    };
    setenv("HEDDLE_THREADS", "2", 1);
    cmocka_set_test_filter(argc > 1 ? argv[1] : NULL);
    starve_only = argc > 2 ? argv[2] : NULL;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
