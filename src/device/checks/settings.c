/* Reads HEDDLE_CHECK. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "device/checks/checks.h"

static struct hd_check_settings settings = {.launch = 1};

static bool take_capture(char *name)
{
    char *number = strchr(name, ':'), *end = "";
    if (number) {
        *number++ = '\0';
        settings.launch = *number == '-' ? 0 : strtoull(number, &end, 10);
    }
    if (*name && !*end && settings.launch)
        settings.captured = strdup(name);
    if (number)
        number[-1] = ':';
    return settings.captured;
}

static bool take(char *word)
{
    size_t key = strlen(HD_CHECK_CAPTURE);
    if (strncmp(word, HD_CHECK_CAPTURE, key) == 0)
        return !settings.captured && take_capture(word + key);
    return hd_check_word(word, strlen(word), &settings.kinds);
}

static void read_settings(void)
{
    char *text = strdup(secure_getenv("HEDDLE_CHECK") ?: ""), *rest = text;
    for (char *word; text && (word = strtok_r(rest, HD_CHECK_SEPARATORS, &rest));)
        if (!take(word)) {
            fprintf(
                stderr,
                "heddle: HEDDLE_CHECK has no word '%s', so everything is checked; it takes all, "
                "memory, barriers, races and one capture=KERNEL[:LAUNCH]\n",
                word);
            settings.kinds = HD_CHECK_ALL;
        }
    free(text);
}

const struct hd_check_settings *hd_check_settings(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_settings);
    return &settings;
}
