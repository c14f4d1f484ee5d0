/* Reads settings: key=value words. */
#include "host/support/settings.h"

#include <errno.h>

static bool choose(struct hd_setting *setting)
{
    size_t length = strlen(setting->text);
    setting->choice = 0;
    for (const char *at = setting->choices; *at; setting->choice++) {
        size_t size = strcspn(at, "|");
        if (size == length && !strncmp(at, setting->text, size))
            return true;
        at += size + (at[size] == '|');
    }
    return false;
}

bool hd_settings_parse(hd_error *e, const char *what, const char *text, size_t count,
                       struct hd_setting *settings)
{
    static const char space[] = " \t\r\n";
    while (!e->code && text && *(text += strspn(text, space))) {
        int length = (int)strcspn(text, space), key = (int)strcspn(text, "= \t\r\n");
        struct hd_setting *found = NULL;
        for (size_t i = 0; i < count; i++)
            if (!strncmp(settings[i].key, text, key) && !settings[i].key[key])
                found = &settings[i];
        if (!found || length <= key + 1) {
            hd_fail(e, HD_ERR_SETTING, "'%.*s' is no setting of %s; the choices are", length, text,
                    what);
            for (size_t i = 0; i < count; i++)
                hd_error_append(e, " %s=%s", settings[i].key, settings[i].choices ?: "VALUE");
        } else if (snprintf(found->text, sizeof found->text, "%.*s", length - key - 1,
                            text + key + 1) >= (int)sizeof found->text) {
            hd_fail(e, HD_ERR_SETTING, "the %s of %s is longer than %zu bytes", found->key, what,
                    sizeof found->text - 1);
        } else if (found->choices && !choose(found)) {
            hd_fail(e, HD_ERR_SETTING, "the %s of %s cannot be '%s'; the choices are %s",
                    found->key, what, found->text, found->choices);
        }
        text += length;
    }
    return !e->code;
}

const char *hd_whole_read(const char *text, bool of_bytes, uint64_t most, uint64_t *number)
{
    static const char units[] = "kKmMgGtT";
    char *end;
    errno = 0;
    uint64_t digits = strtoull(text, &end, 10);
    const char *unit = of_bytes && *end ? strchr(units, *end) : NULL;
    int shift = unit ? 10 * (1 + (int)(unit - units) / 2) : 0;
    *number = digits << shift;
    return errno || end == text || *text == '-' || digits > most >> shift ? NULL : end + !!unit;
}
