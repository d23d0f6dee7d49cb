/* Items are matched in steps, from the strongest evidence to the weakest. A step gives each item
 * that is still single a key, made of what the step asks to be equal. If as many old items have a
 * key as new ones, they are paired in order. Otherwise nothing is guessed. */
#include "gate/matching.h"

#include "common/bytes.h"
#include "support/hash.h"

#include <stdlib.h>
#include <string.h>

enum criterion {
  /* What must be equal, and known. */
  NAME = 1 << 0,
  UNPARAMETRIC_NAME = 1 << 1,
  BARE_NAME = 1 << 2,
  RESOLVED_NAME = 1 << 3, /* with the lambdas in it followed */
  GROUP = 1 << 4,
  SCOPE = 1 << 5, /* the file, if it is local */
  SOURCE_FILE = 1 << 6,
  CODE = 1 << 7,
  CONDITION = 1 << 8,
  BODY = 1 << 9,
  COUNTS = 1 << 10,
  PLACE = 1 << 11, /* the nearest item before it in its group that has a partner */
  /* Which items take part. */
  NO_LAMBDA = 1 << 12,
  HIT = 1 << 13,
  KEY = 1 << 14,
  /* Which of them are paired. */
  SOLE = 1 << 15,      /* one on each side */
  UNIQUE = 1 << 16,    /* and no other has the key, though it has a partner */
  MANY = 1 << 17,      /* so many that halves of their hashes may be equal by chance */
  UNREFUTED = 1 << 18, /* a side has no fingerprint */
  UNCERTAIN = 1 << 19,
};

enum { LEAST_OF_MANY = 5, HALF_MASK = (1 << TALLY_SITE_HASH_BITS) - 1 };

/* Each list of steps ends in 0. */
static const unsigned same_name_steps[] = {NO_LAMBDA | NAME | SCOPE, NO_LAMBDA | NAME | SOLE, 0};

/* For a group whose members are told apart by numbers: a function's loops, say, or its lambdas.
 * Keys come and go with the input, so their places say nothing. */
static const unsigned renumbering_steps[] = {KEY | NAME | UNCERTAIN,
                                             GROUP | CODE,
                                             GROUP | PLACE | MANY | UNCERTAIN,
                                             GROUP | PLACE | BODY | UNCERTAIN,
                                             GROUP | PLACE | CONDITION | UNCERTAIN,
                                             GROUP | PLACE | UNCERTAIN,
                                             GROUP | CODE | COUNTS | UNCERTAIN,
                                             GROUP | PLACE | COUNTS | UNCERTAIN,
                                             GROUP | PLACE | UNCERTAIN,
                                             GROUP | PLACE | HIT | UNCERTAIN,
                                             0};

/* Here a group is a file. */
static const unsigned renaming_steps[] = {UNPARAMETRIC_NAME | CODE | SOLE,
                                          UNPARAMETRIC_NAME | NO_LAMBDA | SOLE,
                                          BARE_NAME | NO_LAMBDA | COUNTS | SOLE,
                                          CODE | SOURCE_FILE | SOLE | UNIQUE,
                                          CODE | COUNTS | SOLE,
                                          BARE_NAME | COUNTS | UNCERTAIN,
                                          BARE_NAME | SOLE | UNCERTAIN,
                                          CODE | GROUP | PLACE | SOLE | UNCERTAIN,
                                          CODE | SOLE | UNIQUE | UNCERTAIN,
                                          GROUP | COUNTS | SOLE | UNCERTAIN,
                                          GROUP | SOURCE_FILE | PLACE | NO_LAMBDA | SOLE |
                                              UNREFUTED | UNCERTAIN,
                                          0};

struct items {
  struct item **list;
  size_t count;
};

static bool mentions_lambda(const struct item *item) {
  return item->spelling.lambda || item->spelling.takes_lambda;
}

static bool takes_part(const struct item *item, unsigned step) {
  return (!item->partner || step & UNIQUE) && !(step & NO_LAMBDA && mentions_lambda(item)) &&
         !(step & HIT && !item->counts) && !(step & KEY && !item->is_key);
}

