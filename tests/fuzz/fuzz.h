/* What the fuzz targets share. Each is linked with libFuzzer, or with replay.c in other builds. */
#ifndef HD_TESTS_FUZZ_H
#define HD_TESTS_FUZZ_H

#include <assert.h>
#include <heddle/heddle.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A copy with a zero after it, to be freed. */
char *fuzz_copy(const void *data, size_t size);

/* The path of a file in memory that holds these bytes until the next call. */
const char *fuzz_file(const void *data, size_t size);

/* A failure must be explained, and must not be for lack of memory. Returns whether there was
 * none, and clears the error. */
bool fuzz_succeeded(hd_error *e);

/* Makes each of the program's kernels, asks about it, and gives it arguments. */
void fuzz_use_program(hd_program *program);

#endif
