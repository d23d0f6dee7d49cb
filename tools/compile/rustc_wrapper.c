#include "compile/rustc_wrapper.h"

#include "cli/message.h"
#include "compile/files.h"
#include "compile/installation.h"
#include "compile/runtimes.h"
#include "compile/rustc_arguments.h"
#include "compile/tracking.h"
#include "rules/needs.h"
#include "support/memory.h"

#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct words joined(const struct words *first, const struct words *second) {
  struct words both = {0};
  words_append(&both, first->items, first->count);
  words_append(&both, second->items, second->count);
  return both;
}

static int replace_process(const struct words *command) {
  execvp(command->items[0], (char *const *)command->items);
  return -errno;
}

static struct job_result ask_version(const struct words *compiler) {
  struct words command = joined(compiler, &(struct words){0});
  WORDS_ADD(&command, "-vV");
  return jobs_run(&command, false);
}

/* cargo keeps apart what different versions of rustc have compiled. One more line in the version
 * does that for the crates of this build's folder, so neither side is ever taken for the other. */
static int print_version(const struct words *compiler, const char *records) {
  struct job_result version = ask_version(compiler);
  fputs(version.output, stdout);
  if (version.status == 0)
    printf("tally: %016" PRIx64 "\n", file_stamp(memory_format("%s/bin/rustc", records)));
  return version.status;
}

/* "" if the version has no such line. */
static const char *version_field(const char *version, const char *key) {
  const char *start = memory_format("\n%s: ", key), *line = strstr(version, start);
  line = line ? line + strlen(start) : "";
  return memory_format("%.*s", (int)strcspn(line, "\n"), line);
}

static void require_pass(const char *version) {
  long wanted = strtol(version_field(version, "LLVM version"), NULL, 10);
  const char *built = "";
  struct words parts = installation_parts();
  for (size_t i = 0; i < parts.count; i++) {
    if (!starts_with(basename(parts.items[i]), "TallyPass-"))
      continue;
    long major = strtol(strrchr(parts.items[i], '-') + 1, NULL, 10);
    if (major == wanted)
      return;
    built = memory_format("%s%s%ld", built, *built ? ", " : "", major);
  }
  const char *release = version_field(version, "release");
  if (wanted == 0)
    cli_fail("rustc %s does not compile with LLVM, and Tally was built for LLVM %s", release,
             built);
  cli_fail("rustc %s has LLVM %ld, and Tally was built for LLVM %s; install llvm-%ld-dev and build "
           "Tally again, or use a rustc that has one of those",
           release, wanted, built, wanted);
}

/* With clang's name for it. */
static struct jobs target_of(const struct rustc_request *request, const char *version) {
  const char *triple = request->target ? request->target : version_field(version, "host");
  return (struct jobs){.target = starts_with(triple, "riscv64")
                                     ? memory_format("riscv64%s", strchrnul(triple, '-'))
                                     : triple};
}

/* The libraries of such a program may have counters, since cargo shares them with the others. */
static int run_uncounted(struct words *command, const struct rustc_request *request,
                         const char *target, const char *records) {
  if (!records || !request->links || !strstr(target, "-linux"))
    return replace_process(command);
  const char *stubs = memory_format("%s/no-runtime-%s.o", records, basename(target));
  const char *source = installation_path("share/tally/no-runtime.ll");
  const char *clang = getenv("TALLY_CC");
  struct words compile = {0};
  words_split(&compile, memory_copy_text(clang && *clang ? clang : "clang"));
  WORDS_ADD(&compile, "-c", "-fPIC", "-Wno-override-module", "-target", target, source, "-o",
            stubs);
  if (file_time(stubs) < file_time(source) && jobs_run(&compile, false).status != 0)
    cli_fail("cannot compile %s with '%s'; install clang, or name one in TALLY_CC", source,
             compile.items[0]);
  WORDS_ADD(command, memory_format("-Clink-arg=%s", stubs));
  return replace_process(command);
}

/* A stable rustc loads a plugin only if RUSTC_BOOTSTRAP is set, which must unlock nothing for the
 * source. It passes no options to one, so those go through the environment. */
