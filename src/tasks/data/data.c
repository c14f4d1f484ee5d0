/* Making data, and its release. */
#include "tasks/data/data.h"

#include <inttypes.h>

#include "host/types.h"
#include "tasks/drivers/node.h"
#include "tasks/graph/graph.h"
#include "tasks/layer.h"

static void destroy(void *object);

static const struct hd_class data_class = {"data handle", sizeof(hd_data), destroy};

bool hd_is_data(const struct hd_object *object)
{
    return object->class == &data_class;
}

/* Making */

hd_data *hd_data_inner(hd_error *e, hd_runtime *runtime, enum hd_data_kind kind, hd_view view)
{
    hd_data *data = e->code ? NULL : hd_lingering_new(e, &data_class);
    if (!data)
        return NULL;
    unsigned devices = hd_place_count(runtime) - 1;
    data->runtime = runtime;
    data->kind = (uint8_t)kind;
    data->view = view;
    data->bytes = view.rows * view.cols * view.layers * hd_type_size(view.type);
    data->allocates = !view.data && kind != HD_TOKEN;
    data->emptied = data->allocates ? UINT64_MAX : 0;
    data->staged = data->allocates || devices;
    data->valid = HD_HOST;
    if (devices && !(data->replicas = hd_allocate(e, devices, sizeof *data->replicas))) {
        free(data);
        return NULL;
    }
    return data;
}

static void set_class(hd_error *e, hd_data *data, const hd_data_class *class)
{
    if (!data || !class)
        return;
    if (data->allocates && (!class->create || !class->destroy))
        hd_fail(e, HD_ERR_ARGUMENT,
                "the runtime can own an object only if its class has `create` and `destroy`");
    if ((data->class = hd_allocate(e, 0, sizeof *class)))
        *data->class = *class;
}

void hd_data_set_structure(hd_error *e, hd_data *data, size_t rows, size_t cols,
                           const int64_t *row_start, const int32_t *column)
{
    if (!data || e->code)
        return;
    size_t entries = data->view.rows;
    hd_data *starts = data->structure[0] = hd_data_inner(
        e, data->runtime, HD_ARRAY, (hd_view){NULL, rows + 1, 1, rows + 1, 1, rows + 1, HD_I64});
    data->structure[1] =
        hd_data_inner(e, data->runtime, HD_ARRAY,
                      (hd_view){(void *)column, entries, 1, entries, 1, entries, HD_I32});
    data->csr_cols = cols;
    int64_t *copy = starts ? starts->view.data = hd_allocate(e, rows + 1, sizeof *copy) : NULL;
    for (size_t i = 0; copy && i <= rows; i++)
        copy[i] = row_start[i] - row_start[0];
}

hd_data *hd_data_inner_like(hd_error *e, const hd_data *model)
{
    hd_data *data =
        hd_data_inner(e, model->runtime, model->kind, hd_view_packed(hd_data_shape(model)));
    set_class(e, data, model->class);
    if (model->kind == HD_CSR) {
        /* The columns are copied, since the model and its memory may go first. */
        const hd_view *starts = &model->structure[0]->view;
        const hd_data *columns = model->structure[1];
        hd_data_set_structure(e, data, starts->rows - 1, model->csr_cols, starts->data, NULL);
        if (!e->code && (data->structure[1]->view.data = hd_allocate(e, columns->bytes, 1)))
            hd_view_pack(&columns->view, 0, columns->bytes, data->structure[1]->view.data);
    }
    if (e->code)
        hd_data_free(data);
    return e->code ? NULL : data;
}

/* Ends a constructor. */
static hd_data *publish(hd_error *e, hd_data *data)
{
    if (!data)
        return NULL;
    hd_runtime *runtime = data->runtime;
    runtime->users++;
    data->is_callers = data->view.data;
    hd_lock_submit(runtime);
    data->number = ++runtime->data_count;
    if (!e->code && data->is_callers)
        hd_registry_add(e, data);
    hd_unlock_submit(runtime);
    return hd_object_publish(e, data);
}

static bool check_view(hd_error *e, hd_view *view)
{
    size_t plane = 0, span = 0;
    if (!view->data)
        view->stride = view->layer_stride = 0;
    view->stride = view->stride ?: view->rows;
    bool overflows = __builtin_mul_overflow(view->stride, view->cols, &plane);
    view->layer_stride = view->layer_stride ?: plane;
    overflows |= __builtin_mul_overflow(view->layer_stride, view->layers, &span);
    if (view->stride < view->rows)
        hd_fail(e, HD_ERR_SHAPE, "a stride of %zu is less than the %zu rows", view->stride,
                view->rows);
    else if (overflows)
        hd_fail(e, HD_ERR_SHAPE, "%zu x %zu x %zu elements are more than memory holds",
                view->stride, view->cols, view->layers);
    else if (view->cols && view->layer_stride < plane - (view->stride - view->rows))
        hd_fail(e, HD_ERR_SHAPE,
                "a layer stride of %zu is less than the %zu elements that a layer spans",
                view->layer_stride, plane - (view->stride - view->rows));
    hd_type_bytes(e, view->type, span);
    return !e->code;
}

