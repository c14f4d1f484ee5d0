/* heddle run: runs one kernel, times it, and saves or checks what it wrote. */
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/checks.h"
#include "cli/cli.h"
#include "cli/common/json.h"
#include "cli/common/terminal.h"
#include "cli/launch/job.h"

enum { PREVIEW = 6 };

static void report_crash(int signal_number)
{
    static const char text[] = "heddle run: the kernel crashed. " HD_JOB_STRAY "\n";
    static atomic_flag reported = ATOMIC_FLAG_INIT;
    (void)signal_number;
    while (atomic_flag_test_and_set(&reported)) /* another thread is ending the process */
        pause();
    (void)!write(STDERR_FILENO, text, sizeof text - 1);
    _exit(HD_EXIT_FAILED);
}

/* On a CPU the kernel runs in this process. A stray write may also be noticed later, by malloc. */
static void catch_crashes(void)
{
    static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGABRT};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        signal(signals[i], report_crash);
}

/* With --json, what the kernel prints goes to standard error. */
static struct hd_timing launch(struct hd_job *job)
{
    int output = job->words->json ? dup(STDOUT_FILENO) : -1;
    if (output >= 0)
        dup2(STDERR_FILENO, STDOUT_FILENO);
    catch_crashes();
    struct hd_timing timing = hd_job_time(job, job->words->repeat ? job->words->repeat : 1, true);
    if (output >= 0) {
        fflush(stdout);
        dup2(output, STDOUT_FILENO);
        close(output);
    }
    return timing;
}

static void print_timing(const struct hd_job *job, struct hd_timing timing)
{
    hd_print_styled(HD_BOLD, "%s", job->words->kernel);
    printf(": %s", hd_label_seconds(timing.best).text);
    if (timing.runs > 1)
        printf(" (best of %zu; median %s)", timing.runs, hd_label_seconds(timing.median).text);
    printf(" for %s work-items", hd_label_sizes(job->range, job->dimensions).text);
    if (job->group_dimensions)
        printf(" in groups of %s", hd_label_sizes(job->group, job->dimensions).text);
    printf(" on %s\n", hd_device_name(hd_queue_device(job->queue)));
}

static void print_preview(const char *name, const struct hd_array *array)
{
    hd_type type = hd_real_type(array->type);
    size_t count = hd_array_bytes(array) / hd_type_size(type);
    char *shape = hd_array_shape_text(array), *type_text = hd_array_type_text(array);
    printf("  %s ", name);
    hd_print_styled(HD_DIM, "%s %s", array->type == HD_BYTES ? "bytes" : type_text, shape);
    for (size_t i = 0; i < count; i++) {
        bool skips = i == PREVIEW && count > PREVIEW + 2;
        i = skips ? count - 1 : i;
        fputs(i == 0 ? ": " : skips ? " ... " : ", ", stdout);
        hd_element_print(stdout, type, hd_element_get(type, array->data, i));
    }
    putchar('\n');
    free(shape);
    free(type_text);
}

static bool check(const struct hd_job *job, struct hd_binding *b, struct hd_json *json)
{
    struct hd_difference difference =
        hd_array_compare(hd_job_fetch(job, b), b->expected.data, job->words->tolerance);
    if (json) {
        hd_json_open_object(json, NULL);
        hd_json_text(json, "name", b->name);
        hd_json_flag(json, "matches", !difference.wrong);
        hd_json_count(json, "count", difference.count);
        hd_json_count(json, "wrong", difference.wrong);
        hd_json_real(json, "largest_difference", difference.absolute);
        hd_json_real(json, "largest_relative_difference", difference.relative);
        hd_json_close_object(json);
    } else if (!difference.wrong) {
        hd_print_styled(HD_GREEN, "  %s matches %s", b->name, b->expected_path);
        if (difference.absolute > 0)
            printf(" to within %.3g, or %.3g relatively", difference.absolute, difference.relative);
        putchar('\n');
    }
    if (difference.wrong)
        hd_cli_warn("'%s' does not match '%s': %s", b->name, b->expected_path, difference.text);
    free(difference.text);
    return !difference.wrong;
}

