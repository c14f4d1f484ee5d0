/* Vectors: their memory, and how it is copied and moved. */
#include "sparse/matrix/objects.h"

bool hd_check_value_type(hd_error *e, hd_type type)
{
    if (type < HD_F32 || type > HD_C64)
        hd_fail(e, HD_ERR_TYPE, "values must be HD_F32, HD_F64, HD_C32 or HD_C64, not %s",
                hd_type_name(type) ?: "an unknown type");
    return !e->code;
}

hd_number hd_number_for(hd_error *e, hd_type type, hd_scalar scalar)
{
    if (!hd_is_complex(type) && scalar.imaginary != 0)
        hd_fail(e, HD_ERR_TYPE, "the number %g%+gi is complex, but the values are %s", scalar.real,
                scalar.imaginary, hd_type_name(type));
    return CMPLX(scalar.real, scalar.imaginary);
}

void hd_transit_end(hd_error *e, struct hd_transit *transit)
{
    if (transit->event)
        hd_event_wait(e, transit->event);
    hd_release(transit->event);
    for (int i = 0; i < HD_ARRAYS; i++)
        free(transit->sources[i]);
    *transit = (struct hd_transit){0};
}

static void destroy(void *object)
{
    hd_vector *v = object;
    hd_transit_end(&(hd_error){0}, &v->transit);
    hd_backend_of(v->place)->free(v->memory);
    hd_place_release(v->place);
    pthread_mutex_destroy(&v->lock);
}

/* Its elements are not set. */
static hd_vector *create(hd_error *e, hd_context *context, hd_type type, size_t length)
{
    static const hd_class kind = {"vector", sizeof(hd_vector), destroy};
    hd_vector *v = hd_check_value_type(e, type) ? hd_object_create(e, &kind) : NULL;
    if (!v)
        return NULL;
    pthread_mutex_init(&v->lock, NULL);
    v->type = type;
    v->length = length;
    v->place = hd_place_for(e, context, type);
    if (!e->code)
        v->memory = hd_backend_of(v->place)->allocate(e, v->place, type, length);
    return hd_unless_failed(e, v);
}

hd_vector *(hd_vector_new_on)(hd_error * e, hd_context *context, hd_type type, size_t length,
                              const void *host)
{
    hd_vector *v = create(e, context, type, length);
    if (host)
        hd_vector_write(e, v, host);
    else
        hd_zero(e, v);
    return hd_unless_failed(e, v);
}

hd_vector *(hd_vector_new)(hd_error * e, hd_type type, size_t length, const void *host)
{
    return hd_vector_new_on(e, NULL, type, length, host);
}

hd_vector *hd_vector_make(hd_error *e, hd_context *context, hd_type type, size_t length,
                          const void *values)
{
    if (!values || type == hd_wide(type))
        return hd_vector_new_on(e, context, type, length, values);
    hd_vector *v = create(e, NULL, type, length);
    if (v)
        hd_array_convert(v->memory, type, values, hd_wide(type), length);
    hd_vector_move(e, v, context);
    return hd_unless_failed(e, v);
}

hd_vector *hd_vector_like(hd_error *e, const hd_vector *v)
{
    return e->code ? NULL : hd_vector_new_on(e, hd_vector_context(v), v->type, v->length, NULL);
}

hd_type hd_vector_type(const hd_vector *v)
{
    return v ? v->type : HD_BYTES;
}

size_t hd_vector_length(const hd_vector *v)
{
    return v ? v->length : 0;
}

hd_context *hd_vector_context(const hd_vector *v)
{
    return v ? hd_place_context(v->place) : NULL;
}

hd_context *hd_vector_place(const hd_vector *v)
{
    return hd_vector_context(v);
}

void *hd_vector_elements(const hd_vector *v)
{
    return v && !v->place ? v->memory : NULL;
}

