/* heddle-compile: serves one request of the device, as compiler/abi/protocol.h describes. */
#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/files.h"
#include "base/text.h"
#include "compiler/frontend/request.h"
#include "compiler/support.h"

/* Generated kernels nest deeply, and clang and LLVM recurse on them. */
enum { STACK_BYTES = 256 << 20, HEAP_STEP_BYTES = 64 << 20, HUGE_PAGE_BYTES = 2 << 20 };
enum { EXIT_USAGE = 2 };

static void log_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *log)
{
    LLVMDiagnosticSeverity severity = LLVMGetDiagInfoSeverity(diagnostic);
    if (severity != LLVMDSError && severity != LLVMDSWarning)
        return;
    char *text = LLVMGetDiagInfoDescription(diagnostic);
    fprintf(log, "%s: %s\n", severity == LLVMDSError ? "error" : "warning", text);
    LLVMDisposeMessage(text);
}

static enum hd_outcome perform(struct hd_request *request)
{
    request->context = LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(request->context, log_diagnostic, request->log);
    switch (request->operation) {
    case HD_DO_BUILD:
    case HD_DO_COMPILE:
        return hd_serve_compile(request);
    case HD_DO_LINK:
        return hd_serve_link(request);
    case HD_DO_VARIANT:
    case HD_DO_EXPLAIN:
        return hd_serve_variant(request);
    }
    fputs("error: heddle-compile does not belong to this release of Heddle\n", request->log);
    return HD_OUTCOME_FAILED;
}

/* Ends the process itself, since taking LLVM's data apart would only cost time. */
static void *serve(void *pointer)
{
    struct hd_request *request = pointer;
    /* Standard output is needed for lld. */
    int reply_fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    char *log = NULL;
    request->log = hd_must_have(hd_text_open(&log, NULL));
    enum hd_outcome outcome = perform(request);
    hd_must_close(request->log);

    struct hd_writer reply = {.failed = request->dependencies.failed || request->result.failed};
    hd_put_number(&reply, outcome);
    hd_put_string(&reply, log);
    hd_put_block(&reply, hd_written(&request->dependencies));
    hd_put_block(&reply, hd_written(&request->result));
    if (reply.failed || !hd_file_write(reply_fd, hd_written(&reply))) {
        perror("cannot write the reply");
        _exit(EXIT_FAILURE);
    }
    _exit(EXIT_SUCCESS);
}

static bool read_request(struct hd_request *request)
{
    struct hd_reader *in = &request->operands;
    in->rest.data = hd_file_read(STDIN_FILENO, &in->rest.size);
    request->operation = (enum hd_operation)hd_get_number(in);
    request->isa = (enum hd_isa)hd_get_number(in);
    request->debug = hd_get_string(in);
    request->options = hd_get_string(in);
    return !in->failed;
}

/* Page faults are a third of a small build's time, so the heap is one region of huge pages. This
 * runs before LLVM's constructors, which allocate much. */
__attribute__((constructor(101))) static void prepare_heap(void)
{
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_TOP_PAD, HEAP_STEP_BYTES);
    mallopt(M_MMAP_THRESHOLD, HEAP_STEP_BYTES / 2);
    mallopt(M_TRIM_THRESHOLD, 2 * HEAP_STEP_BYTES);
    char *start = sbrk(0);
    /* Grows the heap by a step, and uses it up to the first huge page. */
    static void *volatile filler;
    filler = malloc(HUGE_PAGE_BYTES - (uintptr_t)start % HUGE_PAGE_BYTES + HUGE_PAGE_BYTES / 16);
    start += -(uintptr_t)start % HUGE_PAGE_BYTES;
    if (filler && (char *)sbrk(0) > start)
        madvise(start, (size_t)((char *)sbrk(0) - start), MADV_HUGEPAGE);
}

int main(void)
{
    /* A host may exit while a kernel is compiled in the background. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    static struct hd_request request;
    if (!read_request(&request)) {
        fputs("heddle-compile is started by Heddle's OpenCL device, and has no other use.\n",
              stderr);
        return EXIT_USAGE;
    }
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    int error = pthread_create(&thread, &attributes, serve, &request);
    if (error)
        fprintf(stderr, "cannot start a thread: %s\n", strerror(error));
    else
        pthread_join(thread, NULL);
    return EXIT_FAILURE;
}
