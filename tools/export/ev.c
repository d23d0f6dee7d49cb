/* libFirm's statistic events: `P;key;value` opens a context, `O;key` closes it, and `E;name;value`
 * is an event. A log gives an event for each occurrence, and a dump one for each field. */
#include "display/joined.h"
#include "export/export.h"
#include "query/query.h"

#include <stdlib.h>
#include <string.h>

struct ev_writer {
  const struct context *open; /* in the part that is being read */
  bool part_is_log;
};

static void write_field(FILE *stream, const char *text) {
  fputc(';', stream);
  joined_write(stream, text, strlen(text), ";");
}

/* Closes and opens the fewest contexts that lead from one to the other. */
static void change_context(FILE *stream, const struct context *from, const struct context *to) {
  if (from == to)
    return;
  if (from && (!to || from->depth >= to->depth)) {
    fputc('O', stream);
    write_field(stream, from->key);
    fputc('\n', stream);
    change_context(stream, from->parent, to);
    return;
  }
  change_context(stream, from, to->parent);
  fputc('P', stream);
  write_field(stream, to->key);
  write_field(stream, to->value);
  fputc('\n', stream);
}

static void enter(struct export_job *job, const struct context *context) {
  struct ev_writer *writer = job->state;
  change_context(job->stream, writer->open, context);
  writer->open = context;
}

/* `field` may be NULL. A real keeps its point, so that it is read back as one. */
static void write_event(FILE *stream, const char *name, const char *field, struct number value) {
  struct number_text text = number_text(value);
  bool looks_whole = value.type == NUMBER_REAL && !text.text[strspn(text.text, "-0123456789")];
  fputc('E', stream);
  write_field(stream, name);
  fprintf(stream, "%s%s;%s%s\n", field ? ":" : "", field ? field : "", text.text,
          looks_whole ? ".0" : "");
}

static void write_sums(struct export_job *job, const struct profile *part,
                       const struct record *record) {
  static const char *const main_field[KINDS] = {
      [KIND_COUNT] = "value",   [KIND_HIST] = "sum",  [KIND_GAUGE] = "level",
      [KIND_TIMER] = "self_ns", [KIND_EVENT] = "sum",
  };
  enter(job, record->kind == KIND_EVENT ? record->event->context : NULL);
  bool main_says_all =
      record->kind == KIND_COUNT || (record->kind == KIND_EVENT && record->number.value == 1);
  for (const struct field *field = kind_fields(record->kind); field->name; field++) {
    bool is_main = strcmp(field->name, main_field[record->kind]) == 0;
    struct number value = field->read(part, record);
    if (value.type != NUMBER_NONE && (is_main || !main_says_all))
      write_event(job->stream, record->name, is_main ? NULL : field->name, value);
  }
}

static bool begin(struct export_job *job, struct failure *failure) {
  (void)failure;
  job->state = memory_new(1, sizeof(struct ev_writer));
  return true;
}

static bool occur(struct export_job *job, const struct occurrence *occurrence,
                  struct failure *failure) {
  (void)failure;
  struct ev_writer *writer = job->state;
  writer->part_is_log = true;
  enter(job, occurrence->context);
  write_event(job->stream, occurrence->name, NULL, occurrence->value);
  return true;
}

static bool visit(struct export_job *job, struct profile *part, struct failure *failure) {
  (void)failure;
  struct ev_writer *writer = job->state;
  if (!writer->part_is_log) {
    profile_sort(part);
    for (size_t i = 0; i < part->record_count; i++)
      write_sums(job, part, part->records[i]);
  }
  enter(job, NULL);
  writer->part_is_log = false;
  return true;
}

static bool finish(struct export_job *job, struct profile *profile, struct failure *failure) {
  (void)profile;
  (void)failure;
  free(job->state);
  return true;
}

const struct export_format export_ev = {
    .name = "ev", .begin = begin, .occur = occur, .visit = visit, .finish = finish};
