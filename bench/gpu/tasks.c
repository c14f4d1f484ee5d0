/* Times the task runtime on a discrete device: a chain of small kernels, streaming through less
 * memory than the data needs, and a graph with work for both the CPU and the device. The result of
 * each is checked.
 *
 *     gpu-tasks [DEVICE [chain|stream|crowded|mixed]]      by default gpu, and all four */
#include <heddle/heddle.h>
#include <math.h>
#include <string.h>

#include "timing.h"

enum { SAMPLES = 5 };

static const char source[] =
    "kernel void step_on(global uint *x, uint t) { *x = *x * 1664525 + t; }\n"
    "kernel void add_one(global uint *x) { x[get_global_id(0)]++; }\n"
    "kernel void count_odd(const global uint *x, global uint *odd)\n"
    "{ if (x[get_global_id(0)] % 2) atomic_inc(odd); }\n"
    "kernel void wide(global uint *x, uint steps)\n"
    "{\n"
    "    uint own = x[get_global_id(0)];\n"
    "    for (uint i = 0; i < steps; i++) own = own * 1664525 + (own >> 9);\n"
    "    x[get_global_id(0)] = own;\n"
    "}\n"
    "kernel void serial(global uint *x, uint steps)\n"
    "{\n"
    "    uint own = x[0], at = 0;\n"
    "    for (uint i = 0; i < steps; i++) own = own * 1664525 + x[at = own >> 20];\n"
    "    x[at] = own;\n"
    "}\n";

static const char *device_name;

static hd_runtime *start(hd_error *e, const char *more)
{
    char settings[1024];
    snprintf(settings, sizeof settings, "devices=%s:discrete models=off %s %s", device_name, more,
             getenv("TASK_SETTINGS") ?: "");
    return hd_runtime_new(e, settings);
}

static hd_codelet *codelet_of(hd_error *e, hd_runtime *runtime, const char *name)
{
    hd_codelet *codelet = hd_codelet_new(e, runtime, name);
    hd_codelet_set_kernel(e, codelet, source, name, NULL);
    return codelet;
}

static hd_context *context_of(const hd_runtime *runtime)
{
    return hd_runtime_context(runtime, hd_runtime_cpu_count(runtime));
}

static void expect(hd_error *e, bool right, const char *what)
{
    if (!right)
        hd_fail(e, 1, "%s is wrong", what);
}

/* A chain */

static void chain(hd_error *e)
{
    enum { TASKS = 20000 };
    hd_runtime *runtime = start(e, "");
    hd_codelet *step = codelet_of(e, runtime, "step_on");
    uint32_t value = 1, expected = 1;
    hd_data *x = hd_data_variable(e, runtime, HD_U32, &value);
    double seconds[1 + SAMPLES];
    for (int sample = 0; sample <= SAMPLES; sample++) {
        double begin = now();
        for (int t = 0; t < TASKS; t++)
            hd_submit(e, step, HD_UPDATE(x), t, HD_RANGE(1));
        hd_wait(e, runtime);
        seconds[sample] = now() - begin;
        for (uint32_t t = 0; t < TASKS; t++)
            expected = expected * 1664525 + t;
    }
    expect(e, value == expected, "the chain's result");
    if (!e->code)
        printf("A task in a chain on %s: %.2f us\n",
               hd_device_name(hd_context_device(context_of(runtime), 0)),
               1e6 * median(seconds + 1, SAMPLES) / TASKS);
    hd_release(x);
    hd_release(step);
    hd_release(runtime);
}

/* Streaming */

enum { TILE = 4 << 20, TILES = 128, PASSES = 3, ODD_GAP = 1 << 16 };
static const size_t ELEMENTS = (size_t)TILE * TILES;

