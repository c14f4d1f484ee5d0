/* The table of preconditioners, and the rearrangements that any of them may work behind. */
#include "sparse/preconditioners/kinds.h"

#include "sparse/multigrid/amg.h"

const struct hd_preconditioner_kind *const hd_preconditioner_kinds[] = {
    &hd_none_kind,          &hd_jacobi_kind,  &hd_block_jacobi_kind,
    &hd_gauss_seidel_kind,  &hd_ssor_kind,    &hd_coloured_gauss_seidel_kind,
    &hd_coloured_ssor_kind, &hd_ilu_kind,     &hd_coloured_ilu_kind,
    &hd_ilut_kind,          &hd_ic_kind,      &hd_multi_elimination_kind,
    &hd_fsai_kind,          &hd_spai_kind,    &hd_chebyshev_kind,
    &hd_neumann_kind,       &hd_schwarz_kind, &hd_restricted_schwarz_kind,
    &hd_schur_kind,         &hd_amg_kind,     &hd_direct_kind,
    &hd_user_kind,          &hd_solver_kind,  NULL,
};

enum { ORDERING, MATCHING, SCALING };
const struct hd_key hd_preconditioner_keys[] = {
    [ORDERING] = {"ordering", "of the rows and columns", .choices = HD_ORDERINGS},
    [MATCHING] = {"matching", "first move large entries onto the diagonal, and scale",
                  .choices = "no|yes"},
    [SCALING] = {"scaling", "first bring each row's and column's largest entry near 1",
                 .choices = "no|yes"},
    {0}};

/* Frees the arrangement. */
static struct hd_preconditioner *make_arranged(hd_error *e, const struct hd_setup *setup,
                                               hd_maker *make, const struct hd_csr *a,
                                               struct hd_arrangement *arrangement)
{
    struct hd_csr b = hd_arrangement_apply(e, arrangement, a);
    struct hd_recipe *recipe = hd_recipe_new(e, setup);
    hd_vector *r = hd_recipe_gather(e, recipe, a->rows, arrangement);
    hd_vector *z = hd_recipe_vector(e, recipe, a->rows, NULL);
    bool fine_so_far = !e->code;
    hd_recipe_nest(e, recipe, z, make, *setup, &b, r);
    if (fine_so_far && e->code == HD_ERR_BREAKDOWN)
        hd_error_append(e, " (rows are counted after reordering)");
    hd_recipe_scatter(e, recipe, a->rows, arrangement, z);
    hd_arrangement_free(arrangement);
    return hd_recipe_finish(e, recipe);
}

struct hd_preconditioner *hd_make_coloured(hd_error *e, const struct hd_setup *setup,
                                           hd_maker *make, unsigned reach)
{
    const struct hd_csr *a = hd_matrix_csr(e, setup->a, "a coloured preconditioner");
    if (e->code)
        return NULL;
    struct hd_csr power =
        reach > 1 ? hd_csr_power_pattern(e, a, reach, setup->memory / 2) : (struct hd_csr){0};
    int32_t *order = hd_order_csr(e, reach > 1 ? &power : a, HD_COLOUR);
    struct hd_arrangement arrangement = hd_arrangement_new(e, a->rows);
    hd_arrangement_reorder(e, &arrangement, a->rows, order);
    hd_csr_free(&power);
    free(order);
    return make_arranged(e, setup, make, a, &arrangement);
}

static struct hd_preconditioner *make_as_asked(hd_error *e, const struct hd_setup *setup)
{
    const struct hd_preconditioner_kind *kind = setup->kind;
    enum hd_ordering ordering = (int)hd_setting(setup->settings, &hd_preconditioner_keys[ORDERING]);
    bool matching = hd_setting(setup->settings, &hd_preconditioner_keys[MATCHING]);
    bool scaling = hd_setting(setup->settings, &hd_preconditioner_keys[SCALING]);
    if (ordering == HD_NATURAL && !matching && !scaling)
        return kind->make(e, setup);
    if (matching && setup->hermitian)
        hd_fail(e, HD_ERR_SETTING,
                "matching=yes makes the preconditioner unsymmetric, which this "
                "method cannot bear; use scaling=yes, or method=gmres");
    if (kind == &hd_user_kind || setup->hierarchy)
        hd_fail(e, HD_ERR_SETTING,
                "ordering=, matching= and scaling= would change the numbering "
                "that the caller's function, vectors or hierarchy are in");
    if (hd_matrix_team(setup->a))
        hd_fail(e, HD_ERR_UNSUPPORTED,
                "ordering=, matching= and scaling= are not available for %s across ranks",
                kind->name);
    const struct hd_csr *a = hd_matrix_csr(e, setup->a, "reordering or scaling");
    if (e->code)
        return NULL;
    size_t rank;
    struct hd_arrangement arrangement = matching  ? hd_arrangement_matched(e, a, false, &rank)
                                        : scaling ? hd_arrangement_balanced(e, a)
                                                  : hd_arrangement_new(e, a->rows);
    struct hd_csr matched = matching
                                ? hd_csr_select(e, a, a->rows, NULL, a->rows, arrangement.column)
                                : (struct hd_csr){0};
    int32_t *order = hd_order_csr(e, matching ? &matched : a, ordering);
    hd_arrangement_reorder(e, &arrangement, a->rows, order);
    hd_csr_free(&matched);
    free(order);
    return make_arranged(e, setup, kind->make, a, &arrangement);
}

bool hd_preconditioner_acts(const char *name, struct hd_settings settings)
{
    return strcmp(name, hd_none_kind.name) != 0 ||
           hd_setting(settings, &hd_preconditioner_keys[MATCHING]) ||
           hd_setting(settings, &hd_preconditioner_keys[SCALING]);
}

struct hd_preconditioner *hd_preconditioner_new(hd_error *e, const char *name,
                                                const struct hd_setup *setup)
{
    if (!e->code && hd_matrix_rows(setup->a) != hd_matrix_cols(setup->a))
        hd_fail(e, HD_ERR_SHAPE,
                "the %s preconditioner needs a square matrix, and this is %zu x %zu", name,
                hd_matrix_rows(setup->a), hd_matrix_cols(setup->a));
    if (e->code)
        return NULL;
    for (size_t i = 0; hd_preconditioner_kinds[i]; i++)
        if (!strcmp(hd_preconditioner_kinds[i]->name, name)) {
            struct hd_setup own = *setup;
            own.kind = hd_preconditioner_kinds[i];
            /* A rank's block need not have a full matching. */
            bool matches = own.kind->reach == HD_EACH_RANK &&
                           hd_setting(own.settings, &hd_preconditioner_keys[MATCHING]);
            return hd_make_with_reach(e, &own, make_as_asked,
                                      matches ? HD_FIRST_RANK : own.kind->reach);
        }
    hd_fail(e, HD_ERR_SETTING, "there is no preconditioner called '%s'", name);
    return NULL;
}
