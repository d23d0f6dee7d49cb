/* What depends on the kind of file that this copy of the runtime is linked into. */
#include "os/os.h"
#include "os/thread_pointer.h"
#include "tally_abi_callers.h"

bool tally_os_stays_loaded(void) {
  return TALLY_SHARED_LIBRARY || tally_os_is_in_program((const void *)tally_os_stays_loaded);
}

/* Out of line, because merely taking the address is what a library must not do. */
static __attribute__((noinline)) uintptr_t slot_address(void) {
  static _Thread_local void *slot;
  return (uintptr_t)&slot;
}

intptr_t tally_os_thread_slot(void) {
  return tally_os_stays_loaded() ? (intptr_t)(slot_address() - tally_os_thread_pointer()) : 0;
}

__attribute__((visibility(TALLY_VISIBILITY_))) _Thread_local struct tally_call __tally_call;

static __attribute__((noinline)) uintptr_t call_address(void) { return (uintptr_t)&__tally_call; }

intptr_t tally_os_thread_call(void) {
  return tally_os_stays_loaded() ? (intptr_t)(call_address() - tally_os_thread_pointer()) : 0;
}
