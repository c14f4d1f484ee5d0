/* What the public calls on vectors and matrices share. */
#ifndef HD_SPARSE_MATRIX_OBJECTS_H
#define HD_SPARSE_MATRIX_OBJECTS_H

#include "sparse/backends/backend.h"
#include "sparse/ranks/split.h"

#include <stdatomic.h>

struct hd_stencil {
    size_t grid[3], points; /* no stencil has a grid[0] of 0 */
    int32_t *offsets;       /* three a point */
    void *weights;          /* of the wide type */
};

struct hd_grid_position {
    size_t x, y, z;
};

static inline struct hd_grid_position hd_stencil_position(const struct hd_stencil *s, size_t row)
{
    size_t line = row / s->grid[0];
    return (struct hd_grid_position){row % s->grid[0], line % s->grid[1], line / s->grid[1]};
}

/* The column that a point reaches from there, or -1 outside the grid. */
static inline int64_t hd_stencil_column(const struct hd_stencil *s, struct hd_grid_position from,
                                        size_t point)
{
    const int32_t *offset = s->offsets + 3 * point;
    size_t x = from.x + offset[0], y = from.y + offset[1], z = from.z + offset[2];
    bool inside = x < s->grid[0] && y < s->grid[1] && z < s->grid[2];
    return inside ? (int64_t)((z * s->grid[1] + y) * s->grid[0] + x) : -1;
}

struct hd_matrix {
    hd_object_head head;
    struct hd_place *place;
    hd_type type;
    size_t rows, cols, entries;
    uint64_t revision;

    /* What it is: compressed rows, a stencil, the caller's functions, or one rank's part. */
    struct hd_csr csr;
    struct hd_stencil stencil;
    hd_matrix_function *apply, *apply_adjoint;
    void *data;
    struct hd_split split;

    /* If the constructor's values were not in the order of `csr`: the entry of each, or -1. */
    int64_t *entry_of;
    size_t values_given;

    /* What products use, made when first needed. The lock guards the making of these, and of a
     * stencil's `csr`. */
    struct hd_packing how;
    pthread_mutex_t lock;
    atomic_bool ready;       /* `layout` is made and has arrived */
    struct hd_layout layout; /* its format is HD_FORMAT_AUTO until it is made */
    struct hd_transit transit;
    hd_matrix *adjoint;
};

/* With no content yet. It checks the type and the sizes. */
hd_matrix *hd_matrix_create(hd_error *e, hd_context *context, hd_type type, size_t rows,
                            size_t cols);
bool hd_matrix_check_shape(hd_error *e, hd_type type, size_t rows, size_t cols);
bool hd_check_starts(hd_error *e, size_t rows, const int64_t *start);

/* After the values changed: forgets what was made from them. */
void hd_matrix_changed(hd_error *e, hd_matrix *a);
const struct hd_layout *hd_matrix_layout(hd_error *e, const hd_matrix *shared);

struct hd_csr hd_stencil_entries(hd_error *e, const hd_matrix *a);
void hd_stencil_pack(hd_error *e, struct hd_layout *layout, const hd_matrix *a);

bool hd_check_value_type(hd_error *e, hd_type type);
hd_number hd_number_for(hd_error *e, hd_type type, hd_scalar scalar);

/* Waits for a move that is under way, and brings the vector to a place. */
void hd_vector_follow(hd_error *e, const hd_vector *v, struct hd_place *place);

/* Its elements in the wide type, to be freed. */
void *hd_vector_widened(hd_error *e, const hd_vector *v);

/* Ends a constructor: the object, or NULL and no object if `e` is set. */
static inline void *hd_unless_failed(hd_error *e, void *object)
{
    if (!e->code)
        return object;
    hd_release(object);
    return NULL;
}

#endif
