/* Reads, checks and lists a solver's settings. */
#include "sparse/solvers/method.h"

#include <limits.h>
#include <locale.h>

#include "host/support/settings.h"

enum { MAX_DEPTH = 8 };

/* A word: "inner." `depth` times, a key, "=" and a value. The lengths are for printf. */
struct word {
    const char *start, *key, *value;
    int length, key_length, value_length;
    unsigned depth;
};

static bool next_word(const char **text, struct word *word)
{
    static const char space[] = " \t\r\n", inner[] = "inner.";
    const char *at = *text ? *text + strspn(*text, space) : "";
    *word = (struct word){.start = at, .key = at, .length = (int)strcspn(at, space)};
    *text = at + word->length;
    for (; !strncmp(word->key, inner, strlen(inner)); word->key += strlen(inner))
        word->depth++;
    word->key_length = (int)strcspn(word->key, "= \t\r\n");
    word->value = word->key + word->key_length + (word->key[word->key_length] == '=');
    word->value_length = (int)(*text - word->value);
    return word->length;
}

static bool spells(const char *text, int length, const char *name)
{
    return !strncmp(text, name, length) && !name[length];
}

/* The last word for a key. Its start is NULL if there is none. */
static struct word find_word(struct hd_settings settings, const char *name)
{
    struct word found = {0};
    for (struct word word; next_word(&settings.text, &word);)
        if (word.depth == settings.depth && spells(word.key, word.key_length, name))
            found = word;
    return found;
}

/* NaN unless the key allows the value. */
static double value_of(const struct word *word, const struct hd_key *key)
{
    if (key->choices) {
        unsigned index = 0;
        for (const char *at = key->choices; *at; index++) {
            int length = (int)strcspn(at, "|");
            if (length == word->value_length && !strncmp(at, word->value, length))
                return index;
            at += length + (at[length] == '|');
        }
        return NAN;
    }
    uint64_t bytes;
    if (key->of_bytes && hd_whole_read(word->value, true, (uint64_t)key->most, &bytes) ==
                             word->value + word->value_length)
        return (double)bytes;
    char *end;
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    double number = strtod_l(word->value, &end, plain);
    freelocale(plain);
    bool fits = end == word->value + word->value_length && isfinite(number) &&
                number >= key->least && number <= key->most &&
                (!key->whole || number == floor(number));
    return fits ? number : NAN;
}

double hd_setting(struct hd_settings settings, const struct hd_key *key)
{
    struct word word = find_word(settings, key->name);
    double value = word.start ? value_of(&word, key) : NAN;
    if (!isnan(value))
        return value;
    return key->choices ? 0 : key->usual;
}

bool hd_setting_given(struct hd_settings settings, const char *name)
{
    return find_word(settings, name).start;
}

static const struct hd_method *method_in(const struct word *word,
                                         const struct hd_method *const *methods)
{
    for (size_t i = 0; word->start && methods[i]; i++)
        if (spells(word->value, word->value_length, methods[i]->name))
            return methods[i];
    return NULL;
}

static const struct hd_preconditioner_kind *kind_in(const struct word *word)
{
    for (size_t i = 0; word->start && hd_preconditioner_kinds[i]; i++)
        if (spells(word->value, word->value_length, hd_preconditioner_kinds[i]->name))
            return hd_preconditioner_kinds[i];
    return NULL;
}

const struct hd_method *hd_setting_method(struct hd_settings settings)
{
    struct word word = find_word(settings, "method");
    return method_in(&word, hd_methods);
}

const struct hd_preconditioner_kind *hd_setting_preconditioner(struct hd_settings settings)
{
    struct word word = find_word(settings, "preconditioner");
    return kind_in(&word);
}

/* Checking */

/* The keys that make sense at one depth. Below the top, whoever nests has its own defaults, so
 * without a name the keys of any method or preconditioner pass. */
struct level {
    const struct hd_method *method;
    const struct hd_preconditioner_kind *kind;
    const struct hd_key *lists[96];
    size_t count;
    bool nests;
};

static void admit(struct level *level, const struct hd_key *keys, bool nests)
{
    level->nests |= nests;
    if (keys && level->count < HD_COUNT(level->lists))
        level->lists[level->count++] = keys;
}

static struct level level_of(struct hd_settings settings, const struct hd_method *const *methods)
{
    struct word name = find_word(settings, "method");
    struct level level = {.method = method_in(&name, methods),
                          .kind = hd_setting_preconditioner(settings)};
    if (!level.method && !settings.depth)
        level.method = methods[0];
    admit(&level, hd_solver_keys, false);
    for (size_t i = 0; methods[i]; i++)
        if (!level.method || level.method == methods[i]) {
            admit(&level, methods[i]->keys, methods[i]->nests);
            admit(&level, methods[i]->rectangular ? hd_least_squares_keys : NULL, false);
        }
    for (size_t i = 0; hd_preconditioner_kinds[i]; i++) {
        const struct hd_preconditioner_kind *kind = hd_preconditioner_kinds[i];
        if (level.kind ? level.kind == kind : settings.depth)
            admit(&level, kind->keys, kind->nests);
    }
    admit(&level, level.kind || settings.depth ? hd_preconditioner_keys : NULL, false);
    return level;
}

static void check_name(hd_error *e, const struct word *word, const struct hd_method *const *methods)
{
    bool method = spells(word->key, word->key_length, "method");
    if (method ? !!method_in(word, methods) : !!kind_in(word))
        return;
    hd_fail(e, HD_ERR_SETTING, "there is no %.*s '%.*s'; the choices are", word->key_length,
            word->key, word->value_length, word->value);
    for (size_t i = 0; method && methods[i]; i++)
        hd_error_append(e, " %s", methods[i]->name);
    for (size_t i = 0; !method && hd_preconditioner_kinds[i]; i++)
        hd_error_append(e, " %s", hd_preconditioner_kinds[i]->name);
}

