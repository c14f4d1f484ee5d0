/* The public solver: checks its arguments, keeps its set-up current, and records each solve. */
#include "sparse/solvers/solver.h"

#include "base/digest.h"
#include "base/trace.h"
#include "sparse/multigrid/hierarchy.h"

#include <stdarg.h>

static double now(void)
{
    return 1e-9 * (double)hd_trace_now();
}

static void forget_setup(hd_solver *solver)
{
    hd_release(solver->engine);
    hd_release(solver->plan);
    solver->engine = solver->plan = NULL;
    solver->ready = false;
}

static void free_deflation(struct hd_deflation *deflation)
{
    for (size_t i = 0; deflation->vectors && i < deflation->count; i++)
        hd_release(deflation->vectors[i]);
    free((void *)deflation->vectors);
}

static void destroy(void *object)
{
    hd_solver *solver = object;
    forget_setup(solver);
    free_deflation(&solver->deflation);
    hd_release(solver->hierarchy);
    hd_release(solver->a);
    free((char *)solver->settings.text);
    free(solver->history.data);
    free(solver->report.data);
    pthread_mutex_destroy(&solver->lock);
}

/* Fails unless all ranks give the same bytes. */
static void check_alike(hd_error *e, hd_team *team, const void *bytes, size_t size,
                        const char *what)
{
    if (team &&
        !hd_team_same(e, team, (double)(hd_checksum_of((struct hd_bytes){bytes, size}, 0) >> 16)))
        hd_fail(e, HD_ERR_ARGUMENT, "every rank must give the solver the same %s", what);
}

static hd_solver *create(hd_error *e, const hd_matrix *a, const char *settings)
{
    static const hd_class kind = {"solver", sizeof(hd_solver), destroy};
    const struct hd_method *method = hd_check_settings(e, settings, hd_methods);
    if (!hd_given(e, a, "matrix"))
        return NULL;
    if (hd_matrix_rows(a) != hd_matrix_cols(a) && !method->rectangular) {
        hd_fail(e, HD_ERR_SHAPE,
                "the matrix is %zu x %zu, but method=%s needs a square one; method=lsqr takes any",
                hd_matrix_rows(a), hd_matrix_cols(a), method->name);
        return NULL;
    }
    hd_solver *solver = hd_object_create(e, &kind);
    if (!solver)
        return NULL;
    solver->lock = (pthread_mutex_t)PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
    solver->a = hd_retain((hd_matrix *)a);
    solver->method = method;
    solver->method_name = method->name;
    solver->residual = NAN;
    solver->settings.text = hd_format(e, "%s", settings ?: "");
    solver->preconditioner_name = hd_solver_wanted_preconditioner(solver) ?: "none";
    if (!e->code)
        return solver;
    hd_release(solver);
    return NULL;
}

hd_solver *hd_solver_new(hd_error *e, const hd_matrix *a, const char *settings)
{
    hd_team *team = hd_matrix_team(a);
    if (!hd_team_begin(e, team))
        return NULL;
    hd_solver *solver = create(e, a, settings);
    check_alike(e, team, settings ?: "", strlen(settings ?: ""), "settings");
    hd_team_leave(e, team);
    if (!e->code)
        return solver;
    hd_release(solver);
    return NULL;
}

/* Takes the lock, unless it returns false. */
static bool enter(hd_error *e, hd_solver *solver)
{
    if (!hd_given(e, solver, "solver"))
        return false;
    if (pthread_mutex_lock(&solver->lock))
        hd_fail(e, HD_ERR_STATE, "a solver cannot be used from within its own solve");
    return !e->code;
}

static void leave(hd_solver *solver)
{
    pthread_mutex_unlock(&solver->lock);
}

/* The same for a collective call, whose scope on the ranks it also enters. */
static bool enter_together(hd_error *e, hd_solver *solver)
{
    enter(e, solver);
    return hd_team_begin(e, solver ? hd_matrix_team(solver->a) : NULL);
}

/* Set-up */

struct hd_setup hd_solver_setup(const hd_solver *solver)
{
    const hd_team *team = hd_matrix_team(solver->a);
    bool shared = team && !hd_setting(solver->settings, &hd_solver_keys[HD_KEY_MEMORY]);
    return (struct hd_setup){
        .a = solver->a,
        .settings = solver->settings,
        .memory = hd_memory_budget(solver->settings) / (shared ? team->neighbours : 1),
        .hermitian = solver->method->hermitian,
        .hierarchy = solver->hierarchy,
        .user = solver->user.function ? &solver->user : NULL,
    };
}

