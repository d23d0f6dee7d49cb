/* Says that it has started, and then calls `step` until it is killed. */
#include <stdio.h>
#include <unistd.h>

static void step(void) { usleep(1000); }

int main(void) {
  puts("ready");
  fflush(stdout);
  for (;;)
    step();
}
