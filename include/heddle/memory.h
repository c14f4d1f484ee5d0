/* Buffers, images, samplers, shared virtual memory and staging memory, and the commands on them. */
#ifndef HEDDLE_MEMORY_H
#define HEDDLE_MEMORY_H

#include <heddle/argument.h>

/* Buffers */

/* Copies `host`; NULL gives zeros. The count may be 0. */
HD_API hd_buffer *hd_buffer_new(hd_error *e, hd_context *context, hd_type type, size_t count,
                                const void *host);

/* With the flags and `host` of clCreateBuffer: not zeroed, and CL_MEM_USE_HOST_PTR borrows. */
HD_API hd_buffer *hd_buffer_from_flags(hd_error *e, hd_context *context, hd_type type, size_t count,
                                       cl_mem_flags flags, void *host);

/* A sub-buffer, which shares the memory. It must start at a multiple of the device's
 * CL_DEVICE_MEM_BASE_ADDR_ALIGN. */
HD_API hd_buffer *hd_buffer_from_range(hd_error *e, hd_buffer *whole, size_t first, size_t count);

/* A handle that is already wrapped must be given the same type. */
HD_API hd_buffer *hd_buffer_wrap(hd_error *e, cl_mem handle, hd_type type);
HD_API cl_mem hd_buffer_handle(const hd_buffer *buffer);
HD_API hd_context *hd_buffer_context(const hd_buffer *buffer);
HD_API hd_type hd_buffer_type(const hd_buffer *buffer);
HD_API size_t hd_buffer_count(const hd_buffer *buffer);

/* The whole buffer. They block. */
HD_API void hd_buffer_read(hd_error *e, hd_queue *queue, hd_buffer *buffer, void *host);
HD_API void hd_buffer_write(hd_error *e, hd_queue *queue, hd_buffer *buffer, const void *host);
HD_API void hd_buffer_zero(hd_error *e, hd_queue *queue, hd_buffer *buffer);

/* Those that take `host` are also macros, which pass on what the compiler knows of it. Numbers of
 * another type than the buffer's, but for the sign, are then an error, and so is an array that is
 * too short. A cast to `void *` waives the first; `(hd_buffer_read)(...)` waives both. */
#define hd_buffer_new(e, context, type, count, ...)                                                \
    hd_buffer_new_checked(e, context, type, count, HD_HOST((__VA_ARGS__)))
#define hd_buffer_read(e, queue, buffer, ...)                                                      \
    hd_buffer_read_checked(e, queue, buffer, HD_HOST((__VA_ARGS__)))
#define hd_buffer_write(e, queue, buffer, ...)                                                     \
    hd_buffer_write_checked(e, queue, buffer, HD_HOST((__VA_ARGS__)))

/* `pointee` is HD_BYTES, and `bytes` SIZE_MAX, where they are unknown. */
HD_API hd_buffer *hd_buffer_new_checked(hd_error *e, hd_context *context, hd_type type,
                                        size_t count, const void *host, hd_type pointee,
                                        size_t bytes);
HD_API void hd_buffer_read_checked(hd_error *e, hd_queue *queue, hd_buffer *buffer, void *host,
                                   hd_type pointee, size_t bytes);
HD_API void hd_buffer_write_checked(hd_error *e, hd_queue *queue, hd_buffer *buffer,
                                    const void *host, hd_type pointee, size_t bytes);

/* That check, for the macros of tasks, vectors and matrices: `call` needs `count` elements of
 * `type` for its `what`, such as "vector". Complex values may be given as pairs of reals, but here
 * real ones not as complex numbers. */
HD_API void hd_host_check(hd_error *e, const char *call, const char *what, hd_type type,
                          size_t count, hd_type pointee, size_t bytes);

/* Images. Their elements are pixels. */

/* For example CL_RGBA and CL_UNORM_INT8. A depth of 0 makes it 2-D, and a height of 0 too, 1-D.
 * Copies packed pixels from `host`; NULL gives zeros. */
HD_API hd_image *hd_image_new(hd_error *e, hd_context *context, cl_channel_order order,
                              cl_channel_type type, size_t width, size_t height, size_t depth,
                              const void *host);

/* Any image that clCreateImage makes, arrays and views of buffers included. */
HD_API hd_image *hd_image_from_description(hd_error *e, hd_context *context, cl_mem_flags flags,
                                           const cl_image_format *format,
                                           const cl_image_desc *description, void *host);
HD_API hd_image *hd_image_wrap(hd_error *e, cl_mem handle);
HD_API cl_mem hd_image_handle(const hd_image *image);
HD_API cl_image_format hd_image_format(const hd_image *image);
HD_API size_t hd_image_pixel_size(const hd_image *image);

/* Along axis 0, 1 or 2; 1 where it has no such axis. An array's layers are its last axis. */
HD_API size_t hd_image_extent(const hd_image *image, unsigned axis);

/* The whole image, packed. They block. */
HD_API void hd_image_read(hd_error *e, hd_queue *queue, hd_image *image, void *host);
HD_API void hd_image_write(hd_error *e, hd_queue *queue, hd_image *image, const void *host);

