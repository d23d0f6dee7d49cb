/* Uses all of <tally.h>, as C and as C++. With TALLY_DISABLE it exits with 0. */
#include <tally.h>

int main(int argc, char **argv) {
  const char *name = argv[0];
  int evaluated = 0, amount = argc;
  TALLY_SCOPE(name);
  TALLY_SCOPE("second");
  tally_count(name, evaluated++);
  tally_count_rated(name, amount, TALLY_FIDELITY_CHEAP);
  tally_countf(1, "%d", amount);
  tally_hist(name, amount);
  tally_gauge(name, amount);
  tally_capacity(name, amount);
  tally_pulse(name, amount);
  tally_tick(name);
  tally_begin(name);
  tally_end(name);
  tally_scope_close(tally_scope_open(name));
  tally_push(name, name);
  tally_pushf(name, "%d", amount);
  tally_pop(name);
  tally_event(name, 0.5);
  tally_event_int(name, amount);
  tally_event_uint(name, 1);
  tally_reset();
  tally_dump(name);
  return evaluated + tally_dump(name) + (tally_events_enabled() ? 1 : 0);
}
