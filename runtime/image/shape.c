/* What each kind of block and probe is made of: how many cells, and how those combine. */
#include "common/buckets.h"
#include "image/totals.h"

struct tally_block_shape tally_image_shape(enum tally_block_kind kind) {
  typedef struct tally_block_shape shape;
  switch (kind) {
  case TALLY_BLOCK_COUNT:
    return (shape){KIND_COUNT, kind, TALLY_SUM_CELLS, true};
  case TALLY_BLOCK_COUNTED_LABEL:
    return (shape){TALLY_NO_KIND, kind, TALLY_SUM_CELLS, false};
  case TALLY_BLOCK_COUNT_SITES:
    return (shape){KIND_COUNT, kind, 0, true};
  case TALLY_BLOCK_HIST:
    return (shape){KIND_HIST, kind, TALLY_HIST_BUCKETS, true};
  case TALLY_BLOCK_PULSE:
    return (shape){KIND_HIST, TALLY_BLOCK_GROUP, TALLY_HIST_BUCKETS, true};
  case TALLY_BLOCK_HIST_SITES:
    return (shape){KIND_HIST, kind, 0, true};
  case TALLY_BLOCK_GAUGE:
    return (shape){KIND_GAUGE, TALLY_BLOCK_GROUP, TALLY_GAUGE_CELLS, true};
  case TALLY_BLOCK_TIMER:
    return (shape){KIND_TIMER, kind, TALLY_TIMER_CELLS, true};
  case TALLY_BLOCK_EVENT:
    return (shape){KIND_EVENT, TALLY_BLOCK_CONTEXT, TALLY_EVENT_CELLS, true};
  case TALLY_BLOCK_CONTEXT:
    return (shape){TALLY_NO_KIND, kind, 0, true};
  case TALLY_BLOCK_GROUP:
    return (shape){TALLY_NO_KIND, kind, 1, false};
  case TALLY_BLOCK_NOTES:
    return (shape){TALLY_NO_KIND, kind, TALLY_FIRST_NOTES, false};
  case TALLY_BLOCK_LABEL:
  case TALLY_BLOCK_REQUESTS:
  case TALLY_BLOCK_MODULE:
  case TALLY_BLOCK_SHARD:
  case TALLY_BLOCK_PRE_EXEC:
  case TALLY_BLOCK_KINDS:
    break;
  }
  return (shape){TALLY_NO_KIND, kind, 0, false};
}

uint32_t tally_image_record_cells(uint32_t kind, uint64_t number) {
  struct tally_block_shape shape = tally_image_shape(kind);
  if (kind == TALLY_BLOCK_NOTES)
    return shape.cells + (uint32_t)number;
  bool has_buckets = shape.feeds == KIND_HIST && shape.cells > 0;
  return shape.cells + (has_buckets ? tally_bucket_count((uint32_t)number) : 0);
}

uint32_t tally_image_probe_cells(const struct tally_table *table, const struct tally_probe *probe) {
  if (probe->key != TALLY_KEY_NONE || probe->slot == TALLY_NO_SLOT)
    return probe->slot != TALLY_NO_SLOT;
  if (probe->op == TALLY_OP_HIST)
    return tally_image_record_cells(TALLY_BLOCK_HIST, tally_probe_split(table, probe));
  if (probe->op == TALLY_OP_SWITCH)
    return TALLY_SWITCH_CELLS;
  return probe->op == TALLY_OP_SUM ? TALLY_SUM_CELLS : probe->op == TALLY_OP_COUNT;
}

static void mark_sum(uint8_t *rules) {
  rules[TALLY_SUM_LOW] = TALLY_RULE_WIDE;
  rules[TALLY_SUM_CARRY] = TALLY_RULE_SECOND;
}

static void mark_hist(uint8_t *rules) {
  mark_sum(rules);
  rules[TALLY_HIST_MIN] = rules[TALLY_HIST_MAX] = TALLY_RULE_EXTREME;
}

static void mark_switch(const struct tally_table *table, const struct tally_probe *probe,
                        uint8_t *rules) {
  const struct tally_term *terms = tally_table_array(table, table->terms);
  for (uint32_t i = 0; i < probe->flag_terms.count; i++)
    rules[terms[probe->flag_terms.first + i].to] = TALLY_RULE_STATE;
  rules += probe->slot;
  rules[TALLY_SWITCH_STATE] = TALLY_RULE_SWITCH;
  rules[TALLY_SWITCH_SINCE] = TALLY_RULE_SECOND;
}

void tally_totals_module_rules(const struct tally_table *table, uint8_t *rules) {
  const struct tally_probe *probes = tally_table_array(table, table->probes);
  for (const struct tally_probe *probe = probes; probe < probes + table->probes.count; probe++) {
    if (tally_image_probe_cells(table, probe) == 0)
      continue;
    if (probe->key != TALLY_KEY_NONE)
      rules[probe->slot] = TALLY_RULE_STATE;
    else if (probe->op == TALLY_OP_HIST)
      mark_hist(rules + probe->slot);
    else if (probe->op == TALLY_OP_SWITCH)
      mark_switch(table, probe, rules);
    else if (probe->op != TALLY_OP_COUNT)
      mark_sum(rules + probe->slot);
  }
}

void tally_image_record_rules(enum tally_block_kind kind, uint8_t *rules) {
  switch (kind) {
  case TALLY_BLOCK_COUNT:
  case TALLY_BLOCK_COUNTED_LABEL:
    mark_sum(rules);
    break;
  case TALLY_BLOCK_HIST:
  case TALLY_BLOCK_PULSE:
    mark_hist(rules);
    break;
  case TALLY_BLOCK_GAUGE:
    rules[TALLY_GAUGE_CHANGE] = TALLY_RULE_LEVEL;
    for (int cell = TALLY_GAUGE_INHERITED; cell <= TALLY_GAUGE_CAPACITY; cell++)
      rules[cell] = TALLY_RULE_STATE;
    mark_sum(rules + TALLY_GAUGE_LEVEL_SUM);
    break;
  case TALLY_BLOCK_EVENT:
    mark_sum(rules + TALLY_EVENT_SUM);
    rules[TALLY_EVENT_REAL_SUM] = TALLY_RULE_REAL;
    for (int cell = TALLY_EVENT_MIN; cell <= TALLY_EVENT_REAL_MAX; cell++)
      rules[cell] = TALLY_RULE_EXTREME;
    break;
  case TALLY_BLOCK_TIMER:
    rules[TALLY_TIMER_TICKS] = TALLY_RULE_TICKS;
    rules[TALLY_TIMER_SINCE] = TALLY_RULE_SECOND;
    break;
  case TALLY_BLOCK_MODULE: /* the rest have no cells, or only cells that add */
  case TALLY_BLOCK_SHARD:
  case TALLY_BLOCK_PRE_EXEC:
  case TALLY_BLOCK_LABEL:
  case TALLY_BLOCK_NOTES:
  case TALLY_BLOCK_GROUP:
  case TALLY_BLOCK_CONTEXT:
  case TALLY_BLOCK_COUNT_SITES:
  case TALLY_BLOCK_HIST_SITES:
  case TALLY_BLOCK_REQUESTS:
  case TALLY_BLOCK_KINDS:
    break;
  }
}
