/* Where tasks run, and what is sent and how often. */
#include <time.h>

#include "mpi/tasks/fixture.h"

enum { LONG = 2000 }; /* elements of a vector that does not fit a letter */

/* Where tasks run */

static void check_ran_on(int *noted, int expected)
{
    check_waits();
    check(*noted == (rank == expected ? 1 + rank : 0));
    *noted = 0;
}

static void a_task_runs_on_the_owner_of_what_it_writes(void)
{
    int64_t hosts[3] = {0};
    int noted = 0;
    start("");
    hd_codelet *note = codelet_of("note", note_rank);
    hd_data *a = vector_on(1, 1, hosts), *b = vector_on(2, 1, hosts + 1),
            *c = vector_on(3, 1, hosts + 2);
    reduce_by_sum(c);
    check(hd_runtime_rank(runtime) == rank && hd_runtime_rank_count(runtime) == 4);
    hd_submit(e, note, &noted, HD_READ(a), HD_COMMUTE(b), HD_UPDATE(c));
    check_ran_on(&noted, 2);
    hd_submit(e, note, &noted, HD_REDUCE(c), HD_READ(a), HD_READ(b));
    check_ran_on(&noted, 1);
    hd_submit(e, note, &noted, HD_REDUCE(c));
    check_ran_on(&noted, 3);
    hd_submit(e, note, &noted, HD_ALL(HD_READ, 2, ((hd_data *[]){a, b})), HD_WRITE(b));
    check_ran_on(&noted, 2);
    hd_submit(e, note, &noted);
    check_ran_on(&noted, 0);
    hd_submit(e, note, &noted, HD_UPDATE(a), HD_RANK(3));
    check_ran_on(&noted, 3);
}

static void a_plain_runtime_is_one_rank(void)
{
    int64_t x = 1;
    runtime = keep(hd_runtime_new(e, "workers=1 devices=none"));
    hd_codelet *add = codelet_of("add", add_number);
    hd_data *data = keep(hd_data_variable(e, runtime, HD_I64, &x));
    hd_data_set_owner(e, data, hd_block_cyclic_owner(runtime, 3, 5));
    hd_submit(e, add, HD_UPDATE(data), 2, HD_RANK(0));
    check(first_element(data) == 3 && hd_runtime_rank_count(runtime) == 1);
    hd_submit(e, add, HD_UPDATE(data), 2, HD_RANK(1));
    check_error(HD_ERR_NOT_FOUND, "no rank 1");
    hd_data_migrate(e, data, 1);
    check_error(HD_ERR_NOT_FOUND, "no rank 1");
    hd_runtime_new(e, "cache=1M");
    check_error(HD_ERR_SETTING, "is no setting");
}

/* What is sent */

static void a_version_goes_to_each_rank_once_by_a_tree(void)
{
    static int64_t source[LONG], sums[4];
    start("");
    hd_codelet *add = codelet_of("add", add_data), *set = codelet_of("set", set_number);
    hd_data *x = vector_on(0, LONG, source), *targets[4];
    for (int r = 0; r < size; r++)
        targets[r] = vector_on(r, 1, &sums[r]);
    for (int version = 1; version <= 2; version++) {
        hd_submit(e, set, HD_WRITE(x), version);
        for (int i = 0; i < 5 * size; i++)
            hd_submit(e, add, HD_UPDATE(targets[i % size]), HD_READ(x));
    }
    check_waits();
    check(sums[rank] == 15 && counter("tasks") == (rank ? 10 : 12));
    check(counter("messages_from_ranks") == (rank ? 2 : 0));
    check(counter("bytes_from_ranks") == (rank ? 2 * sizeof source : 0));
    check(counter("messages_to_ranks") == (uint64_t[]){4, 2, 0, 0}[rank]);
}