/* Bytes a second inward, by plain copies from pinned memory; with `both`, as many go outward. */
static double pinned_rate(hd_error *e, hd_context *context, uint32_t *pinned, bool both)
{
    enum { PART = 8 * TILE, PARTS = TILES / 8 };
    hd_queue *in = hd_queue_new(e, context, NULL, NULL),
             *out = hd_queue_new(e, context, NULL, NULL);
    hd_buffer *to = hd_buffer_new(e, context, HD_U32, PART, NULL);
    hd_buffer *from = hd_buffer_new(e, context, HD_U32, PART, NULL);
    double seconds[SAMPLES];
    for (int sample = 0; sample < SAMPLES; sample++) {
        double begin = now();
        for (size_t i = 0; i < PARTS; i++) {
            hd_memory_copy(e, in, to, pinned + i * PART, HD_EVENT(NULL));
            if (both)
                hd_memory_copy(e, out, pinned + (i + PARTS / 2) % PARTS * PART, from,
                               HD_EVENT(NULL));
        }
        hd_queue_finish(e, in);
        hd_queue_finish(e, out);
        seconds[sample] = now() - begin;
    }
    hd_release(in);
    hd_release(out);
    hd_release(to);
    hd_release(from);
    return (double)(ELEMENTS * sizeof *pinned) / median(seconds, SAMPLES);
}

/* Bytes a second inward, through tasks that read each tile or update it. Priorities keep the
 * passes apart, or the runtime would do all of them while it has a tile. */
static double task_rate(hd_error *e, hd_runtime *runtime, uint32_t *host, bool pinned, bool updates)
{
    hd_codelet *codelet = codelet_of(e, runtime, updates ? "add_one" : "count_odd");
    hd_data *tiles[TILES], *counts[TILES];
    uint32_t odd[TILES] = {0}, rounds = (1 + SAMPLES) * PASSES;
    for (size_t i = 0; i < ELEMENTS && !e->code; i++)
        host[i] = 2 * (uint32_t)i + (i % ODD_GAP == 0);
    for (size_t t = 0; t < TILES; t++) {
        tiles[t] = hd_data_vector(e, runtime, HD_U32, TILE, e->code ? NULL : host + t * TILE);
        counts[t] = hd_data_variable(e, runtime, HD_U32, &odd[t]);
        if (pinned)
            hd_data_set_pinned(e, tiles[t]);
    }
    double rates[1 + SAMPLES];
    for (int sample = 0; sample <= SAMPLES; sample++) {
        double begin = now(), before = (double)hd_runtime_counter(e, runtime, "bytes_to_devices");
        for (size_t i = 0; i < (size_t)PASSES * TILES; i++)
            if (updates)
                hd_submit(e, codelet, HD_UPDATE(tiles[i % TILES]), HD_RANGE(TILE),
                          HD_PRIORITY(-(int)(i / TILES)));
            else
                hd_submit(e, codelet, HD_READ(tiles[i % TILES]), HD_UPDATE(counts[i % TILES]),
                          HD_RANGE(TILE), HD_PRIORITY(-(int)(i / TILES)));
        hd_wait(e, runtime);
        rates[sample] =
            ((double)hd_runtime_counter(e, runtime, "bytes_to_devices") - before) / (now() - begin);
    }
    for (size_t i = 0; i < ELEMENTS && !e->code; i++)
        expect(e, host[i] == 2 * (uint32_t)i + (i % ODD_GAP == 0) + updates * rounds, "a tile");
    for (size_t t = 0; t < TILES; t++) {
        expect(e, odd[t] == !updates * rounds * (TILE / ODD_GAP), "a count");
        hd_release(tiles[t]);
        hd_release(counts[t]);
    }
    hd_wait(e, runtime);
    hd_release(codelet);
    return median(rates + 1, SAMPLES);
}

static uint32_t *new_array(hd_error *e, size_t count)
{
    uint32_t *array = calloc(count, sizeof *array);
    if (!array)
        hd_fail(e, 1, "out of memory");
    return array;
}

