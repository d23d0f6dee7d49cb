/* The timers' clock. It counts ticks, whose length is learnt as the program runs. */
#ifndef TALLY_RECORDS_CLOCK_H
#define TALLY_RECORDS_CLOCK_H

#include <stdbool.h>
#include <stdint.h>

struct tally_clock {
  uint64_t origin_ticks, origin_ns;
  uint64_t measured_ticks; /* the span over which the scale was last measured */
};

/* Chooses the clock, before the first timer. Returns whether this call did. */
bool tally_clock_start(void);

uint64_t tally_clock_ticks(void);

/* Measures the scale again once the program has run twice as long. */
void tally_clock_refine(uint64_t now);

/* Measures it now, for a dump, and returns the time; 0 if no timer has run. */
uint64_t tally_clock_settle(void);

/* A steady clock that needs no scale. */
uint64_t tally_clock_ns(void);

#endif
