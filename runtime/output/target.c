#include "output/target.h"

#include "common/out.h"
#include "core/process.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

#define PROCESS_MARK "\1"

enum { MOST_LINKS = 16, MOST_NUMBERS = 100000 };

void tally_target_remember_folder(void) {
  char *folder = tally_process->dumps.starting_folder;
  if (!tally_os_working_folder(folder, PATH_MAX))
    tally_bytes_copy(folder, ".", 2);
}

/* Expands %{NAME}, given what follows the brace. Returns what follows the field. */
static const char *expand_variable(struct tally_out *out, const char *name) {
  const char *rest = tally_bytes_find(name, "}");
  char copy[256];
  struct tally_out variable = tally_out_to_buffer(copy, sizeof copy);
  tally_out_bytes(&variable, name, (size_t)(rest - 1 - name));
  const char *value = secure_getenv(tally_out_string(&variable));
  tally_out_text(out, value ? value : "");
  return rest;
}

/* The text of a field of one letter, or NULL if there is no such field. */
static const char *field_text(char letter, struct utsname *machine) {
  const char *folder;
  switch (letter) {
  case 'p':
    return PROCESS_MARK;
  case 'e':
    return *program_invocation_short_name ? program_invocation_short_name : "program";
  case 'h':
    return uname(machine) == 0 ? machine->nodename : "";
  case 't':
    return (folder = secure_getenv("TMPDIR")) && *folder ? folder : "/tmp";
  case '%':
    return "%";
  default:
    return NULL;
  }
}

static void expand(struct tally_out *out, const char *text) {
  struct utsname machine;
  while (*text) {
    const char *field = *text == '%' ? field_text(text[1], &machine) : NULL;
    if (field) {
      tally_out_text(out, field);
      text += 2;
    } else if (tally_bytes_after(text, "%{") && tally_bytes_find(text, "}")) {
      text = expand_variable(out, text + 2);
    } else {
      tally_out_char(out, *text++);
    }
  }
}

static size_t folder_length(const char *path) {
  size_t length = tally_bytes_length(path);
  while (length > 0 && path[length - 1] != '/')
    length--;
  return length;
}

/* Where the extension starts, or the end if the last component has none. */
static const char *extension_of(const char *pattern) {
  const char *name = pattern + folder_length(pattern), *end = name + tally_bytes_length(name);
  for (const char *at = end; at > name && *at != *PROCESS_MARK; at--)
    if (*at == '.')
      return at;
  return end;
}

static void name_path(struct tally_target *target, int number) {
  struct tally_out out = tally_out_to_buffer(target->path, sizeof target->path);
  const char *extension = extension_of(target->pattern);
  for (const char *at = target->pattern;; at++) {
    if (at == extension && number > 0)
      tally_out_field(&out, ".", number);
    if (!*at)
      break;
    if (*at == *PROCESS_MARK)
      tally_out_field(&out, "", tally_process->id);
    else
      tally_out_char(&out, *at);
  }
  tally_out_string(&out);
  if (out.error)
    target->error = out.error;
}

/* The process's own descriptor that a path names, or -1. Opening it anew would lose its position.
 */
static int descriptor_of(const char *path) {
  if (tally_bytes_same(path, "/dev/stdout"))
    return STDOUT_FILENO;
  if (tally_bytes_same(path, "/dev/stderr"))
    return STDERR_FILENO;
  const char *rest;
  if ((rest = tally_bytes_after(path, "/dev/fd/")) ||
      (rest = tally_bytes_after(path, "/proc/self/fd/")))
    return tally_bytes_find(rest, "/") ? -1 : (int)tally_bytes_decimal(rest);
  return -1;
}

/* Renaming onto a symbolic link would replace the link and not its file. */
static void follow_links(struct tally_target *target) {
  char *next = target->temporary;
  for (int i = 0; i < MOST_LINKS && tally_os_read_link(target->path, next, PATH_MAX); i++) {
    size_t kept = *next == '/' ? 0 : folder_length(target->path);
    struct tally_out out = tally_out_to_buffer(target->path + kept, sizeof target->path - kept);
    tally_out_text(&out, next);
    tally_out_string(&out);
    if (out.error)
      target->error = out.error;
  }
}

