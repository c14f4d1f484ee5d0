/* Sends and receives. No call here waits for another rank.
 *
 * Small contents travel in a letter, whose task ends at once, as far as the receiver has given
 * credit for such. The rest go as parcels, which stay with the sender until the receiver's task has
 * started. So a rank holds little that it has not asked for, however far ahead the others are. */
#include "mpi/tasks/traffic.h"

enum {
    CREDIT_BYTES = 128 << 10, /* for each pair of ranks */
    INCOMING_BYTES = 8 << 20, /* parcels beyond that wait their turn, by priority */
    TESTED_AT_ONCE = 32,
    LEAST_INCOMING_BYTES = INCOMING_BYTES / TESTED_AT_ONCE,
    LETTERS_AT_ONCE = 64,
};

_Static_assert(offsetof(struct hd_message, body) - offsetof(struct hd_message, header) ==
                   offsetof(struct hd_letter, body),
               "a message holds a letter");

static void never_called(hd_error *e, const hd_task *task)
{
    (void)e, (void)task;
}

const hd_codelet hd_sender = {.name = "send", .function = never_called, .role = HD_TRANSFERS};
const hd_codelet hd_receiver = {.name = "receive", .function = never_called, .role = HD_TRANSFERS};

static struct hd_message *new_message(struct hd_envelope header, int peer, size_t body_bytes)
{
    struct hd_message *m = malloc(sizeof *m + body_bytes);
    if (m)
        *m = (struct hd_message){.peer = peer, .request = MPI_REQUEST_NULL, .header = header};
    return m;
}

static void free_message(struct hd_message *m)
{
    free(m->staging);
    free(m->failure);
    free(m);
}

static bool is_cancelled(const struct hd_exchange *x, uint32_t epoch)
{
    return epoch <= x->cancelled || epoch < x->epoch;
}

/* Spoils what a receipt writes. Without memory for that, the wait still reports it. */
static void fail(struct hd_exchange *x, struct hd_message *m, const hd_error *e)
{
    hd_fault_note(x, e);
    if (!m->failure && (m->failure = malloc(sizeof *e)))
        *m->failure = *e;
    m->data = NULL;
}

static void fail_for_memory(hd_error *e, uint64_t bytes)
{
    hd_fail(e, HD_ERR_MEMORY, "out of memory for a message of %llu bytes",
            (unsigned long long)bytes);
}

static void record(struct hd_exchange *x, bool sent, int peer, uint64_t bytes, uint64_t start)
{
    hd_count(x->runtime, sent ? HD_MESSAGES_TO_RANKS : HD_MESSAGES_FROM_RANKS, 1);
    hd_count(x->runtime, sent ? HD_BYTES_TO_RANKS : HD_BYTES_FROM_RANKS, bytes);
    if (!x->track)
        return;
    char name[32];
    uint64_t now = hd_trace_now();
    snprintf(name, sizeof name, sent ? "to rank %d" : "from rank %d", peer);
    hd_trace_add(x->runtime->trace, &(struct hd_trace_record){"transfer", name, start ?: now, now,
                                                              x->track, .bytes = bytes});
}

/* Hands the task, if there is one, to the next worker that polls. */
static void finish(struct hd_exchange *x, struct hd_message *m)
{
    x->events++;
    if (!m->task) {
        free_message(m);
        return;
    }
    if (!m->is_cancelled)
        record(x, m->is_outgoing, m->peer, m->header.size, m->start);
    TAILQ_INSERT_TAIL(&x->ended, m, in_queue);
}

/* Letters */

static void post(struct hd_exchange *x, struct hd_message *letter, size_t body_bytes)
{
    int sent;
    x->balance.letters++;
    x->events++;
    letter->is_outgoing = true;
    MPI_Isend(&letter->header, (int)(sizeof letter->header + body_bytes), MPI_BYTE, letter->peer,
              HD_LETTER_TAG, x->comm, &letter->request);
    MPI_Test(&letter->request, &sent, MPI_STATUS_IGNORE);
    if (sent)
        free(letter);
    else
        TAILQ_INSERT_TAIL(&x->outgoing, letter, in_queue);
}

/* A letter with no contents, and with `e` if that is set. */
static bool post_note(struct hd_exchange *x, int peer, struct hd_envelope header, const hd_error *e)
{
    size_t size = e && e->code ? sizeof *e : 0;
    struct hd_message *letter = new_message(header, peer, size);
    if (!letter)
        return false;
    if (size)
        memcpy(letter->body, e, size);
    post(x, letter, size);
    return true;
}

static uint32_t price_of(uint64_t size)
{
    return (uint32_t)(sizeof(struct hd_message) + size);
}

