/* OpenMetrics text that is also valid in Prometheus's older text format. A record's name is a
 * label, since it may hold any character.
 *
 * The two formats name a counter's family differently, and Tally's sums may fall, so those are left
 * without a type. Queries treat them as they would counters. */
#include "common/buckets.h"
#include "display/joined.h"
#include "export/export.h"
#include "query/query.h"
#include "support/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct family {
  const char *name, *type, *help;
  enum kind kind;
  const char *field;
};

static const struct family families[] = {
    {"tally_hits_total", NULL, "A counter's own value, without its parts.", KIND_COUNT, "value"},
    {"tally_sites", "gauge", "The source sites that feed a counter.", KIND_COUNT, "static"},
    {"tally_samples_min", "gauge", "A histogram's least sample.", KIND_HIST, "min"},
    {"tally_samples_max", "gauge", "A histogram's greatest sample.", KIND_HIST, "max"},
    {"tally_level", "gauge", "A gauge's level.", KIND_GAUGE, "level"},
    {"tally_level_max", "gauge", "A gauge's peak.", KIND_GAUGE, "max"},
    {"tally_level_mean", "gauge", "A gauge's mean over its ticks.", KIND_GAUGE, "mean"},
    {"tally_level_capacity", "gauge", "A gauge's capacity.", KIND_GAUGE, "capacity"},
    {"tally_level_full_total", NULL, "The ticks at which a gauge was full.", KIND_GAUGE, "full"},
    {"tally_timer_calls_total", NULL, "A timer's calls.", KIND_TIMER, "calls"},
    {"tally_timer_seconds_total", NULL, "A timer's time with its children's.", KIND_TIMER,
     "total_ns"},
    {"tally_timer_self_seconds_total", NULL, "A timer's own time.", KIND_TIMER, "self_ns"},
    {"tally_events_total", NULL, "How often an event occurred.", KIND_EVENT, "count"},
    {"tally_event_values_total", NULL, "The sum of an event's values.", KIND_EVENT, "sum"},
    {"tally_event_min", "gauge", "An event's least value.", KIND_EVENT, "min"},
    {"tally_event_max", "gauge", "An event's greatest value.", KIND_EVENT, "max"},
};

static void write_heading(FILE *stream, const char *name, const char *type, const char *help) {
  if (type)
    fprintf(stream, "# TYPE %s %s\n", name, type);
  fprintf(stream, "# HELP %s %s\n", name, help);
}

/* Frees `value`, which holds no control character. */
static void write_label(FILE *stream, const char *opening, char *value) {
  fprintf(stream, "%s=\"", opening);
  for (const char *next = value; *next; next++) {
    if (*next == '"' || *next == '\\')
      fputc('\\', stream);
    fputc(*next, stream);
  }
  fputc('"', stream);
  free(value);
}

/* Writes a metric's name and the record's labels, without the closing brace. The escaping is
 * reversible, so two records never get the same labels. */
static void write_series(FILE *stream, const char *name, const struct record *record) {
  fputs(name, stream);
  write_label(stream, "{name", text_escape(record->name, ESCAPE_DUMP));
  if (record->local)
    write_label(stream, ",file", text_escape(record->file, ESCAPE_DUMP));
  if (record->kind == KIND_TIMER) {
    write_label(stream, ",path", joined_path(record));
    /* Ancestors of one name may still be of different files. */
    for (const struct record *up = record->timer->parent; up; up = up->timer->parent) {
      if (!up->local)
        continue;
      fprintf(stream, ",file_%" PRIu32, up->timer->depth + 1);
      write_label(stream, "", text_escape(up->file, ESCAPE_DUMP));
    }
  }
  if (record->kind == KIND_EVENT && record->event->context)
    write_label(stream, ",context", joined_context(record->event->context));
}

static struct number_text value_text(struct number number) {
  if (number.type == NUMBER_REAL && isnan(number.real))
    return (struct number_text){"NaN"};
  if (number.type == NUMBER_REAL && isinf(number.real))
    return number.real > 0 ? (struct number_text){"+Inf"} : (struct number_text){"-Inf"};
  return number_text(number);
}

