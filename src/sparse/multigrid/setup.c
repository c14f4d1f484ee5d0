/* Builds the levels from the top down, holding the compressed rows of two of them at most.
 *
 * Left to itself it pairs the finest level, where set-up's time and memory go, and smooths the
 * prolongators below, where that costs little and spares the cycle repeated visits.
 *
 * Across ranks, all take each step together, and decide by sums over them; see across.h. */
#include "sparse/direct/dense.h"
#include "sparse/multigrid/across.h"
#include "sparse/multigrid/hierarchy.h"
#include "sparse/solvers/solver.h"

#include <float.h>
#include <malloc.h>

/* A level must lose a fifth of its rows to be worth having. */
static const double most_kept = 0.8;

/* A smoothed prolongator is given up if it would multiply the entries by more than this. Groups
 * that the borders between ranks cut short make more. */
static const double most_fill = 2, most_fill_across = 3;

/* The entries that a cycle visits on a level must shrink by this factor for each level above. */
static const double work_decay = 0.75;

/* Piecewise constants have too much energy, so that their corrections fall short (Braess, 1995).
 * Two cycles in a row stay positive definite only while the boosts within multiply to under 2. */
static const double diffusion_boost = 1.6, convection_boost = 1.2, most_boost = 1.9;

/* The blocks of a system differ more in size than the entries of a scalar problem do. */
static const double block_strength = 0.1;

/* With fewer rows than this on each rank, a level's messages take longer than its arithmetic. */
enum { LEAST_ROWS_A_RANK = 1000 };

struct builder {
    struct hd_multigrid *m;
    const struct hd_setup *setup;
    hd_context *place;
    hd_team *team;
    hd_type type; /* of the levels */
    size_t coarsest;
    double visits; /* of the level above, in one cycle */

    /* Of the level in hand */
    size_t depth, rows;      /* on all ranks */
    struct hd_halo *halo;    /* or NULL */
    struct hd_window window; /* borrowed from that; without one, all rows are own */
    const struct hd_csr *a;  /* the solver's, or `own` */
    struct hd_csr own;
    double *noise; /* by row: how large rounding errors may have made its diagonal entry */
    void *divisor;
    struct hd_modes modes;
};

static void afford(hd_error *e, const struct builder *b, size_t entries)
{
    size_t bytes = b->m->base.bytes + entries * (sizeof(int32_t) + hd_type_size(hd_wide(b->type)));
    if (!e->code && bytes > b->setup->memory)
        hd_fail(e, HD_ERR_MEMORY, "multigrid needs more than the %zu bytes that memory= allows",
                b->setup->memory);
}

/* Coarsening */

static bool is_piecewise(enum hd_coarsening how)
{
    return how == HD_PLAIN || how == HD_PAIRWISE;
}

static bool has_hubs(const struct hd_csr *a)
{
    int64_t hub = hd_hub_length(a);
    bool found = false;
    for (size_t i = 0; i < a->rows && !found; i++)
        found = a->start[i + 1] - a->start[i] > hub;
    return found;
}

static size_t ranks_in_hand(const struct builder *b)
{
    return b->m->level[b->depth].ranks;
}

static enum hd_coarsening wanted_coarsening(hd_error *e, const struct builder *b)
{
    if (b->m->plan.coarsening != HD_SUITABLE)
        return b->m->plan.coarsening;
    if (b->modes.count)
        return HD_SMOOTHED;
    bool coarse = b->rows < (size_t)hd_matrix_global_rows(b->setup->a);
    return coarse && !hd_team_any(e, b->team, has_hubs(b->a)) ? HD_SMOOTHED : HD_PAIRWISE;
}

static double strength_of(const struct builder *b)
{
    return b->m->plan.strength_given || !b->modes.count ? b->m->plan.strength : block_strength;
}

static void forget_analysis(struct hd_multigrid *m, size_t from)
{
    for (size_t depth = from; depth < HD_MAX_LEVELS; depth++) {
        free(m->analysis[depth].groups.of);
        m->analysis[depth] = (struct hd_analysis){0};
    }
}

