/* Resolves typedefs for drivers that report only their names. A kernel is added to the source,
 * which stores for each such parameter its element type, lanes and size:
 *
 *     out[0] = HEDDLE_TYPE(real); out[1] = sizeof(real);
 */
#include "base/text.h"
#include "host/memory.h"
#include "host/program.h"

enum { LANE_UNIT = 32, SAMPLER_CODE = LANE_UNIT - 1 };

static bool is_unresolved(const hd_parameter *p)
{
    if (p->kind == HD_PARAMETER_IMAGE)
        return !p->shape && !strstr(p->type_name, "depth_t");
    bool is_record = !strncmp(p->type_name, "struct ", 7) || !strncmp(p->type_name, "union ", 6);
    if (is_record && p->kind != HD_PARAMETER_VALUE)
        return false;
    return !p->type && p->kind >= HD_PARAMETER_VALUE && p->kind <= HD_PARAMETER_LOCAL &&
           !strchr(p->type_name, '(') && strcmp(p->type_name, "void*") != 0;
}

static void write_macro(FILE *out, const hd_device *device)
{
    static const unsigned widths[] = {2, 3, 4, 8, 16};
    static const char *const extensions[] = {"cl_khr_fp16", "cl_khr_fp64",
                                             "cl_khr_3d_image_writes"};
    for (size_t i = 0; i < HD_COUNT(extensions); i++) /* older compilers insist */
        fprintf(out, "#ifdef %s\n#pragma OPENCL EXTENSION %s : enable\n#endif\n", extensions[i],
                extensions[i]);
    fputs("#define HEDDLE_IS(T, U, code) __builtin_types_compatible_p(T, U) * code +\n#define "
          "HEDDLE_TYPE(T) HEDDLE_IS(T, signed char, 33) ",
          out);
    for (hd_type type = HD_I8; type <= HD_F64; type++) {
        bool whole = (type != HD_F16 && type != HD_F64) ||
                     hd_device_has_extension(device, extensions[type == HD_F64]);
        if (whole || type == HD_F16) /* a pointer to half needs no extension */
            fprintf(out, "HEDDLE_IS(T, %s, %u) ", hd_type_name(type), LANE_UNIT + type);
        for (size_t w = 0; whole && w < HD_COUNT(widths); w++)
            fprintf(out, "HEDDLE_IS(T, %s%u, %u) ", hd_type_name(type), widths[w],
                    widths[w] * LANE_UNIT + type);
    }
    fprintf(out, "HEDDLE_IS(T, sampler_t, %d) 0\n", SAMPLER_CODE);
}

static void ask_shape(FILE *out, size_t place, const hd_parameter *p)
{
    const char *access = !p->writable ? "read_only" : p->readable ? "read_write" : "write_only";
    fprintf(out, "heddle_out[%zu] = ", place);
    for (cl_uint shape = CL_MEM_OBJECT_IMAGE2D; shape <= CL_MEM_OBJECT_IMAGE1D_BUFFER; shape++)
        fprintf(out, "HEDDLE_IS(%s, __%s %s, %u) ", p->type_name, access,
                hd_image_shape_name(shape), shape);
    fputs("0;\n", out);
}

static char *write_source(const hd_program *unit, size_t count, hd_parameter *const *asked)
{
    char *text;
    FILE *out = hd_text_open(&text, NULL);
    if (!out)
        return NULL;
    fprintf(out, "%s\n", unit->source);
    write_macro(out, unit->object.context->devices[0]);
    fputs("__kernel void heddle_probe(__global uint *heddle_out) {\n", out);
    for (size_t i = 0; i < count; i++) {
        const char *name = asked[i]->type_name;
        int stem = (int)strcspn(name, "*");
        if (asked[i]->kind == HD_PARAMETER_IMAGE)
            ask_shape(out, 2 * i, asked[i]);
        else if (asked[i]->kind == HD_PARAMETER_VALUE)
            fprintf(out, "heddle_out[%zu] = HEDDLE_TYPE(%s); heddle_out[%zu] = sizeof(%s);\n",
                    2 * i, name, 2 * i + 1, name);
        else if (name[stem])
            fprintf(out, "heddle_out[%zu] = HEDDLE_TYPE(%.*s);\n", 2 * i, stem, name);
        else /* a typedef of the pointer itself */
            fprintf(out, "heddle_out[%zu] = HEDDLE_TYPE(__typeof__(*(%s)0));\n", 2 * i, name);
    }
    fputs("}\n", out);
    fclose(out);
    return text;
}

