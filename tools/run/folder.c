#include "run/folder.h"

#include "cli/message.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *folder;

/* The value of TALLY_FILE, in which the folder's own `%` must stand for itself. */
static char *file_pattern(void) {
  static const char name[] = "/%p.tally";
  char *pattern = memory_new((2 * strlen(folder)) + sizeof name, 1);
  char *out = pattern;
  for (const char *in = folder; *in; in++) {
    if (*in == '%')
      *out++ = '%';
    *out++ = *in;
  }
  memcpy(out, name, sizeof name);
  return pattern;
}

void folder_create(void) {
  static bool registered;
  if (!registered)
    registered = atexit(folder_remove) == 0;
  const char *temporary = getenv("TMPDIR");
  if (!temporary || !*temporary)
    temporary = "/tmp";
  /* The command may change its working folder. */
  char *parent = realpath(temporary, NULL);
  char *path = memory_format("%s/tally-run-XXXXXX", parent ? parent : temporary);
  free(parent);
  if (!mkdtemp(path))
    cli_fail("cannot make a folder in %s: %s", temporary, strerror(errno));
  folder = path;
  char *pattern = file_pattern();
  if (setenv("TALLY_FILE", pattern, true) != 0 || setenv("TALLY_LIVE", "1", true) != 0)
    memory_exhausted();
  unsetenv("TALLY_APPEND");
  free(pattern);
}

void folder_remove(void) {
  DIR *listing = folder ? opendir(folder) : NULL;
  if (listing) {
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing))
      unlinkat(dirfd(listing), entry->d_name, 0);
    closedir(listing);
    rmdir(folder);
  }
  free(folder);
  folder = NULL;
}

static int is_dump(const struct dirent *entry) {
  const char *suffix = strrchr(entry->d_name, '.');
  return suffix && strcmp(suffix, ".tally") == 0;
}

bool folder_read(struct profile *snapshot, size_t *files, const struct input_hooks *hooks,
                 struct failure *failure) {
  struct dirent **entries = NULL;
  int count = scandir(folder, &entries, is_dump, NULL);
  if (count < 0)
    return fail(failure, "cannot read %s: %s", folder, strerror(errno));
  bool read = true;
  for (int i = 0; i < count; i++) {
    char *path = memory_format("%s/%s", folder, entries[i]->d_name);
    read = read && input_read_file(snapshot, path, hooks, failure);
    free(path);
    free(entries[i]);
  }
  free(entries);
  *files = (size_t)count;
  return read;
}
