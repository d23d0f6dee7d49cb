#include "cli/clock.h"

#include "cli/message.h"

#include <ctype.h>
#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const double longest_ns = 366 * 24 * 3600e9;

static int64_t read_clock(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return (time.tv_sec * NS_PER_SECOND) + time.tv_nsec;
}

int64_t clock_now(void) {
  static int64_t offset;
  if (offset == 0)
    offset = read_clock(CLOCK_REALTIME) - read_clock(CLOCK_MONOTONIC);
  return offset + read_clock(CLOCK_MONOTONIC);
}

int clock_timeout_ms(int64_t deadline) {
  if (deadline == NEVER)
    return -1;
  int64_t left = (deadline - clock_now() + NS_PER_MS - 1) / NS_PER_MS;
  if (left < 0)
    return 0;
  return left > INT_MAX ? INT_MAX : (int)left;
}

int64_t cli_parse_duration(const char *option, const char *text, int64_t least) {
  static const struct {
    const char *suffix;
    double nanoseconds;
  } units[] = {{"", 1e9}, {"ms", 1e6}, {"s", 1e9}, {"m", 60e9}, {"h", 3600e9}};
  char *suffix = NULL;
  double amount = strtod(text, &suffix);
  bool is_number = suffix != text && (isdigit((unsigned char)text[0]) || text[0] == '.');
  for (size_t i = 0; is_number && i < sizeof units / sizeof *units; i++) {
    if (strcmp(suffix, units[i].suffix) != 0)
      continue;
    double nanoseconds = amount * units[i].nanoseconds;
    if (nanoseconds < (double)least || nanoseconds > longest_ns)
      cli_fail("%s must be from %gms to a year, not '%s'", option, (double)least / 1e6, text);
    return (int64_t)nanoseconds;
  }
  cli_fail("%s needs a time such as 250ms, 2s, 5m or 1h, not '%s'", option, text);
}
