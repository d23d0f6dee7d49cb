/* Each gauge's level, mean and peak, against its capacity. */
#include "query/query.h"
#include "show/section.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
  NAME,
  LEVEL,
  MEAN,
  PEAK,
  CAPACITY,
  TICKS,
  FULL,
  BAR,
  STATE,
  LAST_COLUMNS,
  COLUMNS = LAST_COLUMNS + 2
};

static const struct column columns[COLUMNS] = {
    [NAME] = {"Gauges", COLUMN_NAME, 0},
    [LEVEL] = {"level", COLUMN_NUMBER, 0},
    [MEAN] = {"mean", COLUMN_NUMBER, 1},
    [PEAK] = {"peak", COLUMN_NUMBER, 0},
    [CAPACITY] = {"capacity", COLUMN_NUMBER, 0},
    [TICKS] = {"ticks", COLUMN_NUMBER, 3},
    [FULL] = {"at capacity", COLUMN_NUMBER, 2},
    [BAR] = {NULL, COLUMN_BAR, 4},
    [STATE] = {NULL, COLUMN_WORD, 0},
    SECTION_LAST_COLUMNS,
};

static const double nearly_full = 0.8;

struct gauges {
  struct section section;
  bool bounds;
};

static void add_time_full(struct table *table, const struct gauge *gauge) {
  char *text = gauge->full ? memory_format("full in %" PRId64 " of %" PRId64 " tick%s", gauge->full,
                                           gauge->ticks, gauge->ticks == 1 ? "" : "s")
                           : memory_copy_text(gauge->ticks ? "full between ticks" : "full");
  table_styled(table, STATE, STYLE_RED, text);
  free(text);
}

static void add_fullness(struct table *table, const struct gauge *gauge) {
  table_text(table, CAPACITY, integer_text(gauge->capacity).text);
  if (gauge->ticks)
    table_text(table, FULL, share_text((double)gauge->full, (double)gauge->ticks).text);
  double use = (double)gauge->max / (double)gauge->capacity;
  enum style style = STYLE_GREEN;
  /* A peak that is only a bound may have been reached before this window. */
  if (gauge->full || (!gauge->bounds && gauge->max >= gauge->capacity)) {
    style = STYLE_RED;
    add_time_full(table, gauge);
  } else if (!gauge->bounds && use >= nearly_full) {
    style = STYLE_YELLOW;
    table_styled(table, STATE, style, "nearly full");
  }
  table_bar(table, BAR, style, use);
}

static void add_row(void *state, const struct item *item, size_t depth) {
  struct gauges *gauges = state;
  struct table *table = &gauges->section.table;
  const struct record *record = item->source;
  const struct gauge *gauge = record->gauge;
  section_row(&gauges->section, depth, record);
  if (section_is_off(gauges->section.report, record)) {
    table_text(table, LEVEL, "off");
    return;
  }
  section_amount(table, LEVEL, gauge_level(gauges->section.report->profile, record),
                 record->overflow, record->nanoseconds);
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
  gauges->bounds |= gauge->bounds;
}

static void add_rest(void *state, const struct outline_rest *rest, size_t depth) {
  section_rest_row(state, depth, rest);
}

static void open_gauges(void *state) {
  struct section *section = state;
  const struct profile *profile = section->report->profile;
  section->table.columns = columns;
  section->table.column_count = COLUMNS;
  for (size_t i = 0; i < profile->record_count; i++) {
    const struct record *record = profile->records[i];
    /* That a queue went unused is a finding, so zeros are not hidden here. */
    if (record->kind == KIND_GAUGE)
      outline_add(&section->outline,
                  section_item(section->report, record, record->gauge->max, false));
  }
}

static void close_gauges(void *state) {
  const struct gauges *gauges = state;
  if (gauges->bounds)
    SECTION_FOOTNOTE(gauges->section.report,
                     "A peak after <= is a bound: it may date from earlier in the run.");
}

const struct section_type gauges_section = {.size = sizeof(struct gauges),
                                            .open = open_gauges,
                                            .visitor = {add_row, add_rest},
                                            .close = close_gauges};
