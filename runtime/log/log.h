/* The full event log. Each thread fills a buffer of its own, without a lock; whoever flushes holds
 * TALLY_LOCK_OUTPUT and first writes the contexts and paths that are new. */
#ifndef TALLY_LOG_LOG_H
#define TALLY_LOG_LOG_H

#include "common/out.h"
#include "core/shared.h"
#include "image/image.h"

struct tally_log_buffer;

/* A context or a timer's path. */
struct tally_definition {
  struct tally_definition *next;
  const struct tally_record_block *record;
  const char *name;
};

void tally_log_attach(struct tally_shared *shared);
/* Reads the environment. */
void tally_log_create(void);
bool tally_log_is_on(void);

/* These need TALLY_LOCK_OUTPUT. tally_log_begin also resumes a log that was ended. */
void tally_log_begin(void);
void tally_log_end(void);
int tally_log_flush(void);
void tally_log_after_fork(void);

/* Needs TALLY_LOCK_STATE. `definition` must last. */
void tally_log_define(struct tally_definition *definition, const struct tally_record_block *record,
                      const char *name);

/* Nanoseconds since the log began. */
uint64_t tally_log_time(void);

/* Starts a line of numbers and `text_length` bytes of text in the caller's buffer, which is made on
 * first use. Returns false if the line is dropped. */
bool tally_log_start_line(struct tally_log_buffer **buffer, size_t text_length,
                          struct tally_out *line);
void tally_log_end_line(struct tally_log_buffer *buffer, struct tally_out *line);
void tally_log_drop_line(void);

#endif
