/* How a rank numbers the indices that it uses, and gets the values at those that others own. */
#ifndef HD_SPARSE_RANKS_HALO_H
#define HD_SPARSE_RANKS_HALO_H

#include "sparse/ranks/team.h"

/* A window numbers a rank's own run and its ghosts, which are others' indices, from 0 and in their
 * global order. So sorted rows stay sorted from one window to another. */
struct hd_window {
    int64_t first;            /* the global number of the first own index */
    size_t lower, own, upper; /* ghosts before the run, its length, and ghosts after it */
    int64_t *ghost;
};

/* Takes over `others`, which may be in any order, repeat, and be own. */
struct hd_window hd_window_new(hd_error *e, int64_t first, size_t own, int64_t *others,
                               size_t count);
struct hd_window hd_window_copy(hd_error *e, const struct hd_window *w);
void hd_window_free(struct hd_window *w); /* leaves zeros */

static inline size_t hd_window_size(const struct hd_window *w)
{
    return w->lower + w->own + w->upper;
}

static inline bool hd_window_owns(const struct hd_window *w, int64_t global)
{
    return global >= w->first && (size_t)(global - w->first) < w->own;
}

static inline bool hd_window_is_ghost(const struct hd_window *w, size_t local)
{
    return local - w->lower >= w->own;
}

static inline int64_t hd_window_global(const struct hd_window *w, size_t local)
{
    if (!hd_window_is_ghost(w, local))
        return w->first + (int64_t)(local - w->lower);
    return w->ghost[local < w->lower ? local : local - w->own];
}

int32_t hd_window_find_ghost(const struct hd_window *w, int64_t global);

/* The index must be in the window. */
static inline int32_t hd_window_local(const struct hd_window *w, int64_t global)
{
    return hd_window_owns(w, global) ? (int32_t)(w->lower + (global - w->first))
                                     : hd_window_find_ghost(w, global);
}

/* Frees an array with an item for each own index, and returns one for the window, with zeros. */
void *hd_window_spread(hd_error *e, const struct hd_window *w, void *own, size_t size);

/* A stretch of the ghosts, or of the wanted indices, that concerns one other rank. */
struct hd_link {
    int peer;
    size_t first, count;
};

/* An object that never changes. Its calls are collective. */
struct hd_halo {
    hd_object_head head;
    hd_team *team;
    int64_t *runs;
    struct hd_window window;
    size_t source_count, target_count, wanted_count;
    struct hd_link *sources, *targets;
    int32_t *wanted; /* the own indices, from 0, that are the targets' ghosts */
    struct hd_message *messages;
};

/* Copies the runs. Takes over the window and leaves zeros, even on failure. */
struct hd_halo *hd_halo_new(hd_error *e, hd_team *team, const int64_t *runs,
                            struct hd_window *window);

static inline hd_team *hd_halo_team(const struct hd_halo *halo)
{
    return halo ? halo->team : NULL;
}

/* Begins to send items, one for each wanted index, to those for the ghosts; or back. Finish it
 * whatever happens. */
void hd_halo_start(hd_error *e, const struct hd_halo *halo, bool back, void *wanted, void *ghosts,
                   size_t size);
void hd_halo_finish(hd_error *e, const struct hd_halo *halo);

/* Gives the ghosts their owners' items, in an array for the window. The halo may be NULL. */
void hd_halo_fill(hd_error *e, const struct hd_halo *halo, void *items, size_t size);

#endif
