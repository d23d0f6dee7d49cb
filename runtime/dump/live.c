#include "dump/live.h"

#include "core/arena.h"
#include "core/lock.h"
#include "dump/snapshot.h"
#include "os/os.h"

struct move {
  const char *path;
  bool keep_cells;
};

static int move_arena(int fd, void *context) {
  const struct move *move = context;
  tally_os_claim(fd, true);
  return tally_arena_move(fd, move->path, move->keep_cells);
}

int tally_live_start(struct tally_target *target, bool keep_cells) {
  tally_lock(TALLY_LOCK_STATE);
  int error = tally_target_write(target, move_arena, &(struct move){target->path, keep_cells});
  if (error)
    tally_arena_move(-1, NULL, keep_cells);
  tally_unlock(TALLY_LOCK_STATE);
  return error;
}

void tally_live_mark_stopped(uint64_t cpu_ns, uint64_t exec_identity) {
  tally_lock(TALLY_LOCK_STATE);
  TALLY_ARENA_SET(stop_ticks, tally_snapshot_settle());
  TALLY_ARENA_SET(cpu_ns, cpu_ns);
  TALLY_ARENA_SET(exec_identity, exec_identity);
  TALLY_ARENA_SET(stop_ns, tally_os_clock_ns(CLOCK_REALTIME));
  tally_unlock(TALLY_LOCK_STATE);
}

void tally_live_mark_running(void) {
  tally_lock(TALLY_LOCK_STATE);
  TALLY_ARENA_SET(stop_ns, 0);
  TALLY_ARENA_SET(exec_identity, 0);
  tally_unlock(TALLY_LOCK_STATE);
}