/* False if the item lacks something that the step compares. */
static bool key_of(const struct item *item, unsigned step, uint64_t *key) {
  uint32_t site = item->holder ? item->hash : 0;
  /* In the order of enum criterion. */
  const uint64_t features[] = {item->spelling.whole,
                               item->spelling.unparametric,
                               item->spelling.bare,
                               item->resolved,
                               item->group,
                               item->local ? item->file : 1,
                               item->file,
                               item->hash,
                               site >> TALLY_SITE_HASH_BITS & HALF_MASK,
                               site & HALF_MASK,
                               item->counts,
                               (uintptr_t)item->anchor + 1};
  *key = item->is_own_name;
  for (size_t i = 0; i < sizeof features / sizeof *features; i++) {
    if (step >> i & 1 && !features[i])
      return false;
    *key = tally_bytes_mix(*key, step >> i & 1 ? features[i] : 0);
  }
  return true;
}

static int compare_in_groups(const void *left, const void *right) {
  const struct item *a = *(struct item *const *)left, *b = *(struct item *const *)right;
  if (a->group != b->group)
    return a->group < b->group ? -1 : 1;
  if (a->side != b->side)
    return (int)a->side - (int)b->side;
  if (a->number != b->number)
    return a->number < b->number ? -1 : 1;
  int order = strverscmp(a->name, b->name);
  return order ? order : (a->file > b->file) - (a->file < b->file);
}

static void sort_in_groups(struct items items) {
  qsort(items.list, items.count, sizeof(struct item *), compare_in_groups);
}

/* An anchor is a new item, so that both sides can have the same. */
static void find_anchors(struct items items) {
  for (size_t i = 0; i < items.count; i++) {
    struct item *item = items.list[i];
    const struct item *last = i ? items.list[i - 1] : NULL;
    if (!last || last->group != item->group || last->side != item->side)
      item->anchor = NULL;
    else if (!last->partner)
      item->anchor = last->anchor;
    else
      item->anchor = last->side == AFTER ? last : last->partner;
  }
}

struct candidate {
  uint64_t key;
  size_t position;
  struct item *item;
};

static int compare_candidates(const void *left, const void *right) {
  const struct candidate *a = left, *b = right;
  if (a->key != b->key)
    return a->key < b->key ? -1 : 1;
  if (a->item->side != b->item->side)
    return (int)a->item->side - (int)b->item->side;
  return a->position < b->position ? -1 : 1;
}

/* A loop that was put around an old one takes its number and may have its condition, but it runs
 * less often. Pairing the two would show a fall. */
static bool may_be_wrapped(const struct item *old, const struct item *new) {
  return old->holder && old->hash && new->hash & ~old->hash & TALLY_SITE_HOLDS_LOOP &&
         old->counts != new->counts;
}

static void pair_in_order(const struct candidate *olds, size_t count, unsigned step) {
  if ((step & SOLE && count > 1) || (step & MANY && count < LEAST_OF_MANY))
    return;
  for (size_t i = 0; i < count; i++) {
    struct item *old = olds[i].item, *new = olds[count + i].item;
    if (old->partner || new->partner || may_be_wrapped(old, new) ||
        (step & UNREFUTED && old->hash && new->hash))
      continue;
    old->partner = new;
    new->partner = old;
    old->uncertain = step & UNCERTAIN;
  }
}

static void take_steps(struct items items, const unsigned *steps) {
  struct candidate *candidates = memory_new(items.count, sizeof *candidates);
  for (const unsigned *step = steps; *step; step++) {
    if (*step & PLACE)
      find_anchors(items);
    size_t count = 0;
    for (size_t i = 0; i < items.count; i++) {
      candidates[count] = (struct candidate){.position = i, .item = items.list[i]};
      count +=
          takes_part(items.list[i], *step) && key_of(items.list[i], *step, &candidates[count].key);
    }
    qsort(candidates, count, sizeof *candidates, compare_candidates);
    for (size_t start = 0, end = 0; start < count; start = end) {
      size_t olds = 0;
      for (; end < count && candidates[end].key == candidates[start].key; end++)
        olds += candidates[end].item->side == BEFORE;
      if (2 * olds == end - start)
        pair_in_order(candidates + start, olds, *step);
    }
  }
  free(candidates);
}

