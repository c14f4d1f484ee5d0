/* Mixed precision: the engine refines in double precision what an inner solver finds in single,
 * which reads half as many bytes. */
#include "sparse/ranks/split.h"
#include "sparse/solvers/cycle.h"
#include "sparse/solvers/methods.h"

struct mixed {
    struct hd_preconditioner base;
    hd_engine *inner;
    struct hd_goal goal;
    hd_vector *r, *z;
    double scale; /* the inner matrix is A times this */
};

static void destroy(void *object)
{
    struct mixed *self = object;
    hd_release(self->inner);
    hd_release(self->r);
    hd_release(self->z);
}

/* The engine has scaled r to a norm near 1, so it fits. */
static void apply(hd_error *e, struct hd_preconditioner *base, const hd_vector *r, hd_vector *z)
{
    struct mixed *self = (struct mixed *)base;
    hd_assign(e, self->r, r);
    hd_engine_approximate(e, self->inner, self->r, self->z, &self->goal);
    hd_assign(e, z, self->z);
    if (self->scale != 1)
        hd_set_scaled(e, NULL, z, hd_constant(self->scale), z, HD_NO_DOT);
}

/* Entries whose squares would leave single precision's range are scaled by a power of two. */
static hd_matrix *narrow_copy(hd_error *e, const hd_matrix *a, double *scale)
{
    const struct hd_csr *entries = hd_matrix_own_rows(e, a, "method=mixed");
    if (e->code)
        return NULL;
    struct hd_csr copy = hd_csr_copy(e, entries);
    size_t parts = hd_csr_entries(&copy) * (hd_is_complex(copy.type) ? 2 : 1);
    double *value = copy.value, largest = 0;
    for (size_t k = 0; k < parts; k++)
        largest = fabs(value[k]) > largest ? fabs(value[k]) : largest;
    largest = hd_team_most(e, hd_matrix_team(a), largest);
    int exponent = isnormal(largest) ? ilogb(largest) : 0;
    *scale = abs(exponent) > 24 ? ldexp(1, -exponent) : 1;
    for (size_t k = 0; *scale != 1 && k < parts; k++)
        value[k] *= *scale;
    return hd_split_adopt(e, hd_matrix_place(a), hd_narrow(hd_matrix_type(a)), hd_matrix_halo(a),
                          &copy, HD_KEEP_CSR);
}

static struct hd_preconditioner *make(hd_error *e, const struct hd_setup *setup)
{
    static const hd_class kind = {"preconditioner", sizeof(struct mixed), destroy};
    struct hd_setup inner = *setup;
    inner.settings = hd_settings_inner(setup->settings);
    const struct hd_method *method = hd_setting_method(inner.settings) ?: &hd_gmres_method;
    const struct hd_preconditioner_kind *named = hd_setting_preconditioner(inner.settings);
    const char *preconditioner = named ? named->name : "none";
    hd_type type = hd_matrix_type(setup->a);
    if (type == hd_narrow(type))
        hd_fail(e, HD_ERR_TYPE, "method=mixed needs a matrix in double precision");
    if (method->steer)
        hd_fail(e, HD_ERR_SETTING, "inner.method cannot be %s; name one, such as cg", method->name);
    struct mixed *self = e->code ? NULL : hd_object_create(e, &kind);
    if (!self)
        return NULL;

    hd_matrix *narrow = narrow_copy(e, setup->a, &self->scale);
    inner.a = narrow;
    self->inner = hd_engine_set_up(e, method, preconditioner, &inner);
    hd_release(narrow);
    self->r = hd_vector_make(e, hd_matrix_place(setup->a), hd_narrow(type),
                             hd_matrix_rows(setup->a), NULL);
    self->z = hd_vector_like(e, self->r);
    self->goal = hd_goal_from(inner.settings);
    if (!hd_setting_given(inner.settings, "rtol"))
        self->goal.rtol = 1e-4;
    self->base.apply = apply;
    self->base.varies = true;
    snprintf(self->base.summary, sizeof self->base.summary,
             "each iteration is %s with %s in single precision, to %g", method->name,
             named ? preconditioner : "no preconditioner", self->goal.rtol);
    if (!e->code)
        return &self->base;
    hd_release(self);
    return NULL;
}

const struct hd_method hd_mixed_method = {
    .name = "mixed",
    .help = "refines a solve in single precision: inner.method=gmres inner.rtol=1e-4",
    .nests = true,
    .reach = HD_ALL_RANKS,
    .factorise = make,
};