const char *hd_solver_wanted_preconditioner(const hd_solver *solver)
{
    const struct hd_preconditioner_kind *kind = hd_setting_preconditioner(solver->settings);
    if (kind)
        return kind->name;
    return solver->user.function ? "user" : NULL;
}

void hd_solver_note(hd_solver *solver, const char *format, ...)
{
    char line[1200];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    hd_put_raw(&solver->report, line, strlen(line));
    hd_put_raw(&solver->report, "\n", 2);
    solver->report.size -= !solver->report.failed; /* the next line overwrites the zero */
}

static void cut_report(hd_solver *solver, size_t length)
{
    solver->report.size = length;
    if (solver->report.data)
        solver->report.data[length] = '\0';
}

static void make_engine(hd_error *e, hd_solver *solver)
{
    const struct hd_method *method = solver->method;
    const char *name = hd_solver_wanted_preconditioner(solver) ?: "none";
    struct hd_setup setup = hd_solver_setup(solver);
    struct hd_preconditioner *old =
        solver->engine ? hd_retain(hd_engine_preconditioner(solver->engine)) : NULL;
    forget_setup(solver);
    if (old && old->refresh) {
        old->refresh(e, old, &setup);
        solver->engine = hd_engine_new(e, method, solver->a, old, solver->settings);
    }
    hd_release(old);
    if (!solver->engine)
        solver->engine = hd_engine_set_up(e, method, name, &setup);
    solver->preconditioner_name = name;
    if (e->code)
        return;
    hd_engine_deflate(solver->engine, &solver->deflation);
    const struct hd_preconditioner *m = hd_engine_preconditioner(solver->engine);
    bool named = m && !method->factorise;
    hd_solver_note(solver, "%s%s%s, as asked%s%s", method->name, named ? " with " : "",
                   named ? name : "", m && *m->summary ? ": " : "", m ? m->summary : "");
}

static void check_supplies(hd_error *e, const hd_solver *solver)
{
    const struct hd_hierarchy_hints *hints = solver->hierarchy;
    size_t facts[] = {!!solver->user.function, solver->deflation.count, hints ? hints->block : 0,
                      hints ? hints->modes : 0};
    check_alike(e, hd_matrix_team(solver->a), facts, sizeof facts,
                "supplies: a preconditioner or none, and equally many vectors");
}

/* `b` may be NULL. With it, an empty row is named before a preconditioner trips over it. */
static void prepare(hd_error *e, hd_solver *solver, const hd_vector *b)
{
    /* What has changed on one rank has changed for all. */
    enum { STALE, ANEW, WATCHED };
    double any[] = {[STALE] = !solver->ready || solver->revision != hd_matrix_revision(solver->a),
                    [ANEW] = !solver->ready || solver->place != hd_matrix_place(solver->a),
                    [WATCHED] = !!solver->progress};
    hd_team_sums(e, hd_matrix_team(solver->a), HD_COUNT(any), any);
    solver->watched = any[WATCHED];
    bool current = !any[STALE];
    if (!current)
        check_supplies(e, solver);
    if (!current)
        solver->rows = hd_check_entries(e, solver->a);
    if (b && solver->rows.has_empty && !hd_setting(solver->settings, hd_least_squares_keys))
        hd_check_empty_rows(e, solver->a, b);
    if (current || e->code)
        return;

    uint64_t span = hd_span_begin();
    if (any[ANEW])
        forget_setup(solver);
    solver->place = hd_matrix_place(solver->a);
    solver->revision = hd_matrix_revision(solver->a);
    cut_report(solver, 0);
    if (!solver->method->steer)
        make_engine(e, solver);
    else if (solver->method->prepare)
        solver->method->prepare(e, solver);
    solver->prepared_report = solver->report.size;
    solver->ready = true;
    if (!hd_team_agree(e, hd_matrix_team(solver->a)))
        forget_setup(solver);
    hd_span_end(span, "solver set-up");
}

void hd_solver_prepare(hd_error *e, hd_solver *solver)
{
    if (!enter_together(e, solver))
        return;
    double start = now();
    prepare(e, solver, NULL);
    hd_team_leave(e, hd_matrix_team(solver->a));
    solver->unreported_seconds += now() - start;
    leave(solver);
}

