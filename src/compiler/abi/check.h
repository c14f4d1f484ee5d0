/* Checked variants. Their code asks hd_launch.check before each access and barrier, and they export
 * a table that says what the numbers in those calls stand for. */
#ifndef HD_COMPILER_ABI_CHECK_H
#define HD_COMPILER_ABI_CHECK_H

#include <stdbool.h>
#include <stdint.h>

#define HD_CHECKS_SYMBOL "checks"

enum hd_target_kind {
    HD_TARGET_ARGUMENT, /* a buffer or local memory; only the launch knows its size */
    HD_TARGET_LOCAL,
    HD_TARGET_CONSTANT,
    HD_TARGET_PRIVATE,
    HD_TARGET_VARIABLES, /* all of the program's, as one */
    HD_TARGET_OURS,      /* what built-in functions keep to themselves; it is not checked */
};

/* Something that a pointer points into. Target 0 stands for all that the compiler could not trace,
 * and its offsets are addresses. */
struct hd_target {
    uint64_t size;
    uint32_t kind, parameter;
    uint32_t name;    /* in the table's text */
    uint16_t granule; /* the size of its smallest access, or 0 without any */
    uint16_t written;
};

enum hd_site_kind {
    HD_SITE_READ,
    HD_SITE_WRITE,
    HD_SITE_ATOMIC_READ,
    HD_SITE_ATOMIC_WRITE,
    HD_SITE_ATOMIC_UPDATE,
    HD_SITE_BARRIER,
    HD_SITE_END,
    HD_SITE_ADDRESS, /* tells where a target is, so that untraced pointers can be looked up */
};

/* What a barrier can order. */
enum hd_fence { HD_FENCE_GLOBAL, HD_FENCE_LOCAL, HD_FENCES };

struct hd_site {
    uint32_t kind, bytes;
    uint32_t line, column, file; /* the line is 0 if it is not known; the file is in the text */
    uint16_t set_bytes;          /* so many of the first must have been written before */
    uint8_t informs : 1;         /* it is atomic, and the work-item uses what it finds */
    uint8_t copies : 1;          /* it starts a struct's copy, so any one of set_bytes will do */
    uint8_t unfenced;            /* a bit for each hd_fence that this barrier's flags lack */
};

static inline bool hd_site_writes(const struct hd_site *site)
{
    return site->kind == HD_SITE_WRITE || site->kind == HD_SITE_ATOMIC_WRITE ||
           site->kind == HD_SITE_ATOMIC_UPDATE;
}

/* The targets follow it, then the sites, then the text. */
struct hd_checks {
    uint32_t target_count, site_count;
    uint32_t party; /* so many consecutive work-items may synchronise without a barrier */
    uint32_t unused;
};

static inline const struct hd_target *hd_checks_targets(const struct hd_checks *table)
{
    return (const struct hd_target *)(table + 1);
}

static inline const struct hd_site *hd_checks_sites(const struct hd_checks *table)
{
    return (const struct hd_site *)(hd_checks_targets(table) + table->target_count);
}

static inline const char *hd_checks_text(const struct hd_checks *table, uint32_t at)
{
    return (const char *)(hd_checks_sites(table) + table->site_count) + at;
}

#endif
