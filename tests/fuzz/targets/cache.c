/* What is kept in the cache. By the first byte, the rest is a file of task models, the device's
 * entry for a program, the host library's for another vendor's, or an entry without its checksum.
 */
#include <fcntl.h>
#include <heddle/tasks.h>
#include <stdarg.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/digest.h"
#include "base/files.h"
#include "fuzz/fuzz.h"
#include "host/context.h"

static hd_context *context;
static struct hd_writer entry; /* for the next program that is looked up */
static bool sealed;

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    context = hd_open(&(hd_error){0}, "heddle");
    assert(context);
    return 0;
}

/* The libraries call this one in place of the C library's, so the input is there under any key. */
__attribute__((visibility("default"))) int openat(int fd, const char *file, int oflag, ...)
{
    if (entry.data && strstr(file, ".program")) {
        char low[17] = "";
        memcpy(low, file + 16, 16);
        if (sealed)
            hd_put_number(&entry, hd_checksum_of(hd_written(&entry), strtoull(low, NULL, 16)));
        int made = hd_file_in_memory("entry", hd_written(&entry));
        fchmod(made, S_IRUSR);
        free(entry.data);
        entry = (struct hd_writer){0};
        return made;
    }
    va_list rest;
    va_start(rest, oflag);
    mode_t mode = oflag & O_CREAT ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    return (int)syscall(SYS_openat, fd, file, oflag, mode);
}

/* The headers that an entry names are read, so they are kept to the working folder. */
static void confine_dependencies(void)
{
    struct hd_reader in = {hd_written(&entry), false};
    hd_get_number(&in);
    hd_get_string(&in);
    struct hd_bytes paths = hd_get_block(&in);
    for (char *slash; (slash = memchr(paths.data, '/', paths.size));)
        *slash = '_';
}

static void build(char kind, struct hd_bytes content)
{
    hd_error e = {0};
    hd_put_raw(&entry, content.data, content.size);
    confine_dependencies();
    sealed = kind != 'u';
    context->devices[0]->platform->is_heddle = kind != 'v';
    hd_program *program = hd_program_from_source(&e, context, "kernel void k() {}", NULL);
    assert(!entry.data);
    if (fuzz_succeeded(&e))
        fuzz_use_program(program);
    hd_release(program);
}

static void nothing(hd_error *e, const hd_task *task)
{
    (void)e, (void)task;
}

/* Trouble with the file is never an error. The task makes the runtime use it and save it. */
static void use_models(struct hd_bytes content)
{
    hd_error e = {0};
    int fd = open("models", O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (!hd_file_write(fd, content) || close(fd) != 0)
        abort();
    hd_runtime *runtime = hd_runtime_new(&e, "workers=1 devices=none policy=finish models=models");
    hd_codelet *codelet = hd_codelet_new(&e, runtime, "k");
    hd_codelet_set_function(&e, codelet, nothing);
    hd_submit(&e, codelet, HD_WORK(1000));
    hd_wait(&e, runtime);
    assert(!e.code);
    hd_release(codelet);
    hd_release(runtime);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 2)
        return 0;
    struct hd_bytes content = {(const char *)data + 1, size - 1};
    if (data[0] == 'm')
        use_models(content);
    else
        build((char)data[0], content);
    return 0;
}