/* In a group whose every member kept its number, the code was merely edited. */
static void review_groups(struct items items) {
  for (size_t start = 0, end = 0; start < items.count; start = end) {
    bool intact = true;
    for (; end < items.count && items.list[end]->group == items.list[start]->group; end++)
      intact &= item_keeps_name(items.list[end]);
    bool has_rivals = items.list[start]->group && items.list[end - 1]->side == AFTER;
    for (size_t i = start; i < end; i++) {
      items.list[i]->uncertain &= !intact;
      items.list[i]->displaced = has_rivals && !items.list[i]->partner;
    }
  }
}

static void follow_renumbering(struct items items) {
  sort_in_groups(items);
  take_steps(items, renumbering_steps);
  review_groups(items);
}

/* Moves to the front the items for which the test holds, and returns those. */
static struct items choose(struct items items, bool (*test)(const struct item *)) {
  size_t count = 0;
  for (size_t i = 0; i < items.count; i++) {
    struct item *item = items.list[i];
    if (test(item)) {
      items.list[i] = items.list[count];
      items.list[count++] = item;
    }
  }
  return (struct items){items.list, count};
}

static bool is_lambda(const struct item *item) {
  return item->spelling.lambda && !item->spelling.takes_lambda;
}

static bool takes_unknown_lambda(const struct item *item) {
  return item->spelling.takes_lambda && !item->resolved;
}

/* What one side's lambda is called in the new program. */
struct lambda {
  uint64_t own, identity;
  UT_hash_handle hh;
};

static uint64_t identify_lambda(void *table, uint64_t own) {
  struct lambda *lambdas = table, *known = NULL;
  HASH_FIND(hh, lambdas, &own, sizeof own, known);
  return known ? known->identity : 0;
}

/* The instantiations of a template for different lambdas all have the same code, so they follow
 * their lambdas. */
static void resolve_lambdas(struct items items, enum side side) {
  struct pool pool = {0};
  struct lambda *table = NULL;
  for (size_t i = 0; i < items.count; i++) {
    const struct item *item = items.list[i];
    if (item->side != side || !is_lambda(item) || identify_lambda(table, item->spelling.lambda))
      continue;
    struct lambda *lambda = pool_new(&pool, sizeof *lambda);
    lambda->own = lambda->identity = item->spelling.lambda;
    if (side == BEFORE)
      lambda->identity = item->partner ? item->partner->spelling.lambda : ~lambda->own;
    HASH_ADD(hh, table, own, sizeof lambda->own, lambda);
  }
  for (size_t i = 0; i < items.count; i++) {
    struct item *item = items.list[i];
    if (item->side == side && item->spelling.takes_lambda)
      item->resolved = spelling_with_lambdas(item->name, identify_lambda, table);
  }
  HASH_CLEAR(hh, table);
  pool_free(&pool);
}

void match_functions(struct item **list, size_t count) {
  struct items items = {list, count};
  for (size_t i = 0; i < count; i++)
    list[i]->group = list[i]->spelling.unnumbered;
  take_steps(items, same_name_steps);
  follow_renumbering(choose(items, is_lambda));
  for (int side = 0; side < SIDES; side++)
    resolve_lambdas(items, side);
  take_steps(items, (const unsigned[]){RESOLVED_NAME | SCOPE, RESOLVED_NAME | SOLE, 0});
  follow_renumbering(choose(items, takes_unknown_lambda));

  for (size_t i = 0; i < count; i++) {
    list[i]->displaced |= list[i]->resolved != 0;
    list[i]->number = list[i]->line;
    /* Functions whose file is unknown form a group too. Among own names, those are often data. */
    list[i]->group = list[i]->file ? list[i]->file : !list[i]->is_own_name;
  }
  sort_in_groups(items);
  take_steps(items, renaming_steps);
}

void match_sites(struct item **list, size_t count) {
  for (size_t i = 0; i < count; i++) {
    const struct item *holder = list[i]->side == AFTER ? list[i]->holder : list[i]->holder->partner;
    list[i]->group = tally_bytes_mix(list[i]->series + 1, (uintptr_t)holder);
  }
  follow_renumbering((struct items){list, count});
}
