/* The full event log. Each thread fills a buffer of its own, without a lock; whoever flushes holds
 * TALLY_LOCK_OUTPUT and first writes the contexts and paths that are new. */
#ifndef TALLY_OUTPUT_LOG_H
#define TALLY_OUTPUT_LOG_H

#include "common/out.h"
#include "image/image.h"
#include "output/target.h"

enum { TALLY_LOG_BUFFER_SIZE = 1 << 16 };

struct tally_log_buffer {
  struct tally_log_buffer *older;
  size_t filled;  /* by its thread, in whole lines */
  size_t flushed; /* by anyone */
  char text[TALLY_LOG_BUFFER_SIZE];
};

struct tally_log {
  bool on;
  bool open;    /* the file has its head */
  bool ended;   /* no more is to be written */
  bool has_end; /* the file has its last line */
  uint64_t origin_ns, start_ns;
  uint64_t dropped; /* lines, since the file last said so */
  struct tally_log_buffer *newest_buffer;
  struct tally_definition *oldest, *newest, *written;
  struct tally_target target;
  char scratch[4096];
};

/* A context or a timer's path. */
struct tally_definition {
  struct tally_definition *next;
  const struct tally_record_block *record;
  const char *name;
};

/* Reads the environment, once for the process. */
void tally_log_configure(void);

/* These need TALLY_LOCK_OUTPUT. Beginning again takes back the end. */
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
