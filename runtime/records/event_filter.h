/* TALLY_EVENTS_MATCH and TALLY_EVENTS_ECHO. */
#ifndef TALLY_RECORDS_EVENT_FILTER_H
#define TALLY_RECORDS_EVENT_FILTER_H

#include "records/label.h"

enum { TALLY_VERDICT_KNOWN = 1, TALLY_VERDICT_KEEP = 2, TALLY_VERDICT_ECHO = 4 };

/* Compiles the patterns. That calls malloc, so it waits for the constructor, and until then every
 * event is kept. */
void tally_event_filter_prepare(void);

/* Matches each name once. */
unsigned tally_event_filter_verdict(struct tally_label *label);

#endif