/* It does not if a node that smoothing solved before now needs a coarse level. */
static bool still_holds(const struct hd_groups *groups, const struct hd_couplings *c)
{
    bool holds = groups->of && groups->nodes == c->a->rows;
    for (size_t i = 0; i < groups->nodes && holds; i++)
        holds = groups->of[i] != HD_LEFT_OUT || !(c->mass[i] > 0);
    return holds;
}

/* The groups' share of the nodes, on all ranks. */
static double share_kept(hd_error *e, const struct builder *b, const struct hd_groups *groups)
{
    double sums[] = {(double)groups->count,
                     (double)groups->nodes - (double)(b->window.lower + b->window.upper)};
    hd_team_sums(e, b->team, HD_COUNT(sums), sums);
    return sums[0] / fmax(1, sums[1]);
}

/* Each node is a group, so that the next level is this one again. */
static void keep_nodes(hd_error *e, struct builder *b, size_t nodes)
{
    forget_analysis(b->m, b->depth);
    struct hd_groups groups = {nodes, nodes - b->window.lower - b->window.upper,
                               hd_array_new(e, nodes, sizeof(int32_t))};
    for (size_t i = 0; groups.of && i < nodes; i++)
        groups.of[i] =
            i - b->window.lower < groups.count ? (int32_t)(i - b->window.lower) : HD_LEFT_OUT;
    b->m->analysis[b->depth] = (struct hd_analysis){HD_GATHERED, groups};
}

static void group(hd_error *e, struct builder *b, const struct hd_couplings *c)
{
    struct hd_analysis *analysis = &b->m->analysis[b->depth];
    forget_analysis(b->m, b->depth);
    analysis->coarsening = wanted_coarsening(e, b);
    if (e->code)
        return;
    if (analysis->coarsening == HD_PAIRWISE) {
        analysis->groups = hd_group_pairs(e, c, b->m->plan.passes);
        if (share_kept(e, b, &analysis->groups) <= most_kept)
            return;
        forget_analysis(b->m, b->depth);
        analysis->coarsening = HD_PLAIN;
    }
    analysis->groups = analysis->coarsening == HD_CLASSICAL
                           ? hd_choose_points(e, c, strength_of(b))
                           : hd_group_neighbourhoods(e, c, strength_of(b));
    /* A ghost's entry is moved to the diagonal, as a weak neighbour's is. */
    for (size_t i = 0;
         b->halo && analysis->coarsening == HD_CLASSICAL && i < c->a->rows && !e->code; i++)
        if (hd_window_is_ghost(&b->window, i))
            analysis->groups.of[i] = HD_INTERPOLATED;
}

/* Returns whether the groups make a level that is worth having. Where ranks have too little of
 * their nodes' neighbourhoods for that, or the level is small, it is first gathered. */
static bool analyse(hd_error *e, struct builder *b, const struct hd_couplings *c)
{
    const struct hd_analysis *analysis = &b->m->analysis[b->depth];
    bool spread = ranks_in_hand(b) > 1;
    if (e->code)
        return false;
    if (hd_team_any(e, b->team, !still_holds(&analysis->groups, c)))
        group(e, b, c);
    double kept = share_kept(e, b, &analysis->groups);
    if (spread && analysis->coarsening != HD_GATHERED &&
        (kept > most_kept || b->rows <= b->coarsest))
        keep_nodes(e, b, c->a->rows);
    return !e->code && (analysis->coarsening == HD_GATHERED || (kept > 0 && kept <= most_kept));
}

/* Gives a matrix that has a row for each index of one window those of another with the same run. */
static void reframe(hd_error *e, struct hd_csr *a, const struct hd_halo *from,
                    const struct hd_halo *to)
{
    if (!from || !to)
        return;
    hd_rows_crop(e, a, &from->window);
    hd_rows_pad(e, a, &to->window);
}

/* For a matrix that is not Hermitian, the restrictor is smoothed by its adjoint (Sala and Tuminaro,
 * 2008), which keeps the coarse matrix as upwind as the fine one. */
