#include "common/bytes.h"
#include "os/os.h"
#include "os/system_call.h"

#include <fcntl.h>
#include <sys/mman.h>

enum { NAME_SIZE = 64 };

static void *map(size_t size, int protection, int flags, int fd, uint64_t offset) {
  long address = CALL(mmap, 0, size, protection, flags, fd, offset / MAP_OFFSET_UNIT);
  return tally_error_of(address) ? NULL : (void *)address;
}

void *tally_os_map(size_t size) {
  return map(size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

void *tally_os_map_shared(size_t size) {
  return map(size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
}

void *tally_os_map_file(int fd, uint64_t offset, size_t size) {
  return map(size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, offset);
}

void tally_os_unmap(void *memory, size_t size) { CALL(munmap, memory, size); }

void tally_os_discard(void *memory, size_t size) {
  const uintptr_t largest_page = 1 << 16;
  uintptr_t start = ((uintptr_t)memory + largest_page - 1) & -largest_page;
  uintptr_t end = ((uintptr_t)memory + size) & -largest_page;
  if (start < end)
    CALL(madvise, start, end - start, MADV_DONTNEED);
}

void tally_os_populate(void *memory, size_t size) {
  enum { POPULATE_WRITE = 23, SMALLEST_PAGE = 4096 };
  uintptr_t offset = (uintptr_t)memory % SMALLEST_PAGE;
  if (size > 2 * SMALLEST_PAGE)
    CALL(madvise, (uintptr_t)memory - offset, size + offset, POPULATE_WRITE);
}

int tally_os_move(void *from, void *to, size_t size) {
  return tally_error_of(CALL(mremap, from, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, to));
}

void tally_os_wipe_on_fork(void *memory, size_t size) {
  CALL(madvise, memory, size, MADV_WIPEONFORK);
}

/* The name of an empty mapping carries the address. A symbol cannot: version scripts and RTLD_LOCAL
 * hide it, and it goes with its library, so that a plugin which is loaded 1,000 times would leave
 * 1,000 dumps. */
void tally_os_publish(const char *name, void *address) {
  char text[NAME_SIZE];
  struct tally_out label = tally_out_to_buffer(text, sizeof text);
  tally_out_field(&label, name, (int64_t)(uintptr_t)address);
  int fd = (int)CALL(memfd_create, tally_out_string(&label), MFD_CLOEXEC);
  if (fd < 0)
    return;
  map(1, PROT_NONE, MAP_PRIVATE, fd, 0);
  tally_os_close(fd);
}

void *tally_os_find_published(const char *name) {
  int fd = tally_os_open("/proc/self/maps", O_RDONLY);
  if (fd < 0)
    return NULL;
  /* Each read follows the end of the one before, so that a name is whole in one of them. */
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
