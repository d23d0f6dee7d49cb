/* Each event's totals, and beneath them those of each context. */
#include "query/query.h"
#include "show/section.h"

#include <stdlib.h>
#include <string.h>

enum { NAME, COUNT, RATE, SHARE, SUM, MEAN, MIN, MAX, BAR, PLACE, COLUMNS };

static const struct column columns[COLUMNS] = {
    [NAME] = {"Events", COLUMN_NAME, 0},
    [COUNT] = {"count", COLUMN_NUMBER, 0},
    [RATE] = {"per second", COLUMN_NUMBER, 0},
    [SHARE] = {"share", COLUMN_NUMBER, 3},
    [SUM] = {"sum", COLUMN_NUMBER, 0},
    [MEAN] = {"mean", COLUMN_NUMBER, 4},
    [MIN] = {"min", COLUMN_NUMBER, 2},
    [MAX] = {"max", COLUMN_NUMBER, 1},
    [BAR] = {NULL, COLUMN_BAR, 5},
    [PLACE] = {NULL, COLUMN_PLACE, 6},
};

struct events {
  struct report *report;
  struct outline outline;
  struct table table;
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

static void add_count(struct events *events, const struct item *whole, int128 count,
                      bool overflow) {
  section_total(&events->table, COUNT, count, overflow);
  section_rate(events->report, &events->table, RATE, count, overflow);
  if (!whole || !whole->value)
    return;
  table_text(&events->table, SHARE, share_text((double)count, (double)whole->value).text);
  table_bar(&events->table, BAR, STYLE_CYAN, (double)count / (double)whole->value);
}

static void add_row(void *state, const struct item *item) {
  struct events *events = state;
  const struct record *record = item->source;
  if (item->parent == OUTLINE_TOP) {
    section_row(&events->table, 0, record);
    add_count(events, NULL, item->value, record->overflow);
  } else {
    char *label = context_text(record->event->context);
    table_row(&events->table, STYLE_PLAIN, 2, "%s", *label ? label : "(no context)");
    free(label);
    add_count(events, &events->outline.items[item->parent], item->value, record->overflow);
  }
  add_values(&events->table, record);
  if (item->parent == OUTLINE_TOP || record->local)
    table_place(&events->table, PLACE, record->file, record->line);
}

static void add_rest(void *state, const struct outline_rest *rest) {
  struct events *events = state;
  section_rest_row(&events->table, rest->parent ? 2 : 0, rest);
  add_count(events, rest->parent, rest->sum, true);
}

/* The events of one name. */
static void add_name(struct events *events, struct profile *totals, struct record **records,
                     size_t count) {
  struct record *total =
      profile_record(totals, &(struct record_key){.kind = KIND_EVENT, .name = records[0]->name});
  for (size_t i = 0; i < count; i++) {
    struct failure impossible;
    record_add(total, records[i], &impossible);
    profile_locate(totals, total, records[i]->file, records[i]->line);
  }
  int64_t hits = total->number.value;
  if (!section_wants(events->report, total, hits == 0))
    return;
  uint32_t parent = outline_add(&events->outline, section_item(total, hits, true));
  if (count == 1 && !records[0]->event->context)
    return;
  for (size_t i = 0; i < count; i++) {
    hits = records[i]->number.value;
    struct item item = section_item(records[i], hits, hits || events->report->options.zeros);
    item.parent = parent;
    outline_add(&events->outline, item);
  }
  events->outline.items[parent].own = -1;
}

void report_events(struct report *report) {
  struct events events = {
      .report = report,
      .outline.mixed_units = true,
      .table = {.terminal = &report->terminal, .columns = columns, .column_count = COLUMNS}};
  struct profile totals = {0};
  struct record **records = report->profile->records;
  for (size_t i = 0, end = 0; i < report->profile->record_count; i = end) {
    end = i + 1;
    if (records[i]->kind != KIND_EVENT)
      continue;
    while (end < report->profile->record_count && records[end]->kind == KIND_EVENT &&
           strcmp(records[end]->name, records[i]->name) == 0)
      end++;
    add_name(&events, &totals, records + i, end - i);
  }
  section_walk(report, &events.outline, &(struct outline_visitor){&events, add_row, add_rest});
  table_print(&events.table);
  profile_free(&totals);
}
