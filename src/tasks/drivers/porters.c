/* One core packs ordinary memory several times slower than a GPU's link carries it. So a device's
 * thread shares each large piece with porters: as many threads as the budget has idle cores. */
#include <limits.h>

#include "tasks/drivers/node.h"

enum { CHUNK = 32 << 10, LEAST_CHUNKS = 16, SPIN = 200000 /* nanoseconds */, STOP = UINT_MAX };

/* The load may be read only after a chunk of it is taken, since it then cannot change. */
static bool carry_chunk(struct hd_porters *porters)
{
    unsigned left = atomic_load(&porters->left);
    while (left && left != STOP && !atomic_compare_exchange_weak(&porters->left, &left, left - 1))
        continue;
    if (!left || left == STOP)
        return false;
    const struct hd_load *load = &porters->load;
    size_t skip = (size_t)(left - 1) * CHUNK;
    size_t bytes = load->bytes - skip < CHUNK ? load->bytes - skip : CHUNK;
    if (load->packs)
        hd_view_pack(load->view, load->offset + skip, bytes, load->packed + skip);
    else
        hd_view_unpack(load->view, load->offset + skip, bytes, load->packed + skip);
    porters->unfinished--;
    return true;
}

static void *porter_main(void *argument)
{
    struct hd_porters *porters = argument;
    for (struct hd_spin spin = {0}; atomic_load(&porters->left) != STOP;) {
        bool carried = carry_chunk(porters);
        if (!carried && hd_spin(&spin, SPIN))
            continue;
        if (!carried) {
            porters->awake--;
            hd_futex_wait(&porters->left, 0, 0);
            porters->awake++;
        }
        spin = (struct hd_spin){0};
    }
    return NULL;
}

static void call_porters(struct hd_node *node, unsigned chunks)
{
    struct hd_porters *porters = &node->porters;
    const hd_runtime *runtime = node->worker->runtime;
    int idle = (int)(porters->budget + atomic_load(&runtime->sleepers) - runtime->worker_count);
    int wanted = idle / (int)(hd_place_count(runtime) - 1);
    wanted = wanted < HD_PORTERS ? wanted : HD_PORTERS;
    wanted = wanted < (int)chunks ? wanted : (int)chunks - 1;
    while ((int)porters->count < wanted &&
           hd_thread_create(&porters->threads[porters->count], "heddle-porter", &porters->cpus,
                            porter_main, porters)) {
        porters->count++;
        porters->awake++;
    }
    int missing = wanted - atomic_load(&porters->awake);
    if (missing > 0)
        hd_futex_wake(&porters->left, (unsigned)missing);
}

void hd_porters_carry(struct hd_node *node, struct hd_load load)
{
    struct hd_porters *porters = &node->porters;
    unsigned chunks = (unsigned)((load.bytes + CHUNK - 1) / CHUNK);
    porters->load = load;
    porters->unfinished = chunks;
    porters->left = chunks;
    if (chunks >= LEAST_CHUNKS)
        call_porters(node, chunks);
    while (carry_chunk(porters))
        continue;
    for (struct hd_spin spin = {0}; atomic_load(&porters->unfinished);)
        hd_spin(&spin, UINT64_MAX);
}

void hd_porters_stop(struct hd_porters *porters)
{
    porters->left = STOP;
    hd_futex_wake(&porters->left, INT_MAX);
    while (porters->count)
        pthread_join(porters->threads[--porters->count], NULL);
}
