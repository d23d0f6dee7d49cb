#include "image/totals.h"

#include "common/atomics.h"
#include "image/switches.h"

static void add_wide(uint64_t *words, uint64_t low, uint64_t high) {
  words[1] += high + __builtin_add_overflow(words[0], low, &words[0]);
}

/* A timer's own time in ticks, from its cell TALLY_TIMER_TICKS, which holds twice that time. While
 * the timer runs the cell is odd and has twice the starting time subtracted, so adding twice `now`
 * gives the time so far. The arithmetic wraps at 64 bits, as the clock does. */
static uint64_t timer_ticks(struct tally_totals *totals, const uint64_t *cells, uint64_t now) {
  uint64_t word = TALLY_ACQUIRE(cells[0]);
  if (word % 2 == 0)
    return word / 2;
  uint64_t since = TALLY_LOAD(cells[TALLY_TIMER_SINCE - TALLY_TIMER_TICKS]);
  totals->open_timers++;
  return (word + 2 * (now > since ? now : since)) / 2;
}

static void add_switch(uint64_t *words, const uint64_t *cells, uint64_t now_ns) {
  uint64_t state = TALLY_ACQUIRE(cells[TALLY_SWITCH_STATE]);
  words[0] += (state % 2 ? tally_switch_closed(cells, state, now_ns) : state) / 2;
  words[1] |= state % 2;
}

static void add_shard(struct tally_totals *totals, const struct tally_image *image,
                      const struct tally_shard_block *shard) {
  const uint64_t *cells = tally_image_cells(image, shard->cells, shard->count);
  uint64_t *words = totals->words + shard->first_total;
  const uint8_t *rules = totals->rules + shard->first_total;
  for (uint32_t i = 0; i < shard->count; i++) {
    uint64_t cell = TALLY_LOAD(cells[i]);
    bool has_second = i + 1 < shard->count;
    if (rules[i] == TALLY_RULE_WIDE && has_second)
      add_wide(words + i, cell, TALLY_LOAD(cells[i + 1]) - (cell >> 63));
    else if (rules[i] == TALLY_RULE_TICKS && has_second)
      words[i] += timer_ticks(totals, cells + i, image->now_ticks);
    else if (rules[i] == TALLY_RULE_SWITCH && has_second)
      add_switch(words + i, cells + i, image->now_ns);
    else if (rules[i] == TALLY_RULE_EXTREME)
      words[i] = cell > words[i] ? cell : words[i];
    else if (rules[i] != TALLY_RULE_SECOND && cell)
      words[i] += cell;
  }
}

static void measure(struct tally_totals *totals, const struct tally_image *image) {
  struct tally_cursor cursor = {0, 0};
  for (const struct tally_block *block; (block = tally_image_next(image, &cursor));) {
    if (block->kind == TALLY_BLOCK_MODULE) {
      const struct tally_module_block *module = (const void *)block;
      const struct tally_table *table = tally_image_table(module);
      totals->count = module->first_total + table->cell_count;
      totals->name_count += (size_t)table->probes.count + table->rules.count;
    } else if (block->kind >= TALLY_BLOCK_LABEL) {
      const struct tally_record_block *record = (const void *)block;
      totals->count = record->first_total + tally_image_record_cells(block->kind, record->number);
      totals->id_count = (size_t)record->id + 1;
      totals->name_count += record->label != 0;
    }
  }
}

bool tally_totals_gather(struct tally_totals *totals, const struct tally_image *image,
                         struct tally_pool *pool) {
  *totals = (struct tally_totals){.id_count = 1};
  measure(totals, image);
  totals->words = tally_pool_take(pool, totals->count * sizeof *totals->words);
  totals->rules = tally_pool_take(pool, totals->count);
  totals->records = tally_pool_take(pool, totals->id_count * sizeof(void *));
  if (!totals->words || !totals->rules || !totals->records)
    return false;
  struct tally_cursor cursor = {0, 0};
  for (const struct tally_block *block; (block = tally_image_next(image, &cursor));) {
    if (block->kind == TALLY_BLOCK_MODULE) {
      const struct tally_module_block *module = (const void *)block;
      tally_totals_module_rules(tally_image_table(module), totals->rules + module->first_total);
    } else if (block->kind == TALLY_BLOCK_SHARD) {
      add_shard(totals, image, (const void *)block);
    } else if (block->kind >= TALLY_BLOCK_LABEL) {
      const struct tally_record_block *record = (const void *)block;
      totals->records[record->id] = record;
      tally_image_record_rules(block->kind, totals->rules + record->first_total);
      if (block->kind == TALLY_BLOCK_COUNTED_LABEL)
        add_shard(totals, image,
                  &(struct tally_shard_block){*block, record->first_total, TALLY_SUM_CELLS,
                                              record->owner});
    }
  }
  return true;
}

void tally_totals_subtract(struct tally_totals *totals, const struct tally_baseline *baseline) {
  size_t count = !baseline ? 0 : baseline->count < totals->count ? baseline->count : totals->count;
  for (size_t i = 0; i < count; i++) {
    uint64_t *word = &totals->words[i], before = baseline->words[i];
    switch ((enum tally_rule)totals->rules[i]) {
    case TALLY_RULE_LEVEL:
      word[TALLY_GAUGE_INHERITED - TALLY_GAUGE_CHANGE] += before;
      *word -= before;
      break;
    case TALLY_RULE_ADD:
    case TALLY_RULE_TICKS:
    case TALLY_RULE_SWITCH:
      *word -= before;
      break;
    case TALLY_RULE_WIDE:
      if (i + 1 < count)
        add_wide(word, -before, -baseline->words[i + 1] - (before != 0));
      break;
    case TALLY_RULE_REAL:
      *word = *word == before ? 0 : tally_bits_of(tally_real_of(*word) - tally_real_of(before));
      break;
    case TALLY_RULE_SECOND:
    case TALLY_RULE_EXTREME:
    case TALLY_RULE_STATE:
      break;
    }
  }
}

void tally_totals_clear_cells(const struct tally_totals *totals, const struct tally_image *image) {
  struct tally_cursor cursor = {0, 0};
  for (const struct tally_block *block; (block = tally_image_next(image, &cursor));) {
    if (block->kind != TALLY_BLOCK_SHARD)
      continue;
    const struct tally_shard_block *shard = (const void *)block;
    uint64_t *cells = tally_image_cells(image, shard->cells, shard->count);
    const uint8_t *rules = totals->rules + shard->first_total;
    for (uint32_t i = 0; i < shard->count; i++)
      if ((rules[i] == TALLY_RULE_EXTREME || rules[i] == TALLY_RULE_REAL) && TALLY_LOAD(cells[i]))
        TALLY_STORE(cells[i], 0);
  }
}
