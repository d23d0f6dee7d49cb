/* Names are paths: `a/b` is a part of `a`, and `a:b` is measured against `a`. `::`, and anything
 * inside closed parentheses, separates nothing. No function here allocates. */
#ifndef TALLY_COMMON_NAME_H
#define TALLY_COMMON_NAME_H

#include <stdbool.h>
#include <stddef.h>

enum {
  TALLY_MAX_NAME = 1 << 20,     /* the longest name, in bytes */
  TALLY_MAX_NAME_NESTING = 256, /* a `(` with deeper nesting inside it counts as unclosed */
};

/* The most bytes of a program's text that a rule reads, to compare it or to name a row. */
enum { TALLY_MAX_TEXT = 256 };

/* After a record's name, these name the counters of the hits that its rule had no value for. */
#define TALLY_LEFT_OUT_NULL ":left-out/null-pointer"
#define TALLY_LEFT_OUT_INDEX ":left-out/index-out-of-range"
#define TALLY_LEFT_OUT_UNSET ":left-out/variable-not-set"

/* Walks a name's separators, in time linear in its length overall. */
struct tally_name_walk {
  const char *name;
  size_t length, position;
};

struct tally_name_walk tally_name_walk(const char *name, size_t length);

/* The offset of the next `/` or `:` that separates, or the name's length if there is no more. */
size_t tally_name_next_separator(struct tally_name_walk *walk);

/* Whether the text is a `(`, the `)` that closes it, and what lies between. */
bool tally_name_is_wrapped(const char *text, size_t length);

/* The length of the name without a suffix such as `/12/true`, in which a function's sites differ.
 */
size_t tally_name_stem(const char *name, size_t length);

/* Whether such a suffix is `/N/false`. That record needs no fingerprint, as `/N/true` has it. */
bool tally_name_is_false_outcome(const char *suffix);

/* Writes `text` so that it is exactly one component wherever it is put in a name: wrapped in
 * parentheses if it is empty, holds a separator, or has unpaired parentheses, which get partners.
 * Like snprintf, ends `out` with NUL, cuts at `size`, and returns the length of the whole. */
size_t tally_name_component(char *out, size_t size, const char *text, size_t length);

#endif
