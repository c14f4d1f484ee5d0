/* Split matrices: their products, new values, moves, and what they send. */
#include "mpi/sparse/system.h"

/* Columns in any order, with repeats and empty rows. */
static struct system scrambled(hd_type type)
{
    struct system s = system_on_grid(5, 1, 0, 0);
    size_t entries = s.start[s.rows];
    free(s.value);
    s.value = random_vector(entries, type);
    for (size_t k = 0; k < entries; k++)
        s.column[k] = (int64_t)test_random_below(&shared_seed, s.rows);
    for (size_t i = 1; i < s.rows; i += 9)
        s.start[i] = s.start[i - 1];
    return s;
}

static void check_products(const struct system *s, const hd_matrix *a)
{
    hd_error e = {0};
    hd_type type = hd_matrix_type(a);
    double bound = type == HD_F32 || type == HD_C32 ? 1e-6 : 1e-14;
    double complex *whole = random_vector(s->rows, type), *wanted = system_times(s, whole, true);
    hd_vector *x = part_of(&e, s, type, whole), *y = part_of(&e, s, type, whole);
    hd_matrix_apply_adjoint(&e, a, x, y);
    check(distance(s->rows, joined(s, y), wanted) < bound, "the adjoint: %s", e.message);
    free(wanted);
    wanted = system_times(s, whole, false);
    hd_matrix_apply(&e, a, x, y);
    check(distance(s->rows, joined(s, y), wanted) < bound, "the product: %s", e.message);

    /* Much smaller than either part of the product */
    hd_vector *r = part_of(&e, s, type, whole);
    double small = hd_matrix_residual(&e, a, x, y, r), square = 0;
    check(!e.code && small < 100 * bound, "a residual of %g: %s", small, e.message);
    hd_matrix_apply_add(&e, hd_real(2), a, x, hd_real(-0.5), y);
    for (size_t i = 0; i < s->rows; i++) {
        square += pow(cabs(wanted[i]) / 2, 2);
        wanted[i] *= 1.5;
    }
    check(distance(s->rows, joined(s, y), wanted) < bound, "the sum: %s", e.message);
    double norm = hd_matrix_residual(&e, a, x, y, r);
    check(fabs(norm - sqrt(square)) < 10 * bound * norm, "a norm of %g: %s", norm, e.message);
    free(whole);
    free(wanted);
    hd_release(x);
    hd_release(y);
    hd_release(r);
}

static void products_match_the_whole_matrix(void)
{
    static const char *const formats[] = {"format=csr", "format=sell", "format=hyb"};
    delays = true;
    for (int round = 0; round < 12; round++) {
        hd_error e = {0};
        hd_type type = HD_F32 + round % 4;
        struct system s = round < 4 ? system_on_grid(round + 1, 1, 0.5, 0) : scrambled(type);
        hd_matrix *a = system_matrix(&e, &s, type);
        check(hd_matrix_rows(a) == s.own && hd_matrix_first_row(a) == (int64_t)s.first &&
                  hd_matrix_global_rows(a) == (int64_t)s.rows,
              "the sizes: %s", e.message);
        check_products(&s, a);

        free(s.value);
        s.value = random_vector(s.start[s.rows], type);
        void *values = values_as(type, s.start[s.first + s.own] - s.start[s.first],
                                 s.value + s.start[s.first]);
        hd_matrix_set_values(&e, a, values);
        hd_matrix_set_format(&e, a, formats[(round + rank) % COUNT(formats)]);
        check(!e.code, "%s", e.message);
        check_products(&s, a);
        free(values);
        hd_release(a);
        system_free(&s);
    }
}

