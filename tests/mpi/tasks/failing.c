/* Failures and misuse end in an error on every rank, and leave the runtime usable. */
#include "mpi/tasks/fixture.h"

enum { LONG = 2000 };

static int64_t hosts[3][LONG];
static hd_codelet *add;
static hd_data *x, *y, *z; /* on ranks 0, 1 and the last */

static void set_up(const char *settings)
{
    start(settings);
    memset(hosts, 0, sizeof hosts);
    add = codelet_of("add", add_data);
    x = vector_on(0, LONG, hosts[0]);
    y = vector_on(1, 1, hosts[1]);
    z = vector_on(size - 1, LONG, hosts[2]);
}

static void check_usable(void)
{
    hd_codelet *set = codelet_of("set", set_number);
    hd_data *fresh = vector_on(size - 1, LONG, NULL);
    hd_submit(e, set, HD_WRITE(fresh), 5);
    hd_submit(e, set, HD_WRITE(x), 1);
    hd_submit(e, add, HD_UPDATE(x), HD_READ(fresh));
    check(first_element(x) == 6);
    check_waits();
}

/* Tasks that fail */

static void a_failure_skips_what_depends_on_it_on_any_rank(void)
{
    int noted[2] = {0};
    hd_ticket ticket;
    set_up("");
    hd_codelet *note = codelet_of("note", note_rank);
    hd_submit(e, codelet_of("unlucky", fail_with_42), HD_UPDATE(y), HD_TICKET(&ticket));
    hd_submit(e, add, HD_UPDATE(x), HD_READ(y));
    hd_submit(e, note, noted, HD_READ(x), HD_RANK(2));
    hd_submit(e, note, noted, HD_AFTER_TASK(ticket), HD_RANK(3));
    hd_submit(e, note, noted + 1, HD_READ(z), HD_RANK(0));
    hd_wait(e, runtime);
    check(strstr(e->message, "no luck") && strstr(e->message, "failing.c:"));
    check_error(42, "on rank 1: task 'unlucky'");
    check(noted[0] == 0 && noted[1] == (rank == 0));
    check(total(counter("tasks_failed")) == 1 && total(counter("tasks_skipped")) == 3);
    check_usable();
}

static void make_bad_list(hd_error *own, const hd_task *task)
{
    struct list *list = hd_task_view(own, task, 0).data;
    list_resize(list, (size_t)hd_task_int(own, task, 1));
    list->items[0] = INT64_MIN;
}

static void an_object_that_cannot_be_unpacked_is_a_failure(void)
{
    set_up("");
    hd_codelet *make = codelet_of("make", make_bad_list), *note = codelet_of("note", note_rank);
    hd_data *list = keep(hd_data_custom(e, runtime, &list_class, 0, NULL));
    for (int count = 1; count <= LONG; count *= LONG) {
        int noted = 0;
        hd_submit(e, make, HD_WRITE(list), count);
        hd_submit(e, note, &noted, HD_READ(list), HD_RANK(1));
        hd_wait(e, runtime);
        check_error(7, "on rank 1: a bad list");
        check(!noted);
    }
    check_usable();
}

/* Ranks that differ */

static void differ(int way)
{
    bool odd = rank == 1;
    hd_codelet *other = codelet_of("other", add_data);
    if (way == 0 && !odd) /* rank 1 never takes what is sent */
        hd_submit(e, add, HD_UPDATE(y), HD_READ(x));
    if (way == 1 && odd) /* or waits for what is never sent */
        hd_submit(e, add, HD_UPDATE(y), HD_READ(x));
    if (way == 2) /* no message is involved */
        hd_submit(e, odd ? other : add, HD_UPDATE(z), HD_READ(z));
    if (way == 3)
        hd_submit(e, add, HD_UPDATE(y), HD_READ(odd ? x : z));
    if (way >= 4) {
        hd_data *w = vector_on(odd && way == 4, odd && way == 5 ? 2 : 1, NULL);
        hd_submit(e, codelet_of("set", set_number), HD_WRITE(w), 1);
        hd_submit(e, add, HD_UPDATE(y), HD_READ(w));
    }
}

static void different_submissions_are_an_error_everywhere(void)
{
    set_up("");
    for (int way = 0; way < 6; way++) {
        differ(way);
        hd_wait(e, runtime);
        check_error(HD_ERR_STATE, "have made different submissions");
        check_usable();
    }
}

static void ranks_that_differ_do_not_hang_before_the_wait(void)
{
    set_up("pending=8");
    if (rank)
        hd_submit(e, add, HD_UPDATE(y), HD_READ(y));
    for (int i = 0; i < 100; i++) {
        hd_submit(e, add, HD_UPDATE(y), HD_READ(x));
        hd_submit(e, add, HD_UPDATE(x), HD_READ(y));
    }
    hd_wait(e, runtime);
    check_error(HD_ERR_STATE, "ranks 0 and 1 have made different submissions");
    if (!rank) {
        hd_data_gather(e, y, 0);
        hd_data_acquire(e, y, HD_READ);
        check_error(HD_ERR_STATE, "different submissions");
    }
    hd_wait(e, runtime);
    check_error(HD_ERR_STATE, "different submissions");
    check_usable();
}

/* Errors of one rank */

static void a_rank_with_an_error_still_takes_part_in_the_wait(void)
{
    set_up("");
    if (rank == 1)
        hd_fail(e, 9, "a file is missing");
    vector_on(0, 1, NULL);
    hd_submit(e, add, HD_UPDATE(x), HD_READ(y));
    hd_wait(e, runtime);
    check_error(9, rank == 1 ? "a file is missing" : "on rank 1: a file is missing");
    check_usable();
}

