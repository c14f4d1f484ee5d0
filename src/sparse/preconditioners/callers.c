/* The caller's own preconditioner, and a solver as one. */
#include "sparse/preconditioners/kinds.h"
#include "sparse/solvers/solver.h"

struct user {
    struct hd_preconditioner base;
    struct hd_user_preconditioner given;
    hd_team *team;
};

static void apply_user(hd_error *e, struct hd_preconditioner *self, const hd_vector *r,
                       hd_vector *z)
{
    const struct hd_user_preconditioner *given = &((struct user *)self)->given;
    hd_context *place = hd_vector_place(z);
    /* The function may wait for the other ranks in its own way, so all call it or none. */
    if (!hd_team_agree(e, ((struct user *)self)->team))
        return;
    given->function(e, r, z, given->user);
    /* They may have followed one of the caller's matrices elsewhere. */
    hd_error own = {0};
    hd_vector_move(&own, (hd_vector *)r, place);
    hd_vector_move(&own, z, place);
    if (own.code)
        hd_fail(e, own.code, "%s", own.message);
}

static void destroy_user(void *object)
{
    hd_release(((struct user *)object)->team);
}

static struct hd_preconditioner *make_user(hd_error *e, const struct hd_setup *setup)
{
    static const hd_class kind = {"preconditioner", sizeof(struct user), destroy_user};
    if (!setup->user)
        hd_fail(e, HD_ERR_STATE,
                "preconditioner=user needs a function from hd_solver_set_preconditioner");
    struct user *self = e->code ? NULL : hd_object_create(e, &kind);
    if (!self)
        return NULL;
    self->given = *setup->user;
    self->team = hd_retain(hd_matrix_team(setup->a));
    self->base.apply = apply_user;
    return &self->base;
}

struct nested {
    struct hd_preconditioner base;
    hd_engine *engine;
    struct hd_goal goal;
};

static void apply_solver(hd_error *e, struct hd_preconditioner *self, const hd_vector *r,
                         hd_vector *z)
{
    struct nested *nested = (struct nested *)self;
    hd_engine_approximate(e, nested->engine, r, z, &nested->goal);
}

static void destroy_solver(void *object)
{
    hd_release(((struct nested *)object)->engine);
}

static struct hd_preconditioner *make_solver(hd_error *e, const struct hd_setup *setup)
{
    static const hd_class kind = {"preconditioner", sizeof(struct nested), destroy_solver};
    struct hd_setup inner = *setup;
    inner.settings = hd_settings_inner(setup->settings);
    const struct hd_preconditioner_kind *below = hd_setting_preconditioner(inner.settings);
    const struct hd_method *method = hd_setting_method(inner.settings);
    if (!method || !strcmp(method->name, "auto"))
        method = hd_method_named(setup->hermitian ? "fcg" : "fgmres");
    if (method->steer)
        hd_fail(e, HD_ERR_SETTING, "method=%s runs other solvers, and cannot be an inner one",
                method->name);
    struct nested *self = e->code ? NULL : hd_object_create(e, &kind);
    if (!self)
        return NULL;
    self->engine = hd_engine_set_up(e, method, below ? below->name : NULL, &inner);
    if (e->code) {
        hd_release(self);
        return NULL;
    }
    self->goal = hd_goal_from(inner.settings);
    if (!hd_setting_given(inner.settings, "rtol"))
        self->goal.rtol = 0.1;
    if (!hd_setting_given(inner.settings, "max_iterations"))
        self->goal.max_iterations = 20;
    const struct hd_preconditioner *m = hd_engine_preconditioner(self->engine);
    self->base.apply = apply_solver;
    self->base.varies = !method->factorise;
    self->base.bytes = m ? m->bytes : 0;
    snprintf(self->base.summary, sizeof self->base.summary, "%s%s%s", method->name,
             below ? " with " : "", below ? below->name : "");
    return &self->base;
}

const struct hd_preconditioner_kind hd_user_kind = {
    .name = "user",
    .help = "the function given to hd_solver_set_preconditioner",
    .reach = HD_ALL_RANKS,
    .make = make_user};
const struct hd_preconditioner_kind hd_solver_kind = {
    .name = "solver",
    .help = "inner.method, to inner.rtol (0.1) or inner.max_iterations (20)",
    .nests = true,
    .reach = HD_ALL_RANKS,
    .make = make_solver};
