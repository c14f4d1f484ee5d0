/* The public calls that give multigrid its modes or its levels. */
#include "sparse/multigrid/hierarchy.h"
#include "sparse/solvers/solver.h"

static void destroy(void *object)
{
    struct hd_hierarchy_hints *hints = object;
    free(hints->vectors);
    for (size_t l = 0; l < hints->levels; l++) {
        hd_csr_free(&hints->level[l].prolongator);
        hd_csr_free(&hints->level[l].restrictor);
        hd_csr_free(&hints->level[l].matrix);
    }
}

static const hd_class hints_class = {"hierarchy", sizeof(struct hd_hierarchy_hints), destroy};

static void hand_over(hd_error *e, hd_solver *solver, struct hd_hierarchy_hints *hints)
{
    hd_solver_set_hints(e, solver, hints);
    hd_release(hints);
}

static bool all_finite(const void *values, size_t bytes)
{
    bool finite = true;
    for (size_t i = 0; i < bytes / sizeof(double); i++)
        finite &= isfinite(((const double *)values)[i]);
    return finite;
}

/* With zeros for vectors. */
static struct hd_hierarchy_hints *new_modes(hd_error *e, const hd_matrix *a, size_t block,
                                            size_t count)
{
    size_t rows = hd_matrix_rows(a);
    if (count > HD_MAX_MODES)
        hd_fail(e, HD_ERR_ARGUMENT, "a near null space has at most %d vectors, not %zu",
                HD_MAX_MODES, count);
    else if (!block || rows % block)
        hd_fail(e, HD_ERR_SHAPE, "the %zu rows do not form nodes of %zu unknowns", rows, block);
    struct hd_hierarchy_hints *hints = e->code ? NULL : hd_object_create(e, &hints_class);
    if (hints) {
        hints->block = block;
        hints->modes = count;
        hints->vectors = hd_allocate(e, rows * count, hd_type_size(hd_wide(hd_matrix_type(a))));
    }
    return hints;
}

static void read_mode(hd_error *e, const hd_matrix *a, const hd_vector *v, size_t index, void *all)
{
    hd_type type = hd_matrix_type(a), wide = hd_wide(type);
    size_t rows = hd_matrix_rows(a), bytes = rows * hd_type_size(wide);
    if (!hd_given(e, v, "near-null-space vector"))
        return;
    if (hd_vector_length(v) != rows)
        hd_fail(e, HD_ERR_SHAPE,
                "near-null-space vector %zu has %zu entries, but the matrix has %zu rows", index,
                hd_vector_length(v), rows);
    else if (hd_vector_type(v) != type)
        hd_fail(e, HD_ERR_TYPE, "near-null-space vector %zu is not of the matrix's type", index);
    void *own = hd_array_new(e, rows, hd_type_size(type)), *to = (char *)all + index * bytes;
    hd_vector_read(e, v, own);
    if (!e->code)
        hd_array_convert(to, wide, own, type, rows);
    if (!e->code && !all_finite(to, bytes))
        hd_fail(e, HD_ERR_NOT_FINITE, "near-null-space vector %zu is not finite", index);
    free(own);
}

void hd_solver_set_near_null_space(hd_error *e, hd_solver *solver, size_t block, size_t count,
                                   hd_vector *const *vectors)
{
    if (!hd_given(e, solver, "solver") || (count && !hd_given(e, vectors, "array of vectors")))
        return;
    struct hd_hierarchy_hints *hints = count ? new_modes(e, solver->a, block, count) : NULL;
    for (size_t v = 0; v < count && !e->code; v++)
        read_mode(e, solver->a, vectors[v], v, hints->vectors);
    hand_over(e, solver, hints);
}

