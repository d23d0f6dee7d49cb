/* What happened between two snapshots. */
#include "common/buckets.h"
#include "profile/profile.h"
#include "profile/record_map.h"

#include <stdlib.h>
#include <string.h>

/* A total that stands at its limit stays there, as the true difference is unknown. */
static void take(int64_t *from, int64_t amount, bool *overflow) {
  if (*overflow && (*from == INT64_MAX || *from == INT64_MIN))
    return;
  if (__builtin_sub_overflow(*from, amount, from)) {
    *from = amount < 0 ? INT64_MAX : INT64_MIN;
    *overflow = true;
  }
}

static void take_to_zero(int64_t *from, int64_t amount) {
  if (__builtin_sub_overflow(*from, amount, from) || *from < 0)
    *from = 0;
}

static bool subtract_buckets(struct hist *later, const struct hist *earlier) {
  uint32_t kept = 0, taken = 0;
  for (uint32_t i = 0; i < later->bucket_count; i++) {
    struct bucket bucket = later->buckets[i];
    if (taken < earlier->bucket_count && earlier->buckets[taken].low == bucket.low)
      bucket.count -= earlier->buckets[taken++].count;
    if (bucket.count < 0)
      return false;
    if (bucket.count)
      later->buckets[kept++] = bucket;
  }
  later->bucket_count = kept;
  return taken == earlier->bucket_count;
}

/* A least or greatest value that changed was sampled between the snapshots, so it is exact. Of one
 * that did not, only the outermost bucket of the new samples is known. */
static void narrow_extremes(struct hist *later, const struct hist *earlier) {
  const struct bucket *first = later->buckets, *last = first + later->bucket_count - 1;
  bool min_moved = later->min < earlier->min;
  bool max_moved = later->max > earlier->max;
  if (later->min < first->low)
    later->min = first->low;
  if (later->max > bucket_high(later, last))
    later->max = bucket_high(later, last);
  bool min_known = min_moved || later->min == bucket_high(later, first);
  bool max_known = max_moved || later->max == last->low;
  later->bounds |= !(min_known && max_known) && later->min != later->max;
}

static bool subtract_hist(struct hist *later, const struct hist *earlier) {
  uint32_t split = tally_merged_split((uint32_t)later->split, (uint32_t)earlier->split);
  if (!split)
    return false;
  struct hist coarse = hist_copy(earlier);
  hist_coarsen(&coarse, split);
  hist_coarsen(later, split);
  bool subtracted = subtract_buckets(later, &coarse);
  free(coarse.buckets);
  if (!subtracted)
    return false;
  if (later->bucket_count && earlier->bucket_count)
    narrow_extremes(later, earlier);
  return true;
}

/* The level that the earlier snapshot accounts for becomes inherited. */
static void rebase_gauge(struct record *record, const struct record *before, bool whole_runs) {
  struct gauge *later = record->gauge;
  later->inherited =
      add_saturating(whole_runs ? 0 : later->inherited, before->number.value, &record->overflow);
  bool at_peak = later->max == later->inherited ||
                 later->max == (int128)later->inherited + record->number.value;
  later->bounds |= later->max <= before->gauge->max && !at_peak;
}

/* An event's extremes stay exact only if both changed, or are one and the same value. */
static void mark_event_bounds(struct record *record, const struct record *before) {
  struct event *later = record->event;
  const struct event *earlier = before->event;
  if (before->has_integers && record->has_integers)
    later->bounds |=
        later->min != later->max && (later->min >= earlier->min || later->max <= earlier->max);
  if (before->has_reals && record->has_reals)
    later->bounds |= later->real_min != later->real_max &&
                     (later->real_min >= earlier->real_min || later->real_max <= earlier->real_max);
  later->bounds |= record->has_integers && record->has_reals;
}

static void take_wide(int128 *from, int128 amount, bool *overflow) {
  int128 rest = *overflow ? *from : *from - amount;
  *from = rest < INT64_MIN ? INT64_MIN : rest > UINT64_MAX ? UINT64_MAX : rest;
  *overflow |= *from != rest;
}

