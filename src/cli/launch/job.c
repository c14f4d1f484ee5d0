/* Matches the words of the command line to a kernel, launches it and times it. */
#include "cli/launch/job.h"

#include <stdlib.h>
#include <string.h>

#include "base/trace.h"
#include "cli/common/output.h"
#include "cli/common/terminal.h"
#include "cli/launch/npy.h"

enum { MOST_REPEATS = 10000000, FEWEST_RUNS = 3, MOST_RUNS = 1000, ENOUGH_NANOSECONDS = 100000000 };

static void add_pair(struct hd_words *words, const char *what, const char *word)
{
    const char *sign = strchr(word, '=');
    if (!sign || sign == word || !sign[1])
        hd_cli_refuse("'%s' should have the form %s", word, what);
    hd_words_add(words, word);
}

void hd_job_take(struct hd_job_words *words, int option, const char *value)
{
    if (hd_source_take(&words->source, option, value))
        return;
    switch (option) {
    case HD_WORD:
        if (!words->kernel && !strchr(value, '='))
            words->kernel = value;
        else
            add_pair(&words->values, "NAME=VALUE", value);
        break;
    case 'r':
        words->range = value;
        break;
    case 'g':
        words->group = value;
        break;
    case 'f':
        words->offset = value;
        break;
    case 's':
    case 'e':
        add_pair(option == 's' ? &words->saved : &words->expected, "NAME=FILE.npy", value);
        if (option == 's')
            hd_output_check_name("--save", strchr(value, '=') + 1, ".npy", ".npy");
        break;
    case 'R':
        words->tolerance.relative = hd_cli_number("--rtol", value);
        break;
    case 'A':
        words->tolerance.absolute = hd_cli_number("--atol", value);
        break;
    case 'n':
        words->repeat = hd_size_read(&words->source, 0, "--repeat", value);
        if (!words->repeat || words->repeat > MOST_REPEATS)
            hd_cli_refuse("--repeat takes 1 to %d, but was given '%s'", MOST_REPEATS, value);
        break;
    case 'j':
        words->json = true;
    }
}

void hd_job_check_words(const struct hd_job_words *words)
{
    if (!words->kernel)
        hd_cli_refuse("name the %s", words->source.path ? "kernel" : "file and the kernel");
    if (!words->range)
        hd_cli_refuse("give the number of work-items, as in --range 1024 or --range 640,480");
}

/* Opening */

static unsigned read_like_range(const struct hd_job *job, const char *option, const char *text,
                                size_t sizes[3])
{
    unsigned count = text ? hd_sizes_read(&job->words->source, option, text, 3, sizes) : 0;
    if (count && count != job->dimensions)
        hd_cli_refuse(
            "%s has %u size%s, but --range has %u; commas separate the dimensions of one launch",
            option, count, hd_plural(count), job->dimensions);
    return count;
}

static _Noreturn void refuse_name(const struct hd_job *job, const char *fault, int length,
                                  const char *name)
{
    char *list = hd_cli_format("%s", job->count ? "" : "nothing");
    for (size_t i = 0; i < job->count; i++) {
        const struct hd_binding *b = &job->bindings[i];
        char *longer =
            hd_cli_format("%s%s%s %s", list, i ? ", " : "", b->parameter->type_name, b->name);
        free(list);
        list = longer;
    }
    hd_cli_refuse("kernel '%s' %s '%.*s'; it takes %s", job->words->kernel, fault, length, name,
                  list);
}

static struct hd_binding *find_binding(const struct hd_job *job, const char *word)
{
    size_t length = strcspn(word, "=");
    for (struct hd_binding *b = job->bindings; b < job->bindings + job->count; b++)
        if (strlen(b->name) == length && memcmp(b->name, word, length) == 0)
            return b;
    refuse_name(job, "has no parameter", (int)length, word);
}

struct hd_binding *hd_job_find_memory(const struct hd_job *job, const char *word)
{
    struct hd_binding *binding = find_binding(job, word);
    if (!binding->buffer && !binding->image)
        hd_cli_refuse("'%s' is neither a buffer nor an image", binding->name);
    return binding;
}

static void bind_values(struct hd_job *job)
{
    job->count = hd_kernel_parameter_count(job->kernel);
    job->bindings = hd_cli_allocate(job->count, sizeof *job->bindings);
    for (size_t i = 0; i < job->count; i++) {
        const hd_parameter *p = job->bindings[i].parameter = hd_kernel_parameter(job->kernel, i);
        job->bindings[i].name = *p->name ? hd_cli_format("%s", p->name) : hd_cli_format("%zu", i);
    }
    for (size_t i = 0; i < job->words->values.count; i++) {
        const char *word = job->words->values.items[i];
        struct hd_binding *binding = find_binding(job, word);
        if (binding->text)
            hd_cli_refuse("'%s' is given two values", binding->name);
        binding->text = strchr(word, '=') + 1;
    }
    for (struct hd_binding *b = job->bindings; b < job->bindings + job->count; b++)
        if (!b->text)
            refuse_name(job, "needs a value for", (int)strlen(b->name), b->name);
    for (size_t i = 0; i < job->count; i++)
        hd_binding_make(job, &job->bindings[i]);
}

