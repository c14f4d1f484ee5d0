/* Files of matrices and vectors, in every format. What is accepted must be well formed. */
#include <heddle/sparse.h>
#include <zlib.h>

#include "fuzz/fuzz.h"

static void check_rows(const hd_matrix *a)
{
    hd_error e = {0};
    size_t rows = hd_matrix_rows(a), entries = hd_matrix_entries(a);
    int64_t *start = calloc(rows + 1, sizeof *start);
    int32_t *column = calloc(entries + 1, sizeof *column);
    hd_matrix_get_csr(&e, a, start, column, NULL);
    assert(!e.code && start[0] == 0 && (size_t)start[rows] == entries);
    for (size_t i = 0; i < rows; i++)
        for (int64_t k = start[i]; k < start[i + 1]; k++)
            assert((size_t)column[k] < hd_matrix_cols(a) &&
                   (k == start[i] || column[k - 1] < column[k]));
    free(start);
    free(column);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* The binary form gets its checksum, or no change would pass it. */
    char *bytes = fuzz_copy(data, size);
    if (size > 8 && memcmp(data, "\x89HDM", 4) == 0) {
        uint32_t sum = (uint32_t)crc32_z(0, data, size - sizeof sum);
        memcpy(bytes + size - sizeof sum, &sum, sizeof sum);
    }
    const char *path = fuzz_file(bytes, size);
    free(bytes);

    hd_error e = {0};
    hd_vector *b;
    hd_type type = size % 4 ? HD_AS_STORED : HD_C32;
    hd_matrix *a = hd_matrix_load(&e, path, type, &b);
    assert(!a == !!e.code && (!b || hd_vector_length(b) == hd_matrix_rows(a)));
    if (fuzz_succeeded(&e))
        check_rows(a);
    hd_release(a);
    hd_release(b);

    hd_vector *v = hd_vector_load(&e, path, type);
    assert(!v == !!e.code);
    fuzz_succeeded(&e);
    hd_release(v);
    return 0;
}
