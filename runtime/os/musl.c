/* The runtime's use of musl, which exports few reserved names and never unloads a library. */
#include "os/libc.h"

#ifndef __GLIBC__

#include "os/loader.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* By this, `tally cc` tells this build from one for glibc. */
__attribute__((visibility("default"))) const char __tally_for_musl = 0;

/* A key's destructor stays loaded, and deleting it would make a system call on the way out. */
static int keep_key(pthread_key_t key) {
  (void)key;
  return 0;
}

struct tally_libc tally_libc = {
    .format = vsnprintf,
    .parse_real = strtod,
    .fork = fork,
    .create_key = pthread_key_create,
    .delete_key = keep_key,
    .set_key = pthread_setspecific,
    .keys_without_malloc = PTHREAD_KEYS_MAX,
};

static __typeof__(pthread_atfork) *at_fork = pthread_atfork;
static __typeof__(at_quick_exit) *at_quick = at_quick_exit;

void tally_os_find_libc(void) {
  TALLY_REBIND(at_fork, tally_loader_in_libc("pthread_atfork"));
  TALLY_REBIND(at_quick, tally_loader_in_libc("at_quick_exit"));
  TALLY_REBIND(tally_libc.format, tally_loader_in_libc("vsnprintf"));
  TALLY_REBIND(tally_libc.parse_real, tally_loader_in_libc("strtod"));
  TALLY_REBIND(tally_libc.create_key, tally_loader_in_libc("pthread_key_create"));
  TALLY_REBIND(tally_libc.set_key, tally_loader_in_libc("pthread_setspecific"));
  TALLY_REBIND(tally_libc.thread, tally_loader_in_libc("pthread_self"));
  TALLY_REBIND(tally_libc.thread_clock, tally_loader_in_libc("pthread_getcpuclockid"));
  TALLY_REBIND(tally_libc.describe_address, tally_loader_in_libc("dladdr"));
}

/* musl runs the handlers of exit first, then the program's destructors, and then its libraries'.
 * All that it does after those is to close the streams, and it moves one that has unread input back
 * over that. So the runtime opens such a stream, whose seek nothing else calls, not even fflush. */
static FILE *last_stream;
static void (*last_function)(void *);

static int seek_last_stream(void *cookie, off_t *offset, int whence) {
  (void)offset, (void)whence;
  if (last_function)
    last_function(cookie);
  return 0;
}

/* A static program has no later destructor to wait for. One with its own malloc must do without, or
 * would count a call that it never made. */
static void open_last_stream(void) {
  __typeof__(fopencookie) *open_stream = NULL;
  __typeof__(ungetc) *put_back = NULL;
  TALLY_REBIND(open_stream, tally_loader_in_libc("fopencookie"));
  TALLY_REBIND(put_back, tally_loader_in_libc("ungetc"));
  if (open_stream && put_back && tally_os_stays_loaded() && !tally_loader_is_replaced("malloc") &&
      (last_stream = open_stream(NULL, "r", (cookie_io_functions_t){.seek = seek_last_stream})))
    put_back(0, last_stream);
}

bool tally_os_after_destructors(void (*function)(void *)) {
  last_function = last_stream ? function : NULL;
  return last_function;
}

void tally_libc_add_hooks(const struct tally_os_hooks *hooks, void (*in_parent)(void),
                          bool is_first) {
  at_fork(hooks->before_fork, in_parent, hooks->in_child);
  /* There is room for only 32 of these, and the first copy stays. */
  if (is_first)
    at_quick(hooks->end);
  open_last_stream();
}

void tally_os_remove_hooks(void) {}

#endif
