/* Messages, options and paths for the subcommands. */
#include "cli/cli.h"

#include <errno.h>
#include <libgen.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "cli/common/terminal.h"

const struct hd_command *hd_current_command;

static void print_name(void)
{
    fputs("heddle", stderr);
    if (hd_current_command)
        fprintf(stderr, " %s", hd_current_command->name);
}

static void print_message(const char *format, va_list arguments)
{
    int cause = errno; /* for %m */
    hd_progress_end();
    fflush(stdout);
    fputs(hd_style(stderr, HD_BOLD), stderr);
    print_name();
    fprintf(stderr, ":%s ", hd_style(stderr, HD_PLAIN));
    errno = cause;
    char *text;
    if (vasprintf(&text, format, arguments) < 0)
        text = NULL;
    hd_put_lines(stderr, text ?: "out of memory");
    free(text);
}

void hd_cli_warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_message(format, arguments);
    va_end(arguments);
}

void hd_cli_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_message(format, arguments);
    va_end(arguments);
    exit(HD_EXIT_FAILED);
}

void hd_cli_refuse(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_message(format, arguments);
    va_end(arguments);
    fputs("See '", stderr);
    print_name();
    fputs(" --help'.\n", stderr);
    exit(HD_EXIT_WRONG_CALL);
}

void hd_cli_check(const hd_error *e)
{
    if (e->code == HD_ERR_NOT_FOUND || e->code == HD_ERR_SETTING)
        hd_cli_refuse("%s", e->message);
    if (e->code)
        hd_cli_fail("%s", e->message);
}

void hd_cli_exit(int status)
{
    if (fflush(stdout) != 0 || ferror(stdout))
        hd_cli_fail("cannot write the output: %m");
    exit(status);
}

static int next_option(int argc, char **argv, const char *letters, const struct option *options)
{
    const char *word = argv[optind];
    int option = getopt_long(argc, argv, letters, options, NULL);
    if (option == '?')
        hd_cli_refuse("there is no option '%s'%s", word, hd_current_command->hint ?: "");
    if (option == ':')
        hd_cli_refuse("the option '%s' needs a value", word);
    if (option == 'h') {
        fputs(hd_current_command->help, stdout);
        hd_cli_exit(HD_EXIT_SUCCESS);
    }
    return option;
}

int hd_cli_next_option(int argc, char **argv, const struct option *options)
{
    return next_option(argc, argv, "+:h", options);
}

int hd_cli_next_word(int argc, char **argv, const char *letters, const struct option *options)
{
    static bool only_words; /* after "--" */
    char all[32];
    snprintf(all, sizeof all, "-:h%s", letters);
    int option = only_words ? -1 : next_option(argc, argv, all, options);
    if (option != -1 || optind == argc)
        return option;
    only_words = true;
    optarg = argv[optind++];
    return HD_WORD;
}

double hd_cli_number(const char *option, const char *text)
{
    char *end;
    double number = strtod(text, &end);
    if (end == text || *end || !isfinite(number) || number < 0)
        hd_cli_refuse("%s takes a number that is not negative, such as 2.5, but was given '%s'",
                      option, text);
    return number;
}

void *hd_cli_allocate(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size ? size : 1);
    if (!memory)
        hd_cli_fail("there is no memory for %zu items of %zu bytes", count, size);
    return memory;
}

void *hd_cli_must_have(void *allocated)
{
    if (!allocated)
        hd_cli_fail("out of memory");
    return allocated;
}

void *hd_cli_grow(void *items, size_t count, size_t size)
{
    bool full = (count & (count - 1)) == 0; /* the room is always a power of two */
    return full ? hd_cli_must_have(reallocarray(items, count ? 2 * count : 1, size)) : items;
}

FILE *hd_cli_text_open(char **text)
{
    return hd_cli_must_have(hd_text_open(text, NULL));
}

void hd_cli_text_close(FILE *out)
{
    if (fclose(out) != 0)
        hd_cli_fail("out of memory");
}

void *hd_cli_tool(const char *name)
{
    hd_error e = {0};
    hd_platform *platform = hd_device_platform(hd_device_find(&e, "heddle"));
    if (e.code)
        hd_cli_fail("%s", e.message);
    void *function = clGetExtensionFunctionAddressForPlatform(hd_platform_handle(platform), name);
    if (!function)
        hd_cli_fail("Heddle's device lacks %s, so it is of another release than this command",
                    name);
    return function;
}

char *hd_cli_device_library(void)
{
    char *self = realpath("/proc/self/exe", NULL), *path;
    if (!self || asprintf(&path, "%s/../lib/libheddle-opencl.so.0", dirname(self)) < 0)
        hd_cli_fail("cannot find this program's folder: %m");
    char *library = realpath(path, NULL);
    if (!library)
        hd_cli_fail("cannot find Heddle's device, %s: %m; keep bin/ and lib/ side by side", path);
    free(self);
    free(path);
    return library;
}
