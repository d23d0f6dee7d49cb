/* One run, from the command's start to the end of its last process: when windows open and close. */
#ifndef TALLY_RUN_WATCH_H
#define TALLY_RUN_WATCH_H

#include "run/child.h"
#include "run/recording.h"

struct schedule {
  int64_t warmup_ns;
  int64_t every_ns;                  /* 0 for no such windows */
  const char *start_text, *end_text; /* NULL for no such windows */
};

/* Leaves the last window open. Returns 0, or the errno that kept the command from starting. */
int watch_run(char **command, const struct schedule *schedule, struct child *child,
              struct recording *recording);

#endif
