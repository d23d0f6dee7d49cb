/* The tree of names, with totals and ratios to the rows above. */
#include "common/name.h"
#include "query/stacks.h"
#include "show/counter_items.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

/* A deeper row gives its ratios to the outermost ancestors and to its parent. */
enum { RATIOS = 8 };
enum {
  NAME,
  TOTAL,
  RATE,
  SITES,
  PER_SITE,
  RATIO,
  BAR = RATIO + RATIOS,
  LAST_COLUMNS,
  COLUMNS = LAST_COLUMNS + 2
};

static const struct column columns[COLUMNS] = {
    [NAME] = {"Counters", COLUMN_NAME, 0},
    [TOTAL] = {"total", COLUMN_NUMBER, 0},
    [RATE] = {"per second", COLUMN_NUMBER, 0},
    [SITES] = {"sites", COLUMN_NUMBER, 0},
    [PER_SITE] = {"per site", COLUMN_NUMBER, 0},
    [RATIO] = {"ratios", COLUMN_NUMBER, 0},
    {NULL, COLUMN_NUMBER, 0},
    {NULL, COLUMN_NUMBER, 1},
    {NULL, COLUMN_NUMBER, 2},
    {NULL, COLUMN_NUMBER, 3},
    {NULL, COLUMN_NUMBER, 4},
    {NULL, COLUMN_NUMBER, 5},
    {NULL, COLUMN_NUMBER, 6},
    [BAR] = {NULL, COLUMN_BAR, 8},
    SECTION_LAST_COLUMNS,
};

/* A row of several frames has only the last, as far as they fit in so many bytes. */
enum { PATH_IN_A_ROW = 44 };

struct counters {
  struct section section;
  struct name_tree tree;
  /* The rows that the next is beneath, and the first of them that each one's parts have a ratio to.
   */
  struct above {
    const struct name_node *node;
    size_t first_whole;
    bool in_stack;
  } above[NAME_TREE_MAX_DEPTH];
  bool sum_overflowed, has_cases;
};

/* What a row says, whether it is of a node, a file or the rest. */
struct amount {
  int128 value;
  bool overflow, nanoseconds;
};

static long double denominator(const struct name_node *node) {
  return is_saturated(node->total, node->overflow) ? 0 : node->total;
}

/* A sum, a condition and a breakdown are about the row before them, and nothing further out. */
static bool is_about_parent_alone(const struct name_node *node) {
  const char *component = node->name + node->component;
  return node->separator == ':' &&
         (is_breakdown(node) || starts_with(component, "#") || starts_with(component, "(if "));
}

/* The first of the rows above that the node has a ratio to. Its parent may have had no row. */
static size_t first_whole(const struct counters *counters, const struct name_node *node,
                          size_t depth) {
  const struct above *above = &counters->above[depth - 1];
  for (; node != above->node; node = node->parent)
    if (is_about_parent_alone(node))
      return depth - 1;
  return above->first_whole;
}

/* Leaves out a ratio that would only repeat the one before. Returns the next free column. */
static size_t add_ratios(struct counters *counters, size_t first, size_t end,
                         struct amount amount) {
  size_t column = RATIO;
  for (size_t i = first; i < end; i++) {
    const struct name_node *node = counters->above[i].node;
    const struct name_node *outer = i > first ? counters->above[i - 1].node : NULL;
    if (outer && outer->total == node->total && outer->nanoseconds == node->nanoseconds)
      continue;
    long double whole = is_saturated(amount.value, amount.overflow) ? 0 : denominator(node);
    bool is_mean_time = amount.nanoseconds && !node->nanoseconds && whole != 0;
    column -= column == RATIO + RATIOS;
    table_text(&counters->section.table, column++,
               (is_mean_time ? duration_text((double)(amount.value / whole))
                             : ratio_text(amount.value, whole))
                   .text);
  }
  return column;
}

