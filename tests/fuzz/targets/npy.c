/* NumPy's files. A file and a pipe must read alike, and an array must survive being stored. */
#include "fuzz/fuzz.h"
#include "host/support/array.h"

static struct hd_array load(FILE *in)
{
    hd_error e = {0};
    assert(in);
    struct hd_array array = hd_npy_load(&e, in, "input");
    assert(!array.data == !!e.code);
    fuzz_succeeded(&e);
    fclose(in);
    return array;
}

/* Frees the second. */
static void expect_equal(const struct hd_array *a, struct hd_array b)
{
    assert(!a->data == !b.data && a->type == b.type && a->item_bytes == b.item_bytes &&
           a->axes == b.axes && !memcmp(a->shape, b.shape, a->axes * sizeof *a->shape));
    assert(!b.data || !memcmp(a->data, b.data, hd_array_bytes(a)));
    free(b.data);
    free(b.descr);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct hd_array array = load(fopen(fuzz_file(data, size), "re"));
    expect_equal(&array, load(fmemopen((void *)data, size, "r")));
    if (!array.data)
        return 0;
    hd_error e = {0};
    char *stored;
    FILE *out = open_memstream(&stored, &size);
    hd_npy_store(&e, out, &array);
    fclose(out);
    expect_equal(&array, load(fmemopen(stored, size, "r")));
    free(stored);
    free(array.data);
    free(array.descr);
    return 0;
}
