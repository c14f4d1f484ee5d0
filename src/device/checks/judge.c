/* Decides on each access and barrier that a checked kernel asks about. */
#include <sched.h>

#include "device/checks/checker.h"
#include "device/memory/shared.h"

static void report(const struct hd_checker *c, struct hd_finding *f, enum hd_fault fault)
{
    static const uint8_t kinds[] = {[HD_FAULT_RACE] = HD_CHECK_RACES,
                                    [HD_FAULT_BARRIER] = HD_CHECK_BARRIERS};
    atomic_uchar *reported = &c->reported[f->deed.site];
    if (!(c->kinds & (kinds[fault] ?: HD_CHECK_MEMORY)) ||
        atomic_load_explicit(reported, memory_order_relaxed) >> fault & 1)
        return;
    *reported |= 1 << fault;
    f->fault = fault;
    hd_report_finding(c, f);
}

/* Barriers. Every work-item's nth must be the same one, and all must end after equally many. */

static void arrive(struct hd_checker *c, struct hd_finding *f)
{
    struct hd_item_state *item = &c->items[f->deed.item];
    const struct hd_site *site = &c->sites[f->deed.site];
    bool ends = site->kind == HD_SITE_END;
    for (int fence = 0; fence < HD_FENCES; fence++)
        if (!(site->unfenced >> fence & 1)) {
            item->fences[fence]++;
            item->informed[fence] = false;
        }
    item->barriers += !ends;
    if (ends) {
        c->has_ended = true;
        c->ended = f->deed;
    } else if (item->barriers > c->barriers) {
        c->barriers = item->barriers;
        c->waiting = f->deed;
    }
    bool parted =
        ends ? item->barriers < c->barriers : c->has_ended || f->deed.site != c->waiting.site;
    if (!parted || c->diverged)
        return;
    c->diverged = true;
    f->other = c->has_ended ? c->ended : c->waiting;
    if (ends)
        f->deed = c->waiting;
    report(c, f, HD_FAULT_BARRIER);
}

/* Races */

/* Reading beside atomic updates is how compare-and-swap loops start, so it is let pass. */
static unsigned conflicts_of(unsigned doing)
{
    return doing == HD_WRITES ? HD_READS | HD_WRITES | HD_UPDATES : HD_WRITES;
}

static bool is_of_party(const struct hd_checker *c, struct hd_mark a, struct hd_mark b)
{
    uint32_t party = c->checked->table->party;
    return a.group == b.group &&
           (a.item == b.item || (party > 1 && a.item / party == b.item / party));
}

/* Whether other groups have been there, and nothing can have put them in step with this one. */
static bool is_contested(const struct hd_checker *c, const struct hd_cell *cell, struct hd_mark own)
{
    return (cell->witness.group != own.group || cell->many_groups) && !c->informed;
}

/* What earlier accesses of others did that nothing orders before this one. */
static unsigned unordered(const struct hd_checker *c, const struct hd_cell *cell,
                          struct hd_mark own, enum hd_fence fence)
{
    const struct hd_item_state *state = &c->items[own.item];
    if (is_contested(c, cell, own))
        return cell->ever;
    if (cell->witness.group != own.group || cell->fences != state->fences[fence] ||
        state->informed[fence] || c->diverged)
        return 0;
    return cell->many_items || !is_of_party(c, cell->witness, own) ? cell->lately : 0;
}

/* A cell names only two accesses, and both may be this work-item's, or this group's. */
static struct hd_deed find_rival(const struct hd_checker *c, const struct hd_cell *cell,
                                 struct hd_mark own, unsigned races)
{
    struct hd_mark marks[] = {cell->writer, cell->witness}, rival = own;
    for (int m = 1; m >= 0; m--)
        if ((m ? races != HD_WRITES : races & HD_WRITES) &&
            (is_contested(c, cell, own) ? marks[m].group != own.group
                                        : !is_of_party(c, marks[m], own)))
            rival = marks[m];
    return (struct hd_deed){rival.group - 1, rival.item, rival.site};
}