static void a_fault_that_one_rank_sees_reaches_all_even_if_it_is_cleared(void)
{
    set_up("");
    hd_submit(e, add, HD_UPDATE(x), HD_READ(vector_on(1, 1, NULL)));
    if (rank == 1)
        check_error(HD_ERR_STATE, "task 'add': data 4 (1 long) is read, but has no contents");
    hd_wait(e, runtime);
    check_error(HD_ERR_STATE, "on rank 1: task 'add'");
    hd_submit(e, add, HD_UPDATE(y), HD_READ(x), HD_WORKER(7));
    hd_error_clear(e);
    hd_wait(e, runtime);
    check_error(HD_ERR_NOT_FOUND, "no worker 7");
    check_usable();
}

static void creation_fails_on_every_rank(void)
{
    check(!hd_runtime_new_mpi(e, comm, rank == 1 ? "cache=lots" : "devices=none"));
    check_error(HD_ERR_SETTING, "the cache of a runtime cannot be 'lots'");
    if (rank == 0)
        hd_fail(e, 3, "earlier");
    check(!hd_runtime_new_mpi(e, comm, NULL));
    check_error(3, "earlier");
    check(!hd_runtime_new_mpi(e, MPI_COMM_NULL, NULL));
    check_error(HD_ERR_ARGUMENT, "MPI_COMM_NULL");
}

/* Misuse */

static void submit_inside(hd_error *own, const hd_task *task)
{
    (void)task;
    hd_submit(own, add, HD_UPDATE(y), HD_READ(y));
}

static void misuse_is_refused_at_the_call(void)
{
    set_up("");
    hd_submit(e, add, HD_UPDATE(x), HD_READ(y), HD_RANK(size));
    check_error(HD_ERR_NOT_FOUND, "task 'add': there is no rank 2; they are 0 to 1");
    hd_submit(e, add, HD_UPDATE(x), HD_READ(NULL));
    check_error(HD_ERR_ARGUMENT, "argument 1: the data is NULL");
    hd_submit(e, add, HD_REDUCE(x), HD_READ(y));
    check_error(HD_ERR_STATE, "has no reduction");
    hd_data_set_owner(e, x, -1);
    check_error(HD_ERR_NOT_FOUND, "no rank -1");
    hd_data_gather(e, NULL, 0);
    check_error(HD_ERR_ARGUMENT, "NULL");
    hd_data_scatter(e, x);
    check_error(HD_ERR_STATE, "hd_data_partition");
    hd_data_acquire(e, rank ? x : y, HD_READ);
    check_error(HD_ERR_STATE, "first call hd_data_gather on every rank");
    hd_data_gather(e, x, 1);
    hd_data_acquire(e, x, HD_UPDATE);
    check_error(HD_ERR_STATE, rank ? "belongs to rank 0" : "has copies on other ranks");
    hd_data_partition(e, x, 100, 0, 0);
    hd_submit(e, add, HD_UPDATE(y), HD_READ(x));
    check_error(HD_ERR_STATE, "is partitioned");
    hd_data_unpartition(e, x);
    check_waits();
    hd_submit(e, codelet_of("nest", submit_inside));
    hd_wait(e, runtime);
    check_error(HD_ERR_STATE, "hd_submit cannot be called inside a task");
    check_usable();
}

static void a_wait_that_needs_a_yield_fails_everywhere(void)
{
    set_up("");
    if (!rank)
        hd_data_acquire(e, x, HD_UPDATE);
    hd_submit(e, add, HD_UPDATE(y), HD_READ(x));
    hd_wait(e, runtime);
    check_error(HD_ERR_DEADLOCK, "hd_data_yield");
    hd_data_yield(x);
    check_usable();
}

/* Release */

/* Rank 0 leaves with a parcel on offer, and with one to come. It must not need rank 1 to go on. */
static void a_release_waits_for_no_other_rank(void)
{
    set_up("");
    if (rank)
        barrier(comm);
    hd_submit(e, add, HD_UPDATE(y), HD_READ(x));
    hd_submit(e, add, HD_UPDATE(x), HD_READ(z));
    if (!rank) {
        usleep(50000);
        release_kept();
        barrier(comm);
    }
    for (int i = 0; rank && i < 2; i++) {
        hd_wait(e, runtime);
        check_error(HD_ERR_STATE, "on rank 0: the runtime has been released");
    }
}

int main(void)
{
    begin_tests();
    run_test(a_failure_skips_what_depends_on_it_on_any_rank, 4, 4);
    run_test(an_object_that_cannot_be_unpacked_is_a_failure, 2, 2);
    run_test(different_submissions_are_an_error_everywhere, 3, 3);
    run_test(ranks_that_differ_do_not_hang_before_the_wait, 2, 2);
    run_test(a_rank_with_an_error_still_takes_part_in_the_wait, 4, 4);
    run_test(a_fault_that_one_rank_sees_reaches_all_even_if_it_is_cleared, 3, 3);
    run_test(creation_fails_on_every_rank, 4, 4);
    run_test(misuse_is_refused_at_the_call, 2, 2);
    run_test(a_wait_that_needs_a_yield_fails_everywhere, 2, 2);
    run_test(a_release_waits_for_no_other_rank, 2, 2);
    return end_tests();
}
