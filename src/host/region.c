/* Shared virtual memory and staging memory. OpenCL does not keep either alive for the commands
 * that use it, so each is a region that outlives its object until those commands have ended. */
#include "host/memory.h"
#include "host/support/settings.h"

struct hd_region {
    struct hd_region *next;
    struct hd_memory *memory; /* NULL once released */
    char *address;
    size_t bytes;
    cl_command_queue queue; /* retained; NULL if the memory is borrowed */
    cl_context context;     /* which the queue keeps alive */
    cl_mem pinned;          /* of staging memory */
    cl_event *uses;
    size_t use_count, room;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards the lists and every region */
static struct hd_region *live;
static _Atomic(struct hd_region *) released;

static void forget_ended(struct hd_region *region)
{
    size_t kept = 0;
    for (size_t i = 0; i < region->use_count; i++) {
        cl_int status = CL_COMPLETE;
        clGetEventInfo(region->uses[i], CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status,
                       NULL);
        if (status > CL_COMPLETE)
            region->uses[kept++] = region->uses[i];
        else
            clReleaseEvent(region->uses[i]);
    }
    region->use_count = kept;
}

static void free_memory(const struct hd_region *region)
{
    if (region->pinned) {
        if (region->address &&
            !clEnqueueUnmapMemObject(region->queue, region->pinned, region->address, 0, NULL, NULL))
            clFinish(region->queue);
        clReleaseMemObject(region->pinned);
    } else if (region->queue && region->address) {
        clSVMFree(region->context, region->address);
    }
}

static void free_region(struct hd_region *region)
{
    free_memory(region);
    if (region->queue)
        clReleaseCommandQueue(region->queue);
    free(region->uses);
    free(region);
}

void hd_regions_sweep(void)
{
    if (!released)
        return;
    pthread_mutex_lock(&lock);
    struct hd_region *busy = NULL, *idle = NULL, *next;
    for (struct hd_region *region = released; region; region = next) {
        forget_ended(region);
        struct hd_region **list = region->use_count ? &busy : &idle;
        next = region->next;
        region->next = *list;
        *list = region;
    }
    released = busy;
    pthread_mutex_unlock(&lock);
    for (; idle; idle = next) {
        next = idle->next;
        free_region(idle);
    }
}

static void destroy(void *object)
{
    struct hd_region *region = ((struct hd_memory *)object)->region, **link = &live;
    if (!region)
        return;
    pthread_mutex_lock(&lock);
    while (*link != region)
        link = &(*link)->next;
    *link = region->next;
    region->memory = NULL;
    region->next = released;
    released = region;
    pthread_mutex_unlock(&lock);
    hd_regions_sweep();
}

const struct hd_class hd_svm_class = {"block of SVM", sizeof(hd_svm), destroy};
const struct hd_class hd_staging_class = {"block of staging memory", sizeof(hd_staging), destroy};

static struct hd_region *holding(const void *address)
{
    struct hd_region *region = live;
    while (region && (uintptr_t)address - (uintptr_t)region->address >= region->bytes)
        region = region->next;
    return region;
}

struct hd_memory *hd_svm_holding(const hd_context *context, const void *address)
{
    pthread_mutex_lock(&lock);
    struct hd_region *region = holding(address);
    struct hd_memory *svm = region && !region->pinned && region->memory->object.context == context
                                ? region->memory
                                : NULL;
    pthread_mutex_unlock(&lock);
    return svm;
}

static bool note(struct hd_region *region, cl_event event)
{
    if (region->use_count == region->room) {
        forget_ended(region);
        size_t room = 2 * region->use_count + 8;
        cl_event *uses = reallocarray(region->uses, room, sizeof *uses);
        if (!uses)
            return false;
        region->uses = uses;
        region->room = room;
    }
    clRetainEvent(region->uses[region->use_count++] = event);
    return true;
}

void hd_regions_note(size_t count, const hd_arg *args, cl_event event)
{
    bool noted = true;
    pthread_mutex_lock(&lock);
    for (const hd_arg *arg = args; arg < args + count; arg++) {
        const struct hd_memory *memory =
            arg->kind == HD_ARG_REACHES ? arg->as.object : hd_arg_memory(arg);
        struct hd_region *region = memory                        ? memory->region
                                   : arg->kind == HD_ARG_POINTER ? holding(arg->as.pointer)
                                                                 : NULL;
        noted &= !region || note(region, event);
    }
    pthread_mutex_unlock(&lock);
    if (!noted) /* out of memory, so end the use now */
        clWaitForEvents(1, &event);
}

/* Lists a copy of `made` as a new object, or else frees what it holds. */
static void *publish(hd_error *e, const struct hd_class *class, hd_context *context, hd_type type,
                     size_t count, const struct hd_region *made)
{
    struct hd_region *region = hd_allocate(e, 0, sizeof *region);
    struct hd_memory *memory = region ? hd_object_new(e, class, context) : NULL;
    if (!memory) {
        free_memory(made);
        free(region);
        return NULL;
    }
    *region = *made;
    if (region->queue)
        clRetainCommandQueue(region->queue);
    memory->object.handle = region->address;
    memory->type = type;
    memory->count = count;
    memory->element = hd_type_size(type);
    memory->region = region;
    region->memory = memory;
    pthread_mutex_lock(&lock);
    region->next = live;
    live = region;
    pthread_mutex_unlock(&lock);
    return hd_object_publish(e, memory);
}

static void require_svm(hd_error *e, hd_context *context, cl_device_svm_capabilities needed)
{
    for (size_t i = 0; !e->code && i < context->device_count; i++) {
        hd_device *device = context->devices[i];
        if (device->version < 200 ||
            !(hd_device_number(e, device, CL_DEVICE_SVM_CAPABILITIES) & needed))
            hd_fail(e, HD_ERR_UNSUPPORTED,
                    "'%s' has no shared virtual memory of this grain; use a buffer", device->name);
    }
}

hd_svm *hd_svm_new(hd_error *e, hd_context *context, hd_type type, size_t count,
                   const char *settings)
{
    static const cl_device_svm_capabilities needs[] = {
        CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, CL_DEVICE_SVM_FINE_GRAIN_BUFFER, CL_DEVICE_SVM_ATOMICS};
    static const cl_svm_mem_flags flags[] = {0, CL_MEM_SVM_FINE_GRAIN_BUFFER,
                                             CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS};
    struct hd_setting grain = {.key = "grain", .choices = "coarse|fine|atomic"};
    struct hd_region region = {.bytes = hd_memory_bytes(e, context, type, count),
                               .context = hd_handle(context)};
    if (hd_settings_parse(e, "SVM", settings, 1, &grain))
        require_svm(e, context, needs[grain.choice]);
    if (!(region.queue = hd_context_service(e, context)))
        return NULL;
    region.address =
        clSVMAlloc(region.context, CL_MEM_READ_WRITE | flags[grain.choice], region.bytes, 0);
    if (!region.address)
        hd_fail(e, CL_MEM_OBJECT_ALLOCATION_FAILURE,
                "the device has no memory for %zu bytes of SVM", region.bytes);
    else
        hd_error_check(e,
                       clEnqueueSVMMemFill(region.queue, region.address, &(char){0}, 1,
                                           region.bytes, 0, NULL, NULL)
                           ?: clFinish(region.queue),
                       "zeroing new SVM");
    return publish(e, &hd_svm_class, context, type, count, &region);
}

hd_svm *hd_svm_wrap(hd_error *e, hd_context *context, void *pointer, hd_type type, size_t count)
{
    struct hd_region region = {.address = pointer,
                               .bytes = hd_memory_bytes(e, context, type, count)};
    if (hd_given(e, pointer, "SVM pointer"))
        require_svm(e, context, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER);
    hd_svm *svm = e->code ? NULL : publish(e, &hd_svm_class, context, type, count, &region);
    if (!svm || (svm->memory.type == type && svm->memory.count == count))
        return svm;
    hd_fail(e, HD_ERR_TYPE, "the pointer is already SVM of %zu x %s", svm->memory.count,
            hd_type_name(svm->memory.type));
    hd_release(svm);
    return NULL;
}

hd_staging *hd_staging_new(hd_error *e, hd_context *context, hd_type type, size_t count)
{
    struct hd_region region = {.bytes = hd_memory_bytes(e, context, type, count)};
    if (!(region.queue = hd_context_service(e, context)))
        return NULL;
    cl_int status;
    region.pinned =
        clCreateBuffer(hd_handle(context), CL_MEM_ALLOC_HOST_PTR, region.bytes, NULL, &status);
    if (!status)
        region.address =
            clEnqueueMapBuffer(region.queue, region.pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                               region.bytes, 0, NULL, NULL, &status);
    if (hd_error_check(e, status, "allocating staging memory") && region.address)
        memset(region.address, 0, region.bytes);
    return publish(e, &hd_staging_class, context, type, count, &region);
}

void *hd_svm_handle(const hd_svm *svm)
{
    return hd_handle(svm);
}

hd_type hd_svm_type(const hd_svm *svm)
{
    return svm ? svm->memory.type : HD_BYTES;
}

size_t hd_svm_count(const hd_svm *svm)
{
    return svm ? svm->memory.count : 0;
}

void *hd_staging_data(const hd_staging *staging)
{
    return hd_handle(staging);
}

hd_type hd_staging_type(const hd_staging *staging)
{
    return staging ? staging->memory.type : HD_BYTES;
}

size_t hd_staging_count(const hd_staging *staging)
{
    return staging ? staging->memory.count : 0;
}
