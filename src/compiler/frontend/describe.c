/* Describes kernels and their parameters, from the metadata that clang leaves on them. */
#include "compiler/frontend/describe.h"

#include <inttypes.h>
#include <llvm-c/Target.h>
#include <stdlib.h>
#include <string.h>

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include "base/text.h"
#include "compiler/abi.h"
#include "compiler/frontend/reach.h"
#include "compiler/frontend/variables.h"

static const char *metadata_text(LLVMValueRef kernel, const char *kind, unsigned index)
{
    LLVMValueRef operand = hd_kernel_metadata(kernel, kind, index);
    unsigned length = 0;
    const char *text = operand ? LLVMGetMDString(operand, &length) : NULL;
    return text ? hd_text_format("%.*s", (int)length, text) : "";
}

/* Clang spells a resolved float4* as "float __attribute__((ext_vector_type(4)))*". */
static const char *short_vector_name(const char *name)
{
    static const char attribute[] = " __attribute__((ext_vector_type(";
    const char *start = strstr(name, attribute);
    if (!start)
        return name;
    char *rest;
    long width = strtol(start + strlen(attribute), &rest, 10);
    return hd_text_format("%.*s%ld%s", (int)(start - name), name, width, rest + strspn(rest, ")"));
}

static uint32_t access_qualifier(const char *name)
{
    return strcmp(name, "read_only") == 0    ? CL_KERNEL_ARG_ACCESS_READ_ONLY
           : strcmp(name, "write_only") == 0 ? CL_KERNEL_ARG_ACCESS_WRITE_ONLY
           : strcmp(name, "read_write") == 0 ? CL_KERNEL_ARG_ACCESS_READ_WRITE
                                             : CL_KERNEL_ARG_ACCESS_NONE;
}

static uint32_t type_qualifiers(const char *words)
{
    return (strstr(words, "const") ? CL_KERNEL_ARG_TYPE_CONST : 0) |
           (strstr(words, "restrict") ? CL_KERNEL_ARG_TYPE_RESTRICT : 0) |
           (strstr(words, "volatile") ? CL_KERNEL_ARG_TYPE_VOLATILE : 0);
}

static uint32_t address_qualifier(unsigned space)
{
    return space == HD_GLOBAL     ? CL_KERNEL_ARG_ADDRESS_GLOBAL
           : space == HD_CONSTANT ? CL_KERNEL_ARG_ADDRESS_CONSTANT
           : space == HD_LOCAL    ? CL_KERNEL_ARG_ADDRESS_LOCAL
                                  : CL_KERNEL_ARG_ADDRESS_PRIVATE;
}

/* Finds the kind and the size in the argument block. False for pipes and queues. */
static bool classify(LLVMValueRef kernel, unsigned index, struct hd_parameter *p, uint64_t *size)
{
    LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(kernel, index));
    LLVMAttributeRef by_value =
        LLVMGetEnumAttributeAtIndex(kernel, index + 1, LLVMGetEnumAttributeKindForName("byval", 5));
    *size = sizeof(uint64_t);
    if (by_value || (LLVMGetTypeKind(type) != LLVMPointerTypeKind &&
                     LLVMGetTypeKind(type) != LLVMTargetExtTypeKind)) {
        p->kind = HD_PARAMETER_VALUE;
        *size = LLVMABISizeOfType(LLVMGetModuleDataLayout(LLVMGetGlobalParent(kernel)),
                                  by_value ? LLVMGetTypeAttributeValue(by_value) : type);
        return true;
    }
    /* From SPIR-V, images and samplers come as pointers, so their names must tell. */
    if (!strchr(p->base_type_name, '*') && *p->base_type_name) {
        bool is_sampler = strcmp(p->base_type_name, "sampler_t") == 0;
        p->kind = is_sampler ? HD_PARAMETER_SAMPLER : HD_PARAMETER_IMAGE;
        return is_sampler || hd_text_starts(p->base_type_name, "image");
    }
    p->kind = p->address_qualifier == CL_KERNEL_ARG_ADDRESS_LOCAL ? HD_PARAMETER_LOCAL
                                                                  : HD_PARAMETER_BUFFER;
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind;
}

static bool describe_parameters(LLVMValueRef kernel, struct hd_kernel_info *info, FILE *log)
{
    info->parameter_count = LLVMCountParams(kernel);
    struct hd_parameter *all = hd_must_have(calloc(info->parameter_count + 1, sizeof *all));
    info->parameters = all;
    for (unsigned i = 0; i < info->parameter_count; i++) {
        struct hd_parameter *p = &all[i];
        p->name = metadata_text(kernel, "kernel_arg_name", i);
        p->type_name = metadata_text(kernel, "kernel_arg_type", i);
        p->base_type_name = short_vector_name(metadata_text(kernel, "kernel_arg_base_type", i));
        p->address_qualifier =
            address_qualifier(hd_kernel_metadata_number(kernel, "kernel_arg_addr_space", i));
        p->access_qualifier = access_qualifier(metadata_text(kernel, "kernel_arg_access_qual", i));
        p->type_qualifiers = type_qualifiers(metadata_text(kernel, "kernel_arg_type_qual", i));
        uint64_t size;
        bool supported = classify(kernel, i, p, &size);
        if (!supported || size > (uint64_t)INT32_MAX - info->block_size) {
            fprintf(log, "error: parameter '%s' of kernel '%s' %s\n", p->name, info->name,
                    supported ? "is too large" : "is a pipe or a queue, which this device lacks");
            return false;
        }
        p->offset = info->block_size;
        p->size = (uint32_t)size;
        info->block_size += (p->size + 7) / 8 * 8;
    }
    return true;
}