static void a_reduction_sends_one_partial_result_from_each_rank(void)
{
    int64_t sum = 1000, terms[4] = {1, 2, 3, 4};
    start("workers=2");
    hd_codelet *add = codelet_of("add", add_data);
    hd_data *target = hd_data_vector(e, runtime, HD_I64, 1, rank ? NULL : &sum), *parts[4];
    reduce_by_sum(target);
    for (int r = 0; r < size; r++)
        parts[r] = vector_on(r, 1, &terms[r]);
    for (int i = 0; i < 10 * size; i++)
        hd_submit(e, add, HD_REDUCE(target), HD_READ(parts[i % size]));
    hd_release(target);
    check_waits();
    check(rank || sum == 1100);
    check(counter("messages_to_ranks") == (rank ? 1 : 0));
    check(counter("messages_from_ranks") == (uint64_t[]){2, 1, 0, 0}[rank]);
}

static void a_rank_that_owns_nothing_does_nothing_and_may_be_late(void)
{
    int64_t a = 1, b = 0;
    start("pending=16");
    hd_codelet *add = codelet_of("add", add_data);
    hd_data *x = vector_on(0, 1, &a), *y = vector_on(1, 1, &b);
    usleep(rank == 1 ? 150000 : rank == 2 ? 250000 : 0);
    for (int i = 0; i < 20; i++) {
        hd_submit(e, add, HD_UPDATE(y), HD_READ(x));
        hd_submit(e, add, HD_UPDATE(x), HD_READ(y));
    }
    check_waits();
    check(rank != 1 || b == 102334155); /* the 40th of Fibonacci's numbers */
    check(rank < 2 || counter("tasks") + counter("messages_from_ranks") == 0);
}

static void fill_list(hd_error *own, const hd_task *task)
{
    struct list *list = hd_task_view(own, task, 0).data;
    list_resize(list, (size_t)hd_task_int(own, task, 1));
    for (size_t i = 0; i < list->count; i++)
        list->items[i] = (int64_t)i + 1;
}

static void sum_list(hd_error *own, const hd_task *task)
{
    const struct list *list = hd_task_view(own, task, 1).data;
    for (size_t i = 0; i < list->count; i++)
        *(int64_t *)hd_task_view(own, task, 0).data += list->items[i];
}

/* Each object counts as 4 KiB. All could be sent at once, and half are released at once. */
static void objects_of_any_size_travel_and_the_cache_bounds_them(void)
{
    enum { LISTS = 40 };
    int64_t sum = 0, expected = 0;
    start("cache=12k");
    most_lists_alive = 0;
    hd_codelet *fill = codelet_of("fill", fill_list), *add = codelet_of("sum", sum_list);
    hd_data *target = vector_on(1, 1, &sum), *lists[LISTS];
    for (int64_t i = 0; i < LISTS; i++) {
        lists[i] = hd_data_custom(e, runtime, &list_class, 0, NULL);
        hd_submit(e, fill, HD_WRITE(lists[i]), i * i);
        expected += i * i * (i * i + 1) / 2 * (i % 2 ? 1 : 2);
    }
    for (int i = 0; i < 2 * LISTS; i += i < LISTS ? 1 : 2) {
        hd_submit(e, add, HD_UPDATE(target), HD_READ(lists[i % LISTS]));
        if (i % 2 || i >= LISTS)
            hd_release(lists[i % LISTS]);
    }
    check_waits();
    check(lists_alive == 0);
    if (rank == 1)
        check(sum == expected && most_lists_alive <= 3 && counter("cache_evictions") >= LISTS / 2 &&
              counter("peak_cache_bytes") == 12 << 10);
}

static void count_up(hd_error *own, const hd_task *task)
{
    ++*(atomic_int *)hd_task_pointer(own, task, 1);
}

