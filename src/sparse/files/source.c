/* Lines, blocks of lines and bytes from a file. A line ends in LF, CR LF or CR. */
#include "sparse/files/source.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PEEK = 4096, ZLIB_BUFFER = 1 << 16 };

void hd_source_fail(hd_error *e, const struct hd_source *source, size_t line, const char *format,
                    ...)
{
    char cause[sizeof e->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (line)
        hd_fail(e, HD_ERR_FILE, "%.500s, line %zu: %s", source->path, line, cause);
    else
        hd_fail(e, HD_ERR_FILE, "%.500s: %s", source->path, cause);
}

struct hd_excerpt hd_excerpt_of(const char *text, size_t length)
{
    static const char no_break[] = "<no-break space>";
    struct hd_excerpt excerpt = {{0}};
    char *at = excerpt.text, *full = at + sizeof excerpt.text - sizeof no_break - sizeof "...";
    const char *end = text + length;
    for (; text < end && at < full; text++)
        if (end - text > 1 && !memcmp(text, "\xC2\xA0", 2)) {
            at = stpcpy(at, no_break);
            text++;
        } else {
            *at++ = (char)(*text == '\t' ? ' ' : *text >= ' ' && *text <= '~' ? *text : '?');
        }
    if (text < end)
        stpcpy(at, "...");
    return excerpt;
}

/* Gives less than `size` only at the end. */
static size_t fetch(hd_error *e, struct hd_source *source, char *to, size_t size)
{
    if (e->code)
        return 0;
    size = size < source->left ? size : source->left;
    size_t got = gzfread(to, 1, size, source->file);
    source->left -= got;
    int status = Z_OK;
    if (got < size)
        gzerror(source->file, &status);
    if (status == Z_ERRNO)
        hd_fail(e, HD_ERR_FILE, "cannot read '%.500s': %m", source->path);
    else if (status == Z_MEM_ERROR)
        hd_fail(e, HD_ERR_MEMORY, "out of memory for reading '%.500s'", source->path);
    else if (status != Z_OK)
        hd_source_fail(e, source, 0, "the gzip data is %s",
                       status == Z_BUF_ERROR ? "cut short" : "damaged");
    return got;
}

/* Returns whether it got more. */
static bool read_ahead(hd_error *e, struct hd_source *source)
{
    if (e->code)
        return false;
    size_t held = source->end - source->start, room = HD_BLOCK - held;
    memmove(source->buffer, source->buffer + source->start, held);
    source->start = 0;
    source->end =
        held + fetch(e, source, source->buffer + held, room < ZLIB_BUFFER ? room : ZLIB_BUFFER);
    source->buffer[source->end] = '\0';
    return source->end > held;
}

struct hd_source hd_source_open(hd_error *e, const char *path)
{
    struct hd_source source = {.path = path, .left = SIZE_MAX};
    if (!hd_given(e, path, "file's name"))
        return source;
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0 || !(source.file = gzdopen(fd, "r"))) {
        hd_fail(e, HD_ERR_FILE, "cannot read '%.500s': %m", path);
        if (fd >= 0)
            close(fd);
        return source;
    }
    source.stored = S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    gzbuffer(source.file, ZLIB_BUFFER);
    source.buffer = hd_array_new(e, HD_BLOCK + 1, 1);
    if (read_ahead(e, &source) && !strncmp(source.buffer, "\xEF\xBB\xBF", 3))
        source.start = 3;
    return source;
}

void hd_source_close(struct hd_source *source)
{
    if (source->file)
        gzclose(source->file);
    free(source->buffer);
}

/* Of the first line that begins at or after a place. */
static z_off_t line_start(gzFile file, size_t place)
{
    if (gzseek(file, (z_off_t)place - 1, SEEK_SET) < 0)
        return -1;
    for (int c = 0; c != -1 && c != '\n' && c != '\r';)
        c = gzgetc(file);
    return gztell(file);
}

