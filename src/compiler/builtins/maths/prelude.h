/* What all floating-point built-ins share. Code is written once for REAL, and each_type.h compiles
 * it for float and for double. Half goes through float.
 *
 * Special values are dealt with in a RARELY branch, which the vectoriser skips unless a lane needs
 * it. Error bounds hold whether MAD rounds once or twice. */
#ifndef HD_COMPILER_BUILTINS_MATHS_PRELUDE_H
#define HD_COMPILER_BUILTINS_MATHS_PRELUDE_H

#include "compiler/builtins/widths.h"
#include "compiler/primitives.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL FP_CONTRACT OFF

/* These catch a call that reaches the overload of another type. */
#pragma clang diagnostic error "-Wimplicit-float-conversion"
#pragma clang diagnostic error "-Wdouble-promotion"

#define PICK(for_float, for_double) HD_JOIN(PICK_, REAL)(for_float, for_double)
#define PICK_float(for_float, for_double) for_float
#define PICK_double(for_float, for_double) for_double
#define IS_FLOAT PICK(1, 0)
#define IF_FLOAT(...) PICK(KEEP, DROP)(__VA_ARGS__)
#define KEEP(...) __VA_ARGS__
#define DROP(...)

#define BITS PICK(uint, ulong)
#define SIGNED_BITS PICK(int, long)
#define TO_BITS(x) __builtin_astype((x), BITS)
#define FROM_BITS(x) __builtin_astype((BITS)(x), REAL)
#define C(literal) ((REAL)(literal))

#define FRACTION_BITS PICK(23, 52)
#define FRACTION_MASK (((BITS)1 << FRACTION_BITS) - 1)
#define SIGN_MASK PICK(0x80000000U, 0x8000000000000000UL)
#define BIAS PICK(127, 1023)
#define SMALLEST_NORMAL PICK(FLT_MIN, DBL_MIN)
#define EPSILON PICK(FLT_EPSILON, DBL_EPSILON)
#define INFINITE C(INFINITY)
#define NOT_A_NUMBER C(__builtin_nanf(""))

/* Adding this rounds to an integer, and leaves it in the low bits. That replaces conversions,
 * which AVX2 lacks for 64 bits. */
#define ROUNDER PICK(0x1.8p23f, 0x1.8p52)

#define HAS_FMA __hd_query(HD_QUERY_HAS_FMA)
#define RELAXED PICK(__hd_query(HD_QUERY_RELAXED), 0) /* only float has relaxed bounds */
#define RARELY(condition) __builtin_expect((condition), 0)

/* Instructions, named so that a hot shard needs no other. */
#define ABS __builtin_elementwise_abs
#define COPYSIGN __builtin_elementwise_copysign
#define FLOOR __builtin_elementwise_floor
#define FMA __builtin_elementwise_fma
#define RINT __builtin_elementwise_roundeven
#define SQRT __builtin_elementwise_sqrt
#define TRUNC __builtin_elementwise_trunc
#define MAD multiply_add

HD_HELPER float multiply_add(float a, float b, float c)
{
#pragma OPENCL FP_CONTRACT ON
    return a * b + c;
}

HD_HELPER double multiply_add(double a, double b, double c)
{
#pragma OPENCL FP_CONTRACT ON
    return a * b + c;
}

/* clang-format off */

/* Gives the scalar function just defined its vector forms and, beside float, its half forms. */
#define EVERY_FORM_1(name) HD_WIDEN_1(REAL, name, REAL) IF_FLOAT(HALF_1(name))
#define EVERY_FORM_2(name) HD_WIDEN_2(REAL, name, REAL, REAL) IF_FLOAT(HALF_2(name))
#define EVERY_FORM_3(name) HD_WIDEN_3(REAL, name, REAL, REAL, REAL) IF_FLOAT(HALF_3(name))
#define EVERY_FORM_WITH_INT(name) HD_WIDEN_2(REAL, name, REAL, int) IF_FLOAT(HALF_WITH_INT(name))

/* Calls M(type, ...) for REAL and, beside float, for half. */
#define WITH_HALF(M, ...) M(REAL, __VA_ARGS__) IF_FLOAT(M(half, __VA_ARGS__))
#define SCALAR_SECOND(T, name) HD_WIDEN_VS(T, name, T, T)

#define HALF_1(name)                                                                               \
    HD_BUILTIN half name(half x) { return (half)name((float)x); }                                  \
    HD_WIDEN_1(half, name, half)
#define HALF_2(name)                                                                               \
    HD_BUILTIN half name(half x, half y) { return (half)name((float)x, (float)y); }                \
    HD_WIDEN_2(half, name, half, half)
#define HALF_3(name)                                                                               \
    HD_BUILTIN half name(half x, half y, half z)                                                   \
    { return (half)name((float)x, (float)y, (float)z); }                                           \
    HD_WIDEN_3(half, name, half, half, half)
#define HALF_WITH_INT(name)                                                                        \
    HD_BUILTIN half name(half x, int n) { return (half)name((float)x, n); }                        \
    HD_WIDEN_2(half, name, half, int)

/* clang-format on */

#endif
