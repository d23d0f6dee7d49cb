#include "compile/shims.h"

#include "cli/message.h"
#include "cli/output.h"
#include "compile/installation.h"
#include "support/memory.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FOLDER ".tally-build"
#define FOLDER_VARIABLE "TALLY_BUILD_DIR"

/* Text that is written in pieces. */
struct draft {
  FILE *stream;
  char *text;
  size_t length;
};

static void draft_open(struct draft *draft) {
  draft->stream = memory_open_stream(&draft->text, &draft->length);
}

static char *draft_close(struct draft *draft) {
  if (fclose(draft->stream) != 0)
    memory_exhausted();
  return draft->text;
}

/* Returns NULL if the file cannot be opened. */
static char *read_file(const char *path) {
  FILE *file = fopen(path, "rb");
  if (!file)
    return NULL;
  struct draft draft;
  draft_open(&draft);
  for (int byte; (byte = getc(file)) != EOF;)
    putc(byte, draft.stream);
  fclose(file);
  return draft_close(&draft);
}

/* Returns whether the file changed. */
static bool update_file(const char *path, const char *text) {
  char *old = read_file(path);
  bool same = old && strcmp(old, text) == 0;
  free(old);
  if (same)
    return false;
  struct output output = output_open(path);
  fputs(text, output.stream);
  output_close(&output);
  return true;
}

static bool update_script(const char *path, struct draft *draft) {
  bool changed = update_file(path, draft_close(draft));
  free(draft->text);
  if (access(path, X_OK) != 0 && chmod(path, 0755) != 0)
    cli_fail("%s: %s", path, strerror(errno));
  return changed;
}

/* Writes `before`, then `text` as one word of the shell. */
static void put_quoted(FILE *stream, const char *before, const char *text) {
  fprintf(stream, "%s'", before);
  for (; *text; text++) {
    if (*text == '\'')
      fputs("'\\''", stream);
    else
      putc(*text, stream);
  }
  putc('\'', stream);
}

static const char *environment(const char *variable, const char *fallback) {
  const char *value = getenv(variable);
  return value ? value : fallback;
}

/* Returns the value of `variable` for this build: the one that is `given`, or else the one that the
 * last build in this folder had. Empty means the default. */
static const char *remember(const char *variable, const char *given) {
  const char *path = memory_format(FOLDER "/%s", variable);
  if (given)
    update_file(path, given);
  const char *text = read_file(path);
  return text ? text : "";
}

/* A clang that the user chose for the project through CC or CXX counts as given. */
static const char *given_compiler(const char *variable, const char *usual_variable) {
  const char *usual = environment(usual_variable, "");
  return environment(variable, strstr(usual, "clang") && !strstr(usual, FOLDER) ? usual : NULL);
}

/* Returns the lines of shell that choose the real compilers and the runtime. */
static char *toolchain_settings(void) {
  const char *runtime = installation_given_runtime();
  const char *const settings[][2] = {
      {"TALLY_CC", given_compiler("TALLY_CC", "CC")},
      {"TALLY_CXX", given_compiler("TALLY_CXX", "CXX")},
      {"TALLY_RUNTIME", runtime ? runtime : getenv("TALLY_RUNTIME")},
  };
  struct draft draft;
  draft_open(&draft);
  for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
    const char *value = remember(settings[i][0], settings[i][1]);
    if (*value)
      put_quoted(draft.stream, memory_format("\nexport %s=", settings[i][0]), value);
  }
  return draft_close(&draft);
}

