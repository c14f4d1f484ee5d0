/* Heddle's parts find each other by where they lie, so an installed tree can be moved. */
#ifndef HD_BASE_LOCATION_H
#define HD_BASE_LOCATION_H

#include <limits.h>

/* Stores the absolute path of `name` in the calling library's folder, or "". Call it as the library
 * loads, since its own name may be relative to a folder that the program later leaves. */
void hd_path_beside(char path[PATH_MAX], const char *name);

#endif
