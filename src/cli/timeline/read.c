/* Streams a trace through YAJL, keeping 32 bytes of each complete ("X") event. It depends on no
 * layout, so a trace that another tool has filtered or indented reads the same. */
#include <math.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <yajl/yajl_parse.h>

#include "base/trace.h"
#include "cli/cli.h"
#include "cli/common/terminal.h"
#include "cli/timeline/timeline.h"

enum { MOST_DEPTH = 64, LONGEST_TEXT = 1024 };
#define MOST_MICROSECONDS 4e15 /* sums of two still fit 64 bits as nanoseconds */

enum field { PHASE, CATEGORY, NAME, LABEL, PROCESS, THREAD, START, DURATION, DELAY, BYTES, OTHER };

struct reader {
    struct hd_timeline *timeline;
    const char *path;
    void *activities, *rows; /* trees */
    unsigned depth;
    unsigned event_depth; /* while inside the list of events, else 0 */
    bool found_list;
    char keys[MOST_DEPTH + 1][16]; /* the latest at each depth */
    uint64_t event_count;
    int64_t clock; /* or 0 */
    /* The event so far. */
    char texts[LABEL + 1][LONGEST_TEXT];
    long double numbers[OTHER];
};

static int compare_activities(const void *first, const void *second)
{
    const struct hd_activity *a = first, *b = second;
    int order = strcmp(a->name, b->name);
    return order ? order : strcmp(a->category, b->category);
}

static int compare_rows(const void *first, const void *second)
{
    const struct hd_row *a = first, *b = second;
    return a->process != b->process ? (a->process > b->process) - (a->process < b->process)
                                    : (a->thread > b->thread) - (a->thread < b->thread);
}

static struct hd_activity *find_activity(struct reader *r)
{
    struct hd_activity key = {.category = r->texts[CATEGORY], .name = r->texts[NAME]};
    struct hd_activity **found = tfind(&key, &r->activities, compare_activities);
    if (found)
        return *found;
    struct hd_activity *activity = hd_cli_allocate(1, sizeof *activity);
    activity->category = hd_cli_format("%s", key.category);
    activity->name = hd_cli_format("%s", key.name);
    activity->is_command =
        strcmp(key.category, "span") != 0 && strcmp(key.category, "compile") != 0;
    if (!tsearch(activity, &r->activities, compare_activities))
        hd_cli_fail("out of memory");
    struct hd_timeline *t = r->timeline;
    t->activities = hd_cli_grow(t->activities, t->activity_count, sizeof *t->activities);
    return t->activities[t->activity_count++] = activity;
}

static struct hd_row *find_row(struct reader *r, int64_t process, int64_t thread)
{
    struct hd_row key = {.process = process, .thread = thread};
    struct hd_row **found = tfind(&key, &r->rows, compare_rows);
    if (found)
        return *found;
    struct hd_row *row = hd_cli_allocate(1, sizeof *row);
    *row = key;
    if (!tsearch(row, &r->rows, compare_rows))
        hd_cli_fail("out of memory");
    return row;
}

/* A row that stands for a whole process, and holds its name. */
static struct hd_row *find_process(struct reader *r, int64_t process)
{
    return find_row(r, process, INT64_MIN);
}

static int64_t whole(const struct reader *r, enum field field)
{
    return isnan(r->numbers[field]) ? 0 : (int64_t)r->numbers[field];
}

static void add_bar(struct reader *r, struct hd_row *row)
{
    struct hd_timeline *t = r->timeline;
    if (isnan(r->numbers[START]) || !(r->numbers[DURATION] >= 0))
        hd_cli_fail("event %zu of '%s' needs a number for \"ts\", and one for \"dur\" that is not "
                    "negative",
                    r->event_count, r->path);
    if (row->count++ == 0) {
        t->rows = hd_cli_grow(t->rows, t->row_count, sizeof *t->rows);
        t->rows[t->row_count++] = row;
    }
    struct hd_activity *activity = find_activity(r);
    activity->bytes += (uint64_t)whole(r, BYTES);
    if (!isnan(r->numbers[DELAY])) {
        activity->delay += (double)(1000 * r->numbers[DELAY]);
        activity->delayed_count++;
    }
    int64_t start = llrintl(1000 * r->numbers[START]);
    t->bars = hd_cli_grow(t->bars, t->bar_count, sizeof *t->bars);
    t->bars[t->bar_count++] =
        (struct hd_bar){start, start + llrintl(1000 * r->numbers[DURATION]), activity, row};
}

