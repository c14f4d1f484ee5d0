/* Strided arrays and their packed form. */
#include "tasks/data/data.h"

bool hd_view_is_packed(const hd_view *view)
{
    return hd_view_span(view) == view->rows * view->cols * view->layers;
}

hd_view hd_view_packed(hd_view view)
{
    view.stride = view.rows;
    view.layer_stride = view.rows * view.cols;
    return view;
}

size_t hd_view_span(const hd_view *view)
{
    return hd_data_span(view->rows, view->cols, view->layers, view->stride, view->layer_stride);
}

static void move(const hd_view *view, size_t offset, size_t bytes, char *packed, bool packs)
{
    size_t element = hd_type_size(view->type);
    size_t run = hd_view_is_packed(view) ? offset + bytes : view->rows * element;
    while (bytes) {
        size_t column = offset / run, within = offset % run;
        size_t length = run - within < bytes ? run - within : bytes;
        char *at = (char *)view->data + within +
                   (column / view->cols * view->layer_stride + column % view->cols * view->stride) *
                       element;
        memcpy(packs ? packed : at, packs ? at : packed, length);
        packed += length;
        offset += length;
        bytes -= length;
    }
}

void hd_view_pack(const hd_view *view, size_t offset, size_t bytes, void *to)
{
    move(view, offset, bytes, to, true);
}

void hd_view_unpack(const hd_view *view, size_t offset, size_t bytes, const void *from)
{
    move(view, offset, bytes, (char *)from, false);
}

void hd_data_pack(hd_error *e, const hd_data *data, void *to)
{
    const hd_data_class *class = data->class;
    if (e->code)
        return;
    if (!class) {
        hd_view_pack(&data->view, 0, data->bytes, to);
        return;
    }
    size_t size = class->size(class->context, data->view.data);
    if (size > data->bytes) {
        hd_fail(e, HD_ERR_SHAPE, "an object packs to %zu bytes, but has room for %zu on a device",
                size, data->bytes);
        return;
    }
    class->pack(class->context, data->view.data, to);
    memset((char *)to + size, 0, data->bytes - size);
}

void hd_data_unpack(hd_error *e, const hd_data *data, const void *from)
{
    if (e->code)
        return;
    if (data->class)
        data->class->unpack(e, data->class->context, data->view.data, from, data->bytes);
    else
        hd_view_unpack(&data->view, 0, data->bytes, from);
}
