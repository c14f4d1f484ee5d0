/* Devices and sub-devices. */
#include "host/context.h"
#include "host/support/settings.h"

static void destroy(void *object)
{
    hd_device *device = object;
    hd_answers_free(device->answers);
    if (device->parent)
        clReleaseDevice(hd_handle(device));
    hd_release(device->parent);
}

static const struct hd_class device_class = {"device", sizeof(hd_device), destroy};

/* From "OpenCL 1.2 ..." or "OpenCL C 1.2 ...". */
static unsigned version_in(const char *text)
{
    char *end;
    const char *digits = text ? strpbrk(text, "0123456789") : NULL;
    unsigned major = digits ? strtoul(digits, &end, 10) : 0;
    return digits && *end == '.' ? major * 100 + strtoul(end + 1, NULL, 10) * 10 : 0;
}

hd_device *hd_device_new(hd_error *e, hd_platform *platform, hd_device *parent, cl_device_id handle)
{
    hd_device *device = hd_object_new(e, &device_class, NULL);
    if (!device)
        return NULL;
    if (parent)
        clRetainDevice(handle);
    device->object.handle = handle;
    device->object.immortal = !parent;
    device->platform = platform;
    device->parent = hd_retain(parent);
    device->name = hd_device_text(e, device, CL_DEVICE_NAME);
    device->type = hd_device_number(e, device, CL_DEVICE_TYPE);
    hd_error ignored = {0};
    device->version = version_in(hd_device_text(&ignored, device, CL_DEVICE_VERSION));
    device->c_version = version_in(hd_device_text(&ignored, device, CL_DEVICE_OPENCL_C_VERSION));
    const char *all = device->version >= 300
                          ? hd_device_describe(&ignored, device, CL_DEVICE_OPENCL_C_ALL_VERSIONS)
                          : NULL;
    for (; all && (all = strchr(all, ':')); all++)
        if (version_in(all) > device->c_version)
            device->c_version = version_in(all);
    if (hd_lacks_memory(&ignored))
        hd_fail(e, ignored.code, "%s", ignored.message);
    return hd_object_publish(e, device);
}

hd_device *hd_device_wrap(hd_error *e, cl_device_id handle)
{
    cl_platform_id raw_platform = NULL;
    cl_device_id raw_parent = NULL;
    if (hd_given(e, handle, "cl_device_id"))
        hd_error_check(
            e,
            clGetDeviceInfo(handle, CL_DEVICE_PLATFORM, sizeof raw_platform, &raw_platform, NULL),
            "clGetDeviceInfo");
    hd_platform *platform = hd_platform_wrap(e, raw_platform);
    hd_device *device = platform ? hd_object_find(&device_class, handle) : NULL;
    if (device || !platform)
        return device;
    clGetDeviceInfo(handle, CL_DEVICE_PARENT_DEVICE, sizeof raw_parent, &raw_parent, NULL);
    hd_device *parent = raw_parent ? hd_device_wrap(e, raw_parent) : NULL;
    device = hd_device_new(e, platform, parent, handle);
    hd_release(parent);
    return device;
}

enum { MOST_PROPERTIES = 132 }; /* more than a setting's text can ask for */

static void read_split(hd_error *e, const char *text, cl_device_partition_property *list)
{
    struct hd_setting keys[] = {
        {.key = "units"}, {.key = "counts"}, {.key = "domain", .choices = "numa|l4|l3|l2|l1|next"}};
    if (!hd_settings_parse(e, "a split", text, HD_COUNT(keys), keys))
        return;
    if (!!*keys[0].text + !!*keys[1].text + !!*keys[2].text != 1) {
        hd_fail(e, HD_ERR_SETTING, "a split takes exactly one of units=, counts= and domain=");
    } else if (*keys[2].text) {
        list[0] = CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN;
        list[1] = CL_DEVICE_AFFINITY_DOMAIN_NUMA << keys[2].choice;
    } else {
        bool equally = *keys[0].text;
        *list = equally ? CL_DEVICE_PARTITION_EQUALLY : CL_DEVICE_PARTITION_BY_COUNTS;
        char *at = keys[!equally].text;
        *++list = strtol(at, &at, 10);
        while (*list > 0 && !equally && *at == ',')
            *++list = strtol(at + 1, &at, 10);
        if (*list <= 0 || *at)
            hd_fail(e, HD_ERR_SETTING, "'%s' must give positive numbers of compute units", text);
    }
}

size_t hd_device_split(hd_error *e, hd_device *device, const char *settings, size_t room,
                       hd_device **parts)
{
    cl_device_partition_property list[MOST_PROPERTIES] = {0};
    cl_uint count = 0;
    read_split(e, settings, list);
    if (!hd_given(e, device, "device") || (room && !hd_given(e, parts, "array of parts")))
        return 0;
    if (hd_device_number(e, device, CL_DEVICE_PARTITION_MAX_SUB_DEVICES) < 2)
        hd_fail(e, HD_ERR_UNSUPPORTED, "'%s' cannot be split by %s, or in any other way",
                device->name, settings);
    if (e->code)
        return 0;
    if (!hd_error_check(e, clCreateSubDevices(hd_handle(device), list, 0, NULL, &count),
                        "clCreateSubDevices")) {
        hd_error_append(e, ": '%s' cannot be split by %s", device->name, settings);
        return 0;
    }
    cl_device_id *handles = hd_allocate(e, count, sizeof *handles);
    if (!handles ||
        !hd_error_check(e, clCreateSubDevices(hd_handle(device), list, count, handles, NULL),
                        "clCreateSubDevices"))
        count = 0;
    for (cl_uint i = 0; i < count; i++) {
        if (i < room)
            parts[i] = hd_device_new(e, device->platform, device, handles[i]);
        clReleaseDevice(handles[i]);
    }
    for (size_t i = 0; e->code && i < count && i < room; i++) {
        hd_release(parts[i]);
        parts[i] = NULL;
    }
    free(handles);
    return e->code ? 0 : count;
}

bool hd_device_has_extension(const hd_device *device, const char *name)
{
    const char *all = hd_device_text(&(hd_error){0}, (hd_device *)device, CL_DEVICE_EXTENSIONS);
    size_t length = name ? strlen(name) : 0;
    for (const char *at = all; length && at && (at = strstr(at, name)); at++)
        if ((at == all || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

const char *hd_device_kind(const hd_device *device)
{
    return !device                                     ? NULL
           : device->type & CL_DEVICE_TYPE_GPU         ? "gpu"
           : device->type & CL_DEVICE_TYPE_CPU         ? "cpu"
           : device->type & CL_DEVICE_TYPE_ACCELERATOR ? "accelerator"
                                                       : "custom";
}

cl_device_id hd_device_handle(const hd_device *device)
{
    return hd_handle(device);
}

hd_platform *hd_device_platform(const hd_device *device)
{
    return device ? device->platform : NULL;
}

hd_device *hd_device_parent(const hd_device *device)
{
    return device ? device->parent : NULL;
}

const char *hd_device_name(const hd_device *device)
{
    return device ? device->name : NULL;
}

unsigned hd_device_version(const hd_device *device)
{
    return device ? device->version : 0;
}

unsigned hd_device_c_version(const hd_device *device)
{
    return device ? device->c_version : 0;
}
