/* What glibc and musl do differently, for the files of this folder. glibc.c and musl.c each define
 * all of it, and are empty under the other library. */
#ifndef TALLY_OS_LIBC_H
#define TALLY_OS_LIBC_H

#include "os/os.h"

#include <dlfcn.h>
#include <pthread.h>

/* Each starts as the linker bound it, which is all that a static program has. Once the runtime has
 * started it is the library's own, never a replacement. */
struct tally_libc {
  int (*format)(char *text, size_t size, const char *format, va_list arguments);
  double (*parse_real)(const char *text, char **end);
  pid_t (*fork)(void);

  /* Before glibc 2.34, these are NULL in a program without libpthread. */
  int (*create_key)(pthread_key_t *key, void (*destructor)(void *));
  int (*delete_key)(pthread_key_t key);
  int (*set_key)(pthread_key_t key, const void *value);
  pthread_key_t keys_without_malloc; /* how many have their values in the thread itself */

  /* These may be NULL: they are of no use to a static program. */
  pthread_t (*thread)(void);
  int (*thread_clock)(pthread_t thread, clockid_t *clock);
  int (*describe_address)(const void *address, Dl_info *place);
};

extern struct tally_libc tally_libc;

/* Replaces a pointer with what a function of loader.h has found, if it found anything. */
#define TALLY_REBIND(pointer, search)                                                              \
  do {                                                                                             \
    tally_function *found = (search);                                                              \
    if (found)                                                                                     \
      (pointer) = (__typeof__(pointer))found;                                                      \
  } while (0)

/* Registers the hooks of fork and quick_exit, as tally_os_add_hooks says. */
void tally_libc_add_hooks(const struct tally_os_hooks *hooks, void (*in_parent)(void),
                          bool is_first);

#endif
