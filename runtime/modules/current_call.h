/* Where each thread's struct tally_call is. Code in the main program names the variable
 * __tally_call, so libraries must find that same one. They do so by its distance from the thread
 * pointer, since a library can have no thread-local variable; see os/thread_pointer.h. */
#ifndef TALLY_MODULES_CURRENT_CALL_H
#define TALLY_MODULES_CURRENT_CALL_H

#include "core/shared.h"
#include "os/thread_pointer.h"
#include "tally_abi_callers.h"

void tally_current_call_attach(struct tally_shared *shared);
/* Offers this copy's thread-local variable, if it may use it, to all copies. */
void tally_current_call_start(void);

/* NULL if memory has run out. */
struct tally_call *tally_current_call(void);

/* A few instructions that give the same, or else NULL. They are safe before the runtime starts. */
static inline struct tally_call *tally_current_call_if_cached(void) {
  intptr_t distance = __atomic_load_n(&__tally_call_distance, __ATOMIC_RELAXED);
  return distance ? (struct tally_call *)(tally_os_thread_pointer() + (uintptr_t)distance) : NULL;
}

#endif