static void end_event(struct reader *r)
{
    int64_t process = whole(r, PROCESS), thread = whole(r, THREAD);
    if (strcmp(r->texts[PHASE], "X") == 0)
        add_bar(r, find_row(r, process, thread));
    if (strcmp(r->texts[PHASE], "M") != 0)
        return;
    struct hd_row *named = strcmp(r->texts[NAME], "thread_name") == 0 ? find_row(r, process, thread)
                           : strcmp(r->texts[NAME], "process_name") == 0 ? find_process(r, process)
                                                                         : NULL;
    if (named) {
        free(named->name);
        named->name = hd_cli_format("%s", r->texts[LABEL]);
    }
}

/* What YAJL calls */

static enum field current_field(const struct reader *r)
{
    static const struct {
        const char *key;
        bool in_args;
    } places[OTHER] = {{"ph", false},      {"cat", false}, {"name", false}, {"name", true},
                       {"pid", false},     {"tid", false}, {"ts", false},   {"dur", false},
                       {"delay_us", true}, {"bytes", true}};
    bool in_args = r->depth == r->event_depth + 1 && strcmp(r->keys[r->event_depth], "args") == 0;
    if (!r->event_depth || (r->depth != r->event_depth && !in_args))
        return OTHER;
    enum field field = PHASE;
    while (field < OTHER &&
           (places[field].in_args != in_args || strcmp(places[field].key, r->keys[r->depth]) != 0))
        field++;
    return field;
}

static void copy_text(char *to, size_t room, const void *text, size_t length)
{
    length = length < room ? length : room - 1;
    memcpy(to, text, length);
    to[length] = '\0';
}

static int on_key(void *reader, const unsigned char *text, size_t length)
{
    struct reader *r = reader;
    copy_text(r->keys[r->depth], sizeof *r->keys, text, length);
    return true;
}

static int on_string(void *reader, const unsigned char *text, size_t length)
{
    struct reader *r = reader;
    enum field field = current_field(r);
    if (field <= LABEL)
        copy_text(r->texts[field], LONGEST_TEXT, text, length);
    return true;
}

static int on_number(void *reader, const char *text, size_t length)
{
    struct reader *r = reader;
    enum field field = current_field(r);
    bool version = r->depth == 2 && strcmp(r->keys[2], "heddle_trace") == 0;
    bool clock = r->depth == 2 && strcmp(r->keys[2], "clock_us") == 0;
    if (field == OTHER && !version && !clock)
        return true;
    char digits[64];
    copy_text(digits, sizeof digits, text, length);
    long double number = strtold(digits, NULL);
    if (version && number > HD_TRACE_VERSION)
        hd_cli_fail(
            "'%s' is a trace of version %s, and this Heddle reads up to %d; use a newer one",
            r->path, digits, HD_TRACE_VERSION);
    if (length >= sizeof digits || fabsl(number) > MOST_MICROSECONDS)
        hd_cli_fail("event %zu of '%s' has %s for \"%s\", which is out of range", r->event_count,
                    r->path, digits, r->keys[r->depth]);
    if (clock)
        r->clock = (int64_t)number;
    if (field != OTHER)
        r->numbers[field] = number;
    return true;
}

static void descend(struct reader *r)
{
    if (++r->depth > MOST_DEPTH)
        hd_cli_fail("'%s' is no trace: it nests more than %d deep", r->path, MOST_DEPTH);
    r->keys[r->depth][0] = '\0';
}

