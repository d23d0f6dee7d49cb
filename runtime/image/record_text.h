/* The lines of a dump's rules, files, contexts and records. */
#ifndef TALLY_IMAGE_RECORD_TEXT_H
#define TALLY_IMAGE_RECORD_TEXT_H

#include "common/out.h"
#include "image/rows.h"

struct tally_record_text {
  struct tally_out *out;
  const struct tally_image_header *header;
  const struct tally_totals *totals;
  struct tally_rows *rows;
  bool snapshot;
  /* Private. */
  struct tally_file_id *files;
  size_t file_count, file_mask;
  const struct tally_file_id *last_file;
  bool overflow;
};

/* Returns false if memory runs out. */
bool tally_record_text_write(struct tally_record_text *text, struct tally_pool *pool);

/* For tree_text.c. A line is `start`, the fields of its kind, then `end`. */
void tally_record_text_start(struct tally_record_text *text, struct tally_row *row,
                             __int128_t number);
/* Writes a total within -2^63..`most`, unless it is 0. */
void tally_record_text_total(struct tally_record_text *text, const char *lead, __int128_t total,
                             uint64_t most);
void tally_record_text_end(struct tally_record_text *text, const struct tally_row *row);

/* Timers and events, which hang in trees of paths and contexts. */
bool tally_tree_text_write(struct tally_record_text *text, struct tally_pool *pool);

#endif
