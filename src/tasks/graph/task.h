/* Tasks and codelets.
 *
 * A task fills one slot: this header, its operands, its options if any, an edge for each task that
 * it waits for, and the bytes of its HD_VALUEs. */
#ifndef HD_TASKS_GRAPH_TASK_H
#define HD_TASKS_GRAPH_TASK_H

#include "host/object.h"

/* Cache lines are fetched in pairs. */
enum { HD_LINE = 128 };

#define hd_unlikely(condition) __builtin_expect(!!(condition), 0)
#define hd_peek(atomic) atomic_load_explicit(atomic, memory_order_relaxed)
#define hd_poke(atomic, value) atomic_store_explicit(atomic, value, memory_order_relaxed)

struct hd_worker;

/* A task as the caller gave it. */
typedef struct hd_submission {
    hd_codelet *codelet;
    size_t count;
    const hd_arg *args;
    const char *file;
    int line;
} hd_submission;

enum {
    HD_FIRST_WRITE = 1,
    HD_TOLD_STRIDE = 2,
    HD_TOLD_LAYER_STRIDE = 4,
    HD_NEW_PARTIAL = 8 /* the last that it may choose from was added for it */
};

/* An argument, or one word of an option. The options end with a kind of 0. */
struct hd_operand {
    uint8_t kind; /* an hd_arg_kind */
    uint8_t type; /* an hd_type; the axis of a stride or of a size; the word of a callback */
    uint8_t mode; /* of data, at its first mention only */
    uint8_t flags;
    /* The bytes of a value; the first mention of repeated data or of a stride's; how many partial
     * results a reduction may choose from. */
    uint32_t size;
    union {
        int64_t integer;
        uint64_t natural;
        double real;
        void *pointer;
        hd_data *data;
        void (*callback)(void *data, int code);
    } as;
};

struct hd_edge {
    struct hd_edge *next;
    hd_task *task; /* the one that waits, in whose slot this lies */
};

/* Ends a list of successors. It is no NULL, which says that the task has ended. */
extern struct hd_edge hd_last_edge;

/* What a task has while it runs. */
struct hd_frame {
    struct hd_worker *worker;
    char *scratch;
    size_t scratch_room;
    hd_buffer *(*buffers)[3]; /* if it runs on a device: for each operand, its own and CSR's two */
    void *state;
    hd_task *task; /* these two are for one that is polled */
    struct hd_frame *next;
};

enum {
    HD_HAS_OPTIONS = 1 << 0,
    HD_HAS_VALUES = 1 << 1,
    HD_HAS_SCRATCH = 1 << 2,
    HD_HAS_RANGE = 1 << 3,
    HD_HAS_TICKET = 1 << 4,
    HD_STAGED = 1 << 5,     /* its data may have to be allocated or fetched */
    HD_MUST_CLAIM = 1 << 6, /* it commutes or reduces */
    HD_CLAIMED = 1 << 7,
    HD_RESUMED = 1 << 8, /* a worker has had it before */
    HD_SKIPPED = 1 << 9,
    /* Added to `waiting` when a device takes a task ahead of the end of its predecessors. */
    HD_TAKEN_EARLY = 1 << 30,
    /* Added while a worker of the CPU watches for the rest to reach 0. Nobody else schedules it. */
    HD_WATCHED = 1 << 29
};

struct hd_task {
    _Atomic(struct hd_edge *) successors;
    _Atomic uint64_t serial;
    const hd_codelet *codelet;
    const char *file;
    union {
        hd_task *next;          /* while it is parked */
        struct hd_frame *frame; /* NULL while a policy has it */
    };
    atomic_uint waiting;
    uint32_t count, places;
    int32_t line, priority;
    uint16_t flags;
    int16_t worker; /* or -1 */
    struct hd_operand operands[];
};

/* The runtime's own tasks are not skipped, and only transfers spread a failure. */
enum hd_role {
    HD_USERS,
    HD_TRANSFERS, /* to or from another rank; the layer starts and ends it */
    HD_FETCHES,   /* brings its data to the worker, as any task does */
    HD_DISCARDS,  /* the same with HD_WRITE, but allocates nothing */
    HD_ORDERS,    /* leaves its data alone */
    HD_HOLDS      /* fetches, and stays open until it is yielded */
};

struct hd_codelet {
    struct hd_object object;
    hd_task_function *function;
    hd_runtime *runtime;
    enum hd_role role;
    bool used, has_kernel;
    atomic_bool brief, reported; /* the second, by HEDDLE_CHECK */
    hd_poll_function *poll;
    hd_device_function *device_function;
    hd_kernel **kernels; /* for each context */
    const char *name;
    uint64_t name_hash;
    struct hd_model **models; /* for each place; guarded by their lock */
    hd_codelet *next_retired;

    _Alignas(HD_LINE) atomic_int credit; /* rises with brief tasks, and falls with long ones */
    _Atomic float item_nanoseconds;      /* of its kernel on one thread, or 0 */
    atomic_size_t brief_items;           /* with fewer, its kernel is brief on a discrete device */
};

#define HD_EACH_USE_OF(use, task)                                                                  \
    for (struct hd_operand *use = (struct hd_operand *)(task)->operands,                           \
                           *end_of_##use = use + (task)->count;                                    \
         use < end_of_##use; use++)                                                                \
        if (use->mode)

#define HD_EACH_OPTION(option, task)                                                               \
    if ((task)->flags & HD_HAS_OPTIONS)                                                            \
        for (const struct hd_operand *option = (task)->operands + (task)->count; option->kind;     \
             option++)

/* The first mention of the data that an operand names. */
static inline const struct hd_operand *hd_first_mention(const hd_task *task,
                                                        const struct hd_operand *operand)
{
    return operand->mode ? operand : &task->operands[operand->size];
}

/* Safe without the submit lock, since slots last as long as the runtime. */
static inline bool hd_ticket_ended(hd_ticket ticket)
{
    return !atomic_load(&ticket.slot->successors) ||
           atomic_load(&ticket.slot->serial) != ticket.serial;
}

/* A number, pointer, HD_VALUE or HD_LOCAL as the caller gave it; a stride as the number it is. */
hd_arg hd_operand_arg(const hd_task *task, const struct hd_operand *operand);

/* Where each HD_SCRATCH before `index` would end in one block. */
size_t hd_scratch_offset(const hd_task *task, size_t index);

/* Frees the codelets that were released. No task may be pending. */
void hd_codelets_reap(hd_runtime *runtime);

#endif
