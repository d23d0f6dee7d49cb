/* `cc` and `c++`. Only options spelled in full are Tally's; all the rest is the compiler's. */
#include "cli/message.h"
#include "compile/arguments.h"
#include "compile/bare_runtime.h"
#include "compile/files.h"
#include "compile/stale.h"
#include "compile/wrapper.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

extern const struct verb verb_cc, verb_cxx;

enum {
  OPTION_COMPILER = OPTION_AFTER_RULES,
  OPTION_LAUNCHER,
  OPTION_RECORDS,
  OPTION_REMOVE_STALE,
  OPTION_BARE_LIBRARY
};

static const struct cli_option options[] = {
    CLI_RULES_OPTIONS,
    {"compiler", OPTION_COMPILER, "WORD", "run this compiler; repeat it as in ccache, then clang"},
    {"launcher", OPTION_LAUNCHER, "PROGRAM", "run the compiler through this, such as ccache"},
    {"records", OPTION_RECORDS, "FOLDER", "note there which rules can affect each file made"},
    {"remove-stale", OPTION_REMOVE_STALE, "FOLDER", "only remove the files that new rules affect"},
    {"bare-library", OPTION_BARE_LIBRARY, "FILE", "only write libtally-bare.a for the target"},
    {0}};

/* If argv[*index] is one of Tally's options, moves to its last word and returns its key; else 0. */
static int take_option(const struct verb *verb, const char **argv, size_t *index,
                       const char **value) {
  const char *word = argv[*index];
  if (strncmp(word, "--", 2) != 0)
    return 0;
  size_t length = strcspn(word, "=") - 2;
  for (const struct cli_option *option = options; option->name; option++) {
    if (strlen(option->name) != length || strncmp(word + 2, option->name, length) != 0)
      continue;
    *value = word[2 + length] ? word + 3 + length : argv[++*index];
    if (!*value)
      cli_fail_usage(verb, "%s needs a value", word);
    return option->key;
  }
  if (strncmp(word, "--rul", 5) == 0)
    cli_fail_usage(verb, "unknown option '%.*s'; did you mean '--rules%s'?", (int)length + 2, word,
                   memchr(word, 'f', length + 2) ? "-file" : "");
  return 0;
}

/* The variable may hold several words, such as "ccache clang-19", unless it names a file. */
static void add_compiler(struct words *command, const char *variable, const char *fallback) {
  const char *value = getenv(variable);
  if (value && strchr(value, ' ') && access(value, X_OK) == 0)
    WORDS_ADD(command, value);
  else if (value)
    for (char *word = strtok(memory_copy_text(value), " "); word; word = strtok(NULL, " "))
      WORDS_ADD(command, word);
  if (command->count == 0)
    WORDS_ADD(command, fallback);
}

static int remove_stale(const char *records, struct given_rules *rules) {
  given_rules_load(rules);
  artifacts_lock_for_removing(records);
  struct keys keys = keys_create(records, rules->parsed);
  stale_remove(records, &keys, NULL);
  return EXIT_DONE;
}

static int compile(const struct verb *verb, const char *variable, const char *fallback, int argc,
                   char **argv) {
  if (argc == 2 && (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0)) {
    cli_print_help(verb);
    return EXIT_DONE;
  }
  struct given_rules rules = {0};
  struct words given = {0}, launcher = {0}, compiler = {0}, arguments = {0};
  const char *records = NULL, *bare_library = NULL;
  bool only_removes = false;
  words_append(&given, (const char *const *)argv + 1, (size_t)argc - 1);
  given = arguments_expand_all(&given);
  for (size_t i = 0; i < given.count; i++) {
    const char *word = given.items[i], *value = NULL;
    int key = take_option(verb, given.items, &i, &value);
    if (key == OPTION_COMPILER) {
      WORDS_ADD(&compiler, value);
    } else if (key == OPTION_LAUNCHER) {
      WORDS_ADD(&launcher, value);
    } else if (key == OPTION_RECORDS || key == OPTION_REMOVE_STALE) {
      records = path_absolute(value);
      only_removes = key == OPTION_REMOVE_STALE;
    } else if (key == OPTION_BARE_LIBRARY) {
      bare_library = value;
    } else if (key != 0) {
      given_rules_take_option(&rules, key, value);
    } else {
      WORDS_ADD(&arguments, word);
      if (argument_takes_value(word) && i + 1 < given.count)
        words_append(&arguments, &given.items[++i], 1);
    }
  }
  if (only_removes)
    return remove_stale(records, &rules);
  if (compiler.count == 0)
    add_compiler(&compiler, variable, fallback);
  if (bare_library) {
    bare_runtime_write_library(&compiler, &arguments, bare_library);
    return EXIT_DONE;
  }
  words_append(&launcher, compiler.items, compiler.count);
  int status = wrapper_run(&launcher, &arguments, &rules, records);
  if (status < 0)
    cli_fail("cannot run '%s': %s; install clang, or name one in %s", launcher.items[0],
             strerror(-status), variable);
  return status;
}

static int run_cc(int argc, char **argv) {
  return compile(&verb_cc, "TALLY_CC", "clang", argc, argv);
}

static int run_cxx(int argc, char **argv) {
  return compile(&verb_cxx, "TALLY_CXX", "clang++", argc, argv);
}

#define SYNOPSIS "[--rules=RULES | --rules-file=FILE] COMPILER-ARGUMENT..."
#define DESCRIPTION(variable, fallback)                                                            \
  "Runs " fallback ", or the compiler in " variable ", with Tally's plugin, and links the\n"       \
  "runtime. Without either option the rules come from TALLY_RULES or TALLY_RULES_FILE.\n"          \
  "With no rules, only the calls of <tally.h> are instrumented."

const struct verb verb_cc = {
    .name = "cc",
    .summary = "compile and link C with counters",
    .synopsis = SYNOPSIS,
    .description = DESCRIPTION("TALLY_CC", "clang"),
    .options = options,
    .examples = "tally cc --rules='count parse_*' -O2 app.c -o app\n"
                "make CC='tally cc' TALLY_RULES='hist arg0 at call:malloc'",
    .run = run_cc,
};

const struct verb verb_cxx = {
    .name = "c++",
    .summary = "compile and link C++ with counters",
    .synopsis = SYNOPSIS,
    .description = DESCRIPTION("TALLY_CXX", "clang++"),
    .options = options,
    .examples = "tally c++ --rules='time Parser::*' -O2 app.cpp -o app",
    .run = run_cxx,
};
