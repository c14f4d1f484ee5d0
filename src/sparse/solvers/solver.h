/* The solver object, as strategies and the calls that supply hints see it. */
#ifndef HD_SPARSE_SOLVERS_SOLVER_H
#define HD_SPARSE_SOLVERS_SOLVER_H

#include "base/wire.h"
#include "sparse/solvers/method.h"

#include <pthread.h>

struct hd_user_preconditioner {
    hd_precondition_function *function;
    void *user;
};

enum { HD_MAX_DEFLATION = 256 };

struct hd_deflation {
    size_t count;
    hd_vector **vectors;
};

struct hd_row_survey {
    bool has_empty;
    double least, largest; /* sum of the sizes of a row's entries, if any; 0 for a function */
};

struct hd_solver {
    hd_object_head head;
    pthread_mutex_t lock; /* guards all the rest */
    hd_matrix *a;
    struct hd_settings settings; /* the text is its own */
    const struct hd_method *method;

    /* What the caller supplied */
    hd_progress_function *progress;
    void *progress_user;
    struct hd_user_preconditioner user;
    struct hd_deflation deflation;
    struct hd_hierarchy_hints *hierarchy; /* an object, which the solver releases */

    /* The set-up, which is for this revision and place of the matrix */
    bool ready;
    uint64_t revision;
    hd_context *place;
    struct hd_row_survey rows;
    hd_engine *engine; /* unless the method is a strategy */
    /* A strategy's own object. It outlasts new values, but is released after any other change. */
    void *plan;

    /* The last solve */
    const char *method_name, *preconditioner_name;
    size_t iterations;
    double residual, setup_seconds, solve_seconds;
    double unreported_seconds; /* of set-up since then */
    bool watched;              /* some rank has a progress function */
    bool stopped;              /* by the progress function, so that a strategy must give up */
    struct hd_writer history, report;
    size_t prepared_report; /* the length of the part that set-up wrote */
};

/* Retains the hints in place of the old ones, and drops the set-up. */
void hd_solver_set_hints(hd_error *e, hd_solver *solver, struct hd_hierarchy_hints *hints);

/* With the solver's matrix, settings, memory budget and hints. */
struct hd_setup hd_solver_setup(const hd_solver *solver);

/* The preconditioner that the caller asked for, by a word or with a function; or NULL. */
const char *hd_solver_wanted_preconditioner(const hd_solver *solver);

/* Adds a line to the report. Lines from `prepare` stay until the next one, and lines from `steer`
 * until the next solve. */
__attribute__((format(printf, 2, 3))) void hd_solver_note(hd_solver *solver, const char *format,
                                                          ...);

/* hd_engine_solve, recorded: the solver's count, history, residual and names follow it, and the
 * progress function hears of it. It runs no more iterations than the solve has left. `goal` is
 * hd_goal_from(solver->settings), perhaps with a lower bound or a monitor. The name must be static.
 * All of a solve's time outside these calls counts as set-up. */
struct hd_outcome hd_solver_attempt(hd_error *e, hd_solver *solver, hd_engine *engine,
                                    const char *preconditioner, const hd_vector *b, hd_vector *x,
                                    const struct hd_goal *goal);

/* For a strategy that goes back to an earlier attempt's x. The names must be static. */
void hd_solver_settle(hd_solver *solver, const char *method, const char *preconditioner,
                      double residual);

/* diagnose.c */

void hd_check_vector(hd_error *e, const hd_matrix *a, const hd_vector *v, const char *name,
                     size_t length);

/* Refuses entries that are not finite. */
struct hd_row_survey hd_check_entries(hd_error *e, const hd_matrix *a);

/* False only if it is far from that: an assembled matrix's rounding errors do not count. */
bool hd_may_be_hermitian(hd_error *e, const hd_matrix *a);

/* Refuses an empty row in which b is not 0. */
void hd_check_empty_rows(hd_error *e, const hd_matrix *a, const hd_vector *b);

/* After the engine has got no lower than `residual` with a square matrix: fails if the engine can
 * quickly show that no x comes near the tolerance. */
void hd_check_range(hd_error *verdict, const hd_solver *solver, hd_engine *engine,
                    const hd_vector *b, double residual, double tolerance);

/* After a failed solve: replaces `failure` if it can show that no x meets the tolerance, or that
 * the matrix's scale or lack of symmetry does not suit the method. That may cost as much again as
 * the solve. */
void hd_explain_failure(hd_error *failure, const hd_solver *solver, const hd_vector *b,
                        const hd_vector *x);

#endif
