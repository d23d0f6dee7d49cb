#include "modules/current_call.h"

#include "common/atomics.h"
#include "core/thread.h"

__attribute__((visibility(TALLY_VISIBILITY_))) intptr_t __tally_call_distance;
static intptr_t *shared_distance; /* 0 while only libraries hold the runtime */

void tally_current_call_attach(struct tally_shared *shared) {
  shared_distance = tally_shared_take(shared, sizeof *shared_distance);
}

void tally_current_call_start(void) {
  intptr_t none = 0;
  TALLY_REPLACE(*shared_distance, none, tally_os_thread_call());
}

struct tally_call *tally_current_call(void) {
  intptr_t distance = TALLY_LOAD(*shared_distance);
  if (distance) {
    TALLY_STORE(__tally_call_distance, distance);
    return tally_current_call_if_cached();
  }
  struct tally_thread *thread = tally_thread();
  return thread ? &thread->call : NULL;
}
