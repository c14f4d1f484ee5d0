/* Products of a matrix and a vector. */
#include "sparse/matrix/objects.h"
#include "sparse/ranks/scalars.h"

/* The function may move what it is given, by using it with a matrix that is elsewhere. */
static void call(hd_error *e, const hd_matrix *a, hd_matrix_function *function, const hd_vector *x,
                 hd_vector *y)
{
    if (!e->code)
        function(e, x, y, a->data);
    hd_vector_follow(e, x, a->place);
    hd_vector_follow(e, y, a->place);
}

static size_t add_term(struct hd_term *terms, size_t count, const hd_vector *x, double by)
{
    if (x)
        terms[count++] = (struct hd_term){x, {.constant = by}};
    return count;
}

static void multiply_by_function(hd_error *e, hd_scalars *s, const hd_matrix *a,
                                 const struct hd_product *p)
{
    bool reads_y = p->b == p->y || p->d == p->y || p->z == p->y || p->w == p->y;
    hd_vector *sums = reads_y ? hd_vector_like(e, p->y) : hd_retain(p->y);
    call(e, a, a->apply, p->x, sums);
    struct hd_term terms[4];
    size_t count = add_term(terms, add_term(terms, 0, sums, p->alpha), p->b, p->beta);
    if (p->d) {
        hd_combine(e, s, sums, count, terms, (struct hd_dot){0});
        hd_weigh(e, s, sums, p->d, sums, (struct hd_dot){0});
        count = add_term(terms, 0, sums, 1);
    }
    count = add_term(terms, add_term(terms, count, p->z, p->gamma), p->w, p->delta);
    if (count > 1 || reads_y || (!p->d && p->alpha != 1))
        hd_combine(e, s, p->y, count, terms, p->dot);
    else if (p->dot.slot)
        hd_dots(e, s, p->dot.slot, 1, &p->dot.with, p->y);
    hd_release(sums);
}

void hd_multiply(hd_error *e, hd_scalars *s, const hd_matrix *a, const struct hd_product *product)
{
    if (e->code)
        return;
    if (a->apply)
        multiply_by_function(e, s, a, product);
    else if (!hd_matrix_layout(e, a))
        return;
    else if (a->split.halo)
        hd_split_multiply(e, s, a, product);
    else
        hd_backend_of(a->place)->multiply(e, s, &a->layout, product);
    hd_shares_note(e, s, product->dot.slot, 1);
}

void hd_multiply_adjoint(hd_error *e, const hd_matrix *shared, const hd_vector *x, hd_vector *y)
{
    hd_matrix *a = (hd_matrix *)shared;
    if (e->code)
        return;
    if (a->apply) {
        if (!a->apply_adjoint)
            hd_fail(e, HD_ERR_UNSUPPORTED,
                    "the matrix-free operator was given no adjoint function");
        call(e, a, a->apply_adjoint, x, y);
        return;
    }
    const struct hd_csr *csr = hd_matrix_own_rows(e, a, "the adjoint product");
    if (!hd_matrix_layout(e, a)) /* which would forget the adjoint if it were made later */
        return;
    pthread_mutex_lock(&a->lock);
    if (!a->adjoint && a->split.halo) {
        a->adjoint = hd_split_new(e, hd_matrix_context(a), a->split.halo, a->split.entries, true);
    } else if (!a->adjoint) {
        struct hd_csr transposed = hd_csr_transpose(e, csr, true);
        a->adjoint = hd_matrix_adopt(e, hd_matrix_context(a), a->type, &transposed, 0);
    }
    const hd_matrix *adjoint = a->adjoint;
    pthread_mutex_unlock(&a->lock);
    hd_multiply(e, NULL, adjoint, &(struct hd_product){.y = y, .x = x, .alpha = 1});
}

static void check_operand(hd_error *e, const hd_matrix *a, const hd_vector *v, const char *name,
                          size_t length)
{
    if (!v)
        hd_fail(e, HD_ERR_ARGUMENT, "the vector %s is NULL", name);
    else if (v->type != a->type)
        hd_fail(e, HD_ERR_TYPE, "the matrix is of %s, but %s is of %s", hd_type_name(a->type), name,
                hd_type_name(v->type));
    else if (v->length != length)
        hd_fail(e, HD_ERR_SHAPE, "%s is %zu x %zu, so %s needs %zu elements, not %zu",
                a->split.halo ? "this rank's part of the matrix" : "the matrix", a->rows, a->cols,
                name, length, v->length);
}

