#include "compile/shims.h"

#include "cli/message.h"
#include "compile/files.h"
#include "compile/installation.h"
#include "support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FOLDER ".tally-build"
#define FOLDER_VARIABLE "TALLY_BUILD_DIR"
#define LOG "log"
/* Links to the file that holds the rules, and to the file that every object depends on. */
#define RULES_LINK "rules-file"
#define WATCHED_LINK "watched"
#define AFTER_CCACHE "tally-after-ccache"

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

static const char *in_folder(const char *folder, const char *name) {
  return memory_format("%s/%s", folder, name);
}

static void update_script(const char *path, const char *text) {
  file_update(path, text);
  if (access(path, X_OK) != 0 && chmod(path, 0755) != 0)
    cli_fail("%s: %s", path, strerror(errno));
}

static void update_link(const char *folder, const char *name, const char *target) {
  const char *path = in_folder(folder, name), *fresh = in_folder(folder, "new-link");
  unlink(fresh);
  if (symlink(target, fresh) != 0 || rename(fresh, path) != 0)
    cli_fail("%s: %s", path, strerror(errno));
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
static const char *remember(const char *folder, const char *variable, const char *given) {
  const char *path = in_folder(folder, variable);
  if (given)
    file_update(path, given);
  const char *text = file_read(path, NULL);
  return text ? text : "";
}

/* A clang that the user chose for the project through CC or CXX counts as given. */
static const char *given_compiler(const char *variable, const char *usual_variable) {
  const char *usual = environment(usual_variable, "");
  return environment(variable, strstr(usual, "clang") && !strstr(usual, FOLDER) ? usual : NULL);
}

/* Returns the lines of shell that choose the real compilers and the runtime. */
static char *toolchain_settings(const char *folder, bool keeps_compilers) {
  const char *runtime = installation_given_runtime();
  const char *const settings[][2] = {
      {"TALLY_CC", given_compiler("TALLY_CC", "CC")},
      {"TALLY_CXX", given_compiler("TALLY_CXX", "CXX")},
      {"TALLY_RUNTIME", runtime ? runtime : getenv("TALLY_RUNTIME")},
  };
  struct draft draft;
  draft_open(&draft);
  for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
    const char *value = remember(folder, settings[i][0], keeps_compilers ? NULL : settings[i][1]);
    if (*value)
      put_quoted(draft.stream, memory_format("\nexport %s=", settings[i][0]), value);
  }
  return draft_close(&draft);
}

/* A hit in a ccache in front of a shim would make an object that has no record. So shims_enter
 * turns that ccache off, and has it say that it was there. The script then puts it behind the
 * wrapper. */
static void put_ccache_lines(FILE *out) {
  fputs("if [ \"$CCACHE_DISABLE\" = tally ]; then unset CCACHE_DISABLE; fi\n"
        "case $CCACHE_PREFIX in *" AFTER_CCACHE ") unset CCACHE_PREFIX; esac\n"
        "if [ \"$TALLY_AFTER_CCACHE\" ] && command -v ccache >/dev/null; then\n"
        "  set -- --launcher=ccache \"$@\"\n"
        "fi\n",
        out);
}

static void update_compile_script(const char *folder, const char *toolchain) {
  struct draft draft;
  draft_open(&draft);
  FILE *out = draft.stream;
  put_quoted(out, "#!/bin/sh\n# Written by `tally build`.\nfolder=", folder);
  fputs(toolchain, out);
  fprintf(out,
          "\n# The real compilers must not find the shims.\n"
          "PATH=:$PATH\n"
          "case $PATH in *\":$folder/bin:\"*)\n"
          "  PATH=${PATH%%%%\":$folder/bin:\"*}:${PATH#*\":$folder/bin:\"}\n"
          "esac\n"
          "PATH=${PATH#:}\n"
          "case \" $*\" in *\" -c\"* | *\" -o\"* | *\" @\"*)\n"
          "  printf %c >>\"$folder/" LOG "\"\n"
          "esac\n"
          "verb=$1\nshift\n",
          SHIMS_STARTED);
  put_ccache_lines(out);
  fputs("[ \"$verb\" = rustc ] || set -- \\\n"
        "  " START_OPTIONAL_FLAGS " -Xclang \"-fdepfile-entry=$folder/" WATCHED_LINK
        "\" " END_OPTIONAL_FLAGS " \"$@\"\n",
        out);
  put_quoted(out, "exec ", installation_executable());
  fputs(" \"$verb\" --records=\"$folder\" --rules-file=\"$folder/" RULES_LINK "\" \"$@\"\n", out);
  update_script(in_folder(folder, SHIMS_SCRIPT), draft_close(&draft));
}

/* A later `tally build` in another folder gives the project its rules, through FOLDER_VARIABLE. The
 * project keeps this toolchain, unless that build names one. */
static void update_shim(const char *folder, const char *toolchain, const char *name,
                        const char *verb) {
  struct draft draft;
  draft_open(&draft);
  put_quoted(draft.stream, "#!/bin/sh\nown=", folder);
  fprintf(draft.stream, "\nunset TALLY_CC TALLY_CXX%s", toolchain);
  fprintf(draft.stream, "\nexec \"${" FOLDER_VARIABLE ":-$own}/" SHIMS_SCRIPT "\" %s \"$@\"\n",
          verb);
  update_script(memory_format("%s/bin/%s", folder, name), draft_close(&draft));
}

