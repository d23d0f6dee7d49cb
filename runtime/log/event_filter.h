/* TALLY_EVENTS_MATCH and TALLY_EVENTS_ECHO. */
#ifndef TALLY_LOG_EVENT_FILTER_H
#define TALLY_LOG_EVENT_FILTER_H

#include "core/label.h"
#include "core/thread.h"

enum { TALLY_VERDICT_KNOWN = 1, TALLY_VERDICT_KEEP = 2, TALLY_VERDICT_ECHO = 4 };

/* Compiles the patterns. A regex calls malloc, so this waits for the constructor, and until then
 * every event is kept. */
void tally_event_filter_prepare(bool complain);

/* Matches each name once. `thread` is the caller's. */
unsigned tally_event_filter_verdict(struct tally_label *label, struct tally_thread *thread);

#endif