static void set_rigid_motions(hd_error *e, hd_solver *solver, size_t dimensions,
                              const double *coordinates)
{
    size_t rows = hd_matrix_rows(solver->a), planes = dimensions == 2 ? 1 : 3;
    if (rows && !hd_given(e, coordinates, "array of coordinates"))
        return;
    hd_type type = hd_wide(hd_matrix_type(solver->a));
    if (dimensions != 2 && dimensions != 3) {
        hd_fail(e, HD_ERR_ARGUMENT, "rigid motions need 2 or 3 dimensions, not %zu", dimensions);
        return;
    }
    struct hd_hierarchy_hints *hints = new_modes(e, solver->a, dimensions, dimensions + planes);
    if (!e->code && !all_finite(coordinates, rows * sizeof(double)))
        hd_fail(e, HD_ERR_NOT_FINITE, "a coordinate is not finite");
    /* Turns are about a point near the first nodes, as a distant one makes them look like shifts.
     */
    double origin[3];
    for (size_t axis = 0; axis < dimensions; axis++)
        origin[axis] = hd_team_most(e, hd_matrix_team(solver->a),
                                    rows && !e->code ? coordinates[axis] : -INFINITY);
    for (size_t node = 0; node < rows && !e->code; node += dimensions) {
        for (size_t axis = 0; axis < dimensions; axis++)
            hd_value_put(type, hints->vectors, axis * rows + node + axis, 1);
        for (size_t u = 0; u < planes; u++) {
            size_t v = (u + 1) % dimensions, at = (dimensions + u) * rows + node;
            hd_value_put(type, hints->vectors, at + u, origin[v] - coordinates[node + v]);
            hd_value_put(type, hints->vectors, at + v, coordinates[node + u] - origin[u]);
        }
    }
    hand_over(e, solver, hints);
}

void hd_solver_set_rigid_motions(hd_error *e, hd_solver *solver, size_t dimensions,
                                 const double *coordinates)
{
    hd_team *team = solver ? hd_matrix_team(solver->a) : NULL;
    if (!hd_team_begin(e, team) || !hd_given(e, solver, "solver"))
        return;
    set_rigid_motions(e, solver, dimensions, coordinates);
    hd_team_leave(e, team);
}

/* Zeros for NULL. */
static struct hd_csr copy_part(hd_error *e, hd_type type, const hd_matrix *part, const char *name,
                               size_t index, size_t rows, size_t cols)
{
    if (!part || e->code)
        return (struct hd_csr){0};
    if (hd_matrix_rows(part) != rows || hd_matrix_cols(part) != cols)
        hd_fail(e, HD_ERR_SHAPE, "%s[%zu] is %zu x %zu, but must be %zu x %zu", name, index,
                hd_matrix_rows(part), hd_matrix_cols(part), rows, cols);
    else if (!rows || !cols)
        hd_fail(e, HD_ERR_SHAPE, "%s[%zu] is empty", name, index);
    else if (hd_matrix_type(part) != type)
        hd_fail(e, HD_ERR_TYPE, "%s[%zu] is not of the matrix's type", name, index);
    const struct hd_csr *csr = hd_matrix_csr(e, part, "a multigrid hierarchy");
    if (!e->code && !all_finite(csr->value, hd_csr_entries(csr) * hd_type_size(csr->type)))
        hd_fail(e, HD_ERR_NOT_FINITE, "%s[%zu] has an entry that is not finite", name, index);
    return e->code ? (struct hd_csr){0} : hd_csr_copy(e, csr);
}

void hd_solver_set_hierarchy(hd_error *e, hd_solver *solver, size_t count,
                             hd_matrix *const *prolongators, hd_matrix *const *restrictors,
                             hd_matrix *const *matrices)
{
    if (!hd_given(e, solver, "solver") ||
        (count && !hd_given(e, prolongators, "array of prolongators")))
        return;
    if (count && hd_matrix_team(solver->a)) {
        hd_fail(e, HD_ERR_UNSUPPORTED, "a given hierarchy is not available across ranks");
        return;
    }
    if (count >= HD_MAX_LEVELS) {
        hd_fail(e, HD_ERR_ARGUMENT, "a hierarchy has at most %d coarser levels, not %zu",
                HD_MAX_LEVELS - 1, count);
        return;
    }
    struct hd_hierarchy_hints *hints = count ? hd_object_create(e, &hints_class) : NULL;
    hd_type type = hd_matrix_type(solver->a);
    size_t fine = hd_matrix_rows(solver->a);
    for (size_t l = 0; l < count && hd_given(e, prolongators[l], "prolongator"); l++) {
        size_t coarse = hd_matrix_cols(prolongators[l]);
        struct hd_given_level *level = &hints->level[hints->levels++];
        level->prolongator = copy_part(e, type, prolongators[l], "prolongators", l, fine, coarse);
        if (restrictors)
            level->restrictor = copy_part(e, type, restrictors[l], "restrictors", l, coarse, fine);
        if (matrices)
            level->matrix = copy_part(e, type, matrices[l], "matrices", l, coarse, coarse);
        fine = coarse;
    }
    hand_over(e, solver, hints);
}
