/* The tree of contexts that all threads share. NULL is the outermost, which has no key. */
#ifndef TALLY_SCOPES_CONTEXT_H
#define TALLY_SCOPES_CONTEXT_H

#include "core/label.h"
#include "log/log.h"

enum { TALLY_MAX_CONTEXTS = 1 << 20, TALLY_MAX_CONTEXT_DEPTH = 256 };

struct tally_context {
  struct tally_entry entry; /* `text` is the value, `owner` the parent, `number` the key's label */
  uint32_t id, depth;
  struct tally_definition definition;
};

void tally_context_attach(struct tally_shared *shared);

/* The context with this key and value inside `parent`. Past a limit it is the nearest that there
 * is room for, with a note. */
struct tally_context *tally_context_inside(struct tally_context *parent, struct tally_label *key,
                                           const char *value);

static inline uint32_t tally_context_id(const struct tally_context *context) {
  return context ? context->id : 0;
}

static inline const struct tally_label *tally_context_key(const struct tally_context *context) {
  return (const struct tally_label *)context->entry.number;
}

/* The context at `depth`, from 1, on the way to `context`. */
const struct tally_context *tally_context_at(const struct tally_context *context, uint32_t depth);

#endif