static void smooth_restrictor(hd_error *e, const struct builder *b,
                              const struct hd_transfer *tentative, struct hd_transfer *t)
{
    struct hd_halo *halo;
    struct hd_csr adjoint = hd_across_adjoint(e, b->halo, b->a, &halo), moved = {0};
    double *noise = NULL;
    if (halo) {
        moved = hd_csr_copy(e, &tentative->p);
        t->r_rows = hd_window_copy(e, &tentative->p_columns);
        reframe(e, &moved, b->halo, halo);
        hd_rows_fetch(e, halo, &moved, &t->r_rows);
        if (b->noise && (noise = hd_allocate(e, adjoint.rows, sizeof *noise)))
            memcpy(noise + halo->window.lower, b->noise + b->window.lower,
                   b->window.own * sizeof *noise);
    }
    void *divisor = hd_smoother_diagonal(e, halo, &adjoint, halo ? noise : b->noise);
    struct hd_couplings c = {0};
    if (!b->modes.count)
        c = hd_couplings_new(e, &adjoint, divisor, true);
    struct hd_csr q = hd_smooth_prolongator(e, b->team, &adjoint, divisor, c.a ? &c : NULL,
                                            strength_of(b), halo ? &moved : &tentative->p);
    reframe(e, &q, halo, b->halo);
    t->r = hd_csr_transpose(e, &q, true);
    hd_couplings_free(&c);
    free(divisor);
    free(noise);
    hd_csr_free(&adjoint);
    hd_csr_free(&moved);
    hd_csr_free(&q);
    hd_release(halo);
}

static void mirror_prolongator(hd_error *e, const struct builder *b, struct hd_transfer *t)
{
    t->r = hd_csr_transpose(e, &t->p, true);
    if (b->halo)
        t->r_rows = hd_window_copy(e, &t->p_columns);
}

/* A guess. Shares of other ranks' rows mostly fall on entries that their owners count. */
static size_t own_coarse_entries(hd_error *e, const struct builder *b, const struct hd_transfer *t)
{
    struct hd_csr r = t->r;
    if (b->halo && !e->code) {
        r.start += t->r_rows.lower;
        r.rows = t->r_rows.own;
    }
    return hd_galerkin_entries(e, &r, b->a, &t->p);
}

/* Replaces the tentative prolongator, unless the coarse matrix would be too dense. */
static void smooth_transfer(hd_error *e, struct builder *b, const struct hd_couplings *c,
                            struct hd_transfer *t)
{
    /* Moving entries to the diagonal keeps only the constant's image. */
    struct hd_transfer smoothed = {.p = hd_smooth_prolongator(e, b->team, b->a, b->divisor,
                                                              b->modes.count ? NULL : c,
                                                              strength_of(b), &t->p),
                                   .count = t->count};
    if (b->halo) {
        smoothed.p_columns = hd_window_copy(e, &t->p_columns);
        hd_rows_fetch(e, b->halo, &smoothed.p, &smoothed.p_columns);
    }
    if (b->m->hermitian)
        mirror_prolongator(e, b, &smoothed);
    else
        smooth_restrictor(e, b, t, &smoothed);
    double entries = hd_team_sum(e, b->team, (double)own_coarse_entries(e, b, &smoothed));
    double fill = ranks_in_hand(b) > 1 ? most_fill_across : most_fill;
    if (entries <= fill * (double)b->m->level[b->depth].entries || t->count <= b->coarsest) {
        hd_transfer_free(t);
        *t = smoothed;
    } else {
        hd_transfer_free(&smoothed);
        b->m->analysis[b->depth].coarsening = HD_PLAIN;
    }
}

/* R A P for the constant's tentative prolongator, whose columns name the ghosts' groups too. */
static struct hd_csr sum_groups(hd_error *e, const struct builder *b, const struct hd_transfer *t)
{
    if (!b->halo)
        return hd_sum_groups(e, b->a, &b->m->analysis[b->depth].groups, &t->r);
    const struct hd_csr *p = &t->p;
    struct hd_groups groups = {p->rows, p->cols, hd_array_new(e, p->rows, sizeof(int32_t))};
    for (size_t i = 0; groups.of && i < p->rows; i++)
        groups.of[i] = p->start[i + 1] > p->start[i] ? p->column[p->start[i]] : HD_LEFT_OUT;
    struct hd_csr coarse = hd_sum_groups(e, b->a, &groups, &t->r);
    free(groups.of);
    return coarse;
}

