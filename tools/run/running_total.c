#include "run/running_total.h"

#include "cli/clock.h"
#include "cli/message.h"
#include "cli/output.h"
#include "io/dump.h"
#include "io/gzip.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_PAUSE_MS = 64 };
static const int64_t silent_wait_ns = 10 * NS_PER_SECOND;

struct addition {
  const char *path;
  struct profile *runs;
  struct child *child;
  struct failure failure;
};

static bool fail_as_errno(struct addition *addition) {
  return fail(&addition->failure, "%s: %s", addition->path, strerror(errno));
}

static bool refuse_window(void *path, struct profile *dump, struct failure *failure) {
  return !dump->window ||
         fail(failure, "%s: it holds windows, which adding would lose", (const char *)path);
}

/* An empty file, such as mktemp makes, holds no runs yet. */
static bool read_total(struct addition *addition, int descriptor, struct profile *total) {
  struct input_hooks hooks = {.state = (void *)addition->path, .visit = refuse_window};
  struct stat status;
  if (fstat(descriptor, &status) != 0)
    return fail_as_errno(addition);
  if (!S_ISREG(status.st_mode))
    return fail(&addition->failure, "%s: it is not a regular file", addition->path);
  return status.st_size == 0 ||
         input_read_dumps(total, addition->path, descriptor, &hooks, &addition->failure);
}

/* Locks over NFS need a descriptor that can write. */
static int open_total(const char *path, int flags) {
  return open(path, flags | O_RDWR | O_CLOEXEC | O_NOCTTY, DEFFILEMODE);
}

/* Writes and closes. The runs of a long time are at stake, so they reach the disk before the file
 * that held them is replaced. */
static bool write_total(struct addition *addition, int descriptor, struct profile *total) {
  int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
  FILE *stream = gzip_is_named(addition->path) ? gzip_open_writer(copy) : fdopen(copy, "w");
  if (stream)
    dump_write(stream, total);
  bool whole = stream && !ferror(stream);
  bool written =
      (stream && fclose(stream) == 0 && whole && fsync(descriptor) == 0) || fail_as_errno(addition);
  close(descriptor);
  return written;
}

/* The temporary is named after the file that it is to replace, so the next holder of the lock
 * removes what a killed one left. */
static bool replace(struct addition *addition, const struct stat *old, struct profile *total) {
  char *destination = realpath(addition->path, NULL);
  if (!destination)
    return fail_as_errno(addition);
  char *temporary =
      memory_format("%.*s/.tally.%ju.tmp", (int)(strrchr(destination, '/') - destination),
                    destination, (uintmax_t)old->st_ino);
  unlink(temporary);
  int descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  bool replaced = descriptor >= 0 || fail_as_errno(addition);
  if (replaced) {
    fchmod(descriptor, old->st_mode & ACCESSPERMS);
    replaced = write_total(addition, descriptor, total) &&
               (rename(temporary, destination) == 0 || fail_as_errno(addition));
  }
  if (!replaced)
    unlink(temporary);
  free(temporary);
  free(destination);
  return replaced;
}

static bool await_lock(struct addition *addition, int descriptor) {
  struct child *child = addition->child;
  int interruptions = child->interruptions;
  int64_t speak_at = clock_now() + silent_wait_ns;
  for (int pause_ms = 1; flock(descriptor, LOCK_EX | LOCK_NB) != 0;) {
    if (errno != EWOULDBLOCK)
      return fail(&addition->failure, "%s: it cannot be locked: %s", addition->path,
                  strerror(errno));
    if (clock_now() >= speak_at) {
      cli_say("waiting for another process to unlock %s", addition->path);
      speak_at = NEVER;
    }
    poll(&(struct pollfd){.fd = child->signals, .events = POLLIN}, 1, pause_ms);
    child_attend(child);
    if (child->interruptions > interruptions)
      return fail(&addition->failure, "%s: interrupted while it was locked", addition->path);
    if (pause_ms < LONGEST_PAUSE_MS)
      pause_ms *= 2;
  }
  return true;
}

static bool is_at_path(const char *path, int descriptor, struct stat *status) {
  struct stat named;
  return fstat(descriptor, status) == 0 && stat(path, &named) == 0 &&
         named.st_dev == status->st_dev && named.st_ino == status->st_ino;
}

static bool add_to_locked(struct addition *addition, int descriptor, const struct stat *status) {
  struct profile total = {0};
  struct failure *failure = &addition->failure;
  bool added = read_total(addition, descriptor, &total) &&
               (profile_merge(&total, addition->runs, failure) ||
                fail(failure, "%s: %s", addition->path, failure->text)) &&
               replace(addition, status, &total);
  profile_free(&total);
  return added;
}

/* False if another command made the file first. */
static bool create(const struct addition *addition) {
  struct output output = output_open(addition->path);
  dump_write(output.stream, addition->runs);
  return output_close_as_new(&output);
}

static bool add(struct addition *addition) {
  for (;;) {
    int descriptor = open_total(addition->path, 0);
    if (descriptor < 0 && errno != ENOENT)
      return fail_as_errno(addition);
    if (descriptor < 0 && create(addition))
      return true;
    /* What is in the way may also be a link to a file that is yet to be made. */
    if (descriptor < 0 && (descriptor = open_total(addition->path, O_CREAT)) < 0)
      return fail_as_errno(addition);
    struct stat status;
    bool locked = await_lock(addition, descriptor);
    bool replaced_meanwhile = locked && !is_at_path(addition->path, descriptor, &status);
    bool added = locked && !replaced_meanwhile && add_to_locked(addition, descriptor, &status);
    close(descriptor);
    if (!replaced_meanwhile)
      return added;
  }
}

void running_total_check(const char *path) {
  struct addition addition = {.path = path};
  int descriptor = open_total(path, 0);
  if (descriptor < 0 && errno != ENOENT)
    cli_fail("cannot add to %s: %s", path, strerror(errno));
  if (descriptor >= 0) {
    /* Whoever holds the lock may be halfway through appending. The file is then checked later. */
    bool locked = flock(descriptor, LOCK_SH | LOCK_NB) == 0 || errno != EWOULDBLOCK;
    if (locked && !read_total(&addition, descriptor, NULL))
      cli_fail("cannot add to %s", addition.failure.text);
    close(descriptor);
  }
  struct output output = output_open(path);
  if (!output.temporary)
    cli_fail("--add needs a regular file, and %s is none", output.path);
  output_abandon(&output);
}

void running_total_add(const char *path, struct profile *runs, struct child *child) {
  struct addition addition = {.path = path, .runs = runs, .child = child};
  if (add(&addition))
    return;
  cli_say("cannot add to %s", addition.failure.text);
  for (long number = getpid();; number++) {
    addition.path = memory_format("%s.%ld.tally", path, number);
    if (create(&addition))
      cli_fail("the counts that were not added are in %s", addition.path);
    free((char *)addition.path);
  }
}
