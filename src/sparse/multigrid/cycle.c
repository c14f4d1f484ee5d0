/* The cycle. It only queues operations, and so never waits for a device. */
#include "sparse/multigrid/hierarchy.h"

/* A level's scalars, and after all levels one for the norm of the residual. */
enum { ENERGY = 1, ALONG, OVERLAP, SECOND_ENERGY, SECOND_ALONG, SLOTS_A_LEVEL = SECOND_ALONG };

/* Where the last operation of a cycle leaves a dot product. */
struct finish {
    hd_scalars *s;
    struct hd_dot dot;
};

/* Steps of x += step (b - A x) / D, where A / D has no eigenvalue larger than 1. If these are real,
 * the steps make a Chebyshev polynomial that is small on their upper part. If not, they lie about
 * a disc from 0 to 1, on which no polynomial does better than a power. */
double hd_multigrid_choose_steps(struct hd_multigrid *m)
{
    unsigned n = m->plan.sweeps;
    double lowest = 1 / (1 + 2.5 * n), first = 0;
    for (unsigned k = 0; k < n; k++) {
        /* Short and long steps alternate, which keeps rounding errors from growing. */
        unsigned root = k % 2 ? n - 1 - k / 2 : k / 2;
        double at = (1 + lowest + (1 - lowest) * cos(M_PI * (root + 0.5) / n)) / 2;
        double step = m->hermitian ? 1 / at : 1.6;
        first = k ? first : step;
        m->step[k] = step / first;
    }
    return first;
}

static void visit(hd_error *e, struct hd_multigrid *m, size_t depth);

/* Leaves the result in *spare, and swaps the two. */
static void smooth(hd_error *e, const struct hd_level *level, double step, const hd_vector *b,
                   hd_vector **x, hd_vector **spare, struct finish finish)
{
    hd_vector *from = *x, *to = *spare;
    hd_multiply(e, finish.s, level->a,
                &(struct hd_product){.y = to,
                                     .x = from,
                                     .b = b,
                                     .d = level->divisor,
                                     .z = from,
                                     .alpha = -step,
                                     .beta = step,
                                     .gamma = 1,
                                     .dot = finish.dot});
    *x = to;
    *spare = from;
}

static void cycle(hd_error *e, struct hd_multigrid *m, size_t depth, const hd_vector *b,
                  hd_vector *result, struct finish finish)
{
    const struct hd_level *level = &m->level[depth];
    if (level->inverse) {
        hd_multiply(e, finish.s, level->inverse,
                    &(struct hd_product){.y = result, .x = b, .alpha = 1, .dot = finish.dot});
        return;
    }
    /* An odd number of swaps follows, so the last step writes the result. */
    hd_vector *x = level->spare, *spare = result;
    hd_weigh(e, NULL, x, level->divisor, b, (struct hd_dot){0});
    for (unsigned k = 1; k < m->plan.sweeps; k++)
        smooth(e, level, m->step[k], b, &x, &spare, (struct finish){0});
    if (level->prolongator) {
        hd_multiply(e, NULL, level->a,
                    &(struct hd_product){.y = spare, .x = x, .b = b, .alpha = -1, .beta = 1});
        hd_multiply(e, NULL, level->restrictor,
                    &(struct hd_product){.y = level[1].b, .x = spare, .alpha = 1});
        visit(e, m, depth + 1);
        hd_multiply(e, NULL, level->prolongator,
                    &(struct hd_product){
                        .y = x, .x = level[1].x, .z = x, .alpha = level->boost, .gamma = 1});
    }
    for (unsigned k = m->plan.sweeps; k-- > 0;)
        smooth(e, level, m->step[k], b, &x, &spare, k ? (struct finish){0} : finish);
}

static void run_twice(hd_error *e, struct hd_multigrid *m, size_t depth)
{
    const struct hd_level *level = &m->level[depth];
    hd_vector *b = level->b, *x = level->x;
    cycle(e, m, depth, b, x, (struct finish){0});
    hd_multiply(e, NULL, level->a,
                &(struct hd_product){.y = b, .x = x, .b = b, .alpha = -1, .beta = 1});
    cycle(e, m, depth, b, level->second, (struct finish){0});
    struct hd_term both[] = {{x, {.constant = 1}}, {level->second, {.constant = 1}}};
    hd_combine(e, NULL, x, 2, both, (struct hd_dot){0});
}

static struct hd_term ratio_of(const hd_vector *x, double sign, unsigned over, unsigned under)
{
    return (struct hd_term){x, {.constant = sign, .over = {over}, .under = {under}}};
}