static int on_object(void *reader)
{
    struct reader *r = reader;
    descend(r);
    if (r->depth != r->event_depth)
        return true;
    r->event_count++;
    for (enum field field = PHASE; field < OTHER; field++) {
        r->numbers[field] = NAN;
        if (field <= LABEL)
            r->texts[field][0] = '\0';
    }
    return true;
}

static int on_object_end(void *reader)
{
    struct reader *r = reader;
    if (r->depth-- == r->event_depth)
        end_event(r);
    return true;
}

static int on_array(void *reader)
{
    struct reader *r = reader;
    if (r->depth == 0 || (r->depth == 1 && strcmp(r->keys[1], "traceEvents") == 0)) {
        r->event_depth = r->depth + 2;
        r->found_list = true;
    }
    descend(r);
    return true;
}

static int on_array_end(void *reader)
{
    struct reader *r = reader;
    if (r->depth + 1 == r->event_depth)
        r->event_depth = 0;
    r->depth--;
    return true;
}

/* The file */

static void parse_file(yajl_handle parser, FILE *in, const char *path)
{
    static unsigned char block[1 << 16];
    struct stat status = {0};
    fstat(fileno(in), &status);
    for (size_t done = 0, size; !feof(in); done += size) {
        size = fread(block, 1, sizeof block, in);
        if (ferror(in))
            hd_cli_fail("cannot read '%s': %m", path);
        hd_progress("of the trace read", done, (uint64_t)status.st_size);
        if (done == 0 && size >= 3 && memcmp(block, "\xEF\xBB\xBF", 3) == 0)
            memset(block, ' ', 3);
        if (yajl_parse(parser, block, size) != yajl_status_ok) {
            const char *cause = (const char *)yajl_get_error(parser, false, NULL, 0);
            hd_cli_fail("'%s' is not JSON at byte %zu: %.*s", path,
                        done + yajl_get_bytes_consumed(parser), (int)strcspn(cause, "\n"), cause);
        }
    }
    hd_progress_end();
}

static void read_file(struct reader *r, const char *path)
{
    static const yajl_callbacks callbacks = {
        .yajl_number = on_number,
        .yajl_string = on_string,
        .yajl_start_map = on_object,
        .yajl_map_key = on_key,
        .yajl_end_map = on_object_end,
        .yajl_start_array = on_array,
        .yajl_end_array = on_array_end,
    };
    size_t earlier = r->timeline->bar_count;
    *r = (struct reader){r->timeline, path, r->activities, .rows = r->rows};
    FILE *in = fopen(path, "re");
    yajl_handle parser = in ? yajl_alloc(&callbacks, NULL, r) : NULL;
    if (!parser)
        hd_cli_fail("cannot read '%s': %m", path);
    parse_file(parser, in, path);
    if (!r->found_list)
        hd_cli_fail("'%s' is no trace: it has no list \"traceEvents\"", path);
    if (r->depth)
        hd_cli_warn("'%s' is cut short; showing its %zu whole records", path,
                    r->timeline->bar_count - earlier);
    yajl_free(parser);
    fclose(in);
}

void hd_timeline_read(struct hd_timeline *timeline, size_t count, char *const *paths)
{
    struct reader r = {.timeline = timeline};
    int64_t clock = 0;
    for (size_t i = 0, bar = 0; i < count; i++) {
        read_file(&r, paths[i]);
        clock = clock ?: r.clock;
        int64_t shift = hd_trace_shift(r.clock, clock);
        for (struct hd_bar *b; bar < timeline->bar_count; bar++) {
            b = &timeline->bars[bar];
            if (__builtin_add_overflow(b->start, shift, &b->start) ||
                __builtin_add_overflow(b->end, shift, &b->end))
                hd_cli_fail("the records lie centuries apart");
        }
    }
    for (size_t i = 0; i < timeline->row_count; i++)
        timeline->rows[i]->process_name = find_process(&r, timeline->rows[i]->process)->name;
}
