/* Gives a profile to the dump's writer, in the one order that makes equal profiles equal bytes. */
#include "common/dump_writer.h"
#include "io/dump.h"

#include <math.h>
#include <stdlib.h>

struct writer {
  struct tally_out *out;
  const struct profile *profile;
  struct remarks files;  /* each path's ID */
  uint32_t *context_ids; /* by index; 0 for a context that no event needs */
  size_t first_timer;
};

static int64_t timer_id(const struct writer *writer, const struct record *timer) {
  return timer ? (int64_t)(timer->index - writer->first_timer) + 1 : 0;
}

static uint32_t context_id(const struct writer *writer, const struct context *context) {
  return context ? writer->context_ids[context->index] : 0;
}

static void write_spread(struct tally_line *line, const struct record *record,
                         const struct record_field *field) {
  const struct total *total = field_place(record, field);
  if (field->type != TALLY_TYPE_TOTAL)
    return;
  if (total->loose != default_loose(total, line->defaults.runs))
    tally_out_field(tally_line_key(line, field->id, ".loose"), "", total->loose);
  if (total->squares != default_squares(total, line->defaults.runs))
    tally_out_text(tally_line_key(line, field->id, ".squares"), unsigned_text(total->squares).text);
}

static void write_field(const struct writer *writer, struct tally_line *line,
                        const struct record *record, const struct record_field *field) {
  if (field->type == TALLY_TYPE_ID) {
    tally_line_field(line, field->id, timer_id(writer, record));
  } else if (field->type == TALLY_TYPE_PARENT) {
    tally_line_field(line, field->id, timer_id(writer, record->timer->parent));
  } else if (field->type == TALLY_TYPE_CONTEXT) {
    tally_line_field(line, field->id, context_id(writer, record->event->context));
  } else if (field->type == TALLY_TYPE_BUCKETS) {
    for (uint32_t i = 0; i < record->hist->bucket_count; i++)
      tally_line_bucket(line, record->hist->buckets[i].low, record->hist->buckets[i].count);
  } else if (field->type == TALLY_TYPE_TEXT) {
    const char *text = *(const char *const *)field_place(record, field);
    if (text)
      tally_out_escaped(tally_line_key(line, field->id, ""), "", text);
  } else if (field->type == TALLY_TYPE_REAL) {
    double real = *(const double *)field_place(record, field);
    tally_out_text(tally_line_key(line, field->id, ""), isnan(real) ? "nan" : real_text(real).text);
  } else {
    uint128 bits = (uint128)field_get(record, field);
    tally_line_wide_field(line, field->id, (struct tally_wide){(uint64_t)bits, bits >> 64});
    write_spread(line, record, field);
  }
}

static void write_record(const struct writer *writer, const struct record *record) {
  struct tally_line line = {.out = writer->out,
                            .defaults = record_defaults(record, writer->profile->runs)};
  const struct record_field *number = record_fields[record->kind], *field = number + 1;
  tally_line_start(&line, record->kind, record->name, record->name_length);
  tally_line_number(&line, record->number.value);
  for (; field->merge == TALLY_MERGE_IDENTITY; field++)
    write_field(writer, &line, record, field);
  write_spread(&line, record, number);
  for (; field->in_details; field++)
    if (field_has_value(record, field))
      write_field(writer, &line, record, field);
  if (record->file)
    tally_line_location(&line, record->local,
                        (uint64_t)remarks_find(&writer->files, record->file)->number, record->line);
  for (; field->key; field++)
    write_field(writer, &line, record, field);
  tally_line_end(&line);
}

static void write_preamble(struct tally_out *out, const struct profile *profile) {
  tally_write_start(out, profile->runs);
  int64_t parent_stop_ns = profile_parent_stop_ns(profile);
  const struct remark meta[] = {
      {"elapsed_ns", profile->elapsed_ns},
      {"cpu_ns", profile->cpu_ns},
      {"atomic_updates", profile->atomic_updates},
      {"start_ns", profile->start_ns},
      {"stop_ns", profile->stop_ns},
      {"parent_stop_ns", parent_stop_ns == profile->stop_ns ? 0 : parent_stop_ns},
      {"window", profile->window}};
  for (size_t i = 0; i < sizeof meta / sizeof *meta; i++)
    if (meta[i].number)
      tally_write_entry(out, "meta", meta[i].text, meta[i].number);
  for (size_t i = 0; i < profile->rules.count; i++)
    tally_write_entry(out, "rule", profile->rules.items[i]->text, profile->rules.items[i]->number);
  for (size_t i = 0; i < profile->notes.count; i++)
    if (profile->notes.items[i]->number)
      tally_write_entry(out, "note", profile->notes.items[i]->text,
                        profile->notes.items[i]->number);
  for (size_t i = 0; i < profile->standbys.count; i++)
    tally_write_standby(out, profile->standbys.items[i]->name, &profile->standbys.items[i]->state);
}

static void write_files(struct writer *writer) {
  const char *last = NULL;
  for (size_t i = 0; i < writer->profile->record_count; i++) {
    const char *file = writer->profile->records[i]->file;
    if (file && file != last)
      remarks_add(&writer->files, file);
    last = file;
  }
  remarks_sort(&writer->files);
  for (size_t i = 0; i < writer->files.count; i++) {
    writer->files.items[i]->number = (int64_t)i + 1;
    tally_write_file(writer->out, i + 1, writer->files.items[i]->text);
  }
}

static void write_contexts(struct writer *writer) {
  const struct profile *profile = writer->profile;
  for (size_t i = 0; profile->context_count && i < writer->first_timer; i++) {
    const struct context *context = record_key(profile->records[i]).context;
    for (; context && !writer->context_ids[context->index]; context = context->parent)
      writer->context_ids[context->index] = 1;
  }
  uint32_t id = 0;
  for (size_t i = 0; i < profile->context_count; i++) {
    const struct context *context = profile->contexts[i];
    if (!writer->context_ids[i])
      continue;
    writer->context_ids[i] = ++id;
    tally_write_context(writer->out, id, context_id(writer, context->parent), context->key,
                        context->value);
  }
}

static int send_to_stream(void *stream, const char *text, size_t size) {
  fwrite(text, 1, size, stream);
  return 0;
}

void dump_write(FILE *stream, struct profile *profile) {
  profile_sort(profile);
  char buffer[1 << 16];
  struct tally_out out = {buffer, buffer, buffer + sizeof buffer, send_to_stream, stream, 0};
  struct writer writer = {.out = &out,
                          .profile = profile,
                          .context_ids = memory_new(profile->context_count, sizeof(uint32_t)),
                          .first_timer = profile_first_timer(profile)};
  write_preamble(&out, profile);
  write_files(&writer);
  write_contexts(&writer);
  for (size_t i = 0; i < profile->record_count; i++)
    write_record(&writer, profile->records[i]);
  tally_write_end(&out);
  tally_out_flush(&out);
  remarks_free(&writer.files);
  free(writer.context_ids);
}