/* Rank 1 takes nothing for a while, so rank 0 must stop long before its last version. */
static void a_sender_cannot_flood_a_rank_that_is_behind(void)
{
    enum { VERSIONS = 3000 };
    static atomic_int made;
    int64_t value = 1, sum = 0;
    start("");
    hd_codelet *make = codelet_of("make", count_up), *add = codelet_of("add", add_data);
    hd_data *x = vector_on(0, 1, &value), *y = vector_on(1, 1, &sum);
    if (rank == 1)
        barrier(comm);
    for (int i = 0; i < VERSIONS; i++) {
        hd_submit(e, make, HD_UPDATE(x), &made);
        hd_submit(e, add, HD_UPDATE(y), HD_READ(x));
    }
    if (rank == 0) {
        while (made < VERSIONS / 10)
            usleep(1000);
        usleep(100000);
        check(made < VERSIONS / 2);
        barrier(comm);
    }
    check_waits();
    check(rank != 1 || sum == VERSIONS);
}

static void pack_in_turn(void *turn, const void *list, void *to)
{
    ((const struct list *)list)->items[0] = ++*(int *)turn;
    list_class.pack(NULL, list, to);
}

static void transfers_leave_by_priority(void)
{
    int turn = 0, noted = 0;
    int64_t left[3] = {0};
    struct list lists[3] = {{1, left}, {1, left + 1}, {1, left + 2}};
    hd_data_class class = list_class;
    class.context = &turn;
    class.pack = pack_in_turn;
    start("");
    hd_codelet *note = codelet_of("note", note_rank);
    hd_runtime_pause(runtime);
    for (int i = 0; i < 3; i++)
        hd_submit(e, note, &noted,
                  HD_READ(keep(hd_data_custom(e, runtime, &class, 0, rank ? NULL : lists + i))),
                  HD_RANK(1), HD_PRIORITY(i == 1 ? 5 : -i));
    hd_runtime_resume(runtime);
    check_waits();
    check(rank || (left[0] == 2 && left[1] == 1 && left[2] == 3));
}

static void hold_until_received(hd_error *own, const hd_task *task)
{
    for (int i = 0; i < 20000 && !hd_runtime_counter(own, runtime, "messages_from_ranks") &&
                    !hd_runtime_counter(own, runtime, "messages_to_ranks");
         i++)
        usleep(1000);
    *(uint64_t *)hd_task_pointer(own, task, 0) =
        hd_runtime_counter(own, runtime, rank ? "bytes_from_ranks" : "bytes_to_ranks");
}

static void a_transfer_goes_on_while_every_worker_is_in_a_long_task(void)
{
    static int64_t source[200000];
    int64_t sum = 0;
    uint64_t seen = 0;
    start("");
    hd_codelet *hold = codelet_of("hold", hold_until_received);
    hd_runtime_pause(runtime);
    hd_submit(e, hold, &seen, HD_RANK(0), HD_PRIORITY(1));
    hd_submit(e, hold, &seen, HD_RANK(1), HD_PRIORITY(1));
    hd_data *y = vector_on(1, 1, &sum), *x = vector_on(0, COUNT(source), source);
    hd_submit(e, codelet_of("add", add_data), HD_UPDATE(y), HD_READ(x));
    hd_runtime_resume(runtime);
    check_waits();
    check(seen == sizeof source);
}

/* Owners */

static void a_matrix_is_scattered_in_a_cycle_and_gathered(void)
{
    enum { N = 50, TILE = 12 };
    static int64_t matrix[N][N];
    start("");
    hd_codelet *add = codelet_of("add", add_number);
    hd_data *a = keep(hd_data_matrix(e, runtime, HD_I64, N, N, 0, rank % 3 ? NULL : matrix));
    for (int i = 0; i < N * N; i++)
        matrix[i / N][i % N] = rank ? -1 : i;
    hd_data_partition(e, a, TILE, TILE, 0);
    hd_data_scatter(e, a);
    for (size_t i = 0; i < 25; i++) {
        hd_data *tile = hd_data_part(e, a, i % 5, i / 5, 0);
        check(hd_data_owner(tile) == (int)(i % 5 % 2 + i / 5 % 2 * 2));
        hd_submit(e, add, HD_UPDATE(tile), 10000 * (1 + rank));
    }
    hd_data_gather(e, a, 3);
    hd_data_unpartition(e, a);
    check_waits();
    for (int i = 0; rank % 3 == 0 && i < N * N; i++)
        check(matrix[i / N][i % N] == i + 10000 * (1 + i % N / TILE % 2 + i / N / TILE % 2 * 2));
}

