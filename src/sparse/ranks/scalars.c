#include "sparse/ranks/scalars.h"

#include "sparse/backends/backend.h"

struct hd_shares {
    hd_object_head head;
    hd_team *team;
    hd_type type;      /* of `values` */
    hd_number *totals; /* by slot; a device's own copies may be rounded */
    bool *unsummed;    /* by slot */
    size_t count;      /* of such slots, which follow, with their shares */
    unsigned *slots;
    double *values;
    bool started;
};

static void destroy(void *object)
{
    struct hd_shares *shares = object;
    hd_release(shares->team);
    free(shares->totals);
    free(shares->unsummed);
    free(shares->slots);
    free(shares->values);
}

hd_scalars *hd_scalars_for(hd_error *e, const hd_matrix *a, const hd_vector *beside, unsigned slots)
{
    static const hd_class kind = {"set of shares", sizeof(struct hd_shares), destroy};
    hd_scalars *s = hd_scalars_new(e, beside, slots);
    if (!s || !hd_matrix_team(a))
        return s;
    struct hd_shares *shares = s->shares = hd_object_create(e, &kind);
    if (shares) {
        shares->team = hd_retain(hd_matrix_team(a));
        shares->type = hd_wide(beside->type);
        shares->totals = hd_allocate(e, s->count, sizeof *shares->totals);
        shares->unsummed = hd_allocate(e, s->count, sizeof *shares->unsummed);
        shares->slots = hd_allocate(e, s->count, sizeof *shares->slots);
        shares->values = hd_allocate(e, s->count, hd_type_size(shares->type));
    }
    if (!shares || e->code) {
        hd_release(s);
        return NULL;
    }
    shares->totals[0] = 1;
    return s;
}

void hd_scalars_start_sums(hd_error *e, hd_scalars *s)
{
    struct hd_shares *shares = e->code ? NULL : s->shares;
    if (!shares || !shares->count || shares->started)
        return;
    if (hd_backend_of(s->place)->load)
        hd_backend_of(s->place)->load(e, s);
    for (size_t i = 0; i < shares->count; i++)
        hd_value_put(shares->type, shares->values, i, s->numbers[shares->slots[i]]);
    shares->team->calls->start_sum(
        e, shares->team, shares->count * (1 + hd_is_complex(shares->type)), shares->values);
    shares->started = !e->code;
}

hd_number *hd_shares_total(hd_error *e, hd_scalars *s)
{
    struct hd_shares *shares = s->shares;
    hd_scalars_start_sums(e, s);
    if (shares->count || e->code)
        shares->team->calls->finish_sum(e, shares->team);
    for (size_t i = 0; i < shares->count; i++) {
        unsigned slot = shares->slots[i];
        shares->unsummed[slot] = false;
        s->numbers[slot] = shares->totals[slot] = hd_value_at(shares->type, shares->values, i);
        if (!e->code && hd_backend_of(s->place)->store)
            hd_backend_of(s->place)->store(e, s, slot);
    }
    shares->count = 0;
    shares->started = false;
    return shares->totals;
}

void hd_shares_need(hd_error *e, hd_scalars *s, size_t count, const struct hd_term *terms)
{
    if (e->code || !s || !s->shares)
        return;
    const bool *unsummed = s->shares->unsummed;
    bool needed = false;
    for (size_t i = 0; i < count; i++)
        for (int k = 0; k < 2; k++)
            needed |= unsummed[terms[i].by.over[k]] || unsummed[terms[i].by.under[k]];
    if (needed)
        hd_shares_total(e, s);
}

void hd_shares_note(hd_error *e, hd_scalars *s, unsigned first, size_t count)
{
    struct hd_shares *shares = first && !e->code ? s->shares : NULL;
    for (unsigned slot = first; shares && slot < first + count; slot++)
        if (!shares->unsummed[slot]) {
            shares->unsummed[slot] = true;
            shares->slots[shares->count++] = slot;
        }
}
