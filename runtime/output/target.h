/* A file that the runtime writes: its name, and how it comes into being whole. All of these need
 * TALLY_LOCK_OUTPUT. An `int` is 0 or an errno; a function that opens returns a descriptor or a
 * negative errno. */
#ifndef TALLY_OUTPUT_TARGET_H
#define TALLY_OUTPUT_TARGET_H

#include <limits.h>
#include <stdbool.h>

struct tally_target {
  int error; /* the name cannot be formed */
  /* A device, a pipe or a descriptor: it is written in place, and shared with children. */
  bool stream;
  /* `path` is this process's to replace. Until then, a name with the process ID in it gives way to
   * a file that is already there. */
  bool claimed;
  char pattern[PATH_MAX]; /* absolute, with all expanded but the process ID */
  char path[PATH_MAX];
  char temporary[PATH_MAX];
};

/* Reads the working folder, against which every target is resolved. */
void tally_target_remember_folder(void);

void tally_target_set(struct tally_target *target, const char *text);

/* Whether the name has the process ID in it. */
bool tally_target_is_personal(const struct tally_target *target);

/* Gives the target a name that no other process has: out.tally becomes out.PID.tally. */
void tally_target_make_personal(struct tally_target *target);

/* Creates `temporary`, and any missing folders. */
int tally_target_create(struct tally_target *target);
/* Closes `fd` and, unless `error` is set, moves the temporary file to `path`. Otherwise, and on
 * failure, removes it. */
int tally_target_commit(struct tally_target *target, int fd, int error);

/* Opens `path` itself for appending, and creates it if need be. */
int tally_target_open(struct tally_target *target, int access);

#endif