static void stream(hd_error *e)
{
    hd_runtime *runtime = start(e, "device_memory=512M");
    hd_staging *staging = hd_staging_new(e, context_of(runtime), HD_U32, ELEMENTS);
    uint32_t *memory[] = {new_array(e, ELEMENTS), hd_staging_data(staging)};
    for (int updates = 0; updates < 2 && !e->code; updates++) {
        double plain = pinned_rate(e, context_of(runtime), memory[1], updates);
        for (int pinned = 2; pinned--;) {
            double rate = task_rate(e, runtime, memory[pinned], pinned, updates);
            if (!e->code)
                printf("Tasks that %s %s memory: %.1f GB/s, %.0f%% of plain pinned copies' %.1f\n",
                       updates ? "update" : "read", pinned ? "pinned" : "ordinary", 1e-9 * rate,
                       100 * rate / plain, 1e-9 * plain);
        }
    }
    free(memory[0]);
    hd_release(staging);
    hd_release(runtime);
}

/* The runtime is not told that other buffers leave it less room than the data needs. */
static void crowded(hd_error *e)
{
    enum { BLOCK = 256 << 20, MOST_BLOCKS = 4096, FREED = 2 };
    hd_runtime *runtime = start(e, "");
    hd_context *context = context_of(runtime);
    hd_device *device = hd_context_device(context, 0);
    if (e->code || hd_device_number(e, device, CL_DEVICE_HOST_UNIFIED_MEMORY)) {
        hd_release(runtime);
        return;
    }
    hd_buffer *blocks[MOST_BLOCKS];
    size_t count = 0, all = hd_device_number(e, device, CL_DEVICE_GLOBAL_MEM_SIZE) / BLOCK;
    for (hd_error full = {0}; !full.code && count < all && count < MOST_BLOCKS; count++) {
        blocks[count] = hd_buffer_from_flags(&full, context, HD_U8, BLOCK, CL_MEM_READ_WRITE, NULL);
        hd_memory_fill(&full, hd_context_queue(context), blocks[count], 0);
    }
    for (int i = 0; i <= FREED && count; i++)
        hd_release(blocks[--count]);
    uint32_t *host = new_array(e, ELEMENTS);
    task_rate(e, runtime, host, false, true);
    if (!e->code)
        printf("Beside %zu MiB of other buffers: right, with at most %llu MiB and %llu evictions\n",
               count * (BLOCK >> 20),
               (unsigned long long)hd_runtime_counter(e, runtime, "peak_device_bytes") >> 20,
               (unsigned long long)hd_runtime_counter(e, runtime, "evictions"));
    while (count)
        hd_release(blocks[--count]);
    free(host);
    hd_release(runtime);
}

/* A mixed graph: in each chain, wide tasks alternate with serial ones. */

enum { CHAINS = 60, LINKS = 6, WIDTH = 1 << 16, WIDE_STEPS = 16384, SERIAL_STEPS = 600000 };
enum { WIDE = 1, SERIAL = 2, ON_CPU = 1, ON_DEVICE = 2, BOTH = 3 };

__attribute__((target_clones("avx512f", "avx2", "default"))) static void stir(uint32_t *x)
{
    enum { RUN = 256 };
    for (uint32_t *run = x; run < x + WIDTH; run += RUN)
        for (int step = 0; step < WIDE_STEPS; step++)
            for (int i = 0; i < RUN; i++)
                run[i] = run[i] * 1664525 + (run[i] >> 9);
}

static void wide(hd_error *e, const hd_task *task)
{
    stir(hd_task_view(e, task, 0).data);
}

static void serial(hd_error *e, const hd_task *task)
{
    uint32_t *x = hd_task_view(e, task, 0).data, own = x[0], at = 0;
    for (int i = 0; i < SERIAL_STEPS; i++)
        own = own * 1664525 + x[at = own >> 20];
    x[at] = own;
}

/* The seconds of a run that has these kinds of task in these places, after one that lets the
 * runtime learn their times. `x` gets the result. */
