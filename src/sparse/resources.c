/* Threads and large arrays. */
#include "base/topology.h"
#include "base/trace.h"
#include "sparse/sparse.h"

#include <heddle/tasks.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>

enum { WORK_A_THREAD = 8192, LINE = 64, HUGE_PAGE = 2 << 20 };

/* In nanoseconds */
enum { LOOK_EVERY = 1000000, STALL = 500000, LONGEST_RETREAT = 1000000000 };

static pthread_once_t budget_read = PTHREAD_ONCE_INIT;
static atomic_uint budget;
static atomic_uint team;           /* the budget, or less while other programs need the cores */
static _Atomic uint64_t next_look; /* UINT64_MAX during one */
static uint64_t retreat_ends;      /* belongs to whoever is looking */

/* OpenMP's threads do not survive a fork, and the child would wait for them for ever. */
static void stay_serial(void)
{
    team = budget = 1;
}

static void read_budget(void)
{
    struct hd_topology topology;
    hd_topology_read(&topology);
    team = budget = topology.threads;
    pthread_atfork(NULL, NULL, stay_serial);
}

static uint64_t time_to_gather(unsigned threads)
{
    uint64_t start = hd_trace_now();
#pragma omp parallel num_threads(threads)
    __asm__ volatile(""); /* an empty region would be dropped */
    return hd_trace_now() - start;
}

/* OpenMP's threads spin as they wait, so where two of them share a core, each loop costs a time
 * slice. The team is then halved, for long enough that finding this out again costs little. One
 * slow gathering proves nothing, since it may have had to start or to wake the threads. */
static void look_at_cores(void)
{
    uint64_t now = hd_trace_now(), due = next_look, lost = 0;
    if (now < due || !atomic_compare_exchange_strong(&next_look, &due, UINT64_MAX))
        return;
    if (now >= retreat_ends)
        team = budget;
    if (team > 1 && time_to_gather(team) > STALL)
        lost = time_to_gather(team);
    if (lost > STALL) {
        team /= 2;
        retreat_ends = now + (lost < LONGEST_RETREAT / 32 ? 32 * lost : LONGEST_RETREAT);
    }
    next_look = hd_trace_now() + LOOK_EVERY;
}

/* All of the team or none, since libgomp ends the threads that a smaller team leaves over, and has
 * to start them again for the next loop. */
int hd_threads_for(size_t work)
{
    size_t wanted = work / WORK_A_THREAD;
    if (wanted < 2 || hd_inside_task())
        return 1;
    pthread_once(&budget_read, read_budget);
    if (wanted < budget / 8)
        return 1;
    look_at_cores();
    return (int)team;
}

void hd_threads_at_most(unsigned threads)
{
    pthread_once(&budget_read, read_budget);
    if (threads < budget)
        team = budget = threads;
}

void *hd_array_new(hd_error *e, size_t count, size_t size)
{
    void *array = NULL;
    size_t bytes;
    if (e->code)
        return NULL;
    if (__builtin_mul_overflow(count, size, &bytes) ||
        posix_memalign(&array, bytes < 2 * (size_t)HUGE_PAGE ? LINE : HUGE_PAGE, bytes ?: 1)) {
        hd_fail(e, HD_ERR_MEMORY, "out of memory for %zu items of %zu bytes", count, size);
        return NULL;
    }
    if (bytes >= 2 * (size_t)HUGE_PAGE)
        madvise(array, bytes / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    return array;
}

/* A NULL `from` is zeros. */
static void set_bytes(char *to, const char *from, size_t bytes)
{
    int parts = hd_threads_for(bytes / 32);
#pragma omp parallel for num_threads(parts)
    for (int part = 0; part < parts; part++) {
        size_t first = bytes * part / parts, count = bytes * (part + 1) / parts - first;
        if (from)
            memcpy(to + first, from + first, count);
        else if (count)
            memset(to + first, 0, count);
    }
}

void hd_array_zero(void *to, size_t bytes)
{
    set_bytes(to, NULL, bytes);
}

void hd_array_copy(void *to, const void *from, size_t bytes)
{
    if (to != from)
        set_bytes(to, from, bytes);
}

static void widen(double *to, const float *from, size_t count)
{
#pragma omp parallel for simd num_threads(hd_threads_for(count / 2))
    for (size_t i = 0; i < count; i++)
        to[i] = from[i];
}

static void narrow(float *to, const double *from, size_t count)
{
#pragma omp parallel for simd num_threads(hd_threads_for(count / 2))
    for (size_t i = 0; i < count; i++)
        to[i] = (float)from[i];
}

void hd_array_convert(void *to, hd_type to_type, const void *from, hd_type from_type, size_t count)
{
    size_t parts = hd_is_complex(to_type) ? 2 * count : count;
    if (to_type == from_type)
        hd_array_copy(to, from, count * hd_type_size(to_type));
    else if (to_type == hd_wide(to_type))
        widen(to, from, parts);
    else
        narrow(to, from, parts);
}
