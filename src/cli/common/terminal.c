/* Colour, progress and labels. */
#include "cli/common/terminal.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/trace.h"
#include "base/utf8.h"
#include "base/wire.h"
#include "cli/cli.h"

enum { BAR_WIDTH = 24, FIRST_BAR_NANOSECONDS = 300000000, NEXT_BAR_NANOSECONDS = 100000000 };

static uint64_t next_bar; /* when it may be drawn; 0 before any work */
static bool bar_shown;

/* Open MPI gives each rank a terminal, wherever the job's output goes. */
static bool is_terminal(FILE *out)
{
    const char *kind = getenv("TERM");
    return isatty(fileno(out)) && !(kind && strcmp(kind, "dumb") == 0) &&
           !getenv("OMPI_COMM_WORLD_SIZE");
}

const char *hd_style(FILE *out, enum hd_style style)
{
    static const char *const codes[] = {"\33[0m",  "\33[1m",  "\33[2m",
                                        "\33[31m", "\33[32m", "\33[33m"};
    const char *refusal = getenv("NO_COLOR");
    return is_terminal(out) && !(refusal && *refusal) ? codes[style] : "";
}

void hd_print_styled(enum hd_style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs(hd_style(stdout, style), stdout);
    vprintf(format, arguments);
    fputs(hd_style(stdout, HD_PLAIN), stdout);
    va_end(arguments);
}

void hd_progress(const char *what, uint64_t done, uint64_t total)
{
    uint64_t now = hd_trace_now();
    if (!next_bar)
        next_bar = now + FIRST_BAR_NANOSECONDS;
    if (now < next_bar || done > total || !total || !is_terminal(stderr))
        return;
    next_bar = now + NEXT_BAR_NANOSECONDS;
    bar_shown = true;
    char bar[BAR_WIDTH + 1] = "";
    memset(bar, '#', done * BAR_WIDTH / total);
    fprintf(stderr, "\r\33[K[%-*s] %3" PRIu64 "%% %s", BAR_WIDTH, bar, 100 * done / total, what);
}

void hd_progress_end(void)
{
    if (!bar_shown)
        return;
    fputs("\r\33[K", stderr);
    next_bar = 1; /* the work has proved long, so the next bar is drawn at once */
    bar_shown = false;
}

struct hd_label hd_label_seconds(double seconds)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    double value = seconds * 1e9;
    int unit = 0;
    for (; unit < 3 && value >= 999.5; unit++)
        value /= 1000;
    int decimals = unit == 0 || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
    struct hd_label label;
    snprintf(label.text, sizeof label.text, "%.*f %s", decimals, value, units[unit]);
    return label;
}

struct hd_label hd_label_bytes(uint64_t bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    double value = (double)bytes;
    int unit = 0;
    for (; unit < 4 && value >= 1024; unit++)
        value /= 1024;
    struct hd_label label;
    snprintf(label.text, sizeof label.text, "%.*f %s", unit > 0, value, units[unit]);
    return label;
}

struct hd_label hd_label_sizes(const size_t *sizes, unsigned count)
{
    struct hd_label label = {"1"};
    for (size_t d = 0, length = 0; d < count && length < sizeof label.text; d++)
        length += snprintf(label.text + length, sizeof label.text - length, "%s%zu", d ? " x " : "",
                           sizes[d]);
    return label;
}

/* The C0 and C1 controls, and the two characters that XML also forbids. */
static bool is_control(const unsigned char *at)
{
    return at[0] < ' ' || at[0] == 0x7F || (at[0] == 0xC2 && at[1] < 0xA0) ||
           (at[0] == 0xEF && at[1] == 0xBF && at[2] >= 0xBE);
}

/* Steps over one character, and returns it or its replacement. */
static struct hd_bytes next_printable(const char **text)
{
    const char *at = *text;
    size_t length = hd_utf8_length(at);
    *text += length ? length : 1;
    if (length && !is_control((const unsigned char *)at))
        return (struct hd_bytes){at, length};
    return (struct hd_bytes){"\uFFFD", strlen("\uFFFD")};
}

void hd_put_lines(FILE *out, const char *text)
{
    while (*text) {
        struct hd_bytes shown =
            strchr("\n\t", *text) ? (struct hd_bytes){text++, 1} : next_printable(&text);
        fwrite(shown.data, 1, shown.size, out);
    }
    fputc('\n', out);
}

char *hd_printable(const char *text)
{
    char *copy = hd_cli_allocate(strlen(text) + 1, 3), *end = copy;
    while (*text) {
        struct hd_bytes shown = next_printable(&text);
        end = mempcpy(end, shown.data, shown.size);
    }
    return copy;
}
