/* An arena's cells at one moment, combined over their shards. */
#ifndef TALLY_IMAGE_TOTALS_H
#define TALLY_IMAGE_TOTALS_H

#include "common/wide.h"
#include "image/image.h"
#include "os/pool.h"

/* How the threads' cells combine into a total, and how tally_reset takes effect on it. A reset
 * saves the totals as a baseline, which readers then subtract. */
enum tally_rule {
  TALLY_RULE_ADD,
  TALLY_RULE_WIDE,    /* a sum: with the next word, the total is a number of 128 bits */
  TALLY_RULE_SECOND,  /* the second word of a sum, a timer or a switch, read with the first */
  TALLY_RULE_EXTREME, /* the greatest; a reset clears the cells */
  TALLY_RULE_REAL,    /* a double in one shard; a reset clears the cell */
  TALLY_RULE_TICKS,   /* TALLY_TIMER_TICKS; the total is plain ticks */
  TALLY_RULE_SWITCH,  /* the total is the time on, and the next word says whether it is on */
  TALLY_RULE_LEVEL,   /* TALLY_GAUGE_CHANGE, which a reset leaves alone */
  TALLY_RULE_STATE,   /* a single cell, which a reset does not change */
};

struct tally_totals {
  uint64_t *words;
  uint8_t *rules;
  size_t count;
  const struct tally_record_block **records; /* by id; NULL where there is none */
  size_t id_count;
  size_t name_count; /* no fewer than the names in the image */
  uint64_t open_timers;
};

/* Returns false if memory runs out. */
bool tally_totals_gather(struct tally_totals *totals, const struct tally_image *image,
                         struct tally_pool *pool);

/* Leaves what came after `baseline`, which may be NULL. */
void tally_totals_subtract(struct tally_totals *totals, const struct tally_baseline *baseline);

/* Zeroes the cells that a reset cannot subtract, in the process's own arena. */
void tally_totals_clear_cells(const struct tally_totals *totals, const struct tally_image *image);

/* Fills one rule for each of the module's cells, given zeros. */
void tally_totals_module_rules(const struct tally_table *table, uint8_t *rules);

/* The same for the cells of a record block. */
void tally_image_record_rules(enum tally_block_kind kind, uint8_t *rules);

static inline struct tally_wide tally_totals_wide(const uint64_t *words) {
  return (struct tally_wide){words[0], words[1]};
}

/* A count that a race with a reset has left negative reads as 0. */
static inline uint64_t tally_count_of(uint64_t word) { return (int64_t)word > 0 ? word : 0; }

union tally_real {
  uint64_t bits;
  double value;
};

static inline double tally_real_of(uint64_t bits) { return (union tally_real){.bits = bits}.value; }
static inline uint64_t tally_bits_of(double real) { return (union tally_real){.value = real}.bits; }

#endif
