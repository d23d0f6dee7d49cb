/* The timers' clock. It counts ticks, whose length is learnt as the program runs. */
#ifndef TALLY_SCOPES_CLOCK_H
#define TALLY_SCOPES_CLOCK_H

#include "core/shared.h"

#include <stdbool.h>

void tally_clock_attach(struct tally_shared *shared);

/* Asks the kernel about its clocks at the start, before the program can forbid opening files. */
void tally_clock_create(void);

/* Chooses the clock, if that is yet to be done. It must come before tally_clock_ticks. */
void tally_clock_start(void);

/* Whether it is the processor's own counter. */
bool tally_clock_is_cpu(void);
uint64_t tally_clock_ticks(void);

struct tally_clock_scale {
  uint64_t scale; /* as in the arena's header */
  /* The processor's counter at which tally_clock_refine is due; 0 with the other clock. */
  uint64_t good_until;
};
struct tally_clock_scale tally_clock_scale(void);

/* Measures the scale again once the program has run twice as long. */
void tally_clock_refine(uint64_t now);

/* Measures it now, for a dump, and returns the time; 0 if the clock was never started. */
uint64_t tally_clock_settle(void);

#endif
