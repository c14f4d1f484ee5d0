/* Stands in for the C library's sources of memory and threads, for every library in the process. */
#include "faults/starve.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define REPLACES __attribute__((visibility("default")))

const char *starve_only;

static atomic_bool armed;
static atomic_long requests, first_refused, last_refused;
static void *stack[32]; /* of the first refusal */
static atomic_int depth;

/* OpenMP's runtime and the dynamic linker end the process when they lack memory, and OpenBLAS and
 * the OpenCL loader do not check for it. Nor does a sanitizer, which uses the C library to start
 * each thread. */
static bool can_cope(const void *caller)
{
    struct dl_find_object found;
    if (_dl_find_object((void *)caller, &found) != 0)
        return false;
    const char *name = found.dlfo_link_map->l_name;
    return strstr(name, "/libheddle") || strstr(name, "/libz.so") ||
           (strstr(name, "/libc.so") && gettid() == getpid());
}

static bool refuses(const void *caller)
{
    if (!armed || !can_cope(caller))
        return false;
    long number = ++requests;
    if (number < first_refused || number > last_refused)
        return false;
    if (number == first_refused)
        depth = backtrace(stack, COUNT(stack));
    errno = ENOMEM;
    return true;
}

#define REFUSED refuses(__builtin_return_address(0))
#define NEXT(function)                                                                             \
    ({                                                                                             \
        static __typeof__(function) *next;                                                         \
        next ? next : (next = (__typeof__(function) *)dlsym(RTLD_NEXT, #function));                \
    })

REPLACES void *malloc(size_t size)
{
    return REFUSED ? NULL : NEXT(malloc)(size);
}

REPLACES void *calloc(size_t nmemb, size_t size)
{
    return REFUSED ? NULL : NEXT(calloc)(nmemb, size);
}

REPLACES void *realloc(void *ptr, size_t size)
{
    return REFUSED ? NULL : NEXT(realloc)(ptr, size);
}

REPLACES void *reallocarray(void *ptr, size_t nmemb, size_t size)
{
    return __builtin_mul_overflow(nmemb, size, &size) || REFUSED ? NULL : NEXT(realloc)(ptr, size);
}

REPLACES void *aligned_alloc(size_t alignment, size_t size)
{
    return REFUSED ? NULL : NEXT(aligned_alloc)(alignment, size);
}

REPLACES int posix_memalign(void **memptr, size_t alignment, size_t size)
{
    return REFUSED ? ENOMEM : NEXT(posix_memalign)(memptr, alignment, size);
}

REPLACES void *mmap(void *addr, size_t len, int prot, int flags, int fd, off_t offset)
{
    return REFUSED ? MAP_FAILED : NEXT(mmap)(addr, len, prot, flags, fd, offset);
}

REPLACES int pthread_create(pthread_t *newthread, const pthread_attr_t *attr,
                            void *(*start_routine)(void *), void *arg)
{
    return REFUSED ? EAGAIN : NEXT(pthread_create)(newthread, attr, start_routine, arg);
}

/* Running scenes */

void starve_relent(void)
{
    armed = false;
}

void starve_expect(bool holds, const char *what)
{
    if (holds)
        return;
    armed = false;
    print_error("With requests %ld to %ld refused, the first from\n", first_refused, last_refused);
    backtrace_symbols_fd(stack, depth, STDERR_FILENO);
    fail_msg("%s", what);
}

static bool blames_memory(const hd_error *e)
{
    static const char *const causes[] = {"memory", "MEMORY", "CL_OUT_OF_RESOURCES",
                                         "ALLOCATION_FAILURE", "thread"};
    for (size_t i = 0; i < COUNT(causes); i++)
        if (strstr(e->message, causes[i]))
            return true;
    return false;
}

/* Returns whether anything was refused. */
static bool play(scene_function *scene, const char *settings, long first, bool lasting)
{
    hd_error e = {0};
    size_t objects = hd_live_objects(NULL);
    backtrace(stack, 1); /* its first call allocates */
    requests = depth = 0;
    first_refused = first;
    last_refused = lasting ? LONG_MAX : first;
    armed = true;
    scene(&e, settings);
    armed = false;
    starve_expect(!e.code || (requests >= first && blames_memory(&e)), e.message);
    starve_expect(hd_live_objects(NULL) == objects, "an object is left");
    return requests >= first;
}

static void play_fed(scene_function *scene, const char *settings)
{
    hd_error e = {0};
    scene(&e, settings);
    starve_expect(!e.code, e.message);
}

void starve(scene_function *scene, const char *settings)
{
    long first = 1;
    if (starve_only && !strstr(settings, starve_only))
        return;
    play_fed(scene, settings);
    for (; play(scene, settings, first, false); first++) {
        play(scene, settings, first, true);
        play_fed(scene, settings);
    }
    print_message("%5ld requests: %s\n", first - 1, settings);
    assert_true(first > 1);
}

static bool play_in_child(scene_function *scene, const char *settings, long first, bool lasting)
{
    int status;
    fflush(NULL);
    pid_t child = fork();
    if (!child) {
        setenv("CMOCKA_TEST_ABORT", "1", 1);
        bool refused = play(scene, settings, first, lasting);
        play_fed(scene, settings);
        _exit(refused ? 0 : 2);
    }
    assert_int_equal(waitpid(child, &status, 0), child);
    if (!WIFEXITED(status) || (WEXITSTATUS(status) != 0 && WEXITSTATUS(status) != 2))
        fail_msg("with request %ld refused, the child ended with status %#x", first, status);
    return status == 0;
}

void starve_in_children(scene_function *scene, const char *settings)
{
    long first = 1;
    play_in_child(scene, settings, LONG_MAX, false); /* fills the cache */
    for (; play_in_child(scene, settings, first, false); first++)
        play_in_child(scene, settings, first, true);
    print_message("%5ld requests\n", first - 1);
    assert_true(first > 1);
}
