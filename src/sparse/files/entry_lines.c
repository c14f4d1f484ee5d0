/* Reads lines of entries on several threads. Each takes a block of the file, parses it, and
 * waits for its turn to append the result, so the order is the file's. Lines of the usual form take
 * a short path; every other line, and so every error, goes to one careful routine. */
#include "sparse/files/entries.h"
#include "sparse/files/numbers.h"

#include <inttypes.h>
#include <pthread.h>

enum { MOST_THREADS = 8, SHORTEST_FIELD = 2, PADDING = 16 };

struct worker {
    char *text;
    size_t size;
    struct hd_entries found;
    size_t lines;    /* up to and with the faulty one */
    char fault[256]; /* or "" */
};

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static bool ends_line(char c)
{
    return c == '\n' || c == '\r';
}

static const char *next_line(const char *line_end, const char *end)
{
    return line_end + 1 + (line_end[0] == '\r' && line_end + 1 < end && line_end[1] == '\n');
}

/* The careful path */

static bool take_index(struct worker *w, struct hd_bytes word, bool is_row, int32_t *index)
{
    size_t limit = is_row ? w->found.rows : w->found.cols;
    const char *kind = is_row ? "row" : "column";
    int64_t number = 0;
    if (!hd_parse_whole(word.data, word.size, &number))
        snprintf(w->fault, sizeof w->fault, "the %s index '%s' is not a whole number", kind,
                 hd_excerpt_of(word.data, word.size).text);
    else if (number < 1 || (size_t)number > limit)
        snprintf(w->fault, sizeof w->fault,
                 "the %s index is %" PRId64 ", but indices go from 1 to %zu", kind, number, limit);
    else
        *index = (int32_t)(number - 1);
    return !*w->fault;
}

static bool take_value(struct worker *w, struct hd_bytes word, double *value)
{
    struct hd_excerpt shown = hd_excerpt_of(word.data, word.size);
    if (!hd_parse_real(word.data, word.size, value))
        snprintf(w->fault, sizeof w->fault, "'%s' is not a number%s", shown.text,
                 !memchr(word.data, ',', word.size) ? ""
                 : w->found.indices + w->found.numbers == 1
                     ? "; decimals need a point, and each number a line of its own"
                     : "; decimals need a point, and numbers blanks between them");
    else if (!isfinite(*value))
        snprintf(w->fault, sizeof w->fault, "the value '%s' is not finite", shown.text);
    return !*w->fault;
}

/* Splits up to a comment. Returns how many words there are, and keeps the first few. */
static size_t split(const char *at, const char *end, struct hd_bytes *words, size_t most)
{
    for (size_t count = 0;; count++) {
        while (at < end && (is_blank(*at) || *at == '\f' || *at == '\x1a'))
            at++;
        if (at == end || *at == '%' || *at == '#')
            return count;
        const char *start = at;
        while (at < end && !is_blank(*at))
            at++;
        if (count < most)
            words[count] = (struct hd_bytes){start, at - start};
    }
}

/* Returns whether the line held an entry. */
static bool parse_carefully(struct worker *w, const char *line, const char *end, int32_t index[2],
                            double *value)
{
    static const char *const indices[] = {"", "index, ", "row, column, "};
    static const char *const numbers[] = {"no value", "value", "real part, imaginary part"};
    const struct hd_entries *form = &w->found;
    struct hd_bytes words[4];
    size_t count = split(line, end, words, HD_COUNT(words)), wanted = form->indices + form->numbers;
    if (count && count != wanted)
        snprintf(w->fault, sizeof w->fault,
                 "'%s' has %zu field%s between blanks, but an entry here has %zu (%s%s)",
                 hd_excerpt_of(line, end - line).text, count, count == 1 ? "" : "s", wanted,
                 indices[form->indices], numbers[form->numbers]);
    bool good = count == wanted;
    for (unsigned i = 0; good && i < form->indices; i++)
        good = take_index(w, words[i], i == 0, &index[i]);
    for (unsigned i = 0; good && i < form->numbers; i++)
        good = take_value(w, words[form->indices + i], &value[i]);
    return good;
}

/* The short path. Its steps return NULL to give up. */

/* Up to seven digits at once: their bytes are shifted to the top of a word, and then summed in
 * pairs, fours and eights. */
static inline const char *scan_index(const char *at, size_t limit, int32_t *index)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    word ^= 0x3030303030303030;
    uint64_t others = ((word + 0x7676767676767676) | word) & 0x8080808080808080;
    unsigned digits = __builtin_ctzll(others | 1ULL << 63) / 8;
    if (!digits)
        return NULL;
    word <<= 64 - 8 * digits;
    word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FF;
    word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFF;
    word = (word * 10000 + (word >> 32)) & 0xFFFFFFFF;
    for (at += digits; *at >= '0' && *at <= '9' && word <= limit; at++)
        word = 10 * word + (*at - '0');
    *index = (int32_t)(word - 1);
    return word - 1 < limit ? at : NULL;
}

static inline const char *skip_blanks(const char *at)
{
    while (is_blank(*at))
        at++;
    return at;
}

/* Returns the line's end. */
static inline __attribute__((always_inline)) const char *
parse_quickly(const char *at, const char *end, const size_t limits[2], unsigned indices,
              unsigned numbers, int32_t index[2], double *value)
{
    for (unsigned i = 0; i < indices; i++) {
        if (i && !is_blank(*at++))
            return NULL;
        if (!(at = scan_index(skip_blanks(at), limits[i], &index[i])))
            return NULL;
    }
    for (unsigned i = 0; i < numbers; i++) {
        if ((i || indices) && !is_blank(*at++))
            return NULL;
        const char *start = skip_blanks(at);
        at = hd_scan_decimal(start, end, &value[i]);
        if (at == start || !isfinite(value[i]))
            return NULL;
    }
    at = skip_blanks(at);
    return ends_line(*at) ? at : NULL;
}

