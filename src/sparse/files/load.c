/* The public readers: they tell the format, and give the result the type that was asked for. */
#include "host/support/array.h"
#include "sparse/files/binary.h"
#include "sparse/files/entries.h"
#include "sparse/operations.h"

#include <float.h>

static bool has_at(struct hd_bytes start, size_t place, const char *signature)
{
    return start.size >= place + strlen(signature) &&
           !memcmp(start.data + place, signature, strlen(signature));
}

/* Names the files that are most often given by mistake. */
static void refuse_others(hd_error *e, const struct hd_source *source, struct hd_bytes start)
{
    static const struct {
        size_t place;
        const char *signature, *verdict;
    } others[] = {
        {257, "ustar", "a tar archive; unpack it first"},
        {0, "PK\3\4", "a zip archive, as .npz files are too; unpack or convert it first"},
        {0, "BZh", "compressed by bzip2, and only gzip can be read"},
        {0, "\3757zXZ", "compressed by xz, and only gzip can be read"},
        {0, "\50\265\57\375", "compressed by zstd, and only gzip can be read"},
        {0, "\37\213", "gzipped twice"},
        {0, "\377\376", "in UTF-16; save it as UTF-8"},
        {0, "\376\377", "in UTF-16; save it as UTF-8"},
        {0, "\223NUMPY", "a NumPy array, which can only be a vector; use scipy.io.mmwrite"},
        {1, "\22\173\120", "a PETSc file; save the matrix in Matrix Market form"},
        {0, "MATLAB", "a MATLAB file; save the matrix in Matrix Market form"},
    };
    if (!start.size)
        hd_source_fail(e, source, 0, "the file is empty");
    for (size_t i = 0; i < HD_COUNT(others); i++)
        if (has_at(start, others[i].place, others[i].signature))
            hd_source_fail(e, source, 0, "it is %s", others[i].verdict);
}

static void make_complex(hd_error *e, struct hd_csr *a)
{
    size_t count = hd_csr_entries(a);
    hd_number *value = hd_is_complex(a->type) ? NULL : hd_array_new(e, count, sizeof *value);
    if (!value)
        return;
    for (size_t k = 0; k < count; k++)
        value[k] = ((const double *)a->value)[k];
    free(a->value);
    a->value = value;
    a->type = HD_C64;
}

hd_type hd_settle_values(hd_error *e, const char *path, hd_type asked, struct hd_csr *a,
                         hd_type stored)
{
    hd_type type = asked == HD_AS_STORED ? stored : asked;
    if (!e->code && (type < HD_F32 || type > HD_C64))
        hd_fail(e, HD_ERR_TYPE, "the type must be HD_AS_STORED, HD_F32, HD_F64, HD_C32 or HD_C64");
    if (!e->code && hd_is_complex(stored) && !hd_is_complex(type))
        hd_fail(e, HD_ERR_TYPE, "'%.500s' holds complex values, which %s cannot", path,
                hd_type_name(type));
    size_t parts = hd_csr_entries(a) * (hd_is_complex(stored) ? 2 : 1);
    for (size_t k = 0; type == hd_narrow(type) && k < parts && !e->code; k++)
        if (fabs(((const double *)a->value)[k]) > FLT_MAX)
            hd_fail(e, HD_ERR_TYPE, "'%.500s' holds %g, which is too large for %s", path,
                    ((const double *)a->value)[k], hd_type_name(type));
    if (hd_is_complex(type))
        make_complex(e, a);
    return type;
}

/* Frees the entries. */
static hd_vector *make_vector(hd_error *e, const struct hd_source *source,
                              struct hd_entries *entries, hd_type type)
{
    if (entries->rows != 1 && entries->cols != 1)
        hd_source_fail(e, source, 0, "it is %zu x %zu, but a vector has one column or one row",
                       entries->rows, entries->cols);
    size_t length = entries->rows * entries->cols;
    struct hd_csr a = hd_entries_to_csr(e, source, entries);
    type = hd_settle_values(e, source->path, type, &a, a.type);
    size_t size = hd_type_size(a.type);
    char *dense = e->code ? NULL : hd_allocate(e, length, size);
    for (size_t i = 0; dense && i < a.rows; i++)
        for (int64_t k = a.start[i]; k < a.start[i + 1]; k++)
            memcpy(dense + (i + a.column[k]) * size, (char *)a.value + k * size, size);
    hd_csr_free(&a);
    hd_vector *v = hd_vector_make(e, NULL, type, length, dense);
    free(dense);
    return v;
}

static struct hd_entries read_text_matrix(hd_error *e, struct hd_source *source,
                                          struct hd_bytes start, struct hd_entries *b)
{
    if (hd_is_matrix_market(start))
        return hd_read_matrix_market(e, source);
    if (hd_is_boeing(start))
        return hd_read_boeing(e, source, b);
    refuse_others(e, source, start);
    hd_source_fail(
        e, source, 1,
        "'%s' is no banner such as '%%%%MatrixMarket matrix coordinate real general', and "
        "the file is not in Harwell-Boeing or Rutherford-Boeing form either",
        hd_excerpt_of(start.data, strcspn(start.data, "\r\n")).text);
    return (struct hd_entries){0};
}

