#include "cli/message.h"
#include "compile/files.h"
#include "compile/rustc_wrapper.h"

#include <fnmatch.h>
#include <string.h>

extern const struct verb verb_rustc;

enum { OPTION_COMPILER = OPTION_AFTER_RULES, OPTION_RECORDS };

/* Returns Tally's own options after the verb's name, and adds the other words to `arguments`. */
static struct words take_own_options(int argc, char **argv, struct words *arguments) {
  struct words own = {0};
  WORDS_ADD(&own, argv[0]);
  for (int i = 1; i < argc; i++) {
    bool is_own = fnmatch("--@(rul|compiler|records)*", argv[i], FNM_EXTMATCH) == 0;
    bool asks_help = argc == 2 && is_among(argv[i], " -h --help ");
    WORDS_ADD(is_own || asks_help ? &own : arguments, argv[i]);
    if (is_own && !strchr(argv[i], '=') && i + 1 < argc)
      words_append(&own, (const char *const *)&argv[++i], 1);
  }
  return own;
}

static int run_rustc(int argc, char **argv) {
  struct given_rules rules = {0};
  struct words compiler = {0}, arguments = {0};
  const char *records = NULL;
  struct words own = take_own_options(argc, argv, &arguments);
  for (int key; (key = cli_next_option(&verb_rustc, (int)own.count, (char **)own.items)) != -1;) {
    if (key == OPTION_COMPILER)
      WORDS_ADD(&compiler, optarg);
    else if (key == OPTION_RECORDS)
      records = path_absolute(optarg);
    else
      given_rules_take_option(&rules, key, optarg);
  }
  if (compiler.count == 0)
    WORDS_ADD(&compiler, "rustc");
  if (arguments.count > 0 && arguments.items[0][0] == '+') { /* one of rustup's toolchains */
    words_append(&compiler, arguments.items++, 1);
    arguments.count--;
  }
  int status = rustc_wrapper_run(&compiler, &arguments, &rules, records);
  if (status < 0)
    cli_fail("cannot run '%s': %s", compiler.items[0], strerror(-status));
  return status;
}

const struct verb verb_rustc = {
    .name = "rustc",
    .summary = "compile and link Rust with counters",
    .synopsis = "[--rules=RULES | --rules-file=FILE] RUSTC-ARGUMENT...",
    .description =
        "Runs rustc with Tally's plugin, and links the runtime. For a cargo project, use\n"
        "'tally build -- cargo build'.",
    .options =
        (const struct cli_option[]){
            CLI_RULES_OPTIONS,
            {"compiler", OPTION_COMPILER, "WORD", "run this; repeat it as in sccache, then rustc"},
            {"records", OPTION_RECORDS, "FOLDER", "note there which rules can affect each crate"},
            {0},
        },
    .examples = "tally rustc --rules='count app::*' -O app.rs",
    .run = run_rustc,
};
