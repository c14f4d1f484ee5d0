/* Traces, through all of `heddle trace`. The command frees little and exits at a fault, so the
 * linker sends `exit` and the files here, and what a run allocated is freed after it. */
#include <setjmp.h>

#include "cli/cli.h"
#include "fuzz/fuzz.h"

#define VISIBLE __attribute__((visibility("default")))

enum { MOST_BLOCKS = 1 << 16 };

static jmp_buf ended;
static FILE *files[2];
static _Thread_local bool tracking;
static void *blocks[MOST_BLOCKS];
static size_t block_count;

FILE *__real_fopen(const char *path, const char *mode);
int __real_fclose(FILE *file);
_Noreturn void __real_exit(int status);

VISIBLE FILE *__wrap_fopen(const char *path, const char *mode)
{
    FILE *file = __real_fopen(path, mode);
    if (tracking)
        files[files[0] != NULL] = file;
    return file;
}

VISIBLE int __wrap_fclose(FILE *file)
{
    files[files[0] != file] = NULL;
    return __real_fclose(file);
}

VISIBLE void __wrap_exit(int status)
{
    if (!tracking)
        __real_exit(status);
    assert(status == HD_EXIT_FAILED);
    longjmp(ended, 1);
}

/* AddressSanitizer calls these two. */

VISIBLE void __sanitizer_malloc_hook(void *block, size_t size)
{
    (void)size;
    if (tracking && block_count < MOST_BLOCKS)
        blocks[block_count++] = block;
}

VISIBLE void __sanitizer_free_hook(void *block)
{
    for (size_t i = tracking ? block_count : 0; i--;)
        if (blocks[i] == block) {
            blocks[i] = blocks[--block_count];
            break;
        }
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    static char buffer[BUFSIZ]; /* or it would be among a run's blocks */
    (void)argc, (void)argv;
    return setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *words[] = {"trace", (char *)fuzz_file(data, size), "--svg=/dev/null", "--json", NULL};
    optind = 1;
    tracking = true;
    if (!setjmp(ended))
        hd_trace_command.run(3 + (int)(size % 2), words);
    for (int i = 0; i < 2; i++)
        if (files[i])
            __wrap_fclose(files[i]);
    tracking = false;
    while (block_count)
        free(blocks[--block_count]);
    return 0;
}
