/* The sparse direct solver. Each factorisation is tried on a random system that has a solution,
 * and if it fails there, a safer and dearer one follows. */
#include "sparse/direct/direct.h"

#include "sparse/direct/module.h"
#include "sparse/preconditioners/kinds.h"
#include "sparse/solvers/cycle.h"
#include "sparse/solvers/methods.h"

#define SINGULAR_PIVOT 1e-12 /* below this, a pivot of the scaled matrix is only rounding */
#define SECOND 1e9

static const struct hd_key keys[] = {
    {"pivot", "a diagonal below this share of its row is exchanged", .usual = 1e-3, .most = 1},
    {0}};

struct recourse {
    double threshold;
    double shift; /* of the scaled matrix's diagonal, which makes a singular one regular */
    bool firm;    /* the threshold holds even if that spoils the ordering */
};

static bool is_single(const struct hd_setup *setup)
{
    return hd_matrix_type(setup->a) != hd_wide(hd_matrix_type(setup->a));
}

/* Adds to each diagonal entry, which stores it too. The amounts differ, since equal ones might
 * leave the matrix singular. */
static void raise_diagonal(hd_error *e, struct hd_csr *b, double by)
{
    int32_t *all = hd_order_natural(e, b->rows);
    struct hd_csr shift = hd_csr_picking(e, b->type, b->rows, b->rows, all, NULL);
    for (size_t i = 0; i < shift.rows; i++) {
        double sign = creal(hd_csr_value_at(b, i, (int32_t)i)) < 0 ? -1 : 1;
        hd_value_put(b->type, shift.value, i, sign * by * (1 + fmod(0.6180339887 * (double)i, 1)));
    }
    struct hd_csr sum = hd_csr_sum(e, 1, b, 1, &shift);
    hd_csr_free(&shift);
    hd_csr_free(b);
    free(all);
    *b = sum;
}

static struct hd_sparse_lu run_superlu(hd_error *e, const struct hd_csr *b,
                                       const struct hd_analysis *analysis, double threshold,
                                       double most)
{
    struct hd_sparse_lu job = {b, threshold, analysis->fill.entries,
                               fmin(most, analysis->affordable), .smallest_pivot = 0};
    const struct hd_factor_module *module = hd_factor_module_open(e);
    if (module)
        module->sparse_lu(e, &job);
    if (job.smallest_pivot == 0)
        hd_fail(e, HD_ERR_SINGULAR, "the matrix is singular");
    if (!e->code)
        return job;
    hd_csr_free(&job.lower);
    hd_csr_free(&job.upper);
    free(job.inverse_diagonal);
    free(job.position);
    return (struct hd_sparse_lu){0};
}

/* One exchange with a dense column can fill the factors. So where they outgrow the ordering's
 * count, smaller pivots are borne, down to all that are more than rounding. */
static struct hd_sparse_lu run_within_fill(hd_error *e, const struct hd_csr *b,
                                           const struct hd_analysis *analysis, struct recourse how)
{
    const double lower[] = {1e-7, 1e-14};
    double most = (how.firm ? 10 : 1.5) * (analysis->fill.entries + 1e6);
    for (size_t next = 0; next < HD_COUNT(lower) && !how.firm && !e->code; next++) {
        if (lower[next] >= how.threshold)
            continue;
        struct hd_sparse_lu job = run_superlu(e, b, analysis, how.threshold, most);
        if (e->code != HD_ERR_MEMORY)
            return job;
        hd_error_clear(e);
        how.threshold = lower[next];
    }
    return run_superlu(e, b, analysis, how.threshold, how.firm ? most : 2 * most);
}

static struct hd_recipe *factorise(hd_error *e, const struct hd_setup *setup,
                                   const struct hd_csr *a, struct hd_analysis *analysis,
                                   struct recourse how)
{
    size_t n = a->rows;
    struct hd_arrangement arrangement = hd_arrangement_copy(e, &analysis->arrangement, n);
    hd_arrangement_reorder(e, &arrangement, n, analysis->order);
    struct hd_csr b = hd_arrangement_apply(e, &arrangement, a);
    if (how.shift)
        raise_diagonal(e, &b, how.shift);
    struct hd_sparse_lu job = run_within_fill(e, &b, analysis, how);
    hd_csr_free(&b);
    analysis->singular |=
        e->code ? e->code == HD_ERR_SINGULAR : job.smallest_pivot < SINGULAR_PIVOT;

