/* The one table of debugging flags. */
#include "base/debug.h"

#include "base/environment.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* Every name that the compiler gives to hd_enabled, and then those of the device. */
static const char optimisations[] =
    "axes|bundles|combine-atomics|grid-loops|guesses|half-lanes|interleave|local-atomics|"
    "merge-cuts|narrowing|one-function|optimise|pair-angles|prefetch|real-division|recompute|"
    "regroup|scalar-tests|share-copies|skips|streaming|strides|swaps|tables|tiles|unroll|"
    "unroll-rows|whole-copies|widen-masks|widen-plain|"
    "arguments|huge-pages|timing";

static const struct flag {
    const char *name, *values; /* values: NULL, or alternatives between bars */
    bool for_compiler;
    const char *help;
} known[] = {
    {"help", NULL, false, "list these flags"},
    {"errors", NULL, false, "explain each OpenCL error on standard error"},
    {"cache", NULL, false, "report cache hits and misses, and each start of the compiler"},
    {"memory", NULL, false, "report the peak of allocated memory at exit"},
    {"forms", NULL, false, "report each form that is loaded, and each verdict of timing"},
    {"gpu-forms", NULL, false, "run sparse matrices and tasks on any device as on a GPU"},
    {"isa", "avx512|avx2|sse4.2", true, "use no later instruction set than this"},
    {"plain", NULL, true, "run one work-item at a time"},
    {"vector", NULL, true, "use vector lanes even where the plain form should be faster"},
    {"parts", "1|2|4|8", true, "keep this many vectors of work-items in flight"},
    {"choice", "0|1|2|3", true, "use this one of the forms that timing would rank"},
    {"specialise", NULL, true, "compile for the values of integer arguments at once"},
    {"eager", NULL, true, "try other code without waiting, and keep it whatever its time"},
    {"off", optimisations, true, "skip one optimisation; may be repeated"},
    {"verify", NULL, true, "check the compiler's code after each pass"},
    {"dump", NULL, true, "print the compiler's code after each pass, and the assembly"},
    {"time", NULL, true, "print the time of each pass"},
};

/* A word is not terminated; it ends at the next comma. */
static size_t word_length(const char *word)
{
    return strcspn(word, ",");
}

static const char *first_word(const char *flags)
{
    if (!flags)
        return NULL;
    flags += strspn(flags, ",");
    return *flags ? flags : NULL;
}

static const char *next_word(const char *word)
{
    return first_word(word + word_length(word));
}

/* Takes one alternative off the front, or returns NULL. */
static const char *next_choice(const char **choices, int *length)
{
    const char *choice = *choices;
    *length = (int)strcspn(choice, "|");
    *choices += *length + (choice[*length] == '|');
    return *length ? choice : NULL;
}

static bool is_choice(const char *choices, const char *value, size_t length)
{
    int span;
    for (const char *choice; (choice = next_choice(&choices, &span));)
        if ((size_t)span == length && strncmp(choice, value, length) == 0)
            return true;
    return false;
}

static const struct flag *find_flag(const char *word)
{
    size_t name = strcspn(word, ",="), whole = word_length(word);
    for (const struct flag *f = known; f < known + sizeof known / sizeof *known; f++) {
        if (strlen(f->name) != name || strncmp(f->name, word, name) != 0)
            continue;
        if (f->values ? whole > name && is_choice(f->values, word + name + 1, whole - name - 1)
                      : whole == name)
            return f;
    }
    return NULL;
}

bool hd_debug_has(const char *flags, const char *word)
{
    size_t length = strlen(word);
    for (const char *w = first_word(flags); w; w = next_word(w))
        if (word_length(w) == length && strncmp(w, word, length) == 0)
            return true;
    return false;
}

long hd_debug_number(const char *flags, const char *name, long otherwise)
{
    for (const char *w = first_word(flags); w; w = next_word(w)) {
        const struct flag *f = find_flag(w);
        if (f && f->values && strcmp(f->name, name) == 0)
            return strtol(w + strlen(name) + 1, NULL, 10);
    }
    return otherwise;
}

void hd_debug_check(const char *flags, FILE *out)
{
    bool list = hd_debug_has(flags, "help");
    for (const char *w = first_word(flags); w; w = next_word(w))
        if (!find_flag(w)) {
            fprintf(out, "heddle: HEDDLE_DEBUG has no flag '%.*s'\n", (int)word_length(w), w);
            list = true;
        }
    if (!list)
        return;
    fputs("HEDDLE_DEBUG takes these flags, separated by commas:\n", out);
    for (const struct flag *f = known; f < known + sizeof known / sizeof *known; f++) {
        const char *values = f->values == optimisations ? "NAME" : f->values;
        int used = fprintf(out, "  %s%s%s", f->name, values ? "=" : "", values ? values : "");
        fprintf(out, "%*s%s\n", 27 - used, "", f->help);
    }
    fputs("NAME is one of:", out);
    int length, column = 0;
    for (const char *name, *rest = optimisations; (name = next_choice(&rest, &length));) {
        fprintf(out, "%s %.*s", column++ % 8 ? "" : "\n ", length, name);
    }
    fputc('\n', out);
}

const char *hd_debug_optimisations(void)
{
    return optimisations;
}

char *hd_debug_for_compiler(const char *flags)
{
    char *kept = calloc(flags ? strlen(flags) + 1 : 1, 1), *end = kept;
    for (const char *w = first_word(flags); kept && w; w = next_word(w)) {
        const struct flag *f = find_flag(w);
        if (!f || !f->for_compiler)
            continue;
        if (end != kept)
            *end++ = ',';
        end = mempcpy(end, w, word_length(w));
    }
    return kept;
}

void hd_remark(const char *flag, const char *format, ...)
{
    if (!hd_debug_has(hd_environment_get(HD_ENV_DEBUG), flag))
        return;
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fprintf(stderr, "heddle: %s\n", line);
}
