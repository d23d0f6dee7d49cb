/* Leaves records of all five kinds that depend on its argument, one with an awkward name. */
#include <stdlib.h>
#include <tally.h>

int main(int argc, char **argv) {
  long number = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
  TALLY_SCOPE("main");
  tally_count("sum", number);
  tally_countf(1, "tab\t line\n byte\xff/%ld", number % 7);
  tally_hist("numbers", number);
  tally_gauge("queue/depth", number % 5);
  tally_tick("queue");
  tally_pushf("parity", "%ld", number % 2);
  tally_event_int("seen", number);
  tally_pop("parity");
  return 0;
}
