/* A row for each histogram, and then their buckets. */
#include "common/buckets.h"
#include "query/query.h"
#include "show/section.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { NAME, COUNT, RATE, SITES, SUM, MEAN, MIN, P50, P90, P99, MAX, PLACE, COLUMNS };

static const struct column columns[COLUMNS] = {
    [NAME] = {"Histograms", COLUMN_NAME, 0},   [COUNT] = {"samples", COLUMN_NUMBER, 0},
    [RATE] = {"per second", COLUMN_NUMBER, 0}, [SITES] = {"sites", COLUMN_NUMBER, 0},
    [SUM] = {"sum", COLUMN_NUMBER, 4},         [MEAN] = {"mean", COLUMN_NUMBER, 0},
    [MIN] = {"min", COLUMN_NUMBER, 1},         [P50] = {"p50", COLUMN_NUMBER, 0},
    [P90] = {"p90", COLUMN_NUMBER, 3},         [P99] = {"p99", COLUMN_NUMBER, 2},
    [MAX] = {"max", COLUMN_NUMBER, 0},         [PLACE] = {NULL, COLUMN_PLACE, 5},
};

/* A chart's blank line and titles. */
enum { CHART_EXTRA_ROWS = 2 };
/* Times have fine buckets for the sake of percentiles. A chart joins them down to so many rows. */
enum { TIME_CHART_ROWS = 16 };

struct hists {
  struct report *report;
  struct table table;
  const struct record **charts;
  size_t chart_count, chart_capacity, chart_rows;
  bool percentile_bounds, extreme_bounds;
};

static void add_percentile(struct hists *hists, size_t column, const struct record *record,
                           double share) {
  struct percentile percentile = hist_percentile(record, share);
  hists->percentile_bounds |= !percentile.exact;
  section_extreme(&hists->table, column, "<=", !percentile.exact, number_integer(percentile.value),
                  record->nanoseconds);
}

static void add_statistics(struct hists *hists, const struct record *record) {
  struct table *table = &hists->table;
  const struct hist *hist = record->hist;
  section_amount(table, SUM, hist->sum.value, record->overflow, record->nanoseconds);
  double mean = (double)hist->sum.value / (double)record->number.value;
  table_text(table, MEAN, record->overflow ? "-" : average_text(mean, record->nanoseconds).text);
  section_extreme(table, MIN, ">=", hist->bounds, number_integer(hist->min), record->nanoseconds);
  add_percentile(hists, P50, record, 0.5);
  add_percentile(hists, P90, record, 0.9);
  add_percentile(hists, P99, record, 0.99);
  section_extreme(table, MAX, "<=", hist->bounds, number_integer(hist->max), record->nanoseconds);
  hists->extreme_bounds |= hist->bounds;
}

/* The buckets to draw, which the caller frees. */
static struct hist charted(const struct report *report, const struct record *record) {
  struct hist hist = hist_copy(record->hist);
  while (record->nanoseconds && report->options.top != SIZE_MAX &&
         hist.bucket_count > TIME_CHART_ROWS && hist.split > 1) {
    uint32_t half = tally_merged_split((uint32_t)hist.split, (uint32_t)hist.split / 2);
    hist_coarsen(&hist, half ? half : 1);
  }
  return hist;
}

static size_t chart_rows(const struct report *report, const struct record *record) {
  struct hist hist = charted(report, record);
  free(hist.buckets);
  return CHART_EXTRA_ROWS + hist.bucket_count;
}

static void add_row(void *state, const struct item *item) {
  struct hists *hists = state;
  struct table *table = &hists->table;
  const struct record *record = item->source;
  section_row(table, 0, record);
  section_total(table, COUNT, record->number.value, record->overflow);
  section_rate(hists->report, table, RATE, record->number.value, record->overflow);
  if (hists->report->options.sites)
    table_text(table, SITES, integer_text(record_sites(record)).text);
  table_place(table, PLACE, record->file, record->line);
  if (record->hist->bucket_count == 0)
    return;
  add_statistics(hists, record);
  hists->charts = memory_reserve(hists->charts, &hists->chart_capacity, hists->chart_count + 1,
                                 sizeof(struct record *));
  hists->charts[hists->chart_count++] = record;
  hists->chart_rows += chart_rows(hists->report, record);
}

static void add_rest(void *state, const struct outline_rest *rest) {
  struct hists *hists = state;
  section_rest_row(&hists->table, 0, rest);
  section_total(&hists->table, COUNT, rest->sum, true);
}

