#include "common/buckets.h"
#include "io/dump.h"
#include "support/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

struct writer {
  FILE *stream;
  const struct profile *profile;
  struct remarks files;  /* each path's ID */
  uint32_t *context_ids; /* by index; 0 for a context that no event needs */
  size_t first_timer;
};

static void write_text(const struct writer *writer, const char *text) {
  putc('\t', writer->stream);
  text_write(writer->stream, text, ESCAPE_DUMP);
}

static void write_integer(const struct writer *writer, int64_t value) {
  putc('\t', writer->stream);
  fputs(integer_text(value).text, writer->stream);
}

static void write_field(const struct writer *writer, const char *key, int128 value) {
  fprintf(writer->stream, "\t%s=%s", key, integer_text(value).text);
}

static void write_unless(const struct writer *writer, const char *key, int64_t value,
                         int64_t usual) {
  if (value != usual)
    write_field(writer, key, value);
}

static void write_real(const struct writer *writer, const char *key, double value) {
  fprintf(writer->stream, "\t%s=%s", key, isnan(value) ? "nan" : real_text(value).text);
}

static void write_spread(const struct writer *writer, const char *key, const struct total *total) {
  int64_t runs = writer->profile->runs;
  if (total->loose != (runs == 0 ? total->value : 0))
    fprintf(writer->stream, "\t%s.loose=%" PRId64, key, total->loose);
  uint128 rest = (uint128)((int128)total->value - total->loose);
  if (total->squares != (runs == 1 ? rest * rest : 0))
    fprintf(writer->stream, "\t%s.squares=%s", key, unsigned_text(total->squares).text);
}

static void write_total(const struct writer *writer, const char *key, const struct total *total) {
  write_unless(writer, key, total->value, 0);
  write_spread(writer, key, total);
}

static void write_counter(const struct writer *writer, const struct record *record) {
  write_spread(writer, "value", &record->number);
}

static void write_hist(const struct writer *writer, const struct record *record) {
  const struct hist *hist = record->hist;
  write_spread(writer, "count", &record->number);
  write_total(writer, "sum", &hist->sum);
  if (hist->bucket_count) {
    write_field(writer, "min", hist->min);
    write_field(writer, "max", hist->max);
  }
  write_unless(writer, "split", hist->split, TALLY_DEFAULT_SPLIT);
  for (uint32_t i = 0; i < hist->bucket_count; i++)
    fprintf(writer->stream, "%s%" PRId64 ":%" PRId64, i ? "," : "\tbuckets=", hist->buckets[i].low,
            hist->buckets[i].count);
  write_unless(writer, "ticks", hist->ticks, 0);
  write_unless(writer, "bounds", hist->bounds, 0);
}

static void write_gauge(const struct writer *writer, const struct record *record) {
  const struct gauge *gauge = record->gauge;
  write_unless(writer, "max", gauge->max, 0);
  write_unless(writer, "capacity", gauge->capacity, 0);
  write_unless(writer, "inherited", gauge->inherited, 0);
  write_unless(writer, "ticks", gauge->ticks, 0);
  write_unless(writer, "level_sum", gauge->level_sum, 0);
  write_unless(writer, "full", gauge->full, 0);
  write_unless(writer, "peaks", gauge->peaks.value, writer->profile->runs == 1 ? gauge->max : 0);
  write_spread(writer, "peaks", &gauge->peaks);
  write_unless(writer, "bounds", gauge->bounds, 0);
}

static int64_t timer_id(const struct writer *writer, const struct record *timer) {
  return timer ? (int64_t)(timer->index - writer->first_timer) + 1 : 0;
}

static void write_timer(const struct writer *writer, const struct record *record) {
  const struct timer *timer = record->timer;
  write_field(writer, "id", timer_id(writer, record));
  write_unless(writer, "parent", timer_id(writer, timer->parent), 0);
  write_spread(writer, "calls", &record->number);
  write_total(writer, "total_ns", &timer->total_ns);
  write_total(writer, "self_ns", &timer->self_ns);
  write_unless(writer, "cost_ns", timer->cost_ns, 0);
}

