/* Finds the rules that name a site, in time that does not grow with the number of rules. The pass
 * asks it about the IR, and the command about inventories, so the two always agree. */
#ifndef TALLY_RULES_MATCHER_H
#define TALLY_RULES_MATCHER_H

#include "rules/rules.h"

enum { TALLY_MAX_SPELLINGS = 8 };

/* A function, type, opcode, mark or file, as patterns see it. */
struct tally_spellings {
  uint64_t identity;                       /* answers are remembered by it */
  const char *listed[TALLY_MAX_SPELLINGS]; /* the full name is the first */
  size_t count;
  /* The further spellings of C++, as in choices.h. They take time to make, so they are asked for
   * only where they matter. A file needs none. */
  const char *(*choices)(void *closure);
  void *closure;
};

bool tally_spellings_match(const struct tally_spellings *name, const struct tally_pattern *pattern);

struct tally_site {
  enum tally_point point;
  const struct tally_spellings *holder, *file;
  const struct tally_spellings *subject; /* a callee, type, opcode or mark; may be NULL */
  uint32_t line;
};

/* Numbers of rules, in rising order. */
struct tally_rule_ids {
  uint32_t *items;
  size_t count;
};

void tally_rule_ids_sort(struct tally_rule_ids *ids);

struct tally_matcher *tally_matcher_create(void);
void tally_matcher_free(struct tally_matcher *matcher);

/* Add all rules before the first match. The rule must outlive the matcher. */
void tally_matcher_add(struct tally_matcher *matcher, const struct tally_rule *rule, uint32_t id);

/* Whether any rule, other than an exclusion, could choose such a site. */
bool tally_matcher_wants(const struct tally_matcher *matcher, enum tally_point point);

/* Exclusions too. The answer lasts until the next call. */
struct tally_rule_ids tally_matcher_match(struct tally_matcher *matcher,
                                          const struct tally_site *site);

#endif
