/* Each gauge's level, mean and peak, against its capacity. */
#include "query/query.h"
#include "show/section.h"

enum { NAME, LEVEL, MEAN, PEAK, CAPACITY, TICKS, FULL, BAR, STATE, PLACE, COLUMNS };

static const struct column columns[COLUMNS] = {
    [NAME] = {"Gauges", COLUMN_NAME, 0},
    [LEVEL] = {"level", COLUMN_NUMBER, 0},
    [MEAN] = {"mean", COLUMN_NUMBER, 0},
    [PEAK] = {"peak", COLUMN_NUMBER, 0},
    [CAPACITY] = {"capacity", COLUMN_NUMBER, 0},
    [TICKS] = {"ticks", COLUMN_NUMBER, 2},
    [FULL] = {"at capacity", COLUMN_NUMBER, 1},
    [BAR] = {NULL, COLUMN_BAR, 3},
    [STATE] = {NULL, COLUMN_WORD, 0},
    [PLACE] = {NULL, COLUMN_PLACE, 4},
};

static const double nearly_full = 0.8;

struct gauges {
  struct report *report;
  struct table table;
  bool bounds;
};

static void add_fullness(struct table *table, const struct gauge *gauge) {
  table_text(table, CAPACITY, integer_text(gauge->capacity).text);
  if (gauge->ticks)
    table_text(table, FULL, share_text((double)gauge->full, (double)gauge->ticks).text);
  double use = (double)gauge->max / (double)gauge->capacity;
  enum style style = STYLE_GREEN;
  /* A peak that is only a bound may have been reached before this window. */
  if (gauge->full || (!gauge->bounds && gauge->max >= gauge->capacity)) {
    style = STYLE_RED;
    table_styled(table, STATE, style, "full");
  } else if (!gauge->bounds && use >= nearly_full) {
    style = STYLE_YELLOW;
    table_styled(table, STATE, style, "nearly full");
  }
  table_bar(table, BAR, style, use);
}

static void add_row(void *state, const struct item *item) {
  struct gauges *gauges = state;
  struct table *table = &gauges->table;
  const struct record *record = item->source;
  const struct gauge *gauge = record->gauge;
  section_row(table, 0, record);
  section_amount(table, LEVEL, gauge_level(gauges->report->profile, record), record->overflow,
                 record->nanoseconds);
  bool has_mean = gauge->ticks && !record->overflow;
  table_text(
      table, MEAN,
      has_mean
          ? average_text((double)gauge->level_sum / (double)gauge->ticks, record->nanoseconds).text
          : "-");
  section_extreme(table, PEAK, "<=", gauge->bounds, number_integer(gauge->max),
                  record->nanoseconds);
  if (gauge->ticks)
    section_total(table, TICKS, gauge->ticks, record->overflow);
  if (gauge->capacity > 0)
    add_fullness(table, gauge);
  table_place(table, PLACE, record->file, record->line);
  gauges->bounds |= gauge->bounds;
}

static void add_rest(void *state, const struct outline_rest *rest) {
  section_rest_row(&((struct gauges *)state)->table, 0, rest);
}

void report_gauges(struct report *report) {
  struct gauges gauges = {
      .report = report,
      .table = {.terminal = &report->terminal, .columns = columns, .column_count = COLUMNS}};
  struct outline outline = {0};
  for (size_t i = 0; i < report->profile->record_count; i++) {
    const struct record *record = report->profile->records[i];
    /* That a queue went unused is a finding, so zeros are not hidden here. */
    if (record->kind == KIND_GAUGE && section_selects(report, record))
      outline_add(&outline, section_item(record, record->gauge->max, true));
  }
  section_walk(report, &outline, &(struct outline_visitor){&gauges, add_row, add_rest});
  table_print(&gauges.table);
  if (gauges.bounds)
    SECTION_FOOTNOTE(report, "A peak after <= is a bound: it may date from earlier in the run.");
}