hd_data *(hd_data_block)(hd_error * e, hd_runtime *runtime, hd_type type, size_t rows, size_t cols,
                         size_t layers, size_t stride, size_t layer_stride, void *host)
{
    hd_view view = {host, rows, cols, stride, layers, layer_stride, type};
    if (!hd_given(e, runtime, "runtime") || !check_view(e, &view))
        return NULL;
    return publish(e, hd_data_inner(e, runtime, HD_ARRAY, view));
}

hd_data *(hd_data_matrix)(hd_error * e, hd_runtime *runtime, hd_type type, size_t rows, size_t cols,
                          size_t stride, void *host)
{
    return hd_data_block(e, runtime, type, rows, cols, 1, stride, 0, host);
}

hd_data *(hd_data_vector)(hd_error * e, hd_runtime *runtime, hd_type type, size_t count, void *host)
{
    return hd_data_block(e, runtime, type, count, 1, 1, 0, 0, host);
}

hd_data *(hd_data_variable)(hd_error * e, hd_runtime *runtime, hd_type type, void *host)
{
    return hd_data_vector(e, runtime, type, 1, host);
}

hd_data *hd_data_token(hd_error *e, hd_runtime *runtime)
{
    hd_given(e, runtime, "runtime");
    return publish(e, hd_data_inner(e, runtime, HD_TOKEN, (hd_view){0}));
}

static bool check_csr(hd_error *e, size_t rows, size_t cols, const int64_t *row_start,
                      const int32_t *column)
{
    hd_type_bytes(e, HD_I64, rows);
    if (!hd_given(e, row_start, "array of row starts"))
        return false;
    for (size_t i = 0; i <= rows && !e->code; i++)
        if (row_start[i] < (i ? row_start[i - 1] : 0))
            hd_fail(e, HD_ERR_SHAPE,
                    "row_start[%zu] is %" PRId64 ", but they must rise from 0 or more", i,
                    row_start[i]);
    for (int64_t k = row_start[0]; !e->code && k < row_start[rows]; k++)
        if (hd_given(e, column, "array of columns") && (column[k] < 0 || (size_t)column[k] >= cols))
            hd_fail(e, HD_ERR_SHAPE, "column[%" PRId64 "] is %d, but there are %zu columns", k,
                    column[k], cols);
    return !e->code;
}

hd_data *(hd_data_csr)(hd_error * e, hd_runtime *runtime, hd_type type, size_t rows, size_t cols,
                       const int64_t *row_start, const int32_t *column, void *value)
{
    if (!hd_given(e, runtime, "runtime") || !check_csr(e, rows, cols, row_start, column))
        return NULL;
    size_t first = (size_t)row_start[0];
    hd_view view = {value ? (char *)value + first * hd_type_size(type) : NULL,
                    (size_t)row_start[rows] - first, .cols = 1, .layers = 1, .type = type};
    check_view(e, &view);
    hd_data *data = hd_data_inner(e, runtime, HD_CSR, view);
    hd_data_set_structure(e, data, rows, cols, row_start, column ? column + first : NULL);
    return publish(e, data);
}

hd_data *hd_data_custom(hd_error *e, hd_runtime *runtime, const hd_data_class *kind,
                        size_t device_bytes, void *object)
{
    if (!hd_given(e, runtime, "runtime") || !hd_given(e, kind, "class"))
        return NULL;
    if (!kind->size || !kind->pack || !kind->unpack)
        hd_fail(e, HD_ERR_ARGUMENT, "a class of data needs `size`, `pack` and `unpack`");
    hd_view view = {object, device_bytes, .cols = 1, .layers = 1};
    check_view(e, &view);
    hd_data *data = hd_data_inner(e, runtime, HD_CUSTOM, view);
    set_class(e, data, kind);
    return publish(e, data);
}

hd_data *hd_data_like(hd_error *e, hd_data *model)
{
    return hd_given(e, model, "data") ? publish(e, hd_data_inner_like(e, model)) : NULL;
}

/* Properties */

hd_view hd_data_shape(const hd_data *data)
{
    if (!data)
        return (hd_view){0};
    const hd_view *v = &data->view;
    return (hd_view){NULL, v->rows, v->cols, v->stride, v->layers, v->layer_stride, v->type};
}

void hd_data_set_name(hd_error *e, hd_data *data, const char *name)
{
    char *copy =
        hd_given(e, data, "data") && hd_given(e, name, "name") ? hd_format(e, "%s", name) : NULL;
    if (!copy)
        return;
    hd_lock_submit(data->runtime);
    char *old = data->name;
    data->name = copy;
    hd_unlock_submit(data->runtime);
    free(old);
}

void hd_data_set_pinned(hd_error *e, hd_data *data)
{
    if (hd_given(e, data, "data") && !data->is_callers)
        hd_fail(e, HD_ERR_ARGUMENT, "only the caller's memory can be declared pinned");
    if (!e->code)
        data->pinned = true;
}

