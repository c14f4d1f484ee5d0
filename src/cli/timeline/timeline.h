/* A trace in memory, its totals, and its picture. Times are nanoseconds from the first record. */
#ifndef HD_CLI_TIMELINE_TIMELINE_H
#define HD_CLI_TIMELINE_TIMELINE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* All records of one category and name. */
struct hd_activity {
    char *category, *name;
    bool is_command; /* work of a queue or a worker, and not time that a thread spent around it */
    uint32_t rank;   /* its place in the timeline's list */
    uint64_t count, delayed_count, bytes;
    double total, shortest, longest, delay;
};

/* A thread or a queue. */
struct hd_row {
    int64_t process, thread;
    char *name, *process_name; /* may be NULL */
    uint32_t rank;
    uint64_t count;
    double busy;
};

struct hd_bar {
    int64_t start, end;
    struct hd_activity *activity;
    struct hd_row *row;
};

/* While two commands ran at once. They may be of one activity. */
struct hd_overlap {
    const struct hd_activity *first, *second;
    int64_t time;
};

struct hd_timeline {
    struct hd_bar *bars;             /* by start, and the longest first */
    struct hd_activity **activities; /* the largest total first */
    struct hd_row **rows;            /* by process, and queues first; only those with bars */
    struct hd_overlap *overlaps;     /* the longest first */
    size_t bar_count, activity_count, row_count, overlap_count;
    int64_t length, busy, overlapped; /* in all, with a command running, and with several */
};

/* Fills in the bars, activities and rows in any order, on the clock of the first file, or exits
 * with the cause. */
void hd_timeline_read(struct hd_timeline *timeline, size_t count, char *const *paths);

/* Sorts them and works out the rest. */
void hd_timeline_sum(struct hd_timeline *timeline);

/* To be freed, and safe to print. */
char *hd_row_label(const struct hd_timeline *timeline, const struct hd_row *row);

/* A Gantt chart as SVG, whose size is bounded however many bars there are. */
void hd_timeline_draw(const struct hd_timeline *timeline, const char *title, int64_t from,
                      int64_t to, FILE *out);

#endif