static void give_credit(struct hd_exchange *x, const struct hd_message *m)
{
    struct hd_account *account = &x->accounts[m->peer];
    account->taken += price_of(m->header.size);
    if (account->taken >= CREDIT_BYTES / 2 && x->state == HD_OPEN &&
        post_note(x, m->peer, (struct hd_envelope){.kind = HD_CREDIT, .size = account->taken},
                  NULL))
        account->taken = 0;
}

/* Contents */

static void pack(const hd_data *data, uint64_t size, void *to)
{
    if (data->class)
        data->class->pack(data->class->context, data->view.data, to);
    else
        hd_inside->pack(&data->view, 0, size, to);
}

static void unpack(struct hd_exchange *x, struct hd_message *m, const void *from)
{
    const hd_data_class *class = m->data->class;
    if (!class) {
        hd_inside->unpack(&m->data->view, 0, m->header.size, from);
        return;
    }
    hd_error e = {0};
    class->unpack(&e, class->context, m->data->view.data, from, m->header.size);
    if (e.code)
        fail(x, m, &e);
}

/* Parcels. An object is staged whole, strided data piece by piece, and packed data not at all. */

static size_t piece_size(const struct hd_message *m)
{
    uint64_t left = m->header.size - m->done;
    return left < HD_PIECE_BYTES ? left : HD_PIECE_BYTES;
}

static size_t staging_size(const struct hd_message *m)
{
    return !m->data                               ? 0
           : m->data->class                       ? m->header.size + 1
           : hd_inside->is_packed(&m->data->view) ? 0
                                                  : piece_size(m);
}

static char *piece_address(const struct hd_exchange *x, struct hd_message *m)
{
    if (!m->data)
        return m->is_outgoing ? m->body : x->bin;
    if (m->staging)
        return m->staging + (m->data->class ? m->done : 0);
    return m->done ? (char *)m->data->view.data + m->done : m->data->view.data;
}

static bool is_strided(const struct hd_message *m)
{
    return m->data && m->staging && !m->data->class;
}

/* A synchronous send, so that a tag is free again only once the receiver has matched it. */
static void move_piece(struct hd_exchange *x, struct hd_message *m)
{
    char *address = piece_address(x, m);
    int size = (int)piece_size(m);
    if (!m->is_outgoing) {
        MPI_Irecv(address, size, MPI_BYTE, m->peer, m->header.tag, x->comm, &m->request);
        TAILQ_INSERT_TAIL(&x->incoming, m, in_queue);
        return;
    }
    if (m->done && is_strided(m))
        hd_inside->pack(&m->data->view, m->done, (size_t)size, address);
    MPI_Issend(address, size, MPI_BYTE, m->peer, m->header.tag, x->comm, &m->request);
    TAILQ_INSERT_TAIL(&x->outgoing, m, in_queue);
}

static uint64_t load_of(const struct hd_message *m)
{
    return m->header.size > LEAST_INCOMING_BYTES ? m->header.size : LEAST_INCOMING_BYTES;
}

static void end_piece(struct hd_exchange *x, struct hd_message *m)
{
    if (!m->is_outgoing && is_strided(m))
        hd_inside->unpack(&m->data->view, m->done, piece_size(m), m->staging);
    if ((m->done += piece_size(m)) < m->header.size) {
        move_piece(x, m);
        return;
    }
    if (m->is_outgoing) {
        x->balance.parcels--;
        x->free_tags[x->free_tag_count++] = m->header.tag;
    } else {
        x->balance.parcels++;
        x->incoming_bytes -= load_of(m);
        if (!m->data)
            x->bin_is_taken = false;
        else if (m->data->class)
            unpack(x, m, m->staging);
    }
    finish(x, m);
}

static void ask_for_parcels(struct hd_exchange *x)
{
    for (struct hd_message *m;
         x->incoming_bytes < INCOMING_BYTES && (m = TAILQ_FIRST(&x->wanted));) {
        size_t size = staging_size(m);
        if (size && !(m->staging = malloc(size))) {
            hd_error e = {0};
            fail_for_memory(&e, size);
            fail(x, m, &e);
        }
        if (!m->data && x->bin_is_taken)
            return;
        x->bin_is_taken |= !m->data;
        x->incoming_bytes += load_of(m);
        m->start = x->track ? hd_trace_now() : 0;
        TAILQ_REMOVE(&x->wanted, m, in_queue);
        move_piece(x, m);
    }
}

