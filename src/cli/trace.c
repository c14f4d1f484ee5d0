/* heddle trace: sums up a trace and draws it. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/cli.h"
#include "cli/common/json.h"
#include "cli/common/output.h"
#include "cli/common/terminal.h"
#include "cli/timeline/timeline.h"

enum { MOST_ACTIVITIES = 25, MOST_ROWS = 12, MOST_OVERLAPS = 8 };

struct request {
    char **paths;
    size_t count;
    const char *picture;
    bool json, no_picture;
    double from, to; /* in milliseconds */
};

static struct hd_label time_label(double nanoseconds)
{
    return hd_label_seconds(1e-9 * nanoseconds);
}

static double percent(const struct hd_timeline *t, double time)
{
    return t->length ? 100 * time / (double)t->length : 0;
}

/* Names come last on their lines, so that no length or script disturbs the columns. */
static void print_name(const char *name, const char *after)
{
    char *clean = hd_printable(name);
    printf("%s%s", clean, after);
    free(clean);
}

static size_t shown(size_t count, size_t most)
{
    return count < most ? count : most;
}

static void print_rest(size_t count, size_t most)
{
    if (count > most)
        hd_print_styled(HD_DIM, "  and %zu more, which --json lists\n", count - most);
}

static void print_activities(const struct hd_timeline *t)
{
    hd_print_styled(HD_BOLD, "\n%9s %6s %8s %9s %9s %9s %12s  %-8s  %s\n", "total", "share",
                    "count", "mean", "longest", "queued", "rate", "kind", "name");
    for (size_t i = 0; i < shown(t->activity_count, MOST_ACTIVITIES); i++) {
        const struct hd_activity *a = t->activities[i];
        char rate[32] = "", *kind = hd_printable(a->category);
        if (a->bytes && a->total > 0)
            snprintf(rate, sizeof rate, "%.3g GB/s", (double)a->bytes / a->total);
        printf("%9s %5.1f%% %8" PRIu64 " %9s %9s %9s %12s  %-8s  ", time_label(a->total).text,
               percent(t, a->total), a->count, time_label(a->total / (double)a->count).text,
               time_label(a->longest).text,
               a->delayed_count ? time_label(a->delay / (double)a->delayed_count).text : "", rate,
               kind);
        print_name(a->name, "\n");
        free(kind);
    }
    print_rest(t->activity_count, MOST_ACTIVITIES);
}

static void print_text(const struct hd_timeline *t)
{
    printf("%zu record%s over %s\n", t->bar_count, hd_plural(t->bar_count),
           time_label((double)t->length).text);
    printf("Commands ran for %s (%.1f%%), and overlapped for %s (%.1f%%).\n",
           time_label((double)t->busy).text, percent(t, (double)t->busy),
           time_label((double)t->overlapped).text, percent(t, (double)t->overlapped));
    print_activities(t);

    hd_print_styled(HD_BOLD, "\n%9s %6s %8s  %s\n", "busy", "share", "count", "queue or thread");
    for (size_t i = 0; i < shown(t->row_count, MOST_ROWS); i++) {
        const struct hd_row *row = t->rows[i];
        char *label = hd_row_label(t, row);
        printf("%9s %5.1f%% %8" PRIu64 "  %s\n", time_label(row->busy).text, percent(t, row->busy),
               row->count, label);
        free(label);
    }
    print_rest(t->row_count, MOST_ROWS);

    if (t->overlap_count)
        hd_print_styled(HD_BOLD, "\n%9s %6s  %s\n", "overlap", "share", "between");
    for (size_t i = 0; i < shown(t->overlap_count, MOST_OVERLAPS); i++) {
        double time = (double)t->overlaps[i].time;
        printf("%9s %5.1f%%  ", time_label(time).text, percent(t, time));
        print_name(t->overlaps[i].first->category, " ");
        print_name(t->overlaps[i].first->name, " and ");
        print_name(t->overlaps[i].second->category, " ");
        print_name(t->overlaps[i].second->name, "\n");
    }
    print_rest(t->overlap_count, MOST_OVERLAPS);
}

static void put_activity(struct hd_json *json, const struct hd_activity *a)
{
    hd_json_open_object(json, NULL);
    hd_json_text(json, "name", a->name);
    hd_json_text(json, "kind", a->category);
    hd_json_count(json, "count", a->count);
    hd_json_real(json, "seconds", 1e-9 * a->total);
    hd_json_real(json, "shortest_seconds", 1e-9 * a->shortest);
    hd_json_real(json, "longest_seconds", 1e-9 * a->longest);
    hd_json_real(json, "queued_seconds", 1e-9 * a->delay);
    hd_json_count(json, "bytes", a->bytes);
    hd_json_close_object(json);
}