/* Checks x and the result, and brings them to the matrix. */
static bool prepare(hd_error *e, const hd_matrix *a, bool adjoint, const hd_vector *x, hd_vector *y,
                    const char *name)
{
    if (!hd_given(e, a, "matrix"))
        return false;
    check_operand(e, a, x, "x", adjoint ? a->rows : a->cols);
    check_operand(e, a, y, name, adjoint ? a->cols : a->rows);
    if (x == y)
        hd_fail(e, HD_ERR_ARGUMENT, "x and %s are the same vector; a product needs two", name);
    hd_vector_follow(e, x, a->place);
    hd_vector_follow(e, y, a->place);
    return !e->code;
}

static void apply_add(hd_error *e, hd_scalar alpha, const hd_matrix *a, const hd_vector *x,
                      hd_scalar beta, hd_vector *y)
{
    if (!prepare(e, a, false, x, y, "y"))
        return;
    struct hd_product p = {y, x, beta.real != 0 ? y : NULL, .alpha = alpha.real, .beta = beta.real};
    if (alpha.imaginary == 0 && beta.imaginary == 0) {
        hd_multiply(e, NULL, a, &p);
        return;
    }
    hd_vector *sums = hd_vector_like(e, y);
    hd_multiply(e, NULL, a, &(struct hd_product){sums, x, .alpha = 1});
    hd_vector_axpby(e, alpha, sums, beta, y);
    hd_release(sums);
}

static double residual(hd_error *e, const hd_matrix *a, const hd_vector *x, const hd_vector *b,
                       hd_vector *r)
{
    if (!prepare(e, a, false, x, r, "r"))
        return 0;
    check_operand(e, a, b, "b", a->rows);
    hd_vector_follow(e, b, a->place);
    hd_scalars *s = hd_scalars_for(e, a, r, 1);
    hd_multiply(e, s, a, &(struct hd_product){r, x, b, .alpha = -1, .beta = 1, .dot = {1, r}});
    double norm = hd_norm_from_square(e, a, r, creal(hd_scalars_read(e, s)[1]));
    hd_release(s);
    return norm;
}

void hd_matrix_apply(hd_error *e, const hd_matrix *a, const hd_vector *x, hd_vector *y)
{
    hd_matrix_apply_add(e, hd_real(1), a, x, hd_real(0), y);
}

void hd_matrix_apply_add(hd_error *e, hd_scalar alpha, const hd_matrix *a, const hd_vector *x,
                         hd_scalar beta, hd_vector *y)
{
    if (!hd_team_begin(e, hd_matrix_team(a)))
        return;
    apply_add(e, alpha, a, x, beta, y);
    hd_team_leave(e, hd_matrix_team(a));
}

void hd_matrix_apply_adjoint(hd_error *e, const hd_matrix *a, const hd_vector *x, hd_vector *y)
{
    if (!hd_team_begin(e, hd_matrix_team(a)))
        return;
    if (prepare(e, a, true, x, y, "y"))
        hd_multiply_adjoint(e, a, x, y);
    hd_team_leave(e, hd_matrix_team(a));
}

double hd_matrix_residual(hd_error *e, const hd_matrix *a, const hd_vector *x, const hd_vector *b,
                          hd_vector *r)
{
    if (!hd_team_begin(e, hd_matrix_team(a)))
        return 0;
    double norm = residual(e, a, x, b, r);
    hd_team_leave(e, hd_matrix_team(a));
    return e->code ? 0 : norm;
}

hd_matrix *hd_matrix_from_function(hd_error *e, hd_type type, size_t rows, size_t cols,
                                   hd_matrix_function *apply, hd_matrix_function *adjoint,
                                   void *data)
{
    if (!apply)
        hd_fail(e, HD_ERR_ARGUMENT, "the function that applies the matrix is NULL");
    hd_matrix *a = hd_matrix_create(e, NULL, type, rows, cols);
    if (a) {
        a->apply = apply;
        a->apply_adjoint = adjoint;
        a->data = data;
    }
    return a;
}