/* Builds the text in place of the program's own, or of one of its parts. */
static cl_program build(const hd_program *program, const hd_program *unit, const char *text)
{
    cl_context context = hd_handle(program->object.context);
    cl_program made = clCreateProgramWithSource(context, 1, &text, NULL, NULL), linked = NULL;
    if (!made || (unit == program && !clBuildProgram(made, 0, NULL, program->options, NULL, NULL)))
        return made;
    cl_program *parts = calloc(program->part_count + 1, sizeof *parts);
    for (size_t i = 0; parts && i < program->part_count; i++)
        parts[i] = program->parts[i] == unit ? made : hd_handle(program->parts[i]);
    if (parts && unit != program && !hd_program_compile_like(unit, made))
        linked =
            clLinkProgram(context, 0, NULL, NULL, program->part_count, parts, NULL, NULL, NULL);
    free(parts);
    clReleaseProgram(made);
    return linked;
}

static bool run(const hd_program *program, const hd_program *unit, size_t count,
                hd_parameter *const *asked, cl_uint *answers)
{
    hd_context *context = program->object.context;
    char *text = unit->source && *unit->source ? write_source(unit, count, asked) : NULL;
    cl_program probe = text ? build(program, unit, text) : NULL;
    free(text);
    if (!probe)
        return false;
    size_t bytes = 2 * count * sizeof *answers;
    cl_command_queue queue = hd_context_service(&(hd_error){0}, context);
    cl_kernel kernel = clCreateKernel(probe, "heddle_probe", NULL);
    cl_mem out = clCreateBuffer(hd_handle(context), CL_MEM_COPY_HOST_PTR, bytes, answers, NULL);
    bool ran = queue && kernel && out && !clSetKernelArg(kernel, 0, sizeof out, &out) &&
               !clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL) &&
               !clEnqueueReadBuffer(queue, out, CL_TRUE, 0, bytes, answers, 0, NULL, NULL);
    if (out)
        clReleaseMemObject(out);
    if (kernel)
        clReleaseKernel(kernel);
    clReleaseProgram(probe);
    return ran;
}

static void apply(hd_parameter *p, const cl_uint answer[2])
{
    if (p->kind == HD_PARAMETER_IMAGE) {
        p->shape = answer[0];
        return;
    }
    if (answer[0] == SAMPLER_CODE) {
        p->kind = HD_PARAMETER_SAMPLER;
        return;
    }
    p->size = answer[1];
    if (answer[0] % LANE_UNIT <= HD_F64) {
        p->type = answer[0] % LANE_UNIT;
        p->lanes = answer[0] / LANE_UNIT;
    }
}

/* A name may mean different things in different parts, so those that know it must agree. */
static void probe_parts(const hd_program *program, hd_parameter *p)
{
    cl_uint agreed[2];
    bool known = false;
    for (size_t i = 0; i < program->part_count; i++) {
        cl_uint answer[2] = {0};
        if (!run(program, program->parts[i], 1, &p, answer))
            continue;
        if (known && memcmp(agreed, answer, sizeof answer) != 0)
            return;
        memcpy(agreed, answer, sizeof answer);
        known = true;
    }
    if (known)
        apply(p, agreed);
}

void hd_program_probe(hd_program *program)
{
    struct hd_writer list = {0};
    for (size_t k = 0; k < program->kernel_count; k++)
        for (size_t i = 0; i < program->signatures[k].count; i++) {
            hd_parameter *p = &program->signatures[k].parameters[i];
            if (is_unresolved(p))
                hd_put_raw(&list, &p, sizeof p);
        }
    hd_parameter **asked = (hd_parameter **)list.data;
    size_t count = list.size / sizeof *asked;
    cl_uint *answers = count ? calloc(2 * count, sizeof *answers) : NULL;
    bool answered = answers && run(program, program, count, asked, answers);
    /* One name that means nothing at the end of the source must not spoil the others. */
    for (size_t i = 0; answers && i < count; i++)
        if (answered || (count > 1 && run(program, program, 1, asked + i, answers + 2 * i)))
            apply(asked[i], answers + 2 * i);
        else
            probe_parts(program, asked[i]);
    free(answers);
    free(list.data);
}
