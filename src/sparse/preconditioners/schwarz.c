/* Additive Schwarz, and its restricted form (Cai and Sarkis, 1999). Runs of rows grow by layers of
 * neighbours, and are set side by side as the blocks of one larger matrix, which gets the inner
 * preconditioner. The results are added up, or each row takes only that of its own run.
 * Across ranks, the runs are the ranks' own. */
#include "sparse/preconditioners/kinds.h"
#include "sparse/ranks/split.h"

enum { DOMAINS, OVERLAP };
static const struct hd_key keys[] = {[DOMAINS] = {"domains", "runs of rows", .usual = 8, .least = 1,
                                                  .most = INT32_MAX, .whole = true},
                                     [OVERLAP] = {"overlap", "layers of neighbours around each",
                                                  .usual = 1, .most = 100, .whole = true},
                                     {0}};

static int ascending(const void *one, const void *other)
{
    return *(const int32_t *)one - *(const int32_t *)other;
}

static size_t first_row(size_t n, size_t domains, size_t domain)
{
    return n * domain / domains;
}

/* Row d of the result lists domain d's rows. */
static struct hd_csr find_members(hd_error *e, const struct hd_csr *a, size_t domains, int overlap,
                                  size_t memory)
{
    struct hd_growing members = hd_growing_new(e, a->type, domains, a->rows, memory);
    int32_t *taken_by = hd_indices_new(e, a->rows, -1), *list = hd_indices_new(e, a->rows, 0);
    for (int32_t d = 0; d < (int32_t)domains && !e->code; d++) {
        size_t count = 0, at = 0;
        for (size_t i = first_row(a->rows, domains, d); i < first_row(a->rows, domains, d + 1); i++)
            taken_by[list[count++] = (int32_t)i] = d;
        for (int layer = 0; layer < overlap; layer++)
            for (size_t end = count; at < end; at++)
                for (int64_t k = a->start[list[at]]; k < a->start[list[at] + 1]; k++)
                    if (taken_by[a->column[k]] != d)
                        taken_by[list[count++] = a->column[k]] = d;
        qsort(list, count, sizeof *list, ascending);
        int64_t *start = members.csr.start + d;
        if (hd_growing_reserve(e, &members, start[0] + count)) {
            memcpy(members.csr.column + start[0], list, count * sizeof *list);
            start[1] = start[0] + (int64_t)count;
        }
    }
    free(taken_by);
    free(list);
    if (hd_csr_entries(&members.csr) > INT32_MAX)
        hd_fail(e, HD_ERR_SHAPE, "the overlapping domains have more than 2^31 rows in all");
    return members.csr;
}

static struct hd_csr stack_blocks(hd_error *e, const struct hd_csr *a, const struct hd_csr *members,
                                  size_t memory)
{
    size_t rows = hd_csr_entries(members);
    struct hd_growing blocks = hd_growing_new(e, a->type, rows, rows, memory);
    struct hd_csr *b = &blocks.csr;
    int32_t *place = hd_indices_new(e, a->rows, -1);
    for (size_t d = 0; d < members->rows && !e->code; d++) {
        for (int64_t at = members->start[d]; at < members->start[d + 1]; at++)
            place[members->column[at]] = (int32_t)at;
        for (int64_t at = members->start[d]; at < members->start[d + 1]; at++) {
            int64_t i = members->column[at], end = b->start[at];
            if (!hd_growing_reserve(e, &blocks, end + a->start[i + 1] - a->start[i]))
                break;
            for (int64_t k = a->start[i]; k < a->start[i + 1]; k++)
                if (place[a->column[k]] >= members->start[d]) {
                    b->column[end] = place[a->column[k]];
                    hd_value_put(a->type, b->value, end++, hd_value_at(a->type, a->value, k));
                }
            b->start[at + 1] = end;
        }
    }
    free(place);
    return *b;
}

static struct hd_csr pick_own_rows(hd_error *e, const struct hd_csr *members)
{
    size_t n = members->cols, domains = members->rows;
    int32_t *own = hd_array_new(e, n, sizeof *own);
    for (size_t d = 0; own && d < domains; d++)
        for (size_t i = first_row(n, domains, d); i < first_row(n, domains, d + 1); i++)
            own[i] = (int32_t)hd_csr_locate(members, d, (int32_t)i);
    struct hd_csr back = hd_csr_picking(e, members->type, n, hd_csr_entries(members), own, NULL);
    free(own);
    return back;
}

/* The rank's rows and so many layers around them, as a square matrix over the window of *halo. */
static struct hd_csr grow_domain(hd_error *e, const hd_matrix *a, int layers, struct hd_halo **halo)
{
    const struct hd_halo *near = hd_matrix_halo(a);
    struct hd_window columns = {near->window.first, .own = near->window.own};
    struct hd_csr rows = {0};
    *halo = NULL;
    for (int layer = 0; layer <= layers && !e->code; layer++) {
        hd_release(*halo);
        hd_csr_free(&rows);
        *halo = hd_halo_new(e, near->team, near->runs, &columns);
        rows = hd_csr_copy(e, hd_matrix_own_rows(e, a, "a Schwarz preconditioner"));
        columns = hd_window_copy(e, &near->window);
        hd_rows_pad(e, &rows, *halo ? &(*halo)->window : &columns);
        hd_rows_fetch(e, *halo, &rows, &columns);
    }
    int32_t *inside = hd_array_new(e, rows.rows, sizeof *inside);
    for (size_t i = 0; inside && i < rows.rows; i++)
        inside[i] = hd_window_local(&columns, hd_window_global(&(*halo)->window, i));
    struct hd_csr domain = hd_csr_select(e, &rows, rows.rows, NULL, rows.rows, inside);
    free(inside);
    hd_csr_free(&rows);
    hd_window_free(&columns);
    return domain;
}

