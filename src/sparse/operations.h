/* All that solvers and preconditioners know of vectors and matrices. It is the same for every value
 * type and back end. The operands of one call are in one place, and of one type unless it says
 * otherwise; nothing is checked here. On a device a call only queues work unless it returns
 * numbers. Results do not depend on the timing of threads. */
#ifndef HD_SPARSE_OPERATIONS_H
#define HD_SPARSE_OPERATIONS_H

#include "sparse/matrix/csr.h"
#include "sparse/ranks/team.h"

/* Making things. A NULL context is the host. */

/* Zeros; or a copy of `values`, which are of the wide type. */
hd_vector *hd_vector_make(hd_error *e, hd_context *context, hd_type type, size_t length,
                          const void *values);
hd_vector *hd_vector_like(hd_error *e, const hd_vector *v); /* zeros */
hd_context *hd_vector_place(const hd_vector *v);
void *hd_vector_elements(const hd_vector *v); /* NULL on a device */

enum {
    HD_KEEP_CSR = 1,    /* for hd_matrix_csr; otherwise only products are possible */
    HD_ROUND_VALUES = 2 /* they may be stored in single precision, as suits a preconditioner */
};

/* In the format that is fastest there; with HD_KEEP_CSR, from the first product on. Takes over
 * `*csr` and leaves zeros, even on failure. */
hd_matrix *hd_matrix_adopt(hd_error *e, hd_context *context, hd_type type, struct hd_csr *csr,
                           unsigned flags);

/* The same for products only, and `csr` stays the caller's. */
hd_matrix *hd_matrix_pack(hd_error *e, hd_context *context, hd_type type, const struct hd_csr *csr,
                          unsigned flags);
hd_context *hd_matrix_place(const hd_matrix *a);
bool hd_matrix_is_function(const hd_matrix *a); /* it has no entries to give */
size_t hd_matrix_bytes(const hd_matrix *a);     /* that it holds now, in all places */

/* The ranks among which its rows are split, or NULL. Its sizes and its vectors are then this rank's
 * parts, and products are collective. */
hd_team *hd_matrix_team(const hd_matrix *a);

/* Borrowed. Fails for a matrix-free operator or a split one, saying that `user` needs its entries.
 */
const struct hd_csr *hd_matrix_csr(hd_error *e, const hd_matrix *shared, const char *user);

/* The sum of a stencil's weights' sizes. 0 if it is no stencil, or may have an empty row. */
double hd_stencil_size(const hd_matrix *a);

/* Changes whenever the values or the place do. */
uint64_t hd_matrix_revision(const hd_matrix *a);

/* Scalars stay where the vectors are, in numbered slots that reductions write and coefficients
 * read, so that an iteration need not wait for a device. Slots count from 1; 0 means none. */

typedef struct hd_scalars hd_scalars; /* ended by hd_release */

hd_scalars *hd_scalars_new(hd_error *e, const hd_vector *beside, unsigned slots);

/* The same for the vectors of that matrix. If it is split, their dots are summed over its ranks. */
hd_scalars *hd_scalars_for(hd_error *e, const hd_matrix *a, const hd_vector *beside,
                           unsigned slots);

/* Lets the sums of the dots so far travel behind the work that follows, which may write no slot
 * before they are read. */
void hd_scalars_start_sums(hd_error *e, hd_scalars *s);

/* Waits, and gives all of them by slot until the next call; zeros once `e` is set. */
const hd_number *hd_scalars_read(hd_error *e, hd_scalars *s);
void hd_scalars_set(hd_error *e, hd_scalars *s, unsigned slot, hd_number value);

/* constant * over[0] * over[1] / (under[0] * under[1]), or 0 if that divides by 0. With `root`, the
 * square root of the divisor's real part divides instead. */
struct hd_factor {
    hd_number constant;
    uint16_t over[2], under[2];
    bool root;
};

struct hd_term {
    const hd_vector *x;
    struct hd_factor by;
};

/* The slot gets conj(with) . y, where y is the call's result; `with` may be y. */
struct hd_dot {
    unsigned slot;
    const hd_vector *with;
};

/* Vectors. `s` may be NULL where no slot is named. */

void hd_zero(hd_error *e, hd_vector *y);
void hd_assign(hd_error *e, hd_vector *y, const hd_vector *x); /* the precision may differ */

/* y = the sum of any number of terms, among which y may be, and then the dot, in one pass where
 * the terms are few. No term may read the dot's slot. */
void hd_combine(hd_error *e, hd_scalars *s, hd_vector *y, size_t count, const struct hd_term *terms,
                struct hd_dot dot);

/* Slot first + i gets conj(xs[i]) . y. */
void hd_dots(hd_error *e, hd_scalars *s, unsigned first, size_t count, const hd_vector *const *xs,
             const hd_vector *y);

/* The 2-norm, even where the squares leave the range. They wait. The second is for a caller who has
 * v . v already, and costs nothing unless that is near 0 or infinite. `a` is as for hd_scalars_for,
 * or NULL. */
double hd_norm_for(hd_error *e, const hd_matrix *a, const hd_vector *v);
double hd_norm_from_square(hd_error *e, const hd_matrix *a, const hd_vector *v, double square);

static inline double hd_norm(hd_error *e, const hd_vector *v)
{
    return hd_norm_for(e, NULL, v);
}

/* x += step p and r -= step q; the slot gets r . r. */
void hd_advance(hd_error *e, hd_scalars *s, struct hd_factor step, hd_vector *x, const hd_vector *p,
                hd_vector *r, const hd_vector *q, unsigned slot);

/* y = d x, element by element, and then the dot. x may be y. */
void hd_weigh(hd_error *e, hd_scalars *s, hd_vector *y, const hd_vector *d, const hd_vector *x,
              struct hd_dot dot);

/* Products: y = gamma z + delta w + d (alpha A x + beta b) and then the dot, in one pass. A NULL b,
 * z or w is 0 and a NULL d is 1. Any vector but x may be y, and d too unless A is split. That
 * covers a residual, a correction from a coarser level, and a step of Jacobi or Chebyshev. */
struct hd_product {
    hd_vector *y;
    const hd_vector *x, *b, *d, *z, *w;
    double alpha, beta, gamma, delta;
    struct hd_dot dot;
};

void hd_multiply(hd_error *e, hd_scalars *s, const hd_matrix *a, const struct hd_product *product);

/* b - A x summed in long double, as a new vector of the wide type on the host. A is no function. */
hd_vector *hd_precise_residual(hd_error *e, const hd_matrix *a, const hd_vector *b,
                               const hd_vector *x);

/* y = the conjugate transpose of A times x. The first call may have to build that. */
void hd_multiply_adjoint(hd_error *e, const hd_matrix *shared, const hd_vector *x, hd_vector *y);

#endif
