/* A rule restricts a site in up to six ways. For each way, the rules that accept a given function,
 * callee, file or line are found once, through an index, and cached. A site's rules are then the
 * intersection of those lists, found by walking the shortest. Rules are grouped by which ways they
 * use, so that no list is swollen by rules that accept everything. */
#include "rules/matcher.h"

#include "rules/choices.h"
#include "rules/memory.h"

#include <stdlib.h>
#include <sys/param.h>

#define uthash_malloc(size) tally_rules_allocate(size)
#include <uthash.h>

enum way { OF_FUNCTION, OF_SUBJECT, OF_LINE_FILE, OF_IN, OF_FILE, OF_LINE, WAYS };

/* An entry of a table from a name's identity, or a line, to members of a group. */
struct members {
  UT_hash_handle hh;
  uint64_t key;
  struct tally_rule_ids list;
};

struct filter {
  struct members *accepting; /* the cache */
  struct tally_index *index; /* of the patterns */
  bool has_keys;             /* otherwise every pattern is a candidate for every text */
};

struct member {
  const struct tally_rule *rule;
  uint32_t id;
};

/* Its lists and indices hold positions in `members`. */
struct group {
  struct group *next;
  unsigned ways; /* a bit for each */
  struct member *members;
  size_t count;
  struct filter filters[WAYS];
  struct members *single_lines;
  struct tally_rule_ids line_ranges;
};

struct tally_matcher {
  struct group *groups[TALLY_POINT_KINDS];
  bool wanted[TALLY_POINT_KINDS];
  struct tally_rule_ids found; /* with room for every rule */
  size_t rule_count;
};

static void append(void *list, uint32_t id) {
  struct tally_rule_ids *ids = list;
  ids->items = tally_rules_extend(ids->items, ids->count, sizeof id);
  ids->items[ids->count++] = id;
}

static int compare_ids(const void *a, const void *b) {
  uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
  return (left > right) - (left < right);
}

void tally_rule_ids_sort(struct tally_rule_ids *ids) {
  if (ids->count > 1)
    qsort(ids->items, ids->count, sizeof *ids->items, compare_ids);
}

static struct members *find_members(struct members *table, uint64_t key) {
  struct members *found;
  HASH_FIND(hh, table, &key, sizeof key, found);
  return found;
}

static struct members *add_members(struct members **table, uint64_t key) {
  struct members *added = tally_rules_allocate(sizeof *added);
  added->key = key;
  HASH_ADD(hh, *table, key, sizeof key, added);
  return added;
}

static void free_members(struct members *table) {
  struct members *each = table;
  HASH_CLEAR(hh, table);
  for (struct members *next; each; each = next) {
    next = each->hh.next;
    free(each->list.items);
    free(each);
  }
}

static enum way way_of_point(enum tally_point point) {
  enum tally_naming naming = tally_points[point].naming;
  if (naming == TALLY_NAMED_BY_LINE)
    return OF_LINE_FILE;
  return naming == TALLY_NAMED_BY_SUBJECT || naming == TALLY_NAMED_BY_MARK ? OF_SUBJECT
                                                                           : OF_FUNCTION;
}

static const struct tally_pattern *pattern_of(const struct tally_rule *rule, enum way way) {
  if (way == OF_IN)
    return rule->in;
  if (way == OF_FILE)
    return rule->file;
  return way == way_of_point(rule->point) ? rule->pattern : NULL;
}

static struct tally_lines lines_of(const struct tally_rule *rule) {
  if (rule->lines.last == 0 || rule->point_lines.last == 0)
    return rule->lines.last == 0 ? rule->point_lines : rule->lines;
  return (struct tally_lines){MAX(rule->lines.first, rule->point_lines.first),
                              MIN(rule->lines.last, rule->point_lines.last)};
}

static void add_line(struct group *group, struct tally_lines lines, uint32_t position) {
  struct tally_rule_ids *list = &group->line_ranges;
  if (lines.first == lines.last) {
    struct members *known = find_members(group->single_lines, lines.first);
    list = &(known ? known : add_members(&group->single_lines, lines.first))->list;
  }
  append(list, position);
}

static void add_to_group(struct group **groups, struct member member) {
  struct tally_lines lines = lines_of(member.rule);
  unsigned ways = (unsigned)(lines.last != 0) << OF_LINE;
  for (enum way way = 0; way < OF_LINE; way++)
    ways |= (unsigned)(pattern_of(member.rule, way) != NULL) << way;
  while (*groups && (*groups)->ways != ways)
    groups = &(*groups)->next;
  struct group *group = *groups ? *groups : (*groups = tally_rules_allocate(sizeof *group));
  group->ways = ways;

  for (enum way way = 0; way < OF_LINE; way++) {
    const struct tally_pattern *pattern = pattern_of(member.rule, way);
    struct filter *filter = &group->filters[way];
    if (!pattern)
      continue;
    if (!filter->index)
      filter->index = tally_index_create();
    tally_index_add(filter->index, pattern, group->count);
    filter->has_keys = filter->has_keys || tally_index_selectivity(pattern) > 0;
  }
  if (lines.last != 0)
    add_line(group, lines, group->count);
  group->members = tally_rules_extend(group->members, group->count, sizeof member);
  group->members[group->count++] = member;
}

struct tally_matcher *tally_matcher_create(void) {
  return tally_rules_allocate(sizeof(struct tally_matcher));
}

