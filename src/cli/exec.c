/* heddle exec: becomes another program, whose OpenCL loader will find Heddle and nothing else. */
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/trace.h"
#include "cli/cli.h"

/* The program inherits the open trace, so the processes that it starts one after another all add to
 * it, wherever their working folder is. */
static void start_trace(const char *path)
{
    struct hd_trace *trace = hd_trace_open(path, HD_TRACE_COMMAND);
    char *absolute = trace ? realpath(path, NULL) : NULL;
    if (!absolute || !hd_trace_keep_across_exec(trace) || setenv("HEDDLE_TRACE", absolute, 1) != 0)
        hd_cli_fail("cannot write the trace '%s': %s", path,
                    errno == ESPIPE ? "it is not a regular file" : strerror(errno));
    free(absolute);
}

static void ask_for_checks(bool check, const char *captured)
{
    if (captured && fnmatch("+([!:, ])?(:[1-9]*([0-9]))", captured, FNM_EXTMATCH) != 0)
        hd_cli_refuse(
            "--capture takes one kernel's name, and then perhaps a colon and the launch, from 1");
    char *words = hd_cli_format("%s,%s%s", check ? "all" : "0", captured ? "capture=" : "",
                                captured ? captured : "");
    if (setenv("HEDDLE_CHECK", words, 1) != 0)
        hd_cli_fail("cannot set the environment: %m");
    free(words);
}

static int run(int argc, char **argv)
{
    static const struct option options[] = {{"trace", required_argument, NULL, 't'},
                                            {"check", no_argument, NULL, 'c'},
                                            {"capture", required_argument, NULL, 'p'},
                                            HD_HELP_OPTION,
                                            {0}};
    const char *trace = NULL, *captured = NULL;
    bool check = false;
    for (int option; (option = hd_cli_next_option(argc, argv, options)) != -1;)
        if (option == 't')
            trace = optarg;
        else if (option == 'p')
            captured = optarg;
        else
            check = true;
    if (optind == argc)
        hd_cli_refuse("name the program to run");
    if (trace)
        start_trace(trace);
    if (check || captured)
        ask_for_checks(check, captured);

    /* A library's path, unlike an .icd file, stays right when the tree is moved. The ocl-icd loader
     * accepts one in place of its folder. Khronos's loader takes it from the second variable, and
     * finds no other vendor in a folder that is not one. */
    char *library = hd_cli_device_library();
    if (setenv("OCL_ICD_VENDORS", library, 1) != 0 || setenv("OCL_ICD_FILENAMES", library, 1) != 0)
        hd_cli_fail("cannot set the environment: %m");
    free(library);

    execvp(argv[optind], argv + optind);
    const char *program = argv[optind];
    int cause = errno;
    if (cause == ENOENT && !strchr(program, '/') && access(program, X_OK) == 0)
        hd_cli_fail("'%s' is not on the PATH; for the one in this folder, write ./%s", program,
                    program);
    hd_cli_fail("cannot run '%s': %s", program, strerror(cause));
}

const struct hd_command hd_exec_command = {
    .name = "exec",
    .summary = "run an OpenCL program on Heddle",
    .help =
        "Usage: heddle exec [OPTION...] [--] PROGRAM [ARGUMENT...]\n\n"
        "Runs PROGRAM with Heddle as its only OpenCL platform. Nothing needs to be installed\n"
        "system-wide. The exit status is the program's, or 1 if it could not be started.\n\n"
        "  --trace FILE          record kernels and transfers, for 'heddle trace' and Perfetto\n"
        "  --check               report kernels' bad accesses, races and barriers, and then fail\n"
        "  --capture KERNEL[:N]  save its first or Nth launch in a folder, with a script to "
        "replay\n\n"
        "Example: heddle exec -- clinfo --list\n",
    .run = run,
};