/* Two steps of flexible CG, or of GCR if A is not Hermitian (Notay and Vassilevski, 2008). */
static void run_krylov(hd_error *e, struct hd_multigrid *m, size_t depth)
{
    const struct hd_level *level = &m->level[depth];
    hd_scalars *s = m->scalars;
    unsigned at = depth * SLOTS_A_LEVEL;
    hd_vector *b = level->b, *c[] = {level->x, level->second}, *const *v = level->image;
    const hd_vector *test[] = {m->hermitian ? c[0] : v[0], m->hermitian ? c[1] : v[1]};
    struct hd_factor one = {.constant = 1};

    cycle(e, m, depth, b, c[0], (struct finish){0});
    hd_multiply(
        e, s, level->a,
        &(struct hd_product){.y = v[0], .x = c[0], .alpha = 1, .dot = {at + ENERGY, test[0]}});
    hd_dots(e, s, at + ALONG, 1, &test[0], b);
    struct hd_term terms[] = {{b, one}, ratio_of(v[0], -1, at + ALONG, at + ENERGY)};
    hd_combine(e, s, b, 2, terms, (struct hd_dot){0});

    cycle(e, m, depth, b, c[1], (struct finish){0});
    hd_multiply(
        e, s, level->a,
        &(struct hd_product){.y = v[1], .x = c[1], .alpha = 1, .dot = {at + OVERLAP, test[0]}});
    terms[0].x = c[1];
    terms[1] = ratio_of(c[0], -1, at + OVERLAP, at + ENERGY);
    hd_combine(e, s, c[1], 2, terms, (struct hd_dot){0});
    terms[0].x = v[1];
    terms[1].x = v[0];
    hd_combine(e, s, v[1], 2, terms, (struct hd_dot){at + SECOND_ENERGY, test[1]});
    hd_dots(e, s, at + SECOND_ALONG, 1, &test[1], b);

    terms[0] = ratio_of(c[0], 1, at + ALONG, at + ENERGY);
    terms[1] = ratio_of(c[1], 1, at + SECOND_ALONG, at + SECOND_ENERGY);
    hd_combine(e, s, c[0], 2, terms, (struct hd_dot){0});
}

/* From the level's b, which it may spoil, to its x. */
static void visit(hd_error *e, struct hd_multigrid *m, size_t depth)
{
    const struct hd_level *level = &m->level[depth];
    if (!level->twice)
        cycle(e, m, depth, level->b, level->x, (struct finish){0});
    else if (m->plan.cycle == HD_K_CYCLE)
        run_krylov(e, m, depth);
    else
        run_twice(e, m, depth);
}

/* For levels in floats, which hold a residual of any size once its norm is 1. z may be m->scaled.
 */
static void cycle_in_floats(hd_error *e, struct hd_multigrid *m, const hd_vector *r, hd_vector *z)
{
    unsigned square = m->count * SLOTS_A_LEVEL + 1;
    struct hd_term term = {r, {.constant = 1, .under = {square}, .root = true}};
    hd_dots(e, m->scalars, square, 1, &r, r);
    hd_combine(e, m->scalars, m->scaled, 1, &term, (struct hd_dot){0});
    hd_assign(e, m->level[0].b, m->scaled);
    visit(e, m, 0);
    hd_assign(e, z, m->level[0].x);
    term.x = z;
    term.by.over[0] = square;
    hd_combine(e, m->scalars, z, 1, &term, (struct hd_dot){0});
}

void hd_multigrid_apply(hd_error *e, struct hd_preconditioner *self, const hd_vector *r,
                        hd_vector *z, hd_scalars *s, unsigned slot)
{
    struct hd_multigrid *m = (struct hd_multigrid *)self;
    struct hd_dot dot = {slot, slot ? r : NULL};
    if (m->order) {
        hd_vector *x = m->scaled ?: m->level[0].x;
        hd_multiply(e, NULL, m->ordered, &(struct hd_product){.y = z, .x = r, .alpha = 1});
        if (m->scaled)
            cycle_in_floats(e, m, z, x);
        else
            cycle(e, m, 0, z, x, (struct finish){0});
        hd_multiply(e, s, m->restored,
                    &(struct hd_product){.y = z, .x = x, .alpha = 1, .dot = dot});
    } else if (m->scaled) {
        cycle_in_floats(e, m, r, z);
        if (slot)
            hd_dots(e, s, slot, 1, &r, z);
    } else {
        cycle(e, m, 0, r, z, (struct finish){s, dot});
    }
}

size_t hd_multigrid_equip(hd_error *e, struct hd_multigrid *m, const hd_matrix *a, hd_type type)
{
    hd_context *place = hd_matrix_place(a);
    bool narrowed = type != hd_matrix_type(a), krylov = m->plan.cycle == HD_K_CYCLE;
    size_t elements = narrowed ? 2 * m->level[0].rows : 0;
    if (narrowed)
        m->scaled = hd_vector_make(e, place, hd_matrix_type(a), m->level[0].rows, NULL);
    for (size_t depth = 0; depth < m->count; depth++) {
        struct hd_level *level = &m->level[depth];
        const struct {
            hd_vector **vector;
            bool needed;
        } all[] = {{&level->b, depth || narrowed},
                   {&level->x, depth || narrowed || m->order},
                   {&level->spare, !level->inverse},
                   {&level->second, level->twice},
                   {&level->image[0], level->twice && krylov},
                   {&level->image[1], level->twice && krylov}};
        for (size_t i = 0; i < HD_COUNT(all); i++)
            if (all[i].needed) {
                *all[i].vector = hd_vector_make(e, place, type, level->rows, NULL);
                elements += level->rows;
            }
    }
    const hd_vector *beside = m->scaled ?: m->level[m->count - 1].x;
    if (beside && (narrowed || krylov))
        m->scalars = hd_scalars_for(e, a, beside, m->count * SLOTS_A_LEVEL + 1);
    return elements * hd_type_size(type);
}
