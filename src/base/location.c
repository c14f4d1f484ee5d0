/* Each library has its own copy of this function, whose address therefore names the library. */
#include "base/location.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void hd_path_beside(char path[PATH_MAX], const char *name)
{
    Dl_info self;
    char own[PATH_MAX];
    if (!dladdr(hd_path_beside, &self) || !realpath(self.dli_fname, own) ||
        snprintf(path, PATH_MAX, "%.*s/%s", (int)(strrchr(own, '/') - own), own, name) >= PATH_MAX)
        path[0] = '\0';
}
