/* Starting and stopping a runtime, and what can be asked of it. */
#include "tasks/runtime.h"

#include <stdarg.h>

#include "base/checks.h"
#include "base/trace.h"
#include "host/support/settings.h"
#include "tasks/drivers/drivers.h"
#include "tasks/layer.h"
#include "tasks/policies/models.h"
#include "tasks/policies/scheduler.h"

enum { USUAL_LIMIT = 16384, LIMIT_PER_WORKER = 1024, MOST_LIMIT = 1 << 29 };

/* Helpers for all of the runtime */

void *hd_lines_new(hd_error *e, size_t bytes)
{
    bytes = (bytes + HD_LINE - 1) / HD_LINE * HD_LINE;
    void *memory = aligned_alloc(HD_LINE, bytes);
    if (!memory)
        hd_fail(e, HD_ERR_MEMORY, "out of memory for %zu bytes", bytes);
    return memory ? memset(memory, 0, bytes) : NULL;
}

void *hd_lingering_new(hd_error *e, const struct hd_class *class)
{
    struct hd_object *object = hd_lines_new(e, class->size);
    if (object)
        *object =
            (struct hd_object){.class = class, .references = 1, .lingers = true, .handle = object};
    return object;
}

void hd_error_prefix(hd_error *e, const char *format, ...)
{
    char rest[sizeof e->message];
    memcpy(rest, e->message, sizeof rest);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(e->message, sizeof e->message, format, arguments);
    va_end(arguments);
    hd_error_append(e, "%s", rest);
}

/* The trace, which all runtimes share */

static struct hd_trace *trace;

static void open_trace(void)
{
    trace = hd_trace_open_from_environment(HD_TRACE_TASKS);
}

__attribute__((destructor)) static void flush_trace(void)
{
    hd_trace_flush(trace);
}

/* Stopping */

static void drain(hd_runtime *runtime)
{
    while (atomic_load(&runtime->paused))
        hd_runtime_resume(runtime);
    hd_settle(&(hd_error){0}, runtime);
}

static void *stop(void *argument)
{
    hd_runtime *runtime = argument;
    if (runtime->workers) {
        drain(runtime);
        hd_workers_stop(runtime);
        hd_codelets_reap(runtime);
        hd_models_close(runtime->models);
        hd_devices_close(runtime);
        if (runtime->queues)
            runtime->scheduler->stop(runtime);
        for (unsigned i = 0; i < runtime->worker_count; i++) {
            hd_heap_free(&runtime->workers[i].inbox);
            free(runtime->workers[i].frame.scratch);
        }
    }
    if (runtime->layer)
        runtime->layer->stop(runtime);
    hd_spares_age(&runtime->spares, true);
    hd_dot_close(runtime);
    hd_trace_flush(runtime->trace);
    hd_slots_free(&runtime->slots);
    free(runtime->workers);
    free(runtime->draft);
    free(runtime->predecessors);
    free(runtime);
    return NULL;
}

void hd_runtime_drop(hd_runtime *runtime)
{
    if (--runtime->users)
        return;
    pthread_t thread; /* for a worker, which cannot join itself */
    if (!hd_worker_in(runtime))
        stop(runtime);
    else if (hd_thread_create(&thread, "heddle-stop", NULL, stop, runtime))
        pthread_detach(thread);
}

/* Codelets and data may go on using it, but the caller expects a wait. */
static void destroy(void *object)
{
    hd_runtime *runtime = object;
    if (runtime->layer)
        runtime->layer->leave(runtime);
    if (runtime->users > 1 && !hd_worker_in(runtime))
        drain(runtime);
    hd_runtime_drop(runtime);
}

static const struct hd_class runtime_class = {"runtime", sizeof(hd_runtime), destroy};

/* Starting */

enum {
    WORKERS,
    DEVICES,
    DEVICE_MEMORY,
    COPIES,
    POLICY,
    MODELS,
    PENDING,
    BRIEF,
    BIND,
    GRAPH,
    CACHE,
    KEYS
};

/* 0 if the setting is not given. */
static uint64_t read_number(hd_error *e, const struct hd_setting *setting, uint64_t most,
                            bool of_bytes)
{
    if (e->code || !*setting->text)
        return 0;
    uint64_t number;
    const char *end = hd_whole_read(setting->text, of_bytes, most, &number);
    if (!end || *end || !number)
        hd_fail(e, HD_ERR_SETTING,
                "the %s of a runtime cannot be '%s'; it is a number from 1 to %llu%s", setting->key,
                setting->text, (unsigned long long)most,
                of_bytes ? ", which may end in k, M, G or T" : "");
    return e->code ? 0 : number;
}