    int32_t *exchanged = hd_order_inverse(e, n, job.position);
    hd_indices_reorder(e, &arrangement.column, n, exchanged);
    free(exchanged);
    free(job.position);
    struct hd_factors factors = {job.lower, job.upper, job.inverse_diagonal, NULL};
    size_t entries = hd_csr_entries(&job.lower) + hd_csr_entries(&job.upper) + n;
    struct hd_recipe *recipe = hd_recipe_from_factors(e, setup, &factors, &arrangement);
    hd_arrangement_free(&arrangement);
    hd_recipe_describe(e, recipe, "factors of %zu entries by %s", entries,
                       analysis->dissected ? "nested dissection" : "minimum degree");
    if (how.shift)
        hd_recipe_describe(e, recipe, "of a regular matrix near this singular one");
    return recipe;
}

/* Sets t I, B, B^H and -t I side by side, where B is A balanced. */
static struct hd_csr augment(hd_error *e, const struct hd_csr *a,
                             const struct hd_arrangement *scales, double t)
{
    int32_t n = (int32_t)a->rows;
    struct hd_csr b = hd_arrangement_apply(e, scales, a), adjoint = hd_csr_transpose(e, &b, true);
    struct hd_csr k = hd_csr_new(e, a->type, 2 * a->rows, 2 * a->rows, 2 * (hd_csr_entries(a) + n));
    int64_t end = 0;
    for (int32_t i = 0; i < (int32_t)k.rows; k.start[++i] = end) {
        const struct hd_csr *from = i < n ? &b : &adjoint;
        for (int64_t at = from->start[i % n]; at < from->start[i % n + 1]; at++) {
            k.column[end] = from->column[at] + (i < n ? n : 0);
            hd_value_put(a->type, k.value, end++, hd_value_at(a->type, from->value, at));
        }
        k.column[end] = i;
        hd_value_put(a->type, k.value, end++, i < n ? t : -t);
    }
    hd_csr_free(&b);
    hd_csr_free(&adjoint);
    if (!e->code)
        hd_csr_sort(e, &k);
    return k;
}

static struct hd_preconditioner *make_firmly(hd_error *e, const struct hd_setup *setup)
{
    const struct hd_csr *k = hd_matrix_csr(e, setup->a, "a direct solver");
    struct hd_analysis analysis = hd_direct_analyse(e, k, setup->memory);
    hd_analysis_order(e, &analysis, k, 30 * SECOND);
    if (analysis.cost >= 30 * SECOND)
        hd_fail(e, HD_ERR_UNSUPPORTED, "the damped least-squares system is too large");
    hd_analysis_complete(e, &analysis, setup->memory);
    struct hd_recipe *recipe =
        e->code ? NULL : factorise(e, setup, k, &analysis, (struct recourse){0.1, 0, true});
    hd_analysis_free(&analysis);
    return hd_recipe_finish(e, recipe);
}

/* The x that makes |B x - r|^2 + t^2 |x|^2 least, from a system twice as large that is regular
 * whatever B's rank is. */
static struct hd_recipe *factorise_damped(hd_error *e, const struct hd_setup *setup,
                                          const struct hd_csr *a)
{
    size_t n = a->rows;
    struct hd_arrangement scales = hd_arrangement_balanced(e, a);
    struct hd_csr k = augment(e, a, &scales, is_single(setup) ? 1e-4 : 1e-10);
    struct hd_csr first = hd_csr_picking(e, a->type, n, 2 * n, scales.row, scales.left);
    struct hd_csr in = hd_csr_transpose(e, &first, false);
    struct hd_csr out = hd_csr_picking(e, a->type, n, 2 * n, scales.row, scales.right);
    for (size_t i = 0; i < out.rows; i++)
        out.column[i] += (int32_t)n;
    hd_csr_free(&first);
    hd_arrangement_free(&scales);
    struct hd_recipe *recipe = hd_recipe_new(e, setup);
    hd_vector *r = hd_recipe_vector(e, recipe, 2 * n, NULL),
              *z = hd_recipe_vector(e, recipe, 2 * n, NULL);
    hd_recipe_multiply(e, recipe, r, &in, hd_input);
    hd_recipe_nest(e, recipe, z, make_firmly, *setup, &k, r);
    hd_recipe_multiply(e, recipe, hd_output, &out, z);
    hd_recipe_describe(e, recipe, "of a damped least-squares system");
    return recipe;
}

