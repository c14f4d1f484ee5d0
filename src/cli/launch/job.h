/* One kernel with its arguments, as `run` and `tune` are given it. Failures end the command. */
#ifndef HD_CLI_LAUNCH_JOB_H
#define HD_CLI_LAUNCH_JOB_H

#include "cli/launch/array.h"
#include "cli/launch/source.h"

/* The command line. */
struct hd_job_words {
    struct hd_source source;
    const char *kernel, *range, *offset;
    const char *group;                       /* NULL leaves it to the device */
    struct hd_words values, expected, saved; /* each NAME=... */
    struct hd_tolerance tolerance;
    size_t repeat; /* 0 if not given */
    bool json;
};

#define HD_JOB_WORDS {.tolerance.relative = -1}
#define HD_JOB_OPTIONS                                                                             \
    {"range", required_argument, NULL, 'r'}, {"group", required_argument, NULL, 'g'},              \
        {"offset", required_argument, NULL, 'f'}, {"save", required_argument, NULL, 's'},          \
        {"expect", required_argument, NULL, 'e'}, {"rtol", required_argument, NULL, 'R'},          \
        {"atol", required_argument, NULL, 'A'}, {"repeat", required_argument, NULL, 'n'},          \
        {"json", no_argument, NULL, 'j'}, HD_SOURCE_OPTIONS, HD_HELP_OPTION
#define HD_JOB_HELP                                                                                \
    "  --offset N[,N[,N]]  the first work-item's ids\n"                                            \
    "  --save NAME=FILE   write a buffer or image as .npy afterwards\n"                            \
    "  --expect NAME=FILE  compare it with a .npy; a number may be off by atol + rtol * |it|\n"    \
    "  --rtol NUMBER      by default 1e-5 for float, 1e-12 for double, 2e-3 for half, else 0\n"    \
    "  --atol NUMBER      by default 0\n" HD_SOURCE_HELP "  --json             print JSON\n"

#define HD_JOB_STRAY                                                                               \
    "It probably reached outside a buffer; HEDDLE_CHECK=all with --device heddle shows where."

/* Takes a word or one of those options, and ignores any other. */
void hd_job_take(struct hd_job_words *words, int option, const char *value);
void hd_job_check_words(const struct hd_job_words *words);

/* A parameter and what it is given. */
struct hd_binding {
    const hd_parameter *parameter;
    char *name;       /* its position from 0, if the driver does not say */
    const char *text; /* after the '=' */
    hd_arg arg;
    hd_buffer *buffer;
    hd_image *image;
    struct hd_array before, after; /* of either; `after` has data once it is fetched */
    const char *expected_path;
    struct hd_array expected;
};

struct hd_job {
    const struct hd_job_words *words;
    hd_context *context;
    hd_queue *queue;
    hd_kernel *kernel;
    unsigned dimensions, group_dimensions; /* the second is 0 if the device chooses */
    size_t range[3], group[3], offset[3];
    size_t count;
    struct hd_binding *bindings;
    bool launched;
};

/* Builds the kernel, and reads and checks every value and expectation. */
struct hd_job hd_job_open(const struct hd_job_words *words);

/* `word` is a parameter's name, alone or before a '='. It must be that of a buffer or an image. */
struct hd_binding *hd_job_find_memory(const struct hd_job *job, const char *word);

static inline bool hd_binding_is_output(const struct hd_binding *binding)
{
    return (binding->buffer || binding->image) && binding->parameter->writable;
}

/* Runs the kernel on the values as they were given, and returns its time by the device's clock. */
double hd_job_launch(struct hd_job *job);

struct hd_timing {
    size_t runs;
    double best, median;
};

/* Launches `runs` times, or with 0 for long enough to trust the best. */
struct hd_timing hd_job_time(struct hd_job *job, size_t runs, bool show_progress);

/* What the memory held after the launch before the first call for it. */
const struct hd_array *hd_job_fetch(const struct hd_job *job, struct hd_binding *binding);
void hd_job_save(const struct hd_job *job);

/* Makes a binding's argument from its text. */
void hd_binding_make(struct hd_job *job, struct hd_binding *binding);

/* The file that a value's text names, or NULL. */
const char *hd_value_file(const char *text);

#endif
