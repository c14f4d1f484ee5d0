/* Small tools for both ends. The compiler serves one request and ends, so it frees little, and
 * it treats a lack of memory as LLVM does: it says so and stops, which fails the build. */
#ifndef HD_COMPILER_SUPPORT_H
#define HD_COMPILER_SUPPORT_H

#include <llvm-c/Core.h>
#include <stdio.h>

#include "base/text.h"
#include "base/wire.h"

/* Clang's numbers for spir64. */
enum hd_address_space { HD_PRIVATE, HD_GLOBAL, HD_CONSTANT, HD_LOCAL, HD_GENERIC };

/* Returns `allocated`, unless it is NULL. */
void *hd_must_have(void *allocated);
void hd_must_close(FILE *text); /* one of hd_text_open */

#define hd_text_format(...) ((char *)hd_must_have(hd_text(__VA_ARGS__)))

/* Clang puts a kernel's body in a function of this name followed by the kernel's. */
#define HD_BODY_PREFIX "__clang_ocl_kern_imp_"

bool hd_text_starts(const char *text, const char *prefix);

/* Starts as zeros. */
struct hd_pointers {
    void **items;
    size_t count, capacity;
};

void hd_pointers_add(struct hd_pointers *list, const void *item);

const char *hd_global_name(LLVMValueRef global);
unsigned hd_global_space(LLVMValueRef global);
bool hd_function_is_kernel(LLVMValueRef function);

/* An operand of a kernel's metadata of some kind, or NULL; and the same as a number, or 0. */
LLVMValueRef hd_kernel_metadata(LLVMValueRef kernel, const char *kind, unsigned index);
uint32_t hd_kernel_metadata_number(LLVMValueRef kernel, const char *kind, unsigned index);
bool hd_kernel_needs_uniform_groups(LLVMValueRef kernel);

/* Declares a function that only computes. LLVM adds a suffix to a name that is taken. */
LLVMValueRef hd_declare_pure(LLVMModuleRef module, const char *name, LLVMTypeRef type);

/* The direct calls of a function. */
struct hd_pointers hd_function_calls(LLVMValueRef function);

/* Adds the functions and global variables that a value is, or that a constant is made of. */
void hd_value_globals(LLVMValueRef value, struct hd_pointers *globals);

/* The bitcode must outlive the module, as bodies are read only when the module is linked into
 * another. Returns NULL after telling the context's diagnostic handler. */
LLVMModuleRef hd_bitcode_open(LLVMContextRef context, struct hd_bytes bitcode);
LLVMModuleRef hd_bitcode_read(LLVMContextRef context, struct hd_bytes bitcode);

struct hd_bytes hd_buffer_bytes(LLVMMemoryBufferRef buffer);

#endif
