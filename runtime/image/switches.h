/* The switches of `standby` rules, which the runtime and `tally on` both set. They lie among the
 * cells that a module's threads share. Times are nanoseconds since 1970. */
#ifndef TALLY_IMAGE_SWITCHES_H
#define TALLY_IMAGE_SWITCHES_H

#include "common/pattern.h"
#include "image/image.h"

/* A module's switches. Each is known by its index among the probes. */
struct tally_switches {
  const struct tally_table *table;
  uint64_t *cells;
};

/* Fills `probes`, which has room for all of the table's, with the switches whose names the pattern
 * selects, or with all if it is NULL. Returns how many there are. */
uint32_t tally_switches_select(const struct tally_table *table, const struct tally_pattern *pattern,
                               uint32_t *probes);

/* What TALLY_SWITCH_STATE, which is odd, becomes as the switch goes off. Even if the clock was set
 * back, some time has passed. */
uint64_t tally_switch_closed(const uint64_t *cells, uint64_t state, uint64_t now_ns);

bool tally_switch_is_on(struct tally_switches switches, uint32_t probe);
/* Any thread or process may call this at any time. It takes no lock. */
void tally_switch_set(struct tally_switches switches, uint32_t probe, bool on, uint64_t now_ns);

/* Requests to switch are numbered, so that a library which is loaded later can take up the last
 * that selects each of its records. An *order* is twice that number, plus 1 for on; 0 is none. */
static inline uint64_t tally_order(uint64_t serial, bool on) { return 2 * serial + on; }

enum { TALLY_REMEMBERED_REQUESTS = 64, TALLY_REMEMBERED_PATTERN_SIZE = 504 };

/* The text of a TALLY_BLOCK_REQUESTS, in which `tally on` leaves its latest patterns. */
struct tally_requests {
  uint64_t serial; /* rises as any request, of a rule too, starts and as it ends */
  struct tally_request {
    uint64_t order; /* published after the pattern */
    char pattern[TALLY_REMEMBERED_PATTERN_SIZE];
  } latest[TALLY_REMEMBERED_REQUESTS];
};

#endif
