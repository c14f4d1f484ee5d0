/* heddle-solve is one process. */
#include "cli/solve/solve.h"

void hd_solve_start(struct hd_solve_job *job)
{
    job->ranks = 1;
}

size_t hd_solve_sum(size_t value)
{
    return value;
}

hd_matrix *hd_solve_read(hd_error *e, const struct hd_solve_job *job, hd_vector **b)
{
    return hd_matrix_load(e, job->matrix, HD_AS_STORED, b);
}

hd_matrix *hd_solve_generate(hd_error *e, const struct hd_solve_job *job,
                             const struct hd_solve_stencil *s)
{
    (void)job;
    size_t grid[] = {s->side, s->side, s->side};
    return hd_matrix_from_stencil(e, s->type, s->dimensions, grid, s->points, s->offset,
                                  (const void *)s->weight);
}
