#include "core/label.h"

#include "common/atomics.h"
#include "common/bytes.h"
#include "common/name.h"
#include "core/arena.h"
#include "core/lock.h"
#include "core/process.h"

static bool make_label(void *entry, const void *line) {
  struct tally_label *label = entry;
  const struct tally_label *file = label->entry.owner;
  label->line = *(const uint32_t *)line;
  struct tally_record_block record = {
      .block.kind = TALLY_BLOCK_LABEL, .parent = file ? file->id : 0, .number = label->line};
  const struct tally_record_block *block =
      tally_arena_record(record, label->entry.text, label->entry.length);
  if (!block)
    return false;
  label->id = block->id;
  label->entry.text = tally_record_block_text(block);
  return true;
}

struct tally_label *tally_label_in(const char *name, size_t length, struct tally_label *file,
                                   uint32_t line) {
  if (length == 0 || length > TALLY_MAX_NAME) {
    tally_note(TALLY_NOTE_BAD_NAME);
    return NULL;
  }
  struct tally_entry key = {TALLY_ENTRY_LABEL, (uint32_t)length, name, file, 0};
  return tally_index_get(&key, sizeof(struct tally_label), make_label, &line);
}

struct tally_label *tally_label(const char *name) {
  return tally_label_in(name, name ? tally_bytes_length(name) : 0, NULL, 0);
}

void *tally_label_make_facet(struct tally_label *label, int facet, tally_facet_maker *make,
                             uint32_t split) {
  tally_lock(TALLY_LOCK_STATE);
  void *record = label->facets[facet] ? label->facets[facet] : make(label, split);
  TALLY_PUBLISH(label->facets[facet], record);
  tally_unlock(TALLY_LOCK_STATE);
  return record;
}
