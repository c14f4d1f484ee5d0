/* Small tools for both ends. */
#include "compiler/support.h"

#include <llvm-c/BitReader.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void *hd_must_have(void *allocated)
{
    if (!allocated) {
        fputs("out of memory\n", stderr);
        _exit(EXIT_FAILURE);
    }
    return allocated;
}

void hd_must_close(FILE *text)
{
    if (fclose(text) != 0)
        hd_must_have(NULL);
}

bool hd_text_starts(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

void hd_pointers_add(struct hd_pointers *list, const void *item)
{
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 8;
        list->items = hd_must_have(reallocarray(list->items, list->capacity, sizeof *list->items));
    }
    list->items[list->count++] = (void *)item;
}

const char *hd_global_name(LLVMValueRef global)
{
    size_t length;
    const char *name = LLVMGetValueName2(global, &length);
    return length ? name : "";
}

unsigned hd_global_space(LLVMValueRef global)
{
    return LLVMGetPointerAddressSpace(LLVMTypeOf(global));
}

bool hd_function_is_kernel(LLVMValueRef function)
{
    return !LLVMIsDeclaration(function) &&
           LLVMGetFunctionCallConv(function) == LLVMSPIRKERNELCallConv;
}

LLVMValueRef hd_kernel_metadata(LLVMValueRef kernel, const char *kind, unsigned index)
{
    LLVMContextRef context = LLVMGetValueContext(kernel);
    unsigned wanted = LLVMGetMDKindIDInContext(context, kind, (unsigned)strlen(kind));
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(kernel, &count);
    LLVMValueRef operand = NULL;
    for (unsigned i = 0; i < count; i++) {
        if (LLVMValueMetadataEntriesGetKind(entries, i) != wanted)
            continue;
        LLVMValueRef node =
            LLVMMetadataAsValue(context, LLVMValueMetadataEntriesGetMetadata(entries, i));
        if (index < LLVMGetMDNodeNumOperands(node))
            operand = LLVMGetOperand(node, index);
    }
    LLVMDisposeValueMetadataEntries(entries);
    return operand;
}

uint32_t hd_kernel_metadata_number(LLVMValueRef kernel, const char *kind, unsigned index)
{
    LLVMValueRef operand = hd_kernel_metadata(kernel, kind, index);
    return operand && LLVMIsAConstantInt(operand) ? (uint32_t)LLVMConstIntGetZExtValue(operand) : 0;
}

bool hd_kernel_needs_uniform_groups(LLVMValueRef kernel)
{
    static const char name[] = "uniform-work-group-size";
    LLVMAttributeRef attribute =
        LLVMGetStringAttributeAtIndex(kernel, LLVMAttributeFunctionIndex, name, sizeof name - 1);
    unsigned length;
    return attribute && *LLVMGetStringAttributeValue(attribute, &length) == 't';
}

LLVMValueRef hd_declare_pure(LLVMModuleRef module, const char *name, LLVMTypeRef type)
{
    static const char *const attributes[] = {"memory", "nounwind", "willreturn"};
    LLVMValueRef function = LLVMAddFunction(module, name, type);
    for (size_t i = 0; i < sizeof attributes / sizeof *attributes; i++) {
        unsigned kind = LLVMGetEnumAttributeKindForName(attributes[i], strlen(attributes[i]));
        /* The value 0 makes memory(none). */
        LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                LLVMCreateEnumAttribute(LLVMGetModuleContext(module), kind, 0));
    }
    return function;
}

struct hd_pointers hd_function_calls(LLVMValueRef function)
{
    struct hd_pointers calls = {0};
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsACallInst(user) && LLVMGetCalledValue(user) == function)
            hd_pointers_add(&calls, user);
    }
    return calls;
}

void hd_value_globals(LLVMValueRef value, struct hd_pointers *globals)
{
    if (!value || !LLVMIsAConstant(value))
        return;
    if (LLVMIsAGlobalObject(value)) {
        hd_pointers_add(globals, value);
        return;
    }
    for (int i = 0, count = LLVMGetNumOperands(value); i < count; i++)
        hd_value_globals(LLVMGetOperand(value, (unsigned)i), globals);
}

static LLVMMemoryBufferRef view_of(struct hd_bytes bytes)
{
    return LLVMCreateMemoryBufferWithMemoryRange(bytes.data, bytes.size, "program", false);
}

LLVMModuleRef hd_bitcode_open(LLVMContextRef context, struct hd_bytes bitcode)
{
    LLVMModuleRef module;
    return LLVMGetBitcodeModuleInContext2(context, view_of(bitcode), &module) ? NULL : module;
}

LLVMModuleRef hd_bitcode_read(LLVMContextRef context, struct hd_bytes bitcode)
{
    LLVMModuleRef module;
    return LLVMParseBitcodeInContext2(context, view_of(bitcode), &module) ? NULL : module;
}

struct hd_bytes hd_buffer_bytes(LLVMMemoryBufferRef buffer)
{
    return (struct hd_bytes){LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer)};
}
