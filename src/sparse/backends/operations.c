/* The vector operations of operations.h: each goes to the back end where its operands are. */
#include "sparse/backends/backend.h"
#include "sparse/ranks/scalars.h"

#include <float.h>

static void destroy_scalars(void *object)
{
    hd_scalars *s = object;
    hd_backend_of(s->place)->free(s->memory);
    free(s->numbers);
    hd_release(s->shares);
    hd_place_release(s->place);
}

hd_scalars *hd_scalars_new(hd_error *e, const hd_vector *beside, unsigned slots)
{
    static const hd_class kind = {"set of scalars", sizeof(hd_scalars), destroy_scalars};
    hd_scalars *s = hd_object_create(e, &kind);
    if (!s)
        return NULL;
    s->place = hd_place_retain(beside->place);
    s->count = slots + 1;
    if ((s->numbers = hd_allocate(e, s->count, sizeof *s->numbers))) {
        s->numbers[0] = 1;
        if (hd_backend_of(s->place)->make_scalars)
            hd_backend_of(s->place)->make_scalars(e, s);
    }
    if (!e->code)
        return s;
    hd_release(s);
    return NULL;
}

const hd_number *hd_scalars_read(hd_error *e, hd_scalars *s)
{
    static hd_number zeros[UINT16_MAX + 1]; /* never written, so it takes no memory */
    if (s && s->shares) {
        const hd_number *totals = hd_shares_total(e, s);
        return e->code ? zeros : totals;
    }
    if (!e->code && hd_backend_of(s->place)->load)
        hd_backend_of(s->place)->load(e, s);
    return e->code ? zeros : s->numbers;
}

void hd_scalars_set(hd_error *e, hd_scalars *s, unsigned slot, hd_number value)
{
    if (e->code)
        return;
    if (s->shares)
        hd_shares_total(e, s)[slot] = value;
    s->numbers[slot] = value;
    if (hd_backend_of(s->place)->store)
        hd_backend_of(s->place)->store(e, s, slot);
}

void hd_zero(hd_error *e, hd_vector *y)
{
    static const hd_number zero;
    if (!e->code)
        hd_backend_of(y->place)->fill(e, y, &zero);
}

void hd_assign(hd_error *e, hd_vector *y, const hd_vector *x)
{
    if (e->code || y == x)
        return;
    if (y->type == x->type)
        hd_backend_of(y->place)->copy(e, y, 0, x, 0, y->length);
    else
        hd_backend_of(y->place)->convert(e, y, x);
}

void hd_combine(hd_error *e, hd_scalars *s, hd_vector *y, size_t count, const struct hd_term *terms,
                struct hd_dot dot)
{
    hd_shares_need(e, s, count, terms);
    if (!count) {
        hd_zero(e, y);
        if (dot.slot)
            hd_dots(e, s, dot.slot, 1, &dot.with, y);
    } else if (!e->code) {
        hd_backend_of(y->place)->combine(e, s, y, count, terms, dot);
    }
    hd_shares_note(e, s, dot.slot, 1);
}

void hd_dots(hd_error *e, hd_scalars *s, unsigned first, size_t count, const hd_vector *const *xs,
             const hd_vector *y)
{
    if (!e->code && count)
        hd_backend_of(y->place)->dots(e, s, first, count, xs, y);
    hd_shares_note(e, s, first, count);
}

void hd_advance(hd_error *e, hd_scalars *s, struct hd_factor step, hd_vector *x, const hd_vector *p,
                hd_vector *r, const hd_vector *q, unsigned slot)
{
    hd_shares_need(e, s, 1, &(struct hd_term){p, step});
    if (!e->code)
        hd_backend_of(x->place)->advance(e, s, step, x, p, r, q, slot);
    hd_shares_note(e, s, slot, 1);
}

void hd_weigh(hd_error *e, hd_scalars *s, hd_vector *y, const hd_vector *d, const hd_vector *x,
              struct hd_dot dot)
{
    if (!e->code)
        hd_backend_of(y->place)->weigh(e, s, y, d, x, dot);
    hd_shares_note(e, s, dot.slot, 1);
}

/* Only a sum near the ends of the range is done again, on a copy scaled by a power of two. Floats
 * are judged by their own range, since a device without doubles sums in it. */
double hd_norm_from_square(hd_error *e, const hd_matrix *a, const hd_vector *v, double square)
{
    if (e->code) {
        hd_team_agree(e, hd_matrix_team(a));
        return 0;
    }
    bool wide = v->type == hd_wide(v->type);
    bool tiny = square < (wide ? DBL_MIN * 0x1p80 : FLT_MIN * 0x1p50);
    if (!tiny && !isinf(square))
        return sqrt(square);
    double scale = ldexp(1, (wide ? 600 : 90) * (tiny ? 1 : -1));
    hd_scalars *s = hd_scalars_for(e, a, v, 1);
    hd_vector *scaled = hd_vector_like(e, v);
    hd_combine(e, s, scaled, 1, &(struct hd_term){v, {.constant = scale}},
               (struct hd_dot){1, scaled});
    square = creal(hd_scalars_read(e, s)[1]);
    hd_release(scaled);
    hd_release(s);
    return sqrt(square) / scale;
}

double hd_norm_for(hd_error *e, const hd_matrix *a, const hd_vector *v)
{
    hd_scalars *s = hd_scalars_for(e, a, v, 1);
    hd_dots(e, s, 1, 1, &v, v);
    double square = creal(hd_scalars_read(e, s)[1]);
    hd_release(s);
    return hd_norm_from_square(e, a, v, square);
}
