/* Starting a command, passing signals on to it, and seeing it and its descendants end. */
#ifndef TALLY_RUN_CHILD_H
#define TALLY_RUN_CHILD_H

#include <signal.h>
#include <stdbool.h>
#include <sys/types.h>

struct child {
  int signals;         /* a descriptor that is readable when child_attend has work */
  pid_t pid;           /* 0 once the command has ended */
  int status;          /* then as from waitpid */
  bool has_orphans;    /* processes that it started outlive it */
  int interruptions;   /* signals so far that ask for an end */
  sigset_t given_mask; /* what this process started with, and the command starts with */
};

/* From here on, signals reach this process only through child_attend. */
struct child child_prepare(void);

/* `output` and `errors` replace those streams unless they are -1. Returns 0 or an errno. */
int child_start(struct child *child, char **command, int output, int errors);

/* Handles the signals that have come, without waiting. */
void child_attend(struct child *child);

/* Returns the command's exit status or, if a signal ended it, ends this process by the same. */
int child_pass_on_status(const struct child *child);

#endif
