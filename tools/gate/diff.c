#include "gate/diff.h"

#include "common/pattern.h"
#include "query/query.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct comparison {
  struct diff diff;
  const struct diff_options *options;
  struct noise noise;
  bool has_rare_records; /* some record may have been hit in only some of a side's runs */
};

const struct record *change_record(const struct change *change) {
  return change->pair.records[change->pair.records[AFTER] ? AFTER : BEFORE];
}

static int64_t whole_runs(const struct comparison *comparison, enum side side) {
  return comparison->diff.runs[side] ? comparison->diff.runs[side] : 1;
}

static void add_change(struct diff *diff, const struct change *change) {
  diff->changes = memory_reserve(diff->changes, &diff->capacity, diff->change_count + 1,
                                 sizeof(struct change *));
  diff->changes[diff->change_count++] =
      memcpy(pool_new(&diff->pool, sizeof *change), change, sizeof *change);
}

/* The numbers that are compared are a kind's totals, as those carry their spread. This finds the
 * first from `field` on, or NULL. A kind's very first is what --min-count goes by. */
static const struct record_field *next_total(const struct record_field *field) {
  while (field->key && field->type != TALLY_TYPE_TOTAL)
    field++;
  return field->key ? field : NULL;
}

static const char *label_of(const struct record_field *measure) {
  if (measure->id == TALLY_FIELD_count_number)
    return NULL;
  return measure->id == TALLY_FIELD_gauge_peaks ? "max" : measure->key;
}

static struct total total_on(const struct comparison *comparison, const struct pair *pair,
                             enum side side, const struct record_field *measure) {
  const struct record *record = pair->records[side];
  if (record && record->kind == KIND_GAUGE && comparison->diff.runs[side] == 0)
    return total_of(record->gauge->max, 0);
  return record ? *(const struct total *)field_place(record, measure) : (struct total){0};
}

static void compare_totals(struct comparison *comparison, const struct pair *pair,
                           const struct record_field *measure) {
  struct change change = {.pair = *pair, .field = label_of(measure), .gated = true};
  struct total totals[SIDES];
  for (int side = 0; side < SIDES; side++) {
    totals[side] = total_on(comparison, pair, side, measure);
    if (pair->records[side] && pair->records[side]->overflow &&
        (totals[side].value == INT64_MAX || totals[side].value == INT64_MIN))
      change.evidence = EVIDENCE_OVERFLOW;
  }
  int64_t before = whole_runs(comparison, BEFORE), after = whole_runs(comparison, AFTER);
  int128 growth = (int128)totals[AFTER].value * before - (int128)totals[BEFORE].value * after;
  change.amount = (double)growth / (double)before / (double)after;
  change.row = row_of(totals, comparison->diff.runs, measure->merge == TALLY_MERGE_RISING);
  comparison->diff.compared += totals[BEFORE].value || totals[AFTER].value;
  noise_observe(&comparison->noise, &change.row);
  if (growth || change.evidence == EVIDENCE_OVERFLOW)
    add_change(&comparison->diff, &change);
}

/* A dump keeps no spread for the sum of an event's values. So with several runs the sum is listed
 * but not gated, or its noise would pass for growth. */
static void compare_event_sums(struct comparison *comparison, const struct pair *pair) {
  struct change change = {.pair = *pair, .field = "sum"};
  change.gated = comparison->diff.runs[BEFORE] < 2 && comparison->diff.runs[AFTER] < 2;
  for (int side = 0; side < SIDES; side++) {
    const struct record *record = pair->records[side];
    double sum = record ? number_as_double(kind_field(KIND_EVENT, "sum")->read(NULL, record)) : 0;
    double runs = (double)whole_runs(comparison, side);
    change.row.sides[side] = (struct estimate){sum / runs, -1, runs};
    if (record && record->overflow)
      change.evidence = EVIDENCE_OVERFLOW;
  }
  double before = change.row.sides[BEFORE].mean, after = change.row.sides[AFTER].mean;
  change.amount = after - before;
  comparison->diff.compared += before != 0 || after != 0;
  if (before != after && !isnan(change.amount))
    add_change(&comparison->diff, &change);
}

static bool is_frequent(const struct comparison *comparison, const struct pair *pair,
                        const struct record_field *measure) {
  for (int side = 0; side < SIDES; side++) {
    int128 value = total_on(comparison, pair, side, measure).value;
    if ((value < 0 ? -value : value) >=
        (int128)comparison->options->min_count * whole_runs(comparison, side))
      return true;
  }
  return false;
}

/* A timer without children would have the same row twice. */
static bool repeats_total(const struct pair *pair, const struct record_field *measure) {
  if (measure->id != TALLY_FIELD_timer_self_ns)
    return false;
  for (int side = 0; side < SIDES; side++) {
    const struct record *record = pair->records[side];
    if (record && record->timer->self_ns.value != record->timer->total_ns.value)
      return false;
  }
  return true;
}

