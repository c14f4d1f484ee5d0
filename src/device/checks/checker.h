/* The state of a checked launch. */
#ifndef HD_DEVICE_CHECKS_CHECKER_H
#define HD_DEVICE_CHECKS_CHECKER_H

#include "compiler/abi/check.h"
#include "device/checks/checks.h"
#include "device/checks/shadow.h"

enum hd_fault {
    HD_FAULT_OUTSIDE,
    HD_FAULT_WILD,
    HD_FAULT_READ_ONLY,
    HD_FAULT_WRITE_ONLY,
    HD_FAULT_MAPPED,
    HD_FAULT_UNSET,
    HD_FAULT_RACE,
    HD_FAULT_BARRIER,
};

/* A target of the table, as this launch finds it. Bytes are counted from where it points. */
struct hd_bounds {
    char *address; /* NULL where it is not known, or differs between work-items */
    int64_t low, high;
    bool open; /* its extent is not known, so anything goes */
    bool local, read_only, write_only;
    bool allows[2];       /* reads, and writes, anywhere within it */
    int64_t mapped[2][2]; /* from and to; for reads to avoid, and for writes */
    const char *whole;    /* the allocation that it is a part of, if others may be too */
    size_t whole_size;
    struct hd_shadow shadow;
};

/* Follows the argument block in a command's own copy. */
struct hd_checked_launch {
    cl_kernel kernel;
    const struct hd_checks *table;
    bool has_host_pointers;
    struct hd_shared_state *_Atomic shared; /* from the first piece to the last */
    struct hd_bounds bounds[];
};

/* One access or barrier. */
struct hd_deed {
    uint64_t group;
    uint32_t item, site;
};

/* One thread's, while it runs a stretch of groups. */
struct hd_checker {
    struct hd_launch launch; /* first, since the kernel's calls give its address */
    const struct hd_checked_launch *checked;
    const struct hd_site *sites;
    struct hd_bounds *bounds;
    atomic_uchar *reported; /* for each site, a bit for each fault */
    unsigned kinds;
    const char *arena, *arguments;
    size_t arena_bytes;

    uint64_t group;
    uint32_t barriers;             /* that any of its work-items has reached */
    struct hd_deed waiting, ended; /* the first at the last of those, and the last to end */
    bool has_ended, diverged, informed;
    struct hd_item_state {
        uint32_t barriers, fences[HD_FENCES];
        bool informed[HD_FENCES]; /* by an atomic since that fence, so it may be in step */
    } items[HD_MAX_GROUP_SIZE];
};

struct hd_finding {
    enum hd_fault fault;
    struct hd_deed deed, other; /* the other is for races and barriers; `deed` if it is unknown */
    uint32_t target;
    int64_t offset;
};

int32_t hd_judge(const struct hd_launch *launch, uint32_t site, uint32_t target, int64_t offset,
                 uint64_t value, uint32_t item);

void hd_report_finding(const struct hd_checker *c, const struct hd_finding *f);

#endif
