/* A file that is being read once, from start to end, through zlib. It may be a pipe. */
#ifndef HD_SPARSE_FILES_SOURCE_H
#define HD_SPARSE_FILES_SOURCE_H

#include "base/wire.h"
#include "sparse/sparse.h"

#include <zlib.h>

enum { HD_BLOCK = 1 << 19 }; /* what is read at a time, and so the longest line */

struct hd_source {
    const char *path;
    gzFile file;
    size_t stored; /* bytes on disk, or 0 if unknown */
    size_t line;   /* how many have been given out */
    size_t left;   /* the most that may still be fetched */
    char *buffer;
    size_t start, end; /* of what is read and not yet given out */
};

/* Skips a byte order mark. Close it even after a failure. */
struct hd_source hd_source_open(hd_error *e, const char *path);
void hd_source_close(struct hd_source *source);

/* Cuts the rest into so many equal stretches, and keeps the lines that begin in one. They are then
 * no longer counted from the file's first. Fails for a pipe or a gzipped file. */
void hd_source_keep_share(hd_error *e, struct hd_source *source, size_t share, size_t shares);

/* The next few thousand bytes, followed by a zero, without passing them. */
struct hd_bytes hd_source_peek(hd_error *e, struct hd_source *source);

/* The next line without its end, until the next call; NULL at the end of the file. */
char *hd_source_line(hd_error *e, struct hd_source *source);

/* Fills `block`, of HD_BLOCK + 1 bytes, with whole lines, and returns their size. The last ends in
 * '\n' or '\r'. The caller counts them. */
size_t hd_source_lines(hd_error *e, struct hd_source *source, char *block);

/* Copies out the next bytes, and gives less than `size` only at the end. */
size_t hd_source_take(hd_error *e, struct hd_source *source, char *to, size_t size);

/* Up to `most` bytes, to be freed. Memory is taken only as they arrive. */
void *hd_source_bytes(hd_error *e, struct hd_source *source, size_t most, size_t *size);

/* Fails with "FILE, line N: ...", or without the line if that is 0. */
__attribute__((format(printf, 4, 5))) void
hd_source_fail(hd_error *e, const struct hd_source *source, size_t line, const char *format, ...);

/* A piece of a file, fit for a message. */
struct hd_excerpt {
    char text[72];
};
struct hd_excerpt hd_excerpt_of(const char *text, size_t length);

#endif
