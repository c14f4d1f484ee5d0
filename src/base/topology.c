/* Reads the affinity mask and the limits of cgroups; see cgroups(7). */
#include "base/topology.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool read_text(const char *folder, const char *name, char *text, size_t size)
{
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/%s", folder, name) >= (int)sizeof path)
        return false;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    ssize_t length = read(file, text, size - 1);
    close(file);
    text[length > 0 ? length : 0] = '\0';
    return length > 0;
}

/* The file's first two numbers. "max", -1 and a missing file all mean no limit, and give 0. */
static uint64_t read_limit(const char *folder, const char *name, uint64_t *second)
{
    char text[64], *end;
    if (!read_text(folder, name, text, sizeof text))
        return 0;
    long long first = strtoll(text, &end, 10);
    if (second)
        *second = strtoull(end, NULL, 10);
    return first > 0 ? (uint64_t)first : 0;
}

static void limit_cpus(struct hd_limits *limits, uint64_t quota, uint64_t period)
{
    if (quota && period && (quota - 1) / period < limits->cpus)
        limits->cpus = (unsigned)((quota - 1) / period + 1);
}

static void limit_memory(struct hd_limits *limits, uint64_t bytes)
{
    if (bytes && bytes < limits->memory)
        limits->memory = bytes;
}

static void read_unified(struct hd_limits *limits, const char *folder)
{
    uint64_t period = 0, quota = read_limit(folder, "cpu.max", &period);
    limit_cpus(limits, quota, period);
    limit_memory(limits, read_limit(folder, "memory.max", NULL));
}

static void read_cpu_v1(struct hd_limits *limits, const char *folder)
{
    uint64_t quota = read_limit(folder, "cpu.cfs_quota_us", NULL);
    if (quota)
        limit_cpus(limits, quota, read_limit(folder, "cpu.cfs_period_us", NULL));
}

static void read_memory_v1(struct hd_limits *limits, const char *folder)
{
    limit_memory(limits, read_limit(folder, "memory.limit_in_bytes", NULL));
}

/* A container may see its own group mounted at the top while /proc names it by the host's path.
 * Walking up to the top covers that as well as limits set on ancestors. */
static void walk_up(struct hd_limits *limits, const char *root, const char *mount,
                    const char *group, void (*visit)(struct hd_limits *, const char *))
{
    char folder[PATH_MAX];
    if (snprintf(folder, sizeof folder, "%s/sys/fs/cgroup%s%s", root, mount,
                 strcmp(group, "/") == 0 ? "" : group) >= (int)sizeof folder)
        return;
    char *top = folder + strlen(root) + strlen("/sys/fs/cgroup") + strlen(mount);
    for (;;) {
        visit(limits, folder);
        char *slash = strrchr(top, '/');
        if (!slash)
            return;
        *slash = '\0';
    }
}

struct hd_limits hd_cgroup_limits(const char *root)
{
    struct hd_limits limits = {UINT_MAX, UINT64_MAX};
    char text[8192], *lines = text;
    if (!read_text(root, "proc/self/cgroup", text, sizeof text))
        return limits;
    while (lines) {
        char *group = strsep(&lines, "\n");
        strsep(&group, ":");
        char *controllers = strsep(&group, ":");
        if (!group)
            continue;
        if (!*controllers)
            walk_up(&limits, root, "", group, read_unified);
        while (controllers) {
            const char *controller = strsep(&controllers, ",");
            if (strcmp(controller, "cpu") == 0)
                walk_up(&limits, root, "/cpu", group, read_cpu_v1);
            else if (strcmp(controller, "memory") == 0)
                walk_up(&limits, root, "/memory", group, read_memory_v1);
        }
    }
    return limits;
}

bool hd_topology_read(struct hd_topology *topology)
{
    struct hd_limits limits = hd_cgroup_limits("");
    limit_memory(&limits, (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE));
    *topology = (struct hd_topology){.threads = 1, .memory = limits.memory};
    if (sched_getaffinity(0, sizeof topology->allowed, topology->allowed.sets) == 0)
        limit_cpus(&limits, CPU_COUNT_S(sizeof topology->allowed, topology->allowed.sets), 1);
    else
        limit_cpus(&limits, (uint64_t)sysconf(_SC_NPROCESSORS_ONLN), 1);
    limit_cpus(&limits, HD_MAX_THREADS, 1);
    topology->threads = limits.cpus;

    const char *setting = getenv("HEDDLE_THREADS");
    if (!setting || !*setting)
        return true;
    char *end;
    long threads = strtol(setting, &end, 10);
    if (*end || threads < 1 || threads > HD_MAX_THREADS)
        return false;
    topology->threads = (unsigned)threads;
    return true;
}

void hd_topology_read_or_warn(struct hd_topology *topology)
{
    if (!hd_topology_read(topology))
        fprintf(stderr, "heddle: HEDDLE_THREADS is '%s', not a number from 1 to %d; using %u\n",
                getenv("HEDDLE_THREADS"), HD_MAX_THREADS, topology->threads);
}
