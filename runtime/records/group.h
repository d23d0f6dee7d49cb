/* What a tick samples. The group `a/b` holds each gauge and pulse whose name starts with `a/b/`. */
#ifndef TALLY_RECORDS_GROUP_H
#define TALLY_RECORDS_GROUP_H

#include "core/label.h"

struct tally_member {
  struct tally_member *next;
  int facet;
  void *record;
};

struct tally_group {
  struct tally_entry entry; /* `text` is the last component and `owner` the group above */
  uint32_t id;
  uint64_t *ticks;
  struct tally_member *members;
};

/* Puts a gauge or a pulse into every group above its name, given the innermost. These need
 * TALLY_LOCK_STATE. */
void tally_group_enrol(struct tally_group *group, int facet, void *record);
/* The innermost group above a name; NULL if there is none. */
struct tally_group *tally_group_above(const struct tally_label *label);
/* The group that a tick of this name samples. */
struct tally_group *tally_group_named(const struct tally_label *label);
uint32_t tally_group_id(const struct tally_group *group);

#endif
