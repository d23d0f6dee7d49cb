#include "scopes/timer.h"

#include "common/atomics.h"
#include "core/arena.h"
#include "core/process.h"

enum { MAX_STEPS = 4 * TALLY_MAX_TIMER_PATHS };

/* Remembers the way from a node by a label, which takes a walk up the path to work out. */
struct step {
  struct tally_entry entry; /* `owner` is the node and `number` the label */
  struct tally_node *to;
};

static struct {
  uint64_t paths, steps;
} *counts;

void tally_timer_attach(struct tally_shared *shared) {
  counts = tally_shared_take(shared, sizeof *counts);
}

static bool ends_in(const struct tally_path *path, const struct tally_label *label) {
  return path && path->entry.number == (uintptr_t)label;
}

static bool holds(const struct tally_path *path, const struct tally_label *label) {
  while (path && !ends_in(path, label))
    path = path->entry.owner;
  return path;
}

static bool make_path(void *entry, const void *label_of_path) {
  struct tally_path *path = entry;
  const struct tally_path *parent = path->entry.owner;
  const struct tally_label *label = label_of_path;
  struct tally_record_block record = {.block.kind = TALLY_BLOCK_TIMER,
                                      .label = label->id,
                                      .parent = parent ? parent->definition.record->id : 0};
  const struct tally_record_block *block = tally_arena_record(record, "", 0);
  if (!block)
    return false;
  path->depth = parent ? parent->depth + 1 : 1;
  path->reentry = holds(parent, label);
  path->overflow = path->entry.kind == TALLY_ENTRY_OTHER;
  tally_log_define(&path->definition, block, label->entry.text);
  TALLY_ADD(counts->paths, 1);
  return true;
}

static struct tally_path *get_path(uint32_t kind, struct tally_path *parent,
                                   struct tally_label *label, bool may_make) {
  struct tally_entry key = {.kind = kind, .owner = parent, .number = (uintptr_t)label};
  return may_make ? tally_index_get(&key, sizeof(struct tally_path), make_path, label)
                  : tally_index_find(&key);
}

/* Past the limits, calls and self times are still kept by name, under a root called `other`. */
static struct tally_path *overflow_path(struct tally_label *label) {
  struct tally_label *other = tally_label("other");
  struct tally_path *root = other ? get_path(TALLY_ENTRY_OTHER, NULL, other, true) : NULL;
  if (!tally_note_add(TALLY_NOTE_TIMER_PATHS, 0))
    tally_note(TALLY_NOTE_TIMER_PATHS);
  return root ? get_path(TALLY_ENTRY_OTHER, root, label, true) : NULL;
}

static struct tally_path *next_path(struct tally_path *path, struct tally_label *label) {
  if (path && path->reentry && !ends_in(path, label) && holds(path, label))
    path = path->entry.owner;
  if (ends_in(path, label))
    return path;
  if (path && (path->overflow || path->depth == TALLY_MAX_TIMER_DEPTH))
    return overflow_path(label);
  bool room = TALLY_LOAD(counts->paths) < TALLY_MAX_TIMER_PATHS;
  path = get_path(TALLY_ENTRY_PATH, path, label, room);
  return path ? path : overflow_path(label);
}

static bool make_node(void *entry, const void *unused) {
  (void)unused;
  struct tally_node *node = entry;
  uint32_t first_total = tally_node_path(node)->definition.record->first_total;
  return (node->cells = tally_arena_shard(first_total, TALLY_TIMER_CELLS));
}

static bool make_step(void *entry, const void *to) {
  ((struct step *)entry)->to = (struct tally_node *)to;
  TALLY_ADD(counts->steps, 1);
  return true;
}

struct tally_node *tally_timer_step(const struct tally_node *node, struct tally_label *label) {
  struct tally_entry way = {
      .kind = TALLY_ENTRY_STEP, .owner = (void *)node, .number = (uintptr_t)label};
  const struct step *step = tally_index_find(&way);
  if (step)
    return step->to;
  struct tally_entry key = {.kind = TALLY_ENTRY_NODE,
                            .owner = next_path(tally_node_path(node), label),
                            .number = node->entry.number};
  struct tally_node *to = key.owner ? tally_index_get(&key, sizeof *to, make_node, NULL) : NULL;
  if (to && TALLY_LOAD(counts->steps) < MAX_STEPS)
    tally_index_get(&way, sizeof *step, make_step, to);
  return to;
}
