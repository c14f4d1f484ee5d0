/* heddle-solve: what was asked, and what came of it. */
#ifndef HD_CLI_SOLVE_SOLVE_H
#define HD_CLI_SOLVE_SOLVE_H

#include <heddle/sparse.h>

struct hd_solve_job {
    const char *matrix, *rhs, *start, *output, *plot, *device, *partition;
    char *settings;
    bool single, json;

    int rank, ranks;
    hd_context *context; /* NULL for the host */
    hd_matrix *a;
    hd_vector *b, *x;
    const char *rhs_origin;
    size_t rows, cols, nonzeros; /* on all ranks */
    double read_seconds;

    hd_solver *solver;
    hd_error failure;
};

/* What alone.c and ranks.c each supply, for heddle-solve and for heddle-solve-mpi. All ranks make
 * these calls, and rank 0 alone has the files of vectors and prints. */

/* Sets the rank and their number. Once any rank exits, the others do at their next hd_solve_sum. So
 * one must come between anything that may exit and a collective call. */
void hd_solve_start(struct hd_solve_job *job);
size_t hd_solve_sum(size_t value);
hd_matrix *hd_solve_read(hd_error *e, const struct hd_solve_job *job, hd_vector **b);

/* Constant weights on a grid with equal sides, as for hd_matrix_from_stencil. The points ascend. */
struct hd_solve_stencil {
    hd_type type;
    unsigned dimensions;
    size_t side, points;
    int32_t offset[7 * 3];
    double weight[7 * 2];
};
hd_matrix *hd_solve_generate(hd_error *e, const struct hd_solve_job *job,
                             const struct hd_solve_stencil *s);

/* Makes a, b and x, or ends the command. */
void hd_solve_load(struct hd_solve_job *job);

void hd_solve_print_json(const struct hd_solve_job *job);
void hd_solve_print_text(const struct hd_solve_job *job);

/* An SVG of the convergence and of the matrix's pattern. */
void hd_solve_draw(const struct hd_solve_job *job, FILE *out);

#endif