static void add_plugin(struct words *command, const struct given_rules *rules, const char *version,
                       bool inventory) {
  const char *bootstrap = getenv("RUSTC_BOOTSTRAP");
  if ((!bootstrap || !*bootstrap) &&
      fnmatch("*-@(nightly|dev)", version_field(version, "release"), FNM_EXTMATCH) != 0)
    WORDS_ADD(command, "-Zallow-features=");
  /* The flag is a list that spaces divide, so it names the plugin by an open file. */
  const char *plugin = installation_plugin();
  if (strchr(plugin, ' '))
    plugin = memory_format("/proc/self/fd/%d", fileno(fopen(plugin, "r")));
  WORDS_ADD(command, memory_format("-Zllvm-plugins=%s", plugin));
  /* Nothing reads this, but a cache behind the wrapper hashes it. */
  WORDS_ADD(command, memory_format("--cfg=tally_rules=\"%016" PRIx64 "\"",
                                   rules->hash ^ installation_identity()));
  if (setenv("RUSTC_BOOTSTRAP", "1", 1) != 0 ||
      setenv("TALLY_RULES", rules->text && !rules->path ? rules->text : "", 1) != 0 ||
      setenv("TALLY_RULES_FILE", rules->path ? rules->path : "", 1) != 0 ||
      setenv("TALLY_PASS_FLAGS", inventory ? "auto-update inventory" : "auto-update", 1) != 0)
    memory_exhausted();
}

/* Only the debug information says which values are unsigned, and which arguments are whole. */
static bool needs_variables(const struct tally_rules *rules) {
  bool needs = rules && tally_rules_debug_need(rules) != TALLY_NEEDS_LINES;
  for (size_t i = 0; rules && i < rules->count; i++)
    needs |= rules->rules[i].value.tree || rules->rules[i].condition.tree;
  return needs;
}

/* What makes rustc's IR follow the source closely enough for exact counts. Its own optimiser would
 * inline and rearrange code before the pass sees it, and the older mangling has one name for all of
 * a function's closures. */
static void add_front_end_flags(struct words *command, const struct rustc_request *request,
                                const struct tally_rules *rules) {
  WORDS_ADD(command, "-Zmir-opt-level=0", "-Zinline-mir=no", "-Zfewer-names=no");
  if (!request->names_mangling)
    WORDS_ADD(command, "-Csymbol-mangling-version=v0");
  if (needs_variables(rules))
    WORDS_ADD(command, "-Cdebuginfo=2");
  else if (is_among(request->debug_info, " 0 none line-directives-only "))
    WORDS_ADD(command, "-Cdebuginfo=line-tables-only");
}

/* The runtime must come before the C library, and the only such place is before the objects too.
 * There it is asked for the functions through which it writes a dump before an exec. */
static void add_runtime(struct words *command, const char *runtime) {
  struct words flags = {0};
  WORDS_ADD(&flags, "-Wl,-u,execv,-u,execve,-u,execvp,-u,execvpe,-u,fexecve,-u,daemon");
  installation_add_link_flags(&flags, runtime);
  for (size_t i = 0; i < flags.count; i++)
    WORDS_ADD(command, memory_format("-Zpre-link-arg=%s", flags.items[i]));
}

/* Of several outputs one is enough, as a build that misses it makes them all again. */
static struct artifacts foresee(const char *records, const struct words *command,
                                const struct rustc_request *request) {
  const char *output = request->output;
  if (!output) {
    struct words question = joined(command, &(struct words){0});
    WORDS_ADD(&question, "--print=file-names");
    char *names = jobs_run(&question, false).output;
    names[strcspn(names, "\n")] = '\0';
    output = memory_format("%s/%s", request->out_dir ? request->out_dir : ".", names);
  }
  struct request same = {.output = output};
  WORDS_ADD(&same.sources, request->source);
  return tracking_foresee(records, &same,
                          ARTIFACT_RUST | (request->is_program ? ARTIFACT_PROGRAM : 0));
}

int rustc_wrapper_run(const struct words *compiler, const struct words *arguments,
                      struct given_rules *rules, const char *records) {
  struct rustc_request request = rustc_arguments_examine(arguments);
  struct words command = joined(compiler, arguments);
  if (request.asks_version && records)
    return print_version(compiler, records);
  if (!request.makes_code)
    return replace_process(&command);

  struct job_result version = ask_version(compiler);
  if (version.status != 0)
    return version.status;
  struct jobs link = target_of(&request, version.output);
  const char *runtime = request.runs_in_build || request.drops_libc ? NULL : runtimes_find(&link);
  if (!runtime && !request.runs_in_build && request.links)
    cli_say("remark: what this command links will not be counted: %s",
            request.drops_libc ? "the C library does not start it"
                               : runtimes_explain_absence(&link));
  if (!runtime)
    return run_uncounted(&command, &request, link.target, records);

  require_pass(version.output);
  if (records)
    artifacts_lock_for_compiling(records);
  given_rules_load(rules);
  struct artifacts made = records ? foresee(records, &command, &request) : (struct artifacts){0};
  /* An incremental build would keep the code of other rules, and print no inventory of it. */
  struct words all = request.arguments;
  add_plugin(&all, rules, version.output, made.count > 0);
  add_front_end_flags(&all, &request, rules->parsed);
  if (request.links)
    add_runtime(&all, runtime);
  command = joined(compiler, &all);
  return made.count > 0 ? tracking_run(records, &command, &(struct jobs){0}, &made, rules->parsed)
                        : replace_process(&command);
}
