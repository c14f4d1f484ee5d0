/* The loops of products.c, for each_field.h. */

/* Of A / D, by a few steps of the power method, and so a little too low; 0 if unknown. */
static double NAME(spectral_radius)(hd_error *e, const struct hd_csr *a, const void *divisors)
{
    const T *value = a->value, *divisor = divisors;
    T *both = hd_array_new(e, 2 * a->rows, sizeof(T));
    if (!both)
        return 0;
    T *x = both, *y = both + a->rows;
    for (size_t i = 0; i < a->rows; i++)
        x[i] = (hd_scramble(i) * 0x1p-31 - 1) * sqrt(ABS(divisor[i]));
    for (int step = 0; step < POWER_STEPS; step++) {
#pragma omp parallel for num_threads(hd_threads_for(hd_csr_entries(a)))
        for (size_t i = 0; i < a->rows; i++) {
            T sum = 0;
            for (int64_t k = a->start[i]; k < a->start[i + 1]; k++)
                sum += value[k] * x[a->column[k]];
            y[i] = divisor[i] * sum;
        }
        T *newest = y;
        y = x;
        x = newest;
    }
    double after = 0, before = 0;
    for (size_t i = 0; i < a->rows; i++)
        if (divisor[i] != 0) {
            after += ABS(x[i]) / ABS(divisor[i]) * ABS(x[i]);
            before += ABS(y[i]) / ABS(divisor[i]) * ABS(y[i]);
        }
    free(both);
    return after > 0 ? fmin(1, sqrt(after / before)) : 0;
}

static inline void NAME(add_row)(struct hd_row *row, T factor, const struct hd_csr *m, size_t i)
{
    const T *value = m->value;
    T *sum = row->sum;
    for (int64_t k = m->start[i]; k < m->start[i + 1]; k++)
        sum[hd_row_touch(row, m->column[k])] += factor * value[k];
}

static void NAME(smooth_row)(const void *smoothing, size_t i, struct hd_row *row)
{
    const struct smoothing *job = smoothing;
    const struct hd_csr *a = job->a;
    const T *value = a->value;
    T own = 1, factor = -job->step * ((const T *)job->divisor)[i];
    bool hub = a->start[i + 1] - a->start[i] > job->hub;
    for (int64_t k = a->start[i]; k < a->start[i + 1] && !hub; k++)
        if (!job->c || hd_depends(job->c, job->strength, i, k))
            NAME(add_row)(row, factor * value[k], job->tentative, a->column[k]);
        else
            own += factor * value[k];
    NAME(add_row)(row, own, job->tentative, i);
}

static inline void NAME(look_ahead)(const struct summing *job, const int32_t *rows)
{
    const struct hd_csr *a = job->a;
    int64_t first = a->start[rows[5]], last = a->start[rows[5] + 1] - 1;
    __builtin_prefetch(a->start + rows[8]);
    __builtin_prefetch(a->column + first);
    __builtin_prefetch(a->column + last);
    __builtin_prefetch((const T *)a->value + first);
    __builtin_prefetch((const T *)a->value + last);
    for (int64_t k = a->start[rows[2]]; k < a->start[rows[2] + 1]; k++)
        __builtin_prefetch(job->group + a->column[k]);
    __asm__ volatile(""); /* or the compiler finds that this does nothing */
}

static void NAME(sum_group)(const void *summing, size_t g, struct hd_row *row)
{
    const struct summing *job = summing;
    const struct hd_csr *a = job->a;
    const T *value = a->value;
    struct hd_row local = *row;
    T *sum = local.sum;
    for (int64_t m = job->r->start[g]; m < job->r->start[g + 1]; m++) {
        int32_t i = job->r->column[m];
        if (job->scattered && m + 8 < job->r->start[job->r->rows])
            NAME(look_ahead)(job, job->r->column + m);
        for (int64_t k = a->start[i], end = a->start[i + 1]; k < end; k++) {
            int32_t other = job->group[a->column[k]];
            if (other >= 0)
                sum[hd_row_touch(&local, other)] += value[k];
        }
    }
    row->length = local.length;
}