void hd_source_keep_share(hd_error *e, struct hd_source *source, size_t share, size_t shares)
{
    if (!e->code && (!source->stored || !gzdirect(source->file)))
        hd_source_fail(e, source, 0, "it can be read only from its start");
    if (e->code)
        return;
    size_t first = gztell(source->file) - (source->end - source->start);
    size_t stretch = first < source->stored ? (source->stored - first + shares - 1) / shares : 0;
    z_off_t end = line_start(source->file, first + (share + 1) * stretch);
    z_off_t begin = line_start(source->file, first + share * stretch);
    if (begin < 0 || end < begin)
        hd_fail(e, HD_ERR_FILE, "cannot read '%.500s': %m", source->path);
    source->start = source->end = 0;
    source->left = end - begin;
}

struct hd_bytes hd_source_peek(hd_error *e, struct hd_source *source)
{
    if (source->end - source->start < PEEK)
        read_ahead(e, source);
    if (e->code)
        return (struct hd_bytes){"", 0};
    return (struct hd_bytes){source->buffer + source->start, source->end - source->start};
}

static void refuse_long_line(hd_error *e, const struct hd_source *source, size_t line)
{
    hd_source_fail(e, source, line, "a line is longer than the limit of %d bytes", HD_BLOCK - 2);
}

char *hd_source_line(hd_error *e, struct hd_source *source)
{
    for (bool more = true; !e->code; more = read_ahead(e, source)) {
        char *line = source->buffer + source->start;
        size_t held = source->end - source->start, length = strcspn(line, "\r\n");
        if (length < held && !line[length])
            hd_source_fail(e, source, source->line + 1,
                           "there is a zero byte, so this is not text");
        /* One more byte is needed to tell CR from CR LF. */
        if (more && length + 1 >= held)
            continue;
        if (length + 1 >= HD_BLOCK)
            refuse_long_line(e, source, source->line + 1);
        if (!held || e->code)
            return NULL;
        source->start += length + (length < held) + !strncmp(line + length, "\r\n", 2);
        source->line++;
        line[length] = '\0';
        return line;
    }
    return NULL;
}

size_t hd_source_take(hd_error *e, struct hd_source *source, char *to, size_t size)
{
    size_t held = source->end - source->start;
    held = held < size ? held : size;
    if (e->code)
        return 0;
    memcpy(to, source->buffer + source->start, held);
    source->start += held;
    return held + (held < size ? fetch(e, source, to + held, size - held) : 0);
}

size_t hd_source_lines(hd_error *e, struct hd_source *source, char *block)
{
    size_t size = hd_source_take(e, source, block, HD_BLOCK);
    if (e->code || !size)
        return 0;
    if (size < HD_BLOCK) {
        if (block[size - 1] != '\n')
            block[size++] = '\n';
        return size;
    }
    const char *last = memrchr(block, '\n', size) ?: memrchr(block, '\r', size - 1);
    if (!last) {
        refuse_long_line(e, source, 0);
        return 0;
    }
    size_t whole = last + 1 - block;
    source->start = 0;
    source->end = size - whole;
    *(char *)mempcpy(source->buffer, last + 1, source->end) = '\0';
    return whole;
}

void *hd_source_bytes(hd_error *e, struct hd_source *source, size_t most, size_t *size)
{
    size_t room = source->stored + PEEK;
    room = room < most ? room : most;
    char *bytes = hd_array_new(e, room, 1);
    for (*size = 0; !e->code;) {
        *size += hd_source_take(e, source, bytes + *size, room - *size);
        if (*size < room || room == most)
            break;
        room = room < most / 2 ? 2 * room : most;
        char *larger = realloc(bytes, room);
        if (!larger)
            hd_fail(e, HD_ERR_MEMORY, "out of memory for %zu bytes of '%.500s'", room,
                    source->path);
        bytes = larger ?: bytes;
    }
    return bytes;
}
