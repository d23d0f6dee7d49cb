#include "run/folder.h"

#include "cli/message.h"
#include "run/run_link.h"
#include "run/writers.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

/* A process may become any user, so anyone may write in `folder`. Only the run's processes can find
 * it, since its name is random and only the owner may list `outer`. */
static char *outer, *folder;

static struct profile collected;
static size_t collected_files;

/* The value of TALLY_FILE, in which the folder's own `%` must stand for itself. */
static char *file_pattern(void) {
  static const char name[] = "/%p@%h.tally";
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

static bool is_open_to_all(const char *path) {
  char *ancestor = memory_copy_text(path);
  struct stat status;
  bool open = true;
  for (char *end = strchr(ancestor, '\0'); open && end > ancestor; end = strrchr(ancestor, '/')) {
    *end = '\0';
    open = stat(ancestor, &status) == 0 && (status.st_mode & S_IXOTH);
  }
  free(ancestor);
  return open;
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
  if (parent)
    temporary = parent;
  /* Only root's processes can become other users, whom a private TMPDIR would shut out. */
  if (parent && geteuid() == 0 && !is_open_to_all(parent) && access("/tmp", W_OK) == 0)
    temporary = "/tmp";
  outer = memory_format("%s/%s.d", temporary, run_link_open());
  folder = memory_format("%s/XXXXXX", outer);
  if (mkdir(outer, S_IRWXU) != 0 || chmod(outer, S_IRWXU | S_IXGRP | S_IXOTH) != 0 ||
      !mkdtemp(folder) || chmod(folder, ACCESSPERMS) != 0)
    cli_fail("cannot make a folder in %s: %s", temporary, strerror(errno));
  free(parent);
  char *pattern = file_pattern();
  run_link_offer(pattern);
  if (setenv("TALLY_FILE", pattern, true) != 0 || setenv("TALLY_LIVE", "1", true) != 0)
    memory_exhausted();
  unsetenv("TALLY_APPEND");
  free(pattern);
}

void folder_remove(void) {
  if (!folder)
    return;
  DIR *listing = opendir(folder);
  if (listing) {
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing))
      unlinkat(dirfd(listing), entry->d_name, 0);
    closedir(listing);
  }
  rmdir(folder);
  rmdir(outer);
  run_link_close();
  free(folder);
  free(outer);
  folder = outer = NULL;
  profile_free(&collected);
  collected_files = 0;
}

static int is_dump(const struct dirent *entry) {
  const char *suffix = strrchr(entry->d_name, '.');
  return suffix && strcmp(suffix, ".tally") == 0;
}

/* The ID in a file's name, or 0. One from another host says nothing about processes here. */
static pid_t writer_of(const char *name, const char *host) {
  char *rest = NULL;
  pid_t id = (pid_t)strtol(name, &rest, 10);
  size_t length = strlen(host);
  if (id <= 0 || *rest != '@' || strncmp(rest + 1, host, length) != 0)
    return 0;
  rest += 1 + length;
  return strcmp(rest + strspn(rest, ".0123456789"), "tally") == 0 && *rest == '.' ? id : 0;
}

/* A child that bypassed fork counts on in the live file of a parent that has ended. */
static bool is_mapped(const char *path) {
  int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  struct flock lock = {.l_type = F_RDLCK};
  bool mapped =
      descriptor < 0 || fcntl(descriptor, F_OFD_GETLK, &lock) != 0 || lock.l_type != F_UNLCK;
  if (descriptor >= 0)
    close(descriptor);
  return mapped;
}

struct input_list folder_list_ended(void) {
  struct input_list ended = {0};
  struct writers writers = {0};
  struct utsname host = {0};
  uname(&host);
  struct dirent **entries = NULL;
  int count = scandir(folder, &entries, is_dump, NULL);
  for (int i = 0; i < count; i++) {
    char *path = memory_format("%s/%s", folder, entries[i]->d_name);
    pid_t writer = writer_of(entries[i]->d_name, host.nodename);
    if (writer && !writers_may_live(&writers, writer) && !is_mapped(path))
      input_list_add_path(&ended, path);
    free(path);
    free(entries[i]);
  }
  free(entries);
  writers_free(&writers);
  return ended;
}

bool folder_collect(const struct input_list *ended, const struct input_hooks *hooks,
                    struct failure *failure) {
  if (!input_read(&collected, ended, hooks, failure))
    return false;
  collected_files += ended->count;
  for (size_t i = 0; i < ended->count; i++)
    if (unlink(ended->paths[i]) != 0 && errno != ENOENT)
      return fail(failure, "cannot remove %s: %s", ended->paths[i], strerror(errno));
  return true;
}

bool folder_read(struct profile *snapshot, size_t *files, const struct input_hooks *hooks,
                 struct failure *failure) {
  struct dirent **entries = NULL;
  int count = scandir(folder, &entries, is_dump, NULL);
  if (count < 0)
    return fail(failure, "cannot read %s: %s", folder, strerror(errno));
  bool read = profile_merge(snapshot, &collected, failure);
  for (int i = 0; i < count; i++) {
    char *path = memory_format("%s/%s", folder, entries[i]->d_name);
    read = read && input_read_file(snapshot, path, hooks, failure);
    free(path);
    free(entries[i]);
  }
  free(entries);
  *files = collected_files + (size_t)count;
  return read;
}
