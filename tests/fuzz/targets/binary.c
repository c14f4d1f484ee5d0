/* Program binaries, and the little that the device itself reads of SPIR-V. Nothing is launched:
 * bitcode is LLVM's to read, and machine code is trusted as any program is. */
#include "base/digest.h"
#include "fuzz/fuzz.h"
#include "fuzz/inner/inner.h"

enum { CHECKSUM_AT = 16, HEADER_BYTES = 24 };

static hd_context *context;

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    context = hd_open(&(hd_error){0}, "heddle");
    assert(context);
    return 0;
}

static void load(char *binary, size_t size)
{
    if (size >= HEADER_BYTES) {
        uint64_t sum =
            hd_checksum_of((struct hd_bytes){binary + HEADER_BYTES, size - HEADER_BYTES}, 0);
        memcpy(binary + CHECKSUM_AT, &sum, sizeof sum);
    }
    hd_error e = {0};
    hd_program *program = hd_program_from_binary(&e, context, binary, size, NULL);
    if (fuzz_succeeded(&e))
        fuzz_use_program(program);
    hd_release(program);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *bytes = fuzz_copy(data, size);
    if (!fuzz_specialise(bytes, size))
        load(bytes, size);
    free(bytes);
    return 0;
}
