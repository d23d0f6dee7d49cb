/* Asks clang, with -###, what it would run. Only clang knows what its name, its configuration files
 * and a thousand options add up to. The question costs one more start of clang. */
#ifndef TALLY_COMPILE_JOBS_H
#define TALLY_COMPILE_JOBS_H

#include "compile/words.h"

struct jobs {
  char *answer;           /* what clang printed, into which the other members point */
  const char *target;     /* the triple, or NULL if the compiler did not answer as clang does */
  size_t count;           /* of the programs that it would run */
  struct words compile;   /* the last command line of the compiler proper, which has -cc1 */
  struct words link;      /* the linker's command line; empty if nothing is linked */
  const char *debug_info; /* the compiler's -debug-info-kind, or NULL if it emits none */
  bool names_remark_format;
};

struct jobs jobs_ask(const struct words *compiler, const struct words *arguments);

/* The compiler with these arguments, which go through a response file if they are many. */
struct words jobs_command(const struct words *compiler, const struct words *arguments);

struct job_result {
  int status;   /* as a shell gives it, or the negative errno if the command cannot be run */
  char *output; /* all of its standard output, and a NUL */
  size_t length;
};

/* A question gets no input, and its standard error counts as output. */
struct job_result jobs_run(const struct words *command, bool is_question);

#endif