/* Every object depends on this script, which changes with the rules and with the compiler. */
static bool update_compile_script(const char *folder, const char *toolchain,
                                  const struct given_rules *rules) {
  struct draft draft;
  draft_open(&draft);
  FILE *out = draft.stream;
  fprintf(out, "#!/bin/sh\n# Written by `tally build` for the rules %016" PRIx64 ".", rules->hash);
  put_quoted(out, "\nfolder=", folder);
  fputs(toolchain, out);
  fputs("\n# The real compilers must not find the shims.\n"
        "PATH=:$PATH\n"
        "case $PATH in *\":$folder/bin:\"*)\n"
        "  PATH=${PATH%%\":$folder/bin:\"*}:${PATH#*\":$folder/bin:\"}\n"
        "esac\n"
        "PATH=${PATH#:}\n"
        "case \" $*\" in *\" -c\"* | *\" -o\"* | *\" @\"*)\n"
        "  pwd -P >>\"$folder/" SHIMS_LOG "\"\n"
        "esac\n"
        "verb=$1\nshift",
        out);
  put_quoted(out, "\nexec ", installation_executable());
  put_quoted(out, " \"$verb\" --rules-file=",
             rules->path ? rules->path : memory_format("%s/rules", folder));
  fputs(" " START_OPTIONAL_FLAGS " -Xclang \"-fdepfile-entry=$folder/" SHIMS_SCRIPT
        "\" " END_OPTIONAL_FLAGS " \"$@\"\n",
        out);
  return update_script(FOLDER "/" SHIMS_SCRIPT, &draft);
}

/* A later `tally build` in another folder gives the project its rules, through FOLDER_VARIABLE. The
 * project keeps this toolchain, unless that build names one. */
static void update_shim(const char *folder, const char *toolchain, const char *name) {
  struct draft draft;
  draft_open(&draft);
  put_quoted(draft.stream, "#!/bin/sh\nown=", folder);
  fprintf(draft.stream, "\nunset TALLY_CC TALLY_CXX%s", toolchain);
  fprintf(draft.stream, "\nexec \"${" FOLDER_VARIABLE ":-$own}/" SHIMS_SCRIPT "\" %s \"$@\"\n",
          strchr(name, '+') ? "c++" : "cc");
  char *path = memory_format(FOLDER "/bin/%s", name);
  update_script(path, &draft);
  free(path);
}

static void set_environment(const char *variable, char *value) {
  if (setenv(variable, value, 1) != 0)
    memory_exhausted();
  free(value);
}

static const char *make_folder(void) {
  const char *folder = NULL;
  if ((mkdir(FOLDER, 0777) != 0 && errno != EEXIST) ||
      (mkdir(FOLDER "/bin", 0777) != 0 && errno != EEXIST) || !(folder = realpath(FOLDER, NULL)))
    cli_fail("cannot make the folder " FOLDER " here: %s", strerror(errno));
  if (strchr(folder, ':'))
    cli_fail("'%s' cannot go into PATH, as it holds a ':'", folder);
  update_file(FOLDER "/.gitignore", "*\n");
  return folder;
}

const char *shims_prepare(const struct given_rules *rules) {
  static const char *const compilers[] = {"cc", "gcc", "clang", "c++", "g++", "clang++"};
  if (getenv(FOLDER_VARIABLE))
    cli_fail("'tally build' is already running, in %s", getenv(FOLDER_VARIABLE));
  const char *folder = make_folder();
  update_file(FOLDER "/rules", rules->text && !rules->path ? rules->text : "");
  const char *toolchain = toolchain_settings();
  if (update_compile_script(folder, toolchain, rules))
    update_file(FOLDER "/" SHIMS_LOG, "");
  for (size_t i = 0; i < sizeof compilers / sizeof *compilers; i++)
    update_shim(folder, toolchain, compilers[i]);
  /* Makefiles split $(CC) into words. */
  const char *prefix =
      strpbrk(folder, " \t\n'\"\\$&;|<>()*?[#`") ? "" : memory_format("%s/bin/", folder);
  set_environment("CC", memory_format("%scc", prefix));
  set_environment("CXX", memory_format("%sc++", prefix));
  set_environment("PATH", memory_format("%s/bin:%s", folder, environment("PATH", "/usr/bin:/bin")));
  set_environment(FOLDER_VARIABLE, memory_copy_text(folder));
  return folder;
}
