#include "files/target.h"

#include "common/bytes.h"
#include "core/process.h"
#include "files/path.h"
#include "os/os.h"

#include <errno.h>
#include <fcntl.h>

enum { MOST_LINKS = 16, MOST_NUMBERS = 100000 };

static struct {
  bool has_warned;
  char starting_folder[PATH_MAX];
  char scratch[PATH_MAX]; /* a signal handler's stack may have no room for a path */
} *targets;

void tally_target_attach(struct tally_shared *shared) {
  targets = tally_shared_take(shared, sizeof *targets);
}

void tally_target_create(void) {
  if (!tally_os_working_folder(targets->starting_folder, PATH_MAX))
    tally_bytes_copy(targets->starting_folder, ".", 2);
}

void tally_target_warn(const struct tally_target *target, int error) {
  if (!error || targets->has_warned)
    return;
  targets->has_warned = true;
  tally_warn("cannot write", target->path, error);
}

static const char *finish(struct tally_target *target, struct tally_out *out) {
  if (out->error)
    target->error = out->error;
  return tally_out_string(out);
}

static void name_path(struct tally_target *target, int number) {
  struct tally_out path = tally_out_to_buffer(target->path, PATH_MAX);
  tally_path_write(&path, target->pattern, number);
  finish(target, &path);
}

/* Renaming onto a symbolic link would replace the link and not its file. */
static void follow_links(struct tally_target *target) {
  char *next = targets->scratch;
  for (int i = 0; i < MOST_LINKS && tally_os_read_link(target->path, next, PATH_MAX); i++) {
    size_t kept = *next == '/' ? 0 : tally_path_folder_length(target->path);
    struct tally_out rest = tally_out_to_buffer(target->path + kept, PATH_MAX - kept);
    tally_out_text(&rest, next);
    finish(target, &rest);
  }
}

void tally_target_set(struct tally_target *target, const char *text) {
  target->error = 0;
  struct tally_out given = tally_out_to_buffer(targets->scratch, PATH_MAX);
  tally_path_expand(&given, text);
  struct tally_out pattern = tally_out_to_buffer(target->pattern, PATH_MAX);
  if (*finish(target, &given) != '/') {
    tally_out_text(&pattern, targets->starting_folder);
    tally_out_char(&pattern, '/');
  }
  tally_out_text(&pattern, given.start);
  target->claimed = !tally_path_has_process_id(finish(target, &pattern));
  name_path(target, 0);
  int fd = tally_path_descriptor(target->path);
  struct stat *seen = &target->seen;
  bool exists = (fd >= 0 ? tally_os_fstat(fd, seen) : tally_os_stat(target->path, seen)) == 0;
  target->stream =
      fd >= 0 || (target->claimed && exists && !S_ISREG(seen->st_mode) && !S_ISDIR(seen->st_mode));
  if (target->claimed && !target->stream)
    follow_links(target);
}

void tally_target_make_per_process(struct tally_target *target) {
  if (target->stream)
    return;
  if (!tally_path_has_process_id(target->pattern)) {
    struct tally_out pattern = tally_out_to_buffer(targets->scratch, PATH_MAX);
    tally_path_add_process_id(&pattern, target->pattern);
    tally_bytes_copy(target->pattern, finish(target, &pattern),
                     (size_t)(pattern.next - pattern.start) + 1);
  }
  target->claimed = false;
  name_path(target, 0);
}

/* Opens `path`, which is in the target's folder or is that folder, and creates missing folders. */
static int open_in_folder(struct tally_target *target, const char *path, int flags) {
  int fd = tally_os_open(path, flags);
  if (fd != -ENOENT || target->in_run_folder)
    return fd;
  for (char *at = target->path + 1; *at; at++) {
    if (*at == '/') {
      *at = '\0';
      tally_os_make_folder(target->path);
      *at = '/';
    }
  }
  return tally_os_open(path, flags);
}

/* The target's folder, or with `file` a name in it that no other process has. Containers share
 * folders and IDs, so the name has the time too. NULL if it is too long. */
static const char *name_temporary(const struct tally_target *target, bool file) {
  struct tally_out out = tally_out_to_buffer(targets->scratch, PATH_MAX);
  tally_out_bytes(&out, target->path, tally_path_folder_length(target->path));
  if (file) {
    tally_out_field(&out, ".tally-", tally_process_id());
    tally_out_hex(&out, "-", tally_os_clock_ns(CLOCK_REALTIME));
    tally_out_text(&out, ".tmp");
  }
  return out.error ? NULL : tally_out_string(&out);
}

