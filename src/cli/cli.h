/* What the subcommands of `heddle` share. */
#ifndef HD_CLI_CLI_H
#define HD_CLI_CLI_H

#include <getopt.h>
#include <heddle/heddle.h>
#include <stdio.h>

#include "base/text.h"

enum hd_exit { HD_EXIT_SUCCESS, HD_EXIT_FAILED, HD_EXIT_WRONG_CALL };

struct hd_command {
    const char *name, *summary;
    const char *help; /* starts with the usage line */
    const char *hint; /* or NULL; follows the refusal of an unknown option */
    /* argv[0] is the command's name. Returns the exit status. */
    int (*run)(int argc, char **argv);
};

extern const struct hd_command hd_build_command, hd_cache_command, hd_devices_command,
    hd_exec_command, hd_run_command, hd_solve_command, hd_trace_command, hd_tune_command;

/* The command being run, or NULL before one is chosen. Messages carry its name. */
extern const struct hd_command *hd_current_command;

/* Both print one message on standard error and exit: the job failed, or the call was wrong. */
__attribute__((format(printf, 1, 2))) _Noreturn void hd_cli_fail(const char *format, ...);
__attribute__((format(printf, 1, 2))) _Noreturn void hd_cli_refuse(const char *format, ...);

/* Prints one message on standard error and goes on. */
__attribute__((format(printf, 1, 2))) void hd_cli_warn(const char *format, ...);

/* If the library has failed, exits with its message: an unknown name or setting is a wrong call. */
void hd_cli_check(const hd_error *e);

/* Exits, with a failure if what was printed could not be written. */
_Noreturn void hd_cli_exit(int status);

/* getopt_long, stopping at the first word that is no option. It answers --help, which `options`
 * must list with HD_HELP_OPTION, and refuses unknown options. Returns -1 after the last. */
#define HD_HELP_OPTION {"help", no_argument, NULL, 'h'}
int hd_cli_next_option(int argc, char **argv, const struct option *options);

/* The same where options and other words may mix. `letters` are short options, as for getopt. For a
 * word that is no option it returns HD_WORD, with the word in optarg. */
enum { HD_WORD = 1 };
int hd_cli_next_word(int argc, char **argv, const char *letters, const struct option *options);

/* The value of an option, which must be a finite number that is not negative. */
double hd_cli_number(const char *option, const char *text);

/* These exit if there is no memory. The first gives zeros, and the last makes room for one more
 * item in an array that only it has allocated. */
void *hd_cli_allocate(size_t count, size_t size);
void *hd_cli_must_have(void *allocated);
#define hd_cli_format(...) ((char *)hd_cli_must_have(hd_text(__VA_ARGS__)))
void *hd_cli_grow(void *items, size_t count, size_t size);

/* A stream whose text is stored, to be freed, when it is closed. Both exit without memory. */
FILE *hd_cli_text_open(char **text);
void hd_cli_text_close(FILE *out);

/* A function of cl_heddle_tools, from Heddle's own platform. */
void *hd_cli_tool(const char *name);

/* The path of the device library that was built or installed with this command; to be freed. */
char *hd_cli_device_library(void);

#endif
