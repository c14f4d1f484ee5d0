/* The insides of data. Every kind is one strided array, except that a token has none and an object
 * of the caller's class is an array only when packed. CSR data is its values, with two constant
 * arrays beside them. */
#ifndef HD_TASKS_DATA_DATA_H
#define HD_TASKS_DATA_DATA_H

#include "tasks/runtime.h"

enum hd_data_kind { HD_ARRAY, HD_TOKEN, HD_CSR, HD_CUSTOM };
enum hd_data_state { HD_USABLE, HD_PARTITIONED, HD_JOINED /* a part, after its partition */ };

/* The addresses that are from `low` up to `high`, modulo `period`; or any, if that is 0. */
struct hd_band {
    size_t period, low, high;
};

/* A node of the tree of the caller's memory. */
struct hd_region_node {
    struct hd_region_node *children[2];
    uintptr_t start, end, furthest; /* the last is the greatest end in its subtree */
    struct hd_band bands[2];        /* the rows, and the columns, that its subtree lies in */
    hd_ticket release;              /* once the caller has released the data */
    bool superseded;                /* by later data, and so no longer in the tree */
    struct hd_region_node *next_covered;
};

struct hd_partition {
    struct hd_partition *next;
    size_t sizes[3], counts[3], count;
    hd_data *parts[];
};

struct hd_data {
    struct hd_object object; /* parts count their references in the whole */

    /* What a running task reads. The address changes only while no other task can be using it. */
    hd_view view;
    uint8_t kind;
    bool allocates;  /* its host memory is its own, and may not be there yet */
    bool is_callers; /* the memory is the caller's, so a wait brings it up to date */
    atomic_bool pinned;

    /* Guarded by the submit lock. The last task to write it, or to end a group; and the group
     * since, of tasks in one mode that do not wait for one another. */
    _Alignas(HD_LINE) hd_runtime *runtime;
    hd_ticket writer, *group;
    uint32_t group_count, group_room;
    uint64_t emptied; /* it has no contents until a wait passes this serial */
    uint64_t stamp;   /* of the latest draft that named it, as operand `mention` */
    void *attachment; /* the layer's */
    uint32_t mention;
    uint8_t state, group_mode;
    bool staged, unsettled;
    bool has_new_partial; /* which no task has been given yet */

    hd_data *next_unsettled, **unsettled_link;
    struct hd_hold *holds;  /* its acquisitions, the latest first */
    unsigned partial_count; /* partial results in the open reduction */
    hd_codelet *init, *combine;
    hd_data **partials;              /* up to one for each worker */
    struct hd_partition *partitions; /* all that it has had, the latest first */
    char *name;
    uint64_t number;

    /* Fixed. */
    size_t bytes;          /* packed */
    hd_data *whole;        /* of a part or a partial result */
    hd_data *structure[2]; /* CSR's row_start and column */
    size_t csr_cols;
    hd_data_class *class;

    /* The epochs in which a failure spoilt it, and left it without contents; or 0. Of a whole
     * and its parts, only those that tasks may use are ever lost. */
    atomic_uint spoilt, lost;

    /* Guarded by the claims lock. */
    unsigned claims;
    hd_task *first_parked, *last_parked;

    /* Changed under the memory lock. */
    atomic_uint valid;  /* a bit for each place */
    atomic_uint moving; /* copies in flight */
    bool coming_home;
    hd_task *awaiting;           /* tasks for the CPU that wait for a copy to end */
    struct hd_replica *replicas; /* for each discrete device */
    void *block;                 /* around the host's memory, if that was allocated on demand */
    hd_staging *staging;         /* the host's memory, if the runtime pinned it */

    _Atomic(hd_buffer *) wrapper; /* the host's memory, for Heddle's device */
    struct hd_region_node region; /* guarded by the registry's lock */
};

static inline bool hd_data_is_empty(const hd_runtime *runtime, const hd_data *data)
{
    return data->emptied > runtime->waited && (data->bytes || data->class);
}

static inline bool hd_data_is_spoilt(hd_runtime *runtime, const hd_data *data)
{
    return hd_peek(&data->spoilt) == hd_peek(&runtime->epoch);
}

/* Making and ending */

bool hd_is_data(const struct hd_object *object);

/* Data that the caller never releases: a part, a partial result or CSR's structure. */
hd_data *hd_data_inner(hd_error *e, hd_runtime *runtime, enum hd_data_kind kind, hd_view view);
hd_data *hd_data_inner_like(hd_error *e, const hd_data *model);
void hd_data_free(hd_data *data);

