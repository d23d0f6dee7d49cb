/* A compiler may call these for any copy or initialiser. They are local to the runtime, so that it
 * never calls the program's. */
#include "common/bytes.h"

void *memcpy(void *to, const void *from, size_t size) {
  tally_bytes_copy(to, from, size);
  return to;
}

void *memset(void *to, int byte, size_t size) {
  for (volatile char *at = to; size > 0; size--)
    *at++ = (char)byte;
  return to;
}
