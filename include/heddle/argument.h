/* The arguments of launches, copies and other commands. Each is an hd_arg, which remembers its
 * kind and C type so that the library can check it.
 *
 * Calls such as hd_launch take up to 32 numbers, objects, pointers and the macros below. Their
 * _array twins take any number of hd_arg, made by HD_ARG(x) or filled in by hand. Options (all
 * macros but HD_VALUE and HD_LOCAL) may stand anywhere and are not counted as parameters. */
#ifndef HEDDLE_ARGUMENT_H
#define HEDDLE_ARGUMENT_H

#include <heddle/base.h>

/* A struct or vector by value. It is copied before the call returns. Its size is checked, and so
 * is the element type of a scalar or of a vector such as cl_float4. */
#define HD_VALUE(lvalue) hd_arg_value(HD_TYPE_OF(lvalue), &(lvalue), sizeof(lvalue))

/* Local memory for each work-group. */
#define HD_LOCAL(type, count) hd_arg_local(type, count)

/* One to three sizes, x first: the work-items of a launch or the elements of a copy, the size of
 * a work-group, and the first work-item or element. */
#define HD_RANGE(...) HD_SIZES(HD_ARG_RANGE, __VA_ARGS__)
#define HD_GROUP(...) HD_SIZES(HD_ARG_GROUP, __VA_ARGS__)
#define HD_OFFSET(...) HD_SIZES(HD_ARG_OFFSET, __VA_ARGS__)

/* Where a copy starts on each side, and the elements from one row, and one slice, to the next. */
#define HD_TO(...) HD_SIZES(HD_ARG_TO, __VA_ARGS__)
#define HD_FROM(...) HD_SIZES(HD_ARG_FROM, __VA_ARGS__)
#define HD_TO_PITCH(...) HD_SIZES(HD_ARG_TO_PITCH, __VA_ARGS__)
#define HD_FROM_PITCH(...) HD_SIZES(HD_ARG_FROM_PITCH, __VA_ARGS__)

/* The command starts after these events. Either may be repeated; NULL events are skipped. */
#define HD_AFTER(event) hd_arg_after(event)
#define HD_AFTER_ALL(count, events) hd_arg_after_all(count, events)

/* Stores the command's event, or NULL on failure, in an `hd_event *` for the caller to release.
 * HD_RENEW also releases the event that was there, and leaves it on failure. With either, even
 * HD_EVENT(NULL), a call that would block returns at once. */
#define HD_EVENT(place) hd_arg_event(HD_ARG_EVENT, place)
#define HD_RENEW(place) hd_arg_event(HD_ARG_RENEW, place)

/* Shared virtual memory that a kernel reaches through stored pointers. May be repeated. */
#define HD_REACHES(svm) hd_arg_reaches(svm)

/* Later releases add kinds, and never change these numbers or the layout of hd_arg. */
typedef enum hd_arg_kind {
    HD_ARG_SIGNED = 1, /* as.integer; detail is the hd_type that it had in C */
    HD_ARG_UNSIGNED,   /* as.natural; likewise */
    HD_ARG_REAL,       /* as.real; likewise */
    HD_ARG_VALUE,      /* as.array, in bytes; detail is the element type, or HD_BYTES */
    HD_ARG_OBJECT,     /* as.object: a buffer, image, sampler, SVM or staging memory */
    HD_ARG_POINTER,    /* as.pointer; detail is the pointee's hd_type, or HD_RAW_HANDLE */
    HD_ARG_LOCAL,      /* as.sizes[0] elements of the type in detail */

    HD_ARG_DATA = 32, /* as.object, in the hd_mode in detail. These four are for tasks */
    HD_ARG_DATA_ALL,  /* as.array, of hd_data pointers; likewise */
    HD_ARG_SCRATCH,   /* as.sizes[0] elements of the type in detail */
    HD_ARG_STRIDE,    /* as.object; detail is 1 for columns, 2 for layers */

    HD_ARG_RANGE = 64, /* the first option. Up to HD_ARG_FROM_PITCH: `detail` of as.sizes */
    HD_ARG_GROUP,
    HD_ARG_OFFSET,
    HD_ARG_TO,
    HD_ARG_FROM,
    HD_ARG_TO_PITCH,
    HD_ARG_FROM_PITCH,
    HD_ARG_AFTER,     /* as.object */
    HD_ARG_AFTER_ALL, /* as.array, of hd_event pointers */
    HD_ARG_EVENT,     /* as.event */
    HD_ARG_RENEW,     /* as.event */
    HD_ARG_REACHES,   /* as.object */

    HD_ARG_PRIORITY = 96, /* as.integer. These options are for tasks */
    HD_ARG_WORKER,        /* as.integer */
    HD_ARG_WORK,          /* as.natural */
    HD_ARG_CALLBACK,      /* as.callback */
    HD_ARG_TICKET,        /* as.object, an hd_ticket to fill in */
    HD_ARG_AFTER_TASK,    /* as.ticket */
    HD_ARG_RANK           /* as.integer */
} hd_arg_kind;

