/* Large blocks of the host's memory, kept for the next data of their size. Across ranks every wait
 * ends all copies, and receiving them again into new pages can cost more than the transfer.
 *
 * A request that no block suits frees as much, so the memory in all stays within its earlier peak.
 * A block that lies unused from one wait to the next is freed. */
#include "tasks/data/data.h"

enum { LEAST_BYTES = 64 << 10, MOST_LOOKS = 32 };

/* It is the start of the block. */
struct hd_spare {
    TAILQ_ENTRY(hd_spare) by_age;
    size_t bytes;
    bool is_stale;
};

static void *take(struct hd_spares *spares, struct hd_spare *spare)
{
    TAILQ_REMOVE(&spares->list, spare, by_age);
    spares->bytes -= spare->bytes;
    return spare;
}

static void shrink_to(struct hd_spares *spares, uint64_t bytes)
{
    for (struct hd_spare *spare = TAILQ_LAST(&spares->list, hd_spare_list), *newer;
         spare && spares->bytes > bytes; spare = newer) {
        newer = TAILQ_PREV(spare, hd_spare_list, by_age);
        free(take(spares, spare));
    }
}

void *hd_spares_allocate(struct hd_spares *spares, size_t bytes, bool zeroed)
{
    void *block = NULL;
    if (spares->most && bytes >= LEAST_BYTES) {
        pthread_mutex_lock(&spares->lock);
        struct hd_spare *spare = zeroed ? NULL : TAILQ_FIRST(&spares->list);
        for (int looks = 1; spare && spare->bytes != bytes && looks < MOST_LOOKS; looks++)
            spare = TAILQ_NEXT(spare, by_age);
        if (spare && spare->bytes == bytes)
            block = take(spares, spare);
        else
            shrink_to(spares, spares->bytes > bytes ? spares->bytes - bytes : 0);
        pthread_mutex_unlock(&spares->lock);
    }
    return block ?: zeroed ? calloc(bytes, 1) : malloc(bytes);
}

void hd_spares_free(struct hd_spares *spares, void *block, size_t bytes)
{
    if (bytes < LEAST_BYTES || bytes > spares->most) {
        free(block);
        return;
    }
    struct hd_spare *spare = block;
    *spare = (struct hd_spare){.bytes = bytes};
    pthread_mutex_lock(&spares->lock);
    shrink_to(spares, spares->most - bytes);
    TAILQ_INSERT_HEAD(&spares->list, spare, by_age);
    spares->bytes += bytes;
    pthread_mutex_unlock(&spares->lock);
}

void hd_spares_age(struct hd_spares *spares, bool frees_all)
{
    if (!spares->most)
        return;
    uint64_t kept = 0;
    pthread_mutex_lock(&spares->lock);
    for (struct hd_spare *spare = TAILQ_FIRST(&spares->list);
         spare && !spare->is_stale && !frees_all; spare = TAILQ_NEXT(spare, by_age)) {
        spare->is_stale = true;
        kept += spare->bytes;
    }
    shrink_to(spares, kept);
    pthread_mutex_unlock(&spares->lock);
}
