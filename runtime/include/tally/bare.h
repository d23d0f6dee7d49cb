/* For programs that are built with `set runtime=bare`; see docs/bare.md. */
#ifndef TALLY_BARE_H
#define TALLY_BARE_H

#include <stddef.h>
#include <tally.h>

/* The runtime calls these from inside its probes, so they get none of their own. */
#define TALLY_HOOK_ __attribute__((__no_profile_instrument_function__))

#ifdef __cplusplus
extern "C" {
#endif

typedef void tally_write_fn(void *context, const char *bytes, size_t size);

/* Gives `write` a dump of everything since the start or the last tally_reset, a line at a time. A
 * long line comes in pieces. Counting goes on meanwhile, but no other dump or reset may. */
TALLY_API_ void tally_dump_to(tally_write_fn *write, void *context);

/* The program defines this if it has timers or uses `elapsed`. The time must never go back. */
TALLY_HOOK_ uint64_t tally_clock_ns(void);

/* Where one task's open timers are. It starts as zeros, and its members are the runtime's. */
struct tally_task {
  uint64_t last_reading;
  uint32_t path, readers;
};

/* The program defines this if more than one task or core has timers. */
TALLY_HOOK_ struct tally_task *tally_current_task(void);

/* These keep all other updates out, on a processor that has no 64-bit atomics. The runtime's own
 * mask interrupts, and the program may replace both. They are never nested. */
TALLY_HOOK_ uintptr_t tally_lock_updates(void);
TALLY_HOOK_ void tally_unlock_updates(uintptr_t saved);

#ifdef __cplusplus
}
#endif

#ifdef TALLY_DISABLE
#define tally_dump_to(...) TALLY_SKIP_((tally_dump_to)(__VA_ARGS__))
#endif

#endif
