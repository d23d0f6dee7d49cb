#include "os/libc.h"

#include "common/bytes.h"
#include "os/loader.h"
#include "os/thread_pointer.h"

#include <elf.h>
#include <errno.h>

// NOLINTNEXTLINE(readability-identifier-naming)
extern char **__environ, *__progname;

bool tally_os_libc_is_ready(void) {
#if defined(__x86_64__)
  /* A static program has its environment before its threads. The storage from static_start.c lacks
   * the C library's pointer to the thread's variables. */
  return __environ && ((void **)tally_os_thread_pointer())[1];
#else
  return __environ;
#endif
}

int *tally_os_errno(void) { return &errno; }

bool tally_os_is_privileged(void) { return tally_loader_auxiliary(AT_SECURE); }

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
  enum { CLOCK_KIND_BITS = 3 };
  clockid_t clock = 0;
  if (!tally_libc.thread_clock)
    return (uint32_t)tally_os_thread_id();
  tally_libc.thread_clock(tally_libc.thread(), &clock);
  return ~(uint32_t)clock >> CLOCK_KIND_BITS;
}

int tally_os_create_thread_key(void (*function)(void *)) {
  pthread_key_t key;
  if (!tally_libc.create_key || !tally_libc.delete_key || !tally_libc.set_key ||
      tally_libc.create_key(&key, function) != 0)
    return -1;
  if (key < tally_libc.keys_without_malloc)
    return (int)key;
  tally_libc.delete_key(key);
  return -1;
}

void tally_os_watch_thread(int key) { tally_libc.set_key((pthread_key_t)key, ""); }

void tally_os_delete_thread_key(int key) { tally_libc.delete_key((pthread_key_t)key); }

int tally_os_format(char *text, size_t size, const char *format, va_list arguments) {
  int saved = errno, length = tally_libc.format(text, size, format, arguments);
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
        tally_libc.parse_real(text, NULL) == value)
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
  if (!tally_libc.describe_address || !tally_libc.describe_address((void *)address, &place)) {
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
