/* A method's work space, and the watch over its convergence. */
#include "sparse/solvers/cycle.h"

static const double RUNAWAY = 1e12; /* times the first residual */
static const double NO_CHANGE = 1e-3;

void hd_cycle_reserve(hd_error *e, struct hd_cycle *c, unsigned end)
{
    if (end <= c->slots)
        return;
    hd_scalars *more = hd_scalars_for(e, c->a, c->r, end);
    if (!more)
        return;
    hd_release(c->s);
    c->s = more;
    c->slots = end;
}

hd_vector *hd_cycle_vector_like(hd_error *e, struct hd_cycle *c, size_t number,
                                const hd_vector *model)
{
    if (e->code)
        return NULL;
    if (number >= c->work_count) {
        size_t count = 2 * number + 8;
        hd_vector **work = hd_allocate(e, count, sizeof(hd_vector *));
        if (!work)
            return NULL;
        for (size_t i = 0; i < c->work_count; i++)
            work[i] = c->work[i];
        free((void *)c->work);
        c->work = work;
        c->work_count = count;
    }
    if (!c->work[number])
        c->work[number] = hd_vector_like(e, model);
    return c->work[number];
}

hd_vector *hd_cycle_vector(hd_error *e, struct hd_cycle *c, size_t number)
{
    return hd_cycle_vector_like(e, c, number, c->r);
}

static size_t steps_left(const struct hd_cycle *c)
{
    return c->goal->max_iterations - c->iterations - c->unread;
}

bool hd_cycle_goes_on(const hd_error *e, const struct hd_cycle *c)
{
    return !e->code && !c->verdict.code && !c->reached && steps_left(c);
}

static unsigned slot_of(size_t step)
{
    return 1 + step % HD_RING;
}

unsigned hd_cycle_slot(const struct hd_cycle *c)
{
    return slot_of(c->steps + 1);
}

unsigned hd_cycle_last_slot(const struct hd_cycle *c)
{
    return slot_of(c->steps);
}

void hd_cycle_break_down(struct hd_cycle *c, const char *cause)
{
    hd_fail(&c->verdict, HD_ERR_BREAKDOWN, "breakdown, as %s", cause);
}

static bool keeps_sign(double *sign, hd_number value)
{
    if (*sign == 0)
        *sign = copysign(1, creal(value));
    return creal(value) * *sign > 0;
}

void hd_cycle_expect_definite(struct hd_cycle *c, struct hd_signs *signs, hd_number matrix,
                              hd_number preconditioner)
{
    if (!keeps_sign(&signs->preconditioner, preconditioner))
        hd_cycle_break_down(c, "the preconditioner is not definite; try another, or method=gmres");
    else if (!keeps_sign(&signs->matrix, matrix))
        hd_cycle_break_down(c, "the matrix is not definite; try method=minres or gmres");
}

static void judge(struct hd_cycle *c, double norm)
{
    const struct hd_goal *goal = c->goal;
    double residual = norm * c->unit;
    c->iterations++;
    c->reached = norm <= c->target;
    if (norm > 0 && c->latest > 0)
        c->rate = (c->rate + log(c->latest / norm)) / 2;
    c->latest = norm;

    if (goal->monitor) {
        hd_error answer = {0};
        goal->monitor(&answer, c->iterations, residual, goal->user);
        if (answer.code && !c->silenced) {
            c->verdict = answer;
            c->silenced = true;
        }
    }
    if (fabs(residual - c->level) > NO_CHANGE * c->level) {
        c->level = residual;
        c->level_since = c->iterations;
    }
    if (!isfinite(norm))
        hd_fail(&c->verdict, HD_ERR_NOT_FINITE, "a NaN or an infinity arose");
    else if (residual > RUNAWAY * c->first)
        hd_fail(&c->verdict, HD_ERR_STAGNATION, "divergence, as the residual grows without bound");
    else if (goal->patience && c->iterations - c->level_since >= goal->patience)
        hd_fail(&c->verdict, HD_ERR_STAGNATION,
                "stagnation, as the residual has not changed in %zu iterations", goal->patience);
}

void hd_cycle_record(struct hd_cycle *c, double norm)
{
    c->steps++;
    judge(c, norm);
}

size_t hd_cycle_batch(const struct hd_cycle *c)
{
    /* Half of what the present rate needs, and never more than half of what has been done. */
    double steps = fmin((double)c->lookahead, (double)c->steps / 2);
    if (c->rate > 0)
        steps = fmin(steps, log(c->latest / c->target) / c->rate / 2);
    return (size_t)fmax(1, fmin(steps, (double)steps_left(c)));
}

const hd_number *hd_cycle_catch_up(hd_error *e, struct hd_cycle *c)
{
    const hd_number *scalars = hd_scalars_read(e, c->s);
    for (; c->unread && !e->code; c->unread--)
        judge(c, sqrt(creal(scalars[slot_of(c->steps + 1 - c->unread)])));
    c->unread = 0;
    c->batch = hd_cycle_batch(c);
    return scalars;
}

const hd_number *hd_cycle_step(hd_error *e, struct hd_cycle *c)
{
    c->steps++;
    if (++c->unread < c->batch)
        return NULL;
    const hd_number *scalars = hd_cycle_catch_up(e, c);
    return hd_cycle_goes_on(e, c) ? scalars : NULL;
}

const hd_vector *hd_cycle_precondition(hd_error *e, struct hd_cycle *c, const hd_vector *r,
                                       hd_vector *z, unsigned slot)
{
    if (e->code)
        return r;
    if (c->m && slot && c->m->apply_and_dot) {
        c->m->apply_and_dot(e, c->m, r, z, c->s, slot);
        return z;
    }
    if (c->m)
        c->m->apply(e, c->m, r, z);
    const hd_vector *result = c->m ? z : r;
    if (slot)
        hd_dot_into(e, c->s, slot, r, result);
    return result;
}

void hd_cycle_multiply(hd_error *e, struct hd_cycle *c, const hd_vector *x, hd_vector *y,
                       struct hd_dot dot)
{
    hd_multiply(e, c->s, c->a, &(struct hd_product){.y = y, .x = x, .alpha = 1, .dot = dot});
}

void hd_cycle_advance(hd_error *e, struct hd_cycle *c, struct hd_factor step, const hd_vector *p,
                      const hd_vector *q, unsigned slot)
{
    if (p != c->r) {
        hd_advance(e, c->s, step, c->d, p, c->r, q, slot);
        return;
    }
    hd_add_scaled(e, c->s, c->d, step, p, HD_NO_DOT);
    step.constant = -step.constant;
    hd_add_scaled(e, c->s, c->r, step, q, (struct hd_dot){slot, c->r});
}
