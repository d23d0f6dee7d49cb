#include "output/append.h"

#include "common/bytes.h"
#include "os/os.h"

#include <errno.h>
#include <fcntl.h>

enum { FIRST_PAUSE_NS = 100000, LONGEST_PAUSE_NS = 20000000, CHUNK = 1024 };

/* The wait ends once the file has stood still for this long, as when its holder is stopped. */
static const uint64_t patience_ns = UINT64_C(5000000000);

static int lock(int fd, struct stat *status) {
  uint64_t pause_ns = FIRST_PAUSE_NS, waited_ns = 0;
  for (off_t size = -1;; size = status->st_size) {
    int error = tally_os_try_lock(fd), unknown = tally_os_fstat(fd, status);
    if (error != EWOULDBLOCK || unknown)
      return error ? error : unknown;
    waited_ns = status->st_size == size ? waited_ns + pause_ns : 0;
    if (waited_ns > patience_ns)
      return error;
    tally_os_sleep(pause_ns);
    if (pause_ns < LONGEST_PAUSE_NS)
      pause_ns *= 2;
  }
}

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
    int error = lock(fd, &status);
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
