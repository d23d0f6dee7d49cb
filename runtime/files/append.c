#include "files/append.h"

#include "common/bytes.h"
#include "files/path.h"
#include "os/os.h"

#include <errno.h>
#include <fcntl.h>

enum { CHUNK = 1024 };

/* Whether a dump, or what was written of one, starts at `offset`. */
static bool starts_dump(int fd, uint64_t offset) {
  static const char first_word[] = "tally-dump\t";
  char text[64];
  text[tally_os_read_at(fd, text, sizeof text - 1, offset)] = '\0';
  const char *at = tally_bytes_after(text, "\xef\xbb\xbf");
  for (at = at ? at : text; *at == '\n' || *at == '\r';)
    at++;
  return tally_bytes_after(at, first_word) || tally_bytes_after(first_word, at);
}

/* The offset after the last `end` line, or 0. Sets `unterminated` if that line has no newline. */
static uint64_t end_of_last_dump(int fd, uint64_t size, bool *unterminated) {
  enum { OVERLAP = sizeof "\nend\r\n" };
  char text[CHUNK + OVERLAP + 1];
  for (uint64_t stop = size; stop > 0;) {
    uint64_t start = stop > CHUNK ? stop - CHUNK : 0;
    size_t got = tally_os_read_at(fd, text, stop - start + OVERLAP, start);
    text[got] = '\0';
    for (size_t i = got < stop - start ? got : stop - start; i-- > 0;) {
      const char *rest = tally_bytes_after(text + i, "\nend");
      if (rest && *rest == '\r')
        rest++;
      if (rest && (*rest == '\n' || rest == text + got)) {
        *unterminated = *rest != '\n';
        return start + (uint64_t)(rest - text) + !*unterminated;
      }
    }
    stop = start;
  }
  return 0;
}

static int repair(int fd, uint64_t *size) {
  bool unterminated = false;
  uint64_t whole = end_of_last_dump(fd, *size, &unterminated);
  if (!starts_dump(fd, 0) || !starts_dump(fd, whole))
    return EBADMSG;
  int error = whole < *size ? tally_os_truncate(fd, whole) : 0;
  *size = whole;
  return error || !unterminated ? error : tally_os_write(fd, "\n", 1);
}

int tally_append_open(struct tally_target *target, uint64_t *size) {
  for (;;) {
    int fd = tally_target_open(target, O_RDWR);
    if (fd < 0)
      return fd;
    struct stat status;
    int error = tally_target_lock(target, fd);
    /* Where there are no locks, only a file that no other process writes is safe. */
    if (error && error != EWOULDBLOCK)
      error = tally_path_has_process_id(target->pattern) ? 0 : ENOLCK;
    int unknown = tally_os_fstat(fd, &status);
    if (error == ENOLCK && !unknown && status.st_size == 0)
      tally_os_unlink(target->path);
    error = error ? error : unknown;
    /* The file may have been removed or replaced during the wait. */
    bool current = error || status.st_nlink > 0;
    if (!error && current) {
      *size = (uint64_t)status.st_size;
      if (!(error = repair(fd, size)))
        return fd;
    }
    tally_append_close(fd, 0, 0);
    if (current)
      return -error;
  }
}

int tally_append_close(int fd, uint64_t size, int error) {
  if (error)
    tally_os_truncate(fd, size);
  /* Closing would not do: a child that was forked meanwhile shares the lock. */
  tally_os_unlock(fd);
  int closing = tally_os_close(fd);
  return error ? error : closing;
}
