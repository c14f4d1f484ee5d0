/* Writes and runs a preconditioner's list of steps. */
#include "sparse/preconditioners/recipe.h"

#include "sparse/solvers/method.h"

#include <stdarg.h>

/* Each takes product.x to product.y. With none of the three objects it weighs by product.d. */
struct hd_step {
    const hd_matrix *matrix;
    const hd_sweep *sweep;
    struct hd_preconditioner *nested;
    struct hd_product product;
};

static hd_object_head input, output;
hd_vector *const hd_input = (hd_vector *)&input, *const hd_output = (hd_vector *)&output;

static hd_vector *resolve(const hd_vector *v, const hd_vector *r, hd_vector *z)
{
    return (hd_vector *)(v == hd_input ? r : v == hd_output ? z : v);
}

static void apply_and_dot(hd_error *e, struct hd_preconditioner *self, const hd_vector *r,
                          hd_vector *z, hd_scalars *s, unsigned slot)
{
    const struct hd_recipe *recipe = (struct hd_recipe *)self;
    for (size_t i = 0; i < recipe->step_count; i++) {
        const struct hd_step *step = &recipe->steps[i];
        struct hd_product p = step->product;
        p.y = resolve(p.y, r, z);
        p.x = resolve(p.x, r, z);
        p.b = resolve(p.b, r, z);
        p.z = resolve(p.z, r, z);
        p.w = resolve(p.w, r, z);
        if (slot && i + 1 == recipe->step_count)
            p.dot = (struct hd_dot){slot, r};
        if (step->matrix)
            hd_multiply(e, s, step->matrix, &p);
        else if (step->sweep)
            hd_sweep_run(e, step->sweep, p.x, p.y);
        else if (step->nested)
            step->nested->apply(e, step->nested, p.x, p.y);
        else
            hd_weigh(e, s, p.y, p.d, p.x, p.dot);
    }
}

static void apply(hd_error *e, struct hd_preconditioner *self, const hd_vector *r, hd_vector *z)
{
    apply_and_dot(e, self, r, z, NULL, 0);
}

static void destroy(void *object)
{
    struct hd_recipe *recipe = object;
    for (size_t i = 0; i < recipe->held_count; i++)
        hd_release(recipe->held[i]);
    free(recipe->held);
    free(recipe->steps);
}

struct hd_recipe *hd_recipe_new(hd_error *e, const struct hd_setup *setup)
{
    static const hd_class kind = {"preconditioner", sizeof(struct hd_recipe), destroy};
    struct hd_recipe *recipe = hd_object_create(e, &kind);
    if (recipe) {
        recipe->base.apply = apply;
        recipe->place = hd_matrix_place(setup->a);
        recipe->type = hd_matrix_type(setup->a);
    }
    return recipe;
}

struct hd_preconditioner *hd_recipe_finish(hd_error *e, struct hd_recipe *recipe)
{
    if (e->code) {
        hd_release(recipe);
        return NULL;
    }
    const struct hd_step *last = &recipe->steps[recipe->step_count - 1];
    if (!last->sweep && !last->nested)
        recipe->base.apply_and_dot = apply_and_dot;
    return &recipe->base;
}

void hd_recipe_describe(hd_error *e, struct hd_recipe *recipe, const char *format, ...)
{
    if (e->code)
        return;
    char *summary = recipe->base.summary;
    size_t used = strlen(summary), room = sizeof recipe->base.summary;
    if (used && used + 2 < room)
        used += snprintf(summary + used, room - used, ", ");
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(summary + used, room - used, format, arguments);
    va_end(arguments);
}

static void *with_one_more(hd_error *e, void *array, size_t count, size_t size)
{
    void *longer = reallocarray(array, count + 1, size);
    if (!longer)
        hd_fail(e, HD_ERR_MEMORY, "out of memory for a preconditioner");
    return longer ?: array;
}

static void *hold(hd_error *e, struct hd_recipe *recipe, void *object, size_t bytes)
{
    if (!e->code)
        recipe->held = with_one_more(e, recipe->held, recipe->held_count, sizeof(void *));
    if (e->code) {
        hd_release(object);
        return NULL;
    }
    recipe->base.bytes += bytes;
    return recipe->held[recipe->held_count++] = object;
}

static void add(hd_error *e, struct hd_recipe *recipe, struct hd_step step)
{
    if (!e->code)
        recipe->steps = with_one_more(e, recipe->steps, recipe->step_count, sizeof step);
    if (!e->code)
        recipe->steps[recipe->step_count++] = step;
}

hd_vector *hd_recipe_vector(hd_error *e, struct hd_recipe *recipe, size_t length, void *values)
{
    hd_vector *v = e->code ? NULL : hd_vector_make(e, recipe->place, recipe->type, length, values);
    free(values);
    return v ? hold(e, recipe, v, length * hd_type_size(recipe->type)) : NULL;
}

hd_matrix *hd_recipe_matrix(hd_error *e, struct hd_recipe *recipe, struct hd_csr *csr)
{
    if (e->code) {
        hd_csr_free(csr);
        return NULL;
    }
    size_t bytes = hd_csr_entries(csr) * (hd_type_size(recipe->type) + sizeof(int32_t));
    return hold(e, recipe, hd_matrix_adopt(e, recipe->place, recipe->type, csr, 0), bytes);
}

const hd_matrix *hd_recipe_retain(hd_error *e, struct hd_recipe *recipe, const hd_matrix *a)
{
    return hold(e, recipe, hd_retain((hd_matrix *)a), 0);
}

void hd_recipe_product(hd_error *e, struct hd_recipe *recipe, const hd_matrix *a,
                       struct hd_product product)
{
    add(e, recipe, (struct hd_step){.matrix = a, .product = product});
}

