/* A module's life: reading its description, sharing it between programs, and freeing it. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "device/programs/internal.h"
#include "device/programs/messages.h"

enum { BUCKETS = 256 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct hd_module *shared[BUCKETS];

void hd_modules_lock(void)
{
    pthread_mutex_lock(&lock);
}

void hd_modules_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

/* Handlers that are set first take their locks last, and callers hold theirs while they take ours.
 */
__attribute__((constructor(101))) static void prepare_for_fork(void)
{
    pthread_atfork(hd_modules_lock, hd_modules_unlock, hd_modules_unlock);
}

/* `end` is where the parameters so far end in the block. */
static void read_parameter(struct hd_reader *in, struct hd_parameter *p, uint64_t *end)
{
    p->kind = (enum hd_parameter_kind)hd_get_number(in);
    p->offset = (uint32_t)hd_get_number(in);
    p->size = (uint32_t)hd_get_number(in);
    p->address_qualifier = (uint32_t)hd_get_number(in);
    p->access_qualifier = (uint32_t)hd_get_number(in);
    p->type_qualifiers = (uint32_t)hd_get_number(in);
    p->name = hd_get_string(in);
    p->type_name = hd_get_string(in);
    p->base_type_name = hd_get_string(in);
    in->failed |= p->kind > HD_PARAMETER_SAMPLER || p->offset != *end ||
                  (p->kind != HD_PARAMETER_VALUE && p->size != sizeof(uint64_t));
    *end += ((uint64_t)p->size + 7) / 8 * 8;
}

/* Returns false without memory. */
static bool read_kernel(struct hd_reader *in, struct hd_kernel_info *info)
{
    info->name = hd_get_string(in);
    info->attributes = hd_get_string(in);
    info->block_size = (uint32_t)hd_get_number(in);
    for (int d = 0; d < 3; d++)
        info->required_group_size[d] = (uint32_t)hd_get_number(in);
    info->required_sub_group_size = (uint32_t)hd_get_number(in);
    info->local_bytes = hd_get_number(in);
    info->private_bytes = hd_get_number(in);
    info->uniform_groups = hd_get_number(in);
    info->prints = hd_get_number(in);
    info->parameter_count = (uint32_t)hd_get_count(in);
    struct hd_parameter *parameters = calloc((size_t)info->parameter_count + 1, sizeof *parameters);
    uint64_t end = 0;
    for (uint32_t i = 0; parameters && i < info->parameter_count; i++)
        read_parameter(in, &parameters[i], &end);
    in->failed |= end != info->block_size;
    info->parameters = parameters;
    return parameters;
}

static cl_int read_description(struct hd_module *module)
{
    struct hd_reader in = {module->description, false};
    if (module->code.type == HD_CODE_EXECUTABLE) {
        module->variable_bytes = hd_get_number(&in);
        module->variable_alignment = hd_get_number(&in);
        in.failed |=
            module->variable_bytes && __builtin_popcountll(module->variable_alignment) != 1;
        module->kernel_count = hd_get_count(&in);
    }
    module->kernels = calloc(module->kernel_count + 1, sizeof *module->kernels);
    if (!module->kernels)
        return CL_OUT_OF_HOST_MEMORY;
    for (size_t i = 0; i < module->kernel_count; i++)
        if (!read_kernel(&in, &module->kernels[i].info))
            return CL_OUT_OF_HOST_MEMORY;
    module->kernels[module->kernel_count].info.name = HD_INITIALISER;
    return in.failed || in.rest.size ? CL_INVALID_BINARY : CL_SUCCESS;
}

static void destroy(struct hd_module *module)
{
    for (size_t i = 0; module->kernels && i <= module->kernel_count; i++) {
        hd_variants_unload(&module->kernels[i]);
        free((void *)module->kernels[i].info.parameters);
    }
    free(module->kernels);
    hd_block_free(&module->variables);
    free(module->binary.data);
    free(module->reply.storage);
    free(module->settings.debug);
    free(module);
}

cl_int hd_module_new(struct hd_settings settings, struct hd_reply reply, struct hd_module **module,
                     char **log)
{
    struct hd_module *made = calloc(1, sizeof *made);
    if (!made) {
        free(settings.debug);
        free(reply.storage);
        return hd_log_no_memory(log);
    }
    struct hd_reader in = {reply.result, false};
    *made = (struct hd_module){.references = 1, .settings = settings, .reply = reply};
    made->code = hd_get_code(&in);
    made->description = hd_get_block(&in);
    uint64_t same_machine_code = HD_CODE_SELF_SUFFICIENT | HD_CODE_FLUSHES;
    made->code_digest = hd_digest_of(made->code.bitcode, made->code.flags & ~same_machine_code);
    cl_int code = in.failed ? CL_INVALID_BINARY : read_description(made);
    if (code == CL_SUCCESS) {
        *module = made;
        return CL_SUCCESS;
    }
    destroy(made);
    return code == CL_OUT_OF_HOST_MEMORY
               ? hd_log_no_memory(log)
               : HD_LOG_FAILURE(log, code, "error: the description of the kernels is malformed\n");
}

void hd_module_share(struct hd_module *module, struct hd_digest name)
{
    /* Each program must have variables of its own. */
    if (module->variable_bytes || hd_helper_is_watched(module->settings.debug))
        return;
    hd_modules_lock();
    module->name = name;
    module->next = shared[name.low % BUCKETS];
    shared[name.low % BUCKETS] = module;
    hd_modules_unlock();
}

struct hd_module *hd_module_find(struct hd_digest name)
{
    hd_modules_lock();
    struct hd_module *module = shared[name.low % BUCKETS];
    while (module && memcmp(&module->name, &name, sizeof name) != 0)
        module = module->next;
    if (module)
        module->references++;
    hd_modules_unlock();
    return module;
}

void hd_module_retain(struct hd_module *module)
{
    hd_modules_lock();
    module->references++;
    hd_modules_unlock();
}

void hd_module_release(struct hd_module *module)
{
    if (!module)
        return;
    hd_modules_lock();
    bool last = --module->references == 0;
    struct hd_module **link = &shared[module->name.low % BUCKETS];
    while (last && *link && *link != module)
        link = &(*link)->next;
    if (last && *link)
        *link = module->next;
    hd_modules_unlock();
    if (last)
        destroy(module);
}

cl_program_binary_type hd_module_type(const struct hd_module *module)
{
    return (cl_program_binary_type)module->code.type;
}

size_t hd_module_kernel_count(const struct hd_module *module)
{
    return module->kernel_count;
}

const struct hd_kernel_info *hd_module_kernel(const struct hd_module *module, size_t index)
{
    return &module->kernels[index].info;
}

size_t hd_module_variable_bytes(const struct hd_module *module)
{
    return module->variable_bytes;
}

const char *hd_module_debug(const struct hd_module *module)
{
    return module->settings.debug;
}
