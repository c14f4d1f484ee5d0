/* Making and describing programs. */
#include "device/api/program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "compiler/abi/features.h"
#include "device/built_in.h"

cl_int hd_check_devices(struct hd_call *call, cl_program program, cl_uint count,
                        const cl_device_id *devices)
{
    if (!count != !devices)
        return hd_refuse(call, CL_INVALID_VALUE, "device_list is %sNULL, but num_devices is %u",
                         devices ? "not " : "", count);
    for (cl_uint i = 0; i < count; i++) {
        if (hd_check_device(call, devices[i]))
            return call->code;
        if (program && !hd_devices_include(program->devices, program->device_count, devices[i]))
            return hd_refuse(call, CL_INVALID_DEVICE, "the device is not one of the program's");
    }
    return CL_SUCCESS;
}

static void destroy_program(void *object)
{
    cl_program program = object;
    if (program->module)
        hd_module_release(program->module);
    free(program->text);
    free(program->specialised);
    free(program->options);
    free(program->log);
}

cl_program hd_program_new(struct hd_call *call, enum hd_origin origin, cl_uint count,
                          const cl_device_id *devices)
{
    if (!count) {
        count = call->context->device_count;
        devices = call->context->devices;
    }
    cl_program program = hd_object_new(HD_PROGRAM, sizeof *program + count * sizeof(cl_device_id),
                                       call->context, destroy_program);
    if (!program) {
        hd_out_of_memory(call);
        return NULL;
    }
    program->origin = origin;
    program->status = CL_BUILD_NONE;
    program->device_count = count;
    memcpy(program->devices, devices, count * sizeof(cl_device_id));
    return program;
}

struct hd_module *hd_program_module(cl_program program)
{
    hd_lock_objects();
    struct hd_module *module = program->module;
    if (module)
        hd_module_retain(module);
    hd_unlock_objects();
    return module;
}

cl_int hd_program_pin(struct hd_call *call, cl_program program)
{
    hd_lock_objects();
    /* The binary of an executable has been built before, and programs rely on that. */
    bool built = (program->status == CL_BUILD_SUCCESS || program->status == CL_BUILD_NONE) &&
                 program->module &&
                 hd_module_type(program->module) == CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
    program->pins += built;
    hd_unlock_objects();
    if (!built)
        return hd_refuse(call, CL_INVALID_PROGRAM_EXECUTABLE,
                         "the program has not been built into an executable");
    return CL_SUCCESS;
}

void hd_program_unpin(cl_program program)
{
    hd_lock_objects();
    program->pins--;
    hd_unlock_objects();
}

/* The kernel's bit, or 0. */
static uint32_t find_built_in(const char *name, size_t length)
{
    uint32_t bit = 1;
    for (const struct hd_feature *f = hd_features; f < hd_features + HD_FEATURE_COUNT; f++) {
        if (f->kind != HD_BUILT_IN_KERNEL)
            continue;
        if (strlen(f->name) == length && memcmp(f->name, name, length) == 0)
            return bit;
        bit <<= 1;
    }
    return 0;
}

bool hd_program_offers(cl_program program, const char *name)
{
    return program->origin != HD_FROM_BUILT_INS ||
           program->built_ins & find_built_in(name, strlen(name));
}

/* With room for `length` bytes of text. */
static cl_program new_with_text(struct hd_call *call, enum hd_origin origin, size_t length)
{
    char *text = length < PTRDIFF_MAX ? malloc(length + 1) : NULL;
    if (!text) {
        hd_out_of_memory(call);
        return NULL;
    }
    cl_program program = hd_program_new(call, origin, 0, NULL);
    if (!program) {
        free(text);
        return NULL;
    }
    text[length] = '\0';
    program->text = text;
    program->length = length;
    return program;
}

/* Callers often count a string's terminator in its length. */
static size_t piece_length(const char **strings, const size_t *lengths, cl_uint i)
{
    size_t length = lengths && lengths[i] ? lengths[i] : strlen(strings[i]);
    while (length && !strings[i][length - 1])
        length--;
    return length;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *errcode_ret)
{
    struct hd_call call = HD_CALL;
    if (hd_check(&call, context, HD_CONTEXT) || hd_check_given(&call, strings, "strings") ||
        (!count && hd_refuse(&call, CL_INVALID_VALUE, "count is 0")))
        return hd_result(&call, NULL, errcode_ret);
    size_t total = 0;
    for (cl_uint i = 0; i < count; i++) {
        if (hd_check_given(&call, strings[i], "one of the strings"))
            return hd_result(&call, NULL, errcode_ret);
        total = hd_saturated(1, total, piece_length(strings, lengths, i));
    }
    cl_program program = new_with_text(&call, HD_FROM_SOURCE, total);
    char *end = program ? program->text : NULL;
    for (cl_uint i = 0; i < count && end; i++)
        end = mempcpy(end, strings[i], piece_length(strings, lengths, i));
    return hd_result(&call, program, errcode_ret);
}

static cl_int check_spirv_available(struct hd_call *call)
{
    if (hd_spirv_available())
        return CL_SUCCESS;
    return hd_refuse(call, CL_INVALID_OPERATION, "the translator of SPIR-V is not installed");
}