/* The relative residual after a few steps of refinement. */
static double try_out(hd_error *e, const hd_matrix *a, struct hd_preconditioner *m, double enough)
{
    hd_vector *x =
        hd_vector_make(e, hd_matrix_place(a), hd_matrix_type(a), hd_matrix_rows(a), NULL);
    if (!x)
        return INFINITY;
    hd_vector *b = hd_vector_like(e, x);
    hd_engine *engine = hd_engine_new(e, &hd_direct_method, a, m, (struct hd_settings){0});
    hd_randomise(e, x, 7);
    hd_multiply(e, NULL, a, &(struct hd_product){.y = b, .x = x, .alpha = 1});
    hd_zero(e, x);
    hd_error verdict = *e;
    double residual = hd_engine_solve(&verdict, engine, b, x,
                                      &(struct hd_goal){.rtol = enough, .max_iterations = 5})
                          .residual;
    hd_release(engine);
    hd_release(b);
    hd_release(x);
    return isnan(residual) ? INFINITY : residual;
}

struct hd_preconditioner *hd_direct_factorise(hd_error *e, const struct hd_setup *setup,
                                              struct hd_analysis *analysis)
{
    enum { PLAIN, SHIFTED, FIRM, DAMPED, WAYS };
    const struct hd_csr *a = hd_matrix_csr(e, setup->a, "a direct solver");
    hd_analysis_complete(e, analysis, setup->memory);
    if (e->code)
        return NULL;
    double enough = is_single(setup) ? 1e-4 : 1e-9, least = INFINITY;
    struct hd_preconditioner *best = NULL;
    hd_error refusal = {0};
    analysis->singular = analysis->rank < a->rows;
    for (int way = analysis->singular ? SHIFTED : PLAIN; way < WAYS && least > enough; way++) {
        if (way == SHIFTED && !analysis->singular)
            continue;
        struct recourse how = {way == FIRM ? 1 : hd_setting(setup->settings, keys),
                               .firm = way == FIRM};
        if (way != PLAIN && analysis->singular)
            how.shift = is_single(setup) ? 1e-5 : 1e-10;
        hd_error own = {0};
        struct hd_preconditioner *m =
            hd_recipe_finish(&own, way == DAMPED ? factorise_damped(&own, setup, a)
                                                 : factorise(&own, setup, a, analysis, how));
        double residual = m ? try_out(&own, setup->a, m, enough) : INFINITY;
        /* A pivot of a double's rounding swamps floats, unless the trial's errors cancel. */
        if (way == PLAIN && analysis->singular && is_single(setup))
            residual = fmax(residual, 2 * enough);
        bool better = !own.code && (!best || residual < least);
        hd_release(better ? best : m);
        best = better ? m : best;
        least = better ? residual : least;
        if (own.code)
            hd_fail(&refusal, own.code, "%s", own.message);
        if (own.code && own.code != HD_ERR_SINGULAR && !best)
            break;
    }
    analysis->verified = least <= enough;
    if (!best)
        *e = refusal;
    return best;
}

static struct hd_preconditioner *make(hd_error *e, const struct hd_setup *setup)
{
    const struct hd_csr *a = hd_matrix_csr(e, setup->a, "a direct solver");
    if (a && !a->rows)
        return hd_none_kind.make(e, setup);
    struct hd_analysis analysis = hd_direct_analyse(e, a, setup->memory);
    hd_analysis_order(e, &analysis, a, INFINITY);
    struct hd_preconditioner *result = hd_direct_factorise(e, setup, &analysis);
    hd_analysis_free(&analysis);
    return result;
}

const struct hd_preconditioner_kind hd_direct_kind = {.name = "direct",
                                                      .help = "complete sparse LU, through SuperLU",
                                                      .keys = keys,
                                                      .reach = HD_FIRST_RANK,
                                                      .make = make};
const struct hd_method hd_direct_method = {.name = "direct",
                                           .help = "sparse LU through SuperLU, with refinement",
                                           .keys = keys,
                                           .reach = HD_FIRST_RANK,
                                           .factorise = make};
