/* ThreadSanitizer takes a reused address for a race. So it is shown each new mapping, and none is
 * given back for the dynamic linker to reuse unseen. */
#include "os/system_call.h"

#include <sys/mman.h>

long tally_bare_system_call(long number, long a, long b, long c, long d, long e, long f);

long tally_system_call(long number, long a, long b, long c, long d, long e, long f) {
  if (number == SYS_mmap)
    return (long)mmap((void *)a, (size_t)b, (int)c, (int)d, (int)e, f);
  if (number == SYS_munmap)
    return madvise((void *)a, (size_t)b, MADV_DONTNEED);
  /* Nor can it see that the kernel's word on an ended thread orders that thread's last writes. */
  if (number == SYS_tgkill)
    return 0;
  return tally_bare_system_call(number, a, b, c, d, e, f);
}
