/* What an iterative method works with. One cycle solves A d = r from d = 0, for as long as
 * hd_cycle_goes_on says, and may end sooner to be restarted. Preconditioning is from the right or
 * split, so that residuals are always those of the system itself. */
#ifndef HD_SPARSE_SOLVERS_CYCLE_H
#define HD_SPARSE_SOLVERS_CYCLE_H

#include "sparse/solvers/method.h"

/* On a device, up to HD_LOOKAHEAD iterations are queued between two reads of the scalars; and
 * across ranks too, where that merges a reduction with the next. Each leaves its r . r in a ring of
 * slots, after which come the method's own. */
enum { HD_LOOKAHEAD = 16, HD_RING = HD_LOOKAHEAD + 1, HD_FIRST_SLOT = HD_RING + 1 };

struct hd_cycle {
    const hd_matrix *a;
    struct hd_preconditioner *m; /* or NULL */
    struct hd_settings settings;
    const struct hd_deflation *deflation; /* or NULL */
    hd_vector *r;                         /* the method may overwrite it */
    hd_vector *d;
    hd_scalars *s;
    bool least_squares; /* norms are those of A^H r */
    double norm;        /* at the start */
    double target;      /* the norm at which to stop */
    size_t steps;       /* of this cycle, so far */

    /* These last as long as the engine. */
    struct {
        bool ready;
        size_t count;
        double low, high;
    } kept; /* what a method works out once */
    hd_vector **work;
    size_t work_count;
    unsigned slots;

    /* The rest is the engine's. */
    const struct hd_goal *goal;
    hd_error verdict;       /* why the iteration cannot go on */
    bool reached, silenced; /* the target; by the monitor */
    size_t iterations;      /* recorded, in all cycles */
    size_t unread, batch, lookahead;
    double unit;         /* a norm times this is a relative residual */
    double latest, rate; /* a norm, and the logarithm of its fall in a step */
    double first, level; /* relative residuals: at the start, and where it has been since... */
    size_t level_since;
};

/* Makes the slots below `end` usable. It comes first, since it may lose their contents. */
void hd_cycle_reserve(hd_error *e, struct hd_cycle *c, unsigned end);

/* A work vector by its number, shaped like r or like `model`. It holds what was left in it. */
hd_vector *hd_cycle_vector(hd_error *e, struct hd_cycle *c, size_t number);
hd_vector *hd_cycle_vector_like(hd_error *e, struct hd_cycle *c, size_t number,
                                const hd_vector *model);

bool hd_cycle_goes_on(const hd_error *e, const struct hd_cycle *c);

/* The slot for this step's r . r, and the one that holds the last step's. */
unsigned hd_cycle_slot(const struct hd_cycle *c);
unsigned hd_cycle_last_slot(const struct hd_cycle *c);

/* Ends a step that filled its slot. If it read the scalars and the cycle goes on, it returns them,
 * for the method to look for a breakdown. */
const hd_number *hd_cycle_step(hd_error *e, struct hd_cycle *c);

/* Reads what steps are still unread. */
const hd_number *hd_cycle_catch_up(hd_error *e, struct hd_cycle *c);

/* Ends a step whose residual norm the method worked out on the host. */
void hd_cycle_record(struct hd_cycle *c, double norm);

/* How many steps to queue before the next read: 1 on the host, and fewer as the target nears. */
size_t hd_cycle_batch(const struct hd_cycle *c);

void hd_cycle_break_down(struct hd_cycle *c, const char *cause);

/* Breaks down if p^H A p or r^H M^-1 r is 0, or has another sign than at the first call. */
struct hd_signs {
    double matrix, preconditioner;
};
void hd_cycle_expect_definite(struct hd_cycle *c, struct hd_signs *signs, hd_number matrix,
                              hd_number preconditioner);

/* Returns M^-1 r, which is z, or r itself without a preconditioner. Unless the slot is 0, it gets
 * conj(r) . M^-1 r. */
const hd_vector *hd_cycle_precondition(hd_error *e, struct hd_cycle *c, const hd_vector *r,
                                       hd_vector *z, unsigned slot);

/* y = A x, and then the dot. */
void hd_cycle_multiply(hd_error *e, struct hd_cycle *c, const hd_vector *x, hd_vector *y,
                       struct hd_dot dot);

/* d += step p and r -= step q, where p may be r; the slot gets r . r. */
void hd_cycle_advance(hd_error *e, struct hd_cycle *c, struct hd_factor step, const hd_vector *p,
                      const hd_vector *q, unsigned slot);

/* Small tools, in vectors.c */

#define HD_NO_DOT ((struct hd_dot){0})

static inline struct hd_factor hd_constant(hd_number value)
{
    return (struct hd_factor){.constant = value};
}

/* Either slot may be 0. */
static inline struct hd_factor hd_ratio(hd_number constant, unsigned over, unsigned under)
{
    return (struct hd_factor){.constant = constant, .over = {over}, .under = {under}};
}

static inline struct hd_factor hd_inverse_root(unsigned under)
{
    return (struct hd_factor){.constant = 1, .under = {under}, .root = true};
}

static inline struct hd_factor hd_root(hd_number constant, unsigned of)
{
    return (struct hd_factor){.constant = constant, .over = {of}, .under = {of}, .root = true};
}

/* y = by x, and y += by x; then the dot. */
void hd_set_scaled(hd_error *e, hd_scalars *s, hd_vector *y, struct hd_factor by,
                   const hd_vector *x, struct hd_dot dot);
void hd_add_scaled(hd_error *e, hd_scalars *s, hd_vector *y, struct hd_factor by,
                   const hd_vector *x, struct hd_dot dot);

/* y = x + by y */
void hd_scale_and_add(hd_error *e, hd_scalars *s, hd_vector *y, struct hd_factor by,
                      const hd_vector *x);

/* The slot gets conj(x) . y. */
void hd_dot_into(hd_error *e, hd_scalars *s, unsigned slot, const hd_vector *x, const hd_vector *y);

/* The vector was 2^exponent times what it is now, and its norm is now `norm`. */
struct hd_magnitude {
    double norm;
    int exponent;
};

/* Measures v, whose v . v is in the slot. Where squares leave the type's range it scales v. */
struct hd_magnitude hd_measure(hd_error *e, hd_scalars *s, unsigned slot, hd_vector *v);

static inline double hd_magnitude_value(struct hd_magnitude size)
{
    return ldexp(size.norm, size.exponent);
}

/* Numbers between -1 and 1 that depend only on the seed. */
void hd_randomise(hd_error *e, hd_vector *v, uint64_t seed);

/* The same for a vector of that matrix, with other numbers on each of its ranks. */
static inline void hd_randomise_for(hd_error *e, const hd_matrix *a, hd_vector *v, uint64_t seed)
{
    hd_randomise(e, v, seed + ((uint64_t)hd_team_rank(hd_matrix_team(a)) << 8));
}

void hd_fill_range(hd_error *e, hd_vector *v, size_t first, size_t end); /* 1 there, 0 elsewhere */

double hd_epsilon(hd_type type);

#endif
