/* The file is a head, records that each start with a comma, and a tail. A writer collects records,
 * locks the file, and writes them and a new tail over the old tail. */
#include "base/trace.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sched.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/files.h"
#include "base/utf8.h"

enum { FLUSH_BYTES = 64 << 10, FLUSH_NANOSECONDS = 100000000 };

/* Bytes of the file that stand for locks: one that every writer shares, and one for writing. */
enum { LOCK_PRESENT, LOCK_WRITING };

static const char tail[] = "\n]}\n";
enum { TAIL_SIZE = sizeof tail - 1 };

struct hd_trace {
    char *path;
    int presence; /* only holds LOCK_PRESENT, so a program that closes it loses nothing */
    /* The process whose thread holds the lock, or 0. After a fork a mutex could stay locked. */
    _Atomic pid_t holder;
    pid_t process; /* whose records are pending */
    int rank;      /* or -1 */
    int64_t shift; /* from this machine's clock to the file's */
    struct hd_writer pending;
    uint64_t flushed;
    uint32_t last_lane;
    bool broken;
};

uint64_t hd_trace_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static int64_t own_clock(void)
{
    struct timespec day;
    clock_gettime(CLOCK_REALTIME, &day);
    return day.tv_sec * 1000000 + (day.tv_nsec - (int64_t)hd_trace_now()) / 1000;
}

/* As Open MPI's launcher, MPICH's and Slurm's give it. */
static int own_rank(void)
{
    const char *text = secure_getenv("PMIX_RANK") ?: secure_getenv("PMI_RANK") ?: "";
    char *end;
    long rank = strtol(text, &end, 10);
    return *text && !*end && rank >= 0 && rank < HD_TRACE_FIRST_RANK ? (int)rank : -1;
}

/* Records */

static int shown_process(const struct hd_trace *trace)
{
    return trace->rank < 0 ? trace->process : HD_TRACE_FIRST_RANK + trace->rank;
}

/* For our own short pieces. Other people's text goes through put_string. */
__attribute__((format(printf, 2, 3))) static void put(struct hd_writer *out, const char *format,
                                                      ...)
{
    char piece[160];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(piece, sizeof piece, format, arguments);
    va_end(arguments);
    hd_put_raw(out, piece, strlen(piece));
}

static void put_string(struct hd_writer *out, const char *key, const char *text)
{
    put(out, "\"%s\":\"", key);
    for (const unsigned char *at = (const unsigned char *)(text ? text : ""); *at;) {
        size_t length = hd_utf8_length((const char *)at);
        if (length == 0 || *at < ' ' || *at == '"' || *at == '\\')
            put(out, "\\u%04x", length ? *at : 0xFFFD);
        else
            hd_put_raw(out, at, length);
        at += length ? length : 1;
    }
    hd_put_raw(out, "\"", 1);
}

/* In microseconds, with no %f, whose decimal point depends on the program's locale. */
static void put_time(struct hd_writer *out, const char *key, uint64_t nanoseconds)
{
    put(out, ",\"%s\":%" PRIu64 ".%03" PRIu64, key, nanoseconds / 1000, nanoseconds % 1000);
}

static void put_sizes(struct hd_writer *out, const char *key, const uint64_t sizes[3])
{
    if (!sizes[0])
        return;
    put(out, ",\"%s\":[%" PRIu64, key, sizes[0]);
    for (int d = 1; d < 3 && sizes[d]; d++)
        put(out, ",%" PRIu64, sizes[d]);
    hd_put_raw(out, "]", 1);
}

static void put_name(struct hd_trace *trace, const char *kind, uint32_t row, const char *name)
{
    put(&trace->pending, ",\n{\"ph\":\"M\",\"name\":\"%s\",\"pid\":%d,\"tid\":%u,\"args\":{", kind,
        shown_process(trace), row);
    put_string(&trace->pending, "name", name);
    put(&trace->pending, "}}");
}

static uint32_t choose_lane(struct hd_trace *trace, const struct hd_trace_record *record)
{
    struct hd_trace_lane *lane = record->track->lanes;
    while (lane->end > record->start && lane < record->track->lanes + HD_TRACE_LANES - 1)
        lane++;
    if (!lane->id) {
        lane->id = ++trace->last_lane;
        put_name(trace, "thread_name", lane->id, record->track->name);
    }
    lane->end = record->end;
    return lane->id;
}

