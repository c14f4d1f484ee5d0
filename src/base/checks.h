/* The words of HEDDLE_CHECK, which the device, the task runtime and the command read. */
#ifndef HD_BASE_CHECKS_H
#define HD_BASE_CHECKS_H

#include <stdbool.h>
#include <stddef.h>

enum hd_check_kind {
    HD_CHECK_MEMORY = 1 << 0,
    HD_CHECK_BARRIERS = 1 << 1,
    HD_CHECK_RACES = 1 << 2,
    HD_CHECK_ALL = HD_CHECK_MEMORY | HD_CHECK_BARRIERS | HD_CHECK_RACES
};

#define HD_CHECK_SEPARATORS ", "
#define HD_CHECK_CAPTURE "capture="

/* Adds the kinds that a word names. Returns false for any other word, a capture included. */
bool hd_check_word(const char *word, size_t length, unsigned *kinds);

/* The kinds that the variable asks for. As on the device, a word that is not known asks for all. */
unsigned hd_checks_asked(void);

#endif
