/* The input is a file of limits, sound or not. One that is read also gates a small comparison. */
#include "gate/formats.h"
#include "io/input.h"

#include <stdlib.h>
#include <string.h>

#define DUMP(N)                                                                                    \
  "tally-dump\t1\nruns\t1\ncount\tcall/malloc\t" N "\ncount\tentry/f" N "\t7\n"                    \
  "event\tbytes\t2\tsum=" N "\tmin=0\tmax=" N "\n"                                                 \
  "timer\ttime/main\t1\tid=1\ttotal_ns=" N "\tself_ns=1\n"                                         \
  "timer\ttime/walk\t" N "\tid=2\tparent=1\ttotal_ns=9\tself_ns=9\nend\n"

static void gate(const struct diff_options *options) {
  static const char *const dumps[SIDES] = {DUMP("10"), DUMP("20")};
  static struct profile profiles[SIDES];
  static FILE *nowhere;
  struct failure failure;
  for (int side = 0; side < SIDES && !nowhere; side++)
    if (!input_read_memory(&profiles[side], dumps[side], strlen(dumps[side]), NULL, &failure))
      abort();
  nowhere = nowhere ? nowhere : fopen("/dev/null", "w");
  struct diff diff = diff_profiles(&profiles[BEFORE], &profiles[AFTER], options);
  diff_write_markdown(nowhere, &diff, options, 0);
  diff_write_json(nowhere, &diff, 0);
  diff_free(&diff);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct diff_options options = {.follow_renames = size & 1};
  struct lines lines = {0};
  struct failure failure;
  lines_open_memory(&lines, "limits", (const char *)data, size);
  if (limits_read(&options.limits, &lines, &failure))
    gate(&options);
  limits_free(&options.limits);
  lines_free(&lines);
  return 0;
}
