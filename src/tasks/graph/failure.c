/* A failure travels with the data. A task that fails or is skipped spoils what it would have
 * written, and one that would read spoilt data is skipped. So it makes no difference whether a task
 * was submitted before the failure or after it. A wait reports it and starts a new epoch. */
#include <search.h>

#include "tasks/data/data.h"
#include "tasks/graph/graph.h"

/* How a task with a ticket ended, if badly. */
struct outcome {
    uint64_t serial;
    int code;
    bool skipped;
    char message[];
};

static int by_serial(const void *a, const void *b)
{
    uint64_t x = ((const struct outcome *)a)->serial, y = ((const struct outcome *)b)->serial;
    return (x > y) - (x < y);
}

/* These two need the lock. */

static const struct outcome *find_outcome(const struct hd_failures *failures, uint64_t serial)
{
    struct outcome **found =
        tfind(&(struct outcome){.serial = serial}, &failures->tickets, by_serial);
    return found ? *found : NULL;
}

static void keep_outcome(struct hd_failures *failures, uint64_t serial, const hd_error *e,
                         bool skipped)
{
    size_t size = strlen(e->message) + 1;
    struct outcome *outcome = malloc(sizeof *outcome + size);
    if (outcome) {
        *outcome = (struct outcome){serial, e->code, skipped};
        memcpy(outcome->message, e->message, size);
    }
    if (!outcome || !tsearch(outcome, &failures->tickets, by_serial)) {
        free(outcome);
        failures->tickets_incomplete = true;
    }
}

static bool ticket_failed(hd_runtime *runtime, uint64_t serial)
{
    pthread_mutex_lock(&runtime->failure_lock);
    bool failed = runtime->failures.tickets_incomplete || find_outcome(&runtime->failures, serial);
    pthread_mutex_unlock(&runtime->failure_lock);
    return failed;
}

void hd_ticket_report(hd_error *e, hd_runtime *runtime, uint64_t serial)
{
    const struct hd_failures *failures = &runtime->failures;
    if (!atomic_load(&runtime->failed))
        return;
    pthread_mutex_lock(&runtime->failure_lock);
    const struct outcome *outcome = find_outcome(failures, serial);
    if (outcome && outcome->skipped)
        hd_fail(e, outcome->code, "%s; the earliest failure: %s", outcome->message,
                failures->first.message);
    else if (outcome)
        hd_fail(e, outcome->code, "%s", outcome->message);
    else if (failures->tickets_incomplete)
        hd_fail(e, failures->first.code, "%s", failures->first.message);
    pthread_mutex_unlock(&runtime->failure_lock);
}

bool hd_task_is_doomed(hd_runtime *runtime, const hd_task *task)
{
    if (!atomic_load(&runtime->failed) || task->codelet->role > HD_TRANSFERS)
        return false;
    HD_EACH_USE_OF (use, task)
        if ((use->mode != HD_WRITE || use->as.data->kind == HD_TOKEN) &&
            hd_data_is_spoilt(runtime, use->as.data))
            return true;
    HD_EACH_OPTION (option, task)
        if (option->kind == HD_ARG_AFTER_TASK && ticket_failed(runtime, option->as.natural))
            return true;
    return false;
}

/* Needs the lock. */
static void record(hd_runtime *runtime, uint64_t serial, const hd_error *e)
{
    struct hd_failures *failures = &runtime->failures;
    atomic_store(&runtime->failed, true);
    if (failures->failed++ && failures->serial <= serial)
        return;
    failures->first = *e;
    failures->serial = serial;
}

static void record_task(hd_runtime *runtime, const hd_task *task, const hd_error *e, bool skipped)
{
    struct hd_failures *failures = &runtime->failures;
    uint64_t serial = hd_peek(&task->serial);
    hd_count(runtime, skipped ? HD_TASKS_SKIPPED : HD_TASKS_FAILED, 1);
    hd_error named = {0};
    if (!skipped || task->flags & HD_HAS_TICKET) {
        hd_fail(&named, e->code, "task '%s'", task->codelet->name);
        if (task->file)
            hd_error_append(&named, ", submitted at %s:%d,", task->file, task->line);
        hd_error_append(&named, skipped ? " was %s" : " failed: %s", e->message);
    }
    pthread_mutex_lock(&runtime->failure_lock);
    failures->skipped += skipped;
    if (!skipped)
        record(runtime, serial, &named);
    if (task->flags & HD_HAS_TICKET)
        keep_outcome(failures, serial, &named, skipped);
    pthread_mutex_unlock(&runtime->failure_lock);
}

/* The rank where it happened counts it and reports it. */
static void relay(hd_runtime *runtime, const hd_task *task, const hd_error *e)
{
    struct hd_failures *failures = &runtime->failures;
    pthread_mutex_lock(&runtime->failure_lock);
    atomic_store(&runtime->failed, true);
    if (!failures->first.code)
        failures->first = *e;
    if (task->flags & HD_HAS_TICKET)
        keep_outcome(failures, hd_peek(&task->serial), e, false);
    pthread_mutex_unlock(&runtime->failure_lock);
}

void hd_failure_note(hd_runtime *runtime, const hd_task *task, const hd_error *e)
{
    if (e->code && task->codelet->role == HD_TRANSFERS)
        relay(runtime, task, e);
    else if (e->code)
        record_task(runtime, task, e, task->flags & HD_SKIPPED);
    if (task->codelet->role > HD_TRANSFERS)
        return;
    unsigned epoch = hd_peek(&runtime->epoch);
    HD_EACH_USE_OF (use, task) {
        hd_data *data = use->as.data;
        if (use->mode == HD_READ || (!e->code && use->mode != HD_WRITE))
            continue;
        hd_poke(&data->spoilt, e->code ? epoch : 0);
        if (!e->code || (use->flags & HD_FIRST_WRITE && !data->is_callers))
            hd_poke(&data->lost, e->code ? epoch : 0);
    }
}

void hd_failure_of_data(hd_runtime *runtime, hd_data *data, const hd_error *e)
{
    hd_poke(&data->spoilt, hd_peek(&runtime->epoch));
    pthread_mutex_lock(&runtime->failure_lock);
    record(runtime, UINT64_MAX, e);
    pthread_mutex_unlock(&runtime->failure_lock);
}

void hd_failure_report(hd_error *e, hd_runtime *runtime, bool forget)
{
    struct hd_failures *failures = &runtime->failures;
    if (!atomic_load(&runtime->failed))
        return;
    pthread_mutex_lock(&runtime->failure_lock);
    if (!e->code && (failures->failed || !forget)) {
        *e = failures->first;
        if (forget && !runtime->layer && (failures->failed > 1 || failures->skipped))
            hd_error_append(e, " (%llu failed and %llu skipped in all)",
                            (unsigned long long)failures->failed,
                            (unsigned long long)failures->skipped);
    }
    if (forget) {
        tdestroy(failures->tickets, free);
        *failures = (struct hd_failures){0};
        runtime->epoch++;
        runtime->failed = false;
    }
    pthread_mutex_unlock(&runtime->failure_lock);
}
