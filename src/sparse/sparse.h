/* What every part of the sparse library uses. */
#ifndef HD_SPARSE_SPARSE_H
#define HD_SPARSE_SPARSE_H

#include "host/support/support.h"

#include <complex.h>
#include <heddle/sparse.h>
#include <math.h>

#ifndef CMPLX /* glibc hides it from clang */
#define CMPLX(real, imaginary) __builtin_complex((double)(real), (double)(imaginary))
#endif

/* A scalar of any value type. With real vectors its imaginary part is 0. */
typedef double complex hd_number;

static inline bool hd_is_complex(hd_type type)
{
    return type == HD_C32 || type == HD_C64;
}

/* A value type's twin in double precision, and in single. */
static inline hd_type hd_wide(hd_type type)
{
    return hd_is_complex(type) ? HD_C64 : HD_F64;
}

static inline hd_type hd_narrow(hd_type type)
{
    return hd_is_complex(type) ? HD_C32 : HD_F32;
}

/* Picks among what each_field.h, or each_type.h, made of a function. */
#define HD_BY_FIELD(type, f) (hd_is_complex(type) ? f##_c64 : f##_f64)
#define HD_BY_TYPE(type, f)                                                                        \
    ((type) == HD_F32 ? f##_f32 : (type) == HD_C32 ? f##_c32 : HD_BY_FIELD(type, f))

/* How many threads a parallel loop of about `work` simple steps should ask for: within the budget,
 * and 1 for little work or inside a task. It may differ from call to call. Every `omp parallel`
 * names it in num_threads. */
int hd_threads_for(size_t work);

/* Lowers the budget for good, since other ranks need the rest of the cores. */
void hd_threads_at_most(unsigned threads);

/* Not zeroed; aligned to a cache line, and in huge pages if large. Freed by free. */
void *hd_array_new(hd_error *e, size_t count, size_t size);

/* As memset and memcpy, on several threads if that pays. */
void hd_array_zero(void *to, size_t bytes);
void hd_array_copy(void *to, const void *from, size_t bytes);

/* The same between value types that differ at most in precision. */
void hd_array_convert(void *to, hd_type to_type, const void *from, hd_type from_type, size_t count);

#endif
