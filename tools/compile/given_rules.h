/* The rules that a command is given, by options or else by the environment. Fails by exiting. */
#ifndef TALLY_COMPILE_GIVEN_RULES_H
#define TALLY_COMPILE_GIVEN_RULES_H

#include "cli/verb.h"
#include "rules/rules.h"

enum { OPTION_RULES = CLI_LONG_ONLY, OPTION_RULES_FILE, OPTION_AFTER_RULES };
#define CLI_RULES_OPTIONS                                                                          \
  {"rules", OPTION_RULES, "RULES", "what to count; repeat it to add more"},                        \
      {"rules-file", OPTION_RULES_FILE, "FILE", "read the rules from FILE"}

/* Starts as {0}. */
struct given_rules {
  char *text;       /* NULL if there are no rules */
  const char *path; /* of the file that holds them, if the compiler can read it too */
  /* Set by given_rules_load. */
  uint64_t hash;
  const struct tally_rules *parsed; /* NULL if there are no rules */
};

void given_rules_take_option(struct given_rules *rules, int key, const char *value);

/* Reads and checks the rules, and makes `path` absolute. */
void given_rules_load(struct given_rules *rules);

#endif
