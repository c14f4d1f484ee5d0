/* The size of a factorisation, from its elimination tree and in time close to linear in the matrix
 * (Gilbert, Ng and Peyton, SIAM J. Matrix Anal. Appl. 15, 1994). Nodes go by their positions. */
#include "sparse/orderings/orderings.h"

/* A column's parent is its first entry below the diagonal; that of a root is n. */
static int32_t *find_parents(hd_error *e, const struct hd_graph *graph, const int32_t *order)
{
    int32_t n = graph->nodes, *position = hd_order_inverse(e, n, order);
    int32_t *shortcut = hd_indices_new(e, n, n), *parent = hd_indices_new(e, n, n);
    for (int32_t i = 0; parent && i < n; i++)
        for (int64_t k = graph->start[order[i]]; k < graph->start[order[i] + 1]; k++)
            for (int32_t j = position[graph->to[k]], above; j < i; j = above) {
                above = shortcut[j];
                shortcut[j] = i;
                if (above == n)
                    parent[j] = i;
            }
    free(position);
    free(shortcut);
    return parent;
}

/* Makes each subtree a run of positions that ends with its root. Children keep their order. */
static void put_in_postorder(hd_error *e, int32_t n, int32_t *parent, int32_t *order)
{
    int32_t *size = hd_indices_new(e, (size_t)n + 1, 1), *end = hd_indices_new(e, (size_t)n + 1, n);
    int32_t *moved = hd_indices_new(e, (size_t)n + 1, n);
    if (!e->code) {
        for (int32_t i = 0; i < n; i++)
            size[parent[i]] += size[i];
        for (int32_t i = n - 1; i >= 0; i--) {
            end[i] = moved[i] = end[parent[i]] - 1;
            end[parent[i]] -= size[i];
        }
        for (int32_t i = 0; i < n; i++) {
            size[moved[i]] = order[i];
            end[moved[i]] = moved[parent[i]];
        }
        memcpy(order, size, n * sizeof *order);
        memcpy(parent, end, n * sizeof *parent);
    }
    free(size);
    free(end);
    free(moved);
}

static int32_t find_unfinished(int32_t *above, int32_t i)
{
    while (above[i] != i)
        i = above[i] = above[above[i]];
    return i;
}

/* Row i's entries are the tree's paths from i's earlier neighbours up to i. So each neighbour adds
 * one to all its ancestors, less those that it shares with the neighbour before. */
static struct hd_fill count(hd_error *e, const struct hd_graph *graph, const int32_t *order,
                            const int32_t *parent)
{
    int32_t n = graph->nodes, *position = hd_order_inverse(e, n, order);
    int32_t *above = hd_order_natural(e, (size_t)n + 1), *latest = hd_indices_new(e, n, -1);
    int64_t *below = hd_allocate(e, (size_t)n + 1, sizeof *below);
    struct hd_fill fill = {0};
    for (int32_t j = 0; !e->code && j < n; j++) {
        for (int64_t k = graph->start[order[j]]; k < graph->start[order[j] + 1]; k++) {
            int32_t i = position[graph->to[k]];
            if (i > j) {
                below[j]++;
                below[latest[i] < 0 ? i : find_unfinished(above, latest[i])]--;
                latest[i] = j;
            }
        }
        above[j] = parent[j];
        below[parent[j]] += below[j];
        fill.entries += (double)below[j];
        fill.operations += 2 * (double)below[j] * (double)below[j];
    }
    free(position);
    free(above);
    free(latest);
    free(below);
    return fill;
}

struct hd_fill hd_order_count_fill(hd_error *e, const struct hd_graph *graph, int32_t *order)
{
    int32_t *parent = find_parents(e, graph, order);
    put_in_postorder(e, graph->nodes, parent, order);
    struct hd_fill fill = count(e, graph, order, parent);
    free(parent);
    return fill;
}
