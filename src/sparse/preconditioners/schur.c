/* For saddle points [F B; C D], in any order of rows (Benzi, Golub and Liesen, Acta Numerica 14,
 * 2005, section 10.1). With S = D - C diag(F)^-1 B it inverts [F B; 0 S], or for a Hermitian method
 * the positive definite [F 0; 0 -S], each block by the inner preconditioner. */
#include "sparse/preconditioners/kinds.h"

enum { CONSTRAINTS, COMPLEMENT };
enum { BY_MATRIX, WHOLE, DIAGONAL };
static const struct hd_key keys[] = {
    [CONSTRAINTS] = {"constraints",
                     "how many rows at the end are the second block; 0 finds them "
                     "by their diagonal",
                     .most = INT32_MAX, .whole = true},
    [COMPLEMENT] = {"complement", "how much of it to use; the diagonal suits Stokes flow",
                    .choices = "auto|whole|diagonal"},
    {0}};

struct block {
    size_t count;
    const int32_t *row;
    struct hd_csr matrix;
    double sign; /* by which it was multiplied, to make its diagonal positive */
    hd_vector *r, *z;
};

/* The second block's diagonal is zero, or has the rarer sign. Returns the rows in their order. */
static int32_t *split(hd_error *e, const struct hd_csr *a, size_t given, size_t *second)
{
    size_t n = a->rows, positive = 0, negative = 0;
    void *diagonal = hd_csr_diagonal(e, a);
    int32_t *block = hd_array_new(e, n, sizeof *block);
    for (size_t i = 0; block && i < n; i++) {
        positive += creal(hd_value_at(a->type, diagonal, i)) > 0;
        negative += creal(hd_value_at(a->type, diagonal, i)) < 0;
    }
    *second = 0;
    for (size_t i = 0; block && i < n; i++) {
        double d = creal(hd_value_at(a->type, diagonal, i));
        *second += block[i] = given ? i + given >= n : positive >= negative ? d <= 0 : d >= 0;
    }
    if (given >= n && given)
        hd_fail(e, HD_ERR_SETTING,
                "constraints=%zu leaves none of the %zu rows for the first block", given, n);
    if (*second == 0 || *second == n)
        hd_fail(e, HD_ERR_BREAKDOWN,
                "the schur preconditioner finds no saddle point, since the "
                "whole diagonal is %s; say with constraints= how many rows the second block has",
                *second ? "zero" : "of one sign");
    int32_t *order = hd_order_by_key(e, n, block, 2);
    free(diagonal);
    free(block);
    return order;
}

/* Where F's rows add up to about 0, as a Laplacian's do, diag(F) says little about F^-1, and the
 * true complement is more like a diagonal matrix than like S. */
static bool is_like_laplacian(const struct hd_csr *f)
{
    size_t balanced = 0;
    for (size_t i = 0; i < f->rows; i++) {
        hd_number sum = 0;
        double sizes = 0;
        for (int64_t k = f->start[i]; k < f->start[i + 1]; k++) {
            sum += hd_value_at(f->type, f->value, k);
            sizes += hd_csr_magnitude(f, k);
        }
        balanced += cabs(sum) < 0.01 * sizes;
    }
    return 2 * balanced > f->rows;
}

/* A dense column of C would fill the complement, so of its share only the diagonal is kept; and of
 * every column's, if `all`. Takes those columns out of `c`, and returns that diagonal. */
static struct hd_csr take_dense_columns(hd_error *e, struct hd_csr *c, const struct hd_csr *b,
                                        bool all)
{
    int32_t *rows = hd_order_natural(e, c->rows), *length = hd_indices_new(e, c->cols, 0);
    struct hd_csr diagonal = hd_csr_picking(e, c->type, c->rows, c->rows, rows, NULL);
    for (size_t k = 0; length && k < hd_csr_entries(c); k++)
        length[c->column[k]]++;
    double dense = all ? 0 : 30 + 20 * (double)hd_csr_entries(c) / fmax(1, (double)c->cols);
    for (int64_t i = 0, k = 0, kept = 0; i < (int64_t)diagonal.rows; c->start[++i] = kept) {
        hd_number sum = 0;
        for (; k < c->start[i + 1]; k++) {
            hd_number value = hd_value_at(c->type, c->value, k);
            if (length[c->column[k]] > dense) {
                sum += value * hd_csr_value_at(b, c->column[k], (int32_t)i);
            } else {
                c->column[kept] = c->column[k];
                hd_value_put(c->type, c->value, kept++, value);
            }
        }
        hd_value_put(c->type, diagonal.value, i, sum);
    }
    free(rows);
    free(length);
    return diagonal;
}

