/* The insides of kernels. */
#ifndef HD_HOST_KERNEL_H
#define HD_HOST_KERNEL_H

#include "host/program.h"

/* What a parameter was last set to, so that the same again needs neither a check nor a call. */
struct hd_last_argument {
    uint32_t kind, detail; /* the kind is 0 if nothing can be said */
    uint64_t bits;         /* the number, the count, or an object's serial */
};

/* A cl_kernel holds its arguments, so each launch takes one that no other thread is using. The
 * first thread to launch has one to itself, which spares it an atomic exchange. */
struct hd_instance {
    struct hd_instance *next;
    atomic_bool busy;
    void *thread; /* the only one that may take it, or NULL */
    cl_kernel handle;
    const hd_device *fits; /* one that has been found to have the local memory for it */
    size_t usual_group;    /* there, or 0 to leave every choice to the driver */
    bool reaches;          /* it has been told of SVM */
    struct hd_last_argument seen[];
};

struct hd_kernel {
    struct hd_object object;
    hd_program *program;
    const struct hd_signature *signature;
    size_t required[3]; /* its reqd_work_group_size, or zeros */
    _Atomic(struct hd_instance *) instances;
    pthread_rwlock_t lock; /* guards what follows */
    hd_arg *kept;          /* of kind 0 where there is none; they own their objects and bytes */
    size_t kept_count;
};

struct hd_instance *hd_instance_take(hd_error *e, hd_kernel *kernel);

static inline void hd_instance_return(struct hd_instance *instance)
{
    atomic_store_explicit(&instance->busy, false, memory_order_release);
}

/* Checks an argument and sets it. Returns whether it is SVM. */
bool hd_instance_set(hd_error *e, const hd_kernel *kernel, struct hd_instance *instance,
                     size_t index, const hd_arg *arg);

#endif
