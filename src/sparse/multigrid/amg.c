/* Multigrid as a preconditioner: its settings and its report. */
#include "sparse/multigrid/amg.h"

#include "sparse/multigrid/hierarchy.h"

enum { COARSENING, CYCLE, SWEEPS, STRENGTH, PASSES, BLOCK, COARSEST, LEVELS, PRECISION };

static const struct hd_key keys[] = {
    [COARSENING] = {"coarsening", "how a level is made from the one above",
                    .choices = "auto|smoothed|plain|pairwise|classical"},
    [CYCLE] = {"cycle", "k needs a flexible method", .choices = "auto|v|w|k"},
    [SWEEPS] = {"sweeps", "smoothing steps before a coarse correction, and after it", .usual = 2,
                .least = 1, .most = HD_MAX_SWEEPS, .whole = true},
    [STRENGTH] = {"strength", "a strong coupling is this share of the strongest", .usual = 0.25,
                  .most = 1},
    [PASSES] = {"passes", "of pairwise matching on each level; 0: 2 or 3", .most = 6,
                .whole = true},
    [BLOCK] = {"block", "consecutive unknowns to a node; 0: as the pattern shows",
               .most = HD_MAX_MODES, .whole = true},
    [COARSEST] = {"coarsest", "a level of so few rows is inverted; 0: 64 to 600", .most = 2000,
                  .whole = true},
    [LEVELS] = {"levels", "at most", .usual = HD_MAX_LEVELS, .least = 1, .most = HD_MAX_LEVELS,
                .whole = true},
    [PRECISION] = {"precision", "mixed keeps coarse matrices as floats, and single all of a cycle",
                   .choices = "mixed|full|single"},
    {0},
};

static void destroy(void *object)
{
    struct hd_multigrid *m = object;
    hd_multigrid_clear(m);
    free(m->order);
    for (size_t depth = 0; depth < HD_MAX_LEVELS; depth++)
        free(m->analysis[depth].groups.of);
}

static void apply(hd_error *e, struct hd_preconditioner *self, const hd_vector *r, hd_vector *z)
{
    hd_multigrid_apply(e, self, r, z, NULL, 0);
}

static void summarise(struct hd_multigrid *m)
{
    static const char *const names[] = {[HD_SMOOTHED] = "smoothed", [HD_PLAIN] = "plain",
                                        [HD_PAIRWISE] = "pairwise", [HD_CLASSICAL] = "classical",
                                        [HD_GIVEN] = "given",       [HD_GATHERED] = "gathered"};
    char kinds[64];
    snprintf(kinds, sizeof kinds, "%s", m->order ? "renumbered, " : "");
    double entries = 0;
    bool twice = false;
    for (size_t depth = 0; depth < m->count; depth++) {
        const char *name = names[m->analysis[depth].coarsening];
        size_t used = strlen(kinds);
        if (name && !strstr(kinds, name))
            snprintf(kinds + used, sizeof kinds - used, "%s, ", name);
        entries += m->level[depth].entries;
        twice |= m->level[depth].twice;
    }
    m->base.narrow = m->scaled;
    m->base.varies = m->plan.cycle == HD_K_CYCLE;
    snprintf(m->base.summary, sizeof m->base.summary,
             "%zu level%s, %s%c cycle%s, %.2f times the entries", m->count, m->count > 1 ? "s" : "",
             kinds,
             !twice           ? 'V'
             : m->base.varies ? 'K'
                              : 'W',
             m->scaled ? " in floats" : "", entries / fmax(1, m->level[0].entries));
    for (size_t depth = 0; depth < m->count && m->level[0].ranks > 1; depth++) {
        size_t used = strlen(m->base.summary);
        snprintf(m->base.summary + used, sizeof m->base.summary - used, "%s%zu",
                 depth ? " " : "; ranks by level: ", m->level[depth].ranks);
    }
}

static void refresh(hd_error *e, struct hd_preconditioner *self, const struct hd_setup *setup)
{
    hd_multigrid_build(e, (struct hd_multigrid *)self, setup);
    if (!e->code)
        summarise((struct hd_multigrid *)self);
}

static struct hd_preconditioner *make(hd_error *e, const struct hd_setup *setup)
{
    static const hd_class kind = {"preconditioner", sizeof(struct hd_multigrid), destroy};
    struct hd_multigrid *m = hd_object_create(e, &kind);
    if (!m)
        return NULL;
    struct hd_settings settings = setup->settings;
    m->plan = (struct hd_multigrid_plan){
        .coarsening = hd_setting(settings, &keys[COARSENING]),
        .cycle = hd_setting(settings, &keys[CYCLE]),
        .precision = hd_setting(settings, &keys[PRECISION]),
        .sweeps = hd_setting(settings, &keys[SWEEPS]),
        .passes = hd_setting(settings, &keys[PASSES]),
        .levels = hd_setting(settings, &keys[LEVELS]),
        .coarsest = hd_setting(settings, &keys[COARSEST]),
        .block = hd_setting(settings, &keys[BLOCK]),
        .strength = hd_setting(settings, &keys[STRENGTH]),
        .strength_given = hd_setting_given(settings, keys[STRENGTH].name),
    };
    m->base.apply = apply;
    m->base.apply_and_dot = hd_multigrid_apply;
    m->base.refresh = refresh;
    refresh(e, &m->base, setup);
    if (!e->code)
        return &m->base;
    hd_release(m);
    return NULL;
}

const struct hd_preconditioner_kind hd_amg_kind = {.name = "amg",
                                                   .help = "a cycle of algebraic multigrid",
                                                   .keys = keys,
                                                   .reach = HD_ALL_RANKS,
                                                   .make = make};
