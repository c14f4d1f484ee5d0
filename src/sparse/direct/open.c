/* Opens libheddle-factor, which lies beside this library. */
#include "base/location.h"
#include "base/topology.h"
#include "sparse/direct/module.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>

static char path[PATH_MAX];

__attribute__((constructor)) static void find_module(void)
{
    hd_path_beside(path, HD_FACTOR_MODULE);
}

/* As it loads, OpenBLAS starts a thread for each further CPU that the loading thread may use, and
 * those spin against OpenMP's. So it is shown one CPU. */
static void *open_on_one_cpu(void)
{
    struct hd_cpus all, one = {0};
    int cpu = sched_getcpu();
    bool narrowed = cpu >= 0 && !sched_getaffinity(0, sizeof all, all.sets);
    if (narrowed) {
        CPU_SET_S(cpu, sizeof one, one.sets);
        narrowed = !sched_setaffinity(0, sizeof one, one.sets);
    }
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (narrowed)
        sched_setaffinity(0, sizeof all, all.sets);
    return library;
}

const struct hd_factor_module *hd_factor_module_open(hd_error *e)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static const struct hd_factor_module *module;
    if (e->code)
        return NULL;
    pthread_mutex_lock(&lock);
    void *library = module ? NULL : open_on_one_cpu();
    if (library)
        module = dlsym(library, "hd_factor_module");
    const struct hd_factor_module *result = module;
    pthread_mutex_unlock(&lock);
    if (!result)
        hd_fail(e, HD_ERR_UNSUPPORTED, "the direct solvers cannot be loaded: %s", dlerror());
    return result;
}
