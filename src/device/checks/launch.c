/* A checked launch notes its arguments' bounds when it is queued, and has shadows while it runs. */
#include <stdlib.h>
#include <string.h>

#include "device/checks/checker.h"
#include "device/machine.h"
#include "device/memory/memory.h"
#include "device/memory/shared.h"
#include "device/processor.h"

struct hd_shared_state {
    atomic_uint_fast64_t pieces_done;
    atomic_uchar *reported;
    struct hd_shadow shadows[]; /* by target */
};

/* Queueing */

/* The host may read what is mapped for reading, so only writing it is a fault. */
static void note_mappings(struct hd_bounds *b, cl_mem memory)
{
    for (size_t m = 0; m < memory->mapping_count; m++) {
        const struct hd_mapping *mapping = &memory->mappings[m];
        int64_t from = (char *)mapping->pointer - b->address, to = from + (int64_t)mapping->size;
        for (int writes = !mapping->writes; writes < 2; writes++) {
            int64_t *range = b->mapped[writes];
            bool first = range[0] == range[1];
            range[0] = first || from < range[0] ? from : range[0];
            range[1] = first || to > range[1] ? to : range[1];
        }
    }
}

static struct hd_bounds bound_argument(cl_kernel kernel, uint32_t index)
{
    const struct hd_argument *argument = &kernel->arguments[index];
    const struct hd_parameter *parameter = &kernel->info->parameters[index];
    struct hd_bounds b = {.high = (int64_t)argument->size, .local = argument->size};
    cl_mem memory = argument->memory;
    struct hd_shared shared;
    if (parameter->kind != HD_PARAMETER_BUFFER) {
        b.open = !b.local;
        return b;
    }
    memcpy(&b.address, kernel->block + parameter->offset, sizeof b.address);
    if (memory) {
        cl_mem whole = memory->parent ?: memory;
        b.high = (int64_t)memory->size;
        b.read_only = memory->flags & CL_MEM_READ_ONLY;
        b.write_only = memory->flags & CL_MEM_WRITE_ONLY;
        b.whole = whole->data;
        b.whole_size = whole->size;
        hd_lock_objects();
        note_mappings(&b, memory);
        note_mappings(&b, whole);
        hd_unlock_objects();
    } else if (b.address && hd_shared_find(kernel->object.context, b.address, &shared)) {
        b.whole = shared.block.data;
        b.whole_size = shared.block.size;
        b.low = b.whole - b.address;
        b.high = b.low + (int64_t)b.whole_size;
    } else {
        b.open = b.address;
    }
    return b;
}

static struct hd_bounds bound(cl_kernel kernel, const struct hd_target *target, void *variables)
{
    if (target->kind == HD_TARGET_ARGUMENT)
        return bound_argument(kernel, target->parameter);
    if (target->kind == HD_TARGET_VARIABLES) {
        size_t size = hd_module_variable_bytes(kernel->program->module);
        return (struct hd_bounds){
            .address = variables, .high = (int64_t)size, .whole = variables, .whole_size = size};
    }
    return (struct hd_bounds){.high = (int64_t)target->size,
                              .open = target->kind == HD_TARGET_OURS,
                              .local = target->kind == HD_TARGET_LOCAL,
                              .read_only = target->kind == HD_TARGET_CONSTANT};
}

static size_t bytes_before_checks(const struct hd_work *work)
{
    size_t bytes;
    memcpy(&bytes, (const char *)work->arguments.data + work->arguments.size - sizeof bytes,
           sizeof bytes);
    return bytes;
}

/* Running */

static unsigned finer(unsigned a, unsigned b)
{
    return a && (!b || a < b) ? a : b;
}

static void lack_memory(const struct hd_checked_launch *checked)
{
    const char *name = checked->kernel->info->name;
    hd_report_once(hd_text("kernel '%s': there is too little memory to check it in full\n", name));
}

/* Targets in one allocation share its cells, and it has some only if it can be written. */
static void start_shadow(const struct hd_checked_launch *checked, struct hd_shadow *shadows,
                         uint32_t t)
{
    const struct hd_target *targets = hd_checks_targets(checked->table);
    const struct hd_bounds *b = &checked->bounds[t];
    unsigned granule = targets[0].granule;
    bool written = targets[0].written;
    uint32_t first = t;
    for (uint32_t other = checked->table->target_count - 1; other > 0; other--)
        if (checked->bounds[other].whole == b->whole) {
            granule = finer(granule, targets[other].granule);
            written |= targets[other].written;
            first = other;
        }
    if (first < t)
        shadows[t] = (struct hd_shadow){shadows[first].cells, 0, 0, shadows[first].shift};
    else if (written && !hd_shadow_start(&shadows[t], b->whole_size, granule))
        lack_memory(checked);
    shadows[t].origin = b->address - b->whole;
}

static void end_state(struct hd_shared_state *state, uint32_t target_count)
{
    for (uint32_t t = 0; t < target_count; t++)
        hd_shadow_end(&state->shadows[t]);
    free(state);
}

