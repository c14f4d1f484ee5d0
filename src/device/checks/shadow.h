/* What has been done to each piece of shared memory during a launch, as far as races need it. */
#ifndef HD_DEVICE_CHECKS_SHADOW_H
#define HD_DEVICE_CHECKS_SHADOW_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { HD_READS = 1, HD_WRITES = 2, HD_UPDATES = 4 }; /* the last is for any atomic */

struct hd_mark {
    uint32_t group; /* from 1 */
    uint32_t item : 12, site : 20;
};

/* All zeros is untouched. */
struct hd_cell {
    struct hd_mark writer;        /* the last plain write */
    struct hd_mark witness;       /* the access that a later write is most likely to race with */
    uint32_t fences;              /* that the witness had passed */
    uint16_t value;               /* a hash of what was last written */
    uint8_t ever : 3, lately : 3; /* what was done at all, and since the last fence */
    uint8_t many_groups : 1, many_items : 1;
    atomic_bool locked;
};

struct hd_shadow {
    struct hd_cell *cells; /* NULL if nothing is recorded */
    size_t bytes;          /* that were mapped for the cells, or 0 if they are another's */
    int64_t origin;        /* where the target points, in what the cells cover */
    unsigned shift;        /* each covers 2^shift bytes */
};

/* The cells take memory only where they are touched. Returns false without room. */
bool hd_shadow_start(struct hd_shadow *shadow, size_t size, unsigned granule);
void hd_shadow_end(struct hd_shadow *shadow);

#endif
