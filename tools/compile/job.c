#include "compile/job.h"

#include <stdint.h>
#include <string.h>

/* Whether `word` is one of the words of `list`, which has a space around each. */
static bool is_among(const char *word, const char *list) {
  size_t length = strlen(word);
  if (length == 0 || strchr(word, ' '))
    return false;
  for (const char *found = list; (found = strstr(found + 1, word));)
    if (found[-1] == ' ' && found[length] == ' ')
      return true;
  return false;
}

static bool starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool job_option_takes_value(const char *argument) {
  return is_among(
      argument, " -o -x -D -U -I -L -B -T -u -e -z -l -MF -MJ -MQ -MT -include -include-pch"
                " -imacros -idirafter -iprefix -iquote -isysroot -isystem -iwithprefix -ivfsoverlay"
                " -Xassembler -Xclang -Xlinker -Xpreprocessor -mllvm -target -resource-dir -rpath"
                " --config --param --sysroot --serialize-diagnostics ");
}

static void examine_debug_option(struct job *job, const char *option) {
  if (is_among(option, " -g0 -ggdb0 "))
    job->debug_info = DEBUG_INFO_NONE;
  else if (is_among(option, " -g1 -ggdb1 -gmlt -gline-tables-only -gline-directives-only "))
    job->debug_info = DEBUG_INFO_LINES;
  else if (is_among(option, " -g -g2 -g3 -ggdb -ggdb2 -ggdb3 -glldb -gdwarf ") ||
           starts_with(option, "-gdwarf-"))
    job->debug_info = DEBUG_INFO_FULL;
  else if (starts_with(option, "-fsave-optimization-record"))
    job->saves_remarks = true;
}

/* A header is only precompiled. `language` is that of the last -x. */
static bool is_header(const char *path, const char *language) {
  const char *suffix = strrchr(path, '.');
  if (strcmp(language, "none") != 0)
    return strstr(language, "-header") != NULL;
  return suffix && is_among(suffix, " .h .hh .hpp .hxx .H ");
}

static void examine_input(struct job *job, const char *path, const char *language) {
  job->has_input = true;
  job->links |= !is_header(path, language);
  job->is_probe |= is_among(path, " conftest.c conftest.cc conftest.cpp ");
}

/* A response file counts as an input to link. If it holds -c, the link flags go unused. */
struct job job_examine(const struct words *arguments) {
  struct job job = {.options_end = arguments->count};
  const char *language = "none";
  bool stops_early = false, preprocesses = false, has_output = false, plain_text = false;
  bool drops_libc = false;
  size_t libc_index = SIZE_MAX;
  for (size_t i = 0; i < arguments->count; i++) {
    const char *argument = arguments->items[i];
    if (i > job.options_end || argument[0] != '-' || argument[1] == '\0') {
      examine_input(&job, argument, language);
      continue;
    }
    if (strcmp(argument, "--") == 0)
      job.options_end = i;
    const char *value = argument + 2;
    if (job_option_takes_value(argument) && i + 1 < arguments->count)
      value = arguments->items[++i];
    if (starts_with(argument, "-x"))
      language = value;
    examine_debug_option(&job, argument);
    stops_early |= is_among(argument, " -c -S -E -M -MM -r -fsyntax-only --analyze --precompile ");
    preprocesses |= strcmp(argument, "-E") == 0;
    has_output |= strcmp(argument, "-o") == 0;
    plain_text |= strcmp(argument, "-P") == 0;
    drops_libc |= is_among(argument, " -nostdlib -nodefaultlibs -nolibc ");
    if (strcmp(argument, "-lc") == 0)
      libc_index = i;
    /* `main` may come from a library. */
    if (starts_with(argument, "-l") || starts_with(argument, "-Wl,"))
      job.has_input = job.links = true;
  }
  job.links &= !stops_early && (!drops_libc || libc_index != SIZE_MAX);
  job.flags_end = job.links && drops_libc ? libc_index : job.options_end;
  job.preprocesses_to_file = preprocesses && has_output && !plain_text;
  return job;
}
