/* Asks the driver for the signatures of a program's kernels. */
#include "host/memory.h"
#include "host/program.h"
#include "host/types.h"

#include "base/cl_heddle_tools.h"

static void clear_parameter(hd_parameter *p)
{
    free((char *)p->name);
    free((char *)p->type_name);
    *p = (hd_parameter){0};
}

void hd_signatures_free(hd_program *program)
{
    for (size_t k = 0; k < program->kernel_count; k++) {
        struct hd_signature *signature = &program->signatures[k];
        for (size_t i = 0; i < signature->count; i++)
            clear_parameter(&signature->parameters[i]);
        free((char *)signature->name);
        free(signature->parameters);
    }
    free(program->signatures);
    program->signatures = NULL;
    program->kernel_count = 0;
}

/* "" if the driver does not say. */
static char *ask_text(hd_error *e, cl_kernel kernel, cl_uint index, cl_kernel_arg_info what)
{
    char *text;
    size_t size;
    cl_int status = HD_QUERY(text, size, clGetKernelArgInfo, kernel, index, what);
    if (!status)
        return text;
    if (status == CL_OUT_OF_HOST_MEMORY)
        hd_error_check(e, status, "clGetKernelArgInfo");
    free(text);
    return hd_allocate(e, 0, 1);
}

static void describe_parameter(hd_error *e, cl_kernel kernel, cl_uint index, hd_parameter *p)
{
    cl_uint space = 0, access = CL_KERNEL_ARG_ACCESS_NONE;
    cl_kernel_arg_type_qualifier qualifiers = 0;
    p->name = ask_text(e, kernel, index, CL_KERNEL_ARG_NAME);
    p->type_name = ask_text(e, kernel, index, CL_KERNEL_ARG_TYPE_NAME);
    p->readable = p->writable = true;
    if (e->code || !*p->type_name ||
        clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space,
                           NULL))
        return;
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access, NULL);
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers, &qualifiers,
                       NULL);
    char *resolved = ask_text(e, kernel, index, CL_KERNEL_ARG_BASE_TYPE_NAME_HEDDLE);
    const char *base = resolved && *resolved ? resolved : p->type_name;
    p->kind = !strcmp(base, "sampler_t")             ? HD_PARAMETER_SAMPLER
              : qualifiers & CL_KERNEL_ARG_TYPE_PIPE ? HD_PARAMETER_UNKNOWN
              : space == CL_KERNEL_ARG_ADDRESS_GLOBAL && !strchr(base, '*') &&
                      access != CL_KERNEL_ARG_ACCESS_NONE
                  ? HD_PARAMETER_IMAGE
              : space == CL_KERNEL_ARG_ADDRESS_GLOBAL   ? HD_PARAMETER_GLOBAL
              : space == CL_KERNEL_ARG_ADDRESS_CONSTANT ? HD_PARAMETER_CONSTANT
              : space == CL_KERNEL_ARG_ADDRESS_LOCAL    ? HD_PARAMETER_LOCAL
              : !strncmp(base, "image", 5) && access != CL_KERNEL_ARG_ACCESS_NONE
                  ? HD_PARAMETER_IMAGE
                  : HD_PARAMETER_VALUE;
    p->readable = access != CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
    p->writable = p->kind == HD_PARAMETER_IMAGE
                      ? access != CL_KERNEL_ARG_ACCESS_READ_ONLY
                      : (p->kind == HD_PARAMETER_GLOBAL || p->kind == HD_PARAMETER_LOCAL) &&
                            !(qualifiers & CL_KERNEL_ARG_TYPE_CONST);
    for (cl_uint shape = CL_MEM_OBJECT_IMAGE2D; shape <= CL_MEM_OBJECT_IMAGE1D_BUFFER; shape++)
        if (!strcmp(base, hd_image_shape_name(shape)))
            p->shape = shape;
    if (!strncmp(base, "atomic_", 7))
        base += 7;
    if (strchr(base, '*') == strrchr(base, '*'))
        hd_type_parse(base, strcspn(base, " *"), &p->type, &p->lanes);
    if (p->kind == HD_PARAMETER_VALUE) {
        p->size = hd_type_size(p->type) * (p->lanes == 3 ? 4 : p->lanes);
        if (!p->size)
            clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_SIZE_HEDDLE, sizeof p->size, &p->size,
                               NULL);
        if (!strncmp(base, "enum ", 5) && p->size == sizeof(cl_int)) {
            p->type = HD_I32;
            p->lanes = 1;
        }
    }
    free(resolved);
}

