/* Aggregation by repeated matching (Notay, 2010; Napov and Notay, 2012).
 *
 * Two groups of masses m and n, coupled by w, have the affinity w / m + w / n. Its inverse
 * estimates how much an error that is constant on each would slow the two-grid method, were they
 * one group. Every pass reads the fine couplings, so no matrix is formed between passes. */
#include "sparse/multigrid/coarsening.h"

#include <float.h>

enum { FREE = -3 };

/* A partner must have this share of the best neighbour's affinity, and this much at least. */
static const float least_share = 0.3f, least_affinity = 0.1f;

/* Ties go to the first, which keeps the groups of a regular grid regular. */
static const float clearly_more = 1.02f;

/* A partner in another part means waiting for the seams' turn, so it must be much better. */
static const float distant_share = 0.6f;

/* What has this share of its mass in one coupling, as a leaf has with its hub, joins that neighbour
 * even if it is taken. */
static const float hanging = 0.3f;

struct pass {
    const struct hd_couplings *c;
    struct hd_groups groups; /* so far */
    struct hd_members members;
    bool scattered;
    float *lightness; /* by group: 1 / mass */
    int32_t *leader;  /* by group: that of the one that it goes into, or FREE */
};

/* A thread's sums of weights by neighbouring group, which are 0 between uses. */
struct tally {
    float *sum;
    int32_t *list;
};

static size_t tally_neighbours(const struct pass *p, int32_t g, struct tally t)
{
    const struct hd_csr *a = p->c->a;
    size_t length = 0;
    for (int32_t m = p->members.start[g]; m < p->members.start[g + 1]; m++) {
        int32_t i = p->members.node[m];
        for (int64_t k = a->start[i]; k < a->start[i + 1]; k++) {
            int32_t other = p->groups.of[a->column[k]];
            if (other < 0 || other == g)
                continue;
            float before = t.sum[other], after = before + p->c->weight[k];
            t.list[length] = other;
            length += before == 0;
            t.sum[other] = after != 0 ? after : -FLT_MIN;
        }
    }
    return length;
}

/* Reads and writes the leaders of groups from `first` to before `end` only. */
static void match(const struct pass *p, int32_t g, int32_t first, int32_t end, struct tally t)
{
    int32_t partner = -1, closest = -1;
    float best_free = 0, best = 0, pull = 0;
    size_t length = tally_neighbours(p, g, t);
    for (size_t k = 0; k < length; k++) {
        int32_t other = t.list[k];
        bool near = other >= first && other < end;
        float affinity = t.sum[other] * (p->lightness[g] + p->lightness[other]);
        affinity *= near ? 1 : distant_share;
        if (affinity > best) {
            best = affinity;
            closest = other;
            pull = t.sum[other] * p->lightness[g];
        }
        if (affinity > best_free * clearly_more && (!near || p->leader[other] == FREE)) {
            best_free = affinity;
            partner = other;
        }
        t.sum[other] = 0;
    }
    /* Among many equal neighbours none can have much affinity. */
    bool paired = partner >= 0 && best_free >= least_share * best &&
                  (best_free >= least_affinity || best_free * (float)length >= 1.5f);

    int32_t chosen = paired ? partner : pull >= hanging ? closest : g;
    if (chosen < first || chosen >= end)
        return;
    if (p->leader[chosen] == FREE)
        p->leader[chosen] = g;
    p->leader[g] = p->leader[chosen];
}

/* Asks for what the next groups will read, each step for the addresses of the next. */
static void look_ahead(const struct pass *p, size_t g, struct tally t)
{
    const struct hd_csr *a = p->c->a;
    const int32_t *start = p->members.start + g, *node = p->members.node, *leader = p->leader + g;
    for (int32_t m = start[12]; m < start[13]; m++)
        __builtin_prefetch(a->start + node[m]);
    for (int32_t m = start[8]; m < start[9]; m++) {
        int64_t first = a->start[node[m]], last = a->start[node[m] + 1] - 1;
        __builtin_prefetch(a->column + first);
        __builtin_prefetch(a->column + last);
        __builtin_prefetch(p->c->weight + first);
        __builtin_prefetch(p->c->weight + last);
    }
    for (int32_t m = start[4]; m < start[5] && leader[4] == FREE; m++)
        for (int64_t k = a->start[node[m]]; k < a->start[node[m] + 1]; k++)
            __builtin_prefetch(p->groups.of + a->column[k]);
    for (int32_t m = start[2]; m < start[3] && leader[2] == FREE; m++)
        for (int64_t k = a->start[node[m]]; k < a->start[node[m] + 1]; k++) {
            int32_t other = p->groups.of[a->column[k]];
            other = other < 0 ? 0 : other;
            __builtin_prefetch(t.sum + other);
            __builtin_prefetch(p->lightness + other);
            __builtin_prefetch(p->leader + other);
        }
    __asm__ volatile(""); /* or the compiler finds that this does nothing */
}

