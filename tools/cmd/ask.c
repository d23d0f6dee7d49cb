#include "cli/message.h"
#include "compile/shims.h"
#include "inventory/refusal.h"
#include "rebuild/rebuild.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

enum { OPTION_FOR_RUN = OPTION_AFTER_RULES };

extern const struct verb verb_ask, verb_run;

struct question {
  struct given_rules rules;
  bool verbose;
  struct words run; /* the arguments for `tally run` */
  const char *program;
};

static const char *option_for_run(int key) {
  const struct cli_option *option = verb_ask.options;
  while (option->key != key)
    option++;
  return option->argument ? memory_format("--%s=%s", option->name, optarg)
                          : memory_format("--%s", option->name);
}

/* Options and rules may be mixed, up to the `--` before the command. */
static struct question parse(int argc, char **argv) {
  int end = 1;
  while (end < argc && strcmp(argv[end], "--") != 0)
    end++;
  struct question question = {0};
  WORDS_ADD(&question.run, "run");
  for (int key; (key = cli_next_option(&verb_ask, end, argv)) != -1;) {
    if (key == OPTION_RULES || key == OPTION_RULES_FILE)
      given_rules_take_option(&question.rules, key, optarg);
    else if (key == 'v')
      question.verbose = true;
    else
      WORDS_ADD(&question.run, option_for_run(key));
  }
  for (; optind < end; optind++)
    given_rules_take_option(&question.rules, OPTION_RULES, argv[optind]);
  if (end + 1 >= argc)
    cli_fail_usage(&verb_ask, "no command to run; put it after '--'");
  given_rules_load(&question.rules);
  if (!question.rules.parsed)
    cli_fail_usage(&verb_ask, "no rules; give one, such as 'count *'");
  question.program = argv[end + 1];
  words_append(&question.run, (const char *const *)argv + end, (size_t)(argc - end));
  return question;
}

/* Before the build, a name that is missing may yet be in a source that was edited. */
static void check_rules(const char *folder, const struct tally_rules *rules, bool is_built) {
  struct artifacts artifacts = artifacts_load(folder);
  struct inventories inventories = artifacts_open_inventories(&artifacts);
  if (is_built && inventories.count == 0)
    cli_fail("there is nothing to ask about, as the build compiles no source through Tally");
  struct selection *selection = selection_create(rules);
  if (is_built)
    selection_heed_misses(selection);
  for (size_t i = 0; i < inventories.count; i++)
    selection_key(selection, &inventories.items[i]);
  if (selection_next_unmatched(selection, 0) < rules->count &&
      (is_built || (inventories.is_complete && inventories.count > 0 &&
                    !rebuild_has_edits(folder, &artifacts)))) {
    explain_unmatched_rules(rules, selection, inventories.items, inventories.count);
    exit(EXIT_ERROR);
  }
  selection_free(selection);
  for (size_t i = 0; i < inventories.count; i++)
    inventory_close(&inventories.items[i]);
  free(inventories.items);
}

static int ask(int argc, char **argv) {
  struct question question = parse(argc, argv);
  const char *folder = shims_find();
  rebuild_lock(folder);
  struct rebuild request = {.folder = folder,
                            .rules = &question.rules,
                            .command = rebuild_remembered_command(folder),
                            .quiet = !question.verbose,
                            .wanted = question.program};
  check_rules(folder, question.rules.parsed, false);
  if (rebuild_run(&request) != 0)
    cli_fail("the build failed: %s", command_text(&request.command));
  check_rules(folder, question.rules.parsed, true);
  /* `cargo run` and `cargo test` build first, and without the shims they would build a plain copy.
   */
  if (strcmp(basename(question.program), "cargo") == 0)
    shims_enter(folder, request.command.id);
  optind = 0; /* starts getopt afresh */
  return verb_run.run((int)question.run.count, (char **)question.run.items);
}

const struct verb verb_ask = {
    .name = "ask",
    .summary = "rebuild what a question needs, run a command, and show the answer",
    .synopsis = "[OPTION...] RULES... -- COMMAND [ARGUMENT...]",
    .description =
        "Needs a folder in which 'tally build' has run once, and repeats that build for the\n"
        "files that RULES change. Then it runs COMMAND as 'tally run' does.",
    .options =
        (const struct cli_option[]){
            CLI_RULES_OPTIONS,
            {"verbose", 'v', NULL, "show the output of the build"},
            {"output", 'o', "PATH", "keep the dump, or a dump for each window, in PATH"},
            {"runs", 'n', "RUNS", "repeat the command, until it fails"},
            {"warmup", OPTION_FOR_RUN, "TIME", "leave out the start of each run"},
            {"every", OPTION_FOR_RUN + 1, "TIME", "record windows of this length"},
            {"match", OPTION_FOR_RUN + 2, "PATTERN", "show only the records that PATTERN selects"},
            {"all", OPTION_FOR_RUN + 3, NULL, "show every row, however many"},
            {"on", OPTION_FOR_RUN + 4, "PATTERN", "start with these 'standby' records switched on"},
            {0},
        },
    .examples = "tally ask 'hist arg0 at call:malloc by caller' -- ./app input\n"
                "tally ask 'count parse_*' 'time main' -o parse.tally -- ./app input",
    .run = ask,
};
