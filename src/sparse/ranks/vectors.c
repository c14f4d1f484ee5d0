/* Between a whole vector on rank 0, in the user's numbering, and its parts on all ranks. */
#include "sparse/matrix/objects.h"

#include <inttypes.h>

/* Rank 0 gets all ranks' items, one for each row. */
static void *collect(hd_error *e, const hd_matrix *a, const void *own, size_t size)
{
    hd_team *team = hd_matrix_team(a);
    int64_t *counts = hd_team_counts(e, team);
    if (counts)
        counts[0] = (int64_t)a->rows;
    void *all = hd_team_post(e, team, own, size, counts);
    free(counts);
    return all;
}

/* On rank 0, rearranges all items from the matrix's order to the user's, or back. */
static void reorder(hd_error *e, const hd_matrix *a, char **items, size_t size, bool to_users)
{
    if (!a->split.numbers)
        return;
    size_t count = hd_matrix_team(a)->rank ? 0 : hd_matrix_global_rows(a);
    int64_t *numbers = collect(e, a, a->split.numbers, sizeof *numbers);
    char *other = hd_array_new(e, count, size);
    for (size_t i = 0; other && i < count; i++)
        memcpy(other + (to_users ? (size_t)numbers[i] : i) * size,
               *items + (to_users ? i : (size_t)numbers[i]) * size, size);
    free(numbers);
    free(*items);
    *items = other;
}

static char *read_checked(hd_error *e, const hd_matrix *a, const hd_vector *v, int64_t length,
                          const char *whose)
{
    if (!hd_given(e, v, "vector"))
        return NULL;
    if (v->type != a->type)
        hd_fail(e, HD_ERR_TYPE, "the matrix holds %s, but the vector holds %s",
                hd_type_name(a->type), hd_type_name(v->type));
    if (v->length != (size_t)length)
        hd_fail(e, HD_ERR_SHAPE, "%s has %" PRId64 " rows, but the vector has %zu entries", whose,
                length, v->length);
    char *items = hd_array_new(e, v->length, hd_type_size(v->type));
    hd_vector_read(e, v, items);
    return items;
}

static char *scatter(hd_error *e, const hd_matrix *a, const hd_vector *whole)
{
    hd_team *team = hd_matrix_team(a);
    size_t size = hd_type_size(a->type);
    char *all = hd_team_rank(team)
                    ? NULL
                    : read_checked(e, a, whole, hd_matrix_global_rows(a), "the matrix");
    if (!team)
        return all;
    reorder(e, a, &all, size, false);
    int64_t *counts = hd_team_counts(e, team);
    for (int p = 0; counts && !team->rank && p < team->size; p++)
        counts[p] = a->split.halo->runs[p + 1] - a->split.halo->runs[p];
    char *own = hd_team_post(e, team, all, size, counts);
    free(counts);
    free(all);
    return own;
}

static char *gather(hd_error *e, const hd_matrix *a, const hd_vector *part)
{
    char *own = read_checked(e, a, part, (int64_t)a->rows, "this rank");
    if (!hd_matrix_team(a))
        return own;
    char *all = collect(e, a, own, hd_type_size(a->type));
    free(own);
    reorder(e, a, &all, hd_type_size(a->type), true);
    return all;
}

static hd_vector *convey(hd_error *e, const hd_matrix *a, const hd_vector *v, bool to_whole)
{
    hd_team *team = hd_matrix_team(a);
    if (!hd_team_begin(e, team) || !hd_given(e, a, "matrix"))
        return NULL;
    char *items = to_whole ? gather(e, a, v) : scatter(e, a, v);
    hd_vector *result = NULL;
    if (!to_whole || !hd_team_rank(team))
        result =
            hd_vector_new(e, a->type, to_whole ? (size_t)hd_matrix_global_rows(a) : a->rows, items);
    free(items);
    hd_team_leave(e, team);
    return hd_unless_failed(e, result);
}

hd_vector *hd_vector_from_whole(hd_error *e, const hd_matrix *a, const hd_vector *whole)
{
    return convey(e, a, whole, false);
}

hd_vector *hd_vector_from_parts(hd_error *e, const hd_matrix *a, const hd_vector *part)
{
    return convey(e, a, part, true);
}
