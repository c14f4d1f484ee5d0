/* Output files for the command. */
#include "cli/common/output.h"

#include <fnmatch.h>
#include <signal.h>
#include <stdlib.h>

#include "cli/cli.h"

static bool ends_in(const char *path, const char *ending)
{
    char *pattern = hd_cli_format("*%s", ending);
    bool ends = fnmatch(pattern, path, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
    free(pattern);
    return ends;
}

void hd_output_check_name(const char *option, const char *path, const char *own, const char *format)
{
    static const char known[] =
        ".@(svg|svgz|png|jpg|jpeg|gif|bmp|tif|tiff|webp|ppm|pgm|pdf|ps|eps|"
        "htm|html|xml|json|txt|csv|tsv|xls|xlsx|npy|npz|mtx|hdm|mat|h5|hdf5|"
        "raw|gz|bz2|xz|zst|zip)";
    if (path && ends_in(path, known) && !ends_in(path, own))
        hd_cli_refuse("%s writes %s, but the name '%s' promises another format", option, format,
                      path);
}

struct hd_output hd_output_start(const char *path)
{
    signal(SIGXFSZ, SIG_IGN); /* so that a limit on sizes is an error like any other */
    hd_error e = {0};
    struct hd_output output = hd_output_begin(&e, path);
    hd_cli_check(&e);
    return output;
}

void hd_output_finish(struct hd_output *output)
{
    hd_error e = {0};
    hd_output_end(&e, output);
    hd_cli_check(&e);
}
