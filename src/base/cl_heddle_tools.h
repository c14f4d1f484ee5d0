/* cl_heddle_tools: what the host library and the command ask of Heddle's device. It is private,
 * so it is in no list of extensions, and may change with any release. The functions come from
 * clGetExtensionFunctionAddressForPlatform. */
#ifndef HD_BASE_CL_HEDDLE_TOOLS_H
#define HD_BASE_CL_HEDDLE_TOOLS_H

#include <CL/cl.h>
#include <stdbool.h>

/* For clGetKernelArgInfo: the type's name with typedefs resolved, and a value's size_t of bytes. */
enum { CL_KERNEL_ARG_BASE_TYPE_NAME_HEDDLE = 0x48646101, CL_KERNEL_ARG_SIZE_HEDDLE };

enum hd_cache_action { HD_CACHE_SHOW, HD_CACHE_VERIFY, HD_CACHE_CLEAR };

/* The counts are of what was there before the action. */
struct hd_cache_report {
    char *path;  /* to be freed; NULL if the cache is off */
    bool shared; /* others can write to the folder, so the device does not use it */
    int error;   /* an errno, if the folder could not be read or an entry not be removed */
    uint64_t programs, kernels, bytes, limit_bytes;
    uint64_t damaged; /* found by HD_CACHE_VERIFY, which removes them */
};

/* `progress` may be NULL. */
typedef void hd_cache_progress(uint64_t done, uint64_t total);
typedef void hd_manage_cache_function(enum hd_cache_action action, hd_cache_progress *progress,
                                      struct hd_cache_report *report);
hd_manage_cache_function clManageCacheHEDDLE;

struct hd_explanation {
    /* The launch to assume. Where the caller leaves zeros, the device fills in a usual one. */
    uint32_t dimensions, group[3];

    uint32_t lanes, parts;
    bool ignores_groups;
    /* To be freed. Each remark is five strings: kind, line, column, file, sentence. The line is 0
     * for the kernel as a whole; others need the build option -g. After a failure, its cause. */
    char *text;
    size_t size;
};

typedef cl_int hd_explain_kernel_function(cl_kernel kernel, struct hd_explanation *explanation);
hd_explain_kernel_function clExplainKernelHEDDLE;

/* The queue's label in a trace. It must not have been given a command yet. */
typedef cl_int hd_name_queue_function(cl_command_queue queue, const char *name);
hd_name_queue_function clNameQueueHEDDLE;

#endif
