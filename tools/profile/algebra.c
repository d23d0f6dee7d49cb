/* Merging, sealing and filtering. Filtering commutes with merging: see fold_timer. */
#include "profile/record_map.h"
#include "profile/selection.h"

#include <sys/param.h>

static int64_t add_meta(int64_t a, int64_t b) { return add_saturating(a, b, &(bool){false}); }

void profile_merge_meta(struct profile *into, const struct profile *from) {
  into->parent_stop_ns = MAX(profile_parent_stop_ns(into), profile_parent_stop_ns(from));
  into->runs = add_meta(into->runs, from->runs);
  into->elapsed_ns = add_meta(into->elapsed_ns, from->elapsed_ns);
  into->cpu_ns = add_meta(into->cpu_ns, from->cpu_ns);
  into->atomic_updates = add_meta(into->atomic_updates, from->atomic_updates);
  if (from->start_ns && (!into->start_ns || from->start_ns < into->start_ns))
    into->start_ns = from->start_ns;
  if (from->stop_ns > into->stop_ns)
    into->stop_ns = from->stop_ns;
  for (size_t i = 0; i < from->rules.count; i++)
    profile_add_rule(into, from->rules.items[i]->text, from->rules.items[i]->number);
  for (size_t i = 0; i < from->notes.count; i++)
    profile_add_note(into, from->notes.items[i]->text, from->notes.items[i]->number);
}

static void merge_standbys(struct profile *into, const struct profile *from,
                           const struct tally_pattern *pattern) {
  for (size_t i = 0; i < from->standbys.count; i++)
    if (!pattern || name_matches(pattern, from->standbys.items[i]->name, WILDCARDS_SEE_FULL_NAMES))
      standbys_add(&into->standbys, from->standbys.items[i]);
}

static bool merge_record(struct record_map *map, const struct record *record,
                         struct failure *failure) {
  struct record *sum = record_map_add(map, record);
  profile_locate(map->into, sum, record->file, record->line);
  return record_add(sum, record, failure);
}

bool profile_merge(struct profile *into, const struct profile *from, struct failure *failure) {
  profile_merge_meta(into, from);
  merge_standbys(into, from, NULL);
  into->window = false;
  struct record_map map = record_map_begin(into, from);
  bool merged = true;
  for (size_t i = 0; merged && i < from->record_count; i++)
    merged = merge_record(&map, from->records[i], failure);
  record_map_end(&map);
  return merged;
}

bool profile_absorb(struct profile *into, struct profile *from, struct failure *failure) {
  if (into->record_count == 0) {
    struct profile smaller = *into;
    *into = *from;
    *from = smaller;
  }
  bool merged = profile_merge(into, from, failure);
  profile_free(from);
  return merged;
}

static void settle_record(struct record *record, int64_t runs) {
  if (record->kind == KIND_EVENT)
    record->event->run_sums.value = runs <= 1 ? event_sum_in_units(record) : 0;
  struct total *totals[RECORD_MAX_TOTALS];
  for (size_t i = record_totals(record, totals); i-- > 0;)
    *totals[i] = total_of(totals[i]->value, runs);
}

void profile_settle(struct profile *profile) {
  for (size_t i = 0; i < profile->record_count; i++)
    settle_record(profile->records[i], profile->runs);
}

void profile_seal(struct profile *profile) {
  for (size_t i = 0; i < profile->record_count; i++) {
    struct record *record = profile->records[i];
    if (record->kind != KIND_GAUGE)
      continue;
    struct gauge *gauge = record->gauge;
    if (profile->runs == 0)
      record->number.value =
          add_saturating(record->number.value, gauge->inherited, &record->overflow);
    gauge->inherited = 0;
    gauge->peaks.value = gauge->max;
  }
  profile->runs = 1;
  profile_settle(profile);
}

/* The square of a sum cannot be had from the squares of its parts, so time that moves to another
 * record counts there as belonging to no known run. */
static void fold_timer(struct record_map *map, const struct record *dropped) {
  struct record *ancestor = record_map_key(map, dropped).parent;
  map->timers[dropped->index] = ancestor;
  if (!ancestor)
    return;
  struct total moved = total_of(dropped->timer->self_ns.value, 0);
  total_add(&ancestor->timer->self_ns, &moved, &ancestor->overflow);
}

/* A pattern may select a row of a breakdown, and not the whole that has the switch. */
static void keep_standby(struct profile *into, const struct profile *from, const char *name) {
  const struct standby *standby = standby_of(&from->standbys, name);
  if (standby && !standbys_find(&into->standbys, standby->name))
    standbys_add(&into->standbys, standby);
}

static void keep_record(struct record_map *map, const struct record *record) {
  struct record copy = *record;
  struct timer timer;
  if (record->kind == KIND_TIMER &&
      record_map_add(map, record)->timer->depth != record->timer->depth) {
    timer = *record->timer;
    copy.timer = &timer;
    settle_record(&copy, 0);
  }
  struct failure impossible; /* only timers meet, and those always add */
  merge_record(map, &copy, &impossible);
}

void profile_select(struct profile *into, const struct profile *from,
                    const struct selection *selection, unsigned kinds) {
  profile_merge_meta(into, from);
  if (!selection->files)
    merge_standbys(into, from, selection->match);
  into->window = from->window;
  struct record_map map = record_map_begin(into, from);
  for (size_t i = 0; i < from->record_count; i++) {
    const struct record *record = from->records[i];
    if (!(kinds >> record->kind & 1))
      continue;
    if (selection_has(selection, record)) {
      keep_record(&map, record);
      keep_standby(into, from, record->name);
    } else if (record->kind == KIND_TIMER) {
      fold_timer(&map, record);
    }
  }
  record_map_end(&map);
}

void profile_copy(struct profile *into, const struct profile *from, unsigned kinds) {
  profile_select(into, from, &(struct selection){0}, kinds);
}

void profile_filter(struct profile *profile, const struct selection *selection) {
  if (!selection_restricts(selection))
    return;
  struct profile kept = {0};
  profile_select(&kept, profile, selection, ~0U);
  profile_free(profile);
  *profile = kept;
}
