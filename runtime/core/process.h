/* What holds for the process as a whole: its ID, its notes and its standard error. */
#ifndef TALLY_CORE_PROCESS_H
#define TALLY_CORE_PROCESS_H

#include "core/shared.h"
#include "image/layout.h"

#include <stdbool.h>

void tally_process_attach(struct tally_shared *shared);
void tally_process_create(void);
/* Notes are lost until their cells, one for each enum tally_note, are handed over. */
void tally_process_keep_notes(uint64_t *cells);
void tally_process_after_fork(void);

/* As of the start or the last fork that was noticed. */
int tally_process_id(void);

/* Records that something was dropped or is doubtful. Returns how often that has now happened. */
uint64_t tally_note(enum tally_note note);
uint64_t tally_note_add(enum tally_note note, int64_t count);

/* Whether descriptor 2 is still the file that the program started with, or a terminal. Once a
 * program has closed it, the number goes to the next file that it opens. */
bool tally_stderr_is_safe(void);

/* One line on standard error, if that is safe. `subject` may be NULL and `error` 0. */
void tally_warn(const char *message, const char *subject, int error);

#endif
