/* Hashes of a C++ function's name with the parts left out that an edit elsewhere may change. */
#ifndef TALLY_GATE_SPELLING_H
#define TALLY_GATE_SPELLING_H

#include <stdbool.h>
#include <stdint.h>

struct spelling {
  uint64_t whole;
  uint64_t unnumbered;   /* without the numbers of lambdas */
  uint64_t unparametric; /* without parameters either */
  uint64_t bare;         /* nor template arguments */
  /* The lambda that the function belongs to, such as `f()::$_1`; 0 if none. */
  uint64_t lambda;
  bool takes_lambda; /* as a parameter or a template's argument */
};

struct spelling spelling_of(const char *name);

/* A hash of the name in which each lambda stands for what `identify` gives, which is handed a
 * `lambda` as above. Returns 0 if that does. */
uint64_t spelling_with_lambdas(const char *name, uint64_t (*identify)(void *state, uint64_t lambda),
                               void *state);

#endif
