/* Remembers what the parser made of one dump's counter lines, so that the next dumps of the same
 * program need not be parsed again. They have the same lines in the same order, and most of those
 * differ in nothing or in their number alone. Any other line goes to the parser as usual, so the
 * result is the same as without the cache, which knows nothing of a line's syntax.
 *
 * A dump of 45,000 counters takes 35 ms to parse, and 1 ms to go through the cache. */
#ifndef TALLY_IO_LINE_CACHE_H
#define TALLY_IO_LINE_CACHE_H

#include "io/lines.h"
#include "profile/profile.h"

/* Every dump must be merged into `into`, which nothing else may change meanwhile. */
struct line_cache *line_cache_new(struct profile *into);
void line_cache_free(struct line_cache *cache);

/* Fills the cache from the first dump. Otherwise that waits for the second, as one may be all. */
void line_cache_expect_many(struct line_cache *cache);

/* A dump begins. Nothing of one that was never committed remains. */
void line_cache_begin(struct line_cache *cache);

/* Consumes lines for as long as they are the ones that the cache expects. */
void line_cache_take(struct line_cache *cache, struct lines *lines);

/* The parser shows each line before it splits it, and then says what it was. It tells of a counter
 * only if nothing but its number adds up; that number is `length` bytes at `offset` in the line. */
void line_cache_saw_line(struct line_cache *cache, const char *line);
void line_cache_saw_file(struct line_cache *cache, int64_t id, const char *path);
void line_cache_saw_counter(struct line_cache *cache, struct record *counter, int64_t value,
                            size_t offset, size_t length);

/* The dump is sound: adds the consumed lines to the merge. The parsed ones, in `dump`, must be
 * absorbed next. */
void line_cache_commit(struct line_cache *cache, const struct profile *dump);

#endif
