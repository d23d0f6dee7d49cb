/* Bare system calls, for the files of this folder. */
#ifndef TALLY_OS_SYSTEM_CALL_H
#define TALLY_OS_SYSTEM_CALL_H

#include "os/newer_linux.h"

#include <stdint.h>

enum { TALLY_NS_PER_SECOND = 1000000000, TALLY_SIGNAL_MASK_SIZE = 8, TALLY_MAX_ERRNO = 4095 };

/* Returns the result or a negative errno, and tries again after a signal. */
long tally_system_call(long number, long a, long b, long c, long d, long e, long f);

/* Arguments that are left out are 0. */
#define CALL(name, ...) CALL_PADDED(SYS_##name, __VA_ARGS__, 0, 0, 0, 0, 0, 0)
#define CALL_PADDED(number, a, b, c, d, e, f, ...)                                                 \
  tally_system_call(number, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))

/* In a 32-bit process, an address may be negative too. */
static inline int tally_error_of(long result) {
  return result < 0 && result >= -TALLY_MAX_ERRNO ? (int)-result : 0;
}

/* What the kernel takes for a struct timespec, whatever size the C library gives to time_t. As the
 * seconds are unsigned, 32 bits of them last until 2106. */
struct tally_kernel_time {
  unsigned long seconds, ns;
};

/* An offset or size in a file is passed as WIDE(number), or as ALIGNED_WIDE(number) if an odd
 * number of arguments precede it. That of mmap is in units of MAP_OFFSET_UNIT. */
#if UINTPTR_MAX == UINT64_MAX

#define WIDE(number) (number)
#define ALIGNED_WIDE(number) (number)
enum { MAP_OFFSET_UNIT = 1 };

#elif defined(__ARM_EABI__) && !defined(__ARMEB__)

#define WIDE(number) (uint32_t)(number), (uint32_t)((number) >> 32)
#define ALIGNED_WIDE(number) 0, WIDE(number)
enum { MAP_OFFSET_UNIT = 4096 };

/* The calls of these names take narrower numbers than their successors, or are gone. */
#undef SYS_fcntl
#undef SYS_fstat
#undef SYS_ftruncate
#undef SYS_geteuid
#define SYS_fcntl SYS_fcntl64
#define SYS_fstat SYS_fstat64
#define SYS_ftruncate SYS_ftruncate64
#define SYS_geteuid SYS_geteuid32
#define SYS_mmap SYS_mmap2
#define SYS_newfstatat SYS_fstatat64
#ifdef SYS_clock_gettime32 /* musl's name */
#define SYS_clock_gettime SYS_clock_gettime32
#endif

#else
#error "The runtime needs a 64-bit processor, or little-endian 32-bit Arm."
#endif

/* Newer processors have only the call that takes flags as well. */
#ifndef SYS_renameat
#define SYS_renameat SYS_renameat2
#endif

#endif
