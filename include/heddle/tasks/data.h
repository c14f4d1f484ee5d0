/* Data: the handles that tasks read and write.
 *
 * A handle borrows the caller's memory, which is the runtime's from a submit until hd_wait returns.
 * Given NULL, the runtime owns the memory, and the data has no contents until a task writes it.
 * hd_release is ordered like a task, so a temporary may be released right after its last use. */
#ifndef HEDDLE_TASKS_DATA_H
#define HEDDLE_TASKS_DATA_H

#include <heddle/memory.h>

/* Each is also a macro that gives a handle to a task: HD_READ(data). */
typedef enum hd_mode {
    HD_READ = 1,
    HD_WRITE, /* all of it; the earlier contents are not seen */
    HD_UPDATE,
    HD_COMMUTE, /* updates that run one at a time, in any order */
    HD_REDUCE   /* updates of partial results, which run at once and are combined afterwards */
} hd_mode;

/* Element (i, j, k) is at data[i + j * stride + k * layer_stride]. */
typedef struct hd_view {
    void *data;
    size_t rows, cols, stride;
    size_t layers, layer_stride;
    hd_type type;
} hd_view;

HD_API hd_data *hd_data_variable(hd_error *e, hd_runtime *runtime, hd_type type, void *host);
HD_API hd_data *hd_data_vector(hd_error *e, hd_runtime *runtime, hd_type type, size_t count,
                               void *host);

/* Column-major. A stride of 0 means packed, as the runtime's own memory always is. */
HD_API hd_data *hd_data_matrix(hd_error *e, hd_runtime *runtime, hd_type type, size_t rows,
                               size_t cols, size_t stride, void *host);
HD_API hd_data *hd_data_block(hd_error *e, hd_runtime *runtime, hd_type type, size_t rows,
                              size_t cols, size_t layers, size_t stride, size_t layer_stride,
                              void *host);

/* Holds nothing, and only orders the tasks that name it. */
HD_API hd_data *hd_data_token(hd_error *e, hd_runtime *runtime);

/* Sparse rows, whose entries are row_start[0] up to row_start[rows] of `column` and `value`. Tasks
 * may change only the values. `column` is borrowed until a wait that follows the release. */
HD_API hd_data *hd_data_csr(hd_error *e, hd_runtime *runtime, hd_type type, size_t rows,
                            size_t cols, const int64_t *row_start, const int32_t *column,
                            void *value);

/* How a task sees it: row_start[0] is 0. */
typedef struct hd_csr_view {
    size_t rows, cols;
    const int64_t *row_start;
    const int32_t *column;
    void *value;
} hd_csr_view;

/* A type of the caller's own. A function finds the object in view.data, and a kernel its packed
 * bytes. The functions may be called on any thread, and must not call the runtime. */
typedef struct hd_data_class {
    void *context;
    size_t (*size)(void *context, const void *object); /* what `pack` would write */
    void (*pack)(void *context, const void *object, void *to);
    void (*unpack)(hd_error *e, void *context, void *object, const void *from, size_t size);
    void *(*create)(hd_error *e, void *context); /* these two are for the runtime's own objects */
    void (*destroy)(void *context, void *object);
    void *reserved[4]; /* NULL, for later releases */
} hd_data_class;

/* `kind` is copied. On a device the object has `device_bytes` of room; 0 keeps it off devices. */
HD_API hd_data *hd_data_custom(hd_error *e, hd_runtime *runtime, const hd_data_class *kind,
                               size_t device_bytes, void *object);

/* A temporary of the same kind and shape, which the runtime owns. */
HD_API hd_data *hd_data_like(hd_error *e, hd_data *model);

/* The view that a function would get, with no address. */
HD_API hd_view hd_data_shape(const hd_data *data);

/* For messages. */
HD_API void hd_data_set_name(hd_error *e, hd_data *data, const char *name);

/* Says that the memory is from hd_staging_data, so that devices copy it without staging. */
HD_API void hd_data_set_pinned(hd_error *e, hd_data *data);

/* For HD_REDUCE. `init` gets (HD_WRITE(part)) and sets it to the identity; `combine` gets
 * (HD_UPDATE(data), HD_READ(part)). A kernel's range is one work-item for each element. */