static void a_new_owner_is_declared_before_use_and_moved_to_after(void)
{
    int64_t x = 100 * rank;
    start("");
    hd_codelet *add = codelet_of("add", add_number);
    hd_data *data = keep(hd_data_variable(e, runtime, HD_I64, &x));
    hd_data_set_owner(e, data, 1);
    hd_submit(e, add, HD_UPDATE(data), 1);
    check_waits();
    hd_data_set_owner(e, data, 0);
    check_waits();
    check(x == 101 && hd_data_owner(data) == 0 && total(counter("messages_to_ranks")) == 1);
}

static void set_one(hd_error *own, const hd_task *task)
{
    *(int64_t *)hd_task_view(own, task, 0).data = 1;
}

static void multiply(hd_error *own, const hd_task *task)
{
    *(int64_t *)hd_task_view(own, task, 0).data *= *(int64_t *)hd_task_view(own, task, 1).data;
}

static void a_reduction_into_data_that_moved_without_contents_starts_afresh(void)
{
    int64_t three = 3;
    start("");
    hd_codelet *times = codelet_of("times", multiply);
    hd_data *factor = vector_on(1, 1, &three), *products = vector_on(0, 2, NULL);
    hd_data_set_reduction(e, products, codelet_of("one", set_one), times);
    hd_data_partition(e, products, 1, 0, 0);
    hd_data_scatter(e, products);
    hd_data *product = hd_data_part(e, products, 1, 0, 0);
    for (int owner = 0; owner < size; owner++) {
        for (int r = 0; r < size; r++)
            hd_submit(e, times, HD_REDUCE(product), HD_READ(factor), HD_RANK(r));
        check(first_element(product) == 9);
        hd_data_invalidate(e, product);
        hd_data_set_owner(e, product, owner);
    }
    check_waits();
}

static size_t resident_bytes(void)
{
    char line[128];
    FILE *file = fopen("/proc/self/statm", "re");
    check(file && fgets(line, sizeof line, file));
    fclose(file);
    return strtoul(strchr(line, ' '), NULL, 10) * (size_t)getpagesize();
}

static void a_rank_takes_memory_only_for_the_parts_that_it_gets(void)
{
    enum { PARTS = 64, PART = 1 << 18 };
    start("");
    hd_codelet *set = codelet_of("set", set_number);
    size_t before = resident_bytes();
    hd_data *whole = vector_on(0, (size_t)PARTS * PART, NULL);
    hd_data_partition(e, whole, PART, 0, 0);
    hd_data *part = hd_data_part(e, whole, 5, 0, 0);
    hd_data_set_owner(e, part, 1);
    hd_submit(e, set, HD_WRITE(part), 7);
    check(first_element(part) == 7);
    check_waits();
    check(resident_bytes() < before + sizeof(int64_t) * PARTS * PART / 2);
}

static void note_last(hd_error *own, const hd_task *task)
{
    hd_view x = hd_task_view(own, task, 0);
    *(int64_t *)hd_task_pointer(own, task, 1) = ((const int64_t *)x.data)[x.rows - 1];
}

/* It is too large for malloc to keep, so new memory would hold zeros. */
static void the_memory_of_a_copy_is_used_again_after_a_wait(void)
{
    int64_t found = 0;
    start("");
    hd_codelet *set = codelet_of("set", set_number), *note = codelet_of("note", note_last);
    hd_data *x = vector_on(0, 5 << 20, NULL), *y = vector_on(1, 5 << 20, NULL);
    hd_submit(e, set, HD_WRITE(x), 7, HD_RANK(1));
    check_waits();
    hd_submit(e, note, HD_WRITE(y), &found);
    check_waits();
    check(found == (rank ? 7 : 0));
}

