/* The shorter ways in which people write a C++ name: `std::vector::push_back` for
 * `std::__1::vector<int, std::__1::allocator<int>>::push_back(int const&)`. Rules accept all of
 * them, and reports print one. Text that is not understood passes through unchanged. */
#ifndef TALLY_RULES_CXX_NAMES_H
#define TALLY_RULES_CXX_NAMES_H

#include <stdbool.h>
#include <stddef.h>

struct tally_cxx_name {
  const char *text; /* demangled */
  size_t length;
  size_t parameters; /* where the function's own begin; `length` if it has none */
  /* What only the compiler knows about names outside `std`. Without these, no namespace is inline
   * and no template has default arguments. */
  bool (*is_inline)(void *closure, const char *word, size_t length, bool outermost);
  bool (*may_have_defaults)(void *closure, const char *word, size_t length);
  void *closure;
};

/* All the spellings, as in choices.h; "" if the name has only one. The caller frees the result. */
char *tally_cxx_choices(const struct tally_cxx_name *name);

/* How much a spelling keeps. It never has default arguments, or inline or anonymous namespaces. */
struct tally_cxx_style {
  unsigned levels;           /* of template arguments inside each other, in the name */
  bool own_arguments;        /* those of the function too, and not only those of its class */
  bool parameters;           /* with any `const` after them */
  unsigned parameter_levels; /* of template arguments in them */
  bool no_outer_parameters;  /* `f()::$_0` for `f(int)::$_0`, which rules do not accept */
};

/* It also spells the Rust names that C++ could not have. The caller frees the result. */
char *tally_cxx_spelling(const struct tally_cxx_name *name, const struct tally_cxx_style *style);

#endif
