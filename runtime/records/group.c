#include "records/group.h"

#include "core/process.h"
#include "records/gauge.h"
#include "records/pulse.h"

struct member {
  struct member *next;
  enum tally_facet facet;
  void *record;
};

struct tally_group {
  struct tally_entry entry; /* `text` is the last component and `owner` the group above */
  uint32_t id;
  uint64_t *ticks;
  struct member *members;
};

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

void tally_group_enrol(struct tally_group *group, enum tally_facet facet, void *record) {
  for (struct member *member; group && (member = tally_allocate(sizeof *member));) {
    *member = (struct member){group->members, facet, record};
    TALLY_PUBLISH(group->members, member);
    group = group->entry.owner;
  }
}

static void *make_tick(struct tally_label *label, uint32_t split) {
  (void)split;
  bool ends_in_slash = label->entry.text[label->entry.length - 1] == '/';
  return find_group(label, label->entry.length + !ends_in_slash);
}

/* The reader works out the samples of 0, so an idle pulse costs no write, and one that appears late
 * has its earlier ticks. */
void tally_group_tick(struct tally_label *label) {
  struct tally_group *group = tally_label_facet(label, TALLY_FACET_TICK, make_tick, 0);
  struct tally_thread *thread = tally_thread();
  if (!group || !thread)
    return;
  TALLY_ADD(*group->ticks, 1);
  tally_pulse_thread_ticks(thread);
  for (struct member *member = TALLY_ACQUIRE(group->members); member; member = member->next) {
    if (member->facet == TALLY_FACET_GAUGE)
      tally_gauge_sample(member->record);
    else
      tally_pulse_sample(member->record, thread);
  }
}
