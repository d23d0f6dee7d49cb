/* The process's own totals at one moment. These need TALLY_LOCK_OUTPUT, and return 0 or an errno.
 */
#ifndef TALLY_OUTPUT_READING_H
#define TALLY_OUTPUT_READING_H

#include "image/dump_text.h"
#include "output/dump.h"

struct tally_reading {
  struct tally_pool pool; /* the caller frees it, whatever happens */
  struct tally_image image;
  struct tally_totals totals;
  struct tally_moment moment;
};

struct tally_moment tally_moment_now(void);

int tally_reading_take(struct tally_reading *reading);

/* Copies the totals into `kept`. */
int tally_reading_keep(const struct tally_reading *reading, struct tally_kept_baseline *kept);

/* Writes what came after `baseline` and `since` as a dump. `span` gives all but the times. */
int tally_reading_write(struct tally_reading *reading, int fd,
                        const struct tally_baseline *baseline, struct tally_moment since,
                        struct tally_dump_span span);

#endif
