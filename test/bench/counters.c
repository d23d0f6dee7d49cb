/* Makes COUNT counters with names chosen at run time, and adds 1 to each: ./a.out COUNT */
#include <stdlib.h>

#include <tally.h>

int main(int argc, char **argv) {
  long count = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
  for (long i = 0; i < count; i++)
    tally_countf(1, "group%ld/counter%ld", i % 1000, i);
  return 0;
}