/* Fills in what is missing. */
static void complete_transfer(hd_error *e, const struct builder *b, struct hd_transfer *t)
{
    if (!t->r.start)
        t->r = hd_csr_transpose(e, &t->p, true);
    if (t->coarse.start || e->code)
        return;
    afford(e, b, 4 * hd_csr_entries(&t->p) + hd_galerkin_entries(e, &t->r, b->a, &t->p));
    t->coarse = hd_galerkin(e, &t->r, b->a, &t->p);
}

/* Zeros, if no coarser level would help. */
static struct hd_transfer coarsen(hd_error *e, struct builder *b)
{
    const struct hd_analysis *analysis = &b->m->analysis[b->depth];
    const struct hd_groups *groups = &analysis->groups;
    struct hd_transfer t = {0};
    afford(e, b, hd_csr_entries(b->a) / 3 + 3 * b->a->rows);
    struct hd_csr nodes = {0};
    void *node_divisor = NULL;
    struct hd_couplings c;
    if (b->modes.count) {
        hd_halo_fill(e, b->halo, b->divisor, hd_type_size(b->a->type));
        nodes = hd_node_matrix(e, b->a, b->divisor, &b->modes);
        node_divisor = hd_smoother_diagonal(e, NULL, &nodes, NULL);
        c = hd_couplings_new(e, &nodes, node_divisor, !b->m->hermitian);
    } else {
        bool average = !b->m->hermitian && b->m->plan.coarsening != HD_CLASSICAL;
        c = hd_couplings_new(e, b->a, b->divisor, average);
    }
    bool worthwhile = analyse(e, b, &c);
    if (is_piecewise(analysis->coarsening))
        hd_couplings_free(&c);
    if (worthwhile) {
        t.p = analysis->coarsening == HD_CLASSICAL ? hd_interpolate(e, &c, strength_of(b), groups)
                                                   : hd_tentative(e, b->a, groups, &b->modes);
        hd_across_number(e, b->halo, &t);
        if (analysis->coarsening == HD_SMOOTHED)
            smooth_transfer(e, b, &c, &t);
    }
    hd_couplings_free(&c);
    hd_csr_free(&nodes);
    free(node_divisor);
    if (e->code || !t.count || (t.count >= b->rows && analysis->coarsening != HD_GATHERED)) {
        hd_transfer_free(&t);
        return t;
    }
    if (!t.r.start)
        mirror_prolongator(e, b, &t);
    if (is_piecewise(analysis->coarsening) && !b->modes.count)
        t.coarse = sum_groups(e, b, &t);
    complete_transfer(e, b, &t);
    return t;
}

static struct hd_transfer take_given(hd_error *e, struct builder *b,
                                     const struct hd_given_level *given)
{
    struct hd_transfer t = {.p = hd_csr_copy(e, &given->prolongator)};
    if (given->restrictor.start)
        t.r = hd_csr_copy(e, &given->restrictor);
    if (given->matrix.start)
        t.coarse = hd_csr_copy(e, &given->matrix);
    b->m->analysis[b->depth].coarsening = HD_GIVEN;
    complete_transfer(e, b, &t);
    return t;
}

/* Singular matrices. A floating part of the domain shrinks to a diagonal entry or a pivot that
 * holds nothing but the rounding errors of all that was summed into it. */

static double rounding_of(const struct builder *b)
{
    hd_type type = hd_matrix_type(b->setup->a);
    return 8 * (type == hd_wide(type) ? DBL_EPSILON : FLT_EPSILON);
}

static double *coarse_noise(hd_error *e, const struct builder *b, const struct hd_transfer *t)
{
    const struct hd_csr *r = &t->r;
    double *noise = hd_array_new(e, r->rows, sizeof *noise), rounding = rounding_of(b);
    if (!noise)
        return NULL;
#pragma omp parallel for num_threads(hd_threads_for(hd_csr_entries(r)))
    for (size_t i = 0; i < r->rows; i++) {
        double sum = 0;
        for (int64_t k = r->start[i]; k < r->start[i + 1]; k++) {
            int32_t j = r->column[k];
            double weight = hd_value_size(r->type, r->value, k);
            double divisor = hd_value_size(r->type, b->divisor, j);
            sum += weight * weight *
                   (b->noise  ? b->noise[j]
                    : divisor ? rounding / 2 / divisor
                              : 0);
        }
        noise[i] = sum;
    }
    return noise;
}

