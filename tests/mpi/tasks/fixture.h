/* What the tests of tasks across ranks share. A check that fails ends the whole job, since the
 * other ranks would wait for one that only left its test. */
#ifndef HD_TESTS_MPI_TASKS_FIXTURE_H
#define HD_TESTS_MPI_TASKS_FIXTURE_H

#include <heddle/mpi.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

extern hd_error *const e;
extern hd_runtime *runtime; /* the latest */
extern MPI_Comm comm;       /* of the running test */
extern int rank, size;      /* in it */

#define check(...) check_at(__VA_ARGS__, #__VA_ARGS__, __FILE__, __LINE__)
void check_at(bool holds, const char *text, const char *file, int line);

/* Checks the code and a piece of the message, and clears the error. */
#define check_error(code, words) check_error_at(code, words, __FILE__, __LINE__)
void check_error_at(int code, const char *words, const char *file, int line);

#define check_waits() (hd_wait(e, runtime), check(!e->code))

void begin_tests(void);
int end_tests(void);

/* Runs a test in each group of so many ranks, and then releases what it has kept. The last group
 * may be smaller, and runs it only if it has `least`. */
#define run_test(test, ranks, least) run_test_named(test, #test, ranks, least)
void run_test_named(void (*test)(void), const char *name, int ranks, int least);

void *keep(void *object);
void release_kept(void);

/* These are kept. The runtime has one worker and no device unless the settings say otherwise. */
hd_runtime *start(const char *settings);
hd_codelet *codelet_of(const char *name, hd_task_function *function);
hd_data *vector_on(int owner, size_t count, int64_t *host); /* only the owner passes the memory */

uint64_t counter(const char *name);
uint64_t total(uint64_t own); /* over the ranks */
void barrier(MPI_Comm among); /* that leaves the cores to others */

/* Gathers it on every rank. */
int64_t first_element(hd_data *data);

/* Functions for tasks on vectors of int64_t. */
hd_task_function set_number; /* (WRITE(x), number) */
hd_task_function add_number; /* (mode(x), number) */
hd_task_function add_data;   /* (mode(x), READ(y)): adds y's elements, in a cycle */
hd_task_function note_rank;  /* (int *, ...): stores 1 + this rank */
hd_task_function fail_with_42;
void reduce_by_sum(hd_data *data);

/* An object whose size varies, and that counts how many of its kind the runtime has made. */
struct list {
    size_t count;
    int64_t *items;
};
extern const hd_data_class list_class;
extern atomic_int lists_alive, most_lists_alive;
void list_resize(struct list *list, size_t count);

#endif
