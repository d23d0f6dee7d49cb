/* What a command line of rustc asks for. */
#ifndef TALLY_COMPILE_RUSTC_ARGUMENTS_H
#define TALLY_COMPILE_RUSTC_ARGUMENTS_H

#include "compile/words.h"

struct rustc_request {
  struct words arguments; /* with the files of `@FILE` read, and without `-C incremental` */
  const char *source;     /* NULL if there is none, or it is the standard input */
  const char *target;     /* NULL for the host */
  const char *out_dir, *output;
  const char *debug_info; /* as for `-C debuginfo` */
  bool asks_version;      /* in full, as cargo does */
  bool makes_code;        /* a program, a library or an object */
  bool links;             /* it runs the linker */
  bool is_program;
  bool runs_in_build; /* a build script or a procedural macro */
  bool drops_libc;    /* or the code that starts it */
  bool names_mangling;
};

struct rustc_request rustc_arguments_examine(const struct words *given);

#endif
