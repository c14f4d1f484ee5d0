/* What every object starts with. */
#ifndef HD_HOST_OBJECT_H
#define HD_HOST_OBJECT_H

#include "host/support/support.h"

#include <pthread.h>
#include <stdatomic.h>

struct hd_object {
    const struct hd_class *class;
    atomic_size_t references;
    struct hd_object *owner; /* if set, it counts references in this object's place */
    bool immortal;
    bool lingers;        /* its class frees the memory too, when the work that uses it has ended */
    uint64_t serial;     /* never reused, unlike the address; 0 until it is published */
    void *handle;        /* OpenCL's */
    hd_context *context; /* retained, unless it is the owner */
    struct hd_object *next; /* in the registry */
};

_Static_assert(sizeof(struct hd_object) <= sizeof(hd_object_head), "hd_object_head must hold it");

/* Zeroed, with one reference. It allocates even if `e` is set. */
void *hd_object_new(hd_error *e, const struct hd_class *class, hd_context *context);

/* Ends a constructor: lists the object under its handle. Returns it, or else releases it and
 * returns NULL if `e` is set, or the object that another thread listed first. */
void *hd_object_publish(hd_error *e, void *made);

/* A new reference to the object for a handle, or NULL. */
void *hd_object_find(const struct hd_class *class, const void *handle);

/* For an owner to end what it counted for. */
void hd_object_destroy(void *ended);

static inline bool hd_lacks_memory(const hd_error *e)
{
    return e->code == HD_ERR_MEMORY || e->code == CL_OUT_OF_HOST_MEMORY;
}

static inline void *hd_handle(const void *object)
{
    return object ? ((const struct hd_object *)object)->handle : NULL;
}

/* Both steps of a query whose answer has any size. Leaves a zero-terminated block to be freed in
 * `answer`, or NULL, and its length in `size`. */
#define HD_QUERY(answer, size, call, ...)                                                          \
    ((answer) = NULL, call(__VA_ARGS__, 0, NULL, &(size))                                          \
                          ?: !((answer) = calloc((size) + 8, 1)) ? CL_OUT_OF_HOST_MEMORY           \
                         : (size) ? call(__VA_ARGS__, size, answer, NULL)                          \
                                  : CL_SUCCESS)

#endif
