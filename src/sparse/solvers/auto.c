/* method=auto. It climbs a ladder of iterative solvers, and leaves each as soon as its rate says
 * that something else would be cheaper. A direct solve, whose cost can be worked out beforehand,
 * cuts in wherever it is the cheapest. If nothing is quick, the most promising solver goes on to
 * the end. Costs are as in direct.h.
 *
 * Across ranks, every choice rests on numbers that all have alike. The direct solve is rank 0's. */
#include "sparse/solvers/auto.h"

#include "sparse/direct/direct.h"
#include "sparse/ranks/split.h"
#include "sparse/solvers/cycle.h"
#include "sparse/solvers/methods.h"

/* In products with the matrix */
#define FAIR_TRIAL 300.0  /* no solver gives way to another before this */
#define LONG_RUN 6000.0   /* one that needs more gives way to those not yet tried */
#define HARD_SOLVE 1000.0 /* the least to expect of iterating, unless the matrix is diffusive */

#define NEGLIGIBLE 3e7 /* a direct solve this cheap needs no weighing up */

enum { SMALL = 2000, FEW_ENTRIES = 100000, DENSE_ROWS = 2000, REFINEMENTS = 60, GAVE_WAY = 1 };
enum { LEAST_RESTART = 5, LONGEST_RESTART = 100 };

/* Beyond the ladder's own */
enum { DIRECT = HD_MOST_RUNGS, DENSE, CHOICES, NO_CHOICE = -1 };

struct plan {
    hd_object_head head;
    struct hd_traits traits;
    struct hd_rung rungs[CHOICES];
    int rung_count;
    double product; /* the cost of one */

    bool may_factorise, analysed;
    hd_matrix *whole;            /* that was analysed; across ranks, NULL except on rank 0 */
    struct hd_analysis analysis; /* of which the other ranks have the cost and the findings */

    bool unusable[CHOICES]; /* its set-up failed */
    int choice;             /* which `engine` is for */
    hd_engine *engine;
    double held;      /* bytes of its preconditioner, on all ranks */
    hd_error refusal; /* of the first set-up that failed */
};

struct climb {
    hd_solver *solver;
    struct plan *plan;
    const hd_vector *b;
    hd_vector *x, *start, *best; /* a NULL start is 0 */
    struct hd_goal goal;
    double tolerance, spent, first_residual, best_residual;
    int best_choice;
    bool tried[CHOICES];
    double needs[CHOICES]; /* what one that gave way would have cost to finish; or 0 */
    hd_error failure;      /* the best attempt's */
    hd_error unsolvable;   /* set once b is known to be outside the range */

    /* The present attempt */
    bool may_give_way;
    double step_cost, lowest, marked[2];
    size_t next_mark, marked_at[2];
};

/* The plan */

static void destroy(void *object)
{
    struct plan *plan = object;
    hd_release(plan->engine);
    hd_release(plan->whole);
    hd_analysis_free(&plan->analysis);
}

static bool direct_costs_less(hd_solver *solver, struct plan *plan, double limit)
{
    struct hd_analysis *analysis = &plan->analysis;
    if (!plan->may_factorise || plan->unusable[DIRECT])
        return false;
    hd_error refusal = {0};
    hd_team *team = hd_matrix_team(solver->a);
    size_t memory = hd_solver_setup(solver).memory;
    hd_team_enter(team);
    if (!plan->analysed)
        plan->whole = team ? hd_split_gather(&refusal, solver->a, memory) : hd_retain(solver->a);
    const struct hd_csr *csr =
        plan->whole ? hd_matrix_csr(&refusal, plan->whole, "method=auto") : NULL;
    if (csr && !plan->analysed)
        *analysis = hd_direct_analyse(&refusal, csr, memory);
    plan->analysed = true;
    /* With room to spare, since the limit tends to rise. */
    if (csr && analysis->cost < limit)
        hd_analysis_order(&refusal, analysis, csr, 4 * limit);
    analysis->cost = hd_team_most(&refusal, team, csr ? analysis->cost : 0);
    hd_team_leave(&refusal, team);
    if (isinf(analysis->cost) || refusal.code) {
        hd_solver_note(solver, "no direct solve: %s",
                       refusal.code ? refusal.message
                                    : "its factors would not fit the memory budget");
        hd_analysis_free(analysis);
        hd_release(plan->whole);
        plan->whole = NULL;
        plan->unusable[DIRECT] = true;
    }
    return !plan->unusable[DIRECT] && analysis->cost < limit;
}

