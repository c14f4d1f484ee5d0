/* What method=auto sees in a matrix. A wrong guess costs time but never a wrong answer, so symmetry
 * is judged from a sample. */
#include "sparse/orderings/orderings.h"
#include "sparse/ranks/split.h"
#include "sparse/solvers/auto.h"
#include "sparse/solvers/cycle.h"

enum { SAMPLED_ENTRIES = 100000 };

struct row {
    hd_number diagonal;
    double rest, signed_rest;
};

static inline struct row sum_row(const struct hd_csr *a, size_t i)
{
    struct row row = {0};
    for (int64_t k = a->start[i]; k < a->start[i + 1]; k++) {
        if ((size_t)a->column[k] == i) {
            row.diagonal = hd_value_at(a->type, a->value, k);
        } else {
            row.rest += hd_csr_magnitude(a, k);
            row.signed_rest += creal(hd_value_at(a->type, a->value, k));
        }
    }
    return row;
}

static void count_rows(const struct hd_csr *a, struct hd_traits *traits)
{
    size_t positive = 0, negative = 0, zero = 0, weak = 0, mixed = 0;
    double worst = 0;
#pragma omp parallel for num_threads(hd_threads_for(traits->entries)) reduction(max : worst)       \
    reduction(+ : positive, negative, zero, weak, mixed)
    for (size_t i = 0; i < a->rows; i++) {
        struct row row = sum_row(a, i);
        double real = creal(row.diagonal),
               size = cimag(row.diagonal) ? cabs(row.diagonal) : fabs(real);
        positive += real > 0;
        negative += real < 0;
        zero += size == 0 && row.rest > 0;
        weak += row.rest > 1.02 * size;
        mixed += (real < 0 ? -row.signed_rest : row.signed_rest) > -0.5 * row.rest;
        if (row.rest > worst * size || (size == 0 && row.rest > 0))
            worst = row.rest / size;
    }
    traits->positive = positive;
    traits->negative = negative;
    traits->zero = zero;
    traits->weak = weak;
    traits->mixed = mixed;
    traits->worst_ratio = worst;
}

/* A definite matrix has |a_ij|^2 <= a_ii a_jj. */
static void sample_row(const struct hd_csr *a, const struct hd_window *w, size_t i,
                       double tolerance, struct hd_traits *traits)
{
    double root = sqrt(cabs(hd_csr_value_at(a, i, (int32_t)i)));
    int64_t stride = 1 + (a->start[i + 1] - a->start[i]) / 256;
    for (int64_t k = a->start[i]; k < a->start[i + 1]; k += stride) {
        int32_t j = a->column[k];
        if (hd_window_is_ghost(w, j))
            continue;
        hd_number value = hd_value_at(a->type, a->value, k),
                  gap = value - conj(hd_csr_value_at(a, j, (int32_t)i));
        hd_number other = hd_csr_value_at(a, j, j);
        double size = hd_csr_magnitude(a, k), mean = root * sqrt(fabs(creal(other)));
        traits->hermitian &= fabs(creal(gap)) + fabs(cimag(gap)) <= tolerance * fmax(size, mean);
        traits->definite &= size <= 1.001 * mean;
    }
}

static bool acts_hermitian(hd_error *e, const hd_matrix *a, double tolerance)
{
    enum { X_AY = 1, Y_AX, AX_AX, SLOTS };
    hd_vector *x =
        hd_vector_make(e, hd_matrix_place(a), hd_matrix_type(a), hd_matrix_rows(a), NULL);
    if (!x)
        return false;
    hd_vector *y = hd_vector_like(e, x), *image = hd_vector_like(e, x);
    hd_scalars *s = hd_scalars_new(e, x, SLOTS);
    hd_randomise(e, x, 1);
    hd_randomise(e, y, 2);
    hd_multiply(e, s, a, &(struct hd_product){.y = image, .x = y, .alpha = 1, .dot = {X_AY, x}});
    hd_multiply(e, s, a, &(struct hd_product){.y = image, .x = x, .alpha = 1, .dot = {Y_AX, y}});
    hd_dot_into(e, s, AX_AX, image, image);
    const hd_number *n = e->code ? NULL : hd_scalars_read(e, s);
    bool result = !e->code && cabs(n[X_AY] - conj(n[Y_AX])) <= tolerance * sqrt(creal(n[AX_AX]));
    hd_release(s);
    hd_release(x);
    hd_release(y);
    hd_release(image);
    return result;
}