/* A part's bar is its share of the whole that it adds to. */
static void add_bar(struct table *table, const struct name_node *parent, bool is_ratio,
                    int128 value) {
  const struct name_node *whole = parent;
  while (!is_ratio && whole->parent && whole->separator == '/')
    whole = whole->parent;
  if (denominator(whole) > 0 && value <= whole->total)
    table_bar(table, BAR, is_ratio ? STYLE_GREEN : STYLE_CYAN,
              (double)(value / denominator(whole)));
}

/* `node` is the row's own, or else the one that it is a part of. Returns the column after its
 * ratios. */
static size_t add_numbers(struct counters *counters, const struct name_node *node, bool is_own,
                          size_t depth, struct amount amount, const struct record *record) {
  struct section *section = &counters->section;
  if (section_is_off(section->report, record) && amount.value == 0) {
    table_text(&section->table, TOTAL, "off");
    return RATIO;
  }
  section_amount(&section->table, TOTAL, amount.value, amount.overflow, amount.nanoseconds);
  section_rate(section, RATE, amount.value, amount.overflow, record);
  const struct name_node *parent = is_own ? node->parent : node;
  if (depth == 0 || !parent)
    return RATIO;
  add_bar(&section->table, parent, is_own && node->separator == ':', amount.value);
  size_t first = first_whole(counters, node, depth);
  /* A frame has one ratio, to all the stacks. */
  return add_ratios(counters, first, counters->above[depth - 1].in_stack ? first + 1 : depth,
                    amount);
}

static void add_sites(struct section *section, int64_t value, bool overflow, int64_t sites) {
  if (!section->report->options.sites)
    return;
  table_text(&section->table, SITES, integer_text(sites).text);
  bool known = sites && !is_saturated(value, overflow);
  table_text(&section->table, PER_SITE,
             known ? decimal_text((double)value / (double)sites).text : "-");
}

/* A frame stands beneath its caller, after any frames between them that have no row. */
static void start_frame_row(struct section *section, size_t depth, const char *path) {
  size_t length = strlen(path), start = 0;
  struct tally_name_walk walk = tally_name_walk(path, length);
  for (size_t end;
       length - start > PATH_IN_A_ROW && (end = tally_name_next_separator(&walk)) < length;)
    start = end;
  char *title =
      memory_format("%s%s", start ? terminal_ellipsis(section->table.terminal) : "", path + start);
  section_titled_row(section, depth, title);
  free(title);
}

static void start_node_row(struct counters *counters, const struct name_node *node, size_t depth) {
  struct section *section = &counters->section;
  struct short_names *names = &section->report->names;
  const struct above *above = depth ? &counters->above[depth - 1] : NULL;
  char *title = node->record_count == 1 ? short_title(names, node->records[0])
                                        : short_name(names, node->name, node->length);
  char *prefix = short_name(names, node->name, above ? above->node->length : 0);
  if (above && above->in_stack)
    start_frame_row(section, depth, title + strlen(prefix) + 1);
  else
    table_named_row(&section->table, depth || node->size == 1 ? STYLE_PLAIN : STYLE_BOLD,
                    section_indent(depth), title, strlen(title), depth ? strlen(prefix) + 1 : 0);
  free(prefix);
  free(title);
}

/* Where its outcomes have no rows, a branch says how often it held. */
static void describe_branch(struct section *section, const struct name_node *node, size_t column) {
  for (const struct name_node *way = node + 1; way < node + node->size; way += way->size) {
    if (!name_node_ends_in(way, "true") || !way->record_count)
      continue;
    char *text = memory_format("%s true", share_text(way->total, denominator(node)).text);
    if (denominator(node) > 0)
      table_text(&section->table, column, text);
    free(text);
    section_describe(section, way->records[0]);
  }
}

