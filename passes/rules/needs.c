#include "rules/needs.h"

#include "rules/inventory.h"

#include <string.h>

/* An enumerator may belong to a type that no variable has, and an `extern` struct is not described
 * at all. Describing every type is slow in C++, so only a name that is spelt like a constant, or
 * that may be such a struct, asks for it. */
static bool may_need_unused_type(const struct tally_expr *tree) {
  if (!tree)
    return false;
  if (tree->kind == TALLY_EXPR_NAME)
    return strpbrk(tree->name, ":ABCDEFGHIJKLMNOPQRSTUVWXYZ") != NULL;
  if (tree->kind == TALLY_EXPR_FIELD && tree->left->kind == TALLY_EXPR_NAME)
    return !tree->number;
  return may_need_unused_type(tree->left) || may_need_unused_type(tree->right);
}

enum tally_debug_need tally_rules_debug_need(const struct tally_rules *rules) {
  bool variables = false, all_types = false;
  for (size_t n = 0; n < rules->count; n++) {
    const struct tally_rule *rule = &rules->rules[n];
    if (rule->action == TALLY_ACTION_EXCLUDE)
      continue;
    /* The rows of a switch or of a key may have enumerators. */
    variables |= rule->uses_name || rule->uses_elapsed || rule->uses_types ||
                 rule->point == TALLY_POINT_SWITCH;
    all_types |= may_need_unused_type(rule->value.tree);
    all_types |= may_need_unused_type(rule->condition.tree);
    for (size_t i = 0; i < rule->breakdown_count; i++) {
      const struct tally_expr *key = rule->breakdowns[i].value.tree;
      variables |= key && (key->kind == TALLY_EXPR_ARGUMENT || key->kind == TALLY_EXPR_RET ||
                           key->kind == TALLY_EXPR_NAME);
      all_types |= may_need_unused_type(key);
    }
  }
  return all_types ? TALLY_NEEDS_ALL_TYPES : variables ? TALLY_NEEDS_VARIABLES : TALLY_NEEDS_LINES;
}

bool tally_rules_use_source_types(const struct tally_rules *rules) {
  for (size_t i = 0; i < rules->count; i++)
    if (rules->rules[i].uses_name || rules->rules[i].uses_types)
      return true;
  return false;
}

enum tally_key tally_caller_key(const struct tally_expr *tree) {
  const char *word = tree && tree->kind == TALLY_EXPR_NAME ? tree->name : "";
  return strcmp(word, "caller") == 0  ? TALLY_KEY_CALLER
         : strcmp(word, "stack") == 0 ? TALLY_KEY_STACK
                                      : TALLY_KEY_NONE;
}

unsigned tally_rule_effects(const struct tally_rule *rule) {
  unsigned traits = tally_action_opens_scope(rule->action) ? TALLY_INVENTORY_SETJMP : 0;
  for (size_t i = 0; i < rule->breakdown_count; i++) {
    if (rule->breakdowns[i].by == TALLY_BY_TARGET)
      traits |= TALLY_INVENTORY_FUNCTION_POINTERS;
    enum tally_key key = tally_caller_key(rule->breakdowns[i].value.tree);
    if (key != TALLY_KEY_NONE)
      traits |= key == TALLY_KEY_STACK ? TALLY_INVENTORY_CALLS : TALLY_INVENTORY_CALLS_BY_CALLER;
  }
  return traits;
}
