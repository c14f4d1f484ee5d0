/* Gives a split matrix a preconditioner that knows nothing of ranks: one for each rank's block, or
 * one on rank 0 for the whole. */
#include "sparse/preconditioners/kinds.h"
#include "sparse/ranks/split.h"

#include <stdio.h>

static void remark(struct hd_preconditioner *m, const char *text)
{
    size_t used = strlen(m->summary);
    snprintf(m->summary + used, sizeof m->summary - used, "%s%s", used ? ", " : "", text);
}

static struct hd_preconditioner *make_by_rank(hd_error *e, const struct hd_setup *setup,
                                              hd_maker *make)
{
    const struct hd_csr *rows = hd_matrix_own_rows(e, setup->a, "a preconditioner");
    struct hd_csr csr = hd_rows_own_columns(e, rows, &hd_matrix_halo(setup->a)->window);
    struct hd_setup own = *setup;
    hd_matrix *block =
        hd_matrix_adopt(e, hd_matrix_place(setup->a), hd_matrix_type(setup->a), &csr, HD_KEEP_CSR);
    if (!block)
        return NULL;
    own.a = block;
    struct hd_preconditioner *m = make(e, &own);
    hd_release(block);
    if (e->code == HD_ERR_BREAKDOWN)
        hd_error_append(e, " (rows are counted within the rank)");
    if (m) {
        m->refresh = NULL;
        remark(m, "on each rank's block");
    }
    return m;
}

struct gathered {
    struct hd_preconditioner base;
    hd_matrix *in, *out;
    hd_vector *r, *z;
    struct hd_preconditioner *whole; /* on rank 0 */
};

static void destroy(void *object)
{
    struct gathered *g = object;
    void *held[] = {g->in, g->out, g->r, g->z, g->whole};
    for (size_t i = 0; i < HD_COUNT(held); i++)
        hd_release(held[i]);
}

static void apply(hd_error *e, struct hd_preconditioner *self, const hd_vector *r, hd_vector *z)
{
    struct gathered *g = (struct gathered *)self;
    hd_multiply(e, NULL, g->in, &(struct hd_product){g->r, r, .alpha = 1});
    if (g->whole && !e->code)
        g->whole->apply(e, g->whole, g->r, g->z);
    hd_multiply(e, NULL, g->out, &(struct hd_product){z, g->z, .alpha = 1});
}

struct hd_preconditioner *hd_preconditioner_gathered(hd_error *e, const hd_matrix *a,
                                                     struct hd_preconditioner *whole)
{
    static const hd_class kind = {"preconditioner", sizeof(struct gathered), destroy};
    const struct hd_halo *own = hd_matrix_halo(a);
    if (!own)
        return whole;
    struct gathered *g = e->code ? NULL : hd_object_create(e, &kind);
    if (!g) {
        hd_release(whole);
        return NULL;
    }
    g->whole = whole;
    size_t rows = own->team->rank ? 0 : hd_matrix_global_rows(a);
    struct hd_window w = {own->window.first, .own = own->window.own};
    w.upper = rows ? rows - w.own : 0;
    w.ghost = hd_array_new(e, w.upper, sizeof *w.ghost);
    for (size_t k = 0; w.ghost && k < w.upper; k++)
        w.ghost[k] = (int64_t)(w.own + k);
    struct hd_halo *halo = hd_halo_new(e, own->team, own->runs, &w);
    g->in = hd_split_picker(e, a, halo, rows, 0);
    g->out = hd_split_picker(e, a, halo, rows, HD_AS_ADJOINT);
    hd_release(halo);
    g->r = hd_vector_make(e, hd_matrix_place(a), hd_matrix_type(a), rows, NULL);
    g->z = hd_vector_like(e, g->r);
    g->base.apply = apply;
    g->base.varies = hd_team_any(e, own->team, whole && whole->varies);
    if (whole) {
        g->base.bytes = whole->bytes;
        memcpy(g->base.summary, whole->summary, sizeof whole->summary);
    }
    remark(&g->base, "gathered on rank 0");
    if (!e->code)
        return &g->base;
    hd_release(g);
    return NULL;
}

struct hd_preconditioner *hd_make_with_reach(hd_error *e, const struct hd_setup *setup,
                                             hd_maker *make, enum hd_reach reach)
{
    if (!hd_matrix_team(setup->a) || reach == HD_ALL_RANKS)
        return make(e, setup);
    if (reach == HD_EACH_RANK)
        return make_by_rank(e, setup, make);
    struct hd_setup own = *setup;
    hd_matrix *whole = hd_split_gather(e, setup->a, setup->memory);
    own.a = whole;
    own.hierarchy = NULL; /* each rank has only its part of the hints */
    struct hd_preconditioner *m = whole ? make(e, &own) : NULL;
    hd_release(whole);
    return hd_preconditioner_gathered(e, setup->a, m);
}
