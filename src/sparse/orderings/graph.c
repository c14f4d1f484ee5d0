/* A matrix's graph, lists of indices, and the orderings that take one greedy pass. */
#include "sparse/orderings/orderings.h"

int32_t *hd_indices_new(hd_error *e, size_t count, int32_t each)
{
    int32_t *indices = hd_array_new(e, count, sizeof *indices);
    for (size_t i = 0; indices && i < count; i++)
        indices[i] = each;
    return indices;
}

int32_t *hd_order_natural(hd_error *e, size_t count)
{
    int32_t *order = hd_array_new(e, count, sizeof *order);
    for (size_t i = 0; order && i < count; i++)
        order[i] = (int32_t)i;
    return order;
}

int32_t *hd_order_inverse(hd_error *e, size_t count, const int32_t *order)
{
    int32_t *inverse = hd_array_new(e, count, sizeof *inverse);
    for (size_t i = 0; inverse && i < count; i++)
        inverse[order[i]] = (int32_t)i;
    return inverse;
}

int32_t *hd_order_by_key(hd_error *e, size_t count, const int32_t *key, size_t keys)
{
    int32_t *next = hd_indices_new(e, keys + 1, 0), *order = hd_array_new(e, count, sizeof *order);
    if (order) {
        for (size_t i = 0; i < count; i++)
            next[key[i] + 1]++;
        for (size_t k = 0; k < keys; k++)
            next[k + 1] += next[k];
        for (size_t i = 0; i < count; i++)
            order[next[key[i]]++] = (int32_t)i;
    }
    free(next);
    return order;
}

void hd_graph_free(struct hd_graph *graph)
{
    free(graph->start);
    free(graph->to);
    *graph = (struct hd_graph){0};
}

/* Marks the entries whose mirror image is not stored, and counts each node's neighbours. */
static void count_edges(const struct hd_csr *a, bool *alone, int64_t *degree)
{
#pragma omp parallel for schedule(static, 1024) num_threads(hd_threads_for(hd_csr_entries(a)))
    for (size_t i = 0; i < a->rows; i++)
        for (int64_t k = a->start[i]; k < a->start[i + 1]; k++)
            alone[k] = hd_csr_locate(a, a->column[k], (int32_t)i) < 0;
    for (size_t i = 0; i < a->rows; i++)
        for (int64_t k = a->start[i]; k < a->start[i + 1]; k++) {
            degree[i] += (size_t)a->column[k] != i;
            if (alone[k])
                degree[a->column[k]]++;
        }
}

struct hd_graph hd_graph_of(hd_error *e, const struct hd_csr *a)
{
    struct hd_graph graph = {.nodes = (int32_t)a->rows};
    int64_t *next = hd_allocate(e, a->rows, sizeof *next);
    bool *alone = hd_array_new(e, hd_csr_entries(a), sizeof *alone);
    graph.start = hd_allocate(e, a->rows + 1, sizeof *graph.start);
    if (!e->code) {
        count_edges(a, alone, next);
        for (size_t i = 0; i < a->rows; i++) {
            graph.start[i + 1] = graph.start[i] + next[i];
            next[i] = graph.start[i];
        }
        graph.to = hd_array_new(e, graph.start[a->rows], sizeof *graph.to);
    }
    for (int32_t i = 0; graph.to && i < graph.nodes; i++)
        for (int64_t k = a->start[i]; k < a->start[i + 1]; k++) {
            if (a->column[k] != i)
                graph.to[next[i]++] = a->column[k];
            if (alone[k])
                graph.to[next[a->column[k]]++] = i;
        }
    free(next);
    free(alone);
    if (e->code)
        hd_graph_free(&graph);
    return graph;
}

struct hd_graph hd_graph_merge_pairs(hd_error *e, const struct hd_graph *graph,
                                     const int32_t *partner, int32_t *node)
{
    struct hd_graph merged = {0};
    if (e->code)
        return merged;
    for (int32_t i = 0; i < graph->nodes; i++)
        node[i] = partner[i] < i ? node[partner[i]] : merged.nodes++;
    merged.start = hd_allocate(e, (size_t)merged.nodes + 1, sizeof *merged.start);
    merged.to = hd_array_new(e, graph->start[graph->nodes], sizeof *merged.to);
    int32_t *listed_by = hd_indices_new(e, merged.nodes, -1);
    int64_t end = 0;
    for (int32_t first = 0; listed_by && first < graph->nodes; first++) {
        int32_t own = node[first], members[] = {first, partner[first]};
        if (partner[first] < first)
            continue;
        listed_by[own] = own;
        for (int which = 0; which < 2; which++)
            for (int64_t k = graph->start[members[which]]; k < graph->start[members[which] + 1];
                 k++)
                if (listed_by[node[graph->to[k]]] != own)
                    listed_by[merged.to[end++] = node[graph->to[k]]] = own;
        merged.start[own + 1] = end;
    }
    free(listed_by);
    return merged;
}

