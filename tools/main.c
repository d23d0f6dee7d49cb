#include "cli/message.h"
#include "cli/output.h"
#include "cli/verb.h"
#include "support/memory.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Each is defined in cmd/. --help lists them in this order. */
#define VERBS(VERB)                                                                                \
  VERB(ask)                                                                                        \
  VERB(list)                                                                                       \
  VERB(cc)                                                                                         \
  VERB(cxx)                                                                                        \
  VERB(rustc)                                                                                      \
  VERB(build)                                                                                      \
  VERB(config)                                                                                     \
  VERB(run)                                                                                        \
  VERB(top)                                                                                        \
  VERB(on)                                                                                         \
  VERB(off)                                                                                        \
  VERB(show)                                                                                       \
  VERB(get)                                                                                        \
  VERB(merge)                                                                                      \
  VERB(diff)                                                                                       \
  VERB(annotate)                                                                                   \
  VERB(export)

#define DECLARE(name) extern const struct verb verb_##name;
#define LIST(name) &verb_##name,
VERBS(DECLARE)
static const struct verb *const verbs[] = {VERBS(LIST) NULL};

/* Prints the first line of the examples that runs tally. */
static void print_first_example(FILE *stream, const struct verb *verb) {
  const char *line = verb->examples;
  while (strncmp(line, "tally ", strlen("tally ")) != 0 && strchr(line, '\n'))
    line = strchr(line, '\n') + 1;
  fprintf(stream, "  %.*s\n", (int)strcspn(line, "\n"), line);
}

static void print_overview(FILE *stream) {
  fputs("Tally tells how often, how big and how long things are in a compiled program.\n\n"
        "Usage: tally COMMAND [ARGUMENT...]\n\nCommands:\n",
        stream);
  for (const struct verb *const *verb = verbs; *verb; verb++)
    fprintf(stream, "  %-9s %s\n", (*verb)->name, (*verb)->summary);
  fputs("\nExamples:\n", stream);
  for (const struct verb *const *verb = verbs; *verb; verb++)
    print_first_example(stream, *verb);
  fputs("\n'tally COMMAND --help' says more, and 'tally --version' names this release.\n"
        "Exit status: 0 done, 1 a finding (nothing matched, a gate failed), 2 an error.\n",
        stream);
}

static void print_version(FILE *stream) { fputs("tally " TALLY_VERSION "\n", stream); }

static int print(void (*what)(FILE *stream)) {
  struct output output = output_open(NULL);
  what(output.stream);
  output_close(&output);
  return EXIT_DONE;
}

static const struct verb *find_verb(const char *name) {
  struct suggestion suggestion = {.typed = name};
  for (const struct verb *const *verb = verbs; *verb; verb++) {
    if (strcmp((*verb)->name, name) == 0)
      return *verb;
    suggestion_offer(&suggestion, (*verb)->name);
  }
  suggestion_offer(&suggestion, "--help");
  suggestion_offer(&suggestion, "--version");
  if (suggestion.nearest)
    cli_fail("unknown command '%s'; did you mean '%s'?", name, suggestion.nearest);
  cli_fail("unknown command '%s'; 'tally --help' lists them", name);
}

static void fail_for_memory(void) {
  fputs("tally: out of memory\n", stderr);
  exit(EXIT_ERROR);
}

int main(int argc, char **argv) {
  /* Only the widths of characters follow the locale. Numbers never do. */
  setlocale(LC_CTYPE, "");
  memory_on_exhaustion(fail_for_memory);
  if (argc < 2) {
    print_overview(stderr);
    return EXIT_ERROR;
  }
  const char *word = argv[1];
  if (strcmp(word, "--version") == 0)
    return print(print_version);
  if (strcmp(word, "--help") != 0 && strcmp(word, "-h") != 0 && strcmp(word, "help") != 0)
    return find_verb(word)->run(argc - 1, argv + 1);
  if (argc == 2)
    return print(print_overview);
  cli_print_help(find_verb(argv[2]));
  return EXIT_DONE;
}