/* How many vectors GMRES may keep in what the preconditioner leaves of the budget. */
static size_t restart_within(hd_error *e, const struct hd_setup *setup,
                             const struct hd_preconditioner *m, const struct hd_method *method)
{
    double vector = (double)(hd_matrix_rows(setup->a) * hd_type_size(hd_matrix_type(setup->a)));
    double left = (double)setup->memory - (m ? (double)m->bytes : 0);
    double fit = left / fmax(1, vector) / (method->flexible ? 2 : 1);
    fit = -hd_team_most(e, hd_matrix_team(setup->a), -fit);
    return (size_t)fmax(LEAST_RESTART, fmin(fit, LONGEST_RESTART));
}

static struct hd_preconditioner *factorise(hd_error *e, const struct hd_setup *setup,
                                           struct plan *plan)
{
    struct hd_analysis *analysis = &plan->analysis;
    struct hd_setup own = *setup;
    own.a = plan->whole;
    struct hd_preconditioner *m = plan->whole ? hd_direct_factorise(e, &own, analysis) : NULL;
    hd_team *team = hd_matrix_team(setup->a);
    analysis->singular = hd_team_any(e, team, plan->whole && analysis->singular);
    analysis->verified = hd_team_any(e, team, plan->whole && analysis->verified);
    return hd_preconditioner_gathered(e, setup->a, m);
}

static hd_engine *make_engine(hd_error *e, hd_solver *solver, struct plan *plan, int choice)
{
    const struct hd_rung *rung = &plan->rungs[choice];
    const struct hd_method *method = hd_method_named(rung->method);
    struct hd_setup setup = hd_solver_setup(solver);
    char *text = hd_format(e, "%s %s", rung->words, solver->settings.text);
    setup.settings.text = text;
    setup.hermitian = method->hermitian;
    if (*rung->words && !hd_solver_wanted_preconditioner(solver))
        setup.hierarchy = NULL;
    struct hd_preconditioner *m = NULL;
    if (choice == DIRECT)
        m = factorise(e, &setup, plan);
    else if (method->factorise)
        m = hd_method_factorise(e, method, &setup);
    else if (hd_preconditioner_acts(rung->preconditioner, setup.settings))
        m = hd_preconditioner_new(e, rung->preconditioner, &setup);
    if (m && m->varies && !method->flexible)
        method = method == &hd_cg_method ? &hd_fcg_method : &hd_fgmres_method;
    plan->held = hd_team_sum(e, hd_matrix_team(solver->a), m ? (double)m->bytes : 0);
    char *restart =
        hd_format(e, "restart=%zu %s", restart_within(e, &setup, m, method), text ?: "");
    hd_engine *engine = hd_engine_new(e, method, solver->a, m, (struct hd_settings){restart, 0});
    hd_release(m);
    free(restart);
    free(text);
    return engine;
}

/* Returns whether `plan->engine` is now that choice's. */
static bool set_up(hd_solver *solver, struct plan *plan, int choice, const char *reason)
{
    if (plan->engine && plan->choice == choice)
        return true;
    const struct hd_rung *rung = &plan->rungs[choice];
    hd_error refusal = {0};
    hd_release(plan->engine);
    hd_team_enter(hd_matrix_team(solver->a));
    plan->engine = make_engine(&refusal, solver, plan, choice);
    hd_team_leave(&refusal, hd_matrix_team(solver->a));
    plan->choice = choice;
    if (refusal.code) {
        hd_release(plan->engine);
        plan->engine = NULL;
        plan->unusable[choice] = true;
        hd_solver_note(solver, "%s with %s cannot be set up: %s", rung->method,
                       rung->preconditioner, refusal.message);
        hd_fail(&plan->refusal, refusal.code, "%s", refusal.message);
        return false;
    }
    const struct hd_preconditioner *m = hd_engine_preconditioner(plan->engine);
    hd_solver_note(solver, "%s%s%s%s%s, since %s%s%s", hd_engine_method(plan->engine)->name,
                   choice == DENSE ? "" : " with ", choice == DENSE ? "" : rung->preconditioner,
                   *rung->words ? " " : "", rung->words, reason ?: rung->reason,
                   m && *m->summary ? ": " : "", m ? m->summary : "");
    return true;
}

