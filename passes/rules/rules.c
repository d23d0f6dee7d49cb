#include "rules/rules.h"

#include "rules/bare.h"
#include "rules/memory.h"
#include "rules/rule.h"
#include "rules/settings.h"

#include <stdlib.h>

static bool parse_statement(struct tally_lexer *lexer, struct tally_rules *rules) {
  const struct tally_word *first = &lexer->words[0];
  if (tally_word_is(first, "set") && !(lexer->count > 1 && tally_word_is(first + 1, "="))) {
    lexer->next++;
    return tally_settings_parse(lexer, &rules->settings);
  }
  if (rules->count == TALLY_MAX_RULES)
    return tally_lexer_fail(lexer, first->start, "there are more than %d rules", TALLY_MAX_RULES);
  rules->rules = tally_rules_extend(rules->rules, rules->count, sizeof *rules->rules);
  struct tally_rule *rule = &rules->rules[rules->count++];
  struct tally_places places = {0};
  return tally_rule_parse(lexer, rule, &places) && tally_rule_check(lexer, rule, &places);
}

static bool parse_statements(struct tally_lexer *lexer, struct tally_rules *rules) {
  while (tally_lexer_read_statement(lexer)) {
    if (lexer->count == 0)
      return true;
    if (!parse_statement(lexer, rules))
      break;
  }
  return false;
}

struct tally_rules *tally_rules_parse(const char *text, size_t length,
                                      struct tally_rules_error *error) {
  if (length > TALLY_MAX_RULES_TEXT) {
    tally_rules_fail(error, (struct tally_position){1, 1}, "the rules are longer than %d MiB",
                     TALLY_MAX_RULES_TEXT >> 20);
    return NULL;
  }
  struct tally_rules *rules = tally_rules_allocate(sizeof *rules);
  rules->settings = tally_settings_default();
  struct tally_lexer lexer = tally_lexer_open(length > 0 ? text : "", length, error);
  bool valid = parse_statements(&lexer, rules) && tally_rules_check_names(rules, error) &&
               tally_rules_check_bare(rules, error);
  tally_lexer_close(&lexer);
  if (valid)
    return rules;
  tally_rules_free(rules);
  return NULL;
}

void tally_rules_free(struct tally_rules *rules) {
  if (!rules)
    return;
  for (size_t i = 0; i < rules->count; i++)
    tally_rule_free(&rules->rules[i]);
  free(rules->rules);
  free(rules->settings.stats);
  free(rules);
}
