#include "query/query.h"

#include "common/name.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct percentile hist_percentile(const struct record *hist, double share) {
  /* In integers, since 0.9 as a double is more than nine tenths. */
  const int128 scale = 1000000;
  int128 rank = ((int128)hist->number.value * llround(share * (double)scale) + scale - 1) / scale;
  const struct hist *samples = hist->hist;
  if (rank >= hist->number.value && !samples->bounds)
    return (struct percentile){samples->max, true};
  if (rank <= 1 && !samples->bounds)
    return (struct percentile){samples->min, true};

  const struct bucket *bucket = samples->buckets, *last = bucket + samples->bucket_count - 1;
  for (; bucket < last && rank > bucket->count; bucket++)
    rank -= bucket->count;
  int64_t high = bucket_high(samples, bucket);
  if (high > samples->max)
    high = samples->max;
  return (struct percentile){high, high == bucket->low || high == samples->min};
}

bool timer_is_too_short(const struct record *timer) {
  return timer->timer->cost_ns > 0 && timer->timer->cost_ns >= timer->timer->total_ns.value;
}

/* For each record, by index: is it a timer inside another of its name? Such time is already in the
 * outer one's total. Sorts the profile. The caller frees the result. */
static bool *profile_recursive_timers(struct profile *profile) {
  profile_sort(profile);
  bool *recursive = memory_new(profile->record_count, sizeof *recursive);
  /* For each name, the index of its last outermost timer. Descendants follow a timer directly, so
   * that one is an ancestor exactly if it is still on the path. */
  struct remarks outermost = {0};
  int64_t path[PROFILE_MAX_DEPTH] = {0};
  for (size_t i = profile_first_timer(profile); i < profile->record_count; i++) {
    const struct record *timer = profile->records[i];
    struct remark *outer = remarks_find(&outermost, timer->name);
    if (outer) {
      uint32_t depth = profile->records[outer->number]->timer->depth;
      recursive[i] = depth < timer->timer->depth && path[depth] == outer->number;
    }
    path[timer->timer->depth] = (int64_t)i;
    if (!recursive[i])
      remarks_add(&outermost, timer->name)->number = (int64_t)i;
  }
  remarks_free(&outermost);
  return recursive;
}

/* Does the record's name go on from its first `length` bytes by `/` alone? */
static bool is_part(const struct record *record, size_t length) {
  struct tally_name_walk walk = tally_name_walk(record->name, record->name_length);
  size_t end = tally_name_next_separator(&walk);
  while (end < length)
    end = tally_name_next_separator(&walk);
  if (end != length)
    return false;
  while (end < record->name_length && record->name[end] == '/')
    end = tally_name_next_separator(&walk);
  return end == record->name_length;
}

static bool feeds(const struct record *record, enum kind kind, const char *name, size_t length) {
  if (record->kind != kind || record->name_length < length ||
      memcmp(record->name, name, length) != 0)
    return false;
  return record->name_length == length || (kind == KIND_COUNT && is_part(record, length));
}

/* Unlike a merge, this adds different things, so their sites and inherited levels add. */
static bool add_to_total(struct record *total, const struct record *part, bool recursive,
                         struct failure *failure) {
  struct record copy = *part;
  struct timer timer;
  struct gauge gauge;
  copy.sites = add_saturating(total->sites, record_sites(part), &(bool){false});
  copy.module_sites = 0;
  if (recursive) {
    timer = *part->timer;
    timer.total_ns = (struct total){0};
    copy.timer = &timer;
  } else if (part->kind == KIND_GAUGE) {
    gauge = *part->gauge;
    gauge.inherited = add_saturating(total->gauge->inherited, gauge.inherited, &copy.overflow);
    total->gauge->inherited = gauge.inherited;
    copy.gauge = &gauge;
  }
  return record_add(total, &copy, failure);
}

bool profile_total(struct profile *profile, enum kind kind, const char *name,
                   struct profile *result, struct record **total, struct failure *failure) {
  bool *recursive = NULL, added = true;
  size_t length = strlen(name);
  for (size_t i = 0; kind == KIND_TIMER && !recursive && i < profile->record_count; i++)
    if (feeds(profile->records[i], kind, name, length))
      recursive = profile_recursive_timers(profile);
  result->runs = profile->runs;
  *total = NULL;
  for (size_t i = 0; added && i < profile->record_count; i++) {
    if (!feeds(profile->records[i], kind, name, length))
      continue;
    if (!*total)
      *total = profile_record(result, &(struct record_key){.kind = kind, .name = name});
    added = add_to_total(*total, profile->records[i], recursive && recursive[i], failure);
  }
  free(recursive);
  return added;
}

void profile_flatten_timers(struct profile *flat, struct profile *profile) {
  bool *recursive = profile_recursive_timers(profile);
  for (size_t i = profile_first_timer(profile); i < profile->record_count; i++) {
    const struct record *timer = profile->records[i];
    struct record *total =
        profile_record(flat, &(struct record_key){.kind = KIND_TIMER, .name = timer->name});
    struct failure impossible;
    add_to_total(total, timer, recursive[i], &impossible);
    profile_locate(flat, total, timer->file, timer->line);
  }
  free(recursive);
}

static char *append_context(char *out, const struct context *context) {
  if (context->parent)
    out = stpcpy(append_context(out, context->parent), ", ");
  return stpcpy(stpcpy(stpcpy(out, context->key), "="), context->value);
}

char *context_text(const struct context *context) {
  size_t size = 1;
  for (const struct context *each = context; each; each = each->parent)
    size += strlen(each->key) + strlen(each->value) + strlen("=, ");
  char *text = memory_new(size, 1);
  if (context)
    append_context(text, context);
  return text;
}