/* Analysis costs as much as many an iterative solve, so it comes first only where that is little,
 * or where a narrow graph promises small factors. */
static bool direct_goes_first(hd_solver *solver, struct plan *plan)
{
    const struct hd_traits *traits = &plan->traits;
    if (solver->hierarchy || !plan->may_factorise || (traits->triangular && !traits->zero) ||
        (traits->worst_ratio <= 0.9 && traits->rows > 100))
        return false;
    if (hd_is_diffusive(traits) && traits->rows > SMALL)
        return false;
    double limit = NEGLIGIBLE + HARD_SOLVE * plan->product;
    if (traits->entries > FEW_ENTRIES &&
        (hd_matrix_team(solver->a) || pow(hd_breadth(traits->csr), 3) > limit))
        return false;
    return direct_costs_less(solver, plan, limit);
}

static void describe(hd_solver *solver, const struct hd_traits *traits)
{
    const char *mirror = hd_is_complex(hd_matrix_type(solver->a)) ? "Hermitian" : "symmetric";
    if (traits->csr)
        hd_solver_note(solver,
                       "the matrix looks %s%s; its diagonal has %zu positive, %zu negative "
                       "and %zu zero entries",
                       traits->hermitian ? "" : "not ", mirror, traits->positive, traits->negative,
                       traits->zero);
    else
        hd_solver_note(solver, "the operator is matrix-free, and looks %s%s",
                       traits->hermitian ? "" : "not ", mirror);
}

static void prepare(hd_error *e, hd_solver *solver)
{
    static const hd_class kind = {"solver plan", sizeof(struct plan), destroy};
    const struct plan *old = solver->plan;
    bool was_direct = old && old->engine && old->choice == DIRECT && !hd_is_diffusive(&old->traits);
    hd_release(solver->plan);
    struct plan *plan = solver->plan = hd_object_create(e, &kind);
    if (!plan)
        return;
    const struct hd_traits *traits = &plan->traits;
    plan->traits = hd_inspect(e, solver->a);
    if (!hd_team_agree(e, hd_matrix_team(solver->a)))
        return;
    describe(solver, traits);
    plan->product = (hd_is_complex(hd_matrix_type(solver->a)) ? 1.2 : 0.5) *
                        (double)(traits->entries + 2 * traits->rows) +
                    200;
    plan->may_factorise = traits->csr && traits->rows && !hd_solver_wanted_preconditioner(solver);
    plan->rung_count = (int)hd_build_ladder(solver, traits, plan->rungs);
    plan->rungs[DIRECT] = (struct hd_rung){"fgmres", "direct", "", "a direct solve is cheapest", 0};
    plan->rungs[DENSE] = (struct hd_rung){"qr", "none", "", "the matrix is small", 0};

    if ((was_direct ? direct_costs_less(solver, plan, INFINITY)
                    : direct_goes_first(solver, plan)) &&
        set_up(solver, plan, DIRECT, was_direct ? "it suited the last values" : NULL))
        return;
    for (int choice = 0; choice < plan->rung_count; choice++)
        if (set_up(solver, plan, choice, NULL))
            return;
    *e = plan->refusal;
}

/* One attempt */

static double step_cost(const struct plan *plan)
{
    const char *method = hd_engine_method(plan->engine)->name;
    double pass = plan->product + plan->held / 12, rows = (double)plan->traits.rows;
    if (!strcmp(plan->rungs[plan->choice].preconditioner, "amg"))
        pass += 2 * plan->product;
    if (strstr(method, "gmres"))
        return pass + 40 * rows;
    bool two_passes = !strcmp(method, "bicgstab") || !strcmp(method, "lsqr");
    return (two_passes ? 2 : 1) * (pass + (strcmp(method, "idr") ? 2 : 8) * rows);
}

