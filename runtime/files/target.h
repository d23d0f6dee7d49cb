/* A file that the runtime writes: which name it gets, and how it comes into being whole. All of
 * these need TALLY_LOCK_OUTPUT. An `int` is 0 or an errno; a function that opens returns a
 * descriptor or a negative errno. */
#ifndef TALLY_FILES_TARGET_H
#define TALLY_FILES_TARGET_H

#include "core/shared.h"

#include <limits.h>
#include <stdbool.h>
#include <sys/stat.h>

struct tally_target {
  int error; /* the name cannot be formed */
  /* A device, a pipe or a descriptor: it is written in place, and shared with children. */
  bool stream;
  /* `path` is this process's to replace. Until then, a name with the process ID in it gives way to
   * a file that is already there. */
  bool claimed;
  /* The folder is that of `tally run`: it is never created, and any user may write its files. */
  bool in_run_folder;
  struct stat seen; /* what was at `path` when it was set, or was last written by this process */
  char pattern[PATH_MAX]; /* absolute; see files/path.h */
  char path[PATH_MAX];
};

void tally_target_attach(struct tally_shared *shared);
/* Reads the working folder, against which every target is resolved. */
void tally_target_create(void);

void tally_target_set(struct tally_target *target, const char *text);

/* Gives the target a name that no other process has: out.tally becomes out.PID.tally. */
void tally_target_make_per_process(struct tally_target *target);

/* Has `fill` write a new file, which gets the target's name only if all goes well. It may be called
 * a second time, with another empty file. A stream is written in place. */
typedef int tally_target_filler(int fd, void *context);
int tally_target_write(struct tally_target *target, tally_target_filler *fill, void *context);

/* Opens `path` itself for appending, and creates it if need be. No other process writes to a stream
 * until the descriptor is closed. */
int tally_target_open(struct tally_target *target, int access);

/* Waits for the exclusive lock of an open target. Fails with EWOULDBLOCK if its holder is stuck. */
int tally_target_lock(const struct tally_target *target, int fd);

/* Warns of the process's first failure to write. Does nothing if `error` is 0. */
void tally_target_warn(const struct tally_target *target, int error);

#endif
