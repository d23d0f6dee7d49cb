/* Turns operands into the paths of files. */
#include "image/live_file.h"
#include "io/dump.h"
#include "io/gzip.h"
#include "io/input.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void input_list_add_path(struct input_list *list, const char *path) {
  list->paths = memory_reserve(list->paths, &list->capacity, list->count + 1, sizeof(char *));
  list->paths[list->count++] = pool_copy_text(&list->pool, path, strlen(path));
}

/* Reads up to `room` bytes of a file's start, decompressed if need be. */
static ssize_t read_head(int descriptor, char *head, size_t room) {
  ssize_t size = pread(descriptor, head, room, 0);
  if (size < 0 || !gzip_has_magic(head, (size_t)size))
    return size;
  struct lines lines = {0};
  lines_open(&lines, "", descriptor);
  while ((size_t)(lines.end - lines.next) < room && lines_read_more(&lines))
    continue;
  size_t held = (size_t)(lines.end - lines.next), kept = held < room ? held : room;
  memset(mempcpy(head, lines.next, kept), 0, room - kept);
  lines_free(&lines);
  return (ssize_t)kept;
}

static bool starts_like_dump(const char *path) {
  char head[32] = {0};
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    return false;
  ssize_t size = read_head(descriptor, head, sizeof head - 1);
  close(descriptor);
  return size > 0 && (dump_format.recognizes(head) || tally_live_has_magic(head, (size_t)size));
}

/* A log repeats what its process's dump holds, so a folder yields dumps alone. */
static bool is_dump(const FTSENT *entry, const struct stat *output) {
  bool named =
      fnmatch("*.tally", entry->fts_name, 0) == 0 || fnmatch("*.tally.gz", entry->fts_name, 0) == 0;
  struct stat status;
  if (stat(entry->fts_path, &status) != 0)
    return named;
  if (!S_ISREG(status.st_mode) ||
      (status.st_dev == output->st_dev && status.st_ino == output->st_ino))
    return false;
  return named || starts_like_dump(entry->fts_path);
}

static int compare_paths(const void *a, const void *b) {
  return strverscmp(*(char *const *)a, *(char *const *)b);
}

static bool walk_folder(struct input_list *list, FTS *walk, struct failure *failure) {
  struct stat output = {0};
  if (list->output && stat(list->output, &output) != 0)
    output = (struct stat){0};
  for (FTSENT *entry = fts_read(walk); entry; entry = fts_read(walk)) {
    /* Hidden files include the `.tally-*.tmp` that a killed writer leaves half written. */
    if (entry->fts_level > 0 && entry->fts_name[0] == '.')
      fts_set(walk, entry, FTS_SKIP);
    else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR)
      return fail(failure, "%s: %s", entry->fts_path, strerror(entry->fts_errno));
    else if (entry->fts_info != FTS_D && entry->fts_info != FTS_DP && is_dump(entry, &output))
      input_list_add_path(list, entry->fts_path);
  }
  return true;
}

static bool add_folder(struct input_list *list, const char *folder, struct failure *failure) {
  size_t first = list->count;
  char *roots[] = {pool_copy_text(&list->pool, folder, strlen(folder)), NULL};
  FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR | FTS_NOSTAT, NULL);
  if (!walk)
    return fail(failure, "%s: %s", folder, strerror(errno));
  bool walked = walk_folder(list, walk, failure);
  fts_close(walk);
  if (!walked)
    return false;
  if (list->count == first)
    return fail(failure, "%s: the folder holds no dumps", folder);
  qsort(list->paths + first, list->count - first, sizeof(char *), compare_paths);
  return true;
}

/* A path that is wrong is reported when it is read, where --skip-bad applies. */
static bool add_file_or_folder(struct input_list *list, const char *path, struct failure *failure) {
  struct stat status;
  if (strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode))
    return add_folder(list, path, failure);
  input_list_add_path(list, path);
  return true;
}

static bool add_lines(struct input_list *list, struct lines *lines, struct failure *failure) {
  for (const char *path = lines_next(lines); path; path = lines_next(lines)) {
    if (lines->holds_nul)
      return fail(failure, "the line holds a NUL byte; a list has one path a line, in UTF-8");
    if (!add_file_or_folder(list, path, failure))
      return false;
  }
  return lines_ended(lines, failure);
}

static bool add_listed(struct input_list *list, const char *path, struct failure *failure) {
  bool standard = strcmp(path, "-") == 0;
  int descriptor = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    return fail(failure, "%s: %s", path, strerror(errno));
  size_t first = list->count;
  struct lines lines = {0};
  lines_open(&lines, path, descriptor);
  bool added = add_lines(list, &lines, failure) || fail_at(failure, path, lines.number);
  lines_free(&lines);
  if (!standard)
    close(descriptor);
  return added && (list->count > first || fail(failure, "%s: the list is empty", path));
}

bool input_list_add(struct input_list *list, const char *operand, struct failure *failure) {
  if (operand[0] == '@' && operand[1])
    return add_listed(list, operand + 1, failure);
  return add_file_or_folder(list, operand, failure);
}

void input_list_free(struct input_list *list) {
  free(list->paths);
  pool_free(&list->pool);
  *list = (struct input_list){0};
}
