/* A row for each histogram, and then their buckets. */
#include "query/query.h"
#include "show/chart.h"

#include <stdlib.h>

enum {
  NAME,
  COUNT,
  RATE,
  SITES,
  SUM,
  MEAN,
  MIN,
  P50,
  P90,
  P99,
  MAX,
  LAST_COLUMNS,
  COLUMNS = LAST_COLUMNS + 2
};

static const struct column columns[COLUMNS] = {
    [NAME] = {"Histograms", COLUMN_NAME, 0},   [COUNT] = {"samples", COLUMN_NUMBER, 0},
    [RATE] = {"per second", COLUMN_NUMBER, 0}, [SITES] = {"sites", COLUMN_NUMBER, 0},
    [SUM] = {"sum", COLUMN_NUMBER, 4},         [MEAN] = {"mean", COLUMN_NUMBER, 0},
    [MIN] = {"min", COLUMN_NUMBER, 1},         [P50] = {"p50", COLUMN_NUMBER, 0},
    [P90] = {"p90", COLUMN_NUMBER, 3},         [P99] = {"p99", COLUMN_NUMBER, 2},
    [MAX] = {"max", COLUMN_NUMBER, 0},         SECTION_LAST_COLUMNS,
};

/* A chart has from so many rows to so many, and a blank line and titles. */
enum { LEAST_CHART = 8, LARGEST_CHART = 16, AROUND_A_CHART = 2 };

struct hists {
  struct section section;
  const struct item **charts;
  size_t chart_count, chart_capacity;
  bool percentile_bounds, extreme_bounds;
};

static void add_percentile(struct hists *hists, size_t column, const struct record *record,
                           double share) {
  struct percentile percentile = hist_percentile(record, share);
  hists->percentile_bounds |= !percentile.exact;
  section_extreme(&hists->section.table, column, "<=", !percentile.exact,
                  number_integer(percentile.value), record->nanoseconds);
}

static void add_statistics(struct hists *hists, const struct record *record) {
  struct table *table = &hists->section.table;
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

/* The most rows for its chart; 0 for none. Where room is short, each answer gets only one. */
static size_t chart_room(const struct report *report, const struct item *item, struct cut cut) {
  if (report->options.top == SIZE_MAX)
    return SIZE_MAX;
  if (report->options.top || cut.quota == 0)
    return LARGEST_CHART;
  if (item->rank > 1 || cut.quota < LEAST_CHART)
    return 0;
  return cut.quota < LARGEST_CHART ? cut.quota : LARGEST_CHART;
}

static size_t chart_lines(const void *state, struct cut cut) {
  const struct section *section = state;
  size_t lines = 0;
  for (size_t i = 1; (cut.quota == 0 || cut.quota >= LEAST_CHART) && i < section->outline.count;
       i++) {
    const struct item *item = &section->outline.items[i];
    size_t room = item->wanted ? chart_room(section->report, item, cut) : 0;
    size_t buckets = room ? ((const struct record *)item->source)->hist->bucket_count : 0;
    lines += buckets ? AROUND_A_CHART + (buckets < room ? buckets : room) : 0;
  }
  return lines;
}

static void add_row(void *state, const struct item *item, size_t depth) {
  struct hists *hists = state;
  struct section *section = state;
  const struct record *record = item->source;
  section_row(section, depth, record);
  if (section_is_off(section->report, record))
    table_text(&section->table, COUNT, "off");
  else
    section_total(&section->table, COUNT, record->number.value, record->overflow);
  section_rate(section, RATE, record->number.value, record->overflow, record);
  if (section->report->options.sites)
    table_text(&section->table, SITES, integer_text(record_sites(record)).text);
  if (record->hist->bucket_count == 0)
    return;
  add_statistics(hists, record);
  hists->charts = memory_reserve(hists->charts, &hists->chart_capacity, hists->chart_count + 1,
                                 sizeof(struct item *));
  hists->charts[hists->chart_count++] = item;
}

static void add_rest(void *state, const struct outline_rest *rest, size_t depth) {
  struct section *section = state;
  section_rest_row(section, depth, rest);
  section_total(&section->table, COUNT, rest->sum, true);
}

static void open_hists(void *state) {
  struct section *section = state;
  const struct profile *profile = section->report->profile;
  section->table.columns = columns;
  section->table.column_count = COLUMNS;
  for (size_t i = 0; i < profile->record_count; i++) {
    const struct record *record = profile->records[i];
    int64_t count = record->number.value;
    if (record->kind == KIND_HIST)
      outline_add(&section->outline, section_item(section->report, record, count, count == 0));
  }
}

static void print_charts(struct hists *hists) {
  struct section *section = &hists->section;
  bool joined = false, left_out = false;
  for (size_t i = 0; i < hists->chart_count; i++) {
    size_t room = chart_room(section->report, hists->charts[i], section->cut);
    left_out |= room == 0;
    joined |= room && chart_print(section, hists->charts[i]->source, room);
  }
  if (left_out)
    SECTION_HINT(section, "--match NAME draws a histogram's buckets.");
  else if (joined)
    SECTION_FOOTNOTE(section->report, "Some buckets share a row; --all gives each its own.");
}

static void close_hists(void *state) {
  struct hists *hists = state;
  const struct report *report = hists->section.report;
  if (hists->percentile_bounds)
    SECTION_FOOTNOTE(report, "A percentile after <= is only the upper bound of its bucket.");
  if (hists->extreme_bounds)
    SECTION_FOOTNOTE(report, "In a part of a run, a min after >= and a max after <= are bounds.");
  print_charts(hists);
  free(hists->charts);
}

const struct section_type hists_section = {.size = sizeof(struct hists),
                                           .open = open_hists,
                                           .further_lines = chart_lines,
                                           .visitor = {add_row, add_rest},
                                           .close = close_hists};
