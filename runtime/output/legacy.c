#include "output/legacy.h"

#include "core/process.h"
#include "image/live_file.h"
#include "os/proc.h"

#include <errno.h>
#include <fcntl.h>
#include <stddef.h>

/* Returns 0 or an errno. The pieces are written out again in order, so they may end anywhere. */
static int keep_text(void *unused, const char *text, size_t size) {
  (void)unused;
  struct tally_block head = {TALLY_BLOCK_LEGACY, 0};
  return tally_arena_append(&head, sizeof head, text, size) ? 0 : ENOMEM;
}

static void keep_dump(int fd, size_t size) {
  char *text = tally_os_map(size);
  if (!text) {
    tally_note(TALLY_NOTE_NO_MEMORY);
    return;
  }
  keep_text(NULL, text, tally_os_read_at(fd, text, size, 0));
  tally_os_unmap(text, size);
}

static enum tally_occupant take_from(int fd) {
  union {
    uint64_t words[offsetof(struct tally_image_header, clock) / 8];
    char text[128];
  } head = {{0}};
  size_t size = tally_os_read_at(fd, &head, sizeof head - 1, 0);
  head.text[size] = '\0';
  bool live = tally_live_has_magic(&head, size);
  const char *mark = tally_bytes_find(head.text, "\nmeta\texec\t");
  uint64_t identity = live   ? head.words[offsetof(struct tally_image_header, exec_identity) / 8]
                      : mark ? tally_bytes_decimal(mark)
                             : 0;
  struct stat status;
  if (!identity || identity != tally_proc_identity(tally_process->id) ||
      tally_os_fstat(fd, &status) != 0 || !tally_os_is_own_file(&status))
    return live && tally_os_is_claimed(fd) ? TALLY_OCCUPANT_RUNNING : TALLY_OCCUPANT_OTHER;
  if (!live)
    keep_dump(fd, (size_t)status.st_size);
  else if (tally_live_read_file(fd, keep_text, NULL))
    tally_note(TALLY_NOTE_REPLACED);
  return TALLY_OCCUPANT_LEGACY;
}

enum tally_occupant tally_legacy_take(const char *path) {
  int fd = tally_os_open(path, O_RDONLY);
  if (fd < 0)
    return TALLY_OCCUPANT_OTHER;
  enum tally_occupant occupant = take_from(fd);
  tally_os_close(fd);
  return occupant;
}
