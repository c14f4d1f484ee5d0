/* Every combination of the macros' values, each with every group size. */
#include <stdlib.h>
#include <string.h>

#include "cli/tuning/tuning.h"

enum { MOST_CANDIDATES = 100000, NARROWEST_GROUP = 4 };

/* Splits NAME=A,B into NAME=A and NAME=B, but not at commas in brackets. */
static struct hd_words list_values(const char *macro)
{
    struct hd_words values = {0};
    int name = (int)strcspn(macro, "=");
    if (!macro[name]) {
        hd_words_add(&values, macro);
        return values;
    }
    int depth = 0;
    for (const char *start = macro + name + 1, *at = start;; at++) {
        depth += (*at == '(' || *at == '{') - (*at == ')' || *at == '}');
        if (*at && (*at != ',' || depth > 0))
            continue;
        hd_words_add(&values, hd_cli_format("%.*s=%.*s", name, macro, (int)(at - start), start));
        if (!*at)
            return values;
        start = at + 1;
    }
}

struct hd_job_words hd_first_candidate(const struct hd_tuning *tuning)
{
    struct hd_job_words words = tuning->words;
    words.source.macros = (struct hd_words){0};
    for (size_t i = 0; i < tuning->words.source.macros.count; i++)
        hd_words_add(&words.source.macros,
                     list_values(tuning->words.source.macros.items[i]).items[0]);
    words.group = tuning->groups.count ? tuning->groups.items[0] : NULL;
    return words;
}

static void add_once(struct hd_words *words, const char *word)
{
    for (size_t i = 0; i < words->count; i++)
        if (words->items[i] && strcmp(words->items[i], word) == 0)
            return;
    hd_words_add(words, word);
}

/* Shrinks each size to a divisor of the range, and drops a group that loses most of its items. */
static void add_fitted(struct hd_words *groups, const struct hd_target *target, unsigned dimensions,
                       const size_t range[3], size_t sizes[3])
{
    size_t wanted = sizes[0] * sizes[1] * sizes[2], whole = range[0] * range[1] * range[2];
    for (int d = 0; d < 3; d++)
        while (sizes[d] > 1 && (range[d] % sizes[d] || sizes[d] > target->largest_sizes[d]))
            sizes[d]--;
    size_t items = sizes[0] * sizes[1] * sizes[2];
    if (items > target->largest_group || (2 * items <= wanted && items < whole))
        return;
    add_once(groups, dimensions == 1 ? hd_cli_format("%zu", sizes[0])
                     : dimensions == 2
                         ? hd_cli_format("%zu,%zu", sizes[0], sizes[1])
                         : hd_cli_format("%zu,%zu,%zu", sizes[0], sizes[1], sizes[2]));
}

/* The device's own choice, which is NULL, and then sizes near powers of two. */
static struct hd_words list_groups(const struct hd_tuning *tuning, const struct hd_source *source)
{
    struct hd_words groups = {0};
    for (size_t i = 0; i < tuning->groups.count; i++)
        add_once(&groups, tuning->groups.items[i]);
    if (groups.count)
        return groups;
    hd_words_add(&groups, NULL);
    size_t range[3] = {1, 1, 1};
    unsigned dimensions = hd_sizes_read(source, "--range", tuning->words.range, 3, range);
    if (tuning->target.group_is_required)
        return groups;
    for (size_t items = 16; items <= 1024; items *= dimensions == 1 ? 2 : 4)
        for (size_t z = 1; z <= (dimensions == 3 ? 4 : 1); z *= 4)
            for (size_t y = 1; y <= (dimensions > 1 ? 32 : 1); y *= dimensions == 3 ? 4 : 2)
                if (items / y / z >= NARROWEST_GROUP)
                    add_fitted(&groups, &tuning->target, dimensions, range,
                               (size_t[]){items / y / z, y, z});
    return groups;
}

/* Quotes a word for the shell, if it needs that. */
static void put_option(FILE *out, const char *option, const char *word)
{
    bool plain = !word[strspn(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
                                    "0123456789_=,./+-")];
    fprintf(out, "%s%s %s", ftell(out) ? " " : "", option, plain ? "" : "'");
    for (; *word; word++)
        if (*word == '\'')
            fputs("'\\''", out);
        else
            fputc(*word, out);
    fputs(plain ? "" : "'", out);
}

static void add_candidate(struct hd_tuning *tuning, const struct hd_job_words *words)
{
    tuning->candidates = hd_cli_grow(tuning->candidates, tuning->count, sizeof *tuning->candidates);
    struct hd_candidate *c = &tuning->candidates[tuning->count++];
    *c = (struct hd_candidate){.words = *words};
    FILE *out = hd_cli_text_open(&c->options);
    for (size_t i = 0; i < words->source.macros.count; i++)
        put_option(out, "-D", words->source.macros.items[i]);
    if (words->group)
        put_option(out, "--group", words->group);
    hd_cli_text_close(out);
}

static void refuse_many(size_t count)
{
    if (count > MOST_CANDIDATES)
        hd_cli_refuse("there are more than %d candidates; list fewer values", MOST_CANDIDATES);
}

void hd_list_candidates(struct hd_tuning *tuning)
{
    const struct hd_words *macros = &tuning->words.source.macros;
    struct hd_words *values = hd_cli_allocate(macros->count, sizeof *values);
    size_t combinations = 1;
    for (size_t i = 0; i < macros->count; i++) {
        struct hd_words listed = list_values(macros->items[i]);
        for (size_t v = 0; v < listed.count; v++)
            add_once(&values[i], listed.items[v]);
        refuse_many(combinations *= values[i].count);
    }
    for (size_t n = 0; n < combinations; n++) {
        struct hd_job_words words = tuning->words;
        words.source.macros.items = hd_cli_allocate(macros->count, sizeof(char *));
        for (size_t i = macros->count, rest = n; i-- > 0; rest /= values[i].count)
            words.source.macros.items[i] = values[i].items[rest % values[i].count];
        struct hd_words groups = list_groups(tuning, &words.source);
        refuse_many(tuning->count + groups.count);
        for (size_t g = 0; g < groups.count; g++) {
            words.group = groups.items[g];
            add_candidate(tuning, &words);
        }
        free(groups.items);
    }
    free(values);
}
