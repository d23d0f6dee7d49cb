/* Time, for the verbs that watch a running program. */
#ifndef TALLY_CLI_CLOCK_H
#define TALLY_CLI_CLOCK_H

#include <stdint.h>

#define NS_PER_MS INT64_C(1000000)
#define NS_PER_SECOND INT64_C(1000000000)
#define NEVER INT64_MAX

/* Nanoseconds since 1970, but never set back or forward while the command runs. */
int64_t clock_now(void);

/* A timeout for poll that ends no earlier than `deadline`; -1 for NEVER. */
int clock_timeout_ms(int64_t deadline);

/* The nanoseconds of "250ms", "1.5s", "2m", "1h", or of a number of seconds. Fails, naming
 * `option`, for anything else and for less than `least`. */
int64_t cli_parse_duration(const char *option, const char *text, int64_t least);

#endif
