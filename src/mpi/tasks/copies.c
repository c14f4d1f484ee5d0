/* Which ranks hold copies or partial results, and the bound on each rank's copies.
 *
 * The holders of a version form a binomial tree under its owner, in the order in which they came to
 * need it. So n of them have it after log2(n) steps, and the owner sends it log2(n) times. */
#include "mpi/tasks/ranks.h"

/* A copy that takes less than its handle is left in place for the next version. An object's size
 * is known only where it is. */
enum { LEAST_COUNTED_BYTES = 512, LEAST_OBJECT_BYTES = 4096 };

struct hd_handle *hd_handle_new(hd_error *e, hd_data *data, uint64_t identity)
{
    struct hd_handle *handle = data->attachment = hd_allocate(e, 0, sizeof *handle);
    if (!handle)
        return NULL;
    const hd_view *view = &data->view;
    const uint64_t traits[] = {identity,   data->kind, view->type,
                               view->rows, view->cols, view->layers};
    for (size_t i = 0; i < HD_COUNT(traits); i++)
        handle->print = hd_mix(handle->print, traits[i]);
    handle->data = data;
    handle->is_token = data->kind == HD_TOKEN;
    handle->weight = data->class && data->bytes < LEAST_OBJECT_BYTES ? LEAST_OBJECT_BYTES
                     : data->bytes < LEAST_COUNTED_BYTES             ? 0
                                                                     : data->bytes;
    return handle;
}

/* Holders */

struct hd_holder *hd_holder_find(const struct hd_handle *handle, int rank)
{
    for (uint32_t i = handle->count; i--;)
        if (handle->holders[i].rank == rank)
            return &handle->holders[i];
    return NULL;
}

static int parent_of(const struct hd_handle *handle, uint32_t holder)
{
    uint32_t node = holder + 1, parent = node - (1u << (31 - __builtin_clz(node)));
    return parent ? handle->holders[parent - 1].rank : handle->owner;
}

static struct hd_holder *add_holder(hd_error *e, struct hd_ranks *ranks, struct hd_handle *handle,
                                    int rank)
{
    if (handle->count == handle->room) {
        uint32_t room = 2 * handle->room + 1;
        struct hd_holder *more = reallocarray(handle->holders, room, sizeof *more);
        if (!more) {
            hd_fail(e, HD_ERR_MEMORY, "out of memory for the list of the data's copies");
            return NULL;
        }
        handle->holders = more;
        handle->room = room;
    }
    if (!handle->count && handle->reducing)
        LIST_INSERT_HEAD(&ranks->reducing, handle, in_list);
    else if (!handle->count)
        LIST_INSERT_HEAD(&ranks->copied, handle, in_list);
    handle->holders[handle->count] = (struct hd_holder){rank, NULL};
    return &handle->holders[handle->count++];
}

static void free_if_unneeded(struct hd_handle *handle)
{
    if (handle->data || handle->count)
        return;
    free(handle->holders);
    free(handle);
}

/* Memory of this rank's that is not free yet */

static void pay_first_debt(struct hd_ranks *ranks)
{
    struct hd_debt *debt = STAILQ_FIRST(&ranks->debts);
    STAILQ_REMOVE_HEAD(&ranks->debts, next);
    ranks->owed -= debt->bytes;
    free(debt);
}

static void owe(hd_error *e, struct hd_ranks *ranks, hd_ticket ticket, size_t bytes)
{
    struct hd_debt *debt = ticket.serial ? hd_allocate(e, 0, sizeof *debt) : NULL;
    if (!debt)
        return;
    *debt = (struct hd_debt){.ticket = ticket, .bytes = bytes};
    STAILQ_INSERT_TAIL(&ranks->debts, debt, next);
    ranks->owed += bytes;
}

