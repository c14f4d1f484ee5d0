/* Cases that need a job of two ranks to themselves. Usage: mpi_tasks_alone CASE */
#include <glob.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>

#include "mpi/tasks/fixture.h"

enum { MARK_EVERY = 30000001, WINDOW = 4 << 20, PAGE = 4096 };

static void count_marks(hd_error *own, const hd_task *task)
{
    hd_view x = hd_task_view(own, task, 0);
    size_t bytes = x.rows * x.cols, *right = hd_task_pointer(own, task, 1);
    for (size_t i = bytes - 1, mark = 1; i < bytes; i -= MARK_EVERY, mark++)
        *right += ((const unsigned char *)x.data)[i % x.rows + i / x.rows * x.stride] == mark;
}

static void *map(void *place, size_t bytes, int flags, int file)
{
    void *memory =
        mmap(place, bytes, PROT_READ | PROT_WRITE, flags | (place ? MAP_FIXED : 0), file, 0);
    check(memory != MAP_FAILED);
    return memory;
}

/* To take little memory, all pages but those with a mark show the same small file. */
static void send_marks(size_t rows, size_t cols, size_t stride)
{
    size_t span = (stride * cols / WINDOW + 1) * WINDOW, marks = 0, right = 0;
    unsigned char *memory = map(NULL, span, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1);
    int file = memfd_create("window", 0);
    check(ftruncate(file, WINDOW) == 0);
    for (size_t offset = 0; offset < span; offset += WINDOW)
        map(memory + offset, WINDOW, MAP_SHARED | MAP_POPULATE, file);
    close(file);
    for (size_t i = rows * cols - 1; i < rows * cols; i -= MARK_EVERY) {
        size_t offset = i % rows + i / rows * stride;
        map(memory + offset / PAGE * PAGE, PAGE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
        memory[offset] = (unsigned char)(++marks * !rank);
    }
    hd_data *data = hd_data_matrix(e, runtime, HD_U8, rows, cols, stride, memory);
    hd_submit(e, codelet_of("count", count_marks), HD_READ(data), &right, HD_RANK(1));
    hd_release(data);
    check_waits();
    check(right == (rank ? marks : 0));
    munmap(memory, span);
}

static void huge(void)
{
    size_t bytes = ((size_t)1 << 31) + 12345;
    start("");
    send_marks(bytes, 1, bytes);
    check(counter(rank ? "bytes_from_ranks" : "bytes_to_ranks") == bytes);
    send_marks(10007, 9001, 10100 + (size_t)rank);
}

static void die(hd_error *own, const hd_task *task)
{
    (void)own, (void)task;
    puts("rank 1 is killed now");
    fflush(stdout);
    raise(SIGKILL);
}

static void killed(void)
{
    int64_t a = 1, b = 1;
    start("");
    hd_codelet *add = codelet_of("add", add_data);
    hd_data *x = vector_on(0, 1, &a), *y = vector_on(1, 1, &b);
    hd_submit(e, add, HD_UPDATE(y), HD_READ(x));
    hd_submit(e, codelet_of("die", die), HD_UPDATE(y));
    hd_submit(e, add, HD_UPDATE(x), HD_READ(y));
    hd_wait(e, runtime);
}

static void note_cpus(hd_error *own, const hd_task *task)
{
    sched_getaffinity(0, sizeof(cpu_set_t), hd_task_pointer(own, task, 0));
}

static void ranks_divide_the_cores(void)
{
    cpu_set_t allowed, own = {0}, bound[2];
    sched_getaffinity(0, sizeof allowed, &allowed);
    unsetenv("HEDDLE_THREADS");
    runtime = keep(hd_runtime_new_mpi(e, comm, "devices=none bind=on"));
    hd_codelet *note = codelet_of("note", note_cpus);
    hd_ticket tickets[2];
    for (int r = 0; r < size; r++)
        hd_submit(e, note, &own, HD_RANK(r), HD_TICKET(&tickets[r]));
    hd_wait_task(e, runtime, tickets[rank]); /* which leaves it to the runtime's threads */
    check_waits();
    MPI_Allgather(&own, sizeof own, MPI_BYTE, bound, sizeof own, MPI_BYTE, MPI_COMM_WORLD);
    int workers = (int)hd_runtime_cpu_count(runtime);
    MPI_Allreduce(MPI_IN_PLACE, &workers, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (CPU_COUNT(&allowed) > 1)
        check(workers <= CPU_COUNT(&allowed) && CPU_COUNT(&own) == 1 &&
              !CPU_EQUAL(&bound[0], &bound[1]));
}

static int count_threads(void)
{
    glob_t found;
    check(glob("/proc/self/task/*", 0, NULL, &found) == 0);
    int count = (int)found.gl_pathc;
    globfree(&found);
    return count;
}

static void solvers_on_split_communicators_divide_the_cores(void)
{
    enum { ROWS = 1 << 20 };
    cpu_set_t allowed;
    sched_getaffinity(0, sizeof allowed, &allowed);
    unsetenv("HEDDLE_THREADS");
    int before = count_threads();
    keep(hd_matrix_from_csr_mpi(e, comm, HD_F64, 0, NULL, NULL, NULL));
    hd_vector_fill(e, keep(hd_vector_new(e, HD_F64, ROWS, NULL)), hd_real(1));
    int threads = 1 + count_threads() - before;
    check(threads <= (CPU_COUNT(&allowed) + 1) / 2);
}

static int cores(void)
{
    run_test(solvers_on_split_communicators_divide_the_cores, 1, 1);
    run_test(ranks_divide_the_cores, 2, 2);
    run_test(ranks_divide_the_cores, 1, 1);
    return end_tests();
}

static int funneled(void)
{
    int level;
    hd_runtime_new_mpi(e, MPI_COMM_WORLD, NULL);
    check_error(HD_ERR_STATE, "MPI is not running");
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &level);
    hd_runtime_new_mpi(e, MPI_COMM_WORLD, NULL);
    check_error(HD_ERR_UNSUPPORTED, "MPI_THREAD_MULTIPLE");
    return end_tests();
}

/* MPI ends while the runtime and a matrix live, and while rank 1 waits for data that is not coming.
 */
static int unreleased(void)
{
    int64_t a = 1, b = 1;
    MPI_Comm_rank(comm = MPI_COMM_WORLD, &rank);
    start("");
    hd_codelet *add = codelet_of("add", add_data);
    hd_data *x = vector_on(0, 1, &a), *y = vector_on(1, 1, &b);
    if (rank)
        hd_submit(e, add, HD_UPDATE(y), HD_READ(x));
    hd_matrix *swap = keep(hd_matrix_from_csr_mpi(e, comm, HD_F64, 1, (int64_t[]){0, 1},
                                                  &(int64_t){1 - rank}, &(double){1}));
    hd_vector *u = keep(hd_vector_new(e, HD_F64, 1, &(double){1}));
    hd_vector *v = keep(hd_vector_new(e, HD_F64, 1, NULL));
    hd_solver *solver = keep(hd_solver_new(e, swap, NULL));
    MPI_Finalize();
    hd_matrix_apply(e, swap, u, v);
    check_error(HD_ERR_STATE, "MPI is not running");
    hd_solver_solve(e, solver, u, v);
    check_error(HD_ERR_STATE, "MPI is not running");
    hd_wait(e, runtime);
    check_error(HD_ERR_STATE, "before MPI_Finalize");
    release_kept();
    return b != 1 || hd_live_objects(stderr);
}

int main(int argc, char **argv)
{
    const char *name = argc == 2 ? argv[1] : "";
    if (strcmp(name, "funneled") == 0)
        return funneled();
    begin_tests();
    if (strcmp(name, "unreleased") == 0)
        return unreleased();
    if (strcmp(name, "cores") == 0)
        return cores();
    check(strcmp(name, "huge") == 0 || strcmp(name, "killed") == 0);
    run_test_named(*name == 'h' ? huge : killed, name, 2, 2);
    return end_tests();
}
