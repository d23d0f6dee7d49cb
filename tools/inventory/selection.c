#include "inventory/selection.h"

#include "common/bytes.h"
#include "common/pattern_heap.h"
#include "inventory/names.h"
#include "rules/needs.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

struct selection {
  const struct tally_rules *rules;
  struct tally_matcher *matcher;
  bool concerns[TALLY_POINT_KINDS];
  bool *matched;
  bool heeds_misses;

  /* The unforeseeable rules are matched as these, on the functions that may hold their sites. */
  struct tally_rule *by_function;
  struct tally_pattern *everything;

  /* The rules that have effects, and those that are in the key being made. */
  struct tally_rule_ids with_effects, in_key;
  bool *is_in_key;
  bool key_had_rules; /* the last that was made */
  uint64_t common_key, debug_info_key;
};

static uint64_t hash_text(uint64_t seed, const char *text) {
  return tally_bytes_hash(seed, text, strlen(text) + 1);
}

static uint64_t hash_settings(const struct tally_rules *rules) {
  struct tally_settings numbers;
  memcpy(&numbers, &rules->settings, sizeof numbers);
  numbers.stats = NULL;
  return tally_bytes_hash(0, &numbers, sizeof numbers);
}

uint64_t rules_key(const struct tally_rules *rules) {
  uint64_t key = rules && rules->count > 0 ? hash_settings(rules) : 0;
  for (size_t i = 0; rules && i < rules->count; i++)
    key = hash_text(key, rules->rules[i].text);
  return key;
}

bool rule_is_unforeseeable(const struct tally_rule *rule) {
  return rule->late || rule->point == TALLY_POINT_MARK;
}

static void add_rule(struct selection *selection, uint32_t id) {
  const struct tally_rule *rule = &selection->rules->rules[id];
  if (rule_is_unforeseeable(rule)) {
    enum tally_naming naming = tally_points[rule->point].naming;
    bool names_function = naming == TALLY_NAMED_BY_FUNCTION || naming == TALLY_NAMED_BY_ORDINAL;
    selection->by_function[id] = (struct tally_rule){.action = rule->action,
                                                     .point = TALLY_POINT_OP,
                                                     .in = names_function ? rule->pattern
                                                           : rule->in     ? rule->in
                                                                          : selection->everything};
    tally_matcher_add(selection->matcher, &selection->by_function[id], id);
    selection->concerns[TALLY_POINT_OP] = true;
  }
  if (!rule->late) {
    tally_matcher_add(selection->matcher, rule, id);
    selection->concerns[rule->point] = true;
  }
  if (tally_rule_effects(rule))
    selection->with_effects.items[selection->with_effects.count++] = id;
}

struct selection *selection_create(const struct tally_rules *rules) {
  static struct tally_rules *no_rules;
  if (!rules && !no_rules)
    no_rules = tally_rules_parse("", 0, &(struct tally_rules_error){0});
  rules = rules ? rules : no_rules;

  struct selection *selection = memory_new(1, sizeof *selection);
  *selection = (struct selection){
      .rules = rules,
      .matcher = tally_matcher_create(),
      .concerns[TALLY_POINT_MARK] = true, /* an exclusion removes calls of <tally.h> */
      .matched = memory_new(rules->count, sizeof(bool)),
      .by_function = memory_new(rules->count, sizeof(struct tally_rule)),
      .everything = tally_pattern_compile("*", &(struct tally_pattern_error){0}),
      .with_effects.items = memory_new(rules->count, sizeof(uint32_t)),
      .in_key.items = memory_new(rules->count, sizeof(uint32_t)),
      .is_in_key = memory_new(rules->count, sizeof(bool)),
      /* Each object's file of site counts lists all the rules. */
      .common_key = rules->settings.stats ? hash_text(rules_key(rules), rules->settings.stats)
                                          : hash_settings(rules),
      .debug_info_key = (tally_rules_debug_need(rules) == TALLY_NEEDS_ALL_TYPES) +
                        (2U * tally_rules_use_source_types(rules)),
  };
  for (uint32_t id = 0; id < rules->count; id++)
    if (tally_rule_is_active(rules, &rules->rules[id]))
      add_rule(selection, id);
  return selection;
}

void selection_free(struct selection *selection) {
  tally_matcher_free(selection->matcher);
  tally_pattern_free(selection->everything);
  free(selection->matched);
  free(selection->by_function);
  free(selection->with_effects.items);
  free(selection->in_key.items);
  free(selection->is_in_key);
  free(selection);
}