/* The settings, defaults first:
 *
 *     coordinates=pixels|normalized
 *     address=clamp_to_edge|clamp|repeat|mirrored_repeat|none
 *     filter=nearest|linear
 */
HD_API hd_sampler *hd_sampler_new(hd_error *e, hd_context *context, const char *settings);
HD_API hd_sampler *hd_sampler_wrap(hd_error *e, cl_sampler handle);
HD_API cl_sampler hd_sampler_handle(const hd_sampler *sampler);

/* Shared virtual memory, zeroed. With grain=coarse, the default, the host may touch it only while
 * it is mapped; grain=fine and grain=atomic need no mapping. */
HD_API hd_svm *hd_svm_new(hd_error *e, hd_context *context, hd_type type, size_t count,
                          const char *settings);

/* Borrows what clSVMAlloc gave, which the caller frees after the last use. */
HD_API hd_svm *hd_svm_wrap(hd_error *e, hd_context *context, void *pointer, hd_type type,
                           size_t count);
HD_API void *hd_svm_handle(const hd_svm *svm); /* its address */
HD_API hd_type hd_svm_type(const hd_svm *svm);
HD_API size_t hd_svm_count(const hd_svm *svm);

/* Pinned host memory, zeroed, which a GPU copies faster and while kernels run. Pass a copy the
 * object, not its address: then the range is checked and the memory outlives the copy. */
HD_API hd_staging *hd_staging_new(hd_error *e, hd_context *context, hd_type type, size_t count);
HD_API void *hd_staging_data(const hd_staging *staging);
HD_API hd_type hd_staging_type(const hd_staging *staging);
HD_API size_t hd_staging_count(const hd_staging *staging);

/* Commands. Each takes HD_AFTER, and blocks unless it is given HD_EVENT or HD_RENEW. Host memory
 * must then stay as it is until the command ends. */

/* hd_memory_copy(e, queue, to, from, options...) copies among buffers, images, SVM, staging memory
 * and host pointers.
 *
 *     HD_RANGE(x[, y[, z]])        how much. By default all that follows the start of each object,
 *                                  which must then be as much on both sides
 *     HD_TO(...), HD_FROM(...)     where each side starts
 *     HD_TO_PITCH(row[, slice]),   the layout of a side that is no image. By default its rows and
 *     HD_FROM_PITCH(row[, slice])  slices are those of the range, packed
 *
 * Elements are pixels if either side is an image. Otherwise both sides must have the same type, or
 * one be a host pointer or HD_BYTES, which then counts in the other's elements. A pointer to
 * numbers must have the other side's type, but for the sign; one to void or char suits any. */
#define hd_memory_copy(e, queue, ...) hd_memory_copy_array(e, queue, HD_ARGS(__VA_ARGS__))
HD_API void hd_memory_copy_array(hd_error *e, hd_queue *queue, size_t count, const hd_arg *args);

/* hd_memory_fill(e, queue, target, value, options...) fills a buffer, SVM or image, or the part
 * that HD_OFFSET and HD_RANGE give. The value is a number, converted as for a kernel, or an
 * HD_VALUE to repeat, of 1, 2, 4 ... 128 bytes: for an image, a cl_float4, cl_int4 or cl_uint4. */
#define hd_memory_fill(e, queue, ...) hd_memory_fill_array(e, queue, HD_ARGS(__VA_ARGS__))
HD_API void hd_memory_fill_array(hd_error *e, hd_queue *queue, size_t count, const hd_arg *args);

/* How a mapped image is laid out, in bytes. */
typedef struct hd_pitch {
    size_t row, slice;
} hd_pitch;

/* hd_memory_map(e, queue, flags, pitch, target, options...) gives the host's address for a buffer,
 * SVM or image, or for the part that HD_OFFSET and HD_RANGE give. `flags` are CL_MAP_READ,
 * CL_MAP_WRITE or CL_MAP_WRITE_INVALIDATE_REGION. `pitch` may be NULL except for an image.
 * hd_memory_unmap(e, queue, address, target, options...) ends that. */
#define hd_memory_map(e, queue, flags, pitch, ...)                                                 \
    hd_memory_map_array(e, queue, flags, pitch, HD_ARGS(__VA_ARGS__))
#define hd_memory_unmap(e, queue, address, ...)                                                    \
    hd_memory_unmap_array(e, queue, address, HD_ARGS(__VA_ARGS__))
HD_API void *hd_memory_map_array(hd_error *e, hd_queue *queue, cl_map_flags flags, hd_pitch *pitch,
                                 size_t count, const hd_arg *args);
HD_API void hd_memory_unmap_array(hd_error *e, hd_queue *queue, void *address, size_t count,
                                  const hd_arg *args);

/* Moves buffers and images to the queue's device; with CL_MIGRATE_MEM_OBJECT_HOST, home. */
#define hd_memory_migrate(e, queue, flags, ...)                                                    \
    hd_memory_migrate_array(e, queue, flags, HD_ARGS(__VA_ARGS__))
HD_API void hd_memory_migrate_array(hd_error *e, hd_queue *queue, cl_mem_migration_flags flags,
                                    size_t count, const hd_arg *args);

#endif
