/* Puts faults into words, and prints each once. */
#include <inttypes.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "device/checks/checker.h"
#include "device/machine.h"

enum { LONGEST_QUOTE = 160, NEAR_BYTES = 1 << 16 };

static void *printed; /* a search tree of keys; guarded by hd_lock_objects */
static atomic_uint fault_count;
static _Atomic pid_t at_fault; /* which the child of a fork is not, until it has a fault itself */

/* glibc lets a handler call exit again, and then runs the remaining handlers. */
static void fail_at_exit(int status, void *unused)
{
    (void)unused;
    if (at_fault != getpid())
        return;
    fprintf(stderr, "heddle: check: %u fault%s found\n", fault_count, fault_count == 1 ? "" : "s");
    if ((status & 0xff) == 0)
        exit(EXIT_FAILURE);
}

static int compare_keys(const void *a, const void *b)
{
    return strcmp(a, b);
}

/* Prints a fault unless one with the same key was printed before. Frees both texts. */
static void report_fault(char *key, char *text)
{
    hd_lock_objects();
    char **kept = key ? tsearch(key, &printed, compare_keys) : NULL;
    bool is_new = !kept || *kept == key;
    hd_unlock_objects();
    if (is_new) {
        fprintf(stderr, "heddle: check: %s", text ?: "a fault, with no memory to describe it\n");
        at_fault = getpid();
        if (fault_count++ == 0)
            on_exit(fail_at_exit, NULL);
    }
    if (!kept || !is_new)
        free(key);
    free(text);
}

void hd_report_once(char *text)
{
    report_fault(text ? strdup(text) : NULL, text);
}

static const char unnamed[] = "<source>";

static void print_line(FILE *out, const struct hd_checker *c, uint32_t index)
{
    const struct hd_site *site = &c->sites[index];
    const char *file = hd_checks_text(c->checked->table, site->file);
    if (!site->line)
        fputs("an unknown line", out);
    else if (strcmp(file, unnamed) == 0)
        fprintf(out, "line %u", site->line);
    else
        fprintf(out, "line %u of %s", site->line, file);
}

/* Counts lines as #line says, by which the host library, too, names the files that it joins. */
static const char *find_line(const char *text, const char *file, unsigned long wanted)
{
    bool in_file = strcmp(file, unnamed) == 0;
    size_t length = strlen(file);
    for (unsigned long line = 1; *text; text += strcspn(text, "\n"), text += *text == '\n') {
        text += strspn(text, " \t");
        if (strncmp(text, "#line", 5) == 0) {
            char *name;
            line = strtoul(text + 5, &name, 10);
            name += strspn(name, " \t");
            if (*name++ == '"')
                in_file = strncmp(name, file, length) == 0 && name[length] == '"';
        } else if (line++ == wanted && in_file) {
            return text;
        }
    }
    return NULL;
}

static void print_quote(FILE *out, const struct hd_checker *c, uint32_t index)
{
    const struct hd_site *site = &c->sites[index];
    cl_program program = c->checked->kernel->program;
    const char *file = hd_checks_text(c->checked->table, site->file);
    const char *text = program->origin == HD_FROM_SOURCE && site->line
                           ? find_line(program->text, file, site->line)
                           : NULL;
    if (text)
        fprintf(out, "%8u | %.*s\n", site->line, (int)hd_min(strcspn(text, "\r\n"), LONGEST_QUOTE),
                text);
}

/* By its global id. */
static void print_item(FILE *out, const struct hd_checker *c, struct hd_deed deed)
{
    const struct hd_launch *l = &c->launch;
    fputs(l->dimensions > 1 ? "work-item (" : "work-item ", out);
    for (unsigned d = 0; d < l->dimensions; d++) {
        uint64_t before = deed.group % l->group_count[d] * l->enqueued_size[d];
        uint64_t size = hd_min(l->enqueued_size[d], l->global_size[d] - before);
        fprintf(out, "%s%" PRIu64, d ? ", " : "", l->global_offset[d] + before + deed.item % size);
        deed.group /= l->group_count[d];
        deed.item /= size;
    }
    fputs(l->dimensions > 1 ? ")" : "", out);
}

