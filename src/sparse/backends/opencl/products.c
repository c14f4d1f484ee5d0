/* The OpenCL back end: layouts on their way to a device, and launches of products.cl. */
#include "sparse/backends/opencl/place.h"

enum { UNEVEN = 1 << 15, EVEN_STEPS = 32 };

void hd_opencl_prefer(const struct hd_place *place, struct hd_packing *how)
{
    how->height = place->height;
    how->gpu = place->gpu;
}

static cl_ulong2 plan_item(size_t first_entry, size_t first_row, size_t rows, size_t entries)
{
    return (cl_ulong2){{first_entry, first_row | (cl_ulong)rows << 32 | (cl_ulong)entries << 48}};
}

/* Whether a row would keep its team of work-items for long after the others. */
static bool is_uneven(const struct hd_place *place, const int64_t *start, size_t rows)
{
    bool uneven = false;
    for (size_t i = 0; i < rows; i++)
        uneven |= (size_t)(start[i + 1] - start[i]) * rows > EVEN_STEPS * place->group;
    return uneven;
}

/* Counts the blocks into layout->pieces and the segments into layout->rest. Given room for them, it
 * also writes them. products.cl describes the plan. */
static void cut_rows(const struct hd_place *place, struct hd_layout *layout, const struct hd_csr *a,
                     cl_ulong2 *plan)
{
    int64_t room = HD_BLOCK_TURNS * place->group;
    size_t blocks = 0, segments = 0;
    for (size_t first = 0, end; first < a->rows; first = end, blocks++) {
        int64_t from = a->start[first];
        for (end = first + 1;
             end < a->rows && end - first < place->group && a->start[end + 1] - from <= room;)
            end++;
        int64_t entries = a->start[end] - from;
        size_t rows = end - first;
        if (plan && entries > room)
            plan[blocks] = plan_item(segments, first, 1, 0);
        else if (plan)
            plan[blocks] = plan_item(
                from, first, rows + UNEVEN * is_uneven(place, a->start + first, rows), entries);
        for (int64_t done = 0; entries > room && done < entries; done += room, segments++)
            if (plan)
                plan[layout->pieces + segments] = plan_item(
                    from + done, segments, 0, entries - done < room ? entries - done : room);
    }
    layout->pieces = blocks;
    layout->rest = segments;
}

static int by_middle_column(const void *a, const void *b, void *columns)
{
    const cl_ulong *left = a, *right = b;
    const int32_t *column = columns;
    return column[left[0] + (left[1] >> 49)] - column[right[0] + (right[1] >> 49)];
}

/* Segments run in the order of their columns, so that the part of x in use fits the cache. */
static void plan_blocks(hd_error *e, const struct hd_place *place, struct hd_layout *layout,
                        const struct hd_csr *a)
{
    cut_rows(place, layout, a, NULL);
    size_t items = layout->pieces + 2 * layout->rest; /* with room for the segments' sums */
    cl_ulong2 *plan = hd_layout_allocate(e, layout, HD_PLAN, items, sizeof *plan);
    if (!plan)
        return;
    cut_rows(place, layout, a, memset(plan, 0, items * sizeof *plan));
    qsort_r(plan + layout->pieces, layout->rest, sizeof *plan, by_middle_column, a->column);
}

void hd_opencl_take(hd_error *e, struct hd_place *place, struct hd_layout *layout,
                    const struct hd_csr *a, struct hd_transit *transit)
{
    if (place->gpu && layout->format == HD_FORMAT_CSR)
        plan_blocks(e, place, layout, a);
    for (int i = 0; i < HD_ARRAYS; i++) {
        struct hd_layout_array *array = &layout->array[i];
        hd_buffer *buffer = !array->bytes
                                ? NULL
                                : hd_buffer_from_flags(e, place->context, HD_BYTES, array->bytes,
                                                       CL_MEM_READ_WRITE, NULL);
        if (buffer)
            hd_memory_copy(e, place->queue, buffer, array->memory, HD_RENEW(&transit->event));
        transit->sources[i] = array->borrowed ? NULL : array->memory;
        array->memory = buffer;
        array->borrowed = false;
    }
}

