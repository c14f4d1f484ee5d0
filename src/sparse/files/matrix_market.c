/* The banner and the sizes of Matrix Market (Boisvert, Pozo and Remington, NISTIR 5935, 1996).
 *
 *     %%MatrixMarket matrix coordinate real symmetric
 *     % comments
 *     ROWS COLUMNS ENTRIES */
#include "sparse/files/entries.h"
#include "sparse/files/numbers.h"

static const char banner[] = "MatrixMarket", blanks[] = " \t";

bool hd_is_matrix_market(struct hd_bytes start)
{
    return !strncasecmp(start.data + strspn(start.data, "% \t\r\n"), banner, strlen(banner));
}

static struct hd_bytes next_word(const char **at)
{
    const char *start = *at + strspn(*at, blanks);
    *at = start + strcspn(start, blanks);
    return (struct hd_bytes){start, *at - start};
}

/* The index of the next word in a list such as "real, complex". */
static unsigned choose(hd_error *e, const struct hd_source *source, const char **at,
                       const char *what, const char *choices)
{
    struct hd_bytes word = next_word(at);
    unsigned index = 0;
    for (const char *choice = choices; *choice; index++) {
        size_t length = strcspn(choice, ",");
        if (length == word.size && !strncasecmp(choice, word.data, length))
            return index;
        choice += length + strspn(choice + length, ", ");
    }
    hd_source_fail(e, source, source->line, "the banner's %s is '%s'; the choices are %s", what,
                   hd_excerpt_of(word.data, word.size).text, choices);
    return 0;
}

/* Returns whether the object is a vector. */
static bool read_banner(hd_error *e, struct hd_source *source, struct hd_entries *entries)
{
    enum { PATTERN, REAL, COMPLEX };
    const char *at = "";
    while (at && !*(at += strspn(at, "% \t")))
        at = hd_source_line(e, source);
    if (!at)
        return false;
    choose(e, source, &at, "first word", banner);
    bool vector = choose(e, source, &at, "object", "matrix, vector");
    bool dense = choose(e, source, &at, "format", "coordinate, array");
    unsigned field = choose(e, source, &at, "field",
                            "pattern, real, complex, integer, double, unsigned-integer");
    entries->symmetry =
        choose(e, source, &at, "symmetry", "general, symmetric, skew-symmetric, hermitian");
    entries->indices = dense ? 0 : 2 - vector;
    entries->numbers = field <= COMPLEX ? field : REAL;
    if (field == PATTERN && dense)
        hd_source_fail(e, source, source->line, "an array cannot be a pattern");
    return vector;
}

static void read_sizes(hd_error *e, struct hd_source *source, size_t count, int64_t *sizes,
                       const char *names)
{
    const char *line = "";
    while (line && strchr("%#", *(line += strspn(line, blanks))))
        line = hd_source_line(e, source);
    if (!line) {
        hd_source_fail(e, source, source->line, "the file ends before its sizes (%s)", names);
        return;
    }
    const char *at = line;
    bool good = true;
    for (size_t i = 0; good && i < count; i++) {
        struct hd_bytes word = next_word(&at);
        good = hd_parse_whole(word.data, word.size, &sizes[i]) && sizes[i] >= 0;
    }
    if (!good || !strchr("%#", *next_word(&at).data))
        hd_source_fail(e, source, source->line,
                       "'%s' should be the sizes: %zu whole numbers between blanks (%s)",
                       hd_excerpt_of(line, strlen(line)).text, count, names);
}

static uint64_t dense_count(uint64_t rows, uint64_t cols, enum hd_symmetry symmetry)
{
    if (symmetry == HD_GENERAL)
        return rows * cols;
    return symmetry == HD_SKEW ? rows * (rows - 1) / 2 : rows * (rows + 1) / 2;
}

struct hd_entries hd_read_matrix_market_head(hd_error *e, struct hd_source *source,
                                             uint64_t *promised)
{
    static const char *const names[2][2] = {{"rows, columns, entries", "rows, columns"},
                                            {"length, entries", "length"}};
    struct hd_entries entries = {0};
    bool vector = read_banner(e, source, &entries), dense = !entries.indices;
    int64_t sizes[3] = {0};
    read_sizes(e, source, 3 - vector - dense, sizes, names[vector][dense]);
    int64_t rows = sizes[0], cols = vector ? 1 : sizes[1];
    *promised = dense ? dense_count(rows, cols, entries.symmetry) : (uint64_t)sizes[2 - vector];
    hd_entries_set_shape(e, source, &entries, rows, cols, *promised);
    return entries;
}

struct hd_entries hd_read_matrix_market(hd_error *e, struct hd_source *source)
{
    uint64_t promised;
    struct hd_entries entries = hd_read_matrix_market_head(e, source, &promised);
    if (!e->code)
        hd_read_entry_lines(e, source, &entries, promised);
    return entries;
}
