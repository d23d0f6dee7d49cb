/* The one writer of the lines of docs/format.md, for the runtime, the pass and the command. Callers
 * choose the order of lines and of fields, which means nothing to a reader. */
#ifndef TALLY_COMMON_DUMP_WRITER_H
#define TALLY_COMMON_DUMP_WRITER_H

#include "common/out.h"
#include "common/records.h"
#include "common/wide.h"

enum { TALLY_DUMP_VERSION = 1 };

void tally_write_start(struct tally_out *out, int64_t runs);
/* `word` is "meta", "rule" or "note". */
void tally_write_entry(struct tally_out *out, const char *word, const char *text, int64_t number);
void tally_write_file(struct tally_out *out, uint64_t id, const char *path);
void tally_write_context(struct tally_out *out, uint32_t id, uint32_t parent, const char *key,
                         const char *value);
void tally_write_end(struct tally_out *out);

/* A record's line: tally_line_start, tally_line_number, any fields, and tally_line_end. A number
 * that is too large for its field is written as the limit, and the line says that it overflowed. */
struct tally_line {
  struct tally_out *out; /* the caller sets this, and zeroes the rest */
  struct tally_defaults defaults;
  bool overflow, has_buckets;
};

/* `name` has its NUL at `length`. */
void tally_line_start(struct tally_line *line, enum kind kind, const char *name, size_t length);
void tally_line_number(struct tally_line *line, int64_t number);
void tally_line_wide_number(struct tally_line *line, struct tally_wide number);
/* Leaves the field out if it has its default. */
void tally_line_field(struct tally_line *line, enum tally_field field, int64_t value);
void tally_line_wide_field(struct tally_line *line, enum tally_field field,
                           struct tally_wide value);
/* Writes a field's key, `suffix` and `=`. The caller writes the value to what is returned. */
struct tally_out *tally_line_key(struct tally_line *line, enum tally_field field,
                                 const char *suffix);
void tally_line_bucket(struct tally_line *line, int64_t low, uint64_t count);
/* Comes before TALLY_FIELD_record_sites, whose default it changes. */
void tally_line_location(struct tally_line *line, bool local, uint64_t file_id, uint32_t number);
void tally_line_end(struct tally_line *line);

#endif
