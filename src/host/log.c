/* Collects the log of a build. NVIDIA's compiler ignores #line, so its places are translated:
 *
 *     <kernel>:8:9: error: ...   becomes   second.cl:3:9: error: ...
 */
#include "host/program.h"

#include "base/text.h"

/* Writes the file and line of a line of the source. False if no file was joined in before it. */
static bool put_place(FILE *out, const char *source, unsigned long line)
{
    static const char directive[] = "#line 1 \"";
    const char *name = NULL;
    unsigned long first = 0;
    for (unsigned long n = 1; n < line && *source; n++, source += *source == '\n') {
        if (!strncmp(source, directive, strlen(directive))) {
            name = source + strlen(directive);
            first = n;
        }
        source += strcspn(source, "\n");
    }
    if (!name)
        return false;
    for (; !strchr("\"\n", *name); name++)
        if (*name == '\\' && strspn(name + 1, "01234567") >= 3) {
            fputc((name[1] - '0') * 64 + (name[2] - '0') * 8 + name[3] - '0', out);
            name += 3;
        } else {
            fputc(*name, out);
        }
    fprintf(out, ":%lu", line - first);
    return true;
}

static void put_log(FILE *out, const char *source, const char *log)
{
    static const char mark[] = "<kernel>:";
    for (const char *at; source && (at = strstr(log, mark));) {
        char *end;
        unsigned long line = strtoul(at + strlen(mark), &end, 10);
        fwrite(log, 1, at - log, out);
        if (!put_place(out, source, line))
            fwrite(at, 1, end - at, out);
        log = end;
    }
    fputs(log, out);
}

void hd_program_read_log(hd_program *program)
{
    const hd_context *context = program->object.context;
    char *previous = NULL;
    size_t size;
    free(program->log);
    FILE *out = hd_text_open(&program->log, NULL);
    for (size_t i = 0; out && hd_handle(program) && i < context->device_count; i++) {
        char *log;
        if (!HD_QUERY(log, size, clGetProgramBuildInfo, hd_handle(program), context->handles[i],
                      CL_PROGRAM_BUILD_LOG) &&
            log[strspn(log, " \r\n")] && (!previous || strcmp(previous, log) != 0))
            put_log(out, program->source, log);
        free(previous);
        previous = log;
    }
    free(previous);
    if (out)
        fclose(out);
}
