/* Whether the process that wrote a file of a run may write it again.
 *
 * The file itself cannot tell. A process lets go of its live file during exec, and writes a whole
 * dump when it unloads its last instrumented library. Either way it may later replace the file with
 * one that holds the same counts and more. So the process itself must be gone. */
#ifndef TALLY_RUN_WRITERS_H
#define TALLY_RUN_WRITERS_H

#include <stdbool.h>
#include <sys/types.h>

/* Starts as {0}, and answers for the files that existed by then. */
struct writers {
  bool searched;
  unsigned long long run_start; /* in the kernel's ticks since boot */
  pid_t *nested_ids;            /* that processes in other PID namespaces know themselves by */
  size_t count, capacity;
};

/* `id` is the process's ID as it saw it. Where there is doubt, the answer is yes. */
bool writers_may_live(struct writers *writers, pid_t id);
void writers_free(struct writers *writers);

#endif