/* Looks at the first few, and puts those that have not ended last. */
static void test_some(struct hd_exchange *x, struct hd_messages *queue)
{
    struct hd_message *tested[TESTED_AT_ONCE];
    MPI_Request requests[TESTED_AT_ONCE];
    MPI_Status statuses[TESTED_AT_ONCE];
    int count = 0, ended, indices[TESTED_AT_ONCE];
    for (; count < TESTED_AT_ONCE && (tested[count] = TAILQ_FIRST(queue)); count++) {
        requests[count] = tested[count]->request;
        TAILQ_REMOVE(queue, tested[count], in_queue);
    }
    if (count)
        MPI_Testsome(count, requests, &ended, indices, statuses);
    for (int i = 0; i < count; i++)
        if (requests[i] != MPI_REQUEST_NULL)
            TAILQ_INSERT_TAIL(queue, tested[i], in_queue);
        else if (tested[i]->is_outgoing && !tested[i]->task)
            free(tested[i]);
        else
            end_piece(x, tested[i]);
}

/* Matching. The table holds whichever of a letter and its task has come first. */

static struct hd_message **bucket_of(const struct hd_exchange *x, uint64_t key)
{
    return &x->buckets[key & (x->bucket_count - 1)];
}

static void link_in(struct hd_exchange *x, struct hd_message *m)
{
    m->in_bucket = *bucket_of(x, m->header.key);
    *bucket_of(x, m->header.key) = m;
}

/* Without memory the chains only get longer. */
static void keep_unmatched(struct hd_exchange *x, struct hd_message *m)
{
    struct hd_message **old = x->buckets, **larger;
    size_t count = x->bucket_count;
    if (++x->unmatched > count && (larger = calloc(2 * count, sizeof *larger))) {
        x->buckets = larger;
        x->bucket_count *= 2;
        for (size_t i = 0; i < count; i++)
            for (struct hd_message *moved; (moved = old[i]); link_in(x, moved))
                old[i] = moved->in_bucket;
        free(old);
    }
    link_in(x, m);
}

static struct hd_message *take_match(struct hd_exchange *x, const struct hd_message *m)
{
    for (struct hd_message **link = bucket_of(x, m->header.key), *other; (other = *link);
         link = &other->in_bucket)
        if (other->header.key == m->header.key && other->header.epoch == m->header.epoch &&
            other->peer == m->peer && other->has_arrived != m->has_arrived) {
            *link = other->in_bucket;
            x->unmatched--;
            return other;
        }
    return NULL;
}

static int priority_of(const struct hd_message *m)
{
    return m->task ? m->task->priority : 0;
}

/* Takes the contents for the letter's task, or for nobody. */
static void accept(struct hd_exchange *x, struct hd_message *m)
{
    if (m->header.is_bare)
        m->data = NULL;
    if (m->header.tag == HD_LETTER_TAG) {
        if (m->data)
            unpack(x, m, m->body);
        give_credit(x, m);
        finish(x, m);
        return;
    }
    struct hd_message *before = TAILQ_LAST(&x->wanted, hd_messages);
    while (before && priority_of(before) < priority_of(m))
        before = TAILQ_PREV(before, hd_messages, in_queue);
    if (before)
        TAILQ_INSERT_AFTER(&x->wanted, before, m, in_queue);
    else
        TAILQ_INSERT_HEAD(&x->wanted, m, in_queue);
}

static void give_up(struct hd_exchange *x, struct hd_message *m)
{
    m->is_cancelled = true;
    if (m->has_arrived)
        accept(x, m);
    else
        finish(x, m);
}

static void match(struct hd_exchange *x, struct hd_message *m)
{
    struct hd_message *other;
    if (is_cancelled(x, m->header.epoch)) {
        give_up(x, m);
    } else if (!(other = take_match(x, m))) {
        keep_unmatched(x, m);
    } else {
        struct hd_message *letter = m->has_arrived ? m : other, *place = m->has_arrived ? other : m;
        letter->task = place->task;
        letter->data = place->data;
        letter->failure = place->failure;
        free(place);
        accept(x, letter);
    }
}

void hd_messages_cancel(struct hd_exchange *x, uint32_t epoch, const hd_error *cause)
{
    if (epoch <= x->cancelled)
        return;
    x->cancelled = epoch;
    x->cause = *cause;
    for (size_t i = 0; i < x->bucket_count; i++)
        for (struct hd_message **link = &x->buckets[i], *m; (m = *link);)
            if (m->header.epoch > epoch) {
                link = &m->in_bucket;
            } else {
                *link = m->in_bucket;
                x->unmatched--;
                give_up(x, m);
            }
    /* A parcel cannot be called back, so its receiver is told to throw it away. */
    for (struct hd_message *m = TAILQ_FIRST(&x->outgoing); m; m = TAILQ_NEXT(m, in_queue))
        if (m->task && m->header.epoch <= epoch)
            post_note(x, m->peer, (struct hd_envelope){.kind = HD_CANCEL, .epoch = m->header.epoch},
                      cause);
}

