/* Counters and histograms that have no cells in any module. */
#ifndef TALLY_RECORDS_COUNTER_H
#define TALLY_RECORDS_COUNTER_H

#include "core/label.h"

void tally_counter_add(struct tally_label *label, int64_t delta);

/* The first sample's `split` is the histogram's. */
void tally_counter_sample(struct tally_label *label, uint32_t split, int64_t value);

/* Adds to the site count, once for each owner. `split` is 0 for a counter. */
void tally_counter_add_sites(struct tally_label *label, uint32_t split, uint64_t owner,
                             uint32_t sites);

#endif