bool tally_target_is_personal(const struct tally_target *target) {
  return tally_bytes_find(target->pattern, PROCESS_MARK);
}

void tally_target_set(struct tally_target *target, const char *text) {
  int saved = errno;
  struct tally_out given = tally_out_to_buffer(target->temporary, sizeof target->temporary);
  expand(&given, text);
  errno = saved;
  struct tally_out out = tally_out_to_buffer(target->pattern, sizeof target->pattern);
  if (*tally_out_string(&given) != '/') {
    tally_out_text(&out, tally_process->dumps.starting_folder);
    tally_out_char(&out, '/');
  }
  tally_out_text(&out, given.start);
  tally_out_string(&out);
  target->claimed = !tally_target_is_personal(target);
  target->error = given.error ? given.error : out.error;
  name_path(target, 0);
  struct stat status;
  target->stream = descriptor_of(target->path) >= 0 ||
                   (target->claimed && tally_os_stat(target->path, &status) == 0 &&
                    !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
  if (target->claimed && !target->stream)
    follow_links(target);
}

void tally_target_make_personal(struct tally_target *target) {
  if (target->stream)
    return;
  if (!tally_target_is_personal(target)) {
    const char *extension = extension_of(target->pattern);
    struct tally_out out = tally_out_to_buffer(target->temporary, sizeof target->temporary);
    tally_out_bytes(&out, target->pattern, (size_t)(extension - target->pattern));
    tally_out_text(&out, "." PROCESS_MARK);
    tally_out_text(&out, extension);
    tally_bytes_copy(target->pattern, tally_out_string(&out), (size_t)(out.next - out.start) + 1);
  }
  target->claimed = false;
  name_path(target, 0);
}

static int open_with_folders(char *path, int flags) {
  int fd = tally_os_open(path, flags);
  if (fd != -ENOENT)
    return fd;
  for (char *at = path + 1; *at; at++) {
    if (*at == '/') {
      *at = '\0';
      tally_os_make_folder(path);
      *at = '/';
    }
  }
  return tally_os_open(path, flags);
}

int tally_target_create(struct tally_target *target) {
  struct tally_out out = tally_out_to_buffer(target->temporary, sizeof target->temporary);
  tally_out_bytes(&out, target->path, folder_length(target->path));
  /* Processes in containers share folders and IDs. */
  tally_out_field(&out, ".tally-", tally_process->id);
  tally_out_hex(&out, "-", tally_os_clock_ns(CLOCK_REALTIME));
  tally_out_text(&out, ".tmp");
  tally_out_string(&out);
  if (target->error || out.error)
    return -ENAMETOOLONG;
  return open_with_folders(target->temporary, O_RDWR | O_CREAT | O_EXCL);
}

static int rename_to_free_name(struct tally_target *target) {
  int error = EEXIST;
  for (int number = 0; error == EEXIST && number < MOST_NUMBERS; number++) {
    name_path(target, number);
    error = target->error ? target->error : tally_os_rename_to_new(target->temporary, target->path);
  }
  target->claimed = !error;
  return error;
}

int tally_target_commit(struct tally_target *target, int fd, int error) {
  int closing = tally_os_close(fd);
  if (!error)
    error = closing;
  if (!error)
    error = target->claimed ? tally_os_rename(target->temporary, target->path)
                            : rename_to_free_name(target);
  if (error)
    tally_os_unlink(target->temporary);
  return error;
}

int tally_target_open(struct tally_target *target, int access) {
  if (target->error)
    return -target->error;
  int fd = descriptor_of(target->path);
  return fd >= 0 ? tally_os_duplicate(fd)
                 : open_with_folders(target->path, access | O_CREAT | O_APPEND);
}
