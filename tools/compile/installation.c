#include "compile/installation.h"

#include "cli/message.h"
#include "common/bytes.h"
#include "compile/files.h"
#include "support/memory.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *installation_executable(void) {
  static const char *path;
  if (!path && !(path = realpath("/proc/self/exe", NULL)))
    cli_fail("cannot find where Tally is installed: /proc/self/exe: %s", strerror(errno));
  return path;
}

const char *installation_path(const char *relative) {
  char *executable = memory_copy_text(installation_executable());
  const char *prefix = dirname(dirname(executable));
  char *path = memory_format("%s/%s", strcmp(prefix, "/") == 0 ? "" : prefix, relative);
  free(executable);
  if (access(path, R_OK) != 0)
    cli_fail("%s: %s; keep bin/tally together with lib/, include/ and share/, or link to it", path,
             strerror(errno));
  return path;
}

const char *installation_plugin(void) { return installation_path("lib/TallyPass.so"); }

struct words installation_parts(void) {
  struct words parts = {0};
  WORDS_ADD(&parts, installation_executable());
  const char *folder = installation_path("lib");
  struct dirent **entries;
  int count = scandir(folder, &entries, NULL, alphasort);
  for (int i = 0; i < count; i++)
    if (fnmatch("@(TallyPass*.so|libtally*.a)", entries[i]->d_name, FNM_EXTMATCH) == 0)
      WORDS_ADD(&parts, memory_format("%s/%s", folder, entries[i]->d_name));
  return parts;
}

uint64_t installation_identity(void) {
  static uint64_t identity;
  if (identity)
    return identity;
  struct words parts = installation_parts();
  for (size_t i = 0; i < parts.count; i++)
    identity = tally_bytes_mix(identity, file_stamp(parts.items[i]));
  return identity;
}

void installation_add_front_end_flags(struct words *words) {
  /* Names of blocks tell a loop's body from its test, and name the labels of computed gotos. */
  WORDS_ADD(words, "-fno-discard-value-names");
  /* Optimised builds would call a base's destructor in place of an empty derived one. */
  WORDS_ADD(words, "-Xclang", "-mno-constructor-aliases");
}

/* The prefix's own include/ may hold other headers too, or be one of the user's -I folders, which
 * naming it here would move to the end of the search. */
void installation_add_header_flags(struct words *words) {
  WORDS_ADD(words, memory_format("-idirafter%s", installation_path("share/tally/include")));
}

const char *installation_own_runtime(void) { return installation_path("lib/libtally.a"); }

const char *installation_targets_folder(void) {
  return memory_format("%s/tally", installation_path("lib"));
}

const char *installation_given_runtime(void) {
  const char *given = getenv("TALLY_RUNTIME");
  if (!given || !*given)
    return NULL;
  const char *path = realpath(given, NULL);
  if (!path)
    cli_fail("TALLY_RUNTIME: %s: %s", given, strerror(errno));
  return path;
}

const char *installation_runtime(void) {
  const char *given = installation_given_runtime();
  return given ? given : installation_own_runtime();
}

/* With -u the archive may stand before the objects, and --wrap lets the runtime see _exit where a
 * sanitizer defines it too. The path goes straight to the linker: -L would change where other
 * libraries are found, and a bare path would be compiled as source after the user's `-x c`. */
void installation_add_link_flags(struct words *words, const char *runtime) {
  WORDS_ADD(words, "-Wl,-u,__tally_register,-u,__tally_runtime,--wrap=_exit");
  if (strchr(runtime, ','))
    WORDS_ADD(words, "-Xlinker", runtime);
  else
    WORDS_ADD(words, memory_format("-Wl,%s", runtime));
}