static bool match_all(const struct pass *p, size_t first, size_t end)
{
    size_t count = p->groups.count + 1;
    struct tally t = {calloc(count, sizeof(float)), malloc(count * sizeof(int32_t))};
    bool done = t.sum && t.list;
    for (size_t g = first; g < end && done; g++) {
        if (p->scattered && g + 13 <= end)
            look_ahead(p, g, t);
        if (p->leader[g] == FREE)
            match(p, (int32_t)g, (int32_t)first, (int32_t)end, t);
    }
    free(t.sum);
    free(t.list);
    return done;
}

static void run_pass(hd_error *e, struct pass *p)
{
    size_t count = p->groups.count, nodes = p->groups.nodes;
    size_t parts = p->scattered ? 0 : (nodes + hd_part_length(nodes) - 1) / hd_part_length(nodes);
    bool done = true;
#pragma omp parallel for num_threads(hd_threads_for(nodes))
    for (size_t g = 0; g < count; g++) {
        float mass = 0;
        for (int32_t m = p->members.start[g]; m < p->members.start[g + 1]; m++)
            mass += p->c->mass[p->members.node[m]];
        p->lightness[g] = 1 / mass;
        p->leader[g] = FREE;
    }
#pragma omp parallel for num_threads(hd_threads_for(nodes)) schedule(dynamic) reduction(&& : done)
    for (size_t part = 0; part < parts; part++)
        done = match_all(p, count * part / parts, count * (part + 1) / parts) && done;
    if (!done || !match_all(p, 0, count))
        hd_fail(e, HD_ERR_MEMORY, "out of memory for pairing %zu unknowns", count);

    struct hd_groups merged = {count, 0, p->leader};
    hd_groups_number(e, &merged);
    if (e->code)
        return;
#pragma omp parallel for num_threads(hd_threads_for(nodes))
    for (size_t i = 0; i < nodes; i++)
        if (p->groups.of[i] >= 0)
            p->groups.of[i] = merged.of[p->groups.of[i]];
    p->groups.count = merged.count;
}

/* Groups should be two nodes wide in each direction of strong coupling. A typical row of a problem
 * with d such directions has a mass of at least 2 d times its strongest weight. */
static unsigned suitable_passes(const struct hd_couplings *c)
{
    size_t flat = 0, seen = 0;
    for (size_t n = 0; n < 1000 && c->a->rows; n++) {
        size_t i = hd_scramble(n) % c->a->rows;
        seen += c->mass[i] > 0;
        flat += c->mass[i] > 0 && c->mass[i] < 4.5f * c->strongest[i] &&
                c->a->start[i + 1] - c->a->start[i] <= 9;
    }
    return 4 * flat > 3 * seen ? 2 : 3;
}

struct hd_groups hd_group_pairs(hd_error *e, const struct hd_couplings *c, unsigned passes)
{
    size_t nodes = c->a->rows;
    struct pass p = {.c = c,
                     .scattered = hd_is_scattered(c->a),
                     .groups = {nodes, 0, hd_array_new(e, nodes, sizeof(int32_t))},
                     .lightness = hd_array_new(e, nodes, sizeof(float)),
                     .leader = hd_array_new(e, nodes, sizeof(int32_t))};
    if (!e->code) {
        for (size_t i = 0; i < nodes; i++)
            p.groups.of[i] = c->mass[i] > 0 ? (int32_t)p.groups.count++ : HD_LEFT_OUT;
        passes = passes ?: suitable_passes(c);
    }
    for (; passes > 0 && !e->code; passes--) {
        p.members = hd_members_new(e, &p.groups);
        if (!e->code)
            run_pass(e, &p);
        hd_members_free(&p.members);
    }
    free(p.lightness);
    free(p.leader);
    return p.groups;
}
