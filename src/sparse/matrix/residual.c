/* A residual with less rounding than the back ends' products have. */
#include "sparse/matrix/objects.h"

#define HD_TEMPLATE "sparse/matrix/residual_values.h"
#include "sparse/each_field.h"

static hd_vector *wide_copy(hd_error *e, const hd_vector *v)
{
    hd_vector *copy = hd_vector_new(e, hd_wide(v->type), v->length, NULL);
    hd_vector_copy(e, copy, v);
    return copy;
}

/* With the ghosts' elements. */
static hd_vector *whole_window(hd_error *e, const struct hd_halo *halo, const hd_vector *x)
{
    hd_type type = hd_wide(x->type);
    void *all = hd_window_spread(e, &halo->window, hd_vector_widened(e, x), hd_type_size(type));
    hd_halo_fill(e, halo, all, hd_type_size(type));
    hd_vector *v = hd_vector_new(e, type, hd_window_size(&halo->window), all);
    free(all);
    return v;
}

hd_vector *hd_precise_residual(hd_error *e, const hd_matrix *a, const hd_vector *b,
                               const hd_vector *x)
{
    if (a->split.halo) {
        hd_vector *all = whole_window(e, a->split.halo, x);
        hd_vector *r = all ? hd_precise_residual(e, a->split.entries, b, all) : NULL;
        hd_release(all);
        return r;
    }
    hd_vector *r = wide_copy(e, b);
    hd_vector *copy = x->place || x->type != hd_wide(x->type) ? wide_copy(e, x) : NULL;
    if (!e->code)
        HD_BY_FIELD(a->type, subtract_product)(a, (copy ?: x)->memory, r->memory);
    hd_release(copy);
    return r;
}
