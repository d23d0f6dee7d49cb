#include "show/outline.h"

#include <math.h>
#include <stdlib.h>

/* Up to so many top items are all shown, however much their sizes differ. */
enum { FEW_ROOTS = 12 };

struct ranked {
  double key;
  uint32_t item;
  bool is_ratio;
};

/* Item 0 is the parent of the top items, and is never shown. */
uint32_t outline_add(struct outline *outline, struct item item) {
  outline->items =
      memory_reserve(outline->items, &outline->capacity, outline->count + 2, sizeof item);
  if (outline->count == 0)
    outline->items[outline->count++] = (struct item){.size = 1, .shown = true};
  item.size = 1;
  outline->items[outline->count] = item;
  return (uint32_t)outline->count++;
}

/* Spreads `wanted` and sizes upwards. Returns how many are wanted. */
static size_t gather(struct outline *outline) {
  size_t wanted = 0;
  for (size_t i = outline->count - 1; i > 0; i--) {
    const struct item *item = &outline->items[i];
    struct item *parent = &outline->items[item->parent];
    parent->size += item->size;
    parent->wanted |= item->wanted;
    wanted += item->wanted;
    if (!item->is_ratio && item->weight > parent->largest_part)
      parent->largest_part = item->weight;
    if (item->parent == OUTLINE_TOP)
      parent->weight += item->weight;
  }
  return wanted;
}

static double fraction(double part, double whole) { return part < whole ? part / whole : part > 0; }

/* `share` is of the whole that an item is part of, for --min. `score` is how much it matters, and
 * never exceeds its parent's. */
static void weigh(struct outline *outline, double min_share) {
  struct item *items = outline->items;
  size_t roots = 0;
  for (size_t i = 1; i < outline->count; i += items[i].size)
    roots += items[i].wanted;
  items[0].eligible = true;
  items[0].share = items[0].score = 1;
  for (size_t i = 1; i < outline->count; i++) {
    struct item *item = &items[i];
    const struct item *parent = &items[item->parent];
    double part = fraction(item->weight, parent->weight);
    item->share = item->is_ratio ? 1 : parent->share * part;
    /* Top items are not comparable, so the largest part of each gets its parent's full score. */
    bool in_group = outline->mixed_units && parent->parent == OUTLINE_TOP;
    double prominence = in_group ? fraction(item->weight, parent->largest_part) : part;
    item->score = parent->score * (item->is_ratio ? 0.5 : prominence);
    if (item->parent == OUTLINE_TOP && outline->mixed_units) {
      item->share = item->size > 1 ? 1 : part;
      item->score = roots <= FEW_ROOTS ? 1 : sqrt(part);
    }
    /* Allows for rounding, so that a share of exactly the minimum stays. */
    item->eligible = item->wanted && parent->eligible && item->share * (1 + 1e-12) >= min_share;
  }
}

static int compare_ranked(const void *left, const void *right) {
  const struct ranked *a = left, *b = right;
  if (a->is_ratio != b->is_ratio)
    return a->is_ratio - b->is_ratio;
  if (a->key != b->key)
    return a->key < b->key ? 1 : -1;
  return a->item < b->item ? -1 : 1;
}

/* The first `limit` in order of score or of `own`. `best` has room for twice as many, and
 * is cut back whenever it fills, so the time is linear in the items. */
static size_t rank(const struct outline *outline, bool by_own, size_t limit, struct ranked *best) {
  size_t count = 0;
  double bar = -1;
  for (uint32_t i = 1; i < outline->count; i++) {
    const struct item *item = &outline->items[i];
    double key = by_own ? item->own : item->score;
    if (item->eligible && key >= 0 && key > bar)
      best[count++] = (struct ranked){.key = key, .item = i};
    if (count < 2 * limit && i + 1 < outline->count)
      continue;
    qsort(best, count, sizeof *best, compare_ranked);
    if (count >= limit) {
      count = limit;
      bar = best[limit - 1].key;
    }
  }
  return count;
}

static void show_largest(struct outline *outline, size_t top) {
  struct ranked *best = memory_new(2 * top, sizeof *best);
  for (size_t i = rank(outline, true, top, best); i-- > 0;)
    for (struct item *item = &outline->items[best[i].item]; !item->shown;
         item = &outline->items[item->parent])
      item->shown = true;
  free(best);
}