static void make_workers(hd_error *e, hd_runtime *runtime, unsigned cpus, unsigned devices)
{
    runtime->workers =
        e->code ? NULL : hd_lines_new(e, (cpus + devices) * sizeof *runtime->workers);
    if (!runtime->workers)
        return;
    runtime->cpu_count = cpus;
    runtime->worker_count = cpus + devices;
    for (unsigned i = 0; i < runtime->worker_count; i++) {
        struct hd_worker *worker = &runtime->workers[i];
        worker->runtime = runtime;
        worker->index = i;
        worker->place = i < cpus ? 0 : i - cpus + 1;
        worker->frame.worker = worker;
    }
}

static void start(hd_error *e, hd_runtime *runtime, const struct hd_setting *keys,
                  const hd_policy *policy, void *state, const struct hd_topology *share)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    struct hd_topology topology;
    struct hd_device_list devices = {0};
    if (!hd_topology_read(&topology))
        hd_fail(e, HD_ERR_SETTING, "HEDDLE_THREADS must be a number from 1 to %d", HD_MAX_THREADS);
    if (share)
        topology = *share;
    if (policy && keys[POLICY].choice)
        hd_fail(e, HD_ERR_SETTING, "a runtime with the caller's policy takes no policy=");
    unsigned cpus = (unsigned)read_number(e, &keys[WORKERS], HD_MAX_THREADS, false);
    uint64_t memory = read_number(e, &keys[DEVICE_MEMORY], INT64_MAX, true);
    uint64_t limit = read_number(e, &keys[PENDING], MOST_LIMIT, false);
    hd_devices_select(e, keys[DEVICES].text, &devices);
    unsigned drivers = (unsigned)devices.count;
    cpus = cpus ?: topology.threads > drivers ? topology.threads - drivers : 1;
    runtime->limit = runtime->check_at =
        limit ?: USUAL_LIMIT + LIMIT_PER_WORKER * (uint64_t)(cpus - 1);
    runtime->runs_brief = !keys[BRIEF].choice && !policy;
    runtime->checks = hd_checks_asked() & HD_CHECK_MEMORY;
    runtime->scheduler = policy ? &hd_users_policy
                         : keys[POLICY].choice == 2 || (!keys[POLICY].choice && drivers)
                             ? &hd_earliest_finish
                             : &hd_stealing;
    pthread_once(&once, open_trace);
    runtime->trace = trace;

    make_workers(e, runtime, cpus, drivers);
    hd_devices_open(e, runtime, &devices, memory, keys[COPIES].choice);
    if (!e->code && runtime->scheduler != &hd_stealing)
        runtime->models = hd_models_open(e, runtime, keys[MODELS].text);
    if (!e->code)
        runtime->queues = runtime->scheduler->start(e, runtime);
    if (!e->code && policy)
        hd_users_policy_set(runtime, policy, state);
    if (*keys[GRAPH].text)
        hd_dot_open(e, runtime, keys[GRAPH].text);
    hd_workers_start(e, runtime, keys[BIND].choice ? &topology.allowed : NULL);
}

static hd_runtime *make(hd_error *e, const char *settings, const hd_policy *policy, void *state,
                        const struct hd_topology *share, uint64_t *cache)
{
    struct hd_setting keys[KEYS] = {
        [WORKERS] = {.key = "workers"},
        [DEVICES] = {.key = "devices"},
        [DEVICE_MEMORY] = {.key = "device_memory"},
        [COPIES] = {.key = "copies", .choices = "auto|staged|direct|blocking"},
        [POLICY] = {.key = "policy", .choices = "auto|steal|finish"},
        [MODELS] = {.key = "models"},
        [PENDING] = {.key = "pending"},
        [BRIEF] = {.key = "brief", .choices = "inline|queue"},
        [BIND] = {.key = "bind", .choices = "off|on"},
        [GRAPH] = {.key = "graph"},
        [CACHE] = {.key = "cache"},
    };
    hd_runtime *runtime = hd_settings_parse(e, "a runtime", settings, share ? KEYS : CACHE, keys)
                              ? hd_lingering_new(e, &runtime_class)
                              : NULL;
    if (!runtime)
        return NULL;
    runtime->users = 1;
    runtime->epoch = 1;
    TAILQ_INIT(&runtime->spares.list);
    runtime->deputy_ticking = true;
    hd_submit_lock_init(&runtime->submit, &hd_this_worker);
    if (share)
        *cache = read_number(e, &keys[CACHE], INT64_MAX, true) ?: *cache;
    start(e, runtime, keys, policy, state, share);
    return hd_object_publish(e, runtime);
}