/* One end is the host. The new memory becomes the vector's once the copy has begun. */
static void begin_move(hd_error *e, hd_vector *v, struct hd_place *place)
{
    hd_transit_end(e, &v->transit);
    if (e->code)
        return;
    const struct hd_backend *from = hd_backend_of(v->place), *to = hd_backend_of(place);
    hd_vector moved = {.place = place, .type = v->type, .length = v->length};
    if (!(moved.memory = to->allocate(e, place, v->type, v->length)))
        return;
    if (place)
        to->write(e, &moved, 0, v->length, v->memory, &v->transit.event);
    else
        from->read(e, v, 0, v->length, moved.memory, &v->transit.event);
    if (e->code) {
        hd_transit_end(e, &v->transit);
        to->free(moved.memory);
        return;
    }
    if (place)
        v->transit.sources[0] = v->memory;
    else
        from->free(v->memory);
    hd_place_release(v->place);
    v->place = hd_place_retain(place);
    v->memory = moved.memory;
}

static hd_event *go_to(hd_error *e, hd_vector *v, struct hd_place *place, bool wait)
{
    pthread_mutex_lock(&v->lock);
    if (v->place != place && v->place)
        begin_move(e, v, NULL);
    if (v->place != place)
        begin_move(e, v, place);
    if (wait)
        hd_transit_end(e, &v->transit);
    hd_event *event = e->code ? NULL : hd_retain(v->transit.event);
    pthread_mutex_unlock(&v->lock);
    return event;
}

void hd_vector_follow(hd_error *e, const hd_vector *v, struct hd_place *place)
{
    if (!e->code)
        go_to(e, (hd_vector *)v, place, true);
}

static hd_event *move(hd_error *e, hd_vector *v, hd_context *context, bool wait)
{
    if (!hd_given(e, v, "vector"))
        return NULL;
    struct hd_place *place = hd_place_for(e, context, v->type);
    hd_event *event = e->code ? NULL : go_to(e, v, place, wait);
    hd_place_release(place);
    return event;
}

void hd_vector_move(hd_error *e, hd_vector *v, hd_context *context)
{
    move(e, v, context, true);
}

hd_event *hd_vector_start_move(hd_error *e, hd_vector *v, hd_context *context)
{
    return move(e, v, context, false);
}

/* Whether the call may go on, with the vector at rest. */
static bool arrived(hd_error *e, const hd_vector *v)
{
    if (hd_given(e, v, "vector"))
        hd_vector_follow(e, v, v->place);
    return !e->code;
}

void *hd_vector_data(hd_error *e, const hd_vector *v)
{
    if (arrived(e, v) && v->place)
        hd_fail(e, HD_ERR_STATE,
                "the vector is on a device: use hd_vector_buffer, or move it to the host");
    return e->code ? NULL : v->memory;
}

hd_buffer *hd_vector_buffer(hd_error *e, const hd_vector *v)
{
    if (arrived(e, v) && !v->place)
        hd_fail(e, HD_ERR_STATE,
                "the vector is on the host: use hd_vector_data, or move it to a device");
    return e->code ? NULL : v->memory;
}

/* Whether there is something to copy. */
static bool has_part(hd_error *e, const hd_vector *v, size_t first, size_t count)
{
    if (arrived(e, v) && (first > v->length || count > v->length - first))
        hd_fail(e, HD_ERR_SHAPE, "%zu elements from %zu on are not all in a vector of %zu", count,
                first, v->length);
    return !e->code && count;
}

void(hd_vector_read_part)(hd_error *e, const hd_vector *v, size_t first, size_t count, void *host)
{
    if (has_part(e, v, first, count) && hd_given(e, host, "host array"))
        hd_backend_of(v->place)->read(e, v, first, count, host, NULL);
}

void(hd_vector_write_part)(hd_error *e, hd_vector *v, size_t first, size_t count, const void *host)
{
    if (has_part(e, v, first, count) && hd_given(e, host, "host array"))
        hd_backend_of(v->place)->write(e, v, first, count, host, NULL);
}

void(hd_vector_read)(hd_error *e, const hd_vector *v, void *host)
{
    hd_vector_read_part(e, v, 0, hd_vector_length(v), host);
}

void(hd_vector_write)(hd_error *e, hd_vector *v, const void *host)
{
    hd_vector_write_part(e, v, 0, hd_vector_length(v), host);
}

