/* Output files, which are replaced whole or not at all. Failures end the command. */
#ifndef HD_CLI_COMMON_OUTPUT_H
#define HD_CLI_COMMON_OUTPUT_H

#include "host/support/replace.h"

/* Refuses a path whose extension is that of a well-known format, unless it fits `own`, such as
 * ".svg" or ".@(npy|txt)". `format` is what the option writes. A NULL path passes. */
void hd_output_check_name(const char *option, const char *path, const char *own,
                          const char *format);

struct hd_output hd_output_start(const char *path);
void hd_output_finish(struct hd_output *output);

#endif
