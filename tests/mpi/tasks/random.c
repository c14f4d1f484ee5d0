/* Random programs on 1 to 4 ranks, with delays that differ from rank to rank, against the same
 * steps on plain arrays. Usage: mpi_tasks_random [PROGRAMS] */
#include "support/random.h"

#include "mpi/tasks/fixture.h"

enum { CELLS = 10, STEPS = 250, COLS = 2, GAP = 3, MOST_ROWS = 400, PART_ROWS = 150 };

static struct cell {
    hd_data *data;
    size_t rows, stride;
    int home; /* the rank that passed memory, besides some that need not have; or -1 */
    bool is_spoilt;
    uint64_t memory[COLS * (MOST_ROWS + GAP)], expected[COLS * MOST_ROWS];
} cells[CELLS];

static hd_codelet *stir, *bump, *zero, *sum, *fail;
static uint64_t shared_seed, own_seed;
static int programs = 2;
static bool may_fail, has_failed;

static size_t below(size_t limit)
{
    return (size_t)test_random_below(&shared_seed, limit);
}

/* The arithmetic */

static uint64_t *at(hd_view x, size_t index)
{
    index %= x.rows * x.cols;
    return (uint64_t *)x.data + index % x.rows + index / x.rows * x.stride;
}

static void stir_into(hd_view x, hd_view a, hd_view b, uint64_t salt, bool keeps)
{
    for (size_t i = 0; i < x.rows * x.cols; i++)
        *at(x, i) = (keeps ? *at(x, i) * 31 : i) + *at(a, i) * 7 + *at(b, i + 1) + salt;
}

static void bump_by(hd_view x, uint64_t by)
{
    for (size_t i = 0; i < x.rows * x.cols; i++)
        *at(x, i) += by;
}

/* (mode(x), READ(a), READ(b), salt, keeps, microseconds[, UPDATE(y)]) */
static void stir_task(hd_error *own, const hd_task *task)
{
    useconds_t delay = (useconds_t)hd_task_unsigned(own, task, 5);
    if (delay)
        usleep(delay);
    stir_into(hd_task_view(own, task, 0), hd_task_view(own, task, 1), hd_task_view(own, task, 2),
              hd_task_unsigned(own, task, 3), hd_task_int(own, task, 4));
    if (hd_task_count(task) > 6)
        bump_by(hd_task_view(own, task, 6), 1);
}

static void bump_task(hd_error *own, const hd_task *task)
{
    bump_by(hd_task_view(own, task, 0), *at(hd_task_view(own, task, 1), 0));
}

static const char source[] = "kernel void bump(global ulong *x, global const ulong *by)"
                             "{ x[get_global_id(0)] += by[0]; }";

static void zero_task(hd_error *own, const hd_task *task)
{
    hd_view x = hd_task_view(own, task, 0);
    for (size_t i = 0; i < x.rows * x.cols; i++)
        *at(x, i) = 0;
}

static void sum_task(hd_error *own, const hd_task *task)
{
    hd_view x = hd_task_view(own, task, 0), y = hd_task_view(own, task, 1);
    for (size_t i = 0; i < x.rows * x.cols; i++)
        *at(x, i) += *at(y, i);
}

static hd_view model(struct cell *c)
{
    return (hd_view){c->expected, c->rows, COLS, c->rows, 1, 0, HD_U64};
}

static hd_view memory(struct cell *c)
{
    return (hd_view){c->memory, c->rows, COLS, c->stride, 1, 0, HD_U64};
}

static void check_contents(struct cell *c, hd_view found)
{
    for (size_t i = 0; i < c->rows * COLS; i++)
        check(found.data && *at(found, i) == c->expected[i]);
}

/* The steps */

static hd_arg somewhere(void)
{
    return below(4) ? HD_AFTER_TASK((hd_ticket){0}) : HD_RANK(below((size_t)size));
}

