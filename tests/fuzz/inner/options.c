/* The compiler's reading of build options. */
#include "compiler/frontend/options.h"

#include "fuzz/inner/inner.h"

/* In place of compiler/support.c, which needs LLVM and frees nothing. */

static char *split_text;
static void **lists[2];

void *hd_must_have(void *allocated)
{
    return split_text = allocated;
}

bool hd_text_starts(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

void hd_pointers_add(struct hd_pointers *list, const void *item)
{
    void ***kept = &lists[lists[0] != list->items];
    list->items = *kept = reallocarray(list->items, list->count + 1, sizeof *list->items);
    list->items[list->count++] = (void *)item;
}

void fuzz_parse_options(bool linking, const char *text, const char *folder)
{
    char *log;
    size_t size;
    struct hd_options options;
    struct hd_request request = {linking ? HD_DO_LINK : HD_DO_BUILD, .options = text,
                                 .log = open_memstream(&log, &size)};
    bool accepted = hd_options_parse(&request, &options);
    fclose(request.log);
    assert(accepted || strstr(log, "error: "));
    assert(!folder || (accepted && options.for_clang.count == 2 &&
                       strcmp(options.for_clang.items[1], folder) == 0));
    free(log);
    free(split_text);
    for (int i = 0; i < 2; i++) {
        free(lists[i]);
        lists[i] = NULL;
    }
}