static int untried_rung(const struct climb *climb)
{
    for (int choice = 0; choice < climb->plan->rung_count; choice++)
        if (!climb->tried[choice] && !climb->plan->unusable[choice])
            return choice;
    return NO_CHOICE;
}

/* Convergence often quickens, so a solver first gets a share of what the other way would cost. */
static bool should_give_way(struct climb *climb, double spent, double needs)
{
    struct plan *plan = climb->plan;
    if (plan->may_factorise && !climb->tried[DIRECT]) {
        double analysis = hd_analysis_cost(plan->traits.rows, plan->traits.entries);
        double limit = fmin(needs / 2, fmax(8 * spent, 2 * (climb->spent + spent)));
        if ((plan->analysed || (needs > 8 * analysis && spent > analysis / 2)) &&
            direct_costs_less(climb->solver, plan, limit))
            return true;
    }
    int next = climb->may_give_way ? untried_rung(climb) : NO_CHOICE;
    if (next == NO_CHOICE)
        return false;
    double setup = plan->rungs[next].setup;
    return spent > (FAIR_TRIAL + setup / 4) * plan->product &&
           needs > (LONG_RUN + 4 * setup) * plan->product;
}

/* At marks that lie ever further apart, extends the rate since the last mark but one. */
static void watch(hd_error *e, size_t iteration, double residual, void *user)
{
    struct climb *climb = user;
    /* The residual may rise at first, and what counts is its fall from there. */
    climb->lowest = iteration <= 2 ? residual : fmin(climb->lowest, residual);
    if (iteration < climb->next_mark)
        return;
    double rate = log(climb->marked[0] / climb->lowest) / (double)(iteration - climb->marked_at[0]);
    double steps = rate > 1e-9 ? log(climb->lowest / climb->tolerance) / rate : 1e10;
    bool has_rate = climb->marked_at[0] > 0;
    climb->marked[0] = climb->marked[1];
    climb->marked_at[0] = climb->marked_at[1];
    climb->marked[1] = climb->lowest;
    climb->marked_at[1] = iteration;
    climb->next_mark = iteration + iteration / 2 + 4;
    size_t left = climb->goal.max_iterations - climb->solver->iterations - iteration;
    double needs = steps * climb->step_cost * (steps > (double)left ? 4 : 1);
    if (has_rate && should_give_way(climb, (double)iteration * climb->step_cost, needs)) {
        climb->needs[climb->plan->choice] = needs;
        hd_fail(e, GAVE_WAY, "too slow: the residual is %.2g after %zu iterations", climb->lowest,
                iteration);
    }
}

static void keep_if_best(hd_error *e, struct climb *climb, double residual, const hd_error *verdict)
{
    if (climb->best && !(residual < climb->best_residual))
        return;
    climb->best = climb->best ?: hd_vector_like(e, climb->x);
    hd_assign(e, climb->best, climb->x);
    climb->best_residual = residual;
    climb->best_choice = climb->plan->choice;
    climb->failure = *verdict;
}

