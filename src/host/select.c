/* Chooses devices by a selector or by the caller's filter. */
#include "host/context.h"

struct candidate {
    hd_device *device;
    size_t platform, index, number;
    bool taken;
};

/* Unless `own` is NULL, its devices are the only ones. */
static struct candidate *list_all(hd_error *e, hd_platform *own, size_t *count)
{
    size_t platforms = own ? 1 : hd_platform_count(e);
    struct candidate *all = NULL;
    *count = 0;
    for (size_t p = 0; p < platforms; p++) {
        hd_platform *platform = own ?: hd_platform_at(e, p);
        struct candidate *more =
            reallocarray(all, *count + platform->device_count + 1, sizeof *all);
        if (!more) {
            hd_fail(e, HD_ERR_MEMORY, "out of memory for the list of devices");
            break;
        }
        all = more;
        for (size_t d = 0; d < platform->device_count; d++, ++*count)
            all[*count] = (struct candidate){platform->devices[d], p, d, *count, false};
    }
    return all;
}

/* Memory of its own counts for more than any speed. */
static double merit(hd_device *device)
{
    hd_error e = {0};
    if (!(device->type & CL_DEVICE_TYPE_GPU))
        return -1;
    return (double)hd_device_number(&e, device, CL_DEVICE_MAX_COMPUTE_UNITS) *
               (double)hd_device_number(&e, device, CL_DEVICE_MAX_CLOCK_FREQUENCY) +
           (hd_device_number(&e, device, CL_DEVICE_HOST_UNIFIED_MEMORY) ? 0 : 1e12);
}

static int best_first(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    double x = merit(a->device), y = merit(b->device);
    return (x < y) - (x > y) ?: (a->number > b->number) - (a->number < b->number);
}

static bool word_holds(const char *word, const struct candidate *candidate)
{
    static const char *const kinds[] = {"gpu", "cpu", "accelerator", "custom"};
    hd_device *device = candidate->device;
    for (size_t i = 0; i < HD_COUNT(kinds); i++)
        if (!strcasecmp(word, kinds[i]))
            return !strcmp(kinds[i], hd_device_kind(device));
    if (!strcasecmp(word, "all"))
        return true;
    /* Short numbers are positions; longer ones, such as 4090, are parts of names. */
    if (!word[strspn(word, "0123456789:")] && (strchr(word, ':') || strlen(word) < 3)) {
        char place[48], number[24];
        snprintf(place, sizeof place, "%zu:%zu", candidate->platform, candidate->index);
        snprintf(number, sizeof number, "%zu", candidate->number);
        return !strcmp(word, place) || !strcmp(word, number);
    }
    hd_error e = {0};
    const char *texts[] = {device->name, device->platform->name,
                           hd_platform_text(&e, device->platform, CL_PLATFORM_VENDOR),
                           hd_device_text(&e, device, CL_DEVICE_VENDOR)};
    for (size_t i = 0; i < HD_COUNT(texts); i++)
        if (texts[i] && strcasestr(texts[i], word))
            return true;
    return false;
}

static bool alternative_holds(hd_error *e, const char *alternative,
                              const struct candidate *candidate)
{
    char *words = hd_format(e, "%s", alternative), *rest = NULL;
    char *word = words ? strtok_r(words, " \t", &rest) : NULL;
    bool holds = word;
    for (; word && holds; word = strtok_r(NULL, " \t", &rest))
        holds = word_holds(word, candidate);
    free(words);
    return holds;
}

static const char *or_default(const char *selector)
{
    if (!selector || !*selector)
        selector = getenv("HEDDLE_DEVICE");
    return selector && *selector ? selector : "gpu,heddle";
}

size_t hd_device_select(hd_error *e, const char *selector, size_t room, hd_device **devices)
{
    if (e->code || (room && !hd_given(e, devices, "array of devices")))
        return 0;
    selector = or_default(selector);
    size_t count, found = 0;
    struct candidate *all =
        list_all(e, strcasecmp(selector, "heddle") ? NULL : hd_own_platform(e), &count);
    if (count)
        qsort(all, count, sizeof *all, best_first);
    char *text = hd_format(e, "%s", selector);
    for (char *rest = text, *alternative; (alternative = strsep(&rest, ","));)
        for (size_t i = 0; i < count; i++)
            if (!all[i].taken && (all[i].taken = alternative_holds(e, alternative, &all[i])) &&
                found++ < room)
                devices[found - 1] = all[i].device;
    free(text);
    free(all);
    return e->code ? 0 : found;
}

size_t hd_device_filter(hd_error *e, bool (*accept)(hd_device *device, void *data), void *data,
                        size_t room, hd_device **devices)
{
    if (!hd_given(e, accept, "filter") || (room && !hd_given(e, devices, "array of devices")))
        return 0;
    size_t count, found = 0;
    struct candidate *all = list_all(e, NULL, &count);
    for (size_t i = 0; i < count; i++)
        if (accept(all[i].device, data) && found++ < room)
            devices[found - 1] = all[i].device;
    free(all);
    return e->code ? 0 : found;
}

hd_device *hd_device_find(hd_error *e, const char *selector)
{
    hd_device *device = NULL;
    if (hd_device_select(e, selector, 1, &device) || e->code)
        return e->code ? NULL : device;
    size_t count;
    struct candidate *all = list_all(e, NULL, &count);
    hd_fail(e, HD_ERR_NOT_FOUND, "no OpenCL device matches '%s'; %s", or_default(selector),
            count ? "the choices are"
                  : "there is none, and no libheddle-opencl.so.0 beside libheddle");
    for (size_t i = 0; i < count; i++)
        hd_error_append(e, "%s %zu:%zu (%s, %s, %s)", i ? "," : "", all[i].platform, all[i].index,
                        hd_device_kind(all[i].device), all[i].device->platform->name,
                        all[i].device->name);
    free(all);
    return NULL;
}
