/* Codelets. Tasks do not count references to them, so one that is released stays until no task is
 * pending. */
#include "base/digest.h"
#include "tasks/graph/graph.h"

static void release_kernels(hd_runtime *runtime, hd_kernel **kernels)
{
    for (size_t i = 0; kernels && i < runtime->context_count; i++)
        hd_release(kernels[i]);
    free(kernels);
}

void hd_codelets_reap(hd_runtime *runtime)
{
    for (hd_codelet *codelet; (codelet = runtime->retired); free(codelet)) {
        runtime->retired = codelet->next_retired;
        release_kernels(runtime, codelet->kernels);
        free((void *)codelet->name);
        free(codelet->models);
    }
}

static void destroy(void *object)
{
    hd_codelet *codelet = object;
    hd_runtime *runtime = codelet->runtime;
    hd_lock_submit(runtime);
    codelet->next_retired = runtime->retired;
    runtime->retired = codelet;
    if (!hd_pending(runtime))
        hd_codelets_reap(runtime);
    hd_unlock_submit(runtime);
    hd_runtime_drop(runtime);
}

static const struct hd_class codelet_class = {"codelet", sizeof(hd_codelet), destroy};

hd_codelet *hd_codelet_new(hd_error *e, hd_runtime *runtime, const char *name)
{
    if (!hd_given(e, runtime, "runtime") || !hd_given(e, name, "codelet's name"))
        return NULL;
    hd_codelet *codelet = hd_lingering_new(e, &codelet_class);
    if (!codelet)
        return NULL;
    runtime->users++;
    codelet->runtime = runtime;
    codelet->name = hd_format(e, "%s", name);
    codelet->name_hash = hd_checksum_of((struct hd_bytes){name, strlen(name)}, 0);
    codelet->models = hd_allocate(e, hd_place_count(runtime), sizeof *codelet->models);
    return hd_object_publish(e, codelet);
}

const char *hd_codelet_name(const hd_codelet *codelet)
{
    return codelet ? codelet->name : NULL;
}

static bool may_change(hd_error *e, hd_codelet *codelet, const void *given, const char *what)
{
    if (!hd_given(e, codelet, "codelet") || !hd_given(e, given, what))
        return false;
    hd_lock_submit(codelet->runtime);
    if ((codelet->used = codelet->used && hd_pending(codelet->runtime)))
        hd_fail(e, HD_ERR_STATE,
                "codelet '%s' may have tasks pending; call hd_wait before changing it",
                codelet->name);
    hd_unlock_submit(codelet->runtime);
    if (!e->code) {
        codelet->credit = 0;
        codelet->brief = false;
        codelet->item_nanoseconds = 0;
    }
    return !e->code;
}

void hd_codelet_set_function(hd_error *e, hd_codelet *codelet, hd_task_function *function)
{
    if (may_change(e, codelet, function, "function"))
        codelet->function = function;
}

void hd_codelet_set_poll(hd_error *e, hd_codelet *codelet, hd_poll_function *poll)
{
    if (may_change(e, codelet, poll, "poll function"))
        codelet->poll = poll;
}

void hd_codelet_set_device_function(hd_error *e, hd_codelet *codelet, hd_device_function *function)
{
    if (!may_change(e, codelet, function, "device function"))
        return;
    codelet->device_function = function;
    codelet->has_kernel = false;
}

void hd_codelet_set_kernel(hd_error *e, hd_codelet *codelet, const char *source, const char *name,
                           const char *options)
{
    if (!may_change(e, codelet, source, "kernel's source") || !hd_given(e, name, "kernel's name"))
        return;
    hd_runtime *runtime = codelet->runtime;
    hd_kernel **kernels = hd_allocate(e, runtime->context_count, sizeof *kernels);
    for (size_t i = 0; !e->code && i < runtime->context_count; i++) {
        hd_program *program = hd_program_from_source(e, runtime->contexts[i], source, options);
        kernels[i] = hd_kernel_new(e, program, name);
        hd_release(program);
    }
    release_kernels(runtime, e->code ? kernels : codelet->kernels);
    if (e->code) {
        hd_error_prefix(e, "codelet '%s': ", codelet->name);
        return;
    }
    codelet->kernels = kernels;
    codelet->has_kernel = true;
    codelet->device_function = NULL;
}
