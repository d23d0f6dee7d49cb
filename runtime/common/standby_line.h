/* What a dump says of a name that is on standby; see docs/format.md. */
#ifndef TALLY_COMMON_STANDBY_LINE_H
#define TALLY_COMMON_STANDBY_LINE_H

#include "common/out.h"

struct tally_standby_state {
  int64_t on_ns; /* at least 1 if it was on at all */
  int64_t off_ns;
  bool is_on;  /* at the dump's end */
  bool bounds; /* a process was killed, so the times may have been longer */
};

void tally_write_standby(struct tally_out *out, const char *name,
                         const struct tally_standby_state *state);

#endif
