/* Writes the Chrome/Perfetto trace of HEDDLE_TRACE. Any number of libraries, threads and processes
 * may add to one file, which is valid JSON between any two writes. docs/command.md has the format.
 *
 * Heddle's device records its own commands, so the host library records only other vendors'. */
#ifndef HD_BASE_TRACE_H
#define HD_BASE_TRACE_H

#include <stdbool.h>
#include <stdint.h>

enum { HD_TRACE_VERSION = 1, HD_TRACE_LANES = 256 };

/* Under an MPI launcher a process is known by this plus its rank, as process ids repeat from one
 * machine to the next. Linux has none so high. */
enum { HD_TRACE_FIRST_RANK = 1 << 22 };

/* A file's `clock_us` is the time of day, in microseconds, at which its clock read 0. This returns
 * the nanoseconds to add to times by one such clock to get those by another. */
static inline int64_t hd_trace_shift(int64_t from, int64_t to)
{
    enum { SAME_CLOCK = 1000 };
    return from && to && (from - to > SAME_CLOCK || to - from > SAME_CLOCK) ? 1000 * (from - to)
                                                                            : 0;
}

/* A process has at most one writer of each kind, which keeps their tracks apart. */
enum hd_trace_writer { HD_TRACE_DEVICE = 1, HD_TRACE_HOST, HD_TRACE_TASKS, HD_TRACE_COMMAND };

/* A row of the picture that is no thread, such as a queue. It starts as zeros but for the name.
 * Viewers drop records that overlap on one row, so the writer spreads those over lanes. */
struct hd_trace_track {
    char name[96];
    struct hd_trace_lane {
        uint32_t id;
        uint64_t end;
    } lanes[HD_TRACE_LANES];
};

/* Times are nanoseconds of CLOCK_MONOTONIC. Text may be any bytes. */
struct hd_trace_record {
    const char *category; /* "kernel", "transfer", "task", or "span" for the caller's own */
    const char *name;
    uint64_t start, end;
    struct hd_trace_track *track; /* NULL: the calling thread, where records must nest */
    /* The rest is left out where it is zero. */
    uint64_t queued; /* when it was asked for */
    int thread;      /* who asked, by gettid() */
    uint64_t bytes;
    uint64_t range[3], group[3];
};

/* Joins the trace at `path` if some writer still has it open, and otherwise starts it afresh. So a
 * library keeps its writer for the life of the process. Returns NULL and sets errno on failure. */
struct hd_trace *hd_trace_open(const char *path, enum hd_trace_writer writer);

/* Opens $HEDDLE_TRACE. Returns NULL if that is unset or empty, or, after a line on standard error,
 * if it cannot be written. */
struct hd_trace *hd_trace_open_from_environment(enum hd_trace_writer writer);

/* Keeps the trace open in the program that this process is about to become. */
bool hd_trace_keep_across_exec(struct hd_trace *trace);

/* The next three accept NULL, and are safe in the child of a fork. The first two may be called from
 * any thread. Records wait in memory for a while, so flush when the process ends, in a destructor.
 * A failure to write is reported once on standard error, and leaves the earlier records valid. */
void hd_trace_add(struct hd_trace *trace, const struct hd_trace_record *record);
void hd_trace_flush(struct hd_trace *trace);
void hd_trace_close(struct hd_trace *trace);

uint64_t hd_trace_now(void);

#endif
