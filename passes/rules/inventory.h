/* An inventory lists every site that a module offers to rules, whatever it is compiled with. It is
 * the header, the names, the sites, the misses and the text, with nothing between them. Only the
 * command of the same build of Tally reads it. */
#ifndef TALLY_RULES_INVENTORY_H
#define TALLY_RULES_INVENTORY_H

#include "rules/vocabulary.h"

/* The pass prints one line: this, and the bytes in hexadecimal. ccache keeps a compiler's output
 * with the object, but would lose a file. */
#define TALLY_INVENTORY_PREFIX "tally-inventory:"
#define TALLY_INVENTORY_MAGIC UINT64_C(0x31766e69796c6c74)

/* What a module has that bears on keeping its object. Most are what a rule may change without
 * choosing a site in it. */
enum tally_module_trait {
  TALLY_INVENTORY_MAIN = 1,
  TALLY_INVENTORY_SETJMP = 2,
  TALLY_INVENTORY_FUNCTION_POINTERS = 4,
  /* A module that makes calls has both. The code before a call differs between the two keys. */
  TALLY_INVENTORY_CALLS_BY_CALLER = 8,
  TALLY_INVENTORY_CALLS_BY_STACK = 16,
  TALLY_INVENTORY_CALLS = TALLY_INVENTORY_CALLS_BY_CALLER | TALLY_INVENTORY_CALLS_BY_STACK,
  /* With .incbin or .include, whose files are in no list of dependencies. */
  TALLY_INVENTORY_ASSEMBLER_READS_FILES = 32,
};

struct tally_inventory_header {
  uint64_t magic;
  uint32_t traits, name_count, miss_count, text_size;
  uint32_t first_site[TALLY_POINT_KINDS + 1]; /* of each point, and then the number of sites */
} __attribute__((aligned(8)));

/* The subjects of a point have the role `1 << point`. */
enum {
  TALLY_ROLE_FUNCTION = 1 << TALLY_POINT_KINDS,
  TALLY_ROLE_FILE = 2 << TALLY_POINT_KINDS,
  /* A well-known library function, whose calls are followed only if a rule names it. */
  TALLY_ROLE_LIBRARY = 4 << TALLY_POINT_KINDS,
};

/* A function, type, mark or file. The first name stands for none. Strings are offsets in the text,
 * which starts with "". */
struct tally_inventory_name {
  uint64_t identity;                                 /* a hash of all its spellings */
  uint32_t full, mangled, brief, component, choices; /* as in the pass's Symbol; `brief` is Short */
  uint32_t signature; /* of a function that is defined here: "(char *text, int n) -> int" */
  uint32_t linked;    /* the index of the linker's name for it */
  uint32_t roles;
};

/* The sites of `op:` exist only after optimisation. In their place, each function has one. */
struct tally_inventory_site {
  uint32_t holder, subject, file; /* indices of names */
  uint32_t line, ordinal, outcome;
  uint32_t is_hidden; /* it has no record under its name in the source, but rules may affect it */
};

/* One of the rules that the module was compiled with, which named sites there but took none. */
struct tally_inventory_miss {
  uint32_t rule, reason; /* offsets in the text */
};

#endif
