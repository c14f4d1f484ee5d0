/* Every method and preconditioner on 1 to 4 ranks, with uneven parts and random delays. */
#include "mpi/sparse/system.h"

static size_t solve(const struct system *s, hd_type type, const char *settings)
{
    hd_error e = {0};
    hd_matrix *a = system_matrix(&e, s, type);
    hd_solver *solver = hd_solver_new(&e, a, settings);
    if (s->coordinates)
        hd_solver_set_rigid_motions(&e, solver, 3, s->own ? s->coordinates + s->first : NULL);
    check(!e.code, "%s: %s", settings, e.message);
    size_t iterations = check_solve(s, a, solver, settings);
    hd_release(solver);
    hd_release(a);
    return iterations;
}

/* By one process, for the same b as the next solve. */
static size_t solve_alone(struct system s, hd_type type, const char *settings)
{
    MPI_Comm all = comm;
    uint64_t seed = shared_seed;
    s.first = 0;
    s.own = s.rows;
    comm = MPI_COMM_SELF;
    size_t iterations = solve(&s, type, settings);
    comm = all;
    shared_seed = seed;
    return iterations;
}

/* These are the same iteration on any number of ranks, but for rounding and looking ahead. */
static void methods_take_the_steps_of_one_process(void)
{
    static const char *const hermitian[] = {"method=cg",
                                            "method=fcg preconditioner=jacobi",
                                            "method=pipelined_cg",
                                            "method=deflated_cg",
                                            "method=pipelined_cg preconditioner=chebyshev",
                                            "method=cr preconditioner=jacobi",
                                            "method=minres",
                                            "method=minres preconditioner=neumann",
                                            "method=chebyshev",
                                            "method=mixed inner.method=cg"};
    static const char *const general[] = {"method=bicgstab",
                                          "method=bicgstabl",
                                          "method=qmrcgstab",
                                          "method=idr",
                                          "method=gmres restart=60 rtol=1e-13",
                                          "method=lsqr",
                                          "method=fgmres preconditioner=solver",
                                          "method=richardson preconditioner=jacobi",
                                          "method=lu",
                                          "method=qr",
                                          "method=gmres preconditioner=ilu matching=yes"};
    delays = true;
    for (size_t i = 0; i < COUNT(hermitian) + COUNT(general); i++) {
        bool drifts = i >= COUNT(hermitian), twists = test_random_below(&shared_seed, 2);
        const char *settings = drifts ? general[i - COUNT(hermitian)] : hermitian[i];
        struct system s = system_on_grid(5, 1, drifts * 0.5, twists * 0.125);
        size_t alone = solve_alone(s, twists ? HD_C64 : HD_F64, settings);
        size_t together = solve(&s, twists ? HD_C64 : HD_F64, settings);
        check(together <= alone + 2 + alone / 5, "%s: %zu iterations, and alone %zu", settings,
              together, alone);
        system_free(&s);
    }
}

static void preconditioners_help(void)
{
    static const char *const names[] = {"block_jacobi",
                                        "gauss_seidel",
                                        "ssor",
                                        "coloured_gauss_seidel",
                                        "coloured_ssor",
                                        "ilu ordering=rcm scaling=yes",
                                        "coloured_ilu",
                                        "ilut",
                                        "ic",
                                        "multi_elimination",
                                        "fsai",
                                        "spai",
                                        "schwarz",
                                        "restricted_schwarz",
                                        "schwarz overlap=0 inner.preconditioner=amg",
                                        "restricted_schwarz overlap=3 inner.preconditioner=ilut"};
    for (size_t i = 0; i < COUNT(names); i++) {
        char settings[128];
        snprintf(settings, sizeof settings, "method=gmres preconditioner=%s", names[i]);
        struct system s = system_on_grid(7, 1, 0, 0);
        size_t bare = solve_alone(s, HD_F64, "method=gmres"), helped = solve(&s, HD_F64, settings);
        check(helped < bare, "%s: %zu iterations, and without it %zu", settings, helped, bare);
        system_free(&s);
    }
}

/* With exact solves in domains that each cover all, the restricted form is the inverse. */
static void schwarz_overlaps_ranks(void)
{
    struct system s = system_on_grid(4, 1, 0.5, 0);
    check(solve(&s, HD_F64,
                "method=gmres preconditioner=restricted_schwarz overlap=9 "
                "inner.preconditioner=block_jacobi inner.block=64") == 1 ||
              ranks == 1,
          "one step");
    system_free(&s);
}

