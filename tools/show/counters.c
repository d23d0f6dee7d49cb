/* The tree of names, with totals and a ratio to each ancestor. */
#include "query/stacks.h"
#include "show/section.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A deeper row gives its ratios to the outermost ancestors and to its parent. */
enum { RATIOS = 8 };
enum { NAME, TOTAL, RATE, SITES, PER_SITE, RATIO, BAR = RATIO + RATIOS, PLACE, COLUMNS };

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
    [PLACE] = {NULL, COLUMN_PLACE, 7},
};

/* A row shows a node of the name tree or, where several files count under its name, one of them. */
enum { ITEM_NODE, ITEM_FILE };

struct counters {
  struct report *report;
  struct outline outline;
  struct table table;
  bool sum_overflowed, record_overflowed;
  /* Inside NAME:by-stack: that node, then the frames above the next one that have had a row. */
  const struct name_node *frames[NAME_TREE_MAX_DEPTH];
  size_t frame_count;
};

/* Under --static, counters without hits are ranked by their sites, behind all that have hits. */
static double weight_of(const struct report *report, int64_t value, int64_t sites) {
  return value || !report->options.sites ? fabs((double)value) : 1e-9 * (double)sites;
}

/* Sorting puts a name's counters before its other records. */
static uint32_t counters_of(const struct name_node *node) {
  uint32_t count = 0;
  while (count < node->record_count && node->records[count]->kind == KIND_COUNT)
    count++;
  return count;
}

static uint32_t add_node(struct counters *counters, const struct name_node *node, uint32_t parent) {
  struct report *report = counters->report;
  uint32_t count = counters_of(node);
  uint32_t number = outline_add(&counters->outline,
                                (struct item){.source = node,
                                              .value = node->total,
                                              .weight = weight_of(report, node->total, node->sites),
                                              .own = -1,
                                              .parent = parent,
                                              .is_ratio = node->separator == ':'});
  counters->outline.items[number].repeats_child = node->parent && count == 0 && node->size > 1 &&
                                                  node[1].size == node->size - 1 &&
                                                  node[1].separator == '/' && !is_stack_root(node);
  for (uint32_t i = 0; i < count; i++) {
    const struct record *record = node->records[i];
    int64_t value = record->number.value;
    struct item file = section_item(record, value, section_wants(report, record, value == 0));
    counters->record_overflowed |= record->overflow;
    if (file.wanted) {
      counters->outline.items[number].wanted = true;
      counters->outline.items[number].own = weight_of(report, node->own, node->sites);
    }
    file.parent = number;
    file.type = ITEM_FILE;
    file.own = -1;
    if (count > 1)
      outline_add(&counters->outline, file);
  }
  return number;
}

static double denominator(const struct name_node *node) {
  return is_saturated(node->total, node->overflow) ? 0 : (double)node->total;
}

static void add_ratios(struct table *table, const struct name_node *parent, int128 value,
                       bool overflow, bool nanoseconds) {
  for (const struct name_node *above = parent; above; above = above->parent) {
    if (above != parent && above->depth >= RATIOS - 1)
      continue;
    double whole = is_saturated(value, overflow) ? 0 : denominator(above);
    size_t column = RATIO + (above->depth < RATIOS ? above->depth : RATIOS - 1);
    bool is_mean_time = nanoseconds && !above->nanoseconds && whole != 0;
    table_text(
        table, column,
        (is_mean_time ? duration_text((double)value / whole) : ratio_text((double)value, whole))
            .text);
  }
}

/* A part's bar is its share of the whole that it adds to. */
static void add_bar(struct table *table, const struct name_node *parent, bool is_ratio,
                    int128 value) {
  const struct name_node *whole = parent;
  while (!is_ratio && whole && whole->separator == '/')
    whole = whole->parent;
  if (whole && denominator(whole) > 0 && value <= whole->total)
    table_bar(table, BAR, is_ratio ? STYLE_GREEN : STYLE_CYAN, (double)value / denominator(whole));
}

static void add_numbers(struct counters *counters, const struct name_node *parent, bool is_ratio,
                        int128 value, bool overflow, bool nanoseconds) {
  section_amount(&counters->table, TOTAL, value, overflow, nanoseconds);
  section_rate(counters->report, &counters->table, RATE, value, overflow);
  add_ratios(&counters->table, parent, value, overflow, nanoseconds);
  add_bar(&counters->table, parent, is_ratio, value);
}

static void add_sites(struct counters *counters, int64_t value, bool overflow, int64_t sites) {
  if (!counters->report->options.sites)
    return;
  table_text(&counters->table, SITES, integer_text(sites).text);
  bool known = sites && !is_saturated(value, overflow);
  table_text(&counters->table, PER_SITE,
             known ? decimal_text((double)value / (double)sites).text : "-");
}

