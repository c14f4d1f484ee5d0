/* Times the product and a step of conjugate gradients on NVIDIA's OpenCL, beside cuSPARSE and
 * cuBLAS on the same GPU. Products are checked against a plain loop, and iterates against the
 * host's.
 *
 *     gpu-sparse [MATRIX]      by default all of them */
#include "peer.h"
#include "problems.h"
#include "timing.h"

enum { ROUNDS = 5, REPEATS = 40 };

/* Heddle, and then the peer's forms, and those again as graphs. */
enum { PRODUCT_WAYS = 1 + PEER_FORMS, STEP_WAYS = 1 + 2 * PEER_FORMS };

static const struct problem {
    const char *name;
    size_t side;
    int points; /* 0 for uneven rows */
    bool random;
} problems[] = {{"7-point", 256, 7, false},   {"7-point-random", 256, 7, true},
                {"27-point", 200, 27, false}, {"27-point-random", 200, 27, true},
                {"power-law", 161, 0, true},  {"small", 32, 7, false}};

struct trial {
    struct hd_csr csr;
    double *x, *expected, *got;
    hd_queue *queue;
    hd_matrix *a;
    hd_vector *in, *out;
    struct cg cg;
    struct peer *peer;
};

static enum peer_form form_of(int way)
{
    return (way - 1) % PEER_FORMS;
}

static double time_products(hd_error *e, struct trial *t, int way)
{
    double start = now();
    for (int i = 0; !way && i < REPEATS; i++)
        hd_matrix_apply(e, t->a, t->in, t->out);
    if (way)
        peer_multiply(t->peer, form_of(way), REPEATS);
    else
        hd_queue_finish(e, t->queue);
    return now() - start;
}

static double time_steps(hd_error *e, struct trial *t, int way)
{
    if (way)
        peer_start(t->peer);
    else
        cg_start(e, &t->cg, t->a, t->x);
    double start = now();
    for (int i = 0; !way && i < REPEATS; i++)
        cg_step(e, &t->cg, t->a);
    if (way)
        peer_step(t->peer, form_of(way), way > PEER_FORMS, REPEATS);
    else
        hd_queue_finish(e, t->queue);
    return now() - start;
}

static void expect_iterate(hd_error *e, struct trial *t)
{
    struct cg cg = {0};
    hd_matrix *a = hd_matrix_pack(e, NULL, HD_F64, &t->csr, 0);
    cg_start(e, &cg, a, t->x);
    for (int i = 0; i < REPEATS; i++)
        cg_step(e, &cg, a);
    hd_vector_read(e, cg.x, t->expected);
    cg_free(&cg);
    hd_release(a);
}

/* The first round builds kernels and is checked; the others are timed. */
static void compare(hd_error *e, struct trial *t, const char *name, bool steps)
{
    int ways = steps ? STEP_WAYS : PRODUCT_WAYS;
    double seconds[STEP_WAYS][1 + ROUNDS];
    for (int round = 0; round <= ROUNDS; round++)
        for (int way = 0; way < ways; way++) {
            seconds[way][round] = INFINITY;
            if (e->code || (way && !peer_has(t->peer, form_of(way))))
                continue;
            if (way && !round)
                peer_start(t->peer); /* wipes the last form's result */
            seconds[way][round] = (steps ? time_steps : time_products)(e, t, way);
            if (round)
                continue;
            if (way)
                peer_read(t->peer, t->got);
            else
                hd_vector_read(e, steps ? t->cg.x : t->out, t->got);
            check_equal(e, way ? "the peer's result" : name, t->csr.rows, t->got, t->expected,
                        steps ? 1e-9 : 1e-12);
        }
    if (e->code)
        return;
    double times[STEP_WAYS], best = INFINITY;
    for (int way = 0; way < ways; way++) {
        times[way] = 1e6 * median(seconds[way] + 1, ROUNDS) / REPEATS;
        best = way ? fmin(best, times[way]) : best;
    }
    printf("%-16s %-8s %-5s %5.2fx", name, steps ? "CG step" : "product", hd_matrix_format(e, t->a),
           best / times[0]);
    for (int way = 0; way < ways; way++)
        printf(isinf(times[way]) ? "         " : " %8.1f", times[way]);
    printf("\n");
    fflush(stdout);
}

static void measure(hd_error *e, hd_context *gpu, const struct problem *p)
{
    struct trial t = {p->points ? grid_matrix(e, p->side, p->points, p->random)
                                : power_law_matrix(e, p->side * p->side * p->side),
                      .queue = hd_context_queue(gpu)};
    size_t rows = t.csr.rows;
    t.x = random_vector(e, rows);
    t.expected = random_vector(e, rows);
    t.got = random_vector(e, rows);
    t.a = hd_matrix_pack(e, gpu, HD_F64, &t.csr, 0);
    t.in = hd_vector_make(e, gpu, HD_F64, rows, t.x);
    t.out = hd_vector_like(e, t.in);
    if (!e->code) {
        t.peer = peer_new(rows, t.csr.start, t.csr.column, t.csr.value, t.x);
        plain_product(&t.csr, t.x, t.expected);
        compare(e, &t, p->name, false);
        if (p->points) {
            expect_iterate(e, &t);
            compare(e, &t, p->name, true);
        }
        peer_free(t.peer);
    }
    cg_free(&t.cg);
    hd_release(t.a);
    hd_release(t.in);
    hd_release(t.out);
    hd_csr_free(&t.csr);
    free(t.x);
    free(t.expected);
    free(t.got);
}

int main(int argc, char **argv)
{
    hd_error e = {0};
    size_t first = 0, end = HD_COUNT(problems);
    while (argc > 1 && first < end && strcmp(problems[first].name, argv[1]) != 0)
        first++;
    if (first == end) {
        hd_fail(&e, 1, "usage: gpu-sparse [MATRIX], where the matrices are");
        for (size_t i = 0; i < end; i++)
            hd_error_append(&e, " %s", problems[i].name);
    }
    end = argc > 1 ? first + 1 : end;
    hd_context *gpu = hd_open(&e, "nvidia");
    hd_vector *keeps_programs = hd_vector_new_on(&e, gpu, HD_F64, 1, NULL);
    if (!e.code)
        printf("Microseconds on %s.\n%-31s %6s %8s %8s %8s %8s  and those as graphs\n",
               hd_device_name(hd_context_device(gpu, 0)), "", "gain", "Heddle", "CSR 1", "CSR 2",
               "SELL");
    for (size_t i = first; i < end && !e.code; i++)
        measure(&e, gpu, &problems[i]);
    hd_release(keeps_programs);
    hd_release(gpu);
    if (e.code)
        fprintf(stderr, "%s\n", e.message);
    return e.code != 0;
}
