/* The files that list single occurrences: the full event log, and libFirm's .ev files. Each reads
 * as the dump that sums it up. */
#ifndef TALLY_IO_LOGS_H
#define TALLY_IO_LOGS_H

#include "io/source.h"
#include "profile/occurrence.h"

extern const struct source_format log_format, ev_format;

/* An integer if it is all digits after its sign, else a real. */
bool log_parse_value(const char *text, struct number *value, struct failure *failure);

/* Adds the event to `part` and shows it to the hooks. False stops all input. */
bool log_add_event(struct source *source, struct profile *part, const struct occurrence *event);

#endif
