#include "show/outline.h"

#include <stdlib.h>

enum { UNRANKED = UINT8_MAX, LISTS = MAX_QUESTIONS + FIRST_LIST + OTHER_LISTS };

/* Item 0 is the parent of the top items, and is never shown. */
uint32_t outline_add(struct outline *outline, struct item item) {
  outline->items =
      memory_reserve(outline->items, &outline->capacity, outline->count + 2, sizeof item);
  item.size = 1;
  item.rank = item.first = item.second = UNRANKED;
  if (outline->count == 0)
    outline->items[outline->count++] =
        (struct item){.size = 1, .first = UNRANKED, .second = UNRANKED, .eligible = true};
  outline->items[outline->count] = item;
  return (uint32_t)outline->count++;
}

/* Spreads `wanted` and sizes upwards. */
static void gather(struct outline *outline) {
  for (size_t i = outline->count - 1; i > 0; i--) {
    struct item *item = &outline->items[i], *parent = &outline->items[item->parent];
    parent->size += item->size;
    parent->wanted |= item->wanted;
    item->eligible = item->wanted;
    outline->wanted_rows += item->wanted && item->row != ROW_NEVER;
    if (item->wanted && item->is_ratio)
      parent->row = ROW_ALWAYS;
    if (item->parent == OUTLINE_TOP)
      parent->weight += item->weight;
  }
}

/* Rules out what is less than `least` of the whole that it is part of. */
static void apply_minimum(struct outline *outline, double least) {
  double *shares = memory_new(outline->count, sizeof *shares);
  shares[0] = 1;
  for (size_t i = 1; i < outline->count; i++) {
    struct item *item = &outline->items[i];
    const struct item *parent = &outline->items[item->parent];
    double part = item->weight < parent->weight ? item->weight / parent->weight : item->weight > 0;
    bool is_whole =
        item->is_ratio || (item->parent == OUTLINE_TOP && outline->mixed_units && item->size > 1);
    shares[i] = is_whole ? 1 : shares[item->parent] * part;
    /* Allows for rounding, so that a share of exactly the minimum stays. */
    item->eligible &= parent->eligible && shares[i] * (1 + 1e-12) >= least;
  }
  free(shares);
}

struct ranked {
  double key;
  uint32_t item;
};

static int compare_ranked(const void *left, const void *right) {
  const struct ranked *a = left, *b = right;
  if (a->key != b->key)
    return a->key < b->key ? 1 : -1;
  return a->item < b->item ? -1 : 1;
}

/* The largest `limit` of what it is offered. It holds up to twice as many, and is cut back whenever
 * it fills, so the time is linear in the items. */
struct list {
  struct ranked *best;
  size_t count, capacity;
  bool overflowed; /* then `bar` is what an item must exceed */
  double bar;
};

static void trim(struct list *list, size_t limit) {
  if (list->count)
    qsort(list->best, list->count, sizeof *list->best, compare_ranked);
  if (list->count <= limit)
    return;
  list->count = limit;
  list->overflowed = true;
  list->bar = list->best[limit - 1].key;
}

static void offer(struct list *list, size_t limit, struct ranked ranked) {
  if (list->overflowed && ranked.key <= list->bar)
    return;
  list->best = memory_reserve(list->best, &list->capacity, list->count + 1, sizeof ranked);
  list->best[list->count++] = ranked;
  if (list->count / 2 >= limit)
    trim(list, limit);
}

static uint8_t least(uint8_t a, uint8_t b) { return a < b ? a : b; }
static uint8_t greatest(uint8_t a, uint8_t b) { return a > b ? a : b; }

/* The rows that a list gets for each of the quota. A long one needs more to say anything. */
static size_t step_of(const struct outline *outline, const struct list *list) {
  enum { SHORT_LIST = 6 };
  return list->overflowed ? 4 : (size_t)1 + (list->count > SHORT_LIST) + outline->is_nested;
}

static void rank_lists(struct outline *outline) {
  size_t limit = 2 * (size_t)MAX_QUOTA;
  struct list lists[LISTS] = {0};
  for (uint32_t i = 1; i < outline->count; i++) {
    const struct item *item = &outline->items[i];
    if (!item->eligible)
      continue;
    struct ranked ranked = {item->weight, i};
    for (uint64_t questions = item->questions; questions; questions &= questions - 1)
      offer(&lists[__builtin_ctzll(questions)], limit, ranked);
    if (item->list != NO_LIST)
      offer(&lists[MAX_QUESTIONS + item->list], limit, ranked);
  }
  for (struct list *list = lists; list < lists + LISTS; list++) {
    trim(list, limit);
    size_t step = step_of(outline, list);
    for (size_t i = 0; i < list->count; i++) {
      struct item *item = &outline->items[list->best[i].item];
      item->rank = least(item->rank, (uint8_t)(1 + i / step));
    }
    free(list->best);
  }
}

/* Under --top there is one list, and all that it keeps have the first rank. */
static void rank_top(struct outline *outline, size_t top) {
  struct list list = {0};
  for (uint32_t i = 1; i < outline->count; i++)
    if (outline->items[i].eligible && outline->items[i].own >= 0)
      offer(&list, top, (struct ranked){outline->items[i].own, i});
  trim(&list, top);
  for (size_t i = 0; i < list.count; i++)
    outline->items[list.best[i].item].rank = 1;
  outline->exceeds_top = list.overflowed;
  free(list.best);
}

