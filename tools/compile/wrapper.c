#include "compile/wrapper.h"

#include "cli/message.h"
#include "compile/arguments.h"
#include "compile/bare_runtime.h"
#include "compile/debug_info.h"
#include "compile/files.h"
#include "compile/installation.h"
#include "compile/link.h"
#include "compile/shims.h"
#include "compile/tracking.h"
#include "rules/builtins.h"
#include "rules/needs.h"
#include "support/memory.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

/* -Xclang keeps the option from the assembler and the linker, which do not load the plugin. */
static void add_plugin_option(struct words *command, const char *name, const char *value) {
  WORDS_ADD(command, "-Xclang", "-mllvm", "-Xclang", memory_format("-%s=%s", name, value));
}

/* What an object depends on that ccache cannot see for itself. */
static uint64_t hidden_inputs(const struct given_rules *rules) {
  return rules->hash ^ installation_identity();
}

static void add_plugin(struct words *command, const struct given_rules *rules) {
  const char *plugin = installation_plugin();
  /* Before LLVM 22, only -fplugin loads it in time for its options. */
  WORDS_ADD(command, memory_format("-fplugin=%s", plugin),
            memory_format("-fpass-plugin=%s", plugin));
  add_plugin_option(command, "tally-auto-update", "1");
  if (rules->path)
    add_plugin_option(command, "tally-rules-file", rules->path);
  else
    add_plugin_option(command, "tally-rules", rules->text ? rules->text : "");
  /* clang ignores the seed, but a ccache behind the wrapper hashes it. */
  WORDS_ADD(command, memory_format("-frandom-seed=%016" PRIx64, hidden_inputs(rules)));
}

/* A build that keeps records is told of new rules by the removal of objects. `tally build` tells it
 * of a new Tally in the same way, but nothing runs before a target of tally_instrument. */
static void add_dependencies(struct words *command, const struct given_rules *rules,
                             const char *records) {
  struct words files = {0};
  if (!records && rules->path)
    WORDS_ADD(&files, rules->path);
  else if (records && access(memory_format("%s/" SHIMS_SCRIPT, records), F_OK) != 0)
    files = installation_parts();
  for (size_t i = 0; i < files.count; i++)
    WORDS_ADD(command, "-Xclang", memory_format("-fdepfile-entry=%s", files.items[i]));
}

/* A ccache in front of the wrapper sees neither the rule file nor the environment. It sets this
 * variable for the compilers that it runs, and hashes what they preprocess. */
static void add_ccache_stamp(struct words *command, const struct given_rules *rules) {
  if (getenv("CCACHE_DISABLE"))
    WORDS_ADD(command, "-include", installation_path("share/tally/ccache-stamp.h"),
              memory_format("-DTALLY_RULES_HASH=0x%016" PRIx64, hidden_inputs(rules)));
}

/* These stand before the user's flags, so that Tally sees the code before the user's plugins do. */
static void add_leading_flags(struct words *command, const struct request *request,
                              const struct given_rules *rules, const char *records,
                              bool inventory) {
  WORDS_ADD(command, START_OPTIONAL_FLAGS);
  add_plugin(command, rules);
  add_dependencies(command, rules, records);
  bool has_rules = inventory || (rules->parsed && rules->parsed->count > 0);
  for (size_t i = 0; has_rules && i < request->header_folders.count; i++)
    add_plugin_option(command, "tally-header-folder", request->header_folders.items[i]);
  for (size_t i = 0; has_rules && i < request->system_folders.count; i++)
    add_plugin_option(command, "tally-system-folder", request->system_folders.items[i]);
  /* Naming a format for remarks, though none is saved, makes clang track source lines without
   * emitting DWARF. Only the paths that come with those lines have had a prefix map applied. */
  if ((has_rules || request->remaps_paths) && !request->names_remark_format)
    WORDS_ADD(command, "-Xclang", "-opt-record-format", "-Xclang", "yaml");
  /* Without libc there is no thread-local storage, and this tells the pass to use none. */
  if (rules->parsed && request->drops_libc && request->stops_before_link)
    WORDS_ADD(command, "-Xclang", "-default-function-attr", "-Xclang", "tally-no-libc");
  if (request->preprocesses_to_file)
    add_ccache_stamp(command, rules);
  WORDS_ADD(command, END_OPTIONAL_FLAGS);
}

