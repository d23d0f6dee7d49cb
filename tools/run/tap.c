#include "run/tap.h"

#include "cli/message.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool open_terminal(struct tap *tap) {
  struct winsize size;
  bool has_size = ioctl(tap->destination, TIOCGWINSZ, &size) == 0;
  struct termios modes;
  if (openpty(&tap->reader, &tap->writer, NULL, NULL, has_size ? &size : NULL) != 0 ||
      tcgetattr(tap->writer, &modes) != 0)
    return false;
  cfmakeraw(&modes);
  return tcsetattr(tap->writer, TCSANOW, &modes) == 0;
}

static bool open_pipe(struct tap *tap) {
  int ends[2];
  if (pipe(ends) != 0)
    return false;
  tap->reader = ends[0];
  tap->writer = ends[1];
  return true;
}

static void open_tap(struct tap *tap, bool as_terminal) {
  if (!(as_terminal ? open_terminal(tap) : open_pipe(tap)))
    cli_fail("cannot read the command's output: %s", strerror(errno));
  fcntl(tap->reader, F_SETFL, O_NONBLOCK);
  fcntl(tap->reader, F_SETFD, FD_CLOEXEC);
  fcntl(tap->writer, F_SETFD, FD_CLOEXEC);
}

static bool streams_are_one_file(void) {
  struct stat output;
  struct stat errors;
  return fstat(STDOUT_FILENO, &output) == 0 && fstat(STDERR_FILENO, &errors) == 0 &&
         output.st_dev == errors.st_dev && output.st_ino == errors.st_ino;
}

/* Programs hold back standard output unless it is a terminal, and a marker would come too late. */
void taps_open(struct tap taps[2]) {
  taps[0] = (struct tap){.destination = STDOUT_FILENO};
  taps[1] = (struct tap){.reader = -1, .writer = -1, .destination = STDERR_FILENO};
  open_tap(&taps[0], true);
  if (!streams_are_one_file())
    open_tap(&taps[1], isatty(STDERR_FILENO));
}

bool tap_read(struct tap *tap) {
  if (tap->reader < 0)
    return false;
  size_t kept = tap->size - tap->position;
  if (kept > TAP_MAX_MARKER)
    kept = TAP_MAX_MARKER;
  memmove(tap->bytes, tap->bytes + tap->size - kept, kept);
  tap->position = 0;
  tap->fresh = tap->size = kept;
  ssize_t size = read(tap->reader, tap->bytes + kept, TAP_CHUNK);
  if (size > 0)
    tap->size += (size_t)size;
  else if (size == 0 || errno != EAGAIN)
    tap_close(tap);
  return size > 0;
}

bool tap_find(struct tap *tap, const char *marker) {
  size_t length = strlen(marker);
  /* A marker that ended in older bytes came while the other one was awaited. */
  if (tap->position + length <= tap->fresh)
    tap->position = tap->fresh - length + 1;
  const char *found = memmem(tap->bytes + tap->position, tap->size - tap->position, marker, length);
  if (found)
    tap->position = (size_t)(found - tap->bytes) + length;
  return found;
}

int tap_forward(struct tap *tap) {
  for (size_t next = tap->fresh; next < tap->size;) {
    ssize_t written = write(tap->destination, tap->bytes + next, tap->size - next);
    if (written >= 0) {
      next += (size_t)written;
    } else if (errno == EAGAIN) {
      poll(&(struct pollfd){.fd = tap->destination, .events = POLLOUT}, 1, -1);
    } else {
      return errno;
    }
  }
  return 0;
}

void tap_close_writer(struct tap *tap) {
  if (tap->writer >= 0)
    close(tap->writer);
  tap->writer = -1;
}

void tap_close(struct tap *tap) {
  tap_close_writer(tap);
  if (tap->reader >= 0)
    close(tap->reader);
  tap->reader = -1;
}