cl_program clCreateProgramWithIL(cl_context context, const void *il, size_t length,
                                 cl_int *errcode_ret)
{
    struct hd_call call = HD_CALL;
    if (hd_check(&call, context, HD_CONTEXT) || check_spirv_available(&call) ||
        hd_check_given(&call, il, "il") ||
        (!hd_spirv_is_module(il, length) &&
         hd_refuse(&call, CL_INVALID_VALUE, "the %zu bytes are not a SPIR-V module", length)))
        return hd_result(&call, NULL, errcode_ret);
    cl_program program = new_with_text(&call, HD_FROM_IL, length);
    if (program)
        memcpy(program->text, il, length);
    return hd_result(&call, program, errcode_ret);
}

char *hd_program_copy_il(cl_program program)
{
    const char *il = program->specialised ? program->specialised : program->text;
    char *copy = malloc(program->length);
    return copy ? memcpy(copy, il, program->length) : NULL;
}

cl_int clSetProgramSpecializationConstant(cl_program program, cl_uint spec_id, size_t spec_size,
                                          const void *spec_value)
{
    struct hd_call call = HD_CALL;
    if (hd_check(&call, program, HD_PROGRAM) || check_spirv_available(&call))
        return call.code;
    if (program->origin != HD_FROM_IL)
        return hd_refuse(&call, CL_INVALID_PROGRAM, "the program was not made from SPIR-V");
    if (hd_check_given(&call, spec_value, "spec_value"))
        return call.code;
    hd_lock_objects();
    if (!program->specialised)
        program->specialised = hd_program_copy_il(program);
    cl_int code = program->specialised ? hd_spirv_specialise(program->specialised, program->length,
                                                             spec_id, spec_value, spec_size)
                                       : CL_OUT_OF_HOST_MEMORY;
    hd_unlock_objects();
    if (code == CL_OUT_OF_HOST_MEMORY)
        return hd_out_of_memory(&call);
    if (code)
        return hd_refuse(&call, code, "the module has no constant %u of %zu bytes", spec_id,
                         spec_size);
    return CL_SUCCESS;
}

static cl_int check_some_devices(struct hd_call *call, cl_context context, cl_uint count,
                                 const cl_device_id *devices)
{
    if (hd_check(call, context, HD_CONTEXT) || hd_check_given(call, devices, "device_list"))
        return call->code;
    return hd_check_devices(call, NULL, count, devices);
}

/* Stores the module in `kept` if that is empty, and returns the status of this binary. */
static cl_int load_binary(struct hd_call *call, const void *bytes, size_t size,
                          struct hd_module **kept)
{
    if (!bytes || !size)
        return hd_refuse(call, CL_INVALID_VALUE, "one of the binaries is empty");
    struct hd_module *module = NULL;
    char *log = NULL;
    cl_int code = hd_module_from_binary(bytes, size, &module, &log);
    if (code)
        (void)hd_refuse(call, code, "%s", log ? log : "the binary could not be loaded");
    else if (*kept)
        hd_module_release(module);
    else
        *kept = module;
    free(log);
    return code;
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint num_devices,
                                     const cl_device_id *device_list, const size_t *lengths,
                                     const unsigned char **binaries, cl_int *binary_status,
                                     cl_int *errcode_ret)
{
    struct hd_call call = HD_CALL;
    if (check_some_devices(&call, context, num_devices, device_list) ||
        hd_check_given(&call, lengths, "lengths") || hd_check_given(&call, binaries, "binaries"))
        return hd_result(&call, NULL, errcode_ret);
    struct hd_module *module = NULL;
    for (cl_uint i = 0; i < num_devices; i++) {
        cl_int status = load_binary(&call, binaries[i], lengths[i], &module);
        if (binary_status)
            binary_status[i] = status;
    }
    cl_program program =
        call.code ? NULL : hd_program_new(&call, HD_FROM_BINARY, num_devices, device_list);
    if (program)
        program->module = module;
    else if (module)
        hd_module_release(module);
    return hd_result(&call, program, errcode_ret);
}

static cl_int read_built_in_names(struct hd_call *call, const char *names, uint32_t *chosen)
{
    static const char separators[] = "; \t\n";
    for (names += strspn(names, separators); *names; names += strspn(names, separators)) {
        size_t length = strcspn(names, separators);
        uint32_t bit = hd_compiler_available() ? find_built_in(names, length) : 0;
        if (!bit)
            return hd_refuse(call, CL_INVALID_VALUE, "there is no built-in kernel '%.*s'",
                             (int)length, names);
        *chosen |= bit;
        names += length;
    }
    return *chosen ? CL_SUCCESS : hd_refuse(call, CL_INVALID_VALUE, "kernel_names is empty");
}

