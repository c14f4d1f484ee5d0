/* What the readers of text make of a file: its entries, in the file's order. */
#ifndef HD_SPARSE_FILES_ENTRIES_H
#define HD_SPARSE_FILES_ENTRIES_H

#include "sparse/files/source.h"
#include "sparse/matrix/csr.h"

enum hd_symmetry { HD_GENERAL, HD_SYMMETRIC, HD_SKEW, HD_HERMITIAN };

struct hd_entries {
    size_t rows, cols;
    enum hd_symmetry symmetry;
    unsigned indices; /* on a line: 2, 1 for a vector's, or 0 where the order says it all */
    unsigned numbers; /* on a line: 1, 2 for complex values, or 0 for a pattern of ones */

    size_t count, capacity;
    int32_t *row, *column; /* from 0; NULL without indices */
    double *value;
    bool out_of_order; /* they may not ascend strictly, by row and then by column */
};

static inline unsigned hd_entry_parts(const struct hd_entries *entries)
{
    return entries->numbers == 2 ? 2 : 1;
}

/* Makes room for `count` in all, and for more if that spares growing again, up to `most`. */
bool hd_entries_reserve(hd_error *e, struct hd_entries *entries, size_t count, size_t most);
void hd_entries_free(struct hd_entries *entries);

/* Checks and takes the sizes in the line just read. `count` is how many entries it promises. */
void hd_entries_set_shape(hd_error *e, const struct hd_source *source, struct hd_entries *entries,
                          int64_t rows, int64_t cols, uint64_t count);

/* What is wrong with this value on the diagonal, or NULL. */
const char *hd_diagonal_fault(const struct hd_entries *entries, const double *value);

/* Mirrors a triangle, and adds repeats. It frees the entries. */
struct hd_csr hd_entries_to_csr(hd_error *e, const struct hd_source *source,
                                struct hd_entries *entries);

/* The type to make, given the one that was asked for and the file's own. The values become complex
 * if that is. */
hd_type hd_settle_values(hd_error *e, const char *path, hd_type asked, struct hd_csr *a,
                         hd_type stored);

/* The formats */

/* The rest of the file: `promised` lines of entries, or with SIZE_MAX any number. */
void hd_read_entry_lines(hd_error *e, struct hd_source *source, struct hd_entries *entries,
                         size_t promised);

bool hd_is_matrix_market(struct hd_bytes start);
struct hd_entries hd_read_matrix_market(hd_error *e, struct hd_source *source);

/* Only the lines before its entries, of which it promises so many. */
struct hd_entries hd_read_matrix_market_head(hd_error *e, struct hd_source *source,
                                             uint64_t *promised);

/* Unless `b` is NULL, it gets the values of the first right-hand side, if there is one. */
bool hd_is_boeing(struct hd_bytes start);
struct hd_entries hd_read_boeing(hd_error *e, struct hd_source *source, struct hd_entries *b);

#endif