enum { HD_RAW_HANDLE = 255 }; /* a cl_mem, which must not be taken for the host's memory */

/* Names a submitted task, and needs no release. Zeros name none. The members are private. */
typedef struct hd_ticket {
    hd_task *slot;
    uint64_t serial;
} hd_ticket;

/* It borrows what it points to until the call that takes it returns. */
typedef struct hd_arg {
    uint32_t kind, detail;
    union {
        size_t sizes[3];
        int64_t integer;
        uint64_t natural;
        double real;
        void *object;
        const void *pointer;
        hd_event **event;
        struct {
            const void *data;
            size_t count;
        } array;
        struct {
            void (*function)(void *data, int code);
            void *data;
        } callback;
        hd_ticket ticket;
    } as;
} hd_arg;

/* What the macros are made of */

static inline hd_arg hd_arg_sizes(hd_arg_kind kind, unsigned count, size_t x, size_t y, size_t z)
{
    hd_arg arg = {(uint32_t)kind, count, {{x, y, z}}};
    return arg;
}

static inline hd_arg hd_arg_signed(hd_type type, int64_t number)
{
    hd_arg arg = hd_arg_sizes(HD_ARG_SIGNED, type, 0, 0, 0);
    arg.as.integer = number;
    return arg;
}

static inline hd_arg hd_arg_unsigned(hd_type type, uint64_t number)
{
    hd_arg arg = hd_arg_sizes(HD_ARG_UNSIGNED, type, 0, 0, 0);
    arg.as.natural = number;
    return arg;
}

static inline hd_arg hd_arg_real(hd_type type, double number)
{
    hd_arg arg = hd_arg_sizes(HD_ARG_REAL, type, 0, 0, 0);
    arg.as.real = number;
    return arg;
}

static inline hd_arg hd_arg_value(hd_type element, const void *data, size_t bytes)
{
    hd_arg arg = hd_arg_sizes(HD_ARG_VALUE, element, 0, 0, 0);
    arg.as.array.data = data;
    arg.as.array.count = bytes;
    return arg;
}

static inline hd_arg hd_arg_object(void *object)
{
    hd_arg arg = hd_arg_sizes(HD_ARG_OBJECT, 0, 0, 0, 0);
    arg.as.object = object;
    return arg;
}

static inline hd_arg hd_arg_pointer(const void *pointer)
{
    hd_arg arg = hd_arg_sizes(HD_ARG_POINTER, 0, 0, 0, 0);
    arg.as.pointer = pointer;
    return arg;
}

static inline hd_arg hd_arg_typed_pointer(hd_type element, const void *pointer)
{
    hd_arg arg = hd_arg_pointer(pointer);
    arg.detail = element;
    return arg;
}

static inline hd_arg hd_arg_local(hd_type type, size_t count)
{
    return hd_arg_sizes(HD_ARG_LOCAL, type, count, 0, 0);
}

static inline hd_arg hd_arg_after(hd_event *event)
{
    hd_arg arg = hd_arg_object(event);
    arg.kind = HD_ARG_AFTER;
    return arg;
}

static inline hd_arg hd_arg_after_all(size_t count, hd_event *const *events)
{
    hd_arg arg = hd_arg_value(HD_BYTES, events, count);
    arg.kind = HD_ARG_AFTER_ALL;
    return arg;
}

static inline hd_arg hd_arg_event(hd_arg_kind kind, hd_event **place)
{
    hd_arg arg = hd_arg_sizes(kind, 0, 0, 0, 0);
    arg.as.event = place;
    return arg;
}

static inline hd_arg hd_arg_reaches(hd_svm *svm)
{
    hd_arg arg = hd_arg_object(svm);
    arg.kind = HD_ARG_REACHES;
    return arg;
}

#include <heddle/detail/arguments.h>

#endif
