#include "rules/builtins.h"

static const struct tally_builtin builtins[] = {
    /* Replaced by another call. */
    {"bcopy", "memmove"},
    {"bzero", "memset"},
    {"mempcpy", "memcpy"},
    {"llabs", "labs"}, /* both become llvm.abs.i64 */
    /* Replaced by instructions. A remainder calls libm in the end. */
    {"abs", NULL},
    {"labs", NULL},
    {"fmod", NULL},
    {"fmodf", NULL},
    {"fmodl", NULL},
    /* Replaced by the result, if the arguments are constants. */
    {"bcmp", NULL},
    {"memchr", NULL},
    {"memcmp", NULL},
    {"strchr", NULL},
    {"strcmp", NULL},
    {"strlen", NULL},
    {"strncmp", NULL},
    {"wcschr", NULL},
    {"wcscmp", NULL},
    {"wcslen", NULL},
    {"wcsncmp", NULL},
    {"wmemchr", NULL},
    {"wmemcmp", NULL},
    {NULL, NULL}};

static bool counts_calls_of(const struct tally_rules *rules, const char *name) {
  for (size_t i = 0; name && i < rules->count; i++) {
    const struct tally_rule *rule = &rules->rules[i];
    if (rule->point == TALLY_POINT_CALL && rule->action != TALLY_ACTION_EXCLUDE && !rule->late &&
        tally_pattern_matches_any(rule->pattern, &name, 1))
      return true;
  }
  return false;
}

const struct tally_builtin *tally_rules_next_builtin(const struct tally_rules *rules,
                                                     const struct tally_builtin *previous) {
  /* A rule on memset must not count the calls of bzero. */
  for (const struct tally_builtin *next = previous ? previous + 1 : builtins; next->name; next++)
    if (!rules || counts_calls_of(rules, next->name) || counts_calls_of(rules, next->replacement))
      return next;
  return NULL;
}
