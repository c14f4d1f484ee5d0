/* Inputs as files and texts, and what must hold of any result. */
#include "fuzz/fuzz.h"

#include <sys/mman.h>
#include <unistd.h>

char *fuzz_copy(const void *data, size_t size)
{
    char *copy = calloc(size + 1, 1);
    assert(copy);
    return memcpy(copy, data, size);
}

const char *fuzz_file(const void *data, size_t size)
{
    static int fd;
    static char path[32];
    if (!*path)
        snprintf(path, sizeof path, "/proc/self/fd/%d", fd = memfd_create("input", MFD_CLOEXEC));
    if (ftruncate(fd, 0) != 0 || pwrite(fd, data, size, 0) != (ssize_t)size)
        abort();
    return path;
}

bool fuzz_succeeded(hd_error *e)
{
    if (!e->code)
        return true;
    if (!*e->message || !hd_error_name(e->code) || e->code == HD_ERR_MEMORY ||
        e->code == CL_OUT_OF_HOST_MEMORY) {
        fprintf(stderr, "not a proper refusal: %d, '%s'\n", e->code, e->message);
        abort();
    }
    hd_error_clear(e);
    return false;
}

static void use_kernel(hd_kernel *kernel, hd_buffer *buffer)
{
    hd_error e = {0};
    cl_int4 vector = {0};
    const hd_arg arguments[] = {HD_ARG(1), HD_ARG(buffer), HD_VALUE(vector), HD_LOCAL(HD_I32, 4)};
    for (size_t i = 0; i < hd_kernel_parameter_count(kernel); i++) {
        for (size_t a = 0; a < sizeof arguments / sizeof *arguments; a++) {
            hd_kernel_set_arg(&e, kernel, i, arguments[a]);
            fuzz_succeeded(&e);
        }
    }
    size_t group[3], padded[3];
    hd_kernel_group_info(&e, kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE);
    hd_kernel_suggest(&e, kernel, NULL, 2, (size_t[]){100, 30}, group, padded);
    hd_kernel_sub_group_count(&e, kernel, NULL, 2, group);
    fuzz_succeeded(&e);
}

void fuzz_use_program(hd_program *program)
{
    hd_error e = {0};
    hd_buffer *buffer = hd_buffer_new(&e, hd_program_context(program), HD_BYTES, 16, NULL);
    size_t count = hd_program_kernel_count(&e, program);
    /* A kernel may take a struct of gigabytes. */
    if (e.code == CL_OUT_OF_HOST_MEMORY && strstr(e.message, "clCreateKernel"))
        hd_error_clear(&e);
    for (size_t i = 0; i < count; i++) {
        hd_kernel *kernel = hd_kernel_new(&e, program, hd_program_kernel_name(&e, program, i));
        if (fuzz_succeeded(&e))
            use_kernel(kernel, buffer);
        hd_release(kernel);
    }
    fuzz_succeeded(&e);
    hd_release(buffer);
}
