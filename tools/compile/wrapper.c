#include "compile/wrapper.h"

#include "compile/installation.h"
#include "compile/job.h"
#include "support/memory.h"

#include <inttypes.h>
#include <stdlib.h>

/* -Xclang keeps the option from the assembler and the linker, which do not load the plugin. */
static void add_plugin_option(struct words *command, const char *name, const char *value) {
  WORDS_ADD(command, "-Xclang", "-mllvm", "-Xclang", memory_format("-%s=%s", name, value));
}

static void add_plugin(struct words *command, const struct given_rules *rules) {
  const char *plugin = installation_plugin();
  /* Before LLVM 22, only -fplugin loads it in time for its options. */
  WORDS_ADD(command, memory_format("-fplugin=%s", plugin),
            memory_format("-fpass-plugin=%s", plugin));
  if (!rules->path) {
    add_plugin_option(command, "tally-rules", rules->text ? rules->text : "");
    return;
  }
  add_plugin_option(command, "tally-rules-file", rules->path);
  WORDS_ADD(command, "-Xclang", memory_format("-fdepfile-entry=%s", rules->path));
  /* clang ignores the seed, but a ccache behind the wrapper hashes it. */
  WORDS_ADD(command, memory_format("-frandom-seed=%016" PRIx64, rules->hash));
}

/* A ccache in front of the wrapper sees neither the rule file nor the environment. It sets this
 * variable for the compilers that it runs, and hashes what they preprocess. */
static void add_ccache_stamp(struct words *command, const struct given_rules *rules) {
  if (getenv("CCACHE_DISABLE"))
    WORDS_ADD(command, "-include", installation_path("share/tally/ccache-stamp.h"),
              memory_format("-DTALLY_RULES_HASH=0x%016" PRIx64, rules->hash));
}

static void add_leading_flags(struct words *command, const struct job *job,
                              const struct given_rules *rules) {
  WORDS_ADD(command, START_OPTIONAL_FLAGS);
  add_plugin(command, rules);
  installation_add_front_end_flags(command);
  /* Naming a format for remarks, though none is saved, makes clang track source lines without
   * emitting DWARF. */
  if (rules->count > 0 && job->debug_info == DEBUG_INFO_NONE && !job->saves_remarks)
    WORDS_ADD(command, "-Xclang", "-opt-record-format", "-Xclang", "yaml");
  if (job->preprocesses_to_file)
    add_ccache_stamp(command, rules);
  WORDS_ADD(command, END_OPTIONAL_FLAGS);
}

static void add_trailing_flags(struct words *command, const struct job *job,
                               const struct given_rules *rules) {
  /* Searched last, as Tally's prefix may be /usr or hold other headers too. */
  WORDS_ADD(command, START_OPTIONAL_FLAGS, "-idirafter", installation_path("include"));
  if (rules->need_debug_info && job->debug_info != DEBUG_INFO_FULL)
    WORDS_ADD(command, "-g");
  if (job->links)
    installation_add_link_flags(command);
  WORDS_ADD(command, END_OPTIONAL_FLAGS);
}

void wrapper_add_arguments(struct words *command, const struct words *arguments,
                           struct given_rules *rules) {
  struct job job = job_examine(arguments);
  if (!job.has_input) {
    words_append(command, arguments->items, arguments->count);
    return;
  }
  given_rules_load(rules);
  const struct given_rules *used = job.is_probe ? &(struct given_rules){0} : rules;
  add_leading_flags(command, &job, used);
  words_append(command, arguments->items, job.flags_end);
  add_trailing_flags(command, &job, used);
  words_append(command, arguments->items + job.flags_end, arguments->count - job.flags_end);
  /* No flag may follow `--`, yet the runtime must follow the inputs. */
  if (job.links && job.options_end < arguments->count)
    WORDS_ADD(command, installation_runtime());
}
