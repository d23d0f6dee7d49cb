/* libFirm's statistic events: `P;key;value` opens a context, `O;key` closes it, and `E;name;value`
 * is an event. A log gives an event for each occurrence, and a dump one for each field. */
#include "display/joined.h"
#include "export/export.h"
#include "query/query.h"

#include <string.h>

struct ev_writer {
  const struct context *open; /* in the part that is being read */
  bool part_is_log;
};

/* The importer strips the spaces from the end of a line, and quotes names with backticks in SQL. */
static void write_field(FILE *stream, const char *text) {
  size_t length = strlen(text), plain = length - (length > 0 && text[length - 1] == ' ');
  fputc(';', stream);
  joined_write(stream, text, plain, ";`");
  if (plain < length)
    joined_write(stream, " ", 1, " ");
}

/* The importer refuses a key that is open already, so the Nth of a kind is written as `KEY__N`. A
 * key that would be mistaken for such a one has its underscores escaped. */
static void write_key(FILE *stream, char operation, const struct context *context) {
  size_t nesting = 1;
  for (const struct context *outer = context->parent; outer; outer = outer->parent)
    nesting += strcmp(outer->key, context->key) == 0;
  const char *key = context->key, *last = strrchr(key, '_');
  fputc(operation, stream);
  if (last && last > key && last[-1] == '_' && last[1] &&
      !last[1 + strspn(last + 1, "0123456789")]) {
    fputc(';', stream);
    joined_write(stream, key, strlen(key), ";`_");
  } else {
    write_field(stream, key);
  }
  if (nesting > 1)
    fprintf(stream, "__%zu", nesting);
}

/* Closes and opens the fewest contexts that lead from one to the other. */
static void change_context(FILE *stream, const struct context *from, const struct context *to) {
  if (from == to)
    return;
  if (from && (!to || from->depth >= to->depth)) {
    write_key(stream, 'O', from);
    fputc('\n', stream);
    change_context(stream, from->parent, to);
    return;
  }
  change_context(stream, from, to->parent);
  write_key(stream, 'P', to);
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
  const struct field *main_field =
      kind_field(record->kind, record->kind == KIND_TIMER ? "self_ns" : "sum");
  if (!main_field)
    main_field = kind_fields(record->kind);
  enter(job, record->kind == KIND_EVENT ? record->event->context : NULL);
  bool main_says_all =
      record->kind == KIND_COUNT || (record->kind == KIND_EVENT && record->number.value == 1);
  for (const struct field *field = kind_fields(record->kind); field->name; field++) {
    bool is_main = field == main_field;
    struct number value = field->read(part, record);
    if (value.type != NUMBER_NONE && (is_main || !main_says_all))
      write_event(job->stream, record->name, is_main ? NULL : field->name, value);
  }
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
      if (!record_was_off(part, part->records[i]))
        write_sums(job, part, part->records[i]);
  }
  enter(job, NULL);
  writer->part_is_log = false;
  return true;
}

const struct export_format export_ev = {
    .name = "ev", .state_size = sizeof(struct ev_writer), .occur = occur, .visit = visit};