void hd_data_describe(hd_error *e, const hd_data *data)
{
    const hd_view *view = &data->view;
    if (data->name) {
        hd_error_append(e, "'%s'", data->name);
    } else if (data->whole) {
        hd_error_append(e, "a part of ");
        hd_data_describe(e, data->whole);
    } else if (data->kind != HD_ARRAY) {
        static const char *const kinds[] = {
            [HD_TOKEN] = "a token", [HD_CSR] = "CSR", [HD_CUSTOM] = "an object"};
        hd_error_append(e, "data %" PRIu64 " (%s)", data->number, kinds[data->kind]);
    } else {
        hd_error_append(e, "data %" PRIu64 " (%zu", data->number, view->rows);
        if (view->cols != 1 || view->layers != 1)
            hd_error_append(e, " x %zu", view->cols);
        if (view->layers != 1)
            hd_error_append(e, " x %zu", view->layers);
        hd_error_append(e, " %s)", hd_type_name(view->type));
    }
}

void hd_data_admit_loss(hd_data *data)
{
    unsigned lost = hd_peek(&data->lost);
    if (lost && lost != hd_peek(&data->runtime->epoch)) {
        data->emptied = UINT64_MAX;
        hd_poke(&data->lost, 0);
    }
}

bool hd_data_check(hd_error *e, hd_data *data, hd_mode mode)
{
    hd_runtime *runtime = data->runtime;
    hd_data_admit_loss(data);
    const char *fault = NULL;
    if (data->state == HD_PARTITIONED)
        fault = " is partitioned; use its parts, or call hd_data_unpartition";
    else if (data->state == HD_JOINED)
        fault = " has been put back by hd_data_unpartition";
    else if (mode == HD_REDUCE && !hd_reducing(data))
        fault = " has no reduction; call hd_data_set_reduction first";
    else if (mode != HD_WRITE && mode != HD_REDUCE && hd_data_is_empty(runtime, data))
        fault = " is read, but has no contents; write it first, with HD_WRITE";
    if (fault && !e->code) {
        hd_fail(e, HD_ERR_STATE, "%s", "");
        hd_data_describe(e, data);
        hd_error_append(e, "%s", fault);
    }
    return !e->code;
}

/* Release */

void hd_data_free(hd_data *data)
{
    if (!data)
        return;
    for (struct hd_partition *partition; (partition = data->partitions); free(partition)) {
        data->partitions = partition->next;
        for (size_t i = 0; i < partition->count; i++)
            hd_data_free(partition->parts[i]);
    }
    for (size_t i = 0; data->partials && data->partials[i]; i++)
        hd_data_free(data->partials[i]);
    hd_data_free(data->structure[0]);
    hd_data_free(data->structure[1]);
    hd_registry_remove(data);
    hd_data_vacate(data);
    free(data->partials);
    free(data->group);
    free(data->name);
    free(data->class);
    free(data->replicas);
    free(data);
}

static void free_operand(hd_error *e, const hd_task *task)
{
    (void)e;
    hd_data_free(task->operands[0].as.data);
}

static const hd_codelet write_back = {
    .name = "release", .function = free_operand, .role = HD_FETCHES};
static const hd_codelet throw_away = {
    .name = "release", .function = free_operand, .role = HD_DISCARDS};

static void each_part(hd_data *data, void (*visit)(hd_data *data))
{
    for (struct hd_partition *partition = data->partitions; partition; partition = partition->next)
        for (size_t i = 0; i < partition->count; i++)
            each_part(partition->parts[i], visit);
    visit(data);
}

void hd_data_dispose(hd_error *e, hd_data *data)
{
    hd_graph_control(e, data->runtime, &throw_away, HD_WRITE(data));
}

static void close_up(hd_data *data)
{
    hd_error ignored = {0};
    hd_holds_end(data);
    if (data->attachment)
        data->runtime->layer->forget(data);
    if (data->group_mode == HD_REDUCE)
        hd_reduction_close(&ignored, data);
}

static void release_reduction(hd_data *data)
{
    hd_release(data->init);
    hd_release(data->combine);
}

/* There is no error to report to: without memory for its last task, the data stays allocated. */
static void destroy(void *object)
{
    hd_data *data = object;
    hd_runtime *runtime = data->runtime;
    hd_error ignored = {0};
    hd_lock_submit(runtime);
    each_part(data, close_up);
    if (data->state == HD_PARTITIONED)
        hd_data_join(&ignored, data);
    hd_unlock_submit(runtime);
    each_part(data, release_reduction);
    hd_lock_submit(runtime);
    hd_data_mark_settled(data);
    if (!ignored.code && !hd_data_is_busy(runtime, data) && hd_host_is_alone(data))
        hd_data_free(data);
    else if (data->is_callers)
        hd_graph_control(&ignored, runtime, &write_back, HD_UPDATE(data),
                         HD_TICKET(&data->region.release));
    else
        hd_data_dispose(&ignored, data);
    hd_unlock_submit(runtime);
    hd_runtime_drop(runtime);
}
