/* Counters, histograms, gauges, timers, contexts and events; see docs/c-api.md.
 *
 * Every function may be called from any thread, a signal handler or inside malloc, and leaves errno
 * alone. Names and values are copied. With -DTALLY_DISABLE the calls compile to nothing, their
 * arguments are not evaluated, and no library is needed. */
#ifndef TALLY_H
#define TALLY_H

#include <stdbool.h>
#include <stdint.h>

/* Ratings for tally_count_rated: `set fidelity=M` drops every probe that is rated below M. */
enum {
  TALLY_FIDELITY_FREE = 30,
  TALLY_FIDELITY_CHEAP = 20,
  TALLY_FIDELITY_MODERATE = 10,
  TALLY_FIDELITY_EXPENSIVE = 0,
  TALLY_FIDELITY_VERY_EXPENSIVE = -10,
  TALLY_FIDELITY_EXORBITANT = -20
};

#ifndef TALLY_VISIBILITY_
#define TALLY_VISIBILITY_ "default"
#endif
#define TALLY_API_ __attribute__((__visibility__(TALLY_VISIBILITY_), __nothrow__))
#define TALLY_PRINTF_ __attribute__((__format__(__printf__, 2, 3)))
#define TALLY_INLINE_                                                                              \
  static __inline__ __attribute__((__always_inline__, __unused__, __no_instrument_function__,      \
                                   __no_profile_instrument_function__))
#define TALLY_JOIN_(a, b) a##b
#define TALLY_UNIQUE_(number) TALLY_JOIN_(tally_scope_, number)

#ifdef __cplusplus
extern "C" {
#endif

TALLY_API_ void tally_count(const char *name, int64_t delta);
TALLY_API_ void tally_count_rated(const char *name, int64_t delta, int fidelity);
TALLY_API_ TALLY_PRINTF_ void tally_countf(int64_t delta, const char *format, ...);
TALLY_API_ void tally_hist(const char *name, int64_t value);

/* A gauge is a level that all threads share. */
TALLY_API_ void tally_gauge(const char *name, int64_t delta);
TALLY_API_ void tally_capacity(const char *name, int64_t capacity);
/* Adds to this thread's current tick. */
TALLY_API_ void tally_pulse(const char *name, int64_t delta);
/* Gives each pulse under `name/` one histogram sample (0 if it was idle), and each gauge under
 * `name/` one sample towards its mean. */
TALLY_API_ void tally_tick(const char *name);

/* Timers nest, on each thread. tally_end also closes what is still open inside the timer. */
TALLY_API_ void tally_begin(const char *name);
TALLY_API_ void tally_end(const char *name);
/* The two halves of TALLY_SCOPE: a timer that lives no longer than its caller's stack frame. */
TALLY_API_ uint64_t tally_scope_open(const char *name);
TALLY_API_ void tally_scope_close(uint64_t token);

/* Contexts nest, on each thread, and label the events inside them. */
TALLY_API_ void tally_push(const char *key, const char *value);
TALLY_API_ TALLY_PRINTF_ void tally_pushf(const char *key, const char *format, ...);
TALLY_API_ void tally_pop(const char *key);
TALLY_API_ void tally_event(const char *name, double value);
TALLY_API_ void tally_event_int(const char *name, int64_t value);
TALLY_API_ void tally_event_uint(const char *name, uint64_t value);
/* Whether the full log is on. */
TALLY_API_ bool tally_events_enabled(void);

/* Writes a snapshot and flushes the full log. NULL is the usual path. Returns 0 or an errno. */
TALLY_API_ int tally_dump(const char *path);
/* Counts from zero again. Gauges keep their levels and open timers stay open. */
TALLY_API_ void tally_reset(void);

#ifdef __cplusplus
}
#endif

#ifndef TALLY_DISABLE

TALLY_INLINE_ void __tally_scope_cleanup(const uint64_t *token) { tally_scope_close(*token); }

/* Times the rest of the enclosing block, however it is left. */
#define TALLY_SCOPE(name)                                                                          \
  const uint64_t TALLY_UNIQUE_(__COUNTER__)                                                        \
      __attribute__((__cleanup__(__tally_scope_cleanup), __unused__)) = tally_scope_open(name)

#else

/* The arguments are still checked and still count as used. */
#define TALLY_SKIP_(call) (0 ? (void)(call) : (void)0)

TALLY_INLINE_ int __tally_no_result(void) { return 0; }

#define tally_count(...) TALLY_SKIP_((tally_count)(__VA_ARGS__))
#define tally_count_rated(...) TALLY_SKIP_((tally_count_rated)(__VA_ARGS__))
#define tally_countf(...) TALLY_SKIP_((tally_countf)(__VA_ARGS__))
#define tally_hist(...) TALLY_SKIP_((tally_hist)(__VA_ARGS__))
#define tally_gauge(...) TALLY_SKIP_((tally_gauge)(__VA_ARGS__))
#define tally_capacity(...) TALLY_SKIP_((tally_capacity)(__VA_ARGS__))
#define tally_pulse(...) TALLY_SKIP_((tally_pulse)(__VA_ARGS__))
#define tally_tick(...) TALLY_SKIP_((tally_tick)(__VA_ARGS__))
#define tally_begin(...) TALLY_SKIP_((tally_begin)(__VA_ARGS__))
#define tally_end(...) TALLY_SKIP_((tally_end)(__VA_ARGS__))
#define tally_scope_open(...)                                                                      \
  (TALLY_SKIP_((tally_scope_open)(__VA_ARGS__)), (uint64_t)__tally_no_result())
#define tally_scope_close(...) TALLY_SKIP_((tally_scope_close)(__VA_ARGS__))
#define tally_push(...) TALLY_SKIP_((tally_push)(__VA_ARGS__))
#define tally_pushf(...) TALLY_SKIP_((tally_pushf)(__VA_ARGS__))
#define tally_pop(...) TALLY_SKIP_((tally_pop)(__VA_ARGS__))
#define tally_event(...) TALLY_SKIP_((tally_event)(__VA_ARGS__))
#define tally_event_int(...) TALLY_SKIP_((tally_event_int)(__VA_ARGS__))
#define tally_event_uint(...) TALLY_SKIP_((tally_event_uint)(__VA_ARGS__))
#define tally_events_enabled() false
#define tally_dump(...) (TALLY_SKIP_((tally_dump)(__VA_ARGS__)), __tally_no_result())
#define tally_reset() ((void)0)
#define TALLY_SCOPE(name) TALLY_SKIP_((tally_scope_open)(name))

#endif

#endif