static void multigrid_is_as_good_as_alone(void)
{
    static const struct {
        const char *settings;
        hd_type type;
        size_t side, block;
        double drift;
    } cases[] = {
        {"", HD_F64, 28, 1, 0},
        {"rtol=1e-4", HD_C32, 14, 1, 0},
        {"method=cg preconditioner=amg", HD_F64, 3, 1, 0},
        {"method=pipelined_cg preconditioner=amg precision=single", HD_F64, 14, 1, 0},
        {"method=cg preconditioner=amg coarsening=smoothed", HD_C64, 14, 1, 0},
        {"method=cg preconditioner=amg coarsening=classical", HD_F64, 18, 1, 0},
        {"method=fcg preconditioner=amg coarsening=pairwise cycle=k", HD_F64, 18, 1, 0},
        {"method=cg preconditioner=amg coarsening=plain cycle=w", HD_F64, 14, 1, 0},
        {"method=cg preconditioner=amg", HD_F64, 10, 3, 0},
        {"method=gmres preconditioner=amg coarsening=smoothed", HD_F64, 22, 1, 4},
        {"method=gmres preconditioner=amg", HD_C64, 9, 2, 1},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct system s = system_on_grid(cases[i].side, cases[i].block, cases[i].drift,
                                         cases[i].type >= HD_C32 ? 0x1p-6 : 0);
        size_t alone = rank ? 0 : solve_alone(s, cases[i].type, cases[i].settings);
        size_t together = solve(&s, cases[i].type, cases[i].settings);
        check(rank || together <= alone + 1 + alone / 4, "case %zu: %zu iterations, and alone %zu",
              i, together, alone);
        system_free(&s);
    }
}

/* Each row's neighbours are mostly on other ranks, so that no rank can form groups. */
static void multigrid_gathers_what_it_cannot_coarsen(void)
{
    struct system chain = {.rows = 4000};
    chain.start = calloc(chain.rows + 1, sizeof(int64_t));
    chain.column = calloc(3 * chain.rows, sizeof(int64_t));
    chain.value = calloc(3 * chain.rows, sizeof(double complex));
    check(chain.start && chain.column && chain.value, "out of memory");
    for (size_t i = 0, k = 0; i < chain.rows; chain.start[++i] = (int64_t)k)
        for (size_t link = i % 1000 * 4 + i / 1000, other = link ? link - 1 : 0;
             other <= link + 1 && other < chain.rows; other++) {
            chain.column[k] = (int64_t)(other % 4 * 1000 + other / 4);
            chain.value[k++] = other == link ? 2 : -1;
        }
    system_split_evenly(&chain, 1);
    check(solve(&chain, HD_F64, "method=cg preconditioner=amg") < 30,
          "a chain dealt out like cards");
    system_free(&chain);
}

static void solvers_follow_new_values_on_one_rank(void)
{
    static const char *const settings[] = {"", "method=gmres preconditioner=amg",
                                           "method=gmres preconditioner=ilu"};
    for (size_t i = 0; i < COUNT(settings); i++) {
        hd_error e = {0};
        struct system s = system_on_grid(10, 1, 0, 0);
        system_split_evenly(&s, 1);
        hd_matrix *a = system_matrix(&e, &s, HD_F64);
        hd_solver *solver = hd_solver_new(&e, a, settings[i]);
        check_solve(&s, a, solver, settings[i]);
        size_t changed = s.start[s.rows / ranks];
        for (size_t k = 0; k < changed; k++)
            s.value[k] *= creal(s.value[k]) > 0 ? 1.25 : 1;
        void *values = values_as(HD_F64, changed, s.value);
        if (!rank)
            hd_matrix_set_values(&e, a, values);
        check_solve(&s, a, solver, settings[i]);
        free(values);
        hd_release(solver);
        hd_release(a);
        system_free(&s);
    }
}

static void multigrid_takes_rigid_motions(void)
{
    struct system s = system_on_grid(10, 3, 0, 0);
    double *coordinates = calloc(s.rows, sizeof *coordinates);
    check(coordinates, "out of memory");
    for (size_t i = 0; i < s.rows; i++)
        coordinates[i] = 1e6 + (double)(i / 3 / (i % 3 == 2 ? 100 : i % 3 ? 10 : 1) % 10);
    s.coordinates = coordinates;
    system_split_evenly(&s, 3);
    size_t alone = solve_alone(s, HD_F64, "method=cg preconditioner=amg");
    size_t together = solve(&s, HD_F64, "method=cg preconditioner=amg");
    check(together <= alone + 1 + alone / 4, "%zu iterations, and alone %zu", together, alone);
    free(coordinates);
    system_free(&s);
}

/* Indefinite, with zeros on the diagonal: the ladder has to be climbed. */
static void the_default_solves_hard_systems(void)
{
    for (size_t side = 4; side <= 8; side += 4) {
        struct system s = system_on_grid(side, 1, 0.25, 0);
        for (int64_t k = 0; k < s.start[s.rows]; k++)
            s.value[k] = creal(s.value[k]) < 0 ? s.value[k] * (double)(1 + k % 3) : (double)(k % 2);
        solve(&s, HD_F64, "");
        system_free(&s);
    }
}

int main(void)
{
    static void (*const tests[])(void) = {methods_take_the_steps_of_one_process,
                                          preconditioners_help,
                                          schwarz_overlaps_ranks,
                                          multigrid_is_as_good_as_alone,
                                          multigrid_gathers_what_it_cannot_coarsen,
                                          solvers_follow_new_values_on_one_rank,
                                          multigrid_takes_rigid_motions,
                                          the_default_solves_hard_systems};
    return run_on_ranks(1, COUNT(tests), tests);
}
