#include "run/relay.h"

#include "cli/message.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool open_terminal(struct relay *relay) {
  struct winsize size;
  bool has_size = ioctl(relay->destination, TIOCGWINSZ, &size) == 0;
  struct termios modes;
  if (openpty(&relay->reader, &relay->writer, NULL, NULL, has_size ? &size : NULL) != 0 ||
      tcgetattr(relay->writer, &modes) != 0)
    return false;
  cfmakeraw(&modes);
  return tcsetattr(relay->writer, TCSANOW, &modes) == 0;
}

static bool open_pipe(struct relay *relay) {
  int ends[2];
  if (pipe(ends) != 0)
    return false;
  relay->reader = ends[0];
  relay->writer = ends[1];
  return true;
}

static void open_relay(struct relay *relay, bool as_terminal) {
  if (!(as_terminal ? open_terminal(relay) : open_pipe(relay)))
    cli_fail("cannot read the command's output: %s", strerror(errno));
  fcntl(relay->reader, F_SETFL, O_NONBLOCK);
  fcntl(relay->reader, F_SETFD, FD_CLOEXEC);
  fcntl(relay->writer, F_SETFD, FD_CLOEXEC);
}

static bool streams_are_one_file(void) {
  struct stat output;
  struct stat errors;
  return fstat(STDOUT_FILENO, &output) == 0 && fstat(STDERR_FILENO, &errors) == 0 &&
         output.st_dev == errors.st_dev && output.st_ino == errors.st_ino;
}

/* Programs hold back standard output unless it is a terminal, and a marker would come too late. */
void relays_open(struct relay relays[2]) {
  relays[0] = (struct relay){.destination = STDOUT_FILENO};
  relays[1] = (struct relay){.reader = -1, .writer = -1, .destination = STDERR_FILENO};
  open_relay(&relays[0], true);
  if (!streams_are_one_file())
    open_relay(&relays[1], isatty(STDERR_FILENO));
}

bool relay_read(struct relay *relay) {
  if (relay->reader < 0)
    return false;
  size_t kept = relay->size - relay->position;
  if (kept > RELAY_MAX_MARKER)
    kept = RELAY_MAX_MARKER;
  memmove(relay->bytes, relay->bytes + relay->size - kept, kept);
  relay->position = 0;
  relay->fresh = relay->size = kept;
  ssize_t size = read(relay->reader, relay->bytes + kept, RELAY_CHUNK);
  if (size > 0)
    relay->size += (size_t)size;
  else if (size == 0 || errno != EAGAIN)
    relay_close(relay);
  return size > 0;
}

bool relay_find(struct relay *relay, const char *marker) {
  size_t length = strlen(marker);
  /* A marker that ended in older bytes came while the other one was awaited. */
  if (relay->position + length <= relay->fresh)
    relay->position = relay->fresh - length + 1;
  const char *found =
      memmem(relay->bytes + relay->position, relay->size - relay->position, marker, length);
  if (found)
    relay->position = (size_t)(found - relay->bytes) + length;
  return found;
}

int relay_forward(struct relay *relay) {
  for (size_t next = relay->fresh; next < relay->size;) {
    ssize_t written = write(relay->destination, relay->bytes + next, relay->size - next);
    if (written >= 0) {
      next += (size_t)written;
    } else if (errno == EAGAIN) {
      poll(&(struct pollfd){.fd = relay->destination, .events = POLLOUT}, 1, -1);
    } else {
      return errno;
    }
  }
  return 0;
}

void relay_close_writer(struct relay *relay) {
  if (relay->writer >= 0)
    close(relay->writer);
  relay->writer = -1;
}

void relay_close(struct relay *relay) {
  relay_close_writer(relay);
  if (relay->reader >= 0)
    close(relay->reader);
  relay->reader = -1;
}
