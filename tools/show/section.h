/* What the sections of the report share. There is a section for each kind of record. */
#ifndef TALLY_SHOW_SECTION_H
#define TALLY_SHOW_SECTION_H

#include "display/quantity.h"
#include "display/table.h"
#include "show/outline.h"

struct report {
  struct profile *profile; /* sorted */
  struct report_options options;
  struct terminal terminal;
  size_t budget; /* rows for each section; SIZE_MAX for a small profile */

  /* What the sections met, for the foot of the report. */
  bool matched;
  size_t hidden, zeros;
};

void report_counters(struct report *report);
void report_hists(struct report *report);
void report_gauges(struct report *report);
void report_timers(struct report *report);
void report_events(struct report *report);

/* Does --match select it? */
bool section_selects(struct report *report, const struct record *record);
/* Should the record get a row? One that is refused only for being `zero` is counted in `zeros`. */
bool section_wants(struct report *report, const struct record *record, bool zero);

/* A record's item, at the top of an outline. */
struct item section_item(const struct record *record, int64_t value, bool wanted);
void section_walk(struct report *report, struct outline *outline,
                  const struct outline_visitor *visitor);

/* Starts the row of a record, or of the hidden rest. */
void section_row(struct table *table, size_t indent, const struct record *record);
void section_rest_row(struct table *table, size_t indent, const struct outline_rest *rest);

/* Has this total overflowed? `overflow` is its record's flag, which may be about another total. */
bool is_saturated(int128 value, bool overflow);
/* Each fills a cell of the last row. A rate is only given under --rate. */
void section_total(struct table *table, size_t column, int128 value, bool overflow);
/* The same, but as a duration if it is in nanoseconds. */
void section_amount(struct table *table, size_t column, int128 value, bool overflow,
                    bool nanoseconds);
void section_rate(const struct report *report, struct table *table, size_t column, int128 value,
                  bool overflow);
/* Marks with `sign`, "<=" or ">=", a number that is only a bound. */
void section_extreme(struct table *table, size_t column, const char *sign, bool bound,
                     struct number number, bool nanoseconds);

/* Explains something in the table above, with a format and its arguments. */
#define SECTION_FOOTNOTE(report, ...)                                                              \
  terminal_paragraph(&(report)->terminal, STYLE_DIM, "", __VA_ARGS__)

#endif