static hd_matrix *invert(hd_error *e, struct builder *b)
{
    struct hd_csr a = hd_csr_copy(e, b->a);
    double tolerance = b->noise ? 0 : rounding_of(b) * a.rows;
    for (size_t i = 0; i < a.rows && b->noise; i++) {
        int64_t at = hd_csr_locate(&a, i, (int32_t)i);
        double diagonal = at < 0 ? 0 : hd_value_size(a.type, a.value, at), largest = 0;
        for (int64_t k = a.start[i]; k < a.start[i + 1]; k++)
            largest = fmax(largest, hd_value_size(a.type, a.value, k));
        tolerance += diagonal > b->noise[i] ? b->noise[i] / diagonal : 0;
        for (int64_t k = a.start[i]; k < a.start[i + 1] && largest <= b->noise[i]; k++) {
            int64_t mirror = hd_csr_locate(&a, a.column[k], (int32_t)i);
            hd_value_put(a.type, a.value, k, 0);
            hd_value_put(a.type, a.value, mirror < 0 ? k : mirror, 0);
        }
    }
    afford(e, b, 2 * a.rows * a.rows);
    b->m->base.bytes += a.rows * a.rows * hd_type_size(b->type);
    hd_matrix *inverse = hd_dense_inverse(e, b->place, b->type, &a, fmin(tolerance, 1e-3));
    hd_csr_free(&a);
    return inverse;
}

/* Levels */

static unsigned rounding_flag(const struct builder *b)
{
    return b->m->plan.precision != HD_FULL ? HD_ROUND_VALUES : 0;
}

static hd_matrix *counted(struct builder *b, hd_matrix *matrix)
{
    b->m->base.bytes += hd_matrix_bytes(matrix);
    return matrix;
}

/* How many ranks the next level is to be on. */
static size_t ranks_below(const struct builder *b, const struct hd_transfer *t)
{
    size_t ranks = ranks_in_hand(b), fed = t->count / LEAST_ROWS_A_RANK;
    if (b->m->analysis[b->depth].coarsening == HD_GATHERED)
        fed = fed < ranks / 4 ? fed : ranks / 4;
    if (t->count <= b->coarsest || !fed)
        return 1;
    return fed <= ranks / 2 ? fed : (size_t)b->team->size;
}

/* Gives the level its prolongator and restrictor. Returns the next level's halo, or NULL. */
static struct hd_halo *connect(hd_error *e, struct builder *b, struct hd_transfer *t,
                               double **noise)
{
    struct hd_level *level = &b->m->level[b->depth];
    unsigned flags = rounding_flag(b);
    if (!b->halo) {
        level->prolongator = counted(b, hd_matrix_adopt(e, b->place, b->type, &t->p, flags));
        level->restrictor = counted(b, hd_matrix_adopt(e, b->place, b->type, &t->r, flags));
        return NULL;
    }
    int64_t *runs = hd_across_runs(e, b->team, t, ranks_below(b, t));
    struct hd_csr q = hd_csr_transpose(e, &t->r, true);
    hd_csr_free(&t->r);
    level->restrictor = counted(b, hd_across_transfer(e, b->place, b->type, b->halo, runs, &q,
                                                      &t->r_rows, flags | HD_AS_ADJOINT));
    level->prolongator = counted(
        b, hd_across_transfer(e, b->place, b->type, b->halo, runs, &t->p, &t->p_columns, flags));
    struct hd_halo *halo = hd_across_descend(e, b->team, runs, t, noise, &b->modes);
    free(runs);
    return halo;
}

/* Takes over the halo, which is that of the level now in hand. */
static void take_halo(struct builder *b, struct hd_halo *halo)
{
    hd_release(b->halo);
    b->halo = halo;
    b->window = halo ? halo->window : (struct hd_window){.own = b->a->rows};
}

