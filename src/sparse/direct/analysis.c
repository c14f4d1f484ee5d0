/* What comes before a sparse factorisation. Large entries go onto the diagonal, so that few pivots
 * leave it, and then a symmetric ordering's count of the fill holds.
 *
 * With a symmetric pattern, a free matching would have elimination march along the grid, which is
 * unstable. There it only pairs a weak diagonal with a partner, and the two are eliminated together
 * (Duff and Pralet, SIAM J. Matrix Anal. Appl. 27, 2005). */
#include "sparse/direct/direct.h"

enum { MOST_ROWS = 20000000, MOST_ENTRIES = 1000000000 };

#define DISSECTION_GAIN 2.5 /* in operations, on a large mesh */
#define ENTRY_COST 60.0     /* of one in a triangle of the factors */
#define WEAK_DIAGONAL 1e-4  /* a_ii a_jj as a share of a_ij a_ji */

double hd_analysis_cost(size_t rows, size_t entries)
{
    return 50 * (double)entries + 400 * (double)rows;
}

static double factorisation_cost(const struct hd_csr *a, struct hd_fill fill)
{
    return (hd_is_complex(a->type) ? 0.4 : 0.12) * fill.operations + ENTRY_COST * fill.entries +
           hd_analysis_cost(a->rows, hd_csr_entries(a)) / 2;
}

/* For a while SuperLU's copy of the factors and ours are both there. */
static double affordable_entries(const struct hd_csr *a, size_t memory)
{
    double size = (double)hd_type_size(a->type);
    double besides = (size + 8) * (double)hd_csr_entries(a) + 400 * (double)a->rows;
    return fmin(((double)memory - besides) / (4 * size + 14), MOST_ENTRIES);
}

void hd_analysis_free(struct hd_analysis *analysis)
{
    hd_arrangement_free(&analysis->arrangement);
    hd_graph_free(&analysis->graph);
    free(analysis->order);
    analysis->order = NULL;
}

enum symmetry { UNSYMMETRIC, IN_PATTERN, IN_MAGNITUDE };

static enum symmetry symmetry_of(const struct hd_csr *a)
{
    size_t off_diagonal = 0, mirrored = 0, alike = 0;
#pragma omp parallel for num_threads(hd_threads_for(hd_csr_entries(a)))                            \
    reduction(+ : off_diagonal, mirrored, alike)
    for (size_t i = 0; i < a->rows; i++)
        for (int64_t k = a->start[i]; k < a->start[i + 1]; k++) {
            double size = hd_csr_magnitude(a, k);
            if ((size_t)a->column[k] == i || size == 0)
                continue;
            double mirror = hd_csr_magnitude_at(a, a->column[k], (int32_t)i);
            off_diagonal++;
            mirrored += mirror > 0;
            alike += mirror < 2 * size && size < 2 * mirror;
        }
    if (alike == off_diagonal)
        return IN_MAGNITUDE;
    return (double)mirrored >= 0.9 * (double)off_diagonal ? IN_PATTERN : UNSYMMETRIC;
}

static bool needs_pairing(const struct hd_csr *a, int32_t i, int32_t j)
{
    double across = hd_csr_magnitude_at(a, i, j), back = hd_csr_magnitude_at(a, j, i);
    return hd_csr_magnitude_at(a, i, i) / across * (hd_csr_magnitude_at(a, j, j) / back) <
           WEAK_DIAGONAL;
}

/* Cuts the matching's cycles into pairs, for zeros beside nonzeros first, and else walking along
 * each cycle. Returns how many zeros that leaves on the diagonal. */
static size_t pair_up(const struct hd_csr *a, const int32_t *matched, int32_t *partner, bool *seen)
{
    int32_t n = (int32_t)a->rows;
    size_t zeros = 0;
    for (int32_t i = 0; i < n; i++)
        if (hd_csr_magnitude_at(a, i, i) == 0 &&
            hd_csr_magnitude_at(a, matched[i], matched[i]) > 0 && needs_pairing(a, i, matched[i]))
            partner[partner[i] = matched[i]] = i;
    for (int32_t first = 0; first < n; first++)
        for (int32_t i = first, j; !seen[i]; i = j) {
            seen[i] = true;
            j = matched[i];
            if (partner[i] == i && partner[j] == j && needs_pairing(a, i, j))
                partner[partner[i] = j] = i;
        }
    for (int32_t i = 0; i < n; i++)
        zeros += hd_csr_magnitude_at(a, i, partner[i]) == 0;
    return zeros;
}

static void arrange(hd_error *e, const struct hd_csr *a, struct hd_analysis *analysis)
{
    size_t n = a->rows, moved = 0;
    struct hd_arrangement *matched = &analysis->arrangement;
    *matched = hd_arrangement_matched(e, a, false, &analysis->rank);
    for (size_t i = 0; i < n && !e->code; i++)
        moved += (size_t)matched->column[i] != i;
    enum symmetry symmetry = moved && analysis->rank == n ? symmetry_of(a) : UNSYMMETRIC;
    if (symmetry == UNSYMMETRIC)
        return;
    struct hd_arrangement pairs =
        symmetry == IN_PATTERN ? hd_arrangement_balanced(e, a) : hd_arrangement_new(e, n);
    bool *seen = hd_allocate(e, n, sizeof *seen);
    analysis->paired = seen && pair_up(a, matched->column, pairs.column, seen) <= n / 20;
    free(seen);
    for (size_t i = 0; i < n && analysis->paired && symmetry == IN_MAGNITUDE; i++)
        pairs.left[i] = pairs.right[i] = sqrt(matched->left[i]) * sqrt(matched->right[i]);
    hd_arrangement_free(analysis->paired ? matched : &pairs);
    if (analysis->paired)
        *matched = pairs;
}

