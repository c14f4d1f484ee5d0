/* Build options, which the compiler and the host library both split. Any text must also come back
 * from both when the host library has written it as a folder. */
#include "fuzz/fuzz.h"
#include "fuzz/inner/inner.h"
#include "host/program.h"

static void name_as_folder(const char *name)
{
    char *text;
    size_t size, length = strlen(name);
    FILE *out = open_memstream(&text, &size);
    hd_options_put_folder(out, name);
    fclose(out);
    char *folder = fuzz_copy(text, size);
    const char *rest = text, *found = hd_options_next_folder(&rest, folder);
    assert(found && strncmp(folder, name, length) == 0 &&
           (!folder[length] || strcmp(folder + length, "/") == 0));
    fuzz_parse_options(false, text, folder);
    free(folder);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = fuzz_copy(data, size), *folder = fuzz_copy(text, strlen(text));
    fuzz_parse_options(false, text, NULL);
    fuzz_parse_options(true, text, NULL);
    for (const char *rest = text; hd_options_next_folder(&rest, folder);)
        assert(strlen(folder) < (size_t)(rest - text));
    if (*text)
        name_as_folder(text);
    free(folder);
    free(text);
    return 0;
}
