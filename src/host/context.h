/* The insides of platforms, devices, contexts, queues and events. */
#ifndef HD_HOST_CONTEXT_H
#define HD_HOST_CONTEXT_H

#include "host/object.h"

#include <CL/cl_icd.h>

/* An answer of the driver, kept for the life of its object. */
struct hd_answer {
    struct hd_answer *next;
    cl_uint what;
    size_t size;
    char *bytes, *text;
};

struct hd_platform {
    struct hd_object object;
    _Atomic(struct hd_answer *) answers;
    const char *name;
    bool is_heddle;
    cl_int status; /* of listing its devices */
    size_t device_count;
    hd_device **devices;
};

struct hd_device {
    struct hd_object object;
    _Atomic(struct hd_answer *) answers;
    hd_platform *platform;
    hd_device *parent;
    const char *name;
    cl_device_type type;
    unsigned version, c_version;
};

struct hd_context {
    struct hd_object object;
    size_t device_count;
    hd_device **devices;
    cl_device_id *handles;
    hd_queue *queue;
    _Atomic(cl_command_queue) service;
};

struct hd_queue {
    struct hd_object object;
    hd_device *device;
    struct hd_queue_trace *trace; /* NULL unless this library records its commands */
};

struct hd_event {
    struct hd_object object; /* whose context may be NULL */
    cl_context context;
};

hd_device *hd_device_new(hd_error *e, hd_platform *platform, hd_device *parent,
                         cl_device_id handle);
void hd_answers_free(struct hd_answer *answers);
/* The calls that take a platform or make a context have the loader load every driver.
 * For Heddle's own platform, this is the way past it. */
const cl_icd_dispatch *hd_platform_calls(const hd_platform *platform);
hd_platform *hd_own_platform(hd_error *e); /* NULL if its library is not beside this one */

/* `device`, checked to be of the context, or the first for NULL. */
hd_device *hd_context_choose(hd_error *e, hd_context *context, hd_device *device);

/* A queue for the library's own short commands, which must not wait behind the caller's. */
cl_command_queue hd_context_service(hd_error *e, hd_context *context);

/* With `owned`, the queue lives exactly as long as the context. */
hd_queue *hd_queue_create(hd_error *e, hd_context *context, hd_device *device, const char *settings,
                          bool owned);

/* Takes over the caller's reference to `handle`. */
hd_event *hd_event_adopt(hd_error *e, hd_context *context, cl_event handle);

/* Adds to a new error why Heddle's device refused this thread's latest call of that name. */
void hd_context_add_complaint(hd_error *e, const hd_device *device, const char *call);

#endif
