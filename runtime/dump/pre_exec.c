#include "dump/pre_exec.h"

#include "common/bytes.h"
#include "core/arena.h"
#include "core/process.h"
#include "files/path.h"
#include "image/live_file.h"
#include "os/os.h"

#include <errno.h>
#include <fcntl.h>
#include <stddef.h>

enum occupant {
  REPLACEABLE, /* nothing, or a file whose writer is done with it */
  OWN,         /* this process's, from before an exec */
  TO_BE_KEPT,  /* a running process's live file, or this one's from when it was another user */
};

/* Returns 0 or an errno. The pieces are written out again in order, so they may end anywhere. */
static int keep_text(void *unused, const char *text, size_t size) {
  (void)unused;
  struct tally_block head = {TALLY_BLOCK_PRE_EXEC, 0};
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

static enum occupant take_from(int fd) {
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
  if (!identity || identity != tally_os_process_identity())
    return live && tally_os_is_claimed(fd) ? TO_BE_KEPT : REPLACEABLE;
  /* A user who may not replace the file could not take its dump out of it either. */
  if (tally_os_fstat(fd, &status) != 0 || !tally_os_is_own_file(&status))
    return TO_BE_KEPT;
  if (!live)
    keep_dump(fd, (size_t)status.st_size);
  else if (tally_live_read_file(fd, keep_text, NULL))
    tally_note(TALLY_NOTE_REPLACED);
  return OWN;
}

static enum occupant take(const char *path) {
  int fd = tally_os_open(path, O_RDONLY);
  if (fd < 0)
    return REPLACEABLE;
  enum occupant occupant = take_from(fd);
  tally_os_close(fd);
  return occupant;
}

void tally_pre_exec_choose_target(struct tally_target *target, const char *name) {
  bool per_process = tally_path_has_process_id(target->pattern);
  tally_target_make_per_process(target);
  enum occupant occupant = take(target->path);
  if (occupant != OWN && !per_process) {
    tally_target_set(target, name);
    occupant = take(target->path);
  }
  if (occupant == TO_BE_KEPT)
    tally_target_make_per_process(target);
  if (occupant == OWN) {
    target->claimed = true;
    tally_os_stat(target->path, &target->seen);
    TALLY_ARENA_SET(runs, 0);
  }
}
