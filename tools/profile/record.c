#include "profile/record.h"

#include "common/buckets.h"
#include "support/memory.h"

#include <math.h>
#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#define ROW(id, key, type, merge, absent, in_details, offset)                                      \
  {key,                                                                                            \
   key ".loose",                                                                                   \
   key ".squares",                                                                                 \
   id,                                                                                             \
   TALLY_TYPE_##type,                                                                              \
   TALLY_MERGE_##merge,                                                                            \
   TALLY_ABSENT_##absent,                                                                          \
   in_details,                                                                                     \
   offset},
#define OWN_ROW(kind, member, key, type, merge, absent, report)                                    \
  ROW(TALLY_FIELD_##kind##_##member, key, type, merge, absent, true, offsetof(struct kind, member))
#define SHARED_ROW(kind, member, key, type, merge, absent, report)                                 \
  ROW(TALLY_FIELD_record_##member, key, type, merge, absent, false, offsetof(struct record, member))
#define KIND_ROWS(constant, word, plural, key, type, ...)                                          \
  (const struct record_field[]){ROW(TALLY_FIELD_##word##_number, key, type, SUM, ZERO, false,      \
                                    offsetof(struct record, number))                               \
                                    TALLY_FIELDS_##word(OWN_ROW, TALLY_NOTHING)                    \
                                        TALLY_SHARED_FIELDS(SHARED_ROW){0}},
const struct record_field *const record_fields[KINDS] = {TALLY_KINDS(KIND_ROWS)};

int64_t kind_least_number(enum kind kind) {
#define LEAST(constant, word, plural, key, type, least, report) least,
  static const int64_t numbers[] = {TALLY_KINDS(LEAST)};
  return numbers[kind];
}

int128 field_get(const struct record *record, const struct record_field *field) {
  const void *place = field_place(record, field);
  if (field->type == TALLY_TYPE_FLAG)
    return *(const bool *)place;
  return field->type == TALLY_TYPE_WIDE ? *(const int128 *)place : *(const int64_t *)place;
}

void field_set(struct record *record, const struct record_field *field, int128 value) {
  void *place = field_place(record, field);
  if (field->type == TALLY_TYPE_FLAG)
    *(bool *)place = value;
  else if (field->type == TALLY_TYPE_WIDE)
    *(int128 *)place = value;
  else
    *(int64_t *)place = (int64_t)value;
}

static int compare_texts(const void *a, const void *b) { return strcmp(a, b); }

const char *field_text(const char *text) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* files may be read by two threads */
  static void *texts;
  pthread_mutex_lock(&lock);
  const char **node = (const char **)tsearch(text, &texts, compare_texts);
  if (!node)
    memory_exhausted();
  const char *kept = *node = *node == text ? memory_copy_text(text) : *node;
  pthread_mutex_unlock(&lock);
  return kept;
}

char *record_title(const struct record *record) {
  return record->enumerator ? memory_format("%s (%s)", record->name, record->enumerator)
                            : memory_copy_text(record->name);
}

bool field_has_value(const struct record *record, const struct record_field *field) {
  if (field->absent < TALLY_ABSENT_NO_SAMPLES)
    return true;
  if (field->absent == TALLY_ABSENT_NO_SAMPLES)
    return record->hist->bucket_count > 0;
  return field->absent == TALLY_ABSENT_NO_REALS ? record->has_reals : record->has_integers;
}

struct total total_of(int64_t value, int64_t runs) {
  return (struct total){.value = value,
                        .loose = runs == 0 ? value : 0,
                        .squares = runs == 1 ? (uint128)((int128)value * value) : 0};
}

int64_t event_sum_in_units(const struct record *event) {
  double units = ((double)event->event->sum + event->event->real_sum) / event_unit(event);
  if (!(fabs(units) < 0x1p55))
    return 0;
  return event->has_reals ? llround(units) : (int64_t)event->event->sum;
}

static int128 add_within(int128 a, int128 b, int128 least, int128 most, bool *overflow) {
  if (*overflow && (a == least || a == most))
    return a;
  if (*overflow && (b == least || b == most))
    return b;
  int128 sum = a + b;
  if (least <= sum && sum <= most)
    return sum;
  *overflow = true;
  return sum < least ? least : most;
}

int64_t add_saturating(int64_t a, int64_t b, bool *overflow) {
  int64_t sum = 0;
  if (!*overflow && !__builtin_add_overflow(a, b, &sum))
    return sum;
  return (int64_t)add_within(a, b, INT64_MIN, INT64_MAX, overflow);
}

void total_add(struct total *into, const struct total *from, bool *overflow) {
  into->value = add_saturating(into->value, from->value, overflow);
  into->loose = add_saturating(into->loose, from->loose, overflow);
  if (__builtin_add_overflow(into->squares, from->squares, &into->squares))
    into->squares = ~(uint128)0;
}

static struct tally_bucket_range bucket_range(const struct hist *hist, int64_t value) {
  uint32_t split = (uint32_t)hist->split;
  return tally_bucket_range(tally_bucket_of(value, split), split);
}

bool hist_coarsen(struct hist *hist, int64_t split) {
  if (split == hist->split)
    return false;
  hist->split = split;
  bool overflow = false;
  uint32_t count = 0;
  for (uint32_t i = 0; i < hist->bucket_count; i++) {
    struct bucket next = {bucket_range(hist, hist->buckets[i].low).low, hist->buckets[i].count};
    if (count && hist->buckets[count - 1].low == next.low)
      next.count = add_saturating(hist->buckets[--count].count, next.count, &overflow);
    hist->buckets[count++] = next;
  }
  hist->bucket_count = count;
  return overflow;
}

struct hist hist_copy(const struct hist *hist) {
  struct hist copy = *hist;
  copy.buckets = memory_new((size_t)hist->bucket_count + 1, sizeof *copy.buckets);
  for (uint32_t i = 0; i < hist->bucket_count; i++)
    copy.buckets[i] = hist->buckets[i];
  return copy;
}

/* `into` already has the merged split. */
static void add_buckets(struct hist *into, const struct hist *from, bool *overflow) {
  if (from->split != into->split) {
    struct hist coarse = hist_copy(from);
    *overflow |= hist_coarsen(&coarse, into->split);
    add_buckets(into, &coarse, overflow);
    free(coarse.buckets);
    return;
  }
  struct bucket *sum = memory_new((size_t)into->bucket_count + from->bucket_count, sizeof *sum);
  uint32_t count = 0;
  for (uint32_t i = 0, j = 0; i < into->bucket_count || j < from->bucket_count;) {
    bool ours = j == from->bucket_count ||
                (i < into->bucket_count && into->buckets[i].low <= from->buckets[j].low);
    struct bucket next = ours ? into->buckets[i++] : from->buckets[j++];
    if (count && sum[count - 1].low == next.low)
      sum[count - 1].count = add_saturating(sum[count - 1].count, next.count, overflow);
    else
      sum[count++] = next;
  }
  free(into->buckets);
  into->buckets = sum;
  into->bucket_count = count;
}

/* fmin and fmax may return either zero, which would make a merge depend on its order. */
static double lesser_real(double a, double b) {
  if (a == b)
    return signbit(a) ? a : b;
  return fmin(a, b);
}

static double merged_real(enum tally_merge merge, double a, double b) {
  if (merge == TALLY_MERGE_LEAST)
    return lesser_real(a, b);
  return merge == TALLY_MERGE_GREATEST ? -lesser_real(-a, -b) : a + b;
}

/* Is the field of `into` still empty, so that it has no least or greatest value yet? */
static bool is_unset(const struct record *into, const struct record_field *field) {
  if (field->absent < TALLY_ABSENT_NO_SAMPLES)
    return !into->filled && field->type != TALLY_TYPE_FLAG;
  return !field_has_value(into, field);
}

static void add_integer(struct record *into, const struct record_field *field, int128 theirs) {
  int128 ours = field_get(into, field);
  int128 most = field->type == TALLY_TYPE_WIDE ? UINT64_MAX : INT64_MAX;
  switch (field->merge) {
  case TALLY_MERGE_SUM:
  case TALLY_MERGE_RISING:
    if (theirs != 0)
      field_set(into, field, add_within(ours, theirs, INT64_MIN, most, &into->overflow));
    break;
  case TALLY_MERGE_LEAST:
    if (theirs < ours || (theirs > ours && is_unset(into, field)))
      field_set(into, field, theirs);
    break;
  case TALLY_MERGE_GREATEST:
    if (theirs > ours || (theirs < ours && is_unset(into, field)))
      field_set(into, field, theirs);
    break;
  case TALLY_MERGE_COARSER: /* record_add does this first, as it may fail */
  case TALLY_MERGE_AGREED:
  case TALLY_MERGE_IDENTITY:
    break;
  }
}

static void add_text(const char **ours, const char *theirs) {
  if (theirs && theirs != *ours)
    *ours = *ours ? field_text(TALLY_DISPUTED) : theirs;
}

static void add_field(struct record *into, const struct record *from,
                      const struct record_field *field) {
  void *ours = field_place(into, field);
  const void *theirs = field_place(from, field);
  if (field->id == TALLY_FIELD_event_run_sums) /* if this overflows, only a spread is lost */
    total_add(ours, theirs, &(bool){false});
  else if (field->type == TALLY_TYPE_TOTAL)
    total_add(ours, theirs, &into->overflow);
  else if (field->type == TALLY_TYPE_BUCKETS)
    add_buckets(into->hist, from->hist, &into->overflow);
  else if (field->type == TALLY_TYPE_TEXT)
    add_text((const char **)ours, *(const char *const *)theirs);
  else if (field->type != TALLY_TYPE_REAL)
    add_integer(into, field, field_get(from, field));
  else if (is_unset(into, field))
    *(double *)ours = *(const double *)theirs;
  else
    *(double *)ours = merged_real(field->merge, *(double *)ours, *(const double *)theirs);
}

bool record_add(struct record *into, const struct record *from, struct failure *failure) {
  if (into->kind == KIND_HIST) {
    uint32_t ours = (uint32_t)into->hist->split, theirs = (uint32_t)from->hist->split;
    uint32_t split = ours ? tally_merged_split(ours, theirs) : theirs;
    if (!split)
      return fail(failure,
                  "histogram '%.200s' cannot merge: it has buckets=%u here and %u before, and "
                  "neither divides the other",
                  into->name, theirs, ours);
    into->overflow |= hist_coarsen(into->hist, split);
  }
  into->overflow |= from->overflow;
  for (const struct record_field *field = record_fields[into->kind]; field->key; field++)
    if (field->merge != TALLY_MERGE_IDENTITY && field_has_value(from, field))
      add_field(into, from, field);
  into->has_integers |= from->has_integers;
  into->has_reals |= from->has_reals;
  into->filled = true;
  return true;
}

void record_add_event(struct record *event, struct number value) {
  struct event values = {0};
  values.sum = values.min = values.max = value.integer;
  values.real_sum = values.real_min = values.real_max = value.real;
  struct record one = {.number.value = 1,
                       .event = &values,
                       .has_integers = value.type == NUMBER_INTEGER,
                       .has_reals = value.type == NUMBER_REAL};
  record_add(event, &one, NULL);
}

size_t record_totals(struct record *record, struct total *totals[RECORD_MAX_TOTALS]) {
  size_t count = 0;
  for (const struct record_field *field = record_fields[record->kind]; field->key; field++)
    if (field->type == TALLY_TYPE_TOTAL)
      totals[count++] = field_place(record, field);
  return count;
}

int64_t record_sites(const struct record *record) {
  return record->sites > record->module_sites ? record->sites : record->module_sites;
}

int64_t bucket_high(const struct hist *hist, const struct bucket *bucket) {
  return bucket_range(hist, bucket->low).high;
}

bool record_has_bounds(const struct record *record) {
  return (record->kind == KIND_HIST && record->hist->bounds) ||
         (record->kind == KIND_GAUGE && record->gauge->bounds) ||
         (record->kind == KIND_EVENT && record->event->bounds);
}