static void check_diagonal(hd_error *e, const struct builder *b)
{
    const struct hd_csr *a = b->a;
    for (size_t i = 0; i < a->rows && !e->code; i++)
        if (hd_value_at(a->type, b->divisor, i) == 0)
            for (int64_t k = a->start[i]; k < a->start[i + 1] && !e->code; k++)
                if (hd_value_at(a->type, a->value, k) != 0)
                    hd_fail(e, HD_ERR_BREAKDOWN,
                            "multigrid divides by the diagonal, which is zero in row %jd",
                            1 + (b->m->order ? b->m->order[i]
                                             : (intmax_t)hd_matrix_row_number(
                                                   b->setup->a, i - b->window.lower)));
}

/* A second cycle makes up for piecewise constants on both sides of a level. */
static bool runs_twice(const struct builder *b)
{
    const struct hd_multigrid *m = b->m;
    if (!b->depth || m->plan.cycle == HD_V_CYCLE)
        return false;
    if (m->plan.cycle == HD_SUITABLE_CYCLE && !(is_piecewise(m->analysis[b->depth].coarsening) &&
                                                is_piecewise(m->analysis[b->depth - 1].coarsening)))
        return false;
    return 2 * b->visits * m->level[b->depth].entries <=
           pow(work_decay, b->depth) * m->level[0].entries;
}

static void choose_boosts(struct hd_multigrid *m)
{
    double left = INFINITY;
    for (size_t depth = 0; depth < m->count; depth++) {
        struct hd_level *level = &m->level[depth];
        left = level->twice ? most_boost : left;
        bool boosted = is_piecewise(m->analysis[depth].coarsening) && m->plan.cycle != HD_K_CYCLE;
        level->boost = boosted ? fmin(left, m->hermitian ? diffusion_boost : convection_boost) : 1;
        left /= level->boost;
    }
}

/* Gives the level its matrix and smoother. */
static void settle(hd_error *e, struct builder *b, double first_step)
{
    struct hd_level *level = &b->m->level[b->depth];
    level->twice = runs_twice(b);
    b->visits *= 1 + level->twice;
    bool narrowed = b->type != hd_matrix_type(b->setup->a);
    if (b->halo && narrowed && b->a != &b->own) {
        b->own = hd_csr_copy(e, b->a);
        b->a = &b->own;
    }
    if (b->a == &b->own) {
        if (b->halo)
            hd_rows_crop(e, &b->own, &b->window);
        /* Smoothing bears rounded values; the residual of a whole cycle does not. */
        level->a = counted(b, hd_split_adopt(e, b->place, b->type, b->halo, &b->own,
                                             level->twice ? 0 : rounding_flag(b)));
    } else if (narrowed) {
        level->a = counted(b, hd_matrix_pack(e, b->place, b->type, b->a, HD_ROUND_VALUES));
    } else {
        level->a = hd_retain((hd_matrix *)b->setup->a);
    }
    if (e->code)
        return;
    size_t width = 1 + hd_is_complex(b->type);
    double *parts = (double *)b->divisor + b->window.lower * width;
    for (size_t i = 0; i < level->rows * width; i++)
        parts[i] *= first_step;
    level->divisor = hd_vector_make(e, b->place, b->type, level->rows, parts);
    b->m->base.bytes += level->rows * hd_type_size(b->type);
}

