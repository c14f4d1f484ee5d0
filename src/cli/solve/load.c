/* Makes the system that the arguments name. */
#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/solve/solve.h"
#include "host/support/array.h"

/* The dimensions of poisson2d:N or poisson3d:N, or 0 for any other name. */
static unsigned poisson_dimensions(const char *name)
{
    return !strncmp(name, "poisson2d:", 10) ? 2 : !strncmp(name, "poisson3d:", 10) ? 3 : 0;
}

static hd_matrix *make_poisson(hd_error *e, const struct hd_solve_job *job, hd_type type)
{
    const char *name = job->matrix;
    unsigned dimensions = poisson_dimensions(name), points = 2 * dimensions + 1;
    const char *digits = strchr(name, ':') + 1;
    char *end;
    long side = strtol(digits, &end, 10), largest = dimensions == 2 ? 46340 : 1290;
    if (*end || side < 1 || side > largest)
        hd_cli_refuse("the side in '%s' must be a whole number from 1 to %ld", name, largest);

    struct hd_solve_stencil s = {type, dimensions, side, .points = points};
    size_t parts = type >= HD_C32 ? 2 : 1;
    for (size_t point = 0; point < points; point++) {
        int step = (int)point - (int)dimensions;
        if (step)
            s.offset[point * dimensions + abs(step) - 1] = step < 0 ? -1 : 1;
        hd_element_set(hd_real_type(type), s.weight, point * parts, step ? -1 : 2.0 * dimensions);
    }
    return hd_solve_generate(e, job, &s);
}

static hd_type type_for(bool complex_values, bool single)
{
    if (complex_values)
        return single ? HD_C32 : HD_C64;
    return single ? HD_F32 : HD_F64;
}

/* A vector in `type`: `given` if there is one, which it releases, or else ones. */
static hd_vector *settle_vector(hd_error *e, hd_vector *given, hd_type type, size_t length)
{
    hd_type from = given ? hd_vector_type(given) : HD_F64;
    if (given && from == type)
        return given;
    if (e->code)
        return NULL;
    size_t parts = type >= HD_C32 ? 2 : 1, given_parts = from >= HD_C32 ? 2 : 1;
    const void *old = given ? hd_vector_data(e, given) : NULL;
    void *values = hd_cli_allocate(length, hd_type_size(type));
    for (size_t i = 0; i < length; i++)
        for (size_t part = 0; part < given_parts; part++)
            hd_element_set(hd_real_type(type), values, i * parts + part,
                           old ? hd_element_get(hd_real_type(from), old, i * given_parts + part)
                               : 1);
    hd_vector *v = hd_vector_new(e, type, length, values);
    free(values);
    hd_release(given);
    return v;
}

static void check_length(const hd_vector *v, const char *path, size_t length, const char *what)
{
    if (v && hd_vector_length(v) != length)
        hd_cli_fail("'%s' has %zu entries, but the matrix has %zu %s", path, hd_vector_length(v),
                    length, what);
}

/* Otherwise b could be rounded to zeros, for which x = 0 would pass. */
static void check_range(hd_error *e, const hd_vector *v, const char *path)
{
    double largest = v ? hd_vector_norm_max(e, v, NULL) : 0;
    if (largest > FLT_MAX || (largest > 0 && largest < FLT_MIN))
        hd_cli_fail("the largest entry in '%s' is %g, which --single cannot hold", path, largest);
}

/* This rank's part of a vector that rank 0 has read, and which it releases. */
static hd_vector *share_vector(hd_error *e, const struct hd_solve_job *job, hd_vector *whole,
                               size_t length)
{
    whole = job->rank ? NULL : settle_vector(e, whole, hd_matrix_type(job->a), length);
    if (job->ranks == 1)
        return whole;
    hd_solve_sum(0);
    hd_vector *part = hd_vector_from_whole(e, job->a, whole);
    hd_release(whole);
    return part;
}

void hd_solve_load(struct hd_solve_job *job)
{
    hd_error e = {0};
    hd_vector *b = job->rhs && !job->rank ? hd_vector_load(&e, job->rhs, HD_AS_STORED) : NULL;
    hd_vector *x = job->start && !job->rank ? hd_vector_load(&e, job->start, HD_AS_STORED) : NULL;
    hd_vector *own_b = NULL;
    hd_cli_check(&e);
    bool complex_values = hd_solve_sum(hd_vector_type(b) >= HD_C32 || hd_vector_type(x) >= HD_C32);
    hd_matrix *a = poisson_dimensions(job->matrix)
                       ? make_poisson(&e, job, type_for(complex_values, job->single))
                       : hd_solve_read(&e, job, job->rhs ? NULL : &own_b);
    b = own_b ? hd_vector_from_parts(&e, a, own_b) : b;
    hd_type type = type_for(complex_values || hd_matrix_type(a) >= HD_C32, job->single);
    job->a = hd_matrix_type(a) == type ? hd_retain(a) : hd_matrix_from_conversion(&e, a, type);
    hd_release(a);
    hd_cli_check(&e);

    size_t rows = hd_matrix_rows(job->a), cols = hd_matrix_cols(job->a);
    job->rows = hd_solve_sum(rows);
    job->cols = hd_solve_sum(cols);
    check_length(b, job->rhs ?: job->matrix, job->rows, "rows");
    check_length(x, job->start, job->cols, "columns");
    if (job->single)
        check_range(&e, b, job->rhs ?: job->matrix);
    job->rhs_origin = job->rhs ?: own_b ? "the matrix file's own" : "all ones";
    job->b = job->rhs || own_b ? share_vector(&e, job, b, job->rows)
                               : settle_vector(&e, NULL, type, rows);
    job->x = job->start ? share_vector(&e, job, x, job->cols) : hd_vector_new(&e, type, cols, NULL);
    hd_release(own_b);
    job->nonzeros = hd_solve_sum(poisson_dimensions(job->matrix) ? hd_matrix_entries(job->a)
                                                                 : hd_matrix_nonzeros(&e, job->a));
    if (job->context)
        hd_matrix_move(&e, job->a, job->context);
    hd_cli_check(&e);
}
