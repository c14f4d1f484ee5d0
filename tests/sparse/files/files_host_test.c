/* Each form of each file format, what users do to them, and what must be refused. */
#include "sparse/support/sparse.h"

#include <dirent.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define MM "%%MatrixMarket matrix "
#define REAL MM "coordinate real general\n"

static hd_matrix *read_text(const char *text)
{
    return keep(hd_matrix_read(e, write_file("a", text)));
}

static double complex *dense_of(const hd_matrix *a)
{
    size_t count = hd_matrix_rows(a) * hd_matrix_cols(a);
    void *values = scratch(count, hd_type_size(hd_matrix_type(a)));
    hd_matrix_get_dense(e, a, values);
    assert_clear();
    return widened(hd_matrix_type(a), count, values);
}

static void forms(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        double complex by_columns[4];
    } files[] = {
        {REAL "2 2 3\n1 1 1\n1 2 2.5\n2 2 -3e0\n", {1, 0, 2.5, -3}},
        {REAL "2 2 3\n2 1 1\n1 1 2\n2 1 4", {2, 5, 0, 0}},
        {REAL "2 2 2\n2 1 1\n2 1 4\n", {0, 5, 0, 0}},
        {REAL "2 2 0\n", {0}},
        {MM "coordinate integer symmetric\n2 2 2\n2 1 5000000000\n2 2 1\n", {0, 5e9, 5e9, 1}},
        {MM "coordinate real symmetric\n2 2 2\n1 2 7\n1 1 1\n", {1, 7, 7, 0}},
        {MM "coordinate pattern symmetric\n2 2 2\n1 1\n2 1\n", {1, 1, 1, 0}},
        {MM "coordinate real skew-symmetric\n2 2 2\n1 1 0\n2 1 3\n", {0, 3, -3, 0}},
        {MM "coordinate complex hermitian\n2 2 2\n1 1 2 0\n2 1 1 3\n",
         {2, 1 + 3 * I, 1 - 3 * I, 0}},
        {MM "coordinate complex symmetric\n2 2 1\n2 1 1 3\n", {0, 1 + 3 * I, 1 + 3 * I, 0}},
        {MM "coordinate complex skew-symmetric\n2 2 1\n2 1 1 3\n", {0, 1 + 3 * I, -1 - 3 * I, 0}},
        {MM "array real general\n2 2\n1\n2\n0\n4\n", {1, 2, 0, 4}},
        {MM "array real symmetric\n2 2\n1\n2\n3\n", {1, 2, 2, 3}},
        {MM "array integer skew-symmetric\n2 2\n2\n", {0, 2, -2, 0}},
        {MM "array complex hermitian\n2 2\n1 0\n0 2\n3 0\n", {1, 2 * I, -2 * I, 3}},
        {"\xEF\xBB\xBF\n%matrixmarket MATRIX Coordinate DOUBLE General \r\n%\r\n\r\n 2\t2 2 \r\n"
         "\r\n% between\r\n 1\t1\t+1.5D+01 \r\n2.0 2e0 .5-2 % after\r\n\r\n\x1a",
         {15, 0, 0, 0.005}},
        {MM "coordinate real general\r2 2 2\r1 1 1.\r0000000002 02 2\r", {1, 0, 0, 2}},
        /* Harwell-Boeing and Rutherford-Boeing. SciPy's fields are narrower than it says. */
        {"title\n 3 1 1 1\nRUA 2 2 3 0\n(3I2) (3I2) (3E10.1)\n 1 3 4\n 1 2 2\n"
         " 1.0E-119-2.5E+120-3.0E-100\n",
         {1e-119, -2.5e120, 0, -3e-100}},
        {"title\n 3 1 1 1 0\nRUA 2 2 3 0\n(3I1) (3I1) (1P,3D9.2)\n134\n122\n 1.00D+00-2.50D-01 "
         "3.00D 01\n",
         {1, -0.25, 0, 30}},
        {"\n 4 1 1 2\nrsa 2 2 3 0\n(3i4) (3i4) (2(1X,1P,F6.1))\n1 3 4\n1 2 2\n   10.0-2000.0\n   "
         "30.0\n",
         {1, -200, -200, 3}},
        {"t\r\n 3 1 1 1\r\ncha 2 2 1 0\r\n(3I4) (3I4) (2ES12.3E2)\r\n1 2 2\r\n2\r\n1.0E0 2.0E0\r\n",
         {0, 1 + 2 * I, 1 - 2 * I, 0}},
        {"t\n 3 1 1 1\niua 2 2 2 0\n(3I2) (3I2) (2I3)\n 1 2 3\n 2 1\n-12345\n", {0, -12, 345, 0}},
        {"t\n 2 1 1 0\npza 2 2 1 0\n(3I4) (3I4)\n1 2 2\n2\n", {0, 1, -1, 0}},
    };
    for (size_t i = 0; i < COUNT(files); i++) {
        hd_matrix *a = read_text(files[i].text);
        assert_clear();
        assert_true(hd_matrix_rows(a) == 2 && hd_matrix_cols(a) == 2);
        assert_near(4, dense_of(a), files[i].by_columns, 0);
    }
}

