/* Dumps as text, for tests. Whatever these return lasts until dumps_release. */
#ifndef TALLY_TEST_DUMPS_H
#define TALLY_TEST_DUMPS_H

#include "io/input.h"

/* A teardown function for cmocka. */
int dumps_release(void **state);

char *joined(const char *first, const char *second);
/* Turns each `|` into a tab. */
char *tabbed(const char *text);
/* A whole dump around the lines, which are then tabbed. */
char *dump_of(int runs, const char *lines);

/* Each fails the test if the text is refused. */
struct profile *read_text(const char *text);
struct profile *read_text_with(const char *text, const struct input_hooks *hooks);
char *written(struct profile *profile);
/* What `tally merge` makes of the text. */
char *merged(const char *text);

/* One run of a made-up program with all kinds of record. Runs of one `program` share most lines;
 * `oddity` in 1000 lines are dropped, repeated or altered. */
char *random_dump(unsigned program, unsigned *seed, int oddity);

#endif
