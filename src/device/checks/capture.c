/* Saves one launch in a folder: the program, each array before and after, and a script that gives
 * them to `heddle run`. The launch becomes one piece that saves, runs the kernel, and saves. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "device/checks/checks.h"
#include "device/checks/replay.h"

struct capture {
    struct hd_work work;
    struct hd_plan plan;
    struct hd_replay replay;
    struct hd_argument arguments[];
};

static atomic_uint_fast64_t launch_count;

/* An earlier capture is never overwritten. Returns the name to be freed, or NULL. */
static char *make_folder(const char *kernel)
{
    for (unsigned n = 1;; n++) {
        char *name = hd_text(n > 1 ? "capture-%.200s-%u" : "capture-%.200s", kernel, n);
        if (name && mkdir(name, 0777) == 0)
            return name;
        free(name);
        if (errno != EEXIST)
            return NULL;
    }
}

static void run_captured(const struct hd_work *work, uint64_t first, uint64_t end, char *arena)
{
    (void)first;
    (void)end;
    struct capture *c = *(struct capture *const *)work->plan.data;
    struct hd_replay *replay = &c->replay;
    const char *name = replay->kernel->info->name;
    char *folder = make_folder(name);
    replay->folder = folder ? open(folder, O_DIRECTORY | O_CLOEXEC) : -1;
    if (replay->folder < 0)
        replay->trouble = hd_text("cannot make a folder here: %m");
    replay->block = work->arguments.data;
    hd_replay_save_inputs(replay);
    c->work.plan.data = &c->plan;
    c->work.arguments = work->arguments;
    c->work.run(&c->work, 0, c->work.pieces, arena);
    hd_replay_save_outputs(replay);
    if (replay->trouble) {
        unlinkat(replay->folder, "replay", 0); /* a part of it would succeed */
        hd_report_once(hd_text("kernel '%s' was not captured: %s\n", name, replay->trouble));
    } else {
        fprintf(stderr, "heddle: kernel '%s' is captured; %s/replay runs it again\n", name, folder);
    }
    close(replay->folder);
    free(replay->trouble);
    free(folder);
    free(c);
}

/* Only a process that launched kernels speaks, and not the shells that led to it. */
static void complain_at_exit(void)
{
    const struct hd_check_settings *settings = hd_check_settings();
    if (launch_count < settings->launch)
        fprintf(stderr, "heddle: nothing was captured: kernel '%s' had %" PRIu64 " launches\n",
                settings->captured, (uint64_t)launch_count);
}

cl_int hd_submit_capturing(struct hd_call *call, const struct hd_order *order, cl_kernel kernel,
                           const struct hd_range *range, const struct hd_work *work,
                           void *const *uses, size_t use_count)
{
    static atomic_flag watching = ATOMIC_FLAG_INIT;
    const struct hd_check_settings *settings = hd_check_settings();
    if (settings->captured && !atomic_flag_test_and_set(&watching))
        atexit(complain_at_exit);
    if (!settings->captured || strcmp(settings->captured, kernel->info->name) != 0 ||
        ++launch_count != settings->launch)
        return hd_queue_submit(call, order, work, uses, use_count);

    size_t bytes = kernel->info->parameter_count * sizeof *kernel->arguments;
    struct capture *c = malloc(sizeof *c + bytes);
    if (!c)
        return hd_out_of_memory(call);
    *c = (struct capture){*work,
                          *(const struct hd_plan *)work->plan.data,
                          {.kernel = kernel, .arguments = c->arguments, .range = *range}};
    memcpy(c->arguments, kernel->arguments, bytes);
    struct hd_work whole = {.run = run_captured,
                            .plan = {&c, sizeof(void *)},
                            .arguments = work->arguments,
                            .pieces = 1,
                            .grain = 1,
                            .threads = 1,
                            .arena_bytes = work->arena_bytes};
    return hd_queue_submit(call, order, &whole, uses, use_count);
}
