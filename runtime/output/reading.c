#include "output/reading.h"

#include "core/process.h"
#include "os/proc.h"

#include <errno.h>

enum { BUFFER_SIZE = 1 << 15 };

struct tally_moment tally_moment_now(void) {
  return (struct tally_moment){tally_os_clock_ns(CLOCK_REALTIME),
                               tally_os_clock_ns(CLOCK_MONOTONIC),
                               tally_os_clock_ns(CLOCK_PROCESS_CPUTIME_ID)};
}

int tally_reading_take(struct tally_reading *reading) {
  struct tally_image_header *header = &tally_process->dumps.header;
  tally_lock(TALLY_LOCK_STATE);
  tally_module_drain_all(true);
  uint64_t now_ticks = tally_clock_settle();
  tally_bytes_copy(header, &tally_process->arena.header, sizeof *header);
  tally_unlock(TALLY_LOCK_STATE);
  reading->pool = (struct tally_pool){NULL};
  reading->image = (struct tally_image){header, NULL, now_ticks};
  reading->moment = tally_moment_now();
  return tally_totals_gather(&reading->totals, &reading->image, &reading->pool) ? 0 : ENOMEM;
}

int tally_reading_keep(const struct tally_reading *reading, struct tally_kept_baseline *kept) {
  size_t count = reading->totals.count;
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
  tally_bytes_copy(kept->baseline->words, reading->totals.words, count * sizeof(uint64_t));
  kept->baseline->count = count;
  return 0;
}

int tally_reading_write(struct tally_reading *reading, int fd,
                        const struct tally_baseline *baseline, struct tally_moment since,
                        struct tally_dump_span span) {
  char *buffer = tally_pool_take(&reading->pool, BUFFER_SIZE);
  if (!buffer)
    return ENOMEM;
  struct tally_out out = tally_out_to_file(buffer, BUFFER_SIZE, fd);
  span.start_ns = since.wall_ns;
  span.stop_ns = reading->moment.wall_ns;
  span.cpu_ns = reading->moment.cpu_ns - since.cpu_ns;
  if (!reading->image.header->forked)
    span.elapsed_ns = reading->moment.steady_ns - since.steady_ns;
  span.has_busy_threads = tally_proc_has_busy_threads;
  tally_totals_subtract(&reading->totals, baseline);
  return tally_dump_text(&out, &reading->image, &reading->totals, &span, &reading->pool);
}