static void refusals(void **state)
{
    (void)state;
    static const char *const files[][3] = {
        {"", "a: ", "empty"},
        {"2 2 1\n1 1 1\n", "line 1", "no banner"},
        {"BZh91AY", "a: ", "bzip2"},
        {"\223NUMPY\1", "a: ", "only be a vector"},
        {"\xff\xfe%", "a: ", "UTF-16"},
        {MM "sparse real general\n", "line 1", "'sparse'; the choices are coordinate, array"},
        {MM "coordinate real\n1 1 0\n", "line 1", "symmetry"},
        {MM "array pattern general\n", "line 1", "pattern"},
        {REAL "% nothing\n", "line 2", "ends before its sizes"},
        {REAL "2,2,1\n", "line 2", "3 whole numbers"},
        {REAL "2 2 1 1\n", "line 2", "3 whole numbers"},
        {REAL "2 -2 1\n", "line 2", "3 whole numbers"},
        {REAL "3000000000 2 0\n", "line 2", "2147483647"},
        {REAL "2000000000 2000000000 1\n1 1 1\n", "line 2", "only 1 entries"},
        {REAL "2 2 900000000000000\n1 1 1\n", "line 2",
         "900000000000000 entries are promised here, but the file holds 1"},
        {MM "array real general\n2000000000 2000000000\n1\n", "line 2", "holds 1"},
        {REAL "2 2 1\n1 1 1\n2 2 1\n", "line 2", "1 entry is promised here, but the file holds 2"},
        {MM "array real general\n3 1\n1,2,3\n", "line 3", "a line of its own"},
        {REAL "2 2 1\n\r\n\n1 3 1\n", "line 5", "column index is 3"},
        {REAL "2 2 1\n4294967297 1 1\n", "line 3", "4294967297"},
        {REAL "2 2 1\n1.5 1 1\n", "line 3", "'1.5' is not a whole"},
        {REAL "2 2 1\n1 1\n", "line 3", "2 fields"},
        {REAL "2 2 1\n1 1 1 0\n", "line 3", "4 fields"},
        {REAL "2 2 1\n1 1 1,5\n", "line 3", "decimals need a point"},
        {REAL "2 2 1\n1 1 1e\n", "line 3", "'1e' is not a number"},
        {REAL "2 2 1\n1 1 2024-01\n", "line 3", "'2024-01' is not a number"},
        {REAL "2 2 1\n1 1\u00a01\n", "line 3", "'1 1<no-break space>1'"},
        {"%%MatrixMarket\u00a0matrix array real general\n", "line 1", "<no-break space>"},
        {REAL "2 2 1\n1 1 1e999\n", "line 3", "not finite"},
        {REAL "2 2 1\n1 1 \x1b[2J\n", "line 3", "'?[2J'"},
        {MM "coordinate real symmetric\n2 3 0\n", "line 2", "square"},
        {MM "coordinate real symmetric\n2 2 2\n1 2 1\n2 1 1\n", "(2, 1)", "both triangles"},
        {MM "coordinate real skew-symmetric\n2 2 1\n2 2 1\n", "line 3", "must be zero"},
        {MM "coordinate complex hermitian\n2 2 1\n2 2 1 1\n", "line 3", "must be real"},
        {MM "array complex hermitian\n1 1\n1 1\n", "a: ", "must be real"},
        {"t\n1 1 1 1\nRSE 2 2 1 1\n", "line 3", "elemental"},
        {"t\n1 1 1 1\nRUA 2 2 1 0\n(3I4) (3I4)\n", "line 4", "format of the values"},
        {"t\n1 1 1 1\nRUA 2 2 2 0\n(3I4) (3I4) (3E9.1)\n1 3 2\n", "line 5", "column starts is 2"},
        {"t\n1 1 1 1\nRUA 2 2 1 0\n(3I4) (3I4) (3E9.1)\n1 2 2\n3\n", "line 6", "from 1 to 2"},
        {"t\n1 1 1 1\nRUA 2 2 1 0\n(3I4) (3I4) (3E9.1)\n1 2 2\n1\nNaN\n", "line 7", "finite"},
        {"t\n1 1 1 1\nRUA 1 1 90000000000 0\n(3I4) (3I4) (3E9.1)\n1 90000000001\n", "line 5",
         "promises 90000000000"},
    };
    for (size_t i = 0; i < COUNT(files); i++)
        assert_refused(read_text(files[i][0]), HD_ERR_FILE, files[i][1], files[i][2]);
    assert_refused(hd_matrix_read(e, folder), HD_ERR_FILE, "cannot read", "directory");
    assert_refused(hd_matrix_read(e, NULL), HD_ERR_ARGUMENT, "NULL");
    const char *path = write_file("a", MM "array complex general\n1 1\n1e300 1\n");
    assert_refused(hd_matrix_load(e, path, HD_F64, NULL), HD_ERR_TYPE, "complex values");
    assert_refused(hd_matrix_load(e, path, HD_C32, NULL), HD_ERR_TYPE, "too large");
    assert_refused(hd_matrix_load(e, path, HD_I32, NULL), HD_ERR_TYPE, "HD_AS_STORED");
}

