/* Finds the few patterns among many that might match a text, so that choosing sites does not take
 * time in proportion to rules times functions. */
#ifndef TALLY_RULES_INDEX_H
#define TALLY_RULES_INDEX_H

#include "common/pattern.h"

#include <stdint.h>

struct tally_index;

struct tally_index *tally_index_create(void);
void tally_index_free(struct tally_index *index);

void tally_index_add(struct tally_index *index, const struct tally_pattern *pattern, uint32_t id);

/* The length of the shortest text that the index would file `pattern` under; 0 if it would be a
 * candidate for everything, as `*` is. */
size_t tally_index_selectivity(const struct tally_pattern *pattern);

/* Visits, perhaps more than once, every id whose pattern matches `text` or a part of it in any of
 * pattern.h's ways, and perhaps some others. */
void tally_index_candidates(const struct tally_index *index, const char *text,
                            void (*visit)(void *closure, uint32_t id), void *closure);

/* The same search a character at a time, for a text that branches. A place is what has been read of
 * a key, and is 0 at its start. Returns the next place, or 0 if no key goes on so, and visits the
 * ids of a key that ends there. */
uint32_t tally_index_step(const struct tally_index *index, uint32_t place, char character,
                          void (*visit)(void *closure, uint32_t id), void *closure);

#endif
