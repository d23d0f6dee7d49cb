/* The runtime's use of glibc. It asks the linker for nothing that 2.17 lacks, so one build serves
 * every version from there on. */
#include "os/libc.h"

#ifdef __GLIBC__

#include "os/loader.h"

/* Names that begin with two underscores are the C library's alone. */
// NOLINTBEGIN(readability-identifier-naming)
int __vsnprintf_chk(char *text, size_t size, int flag, size_t room, const char *format, va_list);
double __strtod_internal(const char *text, char **end, int group);
pid_t __fork(void);
int __pthread_key_create(pthread_key_t *key, void (*destructor)(void *));
/* The public forms of these need the __dso_handle of the start files, which a link may leave out.
 */
int __register_atfork(void (*prepare)(void), void (*parent)(void), void (*child)(void),
                      void *owner);
int __cxa_at_quick_exit(void (*function)(void), void *owner);
int __cxa_atexit(void (*function)(void *), void *argument, void *owner);
void __cxa_finalize(void *owner);
// NOLINTEND(readability-identifier-naming)

/* Before 2.34 these are in libpthread. A static program has them if it can start a thread. */
#pragma weak __pthread_key_create
#pragma weak pthread_key_delete
#pragma weak pthread_setspecific

static __typeof__(__vsnprintf_chk) *checked_format = __vsnprintf_chk;
static __typeof__(__strtod_internal) *parse_grouped = __strtod_internal;
static int (*find_address)(const void *address, Dl_info *place, void *file, void *symbol);

static int format(char *text, size_t size, const char *pattern, va_list arguments) {
  return checked_format(text, size, 0, size, pattern, arguments);
}

static double parse_real(const char *text, char **end) { return parse_grouped(text, end, 0); }

/* Before 2.34, dladdr is in libdl, which a program may lack, and does only this. */
static int describe_address(const void *address, Dl_info *place) {
  return find_address && find_address(address, place, NULL, NULL);
}

struct tally_libc tally_libc = {
    .format = format,
    .parse_real = parse_real,
    .fork = __fork,
    .create_key = __pthread_key_create,
    .delete_key = pthread_key_delete,
    .set_key = pthread_setspecific,
    .keys_without_malloc = 32,
    .describe_address = describe_address,
};

static tally_function *in_threads(const char *name) {
  tally_function *found = tally_loader_in_libc(name);
  return found ? found : tally_loader_in_library("libpthread.so.0", name);
}

void tally_os_find_libc(void) {
  TALLY_REBIND(checked_format, tally_loader_in_libc("__vsnprintf_chk"));
  TALLY_REBIND(parse_grouped, tally_loader_in_libc("__strtod_internal"));
  TALLY_REBIND(find_address, tally_loader_in_libc("_dl_addr"));
  TALLY_REBIND(tally_libc.describe_address, tally_loader_in_libc("dladdr"));
  TALLY_REBIND(tally_libc.create_key, in_threads("pthread_key_create"));
  TALLY_REBIND(tally_libc.delete_key, in_threads("pthread_key_delete"));
  TALLY_REBIND(tally_libc.set_key, in_threads("pthread_setspecific"));
  TALLY_REBIND(tally_libc.thread, in_threads("pthread_self"));
  TALLY_REBIND(tally_libc.thread_clock, in_threads("pthread_getcpuclockid"));
}

/* Handlers belong to this address, so that they can be removed together. */
static char owner;

void tally_libc_add_hooks(const struct tally_os_hooks *hooks, void (*in_parent)(void),
                          bool is_first) {
  (void)is_first; /* the first copy may be unloaded */
  __register_atfork(hooks->before_fork, in_parent, hooks->in_child, &owner);
  __cxa_at_quick_exit(hooks->end, &owner);
}

void tally_os_remove_hooks(void) { __cxa_finalize(&owner); }

/* The destructors are run by a handler of exit, which then runs any that have been added. */
bool tally_os_after_destructors(void (*function)(void *)) {
  return __cxa_atexit(function, NULL, NULL) == 0;
}

#endif