/* The least quota under which the item has a row. */
static unsigned row_rank(const struct item *item) {
  if (item->row == ROW_ALWAYS)
    return item->rank;
  return item->row == ROW_IF_FORK ? item->second : UNRANKED;
}

static void count_rows(struct outline *outline, const struct item *item) {
  for (unsigned quota = row_rank(item); item != outline->items && quota <= MAX_QUOTA; quota++)
    outline->rows[quota]++;
  bool has_own_rest = item->row == ROW_ALWAYS || item->is_ratio;
  for (unsigned quota = item->first; has_own_rest && quota < item->last && quota <= MAX_QUOTA;
       quota++)
    outline->rests[quota]++;
}

static void spread_ranks(struct outline *outline) {
  for (size_t i = outline->count - 1; i > 0; i--) {
    struct item *item = &outline->items[i], *parent = &outline->items[item->parent];
    if (!item->wanted)
      continue;
    item->rank = least(item->rank, item->first);
    parent->second = least(parent->second, greatest(parent->first, item->rank));
    parent->first = least(parent->first, item->rank);
    if (!item->is_ratio)
      parent->last = greatest(parent->last, item->row == ROW_ALWAYS ? item->rank : item->last);
    outline->whole_rows += item->eligible && item->row != ROW_NEVER;
    count_rows(outline, item);
  }
  count_rows(outline, outline->items);
}

void outline_rank(struct outline *outline, const struct report_options *options) {
  if (outline->count == 0)
    return;
  gather(outline);
  if (options->min_share > 0)
    apply_minimum(outline, options->min_share);
  if (!options->top)
    rank_lists(outline);
  else if (options->top != SIZE_MAX)
    rank_top(outline, options->top);
  spread_ranks(outline);
}

size_t outline_rows(const struct outline *outline, struct cut cut) {
  if (cut.quota == 0)
    return outline->whole_rows;
  return outline->rows[cut.quota] + (cut.no_rests ? 0 : outline->rests[cut.quota]);
}

struct walk {
  const struct item *items;
  struct cut cut;
  enum report_sort sort;
  const struct outline_visitor *visitor;
  void *state;
  bool exceeds_top;
  size_t rows;
};

static bool is_shown(const struct walk *walk, const struct item *item) {
  return walk->cut.quota ? item->rank <= walk->cut.quota : item->eligible;
}

static bool has_row(const struct walk *walk, const struct item *item) {
  return walk->cut.quota ? row_rank(item) <= walk->cut.quota : item->row != ROW_NEVER;
}

/* Do its children stand among its siblings, shown or not? */
static bool dissolves(const struct walk *walk, const struct item *item) {
  if (item->is_ratio || item->row == ROW_ALWAYS ||
      (item->row == ROW_IF_FORK && !is_shown(walk, item)))
    return false;
  return !has_row(walk, item);
}

struct siblings {
  struct list shown;
  struct outline_rest rest;
  const struct item *last_hidden;
};

static void collect(const struct walk *walk, uint32_t parent, struct siblings *siblings) {
  const struct item *items = walk->items;
  for (uint32_t i = parent + 1; i < parent + items[parent].size; i += items[i].size) {
    if (!items[i].wanted || items[i].is_ratio != siblings->rest.is_ratio)
      continue;
    if (dissolves(walk, &items[i])) {
      collect(walk, i, siblings);
    } else if (is_shown(walk, &items[i])) {
      offer(&siblings->shown, SIZE_MAX, (struct ranked){items[i].weight, i});
    } else {
      siblings->last_hidden = &items[i];
      siblings->rest.count++;
      siblings->rest.has_trees |= items[i].size > 1 || parent != OUTLINE_TOP;
      siblings->rest.sum += items[i].value;
    }
  }
}

/* A lone hidden item takes no more room than "(1 more)", unless a number of rows was asked for. */
static void visit_rest(struct walk *walk, const struct siblings *siblings, size_t depth) {
  if (siblings->rest.count == 1 && siblings->last_hidden->eligible && !walk->exceeds_top) {
    walk->visitor->row(walk->state, siblings->last_hidden, depth);
    walk->rows++;
  } else {
    walk->visitor->rest(walk->state, &siblings->rest, depth);
  }
}

static void visit_children(struct walk *walk, uint32_t parent, size_t depth, bool ratios) {
  struct siblings siblings = {
      .rest = {.parent = parent ? &walk->items[parent] : NULL, .is_ratio = ratios}};
  collect(walk, parent, &siblings);
  if (walk->sort != SORT_NAME)
    trim(&siblings.shown, SIZE_MAX);
  for (size_t i = 0; i < siblings.shown.count; i++) {
    uint32_t child = siblings.shown.best[i].item;
    bool row = has_row(walk, &walk->items[child]);
    if (row)
      walk->visitor->row(walk->state, &walk->items[child], depth);
    walk->rows += row;
    visit_children(walk, child, depth + row, false);
    visit_children(walk, child, depth + row, true);
  }
  /* A row whose children are all hidden is their sum already. */
  if (siblings.rest.count && !walk->cut.no_rests && (siblings.shown.count || !parent))
    visit_rest(walk, &siblings, depth);
  free(siblings.shown.best);
}

size_t outline_walk(const struct outline *outline, struct cut cut, enum report_sort sort,
                    const struct outline_visitor *visitor, void *state) {
  if (outline->count == 0)
    return 0;
  struct walk walk = {outline->items, cut, sort, visitor, state, outline->exceeds_top, 0};
  visit_children(&walk, OUTLINE_TOP, 0, false);
  return outline->wanted_rows - walk.rows;
}
