/* Reads settings: key=value words. */
#ifndef HD_HOST_SUPPORT_SETTINGS_H
#define HD_HOST_SUPPORT_SETTINGS_H

#include "host/support/support.h"

struct hd_setting {
    const char *key;
    const char *choices; /* "in|any", the default first; NULL for any text */
    unsigned choice;     /* the result: which of them */
    char text[256];      /* the result: the value, or "" */
};

bool hd_settings_parse(hd_error *e, const char *what, const char *text, size_t count,
                       struct hd_setting *settings);

/* Reads a whole number, which if it is `of_bytes` may end in k, M, G or T, in either case, for
 * powers of 1024. Returns where it ends, or NULL if there is none or it is above `most`. */
const char *hd_whole_read(const char *text, bool of_bytes, uint64_t most, uint64_t *number);

#endif
