/* The loading and unloading of one copy of the runtime. The last copy to leave writes the dump. */
#include "life/life.h"
#include "records/event_filter.h"
#include "records/stack.h"

#include <errno.h>
#include <link.h>
#include <sys/auxv.h>

/* From the linker and the C++ ABI. */
extern TALLY_HIDDEN const ElfW(Ehdr) __ehdr_start;
extern TALLY_HIDDEN const char _end[];
// NOLINTNEXTLINE(readability-identifier-naming)
int __cxa_atexit(void (*function)(void *), void *argument, void *library);

bool tally_constructed;

/* Asking the linker for one symbol brings the whole runtime, wherever the archive stands among the
 * objects: each file with entry points is named here. A library with a runtime of its own may
 * export tally_count and hide the rest, so api.c goes by a name that none exports. */
__attribute__((used)) static void (*const entry_points[])(void) = {
    (void (*)(void))__tally_register,
    (void (*)(void))__tally_apply,
    (void (*)(void))__tally_scope_begin,
    tally_api_anchor,
};

static bool stays_loaded(void) {
  return TALLY_NEVER_UNLOADED ||
         getauxval(AT_PHDR) == (uintptr_t)&__ehdr_start + __ehdr_start.e_phoff;
}

bool tally_copy_keeps_loaded(const void *address) {
  return (uintptr_t)address - (uintptr_t)&__ehdr_start <
             (uintptr_t)_end - (uintptr_t)&__ehdr_start &&
         stays_loaded();
}

static void leave(void *unused) {
  (void)unused;
  tally_lock(TALLY_LOCK_OUTPUT);
  bool last = --tally_process->copies == 0;
  tally_unlock(TALLY_LOCK_OUTPUT);
  if (last)
    tally_process_end();
}

static void construct(void) {
  int saved = errno;
  tally_constructed = true;
  tally_departure_prepare();
  if (tally_ready())
    tally_event_filter_prepare();
  errno = saved;
}

static void destruct(void) {
  if (!tally_started)
    return;
  /* A handler that is registered now runs after the destructors of every library. */
  if (stays_loaded() && __cxa_atexit(leave, NULL, NULL) == 0)
    return;
  tally_stack_stop_watching_threads();
  leave(NULL);
}

/* Priority 0, which the attributes refuse: the first constructor and the last destructor. */
__attribute__((used, section(".init_array.00000"))) static void (*constructor)(void) = construct;
__attribute__((used, section(".fini_array.00000"))) static void (*destructor)(void) = destruct;