static void inspect_rows(const struct hd_csr *a, const struct hd_window *w, double tolerance,
                         struct hd_traits *traits)
{
    traits->entries = hd_csr_entries(a);
    count_rows(a, traits);
    traits->hermitian = traits->definite = true;
    size_t stride = 1 + traits->entries / SAMPLED_ENTRIES;
    for (size_t run = 0; run * stride < a->rows && traits->hermitian; run++) {
        /* Anywhere in its run of rows, or a grid's boundary might never be met. */
        size_t i = run * stride + (run * 0x9e3779b97f4a7c15 >> 32) % stride;
        sample_row(a, w, i < a->rows ? i : a->rows - 1, tolerance, traits);
    }
}

/* Each rank samples the entries whose mirror images it has, and products show the rest. */
static void inspect_across(hd_error *e, const hd_matrix *a, double tolerance,
                           struct hd_traits *traits)
{
    const struct hd_halo *halo = hd_matrix_halo(a);
    struct hd_csr square = hd_rows_padded(e, traits->csr, &halo->window);
    inspect_rows(&square, &halo->window, tolerance, traits);
    free(square.start);
    size_t *counts[] = {&traits->rows, &traits->entries, &traits->positive, &traits->negative,
                        &traits->zero, &traits->weak,    &traits->mixed};
    double sums[HD_COUNT(counts)];
    for (size_t i = 0; i < HD_COUNT(counts); i++)
        sums[i] = (double)*counts[i];
    hd_team_sums(e, halo->team, HD_COUNT(sums), sums);
    for (size_t i = 0; i < HD_COUNT(counts); i++)
        *counts[i] = (size_t)sums[i];
    traits->worst_ratio = hd_team_most(e, halo->team, traits->worst_ratio);
    traits->definite = !hd_team_any(e, halo->team, !traits->definite);
    traits->hermitian =
        !hd_team_any(e, halo->team, !traits->hermitian) && hd_may_be_hermitian(e, a);
}

struct hd_traits hd_inspect(hd_error *e, const hd_matrix *a)
{
    double tolerance = 1e-10 + 100 * hd_epsilon(hd_matrix_type(a));
    struct hd_traits traits = {.rows = hd_matrix_rows(a)};
    if (hd_matrix_is_function(a)) {
        traits.entries = 10 * traits.rows;
        traits.definite = traits.hermitian = acts_hermitian(e, a, tolerance);
        return traits;
    }
    traits.csr = hd_matrix_own_rows(e, a, "method=auto");
    if (!traits.csr)
        return traits;
    if (hd_matrix_team(a)) {
        inspect_across(e, a, tolerance, &traits);
    } else {
        inspect_rows(traits.csr, &(struct hd_window){.own = traits.rows}, tolerance, &traits);
        traits.triangular = hd_csr_sides(traits.csr) == 1;
    }
    traits.definite &= traits.hermitian && !traits.zero && !(traits.positive && traits.negative);
    return traits;
}

double hd_breadth(const struct hd_csr *a)
{
    hd_error ignored = {0}; /* without memory the guess is 0 */
    bool *seen = hd_allocate(&ignored, a->rows, sizeof *seen);
    int32_t *list = hd_array_new(&ignored, a->rows, sizeof *list);
    double squares = 0;
    for (size_t root = 0, at = 0, count = 0; list && root < a->rows; root++) {
        if (seen[root])
            continue;
        seen[list[count++] = (int32_t)root] = true;
        while (at < count) {
            squares += (double)(count - at) * (double)(count - at);
            for (size_t end = count; at < end; at++)
                for (int64_t k = a->start[list[at]]; k < a->start[list[at] + 1]; k++)
                    if (!seen[a->column[k]])
                        seen[list[count++] = a->column[k]] = true;
        }
    }
    free(seen);
    free(list);
    return squares / fmax(1, (double)a->rows);
}

bool hd_is_diffusive(const struct hd_traits *traits)
{
    return traits->csr && !traits->zero && traits->weak <= traits->rows / 10 &&
           traits->mixed <= traits->rows / 10;
}
