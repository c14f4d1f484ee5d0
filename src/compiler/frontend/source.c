/* Sets clang up for our device, and runs it on a program's source. */
#include "compiler/frontend/source.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "base/debug.h"
#include "base/text.h"
#include "compiler/abi/features.h"
#include "compiler/frontend/bridge.h"
#include "compiler/frontend/embedded.h"

#define DEVICE_HEADER HD_MEMORY_FOLDER "/device.h"
#define BASE_HEADER HD_MEMORY_FOLDER "/opencl-c-base.h"
#define PRELUDE HD_MEMORY_FOLDER "/prelude.h"
#define USERS_HEADERS HD_MEMORY_FOLDER "/program/headers"

enum { OWN_FILES = 3 };

/* -O2 only makes clang describe its code to an optimiser; the back end chooses the passes. */
static const char *const always[] = {
    "-triple",
    "spir64-unknown-unknown",
    "-xcl",
    "-cl-std=CL1.2",
    "-O2",
    "-disable-llvm-passes",
    "-disable-lifetime-markers", /* their clean-up code would add branches */
    /* Only one work-item sets what is broadcast. LLVM would conclude that all take its branch. */
    "-no-enable-noundef-analysis",
    "-disable-llvm-verifier",
    "-disable-free",

    "-fdeclare-opencl-builtins",
    "-cl-kernel-arg-info",
    "-nostdsysteminc",
    "-nobuiltininc",
    "-fno-ident",
    "-fdebug-compilation-dir=.",
    "-dwarf-version=4",
    "-ferror-limit",
    "20",
    "-fbracket-depth",
    "4096",
    /* Clang has made errors of these, but programs were written for compilers that only warn. */
    "-Wno-error=incompatible-pointer-types",
    "-Wno-error=int-conversion",
    "-Wno-error=implicit-int",
    "-include",
    (DEVICE_HEADER),
};

static bool is_visible_to_kernels(const struct hd_feature *feature)
{
    return feature->kind == HD_EXTENSION_OF_LANGUAGE || feature->kind == HD_FEATURE_OF_LANGUAGE;
}

/* Clang declares the integer dot products by their features' macros, yet they belong to an
 * extension, which every version has. */
static int first_version_with(const struct hd_feature *feature)
{
    bool of_extension = feature->kind == HD_EXTENSION_OF_LANGUAGE ||
                        hd_text_starts(feature->name, "__opencl_c_integer_dot_product");
    return of_extension ? 0 : 200;
}

static char *extensions_argument(void)
{
    char *text;
    FILE *out = hd_must_have(hd_text_open(&text, NULL));
    /* Clang's own extensions give programs before 1.2 `static`, `extern` and printf. */
    fputs("-cl-ext=-all,+cl_clang_storage_class_specifiers,+__cl_clang_variadic_functions", out);
    for (const struct hd_feature *f = hd_features; f < hd_features + HD_FEATURE_COUNT; f++)
        if (is_visible_to_kernels(f))
            fprintf(out, ",+%s", f->name);
    hd_must_close(out);
    return text;
}

/* What every program sees first. Clang defines macros only for the extensions that it knows. */
static struct hd_memory_file device_header(enum hd_isa isa, bool with_prelude)
{
    char *text;
    size_t size;
    FILE *out = hd_must_have(hd_text_open(&text, &size));
    fputs("#pragma clang system_header\n"
          "#define __OPENCL_VERSION__ 300\n"
          "#define __IMAGE_SUPPORT__ 1\n"
          "#define __HEDDLE__ 1\n",
          out);
    fprintf(out, "#define CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE %d\n", HD_MAX_VARIABLE_BYTES);
    if (isa >= HD_ISA_AVX2)
        fputs("#define FP_FAST_FMA 1\n#define FP_FAST_FMAF 1\n", out);
    for (const struct hd_feature *f = hd_features; f < hd_features + HD_FEATURE_COUNT; f++)
        if (is_visible_to_kernels(f))
            fprintf(out, "#if !defined %s && __OPENCL_C_VERSION__ >= %d\n#define %s 1\n#endif\n",
                    f->name, first_version_with(f), f->name);
    fputs("#include \"" BASE_HEADER "\"\n"
          /* The same bits as clang's NAN, which cannot initialise a program-scope variable. */
          "#undef NAN\n#define NAN __builtin_nanf(\"0x3fffff\")\n"
          "#if __OPENCL_C_VERSION__ < 120\n"
          "#pragma OPENCL EXTENSION cl_clang_storage_class_specifiers : enable\n"
          "#pragma OPENCL EXTENSION __cl_clang_variadic_functions : enable\n"
          "int printf(__constant const char *, ...);\n"
          "#pragma OPENCL EXTENSION __cl_clang_variadic_functions : disable\n"
          "#endif\n",
          out);
    if (with_prelude)
        fputs("#include \"" PRELUDE "\"\n", out);
    hd_must_close(out);
    return (struct hd_memory_file){DEVICE_HEADER, text, size};
}

