/* The one pattern syntax of rules, the runtime and every command; see docs/names.md. */
#ifndef TALLY_COMMON_PATTERN_H
#define TALLY_COMMON_PATTERN_H

#include <stdbool.h>
#include <stddef.h>

enum {
  TALLY_MAX_PATTERN = 1 << 24,  /* bytes in a whole pattern */
  TALLY_MAX_GLOB = 4096,        /* bytes in an alternative that has wildcards */
  TALLY_MAX_REGEX = 2048,       /* bytes in a regex once its repetitions are written out */
  TALLY_MAX_REGEX_NESTING = 32, /* groups inside groups */
};

struct tally_pattern;

struct tally_pattern_error {
  size_t offset;     /* in bytes from the pattern's start */
  const char *cause; /* a constant, such as "'[' is never closed" */
};

/* Compiles `text` into `memory`, which is tally_pattern_size(text) zeroed bytes, aligned for a
 * pointer. Returns NULL and fills `error` if the text is empty, too long or a bad regex. Nothing of
 * the C library's is called but regcomp and regexec, and those only for `re:`. Code that may use
 * malloc has a simpler way in pattern_heap.h. */
size_t tally_pattern_size(const char *text);
struct tally_pattern *tally_pattern_compile_in(void *memory, const char *text,
                                               struct tally_pattern_error *error);

/* A malformed glob, such as `a[b`, still compiles, since it may be a name and a name must match
 * itself. This says what is wrong with it, or returns NULL. Report it as an error unless the
 * pattern turns out to match something. */
const struct tally_pattern_error *tally_pattern_flaw(const struct tally_pattern *pattern);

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

/* The same, for a thing with yet more spellings: `also_matches` says whether an alternative matches
 * one of those. It is asked only where the answer matters. */
struct tally_alternative;
typedef bool tally_alternative_test(const struct tally_alternative *alternative, void *closure);
bool tally_pattern_matches_any_or(const struct tally_pattern *pattern, const char *const *spellings,
                                  size_t count, tally_alternative_test *also_matches,
                                  void *closure);
/* Likewise for a record's name. `also_matches` may be NULL. */
bool tally_pattern_matches_record_or(const struct tally_pattern *pattern, const char *name,
                                     tally_alternative_test *also_matches, void *closure);

#endif