static struct hd_json *start_json(const struct hd_job *job, struct hd_timing timing)
{
    struct hd_json *json = hd_json_start(stdout, true);
    hd_json_text(json, "kernel", job->words->kernel);
    hd_json_text(json, "device", hd_device_name(hd_queue_device(job->queue)));
    hd_json_sizes(json, "range", job->range, job->dimensions);
    hd_json_sizes(json, "group", job->group, job->group_dimensions);
    hd_json_count(json, "runs", timing.runs);
    hd_json_real(json, "seconds", timing.best);
    hd_json_real(json, "median_seconds", timing.median);
    hd_json_open_array(json, "expected");
    return json;
}

/* Or a run on the default GPU would seem to have passed the checks. */
static void warn_if_unchecked(hd_device *device)
{
    if (hd_checks_asked() && !hd_platform_is_heddle(hd_device_platform(device)))
        hd_cli_warn("HEDDLE_CHECK checks nothing on %s; add --device heddle",
                    hd_device_name(device));
}

static int run(int argc, char **argv)
{
    static const struct option options[] = {HD_JOB_OPTIONS, {0}};
    struct hd_job_words words = HD_JOB_WORDS;
    for (int option; (option = hd_cli_next_word(argc, argv, HD_SOURCE_LETTERS, options)) != -1;)
        hd_job_take(&words, option, optarg);
    hd_job_check_words(&words);
    struct hd_job job = hd_job_open(&words);
    warn_if_unchecked(hd_queue_device(job.queue));
    struct hd_timing timing = launch(&job);
    hd_job_save(&job);

    struct hd_json *json = words.json ? start_json(&job, timing) : NULL;
    if (!json)
        print_timing(&job, timing);
    bool right = true;
    for (struct hd_binding *b = job.bindings; b < job.bindings + job.count; b++) {
        if (!json && hd_binding_is_output(b))
            print_preview(b->name, hd_job_fetch(&job, b));
        if (b->expected_path)
            right &= check(&job, b, json);
    }
    if (json) {
        hd_json_close_array(json);
        hd_json_finish(json);
    }
    return right ? HD_EXIT_SUCCESS : HD_EXIT_FAILED;
}

const struct hd_command hd_run_command = {
    .name = "run",
    .summary = "run one kernel on numbers and NumPy arrays",
    .help =
        "Usage: heddle run FILE.cl KERNEL --range N[,N[,N]] NAME=VALUE... [OPTION...]\n\n"
        "Runs a kernel, and prints its time and the start of each buffer that it may write.\n"
        "Each parameter needs a NAME=VALUE:\n\n"
        "  number, vector     2.5, or 1,2,3,4\n"
        "  struct             FILE.npy with one record\n"
        "  buffer             FILE.npy, values:1,2,3, zeros:COUNT or random:COUNT; COUNT may be\n"
        "                     a shape: 480,640\n"
        "  local memory       local:COUNT, or local:group for an element for each work-item\n"
        "  image              as a buffer, of shape HEIGHT,WIDTH[,CHANNELS]. Integers need a\n"
        "                     format first: unorm8:FILE.npy, uint16:zeros:480,640\n"
        "  sampler            default, or filter=linear,address=repeat,coordinates=normalized\n\n"
        "A size may multiply and divide numbers and -D macros, as in local:TILE*TILE.\n"
        "To find the kernel's bugs, run this command under 'heddle exec --check'.\n\n"
        "  --range N[,N[,N]]  the number of work-items, x first\n"
        "  --group N[,N[,N]]  the size of a work-group; by default the device chooses\n"
        "  --repeat N         time N runs, each on the values as they were given\n" HD_JOB_HELP
        "\nExample: heddle run saxpy.cl saxpy --range 1000 a=2 x=x.npy y=zeros:1000 --save "
        "y=y.npy\n",
    .run = run,
};
