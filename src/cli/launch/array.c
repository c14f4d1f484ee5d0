/* Elements of any type pass through long double, so each operation is written once. */
#include "cli/launch/array.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"

void hd_array_allocate(struct hd_array *array, const void *data)
{
    array->data = hd_cli_allocate(array->count, array->item_bytes);
    if (data)
        memcpy(array->data, data, hd_array_bytes(array));
}

char *hd_array_type_text(const struct hd_array *array)
{
    if (array->descr)
        return hd_cli_format("%s", strcmp(array->descr, "'|b1'") == 0 ? "bool" : array->descr);
    const char *kind = array->type >= HD_C32         ? "complex"
                       : hd_is_floating(array->type) ? "float"
                       : hd_is_signed(array->type)   ? "int"
                                                     : "uint";
    return hd_cli_format("%s%zu", kind, 8 * array->item_bytes);
}

char *hd_array_shape_text(const struct hd_array *array)
{
    return hd_cli_format("%s", hd_array_shape(array).text);
}

/* Elements */

/* With the fewest digits that give the value back. */
void hd_element_print(FILE *out, hd_type type, long double value)
{
    char text[48];
    snprintf(text, sizeof text, "%.0Lf", value);
    bool whole = !hd_is_floating(type) || (value == truncl(value) && fabsl(value) < 1e15L);
    for (int digits = 1; !whole && digits <= 17; digits++) {
        double e; /* room for any real type */
        snprintf(text, sizeof text, "%.*Lg", digits, value);
        if (!hd_element_parse(type, text, &e, 0) && hd_element_get(type, &e, 0) == value)
            break;
    }
    fputs(text, out);
}

const char *hd_element_parse(hd_type type, const char *text, void *data, size_t index)
{
    char *end;
    long double value = strtold(text, &end);
    /* A suffix may have come along from the kernel's source. */
    const char *rest = end + strspn(end, hd_is_floating(type) ? "fFhH" : "uUlL");
    while (isspace((unsigned char)*rest))
        rest++;
    if (end == text || *rest)
        return "is not a number";
    if (hd_is_floating(type)) {
        /* Rounding twice could miss the nearest. */
        hd_element_set(type, data, index, type == HD_F32 ? strtof(text, NULL) : strtod(text, NULL));
        return isinf(hd_element_get(type, data, index)) && !strpbrk(text, "iI") ? "is out of range"
                                                                                : NULL;
    }
    long double end_of_range = ldexpl(1, 8 * (int)hd_type_size(type) - hd_is_signed(type));
    if (value != truncl(value))
        return "is not a whole number";
    if (value >= end_of_range || value < (hd_is_signed(type) ? -end_of_range : 0))
        return "is out of range";
    hd_element_set(type, data, index, value);
    return NULL;
}

/* SplitMix64, by Steele, Lea and Flood. */
static uint64_t next_random(uint64_t *state)
{
    uint64_t z = *state += 0x9E3779B97F4A7C15;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
    z = (z ^ z >> 27) * 0x94D049BB133111EB;
    return z ^ z >> 31;
}

void hd_array_randomise(struct hd_array *array, uint64_t seed)
{
    hd_type type = hd_real_type(array->type);
    int bits = type == HD_F16 ? 11 : type == HD_F32 ? 24 : 53;
    long double unit = ldexpl(1, -bits);
    for (size_t i = 0, count = hd_array_bytes(array) / hd_type_size(type); i < count; i++) {
        uint64_t random = next_random(&seed);
        hd_element_set(type, array->data, i,
                       hd_is_floating(type) ? unit * (random >> (64 - bits)) : random % 100);
    }
}

/* Comparing */

static char *describe(const struct hd_array *found, const void *wanted,
                      const struct hd_difference *d)
{
    hd_type type = hd_real_type(found->type);
    char *text;
    size_t rest = d->first * hd_type_size(type) / found->item_bytes, place[HD_MOST_AXES];
    FILE *out = hd_cli_text_open(&text);
    fprintf(out, "%zu of %zu %s differ, first at [", d->wrong, d->count,
            found->type == HD_BYTES ? "bytes" : "numbers");
    for (unsigned axis = found->axes; axis-- > 0; rest /= found->shape[axis])
        place[axis] = rest % found->shape[axis];
    for (unsigned axis = 0; axis < found->axes; axis++)
        fprintf(out, "%s%zu", axis ? ", " : "", place[axis]);
    fputs("]: ", out);
    hd_element_print(out, type, hd_element_get(type, found->data, d->first));
    fputs(" instead of ", out);
    hd_element_print(out, type, hd_element_get(type, wanted, d->first));
    fprintf(out, "; by at most %.3g, or %.3g relatively", d->absolute, d->relative);
    hd_cli_text_close(out);
    return text;
}

struct hd_difference hd_array_compare(const struct hd_array *found, const void *wanted,
                                      struct hd_tolerance tolerance)
{
    hd_type type = hd_real_type(found->type);
    if (tolerance.relative < 0)
        tolerance.relative = type == HD_F16   ? 2e-3
                             : type == HD_F32 ? 1e-5
                             : type == HD_F64 ? 1e-12
                                              : 0;
    struct hd_difference d = {.count = hd_array_bytes(found) / hd_type_size(type)};
    if (memcmp(found->data, wanted, hd_array_bytes(found)) == 0)
        return d;
    for (size_t i = 0; i < d.count; i++) {
        long double a = hd_element_get(type, found->data, i), b = hd_element_get(type, wanted, i);
        if (a == b || (isnan(a) && isnan(b)))
            continue;
        bool finite = isfinite(a) && isfinite(b);
        long double error = finite ? fabsl(a - b) : INFINITY;
        d.absolute = fmax(d.absolute, (double)error);
        d.relative = fmax(d.relative, finite ? (double)(error / fabsl(b)) : INFINITY);
        if (!finite || error > tolerance.absolute + tolerance.relative * fabsl(b))
            d.first = d.wrong++ ? d.first : i;
    }
    d.text = d.wrong ? describe(found, wanted, &d) : NULL;
    return d;
}