static hd_arg array_of(const struct hd_layout *a, int array)
{
    return a->array[array].memory ? hd_arg_object(a->array[array].memory) : hd_arg_pointer(NULL);
}

enum { MATRIX_ARGS = 6, COMMON_ARGS = 13 };

static void multiply_blocks(hd_error *e, const struct hd_layout *a, const struct hd_product *p,
                            struct hd_slots dot, hd_arg *args)
{
    struct hd_place *place = p->y->place;
    hd_arg plan[] = {array_of(a, HD_PLAN), HD_ARG(a->pieces), HD_ARG(a->rest)};
    hd_kernel *first = a->rest ? hd_opencl_kernel(e, p->y, "sum_segments") : NULL;
    hd_kernel *second = hd_opencl_kernel(e, p->y, "multiply_blocks");
    size_t groups = p->dot.slot && a->pieces > HD_MOST_GROUPS ? HD_MOST_GROUPS : a->pieces ?: 1;
    pthread_mutex_lock(&place->lock); /* the segments' sums are the matrix's, for all threads */
    if (first) {
        hd_arg few[HD_MOST_ARGS];
        memcpy(few, args, MATRIX_ARGS * sizeof *args);
        memcpy(few + MATRIX_ARGS, plan, sizeof plan);
        hd_place_launch(e, place, first, a->rest, MATRIX_ARGS + HD_COUNT(plan), few);
    }
    memcpy(args + COMMON_ARGS, plan, sizeof plan);
    hd_opencl_launch(e, p->y, second, groups, dot, COMMON_ARGS + HD_COUNT(plan), args);
    pthread_mutex_unlock(&place->lock);
}

void hd_opencl_multiply(hd_error *e, hd_scalars *s, const struct hd_layout *a,
                        const struct hd_product *p)
{
    struct hd_place *place = p->y->place;
    cl_double4 wide = {{p->alpha, p->beta, p->gamma, p->delta}};
    cl_float4 narrow = {{p->alpha, p->beta, p->gamma, p->delta}};
    hd_arg args[HD_MOST_ARGS] = {HD_ARG(a->rows),
                                 array_of(a, HD_GUIDE),
                                 array_of(a, HD_INDICES),
                                 array_of(a, HD_VALUES),
                                 HD_ARG(a->stored != a->type),
                                 hd_arg_vector(p->x),
                                 hd_arg_vector(p->y),
                                 hd_arg_vector(p->b),
                                 hd_arg_vector(p->d),
                                 hd_arg_vector(p->z),
                                 hd_arg_vector(p->w),
                                 a->type == hd_wide(a->type) ? HD_VALUE(wide) : HD_VALUE(narrow),
                                 hd_arg_vector(p->dot.slot ? p->dot.with : NULL)};
    struct hd_slots dot = {s, p->dot.slot, 1};
    size_t groups = hd_place_groups(place, a->rows, a->rows + a->entries / 2);
    if (a->format == HD_FORMAT_CSR && place->gpu) {
        multiply_blocks(e, a, p, dot, args);
    } else if (a->format == HD_FORMAT_CSR || a->format == HD_FORMAT_SELL) {
        const char *name = a->format == HD_FORMAT_CSR ? "multiply_runs" : "multiply_slices";
        hd_opencl_launch(e, p->y, hd_opencl_kernel(e, p->y, name), groups, dot, COMMON_ARGS, args);
    } else {
        cl_ulong8 shape = {{a->cols, a->width, a->rest, 0, 0, a->grid[0], a->grid[1], a->grid[2]}};
        args[COMMON_ARGS] = HD_ARG((unsigned)a->format);
        args[COMMON_ARGS + 1] = HD_VALUE(shape);
        hd_opencl_launch(e, p->y, hd_opencl_kernel(e, p->y, "multiply_rows"), groups, dot,
                         COMMON_ARGS + 2, args);
    }
}