HD_API void hd_data_set_reduction(hd_error *e, hd_data *data, hd_codelet *init,
                                  hd_codelet *combine);

/* The calls below are ordered like tasks. */

/* Cuts data into parts of at most these sizes, where 0 is all, and returns how many there are.
 * Until hd_data_unpartition, tasks may use only the parts, which are borrowed and may
 * be cut again. */
HD_API size_t hd_data_partition(hd_error *e, hd_data *data, size_t rows, size_t cols,
                                size_t layers);
HD_API hd_data *hd_data_part(hd_error *e, hd_data *data, size_t row, size_t col, size_t layer);
HD_API void hd_data_unpartition(hd_error *e, hd_data *data);

/* Waits for the tasks that come before, and lends the host's copy until hd_data_yield. */
HD_API hd_view hd_data_acquire(hd_error *e, hd_data *data, hd_mode mode);
HD_API void hd_data_yield(hd_data *data);

/* Discards the contents, so that nothing is copied back and the runtime's memory is freed. */
HD_API void hd_data_invalidate(hd_error *e, hd_data *data);

/* Starts a copy to a worker's memory, as soon as earlier tasks have written the data. */
HD_API void hd_data_prefetch(hd_error *e, hd_data *data, size_t worker);

/* The constructors that take an hd_type are also macros, which check the memory's type and length
 * as hd_buffer_new does. hd_data_csr checks only the type, and nothing if one of its arrays is a
 * compound literal of several elements. */

/* What the macros are made of */

/* The elements from a block's first to its last. */
static inline size_t hd_data_span(size_t rows, size_t cols, size_t layers, size_t stride,
                                  size_t layer_stride)
{
    stride = stride ? stride : rows;
    layer_stride = layer_stride ? layer_stride : stride * cols;
    return rows && cols && layers ? rows + (cols - 1) * stride + (layers - 1) * layer_stride : 0;
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow" /* the caller may have globals of these names */
/* clang-format off */
HD_CHECKED(hd_data *, hd_data_variable, (hd_runtime *runtime, hd_type type, void *host),
    (runtime, type), "data", type, 1)
HD_CHECKED(hd_data *, hd_data_vector, (hd_runtime *runtime, hd_type type, size_t count, void *host),
    (runtime, type, count), "data", type, count)
HD_CHECKED(hd_data *, hd_data_matrix, (hd_runtime *runtime, hd_type type, size_t rows, size_t cols,
    size_t stride, void *host), (runtime, type, rows, cols, stride), "data", type,
    hd_data_span(rows, cols, 1, stride, 0))
HD_CHECKED(hd_data *, hd_data_block, (hd_runtime *runtime, hd_type type, size_t rows, size_t cols,
    size_t layers, size_t stride, size_t layer_stride, void *host),
    (runtime, type, rows, cols, layers, stride, layer_stride), "data", type,
    hd_data_span(rows, cols, layers, stride, layer_stride))
HD_CHECKED(hd_data *, hd_data_csr, (hd_runtime *runtime, hd_type type, size_t rows, size_t cols,
    const int64_t *row_start, const int32_t *column, void *host),
    (runtime, type, rows, cols, row_start, column), "data", type, 0)
/* clang-format on */
#pragma GCC diagnostic pop

#define hd_data_variable(e, runtime, type, ...)                                                    \
    hd_data_variable_checked(e, runtime, type, HD_HOST((__VA_ARGS__)))
#define hd_data_vector(e, runtime, type, count, ...)                                               \
    hd_data_vector_checked(e, runtime, type, count, HD_HOST((__VA_ARGS__)))
#define hd_data_matrix(e, runtime, type, rows, cols, stride, ...)                                  \
    hd_data_matrix_checked(e, runtime, type, rows, cols, stride, HD_HOST((__VA_ARGS__)))
#define hd_data_block(e, runtime, type, rows, cols, layers, stride, layer_stride, ...)             \
    hd_data_block_checked(e, runtime, type, rows, cols, layers, stride, layer_stride,              \
                          HD_HOST((__VA_ARGS__)))
#define hd_data_csr(e, runtime, type, rows, cols, row_start, column, ...)                          \
    hd_data_csr_checked(e, runtime, type, rows, cols, row_start, column, HD_HOST_LAST(__VA_ARGS__))

#endif
