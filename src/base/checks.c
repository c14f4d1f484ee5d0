/* The words that name kinds of checks, in any case. */
#include "base/checks.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *word;
    unsigned kinds;
} words[] = {{"0", 0},
             {"off", 0},
             {"1", HD_CHECK_ALL},
             {"all", HD_CHECK_ALL},
             {"memory", HD_CHECK_MEMORY},
             {"barriers", HD_CHECK_BARRIERS},
             {"races", HD_CHECK_RACES}};

bool hd_check_word(const char *word, size_t length, unsigned *kinds)
{
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (strlen(words[i].word) == length && strncasecmp(word, words[i].word, length) == 0) {
            *kinds |= words[i].kinds;
            return true;
        }
    return false;
}

unsigned hd_checks_asked(void)
{
    const char *word = secure_getenv("HEDDLE_CHECK") ?: "";
    unsigned kinds = 0;
    for (size_t length; *(word += strspn(word, HD_CHECK_SEPARATORS)); word += length) {
        length = strcspn(word, HD_CHECK_SEPARATORS);
        if (!hd_check_word(word, length, &kinds) &&
            strncmp(word, HD_CHECK_CAPTURE, strlen(HD_CHECK_CAPTURE)) != 0)
            return HD_CHECK_ALL;
    }
    return kinds;
}