static void add_bucket_row(struct table *table, const struct hist *hist,
                           const struct bucket *bucket, bool nanoseconds) {
  int64_t high = bucket_high(hist, bucket);
  if (nanoseconds && high == bucket->low)
    table_row(table, STYLE_PLAIN, 2, "%s", duration_text((double)high).text);
  else if (nanoseconds)
    table_row(table, STYLE_PLAIN, 2, "%s..%s", duration_text((double)bucket->low).text,
              duration_text((double)high).text);
  else if (high == bucket->low)
    table_row(table, STYLE_PLAIN, 2, "%" PRId64, high);
  else
    table_row(table, STYLE_PLAIN, 2, "%" PRId64 "..%" PRId64, bucket->low, high);
}

static bool shares_its_name(const struct profile *profile, const struct record *record) {
  size_t index = record->index;
  return (index > 0 && strcmp(profile->records[index - 1]->name, record->name) == 0) ||
         (index + 1 < profile->record_count &&
          strcmp(profile->records[index + 1]->name, record->name) == 0);
}

static void print_chart(const struct report *report, const struct record *record) {
  enum { RANGE, SAMPLES, SHARE, SO_FAR, BAR, CHART_COLUMNS };
  const struct hist drawn = charted(report, record), *hist = &drawn;
  const char *file = record->local && shares_its_name(report->profile, record)
                         ? terminal_path(&report->terminal, record->file)
                         : NULL;
  char *name = record_title(record);
  char *title = memory_format("%s%s%s", name, file ? " in " : "", file ? file : "");
  free(name);
  const struct column chart_columns[CHART_COLUMNS] = {
      [RANGE] = {title, COLUMN_NAME, 0},
      [SAMPLES] = {hist->ticks ? "ticks" : "samples", COLUMN_NUMBER, 0},
      [SHARE] = {"share", COLUMN_NUMBER, 0},
      [SO_FAR] = {"so far", COLUMN_NUMBER, 2},
      [BAR] = {NULL, COLUMN_BAR, 1}};
  struct table table = {
      .terminal = &report->terminal, .columns = chart_columns, .column_count = CHART_COLUMNS};
  double all = 0, most = 0, so_far = 0;
  const struct bucket *end = hist->buckets + hist->bucket_count;
  for (const struct bucket *bucket = hist->buckets; bucket < end; bucket++) {
    all += (double)bucket->count;
    most = (double)bucket->count > most ? (double)bucket->count : most;
  }
  for (const struct bucket *bucket = hist->buckets; bucket < end; bucket++) {
    so_far += (double)bucket->count;
    add_bucket_row(&table, hist, bucket, record->nanoseconds);
    section_total(&table, SAMPLES, bucket->count, record->overflow);
    table_text(&table, SHARE, share_text((double)bucket->count, all).text);
    table_styled(&table, SO_FAR, STYLE_DIM, share_text(so_far, all).text);
    table_bar(&table, BAR, STYLE_CYAN, (double)bucket->count / most);
  }
  table_print(&table);
  free(drawn.buckets);
  free(title);
}

static int compare_samples(const void *left, const void *right) {
  const struct record *a = *(const struct record *const *)left;
  const struct record *b = *(const struct record *const *)right;
  if (a->number.value != b->number.value)
    return a->number.value < b->number.value ? 1 : -1;
  return a->index < b->index ? -1 : 1;
}

/* If not all charts fit, draws those with the most samples. */
static void print_charts(const struct hists *hists) {
  const struct report *report = hists->report;
  size_t room = report->budget == SIZE_MAX ? REPORT_SMALL_ROWS : report->budget / 2, drawn = 0;
  if (report->options.top)
    room = SIZE_MAX;
  if (hists->chart_rows > room)
    qsort(hists->charts, hists->chart_count, sizeof(struct record *), compare_samples);
  for (size_t rows = 0; drawn < hists->chart_count && rows < room; drawn++) {
    print_chart(report, hists->charts[drawn]);
    rows += chart_rows(report, hists->charts[drawn]);
  }
  if (drawn < hists->chart_count)
    SECTION_FOOTNOTE(report, "--match or --all draws the other histograms.");
}

void report_hists(struct report *report) {
  struct hists hists = {
      .report = report,
      .table = {.terminal = &report->terminal, .columns = columns, .column_count = COLUMNS}};
  struct outline outline = {0};
  for (size_t i = 0; i < report->profile->record_count; i++) {
    const struct record *record = report->profile->records[i];
    int64_t count = record->number.value;
    if (record->kind == KIND_HIST)
      outline_add(&outline, section_item(record, count, section_wants(report, record, count == 0)));
  }
  section_walk(report, &outline, &(struct outline_visitor){&hists, add_row, add_rest});
  table_print(&hists.table);
  if (hists.percentile_bounds)
    SECTION_FOOTNOTE(report, "A percentile after <= is only the upper bound of its bucket.");
  if (hists.extreme_bounds)
    SECTION_FOOTNOTE(report, "In a part of a run, a min after >= and a max after <= are bounds.");
  print_charts(&hists);
  free(hists.charts);
}
