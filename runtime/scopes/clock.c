#include "scopes/clock.h"

#include "common/atomics.h"
#include "core/arena.h"
#include "core/lock.h"
#include "os/cpu_counter.h"
#include "os/os.h"

/* The first measurement is good to about a part in a thousand; it is for a process that is killed
 * before the second. */
enum { FIRST_SPAN_NS = 10000, TRUSTED_SPAN_TICKS = 1 << 24 };

struct instant {
  uint64_t ticks, ns;
};

static struct {
  struct instant origin;
  uint64_t measured_ticks; /* the span over which the scale was last measured */
  bool cpu_is_rejected;
} *clock_state;

void tally_clock_attach(struct tally_shared *shared) {
  clock_state = tally_shared_take(shared, sizeof *clock_state);
}

void tally_clock_create(void) { clock_state->cpu_is_rejected = tally_cpu_counter_is_rejected(); }

static uint64_t clock_kind(void) { return TALLY_ACQUIRE(tally_arena_header()->clock); }

bool tally_clock_is_cpu(void) { return clock_kind() == TALLY_CLOCK_CPU; }

uint64_t tally_clock_ticks(void) {
  return tally_clock_is_cpu() ? tally_cpu_counter() : tally_os_steady_ns();
}

/* Both clocks at once: of a few tries, the one that was least disturbed. */
static struct instant read_both(void) {
  struct instant best = {0, 0};
  uint64_t best_width = UINT64_MAX;
  for (int tries = 0; tries < 4; tries++) {
    uint64_t before = tally_cpu_counter(), ns = tally_os_steady_ns();
    uint64_t width = tally_cpu_counter() - before;
    if (width < best_width) {
      best = (struct instant){before + width / 2, ns};
      best_width = width;
    }
  }
  return best;
}

/* Long division, a bit at a time. `ticks` is below 2^63. */
static uint64_t scale_of(uint64_t ns, uint64_t ticks) {
  uint64_t scale = ns / ticks, rest = ns % ticks;
  for (int bit = 0; bit < TALLY_SCALE_SHIFT; bit++) {
    scale = 2 * scale + (2 * rest >= ticks);
    rest = 2 * rest >= ticks ? 2 * rest - ticks : 2 * rest;
  }
  return scale;
}

static void measure(void) {
  struct instant now = read_both();
  uint64_t ticks = now.ticks - clock_state->origin.ticks, known = tally_arena_header()->scale;
  if ((int64_t)ticks <= 0)
    return;
  uint64_t scale = scale_of(now.ns - clock_state->origin.ns, ticks);
  /* The clocks part when the machine is suspended, and a good scale is then better kept. */
  uint64_t change = scale > known ? scale - known : known - scale;
  if (clock_state->measured_ticks < TRUSTED_SPAN_TICKS || change < known / 100)
    TALLY_ARENA_SET(scale, scale);
  TALLY_STORE(clock_state->measured_ticks, ticks);
}

void tally_clock_start(void) {
  if (clock_kind() != TALLY_CLOCK_UNUSED)
    return;
  tally_lock(TALLY_LOCK_STATE);
  bool first = clock_kind() == TALLY_CLOCK_UNUSED;
  bool use_cpu = first && !clock_state->cpu_is_rejected && tally_cpu_counter_is_invariant();
  if (first)
    TALLY_ARENA_SET(scale, UINT64_C(1) << TALLY_SCALE_SHIFT);
  if (use_cpu) {
    clock_state->origin = read_both();
    uint64_t start_ns = tally_os_clock_ns(CLOCK_MONOTONIC);
    while (tally_os_clock_ns(CLOCK_MONOTONIC) - start_ns < FIRST_SPAN_NS)
      ;
    measure();
  }
  if (first)
    TALLY_ARENA_SET(clock, use_cpu ? TALLY_CLOCK_CPU : TALLY_CLOCK_MONOTONIC);
  tally_unlock(TALLY_LOCK_STATE);
}

uint64_t tally_clock_settle(void) {
  if (tally_clock_is_cpu()) {
    tally_lock(TALLY_LOCK_STATE);
    measure();
    tally_unlock(TALLY_LOCK_STATE);
  }
  return clock_kind() == TALLY_CLOCK_UNUSED ? 0 : tally_clock_ticks();
}

struct tally_clock_scale tally_clock_scale(void) {
  uint64_t good_until =
      tally_clock_is_cpu() ? clock_state->origin.ticks + 2 * TALLY_LOAD(clock_state->measured_ticks)
                           : 0;
  return (struct tally_clock_scale){TALLY_LOAD(tally_arena_header()->scale), good_until};
}

void tally_clock_refine(uint64_t now) {
  if (tally_clock_is_cpu() && (int64_t)(now - clock_state->origin.ticks) / 2 >
                                  (int64_t)TALLY_LOAD(clock_state->measured_ticks))
    tally_clock_settle();
}
