#include "compile/shims.h"
#include "rebuild/rebuild.h"

extern const struct verb verb_build;

static int run_build(int argc, char **argv) {
  struct given_rules rules = {0};
  for (int key; (key = cli_next_option(&verb_build, argc, argv)) != -1;)
    given_rules_take_option(&rules, key, optarg);
  given_rules_load(&rules);
  bool has_command = optind < argc;
  const char *folder = has_command ? shims_make_folder() : shims_find();
  rebuild_lock(folder);
  return rebuild_run(&(struct rebuild){
      .folder = folder,
      .rules = &rules,
      .command = has_command ? command_given(argv + optind) : rebuild_remembered_command(folder),
  });
}

const struct verb verb_build = {
    .name = "build",
    .summary = "instrument an unmodified Make, autotools, CMake, Meson or cargo project",
    .synopsis = "[--rules=RULES | --rules-file=FILE] [-- COMMAND...]",
    .description =
        "Runs COMMAND with CC, CXX and PATH leading to scripts that run 'tally cc', kept\n"
        "in ./.tally-build. Configure under it as well as build. Later builds recompile\n"
        "only the files that new rules change. Without COMMAND it repeats the last build.",
    .options = (const struct cli_option[]){CLI_RULES_OPTIONS, {0}},
    .examples = "tally build -- make\n"
                "tally build --rules='count *' -- sh -c 'cmake -B out -G Ninja && ninja -C out'\n"
                "tally build --rules-file=hot.rules",
    .runs_command = true,
    .run = run_build,
};
