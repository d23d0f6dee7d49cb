/* Gathers what an arena holds into rows: one for each line of the dump that has a name, with all
 * the probes and blocks that feed that name. A counted label that shares its name with none of
 * those gets no row, and is written straight from its block. */
#ifndef TALLY_IMAGE_ROWS_H
#define TALLY_IMAGE_ROWS_H

#include "image/enumerators.h"
#include "image/totals.h"

/* Rules and switches are listed once too, so they get rows, which are of no kind of record. */
enum { TALLY_ROW_RULE = TALLY_NO_KIND, TALLY_ROW_SWITCH };

/* The totals of one of the blocks or probes that feed a row. A counter's are added up at once. */
struct tally_row_part {
  const struct tally_row_part *next;
  const uint64_t *words;
  uint64_t ticks;
  uint32_t split; /* of a histogram; the row's may be coarser */
};

struct tally_row {
  struct tally_wide value;   /* of a counter; for a rule, whether it matched */
  const char *name, *suffix; /* the name is the first `length` bytes of one, and then the other */
  const char *file;          /* NULL if unknown */
  const char *enumerator;    /* of a switch's case, or NULL */
  const struct tally_row_part *parts;
  uint64_t sites;
  uint64_t fingerprint; /* as a dump has it */
  uint64_t first_owner;
  uint32_t first_owner_sites;
  uint32_t length;
  uint32_t hash;
  uint32_t line;
  uint32_t after_id; /* the last record that came before its first mention */
  uint8_t kind;      /* enum kind, or one of the two above */
  uint8_t split;
  bool local;       /* `file` is part of the name */
  bool pulse;       /* the samples are ticks */
  bool split_clash; /* an earlier histogram of this name has a split that cannot merge */
  bool listed;      /* the rule is in a table that lists all the rules */
  bool nanoseconds;
  bool written;
};

struct tally_rows {
  struct tally_row *list; /* in the order of their first mention */
  size_t count;
  struct tally_row **of_record; /* by id */
  struct tally_enumerators enumerators;
  bool mixed_rules;
  bool has_derived;
  uint64_t atomic_updates;
};

/* Returns false if memory runs out. */
bool tally_rows_collect(struct tally_rows *rows, const struct tally_image *image,
                        const struct tally_totals *totals, struct tally_pool *pool);

#endif
