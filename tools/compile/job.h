/* What a clang command line asks for, as far as the wrapper needs to know. */
#ifndef TALLY_COMPILE_JOB_H
#define TALLY_COMPILE_JOB_H

#include "compile/words.h"

#include <stdbool.h>

enum debug_info { DEBUG_INFO_NONE, DEBUG_INFO_LINES, DEBUG_INFO_FULL };

struct job {
  bool has_input;
  bool links;    /* a program or a shared library, with the libc that the runtime needs */
  bool is_probe; /* of autoconf: no part of the project */
  bool preprocesses_to_file;
  bool saves_remarks;
  enum debug_info debug_info;
  size_t options_end; /* the index of `--`, or the number of arguments */
  /* Where Tally's last flags go: there, or before the libc that a -nostdlib link names itself. */
  size_t flags_end;
};

struct job job_examine(const struct words *arguments);

/* Whether the argument after this one is its value, and so neither an option nor an input. */
bool job_option_takes_value(const char *argument);

#endif
