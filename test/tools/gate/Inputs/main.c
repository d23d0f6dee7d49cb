#include <stdlib.h>

int parse(int size);
int store(int size);

int main(void) {
  int sum = 0;
  for (int size = 1; size <= 100; size++) {
#ifndef NO_MALLOC
    free(malloc(size));
#endif
    sum += parse(size);
#ifndef NO_STORE
    sum += store(size);
#endif
  }
  return sum == 0;
}