size_t hd_graph_colour(hd_error *e, const struct hd_graph *graph, int32_t *colour)
{
    int32_t *barred_for = hd_indices_new(e, graph->nodes, -1), colours = 0;
    for (int32_t i = 0; barred_for && i < graph->nodes; i++) {
        for (int64_t k = graph->start[i]; k < graph->start[i + 1]; k++)
            if (graph->to[k] < i)
                barred_for[colour[graph->to[k]]] = i;
        for (colour[i] = 0; barred_for[colour[i]] == i;)
            colour[i]++;
        colours += colour[i] == colours;
    }
    free(barred_for);
    return colours;
}

static int32_t *order_by_colour(hd_error *e, const struct hd_graph *graph)
{
    int32_t *colour = hd_array_new(e, graph->nodes, sizeof *colour);
    size_t colours = hd_graph_colour(e, graph, colour);
    int32_t *order = hd_order_by_key(e, graph->nodes, colour, colours);
    free(colour);
    return order;
}

static int32_t *order_by_degree(hd_error *e, const struct hd_graph *graph)
{
    int32_t *degree = hd_array_new(e, graph->nodes, sizeof *degree);
    for (int32_t i = 0; degree && i < graph->nodes; i++)
        degree[i] = hd_degree(graph, i);
    int32_t *order = hd_order_by_key(e, graph->nodes, degree, graph->nodes);
    free(degree);
    return order;
}

size_t hd_graph_independent_set(hd_error *e, const struct hd_graph *graph, bool *chosen)
{
    int32_t *order = order_by_degree(e, graph);
    size_t count = 0;
    for (int32_t at = 0; order && at < graph->nodes; at++) {
        int32_t i = order[at];
        if (!chosen[i])
            continue;
        count++;
        for (int64_t k = graph->start[i]; k < graph->start[i + 1]; k++)
            chosen[graph->to[k]] = false;
    }
    free(order);
    return count;
}

static int compare_degrees(const void *one, const void *other, void *graph)
{
    int32_t i = *(const int32_t *)one, j = *(const int32_t *)other;
    return hd_degree(graph, i) - hd_degree(graph, j) ?: i - j;
}

/* Lists the root's component level by level, and each node's children by degree if `sorted`.
 * `level` must be -1 throughout the component. Returns its size. */
static int32_t spread(const struct hd_graph *graph, int32_t root, bool sorted, int32_t *level,
                      int32_t *list)
{
    int32_t count = 1;
    list[0] = root;
    level[root] = 0;
    for (int32_t at = 0; at < count; at++) {
        int32_t i = list[at], first = count;
        for (int64_t k = graph->start[i]; k < graph->start[i + 1]; k++)
            if (level[graph->to[k]] < 0) {
                level[graph->to[k]] = level[i] + 1;
                list[count++] = graph->to[k];
            }
        if (sorted && count - first > 1)
            qsort_r(list + first, count - first, sizeof *list, compare_degrees, (void *)graph);
    }
    return count;
}

/* A node at one end of the component (George and Liu, 1979). Leaves `level` as it was. */
static int32_t find_end(const struct hd_graph *graph, int32_t root, int32_t *level, int32_t *list)
{
    for (int32_t tries = 0, reached = -1; tries < 4; tries++) {
        int32_t count = spread(graph, root, false, level, list), far = list[count - 1];
        int32_t depth = level[far];
        for (int32_t at = 0; at < count; at++) {
            if (level[list[at]] == depth && hd_degree(graph, list[at]) < hd_degree(graph, far))
                far = list[at];
            level[list[at]] = -1;
        }
        if (depth <= reached)
            break;
        reached = depth;
        root = far;
    }
    return root;
}

int32_t *hd_order_rcm(hd_error *e, const struct hd_graph *graph)
{
    int32_t n = graph->nodes, *level = hd_indices_new(e, n, -1);
    int32_t *order = hd_array_new(e, n, sizeof *order);
    for (int32_t i = 0, done = 0; order && i < n; i++)
        if (level[i] < 0)
            done +=
                spread(graph, find_end(graph, i, level, order + done), true, level, order + done);
    for (int32_t i = 0; order && i < n / 2; i++) {
        int32_t kept = order[i];
        order[i] = order[n - 1 - i];
        order[n - 1 - i] = kept;
    }
    free(level);
    return order;
}

int32_t *hd_order_csr(hd_error *e, const struct hd_csr *a, enum hd_ordering ordering)
{
    if (ordering == HD_NATURAL)
        return hd_order_natural(e, a->rows);
    struct hd_graph graph = hd_graph_of(e, a);
    int32_t *order;
    if (ordering == HD_RCM)
        order = hd_order_rcm(e, &graph);
    else if (ordering == HD_COLOUR)
        order = order_by_colour(e, &graph);
    else if (ordering == HD_DISSECTION)
        order = hd_order_dissection(e, &graph);
    else
        order = hd_order_minimum_degree(e, &graph, INFINITY);
    hd_graph_free(&graph);
    return order;
}