void hd_recipe_weigh(hd_error *e, struct hd_recipe *recipe, hd_vector *y, const hd_vector *d,
                     const hd_vector *x)
{
    add(e, recipe, (struct hd_step){.product = {.y = y, .d = d, .x = x}});
}

void hd_recipe_multiply(hd_error *e, struct hd_recipe *recipe, hd_vector *y, struct hd_csr *a,
                        const hd_vector *x)
{
    hd_recipe_product(e, recipe, hd_recipe_matrix(e, recipe, a),
                      (struct hd_product){.y = y, .x = x, .alpha = 1});
}

void hd_recipe_sweep(hd_error *e, struct hd_recipe *recipe, hd_vector *x, struct hd_csr *triangle,
                     void *weight, enum hd_direction direction, const hd_vector *b)
{
    hd_sweep *sweep =
        e->code ? NULL : hd_sweep_new(e, recipe->place, recipe->type, triangle, weight, direction);
    hd_csr_free(triangle);
    free(weight);
    if (sweep)
        sweep = hold(e, recipe, sweep, hd_sweep_bytes(sweep));
    add(e, recipe, (struct hd_step){.sweep = sweep, .product = {.y = x, .x = b}});
}

void hd_recipe_nest(hd_error *e, struct hd_recipe *recipe, hd_vector *z, hd_maker *make,
                    struct hd_setup setup, struct hd_csr *a, const hd_vector *r)
{
    if (e->code) {
        hd_csr_free(a);
        return;
    }
    hd_matrix *matrix = hd_matrix_adopt(e, recipe->place, recipe->type, a, HD_KEEP_CSR);
    setup.a = matrix;
    setup.memory -= setup.memory < recipe->base.bytes ? setup.memory : recipe->base.bytes;
    setup.hierarchy = NULL; /* the caller's hints are in the caller's numbering */
    struct hd_preconditioner *nested = matrix ? make(e, &setup) : NULL;
    hd_release(matrix);
    if (!nested || !hold(e, recipe, nested, nested->bytes))
        return;
    recipe->base.narrow |= nested->narrow;
    recipe->base.varies |= nested->varies;
    if (nested->summary[0])
        hd_recipe_describe(e, recipe, "%s", nested->summary);
    add(e, recipe, (struct hd_step){.nested = nested, .product = {.y = z, .x = r}});
}

static struct hd_preconditioner *make_named(hd_error *e, const struct hd_setup *setup)
{
    return hd_preconditioner_new(e, hd_setting_preconditioner(setup->settings)->name, setup);
}

void hd_recipe_nest_inner(hd_error *e, struct hd_recipe *recipe, hd_vector *z, const char *usual,
                          const struct hd_setup *outer, struct hd_csr *a, const hd_vector *r)
{
    struct hd_setup setup = *outer;
    setup.settings = hd_settings_inner(outer->settings);
    /* The usual choice goes in front of the caller's words, of which the last one counts. */
    char *text = hd_format(e, "preconditioner=%s %s", usual, setup.settings.text ?: "");
    for (unsigned level = 0; level < setup.settings.depth; level++) {
        char *deeper = hd_format(e, "inner.%s", text);
        free(text);
        text = deeper;
    }
    setup.settings.text = text;
    hd_recipe_nest(e, recipe, z, make_named, setup, a, r);
    free(text);
}

struct hd_csr hd_csr_picking(hd_error *e, hd_type type, size_t rows, size_t cols,
                             const int32_t *picked, const double *scale)
{
    struct hd_csr a = hd_csr_new(e, type, rows, cols, rows);
    for (size_t i = 0; i < a.rows; i++) {
        a.start[i + 1] = (int64_t)i + 1;
        a.column[i] = picked[i];
        hd_value_put(type, a.value, i, scale ? scale[picked[i]] : 1);
    }
    return a;
}

hd_vector *hd_recipe_gather(hd_error *e, struct hd_recipe *recipe, size_t n,
                            const struct hd_arrangement *arrangement)
{
    if (e->code)
        return NULL;
    struct hd_csr in =
        hd_csr_picking(e, hd_wide(recipe->type), n, n, arrangement->row, arrangement->left);
    hd_vector *gathered = hd_recipe_vector(e, recipe, n, NULL);
    hd_recipe_multiply(e, recipe, gathered, &in, hd_input);
    return gathered;
}

void hd_recipe_scatter(hd_error *e, struct hd_recipe *recipe, size_t n,
                       const struct hd_arrangement *arrangement, const hd_vector *x)
{
    if (e->code)
        return;
    struct hd_csr in =
        hd_csr_picking(e, hd_wide(recipe->type), n, n, arrangement->column, arrangement->right);
    struct hd_csr out = hd_csr_transpose(e, &in, false);
    hd_csr_free(&in);
    hd_recipe_multiply(e, recipe, hd_output, &out, x);
}

struct hd_recipe *hd_recipe_from_factors(hd_error *e, const struct hd_setup *setup,
                                         struct hd_factors *factors,
                                         const struct hd_arrangement *arrangement)
{
    size_t n = factors->lower.rows;
    struct hd_recipe *recipe = hd_recipe_new(e, setup);
    hd_vector *x = arrangement ? hd_recipe_gather(e, recipe, n, arrangement) : hd_output;
    hd_recipe_sweep(e, recipe, x, &factors->lower, factors->lower_weight, HD_FORWARD,
                    arrangement ? x : hd_input);
    hd_recipe_sweep(e, recipe, x, &factors->upper, factors->upper_weight, HD_BACKWARD, x);
    *factors = (struct hd_factors){0};
    if (arrangement)
        hd_recipe_scatter(e, recipe, n, arrangement, x);
    return recipe;
}
