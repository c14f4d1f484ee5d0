/* Runs heddle-compile as a child, from inside a process that we know nothing about.
 *
 * The request, the reply and the child's complaints are files in memory rather than pipes. So no
 * size can block either side, nothing raises SIGPIPE, and a copy of a descriptor that another
 * thread's fork took along delays nobody. */
#include "device/programs/helper.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/debug.h"
#include "base/digest.h"
#include "base/environment.h"
#include "base/files.h"
#include "base/location.h"
#include "device/programs/messages.h"
#include "device/programs/module.h"

enum { STREAMS = 3, STATUS_UNKNOWN = -1, MOST_COMPLAINTS = 4096 };

static char helper_path[PATH_MAX];

__attribute__((constructor)) static void locate_helper(void)
{
    hd_path_beside(helper_path, "../bin/heddle-compile");
}

/* The linker puts the notes, and among them the build id, right after the program headers. */
uint64_t hd_helper_identity(void)
{
    char start[2048];
    int fd = open(helper_path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return 0;
    bool whole = pread(fd, start, sizeof start, 0) == sizeof start;
    close(fd);
    return whole ? hd_checksum_of((struct hd_bytes){start, sizeof start}, 0) | 1 : 0;
}

bool hd_compiler_available(void)
{
    return access(helper_path, X_OK) == 0;
}

bool hd_helper_is_watched(const char *debug)
{
    return hd_debug_has(debug, "dump") || hd_debug_has(debug, "time");
}

bool hd_reply_parse(struct hd_reply *reply, char *storage, size_t size)
{
    struct hd_reader in = {{storage, size}, !storage};
    *reply = (struct hd_reply){.storage = storage, .size = size};
    reply->outcome = hd_get_number(&in);
    reply->log = hd_get_string(&in);
    reply->dependencies = hd_get_block(&in);
    reply->result = hd_get_block(&in);
    if (!in.failed && !in.rest.size)
        return true;
    free(storage);
    *reply = (struct hd_reply){0};
    return false;
}

/* Returns an errno value. The child gets none of the host's other descriptors or signal settings.
 */
static int spawn(const int streams[STREAMS], bool own_errors, pid_t *child)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none, children;
    sigemptyset(&none);
    sigemptyset(&children);
    sigaddset(&children, SIGCHLD);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &children);
    posix_spawn_file_actions_init(&actions);
    int error = 0;
    for (int fd = 0; fd < STREAMS && !error; fd++)
        if (fd != STDERR_FILENO || own_errors)
            error = posix_spawn_file_actions_adddup2(&actions, streams[fd], fd);
    if (!error)
        error = posix_spawn_file_actions_addclosefrom_np(&actions, STREAMS);
    if (!error)
        error = posix_spawn(child, helper_path, &actions, &attributes,
                            (char *[]){helper_path, NULL}, hd_environment_for_child());
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return error;
}

/* If the host ignores SIGCHLD or reaps the child first, waitpid still returns only once it ends. */
static int wait_for(pid_t child)
{
    int status;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            return STATUS_UNKNOWN;
    return status;
}

static cl_int explain_early_end(int status, int errors, char **log)
{
    size_t size;
    char *complaints = hd_file_read(errors, &size);
    bool killed = status != STATUS_UNKNOWN && WIFSIGNALED(status);
    const char *signal_name = killed ? sigdescr_np(WTERMSIG(status)) : NULL;
    hd_log_set(log, "error: Heddle's compiler ended without a result%s%s\n%.*s",
               signal_name ? ": " : "", signal_name ? signal_name : "", MOST_COMPLAINTS,
               complaints ? complaints : "");
    free(complaints);
    return CL_BUILD_PROGRAM_FAILURE;
}

static cl_int converse(const int streams[STREAMS], const char *debug, struct hd_reply *reply,
                       char **log)
{
    pid_t child;
    hd_remark("cache", "starting the compiler");
    int error = spawn(streams, !hd_helper_is_watched(debug), &child);
    if (error == ENOENT)
        return HD_LOG_FAILURE(
            log, CL_COMPILER_NOT_AVAILABLE,
            "error: %s is missing: Heddle was built with -DHEDDLE_COMPILER=OFF, or "
            "is not fully installed. Without it, only program binaries made with "
            "-cl-heddle-machine-code can run.\n",
            helper_path);
    if (error)
        return HD_LOG_FAILURE(log, CL_OUT_OF_RESOURCES, "error: cannot start %s: %s\n", helper_path,
                              strerrordesc_np(error));
    int status = wait_for(child);
    size_t size = 0;
    char *bytes = hd_file_read(streams[STDOUT_FILENO], &size);
    if (!bytes)
        return hd_log_no_memory(log);
    return hd_reply_parse(reply, bytes, size)
               ? CL_SUCCESS
               : explain_early_end(status, streams[STDERR_FILENO], log);
}

cl_int hd_helper_run(struct hd_bytes request, const char *debug, struct hd_reply *reply, char **log)
{
    int streams[STREAMS], opened = 0;
    for (; opened < STREAMS; opened++) {
        streams[opened] = hd_file_in_memory("heddle", opened ? (struct hd_bytes){0} : request);
        if (streams[opened] < 0)
            break;
    }
    cl_int code = opened == STREAMS
                      ? converse(streams, debug, reply, log)
                      : HD_LOG_FAILURE(log, CL_OUT_OF_RESOURCES,
                                       "error: cannot make a file in memory for the compiler: %s\n",
                                       strerrordesc_np(errno));
    while (opened--)
        close(streams[opened]);
    return code;
}