static bool is_in_path(const char *program) {
  char *rest = memory_copy_text(environment("PATH", ""));
  for (const char *place; (place = strsep(&rest, ":"));)
    if (access(in_folder(place, program), X_OK) == 0)
      return true;
  return false;
}

/* A shim for a program that is not installed would mislead a configure script. */
static void update_rust_shims(const char *folder, const char *toolchain) {
  if (is_in_path("rustc") || is_in_path("cargo"))
    update_shim(folder, toolchain, "rustc", "rustc");
  if (!is_in_path("cargo"))
    return;
  update_script(in_folder(folder, "bin/cargo"),
                file_read(installation_path("share/tally/cargo.sh"), NULL));
  update_script(in_folder(folder, "bin/tally-rustc-wrapper"),
                file_read(installation_path("share/tally/rustc-wrapper.sh"), NULL));
}

static void refuse_nested_build(void) {
  if (getenv(FOLDER_VARIABLE))
    cli_fail("'tally build' is already running, in %s", getenv(FOLDER_VARIABLE));
}

const char *shims_make_folder(void) {
  refuse_nested_build();
  const char *folder = NULL;
  if ((mkdir(FOLDER, 0777) != 0 && errno != EEXIST) || !(folder = realpath(FOLDER, NULL)))
    cli_fail("cannot make the folder " FOLDER " here: %s", strerror(errno));
  file_update(in_folder(folder, ".gitignore"), "*\n");
  return folder;
}

/* Another user's folder is not taken, as it holds commands that would be run. */
const char *shims_find(void) {
  refuse_nested_build();
  for (const char *place = path_absolute(".");; place = path_folder(place)) {
    const char *folder = realpath(in_folder(place, FOLDER), NULL);
    struct stat status;
    if (folder && stat(folder, &status) == 0 && status.st_uid != geteuid())
      cli_fail("%s belongs to another user", folder);
    if (folder)
      return folder;
    if (strcmp(place, path_folder(place)) == 0)
      cli_fail("there is no build in this folder or above it; first build the project once, as in "
               "'tally build -- make'");
  }
}

void shims_write(const char *folder, const struct given_rules *rules, bool keeps_compilers) {
  static const char *const compilers[] = {"cc", "gcc", "clang", "c++", "g++", "clang++"};
  if (strchr(folder, ':'))
    cli_fail("'%s' cannot go into PATH, as it holds a ':'", folder);
  mkdir(in_folder(folder, "bin"), 0777);
  file_update(in_folder(folder, "rules"), rules->text && !rules->path ? rules->text : "");
  update_link(folder, RULES_LINK, rules->path ? rules->path : "rules");
  file_update(in_folder(folder, "unchanged"), "");
  file_backdate(in_folder(folder, "unchanged"));
  update_link(folder, WATCHED_LINK, "unchanged");

  const char *toolchain = toolchain_settings(folder, keeps_compilers);
  update_compile_script(folder, toolchain);
  for (size_t i = 0; i < sizeof compilers / sizeof *compilers; i++)
    update_shim(folder, toolchain, compilers[i], strchr(compilers[i], '+') ? "c++" : "cc");
  update_rust_shims(folder, toolchain);
  update_script(in_folder(folder, "bin/" AFTER_CCACHE),
                "#!/bin/sh\nTALLY_AFTER_CCACHE=1 exec \"$@\"\n");
}

void shims_watch_rules(const char *folder, const struct given_rules *rules) {
  if (rules->path)
    update_link(folder, WATCHED_LINK, rules->path);
}

static void set_environment(const char *variable, const char *value) {
  if (setenv(variable, value, 1) != 0)
    memory_exhausted();
}

void shims_enter(const char *folder, uint64_t command) {
  /* Makefiles split $(CC) into words. */
  const char *prefix = strpbrk(folder, " \t\n'\"\\$&;|<>()*?[#`") ? "" : in_folder(folder, "bin/");
  set_environment("CC", memory_format("%scc", prefix));
  set_environment("CXX", memory_format("%sc++", prefix));
  set_environment("PATH", memory_format("%s/bin:%s", folder, environment("PATH", "/usr/bin:/bin")));
  set_environment(FOLDER_VARIABLE, folder);
  set_environment(SHIMS_COMMAND_VARIABLE, memory_format("%" PRIx64, command));
  if (getenv("CCACHE_DISABLE"))
    return;
  set_environment("CCACHE_DISABLE", "tally");
  set_environment("CCACHE_PREFIX",
                  environment("CCACHE_PREFIX", memory_format("%s" AFTER_CCACHE, prefix)));
}

void shims_clear_log(const char *folder) { file_write(in_folder(folder, LOG), "", 0); }

/* Only `tally build` makes a log. Without one, nobody is counting. */
void shims_log(const char *folder, enum shims_event event) {
  int descriptor = open(in_folder(folder, LOG), O_WRONLY | O_APPEND | O_CLOEXEC);
  if (descriptor < 0)
    return;
  dprintf(descriptor, "%c", event);
  close(descriptor);
}

size_t shims_count(const char *folder, enum shims_event event) {
  char *path = memory_format("%s/" LOG, folder), *log = file_read(path, NULL);
  size_t count = 0;
  for (const char *next = log; next && *next; next++)
    count += *next == (char)event;
  free(log);
  free(path);
  return count;
}
