/* Start-up: everything that the device reads before it is used. */
#include "device/machine.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "base/debug.h"
#include "device/programs/module.h"

struct hd_machine hd_machine;

static void read_machine(void)
{
    const char *flags = getenv("HEDDLE_DEBUG");
    hd_debug_check(flags, stderr);
    hd_machine.explain_errors = hd_debug_has(flags, "errors");
    hd_machine.report_memory = hd_debug_has(flags, "memory");

    hd_topology_read_or_warn(&hd_machine.topology);

    /* A process that reaches its cgroup's limit is killed, so the host is left a quarter. */
    uint64_t memory = hd_machine.topology.memory;
    struct rlimit space;
    if (!getrlimit(RLIMIT_AS, &space) && space.rlim_cur < memory)
        memory = space.rlim_cur;
    hd_machine.memory = memory / 4 * 3 >> 20 << 20;
    hd_machine.largest_allocation = hd_machine.memory / 2;

    hd_machine.usable = hd_machine_isa(&hd_machine.isa);
    if (!hd_machine.usable)
        fputs("heddle: no device, because this processor lacks SSE4.2\n", stderr);
}

void hd_machine_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_machine);
}