static int64_t place_of(int32_t row, int32_t column)
{
    return (int64_t)row << 32 | column;
}

static inline __attribute__((always_inline)) void parse_lines(struct worker *w, unsigned indices,
                                                              unsigned numbers)
{
    struct hd_entries found = w->found;
    const size_t limits[2] = {found.rows, found.cols};
    bool checks_diagonal = indices == 2 && found.symmetry > HD_SYMMETRIC;
    size_t lines = 0;
    int64_t last = -1;
    for (const char *at = w->text, *end = at + w->size, *stop; at < end;
         at = next_line(stop, end)) {
        int32_t index[2] = {0, 0};
        double *value = found.value + (numbers == 2 ? 2 : 1) * found.count;
        lines++;
        *value = 1;
        if (!(stop = parse_quickly(at, end, limits, indices, numbers, index, value))) {
            for (stop = at; !ends_line(*stop);)
                stop++;
            int32_t careful[2] = {0, 0};
            bool is_entry = parse_carefully(w, at, stop, careful, value);
            memcpy(index, careful, sizeof index);
            if (*w->fault)
                break;
            if (!is_entry)
                continue;
        }
        if (checks_diagonal && index[0] == index[1] && hd_diagonal_fault(&w->found, value)) {
            snprintf(w->fault, sizeof w->fault, "%s", hd_diagonal_fault(&w->found, value));
            break;
        }
        if (indices) {
            found.row[found.count] = index[0];
            found.column[found.count] = index[1];
            found.out_of_order |= place_of(index[0], index[1]) <= last;
            last = place_of(index[0], index[1]);
        }
        found.count++;
    }
    w->found = found;
    w->lines = lines;
}

static void parse(struct worker *w)
{
    /* The commonest form gets a copy with its loops unrolled. */
    if (w->found.indices == 2 && w->found.numbers == 1)
        parse_lines(w, 2, 1);
    else
        parse_lines(w, w->found.indices, w->found.numbers);
}

/* Turns */

struct reading {
    pthread_mutex_t lock; /* guards the rest, and the error */
    pthread_cond_t turn_passed;
    size_t blocks_taken, blocks_appended;
    struct hd_source *source;
    struct hd_entries *entries;
    size_t promised, seen;
};

static void append(hd_error *e, struct reading *r, const struct hd_entries *found)
{
    struct hd_entries *all = r->entries;
    size_t parts = hd_entry_parts(all), count = found->count, at = all->count;
    r->seen += count;
    if (!count || r->seen > r->promised || !hd_entries_reserve(e, all, r->seen, r->promised))
        return;
    memcpy(all->value + parts * at, found->value, count * parts * sizeof *all->value);
    all->count += count;
    if (!all->indices)
        return;
    memcpy(all->row + at, found->row, count * sizeof *all->row);
    memcpy(all->column + at, found->column, count * sizeof *all->column);
    all->out_of_order |= found->out_of_order;
    all->out_of_order |= at && place_of(all->row[at], all->column[at]) <=
                                   place_of(all->row[at - 1], all->column[at - 1]);
}

static void work(hd_error *e, struct reading *r, struct worker *w)
{
    pthread_mutex_lock(&r->lock);
    while ((w->size = hd_source_lines(e, r->source, w->text))) {
        size_t number = r->blocks_taken++;
        pthread_mutex_unlock(&r->lock);
        memset(w->text + w->size, 0, PADDING);
        w->found.count = 0;
        parse(w);

        pthread_mutex_lock(&r->lock);
        while (r->blocks_appended != number)
            pthread_cond_wait(&r->turn_passed, &r->lock);
        r->source->line += w->lines;
        if (*w->fault)
            hd_source_fail(e, r->source, r->source->line, "%s", w->fault);
        append(e, r, &w->found);
        r->blocks_appended++;
        pthread_cond_broadcast(&r->turn_passed);
    }
    pthread_mutex_unlock(&r->lock);
}

void hd_read_entry_lines(hd_error *e, struct hd_source *source, struct hd_entries *entries,
                         size_t promised)
{
    struct reading r = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .source = source,
                        .entries = entries, .promised = promised};
    size_t size_line = source->line;
    int threads = hd_threads_for(source->stored ? source->stored / 64 : promised);
    threads = threads < MOST_THREADS ? threads : MOST_THREADS;
    struct worker workers[MOST_THREADS] = {0};
    size_t shortest_line = SHORTEST_FIELD * (size_t)(entries->indices + entries->numbers);
    for (int i = 0; i < threads; i++) {
        size_t most = HD_BLOCK / shortest_line + 2;
        workers[i].text = hd_array_new(e, HD_BLOCK + 1 + PADDING, 1);
        workers[i].found = *entries;
        hd_entries_reserve(e, &workers[i].found, most, most);
    }
    /* A promise is believed only if the file is large enough to keep it. */
    size_t believed = promised <= source->stored / shortest_line ? promised : 0;
    hd_entries_reserve(e, entries, believed, believed);

#pragma omp parallel for num_threads(threads)
    for (int i = 0; i < threads; i++)
        work(e, &r, &workers[i]);
    if (promised != SIZE_MAX && r.seen != promised)
        hd_source_fail(e, source, size_line, "%zu %s promised here, but the file holds %zu",
                       promised, promised == 1 ? "entry is" : "entries are", r.seen);
    for (int i = 0; i < threads; i++) {
        free(workers[i].text);
        hd_entries_free(&workers[i].found);
    }
}
