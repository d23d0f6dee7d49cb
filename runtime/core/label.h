/* A name, kept once, through which its records are found. */
#ifndef TALLY_CORE_LABEL_H
#define TALLY_CORE_LABEL_H

#include "common/atomics.h"
#include "common/records.h"
#include "core/index.h"

/* The records that one name can have: one of each enum kind, and these. */
enum { TALLY_FACET_PULSE = KINDS, TALLY_FACET_TICK, TALLY_FACETS };

/* A breakdown has this many rows, and then `other`. */
enum { TALLY_MAX_KEYS = 4096 };

struct tally_label {
  struct tally_entry entry; /* `text` is the name; `owner` the file's label, if it is file-local */
  uint32_t id, line;
  uint32_t key_count; /* in the breakdown that it is the prefix of */
  uint8_t verdict;    /* see event_filter.h */
  /* Its records, which tally_label_facet finds. Most names have only a counter. */
  void *counter;
  void **facets;
};

/* Both return NULL, with a note, for a name that is null, empty or too long, or for want of memory.
 */
struct tally_label *tally_label(const char *name);
struct tally_label *tally_label_in(const char *name, size_t length, struct tally_label *file,
                                   uint32_t line);

/* As tally_label, for a name that is about to be counted: a new label comes with its counter. */
struct tally_label *tally_label_to_count(const char *name);

/* Makes one of a label's records, under TALLY_LOCK_STATE. Returns NULL on failure. */
typedef void *tally_facet_maker(struct tally_label *label, uint32_t split);

void *tally_label_make_facet(struct tally_label *label, int facet, tally_facet_maker *make,
                             uint32_t split);

static inline void *tally_label_facet(struct tally_label *label, int facet, tally_facet_maker *make,
                                      uint32_t split) {
  void **facets = facet == KIND_COUNT ? NULL : TALLY_ACQUIRE(label->facets);
  void *found = facet == KIND_COUNT ? TALLY_ACQUIRE(label->counter)
                : facets            ? TALLY_ACQUIRE(facets[facet])
                                    : NULL;
  return found ? found : tally_label_make_facet(label, facet, make, split);
}

#endif
