/* The tree of timers, or under --flat each name's own time. */
#include "query/query.h"
#include "show/section.h"

enum {
  NAME,
  FIRST,
  SHARE,
  SO_FAR,
  SECOND,
  CALLS,
  RATE,
  PER_CALL,
  TOO_SHORT,
  BAR,
  LAST_COLUMNS,
  COLUMNS = LAST_COLUMNS + 2
};

#define TIMER_COLUMNS(title, first, second)                                                        \
  {[NAME] = {title, COLUMN_NAME, 0},                                                               \
   [FIRST] = {first, COLUMN_NUMBER, 0},                                                            \
   [SHARE] = {"share", COLUMN_NUMBER, 0},                                                          \
   [SO_FAR] = {"so far", COLUMN_NUMBER, 1},                                                        \
   [SECOND] = {second, COLUMN_NUMBER, 2},                                                          \
   [CALLS] = {"calls", COLUMN_NUMBER, 0},                                                          \
   [RATE] = {"per second", COLUMN_NUMBER, 0},                                                      \
   [PER_CALL] = {"per call", COLUMN_NUMBER, 4},                                                    \
   [TOO_SHORT] = {NULL, COLUMN_WORD, 0},                                                           \
   [BAR] = {NULL, COLUMN_BAR, 3},                                                                  \
   SECTION_LAST_COLUMNS}

static const struct column tree_columns[COLUMNS] = TIMER_COLUMNS("Timers", "total", "self");
static const struct column flat_columns[COLUMNS] = TIMER_COLUMNS("Timers", "self", "total");

struct timers {
  struct section section;
  struct profile selected, flat;
  double all_ns, cost_ns; /* before --match */
  double so_far_ns;
  bool any_too_short;
};

static void add_time(struct table *table, size_t column, int128 nanoseconds, bool overflow) {
  if (is_saturated(nanoseconds, overflow))
    section_total(table, column, nanoseconds, overflow);
  else
    table_text(table, column, duration_text((double)nanoseconds).text);
}

static void add_share(struct timers *timers, int128 nanoseconds, bool overflow) {
  struct table *table = &timers->section.table;
  add_time(table, FIRST, nanoseconds, overflow);
  table_text(table, SHARE, share_text((double)nanoseconds, timers->all_ns).text);
  if (timers->all_ns > 0)
    table_bar(table, BAR, STYLE_CYAN, (double)nanoseconds / timers->all_ns);
  timers->so_far_ns += (double)nanoseconds;
  if (timers->section.report->options.flat)
    table_styled(table, SO_FAR, STYLE_DIM, share_text(timers->so_far_ns, timers->all_ns).text);
}

static void add_row(void *state, const struct item *item, size_t depth) {
  struct timers *timers = state;
  struct table *table = &timers->section.table;
  const struct record *record = item->source;
  const struct timer *timer = record->timer;
  int64_t calls = record->number.value;
  section_row(&timers->section, depth, record);
  if (section_is_off(timers->section.report, record)) {
    table_text(table, FIRST, "off");
    return;
  }
  add_share(timers, item->value, record->overflow);
  add_time(table, SECOND,
           timers->section.report->options.flat ? timer->total_ns.value : timer->self_ns.value,
           record->overflow);
  section_total(table, CALLS, calls, record->overflow);
  section_rate(&timers->section, RATE, calls, record->overflow, record);
  if (calls && !record->overflow)
    table_text(table, PER_CALL, duration_text((double)item->value / (double)calls).text);
  if (timer_is_too_short(record)) {
    table_styled(table, TOO_SHORT, STYLE_YELLOW, "~");
    timers->any_too_short = true;
  }
}

static void add_rest(void *state, const struct outline_rest *rest, size_t depth) {
  section_rest_row(state, depth, rest);
  add_share(state, rest->sum, true);
}

static struct item timer_item(struct report *report, const struct record *record,
                              int64_t shown_ns) {
  bool zero = !record->number.value && !record->timer->total_ns.value;
  return section_item(report, record, shown_ns, zero);
}

static void outline_tree(struct report *report, struct profile *chosen, struct outline *outline) {
  profile_sort(chosen);
  size_t first = profile_first_timer(chosen);
  for (size_t i = first; i < chosen->record_count; i++) {
    const struct record *record = chosen->records[i], *parent = record->timer->parent;
    struct item item = timer_item(report, record, record->timer->total_ns.value);
    item.parent = parent ? (uint32_t)(parent->index - first) + 1 : OUTLINE_TOP;
    outline_add(outline, item);
  }
}

static void outline_flat(struct report *report, struct profile *flat, struct outline *outline) {
  profile_sort(flat);
  for (size_t i = 0; i < flat->record_count; i++)
    outline_add(outline,
                timer_item(report, flat->records[i], flat->records[i]->timer->self_ns.value));
}

static void print_footnotes(const struct timers *timers) {
  if (timers->section.hidden && !timers->section.report->options.flat)
    SECTION_HINT(&timers->section, "--flat ranks the timers by their own time.");
  if (timers->any_too_short)
    SECTION_FOOTNOTE(timers->section.report,
                     "~ is too short to trust: timing it costs more than it takes.");
  if (timers->cost_ns > 0)
    SECTION_FOOTNOTE(timers->section.report,
                     "The timers' own cost, about %s, is left out of these times.",
                     duration_text(timers->cost_ns).text);
}

static void open_timers(void *state) {
  struct timers *timers = state;
  struct section *section = state;
  struct report *report = section->report;
  struct profile *profile = report->profile;
  section->table.columns = report->options.flat ? flat_columns : tree_columns;
  section->table.column_count = COLUMNS;
  for (size_t i = profile_first_timer(profile); i < profile->record_count; i++) {
    const struct timer *timer = profile->records[i]->timer;
    timers->all_ns += timer->parent ? 0 : (double)timer->total_ns.value;
    timers->cost_ns += (double)timer->cost_ns;
  }
  if (selection_restricts(&report->selection)) {
    profile_select(&timers->selected, profile, &report->selection, 1U << KIND_TIMER);
    profile = &timers->selected;
  }
  section->outline.is_nested = true;
  if (report->options.flat) {
    profile_flatten_timers(&timers->flat, profile);
    outline_flat(report, &timers->flat, &section->outline);
  } else {
    outline_tree(report, profile, &section->outline);
  }
}

static void close_timers(void *state) {
  struct timers *timers = state;
  if (timers->section.outline.wanted_rows)
    print_footnotes(timers);
  profile_free(&timers->flat);
  profile_free(&timers->selected);
}

const struct section_type timers_section = {.size = sizeof(struct timers),
                                            .open = open_timers,
                                            .visitor = {add_row, add_rest},
                                            .close = close_timers};
