/* From the command line to a built program, and sizes that may name its macros. */
#include "cli/launch/source.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "cli/common/terminal.h"
#include "cli/launch/array.h"

void hd_words_add(struct hd_words *words, const char *word)
{
    words->items = hd_cli_grow(words->items, words->count, sizeof *words->items);
    words->items[words->count++] = word;
}

bool hd_source_take(struct hd_source *source, int option, const char *value)
{
    if (option == 'D' && !isalpha((unsigned char)*value) && *value != '_')
        hd_cli_refuse("-D takes NAME or NAME=VALUE, but was given '%s'", value);
    if (option == HD_WORD && !source->path)
        source->path = value;
    else if (option == 'd')
        source->device = value;
    else if (option == 'D' || option == 'I' || option == 'o')
        hd_words_add(option == 'D'   ? &source->macros
                     : option == 'I' ? &source->folders
                                     : &source->options,
                     value);
    else
        return false;
    return true;
}

/* Drivers differ in what they unquote, so only a word that needs quotes gets them. */
static void put_option(FILE *out, const char *option, const char *word)
{
    const char *quote = strpbrk(word, " \t\n") || *word == '\'' ? "\"" : "";
    fprintf(out, "%s %s", option, quote);
    for (; *word; word++)
        fprintf(out, *word == '"' ? "\\%c" : "%c", *word);
    fprintf(out, "%s ", quote);
}

static hd_program *load_binary(hd_error *e, hd_context *context, const char *path,
                               const char *options)
{
    size_t size;
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    char *binary = fd < 0 ? NULL : hd_file_read(fd, &size);
    if (!binary)
        hd_cli_fail("cannot read '%s': %m", path);
    close(fd);
    hd_program *program = hd_program_from_binary(e, context, binary, size, options);
    free(binary);
    return program;
}

hd_program *hd_source_build(const struct hd_source *source, hd_context *context)
{
    char *options;
    FILE *out = hd_cli_text_open(&options);
    for (size_t i = 0; i < source->macros.count; i++)
        put_option(out, "-D", source->macros.items[i]);
    for (size_t i = 0; i < source->folders.count; i++)
        put_option(out, "-I", source->folders.items[i]);
    for (size_t i = 0; i < source->options.count; i++)
        fprintf(out, "%s ", source->options.items[i]);
    hd_cli_text_close(out);
    hd_error e = {0};
    const char *ending = strrchr(source->path, '.');
    hd_program *program = ending && strcasecmp(ending, ".bin") == 0
                              ? load_binary(&e, context, source->path, options)
                              : hd_program_from_file(&e, context, source->path, options);
    free(options);
    if (e.code != HD_ERR_BUILD || !*hd_last_build_log())
        hd_cli_check(&e);
    return program;
}

void hd_print_log(const char *log)
{
    static const struct {
        const char *word;
        enum hd_style style;
    } levels[] = {{"error: ", HD_RED}, {"warning: ", HD_YELLOW}, {"note: ", HD_DIM}};
    log += strspn(log, " \n");
    for (int length; *log; log += length + (log[length] == '\n')) {
        length = (int)strcspn(log, "\n");
        int done = 0;
        for (size_t i = 0; i < sizeof levels / sizeof *levels && !done && *log != ' '; i++) {
            const char *found = memmem(log, length, levels[i].word, strlen(levels[i].word));
            if (!found)
                continue;
            fprintf(stderr, "%.*s%s%s%s", (int)(found - log), log,
                    hd_style(stderr, levels[i].style), levels[i].word, hd_style(stderr, HD_PLAIN));
            done = (int)(found - log + strlen(levels[i].word));
        }
        fprintf(stderr, "%.*s\n", length - done, log + done);
    }
}

/* Sizes */

static const char *macro_value(const struct hd_source *source, const char *name)
{
    for (size_t i = source->macros.count, length = strlen(name); i-- > 0;) {
        const char *macro = source->macros.items[i];
        if (strncmp(macro, name, length) == 0 && macro[length] == '=')
            return macro + length + 1;
    }
    return name;
}

size_t hd_size_read(const struct hd_source *source, size_t group_items, const char *what,
                    const char *text)
{
    size_t size = 1;
    char operation = '*';
    for (const char *at = text; operation; operation = *at++) {
        char *word = hd_cli_format("%.*s", (int)strcspn(at, "*/"), at);
        at += strlen(word);
        uint64_t factor = group_items;
        const char *fault = group_items && strcmp(word, "group") == 0
                                ? NULL
                                : hd_element_parse(HD_U64, macro_value(source, word), &factor, 0);
        if (fault)
            hd_cli_refuse("%s takes sizes, and '%s' %s%s", what, word, fault,
                          strchr(word, 'x') ? "; put commas between them" : "");
        if (operation == '/' && (!factor || size % factor))
            hd_cli_refuse("in '%s' of %s, %zu does not divide %zu", text, what, factor, size);
        if (operation == '/')
            size /= factor;
        else if (__builtin_mul_overflow(size, factor, &size))
            hd_cli_refuse("'%s' of %s is too large", text, what);
        free(word);
    }
    return size;
}

unsigned hd_sizes_read(const struct hd_source *source, const char *what, const char *text,
                       unsigned room, size_t *sizes)
{
    unsigned count = 0;
    char *copy = hd_cli_format("%s", text), *rest = copy;
    for (const char *word; (word = strsep(&rest, ","));) {
        if (count == room)
            hd_cli_refuse("%s takes at most %u sizes, but was given '%s'", what, room, text);
        /* Read as a list, 1,024 would quietly be a range of 1 by 24. */
        if (count && word[0] == '0' && isdigit((unsigned char)word[1]))
            hd_cli_refuse("commas separate the sizes of %s; write '%s' without them if it is one",
                          what, text);
        sizes[count++] = hd_size_read(source, 0, what, word);
    }
    free(copy);
    return count;
}
