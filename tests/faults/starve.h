/* Makes each allocation of a piece of work fail in turn. */
#ifndef HD_TESTS_FAULTS_STARVE_H
#define HD_TESTS_FAULTS_STARVE_H

#include "support/support.h"

#include <heddle/heddle.h>

/* Does some work, checks its results unless that failed, and releases what it made. */
typedef void scene_function(hd_error *e, const char *settings);

/* Runs the scene twice for each allocation: once where only that fails, and once where all later
 * ones do too. It must succeed or blame memory, leave no object, and then work with memory. */
void starve(scene_function *scene, const char *settings);

/* If set, scenes whose settings lack this text are passed over. */
extern const char *starve_only;

/* The same with a new child for each run, for what a process does only once. */
void starve_in_children(scene_function *scene, const char *settings);

/* For scenes: nothing more is refused in this run. */
void starve_relent(void);

/* For scenes: ends the test unless the work failed or this is true. */
#define expect(condition) starve_expect(e->code || (condition), #condition)
void starve_expect(bool holds, const char *what);

#endif