/* Solving */

struct attempt {
    hd_solver *solver;
    const struct hd_goal *goal;
};

static void record(hd_solver *solver, size_t iteration, double residual)
{
    if (solver->history.size > iteration * sizeof residual)
        solver->history.size = iteration * sizeof residual;
    hd_put_raw(&solver->history, &residual, sizeof residual);
}

static void watch(hd_error *e, size_t iteration, double residual, void *user)
{
    const struct attempt *attempt = user;
    hd_solver *solver = attempt->solver;
    bool news = iteration || !solver->history.size;
    record(solver, solver->iterations + iteration, residual);
    if (solver->watched && news && !solver->stopped) {
        hd_team *team = hd_matrix_team(solver->a);
        hd_team_enter(team);
        if (solver->progress)
            solver->progress(e, solver->iterations + iteration, residual, solver->progress_user);
        hd_team_leave(e, team);
        solver->stopped = e->code;
    }
    if (attempt->goal->monitor && !e->code)
        attempt->goal->monitor(e, iteration, residual, attempt->goal->user);
}

struct hd_outcome hd_solver_attempt(hd_error *e, hd_solver *solver, hd_engine *engine,
                                    const char *preconditioner, const hd_vector *b, hd_vector *x,
                                    const struct hd_goal *goal)
{
    if (e->code)
        return (struct hd_outcome){0, NAN};
    size_t left = hd_goal_from(solver->settings).max_iterations - solver->iterations;
    struct hd_goal watched = *goal;
    watched.max_iterations = goal->max_iterations < left ? goal->max_iterations : left;
    watched.largest_row = solver->rows.largest;
    watched.monitor = watch;
    watched.user = &(struct attempt){solver, goal};
    solver->method_name = hd_engine_method(engine)->name;
    solver->preconditioner_name = preconditioner ?: "none";

    double start = now();
    uint64_t span = hd_span_begin();
    struct hd_outcome outcome = hd_engine_solve(e, engine, b, x, &watched);
    hd_span_end(span, solver->method_name);
    solver->solve_seconds += now() - start;
    solver->iterations += outcome.iterations;
    solver->residual = outcome.residual;
    if (solver->history.size)
        record(solver, solver->iterations, outcome.residual);
    return outcome;
}

void hd_solver_settle(hd_solver *solver, const char *method, const char *preconditioner,
                      double residual)
{
    solver->method_name = method;
    solver->preconditioner_name = preconditioner;
    solver->residual = residual;
    record(solver, solver->iterations, residual);
}

static bool is_failure_to_converge(int code)
{
    return code <= HD_ERR_ITERATIONS && code >= HD_ERR_SINGULAR;
}

static void look_into_failure(hd_error *e, hd_solver *solver, const hd_vector *b,
                              const hd_vector *x)
{
    hd_team *team = hd_matrix_team(solver->a);
    double start = now();
    bool ended = !hd_team_any(&(hd_error){0}, team,
                              isnan(solver->residual) ||
                                  !(is_failure_to_converge(e->code) || solver->stopped));
    if (ended && !solver->stopped && e->code != HD_ERR_SINGULAR)
        hd_explain_failure(e, solver, b, x);
    /* Ranks that were cut off have each left their work space in another state. */
    if (team && !ended)
        solver->ready = false;
    solver->solve_seconds += now() - start;
}

void hd_solver_solve(hd_error *e, hd_solver *solver, const hd_vector *b, hd_vector *x)
{
    if (!enter_together(e, solver))
        return;
    /* A second scope, so that the ranks can go on to look into its failure together. */
    hd_team *team = hd_matrix_team(solver->a);
    hd_team_enter(team);
    double start = now();
    solver->iterations = solver->history.size = 0;
    solver->solve_seconds = 0;
    solver->residual = NAN;
    solver->stopped = false;
    cut_report(solver, solver->ready ? solver->prepared_report : 0);

    hd_check_vector(e, solver->a, b, "right-hand side b", hd_matrix_rows(solver->a));
    hd_check_vector(e, solver->a, x, "solution x", hd_matrix_cols(solver->a));
    if (b == x)
        hd_fail(e, HD_ERR_ARGUMENT, "b and x are the same vector; give x a vector of its own");
    hd_vector_move(e, (hd_vector *)b, hd_matrix_place(solver->a));
    hd_vector_move(e, x, hd_matrix_place(solver->a));
    if (!e->code)
        prepare(e, solver, b);

    struct hd_goal goal = hd_goal_from(solver->settings);
    if (!solver->method->steer)
        hd_solver_attempt(e, solver, solver->engine, solver->preconditioner_name, b, x, &goal);
    else if (!e->code)
        solver->method->steer(e, solver, b, x);
    hd_team_leave(e, team);
    if (e->code)
        look_into_failure(e, solver, b, x);
    hd_team_leave(e, team);

    solver->setup_seconds = solver->unreported_seconds + now() - start - solver->solve_seconds;
    solver->unreported_seconds = 0;
    leave(solver);
}

