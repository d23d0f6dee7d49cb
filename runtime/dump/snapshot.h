/* The process's own totals at one moment. These need TALLY_LOCK_OUTPUT, and return 0 or an errno.
 */
#ifndef TALLY_DUMP_SNAPSHOT_H
#define TALLY_DUMP_SNAPSHOT_H

#include "image/dump_text.h"

struct tally_moment {
  uint64_t wall_ns, steady_ns, cpu_ns;
};

struct tally_snapshot {
  struct tally_pool pool; /* the caller frees it, whatever happens */
  struct tally_image image;
  struct tally_totals totals;
  struct tally_moment moment;
};

/* Room in the arena for the totals of a snapshot. */
struct tally_kept_baseline {
  struct tally_baseline *baseline;
  uint64_t room;
};

struct tally_moment tally_moment_now(void);

/* Brings the arena up to date with what is kept elsewhere, and returns the timers' clock. */
uint64_t tally_snapshot_settle(void);

int tally_snapshot_take(struct tally_snapshot *snapshot);

/* Copies the totals into `kept`. */
int tally_snapshot_keep(const struct tally_snapshot *snapshot, struct tally_kept_baseline *kept);

/* Writes what came after `baseline` and `since` as a dump. `span` gives all but the times. */
int tally_snapshot_write(struct tally_snapshot *snapshot, int fd,
                         const struct tally_baseline *baseline, struct tally_moment since,
                         struct tally_dump_span span);

#endif