/* Leaves the first place for the device's header. */
static struct hd_memory_file *read_files(struct hd_reader *in, size_t *count)
{
    *count = OWN_FILES + hd_get_count(in);
    struct hd_memory_file *files = hd_must_have(calloc(*count, sizeof *files));
    files[1] = (struct hd_memory_file){BASE_HEADER, hd_embedded_base_header.data,
                                       hd_embedded_base_header.size};
    files[2] = (struct hd_memory_file){PRELUDE, hd_embedded_prelude.data, hd_embedded_prelude.size};
    for (size_t i = OWN_FILES; i < *count; i++) {
        const char *path = hd_text_format(USERS_HEADERS "/%s", hd_get_string(in));
        struct hd_bytes text = hd_get_block(in);
        files[i] = (struct hd_memory_file){path, text.data, text.size};
    }
    return files;
}

static void note_dependency(void *out, int dependency, const char *path, const char *text,
                            size_t size)
{
    hd_put_number(out, (uint64_t)dependency);
    hd_put_string(out, path);
    hd_put_number(out, XXH3_64bits(text, size));
}

static struct hd_pointers list_arguments(const struct hd_options *options, bool checks,
                                         bool has_headers)
{
    struct hd_pointers arguments = {0};
    for (size_t i = 0; i < sizeof always / sizeof *always; i++)
        hd_pointers_add(&arguments, always[i]);
    hd_pointers_add(&arguments, extensions_argument());
    if (!checks) /* their reports name private variables */
        hd_pointers_add(&arguments, "-discard-value-names");
    if (options->flags & HD_CODE_LINES && options->flags & HD_CODE_UNOPTIMISED)
        hd_pointers_add(&arguments, "-debug-info-kind=limited");
    else if (options->flags & HD_CODE_LINES || checks)
        hd_pointers_add(&arguments, "-debug-info-kind=line-tables-only");
    if (has_headers)
        hd_pointers_add(&arguments, "-I" USERS_HEADERS);
    for (size_t i = 0; i < options->for_clang.count; i++)
        hd_pointers_add(&arguments, options->for_clang.items[i]);
    hd_pointers_add(&arguments, "-I.");
    return arguments;
}

/* C99 leaves the body of an `inline` function to another file, which no OpenCL program has. */
static void keep_inline_functions(LLVMModuleRef module)
{
    for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f))
        if (LLVMGetLinkage(f) == LLVMAvailableExternallyLinkage)
            LLVMSetLinkage(f, LLVMLinkOnceODRLinkage);
}

enum hd_outcome hd_source_compile(struct hd_request *request, struct hd_bytes text,
                                  const struct hd_options *options, LLVMModuleRef *module)
{
    /* Lengths often count the terminator. */
    while (text.size && !text.data[text.size - 1])
        text.size--;
    struct hd_clang_job job = {.source = {"<source>", text.data, text.size},
                               .found = note_dependency,
                               .listener = &request->dependencies};
    struct hd_memory_file *files = read_files(&request->operands, &job.file_count);
    struct hd_pointers arguments =
        list_arguments(options, hd_debug_has(request->debug, "check"), job.file_count > OWN_FILES);
    job.files = files;
    job.arguments = (const char *const *)arguments.items;
    job.argument_count = arguments.count;

    /* Few programs need the prelude, so only those that fail without it pay for reading it. */
    char *log = NULL;
    for (int with_prelude = 0; with_prelude <= 1; with_prelude++) {
        job.log = hd_must_have(hd_text_open(&log, NULL));
        files[0] = device_header(request->isa, with_prelude);
        *module = hd_clang_run(&job, request->context);
        hd_must_close(job.log);
        if (*module || !strstr(log, "undeclared"))
            break;
    }
    fputs(log, request->log);
    if (!*module)
        return job.bad_arguments ? HD_OUTCOME_BAD_OPTIONS : HD_OUTCOME_FAILED;
    keep_inline_functions(*module);
    return HD_OUTCOME_DONE;
}
