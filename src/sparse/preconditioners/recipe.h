/* A preconditioner as a list of steps, each of them one operation of a back end. Set-up writes the
 * list on the host, and it then runs wholly where the matrix is. */
#ifndef HD_SPARSE_PRECONDITIONERS_RECIPE_H
#define HD_SPARSE_PRECONDITIONERS_RECIPE_H

#include "sparse/orderings/orderings.h"
#include "sparse/preconditioners/preconditioner.h"
#include "sparse/sweep.h"

struct hd_recipe {
    struct hd_preconditioner base;
    hd_context *place;
    hd_type type;
    struct hd_step *steps;
    size_t step_count;
    void **held;
    size_t held_count;
};

/* In a step, these stand for the two vectors that `apply` is given. */
extern hd_vector *const hd_input, *const hd_output;

struct hd_recipe *hd_recipe_new(hd_error *e, const struct hd_setup *setup);

/* Returns it, or releases it and returns NULL if `e` is set. */
struct hd_preconditioner *hd_recipe_finish(hd_error *e, struct hd_recipe *recipe);

__attribute__((format(printf, 3, 4))) void hd_recipe_describe(hd_error *e, struct hd_recipe *recipe,
                                                              const char *format, ...);

/* Parts, which the recipe holds. The calls take over and free their arrays. */
hd_vector *hd_recipe_vector(hd_error *e, struct hd_recipe *recipe, size_t length, void *values);
hd_matrix *hd_recipe_matrix(hd_error *e, struct hd_recipe *recipe, struct hd_csr *csr);
const hd_matrix *hd_recipe_retain(hd_error *e, struct hd_recipe *recipe, const hd_matrix *a);

/* Steps */

void hd_recipe_product(hd_error *e, struct hd_recipe *recipe, const hd_matrix *a,
                       struct hd_product product);
void hd_recipe_weigh(hd_error *e, struct hd_recipe *recipe, hd_vector *y, const hd_vector *d,
                     const hd_vector *x);

/* y = A x, for a matrix that it takes over. */
void hd_recipe_multiply(hd_error *e, struct hd_recipe *recipe, hd_vector *y, struct hd_csr *a,
                        const hd_vector *x);

/* Solves with a strict triangle and the inverse of a diagonal, or NULL for 1. It takes both over.
 */
void hd_recipe_sweep(hd_error *e, struct hd_recipe *recipe, hd_vector *x, struct hd_csr *triangle,
                     void *weight, enum hd_direction direction, const hd_vector *b);

/* Applies what `make` gives for `a`, which it takes over. The rest comes from `setup`. */
void hd_recipe_nest(hd_error *e, struct hd_recipe *recipe, hd_vector *z, hd_maker *make,
                    struct hd_setup setup, struct hd_csr *a, const hd_vector *r);

/* The same with the preconditioner that inner.preconditioner= names, or else with `usual`. */
void hd_recipe_nest_inner(hd_error *e, struct hd_recipe *recipe, hd_vector *z, const char *usual,
                          const struct hd_setup *outer, struct hd_csr *a, const hd_vector *r);

/* Takes the input into a rearranged matrix's rows, and takes its unknowns back to the output. */
hd_vector *hd_recipe_gather(hd_error *e, struct hd_recipe *recipe, size_t n,
                            const struct hd_arrangement *arrangement);
void hd_recipe_scatter(hd_error *e, struct hd_recipe *recipe, size_t n,
                       const struct hd_arrangement *arrangement, const hd_vector *x);

/* Row i has one entry: scale[picked[i]], or 1, in column picked[i]. */
struct hd_csr hd_csr_picking(hd_error *e, hd_type type, size_t rows, size_t cols,
                             const int32_t *picked, const double *scale);

/* Two strict triangles, each with the inverse of its diagonal, or NULL where that is 1. */
struct hd_factors {
    struct hd_csr lower, upper;
    void *lower_weight, *upper_weight;
};

/* The whole recipe for the factors, which it takes over, of the matrix so arranged (or NULL). */
struct hd_recipe *hd_recipe_from_factors(hd_error *e, const struct hd_setup *setup,
                                         struct hd_factors *factors,
                                         const struct hd_arrangement *arrangement);

#endif