hd_matrix *hd_matrix_load(hd_error *e, const char *path, hd_type type, hd_vector **b)
{
    if (b)
        *b = NULL;
    struct hd_source source = hd_source_open(e, path);
    struct hd_bytes start = hd_source_peek(e, &source);
    struct hd_entries side = {0};
    struct hd_csr csr = {0};
    hd_type stored = HD_F64;
    if (hd_is_binary(start)) {
        csr = hd_read_binary(e, &source, &stored);
    } else if (!e->code) {
        struct hd_entries entries = read_text_matrix(e, &source, start, b ? &side : NULL);
        csr = hd_entries_to_csr(e, &source, &entries);
        stored = csr.type;
    }
    type = hd_settle_values(e, path, type, &csr, stored);
    hd_matrix *a = hd_matrix_adopt(e, NULL, type, &csr, HD_KEEP_CSR);
    if (b && side.cols)
        *b = make_vector(e, &source, &side, type);
    hd_source_close(&source);
    if (!e->code)
        return a;
    hd_release(a);
    return NULL;
}

hd_matrix *hd_matrix_read(hd_error *e, const char *path)
{
    return hd_matrix_load(e, path, HD_AS_STORED, NULL);
}

struct stream {
    hd_error *e;
    struct hd_source *source;
};

static ssize_t read_stream(void *cookie, char *to, size_t size)
{
    const struct stream *stream = cookie;
    return (ssize_t)hd_source_take(stream->e, stream->source, to, size);
}

static struct hd_array load_npy(hd_error *e, struct hd_source *source)
{
    FILE *in =
        fopencookie(&(struct stream){e, source}, "r", (cookie_io_functions_t){.read = read_stream});
    if (!in)
        hd_fail(e, HD_ERR_MEMORY, "out of memory for reading '%.500s'", source->path);
    struct hd_array array = hd_npy_load(e, in, source->path);
    if (in)
        fclose(in);
    hd_source_peek(e, source); /* gzip's checksum comes last */
    return array;
}

/* `stored` gets the array's type if that is a value type. */
static struct hd_entries read_npy(hd_error *e, struct hd_source *source, hd_type *stored)
{
    struct hd_array array = load_npy(e, source);
    size_t long_axes = 0;
    for (unsigned axis = 0; axis < array.axes; axis++)
        long_axes += array.shape[axis] != 1;
    if (array.type == HD_BYTES)
        hd_source_fail(e, source, 0, "it holds records or booleans, not numbers");
    if (long_axes > 1)
        hd_source_fail(e, source, 0, "its shape is %s, but a vector has one column or one row",
                       hd_array_shape(&array).text);
    struct hd_entries entries = {.numbers = hd_is_complex(array.type) ? 2 : 1,
                                 .count = array.count};
    hd_entries_set_shape(e, source, &entries, (int64_t)array.count, 1, array.count);
    hd_entries_reserve(e, &entries, array.count, array.count);
    for (size_t k = 0; k < array.count * entries.numbers && !e->code; k++) {
        entries.value[k] = (double)hd_element_get(hd_real_type(array.type), array.data, k);
        if (!isfinite(entries.value[k]))
            hd_source_fail(e, source, 0, "its element [%zu] is not finite", k / entries.numbers);
    }
    *stored = array.type >= HD_F32 ? array.type : HD_F64;
    free(array.data);
    free(array.descr);
    return entries;
}

static struct hd_entries read_column(hd_error *e, struct hd_source *source)
{
    struct hd_entries entries = {.numbers = 1};
    hd_read_entry_lines(e, source, &entries, SIZE_MAX);
    if (!entries.count)
        hd_source_fail(e, source, 0, "the file holds no numbers");
    hd_entries_set_shape(e, source, &entries, (int64_t)entries.count, 1, entries.count);
    return entries;
}

hd_vector *hd_vector_load(hd_error *e, const char *path, hd_type type)
{
    struct hd_source source = hd_source_open(e, path);
    struct hd_bytes start = hd_source_peek(e, &source);
    struct hd_entries entries = {0};
    hd_type stored = HD_AS_STORED;
    if (has_at(start, 0, "\223NUMPY")) {
        entries = read_npy(e, &source, &stored);
    } else if (hd_is_matrix_market(start)) {
        entries = hd_read_matrix_market(e, &source);
    } else if (!e->code) {
        refuse_others(e, &source, start);
        if (hd_is_binary(start) || hd_is_boeing(start))
            hd_source_fail(e, &source, 0, "it holds a matrix, not a vector");
        entries = read_column(e, &source);
    }
    hd_vector *v =
        e->code ? NULL : make_vector(e, &source, &entries, type == HD_AS_STORED ? stored : type);
    hd_entries_free(&entries);
    hd_source_close(&source);
    return v;
}
