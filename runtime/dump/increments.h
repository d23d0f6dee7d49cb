/* Appended dumps add up, so each holds only what is new since the one before. These need
 * TALLY_LOCK_OUTPUT, and return 0 or an errno. */
#ifndef TALLY_DUMP_INCREMENTS_H
#define TALLY_DUMP_INCREMENTS_H

#include "dump/snapshot.h"
#include "files/target.h"

/* Starts zeroed but for `since`. */
struct tally_increments {
  bool has_written;
  struct tally_moment since;
  struct tally_kept_baseline written, next;
};

int tally_increments_append(struct tally_increments *increments, struct tally_target *target);

/* Leaves all up to a reset out of the next dump. `snapshot` is as tally_reset_counts left it. */
int tally_increments_skip(struct tally_increments *increments, struct tally_snapshot *snapshot);

#endif
