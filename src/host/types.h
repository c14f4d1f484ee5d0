/* Element types, and numbers on their way into them. */
#ifndef HD_HOST_TYPES_H
#define HD_HOST_TYPES_H

#include "host/object.h"

/* The bytes of `count` elements. Fails on an unknown type or an overflow. */
size_t hd_type_bytes(hd_error *e, hd_type type, size_t count);

hd_type hd_type_lane(hd_type type); /* of either half of a complex number; else `type` */

/* A pointee that is no number may be void, a struct, or a name that could not be resolved. */
static inline bool hd_elements_suit(const hd_parameter *p, hd_type type)
{
    return !type || !p->type || hd_type_lane(type) == p->type;
}

/* Reads a name such as "uint" or "float4" from the first `length` characters. */
bool hd_type_parse(const char *name, size_t length, hd_type *type, unsigned *lanes);

static inline bool hd_arg_is_number(const hd_arg *arg)
{
    return arg->kind >= HD_ARG_SIGNED && arg->kind <= HD_ARG_REAL;
}

/* Stores a number as `type` in 16 bytes at `to`. False if it does not fit. */
bool hd_number_convert(const hd_arg *number, hd_type type, void *to);

/* Adds "a buffer of int", "the double 2.5" or the like to a message. */
void hd_arg_describe(hd_error *e, const hd_arg *arg);

/* Whether the host's pointer may stand for memory of a type. Signs do not count, and one to void
 * or char suits any. */
bool hd_type_suits_pointee(hd_type type, hd_type pointee);

#endif