/* Shows a lone hidden child, since the row "(1 more)" would take as much room. */
static void show_lone_rest(struct item *parent) {
  struct item *last = NULL;
  size_t hidden = 0;
  for (struct item *child = parent + 1; child < parent + parent->size; child += child->size)
    if (child->wanted && !child->shown) {
      last = child;
      hidden++;
    }
  if (hidden == 1)
    last->shown = last->eligible;
}

/* Shows the items with the highest scores. The first child of an item counts as two rows, as a row
 * "(N more)" is likely to follow. */
static void show_screenful(struct outline *outline, size_t budget) {
  struct ranked *best = memory_new(4 * budget, sizeof *best);
  size_t count = rank(outline, false, 2 * budget, best);
  for (size_t i = 0, rows = 0; i < count && rows < budget; i++) {
    struct item *item = &outline->items[best[i].item], *parent = &outline->items[item->parent];
    rows += !item->repeats_child + (!parent->has_shown_child && parent->size > item->size + 1);
    item->shown = parent->has_shown_child = true;
  }
  for (size_t i = 0; i < outline->count; i++)
    if (outline->items[i].has_shown_child)
      show_lone_rest(&outline->items[i]);
  free(best);
}

struct walk {
  const struct outline *outline;
  const struct outline_visitor *visitor;
  bool by_value, terse;
};

static void visit_children(const struct walk *walk, uint32_t parent);

static void visit_kind(const struct walk *walk, const struct ranked *children, size_t count,
                       const struct outline_rest *rest) {
  for (size_t i = 0; i < count; i++) {
    if (children[i].is_ratio != rest->is_ratio)
      continue;
    const struct item *item = &walk->outline->items[children[i].item];
    if (!walk->terse || !item->repeats_child || !item[1].shown)
      walk->visitor->row(walk->visitor->state, item);
    visit_children(walk, children[i].item);
  }
  /* A row whose children are all hidden is their sum already. */
  if (rest->count && (count || !rest->parent))
    walk->visitor->rest(walk->visitor->state, rest);
}

static void visit_children(const struct walk *walk, uint32_t parent) {
  const struct item *items = walk->outline->items, *above = parent ? &items[parent] : NULL;
  struct outline_rest rests[] = {{.parent = above}, {.parent = above, .is_ratio = true}};
  struct ranked *children = NULL;
  size_t count = 0, capacity = 0;
  for (uint32_t i = parent + 1; i < parent + items[parent].size; i += items[i].size) {
    if (items[i].shown) {
      children = memory_reserve(children, &capacity, count + 1, sizeof *children);
      children[count++] = (struct ranked){items[i].weight, i, items[i].is_ratio};
    } else if (items[i].wanted) {
      rests[items[i].is_ratio].count++;
      rests[items[i].is_ratio].sum += items[i].value;
    }
  }
  if (count && walk->by_value)
    qsort(children, count, sizeof *children, compare_ranked);
  visit_kind(walk, children, count, &rests[0]);
  visit_kind(walk, children, count, &rests[1]);
  free(children);
}

size_t outline_walk(struct outline *outline, const struct report_options *options, size_t budget,
                    const struct outline_visitor *visitor) {
  if (outline->count == 0)
    return 0;
  size_t hidden = gather(outline);
  weigh(outline, options->min_share);
  size_t eligible = 0;
  for (size_t i = 1; i < outline->count; i++)
    eligible += outline->items[i].eligible;

  bool cut = eligible > (options->top ? options->top : budget);
  if (cut && options->top)
    show_largest(outline, options->top);
  else if (cut)
    show_screenful(outline, budget);
  for (size_t i = 1; i < outline->count; i++) {
    outline->items[i].shown |= !cut && outline->items[i].eligible;
    hidden -= outline->items[i].shown;
  }

  bool usual = cut || outline->by_value;
  struct walk walk = {outline, visitor, options->sort ? options->sort == SORT_VALUE : usual, cut};
  visit_children(&walk, OUTLINE_TOP);
  free(outline->items);
  return hidden;
}