/* Runs the engine that is set up. Returns whether the solve is over, for good or ill. */
static bool attempt(hd_error *e, struct climb *climb)
{
    hd_solver *solver = climb->solver;
    struct plan *plan = climb->plan;
    int choice = plan->choice;
    struct hd_goal goal = climb->goal;
    size_t left = goal.max_iterations - solver->iterations;
    if (choice >= DIRECT) {
        goal.max_iterations = REFINEMENTS;
    } else {
        goal.monitor = watch;
        goal.user = climb;
        if (plan->may_factorise && !climb->tried[DIRECT] && left > 10 * (size_t)REFINEMENTS)
            goal.max_iterations = left - REFINEMENTS;
    }
    climb->may_give_way = !climb->tried[choice];
    climb->tried[choice] = true;
    climb->needs[choice] = 0;
    climb->step_cost = step_cost(plan);
    climb->next_mark = 2;
    climb->marked_at[0] = climb->marked_at[1] = 0;

    hd_error verdict = {0};
    hd_team_enter(hd_matrix_team(solver->a));
    struct hd_outcome outcome =
        hd_solver_attempt(&verdict, solver, plan->engine, plan->rungs[choice].preconditioner,
                          climb->b, climb->x, &goal);
    hd_team_leave(&verdict, hd_matrix_team(solver->a));
    bool fell_short = verdict.code == GAVE_WAY
                          ? climb->needs[choice] > 0
                          : verdict.code <= HD_ERR_ITERATIONS && verdict.code >= HD_ERR_SINGULAR;
    if (!fell_short || solver->stopped || isnan(outcome.residual)) {
        *e = verdict;
        return true;
    }
    if (!climb->best)
        climb->first_residual = hd_solver_history(solver) ? *hd_solver_history(solver) : INFINITY;
    hd_solver_note(solver, "%s", verdict.message);
    climb->spent +=
        (double)outcome.iterations * climb->step_cost + plan->rungs[choice].setup * plan->product;
    keep_if_best(e, climb, outcome.residual, &verdict);
    /* Without a solution all other solvers would fail too, which on a large system takes long. */
    if (hd_team_agree(e, hd_matrix_team(solver->a)) && plan->traits.rows > SMALL &&
        solver->iterations < climb->goal.max_iterations)
        hd_check_range(&climb->unsolvable, solver, plan->engine, climb->b, climb->best_residual,
                       climb->tolerance);
    return e->code;
}

/* The climb */

/* Whether the best residual is no more than the rounding in A x, which no solver can get below. */
static bool is_at_rounding(hd_error *e, const struct climb *climb)
{
    if (climb->failure.code != HD_ERR_STAGNATION || !(climb->best_residual < 1e-2))
        return false;
    hd_vector *mixed = hd_vector_like(e, climb->x), *image = hd_vector_like(e, climb->x);
    const hd_matrix *a = climb->solver->a;
    hd_randomise_for(e, a, mixed, 1);
    hd_weigh(e, NULL, mixed, climb->best, mixed, HD_NO_DOT);
    hd_multiply(e, NULL, a, &(struct hd_product){.y = image, .x = mixed, .alpha = 1});
    double noise = 2 * hd_epsilon(hd_vector_type(climb->x)) * hd_norm_for(e, a, image);
    noise /= hd_norm_for(e, a, climb->b);
    hd_release(mixed);
    hd_release(image);
    return climb->best_residual <= noise;
}

static bool is_open(const struct climb *climb, int choice)
{
    return !climb->tried[choice] && !climb->plan->unusable[choice];
}

static int choose(hd_error *e, struct climb *climb, const char **reason)
{
    hd_solver *solver = climb->solver;
    struct plan *plan = climb->plan;
    bool at_rounding = is_at_rounding(e, climb);
    if (at_rounding && (climb->tried[DIRECT] || plan->traits.entries > 1000000))
        return NO_CHOICE;

    int next = at_rounding ? NO_CHOICE : untried_rung(climb), promising = NO_CHOICE;
    for (int choice = 0; choice < plan->rung_count && !at_rounding; choice++)
        if (climb->needs[choice] > 0 && !plan->unusable[choice] &&
            (promising == NO_CHOICE || climb->needs[choice] < climb->needs[promising]))
            promising = choice;
    double iterating = promising == NO_CHOICE ? INFINITY : climb->needs[promising];
    if (at_rounding)
        iterating = NEGLIGIBLE + HARD_SOLVE * plan->product;
    if (next != NO_CHOICE && iterating < 4 * plan->rungs[next].setup * plan->product)
        next = NO_CHOICE;
    if (next != NO_CHOICE)
        iterating = 2 * climb->spent + (HARD_SOLVE + 2 * plan->rungs[next].setup) * plan->product +
                    NEGLIGIBLE;
    else if (!at_rounding) /* early rates flatter */
        iterating = fmax(iterating, 2 * climb->spent);
    if (!climb->tried[DIRECT] && direct_costs_less(solver, plan, iterating))
        return DIRECT;
    if (!HD_SUPERLU && plan->may_factorise && is_open(climb, DENSE) &&
        plan->traits.rows <= DENSE_ROWS)
        return DENSE;
    if (next != NO_CHOICE)
        return next;
    /* Where even a direct solve failed, only what was on its way to success is worth more time. */
    if (climb->tried[DIRECT] && promising != NO_CHOICE &&
        climb->needs[promising] > 10 * LONG_RUN * plan->product)
        return NO_CHOICE;
    *reason = "it was the most promising";
    return promising;
}