static void write_family(FILE *stream, const struct profile *profile, const struct family *family) {
  const struct field *field = kind_field(family->kind, family->field);
  bool in_seconds = strstr(family->name, "_seconds");
  bool begun = false;
  for (size_t i = 0; i < profile->record_count; i++) {
    const struct record *record = profile->records[i];
    if (record->kind != family->kind || record_was_off(profile, record))
      continue;
    struct number value = field->read(profile, record);
    if (value.type == NUMBER_NONE)
      continue;
    if (!begun)
      write_heading(stream, family->name, family->type, family->help);
    begun = true;
    write_series(stream, family->name, record);
    fprintf(stream, "} %s\n",
            value_text(in_seconds ? number_real(number_as_double(value) / 1e9) : value).text);
  }
}

/* Prometheus takes a bucket to start where the one before it ends, and adds histograms up bound by
 * bound. So empty buckets are written too: from just below the first sample's, up to `top`. */
static void write_histogram(FILE *stream, const struct record *record, int64_t top) {
  const struct hist *hist = record->hist;
  const struct bucket *next = hist->buckets, *end = next + hist->bucket_count;
  int128 so_far = 0;
  /* Nothing is needed below 0, and a negative bound would forbid the sum. */
  int128 value = next == end ? (int128)top + 1 : next->low;
  value -= next < end && value != 0 && value != INT64_MIN;
  for (; value <= top; value++) {
    value = tally_bucket_range(tally_bucket_of((int64_t)value, hist->split), hist->split).high;
    if (next < end && next->low <= value)
      so_far += next++->count;
    write_series(stream, "tally_samples_bucket", record);
    fprintf(stream, ",le=\"%s.0\"} %s\n", integer_text(value).text, integer_text(so_far).text);
  }
  write_series(stream, "tally_samples_bucket", record);
  fprintf(stream, ",le=\"+Inf\"} %s\n", integer_text(so_far).text);
  /* OpenMetrics allows these two only if no sample is negative. */
  if (hist->bucket_count > 0 && hist->buckets[0].low < 0)
    return;
  write_series(stream, "tally_samples_count", record);
  fprintf(stream, "} %s\n", integer_text(so_far).text);
  write_series(stream, "tally_samples_sum", record);
  fprintf(stream, "} %" PRId64 "\n", hist->sum.value);
}

static void write_histograms(FILE *stream, const struct profile *profile) {
  bool any = false;
  int64_t top = INT64_MIN;
  for (size_t i = 0; i < profile->record_count; i++) {
    if (profile->records[i]->kind != KIND_HIST)
      continue;
    const struct hist *hist = profile->records[i]->hist;
    any = true;
    if (hist->bucket_count > 0 && hist->buckets[hist->bucket_count - 1].low > top)
      top = hist->buckets[hist->bucket_count - 1].low;
  }
  if (any)
    write_heading(stream, "tally_samples", "histogram", "A histogram's samples.");
  for (size_t i = 0; i < profile->record_count; i++)
    if (profile->records[i]->kind == KIND_HIST && !record_was_off(profile, profile->records[i]))
      write_histogram(stream, profile->records[i], top);
}

static void write_standbys(FILE *stream, const struct standbys *standbys) {
  static const char name[] = "tally_on_seconds_total";
  if (standbys->count)
    write_heading(stream, name, NULL, "For how long a record on standby was switched on.");
  for (size_t i = 0; i < standbys->count; i++) {
    fputs(name, stream);
    write_label(stream, "{name", text_escape(standbys->items[i]->name, ESCAPE_DUMP));
    double seconds = (double)standbys->items[i]->state.on_ns / 1e9;
    fprintf(stream, "} %s\n", value_text(number_real(seconds)).text);
  }
}

static bool finish(struct export_job *job, struct profile *profile, struct failure *failure) {
  (void)failure;
  write_heading(job->stream, "tally_runs_total", NULL, "The runs that these numbers add up.");
  fprintf(job->stream, "tally_runs_total %" PRId64 "\n", profile->runs);
  write_histograms(job->stream, profile);
  for (size_t i = 0; i < sizeof families / sizeof *families; i++)
    write_family(job->stream, profile, &families[i]);
  write_standbys(job->stream, &profile->standbys);
  fputs("# EOF\n", job->stream);
  return true;
}

const struct export_format export_openmetrics = {.name = "openmetrics", .finish = finish};
