/* The entry points of the term `elapsed`. A start time lives in the caller's frame, so recursion,
 * threads and longjmp need nothing here. */
#include "entry/entry.h"
#include "os/compat/multiply.h"
#include "scopes/clock.h"
#include "scopes/fast_path.h"

/* Kept here so that the usual case calls nothing. Threads may race to refresh it, and any scale
 * that they store is a good one. */
static struct tally_clock_scale known;

TALLY_OUT_OF_LINE uint64_t read_slowly(void) {
  if (!tally_ready())
    return 0;
  tally_clock_start();
  return tally_clock_ticks();
}

TALLY_EXPORT uint64_t __tally_clock(void) {
  return TALLY_LIKELY(TALLY_LOAD(known.good_until)) ? tally_cpu_counter() : read_slowly();
}

TALLY_INLINE int64_t in_nanoseconds(uint64_t ticks, uint64_t scale) {
  return (int64_t)tally_multiply_shifted(ticks, scale, TALLY_SCALE_SHIFT);
}

TALLY_OUT_OF_LINE int64_t measure_slowly(uint64_t start) {
  if (!start || !tally_ready())
    return 0;
  uint64_t now = tally_clock_ticks();
  tally_clock_refine(now);
  struct tally_clock_scale latest = tally_clock_scale();
  TALLY_STORE(known.scale, latest.scale);
  TALLY_PUBLISH(known.good_until, latest.good_until);
  /* The thread may have moved to a processor whose counter is slightly behind. */
  return now > start ? in_nanoseconds(now - start, latest.scale) : 0;
}

TALLY_EXPORT int64_t __tally_elapsed(uint64_t start) {
  uint64_t good_until = TALLY_ACQUIRE(known.good_until);
  uint64_t now = TALLY_LIKELY(good_until && start) ? tally_cpu_counter() : UINT64_MAX;
  if (TALLY_LIKELY(start <= now && now < good_until))
    return in_nanoseconds(now - start, TALLY_LOAD(known.scale));
  return measure_slowly(start);
}