static void print_json(const struct hd_timeline *t, const char *picture)
{
    struct hd_json *json = hd_json_start(stdout, true);
    hd_json_count(json, "records", t->bar_count);
    hd_json_real(json, "seconds", 1e-9 * (double)t->length);
    hd_json_real(json, "busy_seconds", 1e-9 * (double)t->busy);
    hd_json_real(json, "overlap_seconds", 1e-9 * (double)t->overlapped);
    hd_json_text(json, "svg", picture);
    hd_json_open_array(json, "totals");
    for (size_t i = 0; i < t->activity_count; i++)
        put_activity(json, t->activities[i]);
    hd_json_close_array(json);
    hd_json_open_array(json, "rows");
    for (size_t i = 0; i < t->row_count; i++) {
        char *label = hd_row_label(t, t->rows[i]);
        hd_json_open_object(json, NULL);
        hd_json_text(json, "name", label);
        hd_json_count(json, "count", t->rows[i]->count);
        hd_json_real(json, "busy_seconds", 1e-9 * t->rows[i]->busy);
        hd_json_close_object(json);
        free(label);
    }
    hd_json_close_array(json);
    hd_json_open_array(json, "overlaps");
    for (size_t i = 0; i < t->overlap_count; i++) {
        hd_json_open_object(json, NULL);
        hd_json_text(json, "first", t->overlaps[i].first->name);
        hd_json_text(json, "second", t->overlaps[i].second->name);
        hd_json_real(json, "seconds", 1e-9 * (double)t->overlaps[i].time);
        hd_json_close_object(json);
    }
    hd_json_close_array(json);
    hd_json_finish(json);
}

/* To be freed, or NULL. A trace from a pipe has no place beside it. */
static char *choose_picture(const struct request *request)
{
    struct stat trace, picture;
    const char *first = request->paths[0];
    bool is_file = stat(first, &trace) == 0 && S_ISREG(trace.st_mode);
    if (request->no_picture || (!request->picture && !is_file))
        return NULL;
    const char *dot = strrchr(first, '.');
    int stem = (int)(dot && strcmp(dot, ".json") == 0 ? (size_t)(dot - first) : strlen(first));
    char *path = request->picture ? hd_cli_format("%s", request->picture)
                                  : hd_cli_format("%.*s.svg", stem, first);
    for (size_t i = 0; i < request->count && stat(path, &picture) == 0; i++)
        if (stat(request->paths[i], &trace) == 0 && S_ISREG(trace.st_mode) &&
            picture.st_dev == trace.st_dev && picture.st_ino == trace.st_ino)
            hd_cli_refuse("the picture '%s' would replace the trace", path);
    return path;
}

static void draw(const struct hd_timeline *t, const struct request *request, const char *path)
{
    double length = (double)t->length;
    if (1e6 * request->from > length)
        hd_cli_fail("--from is %g ms, but the trace ends after %s", request->from,
                    time_label(length).text);
    struct hd_output output = hd_output_start(path);
    hd_timeline_draw(t, basename(request->paths[0]), llrint(1e6 * request->from),
                     llrint(fmin(1e6 * request->to, length)), output.stream);
    hd_output_finish(&output);
}

static struct request read_request(int argc, char **argv)
{
    static const struct option options[] = {{"json", no_argument, NULL, 'j'},
                                            {"svg", required_argument, NULL, 's'},
                                            {"no-svg", no_argument, NULL, 'n'},
                                            {"from", required_argument, NULL, 'f'},
                                            {"to", required_argument, NULL, 't'},
                                            HD_HELP_OPTION,
                                            {0}};
    struct request request = {hd_cli_allocate((size_t)argc, sizeof *argv), .to = INFINITY};
    for (int option; (option = hd_cli_next_word(argc, argv, "", options)) != -1;) {
        if (option == HD_WORD)
            request.paths[request.count++] = optarg;
        request.picture = option == 's' ? optarg : request.picture;
        request.from = option == 'f' ? hd_cli_number("--from", optarg) : request.from;
        request.to = option == 't' ? hd_cli_number("--to", optarg) : request.to;
        request.json |= option == 'j';
        request.no_picture |= option == 'n';
    }
    if (!request.count)
        hd_cli_refuse("name the trace to read");
    if (request.from >= request.to)
        hd_cli_refuse("--from must be less than --to");
    return request;
}

static int run(int argc, char **argv)
{
    struct request request = read_request(argc, argv);
    char *picture = choose_picture(&request);
    hd_output_check_name("--svg", picture, ".svg", "SVG");
    struct hd_timeline timeline = {0};
    hd_timeline_read(&timeline, request.count, request.paths);
    hd_timeline_sum(&timeline);
    if (!request.json && timeline.bar_count)
        print_text(&timeline);
    else if (!request.json)
        puts("The trace has no records.");
    if (picture)
        draw(&timeline, &request, picture);
    if (request.json)
        print_json(&timeline, picture);
    else if (picture)
        printf("\nDrew %s\n", picture);
    free(picture);
    free(request.paths);
    return HD_EXIT_SUCCESS;
}

const struct hd_command hd_trace_command = {
    .name = "trace",
    .summary = "sum up a trace and draw it",
    .help =
        "Usage: heddle trace FILE... [OPTION...]\n\n"
        "Prints the totals and overlaps of a trace, and draws it as a Gantt chart beside FILE.\n"
        "'heddle exec --trace FILE' and HEDDLE_TRACE=FILE record one. Perfetto opens it too.\n"
        "Several files, as from the machines of an MPI job, are merged by their time of day.\n\n"
        "  --svg FILE  draw it there\n"
        "  --no-svg    draw nothing\n"
        "  --from MS   start the picture this many milliseconds after the first record\n"
        "  --to MS     end it there\n"
        "  --json      print JSON\n\n"
        "Example: heddle exec --trace run.json -- ./simulate && heddle trace run.json\n",
    .run = run,
};
