/* Processors come in three kinds. With 64-bit atomics, nothing takes a lock. With 32-bit ones, as
 * on a Cortex-M3, a count takes it only to carry. With none, as on a Cortex-M0, everything does.
 *
 * A probe may run before start-up code has zeroed memory, so nothing here waits without a limit. */
#include "bare/cells.h"

/* Older compilers say less of 32-bit x86 than it has. Without threads, the compiler makes plain
 * instructions of WebAssembly's atomics. */
#if __GCC_ATOMIC_LLONG_LOCK_FREE == 2 || defined __i386__ || defined __wasm__
#define ATOMIC_BITS 64
#elif __GCC_ATOMIC_INT_LOCK_FREE == 2
#define ATOMIC_BITS 32
#else
#define ATOMIC_BITS 0
#endif

/* On AArch64 an atomic update is a loop, which the compiler would inline as if it were one
 * instruction. */
#ifdef __aarch64__
#define UPDATE __attribute__((noinline))
#else
#define UPDATE
#endif

const char __tally_bare_version_1 = 0;
uint32_t tally_bare_notes[TALLY_BARE_NOTE_COUNT];

/* NOLINTBEGIN(readability-non-const-parameter): the check does not see that atomics write */

#if ATOMIC_BITS >= 32

UPDATE uint32_t tally_bare_add_word(uint32_t *word, uint32_t delta) {
  return __atomic_fetch_add(word, delta, __ATOMIC_RELAXED);
}

UPDATE bool tally_bare_replace(uint32_t *word, uint32_t seen, uint32_t value) {
  return __atomic_compare_exchange_n(word, &seen, value, false, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED);
}

#else

uint32_t tally_bare_add_word(uint32_t *word, uint32_t delta) {
  uintptr_t saved = tally_lock_updates();
  uint32_t before = *word;
  *word = before + delta;
  tally_unlock_updates(saved);
  return before;
}

bool tally_bare_replace(uint32_t *word, uint32_t seen, uint32_t value) {
  uintptr_t saved = tally_lock_updates();
  bool same = *word == seen;
  if (same)
    *word = value;
  tally_unlock_updates(saved);
  return same;
}

#endif

#if ATOMIC_BITS == 64

/* 32-bit x86 would not take a uint64_t for aligned. */
typedef uint64_t aligned_cell __attribute__((aligned(8)));

UPDATE uint64_t tally_bare_add(uint64_t *cell, uint64_t delta) {
  return __atomic_fetch_add((aligned_cell *)cell, delta, __ATOMIC_ACQ_REL);
}

uint64_t tally_bare_read(uint64_t *cell) {
  return __atomic_load_n((aligned_cell *)cell, __ATOMIC_ACQUIRE);
}

void tally_bare_set(uint64_t *cell, uint64_t value) {
  __atomic_store_n((aligned_cell *)cell, value, __ATOMIC_RELAXED);
}

void tally_bare_raise(uint64_t *cell, uint64_t value) {
  uint64_t seen = __atomic_load_n((aligned_cell *)cell, __ATOMIC_RELAXED);
  while (seen < value && !__atomic_compare_exchange_n((aligned_cell *)cell, &seen, value, true,
                                                      __ATOMIC_RELAXED, __ATOMIC_RELAXED))
    continue;
}

#else

enum { LOW = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__, HIGH = !LOW };

uint64_t tally_bare_add(uint64_t *cell, uint64_t delta) {
  uintptr_t saved = tally_lock_updates();
#if ATOMIC_BITS == 32
  /* A count may change the low half without the lock. */
  uint32_t *halves = (uint32_t *)cell;
  uint32_t low = tally_bare_add_word(&halves[LOW], (uint32_t)delta);
  uint64_t before = (uint64_t)tally_bare_add_word(&halves[HIGH], (delta + low) >> 32) << 32 | low;
#else
  uint64_t before = *cell;
  *cell = before + delta;
#endif
  tally_unlock_updates(saved);
  return before;
}

uint64_t tally_bare_read(uint64_t *cell) { return tally_bare_add(cell, 0); }

void tally_bare_set(uint64_t *cell, uint64_t value) {
  tally_bare_add(cell, value - tally_bare_read(cell));
}

void tally_bare_raise(uint64_t *cell, uint64_t value) {
  uintptr_t saved = tally_lock_updates();
  if (*cell < value)
    *cell = value;
  tally_unlock_updates(saved);
}

/* For any other processor, the program defines the lock. */
#if __ARM_ARCH_PROFILE == 'M'
#define MASK_INTERRUPTS "mrs %0, primask\n cpsid i"
#define RESTORE_INTERRUPTS "msr primask, %0"
#elif defined __riscv
#define MASK_INTERRUPTS "csrrci %0, mstatus, 8\n andi %0, %0, 8"
#define RESTORE_INTERRUPTS "csrs mstatus, %0"
#endif

#ifdef MASK_INTERRUPTS

#if ATOMIC_BITS == 32
/* Keeps other cores out. What cannot be masked, such as an NMI, finds it held and gives up. */
static uint32_t held;
enum { LOCK_TRIES = 1 << 12 };
#endif

__attribute__((weak)) uintptr_t tally_lock_updates(void) {
  uintptr_t saved;
  __asm__ volatile(MASK_INTERRUPTS : "=r"(saved) : : "memory");
#if ATOMIC_BITS == 32
  for (int tries = 0; !tally_bare_replace(&held, 0, 1); tries++) {
    if (tries == LOCK_TRIES) {
      tally_bare_note(TALLY_BARE_UNLOCKED);
      break;
    }
  }
#endif
  return saved;
}

__attribute__((weak)) void tally_unlock_updates(uintptr_t saved) {
#if ATOMIC_BITS == 32
  __atomic_store_n(&held, 0, __ATOMIC_RELEASE);
#endif
  __asm__ volatile(RESTORE_INTERRUPTS : : "r"(saved) : "memory");
}

#endif
#endif

/* NOLINTEND(readability-non-const-parameter) */

void __tally_bare_count(uint64_t *cell, int64_t delta) {
#if ATOMIC_BITS == 32
  for (uint32_t *low = (uint32_t *)cell + LOW;;) {
    uint32_t seen = __atomic_load_n(low, __ATOMIC_RELAXED);
    uint64_t total = (uint64_t)delta + seen;
    if (total > UINT32_MAX)
      break;
    if (__atomic_compare_exchange_n(low, &seen, (uint32_t)total, true, __ATOMIC_RELAXED,
                                    __ATOMIC_RELAXED))
      return;
  }
#endif
  tally_bare_add(cell, (uint64_t)delta);
}

void __tally_bare_hit(uint64_t *cell) { __tally_bare_count(cell, 1); }
