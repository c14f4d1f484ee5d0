/* Vectors of HD_F32, HD_F64, HD_C32 or HD_C64.
 *
 * A vector is on the host or on one device. It follows any matrix that it is used with, and where a
 * call has only vectors, they go to the first of them that is on a device. Threads may read one
 * vector together in one place; one that writes or moves it must have it to itself. */
#ifndef HEDDLE_SPARSE_VECTOR_H
#define HEDDLE_SPARSE_VECTOR_H

#include <heddle/memory.h>

typedef struct hd_vector hd_vector;

/* A number of any value type. With real vectors and matrices, `imaginary` must be 0. */
typedef struct hd_scalar {
    double real, imaginary;
} hd_scalar;

static inline hd_scalar hd_complex(double real, double imaginary)
{
    hd_scalar scalar = {real, imaginary};
    return scalar;
}

static inline hd_scalar hd_real(double real)
{
    return hd_complex(real, 0);
}

/* On the host. Copies `host`; NULL gives zeros. */
HD_API hd_vector *hd_vector_new(hd_error *e, hd_type type, size_t length, const void *host);

/* The same on a context's first device, or with NULL on the host. */
HD_API hd_vector *hd_vector_new_on(hd_error *e, hd_context *context, hd_type type, size_t length,
                                   const void *host);

/* Element i is v's element index[i]: a permutation, or a part. It is where v is. */
HD_API hd_vector *hd_vector_from_selection(hd_error *e, const hd_vector *v, size_t length,
                                           const int32_t *index);

HD_API hd_type hd_vector_type(const hd_vector *v);
HD_API size_t hd_vector_length(const hd_vector *v);
HD_API hd_context *hd_vector_context(const hd_vector *v); /* NULL on the host */

/* Its own memory, until it moves: an array on the host, or a buffer for the context's default
 * queue. Asking for the one that it does not have is an error. */
HD_API void *hd_vector_data(hd_error *e, const hd_vector *v);
HD_API hd_buffer *hd_vector_buffer(hd_error *e, const hd_vector *v);

/* The whole vector or a part, wherever it is. They block. */
HD_API void hd_vector_read(hd_error *e, const hd_vector *v, void *host);
HD_API void hd_vector_write(hd_error *e, hd_vector *v, const void *host);
HD_API void hd_vector_read_part(hd_error *e, const hd_vector *v, size_t first, size_t count,
                                void *host);
HD_API void hd_vector_write_part(hd_error *e, hd_vector *v, size_t first, size_t count,
                                 const void *host);

/* Copies between any places, and moves neither vector. Whole vectors may differ in precision. */
HD_API void hd_vector_copy(hd_error *e, hd_vector *to, const hd_vector *from);
HD_API void hd_vector_copy_part(hd_error *e, hd_vector *to, size_t to_first, const hd_vector *from,
                                size_t from_first, size_t count);
HD_API void hd_vector_fill(hd_error *e, hd_vector *v, hd_scalar value);

/* To a context's first device, or with NULL to the host. On failure it stays where it was. */
HD_API void hd_vector_move(hd_error *e, hd_vector *v, hd_context *context);

/* The same without waiting; the next call that uses the vector waits instead. The caller releases
 * the copy's event, which is NULL if nothing is under way. */
HD_API hd_event *hd_vector_start_move(hd_error *e, hd_vector *v, hd_context *context);

/* Algebra. Each call is one pass, and its vectors may be the same. A vector whose factor is 0 is
 * not read. */

/* v = alpha v */
HD_API void hd_vector_scale(hd_error *e, hd_vector *v, hd_scalar alpha);

/* y = alpha x + beta y */
HD_API void hd_vector_axpby(hd_error *e, hd_scalar alpha, const hd_vector *x, hd_scalar beta,
                            hd_vector *y);

/* y = the sum of factors[i] xs[i]. Returns the dot of `with` and the new y, or 0 if that is NULL.
 */
HD_API hd_scalar hd_vector_combine(hd_error *e, hd_vector *y, size_t count,
                                   const hd_scalar *factors, const hd_vector *const *xs,
                                   const hd_vector *with);

/* y = d x, element by element */
HD_API void hd_vector_multiply(hd_error *e, const hd_vector *d, const hd_vector *x, hd_vector *y);

/* conj(x) . y, summed in double precision where the device has it */
HD_API hd_scalar hd_vector_dot(hd_error *e, const hd_vector *x, const hd_vector *y);

/* The Euclidean norm, even where the squares would overflow or vanish. */
HD_API double hd_vector_norm(hd_error *e, const hd_vector *v);

/* The sum of the elements, the sum of their magnitudes, and the largest magnitude, whose first
 * index is stored unless `index` is NULL. These read a device's vector to the host. */
HD_API hd_scalar hd_vector_sum(hd_error *e, const hd_vector *v);
HD_API double hd_vector_norm_1(hd_error *e, const hd_vector *v);
HD_API double hd_vector_norm_max(hd_error *e, const hd_vector *v, size_t *index);

/* The calls that take `host` are also macros, which check its type and length as hd_buffer_new
 * does. Complex values may be C's, std::complex or pairs of reals. */

/* What the macros are made of */

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow" /* the caller may have globals of these names */
/* clang-format off */
HD_CHECKED(hd_vector *, hd_vector_new, (hd_type type, size_t length, const void *host),
    (type, length), "vector", type, length)
HD_CHECKED(hd_vector *, hd_vector_new_on, (hd_context *context, hd_type type, size_t length,
    const void *host), (context, type, length), "vector", type, length)
HD_CHECKED_VOID(hd_vector_read, (const hd_vector *v, void *host), (v), "vector", hd_vector_type(v),
    hd_vector_length(v))
HD_CHECKED_VOID(hd_vector_write, (hd_vector *v, const void *host), (v), "vector", hd_vector_type(v),
    hd_vector_length(v))
HD_CHECKED_VOID(hd_vector_read_part, (const hd_vector *v, size_t first, size_t count, void *host),
    (v, first, count), "part", hd_vector_type(v), count)
HD_CHECKED_VOID(hd_vector_write_part, (hd_vector *v, size_t first, size_t count, const void *host),
    (v, first, count), "part", hd_vector_type(v), count)
/* clang-format on */
#pragma GCC diagnostic pop

#define hd_vector_new(e, type, length, ...)                                                        \
    hd_vector_new_checked(e, type, length, HD_HOST((__VA_ARGS__)))
#define hd_vector_new_on(e, context, type, length, ...)                                            \
    hd_vector_new_on_checked(e, context, type, length, HD_HOST((__VA_ARGS__)))
#define hd_vector_read(e, v, ...) hd_vector_read_checked(e, v, HD_HOST((__VA_ARGS__)))
#define hd_vector_write(e, v, ...) hd_vector_write_checked(e, v, HD_HOST((__VA_ARGS__)))
#define hd_vector_read_part(e, v, first, count, ...)                                               \
    hd_vector_read_part_checked(e, v, first, count, HD_HOST((__VA_ARGS__)))
#define hd_vector_write_part(e, v, first, count, ...)                                              \
    hd_vector_write_part_checked(e, v, first, count, HD_HOST((__VA_ARGS__)))

#endif
