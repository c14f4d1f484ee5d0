/* Reads devices=, and opens and closes the devices. Those of one platform share a context, so that
 * they can copy to one another and a kernel is built once for all of them. */
#include "base/debug.h"
#include "base/trace.h"
#include "tasks/drivers/node.h"

/* Choosing */

/* Removes the word wherever it stands, and returns whether it did. */
static bool strip(char *text, const char *word)
{
    bool found = false;
    for (char *at; (at = strcasestr(text, word)); found = true)
        memmove(at, at + strlen(word), strlen(at + strlen(word)) + 1);
    return found;
}

/* All devices of one platform that match the first alternative which any matches. */
static bool add_matches(hd_error *e, char *selector, bool discrete, struct hd_device_list *list)
{
    hd_device *found[HD_MOST_DEVICES];
    size_t count = 0;
    for (char *alternative; !count && (alternative = strsep(&selector, ","));)
        count = *alternative ? hd_device_select(e, alternative, HD_MOST_DEVICES, found) : 0;
    for (size_t i = 0; i < count && i < HD_MOST_DEVICES; i++) {
        hd_platform *platform = hd_device_platform(found[i]);
        if (platform != hd_device_platform(found[0]))
            continue;
        if (hd_platform_is_heddle(platform) && !discrete)
            list->shared = found[i];
        else if (list->count < HD_MOST_DEVICES)
            list->discrete[list->count++] = found[i];
        else
            hd_fail(e, HD_ERR_SETTING, "a runtime has at most %d discrete devices",
                    HD_MOST_DEVICES);
    }
    return count;
}

static void add_all(hd_error *e, const char *setting, bool required, struct hd_device_list *list)
{
    char *text = hd_format(e, "%s", setting);
    for (char *rest = text, *selector; !e->code && (selector = strsep(&rest, "+"));) {
        bool discrete = strip(selector, ":discrete");
        char *copy = hd_format(e, "%s", selector);
        if (!add_matches(e, copy, discrete, list) && required && hd_device_find(e, selector))
            hd_fail(e, HD_ERR_SETTING, "devices=%s has an empty selector", setting);
        free(copy);
    }
    free(text);
}

void hd_devices_select(hd_error *e, const char *setting, struct hd_device_list *list)
{
    if (e->code || !strcmp(setting, "none"))
        return;
    if (!*setting || !strcmp(setting, "auto"))
        setting = getenv("HEDDLE_DEVICE");
    bool named = setting && *setting;
    add_all(e, named ? setting : "gpu+heddle", named, list);
}

/* Opening */

static size_t find_context(hd_error *e, hd_runtime *runtime, const struct hd_device_list *list,
                           size_t index)
{
    hd_platform *platform = hd_device_platform(list->discrete[index]);
    hd_device *members[HD_MOST_DEVICES];
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (hd_device_platform(list->discrete[i]) != platform)
            continue;
        if (i < index)
            return hd_place_worker(runtime, (unsigned)i + 1)->node->context_index;
        size_t known = 0;
        while (known < count && members[known] != list->discrete[i])
            known++;
        members[known] = list->discrete[i];
        count += known == count;
    }
    runtime->contexts[runtime->context_count] = hd_context_new(e, count, members);
    return runtime->context_count++;
}

static hd_queue *open_queue(hd_error *e, const struct hd_node *node, const char *purpose)
{
    char settings[64];
    snprintf(settings, sizeof settings, "name=worker-%u-%s", node->worker->index, purpose);
    return hd_queue_new(e, node->context, node->device, settings);
}

static void open_node(hd_error *e, struct hd_node *node, uint64_t memory, enum hd_copies copies)
{
    struct hd_worker *worker = node->worker;
    hd_device *device = node->device;
    /* The driver needs some of the memory itself. */
    uint64_t all = hd_device_number(e, device, CL_DEVICE_GLOBAL_MEM_SIZE);
    node->room = node->capacity = memory && memory < all ? memory : all - all / 16;
    node->largest = hd_device_number(e, device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    bool unified = hd_device_number(e, device, CL_DEVICE_HOST_UNIFIED_MEMORY) &&
                   !hd_platform_is_heddle(hd_device_platform(device));
    node->copies = copies ?: unified ? HD_COPIES_DIRECT : HD_COPIES_STAGED;
    node->shares_events =
        !strcmp(hd_device_kind(device), "gpu") || hd_debug_has(getenv("HEDDLE_DEBUG"), "gpu-forms");
    struct hd_topology topology;
    hd_topology_read(&topology);
    node->porters.budget = topology.threads;
    node->porters.cpus = topology.allowed;
    worker->queue = open_queue(e, node, "kernels");
    node->in.queue = open_queue(e, node, "in");
    node->out.queue = open_queue(e, node, "out");
    node->service = open_queue(e, node, "allocations");
    if (worker->runtime->trace && (node->track = hd_allocate(e, 0, sizeof *node->track)))
        snprintf(node->track->name, sizeof node->track->name, "worker %u on %.64s", worker->index,
                 hd_device_name(device));
}

void hd_devices_open(hd_error *e, hd_runtime *runtime, const struct hd_device_list *list,
                     uint64_t memory, enum hd_copies copies)
{
    if (list->shared && !e->code)
        hd_shared_open(e, runtime, list->shared);
    for (size_t i = 0; i < list->count && !e->code; i++) {
        struct hd_worker *worker = hd_place_worker(runtime, (unsigned)i + 1);
        struct hd_node *node = worker->node = hd_allocate(e, 0, sizeof *node);
        if (!node)
            return;
        node->worker = worker;
        node->device = list->discrete[i];
        node->context_index = find_context(e, runtime, list, i);
        node->context = runtime->contexts[node->context_index];
        open_node(e, node, memory, copies);
    }
}

static void close_lane(struct hd_lane *lane)
{
    hd_release(lane->queue);
    for (size_t i = 0; i < HD_PIECES; i++)
        hd_release(lane->pieces[i].staging);
}

void hd_devices_close(hd_runtime *runtime)
{
    for (unsigned i = 0; i < runtime->worker_count; i++) {
        struct hd_node *node = runtime->workers[i].node;
        hd_release(runtime->workers[i].queue);
        if (!node)
            continue;
        hd_node_drop_spares(node);
        close_lane(&node->in);
        close_lane(&node->out);
        hd_release(node->service);
        free(node->track);
        free(node);
    }
    hd_release(runtime->shared);
    for (size_t i = 0; i < runtime->context_count; i++)
        hd_release(runtime->contexts[i]);
}
