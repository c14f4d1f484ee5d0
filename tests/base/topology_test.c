/* The limits of invented machines, and the thread budget of this one. */
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/topology.h"
#include "support/support.h"

static char root[32];

static int make_root(void **state)
{
    (void)state;
    snprintf(root, sizeof root, "/tmp/heddle-topology-XXXXXX");
    return mkdtemp(root) ? 0 : -1;
}

static int remove_root(void **state)
{
    (void)state;
    return test_remove_folder(root);
}

static void put(const char *name, const char *text)
{
    char path[256];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = path + strlen(root); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    int file = creat(path, 0600);
    assert_true(file >= 0 && write(file, text, strlen(text)) > 0 && close(file) == 0);
}

static void expect(unsigned cpus, uint64_t memory)
{
    struct hd_limits limits = hd_cgroup_limits(root);
    assert_int_equal(limits.cpus, cpus);
    assert_int_equal(limits.memory, memory);
}

static void version_2_takes_the_tightest_ancestor(void **state)
{
    (void)state;
    expect(UINT_MAX, UINT64_MAX);
    put("proc/self/cgroup", "0::/jobs/a:b\n");
    put("sys/fs/cgroup/jobs/a:b/cpu.max", "max 100000\n");
    put("sys/fs/cgroup/jobs/a:b/memory.max", "max\n");
    expect(UINT_MAX, UINT64_MAX);
    put("sys/fs/cgroup/jobs/cpu.max", "250000 100000\n");
    put("sys/fs/cgroup/jobs/memory.max", "8589934592\n");
    expect(3, 8589934592);
    put("sys/fs/cgroup/jobs/a:b/cpu.max", "1000 100000\n");
    put("sys/fs/cgroup/jobs/a:b/memory.max", "17179869184\n");
    expect(1, 8589934592);
}

static void version_1_is_found_at_the_top_of_a_container(void **state)
{
    (void)state;
    put("proc/self/cgroup", "7:cpuset:/x\n4:cpu,cpuacct:/docker/1\n3:memory:/docker/1\nnonsense\n");
    put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
    put("sys/fs/cgroup/cpu/cpu.cfs_period_us", "50000\n");
    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "536870912\n");
    expect(UINT_MAX, 536870912);
    put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "200000\n");
    expect(4, 536870912);
}

static void the_variable_sets_the_budget(void **state)
{
    (void)state;
    struct hd_topology usual, topology;
    unsetenv("HEDDLE_THREADS");
    assert_true(hd_topology_read(&usual));
    assert_in_range(usual.threads, 1, CPU_COUNT_S(sizeof usual.allowed, usual.allowed.sets));
    setenv("HEDDLE_THREADS", "37", 1);
    assert_true(hd_topology_read(&topology));
    assert_int_equal(topology.threads, 37);
    const char *bad[] = {"0", "-2", "two", "3x", "4097", "99999999999999999999"};
    for (size_t i = 0; i < COUNT(bad); i++) {
        setenv("HEDDLE_THREADS", bad[i], 1);
        assert_false(hd_topology_read(&topology));
        assert_int_equal(topology.threads, usual.threads);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(version_2_takes_the_tightest_ancestor, make_root,
                                        remove_root),
        cmocka_unit_test_setup_teardown(version_1_is_found_at_the_top_of_a_container, make_root,
                                        remove_root),
        cmocka_unit_test(the_variable_sets_the_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