static void vectors(void **state)
{
    (void)state;
    static const char *const files[] = {
        MM "array real general\n3 1\n1\n0\n-2.5\n",
        MM "array real general\n1 3\n1\n0\n-2.5\n",
        REAL "3 1 2\n3 1 -2.5\n1 1 1\n",
        "%%MatrixMarket vector coordinate real general\n3 2\n1 1\n3 -2.5\n",
        "%%MatrixMarket vector array real general\n3\n1\n0\n-2.5\n",
        "# b\r\n1\r\n\r\n  0.0\r\n-25D-1",
    };
    for (size_t i = 0; i < COUNT(files); i++) {
        hd_vector *v = keep(hd_vector_load(e, write_file("b", files[i]), value_types[i % 4]));
        assert_true(hd_vector_length(v) == 3 && hd_vector_type(v) == value_types[i % 4]);
        assert_near(3, numbers_of(v), ((double complex[]){1, 0, -2.5}), 0);
    }
    assert_refused(hd_vector_load(e, write_file("b", "1\n2 3\n"), HD_F64), HD_ERR_FILE, "line 2",
                   "2 fields");
    assert_refused(hd_vector_load(e, write_file("b", "# none\n"), HD_F64), HD_ERR_FILE,
                   "no numbers");
    assert_refused(hd_vector_load(e, write_file("b", REAL "2 2 0\n"), HD_F64), HD_ERR_FILE,
                   "2 x 2");

    hd_vector *b;
    keep(hd_matrix_load(e,
                        write_file("a", "t\n4 1 1 1 1\nRUA 2 2 1 0\n(3I4) (3I4) (3E9.1) "
                                        "(3E4.1)\nFGX 2 0\n1 2 2\n1\n5.0\n 1.5-2.5 9.0\n 9.0\n"),
                        HD_AS_STORED, &b));
    assert_near(2, numbers_of(keep(b)), ((double complex[]){1.5, -2.5}), 0);
}

