#include "sparse/ranks/partition.h"

#include "sparse/multigrid/coarsening.h"
#include "sparse/orderings/orderings.h"

enum {
    ALL_BLOCKS = 60, /* the least common multiple of the sizes up to HD_LARGEST_FOUND_BLOCK */
    LEAST_NODES = 16 /* for each rank; with fewer, METIS leaves parts empty and prints complaints */
};

int64_t *hd_runs_even(hd_error *e, const hd_team *team, int64_t rows)
{
    int64_t *runs = hd_team_counts(e, team), unit = ALL_BLOCKS;
    while (unit > 1 && (rows % unit || ALL_BLOCKS % unit || rows / unit < 4 * (int64_t)team->size))
        unit--;
    for (int p = 1; runs && p <= team->size; p++)
        runs[p] = rows / unit * p / team->size * unit;
    return runs;
}

/* The first unknown of a node stands for it. */
static struct hd_graph graph_of_nodes(hd_error *e, const struct hd_csr *a, size_t block)
{
    if (block == 1)
        return hd_graph_of(e, a);
    size_t nodes = a->rows / block;
    int32_t *first = hd_array_new(e, nodes, sizeof *first);
    for (size_t node = 0; first && node < nodes; node++)
        first[node] = (int32_t)(node * block);
    struct hd_csr condensed = hd_csr_select(e, a, nodes, first, nodes, first);
    struct hd_graph graph = hd_graph_of(e, &condensed);
    hd_csr_free(&condensed);
    free(first);
    return graph;
}

int32_t *hd_partition(hd_error *e, const struct hd_csr *a, hd_partitioner *metis, int ranks,
                      int64_t *counts)
{
    if (e->code)
        return NULL;
    size_t block = hd_find_block(a, 0, a->rows), nodes = a->rows / block;
    struct hd_graph graph = graph_of_nodes(e, a, block);
    bool cuts = metis && !e->code && nodes >= LEAST_NODES * (size_t)ranks && graph.start[nodes];
    /* Within a part too, neighbours should be near each other. */
    int32_t *near =
        cuts && !hd_is_scattered(a) ? hd_order_natural(e, nodes) : hd_order_rcm(e, &graph);
    int32_t *part = hd_array_new(e, nodes, sizeof *part);
    if (cuts && !e->code) {
        metis(e, graph.nodes, graph.start, graph.to, ranks, part);
        hd_indices_reorder(e, &part, nodes, near);
    }
    hd_graph_free(&graph);
    for (size_t at = 0; at < nodes && !e->code; at++) {
        part[at] = cuts ? part[at] : (int32_t)(at * ranks / nodes);
        counts[part[at]] += (int64_t)block;
    }
    int32_t *by_part = hd_order_by_key(e, nodes, part, ranks);
    int32_t *order = hd_array_new(e, a->rows, sizeof *order);
    for (size_t i = 0; order && i < a->rows; i++)
        order[i] = (int32_t)(near[by_part[i / block]] * block + i % block);
    free(near);
    free(part);
    free(by_part);
    return order;
}