/* Results */

double hd_solver_tolerance(const hd_solver *solver)
{
    return solver ? hd_setting(solver->settings, &hd_solver_keys[HD_KEY_RTOL]) : 0;
}

size_t hd_solver_iterations(const hd_solver *solver)
{
    return solver ? solver->iterations : 0;
}

double hd_solver_residual(const hd_solver *solver)
{
    return solver ? solver->residual : 0;
}

const char *hd_solver_method(const hd_solver *solver)
{
    return solver ? solver->method_name : NULL;
}

const char *hd_solver_preconditioner(const hd_solver *solver)
{
    return solver ? solver->preconditioner_name : NULL;
}

const char *hd_solver_report(const hd_solver *solver)
{
    if (!solver)
        return NULL;
    return solver->report.data && !solver->report.failed ? solver->report.data : "";
}

double hd_solver_setup_seconds(const hd_solver *solver)
{
    return solver ? solver->setup_seconds : 0;
}

double hd_solver_solve_seconds(const hd_solver *solver)
{
    return solver ? solver->solve_seconds : 0;
}

const double *hd_solver_history(const hd_solver *solver)
{
    bool whole = solver && solver->history.size && !solver->history.failed;
    return whole ? (const double *)solver->history.data : NULL;
}

/* What the caller supplies */

void hd_solver_set_progress(hd_error *e, hd_solver *solver, hd_progress_function *function,
                            void *user)
{
    if (!enter(e, solver))
        return;
    solver->progress = function;
    solver->progress_user = user;
    leave(solver);
}

void hd_solver_set_preconditioner(hd_error *e, hd_solver *solver,
                                  hd_precondition_function *function, void *user)
{
    if (!enter(e, solver))
        return;
    const struct hd_method *method = solver->method;
    if (function && (method->unpreconditioned || method->factorise)) {
        hd_fail(e, HD_ERR_SETTING, "%s takes no preconditioner", method->name);
    } else {
        forget_setup(solver);
        solver->user = (struct hd_user_preconditioner){function, user};
    }
    leave(solver);
}

void hd_solver_set_hints(hd_error *e, hd_solver *solver, struct hd_hierarchy_hints *hints)
{
    if (!enter(e, solver))
        return;
    forget_setup(solver);
    hd_retain(hints);
    hd_release(solver->hierarchy);
    solver->hierarchy = hints;
    leave(solver);
}

void hd_solver_set_deflation(hd_error *e, hd_solver *solver, size_t count,
                             hd_vector *const *vectors)
{
    if (!enter(e, solver))
        return;
    struct hd_deflation copy = {.count = vectors ? count : 0};
    if (strcmp(solver->method->name, "deflated_cg") != 0)
        hd_fail(e, HD_ERR_SETTING, "deflation vectors need method=deflated_cg, not %s",
                solver->method->name);
    else if (copy.count > HD_MAX_DEFLATION)
        hd_fail(e, HD_ERR_SHAPE, "%zu deflation vectors are more than the limit of %d", count,
                HD_MAX_DEFLATION);
    else
        copy.vectors = hd_allocate(e, copy.count, sizeof(hd_vector *));
    for (size_t i = 0; i < copy.count && !e->code; i++) {
        hd_check_vector(e, solver->a, vectors[i], "deflation vector", hd_matrix_rows(solver->a));
        copy.vectors[i] = hd_vector_like(e, vectors[i]);
        hd_assign(e, copy.vectors[i], vectors[i]);
    }
    if (e->code) {
        free_deflation(&copy);
    } else {
        forget_setup(solver);
        free_deflation(&solver->deflation);
        solver->deflation = copy;
    }
    leave(solver);
}
