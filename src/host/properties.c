/* Asks platforms and devices about themselves, once. */
#include <ctype.h>
#include <inttypes.h>

#include "base/text.h"
#include "host/context.h"

enum shape { NUMBER, TEXT, NUMBERS, VERSIONS };

static const struct property {
    const char *name;
    cl_device_info what;
    enum shape shape;
} properties[] = {
#define PROPERTY(what, shape) {#what, what, shape},
#include "host/property_table.h"
};

static const struct property *find(cl_device_info what)
{
    for (size_t i = 0; i < HD_COUNT(properties); i++)
        if (properties[i].what == what)
            return &properties[i];
    return NULL;
}

/* Narrower numbers are followed by zeros. */
static uint64_t number_at(const struct hd_answer *answer, size_t offset)
{
    uint64_t number;
    memcpy(&number, answer->bytes + offset, sizeof number);
    return number;
}

static char *as_text(const struct hd_answer *answer, enum shape shape)
{
    char *text = NULL;
    size_t size, step = shape == VERSIONS ? sizeof(cl_name_version) : sizeof(uint64_t);
    FILE *out = hd_text_open(&text, &size);
    if (!out)
        return NULL;
    if (shape == TEXT)
        fputs(answer->bytes + strspn(answer->bytes, " "), out);
    for (size_t at = 0; shape != TEXT && at < answer->size; at += step) {
        const cl_name_version *item = (const cl_name_version *)(answer->bytes + at);
        if (shape == VERSIONS)
            fprintf(out, "%s:%u.%u ", item->name, CL_VERSION_MAJOR(item->version),
                    CL_VERSION_MINOR(item->version));
        else
            fprintf(out, "%" PRIu64 " ", number_at(answer, at));
    }
    fclose(out);
    while (text && size && isspace((unsigned char)text[size - 1]))
        text[--size] = '\0';
    return text;
}

void hd_answers_free(struct hd_answer *answers)
{
    for (struct hd_answer *next; answers; answers = next) {
        next = answers->next;
        free(answers->bytes);
        free(answers->text);
        free(answers);
    }
}

/* Asks the device if there is one, and else the platform. */
static const struct hd_answer *ask(hd_error *e, hd_platform *platform, hd_device *device,
                                   cl_uint what)
{
    _Atomic(struct hd_answer *) *list = device ? &device->answers : &platform->answers;
    for (const struct hd_answer *known = *list; known; known = known->next)
        if (known->what == what)
            return known;
    struct hd_answer *answer = hd_allocate(e, 0, sizeof *answer);
    if (!answer)
        return NULL;
    const struct property *property = device ? find(what) : NULL;
    cl_int status =
        device
            ? HD_QUERY(answer->bytes, answer->size, clGetDeviceInfo, hd_handle(device), what)
            : HD_QUERY(answer->bytes, answer->size, hd_platform_calls(platform)->clGetPlatformInfo,
                       hd_handle(platform), what);
    if (!status && !(answer->text = as_text(answer, property ? property->shape : TEXT)))
        status = CL_OUT_OF_HOST_MEMORY;
    if (!hd_error_check(e, status, device ? "clGetDeviceInfo" : "clGetPlatformInfo")) {
        hd_error_append(e, " for %s 0x%x", property ? property->name : "property", what);
        hd_answers_free(answer);
        return NULL;
    }
    answer->what = what;
    answer->next = *list;
    while (!atomic_compare_exchange_weak(list, &answer->next, answer))
        continue;
    return answer;
}

static const struct hd_answer *ask_as(hd_error *e, hd_device *device, cl_uint what,
                                      enum shape shape)
{
    static const char *const readers[] = {"number", "text", "numbers", "describe"};
    const struct property *property = find(what);
    if (property && property->shape != shape)
        hd_fail(e, HD_ERR_TYPE, "%s is read by hd_device_%s, not by hd_device_%s", property->name,
                readers[property->shape], readers[shape]);
    return hd_given(e, device, "device") ? ask(e, NULL, device, what) : NULL;
}

const char *hd_platform_text(hd_error *e, hd_platform *platform, cl_platform_info what)
{
    const struct hd_answer *answer =
        hd_given(e, platform, "platform") ? ask(e, platform, NULL, what) : NULL;
    return answer ? answer->text : NULL;
}

uint64_t hd_device_number(hd_error *e, hd_device *device, cl_device_info what)
{
    const struct hd_answer *answer = ask_as(e, device, what, NUMBER);
    if (answer && answer->size > sizeof(uint64_t))
        hd_fail(e, HD_ERR_TYPE, "property 0x%x has %zu bytes, and is no number", what,
                answer->size);
    return e->code ? 0 : number_at(answer, 0);
}

const char *hd_device_text(hd_error *e, hd_device *device, cl_device_info what)
{
    const struct hd_answer *answer = ask_as(e, device, what, TEXT);
    return answer ? answer->text : NULL;
}

const uint64_t *hd_device_numbers(hd_error *e, hd_device *device, cl_device_info what,
                                  size_t *count)
{
    const struct hd_answer *answer = ask_as(e, device, what, NUMBERS);
    if (count)
        *count = answer ? answer->size / sizeof(uint64_t) : 0;
    return answer ? (const uint64_t *)answer->bytes : NULL;
}

const char *hd_device_describe(hd_error *e, hd_device *device, cl_device_info what)
{
    const struct property *property = find(what);
    if (!property)
        hd_fail(e, HD_ERR_NOT_FOUND, "0x%x is no standard property of a device", what);
    const struct hd_answer *answer = property ? ask_as(e, device, what, property->shape) : NULL;
    return answer ? answer->text : NULL;
}

cl_device_info hd_device_property(hd_error *e, const char *name)
{
    if (!hd_given(e, name, "property's name"))
        return 0;
    for (size_t i = 0; i < HD_COUNT(properties); i++) {
        const char *full = properties[i].name;
        if (!strcasecmp(name, full) ||
            !strcasecmp(name, full + (strncmp(full, "CL_DEVICE_", 10) ? 3 : 10)))
            return properties[i].what;
    }
    hd_fail(e, HD_ERR_NOT_FOUND,
            "a device has no property '%s'; the names are OpenCL's, such as max_compute_units",
            name);
    return 0;
}

const char *hd_device_property_name(size_t index)
{
    return index < HD_COUNT(properties) ? properties[index].name : NULL;
}