/* Some ranks are on a device, and the others on the host. */
static void products_and_solves_run_on_devices(void)
{
    static const char *const settings[] = {"", "method=pipelined_cg preconditioner=schwarz",
                                           "method=gmres preconditioner=amg coarsest=8"};
    hd_error e = {0};
    struct system s = system_on_grid(14, 1, 0, 0);
    hd_context *context = rank != 1 ? hd_open(&e, NULL) : NULL;
    hd_matrix *a = system_matrix(&e, &s, HD_F64);
    hd_matrix_move(&e, a, context);
    check(!e.code && hd_matrix_context(a) == context, "%s", e.message);
    check_products(&s, a);
    for (size_t i = 0; i < COUNT(settings); i++) {
        hd_solver *solver = hd_solver_new(&e, a, settings[i]);
        check_solve(&s, a, solver, settings[i]);
        if (i + 1 == COUNT(settings)) {
            hd_matrix_move(&e, a, rank ? context : NULL);
            check_solve(&s, a, solver, "after one rank's move");
        }
        hd_release(solver);
    }
    hd_release(a);
    hd_release(context);
    system_free(&s);
}

static uint64_t reductions_a_step(const struct system *s, const hd_matrix *a, const char *settings)
{
    hd_error e = {0};
    hd_solver *solver = hd_solver_new(&e, a, settings);
    hd_solver_prepare(&e, solver);
    uint64_t before = hd_matrix_traffic(a, HD_REDUCTIONS);
    size_t steps = check_solve(s, a, solver, settings);
    hd_release(solver);
    return (hd_matrix_traffic(a, HD_REDUCTIONS) - before) / steps;
}

static void traffic_is_what_the_pattern_needs(void)
{
    hd_error e = {0};
    struct system s = system_on_grid(12, 1, 0, 0);
    system_split_evenly(&s, 1);
    hd_matrix *a = system_matrix(&e, &s, HD_F64);
    hd_vector *x = hd_vector_new(&e, HD_F64, s.own, NULL),
              *y = hd_vector_new(&e, HD_F64, s.own, NULL);
    uint64_t messages = hd_matrix_traffic(a, HD_MESSAGES_SENT),
             bytes = hd_matrix_traffic(a, HD_BYTES_SENT);
    uint64_t faces = (rank > 0) + (rank + 1 < ranks);
    hd_matrix_apply(&e, a, x, y);
    check(hd_matrix_traffic(a, HD_MESSAGES_SENT) - messages == faces &&
              hd_matrix_traffic(a, HD_BYTES_SENT) - bytes == faces * 12 * 12 * sizeof(double),
          "a product sends one plane to each neighbour");
    if (ranks > 1) {
        check(reductions_a_step(&s, a, "method=pipelined_cg preconditioner=jacobi") == 1,
              "pipelined CG");
        check(reductions_a_step(&s, a, "method=cg preconditioner=jacobi") == 2, "CG");
        check(reductions_a_step(&s, a, "method=gmres gram_schmidt=once") == 2, "GMRES");
    }
    hd_release(x);
    hd_release(y);
    hd_release(a);
    system_free(&s);
}

/* Longer than one of the library's messages */
static void long_vectors_travel_whole(void)
{
    hd_error e = {0};
    size_t own = rank == 1 ? 300000 : 3;
    int64_t *start = calloc(own + 1, sizeof *start);
    hd_matrix *a = hd_matrix_from_csr_mpi(&e, comm, HD_C64, own, start, NULL, NULL);
    struct system s = {hd_matrix_global_rows(a), .first = hd_matrix_first_row(a), own};
    double complex *values = random_vector(s.rows, HD_C64);
    hd_vector *whole = rank ? NULL : hd_vector_new(&e, HD_C64, s.rows, values);
    hd_vector *part = hd_vector_from_whole(&e, a, whole),
              *again = hd_vector_from_parts(&e, a, part);
    check(!e.code && !memcmp(hd_vector_data(&e, part), values + s.first, own * sizeof *values),
          "%s", e.message);
    check(rank ? !again : !memcmp(hd_vector_data(&e, again), values, s.rows * sizeof *values),
          "the way back");
    void *held[] = {a, whole, part, again};
    for (size_t i = 0; i < COUNT(held); i++)
        hd_release(held[i]);
    free(start);
    free(values);
}

int main(void)
{
    static void (*const tests[])(void) = {
        products_match_the_whole_matrix, products_and_solves_run_on_devices,
        traffic_is_what_the_pattern_needs, long_vectors_travel_whole};
    return run_on_ranks(1, COUNT(tests), tests);
}
