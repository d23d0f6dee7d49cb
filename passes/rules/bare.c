#include "rules/bare.h"

const char *tally_bare_refusal(enum tally_op op) {
  switch (op) {
  case TALLY_OP_COUNT:
  case TALLY_OP_SUM:
  case TALLY_OP_HIST:
  case TALLY_OP_STATIC:
  case TALLY_OP_GAUGE:
  case TALLY_OP_CAPACITY:
  case TALLY_OP_BEGIN:
  case TALLY_OP_END:
  case TALLY_OP_TIMER:
    return NULL;
  case TALLY_OP_PULSE:
  case TALLY_OP_TICK:
    return "pulses and ticks need memory for each thread; use a histogram";
  case TALLY_OP_EVENT_INT:
  case TALLY_OP_EVENT_UINT:
  case TALLY_OP_EVENT_DOUBLE:
    return "an event needs memory for each context that it meets; use a histogram";
  case TALLY_OP_CONTEXT_TEXT:
  case TALLY_OP_CONTEXT_INT:
    return "a context needs memory for each of its values";
  default:
    return "the bare runtime has only counters, histograms, gauges and timers";
  }
}

static const char *refusal_of_buckets(uint32_t split) {
  return split & (split - 1) ? "buckets must be a power of two, as others take a 64-bit division"
                             : NULL;
}

static const char *refusal_of(const struct tally_rule *rule) {
  if (rule->standby)
    return "nothing outside the program can switch its probes on; use 'if' with a variable";
  for (size_t i = 0; i < rule->breakdown_count; i++)
    if (tally_by_keys[rule->breakdowns[i].by].key != TALLY_KEY_NONE)
      return "this 'by' needs memory for each key that the program meets; use 'by fn', 'by site', "
             "'if' or a histogram";
  const char *why = tally_bare_refusal(tally_actions[rule->action].op);
  return why ? why : refusal_of_buckets(rule->buckets);
}

bool tally_settings_check_bare(const struct tally_lexer *lexer, const struct tally_word *last,
                               const struct tally_settings *settings) {
  const char *why = settings->update == TALLY_SET_SHARDED
                        ? "update=sharded needs thread-local storage"
                        : refusal_of_buckets(settings->buckets);
  return !settings->bare || !why ||
         tally_lexer_fail(lexer, last->start, "with runtime=bare, %s", why);
}

bool tally_rules_check_bare(const struct tally_rules *rules, struct tally_rules_error *error) {
  for (size_t i = 0; rules->settings.bare && i < rules->count; i++) {
    const struct tally_rule *rule = &rules->rules[i];
    const char *why = rule->fidelity >= rules->settings.fidelity ? refusal_of(rule) : NULL;
    if (why)
      return tally_rules_fail(error, rule->position, "'%.60s' cannot work with runtime=bare: %s",
                              rule->text, why);
  }
  return true;
}
