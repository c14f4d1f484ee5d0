/* The back end's pipeline, and the runner that times, prints, checks and skips its passes. */
#include "compiler/generate.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Support.h>
#include <time.h>

#include "base/debug.h"
#include "compiler/emit/emitter.h"
#include "compiler/passes/passes.h"

static void scalarise(struct hd_unit *u);
static void widen_plain(struct hd_unit *u);
static void analyse(struct hd_unit *u);
static void retarget(struct hd_unit *u);
static void write_object(struct hd_unit *u);

/* Until the emitter has run there is no instcombine or gvn: both hide affine indices. */
#define TIDY "early-cse<memssa>,instsimplify,simplifycfg"
#define UNROLL "loop-mssa(licm,loop-rotate,licm),loop(loop-unroll-full),sroa,"

/* It neither adds accesses nor drops those that are out of bounds. */
#define GENTLE "mem2reg,sccp,early-cse<memssa>,instsimplify,simplifycfg<no-speculate-blocks>"

enum {
    FAST = HD_MODE_FAST,
    CHECK = HD_MODE_CHECK,
    DEBUG = HD_MODE_DEBUG,
    ALL = FAST | CHECK | DEBUG,
    OPTIONAL = 0, /* hd_enabled decides */
};

static const struct pass {
    const char *name;
    void (*run)(struct hd_unit *u);
    const char *stock; /* LLVM's passes, in place of `run` */
    unsigned modes;
} pipeline[] = {
    {"prepare-checks", hd_prepare_checks, NULL, CHECK},
    {"prepare", hd_prepare_inlining, NULL, ALL},
    {"fold-settings", hd_fold_settings, NULL, ALL},
    {"define-values", hd_define_values, NULL, ALL},
    {"settle-reals", hd_settle_reals, NULL, ALL},
    {"keep-variables", hd_keep_variables, NULL, DEBUG},
    {"inline", NULL, "function(lower-expect,sroa,early-cse,simplifycfg),always-inline,globaldce",
     FAST},
    {"inline", NULL, "function(lower-expect,mem2reg),always-inline,globaldce", CHECK | DEBUG},
    {"drop-hints", hd_drop_hints, NULL, ALL},
    {"share-copies", hd_share_constant_copies, NULL, OPTIONAL},
    {"promote", NULL, "function(sroa)", FAST},
    {"mark-separate", hd_mark_separate, NULL, FAST}, /* needs: variables in registers */
    {"tidy", NULL, "function(" TIDY ")", FAST},
    {"promote", NULL, "function(" GENTLE ")", CHECK | DEBUG},
    {"pair-angles", hd_pair_angles, NULL, ALL},
    {"forget-groups", hd_forget_groups, NULL, ALL},
    {"fold-key", hd_fold_key, NULL, ALL},
    {"propagate", NULL, "function(sccp," TIDY ")", FAST},
    {"propagate", NULL, "function(" GENTLE ")", CHECK | DEBUG},
    {"unroll", NULL, "function(" UNROLL TIDY "," UNROLL TIDY ")", OPTIONAL},
    {"expand-copies", hd_expand_copies, NULL, ALL},
    {"scalarise", scalarise, NULL, FAST},
    {"scalarise", NULL, "function(scalarizer<load-store>," GENTLE ",adce)", CHECK},
    {"flatten-addresses", hd_flatten_addresses, NULL, ALL},
    {"interleave", hd_interleave_private, NULL, OPTIONAL}, /* needs: flattened addresses */
    {"end-unreachable", hd_end_unreachable, NULL, ALL},
    {"insert-checks", hd_insert_checks, NULL, CHECK},
    {"lower-switches", NULL, "function(dce,lower-switch,unreachableblockelim,mergereturn)", ALL},
    {"make-reducible", hd_make_reducible, NULL, ALL},
    {"analyse", analyse, NULL, ALL},
    {"unroll-rows", hd_unroll_rows, NULL, OPTIONAL},
    {"analyse-again", analyse, NULL, ALL}, /* from here the kernel is only read */
    {"regions", hd_analyse_regions, NULL, ALL},
    {"explain", hd_explain, NULL, ALL},
    {"emit", hd_emit_group_function, NULL, ALL},
    {"retarget", retarget, NULL, ALL},
    {"rebuild", NULL, "globaldce,function(mem2reg,early-cse,simplifycfg)", ALL},
    {"optimise", NULL,
     "function(instcombine<no-verify-fixpoint>,early-cse<memssa>,loop-mssa(licm),simplifycfg,adce)",
     OPTIONAL},
    {"widen-plain", widen_plain, NULL, OPTIONAL},
    {"avoid-faults", hd_avoid_target_faults, NULL, ALL},
    {"widen-masks", hd_widen_masks, NULL, OPTIONAL},
    {"keep-order", hd_keep_order, NULL, DEBUG},
    {"export-checks", hd_export_checks, NULL, CHECK},
    {"object", write_object, NULL, ALL},
};

/* A group of one work-item has no lanes to fill, so its own vectors stay as they are. */
static void scalarise(struct hd_unit *u)
{
    const uint16_t *size = u->job->key.group_size;
    if (size[0] == 1 && size[1] == 1 && size[2] == 1 && !u->ignores_groups && !u->uses_lanes)
        return;
    hd_split_bitcasts(u);
    hd_run_stock_passes(u, "function(scalarizer<load-store>," TIDY ",adce)");
}

