/* What the tests of programs share. */
#include "device/programs/fixture.h"

#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static char folder[PATH_MAX];
static int previous_folder;

int enter_folder(void **state)
{
    (void)state;
    char cache[PATH_MAX + 8];
    strcpy(folder, "/tmp/heddle-test-XXXXXX");
    previous_folder = open(".", O_RDONLY | O_CLOEXEC);
    if (!mkdtemp(folder) || chdir(folder) != 0)
        return -1;
    snprintf(cache, sizeof cache, "%s/cache", folder);
    return setenv("HEDDLE_CACHE", cache, 1) | unsetenv("HEDDLE_DEBUG");
}

int leave_folder(void **state)
{
    (void)state;
    setenv("HEDDLE_CACHE", "off", 1);
    int failed = fchdir(previous_folder);
    return failed | close(previous_folder) | test_remove_folder(folder);
}

FILE *open_file(const char *path, const char *mode)
{
    FILE *file = fopen(path, mode);
    if (!file) {
        fail_msg("cannot open %s", path);
        abort();
    }
    return file;
}

void write_file(const char *path, const void *bytes, size_t size)
{
    FILE *file = open_file(path, "wb");
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void write_text(const char *path, const char *text)
{
    write_file(path, text, strlen(text));
}

static char *read_all(int fd, size_t *size)
{
    struct stat status = {0};
    assert_int_equal(fstat(fd, &status), 0);
    *size = (size_t)status.st_size;
    char *bytes = calloc(*size + 1, 1);
    assert_int_equal(pread(fd, bytes, *size, 0), *size);
    return bytes;
}

char *read_file(const char *path, size_t *size)
{
    FILE *file = open_file(path, "rb");
    char *bytes = read_all(fileno(file), size);
    fclose(file);
    return bytes;
}

size_t count_files(const char *pattern)
{
    glob_t found;
    size_t count = glob(pattern, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    globfree(&found);
    return count;
}

static struct {
    int fd, original, file;
    char *text;
} capture;

void start_capture(int fd)
{
    fflush(NULL);
    capture.fd = fd;
    capture.original = dup(fd);
    capture.file = memfd_create("capture", 0);
    assert_int_equal(fcntl(capture.file, F_SETFL, O_APPEND), 0);
    assert_int_equal(dup2(capture.file, fd), fd);
}

const char *end_capture(void)
{
    size_t size;
    fflush(NULL);
    dup2(capture.original, capture.fd);
    close(capture.original);
    free(capture.text);
    capture.text = read_all(capture.file, &size);
    close(capture.file);
    return capture.text;
}

size_t count_occurrences(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (strstr(text, part))
        return;
    print_error("\"%s\" is not in:\n%s\n", part, text);
    _fail(file, line);
}

cl_program create_program(const char *source)
{
    cl_int code;
    cl_program program = clCreateProgramWithSource(test_context, 1, &source, NULL, &code);
    assert_cl(code);
    return program;
}

int run_kernel(cl_program program, const char *name)
{
    cl_int code, result = 0;
    cl_kernel kernel = clCreateKernel(program, name, &code);
    assert_cl(code);
    cl_mem buffer = test_buffer(sizeof result, NULL);
    test_argument(kernel, 0, buffer);
    test_launch(kernel, 1, 1);
    test_read(buffer, sizeof result, &result);
    assert_cl(clReleaseMemObject(buffer));
    assert_cl(clReleaseKernel(kernel));
    return result;
}

int evaluate(const char *source, const char *options)
{
    cl_program program = test_program(source, options);
    int result = run_kernel(program, "k");
    assert_cl(clReleaseProgram(program));
    return result;
}

void expect_refusal(const char *source, const char *options, cl_int code, const char *part)
{
    cl_program program = create_program(source);
    assert_cl_error(clBuildProgram(program, 0, NULL, options, NULL, NULL), code);
    char *log = test_build_log(program);
    assert_contains(log, part);
    free(log);
    assert_cl(clReleaseProgram(program));
}

unsigned char *binary_of(cl_program program, size_t *size)
{
    assert_cl(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof *size, size, NULL));
    unsigned char *bytes = malloc(*size);
    assert_cl(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, NULL));
    return bytes;
}

cl_program program_from_binary(const unsigned char *bytes, size_t size)
{
    cl_int code, status;
    cl_program program =
        clCreateProgramWithBinary(test_context, 1, &test_device, &size, &bytes, &status, &code);
    assert_cl(code);
    assert_cl(status);
    return program;
}

pid_t start_child(void)
{
    fflush(NULL);
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        setenv("CMOCKA_TEST_ABORT", "1", 1);
        alarm(120);
    }
    return child;
}

void expect_child_success(pid_t child)
{
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}
