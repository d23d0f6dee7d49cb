/* Finds the lines of dumps in what a terminal program captured. */
#ifndef TALLY_IO_SERIAL_LOG_H
#define TALLY_IO_SERIAL_LOG_H

#include <stdbool.h>
#include <stddef.h>

/* Removes spaces at the end, colour codes, and all control characters but tabs, none of which a
 * dump holds. The result ends in NUL, at or before line[length]. */
void serial_log_clean(char *line, size_t length);

/* Where a dump's line starts in this one, after a time stamp or the like. NULL if none does. */
char *serial_log_find(char *line);

/* Whether a line that was found has the columns of a dump's, as few of a program's own do. */
bool serial_log_is_dump_like(const char *found);

/* If the line, before it is cleaned, starts a dump that the capture has spoilt, says how. Else
 * NULL. */
const char *serial_log_flaw(const char *line);

#endif
