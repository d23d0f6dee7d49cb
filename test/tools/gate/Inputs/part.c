/* Compiled once for each PART, under that name. */
#include <stdlib.h>

int PART(int size) {
#ifndef NO_MALLOC
  free(malloc(size));
#endif
  return size;
}
