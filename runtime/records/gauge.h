/* Levels that all threads share. */
#ifndef TALLY_RECORDS_GAUGE_H
#define TALLY_RECORDS_GAUGE_H

#include "core/label.h"

struct tally_gauge;

void tally_gauge_attach(struct tally_shared *shared);

/* Makes the gauge exist, with `capacity` if it has none yet. */
void tally_gauge_declare(struct tally_label *label, int64_t capacity);
void tally_gauge_set_capacity(struct tally_label *label, int64_t capacity);
void tally_gauge_add(struct tally_label *label, int64_t delta);
void tally_gauge_sample(struct tally_gauge *gauge);

void tally_gauge_restart_peaks(void);
void tally_gauge_after_fork(void);

#endif
