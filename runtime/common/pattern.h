/* The one pattern syntax of rules, the runtime and every command; see docs/names.md. */
#ifndef TALLY_COMMON_PATTERN_H
#define TALLY_COMMON_PATTERN_H

#include <stdbool.h>
#include <stddef.h>

struct tally_pattern;

struct tally_pattern_error {
  size_t offset;   /* in bytes from the pattern's start */
  char cause[160]; /* such as "'[' is never closed" */
};

/* Returns NULL and fills `error` if the text is malformed or past a limit. Uses malloc. */
struct tally_pattern *tally_pattern_compile(const char *text, struct tally_pattern_error *error);
void tally_pattern_free(struct tally_pattern *pattern);

/* Matching is thread-safe, and a glob allocates nothing. */

/* One whole word, such as an opcode. */
bool tally_pattern_matches(const struct tally_pattern *pattern, const char *text);

/* A record's name, or the name of anything that the record is beneath. */
bool tally_pattern_matches_record(const struct tally_pattern *pattern, const char *name);

/* The whole path, or any tail after a `/`. */
bool tally_pattern_matches_file(const struct tally_pattern *pattern, const char *path);

/* A thing with several spellings, such as a function: an alternative that matches any of them
 * chooses it, or takes it away. */
bool tally_pattern_matches_any(const struct tally_pattern *pattern, const char *const *spellings,
                               size_t count);

#endif
