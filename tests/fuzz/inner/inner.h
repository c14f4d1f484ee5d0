/* Calls into the device and the compiler, whose headers cannot be included beside the public ones.
 */
#ifndef HD_TESTS_FUZZ_INNER_H
#define HD_TESTS_FUZZ_INNER_H

#include <assert.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* Sets some constants of a SPIR-V module. Returns false if the bytes are none. */
bool fuzz_specialise(char *module, size_t size);

/* Unless `folder` is NULL, the options must name just that. */
void fuzz_parse_options(bool linking, const char *text, const char *folder);

#endif