static void round_trips(void **state)
{
    static const char *const names[] = {"a.mtx", "a.mtx.gz", "a.hdm", "a.HDM.gz"};
    static const char *const vector_names[] = {"v.mtx", "v.npy", "v.npy.gz", "v.txt"};
    uint64_t seed = 5;
    for (size_t i = 0; i < 16; i++) {
        hd_type type = value_types[i / 4];
        struct model m = model_random(&seed, type, 19 + i, 23, 6);
        const char *path = write_file(names[i % 4], "old");
        hd_matrix *a = matrix_of(&m, type);
        hd_matrix_save(e, a, path);
        hd_matrix *back = keep(hd_matrix_load(e, path, i % 4 < 2 ? type : HD_AS_STORED, NULL));
        assert_true(hd_matrix_type(back) == type &&
                    hd_matrix_entries(back) == hd_matrix_entries(a));
        assert_near(m.rows * m.cols, dense_of(back), dense_of(a), 0);

        double complex *numbers = random_numbers(&seed, type, 5000);
        path = write_file(vector_names[i % 4], "old");
        if (i % 4 == 3 && is_complex_type(type)) {
            assert_refused(hd_vector_save(e, vector_of(type, 5000, numbers), path), HD_ERR_TYPE,
                           ".npy");
        } else {
            hd_vector_save(e, vector_of(type, 5000, numbers), path);
            assert_near(5000, numbers_of(keep(hd_vector_load(e, path, HD_AS_STORED))), numbers, 0);
        }
        sparse_tidy(state);
    }
}

/* No shortened or altered file may be taken for whole, or harm the reader. */
static void damage(void **state)
{
    (void)state;
    struct model m = model_grid(2, 1, 1, 2, -1, -1);
    for (int zipped = 0; zipped < 2; zipped++) {
        const char *path = write_file(zipped ? "d.mtx.gz" : "d.hdm", "");
        hd_matrix_save(e, matrix_of(&m, HD_F64), path);
        FILE *file = fopen(path, "r+");
        fseek(file, 0, SEEK_END);
        for (long at = ftell(file) - 1; at > (zipped ? 10 : 0); at--) {
            fseek(file, at, SEEK_SET);
            int byte = fgetc(file);
            for (int flip = 1; flip >= 0 && !zipped; flip--) {
                fseek(file, at, SEEK_SET);
                fputc(byte ^ flip << 6, file);
                fflush(file);
                if (flip)
                    assert_refused(hd_matrix_read(e, path), HD_ERR_FILE, path);
            }
            if (zipped) {
                assert_int_equal(ftruncate(fileno(file), at), 0);
                assert_refused(hd_matrix_read(e, path), HD_ERR_FILE, "cut short");
            }
        }
        assert_int_equal(ftruncate(fileno(file), 70), 0);
        fclose(file);
        assert_refused(hd_matrix_read(e, path), HD_ERR_FILE, zipped ? path : "cut short");
    }
}

/* Version 1 of the binary form, which every release must read. */
static void the_binary_fixture(void **state)
{
    (void)state;
    hd_matrix *a = keep(hd_matrix_read(e, FIXTURES "/version-1.hdm"));
    assert_true(hd_matrix_type(a) == HD_C32 && hd_matrix_rows(a) == 2 && hd_matrix_cols(a) == 3);
    assert_near(6, dense_of(a), ((double complex[]){1.5, 0, 0, -2 * I, 0.25 + 8 * I, 0}), 0);

    const char *paths[] = {FIXTURES "/version-1.hdm", write_file("again.hdm", "")};
    char bytes[2][256] = {0};
    hd_matrix_save(e, a, paths[1]);
    for (int i = 0; i < 2; i++) {
        FILE *file = fopen(paths[i], "r");
        assert_int_equal(fread(bytes[i], 1, sizeof *bytes, file), 40 + 24 + 12 + 48 + 4);
        fclose(file);
    }
    assert_memory_equal(bytes[0], bytes[1], sizeof *bytes);

    FILE *file = fopen(paths[1], "r+");
    fseek(file, 8, SEEK_SET);
    fputc(2, file);
    fclose(file);
    assert_refused(hd_matrix_read(e, paths[1]), HD_ERR_FILE, "version 2", "knows version 1");
}

static size_t count_files(void)
{
    struct dirent **list;
    int count = scandir(folder, &list, NULL, NULL);
    for (int i = 0; i < count; i++)
        free(list[i]);
    free((void *)list);
    return count;
}

