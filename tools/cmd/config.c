#include "cli/message.h"
#include "cli/output.h"
#include "cli/verb.h"
#include "compile/installation.h"
#include "support/memory.h"

extern const struct verb verb_config;

enum { OPTION_PLUGIN = CLI_LONG_ONLY, OPTION_CFLAGS, OPTION_LIBS, OPTION_CMAKE_DIR };

/* gcc would refuse clang's flags. The specs file, which clang ignores, makes it drop them. */
static void add_compile_flags(struct words *words) {
  installation_add_header_flags(words);
  WORDS_ADD(words, START_OPTIONAL_FLAGS,
            memory_format("-specs=%s", installation_path("share/tally/gcc.specs")));
  installation_add_front_end_flags(words);
  WORDS_ADD(words, END_OPTIONAL_FLAGS);
}

static int run_config(int argc, char **argv) {
  struct words words = {0};
  for (int key; (key = cli_next_option(&verb_config, argc, argv)) != -1;) {
    if (key == OPTION_PLUGIN)
      WORDS_ADD(&words, installation_plugin());
    else if (key == OPTION_CFLAGS)
      add_compile_flags(&words);
    else if (key == OPTION_LIBS)
      installation_add_link_flags(&words, installation_runtime());
    else
      WORDS_ADD(&words, installation_path("lib/cmake/Tally"));
  }
  if (optind < argc)
    cli_fail_usage(&verb_config, "unexpected '%s'", argv[optind]);
  if (words.count == 0)
    cli_fail_usage(&verb_config, "say what to print");
  struct output output = output_open(NULL);
  for (size_t i = 0; i < words.count; i++)
    fprintf(output.stream, "%s%c", words.items[i], i + 1 < words.count ? ' ' : '\n');
  output_close(&output);
  return EXIT_DONE;
}

const struct verb verb_config = {
    .name = "config",
    .summary = "print the paths and flags for building without the wrapper",
    .synopsis = "[--plugin] [--cflags] [--libs] [--cmake-dir]",
    .options =
        (const struct cli_option[]){
            {"plugin", OPTION_PLUGIN, NULL, "the plugin's path, the same for every clang"},
            {"cflags", OPTION_CFLAGS, NULL, "flags for compiling, with clang or gcc"},
            {"libs", OPTION_LIBS, NULL, "flags that link the runtime; put them last"},
            {"cmake-dir", OPTION_CMAKE_DIR, NULL, "the folder of the CMake package, for Tally_DIR"},
            {0}},
    .examples = "tally config --plugin\n"
                "gcc $(tally config --cflags) app.c $(tally config --libs)",
    .run = run_config,
};
