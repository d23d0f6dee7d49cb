#include "records/clock.h"

#include "core/process.h"
#include "os/cpu_counter.h"

/* Tests define this to get exact times. */
__attribute__((weak, visibility("default"))) uint64_t __tally_test_clock(void);

/* The first measurement is good to about a part in a thousand; it is for a process that is killed
 * before the second. */
enum { FIRST_SPAN_NS = 10000, TRUSTED_SPAN_TICKS = 1 << 24 };

struct instant {
  uint64_t ticks, ns;
};

static uint64_t steady_ns(void) {
  struct timespec time = {0, 0};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

uint64_t tally_clock_ns(void) { return __tally_test_clock ? __tally_test_clock() : steady_ns(); }

uint64_t tally_clock_ticks(void) {
  return TALLY_LOAD(tally_process->arena.header.clock) == TALLY_CLOCK_CPU ? tally_cpu_counter()
                                                                          : tally_clock_ns();
}

/* Both clocks at once: of a few tries, the one that was least disturbed. */
static struct instant read_both(void) {
  struct instant best = {0, 0};
  uint64_t best_width = UINT64_MAX;
  for (int tries = 0; tries < 4; tries++) {
    uint64_t before = tally_cpu_counter(), ns = tally_os_clock_ns(CLOCK_MONOTONIC);
    uint64_t width = tally_cpu_counter() - before;
    if (width < best_width) {
      best = (struct instant){before + width / 2, ns};
      best_width = width;
    }
  }
  return best;
}

static void measure(void) {
  struct tally_clock *clock = &tally_process->clock;
  struct tally_image_header *header = &tally_process->arena.header;
  struct instant now = read_both();
  uint64_t ticks = now.ticks - clock->origin_ticks;
  if ((int64_t)ticks <= 0)
    return;
  uint64_t scale =
      (uint64_t)(((__uint128_t)(now.ns - clock->origin_ns) << TALLY_SCALE_SHIFT) / ticks);
  /* The clocks part when the machine is suspended, and a good scale is then better kept. */
  uint64_t change = scale > header->scale ? scale - header->scale : header->scale - scale;
  if (clock->measured_ticks < TRUSTED_SPAN_TICKS || change < header->scale / 100)
    tally_arena_set(&header->scale, scale);
  TALLY_STORE(clock->measured_ticks, ticks);
}

bool tally_clock_start(void) {
  struct tally_image_header *header = &tally_process->arena.header;
  if (TALLY_ACQUIRE(header->clock) != TALLY_CLOCK_UNUSED)
    return false;
  tally_lock(TALLY_LOCK_STATE);
  bool first = header->clock == TALLY_CLOCK_UNUSED;
  if (first && !__tally_test_clock && tally_cpu_counter_is_invariant()) {
    struct instant origin = read_both();
    tally_process->clock = (struct tally_clock){origin.ticks, origin.ns, 0};
    while (tally_os_clock_ns(CLOCK_MONOTONIC) - origin.ns < FIRST_SPAN_NS)
      ;
    measure();
    tally_arena_set(&header->clock, TALLY_CLOCK_CPU);
  } else if (first) {
    tally_arena_set(&header->scale, UINT64_C(1) << TALLY_SCALE_SHIFT);
    tally_arena_set(&header->clock, __tally_test_clock ? TALLY_CLOCK_FAKE : TALLY_CLOCK_MONOTONIC);
  }
  tally_unlock(TALLY_LOCK_STATE);
  return first;
}

uint64_t tally_clock_settle(void) {
  uint64_t kind = TALLY_ACQUIRE(tally_process->arena.header.clock);
  if (kind == TALLY_CLOCK_CPU) {
    tally_lock(TALLY_LOCK_STATE);
    measure();
    tally_unlock(TALLY_LOCK_STATE);
  }
  return kind == TALLY_CLOCK_UNUSED ? 0 : tally_clock_ticks();
}

void tally_clock_refine(uint64_t now) {
  const struct tally_clock *clock = &tally_process->clock;
  if (TALLY_LOAD(tally_process->arena.header.clock) == TALLY_CLOCK_CPU &&
      (int64_t)(now - clock->origin_ticks) / 2 > (int64_t)TALLY_LOAD(clock->measured_ticks))
    tally_clock_settle();
}