void *hd_vector_widened(hd_error *e, const hd_vector *v)
{
    if (!arrived(e, v))
        return NULL;
    hd_type wide = hd_wide(v->type);
    void *result = hd_array_new(e, v->length, hd_type_size(wide));
    void *read = v->type == wide ? NULL : hd_array_new(e, v->length, hd_type_size(v->type));
    hd_vector_read(e, v, read ?: result);
    if (read && !e->code)
        hd_array_convert(result, wide, read, v->type, v->length);
    free(read);
    if (!e->code)
        return result;
    free(result);
    return NULL;
}

static void refuse_copy(hd_error *e, const hd_vector *to, const hd_vector *from)
{
    hd_fail(e, HD_ERR_TYPE, "cannot copy elements of %s into a vector of %s",
            hd_type_name(from->type), hd_type_name(to->type));
}

void hd_vector_copy_part(hd_error *e, hd_vector *to, size_t to_first, const hd_vector *from,
                         size_t from_first, size_t count)
{
    has_part(e, from, from_first, count);
    if (!has_part(e, to, to_first, count))
        return;
    size_t size = hd_type_size(to->type);
    bool overlap = to == from && to_first < from_first + count && from_first < to_first + count;
    if (to->type != from->type) {
        refuse_copy(e, to, from);
    } else if (to->place == from->place && !overlap) {
        hd_backend_of(to->place)->copy(e, to, to_first, from, from_first, count);
    } else if (!to->place && !overlap) {
        hd_vector_read_part(e, from, from_first, count, (char *)to->memory + to_first * size);
    } else if (!from->place && !overlap) {
        hd_vector_write_part(e, to, to_first, count, (char *)from->memory + from_first * size);
    } else {
        void *between = hd_array_new(e, count, size);
        hd_vector_read_part(e, from, from_first, count, between);
        hd_vector_write_part(e, to, to_first, count, between);
        free(between);
    }
}

void hd_vector_copy(hd_error *e, hd_vector *to, const hd_vector *from)
{
    if (!arrived(e, to) || !arrived(e, from))
        return;
    if (to->length != from->length) {
        hd_fail(e, HD_ERR_SHAPE, "cannot copy a vector of %zu elements into one of %zu",
                from->length, to->length);
    } else if (hd_wide(to->type) != hd_wide(from->type)) {
        refuse_copy(e, to, from);
    } else if (to->place == from->place) {
        hd_assign(e, to, from);
    } else if (to->type == from->type) {
        hd_vector_copy_part(e, to, 0, from, 0, to->length);
    } else {
        void *wide = hd_vector_widened(e, from);
        hd_vector *converted = hd_vector_make(e, NULL, to->type, to->length, wide);
        hd_vector_copy_part(e, to, 0, converted, 0, to->length);
        hd_release(converted);
        free(wide);
    }
}

void hd_vector_fill(hd_error *e, hd_vector *v, hd_scalar value)
{
    if (!arrived(e, v))
        return;
    hd_number wide = hd_number_for(e, v->type, value), element = 0;
    hd_array_convert(&element, v->type, &wide, hd_wide(v->type), 1);
    if (!e->code)
        hd_backend_of(v->place)->fill(e, v, &element);
}

hd_vector *hd_vector_from_selection(hd_error *e, const hd_vector *v, size_t length,
                                    const int32_t *index)
{
    if (!arrived(e, v) || (length && !hd_given(e, index, "list of indices")))
        return NULL;
    size_t size = hd_type_size(v->type);
    hd_vector *chosen = create(e, NULL, v->type, length);
    char *read = v->place ? hd_array_new(e, v->length, size) : NULL, *all = read ?: v->memory;
    if (read)
        hd_vector_read(e, v, read);
    for (size_t i = 0; !e->code && i < length; i++)
        if (index[i] < 0 || (size_t)index[i] >= v->length)
            hd_fail(e, HD_ERR_SHAPE, "index[%zu] is %d, but the vector has %zu elements", i,
                    index[i], v->length);
        else
            memcpy((char *)chosen->memory + i * size, all + index[i] * size, size);
    free(read);
    hd_vector_follow(e, chosen, v->place);
    return hd_unless_failed(e, chosen);
}
