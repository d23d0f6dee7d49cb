#include "show/section.h"

#include "profile/name_match.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool section_selects(struct report *report, const struct record *record) {
  const struct tally_pattern *match = report->options.match;
  bool selected = !match || name_matches(match, record->name, WILDCARDS_SEE_ALL_SPELLINGS);
  report->matched |= selected;
  return selected;
}

bool section_wants(struct report *report, const struct record *record, bool zero) {
  if (!section_selects(report, record))
    return false;
  bool wanted = !zero || report->options.zeros || (report->options.sites && record_sites(record));
  report->zeros += !wanted;
  return wanted;
}

struct item section_item(const struct record *record, int64_t value, bool wanted) {
  double weight = fabs((double)value);
  return (struct item){
      .source = record, .value = value, .weight = weight, .own = weight, .wanted = wanted};
}

void section_walk(struct report *report, struct outline *outline,
                  const struct outline_visitor *visitor) {
  report->hidden += outline_walk(outline, &report->options, report->budget, visitor);
}

void section_row(struct table *table, size_t indent, const struct record *record) {
  char *title = record_title(record);
  table_named_row(table, STYLE_PLAIN, indent, title, strlen(title), 0);
  free(title);
}

void section_rest_row(struct table *table, size_t indent, const struct outline_rest *rest) {
  table_row(table, STYLE_DIM, indent, "(%zu more)", rest->count);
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

void section_rate(const struct report *report, struct table *table, size_t column, int128 value,
                  bool overflow) {
  if (!report->options.rate || is_saturated(value, overflow))
    return;
  double rate = (double)value * 1e9 / (double)report->profile->elapsed_ns;
  table_text(table, column, decimal_text(rate).text);
}

void section_extreme(struct table *table, size_t column, const char *sign, bool bound,
                     struct number number, bool nanoseconds) {
  if (number.type == NUMBER_NONE)
    return;
  char text[2 * sizeof(struct number_text)];
  snprintf(text, sizeof text, "%s%s", bound ? sign : "", amount_text(number, nanoseconds).text);
  table_text(table, column, text);
}
