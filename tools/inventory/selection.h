/* What a set of rules would choose in a build's objects, found without compiling them. Only the
 * pass can tell whether a rule's values have a meaning at a site, so this may choose more. */
#ifndef TALLY_INVENTORY_SELECTION_H
#define TALLY_INVENTORY_SELECTION_H

#include "inventory/inventory.h"

/* `rules` may be NULL, and must outlive the selection. */
struct selection *selection_create(const struct tally_rules *rules);
void selection_free(struct selection *selection);

/* Whether the rule's sites are known only as the object is compiled. It is then taken to choose the
 * `op:` site of each function that it might reach. */
bool rule_is_unforeseeable(const struct tally_rule *rule);

struct chosen_site {
  const struct inventory *inventory;
  enum tally_point point;
  const struct tally_inventory_site *site;
  struct tally_rule_ids rules; /* that name it, exclusions too; they last for the visit */
};

void selection_visit(struct selection *selection, const struct inventory *inventory,
                     void (*visit)(void *closure, const struct chosen_site *chosen), void *closure);

/* Two sets of rules have the same key only if they give the object the same code and probes. */
uint64_t selection_key(struct selection *selection, const struct inventory *inventory);

/* Whether a copy of the object is worth keeping and safe to use: its key holds no rule, so few
 * others are like it, and the compile reads and writes only files that the compiler names. */
bool selection_may_cache(struct selection *selection, const struct inventory *inventory);

/* Like selection_key, for any object at all, which depends on every rule. It is 0 if there are
 * none. */
uint64_t rules_key(const struct tally_rules *rules);

/* Says that the inventories are of objects that were compiled with these rules. A rule then counts
 * as unmatched where the pass found that it could take none of its sites. */
void selection_heed_misses(struct selection *selection);

/* The first rule at or after `from` that has named no site in the inventories that were visited or
 * given a key, or else the number of rules. */
size_t selection_next_unmatched(const struct selection *selection, size_t from);

#endif
