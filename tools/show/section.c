#include "show/section.h"

#include "profile/name_parts.h"
#include "support/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool is_switch_case(const struct record *record) {
  if (record->kind != KIND_COUNT || !starts_with(record->name, "switch/"))
    return false;
  struct name_part part = name_parts(record->name, record->name_length);
  size_t count = 0;
  while (name_part_next(&part) && part.separator != ':')
    count++;
  return count == 4 && part.separator != ':';
}

static const struct standby *switch_of(const struct report *report, const struct record *record) {
  return record ? standby_of(&report->profile->standbys, record->name) : NULL;
}

bool section_is_off(const struct report *report, const struct record *record) {
  return record && record_was_off(report->profile, record);
}

static bool wants(struct report *report, const struct record *record, bool zero,
                  uint64_t questions) {
  const struct report_options *options = &report->options;
  bool off = section_is_off(report, record);
  if (!(zero || off) || options->zeros || (options->sites && record_sites(record)) ||
      (!off && questions & report->questions.zero))
    return true;
  ++*(off ? &report->off : is_switch_case(record) ? &report->unchosen : &report->zeros);
  return false;
}

struct item section_item(struct report *report, const struct record *record, int64_t value,
                         bool zero) {
  double weight = fabs((double)value);
  struct item item = {.source = record, .value = value, .weight = weight, .own = weight};
  if (!selection_has(&report->selection, record))
    return item;
  report->matched = true;
  struct answers answers = questions_answered(&report->questions, record);
  item.questions = answers.questions;
  item.list = answers.questions || answers.is_incidental ? NO_LIST : FIRST_LIST;
  item.wanted = wants(report, record, zero, answers.questions);
  return item;
}

/* Levels are indented less as they deepen, and then numbered. */
enum { WIDE_LEVELS = 8, INDENTED_LEVELS = 24 };

size_t section_indent(size_t depth) {
  if (depth <= WIDE_LEVELS)
    return 2 * depth;
  return WIDE_LEVELS + (depth < INDENTED_LEVELS ? depth : INDENTED_LEVELS);
}

void section_describe(struct section *section, const struct record *record) {
  struct table *table = &section->table;
  table_place(table, table->column_count - 1, record->file, record->line);
  const struct standby *standby = switch_of(section->report, record);
  if (!standby || standby_was_never_on(standby) || standby->state.off_ns == 0)
    return;
  char *text = memory_format("%s%s (%s)", standby->state.bounds ? ">=" : "",
                             duration_text((double)standby->state.on_ns).text,
                             share_text(standby_share(standby), 1).text);
  table_styled(table, table->column_count - 2, STYLE_YELLOW, text);
  free(text);
  section->report->any_partly_on = true;
}

void section_titled_row(struct section *section, size_t depth, const char *title) {
  if (depth <= INDENTED_LEVELS)
    table_named_row(&section->table, STYLE_PLAIN, section_indent(depth), title, strlen(title), 0);
  else
    table_row(&section->table, STYLE_PLAIN, section_indent(depth), "[%zu] %s", depth, title);
}

void section_row(struct section *section, size_t depth, const struct record *record) {
  char *title = short_title(&section->report->names, record);
  section_titled_row(section, depth, title);
  free(title);
  section_describe(section, record);
}

void section_rest_row(struct section *section, size_t depth, const struct outline_rest *rest) {
  table_row(&section->table, STYLE_DIM, section_indent(depth), "(%zu more)", rest->count);
}

bool is_saturated(int128 value, bool overflow) {
  return overflow && (value >= INT64_MAX || value <= INT64_MIN);
}

void section_total(struct table *table, size_t column, int128 value, bool overflow) {
  section_amount(table, column, value, overflow, false);
}

void section_amount(struct table *table, size_t column, int128 value, bool overflow,
                    bool nanoseconds) {
  if (is_saturated(value, overflow))
    table_styled(table, column, STYLE_RED, "overflow");
  else
    table_text(table, column, amount_text(number_integer(value), nanoseconds).text);
}

void section_rate(struct section *section, size_t column, int128 value, bool overflow,
                  const struct record *record) {
  const struct report *report = section->report;
  const struct standby *standby = report->options.rate ? switch_of(report, record) : NULL;
  if (!report->options.rate || is_saturated(value, overflow) || standby_was_never_on(standby))
    return;
  double on_ns = (double)profile_wall_ns(report->profile) * (standby ? standby_share(standby) : 1);
  table_text(&section->table, column, decimal_text((double)value * 1e9 / on_ns).text);
}

void section_extreme(struct table *table, size_t column, const char *sign, bool bound,
                     struct number number, bool nanoseconds) {
  if (number.type == NUMBER_NONE)
    return;
  char text[2 * sizeof(struct number_text)];
  snprintf(text, sizeof text, "%s%s", bound ? sign : "", amount_text(number, nanoseconds).text);
  table_text(table, column, text);
}