/* Returns false if it must be tried again, for lack of memory. */
static bool read_letter(struct hd_exchange *x)
{
    const struct hd_envelope *header = &x->inbox.header;
    size_t body_bytes = (size_t)x->inbox_size - sizeof *header;
    if (header->kind == HD_CREDIT) {
        x->accounts[x->inbox_peer].lent -= (uint32_t)header->size;
    } else if (header->kind == HD_CANCEL) {
        hd_error cause;
        hd_messages_cancel(x, header->epoch, memcpy(&cause, x->inbox.body, sizeof cause));
    } else {
        struct hd_message *m = new_message(*header, x->inbox_peer, body_bytes);
        if (!m)
            return false;
        memcpy(m->body, x->inbox.body, body_bytes);
        m->has_arrived = true;
        match(x, m);
    }
    x->inbox_size = 0;
    x->balance.letters--;
    x->events++;
    return true;
}

static bool has_letter(struct hd_exchange *x)
{
    MPI_Status status;
    int arrived;
    if (x->inbox_size)
        return true;
    if (x->inbox_request == MPI_REQUEST_NULL)
        MPI_Irecv(&x->inbox, sizeof x->inbox, MPI_BYTE, MPI_ANY_SOURCE, HD_LETTER_TAG, x->comm,
                  &x->inbox_request);
    MPI_Test(&x->inbox_request, &arrived, &status);
    if (arrived) {
        x->inbox_peer = status.MPI_SOURCE;
        MPI_Get_count(&status, MPI_BYTE, &x->inbox_size);
    }
    return arrived;
}

void hd_messages_pump(struct hd_exchange *x)
{
    for (int i = 0; i < LETTERS_AT_ONCE && has_letter(x) && read_letter(x); i++)
        if (!i && !TAILQ_EMPTY(&x->ended) && !hd_messages_are_moving(x))
            return; /* a lone value must not wait for another look */
    ask_for_parcels(x);
    test_some(x, &x->incoming);
    test_some(x, &x->outgoing);
}

void hd_messages_close(struct hd_exchange *x)
{
    if (x->inbox_request == MPI_REQUEST_NULL)
        return;
    MPI_Cancel(&x->inbox_request);
    MPI_Wait(&x->inbox_request, MPI_STATUS_IGNORE);
}

/* Starting */

static int take_tag(hd_error *e, struct hd_exchange *x)
{
    if (x->free_tag_count)
        return x->free_tags[--x->free_tag_count];
    if (x->tag_count == x->most_tags) {
        hd_fail(e, HD_ERR_UNSUPPORTED, "this MPI has tags for only %d transfers; lower `pending`",
                x->most_tags);
        return HD_LETTER_TAG;
    }
    if (!(x->tag_count & (x->tag_count - 1))) {
        int *more = reallocarray(x->free_tags, 2 * (size_t)x->tag_count + 1, sizeof *more);
        if (!more) {
            hd_fail(e, HD_ERR_MEMORY, "out of memory for a message's tag");
            return HD_LETTER_TAG;
        }
        x->free_tags = more;
    }
    return ++x->tag_count;
}

static void warn_of_loss(struct hd_exchange *x)
{
    if (x->state != HD_OPEN && !x->has_warned)
        fprintf(stderr, "heddle: rank %d cancels transfers, as no hd_wait came before its end\n",
                x->rank);
    x->has_warned |= x->state != HD_OPEN;
}

/* Packs it with no lock held. Contents that fit a letter are in the body. */
static struct hd_message *wrap(hd_error *e, struct hd_envelope header, int peer, hd_data *data)
{
    if (data)
        header.size =
            data->class ? data->class->size(data->class->context, data->view.data) : data->bytes;
    bool fits = header.size <= sizeof((struct hd_letter *)NULL)->body;
    struct hd_message *m = new_message(header, peer, fits ? header.size : 0);
    if (m && !fits)
        m->data = data;
    size_t staged = m ? staging_size(m) : 0;
    if (!m || (staged && !(m->staging = malloc(staged)))) {
        fail_for_memory(e, staged ?: header.size);
        free(m);
        return NULL;
    }
    if (header.size && (fits || staged))
        pack(data, fits ? header.size : staged, fits ? m->body : m->staging);
    return m;
}

