#include "run/run_link.h"

#include "cli/message.h"
#include "common/run_link.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static char path[64];
static const char *const name = path + sizeof TALLY_RUN_FOLDER - 1;
static int reports = -1;
static int64_t lost;

static int listen_for_reports(void) {
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  int length = snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "%s", name);
  int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  socklen_t size = offsetof(struct sockaddr_un, sun_path) + 1 + length;
  if (fd < 0 || bind(fd, (struct sockaddr *)&address, size) != 0)
    cli_say("a process that cannot write its counts will go unnoticed: %s", strerror(errno));
  return fd;
}

const char *run_link_open(void) {
  uint64_t token = 0;
  if (getrandom(&token, sizeof token, 0) != sizeof token)
    cli_fail("cannot name the run: %s", strerror(errno));
  token = TALLY_RUN_TOKEN_BASE + (token % TALLY_RUN_TOKEN_BASE);
  snprintf(path, sizeof path, TALLY_RUN_FOLDER TALLY_RUN_PREFIX "%" PRIu64, token);
  if (setrlimit(RLIMIT_LOCKS, &(struct rlimit){token, RLIM_INFINITY}) != 0)
    cli_say("a process that loses TALLY_FILE will go unnoticed: RLIMIT_LOCKS: %s", strerror(errno));
  reports = listen_for_reports();
  lost = 0;
  return name;
}

/* If this fails, the processes that needed it report themselves as lost. */
void run_link_offer(const char *tally_file) {
  int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR);
  if (fd >= 0) {
    dprintf(fd, "%s", tally_file);
    close(fd);
  }
}

void run_link_close(void) {
  unlink(path);
  close(reports);
  reports = -1;
}

int run_link_socket(void) { return reports; }

int64_t run_link_count_lost(void) {
  for (char byte = 0; recv(reports, &byte, 1, 0) == 1;)
    lost += (byte == TALLY_RUN_LOST) - (byte == TALLY_RUN_FOUND);
  return lost;
}
