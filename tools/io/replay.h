/* Merges many dumps of one program without parsing them.
 *
 * Such dumps have the same counters in the same order, and most of those lines never change. So
 * the plain counters of one dump are kept as a script, and later dumps are compared with it in long
 * stretches. Only where a value differs is anything parsed. Whatever the script does not foresee
 * goes to the parser as usual, so the result is always the same as without it.
 *
 * A plain counter's line says nothing that adds but its value. The rest (that it exists, its
 * location, its sites) reached the merge with the dump that the script was made from. */
#ifndef TALLY_IO_REPLAY_H
#define TALLY_IO_REPLAY_H

#include "io/lines.h"
#include "profile/profile.h"

/* Every dump must be merged into `into`, which nothing else may change meanwhile. */
struct replay *replay_new(struct profile *into);
void replay_free(struct replay *replay);

/* Makes the script from the first dump. Otherwise that waits for the second, as one may be all. */
void replay_expect_many(struct replay *replay);

/* A dump begins. Nothing of one that was never committed remains. */
void replay_begin(struct replay *replay);

/* Consumes the lines that the script foresees, if any come next. */
void replay_lines(struct replay *replay, struct lines *lines);

/* The parser tells of each line before it splits it, and then of what it was. */
void replay_saw_line(struct replay *replay, const char *line);
void replay_saw_file(struct replay *replay, int64_t id, const char *path);
void replay_saw_counter(struct replay *replay, struct record *counter, int64_t value);

/* The dump is sound: adds the consumed lines to the merge. The parsed ones, in `dump`, must be
 * absorbed next. */
void replay_commit(struct replay *replay, const struct profile *dump);

#endif
