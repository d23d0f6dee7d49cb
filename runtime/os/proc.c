#include "os/proc.h"

#include "common/bytes.h"
#include "common/out.h"
#include "os/os.h"

#include <dirent.h>
#include <fcntl.h>

enum { PROCESS_ID_BITS = 22, FLAGS_FIELD = 9, START_FIELD = 22, EXITING_FLAG = 4, NAME_SIZE = 64 };

struct task {
  char state; /* 0 if there is no such task */
  uint64_t flags, start;
};

static struct task read_task(const char *folder, uint64_t id) {
  char text[512];
  struct tally_out path = tally_out_to_buffer(text, sizeof text);
  tally_out_text(&path, folder);
  tally_out_field(&path, "/", (int64_t)id);
  tally_out_text(&path, "/stat");
  struct task task = {0, 0, 0};
  int fd = tally_os_open(tally_out_string(&path), O_RDONLY);
  if (fd < 0)
    return task;
  size_t size = tally_os_read_at(fd, text, sizeof text - 1, 0);
  tally_os_close(fd);
  text[size] = '\0';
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

uint64_t tally_proc_identity(int process) {
  return read_task("/proc", (uint64_t)process).start << PROCESS_ID_BITS | (uint64_t)process;
}

bool tally_proc_is_alive(uint64_t identity) {
  struct task task = read_task("/proc", identity & ((1 << PROCESS_ID_BITS) - 1));
  return task.state && task.state != 'Z' && task.start == identity >> PROCESS_ID_BITS;
}

static bool is_busy(uint64_t thread) {
  struct task task = read_task("/proc/self/task", thread);
  return task.state && task.state != 'S' && !(task.flags & EXITING_FLAG);
}

bool tally_proc_has_busy_threads(void) {
  int fd = tally_os_open("/proc/self/task", O_RDONLY | O_DIRECTORY);
  if (fd < 0)
    return false;
  _Alignas(struct dirent64) char entries[512];
  uint64_t self = (uint64_t)tally_os_thread_id();
  bool busy = false;
  for (size_t size; !busy && (size = tally_os_read_folder(fd, entries, sizeof entries));) {
    for (size_t at = 0; !busy && at < size;) {
      const struct dirent64 *entry = (const struct dirent64 *)(entries + at);
      uint64_t thread = tally_bytes_decimal(entry->d_name);
      busy = thread && thread != self && is_busy(thread);
      at += entry->d_reclen;
    }
  }
  tally_os_close(fd);
  return busy;
}

void tally_proc_post(const char *name, void *address) {
  char text[NAME_SIZE];
  struct tally_out marker = tally_out_to_buffer(text, sizeof text);
  tally_out_field(&marker, name, (int64_t)(uintptr_t)address);
  tally_os_map_marker(tally_out_string(&marker));
}

void *tally_proc_find(const char *name) {
  int fd = tally_os_open("/proc/self/maps", O_RDONLY);
  if (fd < 0)
    return NULL;
  /* Each read follows the end of the one before, so that a marker is whole in one of them. */
  enum { KEPT = 2 * NAME_SIZE, READ = 2048 };
  char text[KEPT + READ + 1];
  size_t kept = 0, size = READ;
  const char *found = NULL;
  for (uint64_t offset = 0; !found && size == READ; offset += size) {
    size = tally_os_read_at(fd, text + kept, READ, offset);
    text[kept + size] = '\0';
    for (const char *at = text; !found && (at = tally_bytes_find(at, " /memfd:"));)
      found = tally_bytes_find(at, "\n") ? tally_bytes_after(at, name) : NULL;
    if (!found && size == READ)
      tally_bytes_copy(text, text + kept + size - KEPT, KEPT);
    kept = KEPT;
  }
  tally_os_close(fd);
  return found ? (void *)(uintptr_t)tally_bytes_decimal(found) : NULL;
}
