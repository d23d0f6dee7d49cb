/* The processor's own clock, which is invariant if it runs at one rate whatever the processor's
 * speed or sleep. It may still be rejected by the kernel, which takes a file to find out. */
#ifndef TALLY_OS_CPU_COUNTER_H
#define TALLY_OS_CPU_COUNTER_H

#include "os/os.h"

#include <stdbool.h>
#include <stdint.h>

#if defined(__x86_64__)

#include <cpuid.h>

static inline bool tally_cpu_counter_is_rejected(void) { return tally_os_rejects_counter("tsc"); }

static inline uint64_t tally_cpu_counter(void) { return __builtin_ia32_rdtsc(); }

static inline bool tally_cpu_counter_is_invariant(void) {
  unsigned eax, ebx, ecx, edx;
  return __get_cpuid(0x80000007, &eax, &ebx, &ecx, &edx) && (edx >> 8 & 1);
}

#elif defined(__aarch64__)

static inline bool tally_cpu_counter_is_rejected(void) {
  return tally_os_rejects_counter("arch_sys_counter");
}

/* Without the barrier, the architecture lets the read happen any number of instructions early, even
 * before the read that started the same timer. */
static inline uint64_t tally_cpu_counter(void) {
  uint64_t ticks;
  __asm__ volatile("isb\n\tmrs %0, cntvct_el0" : "=r"(ticks));
  return ticks;
}

static inline bool tally_cpu_counter_is_invariant(void) { return true; }

#else

/* Other processors use the kernel's clock. */
static inline bool tally_cpu_counter_is_rejected(void) { return true; }

static inline uint64_t tally_cpu_counter(void) { return 0; }

static inline bool tally_cpu_counter_is_invariant(void) { return false; }

#endif

#endif
