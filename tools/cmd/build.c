#include "cli/message.h"
#include "compile/shims.h"
#include "compile/stale.h"
#include "run/child.h"

#include <poll.h>
#include <string.h>

extern const struct verb verb_build;

static int run_build(int argc, char **argv) {
  struct given_rules rules = {0};
  for (int key; (key = cli_next_option(&verb_build, argc, argv)) != -1;)
    given_rules_take_option(&rules, key, optarg);
  if (optind == argc)
    cli_fail_usage(&verb_build, "no command");
  given_rules_load(&rules);
  const char *folder = shims_prepare(&rules);

  struct child child = child_prepare();
  int error = child_start(&child, argv + optind, -1, -1);
  if (error)
    cli_fail("cannot run '%s': %s", argv[optind], strerror(error));
  while (child.pid != 0) {
    poll(&(struct pollfd){.fd = child.signals, .events = POLLIN}, 1, -1);
    child_attend(&child);
  }
  if (child.status == 0)
    stale_objects_warn(folder);
  return child_pass_on_status(&child);
}

const struct verb verb_build = {
    .name = "build",
    .summary = "instrument an unmodified Make, autotools, CMake or Meson project",
    .synopsis = "[--rules=RULES | --rules-file=FILE] -- COMMAND...",
    .description =
        "Runs COMMAND with CC, CXX and PATH leading to scripts that run 'tally cc', kept\n"
        "in ./.tally-build. Configure under it as well as build. It warns of objects that\n"
        "the build system kept from before the rules changed.",
    .options = (const struct cli_option[]){CLI_RULES_OPTIONS, {0}},
    .examples = "tally build --rules='count *' -- make\n"
                "tally build --rules='count *' -- sh -c 'cmake -B out -G Ninja && ninja -C out'",
    .runs_command = true,
    .run = run_build,
};