/* Gives the first name that is free to the file `temporary`, or if that is NULL to `fd`. */
static int take_free_name(struct tally_target *target, int fd, const char *temporary) {
  int error = EEXIST;
  for (int number = 0; error == EEXIST && number < MOST_NUMBERS; number++) {
    name_path(target, number);
    if (!(error = target->error))
      error = temporary ? tally_os_rename_to_new(temporary, target->path)
                        : tally_os_give_name(fd, target->path);
  }
  target->claimed = !error;
  return error;
}

/* Moves a whole file into place, or removes it if `error` is set or that fails. */
static int commit(struct tally_target *target, const char *temporary, int error) {
  if (!error)
    error = target->claimed ? tally_os_rename(temporary, target->path)
                            : take_free_name(target, -1, temporary);
  if (error)
    tally_os_unlink(temporary);
  return error;
}

static int link_into_place(struct tally_target *target, int fd) {
  if (!target->claimed)
    return take_free_name(target, fd, NULL);
  int error = tally_os_give_name(fd, target->path);
  const char *temporary = error == EEXIST ? name_temporary(target, true) : NULL;
  return temporary ? commit(target, temporary, tally_os_give_name(fd, temporary)) : error;
}

static int fill_new(struct tally_target *target, int fd, tally_target_filler *fill, void *context) {
  if (target->in_run_folder)
    tally_os_set_mode(fd, 0666);
  return fill(fd, context);
}

static int write_new(struct tally_target *target, tally_target_filler *fill, void *context) {
  /* A file without a name leaves nothing behind if the process is killed. */
  int fd = open_in_folder(target, name_temporary(target, false), TALLY_OS_UNNAMED_FILE);
  if (fd >= 0) {
    int error = fill_new(target, fd, fill, context);
    bool settled = error || link_into_place(target, fd) == 0;
    tally_os_close(fd);
    if (settled)
      return error;
  }
  /* That needs /proc, and a local file system with hard links. */
  const char *temporary = name_temporary(target, true);
  fd = temporary ? open_in_folder(target, temporary, O_RDWR | O_CREAT | O_EXCL) : -ENAMETOOLONG;
  if (fd < 0)
    return -fd;
  int error = fill_new(target, fd, fill, context), closing = tally_os_close(fd);
  return commit(target, temporary, error ? error : closing);
}

int tally_target_write(struct tally_target *target, tally_target_filler *fill, void *context) {
  if (target->stream || target->error) {
    int fd = tally_target_open(target, O_WRONLY), error = fd < 0 ? -fd : fill(fd, context);
    tally_os_close(fd);
    return error;
  }
  int error = write_new(target, fill, context);
  if (!error)
    tally_os_stat(target->path, &target->seen);
  return error;
}

/* The holder is at work while the file grows, or while the stream waits for its reader. */
int tally_target_lock(const struct tally_target *target, int fd) {
  enum { FIRST_PAUSE_NS = 100000, LONGEST_PAUSE_NS = 20000000 };
  const uint64_t patience_ns = UINT64_C(5000000000);
  uint64_t pause_ns = FIRST_PAUSE_NS, waited_ns = 0;
  struct stat status;
  for (off_t size = -1;; size = status.st_size) {
    int error = target->stream ? tally_os_try_lock_stream(fd) : tally_os_try_lock(fd);
    if (error != EWOULDBLOCK)
      return error;
    tally_os_fstat(fd, &status);
    waited_ns = status.st_size != size || tally_os_is_full(fd) ? 0 : waited_ns + pause_ns;
    if (waited_ns > patience_ns)
      return error;
    tally_os_sleep(pause_ns);
    if (pause_ns < LONGEST_PAUSE_NS)
      pause_ns *= 2;
  }
}

/* A descriptor is duplicated, since opening it anew would lose its position. One of the standard
 * streams that the program has closed may by now be a file of its own. */
static int open_descriptor(const struct tally_target *target, int fd) {
  struct stat now;
  tally_os_fstat(fd, &now);
  bool was_open = target->seen.st_mode != 0, is_standard = fd <= 2;
  if ((was_open || is_standard) && !tally_os_same_file(&now, &target->seen) &&
      !tally_os_is_terminal(fd))
    return -EBADF;
  return tally_os_duplicate(fd);
}

int tally_target_open(struct tally_target *target, int access) {
  if (target->error)
    return -target->error;
  int fd = tally_path_descriptor(target->path);
  fd = fd >= 0 ? open_descriptor(target, fd)
               : open_in_folder(target, target->path, access | O_CREAT | O_APPEND);
  if (fd >= 0 && target->stream)
    tally_target_lock(target, fd);
  return fd;
}
