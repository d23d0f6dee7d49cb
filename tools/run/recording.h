/* Turns snapshots of a run's folder into windows, windows into runs, and runs into one profile. */
#ifndef TALLY_RUN_RECORDING_H
#define TALLY_RUN_RECORDING_H

#include "profile/profile.h"

#include <stdio.h>

/* Starts as {0}, but for `windows`. */
struct recording {
  FILE *windows;        /* if set, each window is written here as a dump */
  struct profile total; /* of the runs that have ended */
  bool found_process;   /* some instrumented process ran */
  bool lost_process;    /* one ran whose counts could not be gathered */
  bool failed;          /* then nothing more is recorded */
  struct failure failure;

  /* Of the present run. */
  bool is_open;
  int64_t opened_ns;
  struct profile baseline; /* the snapshot at `opened_ns` */
  struct profile sum;      /* of its closed windows */
  struct profile latest;   /* the last of those, not yet written; {0} if none */
  struct profile remarks;  /* notes of the recording's own */
};

/* Opens a window before the command starts, when there is nothing to leave out. */
void recording_open_at_start(struct recording *recording);
/* Closes the open window, if any, and opens another at the same instant if asked to. */
void recording_cut(struct recording *recording, bool open_next);
/* Frees the disk of processes that have ended, and returns when to do that again. */
int64_t recording_collect(struct recording *recording);
void recording_note(struct recording *recording, const char *key);
/* Closes the open window, if any. False if the run had none. */
bool recording_end_run(struct recording *recording);

#endif
