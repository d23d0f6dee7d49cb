/* A program that was started by exec may find, at its own path, what the process counted before.
 * It carries that along at the head of its own dump, so that replacing the file loses nothing. */
#ifndef TALLY_OUTPUT_LEGACY_H
#define TALLY_OUTPUT_LEGACY_H

#include <stdbool.h>

enum tally_occupant {
  TALLY_OCCUPANT_OTHER, /* nothing, or a file whose writer is done with it */
  TALLY_OCCUPANT_LEGACY,
  TALLY_OCCUPANT_RUNNING, /* the live file of another process */
};

/* Looks at `path`, and takes a legacy into the arena. For start-up. */
enum tally_occupant tally_legacy_take(const char *path);

#endif