static uint32_t context_id(const struct writer *writer, const struct context *context) {
  return context ? writer->context_ids[context->index] : 0;
}

static void write_event(const struct writer *writer, const struct record *record) {
  const struct event *event = record->event;
  write_unless(writer, "context", context_id(writer, event->context), 0);
  write_spread(writer, "count", &record->number);
  if (event->has_integers) {
    write_field(writer, "sum", event->sum);
    write_field(writer, "min", event->min);
    write_field(writer, "max", event->max);
  }
  if (event->has_reals) {
    write_real(writer, "real_sum", event->real_sum);
    write_real(writer, "real_min", event->real_min);
    write_real(writer, "real_max", event->real_max);
  }
  write_unless(writer, "bounds", event->bounds, 0);
}

static void write_record(const struct writer *writer, const struct record *record) {
  static void (*const write_details[KINDS])(const struct writer *, const struct record *) = {
      write_counter, write_hist, write_gauge, write_timer, write_event};
  fputs(kind_name(record->kind), writer->stream);
  write_text(writer, record->name);
  write_integer(writer, record->number.value);
  write_details[record->kind](writer, record);
  if (record->file)
    fprintf(writer->stream, "\t%s=%" PRId64 ":%" PRIu32, record->local ? "in" : "at",
            remarks_find(&writer->files, record->file)->number, record->line);
  write_unless(writer, "static", record->sites, record->file != NULL);
  write_unless(writer, "module_static", record->module_sites, 0);
  write_unless(writer, "overflow", record->overflow, 0);
  putc('\n', writer->stream);
}

static void write_remark(const struct writer *writer, const char *word, const char *text,
                         int64_t number) {
  fputs(word, writer->stream);
  write_text(writer, text);
  write_integer(writer, number);
  putc('\n', writer->stream);
}

static void write_preamble(const struct writer *writer) {
  const struct profile *profile = writer->profile;
  fprintf(writer->stream, "tally-dump\t%d\nruns\t%" PRId64 "\n", DUMP_VERSION, profile->runs);
  const struct remark meta[] = {{"elapsed_ns", profile->elapsed_ns},
                                {"cpu_ns", profile->cpu_ns},
                                {"atomic_updates", profile->atomic_updates},
                                {"start_ns", profile->start_ns},
                                {"stop_ns", profile->stop_ns},
                                {"window", profile->window}};
  for (size_t i = 0; i < sizeof meta / sizeof *meta; i++)
    if (meta[i].number)
      write_remark(writer, "meta", meta[i].text, meta[i].number);
  for (size_t i = 0; i < profile->rules.count; i++)
    write_remark(writer, "rule", profile->rules.items[i]->text, profile->rules.items[i]->number);
  for (size_t i = 0; i < profile->notes.count; i++)
    if (profile->notes.items[i]->number)
      write_remark(writer, "note", profile->notes.items[i]->text, profile->notes.items[i]->number);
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
    fprintf(writer->stream, "file\t%zu", i + 1);
    write_text(writer, writer->files.items[i]->text);
    putc('\n', writer->stream);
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
    fprintf(writer->stream, "context\t%" PRIu32 "\t%" PRIu32, id,
            context_id(writer, context->parent));
    write_text(writer, context->key);
    write_text(writer, context->value);
    putc('\n', writer->stream);
  }
}

void dump_write(FILE *stream, struct profile *profile) {
  profile_sort(profile);
  struct writer writer = {.stream = stream,
                          .profile = profile,
                          .context_ids = memory_new(profile->context_count, sizeof(uint32_t)),
                          .first_timer = profile_first_timer(profile)};
  write_preamble(&writer);
  write_files(&writer);
  write_contexts(&writer);
  for (size_t i = 0; i < profile->record_count; i++)
    write_record(&writer, profile->records[i]);
  fputs("end\n", stream);
  remarks_free(&writer.files);
  free(writer.context_ids);
}