static void subtract_sum(struct record *later, const struct record *earlier,
                         const struct record_field *field) {
  void *place = field_place(later, field);
  if (field->type == TALLY_TYPE_REAL)
    *(double *)place -= *(const double *)field_place(earlier, field);
  else if (field->type == TALLY_TYPE_WIDE)
    take_wide(place, field_get(earlier, field), &later->overflow);
  else if (field->merge == TALLY_MERGE_RISING)
    take_to_zero(place, (int64_t)field_get(earlier, field));
  else if (field->type != TALLY_TYPE_BUCKETS)
    take(place, (int64_t)field_get(earlier, field), &later->overflow);
}

/* False if `earlier` holds more than `later` of something that only grows. */
static bool subtract_record(struct record *later, const struct record *earlier, bool whole_runs) {
  const struct record_field *field = record_fields[later->kind];
  subtract_sum(later, earlier, field);
  bool no_events = later->kind == KIND_EVENT && later->number.value == 0;
  if (no_events) {
    *later->event = (struct event){.context = later->event->context};
    later->has_integers = later->has_reals = false;
  }
  while ((++field)->key) {
    if ((field->merge == TALLY_MERGE_SUM || field->merge == TALLY_MERGE_RISING) &&
        field_has_value(later, field) && field_has_value(earlier, field))
      subtract_sum(later, earlier, field);
  }
  if (later->kind == KIND_HIST)
    return subtract_hist(later->hist, earlier->hist);
  if (later->kind == KIND_GAUGE) {
    rebase_gauge(later, earlier, whole_runs);
    return later->gauge->ticks >= 0;
  }
  if (later->kind == KIND_EVENT)
    mark_event_bounds(later, earlier);
  return later->number.value >= kind_least_number(later->kind);
}

static bool subtract_records(struct profile *later, const struct profile *earlier,
                             struct failure *failure) {
  struct record_map map = record_map_begin(later, earlier);
  const struct record *shrunk = NULL;
  for (size_t i = 0; !shrunk && i < earlier->record_count; i++) {
    const struct record *record = earlier->records[i];
    struct record_key key = record_map_key(&map, record);
    if (!profile_find(later, &key))
      shrunk = record->number.value ? record : NULL;
    else if (!subtract_record(record_map_add_as(&map, record, &key), record, later->runs > 0))
      shrunk = record;
  }
  record_map_end(&map);
  return !shrunk || fail(failure, "it holds more of %s '%.200s' than what should follow it",
                         kind_name(shrunk->kind), shrunk->name);
}

/* These say how a process stood when it was read, and are not counts of anything. */
static bool is_state(const char *note) {
  static const char *const states[] = {"running",     "in-flight", "live-incomplete",
                                       "mixed-rules", "other-abi", NULL};
  for (const char *const *state = states; *state; state++)
    if (strcmp(note, *state) == 0)
      return true;
  return false;
}

static void subtract_notes(struct profile *later, const struct profile *earlier) {
  for (size_t i = 0; i < later->notes.count; i++) {
    struct remark *note = later->notes.items[i];
    if (!is_state(note->text))
      take_to_zero(&note->number, profile_note(earlier, note->text));
  }
}

bool profile_subtract(struct profile *later, const struct profile *earlier,
                      struct failure *failure) {
  if (earlier->runs > later->runs)
    return fail(failure, "it holds more runs than what should follow it");
  if (earlier->start_ns == later->start_ns && later->stop_ns && earlier->stop_ns > later->stop_ns)
    return fail(failure, "it was taken after what should follow it");
  if (!subtract_records(later, earlier, failure))
    return false;
  subtract_notes(later, earlier);
  standbys_subtract(&later->standbys, &earlier->standbys);
  take_to_zero(&later->elapsed_ns, earlier->elapsed_ns);
  take_to_zero(&later->cpu_ns, earlier->cpu_ns);
  take_to_zero(&later->atomic_updates, earlier->atomic_updates);
  if (earlier->stop_ns > later->start_ns && earlier->stop_ns <= later->stop_ns)
    later->start_ns = earlier->stop_ns;
  /* No run's share of the difference is known, unless it is one whole run. */
  int64_t runs = later->runs - earlier->runs;
  later->runs = runs == 1;
  profile_settle(later);
  later->runs = runs;
  return true;
}