void tally_matcher_free(struct tally_matcher *matcher) {
  for (enum tally_point point = 0; point < TALLY_POINT_KINDS; point++) {
    for (struct group *group = matcher->groups[point], *next; group; group = next) {
      next = group->next;
      for (enum way way = 0; way < WAYS; way++) {
        free_members(group->filters[way].accepting);
        tally_index_free(group->filters[way].index);
      }
      free_members(group->single_lines);
      free(group->line_ranges.items);
      free(group->members);
      free(group);
    }
  }
  free(matcher->found.items);
  free(matcher);
}

void tally_matcher_add(struct tally_matcher *matcher, const struct tally_rule *rule, uint32_t id) {
  bool excludes = rule->action == TALLY_ACTION_EXCLUDE;
  matcher->wanted[rule->point] |= !excludes;
  for (enum tally_point point = 0; point < TALLY_POINT_KINDS; point++)
    if (point == rule->point || (excludes && rule->bare))
      add_to_group(&matcher->groups[point], (struct member){rule, id});
  matcher->found.items = tally_rules_extend(matcher->found.items, matcher->rule_count++, sizeof id);
}

bool tally_matcher_wants(const struct tally_matcher *matcher, enum tally_point point) {
  return matcher->wanted[point];
}

static bool matches_choices(const struct tally_alternative *alternative, void *spellings) {
  const struct tally_spellings *name = spellings;
  return tally_choices_match(name->choices(name->closure), alternative);
}

bool tally_spellings_match(const struct tally_spellings *name,
                           const struct tally_pattern *pattern) {
  return tally_pattern_matches_any_or(pattern, name->listed, name->count, matches_choices,
                                      (void *)name);
}

static void find_by_line(const struct group *group, uint32_t line, struct tally_rule_ids *found) {
  const struct members *single = find_members(group->single_lines, line);
  for (size_t i = 0; single && i < single->list.count; i++)
    append(found, single->list.items[i]);
  for (size_t i = 0; i < group->line_ranges.count; i++) {
    struct tally_lines lines = lines_of(group->members[group->line_ranges.items[i]].rule);
    if (lines.first <= line && line <= lines.last)
      append(found, group->line_ranges.items[i]);
  }
  tally_rule_ids_sort(found);
}

static void find_by_name(const struct group *group, enum way way, const struct tally_site *site,
                         const struct tally_spellings *name, struct tally_rule_ids *found) {
  const struct filter *filter = &group->filters[way];
  bool is_file = name == site->file;
  bool is_record = way == OF_SUBJECT && site->point == TALLY_POINT_MARK;
  struct tally_rule_ids candidates = {0};
  for (size_t i = 0; i < (filter->has_keys ? name->count : 1); i++)
    tally_index_candidates(filter->index, name->listed[i], append, &candidates);
  if (!is_file && !is_record && filter->has_keys)
    tally_choices_candidates(name->choices(name->closure), filter->index, append, &candidates);
  tally_rule_ids_sort(&candidates);

  for (size_t i = 0; i < candidates.count; i++) {
    uint32_t position = candidates.items[i];
    if (i > 0 && position == candidates.items[i - 1])
      continue;
    const struct tally_pattern *pattern = pattern_of(group->members[position].rule, way);
    if (is_file     ? tally_pattern_matches_file(pattern, name->listed[0])
        : is_record ? tally_pattern_matches_record(pattern, name->listed[0])
                    : tally_spellings_match(name, pattern))
      append(found, position);
  }
  free(candidates.items);
}

static struct tally_rule_ids accepting(struct group *group, enum way way,
                                       const struct tally_site *site) {
  const struct tally_spellings *name = way == OF_FILE || way == OF_LINE_FILE ? site->file
                                       : way == OF_SUBJECT                   ? site->subject
                                                                             : site->holder;
  if (!name)
    return (struct tally_rule_ids){0};
  uint64_t key = way == OF_LINE ? site->line : name->identity;
  struct members *known = find_members(group->filters[way].accepting, key);
  if (known)
    return known->list;
  known = add_members(&group->filters[way].accepting, key);
  if (way == OF_LINE)
    find_by_line(group, site->line, &known->list);
  else
    find_by_name(group, way, site, name, &known->list);
  return known->list;
}

static void match_group(struct group *group, const struct tally_site *site,
                        struct tally_rule_ids *found) {
  struct tally_rule_ids lists[WAYS] = {0};
  size_t count = 0, shortest = 0;
  for (enum way way = 0; way < WAYS; way++) {
    if (!(group->ways >> way & 1))
      continue;
    lists[count] = accepting(group, way, site);
    if (lists[count].count == 0)
      return;
    shortest = lists[count].count < lists[shortest].count ? count : shortest;
    count++;
  }
  for (size_t i = 0; i < lists[shortest].count; i++) {
    const uint32_t *position = &lists[shortest].items[i];
    bool in_all = true;
    for (size_t n = 0; in_all && n < count; n++)
      in_all = bsearch(position, lists[n].items, lists[n].count, sizeof *position, compare_ids);
    if (in_all)
      found->items[found->count++] = group->members[*position].id;
  }
}

struct tally_rule_ids tally_matcher_match(struct tally_matcher *matcher,
                                          const struct tally_site *site) {
  matcher->found.count = 0;
  for (struct group *group = matcher->groups[site->point]; group; group = group->next)
    match_group(group, site, &matcher->found);
  tally_rule_ids_sort(&matcher->found);
  return matcher->found;
}
