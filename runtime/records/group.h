/* What a tick samples. The group `a/b` holds each gauge and pulse whose name starts with `a/b/`. */
#ifndef TALLY_RECORDS_GROUP_H
#define TALLY_RECORDS_GROUP_H

#include "records/label.h"

struct tally_group;

/* Puts a gauge or a pulse into every group above its name, given the innermost. These three need
 * TALLY_LOCK_STATE. */
void tally_group_enrol(struct tally_group *group, enum tally_facet facet, void *record);
/* The innermost group above a name; NULL if there is none. */
struct tally_group *tally_group_above(const struct tally_label *label);
uint32_t tally_group_id(const struct tally_group *group);

void tally_group_tick(struct tally_label *label);

#endif