/* `rules` may be NULL. */
static void add_flags_for_rules(struct words *command, const struct words *arguments,
                                const struct tally_rules *rules, const char *debug_info,
                                bool inventory) {
  rules = rules ? rules : &(struct tally_rules){0};
  debug_info_add_flags(command, rules, debug_info, inventory);
  if (inventory)
    add_plugin_option(command, "tally-inventory", "1");
  const struct tally_rules *keeping = inventory ? NULL : rules;
  for (const struct tally_builtin *each = NULL; (each = tally_rules_next_builtin(keeping, each));) {
    const char *flag = memory_format("-fno-builtin-%s", each->name);
    /* The pass would undo the user's own flag along with Tally's. */
    if (words_contain(arguments, flag))
      continue;
    WORDS_ADD(command, "-Xclang", "-default-function-attr", "-Xclang",
              memory_format("no-builtin-%s=" TALLY_KEPT_BUILTIN, each->name));
    if (each->replacement)
      WORDS_ADD(command, flag);
  }
}

static int replace_process(const struct words *command) {
  execvp(command->items[0], (char *const *)command->items);
  return -errno;
}

static uint64_t traits_of(const struct link *link, const struct jobs *jobs) {
  if (!link->runtime && !link->is_bare)
    return 0;
  return words_contain(&jobs->link, "-shared") ? ARTIFACT_SHARED : ARTIFACT_PROGRAM;
}

int wrapper_run(const struct words *compiler, struct words *arguments, struct given_rules *rules,
                const char *records) {
  struct request request = arguments_examine(arguments);
  if (!request.needs_tally) {
    struct words command = jobs_command(compiler, arguments);
    return replace_process(&command);
  }
  if (records)
    artifacts_lock_for_compiling(records);
  given_rules_load(rules);
  /* The build's own file holds rules that were typed, and its name would mean nothing in a message.
   */
  if (records && rules->path && path_is_within(rules->path, records))
    rules->path = NULL;
  const struct given_rules *used = request.is_configure_check ? &(struct given_rules){0} : rules;

  struct link link = {0};
  struct jobs jobs = {0};
  bool needs_variables =
      (records && !request.is_configure_check && !request.makes_no_code) ||
      (used->parsed && tally_rules_debug_need(used->parsed) != TALLY_NEEDS_LINES);
  if (!request.stops_before_link || request.reads_config_file || needs_variables) {
    jobs = jobs_ask(compiler, arguments);
    request.names_remark_format = jobs.names_remark_format;
    if (!request.stops_before_link)
      link = link_choose_runtime(&jobs);
  }
  /* Many builds give the rules to the compiler and not to the link. */
  bool is_bare = used->parsed && used->parsed->settings.bare;
  if (is_bare ? link.runtime || link.why_uncounted
              : link.why_uncounted && !used->parsed && bare_runtime_is_needed(&jobs)) {
    link = (struct link){.is_bare = true};
    bare_runtime_add(compiler, arguments, &jobs);
  }
  bool instruments = !link.why_uncounted;
  /* Some of autoconf's checks take any message for a failure. */
  if (!instruments && !request.is_configure_check)
    cli_say("remark: what this command links will not be counted: %s", link.why_uncounted);
  struct artifacts made = {0};
  if (records && instruments)
    made = tracking_foresee(records, &request, traits_of(&link, &jobs));
  bool is_tracked = made.count > 0;

  struct words all = {0};
  if (instruments)
    add_leading_flags(&all, &request, used, records, is_tracked);
  if (is_tracked && (made.items[0].traits & ARTIFACT_PROGRAM) && used->parsed &&
      used->parsed->count > 0)
    WORDS_ADD(&all, "-x", "ir", installation_path("share/tally/rule-list.ll"), "-x", "none",
              "-Xclang", "-Wno-override-module");
  link_add_arguments(&all, arguments, &link);
  /* These stand last, as the last of two contrary flags wins. */
  WORDS_ADD(&all, START_OPTIONAL_FLAGS);
  installation_add_header_flags(&all);
  if (instruments)
    installation_add_front_end_flags(&all);
  if (instruments && (used->parsed || is_tracked))
    add_flags_for_rules(&all, arguments, used->parsed, jobs.debug_info, is_tracked);
  WORDS_ADD(&all, END_OPTIONAL_FLAGS);
  struct words command = jobs_command(compiler, &all);
  return is_tracked ? tracking_run(records, &command, &jobs, &made, used->parsed)
                    : replace_process(&command);
}
