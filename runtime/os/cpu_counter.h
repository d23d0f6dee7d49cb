/* The processor's own clock. */
#ifndef TALLY_OS_CPU_COUNTER_H
#define TALLY_OS_CPU_COUNTER_H

#include <stdbool.h>
#include <stdint.h>

#if defined(__x86_64__)

#include <cpuid.h>

static inline uint64_t tally_cpu_counter(void) { return __builtin_ia32_rdtsc(); }

static inline bool tally_cpu_counter_is_invariant(void) {
  unsigned eax, ebx, ecx, edx;
  return __get_cpuid(0x80000007, &eax, &ebx, &ecx, &edx) && (edx >> 8 & 1);
}

#elif defined(__aarch64__)

static inline uint64_t tally_cpu_counter(void) {
  uint64_t ticks;
  __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
  return ticks;
}

static inline bool tally_cpu_counter_is_invariant(void) { return true; }

#else

static inline uint64_t tally_cpu_counter(void) { return 0; }

static inline bool tally_cpu_counter_is_invariant(void) { return false; }

#endif

#endif