cl_program clCreateProgramWithBuiltInKernels(cl_context context, cl_uint num_devices,
                                             const cl_device_id *device_list,
                                             const char *kernel_names, cl_int *errcode_ret)
{
    struct hd_call call = HD_CALL;
    uint32_t chosen = 0;
    if (check_some_devices(&call, context, num_devices, device_list) ||
        hd_check_given(&call, kernel_names, "kernel_names") ||
        read_built_in_names(&call, kernel_names, &chosen))
        return hd_result(&call, NULL, errcode_ret);
    cl_program program = hd_program_new(&call, HD_FROM_BUILT_INS, num_devices, device_list);
    if (!program)
        return hd_result(&call, NULL, errcode_ret);
    program->built_ins = chosen;
    program->status = CL_BUILD_SUCCESS;
    if (hd_module_build(hd_built_in_source, strlen(hd_built_in_source), "-cl-std=CL3.0",
                        &program->module, &program->log)) {
        (void)hd_refuse(&call, CL_OUT_OF_RESOURCES, "the kernels could not be compiled: %s",
                        program->log ? program->log : "no memory");
        hd_drop(program);
        program = NULL;
    }
    return hd_result(&call, program, errcode_ret);
}

cl_int clRetainProgram(cl_program program)
{
    return hd_retain_handle(&(struct hd_call)HD_CALL, program, HD_PROGRAM);
}

cl_int clReleaseProgram(cl_program program)
{
    return hd_release_handle(&(struct hd_call)HD_CALL, program, HD_PROGRAM);
}

cl_int clSetProgramReleaseCallback(cl_program program,
                                   void(CL_CALLBACK *pfn_notify)(cl_program, void *),
                                   void *user_data)
{
    (void)pfn_notify, (void)user_data;
    struct hd_call call = HD_CALL;
    if (hd_check(&call, program, HD_PROGRAM))
        return call.code;
    return hd_refuse(&call, CL_INVALID_OPERATION, "OpenCL 3.0 has no destructors in programs");
}

static cl_int answer_binaries(struct hd_query *query, cl_program program, bool sizes)
{
    if (hd_answer_size(query, program->device_count * sizeof(size_t)) || !query->value)
        return query->call.code;
    struct hd_module *module =
        program->origin == HD_FROM_BUILT_INS ? NULL : hd_program_module(program);
    const void *bytes = NULL;
    size_t size = 0;
    char *log = NULL;
    if (module && hd_module_binary(module, &bytes, &size, &log))
        (void)hd_refuse(&query->call, CL_OUT_OF_RESOURCES, "the binary could not be made: %s",
                        log ? log : "no memory");
    for (cl_uint i = 0; i < program->device_count && !query->call.code; i++) {
        if (sizes)
            ((size_t *)query->value)[i] = size;
        else if (size && ((void **)query->value)[i])
            memcpy(((void **)query->value)[i], bytes, size);
    }
    free(log);
    if (module)
        hd_module_release(module);
    return query->call.code;
}

static cl_int answer_kernels(struct hd_query *query, cl_program program, bool names)
{
    if (hd_program_pin(&query->call, program))
        return query->call.code;
    char *text = NULL;
    size_t count = 0;
    FILE *stream = hd_text_open(&text, NULL);
    for (size_t i = 0; stream && i < hd_module_kernel_count(program->module); i++) {
        const char *name = hd_module_kernel(program->module, i)->name;
        if (hd_program_offers(program, name))
            fprintf(stream, "%s%s", count++ ? ";" : "", name);
    }
    hd_program_unpin(program);
    if (!stream || fclose(stream) != 0)
        hd_out_of_memory(&query->call);
    else if (names)
        hd_answer_text(query, text);
    else
        HD_ANSWER(query, size_t, count);
    free(text);
    return query->call.code;
}

cl_int clGetProgramInfo(cl_program program, cl_program_info param_name, size_t param_value_size,
                        void *param_value, size_t *param_value_size_ret)
{
    struct hd_query query = {HD_CALL, param_value_size, param_value, param_value_size_ret};
    if (hd_check(&query.call, program, HD_PROGRAM))
        return query.call.code;
    switch (param_name) {
    case CL_PROGRAM_REFERENCE_COUNT:
        return hd_answer_count(&query, program);
    case CL_PROGRAM_CONTEXT:
        return HD_ANSWER(&query, cl_context, program->object.context);
    case CL_PROGRAM_NUM_DEVICES:
        return HD_ANSWER(&query, cl_uint, program->device_count);
    case CL_PROGRAM_DEVICES:
        return hd_answer(&query, program->devices, program->device_count * sizeof(cl_device_id));
    case CL_PROGRAM_SOURCE:
        return hd_answer_text(&query, program->origin == HD_FROM_SOURCE ? program->text : NULL);
    case CL_PROGRAM_IL:
        return hd_answer(&query, program->text,
                         program->origin == HD_FROM_IL ? program->length : 0);
    case CL_PROGRAM_BINARY_SIZES:
    case CL_PROGRAM_BINARIES:
        return answer_binaries(&query, program, param_name == CL_PROGRAM_BINARY_SIZES);
    case CL_PROGRAM_NUM_KERNELS:
    case CL_PROGRAM_KERNEL_NAMES:
        return answer_kernels(&query, program, param_name == CL_PROGRAM_KERNEL_NAMES);
    case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
    case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT:
        return HD_ANSWER(&query, cl_bool, CL_FALSE);
    default:
        return hd_refuse_query(&query, param_name);
    }
}
