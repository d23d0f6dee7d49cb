/* Each event's totals, and beneath them those of each context. */
#include "query/query.h"
#include "show/section.h"

#include <stdlib.h>
#include <string.h>

enum {
  NAME,
  COUNT,
  RATE,
  SHARE,
  SUM,
  MEAN,
  MIN,
  MAX,
  BAR,
  LAST_COLUMNS,
  COLUMNS = LAST_COLUMNS + 2
};

static const struct column columns[COLUMNS] = {
    [NAME] = {"Events", COLUMN_NAME, 0},
    [COUNT] = {"count", COLUMN_NUMBER, 0},
    [RATE] = {"per second", COLUMN_NUMBER, 0},
    [SHARE] = {"share", COLUMN_NUMBER, 1},
    [SUM] = {"sum", COLUMN_NUMBER, 0},
    [MEAN] = {"mean", COLUMN_NUMBER, 2},
    [MIN] = {"min", COLUMN_NUMBER, 4},
    [MAX] = {"max", COLUMN_NUMBER, 3},
    [BAR] = {NULL, COLUMN_BAR, 5},
    SECTION_LAST_COLUMNS,
};

struct events {
  struct section section;
  struct profile totals; /* of the names that have several records */
  bool has_nested_contexts;
};

static struct number field_of(const struct record *event, const char *name) {
  return kind_field(KIND_EVENT, name)->read(NULL, event);
}

static void add_values(struct table *table, const struct record *record) {
  const struct event *event = record->event;
  if (!record->has_integers && !record->has_reals)
    return;
  struct number sum = field_of(record, "sum");
  if (record->overflow) {
    table_styled(table, SUM, STYLE_RED, "overflow");
  } else {
    table_text(table, SUM, amount_text(sum, record->nanoseconds).text);
    table_text(
        table, MEAN,
        average_text(number_as_double(sum) / (double)record->number.value, record->nanoseconds)
            .text);
  }
  section_extreme(table, MIN, ">=", event->bounds, field_of(record, "min"), record->nanoseconds);
  section_extreme(table, MAX, "<=", event->bounds, field_of(record, "max"), record->nanoseconds);
}

static void add_count(struct section *section, const struct item *whole, int128 count,
                      const struct record *record) {
  bool overflow = !record || record->overflow;
  section_total(&section->table, COUNT, count, overflow);
  section_rate(section, RATE, count, overflow, record);
  if (!whole || !whole->value)
    return;
  table_text(&section->table, SHARE, share_text(count, whole->value).text);
  table_bar(&section->table, BAR, STYLE_CYAN, (double)count / (double)whole->value);
}

static void add_context_row(struct section *section, const struct record *record, size_t depth) {
  const struct context *context = record->event->context;
  const char *key = section->report->options.event_key;
  char *label = short_context(&section->report->names, context);
  if (context)
    table_row(&section->table, STYLE_PLAIN, section_indent(depth), "%s", label);
  else
    table_row(&section->table, STYLE_PLAIN, section_indent(depth), "(no %s)",
              key ? key : "context");
  free(label);
}

static void add_row(void *state, const struct item *item, size_t depth) {
  struct section *section = state;
  const struct record *record = item->source;
  const struct item *whole = depth ? &section->outline.items[item->parent] : NULL;
  if (whole)
    add_context_row(state, record, depth);
  else
    section_row(section, depth, record);
  if (whole && record->local &&
      strcmp(record->file, ((const struct record *)whole->source)->file) != 0)
    table_place(&section->table, COLUMNS - 1, record->file, record->line);
  if (section_is_off(section->report, record)) {
    table_text(&section->table, COUNT, "off");
    return;
  }
  add_count(section, whole, item->value, record);
  add_values(&section->table, record);
}

static void add_rest(void *state, const struct outline_rest *rest, size_t depth) {
  section_rest_row(state, depth, rest);
  add_count(state, rest->parent, rest->sum, NULL);
}

static const struct record *total_of_name(struct events *events, struct record **records,
                                          size_t count) {
  if (count == 1)
    return records[0];
  struct record *total = profile_record(
      &events->totals, &(struct record_key){.kind = KIND_EVENT, .name = records[0]->name});
  for (size_t i = 0; i < count; i++) {
    record_add(total, records[i], NULL);
    profile_locate(&events->totals, total, records[i]->file, records[i]->line);
  }
  return total;
}

/* The events of one name. */
static void add_name(struct events *events, struct record **records, size_t count) {
  struct report *report = events->section.report;
  struct outline *outline = &events->section.outline;
  const struct record *total = total_of_name(events, records, count);
  struct item whole = section_item(report, total, total->number.value, total->number.value == 0);
  bool has_parts = count > 1 || records[0]->event->context;
  if (!whole.wanted)
    return;
  struct item part = whole;
  if (has_parts) {
    /* It gets its row through them, so that a single row for the rule still names a context. */
    whole.own = -1;
    whole.questions = 0;
    whole.list = NO_LIST;
  }
  part.parent = outline_add(outline, whole);
  for (size_t i = 0; has_parts && i < count; i++) {
    const struct context *context = records[i]->event->context;
    part.source = records[i];
    part.value = records[i]->number.value;
    part.weight = part.own = (double)part.value;
    part.wanted = part.value || report->options.zeros;
    outline_add(outline, part);
    events->has_nested_contexts |= context && context->parent;
  }
}

static void open_events(void *state) {
  struct section *section = state;
  const struct profile *profile = section->report->profile;
  section->table.columns = columns;
  section->table.column_count = COLUMNS;
  section->outline.mixed_units = section->outline.is_nested = true;
  struct record **records = profile->records;
  for (size_t i = 0, end = 0; i < profile->record_count; i = end) {
    end = i + 1;
    if (records[i]->kind != KIND_EVENT)
      continue;
    while (end < profile->record_count && records[end]->kind == KIND_EVENT &&
           strcmp(records[end]->name, records[i]->name) == 0)
      end++;
    add_name(state, records + i, end - i);
  }
}

static void close_events(void *state) {
  struct events *events = state;
  if (events->has_nested_contexts && events->section.hidden)
    SECTION_HINT(&events->section, "--by KEY adds up the events by one key of their contexts.");
  profile_free(&events->totals);
}

const struct section_type events_section = {.size = sizeof(struct events),
                                            .open = open_events,
                                            .visitor = {add_row, add_rest},
                                            .close = close_events};
