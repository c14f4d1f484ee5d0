/* What a back end supplies, and the objects as it sees them. */
#ifndef HD_SPARSE_BACKENDS_BACKEND_H
#define HD_SPARSE_BACKENDS_BACKEND_H

#include "sparse/matrix/layout.h"
#include "sparse/operations.h"

#include <pthread.h>

/* What the library keeps for one context. NULL is the host. */
struct hd_place;

/* A copy that may still be under way. */
struct hd_transit {
    hd_event *event;
    void *sources[HD_ARRAYS]; /* host memory to be freed after it */
};

struct hd_vector {
    hd_object_head head;
    struct hd_place *place;
    hd_type type;
    size_t length;
    void *memory;         /* an array on the host, and an hd_buffer on a device */
    pthread_mutex_t lock; /* held while it moves */
    struct hd_transit transit;
};

struct hd_scalars {
    hd_object_head head;
    struct hd_place *place;
    unsigned count;           /* with slot 0, which holds 1 */
    hd_number *numbers;       /* on a device, as they were last read */
    void *memory;             /* on a device */
    struct hd_shares *shares; /* an object, if dots are summed over ranks */
};

/* Calls are as in operations.h, and are made only while `e` is clear. */
struct hd_backend {
    void *(*allocate)(hd_error *e, struct hd_place *place, hd_type type, size_t count);
    void (*free)(void *memory);

    /* Part of a vector. With `done` they may return at once, and then store an event there. */
    void (*write)(hd_error *e, hd_vector *v, size_t first, size_t count, const void *host,
                  hd_event **done);
    void (*read)(hd_error *e, const hd_vector *v, size_t first, size_t count, void *host,
                 hd_event **done);
    void (*copy)(hd_error *e, hd_vector *y, size_t to, const hd_vector *x, size_t from,
                 size_t count);
    void (*fill)(hd_error *e, hd_vector *y, const void *element);
    void (*convert)(hd_error *e, hd_vector *y, const hd_vector *x);

    /* Each of these may be NULL. `store` sends one slot from `numbers`, and `load` gets them all.
     */
    void (*make_scalars)(hd_error *e, hd_scalars *s);
    void (*store)(hd_error *e, hd_scalars *s, unsigned slot);
    void (*load)(hd_error *e, hd_scalars *s);

    void (*combine)(hd_error *e, hd_scalars *s, hd_vector *y, size_t count,
                    const struct hd_term *terms, struct hd_dot dot);
    void (*dots)(hd_error *e, hd_scalars *s, unsigned first, size_t count,
                 const hd_vector *const *xs, const hd_vector *y);
    void (*advance)(hd_error *e, hd_scalars *s, struct hd_factor step, hd_vector *x,
                    const hd_vector *p, hd_vector *r, const hd_vector *q, unsigned slot);
    void (*weigh)(hd_error *e, hd_scalars *s, hd_vector *y, const hd_vector *d, const hd_vector *x,
                  struct hd_dot dot);

    /* Fills in how layouts suit this place. */
    void (*prefer)(const struct hd_place *place, struct hd_packing *how);

    /* Plans a packed layout's work and makes its arrays this back end's, even on failure. `a` is
     * what it was packed from, or NULL. */
    void (*take)(hd_error *e, struct hd_place *place, struct hd_layout *layout,
                 const struct hd_csr *a, struct hd_transit *transit);
    void (*multiply)(hd_error *e, hd_scalars *s, const struct hd_layout *layout,
                     const struct hd_product *product);
};

extern const struct hd_backend hd_host_backend, hd_opencl_backend;

static inline const struct hd_backend *hd_backend_of(const struct hd_place *place)
{
    return place ? &hd_opencl_backend : &hd_host_backend;
}

/* A reference to the one place for a context. Fails if its device cannot compute in `type`. */
struct hd_place *hd_place_for(hd_error *e, hd_context *context, hd_type type);
struct hd_place *hd_place_retain(struct hd_place *place); /* returns it */
void hd_place_release(struct hd_place *place);
hd_context *hd_place_context(const struct hd_place *place);

/* Waits, even if `e` is set. */
void hd_transit_end(hd_error *e, struct hd_transit *transit);

#endif
