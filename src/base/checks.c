/* The words that name kinds of checks, in any case. */
#include "base/checks.h"

#include <string.h>

static const struct {
    const char *word;
    unsigned kinds;
} words[] = {{"0", 0},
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
