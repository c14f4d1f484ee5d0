/* Text that is printed into memory. */
#ifndef HD_BASE_TEXT_H
#define HD_BASE_TEXT_H

#include <stdio.h>

/* To be freed, or NULL without memory. */
char *hd_text(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* As open_memstream, which however drops without a word what it has no memory for. Closing this
 * stream stores all of the text, to be freed, or else NULL and 0. `size` may be NULL. */
FILE *hd_text_open(char **text, size_t *size);

#endif
