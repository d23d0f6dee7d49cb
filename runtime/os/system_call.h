/* Bare system calls, for the files of this folder. */
#ifndef TALLY_OS_SYSTEM_CALL_H
#define TALLY_OS_SYSTEM_CALL_H

#include <sys/syscall.h>

enum { TALLY_NS_PER_SECOND = 1000000000, TALLY_SIGNAL_MASK_SIZE = 8 };

/* Returns the result or a negative errno, and tries again after a signal. */
long tally_system_call(long number, long a, long b, long c, long d, long e, long f);

/* Arguments that are left out are 0. */
#define CALL(name, ...) CALL_PADDED(SYS_##name, __VA_ARGS__, 0, 0, 0, 0, 0, 0)
#define CALL_PADDED(number, a, b, c, d, e, f, ...)                                                 \
  tally_system_call(number, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))

static inline int tally_error_of(long result) { return result < 0 ? (int)-result : 0; }

#endif