static void add_node_row(struct counters *counters, const struct item *item, size_t depth) {
  struct section *section = &counters->section;
  const struct name_node *node = item->source;
  const struct record *record = node->record_count == 1 ? node->records[0] : NULL;
  start_node_row(counters, node, depth);
  counters->above[depth] = (struct above){
      .node = node,
      .first_whole = !depth || is_breakdown(node) ? depth : first_whole(counters, node, depth),
      .in_stack = is_stack_root(node) || (depth && counters->above[depth - 1].in_stack)};
  counters->sum_overflowed |= node->overflow;
  if (!node->counted) {
    table_text(&section->table, TOTAL, "-");
    return;
  }
  size_t column =
      add_numbers(counters, node, true, depth,
                  (struct amount){node->total, node->overflow, node->nanoseconds}, record);
  add_sites(section, node->total, node->overflow, node->sites);
  if (item->type == ITEM_BRANCH && section->cut.quota)
    describe_branch(section, node, column);
  if (!record)
    return;
  section_describe(section, record);
  if (!is_switch_case(record))
    return;
  counters->has_cases = true;
  if (node->total == 0 && !section_is_off(section->report, record))
    table_styled(&section->table, column > RATIO ? column - 1 : column, STYLE_DIM, "never chosen");
}

static void add_file_row(struct counters *counters, const struct item *item, size_t depth) {
  struct section *section = &counters->section;
  const struct record *record = item->source;
  if (record->file)
    table_row(&section->table, STYLE_PLAIN, section_indent(depth), "in %s",
              terminal_path(section->table.terminal, record->file));
  else
    table_row(&section->table, STYLE_PLAIN, section_indent(depth), "elsewhere");
  add_numbers(counters, counters->above[depth - 1].node, false, depth,
              (struct amount){item->value, record->overflow, record->nanoseconds}, record);
  add_sites(section, item->value, record->overflow, record_sites(record));
  section_describe(section, record);
}

static void add_row(void *state, const struct item *item, size_t depth) {
  (item->type == ITEM_FILE ? add_file_row : add_node_row)(state, item, depth);
}

static void add_rest(void *state, const struct outline_rest *rest, size_t depth) {
  struct counters *counters = state;
  struct section *section = state;
  const struct name_node *parent = rest->parent ? rest->parent->source : NULL;
  if (!parent || counters->above[depth - 1].in_stack) {
    section_rest_row(section, depth, rest);
  } else {
    char *name = short_name(&section->report->names, parent->name, parent->length);
    table_row(&section->table, STYLE_DIM, section_indent(depth), "%s%c(%zu more)", name,
              rest->is_ratio ? ':' : '/', rest->count);
    free(name);
  }
  /* The totals of different trees are in different units. */
  if (!rest->is_ratio && (parent || !rest->has_trees))
    add_numbers(
        counters, parent, false, depth,
        (struct amount){rest->sum, !parent || parent->overflow, parent && parent->nanoseconds},
        NULL);
}

static void open_counters(void *state) {
  struct counters *counters = state;
  struct section *section = state;
  section->table.columns = columns;
  section->table.column_count = COLUMNS;
  section->outline.mixed_units = true;
  counters->tree = name_tree_of(section->report->profile, 1U << KIND_COUNT);
  counter_items_add(section, &counters->tree);
}

static bool any_counter_overflowed(const struct profile *profile) {
  for (size_t i = 0; i < profile->record_count; i++)
    if (profile->records[i]->kind == KIND_COUNT && profile->records[i]->overflow)
      return true;
  return false;
}

static void close_counters(void *state) {
  struct counters *counters = state;
  const struct report *report = counters->section.report;
  if (counters->sum_overflowed && !any_counter_overflowed(report->profile))
    SECTION_FOOTNOTE(report, "A sum of parts passed 64 bits, and is saturated.");
  if (counters->has_cases)
    SECTION_FOOTNOTE(report,
                     "Cases count a switch's choices, and not entries by goto or fall-through.");
  name_tree_free(&counters->tree);
}

const struct section_type counters_section = {.size = sizeof(struct counters),
                                              .open = open_counters,
                                              .visitor = {add_row, add_rest},
                                              .close = close_counters};
