/* Finds the platforms: Heddle's own beside this library, and the others through the loader. */
#include <dlfcn.h>

#include "base/location.h"
#include "host/context.h"

#include <CL/cl_ext.h>

static hd_platform **platforms;
static size_t platform_count;
static char own_path[PATH_MAX];
static _Atomic(cl_platform_id) own_handle;

static void destroy(void *object)
{
    hd_platform *platform = object;
    hd_answers_free(platform->answers);
    for (size_t i = 0; i < platform->device_count; i++)
        hd_object_destroy(platform->devices[i]);
    free(platform->devices);
}

static const struct hd_class platform_class = {"platform", sizeof(hd_platform), destroy};

const cl_icd_dispatch *hd_platform_calls(const hd_platform *platform)
{
    static const cl_icd_dispatch loader = {.clGetPlatformInfo = clGetPlatformInfo,
                                           .clGetDeviceIDs = clGetDeviceIDs,
                                           .clCreateContext = clCreateContext,
                                           .clGetExtensionFunctionAddressForPlatform =
                                               clGetExtensionFunctionAddressForPlatform};
    cl_platform_id handle = hd_handle(platform);
    return handle == own_handle ? *(const cl_icd_dispatch **)handle : &loader;
}

/* A driver's own trouble must not hide the other drivers, so only a lack of memory is an error. */
static void describe(hd_error *outer, hd_platform *platform)
{
    hd_error e = {0};
    platform->name = hd_platform_text(&e, platform, CL_PLATFORM_NAME) ?: "";
    platform->is_heddle = !strcmp(platform->name, "Heddle");
    if (!hd_lacks_memory(&e))
        hd_error_clear(&e);
    cl_uint count = 0;
    __typeof__(clGetDeviceIDs) *list = hd_platform_calls(platform)->clGetDeviceIDs;
    cl_int status = list(hd_handle(platform), CL_DEVICE_TYPE_ALL, 0, NULL, &count);
    cl_device_id *handles = hd_allocate(&e, count, sizeof *handles);
    platform->devices = hd_allocate(&e, count, sizeof *platform->devices);
    if (!status && count && !e.code)
        status = list(hd_handle(platform), CL_DEVICE_TYPE_ALL, count, handles, NULL);
    for (cl_uint i = 0; !status && !e.code && i < count; i++)
        if ((platform->devices[i] = hd_device_new(&e, platform, NULL, handles[i])))
            platform->device_count++;
    platform->status = status == CL_DEVICE_NOT_FOUND ? 0 : status ?: e.code;
    free(handles);
    if (hd_lacks_memory(&e))
        *outer = e;
}

hd_platform *hd_platform_wrap(hd_error *e, cl_platform_id handle)
{
    /* Devices point to their platform, so no second one may be made and then dropped. */
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (!hd_given(e, handle, "cl_platform_id"))
        return NULL;
    pthread_mutex_lock(&lock);
    hd_platform *platform = hd_object_find(&platform_class, handle);
    if (!platform && (platform = hd_object_new(e, &platform_class, NULL))) {
        platform->object.handle = handle;
        platform->object.immortal = true;
        describe(e, platform);
        platform = hd_object_publish(e, platform);
    }
    pthread_mutex_unlock(&lock);
    return platform;
}

__attribute__((constructor)) static void locate_own(void)
{
    hd_path_beside(own_path, "libheddle-opencl.so.0");
}

/* The loader dispatches calls on this handle even if it has never heard of the library. */
static void load_own(void)
{
    void *library = *own_path ? dlopen(own_path, RTLD_NOW) : NULL;
    clIcdGetPlatformIDsKHR_fn get =
        library ? (clIcdGetPlatformIDsKHR_fn)dlsym(library, "clIcdGetPlatformIDsKHR") : NULL;
    cl_platform_id handle;
    if (get && get(1, &handle, NULL) == CL_SUCCESS)
        own_handle = handle;
}

hd_platform *hd_own_platform(hd_error *e)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_own);
    return own_handle ? hd_platform_wrap(e, own_handle) : NULL;
}

static void list_platforms(hd_error *e)
{
    cl_uint count = 0;
    cl_int status = clGetPlatformIDs(0, NULL, &count);
    hd_error_check(e, status == CL_PLATFORM_NOT_FOUND_KHR ? 0 : status, "clGetPlatformIDs");
    cl_platform_id *handles = hd_allocate(e, count, sizeof *handles);
    platforms = hd_allocate(e, count, sizeof *platforms);
    if (!e->code && count)
        hd_error_check(e, clGetPlatformIDs(count, handles, NULL), "clGetPlatformIDs");
    hd_platform *own = hd_own_platform(e);
    if (own)
        platforms[platform_count++] = own;
    for (cl_uint i = 0; !e->code && i < count; i++) {
        hd_platform *platform = hd_platform_wrap(e, handles[i]);
        size_t at = 0;
        while (at < platform_count && platforms[at] != platform)
            at++;
        if (at == platform_count)
            platforms[platform_count++] = platform;
    }
    free(handles);
    if (!e->code)
        return;
    free(platforms);
    platforms = NULL;
    platform_count = 0;
}

size_t hd_platform_count(hd_error *e)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    if (!platforms && !e->code)
        list_platforms(e);
    pthread_mutex_unlock(&lock);
    return e->code ? 0 : platform_count;
}

hd_platform *hd_platform_at(hd_error *e, size_t index)
{
    size_t count = hd_platform_count(e);
    if (index >= count)
        hd_fail(e, HD_ERR_NOT_FOUND, "there is no platform %zu, as there are %zu", index, count);
    return e->code ? NULL : platforms[index];
}

size_t hd_platform_device_count(hd_error *e, const hd_platform *platform)
{
    if (hd_given(e, platform, "platform") && !hd_error_check(e, platform->status, "clGetDeviceIDs"))
        hd_error_append(e, " on the platform '%s'", platform->name);
    return e->code ? 0 : platform->device_count;
}

hd_device *hd_platform_device(hd_error *e, const hd_platform *platform, size_t index)
{
    size_t count = hd_platform_device_count(e, platform);
    if (!e->code && index >= count)
        hd_fail(e, HD_ERR_NOT_FOUND, "the platform '%s' has no device %zu, as it has %zu",
                platform->name, index, count);
    return e->code ? NULL : platform->devices[index];
}

cl_platform_id hd_platform_handle(const hd_platform *platform)
{
    return hd_handle(platform);
}

const char *hd_platform_name(const hd_platform *platform)
{
    return platform ? platform->name : NULL;
}

bool hd_platform_is_heddle(const hd_platform *platform)
{
    return platform && platform->is_heddle;
}
