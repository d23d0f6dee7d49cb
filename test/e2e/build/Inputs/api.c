#include <tally.h>

int main(void) {
  for (int i = 0; i < 7; i++)
    tally_count("api/calls", 3);
  return 0;
}