static void sum_rows(hd_error *own, const hd_task *task)
{
    hd_csr_view a = hd_task_csr(own, task, 1);
    for (int64_t k = 0; k < a.row_start[a.rows]; k++)
        *(int64_t *)hd_task_view(own, task, 0).data += ((int64_t *)a.value)[k] * a.column[k];
}

static void the_values_of_csr_data_travel(void)
{
    int64_t values[] = {5, 6, 7}, sum = 0;
    static const int64_t starts[] = {0, 2, 3};
    static const int32_t columns[] = {0, 2, 1};
    start("");
    hd_data *a = keep(hd_data_csr(e, runtime, HD_I64, 2, 3, starts, columns, rank ? NULL : values));
    hd_data *y = vector_on(1, 1, &sum);
    hd_submit(e, codelet_of("sum", sum_rows), HD_UPDATE(y), HD_READ(a));
    check_waits();
    check(rank != 1 || sum == 19);
}

/* Order without data */

static void note_time(hd_error *own, const hd_task *task)
{
    struct timespec now;
    usleep((useconds_t)hd_task_int(own, task, 1));
    clock_gettime(CLOCK_MONOTONIC, &now);
    *(int64_t *)hd_task_pointer(own, task, 0) = now.tv_sec * 1000000000 + now.tv_nsec;
}

static void tokens_and_tickets_order_tasks_across_ranks(void)
{
    int64_t ends[5] = {0};
    hd_ticket ticket;
    start("");
    hd_codelet *note = codelet_of("note", note_time);
    hd_data *token = keep(hd_data_token(e, runtime));
    hd_submit(e, note, ends, 20000, HD_WRITE(token), HD_RANK(1));
    hd_submit(e, note, ends + 1, 15000, HD_READ(token), HD_RANK(2));
    hd_submit(e, note, ends + 2, 10000, HD_WRITE(token), HD_RANK(3), HD_TICKET(&ticket));
    hd_submit(e, note, ends + 3, 5000, HD_AFTER_TASK(ticket), HD_RANK(0), HD_TICKET(&ticket));
    hd_submit(e, note, ends + 4, 0, HD_AFTER_TASK(ticket), HD_RANK(2));
    check_waits();
    MPI_Allreduce(MPI_IN_PLACE, ends, COUNT(ends), MPI_INT64_T, MPI_SUM, comm);
    for (size_t i = 0; i < COUNT(ends); i++)
        check(ends[i] > (i ? ends[i - 1] : 0));
}

int main(void)
{
    begin_tests();
    run_test(a_task_runs_on_the_owner_of_what_it_writes, 4, 4);
    run_test(a_plain_runtime_is_one_rank, 1, 1);
    run_test(a_version_goes_to_each_rank_once_by_a_tree, 4, 4);
    run_test(a_reduction_sends_one_partial_result_from_each_rank, 4, 4);
    run_test(a_rank_that_owns_nothing_does_nothing_and_may_be_late, 4, 4);
    run_test(objects_of_any_size_travel_and_the_cache_bounds_them, 2, 2);
    run_test(a_sender_cannot_flood_a_rank_that_is_behind, 2, 2);
    run_test(transfers_leave_by_priority, 2, 2);
    run_test(a_transfer_goes_on_while_every_worker_is_in_a_long_task, 2, 2);
    run_test(a_matrix_is_scattered_in_a_cycle_and_gathered, 4, 4);
    run_test(a_new_owner_is_declared_before_use_and_moved_to_after, 2, 2);
    run_test(a_reduction_into_data_that_moved_without_contents_starts_afresh, 2, 2);
    run_test(a_rank_takes_memory_only_for_the_parts_that_it_gets, 2, 2);
    run_test(the_memory_of_a_copy_is_used_again_after_a_wait, 2, 2);
    run_test(the_values_of_csr_data_travel, 2, 2);
    run_test(tokens_and_tickets_order_tasks_across_ranks, 4, 4);
    return end_tests();
}
