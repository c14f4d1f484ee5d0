/* A sum of squares over blocks that lie on different ranks. Usage: mpirun -n RANKS ranks */
#include <heddle/mpi.h>

enum { BLOCKS = 16, LENGTH = 1000 };

static void fill(hd_error *e, const hd_task *task)
{
    hd_view x = hd_task_view(e, task, 0);
    int64_t first = hd_task_count(task) > 1 ? hd_task_int(e, task, 1) : 0;
    for (size_t i = 0; i < x.rows; i++)
        ((int64_t *)x.data)[i] = first + (int64_t)i;
}

static void add_squares(hd_error *e, const hd_task *task)
{
    hd_view sum = hd_task_view(e, task, 0), x = hd_task_view(e, task, 1);
    for (size_t i = 0; i < x.rows; i++)
        *(int64_t *)sum.data += ((int64_t *)x.data)[i] * ((int64_t *)x.data)[i];
}

static void add(hd_error *e, const hd_task *task)
{
    *(int64_t *)hd_task_view(e, task, 0).data += *(int64_t *)hd_task_view(e, task, 1).data;
}

static hd_codelet *codelet(hd_error *e, hd_runtime *runtime, const char *name,
                           hd_task_function *function)
{
    hd_codelet *made = hd_codelet_new(e, runtime, name);
    hd_codelet_set_function(e, made, function);
    return made;
}

int main(int argc, char **argv)
{
    int level;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
    hd_error e = {0};
    hd_runtime *runtime = hd_runtime_new_mpi(&e, MPI_COMM_WORLD, "devices=none");
    hd_codelet *filling = codelet(&e, runtime, "fill", fill);
    hd_codelet *squaring = codelet(&e, runtime, "add squares", add_squares);
    hd_codelet *zeroing = codelet(&e, runtime, "zero", fill);
    hd_codelet *adding = codelet(&e, runtime, "add", add);

    int64_t total = 0;
    hd_data *sum = hd_data_variable(&e, runtime, HD_I64, &total); /* rank 0 owns it */
    hd_data_set_reduction(&e, sum, zeroing, adding);
    for (int i = 0; i < BLOCKS && !e.code; i++) {
        hd_data *block = hd_data_vector(&e, runtime, HD_I64, LENGTH, NULL);
        hd_data_set_owner(&e, block, i % hd_runtime_rank_count(runtime));
        hd_submit(&e, filling, HD_WRITE(block), i * LENGTH);
        hd_submit(&e, squaring, HD_REDUCE(sum), HD_READ(block));
        hd_release(block);
    }
    hd_wait(&e, runtime); /* an error on any rank is one on all */

    if (e.code)
        fprintf(stderr, "%s\n", e.message);
    else if (hd_runtime_rank(runtime) == 0)
        printf("The sum is %lld\n", (long long)total);
    void *objects[] = {sum, filling, squaring, zeroing, adding, runtime};
    for (size_t i = 0; i < sizeof objects / sizeof *objects; i++)
        hd_release(objects[i]);
    MPI_Finalize();
    return e.code != 0;
}
