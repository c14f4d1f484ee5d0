/* Systems with several unknowns to a node, and their near-null-space vectors. */
#include "sparse/multigrid/coarsening.h"

enum { SAMPLES = 200 };

/* Within a group, a mode that differs from the others' span by less than this adds no column. */
static const double independence = 1e-10;

struct columns {
    const int32_t *at, *end;
};

static struct columns columns_within(const struct hd_csr *a, size_t row, size_t first, size_t count)
{
    return (struct columns){a->column + hd_csr_seek(a, row, (int64_t)first),
                            a->column + hd_csr_seek(a, row, (int64_t)(first + count))};
}

/* How many nodes one row reaches; or 0, unless the other reaches the same. */
static size_t shared_nodes(struct columns one, struct columns other, size_t first, size_t block)
{
    size_t nodes = 0;
    for (; one.at < one.end && other.at < other.end; nodes++) {
        size_t node = (*one.at - first) / block;
        if ((*other.at - first) / block != node)
            return 0;
        while (one.at < one.end && (*one.at - first) / block == node)
            one.at++;
        while (other.at < other.end && (*other.at - first) / block == node)
            other.at++;
    }
    return one.at == one.end && other.at == other.end ? nodes : 0;
}

size_t hd_find_block(const struct hd_csr *a, size_t first, size_t rows)
{
    for (size_t block = HD_LARGEST_FOUND_BLOCK; block > 1; block--) {
        size_t alike = 0, seen = 0;
        for (size_t n = 0; n < SAMPLES && rows % block == 0 && rows; n++) {
            size_t row = first + hd_scramble(n) % (rows / block) * block, same = 1;
            struct columns leading = columns_within(a, row, first, rows);
            size_t length = leading.end - leading.at;
            if (length <= block)
                continue; /* a fixed node */
            for (size_t i = 1; i < block; i++) {
                size_t nodes =
                    shared_nodes(leading, columns_within(a, row + i, first, rows), first, block);
                same +=
                    nodes && 4 * length > 5 * nodes; /* it couples unknowns of different kinds */
            }
            alike += same == block;
            seen++;
        }
        if (4 * alike > 3 * seen)
            return block;
    }
    return 1;
}

struct hd_modes hd_modes_new(hd_error *e, hd_type type, size_t rows, size_t block, size_t count,
                             const void *vectors, const int32_t *order)
{
    if (block == 1 && !count)
        return (struct hd_modes){0};
    struct hd_modes modes = {.count = count ?: block, .nodes = rows / block};
    modes.first_row = hd_array_new(e, modes.nodes + 1, sizeof(int32_t));
    modes.value = hd_array_new(e, rows * modes.count, hd_type_size(type));
    if (e->code)
        return modes;
    for (size_t node = 0; node <= modes.nodes; node++)
        modes.first_row[node] = (int32_t)(node * block);
    for (size_t i = 0; i < rows; i++)
        for (size_t v = 0, given = order ? (size_t)order[i] : i; v < modes.count; v++)
            hd_value_put(type, modes.value, i * modes.count + v,
                         count ? hd_value_at(type, vectors, v * rows + given) : i % block == v);
    return modes;
}

void hd_modes_free(struct hd_modes *modes)
{
    free(modes->first_row);
    free(modes->value);
    *modes = (struct hd_modes){0};
}

struct condensing {
    const struct hd_csr *a;
    const int32_t *first_row, *node;
    const double *scale;
};

/* The Frobenius norms of the blocks of the scaled matrix, negative off the diagonal. */
static void condense(const void *condensing, size_t node, struct hd_row *row)
{
    const struct condensing *job = condensing;
    const struct hd_csr *a = job->a;
    double *sum = row->sum;
    for (int32_t i = job->first_row[node]; i < job->first_row[node + 1]; i++)
        for (int64_t k = a->start[i]; k < a->start[i + 1]; k++) {
            int32_t j = a->column[k];
            double size = hd_value_size(a->type, a->value, k) * job->scale[i] * job->scale[j];
            sum[hd_row_touch(row, job->node[j])] += size * size;
        }
    for (size_t k = 0; k < row->length; k++)
        sum[row->list[k]] = sqrt(sum[row->list[k]]) * ((size_t)row->list[k] == node ? 1 : -1);
}

