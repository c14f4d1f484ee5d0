/* The loop of border.c, for each value type. */

/* Adds the sums to their rows of y, and returns what that adds to the dot. */
static hd_number NAME(add_sums)(const struct hd_border *b, const struct hd_product *p)
{
    const T *sums = b->sums->memory, *d = p->d ? p->d->memory : NULL;
    const T *with = p->dot.slot ? p->dot.with->memory : NULL;
    T *y = p->y->memory;
    REAL alpha = p->alpha;
    hd_number dot = 0;
    for (size_t n = 0; n < b->sums->length; n++) {
        int32_t i = b->rows[n];
        T more = alpha * (d ? d[i] * sums[n] : sums[n]);
        y[i] += more;
        dot += with ? CONJ(with[i]) * more : 0;
    }
    return dot;
}