static uint64_t elapsed(uint64_t from, uint64_t to)
{
    return to > from ? to - from : 0;
}

static void put_record(struct hd_trace *trace, const struct hd_trace_record *record)
{
    struct hd_writer *out = &trace->pending;
    uint32_t row = record->track ? choose_lane(trace, record) : (uint32_t)gettid();
    put(out, ",\n{\"ph\":\"X\",\"pid\":%d,\"tid\":%u,", shown_process(trace), row);
    put_string(out, "cat", record->category);
    hd_put_raw(out, ",", 1);
    put_string(out, "name", record->name);
    put_time(out, "ts", record->start + (uint64_t)trace->shift);
    put_time(out, "dur", elapsed(record->start, record->end));
    put(out, ",\"args\":{\"thread\":%d", record->thread ? record->thread : gettid());
    if (record->track) {
        hd_put_raw(out, ",", 1);
        put_string(out, "queue", record->track->name);
    }
    if (record->queued)
        put_time(out, "delay_us", elapsed(record->queued, record->start));
    if (record->bytes)
        put(out, ",\"bytes\":%" PRIu64, record->bytes);
    put_sizes(out, "range", record->range);
    put_sizes(out, "group", record->group);
    put(out, "}}");
}

/* The file */

static bool lock_byte(int fd, int command, short type, off_t byte)
{
    struct flock lock = {.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
    while (fcntl(fd, command, &lock) != 0)
        if (errno != EINTR)
            return false;
    return true;
}

static bool write_at(int fd, struct hd_bytes bytes, off_t offset)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && (size_t)offset + bytes.size > limit.rlim_cur) {
        errno = EFBIG; /* and not SIGXFSZ, which would end the program */
        return false;
    }
    for (size_t done = 0; done < bytes.size;) {
        ssize_t count = pwrite(fd, bytes.data + done, bytes.size - done, offset + (off_t)done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            return false;
    }
    return true;
}

/* The first event lets every later one start with a comma. */
static bool start_file(int fd)
{
    char head[256];
    snprintf(head, sizeof head,
             "{\"otherData\":{\"heddle_trace\":%d,\"clock_us\":%" PRId64 "},"
             "\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n"
             "{\"ph\":\"M\",\"name\":\"process_sort_index\",\"pid\":%d,\"tid\":%d,"
             "\"args\":{\"sort_index\":0}}%s",
             HD_TRACE_VERSION, own_clock(), getpid(), getpid(), tail);
    return ftruncate(fd, 0) == 0 && write_at(fd, (struct hd_bytes){head, strlen(head)}, 0);
}

static bool append(int fd, struct hd_bytes records)
{
    if (lseek(fd, 0, SEEK_END) < TAIL_SIZE && !start_file(fd))
        return false;
    off_t end = lseek(fd, -TAIL_SIZE, SEEK_END);
    if (write_at(fd, records, end))
        return true;
    int cause = errno;
    if (ftruncate(fd, end + TAIL_SIZE) == 0)
        write_at(fd, (struct hd_bytes){tail, TAIL_SIZE}, end);
    errno = cause;
    return false;
}

/* It opens the file each time, since a lock on a descriptor would be shared with forked children.
 */
static void write_pending(struct hd_trace *trace)
{
    hd_put_raw(&trace->pending, tail, TAIL_SIZE);
    errno = ENOMEM;
    int fd = trace->pending.failed ? -1 : hd_file_move_up(open(trace->path, O_RDWR | O_CLOEXEC));
    trace->broken = fd < 0 || !lock_byte(fd, F_OFD_SETLKW, F_WRLCK, LOCK_WRITING) ||
                    !append(fd, hd_written(&trace->pending));
    if (trace->broken)
        fprintf(stderr, "heddle: the trace ends here: cannot write '%s': %m\n", trace->path);
    if (fd >= 0) {
        lock_byte(fd, F_OFD_SETLK, F_UNLCK, LOCK_WRITING);
        close(fd);
    }
    trace->pending.size = 0;
    trace->flushed = hd_trace_now();
}