static void add_node_row(struct counters *counters, const struct name_node *node) {
  struct table *table = &counters->table;
  char *title = counters_of(node) == 1 ? record_title(node->records[0])
                                       : memory_format("%.*s", (int)node->length, node->name);
  table_named_row(table, node->parent || node->size == 1 ? STYLE_PLAIN : STYLE_BOLD, 0, title,
                  strlen(title), node->component);
  free(title);
  counters->sum_overflowed |= node->overflow;
  if (!node->counted) {
    table_text(table, TOTAL, "-");
    return;
  }
  add_numbers(counters, node->parent, node->separator == ':', node->total, node->overflow,
              node->nanoseconds);
  add_sites(counters, node->total, node->overflow, node->sites);
  if (counters_of(node) == 1)
    table_place(table, PLACE, node->records[0]->file, node->records[0]->line);
}

static void add_file_row(struct counters *counters, const struct name_node *node,
                         const struct record *record) {
  struct table *table = &counters->table;
  if (record->file)
    table_row(table, STYLE_PLAIN, 2, "in %s", terminal_path(table->terminal, record->file));
  else
    table_row(table, STYLE_PLAIN, 2, "elsewhere");
  add_numbers(counters, node, false, record->number.value, record->overflow, record->nanoseconds);
  add_sites(counters, record->number.value, record->overflow, record_sites(record));
  table_place(table, PLACE, record->file, record->line);
}

static bool is_beneath(const struct name_node *node, const struct name_node *above) {
  return node > above && node < above + above->size;
}

/* Forgets the rows that the node is not beneath. Returns whether it is a frame of a stack. */
static bool find_frames_above(struct counters *counters, const struct name_node *node) {
  while (counters->frame_count && !is_beneath(node, counters->frames[counters->frame_count - 1]))
    counters->frame_count--;
  return counters->frame_count;
}

/* A frame has one ratio, to all the stacks. */
static void add_frame_numbers(struct counters *counters, int128 value, bool overflow) {
  const struct name_node *root = counters->frames[0];
  add_numbers(counters,
              &(struct name_node){.total = root->total,
                                  .overflow = root->overflow,
                                  .nanoseconds = root->nanoseconds},
              false, value, overflow, root->nanoseconds);
}

/* Whole names would be too long to read, so frames are indented beneath their callers. A frame that
 * had no row, as it has one callee and nothing else, stands before that callee's name. */
static void add_frame_row(struct counters *counters, const struct name_node *node) {
  uint32_t start = counters->frames[counters->frame_count - 1]->length + 1;
  table_named_row(&counters->table, STYLE_PLAIN, counters->frame_count, node->name + start,
                  node->length - start, node->component - start);
  add_frame_numbers(counters, node->total, node->overflow);
  counters->frames[counters->frame_count++] = node;
}

static void add_row(void *state, const struct item *item) {
  struct counters *counters = state;
  if (item->type == ITEM_FILE) {
    add_file_row(counters, counters->outline.items[item->parent].source, item->source);
  } else if (find_frames_above(counters, item->source)) {
    add_frame_row(counters, item->source);
  } else {
    add_node_row(counters, item->source);
    if (is_stack_root(item->source))
      counters->frames[counters->frame_count++] = item->source;
  }
}

static void add_rest(void *state, const struct outline_rest *rest) {
  struct counters *counters = state;
  const struct name_node *parent = rest->parent ? rest->parent->source : NULL;
  if (parent && !rest->is_ratio && find_frames_above(counters, parent + 1)) {
    section_rest_row(&counters->table, counters->frame_count, rest);
    add_frame_numbers(counters, rest->sum, parent->overflow);
    return;
  }
  if (parent)
    table_row(&counters->table, STYLE_DIM, 0, "%.*s%c(%zu more)", (int)parent->length, parent->name,
              rest->is_ratio ? ':' : '/', rest->count);
  else
    section_rest_row(&counters->table, 0, rest);
  if (!rest->is_ratio)
    add_numbers(counters, parent, false, rest->sum, parent ? parent->overflow : true,
                parent && parent->nanoseconds);
}

void report_counters(struct report *report) {
  struct counters counters = {
      .report = report,
      .outline.mixed_units = true,
      .table = {.terminal = &report->terminal, .columns = columns, .column_count = COLUMNS}};
  struct name_tree tree = name_tree_build(report->profile);
  uint32_t path[NAME_TREE_MAX_DEPTH] = {0};
  for (size_t i = 0; i < tree.count; i++) {
    const struct name_node *node = &tree.nodes[i];
    path[node->depth] =
        add_node(&counters, node, node->depth ? path[node->depth - 1] : OUTLINE_TOP);
  }
  section_walk(report, &counters.outline, &(struct outline_visitor){&counters, add_row, add_rest});
  table_print(&counters.table);
  if (counters.sum_overflowed && !counters.record_overflowed)
    SECTION_FOOTNOTE(report, "A sum of parts passed 64 bits, and is saturated.");
  name_tree_free(&tree);
}
