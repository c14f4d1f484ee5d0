/* From a program's bitcode to a shared object for one kernel. */
#include <errno.h>
#include <llvm-c/Linker.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/debug.h"
#include "base/files.h"
#include "base/text.h"
#include "compiler/frontend/bridge.h"
#include "compiler/frontend/calls.h"
#include "compiler/frontend/embedded.h"
#include "compiler/frontend/library.h"
#include "compiler/frontend/print.h"
#include "compiler/frontend/request.h"
#include "compiler/frontend/variables.h"
#include "compiler/generate.h"

/* Gives a linkage to all that the module defines. */
static void set_linkage(LLVMModuleRef module, LLVMLinkage linkage)
{
    for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f))
        if (!LLVMIsDeclaration(f))
            LLVMSetLinkage(f, linkage);
    for (LLVMValueRef g = LLVMGetFirstGlobal(module); g; g = LLVMGetNextGlobal(g))
        if (!LLVMIsDeclaration(g))
            LLVMSetLinkage(g, linkage);
}

/* SPIR-V lets a kernel be called like any function. */
static void demote_called_kernels(LLVMModuleRef module, LLVMValueRef kernel)
{
    for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f)) {
        if (f == kernel || !hd_function_is_kernel(f))
            continue;
        LLVMSetFunctionCallConv(f, LLVMSPIRFUNCCallConv);
        struct hd_pointers calls = hd_function_calls(f);
        for (size_t i = 0; i < calls.count; i++)
            LLVMSetInstructionCallConv(calls.items[i], LLVMSPIRFUNCCallConv);
    }
}

static void add_prefix(LLVMValueRef global)
{
    char *name = hd_text_format("program.%s", hd_global_name(global));
    LLVMSetValueName2(global, name, strlen(name));
    free(name);
}

/* LLVM would take a program's own sinf for the C library's, and fold calls to it; a variable
 * called memcpy would capture the calls that code generation makes. */
static void hide_names(LLVMModuleRef module, LLVMValueRef kernel)
{
    for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f))
        if (f != kernel && !LLVMIsDeclaration(f))
            add_prefix(f);
    for (LLVMValueRef g = LLVMGetFirstGlobal(module); g; g = LLVMGetNextGlobal(g))
        add_prefix(g);
}

/* Returns the kernel in a new module with all that it reaches. The linker takes internal things
 * only as they are needed, so the bodies of the other functions are never even read. */
static LLVMValueRef extract(LLVMModuleRef program, const char *name, FILE *log)
{
    LLVMValueRef kernel = LLVMGetNamedFunction(program, name);
    if (!kernel) {
        fprintf(log, "error: the program has no kernel '%s'\n", name);
        return NULL;
    }
    set_linkage(program, LLVMInternalLinkage);
    LLVMSetLinkage(kernel, LLVMExternalLinkage);
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext(name, LLVMGetModuleContext(program));
    if (LLVMLinkModules2(module, program))
        return NULL;
    kernel = LLVMGetNamedFunction(module, name);
    demote_called_kernels(module, kernel);
    hide_names(module, kernel);
    return kernel;
}

/* One more than the highest dimension whose id the code asks for by number. */
static unsigned dimensions_used(LLVMModuleRef module)
{
    static const char *const ids[] = {"_Z13get_global_idj", "_Z12get_local_idj",
                                      "_Z12get_group_idj"};
    unsigned dimensions = 1;
    for (size_t i = 0; i < sizeof ids / sizeof *ids; i++) {
        LLVMValueRef function = LLVMGetNamedFunction(module, ids[i]);
        struct hd_pointers calls = function ? hd_function_calls(function) : (struct hd_pointers){0};
        for (size_t c = 0; c < calls.count; c++) {
            LLVMValueRef asked = LLVMIsAConstantInt(LLVMGetOperand(calls.items[c], 0));
            uint64_t d = asked ? LLVMConstIntGetZExtValue(asked) : 0;
            if (d < 3 && d >= dimensions)
                dimensions = (unsigned)d + 1;
        }
    }
    return dimensions;
}

static void assume_usual_launch(struct hd_variant_key *key, LLVMModuleRef module)
{
    static const uint16_t usual[3][3] = {{256, 1, 1}, {16, 16, 1}, {16, 4, 4}};
    if (!key->dimensions)
        key->dimensions = (uint8_t)dimensions_used(module);
    for (uint8_t d = key->dimensions; d < 3; d++)
        if (key->group_size[d] > 1)
            key->dimensions = d + 1;
    if (!key->group_size[0])
        memcpy(key->group_size, usual[key->dimensions - 1], sizeof key->group_size);
}