static void note_match(struct selection *selection, const struct inventory *inventory,
                       uint32_t id) {
  selection->matched[id] = selection->matched[id] || !selection->heeds_misses ||
                           !inventory_reason_for_miss(inventory, selection->rules->rules[id].text);
}

void selection_visit(struct selection *selection, const struct inventory *inventory,
                     void (*visit)(void *closure, const struct chosen_site *chosen),
                     void *closure) {
  const uint32_t *first = inventory->header->first_site;
  for (enum tally_point point = 0; point < TALLY_POINT_KINDS; point++) {
    for (uint32_t i = first[point]; selection->concerns[point] && i < first[point + 1]; i++) {
      const struct tally_inventory_site *site = &inventory->sites[i];
      struct tally_spellings holder = inventory_spellings(inventory, site->holder),
                             file = inventory_spellings(inventory, site->file),
                             subject = inventory_spellings(inventory, site->subject);
      struct tally_site asked = {point, &holder, &file, site->subject ? &subject : NULL,
                                 site->line};
      struct chosen_site chosen = {inventory, point, site,
                                   tally_matcher_match(selection->matcher, &asked)};
      for (size_t n = 0; n < chosen.rules.count; n++)
        note_match(selection, inventory, chosen.rules.items[n]);
      if (chosen.rules.count > 0)
        visit(closure, &chosen);
    }
  }
}

static void put_in_key(struct selection *selection, uint32_t id) {
  if (!selection->is_in_key[id])
    selection->in_key.items[selection->in_key.count++] = id;
  selection->is_in_key[id] = true;
}

static void put_chosen_in_key(void *selection, const struct chosen_site *chosen) {
  for (size_t i = 0; i < chosen->rules.count; i++)
    put_in_key(selection, chosen->rules.items[i]);
}

static bool has_values(const struct tally_rule *rule) {
  bool found = rule->value.tree || rule->condition.tree || rule->point == TALLY_POINT_SWITCH;
  for (size_t i = 0; i < rule->breakdown_count; i++)
    found = found || rule->breakdowns[i].value.tree;
  return found;
}

/* As isNamedByRule in the pass. */
static bool names_library_function(const struct tally_rule *rule,
                                   const struct inventory *inventory) {
  struct name_cursor names = {inventory, 1, TALLY_ROLE_LIBRARY, 0};
  return name_cursor_matches(names, rule->in ? rule->in : rule->pattern);
}

uint64_t selection_key(struct selection *selection, const struct inventory *inventory) {
  const struct tally_rule *rules = selection->rules->rules;
  selection_visit(selection, inventory, put_chosen_in_key, selection);
  unsigned effects = 0;
  for (size_t i = 0; i < selection->with_effects.count; i++) {
    uint32_t id = selection->with_effects.items[i];
    unsigned own = tally_rule_effects(&rules[id]) & inventory->header->traits;
    effects |= own;
    if ((own & TALLY_INVENTORY_CALLS) && names_library_function(&rules[id], inventory))
      put_in_key(selection, id);
  }

  tally_rule_ids_sort(&selection->in_key);
  struct tally_rule_ids ids = selection->in_key;
  selection->key_had_rules = ids.count > 0;
  uint64_t key = tally_bytes_mix(selection->common_key, effects);
  for (size_t i = 0; i < ids.count; i++) {
    key = hash_text(key, rules[ids.items[i]].text);
    /* The debug information that any rule asks for can change what this one's values mean. */
    if (has_values(&rules[ids.items[i]]))
      key = tally_bytes_mix(key, selection->debug_info_key);
    selection->is_in_key[ids.items[i]] = false;
  }
  selection->in_key.count = 0;
  return key;
}

bool selection_may_cache(struct selection *selection, const struct inventory *inventory) {
  selection_key(selection, inventory);
  return !selection->key_had_rules && !selection->rules->settings.stats &&
         !(inventory->header->traits & TALLY_INVENTORY_ASSEMBLER_READS_FILES);
}

void selection_heed_misses(struct selection *selection) { selection->heeds_misses = true; }

size_t selection_next_unmatched(const struct selection *selection, size_t from) {
  const struct tally_rules *rules = selection->rules;
  while (from < rules->count &&
         (selection->matched[from] || !tally_rule_is_active(rules, &rules->rules[from])))
    from++;
  return from;
}
