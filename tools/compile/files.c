#include "compile/files.h"

#include "cli/clock.h"
#include "cli/output.h"
#include "common/bytes.h"
#include "support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

char *file_read_descriptor(int descriptor, size_t *length) {
  char *bytes = NULL;
  size_t used = 0, capacity = 0;
  for (ssize_t got = 1; got > 0 || (got < 0 && errno == EINTR);) {
    bytes = memory_reserve(bytes, &capacity, used + BUFSIZ, 1);
    got = read(descriptor, bytes + used, capacity - used - 1);
    used += got > 0 ? (size_t)got : 0;
  }
  close(descriptor);
  bytes[used] = '\0';
  if (length)
    *length = used;
  return realloc(bytes, used + 1);
}

char *file_read(const char *path, size_t *length) {
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  return descriptor < 0 ? NULL : file_read_descriptor(descriptor, length);
}

void file_write(const char *path, const char *bytes, size_t length) {
  struct output output = output_open_verbatim(path);
  fwrite(bytes, 1, length, output.stream);
  output_close(&output);
}

void file_update(const char *path, const char *text) {
  char *old = file_read(path, NULL);
  if (!old || strcmp(old, text) != 0)
    file_write(path, text, strlen(text));
  free(old);
}

struct words fields_read(const char *path) {
  struct words fields = {0};
  size_t length = 0;
  const char *bytes = file_read(path, &length);
  for (size_t start = 0; start < length; start += strlen(bytes + start) + 1)
    WORDS_ADD(&fields, bytes + start);
  return fields; /* NOLINT(clang-analyzer-unix.Malloc): the fields are parts of `bytes` */
}

void fields_write(const char *path, const struct words *fields) {
  struct output output = output_open_verbatim(path);
  for (size_t i = 0; i < fields->count; i++)
    fwrite(fields->items[i], 1, strlen(fields->items[i]) + 1, output.stream);
  output_close(&output);
}

void fields_add(struct words *fields, const char *key, const struct words *values) {
  for (size_t i = 0; i < values->count; i++)
    WORDS_ADD(fields, memory_format("%s=%s", key, values->items[i]));
}

struct words fields_values(const struct words *fields, const char *key) {
  struct words values = {0};
  for (size_t i = 0; i < fields->count; i++)
    if (starts_with(fields->items[i], key) && fields->items[i][strlen(key)] == '=')
      WORDS_ADD(&values, fields->items[i] + strlen(key) + 1);
  return values;
}

const char *fields_value(const struct words *fields, const char *key) {
  struct words values = fields_values(fields, key);
  const char *first = values.count > 0 ? values.items[0] : "";
  free((void *)values.items);
  return first;
}

int64_t nanoseconds_of(struct timespec time) {
  return (time.tv_sec * NS_PER_SECOND) + time.tv_nsec;
}

int64_t file_time(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 ? nanoseconds_of(status.st_mtim) : -1;
}

bool file_set_time(const char *path, int64_t time) {
  const struct timespec times[] = {{.tv_nsec = UTIME_OMIT},
                                   {time / NS_PER_SECOND, time % NS_PER_SECOND}};
  return utimensat(AT_FDCWD, path, times, 0) == 0;
}

void file_backdate(const char *path) { file_set_time(path, FILE_BACKDATED); }

uint64_t file_stamp(const char *path) {
  struct stat status;
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
    return 0;
  return tally_bytes_mix(tally_bytes_mix(1, status.st_size), nanoseconds_of(status.st_mtim));
}

const char *path_folder(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? memory_format("%.*s", (int)(slash - path) + (slash == path), path) : ".";
}

const char *path_absolute(const char *path) {
  const char *name = basename(path);
  bool is_folder = !*name || is_among(name, " . .. ");
  char *folder = realpath(is_folder ? path : path_folder(path), NULL);
  if (!folder || is_folder)
    return folder ? folder : path;
  char *whole = memory_format("%s/%s", folder[1] ? folder : "", name);
  free(folder);
  return whole;
}

bool path_is_within(const char *path, const char *folder) {
  return starts_with(path, folder) && (!folder[1] || strchr("/", path[strlen(folder)]));
}

bool paths_name_one_file(const char *one, const char *other) {
  struct stat a, b;
  return strcmp(one, other) == 0 || (stat(one, &a) == 0 && stat(other, &b) == 0 &&
                                     a.st_dev == b.st_dev && a.st_ino == b.st_ino);
}
