#include "scopes/context.h"

#include "common/atomics.h"
#include "common/bytes.h"
#include "common/name.h"
#include "core/arena.h"
#include "core/process.h"

static uint64_t *context_count;

void tally_context_attach(struct tally_shared *shared) {
  context_count = tally_shared_take(shared, sizeof *context_count);
}

static bool make_context(void *entry, const void *unused) {
  (void)unused;
  struct tally_context *context = entry;
  const struct tally_context *parent = context->entry.owner;
  const struct tally_label *key = tally_context_key(context);
  struct tally_record_block record = {
      .block.kind = TALLY_BLOCK_CONTEXT, .label = key->id, .parent = tally_context_id(parent)};
  const struct tally_record_block *block =
      tally_arena_record(record, context->entry.text, context->entry.length);
  if (!block)
    return false;
  context->entry.text = tally_record_block_text(block);
  context->id = block->id;
  context->depth = parent ? parent->depth + 1 : 1;
  tally_log_define(&context->definition, block, key->entry.text);
  TALLY_ADD(*context_count, 1);
  return true;
}

/* NULL if the context is new and `most` exist. */
static struct tally_context *find(struct tally_context *parent, struct tally_label *key,
                                  const char *value, uint64_t most) {
  size_t length = tally_bytes_length(value);
  struct tally_entry entry = {TALLY_ENTRY_CONTEXT, (uint32_t)length, value, parent, (uintptr_t)key};
  if (length > TALLY_MAX_NAME)
    return NULL;
  if (TALLY_LOAD(*context_count) >= most)
    return tally_index_find(&entry);
  return tally_index_get(&entry, sizeof(struct tally_context), make_context, NULL);
}

struct tally_context *tally_context_inside(struct tally_context *parent, struct tally_label *key,
                                           const char *value) {
  enum { ROOM_FOR_OTHERS = TALLY_MAX_CONTEXTS / 8 };
  /* At the limit of depth, the new context replaces its parent, as it is the more specific. */
  bool too_deep = parent && parent->depth == TALLY_MAX_CONTEXT_DEPTH;
  if (too_deep)
    parent = parent->entry.owner;
  struct tally_context *context = find(parent, key, value, TALLY_MAX_CONTEXTS);
  if (too_deep || !context)
    tally_note(TALLY_NOTE_CONTEXTS);
  if (!context)
    context = find(parent, key, "other", TALLY_MAX_CONTEXTS + ROOM_FOR_OTHERS);
  return context ? context : parent;
}

const struct tally_context *tally_context_at(const struct tally_context *context, uint32_t depth) {
  while (context->depth > depth)
    context = context->entry.owner;
  return context;
}
