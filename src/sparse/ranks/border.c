/* Products with a split matrix. With own columns B, ghosts' columns G, and W that picks the wanted
 * elements,
 *
 *     A x   = B x   + G   (what comes of W x)
 *     A^H x = B^H x + W^H (what comes back of G^H x) */
#include "sparse/matrix/objects.h"
#include "sparse/preconditioners/recipe.h"

struct hd_border {
    hd_object_head head;
    hd_matrix *before, *after; /* the exchange; each is NULL if it has nothing to do */
    hd_vector *sent, *received;
    void *out, *in; /* the same on the host, where those are on a device */
    /* On the host, `after` has only the rows that are not empty. */
    int32_t *rows;
    hd_vector *sums;
};

#define HD_TEMPLATE "sparse/ranks/border_values.h"
#include "sparse/each_type.h"

static void destroy(void *object)
{
    struct hd_border *b = object;
    void *held[] = {b->before, b->after, b->sent, b->received, b->sums};
    for (size_t i = 0; i < HD_COUNT(held); i++)
        hd_release(held[i]);
    free(b->out);
    free(b->in);
    free(b->rows);
}

static struct hd_csr ghosts_columns(hd_error *e, const struct hd_csr *a, const struct hd_window *w)
{
    size_t count = 0, size = hd_type_size(a->type);
    for (size_t i = 0; i < a->rows; i++)
        if (hd_row_has_ghosts(a, i, w))
            for (int64_t k = a->start[i]; k < a->start[i + 1]; k++)
                count += hd_window_is_ghost(w, a->column[k]);
    struct hd_csr g = hd_csr_new(e, a->type, a->rows, w->lower + w->upper, count);
    for (size_t i = 0, next = 0; i < g.rows; g.start[++i] = (int64_t)next) {
        if (!hd_row_has_ghosts(a, i, w))
            continue;
        for (int64_t k = a->start[i]; k < a->start[i + 1]; k++) {
            size_t j = a->column[k];
            if (hd_window_is_ghost(w, j)) {
                g.column[next] = (int32_t)(j < w->lower ? j : j - w->own);
                memcpy((char *)g.value + next++ * size, (char *)a->value + k * size, size);
            }
        }
    }
    return g;
}

/* Returns the numbers that the remaining rows had. */
static int32_t *drop_empty_rows(hd_error *e, struct hd_csr *a)
{
    size_t entries = hd_csr_entries(a), kept = 0;
    int32_t *rows = hd_array_new(e, entries < a->rows ? entries : a->rows, sizeof *rows);
    for (size_t i = 0; rows && i < a->rows; i++)
        if (a->start[i + 1] > a->start[kept]) {
            rows[kept++] = (int32_t)i;
            a->start[kept] = a->start[i + 1];
        }
    a->rows = kept;
    return rows;
}

static void transpose(hd_error *e, struct hd_csr *a)
{
    struct hd_csr adjoint = hd_csr_transpose(e, a, true);
    hd_csr_free(a);
    *a = adjoint;
}

struct hd_border *hd_border_new(hd_error *e, const hd_matrix *a, hd_context *context, bool round)
{
    static const hd_class kind = {"border", sizeof(struct hd_border), destroy};
    struct hd_border *b = e->code ? NULL : hd_object_create(e, &kind);
    if (!b)
        return NULL;
    const struct hd_halo *halo = a->split.halo;
    struct hd_csr wanted = hd_csr_picking(e, hd_wide(a->type), halo->wanted_count, halo->window.own,
                                          halo->wanted, NULL);
    struct hd_csr ghosts = ghosts_columns(e, &a->split.entries->csr, &halo->window);
    struct hd_csr *before = a->split.adjoint ? &ghosts : &wanted;
    struct hd_csr *after = a->split.adjoint ? &wanted : &ghosts;
    if (a->split.adjoint) {
        transpose(e, before);
        transpose(e, after);
    }
    unsigned flags = round ? HD_ROUND_VALUES : 0;
    if (before->rows) {
        b->sent = hd_vector_make(e, context, a->type, before->rows, NULL);
        b->out = context ? hd_array_new(e, before->rows, hd_type_size(a->type)) : NULL;
        b->before = hd_matrix_adopt(e, context, a->type, before, flags);
    }
    if (after->cols) {
        b->received = hd_vector_make(e, context, a->type, after->cols, NULL);
        if (context) {
            b->in = hd_array_new(e, after->cols, hd_type_size(a->type));
        } else {
            b->rows = drop_empty_rows(e, after);
            b->sums = hd_vector_make(e, NULL, a->type, after->rows, NULL);
        }
        if (hd_csr_entries(after))
            b->after = hd_matrix_adopt(e, context, a->type, after, flags);
    }
    hd_csr_free(before);
    hd_csr_free(after);
    return hd_unless_failed(e, b);
}

size_t hd_border_bytes(const struct hd_border *b)
{
    return b ? hd_matrix_bytes(b->before) + hd_matrix_bytes(b->after) : 0;
}

/* Unless `p` has a dot, it does not touch `s`. On the host the dot is one that lacks only this. */
static void add_received(hd_error *e, hd_scalars *s, const struct hd_border *b,
                         const struct hd_product *p)
{
    if (b->in) {
        hd_vector_write(e, b->received, b->in);
        hd_multiply(e, s, b->after,
                    &(struct hd_product){p->y, b->received, .d = p->d, .z = p->y, .alpha = p->alpha,
                                         .gamma = 1, .dot = p->dot});
        return;
    }
    hd_multiply(e, NULL, b->after, &(struct hd_product){b->sums, b->received, .alpha = 1});
    if (e->code)
        return;
    hd_number more = HD_BY_TYPE(p->y->type, add_sums)(b, p);
    /* The square of what is left of a residual cannot be had as a difference. */
    if (p->dot.slot && p->dot.with == p->y)
        hd_dots(e, s, p->dot.slot, 1, &p->dot.with, p->y);
    else if (p->dot.slot)
        s->numbers[p->dot.slot] += more;
}

void hd_split_multiply(hd_error *e, hd_scalars *s, const hd_matrix *a, const struct hd_product *p)
{
    const struct hd_border *b = a->split.border;
    if (b->before)
        hd_multiply(e, NULL, b->before, &(struct hd_product){b->sent, p->x, .alpha = 1});
    if (b->out)
        hd_vector_read(e, b->sent, b->out);
    void *out = b->out ?: hd_vector_elements(b->sent),
         *in = b->in ?: hd_vector_elements(b->received);
    bool back = a->split.adjoint;
    hd_halo_start(e, a->split.halo, back, back ? in : out, back ? out : in, hd_type_size(a->type));

    struct hd_product block = *p;
    if (b->after && (a->place || p->dot.with == p->y))
        block.dot = (struct hd_dot){0};
    if (!e->code)
        hd_backend_of(a->place)->multiply(e, s, &a->layout, &block);
    if (b->in)
        hd_queue_flush(e, hd_context_queue(hd_matrix_place(a)));
    hd_halo_finish(e, a->split.halo);
    if (b->after && !e->code)
        add_received(e, s, b, p);
}
