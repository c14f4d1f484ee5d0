/* Matrices: the object, its layout, and how that is converted and moved. */
#include "host/support/settings.h"
#include "sparse/matrix/objects.h"

static void free_layout(struct hd_layout *layout, const struct hd_place *place)
{
    for (int i = 0; i < HD_ARRAYS; i++)
        if (!layout->array[i].borrowed)
            hd_backend_of(place)->free(layout->array[i].memory);
    *layout = (struct hd_layout){0};
}

static void forget_layout(hd_error *e, hd_matrix *a)
{
    hd_transit_end(e, &a->transit);
    free_layout(&a->layout, a->place);
    a->ready = false;
    hd_release(a->adjoint);
    a->adjoint = NULL;
    hd_release(a->split.border);
    a->split.border = NULL;
}

static void destroy(void *object)
{
    hd_matrix *a = object;
    forget_layout(&(hd_error){0}, a);
    hd_csr_free(&a->csr);
    free(a->stencil.offsets);
    free(a->stencil.weights);
    free(a->entry_of);
    hd_release(a->split.halo);
    hd_release(a->split.entries);
    free(a->split.numbers);
    hd_place_release(a->place);
    pthread_mutex_destroy(&a->lock);
}

bool hd_matrix_check_shape(hd_error *e, hd_type type, size_t rows, size_t cols)
{
    return hd_check_value_type(e, type) && hd_csr_check_shape(e, rows, cols);
}

hd_matrix *hd_matrix_create(hd_error *e, hd_context *context, hd_type type, size_t rows,
                            size_t cols)
{
    static const hd_class kind = {"matrix", sizeof(hd_matrix), destroy};
    hd_matrix *a = hd_matrix_check_shape(e, type, rows, cols) ? hd_object_create(e, &kind) : NULL;
    if (!a)
        return NULL;
    pthread_mutex_init(&a->lock, NULL);
    a->type = a->how.type = type;
    a->rows = rows;
    a->cols = cols;
    a->place = hd_place_for(e, context, type);
    return hd_unless_failed(e, a);
}

/* Gives the matrix a new layout in a place, whose arrays may still be on their way. On failure the
 * matrix is as it was. `csr` is NULL for the stencil's own format. */
static void lay_out(hd_error *e, hd_matrix *a, const struct hd_csr *csr, struct hd_place *place,
                    struct hd_packing how)
{
    struct hd_layout layout = {0};
    struct hd_transit transit = {0};
    if (e->code)
        return;
    hd_backend_of(place)->prefer(place, &how);
    how.borrows = !place && csr == &a->csr;
    if (csr)
        hd_layout_pack(e, &layout, csr, &how);
    else
        hd_stencil_pack(e, &layout, a);
    if (e->code) {
        free_layout(&layout, NULL);
        return;
    }
    hd_backend_of(place)->take(e, place, &layout, csr, &transit);
    if (e->code) {
        hd_transit_end(e, &transit);
        free_layout(&layout, place);
        return;
    }
    forget_layout(e, a);
    a->layout = layout;
    a->transit = transit;
    a->how = how;
    if (place != a->place) {
        hd_place_release(a->place);
        a->place = hd_place_retain(place);
    }
}

/* The same from rows that it takes over, and leaves as zeros. */
static void lay_out_taking(hd_error *e, hd_matrix *a, struct hd_csr *csr, struct hd_place *place,
                           struct hd_packing how)
{
    lay_out(e, a, csr, place, how);
    if (!e->code) {
        hd_transit_end(e, &a->transit);
        struct hd_layout_array *array = a->layout.array;
        csr->start = array[HD_GUIDE].borrowed ? NULL : csr->start;
        csr->column = array[HD_INDICES].borrowed ? NULL : csr->column;
        csr->value = array[HD_VALUES].borrowed ? NULL : csr->value;
        for (int i = 0; i < HD_ARRAYS; i++)
            array[i].borrowed = false;
    }
    hd_csr_free(csr);
}

