/* The -I folders among build options. Drivers disagree about quotes, and PoCL 3 keeps them as part
 * of the name, so other vendors get a folder that needs them as an open descriptor:
 *
 *     -I "my kernels"   becomes   -I /proc/self/fd/7
 */
#include <ctype.h>
#include <fcntl.h>

#include "host/program.h"

#define AWKWARD " \t\r\n\v\f\"'\\"

void hd_options_put_folder(FILE *out, const char *folder)
{
    bool quoted = strpbrk(folder, AWKWARD);
    fputs(quoted ? "-I \"" : "-I ", out);
    for (; *folder; folder++)
        fprintf(out, strchr(" \"", *folder) ? "\\%c" : "%c", *folder);
    fputs(quoted ? "/\" " : " ", out); /* the slash keeps a last backslash from the quote */
}

/* By the rules of Heddle's compiler. Returns where the word starts, or NULL at the end. */
static const char *next_word(const char **rest, char *word)
{
    const char *start = *rest + strspn(*rest, " \t\r\n\v\f"), *at = start;
    for (char quote = 0; *at && (quote || !isspace((unsigned char)*at)); at++) {
        bool leads = at == start || (at == start + 2 && !strncmp(start, "-I", 2));
        if (*at == '\\' && (at[1] == '"' || at[1] == ' '))
            *word++ = *++at;
        else if (*at == quote)
            quote = 0;
        else if (!quote && (*at == '"' || (*at == '\'' && leads)))
            quote = *at;
        else
            *word++ = *at;
    }
    *word = '\0';
    *rest = at;
    return *start ? start : NULL;
}

const char *hd_options_next_folder(const char **rest, char *folder)
{
    for (const char *start; (start = next_word(rest, folder));) {
        if (strncmp(folder, "-I", 2) != 0)
            continue;
        memmove(folder, folder + 2, strlen(folder + 2) + 1);
        return *folder || next_word(rest, folder) ? start : NULL;
    }
    return NULL;
}

void hd_options_adapt(hd_error *e, hd_program *program)
{
    const char *rest = program->options, *done = rest, *start;
    struct hd_writer out = {0};
    char *folder = hd_allocate(e, strlen(rest), 1);
    while (folder && (start = hd_options_next_folder(&rest, folder))) {
        char place[32];
        const char *name = folder;
        if (strpbrk(folder, AWKWARD)) {
            int descriptor = open(folder, O_PATH | O_CLOEXEC);
            hd_put_raw(&program->folders, &descriptor, sizeof descriptor);
            snprintf(place, sizeof place, "/proc/self/fd/%d", descriptor);
            name = place;
        }
        hd_put_raw(&out, done, start - done);
        hd_put_raw(&out, "-I ", 3);
        hd_put_raw(&out, name, strlen(name));
        done = rest;
    }
    hd_put_raw(&out, done, strlen(done) + 1);
    if (out.failed)
        hd_fail(e, HD_ERR_MEMORY, "out of memory for the build options");
    free(folder);
    free(program->options);
    program->options = out.data;
}
