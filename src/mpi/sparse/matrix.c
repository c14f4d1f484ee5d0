/* The public constructors: they give libheddle-sparse a team, and METIS. */
#include "mpi/sparse/team.h"

#include <heddle/mpi/sparse.h>

#if HD_METIS
#include <metis.h>

static void partition(hd_error *e, int32_t nodes, const int64_t *start, const int32_t *to,
                      int parts, int32_t *part)
{
    if (start[nodes] > IDX_MAX) {
        hd_fail(e, HD_ERR_UNSUPPORTED,
                "the matrix has %jd entries off its diagonal, and METIS takes at most %jd; use "
                "partition=rows",
                (intmax_t)start[nodes], (intmax_t)IDX_MAX);
        return;
    }
    idx_t *first = hd_allocate(e, nodes + 1, sizeof *first);
    idx_t *other = hd_allocate(e, start[nodes], sizeof *other);
    idx_t *chosen = hd_allocate(e, nodes, sizeof *chosen);
    if (!e->code) {
        for (int32_t i = 0; i < nodes; i++)
            first[i + 1] = (idx_t)start[i + 1];
        for (int64_t k = 0; k < start[nodes]; k++)
            other[k] = to[k];
        int status =
            METIS_PartGraphKway(&(idx_t){nodes}, &(idx_t){1}, first, other, NULL, NULL, NULL,
                                &(idx_t){parts}, NULL, NULL, NULL, &(idx_t){0}, chosen);
        if (status != METIS_OK)
            hd_fail(e, status == METIS_ERROR_MEMORY ? HD_ERR_MEMORY : HD_ERR_UNSUPPORTED,
                    "METIS %s; use partition=rows",
                    status == METIS_ERROR_MEMORY ? "ran out of memory" : "failed on this matrix");
    }
    for (int32_t i = 0; i < nodes && !e->code; i++)
        part[i] = (int32_t)chosen[i];
    free(first);
    free(other);
    free(chosen);
}
#else
static hd_partitioner *const partition = NULL;
#endif

hd_matrix *(hd_matrix_from_csr_mpi)(hd_error * e, MPI_Comm comm, hd_type type, size_t rows,
                                    const int64_t *row_start, const int64_t *column,
                                    const void *value)
{
    hd_team *team = hd_team_new(e, comm);
    hd_matrix *a =
        team ? hd_private_matrix_from_rows(e, team, type, rows, row_start, column, value) : NULL;
    hd_release(team);
    return a;
}

hd_matrix *hd_matrix_load_mpi(hd_error *e, MPI_Comm comm, const char *path, hd_type type,
                              const char *settings, hd_vector **b)
{
    if (b)
        *b = NULL;
    hd_team *team = hd_team_new(e, comm);
    hd_matrix *a =
        team ? hd_private_matrix_load(e, team, path, type, settings, partition, b) : NULL;
    hd_release(team);
    return a;
}