static void compare_pair(struct comparison *comparison, const struct pair *pair) {
  const struct record *record = pair->records[pair->records[AFTER] ? AFTER : BEFORE];
  const struct tally_pattern *match = comparison->options->match;
  if (match && !tally_pattern_matches_record(match, record->name))
    return;
  comparison->diff.selected++;
  const struct record_field *first = next_total(record_fields[record->kind]);
  for (int side = 0; side < SIDES; side++)
    if (pair->records[side] && pair->records[side]->number.value)
      comparison->has_rare_records |=
          !in_every_run(&pair->records[side]->number, comparison->diff.runs[side]);
  if (!first || !is_frequent(comparison, pair, first))
    return;
  for (const struct record_field *measure = first; measure; measure = next_total(measure + 1))
    if (!repeats_total(pair, measure))
      compare_totals(comparison, pair, measure);
  if (record->kind == KIND_EVENT)
    compare_event_sums(comparison, pair);
}

/* A record that every old run had, and no new run has, points to lost instrumentation. But some
 * records, such as the keys of `by`, exist only once they are hit. If any record is rare,
 * the hits must also be too many to have all fallen in the old runs by chance. */
static bool has_vanished(const struct comparison *comparison, const struct change *change) {
  const struct record *record = change->pair.records[BEFORE];
  if (change->pair.records[AFTER])
    return false;
  struct total total =
      total_on(comparison, &change->pair, BEFORE, next_total(record_fields[record->kind]));
  if (!in_every_run(&total, comparison->diff.runs[BEFORE]))
    return false;
  const struct estimate *sides = change->row.sides;
  double old_share = sides[BEFORE].runs / (sides[BEFORE].runs + sides[AFTER].runs);
  return !comparison->has_rare_records ||
         noise_rules_out(&comparison->noise, pow(old_share, fabs((double)total.value)));
}

static enum evidence weigh_evidence(const struct comparison *comparison,
                                    const struct change *change) {
  if (change->evidence == EVIDENCE_OVERFLOW)
    return EVIDENCE_OVERFLOW;
  if (change->row.sides[BEFORE].deviation < 0 && change->row.sides[AFTER].deviation < 0)
    return EVIDENCE_NO_SPREAD;
  if (has_vanished(comparison, change) || !noise_explains(&comparison->noise, &change->row))
    return EVIDENCE_CLEAR;
  return EVIDENCE_NOISY;
}

static void judge(struct comparison *comparison, struct change *change) {
  const struct diff_options *options = comparison->options;
  change->evidence = weigh_evidence(comparison, change);
  if (!options->gate || !change->gated)
    return;
  /* Growth of exactly the threshold passes, whichever way its decimals were rounded. */
  double allowed = options->threshold * fabs(change->row.sides[BEFORE].mean) * (1 + 1e-12);
  change->past_threshold = change->amount > allowed || !change->pair.records[AFTER] ||
                           change->evidence == EVIDENCE_OVERFLOW;
  change->fails = change->past_threshold && change->evidence != EVIDENCE_NOISY;
  comparison->diff.failures += change->fails;
}

/* Holds all that decides the order, so that sorting stays within one array. */
struct ranked_change {
  double size;
  uint32_t group, position;
  struct change *change;
};

static int compare_changes(const void *left, const void *right) {
  const struct ranked_change *a = left, *b = right;
  if (a->group != b->group)
    return a->group < b->group ? -1 : 1;
  if (a->size != b->size)
    return a->size < b->size ? 1 : -1;
  return a->position < b->position ? -1 : 1;
}

static void sort_changes(struct diff *diff) {
  struct ranked_change *ranked = memory_new(diff->change_count, sizeof *ranked);
  for (uint32_t i = 0; i < diff->change_count; i++) {
    struct change *change = diff->changes[i];
    uint32_t group =
        4U * change->row.is_time + !change->fails + (change->evidence == EVIDENCE_NOISY);
    ranked[i] = (struct ranked_change){fabs(change->amount), group, i, change};
  }
  qsort(ranked, diff->change_count, sizeof *ranked, compare_changes);
  for (size_t i = 0; i < diff->change_count; i++)
    diff->changes[i] = ranked[i].change;
  free(ranked);
}

struct diff diff_profiles(const struct profile *before, const struct profile *after,
                          const struct diff_options *options) {
  struct comparison comparison = {.diff.runs = {before->runs, after->runs}, .options = options};
  size_t count = 0;
  struct pair *pairs = pair_records((const struct profile *[]){before, after}, &count);
  for (size_t i = 0; i < count; i++)
    compare_pair(&comparison, &pairs[i]);
  free(pairs);
  for (size_t i = 0; i < comparison.diff.change_count; i++)
    judge(&comparison, comparison.diff.changes[i]);
  sort_changes(&comparison.diff);
  return comparison.diff;
}

void diff_free(struct diff *diff) {
  free(diff->changes);
  pool_free(&diff->pool);
}
