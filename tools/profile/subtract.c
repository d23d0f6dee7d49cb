/* What happened between two snapshots. */
#include "profile/counterpart.h"
#include "profile/profile.h"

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

/* An extreme that moved was set in between. Any other is only known to lie in its bucket. */
static void narrow_extremes(struct hist *later, const struct hist *earlier) {
  const struct bucket *first = later->buckets, *last = first + later->bucket_count - 1;
  bool min_moved = later->min<earlier->min, max_moved = later->max> earlier->max;
  if (later->min < first->low)
    later->min = first->low;
  if (later->max > bucket_high(later, last))
    later->max = bucket_high(later, last);
  bool min_known = min_moved || later->min == bucket_high(later, first);
  bool max_known = max_moved || later->max == last->low;
  later->bounds |= !(min_known && max_known) && later->min != later->max;
}

static bool subtract_hist(struct hist *later, const struct hist *earlier, bool *overflow) {
  if (later->split != earlier->split || !subtract_buckets(later, earlier))
    return false;
  take(&later->sum.value, earlier->sum.value, overflow);
  if (later->bucket_count && earlier->bucket_count)
    narrow_extremes(later, earlier);
  return true;
}

static bool subtract_gauge(struct record *record, const struct record *before, bool whole_runs) {
  struct gauge *later = record->gauge;
  const struct gauge *earlier = before->gauge;
  take(&later->ticks, earlier->ticks, &record->overflow);
  take(&later->level_sum, earlier->level_sum, &record->overflow);
  take(&later->full, earlier->full, &record->overflow);
  take(&later->peaks.value, earlier->peaks.value, &record->overflow);
  later->inherited =
      add_saturating(whole_runs ? 0 : later->inherited, before->number.value, &record->overflow);
  bool at_peak = later->max == later->inherited ||
                 later->max == (int128)later->inherited + record->number.value;
  later->bounds |= later->max <= earlier->max && !at_peak;
  return later->ticks >= 0;
}

/* The clock's calibration improves between snapshots, so an idle timer may seem to lose a little.
 */
static void subtract_timer(struct timer *later, const struct timer *earlier) {
  take_to_zero(&later->total_ns.value, earlier->total_ns.value);
  take_to_zero(&later->self_ns.value, earlier->self_ns.value);
  take_to_zero(&later->cost_ns, earlier->cost_ns);
}

static void subtract_event(struct record *record, const struct event *earlier) {
  struct event *later = record->event;
  if (record->number.value == 0) {
    *later = (struct event){.context = later->context};
    return;
  }
  if (earlier->has_integers && later->has_integers) {
    int128 sum = record->overflow ? later->sum : later->sum - earlier->sum;
    record->overflow |= sum < INT64_MIN || sum > UINT64_MAX;
    later->sum = sum < INT64_MIN ? INT64_MIN : sum;
    later->sum = later->sum > UINT64_MAX ? UINT64_MAX : later->sum;
    later->bounds |=
        later->min != later->max && (later->min >= earlier->min || later->max <= earlier->max);
  }
  if (earlier->has_reals && later->has_reals) {
    later->real_sum -= earlier->real_sum;
    later->bounds |= later->real_min != later->real_max &&
                     (later->real_min >= earlier->real_min || later->real_max <= earlier->real_max);
  }
  later->bounds |= later->has_integers && later->has_reals;
}

static bool subtract_record(struct record *later, const struct record *earlier, bool whole_runs) {
  take(&later->number.value, earlier->number.value, &later->overflow);
  take_to_zero(&later->module_sites, earlier->module_sites);
  switch ((enum kind)later->kind) {
  case KIND_COUNT:
    return true;
  case KIND_HIST:
    return subtract_hist(later->hist, earlier->hist, &later->overflow);
  case KIND_GAUGE:
    return subtract_gauge(later, earlier, whole_runs);
  case KIND_TIMER:
    subtract_timer(later->timer, earlier->timer);
    break;
  case KIND_EVENT:
    subtract_event(later, earlier->event);
    break;
  }
  return later->number.value >= 0;
}

static bool subtract_records(struct profile *later, const struct profile *earlier,
                             struct failure *failure) {
  struct counterparts counterparts = counterparts_begin(later, earlier);
  const struct record *shrunk = NULL;
  for (size_t i = 0; !shrunk && i < earlier->record_count; i++) {
    const struct record *record = earlier->records[i];
    struct record_key key = counterpart_key(&counterparts, record);
    if (!profile_find(later, &key))
      shrunk = record->number.value ? record : NULL;
    else if (!subtract_record(counterpart_at(&counterparts, record, &key), record, later->runs > 0))
      shrunk = record;
  }
  counterparts_end(&counterparts);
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