static void describe_kernel(hd_error *e, hd_program *program, const char *name)
{
    cl_int status;
    cl_uint count = 0;
    cl_kernel kernel = clCreateKernel(hd_handle(program), name, &status);
    if (!hd_error_check(e, status, "clCreateKernel"))
        return;
    hd_error_check(e, clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL),
                   "clGetKernelInfo");
    struct hd_signature *signature = &program->signatures[program->kernel_count++];
    signature->name = hd_format(e, "%s", name);
    signature->parameters = hd_allocate(e, count, sizeof *signature->parameters);
    for (; !e->code && signature->count < count; signature->count++)
        describe_parameter(e, kernel, signature->count, &signature->parameters[signature->count]);
    clReleaseKernel(kernel);
}

/* A copy of the source in which every kernel has a parameter, built to give signatures; or NULL. */
static cl_program build_twin(hd_error *e, const hd_program *program)
{
    char *text = hd_format(e, "%s", program->source),
         *options = hd_format(e, HD_ASK_SIGNATURES "%s", program->options);
    for (size_t k = 0; !e->code && k < program->kernel_count; k++) {
        const char *name = program->signatures[k].name;
        if (program->signatures[k].count)
            continue;
        char *rest = text;
        text = hd_format(e, "#define %s(none) %s(int heddle_unused)\n%s", name, name, rest);
        free(rest);
    }
    cl_program twin = e->code ? NULL
                              : clCreateProgramWithSource(hd_handle(program->object.context), 1,
                                                          (const char **)&text, NULL, NULL);
    if (twin && clBuildProgram(twin, 0, NULL, options, NULL, NULL)) {
        clReleaseProgram(twin);
        twin = NULL;
    }
    free(text);
    free(options);
    return twin;
}

static void describe_from_twin(hd_error *e, hd_program *program)
{
    cl_program twin = build_twin(e, program);
    for (size_t k = 0; twin && k < program->kernel_count; k++) {
        const struct hd_signature *signature = &program->signatures[k];
        cl_kernel kernel = clCreateKernel(twin, signature->name, NULL);
        for (size_t i = 0; kernel && i < signature->count; i++) {
            clear_parameter(&signature->parameters[i]);
            describe_parameter(e, kernel, i, &signature->parameters[i]);
        }
        if (kernel)
            clReleaseKernel(kernel);
    }
    if (twin)
        clReleaseProgram(twin);
}

static void describe(hd_error *e, hd_program *program)
{
    char *names, *rest;
    size_t size = 0;
    cl_int status =
        HD_QUERY(names, size, clGetProgramInfo, hd_handle(program), CL_PROGRAM_KERNEL_NAMES);
    if (program->is_part || status == CL_INVALID_PROGRAM_EXECUTABLE)
        hd_fail(e, HD_ERR_STATE, "the program has no kernels until it is built or linked");
    if (hd_error_check(e, status, "clGetProgramInfo") &&
        (program->signatures = hd_allocate(e, size / 2, sizeof *program->signatures)))
        for (char *name = strtok_r(names, "; ", &rest); name && !e->code;
             name = strtok_r(NULL, "; ", &rest))
            describe_kernel(e, program, name);
    free(names);
    if (!e->code && program->needs_twin)
        describe_from_twin(e, program);
    program->described = !e->code;
    if (e->code)
        hd_signatures_free(program);
    else if (!program->object.context->devices[0]->platform->is_heddle)
        hd_program_probe(program);
}

bool hd_program_describe(hd_error *e, hd_program *program)
{
    if (!hd_given(e, program, "program"))
        return false;
    pthread_mutex_lock(&program->lock);
    if (!program->described)
        describe(e, program);
    pthread_mutex_unlock(&program->lock);
    return !e->code;
}

size_t hd_program_kernel_count(hd_error *e, hd_program *program)
{
    return hd_program_describe(e, program) ? program->kernel_count : 0;
}

const char *hd_program_kernel_name(hd_error *e, hd_program *program, size_t index)
{
    size_t count = hd_program_kernel_count(e, program);
    if (index >= count)
        hd_fail(e, HD_ERR_NOT_FOUND, "the program has no kernel %zu, as it has %zu", index, count);
    return e->code ? NULL : program->signatures[index].name;
}
