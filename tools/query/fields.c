/* The numbers that `tally get` and the exports report for each kind, from common/records.h. */
#include "query/query.h"

#include <string.h>

static const struct number none = {.type = NUMBER_NONE};

int64_t gauge_level(const struct profile *profile, const struct record *gauge) {
  int64_t inherited = profile->runs == 0 || profile->window ? gauge->gauge->inherited : 0;
  return add_saturating(gauge->number.value, inherited, &(bool){false});
}

/* Integers stay exact unless there are reals to add to them. */
static struct number event_sum(const struct record *record) {
  const struct event *event = record->event;
  return record->has_reals ? number_real((double)event->sum + event->real_sum)
                           : number_integer(event->sum);
}

/* The lesser of an event's integer and real extremes if `sign` is 1, the greater if it is -1. */
static struct number event_extreme(const struct record *record, int128 integer, double real,
                                   int sign) {
  if (record->has_reals && (!record->has_integers || sign * real < sign * (long double)integer))
    return number_real(real);
  return record->has_integers ? number_integer(integer) : none;
}

static struct number mean_level(const struct gauge *gauge) {
  return gauge->ticks ? number_real((double)gauge->level_sum / (double)gauge->ticks) : none;
}

static struct number stored(const struct record *record, enum tally_field id) {
  const struct record_field *number = record_fields[record->kind];
  const struct record_field *field = number + (id - number->id);
  if (!field_has_value(record, field))
    return none;
  return field->type == TALLY_TYPE_REAL ? number_real(*(const double *)field_place(record, field))
                                        : number_integer(field_get(record, field));
}

#define READER(kind, member, expression)                                                           \
  static struct number read_##kind##_##member(const struct profile *profile,                       \
                                              const struct record *record) {                       \
    (void)profile;                                                                                 \
    return expression;                                                                             \
  }

/* The fields that the table marks as COMPUTED or DERIVED. */
READER(count, sites, number_integer(record_sites(record)))
READER(gauge, number, number_integer(gauge_level(profile, record)))
READER(gauge, mean, mean_level(record->gauge))
READER(event, sum, event_sum(record))
READER(event, min, event_extreme(record, record->event->min, record->event->real_min, 1))
READER(event, max, event_extreme(record, record->event->max, record->event->real_max, -1))

/* Those that it marks as SHOWN. */
#define READER_SHOWN(kind, member)                                                                 \
  READER(kind, member, stored(record, TALLY_FIELD_##kind##_##member))
#define READER_COMPUTED(kind, member)
#define READER_HIDDEN(kind, member)
#define FIELD_READER(kind, member, key, type, merge, absent, report) READER_##report(kind, member)
#define KIND_READERS(constant, word, plural, key, type, least, report)                             \
  READER_##report(word, number) TALLY_FIELDS_##word(FIELD_READER, TALLY_NOTHING)
TALLY_KINDS(KIND_READERS)

#define ROW_SHOWN(kind, member, key, type) {key, read_##kind##_##member, TALLY_TYPE_##type},
#define ROW_COMPUTED ROW_SHOWN
#define ROW_HIDDEN(...)
#define FIELD_ROW(kind, member, key, type, merge, absent, report)                                  \
  ROW_##report(kind, member, key, type)
#define KIND_ROWS(constant, word, plural, key, type, least, report)                                \
  (const struct field[]){ROW_##report(word, number, key, type)                                     \
                             TALLY_FIELDS_##word(FIELD_ROW, ROW_COMPUTED){0}},
static const struct field *const fields[] = {TALLY_KINDS(KIND_ROWS)};

const struct field *kind_fields(enum kind kind) { return fields[kind]; }

const struct field *kind_field(enum kind kind, const char *name) {
  for (const struct field *field = fields[kind]; field->name; field++)
    if (strcmp(field->name, name) == 0)
      return field;
  return NULL;
}

size_t all_field_names(const char *names[MAX_FIELD_NAMES]) {
  size_t count = 0;
  for (int kind = 0; kind < KINDS; kind++)
    for (const struct field *field = fields[kind]; field->name; field++) {
      int first = 0;
      while (!kind_field(first, field->name))
        first++;
      if (first == kind)
        names[count++] = field->name;
    }
  return count;
}
