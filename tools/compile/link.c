#include "compile/link.h"

#include "compile/arguments.h"
#include "compile/installation.h"
#include "support/memory.h"

#include <elf.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The 64-bit processors, as patterns of target triples. */
static const struct {
  const char *triple;
  Elf64_Half machine;
} processors[] = {
    {"@(x86_64|amd64)-*", EM_X86_64},
    {"@(aarch64|arm64)-*", EM_AARCH64},
    {"@(powerpc64|ppc64)*", EM_PPC64},
    {"riscv64-*", EM_RISCV},
    {"s390x-*", EM_S390},
    {"mips64*", EM_MIPS},
    {"sparc@(64|v9)-*", EM_SPARCV9},
    {"loongarch64-*", EM_LOONGARCH},
};

static bool matches(const char *pattern, const char *text) {
  return fnmatch(pattern, text, FNM_EXTMATCH) == 0;
}

/* Whether the first object in `library` is for the target's processor. A file that holds none,
 * such as a linker script, is taken on trust. */
static bool is_built_for(const char *library, const char *target) {
  FILE *file = fopen(library, "rb");
  if (!file)
    return false;
  static char start[256 * 1024]; /* an archive's index of symbols comes first */
  size_t length = fread(start, 1, sizeof start - sizeof(Elf64_Ehdr), file);
  fclose(file);
  const char *object = memmem(start, length, ELFMAG, SELFMAG);
  if (!object)
    return true;
  Elf64_Ehdr header;
  memcpy(&header, object, sizeof header);
  for (size_t i = 0; i < sizeof processors / sizeof *processors; i++)
    if (header.e_machine == processors[i].machine)
      return matches(processors[i].triple, target);
  return true;
}

/* Returns NULL if there is none for the target. Tally's own is for 64-bit Linux with glibc. */
static const char *find_runtime(const struct jobs *jobs) {
  if (!matches("*-linux*", jobs->target) || matches("*@(x32|ilp32|abin32)", jobs->target))
    return NULL;
  const char *given = installation_given_runtime(), *own = installation_own_runtime();
  if (given && is_built_for(given, jobs->target))
    return given;
  if (matches("*-linux?(-gnu|-gnuabi64)", jobs->target) && is_built_for(own, jobs->target))
    return own;
  for (size_t i = 0; i < jobs->link.count; i++) {
    const char *word = jobs->link.items[i];
    const char *path = starts_with(word, "-L") ? memory_format("%s/libtally.a", word + 2) : word;
    if (matches("?(*/)libtally.@(a|so)", path) && is_built_for(path, jobs->target))
      return path;
  }
  return NULL;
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
  struct link link = {.runtime = find_runtime(jobs)};
  if (!link.runtime) {
    link.why_uncounted = memory_format(
        "there is no runtime for %s; see TALLY_RUNTIME in 'man tally-cc'", jobs->target);
    return link;
  }
  examine_start(&link, jobs, has_libc);
  if (!has_libc) {
    link.runtime = NULL;
    link.why_uncounted = "the runtime needs the C library, which is not linked";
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