/* Returns whether there is another, which is then in hand. */
static bool build_level(hd_error *e, struct builder *b, double first_step)
{
    struct hd_multigrid *m = b->m;
    struct hd_level *level = &m->level[b->depth];
    const struct hd_hierarchy_hints *hints = b->setup->hierarchy;
    bool last = b->depth + 1 >= m->plan.levels, given = !last && hints && b->depth < hints->levels;
    level->rows = b->window.own;
    double all[] = {(double)level->rows, (double)hd_csr_entries(b->a), level->rows > 0};
    hd_team_sums(e, b->team, HD_COUNT(all), all);
    b->rows = (size_t)all[0];
    level->entries = (size_t)all[1];
    level->ranks = (size_t)all[2];
    m->count = b->depth + 1;
    if (b->rows <= b->coarsest && level->ranks <= 1 && !given) {
        level->inverse = invert(e, b);
        return false;
    }
    b->divisor = hd_smoother_diagonal(e, b->halo, b->a, b->noise);
    if (!b->depth)
        check_diagonal(e, b);
    struct hd_transfer t = {0};
    if (!last && !e->code)
        t = given ? take_given(e, b, &hints->level[b->depth]) : coarsen(e, b);
    double *noise = NULL;
    struct hd_halo *below = NULL;
    if (t.coarse.start) {
        if (!given ||
            !(hints->level[b->depth].matrix.start || hints->level[b->depth].restrictor.start))
            noise = coarse_noise(e, b, &t);
        below = connect(e, b, &t, &noise);
    }
    if (m->order && !b->depth) /* packing the renumbered copy is the peak of memory */
        malloc_trim(0);
    settle(e, b, first_step);
    free(b->divisor);
    free(b->noise);
    b->divisor = NULL;
    b->noise = noise;
    b->own = t.coarse;
    b->a = &b->own;
    take_halo(b, below);
    t.coarse = (struct hd_csr){0};
    hd_transfer_free(&t);
    return b->own.start && !e->code;
}

/* What the ranks with most of the rows find, if it divides the rows of each. */
static size_t find_block(hd_error *e, const struct builder *b)
{
    size_t own = b->window.own, found = hd_find_block(b->a, b->window.lower, own);
    double votes[HD_LARGEST_FOUND_BLOCK + 1] = {0},
                                          rows = (double)hd_matrix_global_rows(b->setup->a);
    for (size_t block = 2; block < HD_COUNT(votes); block++)
        votes[block] = own % block ? -rows : block == found ? (double)own : 0;
    hd_team_sums(e, b->team, HD_COUNT(votes), votes);
    for (size_t block = 2; block < HD_COUNT(votes); block++)
        if (votes[block] > rows / 2)
            return block;
    return 1;
}

static size_t choose_block(hd_error *e, const struct builder *b)
{
    const struct hd_multigrid_plan *plan = &b->m->plan;
    const struct hd_hierarchy_hints *hints = b->setup->hierarchy;
    if (plan->coarsening == HD_CLASSICAL) {
        if (hints || plan->block > 1)
            hd_fail(e, HD_ERR_SETTING,
                    "coarsening=classical takes neither blocks nor near-null-space vectors; "
                    "coarsening=smoothed does");
        return 1;
    }
    size_t block = hints ? hints->block : plan->block ?: find_block(e, b);
    if (b->window.own % block)
        hd_fail(e, HD_ERR_SHAPE, "block=%zu does not divide the %zu rows", block, b->window.own);
    return block;
}

/* To the order of m->order and back. They are made last, when set-up's memory is past its peak. */
static void make_permutations(hd_error *e, const struct builder *b)
{
    struct hd_multigrid *m = b->m;
    size_t n = m->level[0].rows;
    hd_type type = hd_matrix_type(b->setup->a);
    struct hd_csr to = hd_csr_new(e, type, n, n, n);
    for (size_t i = 0; i < to.rows; i++) {
        to.start[i + 1] = (int64_t)i + 1;
        to.column[i] = m->order[i];
        hd_value_put(to.type, to.value, i, 1);
    }
    struct hd_csr back = hd_csr_transpose(e, &to, false);
    m->ordered = hd_matrix_adopt(e, b->place, type, &to, 0);
    m->restored = hd_matrix_adopt(e, b->place, type, &back, 0);
    m->base.bytes += hd_matrix_bytes(m->ordered) + hd_matrix_bytes(m->restored);
}

