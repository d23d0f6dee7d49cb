/* The runtime's state. A process may hold many copies of the runtime's code, one in each library
 * that links it. They all work on one struct tally_process, which outlives any of them. */
#ifndef TALLY_CORE_PROCESS_H
#define TALLY_CORE_PROCESS_H

#include "common/atomics.h"
#include "common/bytes.h"
#include "core/arena.h"
#include "core/lock.h"
#include "core/thread.h"
#include "os/os.h"
#include "os/pool.h"
#include "output/dump.h"
#include "output/log.h"
#include "records/clock.h"
#include "records/module.h"

/* In the archive this is protected, so that a library which links it binds to its own copy and
 * keeps no other library from unloading. */
#define TALLY_EXPORT __attribute__((visibility(TALLY_VISIBILITY_)))
#define TALLY_HIDDEN __attribute__((visibility("hidden")))

struct tally_process {
  int id;
  uint32_t copies; /* that have started and not yet left */
  uint32_t epoch;  /* rises whenever counting starts from zero again */
  struct tally_locks *locks;
  uint64_t *notes;
  struct tally_pool heap; /* for what no dump needs */
  struct tally_index *index;
  struct tally_threads threads;
  struct tally_modules modules;
  struct tally_clock clock;
  struct tally_gauge *newest_gauge;
  uint64_t stack_count, path_count, step_count, context_count;
  struct tally_arena arena;
  struct tally_dumps dumps;
  struct tally_log log;
};

extern TALLY_HIDDEN struct tally_process *tally_process;
extern TALLY_HIDDEN bool tally_started; /* this copy has joined the process */

/* These three are defined in life/, as any call may be the first of a process or of a child. */
bool tally_process_start(void);
/* Makes the state a child's, with signals blocked. `promptly` is false if the fork was found out
 * later, having bypassed pthread_atfork. */
void tally_fork_start_child(bool promptly);
/* Whether `address` lies in the same file as this copy, and that file is never unloaded. */
bool tally_copy_keeps_loaded(const void *address);

/* Every entry point asks this first, and does nothing if the answer is no. */
static inline bool tally_ready(void) {
  return __builtin_expect(TALLY_ACQUIRE(tally_started), 1) || tally_process_start();
}

/* Whether the caller is this process, and not a child of vfork that borrows its memory. */
bool tally_process_is_caller(void);

/* Zeroed memory that lasts; needs TALLY_LOCK_STATE. Notes a failure. */
void *tally_allocate(size_t size);

/* Returns how often that has now happened. */
uint64_t tally_note(enum tally_note note);

/* One line on standard error. `subject` may be NULL and `error` 0. */
void tally_warn(const char *message, const char *subject, int error);

#endif
