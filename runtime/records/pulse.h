/* Histograms of how much a thread adds between two of its ticks. */
#ifndef TALLY_RECORDS_PULSE_H
#define TALLY_RECORDS_PULSE_H

#include "core/label.h"
#include "core/thread.h"

struct tally_pulse;

void tally_pulse_attach(struct tally_shared *shared);
/* Forgets what every thread has added since its last tick. */
void tally_pulse_discard_pending(void);

void tally_pulse_declare(struct tally_label *label, uint32_t split);
void tally_pulse_add(struct tally_label *label, uint32_t split, int64_t delta);

/* For each tick, and then for each pulse under it. */
void tally_pulse_thread_ticks(struct tally_thread *thread);
void tally_pulse_sample(struct tally_pulse *pulse, struct tally_thread *thread);

#endif
