/* Element types, and numbers on their way into them. */
#include "host/types.h"

#include <inttypes.h>
#include <math.h>

#include "host/memory.h"

static const struct {
    const char *name;
    size_t size;
} types[] = {
    {"bytes", 1}, {"char", 1},   {"uchar", 1},         {"short", 2},          {"ushort", 2},
    {"int", 4},   {"uint", 4},   {"long", 8},          {"ulong", 8},          {"half", 2},
    {"float", 4}, {"double", 8}, {"complex float", 8}, {"complex double", 16}};

size_t hd_type_size(hd_type type)
{
    return (unsigned)type < HD_COUNT(types) ? types[type].size : 0;
}

const char *hd_type_name(hd_type type)
{
    return hd_type_size(type) ? types[type].name : NULL;
}

size_t hd_type_bytes(hd_error *e, hd_type type, size_t count)
{
    size_t size = hd_type_size(type);
    if (!size)
        hd_fail(e, HD_ERR_TYPE, "%d is no element type; use one such as HD_F32", (int)type);
    else if (count > PTRDIFF_MAX / size)
        hd_fail(e, HD_ERR_SHAPE, "%zu elements of %s are more than memory holds", count,
                types[type].name);
    return e->code ? 0 : count * size;
}

hd_type hd_type_lane(hd_type type)
{
    return type == HD_C32 ? HD_F32 : type == HD_C64 ? HD_F64 : type;
}

/* cl_half is an unsigned short. */
bool hd_type_suits_pointee(hd_type type, hd_type pointee)
{
    hd_type lane = hd_type_lane(type);
    size_t size = hd_type_size(hd_type_lane(pointee));
    return !lane || size <= 1 ||
           (size == hd_type_size(lane) && (pointee >= HD_F32) == (lane >= HD_F32));
}

bool hd_type_parse(const char *name, size_t length, hd_type *type, unsigned *lanes)
{
    static const unsigned widths[] = {1, 2, 3, 4, 8, 16};
    static const char *const endings[] = {"", "2", "3", "4", "8", "16"};
    for (hd_type t = HD_I8; t <= HD_F64; t++) {
        size_t stem = strlen(types[t].name);
        for (size_t w = 0; w < HD_COUNT(widths); w++)
            if (length == stem + strlen(endings[w]) && !strncmp(name, types[t].name, stem) &&
                !strncmp(name + stem, endings[w], length - stem)) {
                *type = t;
                *lanes = widths[w];
                return true;
            }
    }
    return false;
}

static bool convert_to_real(double value, hd_type type, void *to)
{
    memset(to, 0, 16);
    if (type == HD_F16) {
        _Float16 half = (_Float16)value;
        memcpy(to, &half, sizeof half);
        return !isfinite(value) || isfinite((float)half);
    }
    if (type == HD_F32 || type == HD_C32) {
        float single = (float)value;
        memcpy(to, &single, sizeof single);
        return !isfinite(value) || isfinite(single);
    }
    memcpy(to, &value, sizeof value);
    return true;
}

bool hd_number_convert(const hd_arg *number, hd_type type, void *to)
{
    double real = number->kind == HD_ARG_REAL     ? number->as.real
                  : number->kind == HD_ARG_SIGNED ? (double)number->as.integer
                                                  : (double)number->as.natural;
    if (type >= HD_F16)
        return convert_to_real(real, type, to);
    uint64_t bits = number->as.natural;
    if (number->kind == HD_ARG_REAL) {
        if (!(real >= -0x1p63 && real < 0x1p64) || real != trunc(real))
            return false;
        bits = real < 0 ? (uint64_t)(int64_t)real : (uint64_t)real;
    }
    bool is_signed = type == HD_I8 || type == HD_I16 || type == HD_I32 || type == HD_I64;
    uint64_t largest = UINT64_MAX >> (64 - 8 * types[type].size + is_signed);
    memcpy(to, &bits, sizeof bits); /* the low bytes come first */
    return real < 0 ? is_signed && ~bits <= largest : bits <= largest;
}

void hd_arg_describe(hd_error *e, const hd_arg *arg)
{
    const char *type = hd_type_name(arg->detail) ?: "unknown";
    const struct hd_object *object = arg->as.object;
    if (arg->kind == HD_ARG_SIGNED)
        hd_error_append(e, "the %s %" PRId64, type, arg->as.integer);
    else if (arg->kind == HD_ARG_UNSIGNED)
        hd_error_append(e, "the %s %" PRIu64, type, arg->as.natural);
    else if (arg->kind == HD_ARG_REAL)
        hd_error_append(e, "the %s %.15g", type, arg->as.real);
    else if (arg->kind == HD_ARG_VALUE)
        hd_error_append(e, "an HD_VALUE of %zu bytes%s%s", arg->as.array.count,
                        arg->detail ? " of " : "", arg->detail ? type : "");
    else if (arg->kind == HD_ARG_LOCAL)
        hd_error_append(e, "HD_LOCAL memory of %zu x %s", arg->as.sizes[0], type);
    else if (arg->kind == HD_ARG_POINTER)
        hd_error_append(e, !object                        ? "NULL"
                           : arg->detail == HD_RAW_HANDLE ? "a raw cl_mem"
                                                          : "a host pointer");
    else if (arg->kind >= HD_ARG_DATA && arg->kind <= HD_ARG_STRIDE)
        hd_error_append(e, "an argument for a task, such as HD_READ(data)");
    else if (arg->kind != HD_ARG_OBJECT)
        hd_error_append(e, "an hd_arg of kind %u", arg->kind);
    else if (!object)
        hd_error_append(e, "a NULL object");
    else if (object->class == &hd_image_class)
        hd_error_append(e, "an %s", hd_image_shape_name(hd_arg_memory(arg)->shape));
    else if (hd_arg_memory(arg))
        hd_error_append(e, "a %s of %s", object->class->name,
                        hd_type_name(hd_arg_memory(arg)->type));
    else
        hd_error_append(e, "a %s", object->class->name);
}
