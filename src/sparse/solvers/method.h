/* A method is one file and one row of the table in methods.c. An engine runs a method: it hands it
 * the residual, scaled to about 1, adds the correction that comes back, recomputes the residual,
 * and goes round again if that is not yet small enough. So no method can claim a success. */
#ifndef HD_SPARSE_SOLVERS_METHOD_H
#define HD_SPARSE_SOLVERS_METHOD_H

#include "sparse/preconditioners/preconditioner.h"

struct hd_cycle;
struct hd_deflation;

struct hd_method {
    const char *name, *help;
    const struct hd_key *keys; /* or NULL */
    bool hermitian;            /* it needs A Hermitian, and the preconditioner positive definite */
    bool flexible;             /* its preconditioner may vary */
    bool rectangular;          /* A need not be square */
    bool unpreconditioned;     /* it takes no preconditioner= */
    bool nests;                /* it takes inner. words */
    enum hd_reach reach;       /* of `factorise` */

    /* A method has one of the following three. First, an iteration, as cycle.h describes. */
    void (*iterate)(hd_error *e, struct hd_cycle *cycle);

    /* A direct method makes an inverse, which the engine applies and refines. */
    struct hd_preconditioner *(*factorise)(hd_error *e, const struct hd_setup *setup);

    /* A strategy runs other methods, through solver.h. `prepare` comes before the first `steer`,
     * and again after each change to the matrix or to what the caller supplied. */
    void (*prepare)(hd_error *e, hd_solver *solver);
    void (*steer)(hd_error *e, hd_solver *solver, const hd_vector *b, hd_vector *x);
};

extern const struct hd_method *const hd_methods[];         /* the default first; ends with NULL */
const struct hd_method *hd_method_named(const char *name); /* or NULL */

/* Checks every word, with these as the outermost methods, and returns the one that is chosen. */
const struct hd_method *hd_check_settings(hd_error *e, const char *settings,
                                          const struct hd_method *const *methods);

/* What method= and preconditioner= name at the settings' own depth, or else NULL. */
const struct hd_method *hd_setting_method(struct hd_settings settings);
const struct hd_preconditioner_kind *hd_setting_preconditioner(struct hd_settings settings);

/* The keys that go with every method. */
enum { HD_KEY_RTOL, HD_KEY_ATOL, HD_KEY_MAX_ITERATIONS, HD_KEY_PATIENCE, HD_KEY_MEMORY };
extern const struct hd_key hd_solver_keys[];

/* For the keys of a method that takes rectangular matrices. */
extern const struct hd_key hd_least_squares_keys[];

struct hd_goal {
    double rtol, atol;
    size_t max_iterations;
    size_t patience; /* so many iterations without a change are stagnation; 0 for no limit */

    /* The most that the sizes of a row's entries add up to. With 0, as for a function, a residual
     * is believed as it is computed. */
    double largest_row;

    /* Or NULL. Hears the relative residual at iteration 0 and after each one. The error that it
     * sets ends the run, and is the run's own unless x proves good enough after all. */
    hd_progress_function *monitor;
    void *user;
};

struct hd_goal hd_goal_from(struct hd_settings settings);
size_t hd_memory_budget(struct hd_settings settings);

struct hd_outcome {
    size_t iterations;
    double residual; /* recomputed and relative; NaN if unknown */
};

/* A method with its matrix, preconditioner and work space. Ended by hd_release. */
typedef struct hd_engine hd_engine;

/* Retains `a` and `m`, and copies the settings, from which it takes the method's own keys. `m` is
 * NULL for none, or for a direct method what its `factorise` gave. The method is no strategy. */
hd_engine *hd_engine_new(hd_error *e, const struct hd_method *method, const hd_matrix *a,
                         struct hd_preconditioner *m, struct hd_settings settings);

/* The method's `factorise`, also for a split matrix. */
struct hd_preconditioner *hd_method_factorise(hd_error *e, const struct hd_method *method,
                                              const struct hd_setup *setup);

/* The same as hd_engine_new, but it makes `m`: by the method's `factorise`, or else as the
 * preconditioner of that name, where NULL is "none". It decides setup->hermitian itself. */
hd_engine *hd_engine_set_up(hd_error *e, const struct hd_method *method, const char *preconditioner,
                            const struct hd_setup *setup);

const struct hd_method *hd_engine_method(const hd_engine *engine);
struct hd_preconditioner *hd_engine_preconditioner(const hd_engine *engine); /* or NULL */

/* Lends it the caller's vectors, before its first run. */
void hd_engine_deflate(hd_engine *engine, const struct hd_deflation *deflation);

/* Improves x until it meets the goal, or fails with the reason. x stays finite. */
struct hd_outcome hd_engine_solve(hd_error *e, hd_engine *engine, const hd_vector *b, hd_vector *x,
                                  const struct hd_goal *goal);

/* For a solver as a preconditioner: starts from z = 0, trusts the method's estimate, and takes
 * falling short for no error. Returns the number of iterations. */
size_t hd_engine_approximate(hd_error *e, hd_engine *engine, const hd_vector *r, hd_vector *z,
                             const struct hd_goal *goal);

#endif