/* The caller's own levels are in the caller's order, and have no modes. */
static void prepare_top(hd_error *e, struct builder *b)
{
    struct hd_multigrid *m = b->m;
    const struct hd_hierarchy_hints *hints = b->setup->hierarchy;
    if (hints && hints->levels)
        return;
    size_t block = choose_block(e, b);
    size_t copy = hd_csr_entries(b->a) * (sizeof(int32_t) + hd_type_size(b->a->type));
    if (!b->team && !m->order && !m->analysis[0].groups.of && 4 * copy <= b->setup->memory)
        m->order = hd_local_order(e, b->a, block);
    b->modes = hd_modes_new(e, b->a->type, b->window.own, block, hints ? hints->modes : 0,
                            hints ? hints->vectors : NULL, m->order);
    hd_across_pad_modes(e, b->halo, b->a->type, &b->modes);
    if (m->order) {
        b->own = hd_csr_select(e, b->a, b->a->rows, m->order, b->a->rows, m->order);
        b->a = &b->own;
    }
}

/* Whether the diagonal leaves room in a float for the squares of corrections. */
static bool fits_floats(hd_error *e, const struct hd_csr *a)
{
    void *diagonal = hd_csr_diagonal(e, a);
    bool fits = diagonal;
    for (size_t i = 0; i < a->rows && fits; i++) {
        double size = hd_value_size(a->type, diagonal, i);
        fits = size == 0 || (size > 1e-12 && size < 1e12);
    }
    free(diagonal);
    return fits;
}

void hd_multigrid_clear(struct hd_multigrid *m)
{
    for (struct hd_level *level = m->level; level < m->level + m->count; level++) {
        void *held[] = {level->a,       level->inverse,  level->prolongator, level->restrictor,
                        level->divisor, level->b,        level->x,           level->spare,
                        level->second,  level->image[0], level->image[1]};
        for (size_t i = 0; i < HD_COUNT(held); i++)
            hd_release(held[i]);
        *level = (struct hd_level){0};
    }
    hd_release(m->scalars);
    hd_release(m->scaled);
    hd_release(m->ordered);
    hd_release(m->restored);
    m->ordered = m->restored = NULL;
    m->scalars = NULL;
    m->scaled = NULL;
    m->count = m->base.bytes = 0;
}

void hd_multigrid_build(hd_error *e, struct hd_multigrid *m, const struct hd_setup *setup)
{
    struct builder b = {.m = m,
                        .setup = setup,
                        .place = hd_matrix_place(setup->a),
                        .team = hd_matrix_team(setup->a),
                        .type = hd_matrix_type(setup->a),
                        .visits = 1,
                        .a = hd_matrix_own_rows(e, setup->a, "multigrid")};
    struct hd_csr square = {0};
    if (b.team) {
        square = hd_rows_padded(e, b.a, &hd_matrix_halo(setup->a)->window);
        b.a = &square;
    }
    if (e->code)
        return;
    hd_multigrid_clear(m);
    take_halo(&b, hd_retain((struct hd_halo *)hd_matrix_halo(setup->a)));
    m->hermitian = setup->hermitian || (b.team ? hd_may_be_hermitian(e, setup->a)
                                               : hd_csr_is_hermitian(b.a, 1e3 * rounding_of(&b)));
    if (m->plan.precision == HD_SINGLE && !hd_team_any(e, b.team, !fits_floats(e, b.a)))
        b.type = hd_narrow(b.type);
    /* Inverting that many rows costs about as much as reading the matrix. On a GPU, a small
     * level's launches cost more than its inverse. */
    double entries = hd_team_sum(e, b.team, (double)hd_csr_entries(b.a));
    bool on_gpu = hd_team_any(
        e, b.team, b.place && !strcmp(hd_device_kind(hd_context_device(b.place, 0)), "gpu"));
    b.coarsest = m->plan.coarsest ?: on_gpu ? 600 : (size_t)fmin(600, fmax(64, cbrt(entries)));
    prepare_top(e, &b);
    double first_step = hd_multigrid_choose_steps(m);
    while (!e->code && build_level(e, &b, first_step))
        b.depth++;
    hd_csr_free(&b.own);
    free(square.start);
    hd_release(b.halo);
    hd_modes_free(&b.modes);
    free(b.noise);
    if (e->code)
        return;
    forget_analysis(m, m->count - 1);
    choose_boosts(m);
    if (m->order)
        make_permutations(e, &b);
    m->base.bytes += hd_multigrid_equip(e, m, setup->a, b.type);
    afford(e, &b, 0);
}