static void lay_out_split(hd_error *e, hd_matrix *a, struct hd_place *place, struct hd_packing how)
{
    struct hd_border *border = hd_border_new(e, a, hd_place_context(place), how.round);
    struct hd_csr block = hd_rows_own_columns(e, &a->split.entries->csr, &a->split.halo->window);
    if (a->split.adjoint) {
        struct hd_csr adjoint = hd_csr_transpose(e, &block, true);
        hd_csr_free(&block);
        block = adjoint;
    }
    lay_out_taking(e, a, &block, place, how);
    /* The old one has gone if the old layout has. */
    if (!a->split.border && a->layout.format != HD_FORMAT_AUTO)
        a->split.border = border;
    else
        hd_release(border);
}

/* With the lock held, or the matrix to oneself. */
static const struct hd_csr *entries_of(hd_error *e, hd_matrix *a, const char *user)
{
    if (a->stencil.grid[0] && !a->csr.start)
        a->csr = hd_stencil_entries(e, a);
    if (a->split.halo)
        hd_fail(e, HD_ERR_UNSUPPORTED,
                "%s is not available across ranks, as it needs the whole matrix", user);
    if (!a->csr.start)
        hd_fail(e, HD_ERR_UNSUPPORTED, "%s needs the entries of the matrix, but it is matrix-free",
                user);
    return e->code ? NULL : &a->csr;
}

static void lay_out_own(hd_error *e, hd_matrix *a, struct hd_place *place, struct hd_packing how)
{
    if (a->split.halo) {
        lay_out_split(e, a, place, how);
        return;
    }
    bool as_stencil = a->stencil.grid[0] && how.format == HD_FORMAT_AUTO;
    lay_out(e, a, as_stencil ? NULL : entries_of(e, a, "a change of format or place"), place, how);
}

const struct hd_layout *hd_matrix_layout(hd_error *e, const hd_matrix *shared)
{
    hd_matrix *a = (hd_matrix *)shared;
    if (!a->ready) {
        pthread_mutex_lock(&a->lock);
        if (a->layout.format == HD_FORMAT_AUTO)
            lay_out_own(e, a, a->place, a->how);
        hd_transit_end(e, &a->transit);
        if (!e->code)
            a->ready = true;
        pthread_mutex_unlock(&a->lock);
    }
    return e->code ? NULL : &a->layout;
}

const struct hd_csr *hd_matrix_csr(hd_error *e, const hd_matrix *shared, const char *user)
{
    hd_matrix *a = (hd_matrix *)shared;
    if (e->code)
        return NULL;
    pthread_mutex_lock(&a->lock);
    const struct hd_csr *csr = entries_of(e, a, user);
    pthread_mutex_unlock(&a->lock);
    return csr;
}

static hd_matrix *create_for(hd_error *e, hd_context *context, hd_type type,
                             const struct hd_csr *csr, unsigned flags)
{
    hd_matrix *a = e->code ? NULL : hd_matrix_create(e, context, type, csr->rows, csr->cols);
    if (a) {
        a->entries = hd_csr_entries(csr);
        a->how.round = flags & HD_ROUND_VALUES;
    }
    return a;
}

hd_matrix *hd_matrix_adopt(hd_error *e, hd_context *context, hd_type type, struct hd_csr *csr,
                           unsigned flags)
{
    hd_matrix *a = create_for(e, context, type, csr, flags);
    if (a && flags & HD_KEEP_CSR) {
        a->csr = *csr;
        *csr = (struct hd_csr){0};
    } else if (a) {
        lay_out_taking(e, a, csr, a->place, a->how);
    }
    hd_csr_free(csr);
    return hd_unless_failed(e, a);
}

hd_matrix *hd_matrix_pack(hd_error *e, hd_context *context, hd_type type, const struct hd_csr *csr,
                          unsigned flags)
{
    hd_matrix *a = create_for(e, context, type, csr, flags);
    if (!a)
        return NULL;
    lay_out(e, a, csr, a->place, a->how);
    hd_transit_end(e, &a->transit);
    for (int i = 0; i < HD_ARRAYS; i++) {
        struct hd_layout_array lent = a->layout.array[i];
        if (lent.borrowed && hd_layout_allocate(e, &a->layout, i, lent.bytes, 1))
            hd_array_copy(a->layout.array[i].memory, lent.memory, lent.bytes);
    }
    return hd_unless_failed(e, a);
}