/* Returns whether its task has ended. */
static bool dispatch(hd_error *e, struct hd_exchange *x, struct hd_message *m, hd_task *task,
                     const hd_error *doom)
{
    struct hd_account *account = &x->accounts[m->peer];
    uint64_t size = m->header.size;
    if (!m->data && !doom->code && account->lent + price_of(size) <= CREDIT_BYTES) {
        account->lent += price_of(size);
        int peer = m->peer;
        post(x, m, size);
        record(x, true, peer, size, 0);
        return true;
    }
    if ((m->header.tag = take_tag(e, x)) && !post_note(x, m->peer, m->header, doom)) {
        x->free_tags[x->free_tag_count++] = m->header.tag;
        fail_for_memory(e, sizeof m->header);
    }
    if (e->code) {
        hd_fault_note(x, e);
        free_message(m);
        return true;
    }
    m->task = task;
    m->is_outgoing = true;
    m->start = x->track ? hd_trace_now() : 0;
    move_piece(x, m);
    return false;
}

/* Tells the receiver of a failure too, so that what depends on it is skipped there. */
static bool start_sending(hd_error *e, struct hd_exchange *x, hd_task *task,
                          struct hd_envelope header, int peer, hd_data *data)
{
    hd_error doom;
    doom.code = 0;
    bool is_broken = e->code;
    if (hd_unlikely(is_broken || hd_peek(&x->runtime->failed))) {
        hd_exchange_confess(x, e);
        hd_inside->blame(e, x->runtime, task);
        hd_error_locate(&doom, e, x->rank);
        hd_error_clear(e);
        header.is_spoilt = doom.code;
        header.is_bare =
            is_broken || (doom.code && task->operands[HD_TRANSFER_DROPS_SPOILT].as.integer);
    }
    struct hd_message *m = wrap(e, header, peer, header.is_bare ? NULL : data);
    bool ended = true;
    pthread_mutex_lock(&x->lock);
    if (!m) {
        hd_fault_note(x, e);
    } else if (is_cancelled(x, header.epoch)) {
        warn_of_loss(x);
        free_message(m);
    } else {
        ended = dispatch(e, x, m, task, &doom);
    }
    x->parked += !ended;
    if (x->dozes && hd_messages_are_moving(x))
        hd_clerk_call(x);
    pthread_mutex_unlock(&x->lock);
    return ended;
}

static bool start_receiving(hd_error *e, struct hd_exchange *x, hd_task *task,
                            struct hd_envelope header, int peer, hd_data *data)
{
    struct hd_message *m = new_message(header, peer, 0);
    if (!m) {
        fail_for_memory(e, sizeof *m);
        hd_exchange_confess(x, e);
        return true;
    }
    m->task = task;
    m->data = data;
    pthread_mutex_lock(&x->lock);
    if (e->code) {
        fail(x, m, e);
        hd_error_clear(e);
    }
    x->parked++;
    match(x, m);
    if (x->dozes)
        hd_clerk_call(x);
    pthread_mutex_unlock(&x->lock);
    return false;
}

bool hd_exchange_start(hd_error *e, struct hd_exchange *x, hd_task *task)
{
    const struct hd_operand *operands = task->operands;
    struct hd_envelope header = {.key = operands[HD_TRANSFER_KEY].as.natural,
                                 .epoch = (uint32_t)operands[HD_TRANSFER_EPOCH].as.natural};
    return (task->codelet == &hd_sender ? start_sending : start_receiving)(
        e, x, task, header, (int)operands[HD_TRANSFER_PEER].as.integer,
        task->count > HD_TRANSFER_DATA ? operands[HD_TRANSFER_DATA].as.data : NULL);
}

/* Ending */

bool hd_exchange_poll(struct hd_exchange *x, struct hd_worker *worker)
{
    bool any = false;
    for (bool more = pthread_mutex_trylock(&x->lock) == 0; more; any = true) {
        if (!any)
            hd_exchange_pump(x);
        struct hd_message *m = TAILQ_FIRST(&x->ended);
        if (!m) {
            pthread_mutex_unlock(&x->lock);
            break;
        }
        TAILQ_REMOVE(&x->ended, m, in_queue);
        x->parked--;
        if (m->is_cancelled) {
            worker->error = x->cause;
            warn_of_loss(x);
        } else if (m->failure) {
            worker->error = *m->failure;
        } else if (m->header.is_spoilt && !m->is_outgoing) {
            memcpy(&worker->error, m->body, sizeof worker->error);
        }
        more = !TAILQ_EMPTY(&x->ended);
        pthread_mutex_unlock(&x->lock);
        hd_inside->end(worker, m->task);
        free_message(m);
        if (more)
            pthread_mutex_lock(&x->lock);
    }
    return any;
}
