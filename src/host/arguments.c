/* Checks one argument against its parameter, and gives it to the driver. */
#include "host/kernel.h"
#include "host/memory.h"
#include "host/types.h"

/* What the driver is to get, or why it gets nothing. */
struct verdict {
    int code;
    const char *remark;
    const void *value;
    size_t size;
    bool is_svm; /* the value is its address */
};

static struct verdict refuse(int code, const char *remark)
{
    return (struct verdict){.code = code, .remark = remark};
}

static struct verdict pass(const void *value, size_t size)
{
    return (struct verdict){.value = value, .size = size};
}

static struct verdict judge_number(const hd_parameter *p, const hd_arg *arg, void *scratch)
{
    bool untyped = p->kind == HD_PARAMETER_UNKNOWN || (p->kind == HD_PARAMETER_VALUE && !p->size);
    if (!untyped && (p->kind != HD_PARAMETER_VALUE || p->lanes != 1))
        return refuse(HD_ERR_ARGUMENT,
                      p->kind == HD_PARAMETER_VALUE ? "; pass it with HD_VALUE" : "");
    hd_type type = untyped ? arg->detail : p->type;
    if (!hd_type_size(type) || !hd_number_convert(arg, type, scratch))
        return refuse(HD_ERR_TYPE, ", which it cannot hold");
    return pass(scratch, hd_type_size(type));
}

static struct verdict judge_value(const hd_parameter *p, const hd_arg *arg)
{
    if ((p->kind && p->kind != HD_PARAMETER_VALUE) || !arg->as.array.data)
        return refuse(HD_ERR_ARGUMENT, "");
    bool is_half = p->type == HD_F16 && arg->detail == HD_U16; /* as cl_half is */
    if ((p->size && p->size != arg->as.array.count) ||
        (!is_half && !hd_elements_suit(p, arg->detail)))
        return refuse(HD_ERR_TYPE, "");
    return pass(arg->as.array.data, arg->as.array.count);
}

static struct verdict judge_local(const hd_parameter *p, const hd_arg *arg)
{
    size_t element = hd_type_size(arg->detail), count = arg->as.sizes[0];
    if (p->kind && p->kind != HD_PARAMETER_LOCAL)
        return refuse(HD_ERR_ARGUMENT, "");
    if (!element || !hd_elements_suit(p, arg->detail))
        return refuse(HD_ERR_TYPE, "");
    return count && count <= UINT32_MAX ? pass(NULL, count * element)
                                        : refuse(HD_ERR_SHAPE, ", which no device allows");
}

static struct verdict judge_image(const hd_parameter *p, const struct hd_memory *image)
{
    if (p->kind && p->kind != HD_PARAMETER_IMAGE)
        return refuse(HD_ERR_ARGUMENT, "");
    if (p->shape && p->shape != image->shape)
        return refuse(HD_ERR_TYPE, "");
    if (p->kind && ((p->writable && image->flags & CL_MEM_READ_ONLY) ||
                    (p->readable && image->flags & CL_MEM_WRITE_ONLY)))
        return refuse(HD_ERR_ARGUMENT, " whose flags forbid that access");
    return pass(&image->object.handle, sizeof(cl_mem));
}

/* PoCL knows images and samplers only by these names, and crashes on a typedef of one. */
static bool confuses_driver(const hd_context *context, const hd_parameter *p)
{
    const char *name = p->kind == HD_PARAMETER_SAMPLER ? "sampler_t"
                       : p->shape                      ? hd_image_shape_name(p->shape)
                                                       : NULL;
    return name && strcmp(name, p->type_name) != 0 &&
           !strcmp(context->devices[0]->platform->name, "Portable Computing Language");
}

