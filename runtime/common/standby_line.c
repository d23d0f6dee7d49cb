#include "common/standby_line.h"

void tally_write_standby(struct tally_out *out, const char *name,
                         const struct tally_standby_state *state) {
  tally_out_escaped(out, "meta\tstandby\t", name);
  tally_out_field(out, "\t", state->on_ns);
  tally_out_field(out, "\t", state->off_ns);
  tally_out_text(out, state->is_on ? "\ton=1" : "");
  tally_out_text(out, state->bounds ? "\tbounds=1\n" : "\n");
}