static struct hd_csr complement(hd_error *e, const struct hd_setup *setup, const struct hd_csr *a,
                                const struct block blocks[2], const struct hd_csr *b, bool diagonal)
{
    const struct block *one = &blocks[0], *two = &blocks[1];
    struct hd_csr c = hd_csr_select(e, a, two->count, two->row, one->count, one->row);
    struct hd_csr d = hd_csr_select(e, a, two->count, two->row, two->count, two->row);
    void *inverse = hd_inverse_diagonal(e, &one->matrix, false);
    if (!e->code)
        hd_csr_scale(&c, NULL, inverse);
    struct hd_csr lumped = take_dense_columns(e, &c, b, diagonal);
    struct hd_csr rest = hd_csr_sum(e, 1, &d, -1, &lumped);
    struct hd_csr product = hd_csr_product_within(e, &c, b, setup->memory / 4);
    struct hd_csr s = hd_csr_sum(e, 1, &rest, -1, &product);
    free(inverse);
    hd_csr_free(&c);
    hd_csr_free(&d);
    hd_csr_free(&lumped);
    hd_csr_free(&rest);
    hd_csr_free(&product);
    return s;
}

static void multiply_all(struct hd_csr *a, double by)
{
    for (size_t k = 0; k < hd_csr_entries(a) && by != 1; k++)
        hd_value_put(a->type, a->value, k, by * hd_value_at(a->type, a->value, k));
}

/* Makes the block's diagonal positive, and adds the step that picks its part of the input. */
static void begin_block(hd_error *e, struct hd_recipe *recipe, const struct hd_setup *setup,
                        struct block *block)
{
    struct hd_csr *m = &block->matrix;
    double trace = 0;
    for (size_t i = 0; i < m->rows; i++) {
        int64_t k = hd_csr_locate(m, i, (int32_t)i);
        trace += k < 0 ? 0 : creal(hd_value_at(m->type, m->value, k));
    }
    block->sign = trace < 0 ? -1 : 1;
    multiply_all(m, block->sign);
    struct hd_csr pick =
        hd_csr_picking(e, m->type, block->count, hd_matrix_rows(setup->a), block->row, NULL);
    multiply_all(&pick, setup->hermitian ? 1 : block->sign);
    block->r = hd_recipe_vector(e, recipe, block->count, NULL);
    block->z = hd_recipe_vector(e, recipe, block->count, NULL);
    hd_recipe_multiply(e, recipe, block->r, &pick, hd_input);
}

static void end_block(hd_error *e, struct hd_recipe *recipe, const struct hd_csr *a,
                      const struct block *block, const hd_vector *so_far)
{
    struct hd_csr pick = hd_csr_picking(e, a->type, block->count, a->rows, block->row, NULL);
    struct hd_csr spread = hd_csr_transpose(e, &pick, false);
    hd_csr_free(&pick);
    hd_recipe_product(
        e, recipe, hd_recipe_matrix(e, recipe, &spread),
        (struct hd_product){.y = hd_output, .x = block->z, .z = so_far, .alpha = 1, .gamma = 1});
}

static struct hd_preconditioner *make(hd_error *e, const struct hd_setup *setup)
{
    const struct hd_csr *a = hd_matrix_csr(e, setup->a, "the schur preconditioner");
    size_t given = (size_t)hd_setting(setup->settings, &keys[CONSTRAINTS]), second = 0;
    int32_t *order = a ? split(e, a, given, &second) : NULL;
    if (!order)
        return NULL;
    struct block blocks[2] = {{.count = a->rows - second, .row = order},
                              {.count = second, .row = order + a->rows - second}};
    struct block *one = &blocks[0], *two = &blocks[1];
    one->matrix = hd_csr_select(e, a, one->count, one->row, one->count, one->row);
    struct hd_csr b = hd_csr_select(e, a, one->count, one->row, two->count, two->row);
    int wanted = (int)hd_setting(setup->settings, &keys[COMPLEMENT]);
    bool diagonal = wanted == BY_MATRIX ? is_like_laplacian(&one->matrix) : wanted == DIAGONAL;
    two->matrix = complement(e, setup, a, blocks, &b, diagonal);

    struct hd_recipe *recipe = hd_recipe_new(e, setup);
    hd_recipe_describe(e, recipe, "%zu constraints%s", second, diagonal ? " by a diagonal" : "");
    begin_block(e, recipe, setup, one);
    begin_block(e, recipe, setup, two);
    if (diagonal) {
        void *inverse = hd_inverse_diagonal(e, &two->matrix, setup->hermitian);
        hd_recipe_weigh(e, recipe, two->z, hd_recipe_vector(e, recipe, second, inverse), two->r);
    } else {
        hd_recipe_nest_inner(e, recipe, two->z, "amg", setup, &two->matrix, two->r);
    }
    if (!setup->hermitian)
        hd_recipe_product(
            e, recipe, hd_recipe_matrix(e, recipe, &b),
            (struct hd_product){
                .y = one->r, .x = two->z, .b = one->r, .alpha = -one->sign, .beta = 1});
    hd_recipe_nest_inner(e, recipe, one->z, "amg", setup, &one->matrix, one->r);
    end_block(e, recipe, a, one, NULL);
    end_block(e, recipe, a, two, hd_output);
    hd_csr_free(&b);
    hd_csr_free(&two->matrix);
    free(order);
    return hd_recipe_finish(e, recipe);
}

const struct hd_preconditioner_kind hd_schur_kind = {
    .name = "schur",
    .help = "for saddle points, with inner.preconditioner (amg) for the blocks",
    .keys = keys,
    .nests = true,
    .reach = HD_FIRST_RANK,
    .make = make};