hd_runtime *hd_runtime_new(hd_error *e, const char *settings)
{
    return make(e, settings, NULL, NULL, NULL, NULL);
}

hd_runtime *hd_runtime_on_share(hd_error *e, const char *settings, const struct hd_topology *share,
                                uint64_t *cache)
{
    return make(e, settings, NULL, NULL, share, cache);
}

hd_runtime *hd_runtime_from_policy(hd_error *e, const char *settings, const hd_policy *policy,
                                   void *state)
{
    if (hd_given(e, policy, "policy") && (!policy->push || !policy->pop))
        hd_fail(e, HD_ERR_ARGUMENT, "a policy needs `push` and `pop`");
    return make(e, settings, policy, state, NULL, NULL);
}

/* Questions */

size_t hd_runtime_worker_count(const hd_runtime *runtime)
{
    return runtime ? runtime->worker_count : 0;
}

size_t hd_runtime_cpu_count(const hd_runtime *runtime)
{
    return runtime ? runtime->cpu_count : 0;
}

static hd_queue *queue_of(const hd_runtime *runtime, size_t worker)
{
    return worker < hd_runtime_worker_count(runtime) ? runtime->workers[worker].queue : NULL;
}

hd_device *hd_runtime_device(const hd_runtime *runtime, size_t worker)
{
    return hd_queue_device(queue_of(runtime, worker));
}

hd_context *hd_runtime_context(const hd_runtime *runtime, size_t worker)
{
    return hd_queue_context(queue_of(runtime, worker));
}

bool hd_inside_task(void)
{
    return hd_this_worker;
}

const char *hd_runtime_counter_name(size_t index)
{
    static const char *const names[HD_COUNTERS] = {
        [HD_TASKS] = "tasks",
        [HD_TASKS_FAILED] = "tasks_failed",
        [HD_TASKS_SKIPPED] = "tasks_skipped",
        [HD_TASKS_ON_DEVICES] = "tasks_on_devices",
        [HD_BYTES_TO_DEVICES] = "bytes_to_devices",
        [HD_BYTES_FROM_DEVICES] = "bytes_from_devices",
        [HD_BYTES_BETWEEN_DEVICES] = "bytes_between_devices",
        [HD_ALLOCATIONS] = "allocations",
        [HD_REUSES] = "reused_allocations",
        [HD_EVICTIONS] = "evictions",
        [HD_PEAK_DEVICE_BYTES] = "peak_device_bytes",
        [HD_MESSAGES_TO_RANKS] = "messages_to_ranks",
        [HD_BYTES_TO_RANKS] = "bytes_to_ranks",
        [HD_MESSAGES_FROM_RANKS] = "messages_from_ranks",
        [HD_BYTES_FROM_RANKS] = "bytes_from_ranks",
        [HD_CACHE_EVICTIONS] = "cache_evictions",
        [HD_PEAK_CACHE_BYTES] = "peak_cache_bytes",
    };
    return index < HD_COUNTERS ? names[index] : NULL;
}

uint64_t hd_runtime_counter(hd_error *e, const hd_runtime *runtime, const char *name)
{
    if (!hd_given(e, runtime, "runtime") || !hd_given(e, name, "counter's name"))
        return 0;
    for (size_t i = 0; i < HD_COUNTERS; i++)
        if (!strcmp(name, hd_runtime_counter_name(i)))
            return hd_peek(i == HD_TASKS ? &runtime->users_tasks : &runtime->counters[i]);
    hd_fail(e, HD_ERR_NOT_FOUND, "there is no counter '%s'; the choices are", name);
    for (size_t i = 0; i < HD_COUNTERS; i++)
        hd_error_append(e, "%s %s", i ? "," : "", hd_runtime_counter_name(i));
    return 0;
}
