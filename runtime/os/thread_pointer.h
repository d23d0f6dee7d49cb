/* The address that the processor keeps for each thread. No two live threads have the same, and the
 * main program's thread-local variables lie at fixed distances from it. */
#ifndef TALLY_OS_THREAD_POINTER_H
#define TALLY_OS_THREAD_POINTER_H

#include <stdint.h>

/* The stack pointer as the current function was called. On AArch64, clang's __builtin_dwarf_cfa
 * gives the frame pointer instead, which is lower by however many registers the function saves. */
#if defined(__aarch64__) && defined(__clang__)
#define TALLY_OS_SP_ON_ENTRY() __builtin_sponentry()
#else
#define TALLY_OS_SP_ON_ENTRY() __builtin_dwarf_cfa()
#endif

static inline uintptr_t tally_os_thread_pointer(void) {
  return (uintptr_t)__builtin_thread_pointer();
}

/* The distance to a thread-local pointer that starts as NULL, or 0 if this copy of the runtime is
 * in a library other than libtally.so. There such a variable would either use up the little room
 * that glibc reserves, so that dlopen fails, or be allocated with the program's malloc on first
 * use. */
intptr_t tally_os_thread_slot(void);
/* The same for the variable __tally_call of tally_abi_callers.h. */
intptr_t tally_os_thread_call(void);

#endif
