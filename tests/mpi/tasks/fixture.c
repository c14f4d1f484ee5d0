#include "mpi/tasks/fixture.h"

static hd_error error;
hd_error *const e = &error;
hd_runtime *runtime;
MPI_Comm comm;
int rank, size;
atomic_int lists_alive, most_lists_alive;

static const char *running = "";
static void *kept[256];
static size_t kept_count;

void check_at(bool holds, const char *text, const char *file, int line)
{
    if (holds)
        return;
    fprintf(stderr, "%s:%d: %s, rank %d of %d: not so: %s\n  error %d: %s\n", file, line, running,
            rank, size, text, e->code, e->message);
    MPI_Abort(MPI_COMM_WORLD, 1);
}

void check_error_at(int code, const char *words, const char *file, int line)
{
    check_at(e->code == code && strstr(e->message, words), words, file, line);
    hd_error_clear(e);
}

void begin_tests(void)
{
    int level;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &level);
}

int end_tests(void)
{
    check(hd_live_objects(stderr) == 0);
    barrier(MPI_COMM_WORLD);
    return MPI_Finalize();
}

void barrier(MPI_Comm among)
{
    MPI_Request request;
    MPI_Ibarrier(among, &request);
    for (int over; MPI_Test(&request, &over, MPI_STATUS_IGNORE), !over;)
        usleep(500);
}

void run_test_named(void (*test)(void), const char *name, int ranks, int least)
{
    int world_rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    MPI_Comm_split(MPI_COMM_WORLD, world_rank / ranks, -world_rank, &comm);
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    running = name;
    double begun = MPI_Wtime();
    if (size >= least)
        test();
    check(!e->code);
    release_kept();
    MPI_Comm_free(&comm);
    barrier(MPI_COMM_WORLD);
    if (!world_rank)
        fprintf(stderr, "ok: %s, on %d (%.2f s)\n", name, size, MPI_Wtime() - begun);
}

void *keep(void *object)
{
    check(kept_count < COUNT(kept));
    return kept[kept_count++] = object;
}

/* The order differs from rank to rank. */
void release_kept(void)
{
    for (size_t i = 0; i < kept_count; i++)
        hd_release(kept[rank % 2 ? i : kept_count - 1 - i]);
    kept_count = 0;
}

hd_runtime *start(const char *settings)
{
    char text[256];
    snprintf(text, sizeof text, "workers=1 devices=none models=off %s", settings);
    runtime = keep(hd_runtime_new_mpi(e, comm, text));
    check(runtime);
    return runtime;
}

hd_codelet *codelet_of(const char *name, hd_task_function *function)
{
    hd_codelet *codelet = keep(hd_codelet_new(e, runtime, name));
    hd_codelet_set_function(e, codelet, function);
    return codelet;
}

hd_data *vector_on(int owner, size_t count, int64_t *host)
{
    hd_data *data = keep(hd_data_vector(e, runtime, HD_I64, count, rank == owner ? host : NULL));
    hd_data_set_owner(e, data, owner);
    return data;
}

uint64_t counter(const char *name)
{
    return hd_runtime_counter(e, runtime, name);
}

uint64_t total(uint64_t own)
{
    MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_UINT64_T, MPI_SUM, comm);
    return own;
}

int64_t first_element(hd_data *data)
{
    hd_data_gather(e, data, HD_EVERY_RANK);
    const int64_t *elements = hd_data_acquire(e, data, HD_READ).data;
    int64_t first = elements ? elements[0] : INT64_MIN;
    hd_data_yield(data);
    return first;
}

/* Tasks */

void set_number(hd_error *own, const hd_task *task)
{
    hd_view x = hd_task_view(own, task, 0);
    int64_t number = hd_task_count(task) > 1 ? hd_task_int(own, task, 1) : 0;
    for (size_t i = 0; i < x.rows; i++)
        ((int64_t *)x.data)[i] = number;
}

void add_number(hd_error *own, const hd_task *task)
{
    hd_view x = hd_task_view(own, task, 0);
    int64_t number = hd_task_int(own, task, 1);
    for (size_t j = 0; j < x.cols; j++)
        for (size_t i = 0; i < x.rows; i++)
            ((int64_t *)x.data)[i + j * x.stride] += number;
}

void add_data(hd_error *own, const hd_task *task)
{
    hd_view x = hd_task_view(own, task, 0), y = hd_task_view(own, task, 1);
    for (size_t i = 0; i < x.rows; i++)
        ((int64_t *)x.data)[i] += ((const int64_t *)y.data)[i % y.rows];
}

void note_rank(hd_error *own, const hd_task *task)
{
    *(int *)hd_task_pointer(own, task, 0) = 1 + rank;
}

void fail_with_42(hd_error *own, const hd_task *task)
{
    (void)task;
    hd_fail(own, 42, "no luck");
}

void reduce_by_sum(hd_data *data)
{
    hd_data_set_reduction(e, data, codelet_of("zero", set_number), codelet_of("sum", add_data));
}

/* Lists */

void list_resize(struct list *list, size_t count)
{
    free(list->items);
    *list = (struct list){count, calloc(count + 1, sizeof *list->items)};
}

static size_t list_size(void *context, const void *list)
{
    (void)context;
    return ((const struct list *)list)->count * sizeof(int64_t);
}

static void list_pack(void *context, const void *list, void *to)
{
    memcpy(to, ((const struct list *)list)->items, list_size(context, list));
}

static void list_unpack(hd_error *own, void *context, void *list, const void *from, size_t bytes)
{
    (void)context;
    list_resize(list, bytes / sizeof(int64_t));
    memcpy(((struct list *)list)->items, from, bytes);
    if (((struct list *)list)->items[0] == INT64_MIN)
        hd_fail(own, 7, "a bad list");
}

static void *list_create(hd_error *own, void *context)
{
    (void)own, (void)context;
    int alive = ++lists_alive;
    if (alive > most_lists_alive)
        most_lists_alive = alive;
    return calloc(1, sizeof(struct list));
}

static void list_destroy(void *context, void *list)
{
    (void)context;
    lists_alive--;
    free(((struct list *)list)->items);
    free(list);
}

const hd_data_class list_class = {.size = list_size,
                                  .pack = list_pack,
                                  .unpack = list_unpack,
                                  .create = list_create,
                                  .destroy = list_destroy};