/* Gives CSR data its own row_start, counted from 0. `column` is the first entry's. */
void hd_data_set_structure(hd_error *e, hd_data *data, size_t rows, size_t cols,
                           const int64_t *row_start, const int32_t *column);

/* Adds "'name'" or "data 3 (a vector of 100 float)" to a message. Needs the submit lock. */
void hd_data_describe(hd_error *e, const hd_data *data);

/* Empties data whose first write failed, once a wait has reported it. Needs the submit lock. */
void hd_data_admit_loss(hd_data *data);

/* Fails unless a task may use it in that mode. Needs the submit lock. */
bool hd_data_check(hd_error *e, hd_data *data, hd_mode mode);

/* The registry: fails if the caller's memory overlaps that of live data. Makes the data wait for
 * the release of any that it overlaps. Adding needs the submit lock. */
bool hd_registry_add(hd_error *e, hd_data *data);
void hd_registry_remove(hd_data *data);

/* Ordering. These need the submit lock. */

void hd_data_unsettle(hd_data *data);
void hd_data_mark_settled(hd_data *data);

/* Submits what a wait needs. Returns whether there was any. */
bool hd_data_settle_all(hd_error *e, hd_runtime *runtime);

/* Frees the memory of data in its turn. */
hd_ticket hd_data_discard(hd_error *e, hd_runtime *runtime, size_t count, hd_data *const *data);
hd_ticket hd_data_empty(hd_error *e, hd_data *data); /* and notes that it has no contents */
void hd_data_dispose(hd_error *e, hd_data *data);    /* and the handle too */
void hd_data_join(hd_error *e, hd_data *data);

/* The data itself, or what it is a part of, if that has a reduction; or NULL. */
const hd_data *hd_reducing(const hd_data *data);

/* Gets ready for one more task that reduces; and combines what those so far produce. */
void hd_reduction_extend(hd_error *e, hd_data *data);
void hd_reduction_close(hd_error *e, hd_data *data);

/* Sets data that has a reduction and no contents to the identity. */
void hd_reduction_seed(hd_error *e, hd_data *data);

/* Combines a partial result from elsewhere, and disposes of that. */
void hd_reduction_absorb(hd_error *e, hd_data *data, hd_data *partial);

/* An acquisition. A caller that gives up withdraws it, unless a worker has committed to it. */
enum { HD_UNDECIDED, HD_COMMITTED, HD_WITHDRAWN };

struct hd_hold {
    struct hd_hold *next, **link; /* among the runtime's */
    struct hd_hold *next_of_data;
    hd_data *data;
    hd_task *task;
    const void *thread;
    atomic_uint granted;
    atomic_uint decision;
    bool lent; /* the call has returned */
    hd_error error;
};

/* False if it has been withdrawn, and so must leave the data as it is. */
bool hd_hold_commit(const hd_task *task);

/* For the worker that has fetched the data. */
void hd_hold_grant(struct hd_worker *worker, hd_task *task);

/* Ends all acquisitions of the data. Needs the submit lock. */
void hd_holds_end(hd_data *data);

/* Layout */

bool hd_view_is_packed(const hd_view *view);
hd_view hd_view_packed(hd_view view);
size_t hd_view_span(const hd_view *view); /* in elements, from the first to the last */

/* Copies `bytes` of the packed form, from `offset` on. */
void hd_view_pack(const hd_view *view, size_t offset, size_t bytes, void *to);
void hd_view_unpack(const hd_view *view, size_t offset, size_t bytes, const void *from);

/* All of data->bytes, for a device. */
void hd_data_pack(hd_error *e, const hd_data *data, void *to);
void hd_data_unpack(hd_error *e, const hd_data *data, const void *from);

/* The host's copy */

/* Makes sure that there is memory. Needs the memory lock. */
bool hd_host_allocate(hd_error *e, hd_data *data, bool zeroed);

/* As malloc or calloc, and free. The last call is for the end of a wait, or of the runtime. */
void *hd_spares_allocate(struct hd_spares *spares, size_t bytes, bool zeroed);
void hd_spares_free(struct hd_spares *spares, void *block, size_t bytes);
void hd_spares_age(struct hd_spares *spares, bool frees_all);

/* Frees what the runtime allocated for it, in every place. */
void hd_data_vacate(hd_data *data);

/* Makes the host's copies ready for a task, or sets the worker's error. Otherwise parks the task,
 * to be scheduled again, and returns false. */
bool hd_host_fetch(struct hd_worker *worker, hd_task *task);

/* Whether that would have nothing to do. */
bool hd_host_is_ready(const hd_data *data, hd_mode mode);

/* Whether no device has a valid copy, or is getting one. */
bool hd_host_is_alone(const hd_data *data);

#endif
