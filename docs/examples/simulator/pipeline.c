/* A small out-of-order pipeline that reports issues per cycle and the usage of its queues.
 *
 *   tally cc -O2 pipeline.c -o pipeline
 *   tally run -- ./pipeline 1000 aLamaa
 *
 * The arguments are how often to run a loop, and its body: `a` adds, `m` multiplies and `l` loads.
 * A capital letter needs the result of the instruction before it. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tally.h>

enum { DISPATCH_WIDTH = 4, WINDOW = 32 };

struct unit {
  char letter;
  const char *name, *queue;
  int capacity, ports, latency;
  int waiting, ports_used;
};

static struct unit units[] = {
    {'a', "add", "cycle/queue/add", 8, 2, 1, 0, 0},
    {'m', "multiply", "cycle/queue/multiply", 4, 1, 3, 0, 0},
    {'l', "load", "cycle/queue/load", 6, 1, 4, 0, 0},
};

enum { UNIT_COUNT = sizeof units / sizeof *units };

struct instruction {
  struct unit *unit;
  bool dependent;
  long ready; /* the cycle of its result; 0 until it issues */
};

static struct instruction window[WINDOW];
static long dispatched, retired, cycle;

static struct unit *unit_for(char letter) {
  for (int i = 0; i < UNIT_COUNT; i++)
    if (units[i].letter == tolower((unsigned char)letter))
      return &units[i];
  fprintf(stderr, "pipeline: no instruction is called '%c'\n", letter);
  exit(2);
}

static bool is_done(long number) {
  long ready = window[number % WINDOW].ready;
  return number < retired || (ready != 0 && ready <= cycle);
}

static void retire(void) {
  for (; retired < dispatched && is_done(retired); retired++) {
    tally_pulse("cycle/retired", 1);
    tally_gauge("cycle/window", -1);
  }
}

static void issue(void) {
  for (int i = 0; i < UNIT_COUNT; i++)
    units[i].ports_used = 0;
  for (long number = retired; number < dispatched; number++) {
    struct instruction *next = &window[number % WINDOW];
    struct unit *unit = next->unit;
    if (next->ready != 0 || unit->ports_used == unit->ports ||
        (next->dependent && !is_done(number - 1)))
      continue;
    next->ready = cycle + unit->latency;
    unit->ports_used++;
    unit->waiting--;
    tally_pulse("cycle/issued", 1);
    tally_gauge(unit->queue, -1);
  }
}

static void dispatch(const char *body, long total) {
  for (int slot = 0; slot < DISPATCH_WIDTH && dispatched < total; slot++) {
    char letter = body[dispatched % (long)strlen(body)];
    struct unit *unit = unit_for(letter);
    if (dispatched - retired == WINDOW || unit->waiting == unit->capacity) {
      tally_countf(1, "stall/%s", unit->waiting == unit->capacity ? unit->name : "window");
      return;
    }
    bool dependent = dispatched > 0 && isupper((unsigned char)letter);
    window[dispatched++ % WINDOW] = (struct instruction){unit, dependent, 0};
    unit->waiting++;
    tally_gauge(unit->queue, 1);
    tally_gauge("cycle/window", 1);
  }
}

int main(int argc, char **argv) {
  if (argc != 3) {
    fputs("usage: pipeline ITERATIONS BODY\n", stderr);
    return 2;
  }
  long total = strtol(argv[1], NULL, 10) * (long)strlen(argv[2]);
  tally_capacity("cycle/window", WINDOW);
  for (int i = 0; i < UNIT_COUNT; i++)
    tally_capacity(units[i].queue, units[i].capacity);
  while (retired < total) {
    cycle++;
    retire();
    issue();
    dispatch(argv[2], total);
    tally_tick("cycle");
  }
  printf("%ld instructions in %ld cycles\n", total, cycle);
  return 0;
}