struct hd_csr hd_node_matrix(hd_error *e, const struct hd_csr *a, const void *divisor,
                             const struct hd_modes *modes)
{
    int32_t *node = hd_array_new(e, a->rows, sizeof *node);
    double *scale = hd_array_new(e, a->rows, sizeof *scale);
    for (size_t n = 0; n < modes->nodes && !e->code; n++)
        for (int32_t i = modes->first_row[n]; i < modes->first_row[n + 1]; i++) {
            node[i] = (int32_t)n;
            scale[i] = sqrt(hd_value_size(a->type, divisor, i));
        }
    struct condensing job = {a, modes->first_row, node, scale};
    struct hd_csr nodes =
        hd_rows_build(e, HD_F64, modes->nodes, modes->nodes, hd_csr_entries(a), condense, &job);
    free(node);
    free(scale);
    return nodes;
}

#define HD_TEMPLATE "sparse/multigrid/modes_typed.h"
#include "sparse/each_field.h"

static struct hd_csr constant_tentative(hd_error *e, hd_type type, const struct hd_groups *groups)
{
    struct hd_csr p = hd_csr_new(e, type, groups->nodes, groups->count, groups->nodes);
    for (size_t i = 0, k = 0; i < p.rows; i++) {
        if (groups->of[i] >= 0) {
            p.column[k] = groups->of[i];
            hd_value_put(type, p.value, k++, 1);
        }
        p.start[i + 1] = (int64_t)k;
    }
    return p;
}

/* The groups of the rows, from those of the nodes. */
static struct hd_groups group_rows(hd_error *e, size_t rows, const struct hd_groups *groups,
                                   const struct hd_modes *modes)
{
    struct hd_groups result = {rows, groups->count, hd_array_new(e, rows, sizeof(int32_t))};
    for (size_t node = 0; node < modes->nodes && !e->code; node++)
        for (int32_t i = modes->first_row[node]; i < modes->first_row[node + 1]; i++)
            result.of[i] = groups->of[node];
    return result;
}

/* Each group has as many columns as its modes have dimensions, and is a node of the next level. */
static struct hd_csr gather_columns(hd_error *e, hd_type type, const struct hd_groups *rows,
                                    const struct hd_modes *fine, struct hd_modes *coarse)
{
    size_t count = fine->count, size = hd_type_size(type);
    int32_t *first = coarse->first_row;
    for (size_t g = 0; g < rows->count; g++) {
        char *factors = coarse->value;
        memmove(factors + first[g] * count * size, factors + g * count * count * size,
                first[g + 1] * count * size);
        first[g + 1] += first[g];
    }
    struct hd_csr p = hd_csr_new(e, type, rows->nodes, first[rows->count], rows->nodes * count);
    for (size_t i = 0, k = 0; i < p.rows; i++) {
        int32_t g = rows->of[i];
        for (int32_t v = 0; g >= 0 && v < first[g + 1] - first[g]; v++) {
            hd_number value = hd_value_at(type, fine->value, i * count + v);
            p.column[k] = first[g] + v;
            hd_value_put(type, p.value, k, value);
            k += value != 0;
        }
        p.start[i + 1] = (int64_t)k;
    }
    return p;
}

struct hd_csr hd_tentative(hd_error *e, const struct hd_csr *a, const struct hd_groups *groups,
                           struct hd_modes *modes)
{
    size_t count = modes->count, size = hd_type_size(a->type);
    if (!count)
        return constant_tentative(e, a->type, groups);
    struct hd_groups rows = group_rows(e, a->rows, groups, modes);
    struct hd_members members = hd_members_new(e, &rows);
    struct hd_modes coarse = {count, groups->count, hd_allocate(e, groups->count, sizeof(int32_t)),
                              hd_allocate(e, groups->count * count * count, size)};
    struct hd_csr p = {0};
    if (!e->code) {
#pragma omp parallel for num_threads(hd_threads_for(a->rows * count * count))
        for (size_t g = 0; g < groups->count; g++)
            coarse.first_row[g + 1] = HD_BY_FIELD(a->type, orthonormalise)(
                modes, members.node + members.start[g], members.start[g + 1] - members.start[g],
                (char *)coarse.value + g * count * count * size);
        p = gather_columns(e, a->type, &rows, modes, &coarse);
    }
    free(rows.of);
    hd_members_free(&members);
    hd_modes_free(modes);
    *modes = coarse;
    return p;
}
