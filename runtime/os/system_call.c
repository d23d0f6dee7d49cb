#include "os/system_call.h"

#include <errno.h>

static long trap(long number, long a, long b, long c, long d, long e, long f) {
#if defined(__x86_64__)
  register long r10 __asm__("r10") = d, r8 __asm__("r8") = e, r9 __asm__("r9") = f;
  __asm__ volatile("syscall"
                   : "+a"(number)
                   : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                   : "rcx", "r11", "memory");
  return number;
#elif defined(__aarch64__)
  register long x8 __asm__("x8") = number, x0 __asm__("x0") = a, x1 __asm__("x1") = b;
  register long x2 __asm__("x2") = c, x3 __asm__("x3") = d, x4 __asm__("x4") = e;
  register long x5 __asm__("x5") = f;
  __asm__ volatile("svc 0"
                   : "+r"(x0)
                   : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5)
                   : "memory");
  return x0;
#elif defined(__riscv)
  register long a7 __asm__("a7") = number, a0 __asm__("a0") = a, a1 __asm__("a1") = b;
  register long a2 __asm__("a2") = c, a3 __asm__("a3") = d, a4 __asm__("a4") = e;
  register long a5 __asm__("a5") = f;
  __asm__ volatile("ecall"
                   : "+r"(a0)
                   : "r"(a7), "r"(a1), "r"(a2), "r"(a3), "r"(a4), "r"(a5)
                   : "memory");
  return a0;
#elif defined(__arm__)
  /* The number goes in r7, which Thumb code may be using as its frame pointer. */
  register long r0 __asm__("r0") = a, r1 __asm__("r1") = b, r2 __asm__("r2") = c;
  register long r3 __asm__("r3") = d, r4 __asm__("r4") = e, r5 __asm__("r5") = f;
  register long r6 __asm__("r6") = number;
  __asm__ volatile("mov ip, r7\n\tmov r7, r6\n\tsvc 0\n\tmov r7, ip"
                   : "+r"(r0)
                   : "r"(r6), "r"(r1), "r"(r2), "r"(r3), "r"(r4), "r"(r5)
                   : "ip", "memory");
  return r0;
#else
  /* Other processors rely on the program not to replace the C library's function. */
  extern long syscall(long, ...);
  int saved = errno;
  long result = syscall(number, a, b, c, d, e, f);
  result = result == -1 ? -errno : result;
  errno = saved;
  return result;
#endif
}

long tally_system_call(long number, long a, long b, long c, long d, long e, long f) {
  long result;
  do
    result = trap(number, a, b, c, d, e, f);
  while (result == -EINTR && number != SYS_close);
  return result;
}
