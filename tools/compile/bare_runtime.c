#include "compile/bare_runtime.h"

#include "cli/message.h"
#include "compile/arguments.h"
#include "compile/files.h"
#include "compile/installation.h"
#include "support/memory.h"
#include "tally_abi_bare.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Objects, archives and bitcode all hold the names of their sections as they are. */
static bool names_bare_section(const char *path) {
  size_t length = 0;
  char *bytes = file_stamp(path) ? file_read(path, &length) : NULL;
  bool found = bytes && memmem(bytes, length, TALLY_BARE_SECTION, strlen(TALLY_BARE_SECTION));
  free(bytes);
  return found;
}

bool bare_runtime_is_needed(const struct jobs *jobs) {
  for (size_t i = 1; i < jobs->link.count; i++)
    if (fnmatch("*.@(o|obj|a|bc)", jobs->link.items[i], FNM_EXTMATCH) == 0 &&
        names_bare_section(jobs->link.items[i]))
      return true;
  return false;
}

/* Whether the flag bears on the processor or on how functions are called. */
static bool chooses_target(const char *flag) {
  return fnmatch("@(-target|--target=*|--config*|-m!(llvm*|exec-model=*)|-E[BL]|-ffixed-*|"
                 "-f?(no-)@(pic|PIC|pie|PIE|ropi|rwpi|short-enums|short-wchar|cf-protection*))",
                 flag, FNM_EXTMATCH) == 0;
}

/* Fails by exiting. */
static struct job_result run(const struct words *command, const char *purpose) {
  struct job_result result = jobs_run(command, false);
  if (result.status != 0)
    cli_fail("cannot %s: %s: %s", purpose, command->items[0],
             result.status < 0 ? strerror(-result.status) : "it failed");
  return result;
}

/* Returns the path of the object, which lasts as long as this process and the programs that it
 * runs. */
static const char *compile(const struct words *compiler, const struct words *arguments) {
  struct words command = {0};
  words_append(&command, compiler->items, compiler->count);
  for (size_t i = 0, count; i < arguments->count; i += count) {
    count = argument_takes_value(arguments->items[i]) && i + 1 < arguments->count ? 2 : 1;
    if (chooses_target(arguments->items[i]))
      words_append(&command, arguments->items + i, count);
  }
  const char *folder = installation_path("share/tally/runtime");
  WORDS_ADD(&command, memory_format("@%s/bare/flags", folder), "-Qunused-arguments", "-w", "-I",
            folder, "-I", installation_path("share/tally/include"), "-c", "-o", "-", "-x", "c",
            memory_format("%s/bare/all.c", folder));
  struct job_result object = run(&command, "compile the bare runtime");
  int file = memfd_create("tally-bare", 0);
  if (file < 0 || write(file, object.output, object.length) != (ssize_t)object.length)
    cli_fail("cannot keep the bare runtime: %s", strerror(errno));
  free(object.output);
  return memory_format("/proc/self/fd/%d", file);
}

void bare_runtime_add(const struct words *compiler, struct words *arguments,
                      const struct jobs *jobs) {
  for (size_t i = 1; i < jobs->link.count; i++)
    if (fnmatch("@(-ltally-bare|*libtally-bare.a)", jobs->link.items[i], FNM_EXTMATCH) == 0)
      return;
  const char *object = compile(compiler, arguments);
  WORDS_ADD(arguments, "-Xlinker", object);
}

void bare_runtime_write_library(const struct words *compiler, const struct words *arguments,
                                const char *path) {
  const char *object = compile(compiler, arguments);
  struct words command = {0};
  words_append(&command, compiler->items, compiler->count);
  WORDS_ADD(&command, "-print-prog-name=llvm-ar");
  char *archiver = run(&command, "find llvm-ar").output;
  archiver[strcspn(archiver, "\n")] = '\0';
  /* An old library would keep its member. */
  if (unlink(path) != 0 && errno != ENOENT)
    cli_fail("%s: %s", path, strerror(errno));
  command.count = 0;
  WORDS_ADD(&command, archiver, "rcs", "--", path, object);
  free(run(&command, "write the library").output);
  free((void *)command.items);
}
