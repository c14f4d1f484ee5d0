/* Multigrid's levels: setup.c builds them, and cycle.c runs them. */
#ifndef HD_SPARSE_MULTIGRID_HIERARCHY_H
#define HD_SPARSE_MULTIGRID_HIERARCHY_H

#include "sparse/multigrid/coarsening.h"
#include "sparse/preconditioners/preconditioner.h"

enum { HD_MAX_LEVELS = 32, HD_MAX_SWEEPS = 8, HD_MAX_MODES = 64 };

struct hd_given_level {
    struct hd_csr prolongator, restrictor, matrix; /* the last two may be zeros */
};

/* An object that never changes. It has modes or levels. */
struct hd_hierarchy_hints {
    hd_object_head head;
    size_t block, modes;
    void *vectors; /* one after another, of the wide type */
    size_t levels;
    struct hd_given_level level[HD_MAX_LEVELS - 1];
};

/* These follow the order of the settings' choices. */
enum hd_coarsening {
    HD_SUITABLE,
    HD_SMOOTHED,
    HD_PLAIN,
    HD_PAIRWISE,
    HD_CLASSICAL,
    HD_GIVEN,
    HD_GATHERED /* the same nodes, on fewer ranks */
};
enum hd_cycle_shape { HD_SUITABLE_CYCLE, HD_V_CYCLE, HD_W_CYCLE, HD_K_CYCLE };
enum hd_precision { HD_MIXED, HD_FULL, HD_SINGLE };

/* The settings. A count of 0 leaves the choice to set-up. */
struct hd_multigrid_plan {
    enum hd_coarsening coarsening;
    enum hd_cycle_shape cycle;
    enum hd_precision precision;
    unsigned sweeps, passes, levels;
    size_t coarsest, block;
    double strength;
    bool strength_given;
};

/* What new values leave as it is. */
struct hd_analysis {
    enum hd_coarsening coarsening;
    struct hd_groups groups;
};

struct hd_level {
    size_t rows;           /* of this rank */
    size_t entries, ranks; /* on all, and how many have any rows */
    hd_matrix *a;
    hd_matrix *inverse;                  /* in place of all the rest, on a small last level */
    hd_matrix *prolongator, *restrictor; /* from and to the next level, if there is one */
    hd_vector *divisor;                  /* hd_smoother_diagonal's, times the first step */
    double boost;                        /* of the next level's correction */
    bool twice;                          /* each visit runs two cycles */
    hd_vector *b, *x;                    /* of each visit, below the top */
    hd_vector *spare, *second, *image[2];
};

struct hd_multigrid {
    struct hd_preconditioner base;
    struct hd_multigrid_plan plan;
    struct hd_analysis analysis[HD_MAX_LEVELS];
    int32_t *order;                /* hd_local_order's, in which the top level is; or NULL */
    hd_matrix *ordered, *restored; /* permute a vector to that order, and back */
    bool hermitian;
    double step[HD_MAX_SWEEPS]; /* of the smoother, relative to the first */
    size_t count;
    struct hd_level level[HD_MAX_LEVELS];
    hd_scalars *scalars;
    hd_vector *scaled; /* in the matrix's type, where the levels have a narrower one */
};

/* Builds the levels in place of any old ones, with as much of the analysis as still holds. */
void hd_multigrid_build(hd_error *e, struct hd_multigrid *m, const struct hd_setup *setup);
void hd_multigrid_clear(struct hd_multigrid *m); /* all but the analysis and the order */

/* Sets the smoother's steps, and returns the first. */
double hd_multigrid_choose_steps(struct hd_multigrid *m);

/* Makes what a cycle works in, once the levels are there. Returns its bytes. */
size_t hd_multigrid_equip(hd_error *e, struct hd_multigrid *m, const hd_matrix *a, hd_type type);

/* A preconditioner's apply_and_dot; the slot may be 0. */
void hd_multigrid_apply(hd_error *e, struct hd_preconditioner *self, const hd_vector *r,
                        hd_vector *z, hd_scalars *s, unsigned slot);

#endif