/* A receipt waits for nothing else, and would otherwise run ahead of the evictions before it. */
static void await_room(hd_error *e, struct hd_ranks *ranks)
{
    uint64_t held = ranks->caches[ranks->rank].bytes;
    for (struct hd_debt *debt; (debt = STAILQ_FIRST(&ranks->debts)); pay_first_debt(ranks)) {
        if (hd_ticket_ended(debt->ticket))
            continue;
        if (held + ranks->owed <= ranks->most_bytes)
            break;
        ranks->gate = hd_inside->join(e, ranks->runtime, ranks->gate, debt->ticket);
    }
    _Atomic uint64_t *peak = &ranks->runtime->counters[HD_PEAK_CACHE_BYTES];
    if (held + ranks->owed > hd_peek(peak))
        hd_poke(peak, held + ranks->owed);
}

/* Copies */

static void drop(hd_error *e, struct hd_ranks *ranks, struct hd_handle *handle,
                 struct hd_holder *holder)
{
    struct hd_copy *copy = holder->copy;
    if (copy) {
        struct hd_cache *cache = &ranks->caches[holder->rank];
        TAILQ_REMOVE(&cache->copies, copy, by_age);
        cache->bytes -= handle->weight;
        cache->count--;
        /* Emptying an acquired copy would make a wait need the yield. */
        if (holder->rank == ranks->rank && !(handle->data && handle->data->holds))
            owe(e, ranks, handle->data ? hd_inside->empty(e, handle->data) : copy->freed,
                handle->weight);
        free(copy);
    }
    *holder = handle->holders[--handle->count];
    if (!handle->count)
        LIST_REMOVE(handle, in_list);
}

/* What the submission at hand uses stays, even beyond the bound. */
static void admit(hd_error *e, struct hd_ranks *ranks, struct hd_handle *handle, int rank)
{
    struct hd_cache *cache = &ranks->caches[rank];
    for (struct hd_copy *oldest = TAILQ_FIRST(&cache->copies), *next;
         oldest && handle->weight &&
         (cache->bytes + handle->weight > ranks->most_bytes || cache->count >= ranks->most_copies);
         oldest = next) {
        next = TAILQ_NEXT(oldest, by_age);
        struct hd_handle *victim = oldest->handle;
        if (victim->stamp == ranks->stamp)
            continue;
        if (rank == ranks->rank && victim->data)
            ranks->runtime->counters[HD_CACHE_EVICTIONS]++;
        drop(e, ranks, victim, hd_holder_find(victim, rank));
        free_if_unneeded(victim);
    }
    struct hd_holder *holder = add_holder(e, ranks, handle, rank);
    if (!holder || !handle->weight || !(holder->copy = hd_allocate(e, 0, sizeof *holder->copy)))
        return;
    holder->copy->handle = handle;
    TAILQ_INSERT_TAIL(&cache->copies, holder->copy, by_age);
    cache->bytes += handle->weight;
    cache->count++;
    if (rank == ranks->rank)
        await_room(e, ranks);
}

void hd_copy_provide(hd_error *e, struct hd_ranks *ranks, struct hd_handle *handle, int rank,
                     bool filled, int priority)
{
    if (rank == handle->owner)
        return;
    const struct hd_holder *holder = hd_holder_find(handle, rank);
    if (holder) {
        if (holder->copy) {
            TAILQ_REMOVE(&ranks->caches[rank].copies, holder->copy, by_age);
            TAILQ_INSERT_TAIL(&ranks->caches[rank].copies, holder->copy, by_age);
        }
        return;
    }
    struct hd_route route = {parent_of(handle, handle->count), rank, priority,
                             .data = handle->data};
    admit(e, ranks, handle, rank);
    if (!filled)
        return;
    if (route.from == ranks->rank)
        hd_inside->check(e, handle->data, HD_READ);
    else if (handle->weight)
        route.after = ranks->gate;
    hd_transfer_add(e, ranks, &route);
}

void hd_copies_drop(hd_error *e, struct hd_ranks *ranks, struct hd_handle *handle, int kept)
{
    for (uint32_t i = handle->count; i--;) {
        int rank = handle->holders[i].rank;
        if (rank == kept)
            continue;
        if (handle->is_token) /* which exists to make a writer wait for the readers */
            hd_transfer_add(e, ranks,
                            &(struct hd_route){rank, handle->owner, .data = handle->data});
        drop(e, ranks, handle, &handle->holders[i]);
    }
}

