/* Totals by activity and row, and overlaps by one sweep over the starts and ends of commands. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/trace.h"
#include "cli/cli.h"
#include "cli/common/terminal.h"
#include "cli/timeline/timeline.h"

/* Overlaps are told apart by pair for this many of the largest activities. */
enum { PAIRED = 64 };

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static int by_start(const void *first, const void *second)
{
    const struct hd_bar *a = first, *b = second;
    return a->start != b->start ? ORDER(a->start, b->start) : ORDER(b->end, a->end);
}

static int by_end(const void *first, const void *second)
{
    return ORDER((*(struct hd_bar *const *)first)->end, (*(struct hd_bar *const *)second)->end);
}

static int by_total(const void *first, const void *second)
{
    const struct hd_activity *a = *(void *const *)first, *b = *(void *const *)second;
    return a->total != b->total ? ORDER(b->total, a->total) : strcmp(a->name, b->name);
}

static int by_place(const void *first, const void *second)
{
    const struct hd_row *a = *(void *const *)first, *b = *(void *const *)second;
    if (a->process != b->process)
        return ORDER(a->process, b->process);
    int order = a->name && b->name ? strverscmp(a->name, b->name) : ORDER(!a->name, !b->name);
    return order ? order : ORDER(a->thread, b->thread);
}

static int by_time(const void *first, const void *second)
{
    return ORDER(((const struct hd_overlap *)second)->time,
                 ((const struct hd_overlap *)first)->time);
}

/* The file has a row for each lane of a queue, all with one name. Here the first stands for all. */
static void join_lanes(struct hd_timeline *t)
{
    uint32_t kept = 0;
    for (size_t i = 0; i < t->row_count; i++) {
        struct hd_row *row = t->rows[i], *last = kept ? t->rows[kept - 1] : NULL;
        if (last && last->process == row->process && last->name && row->name &&
            strcmp(last->name, row->name) == 0)
            last->count += row->count;
        else
            t->rows[kept++] = row;
        row->rank = kept - 1;
    }
    t->row_count = kept;
    for (size_t i = 0; i < t->bar_count; i++)
        t->bars[i].row = t->rows[t->bars[i].row->rank];
}

static void add_totals(struct hd_timeline *t)
{
    int64_t origin = t->bars[0].start;
    int64_t *reached = hd_cli_allocate(t->row_count, sizeof *reached);
    for (struct hd_bar *bar = t->bars; bar < t->bars + t->bar_count; bar++) {
        if (__builtin_sub_overflow(bar->end, origin, &bar->end))
            hd_cli_fail("the records lie centuries apart");
        bar->start -= origin;
        struct hd_activity *a = bar->activity;
        double time = (double)(bar->end - bar->start);
        a->shortest = a->count++ ? fmin(a->shortest, time) : time;
        a->longest = fmax(a->longest, time);
        a->total += time;
        t->length = bar->end > t->length ? bar->end : t->length;
        int64_t *last = &reached[bar->row->rank];
        if (bar->end > *last) {
            bar->row->busy += (double)(bar->end - (bar->start > *last ? bar->start : *last));
            *last = bar->end;
        }
    }
    free(reached);
}

struct sweep {
    int64_t now;
    size_t running, counts[PAIRED];
    uint64_t active; /* a bit for each count that is not 0 */
    int64_t pairs[PAIRED][PAIRED];
};

static void advance(struct hd_timeline *t, struct sweep *s, int64_t to, const struct hd_bar *bar,
                    int change)
{
    int64_t time = to - s->now;
    t->busy += s->running > 0 ? time : 0;
    t->overlapped += s->running > 1 ? time : 0;
    for (uint64_t firsts = s->running > 1 ? s->active : 0; firsts; firsts &= firsts - 1)
        for (uint64_t seconds = firsts; seconds; seconds &= seconds - 1) {
            int a = __builtin_ctzll(firsts), b = __builtin_ctzll(seconds);
            s->pairs[a][b] += a != b || s->counts[a] > 1 ? time : 0;
        }
    s->now = to;
    s->running += change;
    uint32_t rank = bar->activity->rank;
    if (rank < PAIRED) {
        s->counts[rank] += change;
        s->active = (s->active & ~(1ULL << rank)) | (uint64_t)(s->counts[rank] > 0) << rank;
    }
}

static void find_overlaps(struct hd_timeline *t)
{
    size_t count = 0;
    const struct hd_bar **starts = hd_cli_allocate(2 * t->bar_count, sizeof *starts);
    for (const struct hd_bar *bar = t->bars; bar < t->bars + t->bar_count; bar++)
        if (bar->activity->is_command)
            starts[count++] = bar;
    const struct hd_bar **ends = memcpy(starts + count, starts, count * sizeof *starts);
    qsort(ends, count, sizeof *ends, by_end);

    struct sweep s = {0};
    for (size_t started = 0, ended = 0; ended < count;)
        if (started < count && starts[started]->start <= ends[ended]->end) {
            advance(t, &s, starts[started]->start, starts[started], 1);
            started++;
        } else {
            advance(t, &s, ends[ended]->end, ends[ended], -1);
            ended++;
        }
    free(starts);

    t->overlaps = hd_cli_allocate((size_t)PAIRED * PAIRED, sizeof *t->overlaps);
    for (int a = 0; a < PAIRED; a++)
        for (int b = a; b < PAIRED; b++)
            if (s.pairs[a][b])
                t->overlaps[t->overlap_count++] =
                    (struct hd_overlap){t->activities[a], t->activities[b], s.pairs[a][b]};
    qsort(t->overlaps, t->overlap_count, sizeof *t->overlaps, by_time);
}

void hd_timeline_sum(struct hd_timeline *t)
{
    if (!t->bar_count)
        return;
    qsort(t->bars, t->bar_count, sizeof *t->bars, by_start);
    qsort(t->rows, t->row_count, sizeof *t->rows, by_place);
    join_lanes(t);
    add_totals(t);
    qsort(t->activities, t->activity_count, sizeof *t->activities, by_total);
    for (uint32_t i = 0; i < t->activity_count; i++)
        t->activities[i]->rank = i;
    find_overlaps(t);
}

char *hd_row_label(const struct hd_timeline *t, const struct hd_row *row)
{
    char *name = row->name                     ? hd_cli_format("%s", row->name)
                 : row->thread == row->process ? hd_cli_format("main thread")
                                               : hd_cli_format("thread %" PRId64, row->thread);
    bool one_process = t->rows[0]->process == t->rows[t->row_count - 1]->process;
    char *full =
        one_process ? hd_cli_format("%s", name)
        : row->process >= HD_TRACE_FIRST_RANK && row->process_name
            ? hd_cli_format("%s: %s", row->process_name, name)
            : hd_cli_format("%s %" PRId64 ": %s", row->process_name ? row->process_name : "process",
                            row->process, name);
    char *label = hd_printable(full);
    free(name);
    free(full);
    return label;
}
