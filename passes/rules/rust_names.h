/* The ways in which people write a Rust name. A method goes by its type, by its trait and by the
 * module of its `impl`: `app::Ring::next` for `<app::Ring<u8> as core::iter::Iterator>::next`. */
#ifndef TALLY_RULES_RUST_NAMES_H
#define TALLY_RULES_RUST_NAMES_H

#include <stdbool.h>
#include <stddef.h>

struct tally_rust_text {
  const char *text;
  size_t length;
};

/* The parts of `<TYPE as TRAIT>REST`, or of `MODULE::<impl TRAIT for TYPE>REST`. Those that a name
 * lacks are empty, so a plain function's is all `rest`. */
struct tally_rust_name {
  struct tally_rust_text module, type, trait, rest;
};

struct tally_rust_name tally_rust_split(const char *demangled, size_t length);

/* Whether a demangled name has brackets where no C++ name does. */
bool tally_rust_has_brackets(const char *demangled, size_t length);

/* All the spellings, as in choices.h. The caller frees the result. */
char *tally_rust_choices(const struct tally_rust_name *name);

/* One of those for a report: with `levels` of generic arguments inside each other, and with the
 * modules of neither those nor the trait. The caller frees the result. */
char *tally_rust_spelling(const char *demangled, size_t length, unsigned levels);

#endif