/* 0 if the file does not say. */
static int64_t clock_of_file(int fd)
{
    static const char key[] = "\"clock_us\":";
    char head[128] = "";
    const char *found = pread(fd, head, sizeof head - 1, 0) > 0 ? strstr(head, key) : NULL;
    return found ? strtoll(found + sizeof key - 1, NULL, 10) : 0;
}

static bool join_or_start(int fd)
{
    struct stat status;
    if (fstat(fd, &status) == 0 && !S_ISREG(status.st_mode)) {
        errno = ESPIPE;
        return false;
    }
    if (!lock_byte(fd, F_OFD_SETLKW, F_WRLCK, LOCK_WRITING))
        return false;
    bool alone = lock_byte(fd, F_OFD_SETLK, F_WRLCK, LOCK_PRESENT);
    bool joined = (!alone || start_file(fd)) && lock_byte(fd, F_OFD_SETLK, F_RDLCK, LOCK_PRESENT);
    return lock_byte(fd, F_OFD_SETLK, F_UNLCK, LOCK_WRITING) && joined;
}

/* The writer */

struct hd_trace *hd_trace_open(const char *path, enum hd_trace_writer writer)
{
    struct hd_trace *trace = calloc(1, sizeof *trace);
    if (!trace)
        return NULL;
    trace->last_lane = (uint32_t)writer << 28; /* above every real thread's id */
    trace->presence = hd_file_move_up(open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666));
    if (trace->presence >= 0 && join_or_start(trace->presence))
        trace->path = realpath(path, NULL);
    if (trace->path && (trace->rank = own_rank()) >= 0)
        trace->shift = hd_trace_shift(own_clock(), clock_of_file(trace->presence));
    if (trace->path)
        return trace;
    int cause = errno;
    if (trace->presence >= 0)
        close(trace->presence);
    free(trace);
    errno = cause;
    return NULL;
}

struct hd_trace *hd_trace_open_from_environment(enum hd_trace_writer writer)
{
    const char *path = secure_getenv("HEDDLE_TRACE");
    if (!path || !*path)
        return NULL;
    struct hd_trace *trace = hd_trace_open(path, writer);
    if (!trace)
        fprintf(stderr, "heddle: no trace, because HEDDLE_TRACE='%s' cannot be written: %s\n", path,
                errno == ESPIPE ? "it is not a regular file" : strerror(errno));
    return trace;
}

bool hd_trace_keep_across_exec(struct hd_trace *trace)
{
    return fcntl(trace->presence, F_SETFD, 0) == 0;
}

/* Returns false if this is the first use in this process. */
static bool enter(struct hd_trace *trace)
{
    pid_t self = getpid();
    while (atomic_exchange(&trace->holder, self) == self)
        sched_yield();
    if (trace->process == self)
        return true;
    /* The parent writes what was pending, and one of its threads may have been moving it. */
    trace->pending = (struct hd_writer){0};
    return false;
}

void hd_trace_add(struct hd_trace *trace, const struct hd_trace_record *record)
{
    if (!trace)
        return;
    int saved = errno;
    if (!enter(trace)) {
        trace->process = getpid();
        char rank[16];
        snprintf(rank, sizeof rank, "rank %d", trace->rank);
        put_name(trace, "process_name", (uint32_t)trace->process,
                 trace->rank < 0 ? program_invocation_short_name : rank);
    }
    if (!trace->broken) {
        put_record(trace, record);
        if (trace->pending.size >= FLUSH_BYTES || record->end > trace->flushed + FLUSH_NANOSECONDS)
            write_pending(trace);
    }
    atomic_store(&trace->holder, 0);
    errno = saved;
}

void hd_trace_flush(struct hd_trace *trace)
{
    if (!trace)
        return;
    if (enter(trace) && !trace->broken && trace->pending.size)
        write_pending(trace);
    atomic_store(&trace->holder, 0);
}

void hd_trace_close(struct hd_trace *trace)
{
    if (!trace)
        return;
    hd_trace_flush(trace);
    close(trace->presence);
    free(trace->pending.data);
    free(trace->path);
    free(trace);
}