static void record(const struct hd_checker *c, struct hd_cell *cell, struct hd_mark own,
                   uint32_t fences, unsigned doing, uint16_t value)
{
    bool fresh = !cell->ever, same_group = cell->witness.group == own.group;
    bool same_time = same_group && cell->fences == fences;
    cell->many_groups |= !fresh && !same_group;
    cell->many_items = same_time && (cell->many_items || !is_of_party(c, cell->witness, own));
    cell->lately = (same_time ? cell->lately : 0) | doing;
    cell->ever |= doing;
    if (doing == HD_WRITES) {
        cell->writer = own;
        cell->value = value;
    }
    /* A read leaves the name of an earlier access, which another work-item's write would race with
     * just as well, and which this one's own write would not excuse. */
    if (doing == HD_WRITES || fresh || (same_group ? !same_time : c->informed)) {
        cell->witness = own;
        cell->fences = fences;
    }
}

static void touch(struct hd_checker *c, struct hd_finding *f, struct hd_cell *cell,
                  enum hd_fence fence, bool must_be_set, uint16_t value)
{
    static const uint8_t doings[] = {[HD_SITE_READ] = HD_READS,
                                     [HD_SITE_WRITE] = HD_WRITES,
                                     [HD_SITE_ATOMIC_READ] = HD_UPDATES,
                                     [HD_SITE_ATOMIC_WRITE] = HD_UPDATES,
                                     [HD_SITE_ATOMIC_UPDATE] = HD_UPDATES};
    unsigned doing = doings[c->sites[f->deed.site].kind];
    struct hd_mark own = {(uint32_t)c->group + 1, f->deed.item, f->deed.site};
    bool local = fence == HD_FENCE_LOCAL;
    if (local && cell->witness.group != own.group)
        *cell = (struct hd_cell){0};
    while (!local && atomic_exchange_explicit(&cell->locked, true, memory_order_acquire))
        sched_yield();
    bool unset = local && must_be_set && !(cell->ever & (HD_WRITES | HD_UPDATES));
    unsigned races = unordered(c, cell, own, fence) & conflicts_of(doing);
    if (races == HD_WRITES && doing == HD_WRITES && value == cell->value)
        races = 0;
    if (races)
        f->other = find_rival(c, cell, own, races);
    record(c, cell, own, c->items[own.item].fences[fence], doing, value);
    atomic_store_explicit(&cell->locked, false, memory_order_release);
    if (races)
        report(c, f, HD_FAULT_RACE);
    else if (unset)
        report(c, f, HD_FAULT_UNSET);
}

/* Accesses */

static bool lies_in(uintptr_t address, const void *start, size_t size)
{
    return address - (uintptr_t)start < size;
}

/* Turns an address into a target and an offset, if it lies in one. */
static bool look_up(const struct hd_checker *c, struct hd_finding *f)
{
    for (uint32_t t = 1; t < c->checked->table->target_count; t++) {
        const struct hd_bounds *b = &c->bounds[t];
        if (b->address && !b->open &&
            lies_in((uintptr_t)f->offset - b->low, b->address, (size_t)(b->high - b->low))) {
            f->target = t;
            f->offset -= (intptr_t)b->address;
            return true;
        }
    }
    return false;
}

static bool is_fair_game(const struct hd_checker *c, uintptr_t address)
{
    cl_kernel kernel = c->checked->kernel;
    struct hd_shared found;
    enum { NEVER_MAPPED = 1 << 16 };
    return lies_in(address, c->arena, c->arena_bytes) ||
           lies_in(address, c->arguments, kernel->info->block_size) ||
           (c->checked->has_host_pointers && address >= NEVER_MAPPED) ||
           hd_shared_find(kernel->object.context, (const void *)address, &found);
}

/* A struct may be copied with its padding, and with members that are not set. */
static bool is_partly_set(const struct hd_checker *c, const struct hd_bounds *b, int64_t offset,
                          uint32_t bytes)
{
    for (int64_t at = offset; at < offset + bytes && at < b->high; at++) {
        const struct hd_cell *cell = &b->shadow.cells[at >> b->shadow.shift];
        if (cell->witness.group == (uint32_t)c->group + 1 && cell->ever & (HD_WRITES | HD_UPDATES))
            return true;
    }
    return false;
}

