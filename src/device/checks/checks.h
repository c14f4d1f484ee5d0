/* HEDDLE_CHECK: launches that look for faults, or are saved to be run again. */
#ifndef HD_DEVICE_CHECKS_CHECKS_H
#define HD_DEVICE_CHECKS_CHECKS_H

#include "base/checks.h"
#include "base/text.h"
#include "device/commands/plan.h"

struct hd_check_settings {
    unsigned kinds;
    char *captured;  /* the name of a kernel, or NULL */
    uint64_t launch; /* which of its launches, from 1 */
};

/* Read once, with a message for each word that makes no sense. */
const struct hd_check_settings *hd_check_settings(void);

/* Queues a planned launch, and saves it as it runs if it is the one to capture. */
cl_int hd_submit_capturing(struct hd_call *call, const struct hd_order *order, cl_kernel kernel,
                           const struct hd_range *range, const struct hd_work *work,
                           void *const *uses, size_t use_count);

/* Makes planned work check a variant that has checks. Returns what the work now points to, to be
 * freed once it is queued, or NULL without memory. */
void *hd_add_checker(struct hd_work *work, cl_kernel kernel);

/* Prints a fault unless it was printed before, and makes the process's exit status a failure. Frees
 * the text, which is NULL if memory ran out. */
void hd_report_once(char *text);

#endif