static LLVMValueRef prepare(const struct hd_request *request, struct hd_bytes bitcode,
                            const char *name, struct hd_variant_key *key)
{
    LLVMModuleRef program = hd_bitcode_open(request->context, bitcode);
    if (!program)
        return NULL;
    struct hd_variables variables = hd_variables_place(program);
    if (variables.globals.count)
        hd_variables_add_initialiser(&variables);
    LLVMValueRef kernel = extract(program, name, request->log);
    if (!kernel)
        return NULL;
    LLVMModuleRef module = LLVMGetGlobalParent(kernel);
    if (request->operation == HD_DO_EXPLAIN)
        assume_usual_launch(key, module);
    hd_variables_lower(module);
    hd_print_lower(module);
    if (!hd_library_link(module, request->log) || !hd_calls_adapt(module, request->log))
        return NULL;
    set_linkage(module, LLVMInternalLinkage);
    LLVMSetLinkage(kernel, LLVMExternalLinkage);
    return kernel;
}

static bool add_input(struct hd_pointers *arguments, struct hd_bytes content)
{
    int fd = hd_file_in_memory("input", content);
    hd_pointers_add(arguments, hd_text_format("/proc/self/fd/%d", fd));
    return fd >= 0;
}

static bool link_shared_object(const struct hd_generation *job, struct hd_writer *out)
{
    static const char *const always[] = {
        "ld.lld",         "-shared",          "-Bsymbolic",     "--threads=1", "-znorelro",
        "--no-rosegment", "--hash-style=gnu", "--eh-frame-hdr", "-o",          "-"};
    struct hd_pointers arguments = {0};
    for (size_t i = 0; i < sizeof always / sizeof *always; i++)
        hd_pointers_add(&arguments, always[i]);
    bool ready = add_input(&arguments, hd_buffer_bytes(job->object)) &&
                 add_input(&arguments, hd_embedded_libm) &&
                 (!job->needs_sleef || add_input(&arguments, hd_embedded_libsleef));
    hd_pointers_add(&arguments, "--start-lib");
    int output = hd_file_in_memory("output", (struct hd_bytes){0});
    if (!ready || !add_input(&arguments, hd_embedded_half) ||
        !add_input(&arguments, hd_embedded_wide) || dup2(output, STDOUT_FILENO) < 0) {
        fprintf(job->log, "error: cannot make a file in memory: %s\n", strerror(errno));
        return false;
    }
    if (!hd_lld_run((const char *const *)arguments.items, arguments.count, job->log))
        return false;
    struct hd_bytes linked;
    linked.data = hd_must_have(hd_file_read(output, &linked.size));
    hd_put_block(out, linked);
    return true;
}

static enum hd_mode choose_mode(const struct hd_request *request, const struct hd_code *code,
                                const char *name)
{
    if (request->operation == HD_DO_EXPLAIN || strcmp(name, HD_INITIALISER) == 0)
        return HD_MODE_FAST;
    if (hd_debug_has(request->debug, "check"))
        return HD_MODE_CHECK;
    return code->flags & HD_CODE_LINES && code->flags & HD_CODE_UNOPTIMISED ? HD_MODE_DEBUG
                                                                            : HD_MODE_FAST;
}

enum hd_outcome hd_serve_variant(struct hd_request *request)
{
    struct hd_code code = hd_get_code(&request->operands);
    const char *name = hd_get_string(&request->operands);
    struct hd_bytes key = hd_get_block(&request->operands);
    struct hd_generation job = {
        .symbol = hd_text_format(HD_SYMBOL_PREFIX "%s", name),
        .isa = request->isa,
        .mode = choose_mode(request, &code, name),
        .relaxed_maths = code.flags & HD_CODE_RELAXED,
        .debug = request->debug,
        .log = request->log,
    };
    if (key.size != sizeof job.key) {
        fputs("error: heddle-compile does not belong to this release of Heddle\n", request->log);
        return HD_OUTCOME_FAILED;
    }
    memcpy(&job.key, key.data, sizeof job.key);
    char *remarks = NULL;
    size_t remark_bytes = 0;
    if (request->operation == HD_DO_EXPLAIN)
        job.remarks = hd_must_have(hd_text_open(&remarks, &remark_bytes));
    job.kernel = prepare(request, code.bitcode, name, &job.key);
    if (!job.kernel || !hd_generate(&job))
        return HD_OUTCOME_FAILED;
    hd_put_block(&request->result, (struct hd_bytes){(const char *)&job.info, sizeof job.info});
    if (job.remarks) {
        hd_must_close(job.remarks);
        hd_put_block(&request->result, (struct hd_bytes){(const char *)&job.key, sizeof job.key});
        hd_put_block(&request->result, (struct hd_bytes){remarks, remark_bytes});
        return HD_OUTCOME_DONE;
    }
    return link_shared_object(&job, &request->result) ? HD_OUTCOME_DONE : HD_OUTCOME_FAILED;
}
