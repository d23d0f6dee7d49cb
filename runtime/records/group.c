#include "records/group.h"

#include "common/atomics.h"
#include "core/arena.h"
#include "core/heap.h"

uint32_t tally_group_id(const struct tally_group *group) { return group ? group->id : 0; }

static bool make_group(void *entry, const void *unused) {
  (void)unused;
  struct tally_group *group = entry;
  struct tally_record_block record = {.block.kind = TALLY_BLOCK_GROUP,
                                      .parent = tally_group_id(group->entry.owner)};
  return (group->ticks = tally_arena_record_cells(record, &group->id));
}

/* The group that is named by the label's text up to its last `/` before `limit`. */
static struct tally_group *find_group(const struct tally_label *label, uint32_t limit) {
  const char *name = label->entry.text;
  struct tally_group *group = NULL;
  for (uint32_t start = 0, at = 0; at < limit; at++) {
    if (name[at] != '/' && name[at] != '\0')
      continue;
    struct tally_entry key = {TALLY_ENTRY_GROUP, at - start, name + start, group, 0};
    if (!(group = tally_index_get(&key, sizeof *group, make_group, NULL)))
      break;
    start = at + 1;
  }
  return group;
}

struct tally_group *tally_group_above(const struct tally_label *label) {
  return find_group(label, label->entry.length);
}

struct tally_group *tally_group_named(const struct tally_label *label) {
  bool ends_in_slash = label->entry.text[label->entry.length - 1] == '/';
  return find_group(label, label->entry.length + !ends_in_slash);
}

void tally_group_enrol(struct tally_group *group, int facet, void *record) {
  for (struct tally_member *member; group && (member = tally_allocate(sizeof *member));) {
    *member = (struct tally_member){group->members, facet, record};
    TALLY_PUBLISH(group->members, member);
    group = group->entry.owner;
  }
}
