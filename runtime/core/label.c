#include "core/label.h"

#include "common/atomics.h"
#include "common/bytes.h"
#include "common/name.h"
#include "core/arena.h"
#include "core/heap.h"
#include "core/lock.h"
#include "core/process.h"

static bool append_label(struct tally_label *label, struct tally_record_block record) {
  const struct tally_record_block *block =
      tally_arena_record(record, label->entry.text, label->entry.length);
  if (!block)
    return false;
  label->id = block->id;
  label->entry.text = tally_record_block_text(block);
  return true;
}

static bool make_label(void *entry, const void *line) {
  struct tally_label *label = entry;
  const struct tally_label *file = label->entry.owner;
  label->line = *(const uint32_t *)line;
  return append_label(label, (struct tally_record_block){.block.kind = TALLY_BLOCK_LABEL,
                                                         .parent = file ? file->id : 0,
                                                         .number = label->line});
}

static bool make_counted_label(void *entry, const void *unused) {
  (void)unused;
  struct tally_label *label = entry;
  label->counter = tally_arena_sum_cells();
  return label->counter &&
         append_label(label, (struct tally_record_block){.block.kind = TALLY_BLOCK_COUNTED_LABEL,
                                                         .owner = (uintptr_t)label->counter});
}

static struct tally_label *get(const char *name, size_t length, struct tally_label *file,
                               uint32_t line, tally_entry_maker *make) {
  if (length == 0 || length > TALLY_MAX_NAME) {
    tally_note(TALLY_NOTE_BAD_NAME);
    return NULL;
  }
  struct tally_entry key = {TALLY_ENTRY_LABEL, (uint32_t)length, name, file, 0};
  return tally_index_get(&key, sizeof(struct tally_label), make, &line);
}

struct tally_label *tally_label_in(const char *name, size_t length, struct tally_label *file,
                                   uint32_t line) {
  return get(name, length, file, line, make_label);
}

struct tally_label *tally_label(const char *name) {
  return get(name, name ? tally_bytes_length(name) : 0, NULL, 0, make_label);
}

struct tally_label *tally_label_to_count(const char *name) {
  return get(name, name ? tally_bytes_length(name) : 0, NULL, 0, make_counted_label);
}

void *tally_label_make_facet(struct tally_label *label, int facet, tally_facet_maker *make,
                             uint32_t split) {
  tally_lock(TALLY_LOCK_STATE);
  if (facet != KIND_COUNT && !label->facets)
    TALLY_PUBLISH(label->facets, tally_allocate(TALLY_FACETS * sizeof *label->facets));
  void **place = facet == KIND_COUNT ? &label->counter
                 : label->facets     ? &label->facets[facet]
                                     : NULL;
  void *record = place ? *place : NULL;
  if (place && !record)
    TALLY_PUBLISH(*place, record = make(label, split));
  tally_unlock(TALLY_LOCK_STATE);
  return record;
}
