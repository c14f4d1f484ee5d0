#include "sparse/ranks/halo.h"

static int ascending(const void *one, const void *other)
{
    int64_t a = *(const int64_t *)one, b = *(const int64_t *)other;
    return (a > b) - (a < b);
}

struct hd_window hd_window_new(hd_error *e, int64_t first, size_t own, int64_t *others,
                               size_t count)
{
    struct hd_window w = {.first = first, .own = own, .ghost = others};
    size_t foreign = 0, kept = 0;
    for (size_t k = 0; k < count && !e->code; k++)
        if (!hd_window_owns(&w, others[k]))
            others[foreign++] = others[k];
    if (foreign)
        qsort(others, foreign, sizeof *others, ascending);
    for (size_t k = 0; k < foreign; k++)
        if (!kept || others[k] != others[kept - 1]) {
            others[kept++] = others[k];
            ++*(others[k] < first ? &w.lower : &w.upper);
        }
    if (own > INT32_MAX || hd_window_size(&w) > INT32_MAX)
        hd_fail(e, HD_ERR_SHAPE,
                "a rank may have at most %d rows together with the columns that they reach on "
                "others, and this has %zu; use more ranks",
                INT32_MAX, hd_window_size(&w));
    struct hd_window fitted = hd_window_copy(e, &w);
    free(others);
    return fitted;
}

struct hd_window hd_window_copy(hd_error *e, const struct hd_window *w)
{
    struct hd_window copy = *w;
    if (!(copy.ghost = hd_array_new(e, w->lower + w->upper, sizeof *w->ghost)))
        return (struct hd_window){0};
    hd_array_copy(copy.ghost, w->ghost, (w->lower + w->upper) * sizeof *w->ghost);
    return copy;
}

void hd_window_free(struct hd_window *w)
{
    free(w->ghost);
    *w = (struct hd_window){0};
}

int32_t hd_window_find_ghost(const struct hd_window *w, int64_t global)
{
    size_t at = 0;
    for (size_t count = w->lower + w->upper; count > 1; count -= count / 2)
        at += w->ghost[at + count / 2] <= global ? count / 2 : 0;
    return (int32_t)(at < w->lower ? at : at + w->own);
}

void *hd_window_spread(hd_error *e, const struct hd_window *w, void *own, size_t size)
{
    char *all = e->code ? NULL : hd_allocate(e, hd_window_size(w), size);
    if (all)
        hd_array_copy(all + w->lower * size, own, w->own * size);
    free(own);
    return all;
}

static void destroy(void *object)
{
    struct hd_halo *halo = object;
    hd_release(halo->team);
    hd_window_free(&halo->window);
    free(halo->runs);
    free(halo->sources);
    free(halo->targets);
    free(halo->wanted);
    free(halo->messages);
}

static struct hd_link *list_links(hd_error *e, int ranks, const int64_t *counts, size_t *count)
{
    size_t used = 0;
    for (int p = 0; p < ranks && !e->code; p++)
        used += counts[p] > 0;
    struct hd_link *links = hd_array_new(e, used, sizeof *links);
    for (size_t p = 0, first = 0; links && p < (size_t)ranks; first += counts[p++])
        if (counts[p])
            links[(*count)++] = (struct hd_link){(int)p, first, counts[p]};
    return links;
}

/* Tells the owners of the ghosts what is wanted of them. */
static void introduce(hd_error *e, struct hd_halo *halo)
{
    hd_team *team = halo->team;
    const struct hd_window *w = &halo->window;
    int64_t *counts = hd_team_counts(e, team);
    for (size_t k = 0; k < w->lower + w->upper && !e->code; k++)
        counts[hd_runs_owner(team, halo->runs, w->ghost[k])]++;
    halo->sources = list_links(e, team->size, counts, &halo->source_count);
    int64_t *asked = hd_team_post(e, team, w->ghost, sizeof *asked, counts);
    halo->targets = list_links(e, team->size, counts, &halo->target_count);
    halo->wanted_count = e->code ? 0 : counts[team->size];
    halo->wanted = hd_array_new(e, halo->wanted_count, sizeof *halo->wanted);
    halo->messages =
        hd_array_new(e, halo->source_count + halo->target_count, sizeof *halo->messages);
    for (size_t k = 0; k < halo->wanted_count && !e->code; k++)
        halo->wanted[k] = (int32_t)(asked[k] - w->first);
    free(asked);
    free(counts);
}

struct hd_halo *hd_halo_new(hd_error *e, hd_team *team, const int64_t *runs,
                            struct hd_window *window)
{
    static const hd_class kind = {"halo", sizeof(struct hd_halo), destroy};
    struct hd_halo *halo = e->code ? NULL : hd_object_create(e, &kind);
    if (!halo) {
        hd_window_free(window);
        return NULL;
    }
    halo->team = hd_retain(team);
    halo->window = *window;
    *window = (struct hd_window){0};
    if ((halo->runs = hd_team_counts(e, team))) {
        memcpy(halo->runs, runs, (team->size + 1) * sizeof *runs);
        introduce(e, halo);
    }
    if (!e->code)
        return halo;
    hd_release(halo);
    return NULL;
}

static void address(struct hd_message *messages, size_t count, const struct hd_link *links,
                    char *items, size_t size)
{
    for (size_t i = 0; i < count; i++)
        messages[i] = (struct hd_message){links[i].peer, items + links[i].first * size,
                                          links[i].count * size};
}

void hd_halo_start(hd_error *e, const struct hd_halo *halo, bool back, void *wanted, void *ghosts,
                   size_t size)
{
    hd_team *team = halo->team;
    size_t sources = halo->source_count, targets = halo->target_count;
    struct hd_message *from = halo->messages, *to = from + sources;
    if (!e->code) {
        address(from, sources, halo->sources, ghosts, size);
        address(to, targets, halo->targets, wanted, size);
    }
    if (back)
        team->calls->start_exchange(e, team, sources, from, targets, to);
    else
        team->calls->start_exchange(e, team, targets, to, sources, from);
}

void hd_halo_finish(hd_error *e, const struct hd_halo *halo)
{
    halo->team->calls->finish_exchange(e, halo->team);
}

void hd_halo_fill(hd_error *e, const struct hd_halo *halo, void *items, size_t size)
{
    if (!halo || e->code)
        return;
    const struct hd_window *w = &halo->window;
    char *all = items, *own = all + w->lower * size;
    char *wanted = hd_array_new(e, halo->wanted_count, size);
    char *ghosts = hd_array_new(e, w->lower + w->upper, size);
    for (size_t k = 0; k < halo->wanted_count && !e->code; k++)
        memcpy(wanted + k * size, own + halo->wanted[k] * size, size);
    hd_halo_start(e, halo, false, wanted, ghosts, size);
    hd_halo_finish(e, halo);
    if (!e->code) {
        memcpy(all, ghosts, w->lower * size);
        memcpy(own + w->own * size, ghosts + w->lower * size, w->upper * size);
    }
    free(wanted);
    free(ghosts);
}
