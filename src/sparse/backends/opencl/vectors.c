/* The OpenCL back end: memory, scalars, and launches of vectors.cl. */
#include "sparse/backends/opencl/place.h"

HD_EMBED(hd_kernels_source, HD_FILE("sums.cl") HD_FILE("vectors.cl") HD_FILE("products.cl"));

hd_kernel *hd_opencl_kernel(hd_error *e, const hd_vector *beside, const char *name)
{
    return hd_place_kernel(e, beside->place, hd_kernels_source, beside->type, name);
}

void hd_opencl_launch(hd_error *e, const hd_vector *beside, hd_kernel *kernel, size_t groups,
                      struct hd_slots dots, size_t count, hd_arg *args)
{
    struct hd_place *place = beside->place;
    hd_arg *last = args + count;
    count += 3;
    last[0] = hd_arg_scalars(dots.s);
    last[1] = HD_ARG(dots.first);
    last[2] = dots.first ? HD_ARG(place->partials) : hd_arg_pointer(NULL); /* each buffer costs */
    if (place->gpu || !dots.first) {
        hd_place_launch(e, place, kernel, groups, count, args);
        return;
    }
    hd_kernel *add_terms = hd_opencl_kernel(e, beside, "add_terms");
    pthread_mutex_lock(&place->lock);
    hd_place_launch(e, place, kernel, groups, count, args);
    hd_launch(e, place->queue, add_terms, HD_RANGE(dots.count), groups * place->group, last[0],
              last[1], last[2]);
    pthread_mutex_unlock(&place->lock);
}

static void *allocate(hd_error *e, struct hd_place *place, hd_type type, size_t count)
{
    if (count > INT32_MAX)
        hd_fail(e, HD_ERR_SHAPE, "a vector on a device has at most %d elements, not %zu", INT32_MAX,
                count);
    return hd_buffer_from_flags(e, place->context, type, count, CL_MEM_READ_WRITE, NULL);
}

static void write_part(hd_error *e, hd_vector *v, size_t first, size_t count, const void *host,
                       hd_event **done)
{
    hd_arg args[] = {hd_arg_vector(v), hd_arg_pointer(host), HD_TO(first), HD_RANGE(count),
                     HD_EVENT(done)};
    hd_memory_copy_array(e, v->place->queue, HD_COUNT(args) - !done, args);
}

static void read_part(hd_error *e, const hd_vector *v, size_t first, size_t count, void *host,
                      hd_event **done)
{
    hd_arg args[] = {hd_arg_pointer(host), hd_arg_vector(v), HD_FROM(first), HD_RANGE(count),
                     HD_EVENT(done)};
    hd_memory_copy_array(e, v->place->queue, HD_COUNT(args) - !done, args);
}

static void copy(hd_error *e, hd_vector *y, size_t to, const hd_vector *x, size_t from,
                 size_t count)
{
    hd_memory_copy(e, y->place->queue, hd_arg_vector(y), hd_arg_vector(x), HD_TO(to), HD_FROM(from),
                   HD_RANGE(count), HD_EVENT(NULL));
}

static void fill(hd_error *e, hd_vector *y, const void *element)
{
    hd_memory_fill(e, y->place->queue, hd_arg_vector(y),
                   hd_arg_value(HD_BYTES, element, hd_type_size(y->type)), HD_EVENT(NULL));
}

static void launch_over(hd_error *e, const hd_vector *y, const char *name, struct hd_slots dots,
                        size_t count, hd_arg *args)
{
    hd_opencl_launch(e, y, hd_opencl_kernel(e, y, name),
                     hd_place_groups(y->place, y->length, y->length), dots, count, args);
}

static void convert(hd_error *e, hd_vector *y, const hd_vector *x)
{
    unsigned widens = y->type == hd_wide(y->type);
    const hd_vector *wide = widens ? y : x, *narrow = widens ? x : y;
    hd_arg args[HD_MOST_ARGS] = {HD_ARG(y->length), hd_arg_vector(wide), hd_arg_vector(narrow),
                                 HD_ARG(widens)};
    hd_place_launch(e, y->place, hd_opencl_kernel(e, wide, "change_precision"),
                    hd_place_groups(y->place, y->length, y->length), 4, args);
}

static hd_type number_type(const struct hd_place *place)
{
    return place->doubles ? HD_C64 : HD_C32;
}

static void make_scalars(hd_error *e, hd_scalars *s)
{
    s->memory = hd_buffer_from_flags(e, s->place->context, number_type(s->place), s->count,
                                     CL_MEM_READ_WRITE, NULL);
    hd_memory_fill(e, s->place->queue, hd_arg_scalars(s), 0, HD_EVENT(NULL));
}

static void store(hd_error *e, hd_scalars *s, unsigned slot)
{
    hd_number number;
    hd_type type = number_type(s->place);
    hd_array_convert(&number, type, &s->numbers[slot], HD_C64, 1);
    hd_memory_fill(e, s->place->queue, hd_arg_scalars(s),
                   hd_arg_value(HD_BYTES, &number, hd_type_size(type)), HD_OFFSET(slot),
                   HD_RANGE(1), HD_EVENT(NULL));
}

static void load(hd_error *e, hd_scalars *s)
{
    void *narrow = s->place->doubles ? NULL : hd_allocate(e, s->count, sizeof(float complex));
    hd_buffer_read(e, s->place->queue, s->memory, narrow ?: s->numbers);
    if (narrow)
        hd_array_convert(s->numbers, HD_C64, narrow, HD_C32, s->count);
    s->numbers[0] = 1;
    free(narrow);
}

