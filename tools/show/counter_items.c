#include "show/counter_items.h"

#include "query/stacks.h"
#include "rules/vocabulary.h"

#include <math.h>
#include <string.h>

/* Up to so many top names that no rule asked for each have lists of their own. */
enum { FEW_TOPS = 12, SITE_DEPTH = 2 };

/* What a node passes on to those beneath it. */
struct level {
  uint32_t item;
  int point;     /* that its top name is the word of, or -1 */
  uint8_t list;  /* for its items that no rule asked for */
  bool heads;    /* it is the top or a ratio, or stands for one as its only part */
  bool in_ratio; /* it is one, or a part of one */
  bool in_stack;
};

static int point_of(const struct name_node *top) {
  for (int point = 0; point < TALLY_POINT_KINDS; point++)
    if (name_node_ends_in(top, tally_points[point].name))
      return point;
  return -1;
}

static bool repeats_its_part(const struct name_node *node) {
  return node->separator != ':' && node->record_count == 0 && node->size > 1 &&
         node[1].size == node->size - 1 && node[1].separator == '/';
}

static bool is_site_of(const struct name_node *node, const struct level *level, int point) {
  return level->point == point && node->depth == SITE_DEPTH && !level->in_ratio && node->size > 1;
}

static enum own_row row_of(const struct name_node *node, const struct level *level) {
  if (node->record_count || is_stack_root(node))
    return ROW_ALWAYS;
  if (level->in_stack)
    return ROW_IF_FORK;
  if (node->parent && node->separator == ':')
    return is_breakdown(node) && node->counted && node->total == node->parent->total ? ROW_NEVER
                                                                                     : ROW_ALWAYS;
  if (repeats_its_part(node))
    return ROW_NEVER;
  bool is_users_group = level->point < 0 && !level->in_ratio;
  return level->heads || is_users_group || is_site_of(node, level, TALLY_POINT_BRANCH) ||
                 is_site_of(node, level, TALLY_POINT_SWITCH)
             ? ROW_ALWAYS
             : ROW_IF_WHOLE;
}

/* Under --static, counters without hits are ranked by their sites, behind all that have hits. */
static double weight_of(const struct report *report, int64_t value, int64_t sites) {
  return value || !report->options.sites ? fabs((double)value) : 1e-9 * (double)sites;
}

/* A branch is ranked as one, and not by its outcomes. */
static void add_records(struct section *section, const struct name_node *node,
                        const struct level *level) {
  const struct profile *profile = section->report->profile;
  struct outline *outline = &section->outline;
  for (uint32_t i = 0; i < node->record_count; i++) {
    const struct record *record = node->records[i];
    records_prefetch(profile->records, record->index, profile->record_count);
    struct item file =
        section_item(section->report, record, record->number.value, record->number.value == 0);
    struct item *item = &outline->items[level->item], *parent = &outline->items[item->parent];
    struct item *ranked = parent->type == ITEM_BRANCH && !item->is_ratio ? parent : item;
    if (file.wanted) {
      item->wanted = true;
      ranked->questions |= file.questions;
      ranked->list = file.list ? level->list : ranked->list;
      ranked->own =
          ranked == item ? weight_of(section->report, node->own, node->sites) : ranked->weight;
    }
    if (node->record_count > 1)
      outline_add(outline, (struct item){.source = record,
                                         .value = file.value,
                                         .weight = file.weight,
                                         .own = -1,
                                         .parent = level->item,
                                         .type = ITEM_FILE,
                                         .wanted = file.wanted});
  }
}

static struct level level_under(const struct level *above, const struct name_node *node) {
  struct level level = *above;
  bool is_ratio = node->separator == ':';
  level.heads = is_ratio || (above->heads && repeats_its_part(node->parent));
  level.list += is_ratio && !above->in_ratio;
  level.in_ratio |= is_ratio;
  level.in_stack |= is_stack_root(node);
  return level;
}

static void add_node(struct section *section, const struct name_node *node, struct level *level) {
  enum own_row row = row_of(node, level);
  /* The program's own groups compete with their parts, and so come before them. */
  bool competes = level->point < 0 && row == ROW_ALWAYS && !node->record_count && !level->in_ratio;
  level->item = outline_add(
      &section->outline,
      (struct item){.source = node,
                    .value = node->total,
                    .weight = weight_of(section->report, node->total, node->sites),
                    .own = -1,
                    .parent = level->item,
                    .list = competes ? level->list : NO_LIST,
                    .row = row,
                    .type = is_site_of(node, level, TALLY_POINT_BRANCH) ? ITEM_BRANCH : ITEM_NODE,
                    .is_ratio = node->separator == ':'});
  add_records(section, node, level);
}

void counter_items_add(struct section *section, const struct name_tree *tree) {
  size_t tops = 0, passed = 0;
  for (size_t i = 0; i < tree->count; i += tree->nodes[i].size)
    tops++;
  struct level levels[NAME_TREE_MAX_DEPTH] = {0};
  for (size_t i = 0; i < tree->count; i++) {
    const struct name_node *node = &tree->nodes[i];
    struct level *level = &levels[node->depth];
    /* A top name's parts have one list, and its ratios the next. */
    if (node->parent)
      *level = level_under(level - 1, node);
    else
      *level = (struct level){.item = OUTLINE_TOP,
                              .point = point_of(node),
                              .list = (uint8_t)(FIRST_LIST + (tops <= FEW_TOPS ? 2 * passed++ : 0)),
                              .heads = true};
    add_node(section, node, level);
  }
}