static void add_product(hd_error *e, struct hd_recipe *recipe, hd_vector *y, hd_matrix *a,
                        const hd_vector *x)
{
    hd_recipe_product(e, recipe, hd_recipe_retain(e, recipe, a),
                      (struct hd_product){y, x, .alpha = 1});
    hd_release(a);
}

static struct hd_preconditioner *make_across(hd_error *e, const struct hd_setup *setup,
                                             bool restricted)
{
    if (hd_setting_given(setup->settings, keys[DOMAINS].name))
        hd_fail(e, HD_ERR_SETTING, "domains= is not available across ranks, where each is one");
    struct hd_halo *halo;
    struct hd_csr domain =
        grow_domain(e, setup->a, (int)hd_setting(setup->settings, &keys[OVERLAP]), &halo);
    size_t rows = domain.rows;
    struct hd_recipe *recipe = hd_recipe_new(e, setup);
    hd_vector *r = hd_recipe_vector(e, recipe, rows, NULL),
              *z = hd_recipe_vector(e, recipe, rows, NULL);
    hd_recipe_describe(e, recipe, "a domain on each rank");
    add_product(e, recipe, r, hd_split_picker(e, setup->a, halo, rows, 0), hd_input);
    hd_recipe_nest_inner(e, recipe, z, "ilu", setup, &domain, r);
    if (restricted && !e->code) {
        int32_t *all = hd_order_natural(e, rows);
        struct hd_csr own = hd_csr_picking(e, hd_wide(recipe->type), halo->window.own, rows,
                                           all ? all + halo->window.lower : NULL, NULL);
        free(all);
        hd_recipe_multiply(e, recipe, hd_output, &own, z);
    } else {
        add_product(e, recipe, hd_output, hd_split_picker(e, setup->a, halo, rows, HD_AS_ADJOINT),
                    z);
    }
    hd_release(halo);
    return hd_recipe_finish(e, recipe);
}

static struct hd_preconditioner *make(hd_error *e, const struct hd_setup *setup, bool restricted)
{
    if (hd_matrix_team(setup->a))
        return make_across(e, setup, restricted);
    const struct hd_csr *a = hd_matrix_csr(e, setup->a, "a Schwarz preconditioner");
    if (e->code)
        return NULL;
    size_t domains = (size_t)fmin(hd_setting(setup->settings, &keys[DOMAINS]), (double)a->rows);
    int overlap = (int)hd_setting(setup->settings, &keys[OVERLAP]);
    struct hd_csr members = find_members(e, a, domains, overlap, setup->memory / 4);
    size_t rows = hd_csr_entries(&members);
    struct hd_csr blocks = stack_blocks(e, a, &members, setup->memory / 4);
    struct hd_csr out = hd_csr_picking(e, a->type, rows, a->rows, members.column, NULL);
    struct hd_csr back = restricted ? pick_own_rows(e, &members) : hd_csr_transpose(e, &out, false);
    hd_csr_free(&members);

    struct hd_recipe *recipe = hd_recipe_new(e, setup);
    hd_vector *r = hd_recipe_vector(e, recipe, rows, NULL),
              *z = hd_recipe_vector(e, recipe, rows, NULL);
    hd_recipe_describe(e, recipe, "%zu domains of %zu rows in all", domains, rows);
    hd_recipe_multiply(e, recipe, r, &out, hd_input);
    hd_recipe_nest_inner(e, recipe, z, "ilu", setup, &blocks, r);
    hd_recipe_multiply(e, recipe, hd_output, &back, z);
    return hd_recipe_finish(e, recipe);
}

static struct hd_preconditioner *make_additive(hd_error *e, const struct hd_setup *setup)
{
    return make(e, setup, false);
}

static struct hd_preconditioner *make_restricted(hd_error *e, const struct hd_setup *setup)
{
    return make(e, setup, true);
}

const struct hd_preconditioner_kind hd_schwarz_kind = {
    .name = "schwarz",
    .help = "additive Schwarz, with inner.preconditioner (ilu) in the domains",
    .keys = keys,
    .nests = true,
    .reach = HD_ALL_RANKS,
    .make = make_additive};
const struct hd_preconditioner_kind hd_restricted_schwarz_kind = {
    .name = "restricted_schwarz",
    .help = "schwarz, but each row takes only its own domain's result",
    .keys = keys,
    .nests = true,
    .lopsided = true,
    .reach = HD_ALL_RANKS,
    .make = make_restricted};