static void refuse_value(hd_error *e, const struct word *word, const struct hd_key *key)
{
    hd_fail(e, HD_ERR_SETTING, "%s cannot be '%.*s'; ", key->name, word->value_length, word->value);
    if (key->choices)
        hd_error_append(e, "the choices are %s", key->choices);
    else
        hd_error_append(e, "it takes a %snumber from %g to %g%s", key->whole ? "whole " : "",
                        key->least, key->most,
                        key->of_bytes ? ", which may end in k, M, G or T" : "");
}

static void check_key(hd_error *e, const struct word *word, const struct level *level)
{
    const struct hd_key *refuser = NULL;
    for (size_t i = 0; i < level->count; i++)
        for (const struct hd_key *key = level->lists[i]; key->name; key++)
            if (spells(word->key, word->key_length, key->name)) {
                if (!isnan(value_of(word, key)))
                    return;
                refuser = key;
            }
    if (refuser) {
        refuse_value(e, word, refuser);
        return;
    }
    hd_fail(e, HD_ERR_SETTING, "'%.*s' is no setting of %s%s%s; the keys are method preconditioner",
            word->length, word->start, level->method ? level->method->name : "the inner solver",
            level->kind ? " with " : "", level->kind ? level->kind->name : "");
    for (size_t i = 0; i < level->count; i++)
        for (const struct hd_key *key = level->lists[i]; key->name; key++)
            hd_error_append(e, " %s", key->name);
}

static bool is_name(const struct word *word)
{
    return spells(word->key, word->key_length, "method") ||
           spells(word->key, word->key_length, "preconditioner");
}

const struct hd_method *hd_check_settings(hd_error *e, const char *settings,
                                          const struct hd_method *const *methods)
{
    if (!e->code && settings && strlen(settings) > SHRT_MAX)
        hd_fail(e, HD_ERR_SETTING, "the settings are longer than %d bytes", SHRT_MAX);
    /* Names first, since they decide what the other keys are. */
    struct word word;
    unsigned deepest = 0;
    for (const char *text = settings; !e->code && next_word(&text, &word);) {
        deepest = word.depth > deepest ? word.depth : deepest;
        if (!word.value_length)
            hd_fail(e, HD_ERR_SETTING, "'%.*s' has no value; a setting is key=value, as rtol=1e-6",
                    word.length, word.start);
        else if (word.depth > MAX_DEPTH)
            hd_fail(e, HD_ERR_SETTING, "solvers nest at most %d deep", MAX_DEPTH);
        else if (is_name(&word))
            check_name(e, &word, word.depth ? hd_methods : methods);
    }
    for (unsigned depth = 0; depth <= deepest && !e->code; depth++) {
        struct level level =
            level_of((struct hd_settings){settings, depth}, depth ? hd_methods : methods);
        const struct hd_method *method = level.method;
        if (method && (method->unpreconditioned || method->factorise) && level.kind &&
            strcmp(level.kind->name, "none") != 0)
            hd_fail(e, HD_ERR_SETTING, "%s takes no preconditioner%s", method->name,
                    method->nests ? " of its own; use inner.preconditioner" : "");
        for (const char *text = settings; !e->code && next_word(&text, &word);)
            if (word.depth == depth && !is_name(&word))
                check_key(e, &word, &level);
            else if (word.depth > depth && !level.nests)
                hd_fail(e, HD_ERR_SETTING,
                        "'%.*s' has no use, since the method and preconditioner above it have no "
                        "inner one",
                        word.length, word.start);
    }
    return level_of((struct hd_settings){settings, 0}, methods).method;
}

void hd_solver_check_settings(hd_error *e, const char *settings)
{
    hd_check_settings(e, settings, hd_methods);
}

/* Listing */

static void list_keys(FILE *out, int indent, const struct hd_key *keys)
{
    for (const struct hd_key *key = keys; key && key->name; key++) {
        int used = key->choices ? fprintf(out, "%*s%s=%s", indent, "", key->name, key->choices)
                                : fprintf(out, "%*s%s=%g", indent, "", key->name, key->usual);
        fprintf(out, "%*s %s\n", used < 27 ? 27 - used : 1, "", key->help);
    }
}

void hd_solver_list_settings(FILE *out)
{
    if (!out)
        return;
    fputs("Settings, each shown with its default first. Those of a nested solver or\n"
          "preconditioner begin with \"inner.\".\n",
          out);
    list_keys(out, 2, hd_solver_keys);
    fputs("\nmethod=\n", out);
    for (size_t i = 0; hd_methods[i]; i++) {
        fprintf(out, "  %-25s %s\n", hd_methods[i]->name, hd_methods[i]->help);
        list_keys(out, 4, hd_methods[i]->keys);
        list_keys(out, 4, hd_methods[i]->rectangular ? hd_least_squares_keys : NULL);
    }
    fputs("\npreconditioner=\n", out);
    for (size_t i = 0; hd_preconditioner_kinds[i]; i++) {
        const struct hd_preconditioner_kind *kind = hd_preconditioner_kinds[i];
        fprintf(out, "  %-25s %s\n", kind->name, kind->help);
        list_keys(out, 4, kind->keys);
    }
    fputs("\nWith any preconditioner:\n", out);
    list_keys(out, 2, hd_preconditioner_keys);
}