static int32_t *order_graph(hd_error *e, const struct hd_graph *graph, bool dissect, double most)
{
    return dissect ? hd_order_dissection(e, graph) : hd_order_minimum_degree(e, graph, most);
}

/* Orders each pair as one node. */
static int32_t *find_order(hd_error *e, const struct hd_analysis *analysis, bool dissect,
                           double most)
{
    if (!analysis->paired)
        return order_graph(e, &analysis->graph, dissect, most);
    int32_t n = analysis->graph.nodes, *node = hd_array_new(e, n, sizeof *node), *order = NULL;
    struct hd_graph merged =
        hd_graph_merge_pairs(e, &analysis->graph, analysis->arrangement.column, node);
    int32_t *short_order = order_graph(e, &merged, dissect, most / 2);
    int32_t *position = short_order ? hd_order_inverse(e, merged.nodes, short_order) : NULL;
    for (int32_t i = 0; position && i < n; i++)
        node[i] = position[node[i]];
    if (position)
        order = hd_order_by_key(e, n, node, merged.nodes);
    hd_graph_free(&merged);
    free(node);
    free(short_order);
    free(position);
    return order;
}

struct hd_analysis hd_direct_analyse(hd_error *e, const struct hd_csr *a, size_t memory)
{
    struct hd_analysis analysis = {.cost = INFINITY};
    if (!HD_SUPERLU)
        hd_fail(e, HD_ERR_UNSUPPORTED,
                "this build of Heddle leaves out SuperLU (HEDDLE_SUPERLU=OFF), "
                "so it has no sparse direct solver; method=lu solves small systems");
    if (!e->code && (a->rows > MOST_ROWS || hd_csr_entries(a) > MOST_ENTRIES))
        hd_fail(e, HD_ERR_UNSUPPORTED,
                "SuperLU has 32-bit indices and takes at most %d rows and %d "
                "entries, but this matrix has %zu and %zu",
                MOST_ROWS, MOST_ENTRIES, a->rows, hd_csr_entries(a));
    if (e->code || (analysis.affordable = affordable_entries(a, memory)) < 0)
        return analysis;
    arrange(e, a, &analysis);
    struct hd_csr arranged =
        hd_csr_select(e, a, a->rows, NULL, a->rows, analysis.arrangement.column);
    analysis.graph = hd_graph_of(e, &arranged);
    hd_csr_free(&arranged);
    analysis.cost = 0;
    return analysis;
}

void hd_analysis_order(hd_error *e, struct hd_analysis *analysis, const struct hd_csr *a,
                       double worth)
{
    if (e->code || analysis->order || analysis->cost >= worth)
        return;
    /* Twice as many, since dissection may yet halve them. */
    double most = fmin(analysis->affordable, worth / ENTRY_COST);
    analysis->order = find_order(e, analysis, false, 2 * most);
    if (!analysis->order) {
        analysis->cost = most < analysis->affordable ? worth : INFINITY;
        return;
    }
    struct hd_fill fill = analysis->fill =
        hd_order_count_fill(e, &analysis->graph, analysis->order);
    struct hd_fill hoped = {fill.entries / sqrt(DISSECTION_GAIN),
                            fill.operations / DISSECTION_GAIN};
    double as_it_is = fill.entries <= analysis->affordable ? factorisation_cost(a, fill) : INFINITY;
    double dissected =
        4 * hd_analysis_cost(a->rows, hd_csr_entries(a)) + factorisation_cost(a, hoped);
    analysis->may_dissect = dissected < as_it_is;
    analysis->cost = fmin(as_it_is, dissected);
}

void hd_analysis_complete(hd_error *e, struct hd_analysis *analysis, size_t memory)
{
    if (analysis->may_dissect) {
        int32_t *order = find_order(e, analysis, true, INFINITY);
        struct hd_fill fill = hd_order_count_fill(e, &analysis->graph, order);
        analysis->may_dissect = false;
        analysis->dissected = !e->code && fill.operations < analysis->fill.operations;
        if (analysis->dissected) {
            memcpy(analysis->order, order, analysis->graph.nodes * sizeof *order);
            analysis->fill = fill;
        }
        free(order);
    }
    if (e->code || (analysis->order && analysis->fill.entries <= analysis->affordable))
        return;
    bool by_budget = analysis->affordable < MOST_ENTRIES;
    hd_fail(e, by_budget ? HD_ERR_MEMORY : HD_ERR_UNSUPPORTED, "the factors");
    if (analysis->order)
        hd_error_append(e, ", of about %.3g entries,", 2 * analysis->fill.entries);
    if (by_budget)
        hd_error_append(e, " would not fit the budget (memory=) of %.4g MiB",
                        (double)memory / 0x1p20);
    else
        hd_error_append(e, " would be too large for SuperLU's 32-bit indices");
}