/* Factors of a singular matrix that solve a system with a solution, but not this one, settle it. */
static bool has_no_solution(const struct climb *climb)
{
    const struct hd_analysis *analysis = &climb->plan->analysis;
    if (climb->unsolvable.code)
        return true;
    return climb->tried[DIRECT] && analysis->singular && analysis->verified &&
           climb->best_residual > 1e-4 + 1e4 * hd_epsilon(hd_vector_type(climb->x));
}

static void start_afresh(hd_error *e, const struct climb *climb)
{
    if (climb->start)
        hd_assign(e, climb->x, climb->start);
    else
        hd_zero(e, climb->x);
}

static void give_up(hd_error *e, struct climb *climb)
{
    hd_solver *solver = climb->solver;
    const struct hd_rung *rung = &climb->plan->rungs[climb->best_choice];
    /* Where there is no solution, x runs far out along the null space. */
    bool useless = has_no_solution(climb) && climb->best_residual > climb->first_residual;
    if (useless)
        start_afresh(e, climb);
    else
        hd_assign(e, climb->x, climb->best);
    hd_solver_settle(solver, rung->method, rung->preconditioner,
                     useless ? climb->first_residual : climb->best_residual);
    if (climb->unsolvable.code)
        hd_fail(e, HD_ERR_SINGULAR, "%s", climb->unsolvable.message);
    else if (has_no_solution(climb))
        hd_fail(e, HD_ERR_SINGULAR,
                "the matrix is singular to working precision, and b is outside its range; "
                "method=lsqr least_squares=yes finds the best x");
    else if (climb->failure.code != GAVE_WAY)
        hd_fail(e, climb->failure.code, "%s", climb->failure.message);
    else
        hd_fail(
            e,
            solver->iterations < climb->goal.max_iterations ? HD_ERR_STAGNATION : HD_ERR_ITERATIONS,
            "no solver converged: %s; the least relative residual is %.3g, and the tolerance %.3g",
            solver->iterations < climb->goal.max_iterations
                ? "each ended in stagnation or breakdown"
                : "together they reached max_iterations",
            climb->best_residual, climb->tolerance);
}

static void steer(hd_error *e, hd_solver *solver, const hd_vector *b, hd_vector *x)
{
    struct plan *plan = solver->plan;
    struct climb climb = {solver, plan, b, x, .goal = hd_goal_from(solver->settings)};
    climb.tolerance = fmax(fmax(climb.goal.rtol, 1e-17),
                           climb.goal.atol ? climb.goal.atol / hd_norm_for(e, solver->a, b) : 0);
    if (hd_norm_for(e, solver->a, x) != 0) {
        climb.start = hd_vector_like(e, x);
        hd_assign(e, climb.start, x);
    }
    hd_team_agree(e, hd_matrix_team(solver->a));
    for (int choice = 0; !plan->engine && choice < plan->rung_count; choice++)
        set_up(solver, plan, choice, NULL);
    if (!plan->engine)
        hd_fail(e, plan->refusal.code, "%s", plan->refusal.message);

    while (hd_team_agree(e, hd_matrix_team(solver->a)) && !attempt(e, &climb)) {
        int choice = NO_CHOICE;
        for (const char *reason = NULL;
             solver->iterations < climb.goal.max_iterations && !has_no_solution(&climb);) {
            choice = choose(e, &climb, &reason);
            if (choice == NO_CHOICE || set_up(solver, plan, choice, reason))
                break;
            choice = NO_CHOICE;
        }
        /* A solver that failed may have left x far out along a null space. */
        if (choice == NO_CHOICE)
            give_up(e, &climb);
        else if (choice == climb.best_choice)
            hd_assign(e, x, climb.best);
        else
            start_afresh(e, &climb);
    }
    hd_release(climb.start);
    hd_release(climb.best);
}

const struct hd_method hd_auto_method = {
    .name = "auto",
    .help = "looks at the matrix, and tries solvers up to a direct one",
    .prepare = prepare,
    .steer = steer};