static void print_type_hint(FILE *out, LLVMTypeRef type, bool is_signed)
{
    static const char *const integers[] = {"char", "short", "int", "long"};
    bool is_vector = LLVMGetTypeKind(type) == LLVMVectorTypeKind;
    LLVMTypeRef element = is_vector ? LLVMGetElementType(type) : type;
    LLVMTypeKind kind = LLVMGetTypeKind(element);
    fputs(" vec_type_hint(", out);
    if (kind == LLVMIntegerTypeKind) {
        unsigned bits = LLVMGetIntTypeWidth(element);
        fprintf(out, "%s%s", is_signed ? "" : "u",
                integers[(bits > 8) + (bits > 16) + (bits > 32)]);
    } else {
        fputs(kind == LLVMHalfTypeKind    ? "half"
              : kind == LLVMFloatTypeKind ? "float"
                                          : "double",
              out);
    }
    if (is_vector)
        fprintf(out, "%u", LLVMGetVectorSize(type));
    fputc(')', out);
}

static const char *list_attributes(LLVMValueRef kernel)
{
    static const char *const numeric[] = {"reqd_work_group_size", "work_group_size_hint",
                                          "intel_reqd_sub_group_size"};
    char *text;
    size_t size;
    FILE *out = hd_must_have(hd_text_open(&text, &size));
    for (size_t a = 0; a < sizeof numeric / sizeof *numeric; a++) {
        if (!hd_kernel_metadata(kernel, numeric[a], 0))
            continue;
        fprintf(out, " %s", numeric[a]);
        for (unsigned i = 0; hd_kernel_metadata(kernel, numeric[a], i); i++)
            fprintf(out, "%c%" PRIu32, i ? ',' : '(',
                    hd_kernel_metadata_number(kernel, numeric[a], i));
        fputc(')', out);
    }
    LLVMValueRef hint = hd_kernel_metadata(kernel, "vec_type_hint", 0);
    if (hint)
        print_type_hint(out, LLVMTypeOf(hint),
                        hd_kernel_metadata_number(kernel, "vec_type_hint", 1));
    hd_must_close(out);
    return size ? text + 1 : text;
}

static void put_kernel(struct hd_writer *out, const struct hd_kernel_info *info)
{
    hd_put_string(out, info->name);
    hd_put_string(out, info->attributes);
    hd_put_number(out, info->block_size);
    for (int d = 0; d < 3; d++)
        hd_put_number(out, info->required_group_size[d]);
    hd_put_number(out, info->required_sub_group_size);
    hd_put_number(out, info->local_bytes);
    hd_put_number(out, info->private_bytes);
    hd_put_number(out, info->uniform_groups);
    hd_put_number(out, info->prints);
    hd_put_number(out, info->parameter_count);
    for (const struct hd_parameter *p = info->parameters;
         p < info->parameters + info->parameter_count; p++) {
        const uint64_t numbers[] = {
            p->kind,           p->offset, p->size, p->address_qualifier, p->access_qualifier,
            p->type_qualifiers};
        hd_put_raw(out, numbers, sizeof numbers);
        hd_put_string(out, p->name);
        hd_put_string(out, p->type_name);
        hd_put_string(out, p->base_type_name);
    }
}

static bool describe_kernel(LLVMValueRef kernel, struct hd_references *references,
                            struct hd_writer *out, FILE *log)
{
    struct hd_reach reach;
    if (!hd_reach_measure(references, kernel, &reach, log))
        return false;
    struct hd_kernel_info info = {
        .name = hd_global_name(kernel),
        .attributes = list_attributes(kernel),
        .required_sub_group_size =
            hd_kernel_metadata_number(kernel, "intel_reqd_sub_group_size", 0),
        .local_bytes = reach.local_bytes,
        .private_bytes = reach.private_bytes,
        .uniform_groups = hd_kernel_needs_uniform_groups(kernel),
        .prints = reach.prints,
    };
    for (unsigned d = 0; d < 3; d++)
        info.required_group_size[d] = hd_kernel_metadata_number(kernel, "reqd_work_group_size", d);
    uint32_t lanes = info.required_sub_group_size;
    if (lanes && lanes != 4 && lanes != 8 && lanes != 16 && lanes != 32) {
        fprintf(log, "error: kernel '%s' requires sub-groups of %" PRIu32 ", not 4, 8, 16 or 32\n",
                info.name, lanes);
        return false;
    }
    if (!describe_parameters(kernel, &info, log))
        return false;
    put_kernel(out, &info);
    return true;
}

bool hd_describe(LLVMModuleRef module, struct hd_writer *out, FILE *log)
{
    if (LLVMGetNamedGlobal(module, "llvm.global_ctors") ||
        LLVMGetNamedGlobal(module, "llvm.global_dtors")) {
        fputs("error: the program has a constructor or a destructor, which OpenCL 3.0 lacks\n",
              log);
        return false;
    }
    struct hd_variables variables = hd_variables_place(module);
    if (!hd_variables_check(&variables, log))
        return false;
    hd_put_number(out, variables.bytes);
    hd_put_number(out, variables.alignment);
    struct hd_pointers kernels = {0};
    for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f))
        if (hd_function_is_kernel(f))
            hd_pointers_add(&kernels, f);
    hd_put_number(out, kernels.count);
    struct hd_references *references = hd_references_new(module);
    for (size_t i = 0; i < kernels.count; i++)
        if (!describe_kernel(kernels.items[i], references, out, log))
            return false;
    return true;
}
