/* RFC 4180: a row for each record, and a column for each field of any kind. */
#include "display/joined.h"
#include "export/export.h"
#include "query/query.h"
#include "support/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct field_columns {
  const char *names[MAX_FIELD_NAMES];
  size_t count;
  bool has_standby; /* two more columns, which scripts that read other dumps do not expect */
};

static struct field_columns choose_columns(bool has_standby) {
  struct field_columns columns = {.has_standby = has_standby};
  columns.count = all_field_names(columns.names);
  return columns;
}

/* Quotes the text, and frees it. An apostrophe keeps a spreadsheet from taking it as a formula. */
static void write_cell(FILE *stream, char *text) {
  fputs(",\"", stream);
  char first = text[strspn(text, " ")];
  if (first && strchr("=+-@", first))
    fputc('\'', stream);
  for (const char *next = text; *next; next++) {
    if (*next == '"')
      fputc('"', stream);
    fputc(*next, stream);
  }
  fputc('"', stream);
  free(text);
}

static void write_number(FILE *stream, struct number number) {
  fputc(',', stream);
  if (number.type != NUMBER_NONE)
    fputs(number_text(number).text, stream);
}

static void write_unless_zero(FILE *stream, int64_t value) {
  write_number(stream, value ? number_integer(value) : (struct number){0});
}

static void write_buckets(FILE *stream, const struct hist *hist) {
  for (uint32_t i = 0; i < hist->bucket_count; i++) {
    const struct bucket *bucket = &hist->buckets[i];
    fprintf(stream, "%s[%" PRId64 "..%" PRId64 "]=%" PRId64, i ? ";" : "", bucket->low,
            bucket_high(hist, bucket), bucket->count);
  }
}

static void write_record(FILE *stream, const struct field_columns *columns,
                         const struct profile *profile, const struct record *record) {
  fputs(kind_name(record->kind), stream);
  write_cell(stream, text_escape(record->name, ESCAPE_CONTROLS));
  write_cell(stream, text_escape(record->file ? record->file : "", ESCAPE_CONTROLS));
  write_unless_zero(stream, record->line);
  bool was_off = record_was_off(profile, record);
  for (size_t i = 0; i < columns->count; i++) {
    const struct field *field = kind_field(record->kind, columns->names[i]);
    write_number(stream, field && !was_off ? field->read(profile, record) : (struct number){0});
  }
  fputc(',', stream);
  if (record->kind == KIND_HIST)
    write_buckets(stream, record->hist);
  write_cell(stream, record->kind == KIND_TIMER ? joined_path(record) : memory_copy_text(""));
  write_cell(stream, record->kind == KIND_EVENT ? joined_context(record->event->context)
                                                : memory_copy_text(""));
  fprintf(stream, ",%d,%d", record_has_bounds(record), record->overflow);
  write_unless_zero(stream, profile->start_ns);
  write_unless_zero(stream, profile->stop_ns);
  const struct standby *standby = standby_of(&profile->standbys, record->name);
  if (columns->has_standby && standby)
    fprintf(stream, ",%" PRId64 ",%" PRId64, standby->state.on_ns, standby->state.off_ns);
  else if (columns->has_standby)
    fputs(",,", stream);
  fputs("\r\n", stream);
}

static void write_records(FILE *stream, struct field_columns columns, struct profile *profile) {
  profile_sort(profile);
  for (size_t i = 0; i < profile->record_count; i++)
    write_record(stream, &columns, profile, profile->records[i]);
}

static void write_heading(FILE *stream, struct field_columns columns) {
  fputs("kind,name,file,line", stream);
  for (size_t i = 0; i < columns.count; i++)
    fprintf(stream, ",%s", columns.names[i]);
  fprintf(stream, ",buckets,path,context,bounds,overflow,start_ns,stop_ns%s\r\n",
          columns.has_standby ? ",on_ns,off_ns" : "");
}

static bool finish(struct export_job *job, struct profile *profile, struct failure *failure) {
  (void)failure;
  struct field_columns columns = choose_columns(profile->standbys.count > 0);
  write_heading(job->stream, columns);
  write_records(job->stream, columns, profile);
  return true;
}

static bool begin_windows(struct export_job *job, struct failure *failure) {
  (void)failure;
  write_heading(job->stream, choose_columns(false));
  return true;
}

static bool write_window(struct export_job *job, struct profile *part, struct failure *failure) {
  if (!part->window)
    return fail(failure, "--windows needs the output of 'tally run --every' or '--between'");
  write_records(job->stream, choose_columns(false), part);
  return true;
}

const struct export_format export_csv = {.name = "csv", .finish = finish};
const struct export_format export_csv_windows = {
    .name = "csv", .begin = begin_windows, .visit = write_window};
