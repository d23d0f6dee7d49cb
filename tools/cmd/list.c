#include "cli/message.h"
#include "cli/output.h"
#include "compile/cache.h"
#include "compile/shims.h"
#include "inventory/completion.h"
#include "inventory/listing.h"
#include "inventory/refusal.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

extern const struct verb verb_list;

enum { OPTION_COMPLETE = OPTION_AFTER_RULES };

#define ACTION "count "
#define OWN_FUNCTIONS "* file *,!*/include/c++/*,!*/include/*/c++/*"

/* A pattern is read as the rest of a rule, so that it may have any point and clause. */
static const struct tally_rules *parse_pattern(char **words, int count) {
  char *text = memory_format(ACTION "%s", count > 0 ? words[0] : OWN_FUNCTIONS);
  for (int i = 1; i < count; i++) {
    char *longer = memory_format("%s %s", text, words[i]);
    free(text);
    text = longer;
  }
  struct tally_rules_error error;
  struct tally_rules *rules = tally_rules_parse(text, strlen(text), &error);
  const char *pattern = text + strlen(ACTION);
  if (!rules)
    cli_fail("in '%s': %s; a whole rule goes after --rules=", pattern, error.cause);
  if (rules->count > 1)
    cli_fail("'%s' is more than one pattern; join names with commas, or use --rules", pattern);
  if (rules->rules->late)
    cli_fail("the sites of '%s' exist only after optimisation, so they cannot be listed", pattern);
  memmove(rules->rules->text, rules->rules->text + strlen(ACTION),
          strlen(rules->rules->text) - strlen(ACTION) + 1);
  free(text);
  return rules;
}

static void print_recompiled(FILE *stream, const char *folder, const struct artifacts *artifacts,
                             const struct tally_rules *rules) {
  struct keys keys = keys_create(folder, rules);
  size_t files = 0, recompiled = 0;
  for (size_t i = 0; i < artifacts->count; i++) {
    const struct artifact *each = &artifacts->items[i];
    if (!artifact_is_present(each))
      continue;
    files += each->sources.count;
    if (keys_need_compile(&keys, each) && !cache_holds(each, &keys))
      recompiled += each->sources.count;
  }
  fprintf(stream, "These rules would recompile %zu of %zu %s.\n", recompiled, files,
          files == 1 ? "file" : "files");
}

static int run_list(int argc, char **argv) {
  struct given_rules given = {0};
  const char *typed = NULL;
  for (int key; (key = cli_next_option(&verb_list, argc, argv)) != -1;) {
    if (key == OPTION_COMPLETE)
      typed = optarg;
    else
      given_rules_take_option(&given, key, optarg);
  }
  bool has_rules = given.text || given.path;
  if (has_rules + (typed != NULL) + (optind < argc) > 1)
    cli_fail_usage(&verb_list, "give only one of a PATTERN, rules and --complete");
  if (has_rules)
    given_rules_load(&given);
  const struct tally_rules *rules =
      has_rules ? given.parsed : parse_pattern(argv + optind, argc - optind);

  const char *folder = shims_find();
  struct artifacts artifacts = artifacts_load(folder);
  struct inventories all = artifacts_open_inventories(&artifacts);
  struct output output = output_open(NULL);
  if (typed) {
    completions_print(output.stream, typed, all.items, all.count);
    output_close(&output);
    return EXIT_DONE;
  }
  if (all.count == 0)
    cli_fail("nothing has been compiled through 'tally build' here; clean the build, and run it "
             "under that");

  struct terminal terminal = terminal_of(output.stream);
  struct selection *selection = selection_create(rules);
  struct site_list list = {.rules = rules, .terminal = &terminal};
  for (size_t i = 0; i < all.count; i++)
    site_list_add(&list, selection, &all.items[i]);
  site_list_print(&list, has_rules);
  if (has_rules)
    print_recompiled(output.stream, folder, &artifacts, rules);
  output_close(&output);
  if (!all.is_complete)
    cli_say("warning: the last build did not finish, so some files may be missing from this list");
  bool unmatched = explain_unmatched_rules(rules, selection, all.items, all.count);
  site_list_free(&list);
  selection_free(selection);
  return unmatched ? EXIT_FINDING : EXIT_DONE;
}

const struct verb verb_list = {
    .name = "list",
    .summary = "list the functions and sites that rules can name",
    .synopsis = "[PATTERN | --rules=RULES | --rules-file=FILE]",
    .description =
        "In a folder where 'tally build' has run, prints the functions that PATTERN\n"
        "matches, with their places and parameters. PATTERN may have a point and clauses,\n"
        "as in a rule. Given rules, it prints their sites, and how many files they would\n"
        "recompile. It compiles nothing.",
    .options = (const struct cli_option[]){CLI_RULES_OPTIONS,
                                           {"complete", OPTION_COMPLETE, "TEXT",
                                            "for shells: print what may be added to a rule"},
                                           {0}},
    .examples = "tally list 'parse*'\n"
                "tally list 'loop:parse*'\n"
                "tally list 'call:malloc file parser.c'\n"
                "tally list --rules='time parse*; count call:malloc'",
    .run = run_list,
};
