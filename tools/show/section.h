/* What the sections of the report share. There is a section for each kind of record. */
#ifndef TALLY_SHOW_SECTION_H
#define TALLY_SHOW_SECTION_H

#include "display/quantity.h"
#include "display/table.h"
#include "profile/selection.h"
#include "query/short_names.h"
#include "show/outline.h"

struct report {
  struct profile *profile; /* sorted */
  struct report_options options;
  struct selection selection;
  struct terminal terminal;
  struct short_names names;
  struct questions questions;

  /* What the sections met, for the foot of the report. */
  bool matched, any_partly_on;
  size_t hidden, zeros, unchosen, off;
};

/* Each section's state begins with this. */
struct section {
  struct report *report;
  struct outline outline;
  struct cut cut;
  size_t hidden;
  struct table table; /* its last two columns are SECTION_LAST_COLUMNS */
};

#define SECTION_LAST_COLUMNS {"on for", COLUMN_NUMBER, 0}, {NULL, COLUMN_PLACE, 7}

/* All outlines are made before any row, so that they can share the screen, and all rows before any
 * is printed, so that the tables line up. The hooks are listed in the order of their calls. */
struct section_type {
  size_t size;
  void (*open)(void *section); /* fills the outline, and gives the table its columns */
  size_t (*further_lines)(const void *section, struct cut cut); /* after the table; may be NULL */
  struct outline_visitor visitor;
  void (*close)(void *section); /* prints what follows the table */
};

extern const struct section_type counters_section, hists_section, gauges_section, timers_section,
    events_section;

/* A record's item, at the top of an outline. It is wanted if the options select it, unless it is
 * `zero` and nobody asked for that; the foot of the report then counts it. */
struct item section_item(struct report *report, const struct record *record, int64_t value,
                         bool zero);

/* Is it the counter of a case or label of a switch? */
bool is_switch_case(const struct record *record);

/* The indentation of a row that is beneath so many others. */
size_t section_indent(size_t depth);

/* Starts a row of a tree that only indentation shows. */
void section_titled_row(struct section *section, size_t depth, const char *title);
/* Starts the row of a record, with its location and time on, or the row of the hidden rest. */
void section_row(struct section *section, size_t depth, const struct record *record);
void section_rest_row(struct section *section, size_t depth, const struct outline_rest *rest);
/* Fills the last two cells of the last row. */
void section_describe(struct section *section, const struct record *record);

/* Has this total overflowed? `overflow` is its record's flag, which may be about another total. */
bool is_saturated(int128 value, bool overflow);
/* Is the number 0 only because the record was never switched on? `record` may be NULL. */
bool section_is_off(const struct report *report, const struct record *record);

/* Each fills a cell of the last row. */
void section_total(struct table *table, size_t column, int128 value, bool overflow);
/* The same, but as a duration if it is in nanoseconds. */
void section_amount(struct table *table, size_t column, int128 value, bool overflow,
                    bool nanoseconds);
/* Only under --rate. It is for the time that the record was on, if there is one. */
void section_rate(struct section *section, size_t column, int128 value, bool overflow,
                  const struct record *record);
/* Marks with `sign`, "<=" or ">=", a number that is only a bound. */
void section_extreme(struct table *table, size_t column, const char *sign, bool bound,
                     struct number number, bool nanoseconds);

/* Explains something in the table above, with a format and its arguments. */
#define SECTION_FOOTNOTE(report, ...)                                                              \
  terminal_paragraph(&(report)->terminal, STYLE_DIM, "", __VA_ARGS__)

/* The same for a hint about an option, which a crowded report has no room for. */
#define SECTION_HINT(section, text)                                                                \
  ((section)->cut.no_rests ? (void)0 : SECTION_FOOTNOTE((section)->report, text))

#endif