static void make_cell(struct cell *c)
{
    static const size_t lengths[] = {1, 5, 60, 240, MOST_ROWS};
    int owner = (int)below((size_t)size);
    c->rows = lengths[below(COUNT(lengths))];
    c->stride = c->rows + GAP * (size_t)test_random_below(&own_seed, 2);
    c->home = below(4) ? owner : -1;
    c->is_spoilt = false;
    test_random_fill(&shared_seed, c->expected, sizeof c->expected);
    test_random_fill(&own_seed, c->memory, sizeof c->memory);
    bool passes = rank == owner ? c->home >= 0 : test_random_below(&own_seed, 2);
    c->data =
        hd_data_matrix(e, runtime, HD_U64, c->rows, COLS, c->stride, passes ? c->memory : NULL);
    hd_data_set_owner(e, c->data, owner);
    hd_data_set_reduction(e, c->data, zero, sum);
    if (rank != owner)
        return;
    hd_view view = hd_data_acquire(e, c->data, HD_WRITE);
    for (size_t i = 0; view.data && i < c->rows * COLS; i++)
        *at(view, i) = c->expected[i];
    hd_data_yield(c->data);
}

static void submit_stir(struct cell *x, struct cell *a, struct cell *b, struct cell *y)
{
    bool keeps = below(2);
    uint64_t salt = below(1000);
    uint64_t delay = test_random_below(&own_seed, 16) ? 0 : test_random_below(&own_seed, 1000);
    hd_arg place = somewhere(), priority = HD_PRIORITY((int)below(3) - 1);
    hd_submit(e, stir, hd_arg_data(keeps ? HD_UPDATE : HD_WRITE, x->data), HD_READ(a->data),
              HD_READ(b->data), salt, (int)keeps, delay, place, priority,
              y ? HD_UPDATE(y->data) : HD_WORK(1));
    stir_into(model(x), model(a), model(b), salt, keeps);
    x->is_spoilt = (keeps && x->is_spoilt) || a->is_spoilt || b->is_spoilt || (y && y->is_spoilt);
    if (y) {
        bump_by(model(y), 1);
        y->is_spoilt = x->is_spoilt;
    }
}

static void submit_bump(hd_mode mode, hd_data *x, hd_view expected, struct cell *by)
{
    hd_arg place = somewhere();
    size_t worker = (size_t)test_random_below(&own_seed, hd_runtime_worker_count(runtime));
    hd_submit(e, bump, hd_arg_data(mode, x), HD_READ(by->data), place, HD_WORKER(worker),
              HD_RANGE(expected.rows * COLS));
    bump_by(expected, by->expected[0]);
}

static void work_on_parts(struct cell *c, struct cell *by)
{
    size_t parts = hd_data_partition(e, c->data, PART_ROWS, 0, 0);
    hd_data_scatter(e, c->data);
    for (size_t i = 0; i < parts; i++) {
        hd_data *part = hd_data_part(e, c->data, i, 0, 0);
        hd_view expected = model(c);
        expected.data = c->expected + i * PART_ROWS;
        expected.rows = hd_data_shape(part).rows;
        submit_bump(below(2) ? HD_UPDATE : HD_REDUCE, part, expected, by);
    }
    hd_data_unpartition(e, c->data);
    c->is_spoilt |= by->is_spoilt;
}

static void pass_through_temporary(struct cell *x, struct cell *a)
{
    struct cell between = {.data = hd_data_like(e, a->data), .rows = a->rows};
    hd_data_set_owner(e, between.data, (int)below((size_t)size));
    hd_submit(e, stir, HD_WRITE(between.data), HD_READ(a->data), HD_READ(a->data), 1, 0, 0);
    stir_into(model(&between), model(a), model(a), 1, false);
    between.is_spoilt = a->is_spoilt;
    submit_stir(x, &between, a, NULL);
    hd_release(between.data);
}

static void look_at(struct cell *c)
{
    int where = (int)below((size_t)size + 1) - 1;
    hd_data_gather(e, c->data, where);
    if (where != rank && where != HD_EVERY_RANK)
        return;
    hd_view view = hd_data_acquire(e, c->data, HD_READ);
    if (c->is_spoilt) {
        check_error(42, "no luck");
        return;
    }
    check_contents(c, view);
    hd_data_yield(c->data);
}