static bool judge_access(struct hd_checker *c, struct hd_finding *f, uint64_t value)
{
    const struct hd_site *site = &c->sites[f->deed.site];
    if (!f->target && !look_up(c, f)) {
        bool fair = is_fair_game(c, (uintptr_t)f->offset);
        if (!fair)
            report(c, f, HD_FAULT_WILD);
        return fair;
    }
    const struct hd_bounds *b = &c->bounds[f->target];
    bool writes = hd_site_writes(site);
    if (b->open)
        return true;
    bool outside = f->offset < b->low || f->offset > b->high - site->bytes;
    if (outside || (writes && b->read_only)) {
        report(c, f, outside ? HD_FAULT_OUTSIDE : HD_FAULT_READ_ONLY);
        return false;
    }
    if (b->write_only && site->kind != HD_SITE_WRITE && site->kind != HD_SITE_ATOMIC_WRITE)
        report(c, f, HD_FAULT_WRITE_ONLY);
    if (f->offset < b->mapped[writes][1] && f->offset + site->bytes > b->mapped[writes][0])
        report(c, f, HD_FAULT_MAPPED);
    const struct hd_shadow *s = &b->shadow;
    uint32_t set_bytes = site->set_bytes;
    if (site->copies && set_bytes && b->local && s->cells)
        set_bytes = !is_partly_set(c, b, f->offset, set_bytes);
    for (uint32_t i = 0; s->cells && i < site->bytes; i += 1u << s->shift)
        touch(c, f, &s->cells[(s->origin + f->offset + i) >> s->shift],
              b->local ? HD_FENCE_LOCAL : HD_FENCE_GLOBAL, i < set_bytes,
              (uint16_t)(value * 0x9e3779b97f4a7c15 >> 48));
    if (site->informs) {
        bool *informed = c->items[f->deed.item].informed;
        informed[HD_FENCE_GLOBAL] = informed[HD_FENCE_LOCAL] = true;
        c->informed |= !b->local;
    }
    return true;
}

/* Most accesses are in bounds, and leave nothing new to record: their buffer has no shadow, or
 * several work-items have already read this local element since the last barrier. */
static bool is_routine(const struct hd_checker *c, const struct hd_site *site,
                       const struct hd_bounds *b, int64_t offset, uint32_t item)
{
    if (site->kind > HD_SITE_WRITE || !b->allows[site->kind] || offset < b->low ||
        offset > b->high - site->bytes)
        return false;
    const struct hd_shadow *s = &b->shadow;
    if (!s->cells)
        return true;
    if (!b->local || site->kind != HD_SITE_READ || site->bytes != 1u << s->shift)
        return false;
    const struct hd_cell *cell = &s->cells[offset >> s->shift];
    return cell->witness.group == (uint32_t)c->group + 1 &&
           cell->fences == c->items[item].fences[HD_FENCE_LOCAL] && cell->many_items &&
           cell->lately == HD_READS && cell->ever != HD_READS;
}

/* Inlined, it would make routine accesses pay for its frame. */
__attribute__((noinline)) static int32_t judge_in_full(struct hd_checker *c, uint32_t site,
                                                       uint32_t target, int64_t offset,
                                                       uint64_t value, uint32_t item)
{
    struct hd_finding f = {.deed = {c->group, item, site}, .target = target, .offset = offset};
    if (c->sites[site].kind < HD_SITE_BARRIER)
        return judge_access(c, &f, value);
    if (c->sites[site].kind == HD_SITE_ADDRESS)
        c->bounds[target].address = (char *)offset;
    else
        arrive(c, &f);
    return true;
}

int32_t hd_judge(const struct hd_launch *launch, uint32_t site, uint32_t target, int64_t offset,
                 uint64_t value, uint32_t item)
{
    struct hd_checker *c = (struct hd_checker *)launch;
    if (is_routine(c, &c->sites[site], &c->bounds[target], offset, item))
        return true;
    return judge_in_full(c, site, target, offset, value, item);
}
