/* Calls `outer` 10 times, and so `inner` 0 + 1 + ... + 9 = 45 times. */
#include <stdio.h>

int outer(int times);

int main(void) {
  int total = 0;
  for (int i = 0; i < 10; i++)
    total += outer(i);
  printf("total %d\n", total);
  return 0;
}
