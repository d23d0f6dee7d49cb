/* Without /proc, each function that reads it gives its most harmless answer. */
#include "common/bytes.h"
#include "common/run_link.h"
#include "os/os.h"
#include "os/system_call.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/utsname.h>

enum { PROCESS_ID_BITS = 22, FLAGS_FIELD = 9, START_FIELD = 22, EXITING_FLAG = 4 };

/* What /proc says of a process or a thread. */
struct task {
  char state;  /* 0 if there is no such task */
  uint64_t id; /* in the namespace that /proc belongs to */
  uint64_t flags, start;
};

/* `id` is 0 if `folder` is the task's own. */
static struct task read_task(const char *folder, uint64_t id) {
  char text[512];
  struct tally_out path = tally_out_to_buffer(text, sizeof text);
  if (id)
    tally_out_field(&path, folder, id);
  else
    tally_out_text(&path, folder);
  tally_out_text(&path, "/stat");
  size_t size = tally_os_read_text(tally_out_string(&path), text, sizeof text);
  struct task task = {.id = tally_bytes_decimal(text)};
  while (size > 0 && text[size - 1] != ')') /* the end of the name, which is field 2 */
    size--;
  const char *field = text + size;
  for (int number = 3; (field = tally_bytes_find(field, " ")); number++) {
    if (number == 3)
      task.state = *field;
    else if (number == FLAGS_FIELD)
      task.flags = tally_bytes_decimal(field);
    else if (number == START_FIELD)
      task.start = tally_bytes_decimal(field);
  }
  return task;
}

int tally_os_process_id(void) { return (int)CALL(getpid, 0); }

bool tally_os_is_own_file(const struct stat *status) {
  return (uid_t)CALL(geteuid, 0) == status->st_uid;
}

/* Asks about its first thread, since qemu-user makes up its own process's file, with a start time
 * that changes at each exec. */
static struct task read_process(uint64_t id) {
  char text[48];
  struct tally_out folder = tally_out_to_buffer(text, sizeof text);
  tally_out_field(&folder, "/proc/", id);
  tally_out_text(&folder, "/task/");
  return read_task(tally_out_string(&folder), id);
}

uint64_t tally_os_process_handle(void) {
  char id[24];
  struct task self = {0};
  if (tally_os_read_link("/proc/self", id, sizeof id))
    self = read_process(tally_bytes_decimal(id));
  return self.start << PROCESS_ID_BITS | (self.id ? self.id : (uint64_t)tally_os_process_id());
}

bool tally_os_process_is_alive(uint64_t handle) {
  struct task task = read_process(handle & ((1 << PROCESS_ID_BITS) - 1));
  return task.state && task.state != 'Z' && task.start == handle >> PROCESS_ID_BITS;
}

/* Containers that start within one tick of the kernel's clock have equal handles. Those that run at
 * once differ in their namespace, and since Linux 6.9 a pidfd's inode is never used again. */
uint64_t tally_os_process_identity(void) {
  struct stat space, process;
  tally_os_stat("/proc/self/ns/pid", &space);
  int fd = (int)CALL(pidfd_open, tally_os_process_id());
  tally_os_fstat(fd, &process);
  tally_os_close(fd);
  uint64_t hash = tally_bytes_mix(tally_bytes_mix(0, tally_os_process_handle()), space.st_ino);
  return tally_bytes_mix(hash, process.st_ino) >> 1 | 1;
}

static bool is_busy(uint64_t thread) {
  struct task task = read_task("/proc/self/task/", thread);
  return task.state && task.state != 'S' && !(task.flags & EXITING_FLAG);
}

bool tally_os_has_busy_threads(void) {
  int fd = tally_os_open("/proc/self/task", O_RDONLY | O_DIRECTORY);
  if (fd < 0)
    return false;
  _Alignas(struct dirent) char entries[512];
  uint64_t self = read_task("/proc/thread-self", 0).id;
  bool busy = false;
  for (long size; !busy && (size = CALL(getdents64, fd, entries, sizeof entries)) > 0;) {
    for (long at = 0; !busy && at < size;) {
      const struct dirent *entry = (const struct dirent *)(entries + at);
      uint64_t thread = tally_bytes_decimal(entry->d_name);
      busy = thread && thread != self && is_busy(thread);
      at += entry->d_reclen;
    }
  }
  tally_os_close(fd);
  return busy;
}

void tally_os_write_host_name(struct tally_out *out) {
  struct utsname machine;
  if (CALL(uname, &machine) == 0)
    tally_out_text(out, machine.nodename);
}

uint64_t tally_os_run_token(void) {
  struct rlimit locks = {0, 0};
  CALL(prlimit64, 0, RLIMIT_LOCKS, 0, &locks);
  return locks.rlim_cur / TALLY_RUN_TOKEN_BASE == 1 ? locks.rlim_cur : 0;
}

void tally_os_send(const char *name, char byte) {
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  size_t length = tally_bytes_length(name);
  tally_bytes_copy(address.sun_path + 1, name, length);
  int fd = (int)CALL(socket, AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK);
  CALL(sendto, fd, &byte, 1, MSG_NOSIGNAL, &address,
       offsetof(struct sockaddr_un, sun_path) + 1 + length);
  tally_os_close(fd);
}
