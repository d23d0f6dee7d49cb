/* The inside of a compiled pattern, for the files that compile, match and index one. */
#ifndef TALLY_COMMON_PATTERN_PARTS_H
#define TALLY_COMMON_PATTERN_PARTS_H

#include "common/pattern.h"

#include <regex.h>
#include <stdint.h>

enum tally_syntax {
  TALLY_SYNTAX_PLAIN, /* no wildcard, or a malformed glob */
  TALLY_SYNTAX_GLOB,
  TALLY_SYNTAX_REGEX,
};

struct tally_alternative {
  const char *text; /* inside the pattern's own, after any `!` and `re:` */
  const char *glob; /* the same, with `***` for the three bytes of each ellipsis */
  size_t length;
  enum tally_syntax syntax;
  bool negated;
  bool printed; /* it has an ellipsis or an escape, as a name in a report may */
};

struct tally_pattern {
  char *text, *glob;
  size_t length;
  bool has_regex; /* only the last alternative can be one */
  regex_t regex;
  struct tally_pattern_error flaw; /* the first; its cause is NULL if there is none */
  size_t count;
  struct tally_alternative alternatives[];
};

/* A glob being matched, as the set of its offsets that the text so far can lead to. */
struct tally_glob_run {
  const char *glob;
  size_t length;
  bool printed;
  size_t star; /* the last `*` that was reached; nothing before it matters any more */
  size_t last; /* no offset beyond this is in the set */
  uint64_t reached[TALLY_MAX_GLOB / 64 + 1];
};

/* The length of the `[…]` that starts the text, or 0 if it is never closed. */
size_t tally_glob_class_length(const char *text, size_t length);

/* Returns NULL, or what is wrong with the glob at `*offset`. */
const char *tally_glob_check(const char *glob, size_t length, size_t *offset);

/* The glob must have passed tally_glob_check, unless it is read as a `printed` name: then only `*`
 * and the escapes of reports are special, and it need only be short enough. */
void tally_glob_start(struct tally_glob_run *run, const char *glob, size_t length, bool printed);
/* Lets a match also begin at the text that is fed next. */
void tally_glob_restart(struct tally_glob_run *run);
/* `optional` text is one character that the glob may match or pass over. Returns false if no
 * further text can lead to a match. */
bool tally_glob_feed(struct tally_glob_run *run, const char *text, size_t length, bool optional);
bool tally_glob_accepts(const struct tally_glob_run *run);
/* Lets `run` also go on from wherever `other`, a run of the same glob, has got to. */
void tally_glob_merge(struct tally_glob_run *run, const struct tally_glob_run *other);

/* Returns NULL, or what is wrong with the regex at `*offset`. */
const char *tally_regex_compile(regex_t *regex, const char *text, size_t *offset);

/* The length of the bracket expression that starts the text, or of all of it if none ends. */
size_t tally_regex_class_length(const char *text);

#endif
