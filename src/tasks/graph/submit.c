/* hd_submit: the lock, and the choice between queueing a task and running it. */
#include "tasks/drivers/drivers.h"
#include "tasks/graph/graph.h"
#include "tasks/layer.h"
#include "tasks/policies/scheduler.h"

enum { CATCH_UP_AFTER = 256, CATCH_UP_TURNS = 128 };

hd_ticket hd_graph_add(hd_error *e, hd_runtime *runtime, const hd_submission *submission)
{
    hd_ticket ticket = {0};
    hd_task *task = e->code ? NULL : hd_graph_enter(e, runtime, submission, &ticket);
    if (task)
        hd_schedule(runtime, task, hd_worker_in(runtime));
    hd_deputy_remind(runtime);
    return ticket;
}

/* A brief task is cheapest if it is ready when it is submitted. So a submitter that has got ahead
 * of such tasks lets them finish, for as long as they keep ending briskly. */
static void catch_up(hd_runtime *runtime)
{
    for (uint64_t before = UINT64_MAX, pending;
         (pending = hd_pending(runtime)) && pending < before;) {
        before = pending;
        for (int turn = 0; turn < CATCH_UP_TURNS; turn++)
            __builtin_ia32_pause();
    }
}

static void submit(hd_error *e, hd_runtime *runtime, const hd_submission *submission)
{
    hd_codelet *codelet = submission->codelet;
    struct hd_worker *worker = hd_worker_in(runtime);
    hd_ticket ticket;
    hd_lock_submit(runtime);
    if (hd_unlikely(!codelet->used))
        codelet->used = true;
    hd_task *task = hd_graph_enter(e, runtime, submission, &ticket);
    bool brief = !worker && hd_peek(&codelet->brief), behind = false, crowded = false;
    if (!worker) {
        hd_poke(&runtime->submitted_outside, hd_peek(&runtime->submitted_outside) + 1);
        crowded = hd_peek(&runtime->submitted) >= runtime->check_at;
    }
    if (brief && !task)
        behind = ++runtime->behind % CATCH_UP_AFTER == 0;
    if (task && !(brief && hd_task_is_plain(task) && !hd_peek(&runtime->urgent) &&
                  !hd_peek(&runtime->paused) && hd_seat_take(runtime))) {
        hd_schedule(runtime, task, worker);
        task = NULL;
    }
    if (task)
        hd_slots_rewind(&runtime->slots, task);
    hd_unlock_submit(runtime);
    if (task)
        hd_seat_run(runtime, task);
    hd_deputy_remind(runtime); /* even then, as the task may have been parked */
    if (hd_unlikely(behind))
        catch_up(runtime);
    if (hd_unlikely(crowded))
        hd_throttle(runtime);
}

void hd_submit_at(hd_error *e, const char *file, int line, hd_codelet *codelet, size_t count,
                  const hd_arg *args)
{
    hd_submission submission = {codelet, args ? count : 0, args, file, line};
    if (hd_given(e, codelet, "codelet") && (!count || hd_given(e, args, "array of arguments"))) {
        hd_runtime *runtime = codelet->runtime;
        if (!hd_unlikely(runtime->layer)) {
            submit(e, runtime, &submission);
        } else if (hd_lock_ordered(e, runtime, "hd_submit")) {
            if (!codelet->used)
                codelet->used = true;
            runtime->layer->submit(e, runtime, &submission);
            hd_unlock_throttled(runtime);
        }
        if (!e->code)
            return;
    }
    for (size_t i = 0; i < submission.count; i++)
        if (args[i].kind == HD_ARG_TICKET && args[i].as.object)
            *(hd_ticket *)args[i].as.object = (hd_ticket){0};
}

void(hd_submit_array)(hd_error *e, hd_codelet *codelet, size_t count, const hd_arg *args)
{
    hd_submit_at(e, NULL, 0, codelet, count, args);
}
