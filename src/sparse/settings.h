/* A solver's settings. Each method and preconditioner declares its keys, so that all words are
 * checked before any work is done. */
#ifndef HD_SPARSE_SETTINGS_H
#define HD_SPARSE_SETTINGS_H

#include "sparse/sparse.h"

/* Lists of these end with a NULL name. */
struct hd_key {
    const char *name, *help;
    const char *choices; /* "v|w|k", the default first; NULL for a number */
    double usual, least, most;
    bool whole, of_bytes; /* the second: k, M, G or T may follow */
};

/* Words for a nested solver or preconditioner begin with "inner.", once for each level. */
struct hd_settings {
    const char *text; /* checked, and borrowed */
    unsigned depth;
};

static inline struct hd_settings hd_settings_inner(struct hd_settings outer)
{
    return (struct hd_settings){outer.text, outer.depth + 1};
}

/* The number, or the index of the choice. The last word for a key counts. */
double hd_setting(struct hd_settings settings, const struct hd_key *key);
bool hd_setting_given(struct hd_settings settings, const char *name);

#endif