static struct verdict judge_reference(const hd_context *context, const hd_parameter *p,
                                      const hd_arg *arg)
{
    bool is_pointer =
        !p->kind || p->kind == HD_PARAMETER_GLOBAL || p->kind == HD_PARAMETER_CONSTANT;
    const struct hd_object *object = arg->kind == HD_ARG_OBJECT ? arg->as.object : NULL;
    const struct hd_memory *memory = hd_arg_memory(arg);
    if (object && object->context != context)
        return refuse(HD_ERR_ARGUMENT, " of another context");
    if (confuses_driver(context, p))
        return refuse(HD_ERR_UNSUPPORTED,
                      "; PoCL cannot pass one through a typedef, so write out the type");
    if (hd_memory_is(memory, &hd_image_class))
        return judge_image(p, memory);
    if (object && object->class == &hd_sampler_class &&
        (!p->kind || p->kind == HD_PARAMETER_SAMPLER))
        return pass(&object->handle, sizeof(cl_sampler));
    if (!is_pointer)
        return refuse(HD_ERR_ARGUMENT,
                      p->kind == HD_PARAMETER_LOCAL ? "; pass HD_LOCAL(type, count)" : "");
    if (arg->kind == HD_ARG_POINTER && !arg->as.pointer)
        return pass(&arg->as.pointer, sizeof(cl_mem));
    if (arg->kind == HD_ARG_POINTER && !(memory = hd_svm_holding(context, arg->as.pointer)))
        return refuse(HD_ERR_ARGUMENT, "; use hd_buffer_new or hd_buffer_wrap");
    if (!memory || hd_memory_is(memory, &hd_staging_class))
        return refuse(HD_ERR_ARGUMENT, "");
    if (!hd_elements_suit(p, memory->type))
        return refuse(HD_ERR_TYPE, "");
    if (memory->region)
        return (struct verdict){.value = object ? object->handle : arg->as.pointer, .is_svm = true};
    return pass(&memory->object.handle, sizeof(cl_mem));
}

/* A driver would take any eight bytes for a buffer, and a buffer for any eight bytes. Without a
 * signature, what tells the two kinds of parameter apart is that only a pointer may be NULL. */
static struct verdict judge_unknown(cl_kernel handle, size_t index, const hd_arg *arg,
                                    struct verdict verdict)
{
    bool is_value = hd_arg_is_number(arg) || arg->kind == HD_ARG_VALUE,
         is_buffer = hd_memory_is(hd_arg_memory(arg), &hd_buffer_class);
    if (verdict.size != sizeof(cl_mem) || (!is_value && !is_buffer))
        return verdict;
    bool takes_pointer = !clSetKernelArg(handle, index, sizeof(cl_mem), NULL);
    return takes_pointer == is_buffer
               ? verdict
               : refuse(HD_ERR_ARGUMENT, is_buffer ? "; it is no pointer" : "; it is a pointer");
}

static void explain(hd_error *e, const hd_kernel *kernel, size_t index, const hd_arg *arg,
                    struct verdict verdict)
{
    static const char *const spaces[] = {"", "", "global ", "constant ", "local ", "", ""};
    const hd_parameter *p = &kernel->signature->parameters[index];
    hd_fail(e, verdict.code, "kernel '%s': parameter %zu", kernel->signature->name, index);
    if (*p->name)
        hd_error_append(e, " '%s'", p->name);
    hd_error_append(e, " is %s%s", spaces[p->kind], p->kind ? p->type_name : "of an unknown type");
    hd_type declared;
    if (p->type &&
        !hd_type_parse(p->type_name, strcspn(p->type_name, " *"), &declared, &(unsigned){0}))
        hd_error_append(e, " (%s%.0u)", hd_type_name(p->type), p->lanes > 1 ? p->lanes : 0);
    else if (p->shape && strcmp(p->type_name, hd_image_shape_name(p->shape)) != 0)
        hd_error_append(e, " (%s)", hd_image_shape_name(p->shape));
    else if (!p->type && p->size)
        hd_error_append(e, " (%zu bytes)", p->size);
    hd_error_append(e, ", but was given ");
    hd_arg_describe(e, arg);
    hd_error_append(e, "%s", verdict.remark);
}

bool hd_instance_set(hd_error *e, const hd_kernel *kernel, struct hd_instance *instance,
                     size_t index, const hd_arg *arg)
{
    const hd_parameter *p = &kernel->signature->parameters[index];
    uint64_t scratch[2];
    struct verdict verdict = hd_arg_is_number(arg)       ? judge_number(p, arg, scratch)
                             : arg->kind == HD_ARG_VALUE ? judge_value(p, arg)
                             : arg->kind == HD_ARG_LOCAL
                                 ? judge_local(p, arg)
                                 : judge_reference(kernel->object.context, p, arg);
    instance->seen[index].kind = 0;
    if (arg->kind == HD_ARG_LOCAL)
        instance->fits = NULL;
    if (!p->kind)
        verdict = judge_unknown(instance->handle, index, arg, verdict);
    if (!verdict.code) {
        verdict.code = verdict.is_svm
                           ? clSetKernelArgSVMPointer(instance->handle, index, verdict.value)
                           : clSetKernelArg(instance->handle, index, verdict.size, verdict.value);
        verdict.remark = verdict.code == CL_INVALID_ARG_SIZE ? ", which has another size"
                                                             : ", which the driver refuses";
    }
    if (verdict.code)
        explain(e, kernel, index, arg, verdict);
    return verdict.is_svm;
}