/* A flat array suits any shape, and a complex one a pair of reals. */
static void read_expected(const struct hd_job *job, const char *word)
{
    struct hd_binding *b = hd_job_find_memory(job, word);
    if (b->expected_path)
        hd_cli_refuse("'%s' is given two --expect", b->name);
    b->expected_path = strchr(word, '=') + 1;
    b->expected = hd_npy_read(b->expected_path);
    const struct hd_array *wanted = &b->expected, *held = &b->before;
    bool any_type = wanted->type == HD_BYTES && b->parameter->type == HD_BYTES;
    bool shaped = wanted->axes > 1 && wanted->axes == held->axes && wanted->type == held->type;
    if ((!any_type && hd_real_type(wanted->type) != hd_real_type(held->type)) ||
        hd_array_bytes(wanted) != hd_array_bytes(held) ||
        (shaped && memcmp(wanted->shape, held->shape, held->axes * sizeof *held->shape) != 0))
        hd_cli_fail("'%s' holds %s of shape %s, but '%s' is %s of shape %s", b->expected_path,
                    hd_array_type_text(wanted), hd_array_shape_text(wanted), b->name,
                    hd_array_type_text(held), hd_array_shape_text(held));
}

struct hd_job hd_job_open(const struct hd_job_words *words)
{
    struct hd_job job = {.words = words, .range = {1, 1, 1}, .group = {1, 1, 1}};
    job.dimensions = hd_sizes_read(&words->source, "--range", words->range, 3, job.range);
    job.group_dimensions = read_like_range(&job, "--group", words->group, job.group);
    read_like_range(&job, "--offset", words->offset, job.offset);

    hd_error e = {0};
    job.context = hd_open(&e, words->source.device);
    job.queue = hd_queue_new(&e, job.context, NULL, "profiling=on");
    hd_cli_check(&e);
    hd_program *program = hd_source_build(&words->source, job.context);
    hd_print_log(hd_last_build_log());
    if (!program)
        hd_cli_fail("'%s' does not compile", words->source.path);
    job.kernel = hd_kernel_new(&e, program, words->kernel);
    size_t required[3];
    if (!words->group && hd_kernel_required_group(&e, job.kernel, NULL, required)) {
        memcpy(job.group, required, sizeof required);
        job.group_dimensions = job.dimensions;
    }
    hd_cli_check(&e);

    bind_values(&job);
    for (size_t i = 0; i < words->expected.count; i++)
        read_expected(&job, words->expected.items[i]);
    for (size_t i = 0; i < words->saved.count; i++)
        hd_job_find_memory(&job, words->saved.items[i]);
    return job;
}

/* Running */

static hd_arg sizes_arg(hd_arg_kind kind, unsigned count, const size_t sizes[3])
{
    return hd_arg_sizes(kind, count, sizes[0], sizes[1], sizes[2]);
}

double hd_job_launch(struct hd_job *job)
{
    hd_error e = {0};
    hd_event *event = NULL;
    hd_arg *args = hd_cli_allocate(job->count + 4, sizeof *args), *end = args;
    for (struct hd_binding *b = job->bindings; b < job->bindings + job->count; b++) {
        *end++ = b->arg;
        if (job->launched && hd_binding_is_output(b) && b->buffer)
            hd_buffer_write(&e, job->queue, b->buffer, b->before.data);
        else if (job->launched && hd_binding_is_output(b))
            hd_image_write(&e, job->queue, b->image, b->before.data);
    }
    *end++ = sizes_arg(HD_ARG_RANGE, job->dimensions, job->range);
    if (job->group_dimensions)
        *end++ = sizes_arg(HD_ARG_GROUP, job->dimensions, job->group);
    if (job->words->offset)
        *end++ = sizes_arg(HD_ARG_OFFSET, job->dimensions, job->offset);
    *end++ = HD_EVENT(&event);
    hd_launch_array(&e, job->queue, job->kernel, (size_t)(end - args), args);
    double seconds = hd_event_seconds(&e, event);
    hd_queue_finish(&e, job->queue);
    hd_cli_check(&e);
    hd_release(event);
    free(args);
    job->launched = true;
    return seconds;
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

struct hd_timing hd_job_time(struct hd_job *job, size_t runs, bool show_progress)
{
    size_t most = runs ? runs : MOST_RUNS, fewest = runs ? runs : FEWEST_RUNS, done = 0;
    double *times = hd_cli_allocate(most, sizeof *times);
    uint64_t enough = hd_trace_now() + ENOUGH_NANOSECONDS;
    for (; done < fewest || (done < most && hd_trace_now() < enough); done++) {
        if (show_progress)
            hd_progress("of the runs", done, most);
        times[done] = hd_job_launch(job);
    }
    hd_progress_end();
    qsort(times, done, sizeof *times, ascending);
    struct hd_timing timing = {done, times[0], (times[done / 2] + times[(done - 1) / 2]) / 2};
    free(times);
    return timing;
}

const struct hd_array *hd_job_fetch(const struct hd_job *job, struct hd_binding *binding)
{
    if (binding->after.data)
        return &binding->after;
    hd_error e = {0};
    binding->after = binding->before;
    hd_array_allocate(&binding->after, NULL);
    if (binding->buffer)
        hd_buffer_read(&e, job->queue, binding->buffer, binding->after.data);
    else
        hd_image_read(&e, job->queue, binding->image, binding->after.data);
    if (e.code == CL_INVALID_MEM_OBJECT) /* it was valid at the launch */
        hd_cli_fail("the kernel damaged this process's memory. " HD_JOB_STRAY);
    hd_cli_check(&e);
    return &binding->after;
}

void hd_job_save(const struct hd_job *job)
{
    for (size_t i = 0; i < job->words->saved.count; i++) {
        const char *word = job->words->saved.items[i];
        hd_npy_write(strchr(word, '=') + 1, hd_job_fetch(job, hd_job_find_memory(job, word)));
    }
}
