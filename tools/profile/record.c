#include "profile/record.h"

#include "common/buckets.h"
#include "support/memory.h"

#include <math.h>
#include <stdlib.h>

const char *kind_name(enum kind kind) {
  static const char *const names[KINDS] = {"count", "hist", "gauge", "timer", "event"};
  return names[kind];
}

struct total total_of(int64_t value, int64_t runs) {
  return (struct total){.value = value,
                        .loose = runs == 0 ? value : 0,
                        .squares = runs == 1 ? (uint128)((int128)value * value) : 0};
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

static int64_t greater(int64_t a, int64_t b) { return a > b ? a : b; }

static void add_buckets(struct hist *into, const struct hist *from, bool *overflow) {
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

static void add_hist(struct hist *into, const struct hist *from, bool *overflow) {
  total_add(&into->sum, &from->sum, overflow);
  into->split = from->split;
  into->ticks |= from->ticks;
  into->bounds |= from->bounds;
  if (from->bucket_count == 0)
    return;
  if (into->bucket_count == 0 || from->min < into->min)
    into->min = from->min;
  if (into->bucket_count == 0 || from->max > into->max)
    into->max = from->max;
  add_buckets(into, from, overflow);
}

static void add_gauge(struct gauge *into, const struct gauge *from, bool *overflow) {
  total_add(&into->peaks, &from->peaks, overflow);
  into->ticks = add_saturating(into->ticks, from->ticks, overflow);
  into->level_sum = add_saturating(into->level_sum, from->level_sum, overflow);
  into->full = add_saturating(into->full, from->full, overflow);
  into->capacity = into->measured ? greater(into->capacity, from->capacity) : from->capacity;
  into->max = into->measured ? greater(into->max, from->max) : from->max;
  into->inherited = into->measured ? greater(into->inherited, from->inherited) : from->inherited;
  into->measured = true;
  into->bounds |= from->bounds;
}

static void add_timer(struct timer *into, const struct timer *from, bool *overflow) {
  total_add(&into->total_ns, &from->total_ns, overflow);
  total_add(&into->self_ns, &from->self_ns, overflow);
  into->cost_ns = add_saturating(into->cost_ns, from->cost_ns, overflow);
}

/* fmin and fmax may return either zero, which would make a merge depend on its order. */
static double lesser_real(double a, double b) {
  if (a == b)
    return signbit(a) ? a : b;
  return fmin(a, b);
}
static double greater_real(double a, double b) { return -lesser_real(-a, -b); }

static void add_event(struct event *into, const struct event *from, bool *overflow) {
  into->bounds |= from->bounds;
  if (from->has_integers) {
    into->sum = add_within(into->sum, from->sum, INT64_MIN, UINT64_MAX, overflow);
    if (!into->has_integers || from->min < into->min)
      into->min = from->min;
    if (!into->has_integers || from->max > into->max)
      into->max = from->max;
    into->has_integers = true;
  }
  if (from->has_reals) {
    bool first = !into->has_reals;
    into->real_sum = first ? from->real_sum : into->real_sum + from->real_sum;
    into->real_min = first ? from->real_min : lesser_real(into->real_min, from->real_min);
    into->real_max = first ? from->real_max : greater_real(into->real_max, from->real_max);
    into->has_reals = true;
  }
}

bool record_add(struct record *into, const struct record *from, struct failure *failure) {
  if (into->kind == KIND_HIST && into->hist->split && into->hist->split != from->hist->split)
    return fail(failure, "histogram '%.200s' cannot merge: it has buckets=%u here and %u before",
                into->name, from->hist->split, into->hist->split);
  bool *overflow = &into->overflow;
  *overflow |= from->overflow;
  total_add(&into->number, &from->number, overflow);
  into->sites = greater(into->sites, from->sites);
  into->module_sites = add_saturating(into->module_sites, from->module_sites, overflow);
  if (into->kind == KIND_HIST)
    add_hist(into->hist, from->hist, overflow);
  else if (into->kind == KIND_GAUGE)
    add_gauge(into->gauge, from->gauge, overflow);
  else if (into->kind == KIND_TIMER)
    add_timer(into->timer, from->timer, overflow);
  else if (into->kind == KIND_EVENT)
    add_event(into->event, from->event, overflow);
  return true;
}

void record_add_event(struct record *event, struct number value) {
  struct event one = {.has_integers = value.type == NUMBER_INTEGER,
                      .has_reals = value.type == NUMBER_REAL};
  one.sum = one.min = one.max = value.integer;
  one.real_sum = one.real_min = one.real_max = value.real;
  event->number.value = add_saturating(event->number.value, 1, &event->overflow);
  add_event(event->event, &one, &event->overflow);
}

size_t record_totals(struct record *record, struct total *totals[RECORD_MAX_TOTALS]) {
  size_t count = 0;
  totals[count++] = record->kind == KIND_GAUGE ? &record->gauge->peaks : &record->number;
  if (record->kind == KIND_HIST)
    totals[count++] = &record->hist->sum;
  if (record->kind == KIND_TIMER) {
    totals[count++] = &record->timer->total_ns;
    totals[count++] = &record->timer->self_ns;
  }
  return count;
}

int64_t record_sites(const struct record *record) {
  return greater(record->sites, record->module_sites);
}

int64_t bucket_high(const struct hist *hist, const struct bucket *bucket) {
  return tally_bucket_range(tally_bucket_of(bucket->low, hist->split), hist->split).high;
}

bool record_has_bounds(const struct record *record) {
  return (record->kind == KIND_HIST && record->hist->bounds) ||
         (record->kind == KIND_GAUGE && record->gauge->bounds) ||
         (record->kind == KIND_EVENT && record->event->bounds);
}
