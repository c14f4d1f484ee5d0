/* Walks the graph of references from a kernel, to measure it and to refuse what cannot run. */
#include "compiler/frontend/reach.h"

#include <llvm-c/Target.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/frontend/calls.h"
#include "compiler/frontend/library.h"

enum { ADDRESS_BITS = 47 }; /* of a process */

struct node {
    LLVMValueRef global;
    bool scanned, calls_pointer, on_path;
    LLVMValueRef miscalled; /* a function that it calls with the wrong types */
    struct hd_pointers uses;
    uint64_t own_bytes, deepest_bytes; /* private memory: here, and with the hungriest callee */
    LLVMValueRef visitor;              /* the kernel whose walk came here last */
};

struct hd_references {
    LLVMTargetDataRef layout;
    struct node *nodes; /* sorted by address */
    size_t count;
};

struct walk {
    struct hd_references *references;
    LLVMValueRef kernel;
    struct hd_reach *reach;
    FILE *log;
    bool failed;
};

static int by_address(const void *a, const void *b)
{
    uintptr_t x = (uintptr_t)((const struct node *)a)->global;
    uintptr_t y = (uintptr_t)((const struct node *)b)->global;
    return (x > y) - (x < y);
}

struct hd_references *hd_references_new(LLVMModuleRef module)
{
    struct hd_pointers all = {0};
    for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f))
        hd_pointers_add(&all, f);
    for (LLVMValueRef g = LLVMGetFirstGlobal(module); g; g = LLVMGetNextGlobal(g))
        hd_pointers_add(&all, g);
    struct hd_references *references = hd_must_have(malloc(sizeof *references));
    references->layout = LLVMGetModuleDataLayout(module);
    references->nodes = hd_must_have(calloc(all.count + 1, sizeof *references->nodes));
    references->count = all.count;
    for (size_t i = 0; i < all.count; i++)
        references->nodes[i].global = all.items[i];
    qsort(references->nodes, all.count, sizeof *references->nodes, by_address);
    free(all.items);
    return references;
}

/* Saturates, so that a sum cannot wrap round to a size that would fit. */
static uint64_t add_bytes(uint64_t a, uint64_t b)
{
    return a + b < a ? UINT64_MAX : a + b;
}

static void scan_instruction(struct node *node, LLVMValueRef instruction, LLVMTargetDataRef layout)
{
    if (LLVMIsAAllocaInst(instruction))
        node->own_bytes = add_bytes(node->own_bytes,
                                    LLVMABISizeOfType(layout, LLVMGetAllocatedType(instruction)));
    if (LLVMIsACallInst(instruction)) {
        if (!LLVMIsAFunction(LLVMGetCalledValue(instruction)))
            node->calls_pointer = true;
        else if (!hd_call_fits(instruction))
            node->miscalled = LLVMGetCalledValue(instruction);
    }
    for (int i = 0, count = LLVMGetNumOperands(instruction); i < count; i++)
        hd_value_globals(LLVMGetOperand(instruction, (unsigned)i), &node->uses);
}

static void scan(struct node *node, LLVMTargetDataRef layout)
{
    node->scanned = true;
    if (LLVMIsAGlobalVariable(node->global)) {
        hd_value_globals(LLVMGetInitializer(node->global), &node->uses);
        return;
    }
    for (LLVMBasicBlockRef b = LLVMGetFirstBasicBlock(node->global); b;
         b = LLVMGetNextBasicBlock(b))
        for (LLVMValueRef i = LLVMGetFirstInstruction(b); i; i = LLVMGetNextInstruction(i))
            scan_instruction(node, i, layout);
}

/* Shows _Z3maxff as "max", followed by the whole name, which tells the overloads apart. */
static void complain(struct walk *walk, LLVMValueRef global, const char *problem)
{
    const char *name = hd_global_name(global);
    if (hd_text_starts(name, HD_BODY_PREFIX))
        name += strlen(HD_BODY_PREFIX);
    fprintf(walk->log, "error: kernel '%s' uses the %s ", hd_global_name(walk->kernel),
            LLVMIsAFunction(global) ? "function" : "variable");
    char *plain = NULL;
    long length = hd_text_starts(name, "_Z") ? strtol(name + 2, &plain, 10) : 0;
    if (length > 0)
        fprintf(walk->log, "'%.*s' (%s), which %s\n", (int)length, plain, name, problem);
    else
        fprintf(walk->log, "'%s', which %s\n", name, problem);
    walk->failed = true;
}

static void check_declaration(struct walk *walk, LLVMValueRef global)
{
    const char *name = hd_global_name(global);
    if (LLVMIsAFunction(global) && strcmp(name, "printf") == 0)
        walk->reach->prints = true;
    else if (!LLVMIsAFunction(global) || !hd_library_provides(name))
        complain(walk, global, "is not defined");
}

/* Returns the private bytes that a call needs. */
static uint64_t visit(struct walk *walk, LLVMValueRef global)
{
    struct hd_references *references = walk->references;
    struct node *node = bsearch(&(struct node){.global = global}, references->nodes,
                                references->count, sizeof *node, by_address);
    if (!node) /* an ifunc */
        return 0;
    if (node->on_path && LLVMIsAFunction(global))
        complain(walk, global, "calls itself; OpenCL C has no recursion");
    if (node->visitor == walk->kernel)
        return node->deepest_bytes;
    node->visitor = walk->kernel;
    if (LLVMIsDeclaration(global)) {
        check_declaration(walk, global);
        return 0;
    }
    if (!node->scanned)
        scan(node, references->layout);
    if (node->calls_pointer)
        complain(walk, global, "calls through a pointer or an alias, or holds assembly code");
    if (node->miscalled)
        complain(walk, node->miscalled, "is declared and defined with different types");
    if (hd_global_space(global) == HD_LOCAL)
        walk->reach->local_bytes =
            add_bytes(walk->reach->local_bytes,
                      LLVMABISizeOfType(references->layout, LLVMGlobalGetValueType(global)));

    uint64_t deepest = 0;
    node->on_path = true;
    for (size_t i = 0; i < node->uses.count; i++) {
        uint64_t bytes = visit(walk, node->uses.items[i]);
        deepest = bytes > deepest ? bytes : deepest;
    }
    node->on_path = false;
    node->deepest_bytes = add_bytes(node->own_bytes, deepest);
    return node->deepest_bytes;
}

bool hd_reach_measure(struct hd_references *references, LLVMValueRef kernel, struct hd_reach *reach,
                      FILE *log)
{
    struct walk walk = {references, kernel, reach, log, false};
    *reach = (struct hd_reach){0};
    reach->private_bytes = visit(&walk, kernel);
    if (add_bytes(reach->private_bytes, reach->local_bytes) >> ADDRESS_BITS) {
        fprintf(log, "error: the variables of kernel '%s' take more memory than can be addressed\n",
                hd_global_name(kernel));
        return false;
    }
    return !walk.failed;
}