/* The factors of one launch, as `evaluate` takes them. */
struct factors {
    hd_number constants[HD_DEVICE_TERMS];
    cl_ulong slots[HD_DEVICE_TERMS];
    cl_uint roots;
};

static void put_factor(struct factors *f, const struct hd_place *place, size_t i,
                       struct hd_factor by)
{
    if (place->doubles)
        f->constants[i] = by.constant;
    else
        memcpy((float complex *)f->constants + i, &(float complex){by.constant},
               sizeof(float complex));
    f->slots[i] = by.over[0] | (cl_ulong)by.over[1] << 16 | (cl_ulong)by.under[0] << 32 |
                  (cl_ulong)by.under[1] << 48;
    f->roots |= (cl_uint)by.root << i;
}

static hd_arg constants_of(const struct factors *f, const struct hd_place *place)
{
    return hd_arg_value(place->doubles ? HD_F64 : HD_F32, f->constants,
                        HD_DEVICE_TERMS * hd_type_size(number_type(place)));
}

static void combine_few(hd_error *e, hd_scalars *s, hd_vector *y, const hd_vector *d, size_t count,
                        const struct hd_term *terms, struct hd_dot dot)
{
    struct factors f = {0};
    const hd_vector *xs[HD_DEVICE_TERMS] = {0};
    for (size_t i = 0; i < count; i++) {
        xs[i] = terms[i].x;
        put_factor(&f, y->place, i, terms[i].by);
    }
    hd_arg args[HD_MOST_ARGS] = {HD_ARG(y->length),
                                 hd_arg_vector(y),
                                 hd_arg_vector(d),
                                 hd_arg_vector(xs[0]),
                                 hd_arg_vector(xs[1]),
                                 hd_arg_vector(xs[2]),
                                 hd_arg_vector(xs[3]),
                                 constants_of(&f, y->place),
                                 hd_arg_value(HD_U64, f.slots, sizeof f.slots),
                                 HD_ARG(f.roots),
                                 hd_arg_vector(dot.slot ? dot.with : NULL)};
    launch_over(e, y, "combine", (struct hd_slots){s, dot.slot, 1}, 11, args);
}

/* Several launches add up in y, or in a vector of their own if a later one still reads y. */
static void combine(hd_error *e, hd_scalars *s, hd_vector *y, size_t count,
                    const struct hd_term *terms, struct hd_dot dot)
{
    bool reads_y = false;
    for (size_t i = HD_DEVICE_TERMS; i < count; i++)
        reads_y |= terms[i].x == y;
    hd_vector *own = reads_y ? hd_vector_like(e, y) : NULL, *so_far = own ?: y;
    for (size_t next = 0; next < count;) {
        struct hd_term few[HD_DEVICE_TERMS] = {{so_far, {.constant = 1}}};
        size_t used = next ? 1 : 0;
        while (used < HD_DEVICE_TERMS && next < count)
            few[used++] = terms[next++];
        if (next == count)
            combine_few(e, s, y, NULL, used, few, dot);
        else
            combine_few(e, s, so_far, NULL, used, few, (struct hd_dot){0});
    }
    hd_release(own);
}

static void weigh(hd_error *e, hd_scalars *s, hd_vector *y, const hd_vector *d, const hd_vector *x,
                  struct hd_dot dot)
{
    combine_few(e, s, y, d, 1, &(struct hd_term){x, {.constant = 1}}, dot);
}

static void dots(hd_error *e, hd_scalars *s, unsigned first, size_t count,
                 const hd_vector *const *xs, const hd_vector *y)
{
    for (size_t done = 0; done < count; done += HD_DEVICE_TERMS) {
        size_t now = count - done < HD_DEVICE_TERMS ? count - done : HD_DEVICE_TERMS;
        hd_arg args[HD_MOST_ARGS] = {HD_ARG(y->length), hd_arg_vector(y), HD_ARG(now)};
        for (size_t i = 0; i < HD_DEVICE_TERMS; i++)
            args[3 + i] = hd_arg_vector(i < now ? xs[done + i] : NULL);
        launch_over(e, y, "dots", (struct hd_slots){s, first + done, now}, 7, args);
    }
}

static void advance(hd_error *e, hd_scalars *s, struct hd_factor step, hd_vector *x,
                    const hd_vector *p, hd_vector *r, const hd_vector *q, unsigned slot)
{
    struct factors f = {0};
    put_factor(&f, x->place, 0, step);
    hd_arg args[HD_MOST_ARGS] = {HD_ARG(x->length),
                                 hd_arg_vector(x),
                                 hd_arg_vector(p),
                                 hd_arg_vector(r),
                                 hd_arg_vector(q),
                                 constants_of(&f, x->place),
                                 hd_arg_value(HD_U64, f.slots, sizeof f.slots),
                                 HD_ARG(f.roots)};
    launch_over(e, x, "advance", (struct hd_slots){s, slot, 1}, 8, args);
}

const struct hd_backend hd_opencl_backend = {.allocate = allocate,
                                             .free = hd_release,
                                             .write = write_part,
                                             .read = read_part,
                                             .copy = copy,
                                             .fill = fill,
                                             .convert = convert,
                                             .make_scalars = make_scalars,
                                             .store = store,
                                             .load = load,
                                             .combine = combine,
                                             .dots = dots,
                                             .advance = advance,
                                             .weigh = weigh,
                                             .prefer = hd_opencl_prefer,
                                             .take = hd_opencl_take,
                                             .multiply = hd_opencl_multiply};
