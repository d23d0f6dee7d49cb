#include "common/bytes.h"
#include "os/loader.h"
#include "os/os.h"
#include "os/thread_pointer.h"

#include <dlfcn.h>
#include <elf.h>
#include <errno.h>
#include <pthread.h>

/* Names that begin with two underscores are the C library's alone. */
// NOLINTBEGIN(readability-identifier-naming)
extern char **__environ, *__progname;
int __pthread_key_create(pthread_key_t *key, void (*destructor)(void *));
int __vsnprintf_chk(char *text, size_t size, int flag, size_t room, const char *format, va_list);
double __strtod_internal(const char *text, char **end, int group);
// NOLINTEND(readability-identifier-naming)

/* Each starts as the linker bound it, which is all that a static program has. */
#define LIBC_FUNCTIONS(FUNCTION)                                                                   \
  FUNCTION(__pthread_key_create)                                                                   \
  FUNCTION(pthread_key_delete)                                                                     \
  FUNCTION(pthread_setspecific)                                                                    \
  FUNCTION(__vsnprintf_chk)                                                                        \
  FUNCTION(__strtod_internal)

#define DEFINE_POINTER(name) static __typeof__(name) *libc_##name = name;
LIBC_FUNCTIONS(DEFINE_POINTER)

/* These are of no use to a static program, and NULL there. */
static __typeof__(dladdr) *libc_dladdr;
static __typeof__(pthread_self) *libc_pthread_self;
static __typeof__(pthread_getcpuclockid) *libc_pthread_getcpuclockid;

bool tally_os_libc_is_ready(void) {
#if defined(__x86_64__)
  /* A static program has its environment before its threads. The storage from static_start.c lacks
   * the C library's pointer to the thread. */
  return __environ && ((void **)tally_os_thread_pointer())[2];
#else
  return __environ;
#endif
}

void tally_os_find_libc(void) {
  tally_function *found;
#define FIND(name)                                                                                 \
  if ((found = tally_loader_in_libc(#name)))                                                       \
    libc_##name = (__typeof__(name) *)found;
  LIBC_FUNCTIONS(FIND)
  FIND(dladdr)
  FIND(pthread_self)
  FIND(pthread_getcpuclockid)
}

int *tally_os_errno(void) { return &errno; }

bool tally_os_is_privileged(void) { return __getauxval(AT_SECURE); }

const char *tally_os_variable(const char *name) {
  for (char **entry = tally_os_is_privileged() ? NULL : __environ; entry && *entry; entry++) {
    const char *rest = tally_bytes_after(*entry, name);
    if (rest && *rest == '=')
      return rest + 1;
  }
  return NULL;
}

const char *tally_os_program_name(void) { return __progname; }

/* A thread's clock is named after its ID, which the C library has at hand. */
uint32_t tally_os_thread_tag(void) {
  clockid_t clock = 0;
  if (!libc_pthread_getcpuclockid)
    return (uint32_t)tally_os_thread_id();
  libc_pthread_getcpuclockid(libc_pthread_self(), &clock);
  return (uint32_t)clock;
}

int tally_os_create_thread_key(void (*function)(void *)) {
  /* glibc keeps the values of this many keys in the thread itself. */
  enum { KEYS_WITHOUT_MALLOC = 32 };
  pthread_key_t key;
  if (libc___pthread_key_create(&key, function) != 0)
    return -1;
  if (key < KEYS_WITHOUT_MALLOC)
    return (int)key;
  libc_pthread_key_delete(key);
  return -1;
}

void tally_os_watch_thread(int key) { libc_pthread_setspecific((pthread_key_t)key, ""); }

void tally_os_delete_thread_key(int key) { libc_pthread_key_delete((pthread_key_t)key); }

int tally_os_format(char *text, size_t size, const char *format, va_list arguments) {
  int saved = errno, length = libc___vsnprintf_chk(text, size, 0, size, format, arguments);
  errno = saved;
  return length;
}

static __attribute__((format(printf, 3, 4))) int print(char *text, size_t size, const char *format,
                                                       ...) {
  va_list arguments;
  va_start(arguments, format);
  int length = tally_os_format(text, size, format, arguments);
  va_end(arguments);
  return length;
}

void tally_os_write_decimal(struct tally_out *out, double value) {
  enum { SAFE_DIGITS = 15, ALL_DIGITS = 17 };
  char text[48];
  int saved = errno;
  for (int digits = SAFE_DIGITS; digits <= ALL_DIGITS; digits++)
    if (print(text, sizeof text, "%.*g", digits, value) < 0 ||
        libc___strtod_internal(text, NULL, 0) == value)
      break;
  errno = saved;
  for (const char *at = text; *at; at++) {
    bool plain =
        (*at >= '0' && *at <= '9') || (*at >= 'a' && *at <= 'z') || *at == '-' || *at == '+';
    if (plain || (at[-1] >= '0' && at[-1] <= '9'))
      tally_out_char(out, plain ? *at : '.');
  }
}

void tally_os_write_symbol(struct tally_out *out, uintptr_t address) {
  Dl_info place;
  if (!libc_dladdr || !libc_dladdr((void *)address, &place)) {
    tally_out_hex(out, "0x", address);
  } else if (place.dli_sname && (uintptr_t)place.dli_saddr == address) {
    tally_out_text(out, place.dli_sname);
  } else {
    const char *file = place.dli_fname;
    for (const char *rest; (rest = tally_bytes_find(file, "/"));)
      file = rest;
    tally_out_text(out, file);
    tally_out_hex(out, "+0x", address - (uintptr_t)place.dli_fbase);
  }
}
