/* Which actions, points, values and clauses go together. */
#include "rules/memory.h"
#include "rules/rule.h"

#include <stdlib.h>
#include <string.h>

/* An error to report at `place`, if the rule has that part and the condition applies. */
struct objection {
  const char *place;
  bool applies;
  const char *reason;
};

static const char *earliest(const char *const *places, size_t count) {
  const char *first = NULL;
  for (size_t i = 0; i < count; i++)
    if (places[i] && (!first || places[i] < first))
      first = places[i];
  return first;
}

bool tally_rule_check(const struct tally_lexer *lexer, const struct tally_rule *rule,
                      const struct tally_places *places) {
  enum tally_action action = rule->action;
  enum tally_point point = rule->point;
  unsigned traits = tally_points[point].traits;
  enum tally_op op = tally_actions[action].op;
  bool scope = tally_action_opens_scope(action);
  bool switches = tally_action_switches(action);
  const char *by = earliest(places->by, TALLY_BY_KINDS);
  const char *run_time_by[TALLY_BY_KINDS];
  for (size_t i = 0; i < TALLY_BY_KINDS; i++)
    run_time_by[i] = tally_by_keys[i].key != TALLY_KEY_NONE ? places->by[i] : NULL;
  const char *not_a_filter[] = {
      places->condition, by, places->late, places->standby, places->capacity, places->fidelity};
  const struct tally_mentions *mentions = &places->mentions;
  const struct objection objections[] = {
      {places->name, action == TALLY_ACTION_EXCLUDE || switches,
       "it records nothing, so it takes no name"},
      {earliest(not_a_filter, sizeof not_a_filter / sizeof *not_a_filter),
       action == TALLY_ACTION_EXCLUDE, "its only clauses are 'in', 'file' and 'line'"},
      {places->action, !tally_actions[action].prefix && !rule->name,
       "it has no default name: start the rule with 'NAME = '"},
      {places->point, op == TALLY_OP_TIMER && !(traits & TALLY_TAKES_TIMER),
       "a timer needs a start and an end, which only entry:, call:, icall: and loop: have"},
      {places->point, op == TALLY_OP_CONTEXT_TEXT && !(traits & TALLY_TAKES_CONTEXT),
       "a context goes around a function or a call: use entry:, call: or icall:"},
      {mentions->ret, !(traits & TALLY_HAS_RET),
       "'ret' is what a function returns, which only entry:, exit:, call: and icall: see"},
      {mentions->trips, point != TALLY_POINT_LOOP, "only loop: has 'trips'"},
      {mentions->delta, point != TALLY_POINT_MARK, "only mark: has a 'delta'"},
      {mentions->ret, scope, "it starts before 'ret' is known"},
      {mentions->trips, scope, "it starts before 'trips' is known"},
      {places->by[TALLY_BY_TARGET], point != TALLY_POINT_ICALL,
       "only icall: has a target to break down by"},
      {by, op == TALLY_OP_CONTEXT_TEXT, "a context is no record, so 'by' has nothing to divide"},
      {by, switches, "it records nothing, so 'by' has nothing to divide"},
      {places->standby, switches, "it records nothing, so it cannot be switched itself"},
      {places->standby, op == TALLY_OP_STATIC, "it emits no code, so there is nothing to switch"},
      {places->late, point == TALLY_POINT_MARK,
       "marks are replaced before optimisation, so they cannot be chosen 'late'"},
      {places->buckets, op != TALLY_OP_HIST && op != TALLY_OP_PULSE,
       "only a histogram or a pulse has buckets"},
      {places->capacity, op != TALLY_OP_GAUGE, "only a gauge has a capacity"},
      {places->condition, op == TALLY_OP_STATIC, "it emits no code, so it cannot test a condition"},
      {earliest(run_time_by, TALLY_BY_KINDS), op == TALLY_OP_STATIC,
       "it emits no code, so its only keys are fn, site and body"},
  };
  for (size_t i = 0; i < sizeof objections / sizeof *objections; i++)
    if (objections[i].place && objections[i].applies)
      return tally_lexer_fail(lexer, objections[i].place, "bad '%s' rule: %s",
                              tally_actions[action].name, objections[i].reason);
  return true;
}

static const char *record_kind(enum tally_action action) { return tally_actions[action].record; }

static int compare_name_then_place(const void *left, const void *right) {
  const struct tally_rule *a = *(const struct tally_rule *const *)left;
  const struct tally_rule *b = *(const struct tally_rule *const *)right;
  int order = strcmp(a->name, b->name);
  return order != 0 ? order : (a > b) - (a < b);
}

bool tally_rules_check_names(const struct tally_rules *rules, struct tally_rules_error *error) {
  const struct tally_rule **named = tally_rules_allocate((rules->count + 1) * sizeof *named);
  size_t count = 0;
  for (size_t i = 0; i < rules->count; i++)
    if (rules->rules[i].name && record_kind(rules->rules[i].action))
      named[count++] = &rules->rules[i];
  qsort(named, count, sizeof *named, compare_name_then_place);
  bool agree = true;
  for (size_t i = 1; i < count && agree; i++) {
    const struct tally_rule *earlier = named[i - 1], *later = named[i];
    agree = strcmp(earlier->name, later->name) != 0 ||
            strcmp(record_kind(earlier->action), record_kind(later->action)) == 0;
    if (!agree)
      tally_rules_fail(error, later->position, "'%.100s' is %s here, but %s at %u:%u", later->name,
                       record_kind(later->action), record_kind(earlier->action),
                       earlier->position.line, earlier->position.column);
  }
  free(named);
  return agree;
}
