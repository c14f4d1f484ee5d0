/* The printf of kernels (OpenCL C 3.0, section 6.15.14). Each argument comes with its type, so a
 * format that does not fit its arguments ends the call with -1 and reads nothing amiss. */
#include <CL/cl_half.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "compiler/abi/protocol.h"
#include "device/programs/module.h"

enum { WIDEST_FIELD = 1 << 20 };

struct conversion {
    char flags[8];
    long width, precision; /* the precision is -1 if absent */
    unsigned elements;     /* 1 for a scalar */
    unsigned bytes;        /* that the length modifier names, or 0 */
    char letter;
};

static long read_digits(const char **text)
{
    char *end = (char *)*text;
    long number = **text >= '0' && **text <= '9' ? strtol(*text, &end, 10) : 0;
    *text = end;
    return number;
}

static unsigned read_length(const char **text)
{
    static const struct {
        char spelling[3];
        unsigned bytes;
    } lengths[] = {{"hh", 1}, {"hl", 4}, {"h", 2}, {"ll", 8}, {"l", 8}, {"L", 8}, {"z", 8}};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        size_t letters = strlen(lengths[i].spelling);
        if (strncmp(*text, lengths[i].spelling, letters) == 0) {
            *text += letters;
            return lengths[i].bytes;
        }
    }
    return 0;
}

/* Reads what follows a percent sign. */
static bool read_conversion(const char **text, struct conversion *c)
{
    *c = (struct conversion){.precision = -1, .elements = 1};
    for (; **text && strchr("-+ #0", **text); ++*text)
        if (!strchr(c->flags, **text))
            c->flags[strlen(c->flags)] = **text;
    c->width = read_digits(text);
    if (**text == '.') {
        ++*text;
        c->precision = read_digits(text);
    }
    if (**text == 'v') {
        ++*text;
        c->elements = (unsigned)read_digits(text);
    }
    c->bytes = read_length(text);
    c->letter = **text;
    *text += c->letter != '\0';
    return c->letter && c->width <= WIDEST_FIELD && c->precision <= WIDEST_FIELD;
}

static double to_double(uint64_t bits, unsigned bytes)
{
    union {
        uint64_t bits;
        float single;
        double whole;
    } number = {bits};
    if (bytes != 2)
        return bytes == 4 ? number.single : number.whole;
    float size = cl_half_to_float(bits & 0x7FFF); /* its shift of a sign is undefined */
    return bits & 0x8000 ? -size : size;
}

static uint64_t extend(uint64_t bits, unsigned bytes, bool is_signed)
{
    unsigned unused = 64 - 8 * bytes;
    return is_signed ? (uint64_t)((int64_t)(bits << unused) >> unused) : bits << unused >> unused;
}

static bool print_element(FILE *out, const struct conversion *c, struct hd_print_argument type,
                          const char *element)
{
    union {
        uint64_t bits;
        const char *pointer;
    } value = {0};
    memcpy(&value, element, type.element_bytes);
    bool is_integer = type.kind == HD_PRINT_INTEGER && strchr("diouxX", c->letter);
    char format[24];
    snprintf(format, sizeof format, "%%%s*.*%s%c", c->flags, is_integer ? "l" : "", c->letter);
    int width = (int)c->width, precision = (int)c->precision;
    if (is_integer) {
        unsigned named = c->bytes ? c->bytes : c->elements > 1 ? type.element_bytes : 4;
        unsigned bytes = named < type.element_bytes ? named : type.element_bytes;
        return fprintf(out, format, width, precision,
                       extend(value.bits, bytes, strchr("di", c->letter))) >= 0;
    }
    if (type.kind == HD_PRINT_FLOAT && strchr("fFeEgGaA", c->letter))
        return fprintf(out, format, width, precision, to_double(value.bits, type.element_bytes)) >=
               0;
    if (type.kind == HD_PRINT_INTEGER && c->letter == 'c')
        return fprintf(out, format, width, -1, (int)(unsigned char)value.bits) >= 0;
    if (c->letter == 'p' || (type.kind == HD_PRINT_POINTER && c->letter == 's'))
        return fprintf(out, format, width, precision, value.pointer) >= 0;
    return false;
}

static bool print_argument(FILE *out, const struct conversion *c, const char **packed)
{
    struct hd_print_argument type;
    memcpy(&type, *packed, sizeof type);
    if (type.kind == HD_PRINT_END || type.elements != c->elements ||
        type.element_bytes > sizeof(uint64_t))
        return false;
    const char *elements = *packed + sizeof type;
    *packed = elements + ((size_t)type.elements * type.element_bytes + 7) / 8 * 8;
    for (size_t i = 0; i < type.elements; i++)
        if ((i && fputc(',', out) < 0) ||
            !print_element(out, c, type, elements + i * type.element_bytes))
            return false;
    return true;
}

static bool print_all(FILE *out, const char *format, const char *packed)
{
    for (;;) {
        size_t plain = strcspn(format, "%");
        fwrite(format, 1, plain, out);
        format += plain;
        if (!*format++)
            return true;
        struct conversion c;
        if (!read_conversion(&format, &c) ||
            !(c.letter == '%' ? fputc('%', out) >= 0 : print_argument(out, &c, &packed)))
            return false;
    }
}

int32_t hd_kernel_print(const struct hd_launch *launch, const char *format, const void *packed)
{
    (void)launch;
    char *text = NULL;
    size_t size = 0;
    FILE *out = format ? hd_text_open(&text, &size) : NULL;
    if (!out)
        return -1;
    /* A decimal comma from the host's locale could not be told from the commas in a vector. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), hosts = uselocale(plain);
    bool done = print_all(out, format, packed);
    uselocale(hosts);
    if (plain)
        freelocale(plain);
    done &= fclose(out) == 0;
    /* Through the host's stream, so that its lines and ours keep their order. */
    done &= !size || (fwrite(text, size, 1, stdout) == 1 && fflush(stdout) == 0);
    free(text);
    return done ? 0 : -1;
}
