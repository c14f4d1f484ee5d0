/* What this process may use of the machine. Reading it takes a few system calls and no hwloc. */
#ifndef HD_BASE_TOPOLOGY_H
#define HD_BASE_TOPOLOGY_H

#include <sched.h>
#include <stdbool.h>
#include <stdint.h>

enum { HD_MAX_THREADS = 4096 };

/* A set as large as Linux allows, for the CPU_*_S macros. */
struct hd_cpus {
    cpu_set_t sets[8192 / CPU_SETSIZE];
};

struct hd_limits {
    unsigned cpus;   /* the quota rounded up, or UINT_MAX */
    uint64_t memory; /* in bytes, or UINT64_MAX */
};

struct hd_topology {
    struct hd_cpus allowed;
    unsigned threads; /* HEDDLE_THREADS, else the lesser of the allowed CPUs and the quota */
    uint64_t memory;  /* the lesser of the machine's and the cgroup's */
};

/* Returns false if HEDDLE_THREADS is neither empty nor a number from 1 to HD_MAX_THREADS. The
 * result is then as if it were unset. */
bool hd_topology_read(struct hd_topology *topology);
void hd_topology_read_or_warn(struct hd_topology *topology); /* on standard error */

/* The tightest limits of this process's cgroups, v1 or v2, and of their ancestors. `root` goes in
 * front of /proc and /sys: "" is this machine, and tests invent others. */
struct hd_limits hd_cgroup_limits(const char *root);

#endif
