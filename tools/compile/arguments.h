/* Reads a clang command line: its response files, and which words are options, values and inputs.
 */
#ifndef TALLY_COMPILE_ARGUMENTS_H
#define TALLY_COMPILE_ARGUMENTS_H

#include "compile/words.h"

#include <stdbool.h>

/* Appends `word`, or for `@FILE` the words of that file, expanded in turn. A file that cannot be
 * read, or that is in UTF-16, is left for clang. Fails by exiting if files include each other. */
void arguments_expand(struct words *expanded, const char *word);

/* The same for each of clang's arguments, unless they ask for Windows' rules of quoting. */
struct words arguments_expand_all(const struct words *arguments);

/* Returns `@FILE` for a response file that holds `words`. It lasts as long as this process and the
 * programs that it runs. */
const char *arguments_as_response_file(const struct words *words);

/* Whether the next word is this option's value, and so neither an option nor an input. */
bool argument_takes_value(const char *argument);

/* What the arguments show by themselves. The rest takes a question to clang: see jobs.h. */
struct request {
  bool needs_tally; /* false for `--version` and the like, and if the last option lacks its value */
  bool stops_before_link;
  bool drops_libc; /* though it may name the C library again */
  bool reads_config_file;
  bool
      is_configure_check; /* a check by autoconf, CMake or Meson, which is no part of the project */
  bool preprocesses_to_file;
  bool names_remark_format;
  bool remaps_paths;           /* with -ffile-prefix-map or -fdebug-prefix-map */
  bool makes_no_code;          /* it only preprocesses, checks or explains itself */
  const char *output;          /* that of -o, or NULL */
  const char *object_suffix;   /* of what -c or -S makes without -o; NULL without either */
  struct words sources;        /* the inputs that are compiled or assembled */
  struct words header_folders; /* those of -I, -iquote and -isystem */
  struct words system_folders; /* those of -isystem */
};

/* Also removes `--`, after which no flag could be added, and keeps the words behind it inputs. */
struct request arguments_examine(struct words *arguments);

#endif
