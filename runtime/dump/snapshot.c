#include "dump/snapshot.h"

#include "common/bytes.h"
#include "core/arena.h"
#include "core/lock.h"
#include "modules/module.h"
#include "os/os.h"
#include "scopes/clock.h"
#include "scopes/stack.h"

#include <errno.h>

enum { BUFFER_SIZE = 1 << 15 };

struct tally_moment tally_moment_now(void) {
  return (struct tally_moment){tally_os_clock_ns(CLOCK_REALTIME),
                               tally_os_clock_ns(CLOCK_MONOTONIC),
                               tally_os_clock_ns(CLOCK_PROCESS_CPUTIME_ID)};
}

uint64_t tally_snapshot_settle(void) {
  tally_lock(TALLY_LOCK_STATE);
  tally_module_drain_all(true);
  tally_stack_stop_abandoned();
  uint64_t now_ticks = tally_clock_settle();
  tally_unlock(TALLY_LOCK_STATE);
  return now_ticks;
}

int tally_snapshot_take(struct tally_snapshot *snapshot) {
  snapshot->pool = (struct tally_pool){NULL};
  struct tally_image_header *header = tally_pool_take(&snapshot->pool, sizeof *header);
  if (!header)
    return ENOMEM;
  tally_lock(TALLY_LOCK_STATE);
  uint64_t now_ticks = tally_snapshot_settle();
  tally_bytes_copy(header, tally_arena_header(), sizeof *header);
  tally_unlock(TALLY_LOCK_STATE);
  snapshot->moment = tally_moment_now();
  snapshot->image = (struct tally_image){header, NULL, now_ticks, snapshot->moment.wall_ns};
  return tally_totals_gather(&snapshot->totals, &snapshot->image, &snapshot->pool) ? 0 : ENOMEM;
}

int tally_snapshot_keep(const struct tally_snapshot *snapshot, struct tally_kept_baseline *kept) {
  size_t count = snapshot->totals.count;
  if (count > kept->room) {
    size_t room = count + count / 2;
    tally_lock(TALLY_LOCK_STATE);
    struct tally_baseline *larger = (struct tally_baseline *)tally_arena_cells(1 + room);
    tally_unlock(TALLY_LOCK_STATE);
    if (!larger)
      return ENOMEM;
    TALLY_PUBLISH(kept->baseline, larger);
    TALLY_PUBLISH(kept->room, room);
  }
  tally_bytes_copy(kept->baseline->words, snapshot->totals.words, count * sizeof(uint64_t));
  kept->baseline->count = count;
  return 0;
}

int tally_snapshot_write(struct tally_snapshot *snapshot, int fd,
                         const struct tally_baseline *baseline, struct tally_moment since,
                         struct tally_dump_span span) {
  char *buffer = tally_pool_take(&snapshot->pool, BUFFER_SIZE);
  if (!buffer)
    return ENOMEM;
  struct tally_out out = tally_out_to_file(buffer, BUFFER_SIZE, fd);
  span.start_ns = since.wall_ns;
  span.stop_ns = snapshot->moment.wall_ns;
  span.cpu_ns = snapshot->moment.cpu_ns - since.cpu_ns;
  if (!snapshot->image.header->forked)
    span.elapsed_ns = snapshot->moment.steady_ns - since.steady_ns;
  span.has_busy_threads = tally_os_has_busy_threads;
  tally_totals_subtract(&snapshot->totals, baseline);
  return tally_dump_text(&out, &snapshot->image, &snapshot->totals, &span, &snapshot->pool);
}