void hd_matrix_changed(hd_error *e, hd_matrix *a)
{
    forget_layout(e, a);
    a->revision++;
}

static void move(hd_error *e, hd_matrix *a, hd_context *context)
{
    if (!hd_given(e, a, "matrix"))
        return;
    struct hd_place *place = hd_place_for(e, context, a->type);
    if (!e->code && place != a->place) {
        if (a->apply) {
            hd_place_release(a->place);
            a->place = hd_place_retain(place);
        } else {
            lay_out_own(e, a, place, a->how);
        }
        a->revision += !e->code;
    }
    hd_place_release(place);
}

void hd_matrix_move(hd_error *e, hd_matrix *a, hd_context *context)
{
    move(e, a, context);
    if (!e->code && a->transit.event)
        hd_matrix_layout(e, a);
}

hd_event *hd_matrix_start_move(hd_error *e, hd_matrix *a, hd_context *context)
{
    move(e, a, context);
    return e->code ? NULL : hd_retain(a->transit.event);
}

void hd_matrix_set_format(hd_error *e, hd_matrix *a, const char *settings)
{
    struct hd_setting words[] = {
        {.key = "format", .choices = "auto|csr|coo|bsr|ell|sell|dia|hyb|dense"}, /* as hd_format */
        {.key = "block", .choices = "auto|1|2|3|4|5|6|7|8"}};
    if (!hd_given(e, a, "matrix") ||
        !hd_settings_parse(e, "a matrix", settings, HD_COUNT(words), words))
        return;
    struct hd_packing how = a->how;
    how.format = words[0].choice;
    how.block = words[1].choice;
    if (how.block && how.format != HD_FORMAT_BSR)
        hd_fail(e, HD_ERR_SETTING, "block=%zu needs format=bsr", how.block);
    if (!e->code && !(a->apply && how.format == HD_FORMAT_AUTO)) {
        lay_out_own(e, a, a->place, how);
        hd_transit_end(e, &a->transit);
    }
}

const char *hd_matrix_format(hd_error *e, const hd_matrix *a)
{
    if (!hd_given(e, a, "matrix"))
        return NULL;
    if (a->apply)
        return "function";
    const struct hd_layout *layout = hd_matrix_layout(e, a);
    return layout ? hd_format_names[layout->format] : NULL;
}

size_t hd_matrix_rows(const hd_matrix *a)
{
    return a ? a->rows : 0;
}

size_t hd_matrix_cols(const hd_matrix *a)
{
    return a ? a->cols : 0;
}

hd_type hd_matrix_type(const hd_matrix *a)
{
    return a ? a->type : HD_BYTES;
}

size_t hd_matrix_entries(const hd_matrix *a)
{
    return a ? a->entries : 0;
}

hd_context *hd_matrix_context(const hd_matrix *a)
{
    return a ? hd_place_context(a->place) : NULL;
}

hd_context *hd_matrix_place(const hd_matrix *a)
{
    return hd_matrix_context(a);
}

uint64_t hd_matrix_revision(const hd_matrix *a)
{
    return a ? a->revision : 0;
}

bool hd_matrix_is_function(const hd_matrix *a)
{
    return a && a->apply;
}

size_t hd_matrix_bytes(const hd_matrix *a)
{
    if (!a)
        return 0;
    size_t bytes = a->csr.start ? (a->rows + 1) * sizeof(int64_t) : 0;
    bytes += hd_csr_entries(&a->csr) * (sizeof(int32_t) + hd_type_size(hd_wide(a->type)));
    for (int i = 0; i < HD_ARRAYS; i++)
        bytes += a->layout.array[i].borrowed ? 0 : a->layout.array[i].bytes;
    return bytes + hd_matrix_bytes(a->split.entries) + hd_border_bytes(a->split.border);
}
