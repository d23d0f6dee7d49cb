#include "common/dump_writer.h"

#define FIELD(kind, member, key, type, merge, absent, report)                                      \
  {key, TALLY_TYPE_##type, TALLY_ABSENT_##absent},
#define KIND(constant, word, plural, key, type, ...)                                               \
  {key, TALLY_TYPE_##type, TALLY_ABSENT_ZERO}, TALLY_FIELDS_##word(FIELD, TALLY_NOTHING)
static const struct {
  const char *key;
  uint8_t type, absent;
} fields[TALLY_FIELDS] = {TALLY_KINDS(KIND) TALLY_SHARED_FIELDS(FIELD)};

void tally_write_start(struct tally_out *out, int64_t runs) {
  tally_out_field(out, "tally-dump\t", TALLY_DUMP_VERSION);
  tally_out_field(out, "\nruns\t", runs);
  tally_out_char(out, '\n');
}

void tally_write_entry(struct tally_out *out, const char *word, const char *text, int64_t number) {
  tally_out_text(out, word);
  tally_out_escaped(out, "\t", text);
  tally_out_field(out, "\t", number);
  tally_out_char(out, '\n');
}

void tally_write_file(struct tally_out *out, uint64_t id, const char *path) {
  tally_out_field(out, "file\t", id);
  tally_out_escaped(out, "\t", path);
  tally_out_char(out, '\n');
}

void tally_write_context(struct tally_out *out, uint32_t id, uint32_t parent, const char *key,
                         const char *value) {
  tally_out_field(out, "context\t", id);
  tally_out_field(out, "\t", parent);
  tally_out_escaped(out, "\t", key);
  tally_out_escaped(out, "\t", value);
  tally_out_char(out, '\n');
}

void tally_write_end(struct tally_out *out) { tally_out_text(out, "end\n"); }

/* Writes the nearest number from INT64_MIN to `most`. */
static void write_saturated(struct tally_line *line, const char *lead, struct tally_wide value,
                            uint64_t most) {
  if (tally_wide_fits_signed(value)) {
    tally_out_field(line->out, lead, (int64_t)value.low);
  } else if (tally_wide_is_negative(value)) {
    line->overflow = true;
    tally_out_field(line->out, lead, INT64_MIN);
  } else {
    bool fits = value.high == 0 && value.low <= most;
    line->overflow |= !fits;
    tally_out_unsigned(line->out, lead, fits ? value.low : most);
  }
}

void tally_line_start(struct tally_line *line, enum kind kind, const char *name, size_t length) {
#define LEAD(constant, word, ...) #word "\t",
  static const char *const leads[] = {TALLY_KINDS(LEAD)};
  line->overflow = line->has_buckets = line->defaults.located = false;
  tally_out_text(line->out, leads[kind]);
  tally_out_escaped_bytes(line->out, name, length);
}

void tally_line_number(struct tally_line *line, int64_t number) {
  tally_out_field(line->out, "\t", number);
}

void tally_line_wide_number(struct tally_line *line, struct tally_wide number) {
  write_saturated(line, "\t", number, INT64_MAX);
}

struct tally_out *tally_line_key(struct tally_line *line, enum tally_field field,
                                 const char *suffix) {
  tally_out_char(line->out, '\t');
  tally_out_text(line->out, fields[field].key);
  tally_out_text(line->out, suffix);
  tally_out_char(line->out, '=');
  return line->out;
}

void tally_line_field(struct tally_line *line, enum tally_field field, int64_t value) {
  enum tally_absence absent = fields[field].absent;
  if (absent >= TALLY_ABSENT_NO_SAMPLES || value != tally_default(absent, &line->defaults))
    tally_out_field(tally_line_key(line, field, ""), "", value);
}

void tally_line_wide_field(struct tally_line *line, enum tally_field field,
                           struct tally_wide value) {
  if (tally_wide_fits_signed(value)) {
    tally_line_field(line, field, (int64_t)value.low);
    return;
  }
  tally_line_key(line, field, "");
  write_saturated(line, "", value, fields[field].type == TALLY_TYPE_WIDE ? UINT64_MAX : INT64_MAX);
}

void tally_line_bucket(struct tally_line *line, int64_t low, uint64_t count) {
  if (!line->has_buckets)
    tally_line_key(line, TALLY_FIELD_hist_buckets, "");
  tally_out_field(line->out, line->has_buckets ? "," : "", low);
  write_saturated(line, ":", tally_wide_unsigned(count), INT64_MAX);
  line->has_buckets = true;
}

void tally_line_location(struct tally_line *line, bool local, uint64_t file_id, uint32_t number) {
  tally_out_field(line->out, local ? "\tin=" : "\tat=", file_id);
  tally_out_field(line->out, ":", number);
  line->defaults.located = true;
}

void tally_line_end(struct tally_line *line) {
  if (line->overflow)
    tally_line_field(line, TALLY_FIELD_record_overflow, 1);
  tally_out_char(line->out, '\n');
}