void hd_handle_move(hd_error *e, struct hd_ranks *ranks, struct hd_handle *handle, int owner)
{
    int old = handle->owner;
    if (handle->count || owner != old)
        hd_history_add(ranks, handle->print + (uint64_t)owner);
    hd_partials_close(e, ranks, handle, 0);
    struct hd_holder *holder = handle->is_token ? NULL : hd_holder_find(handle, owner);
    if (holder && holder->copy) { /* it leaves the cache, and keeps its memory */
        TAILQ_REMOVE(&ranks->caches[owner].copies, holder->copy, by_age);
        ranks->caches[owner].bytes -= handle->weight;
        ranks->caches[owner].count--;
        free(holder->copy);
        holder->copy = NULL;
    }
    bool has_contents = holder || owner == old;
    hd_copies_drop(e, ranks, handle, old);
    if (!has_contents && old == ranks->rank) /* the new owner cannot know that it has none */
        hd_inside->seed(e, handle->data);
    if (!has_contents)
        hd_transfer_add(e, ranks, &(struct hd_route){old, owner, .data = handle->data});
    if (owner != old && old == ranks->rank && handle->weight)
        hd_inside->empty(e, handle->data);
    handle->owner = owner;
}

void hd_handle_forget(hd_data *data)
{
    struct hd_ranks *ranks = data->runtime->ranks;
    struct hd_handle *handle = data->attachment;
    const struct hd_holder *own = hd_holder_find(handle, ranks->rank);
    if (own && own->copy)
        own->copy->freed = hd_inside->empty(&(hd_error){0}, data);
    data->attachment = handle->data = NULL;
    if (handle->count && !handle->weight) {
        LIST_REMOVE(handle, in_list);
        handle->count = 0;
    }
    free_if_unneeded(handle);
}

void hd_caches_clear(hd_error *e, struct hd_ranks *ranks)
{
    for (struct hd_handle *handle = LIST_FIRST(&ranks->copied), *next; handle; handle = next) {
        next = LIST_NEXT(handle, in_list);
        while (handle->count)
            drop(e, ranks, handle, &handle->holders[handle->count - 1]);
        free_if_unneeded(handle);
    }
    while (!STAILQ_EMPTY(&ranks->debts))
        pay_first_debt(ranks);
    ranks->gate = (hd_ticket){0};
}

/* Reductions. A rank that is not the owner reduces into its own copy, which starts empty. */

void hd_partials_open(hd_error *e, struct hd_ranks *ranks, struct hd_handle *handle, int rank)
{
    if (!handle->reducing)
        hd_copies_drop(e, ranks, handle, handle->owner);
    if (rank == handle->owner || hd_holder_find(handle, rank))
        return;
    bool first = !handle->reducing;
    handle->reducing = true;
    add_holder(e, ranks, handle, rank);
    if ((handle->reducing = handle->count) && first)
        hd_retain(handle->data);
    if (rank == ranks->rank)
        hd_inside->empty(e, handle->data);
}

void hd_partials_close(hd_error *e, struct hd_ranks *ranks, struct hd_handle *handle, int priority)
{
    hd_data *data = handle->data;
    if (!handle->reducing)
        return;
    while (handle->count--) {
        struct hd_route route = {handle->holders[handle->count].rank,
                                 parent_of(handle, handle->count), priority, .data = data};
        if (route.to == ranks->rank)
            route.data = hd_inside->like(e, data);
        hd_transfer_add(e, ranks, &route);
        if (route.to == ranks->rank && route.data)
            hd_inside->absorb(e, data, route.data);
        if (route.from == ranks->rank && handle->weight)
            hd_inside->empty(e, data);
    }
    handle->count = 0;
    handle->reducing = false;
    LIST_REMOVE(handle, in_list);
    hd_release(data);
}