/* The plain form may still find vectors along its inner loops. The reference form does not try. */
static void widen_plain(struct hd_unit *u)
{
    if (u->job->info.lanes == 1 && !hd_debug_has(u->job->debug, "plain"))
        hd_run_stock_passes(u, "function(reassociate,loop(indvars),loop-vectorize,slp-vectorizer,"
                               "instcombine<no-verify-fixpoint>,simplifycfg)");
}

static void analyse(struct hd_unit *u)
{
    if (u->graph)
        return;
    hd_run_stock_passes(u, "function(loop-simplify,lcssa)");
    hd_split_at_barriers(u);
    hd_analyse_flow(u);
    if (u->failed)
        return;
    hd_analyse_objects(u);
    hd_choose_form(u);
}

static void retarget(struct hd_unit *u)
{
    u->machine = hd_create_machine(u);
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(u->machine);
    LLVMSetModuleDataLayout(u->module, layout);
    LLVMDisposeTargetData(layout);
    for (LLVMValueRef v = LLVMGetFirstGlobal(u->module); v; v = LLVMGetNextGlobal(v))
        if (!LLVMIsDeclaration(v))
            LLVMSetLinkage(v, LLVMInternalLinkage);
}

static LLVMMemoryBufferRef generate_code(struct hd_unit *u, LLVMModuleRef module,
                                         LLVMCodeGenFileType kind)
{
    char *message = NULL;
    LLVMMemoryBufferRef code = NULL;
    if (LLVMTargetMachineEmitToMemoryBuffer(u->machine, module, kind, &message, &code))
        hd_refuse(u, "%s", message);
    LLVMDisposeMessage(message);
    return code;
}

static void write_object(struct hd_unit *u)
{
    if (hd_debug_has(u->job->debug, "dump")) {
        LLVMModuleRef copy = LLVMCloneModule(u->module);
        LLVMMemoryBufferRef text = generate_code(u, copy, LLVMAssemblyFile);
        if (text)
            fwrite(LLVMGetBufferStart(text), 1, LLVMGetBufferSize(text), stderr);
        LLVMDisposeMemoryBuffer(text);
        LLVMDisposeModule(copy);
    }
    u->job->object = generate_code(u, u->module, LLVMObjectFile);
}

static double milliseconds(void)
{
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return 1e3 * (double)t.tv_sec + 1e-6 * (double)t.tv_nsec;
}

static void run_pass(struct hd_unit *u, const struct pass *pass)
{
    const char *debug = u->job->debug;
    double start = milliseconds();
    if (pass->run)
        pass->run(u);
    else
        hd_run_stock_passes(u, pass->stock);
    if (hd_debug_has(debug, "time"))
        fprintf(stderr, "%-18s %8.2f ms\n", pass->name, milliseconds() - start);
    if (u->job->object)
        return; /* the code is used up */
    if (hd_debug_has(debug, "dump")) {
        char *text = LLVMPrintModuleToString(u->module);
        fprintf(stderr, "; after %s\n%s\n", pass->name, text);
        LLVMDisposeMessage(text);
    }
    char *complaint = NULL;
    if (hd_debug_has(debug, "verify") &&
        LLVMVerifyModule(u->module, LLVMReturnStatusAction, &complaint))
        hd_refuse(u, "the pass '%s' broke the code: %.2000s", pass->name, complaint);
    LLVMDisposeMessage(complaint);
}

bool hd_generate(struct hd_generation *job)
{
    static const char *const options[] = {
        "heddle-compile",
        /* A private array can live in registers only if the loops over it are unrolled. */
        "-unroll-threshold=400",
        /* The scheduler orders each access against all of this many, in cubic time. */
        "-dag-maps-huge-region=128",
    };
    static bool configured;
    if (!configured)
        LLVMParseCommandLineOptions(sizeof options / sizeof *options, options, "");
    configured = true;

    struct hd_unit u = {
        .job = job, .kernel = job->kernel, .module = LLVMGetGlobalParent(job->kernel)};
    u.context = LLVMGetModuleContext(u.module);
    u.builder = LLVMCreateBuilderInContext(u.context);
    u.layout = LLVMGetModuleDataLayout(u.module);
    u.i1 = LLVMInt1TypeInContext(u.context);
    u.i8 = LLVMInt8TypeInContext(u.context);
    u.i32 = LLVMInt32TypeInContext(u.context);
    u.i64 = LLVMInt64TypeInContext(u.context);
    u.pointer = LLVMPointerTypeInContext(u.context, 0);
    uint32_t required = hd_kernel_metadata_number(u.kernel, "intel_reqd_sub_group_size", 0);
    u.sub_group_size = required ? required : hd_isa_lanes(job->isa);
    job->object = NULL;

    for (size_t p = 0; !u.failed && p < sizeof pipeline / sizeof *pipeline; p++)
        if (pipeline[p].modes ? pipeline[p].modes & job->mode : hd_enabled(&u, pipeline[p].name))
            run_pass(&u, &pipeline[p]);

    LLVMDisposeBuilder(u.builder);
    LLVMDisposeModule(u.module);
    if (u.machine)
        LLVMDisposeTargetMachine(u.machine);
    hd_free_allocations(&u);
    return !u.failed;
}