static double run_graph(hd_error *e, int kinds, int places, int links, int samples, uint32_t *x)
{
    hd_runtime *runtime = start(e, "");
    hd_codelet *codelets[] = {hd_codelet_new(e, runtime, "wide"),
                              hd_codelet_new(e, runtime, "serial")};
    for (int k = 0; k < 2; k++) {
        if (places & ON_CPU)
            hd_codelet_set_function(e, codelets[k], k ? serial : wide);
        if (places & ON_DEVICE)
            hd_codelet_set_kernel(e, codelets[k], source, k ? "serial" : "wide", NULL);
    }
    hd_data *tiles[CHAINS];
    for (size_t c = 0; c < CHAINS; c++)
        tiles[c] = hd_data_vector(e, runtime, HD_U32, WIDTH, x + c * WIDTH);
    double seconds[1 + SAMPLES];
    for (int sample = 0; sample <= samples; sample++) {
        for (size_t i = 0; i < (size_t)CHAINS * WIDTH; i++)
            x[i] = (uint32_t)i * 2654435761u;
        double begin = now();
        for (int i = 0; i < (sample || places == BOTH ? CHAINS * links : 1); i++) {
            if (kinds & WIDE)
                hd_submit(e, codelets[0], HD_UPDATE(tiles[i % CHAINS]), WIDE_STEPS,
                          HD_RANGE(WIDTH));
            if (kinds & SERIAL)
                hd_submit(e, codelets[1], HD_UPDATE(tiles[i % CHAINS]), SERIAL_STEPS, HD_RANGE(1));
        }
        hd_wait(e, runtime);
        seconds[sample] = now() - begin;
    }
    for (size_t c = 0; c < CHAINS; c++)
        hd_release(tiles[c]);
    hd_release(codelets[0]);
    hd_release(codelets[1]);
    hd_release(runtime);
    return median(seconds + 1, samples);
}

/* The time in which two places end together, when the one with more to do hands some over. */
static double shared_time(double more, double same_elsewhere, double less)
{
    return more - more * (more - less) / (more + same_elsewhere);
}

static void mixed(hd_error *e)
{
    size_t count = (size_t)CHAINS * WIDTH;
    uint32_t *x = new_array(e, 2 * count);
    if (!x)
        return;
    double wide_cpu = LINKS * run_graph(e, WIDE, ON_CPU, 1, 1, x);
    double serial_device = LINKS * run_graph(e, SERIAL, ON_DEVICE, 1, 1, x);
    double wide_device = run_graph(e, WIDE, ON_DEVICE, 4 * LINKS, SAMPLES, x) / 4;
    double serial_cpu = run_graph(e, SERIAL, ON_CPU, LINKS, SAMPLES, x);
    double bound = wide_device > serial_cpu ? shared_time(wide_device, wide_cpu, serial_cpu)
                                            : shared_time(serial_cpu, serial_device, wide_device);
    double cpu = run_graph(e, WIDE | SERIAL, ON_CPU, LINKS, 1, x + count);
    double device = run_graph(e, WIDE | SERIAL, ON_DEVICE, LINKS, 1, x);
    expect(e, !memcmp(x, x + count, count * sizeof *x), "the device's result");
    double both = run_graph(e, WIDE | SERIAL, BOTH, LINKS, SAMPLES, x);
    expect(e, !memcmp(x, x + count, count * sizeof *x), "the mixed result");
    if (!e->code)
        printf("Milliseconds        CPU   device\nwide tasks     %8.1f %8.1f\n"
               "serial tasks   %8.1f %8.1f\nthe graph      %8.1f %8.1f\n"
               "The graph on both: %.1f, which is %.0f%% over the bound of %.1f\n",
               1e3 * wide_cpu, 1e3 * wide_device, 1e3 * serial_cpu, 1e3 * serial_device, 1e3 * cpu,
               1e3 * device, 1e3 * both, 100 * (both / bound - 1), 1e3 * bound);
    free(x);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(hd_error *e);
    } parts[] = {{"chain", chain}, {"stream", stream}, {"crowded", crowded}, {"mixed", mixed}};
    hd_error e = {0};
    bool any = false;
    device_name = argc > 1 ? argv[1] : "gpu";
    setlinebuf(stdout);
    for (size_t i = 0; i < sizeof parts / sizeof *parts && !e.code; i++)
        if (argc < 3 || !strcmp(argv[2], parts[i].name)) {
            parts[i].run(&e);
            any = true;
        }
    if (!any)
        hd_fail(&e, 1, "usage: gpu-tasks [DEVICE [chain|stream|crowded|mixed]]");
    if (e.code)
        fprintf(stderr, "%s\n", e.message);
    return e.code != 0;
}
