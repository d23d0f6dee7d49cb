/* When and where the process's dump is written. These need TALLY_LOCK_OUTPUT. */
#ifndef TALLY_OUTPUT_DUMP_H
#define TALLY_OUTPUT_DUMP_H

#include "image/layout.h"
#include "output/target.h"

#include <sys/stat.h>

struct tally_kept_baseline {
  struct tally_baseline *baseline;
  uint64_t room;
};

struct tally_dumps {
  bool on, append, live;
  bool ended; /* the last dump is written */
  bool warned;
  bool has_appended, has_written;
  /* Where the clocks stood at the start or the last reset, and at the last append or reset. */
  struct tally_moment {
    uint64_t wall_ns, steady_ns, cpu_ns;
  } started, appended_at;
  /* A live file's reader needs one baseline to stay whole while a reset writes the next. */
  struct tally_kept_baseline resets[2];
  struct tally_kept_baseline appended, appending;
  struct stat found; /* what was at the usual path at the start */
  struct tally_image_header header;
  struct tally_target usual, other;
  char starting_folder[PATH_MAX];
};

/* Reads the environment, once for the process. */
void tally_dump_configure(void);

/* At the first copy's arrival and the last one's departure. */
void tally_dump_begin(void);
void tally_dump_end(void);

void tally_dump_before_exec(void);
void tally_dump_after_exec(void);
void tally_dump_after_fork(bool replace_cells);

/* tally_dump and tally_reset. */
int tally_dump_snapshot(const char *path);
void tally_dump_reset(void);

/* Warns of the process's first failure to write. */
void tally_dump_warn(const struct tally_target *target, int error);

#endif
