/* The sparse direct solver, in the stages between which `auto` decides. Costs are rough nanoseconds
 * on a present-day CPU, worked out from sizes alone, so that no choice depends on a clock. */
#ifndef HD_SPARSE_DIRECT_DIRECT_H
#define HD_SPARSE_DIRECT_DIRECT_H

#include "sparse/preconditioners/recipe.h"

struct hd_analysis {
    struct hd_arrangement arrangement; /* matched and scaled, but not yet ordered */
    size_t rank;                       /* structural */
    struct hd_graph graph;             /* of the arranged matrix */
    bool paired;    /* the arrangement only exchanges pairs of columns, which stay together */
    int32_t *order; /* NULL until one is found */
    struct hd_fill fill;
    double affordable; /* entries in one triangle */
    bool dissected, may_dissect;
    double cost; /* of what remains to be done; without an order, the least that it can be */

    /* What factorising found */
    bool singular; /* to working precision */
    bool verified; /* the result solves a random system that has a solution */
};

double hd_analysis_cost(size_t rows, size_t entries);

/* Fails at once for a matrix too large for SuperLU, or in a build without it. */
struct hd_analysis hd_direct_analyse(hd_error *e, const struct hd_csr *a, size_t memory);

/* Looks for an order, which can take as long as its factors are large. So it gives up once their
 * cost must pass `worth`, and may be called again with more. Beyond the budget the cost is
 * infinite. */
void hd_analysis_order(hd_error *e, struct hd_analysis *analysis, const struct hd_csr *a,
                       double worth);

/* Tries the dearer ordering if that may pay, and fails if the factors would not fit. */
void hd_analysis_complete(hd_error *e, struct hd_analysis *analysis, size_t memory);
void hd_analysis_free(struct hd_analysis *analysis);

/* With refinement, the result also solves a singular system that has a solution. */
struct hd_preconditioner *hd_direct_factorise(hd_error *e, const struct hd_setup *setup,
                                              struct hd_analysis *analysis);

#endif
