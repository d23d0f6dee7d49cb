#include "compile/stand_ins.h"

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
  draft->stream = open_memstream(&draft->text, &draft->length);
  if (!draft->stream)
    memory_exhausted();
}

static bool file_holds(const char *path, const char *text) {
  FILE *file = fopen(path, "rb");
  if (!file)
    return false;
  while (*text && getc(file) == (unsigned char)*text)
    text++;
  bool same = !*text && getc(file) == EOF;
  fclose(file);
  return same;
}

/* Returns whether the file changed. */
static bool update_file(const char *path, const char *text) {
  if (file_holds(path, text))
    return false;
  struct output output = output_open(path);
  fputs(text, output.stream);
  output_close(&output);
  return true;
}

static bool update_script(const char *path, struct draft *draft) {
  if (fclose(draft->stream) != 0)
    memory_exhausted();
  bool changed = update_file(path, draft->text);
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

/* A clang that the user had already chosen for the project stays. Empty means the default. */
static const char *real_compiler(const char *variable, const char *usual_variable) {
  const char *usual = environment(usual_variable, "");
  return environment(variable, strstr(usual, "clang") && !strstr(usual, FOLDER) ? usual : "");
}

/* Every object depends on this script, which changes with the rules and with the compiler. */
static bool update_compile_script(const char *folder, const struct given_rules *rules) {
  struct draft draft;
  draft_open(&draft);
  FILE *out = draft.stream;
  fprintf(out, "#!/bin/sh\n# Written by `tally build` for the rules %016" PRIx64 ".", rules->hash);
  put_quoted(out, "\nfolder=", folder);
  put_quoted(out, "\nexport TALLY_CC=", real_compiler("TALLY_CC", "CC"));
  put_quoted(out, " TALLY_CXX=", real_compiler("TALLY_CXX", "CXX"));
  fputs("\n# The real compilers must not find the stand-ins.\n"
        "PATH=:$PATH\n"
        "case $PATH in *\":$folder/bin:\"*)\n"
        "  PATH=${PATH%%\":$folder/bin:\"*}:${PATH#*\":$folder/bin:\"}\n"
        "esac\n"
        "PATH=${PATH#:}\n"
        "case \" $*\" in *\" -c\"* | *\" -o\"*) pwd -P >>\"$folder/" STAND_INS_LOG "\" ;; esac\n"
        "verb=$1\nshift",
        out);
  put_quoted(out, "\nexec ", installation_executable());
  put_quoted(out, " \"$verb\" --rules-file=",
             rules->path ? rules->path : memory_format("%s/rules", folder));
  fputs(" " START_OPTIONAL_FLAGS " -Xclang \"-fdepfile-entry=$folder/" STAND_INS_SCRIPT
        "\" " END_OPTIONAL_FLAGS " \"$@\"\n",
        out);
  return update_script(FOLDER "/" STAND_INS_SCRIPT, &draft);
}

/* A project that was configured from another folder still gets the rules of the present command. */
static void update_stand_in(const char *folder, const char *name, const char *verb) {
  struct draft draft;
  draft_open(&draft);
  put_quoted(draft.stream, "#!/bin/sh\nown=", folder);
  fprintf(draft.stream, "\nexec \"${" FOLDER_VARIABLE ":-$own}/" STAND_INS_SCRIPT "\" %s \"$@\"\n",
          verb);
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

const char *stand_ins_prepare(const struct given_rules *rules) {
  static const char *const compilers[] = {"cc", "gcc", "clang", "c++", "g++", "clang++"};
  if (getenv(FOLDER_VARIABLE))
    cli_fail("'tally build' is already running, in %s", getenv(FOLDER_VARIABLE));
  const char *folder = make_folder();
  update_file(FOLDER "/rules", rules->text && !rules->path ? rules->text : "");
  if (update_compile_script(folder, rules))
    update_file(FOLDER "/" STAND_INS_LOG, "");
  for (size_t i = 0; i < sizeof compilers / sizeof *compilers; i++)
    update_stand_in(folder, compilers[i], strchr(compilers[i], '+') ? "c++" : "cc");
  /* Makefiles split $(CC) into words. */
  const char *prefix =
      strpbrk(folder, " \t\n'\"\\$&;|<>()*?[#`") ? "" : memory_format("%s/bin/", folder);
  set_environment("CC", memory_format("%scc", prefix));
  set_environment("CXX", memory_format("%sc++", prefix));
  set_environment("PATH", memory_format("%s/bin:%s", folder, environment("PATH", "/usr/bin:/bin")));
  set_environment(FOLDER_VARIABLE, memory_copy_text(folder));
  return folder;
}
