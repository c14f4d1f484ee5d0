/* The parts of method=auto: what it sees in a matrix, and the ladder of solvers that this suggests.
 */
#ifndef HD_SPARSE_SOLVERS_AUTO_H
#define HD_SPARSE_SOLVERS_AUTO_H

#include "sparse/solvers/solver.h"

struct hd_traits {
    const struct hd_csr *csr; /* this rank's rows; NULL for a matrix-free operator */
    size_t rows, entries;     /* these and the rest are of all ranks */
    bool hermitian, triangular;
    bool definite; /* as far as the diagonal and its neighbours show */

    /* Counts of rows that are not empty */
    size_t positive, negative, zero; /* by their diagonal's real part, or its being 0 */
    size_t weak;                     /* the rest adds up to much more than the diagonal */
    size_t mixed;                    /* much of the rest has the diagonal's sign */

    double worst_ratio; /* of the rest of a row to its diagonal */
};

/* One pass over the entries, and a sample of them for symmetry. */
struct hd_traits hd_inspect(hd_error *e, const hd_matrix *a);

/* How many rows lie equally far from the first, on average: about the size of a separator. */
double hd_breadth(const struct hd_csr *a);

/* Like a discretised diffusion or flow, for which multigrid is hard to beat. */
bool hd_is_diffusive(const struct hd_traits *traits);

struct hd_rung {
    const char *method, *preconditioner, *words;
    const char *reason;
    double setup; /* its rough cost, in products with the matrix */
};

enum { HD_MOST_RUNGS = 12 };

/* The iterative solvers, likeliest first. Returns their number. */
size_t hd_build_ladder(const hd_solver *solver, const struct hd_traits *traits,
                       struct hd_rung *rungs);

#endif
