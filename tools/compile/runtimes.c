#include "compile/runtimes.h"

#include "compile/installation.h"
#include "support/memory.h"

#include <dirent.h>
#include <elf.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

/* The processors that the runtime can be built for, as patterns of clang's target triples. */
static const struct {
  const char *triple;
  Elf64_Half machine;
} processors[] = {
    {"@(x86_64|amd64)-*", EM_X86_64},
    {"@(aarch64|arm64)-*", EM_AARCH64},
    {"@(arm|thumb)?(v[7-9]*)-*", EM_ARM},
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

/* EM_NONE if no runtime can be built for the target. */
static Elf64_Half machine_of(const char *target) {
  if (!matches("*-linux*", target) || matches("*@(x32|ilp32|abin32)", target))
    return EM_NONE;
  for (size_t i = 0; i < sizeof processors / sizeof *processors; i++)
    if (matches(processors[i].triple, target))
      return processors[i].machine;
  return EM_NONE;
}

/* A wrapper such as musl-clang leaves the triple alone, and changes the linker or its files. */
static bool links_musl(const struct jobs *jobs) {
  bool found = matches("*-musl*", jobs->target);
  for (size_t i = 0; i < jobs->link.count; i++)
    found |= matches("@(*/ld[.-]musl-*([!/])|*[-/]musl?(/lib)/*crt1.o)", jobs->link.items[i]);
  return found;
}

/* A file that holds no object, such as a linker script, is taken on trust. */
static bool is_built_for(const char *library, const struct jobs *jobs) {
  FILE *file = fopen(library, "rb");
  if (!file)
    return false;
  static char start[256 * 1024]; /* an archive's index of symbols comes first */
  size_t length = fread(start, 1, sizeof start - sizeof(Elf64_Ehdr), file);
  fclose(file);
  const char *object = memmem(start, length, ELFMAG, SELFMAG);
  if (!object)
    return true;
  Elf64_Ehdr header; /* the same as a 32-bit one, up to the machine */
  memcpy(&header, object, sizeof header);
  static const char musl_mark[] = "__tally_for_musl"; /* see runtime/os/musl.c */
  bool is_for_musl = memmem(start, length, musl_mark, sizeof musl_mark);
  return header.e_machine == machine_of(jobs->target) && is_for_musl == links_musl(jobs);
}

/* One target has many spellings, so a folder's name tells only what its file cannot: whether Arm
 * code passes doubles in floating-point registers. */
static const char *find_installed(const struct jobs *jobs) {
  const char *folder = installation_targets_folder();
  struct dirent **entries = NULL;
  int count = scandir(folder, &entries, NULL, alphasort);
  for (int i = 0; i < count; i++) {
    const char *path = memory_format("%s/%s/libtally.a", folder, entries[i]->d_name);
    if (entries[i]->d_name[0] != '.' && is_built_for(path, jobs) &&
        matches("*hf", entries[i]->d_name) == matches("*hf", jobs->target))
      return path;
  }
  return NULL;
}

static const char *find_among_arguments(const struct jobs *jobs) {
  for (size_t i = 0; i < jobs->link.count; i++) {
    const char *word = jobs->link.items[i];
    const char *path = starts_with(word, "-L") ? memory_format("%s/libtally.a", word + 2) : word;
    if (matches("?(*/)libtally.@(a|so)", path) && is_built_for(path, jobs))
      return path;
  }
  return NULL;
}

static bool has_known_libc(const char *target) { return matches("*-linux?(-gnu*|-musl*)", target); }

const char *runtimes_find(const struct jobs *jobs) {
  if (machine_of(jobs->target) == EM_NONE)
    return NULL;
  const char *given = installation_given_runtime(), *own = installation_own_runtime();
  if (given && is_built_for(given, jobs))
    return given;
  if (has_known_libc(jobs->target) && is_built_for(own, jobs))
    return own;
  const char *named = find_among_arguments(jobs);
  return named || !has_known_libc(jobs->target) ? named : find_installed(jobs);
}

/* The name that a cross compiler for the target has: without the vendor and Arm's version. */
static const char *short_name(const struct jobs *jobs) {
  const char *target = jobs->target, *system = strstr(target, "-linux");
  if (links_musl(jobs) && !strstr(system, "musl"))
    system = memory_format("-linux-musl%s", strstr(system, "eabi") ? strstr(system, "eabi") : "");
  return machine_of(target) == EM_ARM
             ? memory_format("arm%s", system)
             : memory_format("%.*s%s", (int)strcspn(target, "-"), target, system);
}

const char *runtimes_explain_absence(const struct jobs *jobs) {
  if (machine_of(jobs->target) == EM_NONE || !has_known_libc(jobs->target))
    return memory_format("there is no runtime for %s; for firmware, a kernel or WebAssembly, add "
                         "the rule 'set runtime=bare'",
                         jobs->target);
  const char *name = short_name(jobs);
  return memory_format("there is no runtime for %s yet; to add one, run 'make runtime TARGET=%s' "
                       "in Tally's source, and 'make install' if Tally is installed",
                       name, name);
}
