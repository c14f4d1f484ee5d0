/* What the device itself reads of SPIR-V. */
#include "device/programs/module.h"
#include "fuzz/inner/inner.h"

/* For device/programs/spirv.c, of which the target has its own copy. */
bool hd_compiler_available(void)
{
    return false;
}

bool fuzz_specialise(char *module, size_t size)
{
    if (!hd_spirv_is_module(module, size))
        return false;
    for (cl_uint id = 0; id < 4; id++)
        for (size_t bytes = 1; bytes <= sizeof(uint64_t); bytes *= 2)
            hd_spirv_specialise(module, size, id, &(uint64_t){UINT64_MAX}, bytes);
    assert(hd_spirv_is_module(module, size));
    return true;
}
