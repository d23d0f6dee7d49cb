/* Library functions whose calls clang replaces before any pass runs. For a `call:` rule to see
 * them, the compiler wrapper has clang keep the calls, by giving every function the attribute
 * "no-builtin-NAME"="tally". Unlike -fno-builtin-NAME, that leaves constant expressions valid. The
 * pass removes the attribute, and LLVM optimises the calls as usual.
 *
 * Maths functions are not listed: a program that uses fabs or floor may not link libm. */
#ifndef TALLY_RULES_BUILTINS_H
#define TALLY_RULES_BUILTINS_H

#include "rules/rules.h"

#define TALLY_KEPT_BUILTIN "tally" /* the attribute's value */

struct tally_builtin {
  const char *name;
  /* The function whose calls these would be mistaken for, or NULL. LLVM 14 ignores the attribute,
   * so these also need -fno-builtin-NAME. None of them is ever a constant expression. */
  const char *replacement;
};

/* The next builtin after `previous` whose calls the rules need kept. Starts and ends with NULL.
 * With NULL for `rules`, it gives all that any rules might need. */
const struct tally_builtin *tally_rules_next_builtin(const struct tally_rules *rules,
                                                     const struct tally_builtin *previous);

#endif