static void a_failed_save_keeps_the_old_file(void **state)
{
    (void)state;
    const char *path = write_file("kept.mtx", "7\n");
    size_t before = count_files();
    struct rlimit limit, small = {4096, RLIM_INFINITY};
    getrlimit(RLIMIT_FSIZE, &limit);
    small.rlim_max = limit.rlim_max;
    signal(SIGXFSZ, SIG_IGN);
    hd_error failure = {0};
    hd_vector *v = vector_of(HD_F64, 1000, NULL);
    setrlimit(RLIMIT_FSIZE, &small);
    hd_vector_save(&failure, v, path);
    setrlimit(RLIMIT_FSIZE, &limit);
    assert_non_null(strstr(failure.message, "too large"));
    assert_int_equal(count_files(), before);
    assert_near(1, numbers_of(keep(hd_vector_load(e, path, HD_F64))), ((double complex[]){7}), 0);
}

/* Many blocks, on several threads, with every value held to strtod and a fault near the end. */
static void a_long_file(void **state)
{
    enum { ROWS = 60000 };
    static const char *const ends[] = {"\n", "\r\n", "\r"};
    for (size_t form = 0; form < COUNT(ends); form++) {
        char *text = scratch(ROWS, 64), *at = text, *last = NULL;
        double *wanted = scratch(ROWS, sizeof *wanted), *got = scratch(ROWS, sizeof *got);
        at += sprintf(at, "%s%d %d %d\n", REAL, ROWS, 1 << 24, ROWS);
        uint64_t seed = form;
        for (int i = 0; i < ROWS; i++) {
            int row = form == 1 ? ROWS - 1 - i : i;
            last = at +=
                sprintf(at, "%s%d %d ", i % 1000 ? "" : ends[form], row + 1, 1 + row * 279);
            at += sprintf(at, "%.*g%s", 1 + i % 22,
                          ldexp(creal(random_number(&seed, HD_F64)), i % 2090 - 1070), ends[form]);
            wanted[row] = strtod(last, NULL);
        }
        int32_t *column = scratch(ROWS, sizeof *column);
        hd_matrix_get_csr(e, read_text(text), NULL, column, got);
        assert_clear();
        assert_memory_equal(got, wanted, ROWS * sizeof *got);
        for (int i = 0; i < ROWS; i++)
            assert_int_equal(column[i], i * 279);
        *last = 'x';
        assert_refused(read_text(text), HD_ERR_FILE, "line 60062: 'x");
        sparse_tidy(state);
    }
}

/* Seeded slips in good files end in a matrix or a message. */
static void mutations(void **state)
{
    static const char *const files[] = {
        MM "coordinate complex hermitian\n3 3 3\n1 1 2 0\n2 1 1 3\n3 2 1.5e0 1\n",
        MM "array real symmetric\n2 2\n1\n2\n3\n",
        ("t\n4 1 1 1 1\nRSA 2 2 3 0\n(3I2) (3I2) (1P,3D9.2) (2F4.1)\nF 1 0\n 1 3 4\n 1 2 2\n "
         "1.00D+00-2.50D-01 3.00D 01\n 1.0 2.0\n")};
    static const char letters[] = "0123456789 \n\r-+.()EIPX%";
    unsigned short seed[3] = {1, 2, 3};
    size_t read = 0;
    for (int round = 0; round < 1500; round++) {
        char text[200];
        size_t length = snprintf(text, sizeof text, "%s", files[round % 3]);
        for (int slips = 0; slips <= round % 2; slips++)
            text[nrand48(seed) % length] = letters[nrand48(seed) % sizeof letters];
        hd_vector *b;
        hd_matrix *a = keep(hd_matrix_load(e, write_file("a", text), HD_AS_STORED, &b));
        keep(b);
        assert_int_equal(e->code, a ? 0 : HD_ERR_FILE);
        read += a != NULL;
        hd_error_clear(e);
        sparse_tidy(state);
    }
    assert_in_range(read, 100, 1000);
}

static int make_folder(void **state)
{
    (void)state;
    return !mkdtemp(folder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SPARSE_TEST(forms),
        SPARSE_TEST(refusals),
        SPARSE_TEST(vectors),
        SPARSE_TEST(round_trips),
        SPARSE_TEST(damage),
        SPARSE_TEST(a_failed_save_keeps_the_old_file),
        SPARSE_TEST(a_long_file),
        SPARSE_TEST(mutations),
        SPARSE_TEST(the_binary_fixture),
    };
    return cmocka_run_group_tests(tests, make_folder, host_close);
}
