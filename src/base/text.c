/* The stream is one over a writer. */
#include "base/text.h"

#include <stdarg.h>
#include <stdlib.h>

#include "base/wire.h"

char *hd_text(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return length < 0 ? NULL : text;
}

struct stream {
    struct hd_writer out;
    char **text;
    size_t *size;
};

static ssize_t add(void *cookie, const char *bytes, size_t size)
{
    struct stream *stream = cookie;
    hd_put_raw(&stream->out, bytes, size);
    return stream->out.failed ? 0 : (ssize_t)size;
}

/* Only for ftell. */
static int tell(void *cookie, off64_t *offset, int whence)
{
    if (*offset || whence != SEEK_CUR)
        return -1;
    *offset = (off64_t)((struct stream *)cookie)->out.size;
    return 0;
}

static int finish(void *cookie)
{
    struct stream stream = *(struct stream *)cookie;
    free(cookie);
    hd_put_raw(&stream.out, "", 1);
    if (stream.out.failed) {
        free(stream.out.data);
        return EOF;
    }
    *stream.text = stream.out.data;
    if (stream.size)
        *stream.size = stream.out.size - 1;
    return 0;
}

FILE *hd_text_open(char **text, size_t *size)
{
    *text = NULL;
    if (size)
        *size = 0;
    struct stream *stream = malloc(sizeof *stream);
    if (!stream)
        return NULL;
    *stream = (struct stream){.text = text, .size = size};
    FILE *file = fopencookie(stream, "w",
                             (cookie_io_functions_t){.write = add, .seek = tell, .close = finish});
    if (!file)
        free(stream);
    return file;
}