/* Owners then change their memory, which no stale copy may hide. */
static void wait_and_compare(void)
{
    for (struct cell *c = cells; c < cells + CELLS; c++)
        if (c->home >= 0)
            hd_data_migrate(e, c->data, c->home);
    hd_wait(e, runtime);
    if (has_failed)
        check_error(42, "task 'fail'");
    check(!e->code);
    has_failed = false;
    for (struct cell *c = cells; c < cells + CELLS; c++) {
        if (c->is_spoilt) {
            hd_release(c->data);
            check_waits();
            make_cell(c);
        } else if (c->home >= 0) {
            if (c->home == rank) {
                check_contents(c, memory(c));
                bump_by(memory(c), 3);
            }
            bump_by(model(c), 3);
        }
    }
}

static void take_step(void)
{
    size_t first = below(CELLS), gap = 1 + below(3), kind = below(100);
    struct cell *x = &cells[first], *a = &cells[(first + gap) % CELLS];
    struct cell *b = &cells[(first + gap + below(3)) % CELLS], *y = &cells[(first + 7) % CELLS];
    if (kind < 45) {
        submit_stir(x, a, b, kind < 8 ? y : NULL);
    } else if (kind < 70) {
        for (size_t i = below(5); i--; a = &cells[(first + 1 + below(CELLS - 1)) % CELLS]) {
            submit_bump(kind < 55 ? HD_COMMUTE : HD_REDUCE, x->data, model(x), a);
            x->is_spoilt |= a->is_spoilt;
        }
    } else if (kind < 77) {
        (kind % 2 ? hd_data_migrate : hd_data_set_owner)(e, x->data, hd_data_owner(x->data));
        hd_data_migrate(e, x->data, (int)below((size_t)size));
    } else if (kind < 82) {
        work_on_parts(x, a);
    } else if (kind < 88) {
        pass_through_temporary(x, a);
    } else if (kind < 94) {
        look_at(x);
    } else if (kind < 96) {
        wait_and_compare();
    } else if (kind == 96 && may_fail) {
        hd_arg place = somewhere();
        hd_submit(e, fail, HD_WRITE(x->data), place);
        x->is_spoilt = has_failed = true;
    } else if (!test_random_below(&own_seed, 2)) {
        usleep((useconds_t)test_random_below(&own_seed, 3000));
    }
    check(!e->code);
}

static void run_program(const char *settings)
{
    start(settings);
    stir = codelet_of("stir", stir_task);
    bump = codelet_of("bump", bump_task);
    zero = codelet_of("zero", zero_task);
    sum = codelet_of("sum", sum_task);
    fail = codelet_of("fail", fail_with_42);
    hd_codelet_set_kernel(e, bump, source, "bump", NULL);
    for (struct cell *c = cells; c < cells + CELLS; c++)
        make_cell(c);
    for (int step = 0; step < STEPS; step++)
        take_step();
    for (struct cell *c = cells; c < cells + CELLS; c++)
        look_at(c);
    wait_and_compare();
    for (struct cell *c = cells; c < cells + CELLS; c++)
        hd_release(c->data);
    release_kept();
}

static void programs_give_the_serial_result(void)
{
    static const char *const settings[] = {"", "workers=2 cache=8k", "pending=4 cache=1",
                                           "workers=2 pending=30 policy=finish",
                                           "devices=heddle:discrete device_memory=32k cache=16k"};
    for (int i = 0; i < programs * (int)COUNT(settings); i++) {
        shared_seed = 1000 * (uint64_t)i + (uint64_t)size;
        own_seed = shared_seed * 8 + (uint64_t)rank;
        may_fail = i / COUNT(settings) % 2;
        run_program(settings[i % COUNT(settings)]);
    }
}

int main(int argc, char **argv)
{
    int world;
    programs = argc > 1 ? (int)strtol(argv[1], NULL, 10) : programs;
    begin_tests();
    MPI_Comm_size(MPI_COMM_WORLD, &world);
    for (int ranks = world; ranks > 1; ranks--)
        run_test(programs_give_the_serial_result, ranks, 1);
    return end_tests();
}
