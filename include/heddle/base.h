/* Errors, objects, element types and spans, and the rules for every call:
 *
 * - A call that can fail takes an hd_error first. The first failure stays in it, and later calls
 *   do nothing and return NULL or 0, except that a wait still waits.
 * - Calls without an hd_error accept NULL and then return NULL or 0.
 * - hd_open, hd_matrix_read, calls named _new, _from_, _wrap or _load, and those that make hd_data
 *   give a reference that the caller releases. Other results are borrowed from the object that was
 *   asked, unless their comment says otherwise.
 * - An object keeps what it needs alive, so any order of release is right, even with work pending.
 * - hd_X_wrap takes its own reference to an OpenCL handle, and gives the same object for the same
 *   handle. hd_X_handle lends the handle.
 * - Threads may share every object, but each needs its own hd_error.
 * - Settings are one string of key=value words. NULL means the defaults.
 * - Counts and positions are in elements. */
#ifndef HEDDLE_BASE_H
#define HEDDLE_BASE_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#include <CL/cl.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
#define HD_API extern "C" __attribute__((visibility("default")))
#else
#define HD_API extern __attribute__((visibility("default")))
#endif

typedef struct hd_platform hd_platform;
typedef struct hd_device hd_device;
typedef struct hd_context hd_context;
typedef struct hd_queue hd_queue;
typedef struct hd_event hd_event;
typedef struct hd_program hd_program;
typedef struct hd_kernel hd_kernel;
typedef struct hd_buffer hd_buffer;
typedef struct hd_image hd_image;
typedef struct hd_sampler hd_sampler;
typedef struct hd_svm hd_svm;
typedef struct hd_staging hd_staging;
typedef struct hd_runtime hd_runtime;
typedef struct hd_codelet hd_codelet;
typedef struct hd_data hd_data;
typedef struct hd_task hd_task;

/* The release of the library that is running, such as "0.1.0". */
HD_API const char *hd_library_version(void);

/* Errors */

/* Starts as zeros. */
typedef struct hd_error {
    int code; /* 0, an HD_ERR_ code, a driver's CL_ code, or a positive one of the caller's */
    char message[1024];
} hd_error;

enum {
    HD_ERR_ARGUMENT = -20001,    /* missing, surplus or of the wrong kind */
    HD_ERR_TYPE = -20002,        /* the wrong element type, or a number that does not fit */
    HD_ERR_SHAPE = -20003,       /* sizes that disagree, or a range outside its object */
    HD_ERR_SETTING = -20004,     /* an unknown key or value */
    HD_ERR_NOT_FOUND = -20005,   /* no such device, kernel, parameter or property */
    HD_ERR_BUILD = -20006,       /* a program did not compile or link */
    HD_ERR_FILE = -20007,        /* a file cannot be read or written, or is malformed */
    HD_ERR_MEMORY = -20008,      /* the host has too little */
    HD_ERR_UNSUPPORTED = -20009, /* the device or this build of Heddle lacks the feature */
    HD_ERR_STATE = -20010,       /* the call is not possible at this time */
    HD_ERR_DEADLOCK = -20050,    /* a wait could never end */
    HD_ERR_SKIPPED = -20051,     /* a task did not run, since one that it depends on failed */

    /* Why a solve did not meet its tolerance */
    HD_ERR_ITERATIONS = -20101, /* it ran out of them */
    HD_ERR_STAGNATION = -20102, /* the residual stopped falling, or grew without bound */
    HD_ERR_BREAKDOWN = -20103,  /* the method or its preconditioner does not suit the matrix */
    HD_ERR_NOT_FINITE = -20104, /* a NaN or an infinity */
    HD_ERR_SINGULAR = -20105    /* an empty row, or a singular system with no solution */
};

/* Sets the error unless it is already set. A code of 0 becomes 1. */
HD_API void hd_fail(hd_error *e, int code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
HD_API void hd_error_clear(hd_error *e);

/* "CL_INVALID_VALUE" or "HD_ERR_TYPE"; NULL for a code that is neither OpenCL's nor Heddle's. */
HD_API const char *hd_error_name(int code);

/* For raw calls: fails with `status`, naming `call`, unless it is CL_SUCCESS. Returns whether `e`
 * is still clear. */
HD_API bool hd_error_check(hd_error *e, cl_int status, const char *call);

/* Objects */

HD_API void *hd_retain(void *object); /* returns it */
HD_API void hd_release(void *object);

/* Counts the objects that are alive, and lists them on `out` unless that is NULL. Platforms and
 * whole devices last as long as the process, and are left out. */
HD_API size_t hd_live_objects(FILE *out);

/* Element types */

typedef enum hd_type {
    HD_BYTES, /* untyped memory, counted in bytes */
    HD_I8,
    HD_U8,
    HD_I16,
    HD_U16,
    HD_I32,
    HD_U32,
    HD_I64,
    HD_U64,
    HD_F16,
    HD_F32,
    HD_F64,
    HD_C32, /* complex: a kernel's float2 */
    HD_C64
} hd_type;

HD_API size_t hd_type_size(hd_type type);

/* As in OpenCL C ("uchar", "float"), or "bytes", "complex float" or "complex double". */
HD_API const char *hd_type_name(hd_type type);

/* Spans: the caller's own stretches of time in the trace that HEDDLE_TRACE=FILE asks for.
 *
 *     uint64_t start = hd_span_begin();
 *     ...
 *     hd_span_end(start, "load");
 */
HD_API uint64_t hd_span_begin(void);
HD_API void hd_span_end(uint64_t start, const char *name);

#ifdef __cplusplus
template <class T> inline T *hd_retain(T *object)
{
    return static_cast<T *>(hd_retain(static_cast<void *>(object)));
}
#endif

#endif