/* Threads that start together may each make one, and all but the first drop theirs. */
static struct hd_shared_state *share_state(struct hd_checked_launch *checked)
{
    struct hd_shared_state *state = checked->shared, *first = NULL;
    uint32_t count = checked->table->target_count;
    size_t bytes = sizeof *state + count * sizeof *state->shadows;
    if (state || !(state = calloc(1, bytes + checked->table->site_count)))
        return state;
    state->reported = (atomic_uchar *)state + bytes;
    for (uint32_t t = 1; t < count && hd_check_settings()->kinds & HD_CHECK_RACES; t++)
        if (checked->bounds[t].whole)
            start_shadow(checked, state->shadows, t);
    if (atomic_compare_exchange_strong(&checked->shared, &first, state))
        return state;
    end_state(state, count);
    return first;
}

static void start_bounds(struct hd_checker *c, const struct hd_shared_state *state, char *arena)
{
    const struct hd_checked_launch *checked = c->checked;
    const struct hd_target *targets = hd_checks_targets(checked->table);
    for (uint32_t t = 0; t < checked->table->target_count; t++) {
        struct hd_bounds *b = &c->bounds[t];
        *b = checked->bounds[t];
        b->shadow = state->shadows[t];
        b->allows[0] = !b->write_only && b->mapped[0][0] == b->mapped[0][1];
        b->allows[1] = !b->read_only && b->mapped[1][0] == b->mapped[1][1];
        unsigned granule = finer(targets[0].granule, targets[t].granule);
        if (b->local && granule && !hd_shadow_start(&b->shadow, (size_t)b->high, granule))
            lack_memory(checked);
        if (b->local && targets[t].kind == HD_TARGET_ARGUMENT) {
            uint64_t offset;
            memcpy(&offset,
                   c->arguments + checked->kernel->info->parameters[targets[t].parameter].offset,
                   sizeof offset);
            b->address = arena + offset;
        }
    }
}

static void run_groups(struct hd_checker *c, const struct hd_plan *plan, uint64_t first,
                       uint64_t end, char *arena)
{
    const uint64_t *size = plan->launch.enqueued_size;
    unsigned mode = hd_enter_default_float_mode();
    if (plan->flushes)
        hd_flush_denormals();
    for (c->group = first; c->group < end; c->group++) {
        c->barriers = 0;
        c->has_ended = c->diverged = c->informed = false;
        memset(c->items, 0, size[0] * size[1] * size[2] * sizeof *c->items);
        plan->variant->run(c->arguments, &c->launch, arena, arena + plan->local_bytes, c->group,
                           c->group + 1);
    }
    hd_restore_float_mode(mode);
}

static void run_checked(const struct hd_work *work, uint64_t first, uint64_t end, char *arena)
{
    const struct hd_plan *plan = work->plan.data;
    struct hd_checked_launch *checked =
        (void *)((char *)work->arguments.data + bytes_before_checks(work));
    uint32_t count = checked->table->target_count;
    struct hd_shared_state *state = share_state(checked);
    struct hd_checker *c = state ? malloc(sizeof *c + count * sizeof *c->bounds) : NULL;
    if (c) {
        c->launch = plan->launch;
        c->launch.check = hd_judge;
        c->checked = checked;
        c->sites = hd_checks_sites(checked->table);
        c->bounds = (struct hd_bounds *)(c + 1);
        c->reported = state->reported;
        c->kinds = hd_check_settings()->kinds;
        c->arena = arena;
        c->arena_bytes = work->arena_bytes;
        c->arguments = work->arguments.data;
        start_bounds(c, state, arena);
        run_groups(c, plan, first, end, arena);
        for (uint32_t t = 0; t < count; t++)
            if (c->bounds[t].local)
                hd_shadow_end(&c->bounds[t].shadow);
        free(c);
    } else {
        lack_memory(checked);
    }
    if (state && (state->pieces_done += end - first) == work->pieces)
        end_state(state, count);
}

void *hd_add_checker(struct hd_work *work, cl_kernel kernel)
{
    const struct hd_plan *plan = work->plan.data;
    const struct hd_checks *table = plan->variant->checks;
    size_t before = hd_round_up(work->arguments.size, _Alignof(struct hd_checked_launch));
    size_t size = before + sizeof(struct hd_checked_launch) +
                  table->target_count * sizeof(struct hd_bounds) + sizeof before;
    char *block = calloc(size, 1);
    if (!block)
        return NULL;
    memcpy(block, work->arguments.data, work->arguments.size);
    memcpy(block + size - sizeof before, &before, sizeof before);
    struct hd_checked_launch *checked = (void *)(block + before);
    checked->kernel = kernel;
    checked->table = table;
    checked->has_host_pointers = kernel->reaches_further;
    for (uint32_t t = 0; t < table->target_count; t++) {
        const struct hd_target *target = &hd_checks_targets(table)[t];
        checked->bounds[t] = bound(kernel, target, plan->launch.variables);
        checked->has_host_pointers |=
            target->kind == HD_TARGET_ARGUMENT && kernel->arguments[target->parameter].raw;
    }
    work->arguments = (struct hd_span){block, size};
    work->run = run_checked;
    return block;
}
