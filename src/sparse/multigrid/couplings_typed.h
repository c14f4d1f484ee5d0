/* The loops of couplings.c, for each_field.h. */

/* D is each row's 1-norm, with the sign of its diagonal entry (Baker, Falgout, Kolev and Yang,
 * 2011). Returns the largest ratio of the two. */
static double NAME(sum_rows)(const struct hd_csr *a, const double *noise, void *result)
{
    const T *value = a->value;
    T *divisor = result;
    double worst = 0;
#pragma omp parallel for num_threads(hd_threads_for(hd_csr_entries(a))) reduction(max : worst)
    for (size_t i = 0; i < a->rows; i++) {
        double sum = 0;
        int64_t at = -1;
        for (int64_t k = a->start[i]; k < a->start[i + 1]; k++) {
            sum += ABS(value[k]);
            at = (size_t)a->column[k] == i ? k : at;
        }
        double size = at < 0 ? 0 : ABS(value[at]);
        bool real = size > (noise ? noise[i] : 0);
        divisor[i] = real ? CONJ(value[at]) / size / sum : 0;
        if (real && sum > worst * size)
            worst = sum / size;
    }
    return worst;
}

/* The same for the matrix scaled to a unit diagonal is a bound too. Takes it if it is tighter. */
static void NAME(sum_scaled_rows)(hd_error *e, const struct hd_halo *halo, const struct hd_csr *a,
                                  void *result)
{
    const T *value = a->value;
    T *divisor = result, *diagonal = hd_csr_diagonal(e, a);
    double *scale = hd_array_new(e, 2 * a->rows, sizeof *scale), plain = 0, scaled = 0;
    size_t rows = e->code ? 0 : a->rows;
    for (size_t i = 0; i < rows; i++)
        scale[i] = divisor[i] != 0 ? 1 / sqrt(ABS(diagonal[i])) : 0;
    hd_halo_fill(e, halo, scale, sizeof *scale);
#pragma omp parallel for num_threads(hd_threads_for(hd_csr_entries(a)))
    for (size_t i = 0; i < rows; i++) {
        double sum = 0;
        for (int64_t k = a->start[i]; k < a->start[i + 1]; k++)
            sum += ABS(value[k]) * scale[a->column[k]];
        scale[rows + i] = sum * scale[i];
    }
    for (size_t i = 0; i < rows; i++) {
        plain += divisor[i] != 0 ? 1 / ABS(divisor[i] * diagonal[i]) : 0;
        scaled += scale[rows + i];
    }
    bool tighter = hd_team_sum(e, hd_halo_team(halo), plain - scaled) > 0;
    for (size_t i = 0; i < rows && tighter; i++)
        divisor[i] = divisor[i] != 0 ? 1 / diagonal[i] / scale[rows + i] : 0;
    free(diagonal);
    free(scale);
}

static void NAME(weigh)(struct hd_couplings *c, const void *divisors, double unit, bool average)
{
    const struct hd_csr *a = c->a;
    const T *value = a->value, *divisor = divisors;
#pragma omp parallel for num_threads(hd_threads_for(hd_csr_entries(a)))
    for (size_t i = 0; i < a->rows; i++) {
        T turn = divisor[i] != 0 ? -divisor[i] / ABS(divisor[i]) * unit : 0;
        double diagonal = 0, rest = 0;
        float strongest = 0, lowest = 0;
        for (int64_t k = a->start[i]; k < a->start[i + 1]; k++) {
            bool own = (size_t)a->column[k] == i;
            T entry = value[k];
            diagonal += own ? ABS(entry) : 0;
            rest += own ? 0 : ABS(entry);
            /* A ghost's row is empty, which says nothing of the mirror image. */
            if (average && !own && a->start[a->column[k] + 1] > a->start[a->column[k]]) {
                int64_t mirror = hd_csr_locate(a, a->column[k], (int32_t)i);
                entry = (entry + (mirror < 0 ? 0 : value[mirror])) / 2;
            }
            float weight = own ? 0 : (float)creal(entry * turn);
            c->weight[k] = weight;
            strongest = weight > strongest ? weight : strongest;
            lowest = weight < lowest ? weight : lowest;
        }
        c->strongest[i] = strongest;
        c->doubt[i] = -lowest < most_doubt * strongest ? -lowest : most_doubt * strongest;
        c->mass[i] = strongest > 0 && diagonal < dominance * rest ? (float)(diagonal * unit) : 0;
    }
}