static void print_target(FILE *out, const struct hd_checker *c, uint32_t index)
{
    static const char *const kinds[] = {[HD_TARGET_ARGUMENT] = "argument",
                                        [HD_TARGET_LOCAL] = "local variable",
                                        [HD_TARGET_CONSTANT] = "constant",
                                        [HD_TARGET_PRIVATE] = "private variable",
                                        [HD_TARGET_VARIABLES] = "program-scope memory",
                                        [HD_TARGET_OURS] = "memory"};
    const struct hd_target *target = &hd_checks_targets(c->checked->table)[index];
    const char *name = target->kind == HD_TARGET_ARGUMENT
                           ? c->checked->kernel->info->parameters[target->parameter].name
                           : hd_checks_text(c->checked->table, target->name);
    fputs(kinds[target->kind], out);
    if (*name)
        fprintf(out, " '%s'", name);
}

static const char *verb_for(const struct hd_site *site)
{
    static const char *const verbs[] = {[HD_SITE_READ] = "reads",
                                        [HD_SITE_WRITE] = "writes",
                                        [HD_SITE_ATOMIC_READ] = "atomically reads",
                                        [HD_SITE_ATOMIC_WRITE] = "atomically writes",
                                        [HD_SITE_ATOMIC_UPDATE] = "atomically updates",
                                        [HD_SITE_BARRIER] = "waits at the barrier on",
                                        [HD_SITE_END] = "ends"};
    return verbs[site->kind];
}

/* A pointer that came out of memory was most likely meant for what it just missed. */
static void print_nearest(FILE *out, const struct hd_checker *c, uintptr_t address)
{
    uint64_t least = NEAR_BYTES;
    uint32_t nearest = 0;
    for (uint32_t t = 1; t < c->checked->table->target_count; t++) {
        const struct hd_bounds *b = &c->bounds[t];
        uint64_t offset = address - (uintptr_t)b->address;
        uint64_t gap = hd_min(offset - (uint64_t)b->high, (uint64_t)b->low - offset);
        if (b->address && !b->open && gap < least) {
            least = gap;
            nearest = t;
        }
    }
    if (!nearest)
        return;
    const struct hd_bounds *b = &c->bounds[nearest];
    fprintf(out, "; that would be offset %" PRId64 " of ",
            (int64_t)(address - (uintptr_t)b->address));
    print_target(out, c, nearest);
    fprintf(out, ", which has %" PRId64 " bytes", b->high);
}

static void print_access(FILE *out, const struct hd_checker *c, const struct hd_finding *f)
{
    const struct hd_site *site = &c->sites[f->deed.site];
    fprintf(out, " %s %u byte%s at ", verb_for(site), site->bytes, site->bytes == 1 ? "" : "s");
    if (f->fault == HD_FAULT_WILD) {
        fprintf(out, "address %#" PRIx64 ", which is in none of the kernel's arguments", f->offset);
        print_nearest(out, c, (uintptr_t)f->offset);
        return;
    }
    fprintf(out, "offset %" PRId64 " of ", f->offset);
    print_target(out, c, f->target);
    const struct hd_bounds *b = &c->bounds[f->target];
    if (f->fault == HD_FAULT_OUTSIDE && !b->high && !b->low)
        fputs(", which is NULL", out);
    else if (f->fault == HD_FAULT_OUTSIDE && b->low)
        fprintf(out, ", whose allocation is from %" PRId64 " to %" PRId64, b->low, b->high);
    else if (f->fault == HD_FAULT_OUTSIDE)
        fprintf(out, ", which has %" PRId64 " bytes", b->high);
    else if (f->fault == HD_FAULT_READ_ONLY)
        fputs(b->whole ? ", which is CL_MEM_READ_ONLY" : ", which cannot change", out);
    else if (f->fault == HD_FAULT_WRITE_ONLY)
        fputs(", which is CL_MEM_WRITE_ONLY", out);
    else if (f->fault == HD_FAULT_MAPPED)
        fputs(" while the host has it mapped", out);
    else if (f->fault == HD_FAULT_UNSET)
        fputs(" before anything has been written there", out);
}

