#include "compile/link.h"

#include "compile/arguments.h"
#include "compile/installation.h"
#include "compile/runtimes.h"
#include "support/memory.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static bool matches(const char *pattern, const char *text) {
  return fnmatch(pattern, text, FNM_EXTMATCH) == 0;
}

/* Whether the linker's argument `word`, which follows `previous`, names the C library. */
static bool names_libc(const char *previous, const char *word) {
  if (is_among(previous, " -o -h -soname --soname --exclude-libs "))
    return false;
  if (is_among(previous, " -l --library "))
    return matches("@(c|:libc.a|:libc.so*)", word);
  return matches("@(-l|--library=)@(c|:libc.a|:libc.so*)", word) ||
         (word[0] != '-' && matches("?(*/)libc.@(a|so|so.[0-9]*)", word));
}

/* A linker script may name an entry point, which cannot be seen from here. */
static void examine_start(struct link *link, const struct jobs *jobs, bool has_libc) {
  bool is_static = !has_libc, keeps_entry = !matches("@(x86_64|amd64)-*", jobs->target);
  for (size_t i = 1; i < jobs->link.count; i++) {
    const char *previous = jobs->link.items[i - 1], *word = jobs->link.items[i];
    is_static |= is_among(word, " -static --static ");
    keeps_entry |= matches("?(-)-@(shared|Bshareable|script*|oformat*)", word) ||
                   (matches("-T*", word) && !matches("-T@(text|data|bss)*", word));
    if (is_among(previous, " -e -entry --entry "))
      link->entry = word;
    else if (matches("?(-)-entry=*", word))
      link->entry = strchr(word, '=') + 1;
  }
  link->needs_storage = is_static && !keeps_entry;
}

static void add_entry(struct words *command, const struct link *link) {
  if (!link->needs_storage)
    return;
  WORDS_ADD(command, "-Wl,-e,__tally_start", "-Xlinker", installation_own_runtime());
  if (link->entry)
    WORDS_ADD(command, "-Xlinker", memory_format("--defsym=__tally_entry=%s", link->entry));
}

struct link link_choose_runtime(const struct jobs *jobs) {
  if (!jobs->target)
    return (struct link){.runtime = installation_runtime()};
  bool has_libc = false, is_partial = false;
  for (size_t i = 1; i < jobs->link.count; i++) {
    const char *previous = jobs->link.items[i - 1], *word = jobs->link.items[i];
    has_libc |= names_libc(previous, word);
    is_partial |=
        is_among(word, " -r -i -Ur -relocatable --relocatable ") && strcmp(previous, "-o") != 0;
  }
  if (jobs->link.count == 0 || is_partial)
    return (struct link){0};
  struct link link = {.runtime = runtimes_find(jobs)};
  if (!link.runtime) {
    link.why_uncounted = runtimes_explain_absence(jobs);
    return link;
  }
  examine_start(&link, jobs, has_libc);
  if (!has_libc) {
    link.runtime = NULL;
    link.why_uncounted = "the runtime needs the C library, which is not linked; the rule 'set "
                         "runtime=bare' needs none";
  }
  return link;
}

/* Appends the `count` words of one argument of clang's, and the runtime before any libc in it. */
static void add_argument(struct words *command, const char *const *argument, size_t count,
                         const char *runtime) {
  struct words for_linker = {0};
  if (starts_with(argument[0], "-Wl,")) {
    char *list = memory_copy_text(argument[0] + strlen("-Wl,"));
    for (char *word = strtok(list, ","); word; word = strtok(NULL, ","))
      arguments_expand(&for_linker, word);
  } else if (is_among(argument[0], " -Xlinker --for-linker ")) {
    arguments_expand(&for_linker, argument[1]);
  } else if (names_libc(count == 2 ? argument[0] : "", argument[count - 1]) &&
             (count == 1 || strcmp(argument[0], "-l") == 0)) {
    WORDS_ADD(command, "-Xlinker", runtime);
  }

  size_t libc = 0;
  while (libc < for_linker.count &&
         !names_libc(libc ? for_linker.items[libc - 1] : "", for_linker.items[libc]))
    libc++;
  if (libc == for_linker.count) {
    words_append(command, argument, count);
    return;
  }
  if (libc > 0 && is_among(for_linker.items[libc - 1], " -l --library "))
    libc--;
  for (size_t i = 0; i < for_linker.count; i++) {
    if (i == libc)
      WORDS_ADD(command, "-Xlinker", runtime);
    WORDS_ADD(command, "-Xlinker", for_linker.items[i]);
  }
}

/* The linker takes the runtime's exec and _exit only if nothing earlier has defined them. So the
 * runtime stands last, where the program's own definitions win, and also before a C library that
 * the arguments name. */
void link_add_arguments(struct words *command, const struct words *arguments,
                        const struct link *link) {
  if (!link->runtime) {
    words_append(command, arguments->items, arguments->count);
    /* Objects that were compiled earlier may call the runtime. */
    if (link->why_uncounted)
      WORDS_ADD(command, "-Wno-override-module", "-x", "ir",
                installation_path("share/tally/no-runtime.ll"));
    add_entry(command, link);
    return;
  }
  for (size_t i = 0, count; i < arguments->count; i += count) {
    count = argument_takes_value(arguments->items[i]) ? 2 : 1;
    add_argument(command, arguments->items + i, count, link->runtime);
  }
  installation_add_link_flags(command, link->runtime);
  add_entry(command, link);
}
