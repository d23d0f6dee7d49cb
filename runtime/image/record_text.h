/* The lines of a dump's rules, files, contexts and records. */
#ifndef TALLY_IMAGE_RECORD_TEXT_H
#define TALLY_IMAGE_RECORD_TEXT_H

#include "common/dump_writer.h"
#include "image/rows.h"

struct tally_record_text {
  struct tally_line line;
  const struct tally_image_header *header;
  const struct tally_totals *totals;
  struct tally_rows *rows;
  bool snapshot;
  /* Private. */
  struct tally_file_id *files;
  size_t file_count, file_mask;
  const struct tally_file_id *last_file;
};

/* Returns false if memory runs out. */
bool tally_record_text_write(struct tally_record_text *text, struct tally_pool *pool);

/* For tree_text.c. A line is `start`, the fields of its kind, then `end`. */
void tally_record_text_start(struct tally_record_text *text, struct tally_row *row,
                             struct tally_wide number);
void tally_record_text_end(struct tally_record_text *text, const struct tally_row *row);

/* Writes the timers and the events, with the contexts that those need. */
bool tally_tree_text_write(struct tally_record_text *text, struct tally_pool *pool);

#endif
