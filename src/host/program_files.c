/* Makes programs from files. */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/files.h"
#include "base/text.h"
#include "host/program.h"

char *hd_read_path(const char *path, size_t *size)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return NULL;
    char *content = hd_file_read(fd, size);
    int cause = errno;
    close(fd);
    errno = cause;
    return content;
}

static void add_file(hd_error *e, FILE *source, const char *path, const char *text, size_t size)
{
    if (strlen(text) != size)
        hd_fail(e, HD_ERR_FILE, "%s has zero bytes, so it is no source text; save it as UTF-8",
                path);
    fputs("#line 1 \"", source);
    for (const unsigned char *at = (const unsigned char *)path; *at; at++)
        fprintf(source, *at < ' ' || strchr("\"\\?", *at) ? "\\%03o" : "%c", *at);
    fprintf(source, "\"\n%s\n\n", hd_without_mark(text));
}

static void add_folder(hd_error *e, FILE *flags, const char *path)
{
    const char *slash = strrchr(path, '/');
    char *folder = slash ? hd_format(e, "%.*s", (int)(slash - path) + (slash == path), path)
                         : hd_format(e, ".");
    if (folder)
        hd_options_put_folder(flags, folder);
    free(folder);
}

hd_program *hd_program_from_files(hd_error *e, hd_context *context, size_t count,
                                  const char *const *paths, const char *options)
{
    if (!hd_given(e, context, "context") || !hd_given(e, paths, "array of paths"))
        return NULL;
    char *text = NULL, *all_options = NULL;
    size_t size;
    hd_program *program = NULL;
    FILE *source = hd_text_open(&text, NULL), *flags = hd_text_open(&all_options, NULL);
    for (size_t i = 0; source && flags && i < count && hd_given(e, paths[i], "path"); i++) {
        char *content = hd_read_path(paths[i], &size);
        if (!content)
            hd_fail(e, HD_ERR_FILE, "cannot read %s: %m", paths[i]);
        else if (count == 1 && size >= 4 && !memcmp(content, "\x03\x02\x23\x07", 4))
            program = hd_program_from_spirv(e, context, content, size, options);
        else
            add_file(e, source, paths[i], content, size);
        free(content);
        add_folder(e, flags, paths[i]);
    }
    if (flags) {
        fputs(options ?: "", flags);
        fclose(flags);
    }
    if (source)
        fclose(source);
    if (!program && (!text || !all_options))
        hd_fail(e, HD_ERR_MEMORY, "out of memory for a program's source");
    if (!program)
        program = hd_program_from_source(e, context, text, all_options);
    free(text);
    free(all_options);
    return program;
}

hd_program *hd_program_from_file(hd_error *e, hd_context *context, const char *path,
                                 const char *options)
{
    return hd_program_from_files(e, context, 1, &path, options);
}