static void print_other(FILE *out, const struct hd_checker *c, const struct hd_finding *f)
{
    const struct hd_site *site = &c->sites[f->other.site];
    if (f->fault == HD_FAULT_RACE && f->other.group == f->deed.group &&
        f->other.item == f->deed.item) {
        fputs(", while another work-item uses it too", out);
        return;
    }
    fputs(", while ", out);
    print_item(out, c, f->other);
    fprintf(out, "%s %s", f->other.group == f->deed.group ? "" : " of another group",
            verb_for(site));
    if (site->kind == HD_SITE_END)
        return;
    fputs(f->fault == HD_FAULT_RACE ? " there on " : " ", out);
    print_line(out, c, f->other.site);
    if (f->fault != HD_FAULT_RACE || f->other.group != f->deed.group)
        return;
    fputs(", with no barrier between", out);
    const struct hd_item_state *state = &c->items[f->deed.item];
    bool local = c->bounds[f->target].local;
    if (state->fences[local ? HD_FENCE_LOCAL : HD_FENCE_GLOBAL] != state->barriers)
        fprintf(out, " that has CLK_%s_MEM_FENCE", local ? "LOCAL" : "GLOBAL");
}

static bool has_other(const struct hd_finding *f)
{
    return f->fault == HD_FAULT_RACE || f->fault == HD_FAULT_BARRIER;
}

static void print_finding(FILE *out, const struct hd_checker *c, const struct hd_finding *f)
{
    static const char *const names[] = {"out of bounds", "wild pointer",     "read-only",
                                        "write-only",    "mapped buffer",    "uninitialised read",
                                        "race",          "divergent barrier"};
    fprintf(out, "%s in kernel '%s', ", names[f->fault], c->checked->kernel->info->name);
    print_line(out, c, f->deed.site);
    fputs(": ", out);
    print_item(out, c, f->deed);
    if (f->fault == HD_FAULT_BARRIER)
        fputs(" waits here", out);
    else
        print_access(out, c, f);
    if (has_other(f))
        print_other(out, c, f);
    fputc('\n', out);
    print_quote(out, c, f->deed.site);
    const struct hd_site *other = &c->sites[f->other.site];
    if (has_other(f) && other->kind != HD_SITE_END && other->line != c->sites[f->deed.site].line)
        print_quote(out, c, f->other.site);
}

/* A fault is the same whichever work-items meet it, and whichever of two comes first. */
static void print_key(FILE *out, const struct hd_checker *c, const struct hd_finding *f)
{
    uint32_t sites[] = {f->deed.site, has_other(f) ? f->other.site : f->deed.site};
    bool swapped = c->sites[sites[0]].line > c->sites[sites[1]].line;
    fprintf(out, "%d %s ", f->fault, c->checked->kernel->info->name);
    print_target(out, c, f->target);
    for (int i = 0; i < 2; i++) {
        print_line(out, c, sites[i ^ swapped]);
        print_quote(out, c, sites[i ^ swapped]);
    }
}

static char *text_of(void (*print)(FILE *, const struct hd_checker *, const struct hd_finding *),
                     const struct hd_checker *c, const struct hd_finding *f)
{
    char *text;
    FILE *out = hd_text_open(&text, NULL);
    if (out) {
        print(out, c, f);
        fclose(out);
    }
    return text;
}

void hd_report_finding(const struct hd_checker *c, const struct hd_finding *f)
{
    report_fault(text_of(print_key, c, f), text_of(print_finding, c, f));
}
