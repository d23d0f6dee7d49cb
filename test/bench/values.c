/* Calls one small function, whose rule reads a value, in a loop.
 *
 *   ./a.out FUNCTION CALLS
 *
 * Prints the processor time of the loop in nanoseconds. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

struct request {
  long length;
  char path[32];
};

#define SUBJECT(name)                                                                              \
  __attribute__((noinline)) static void name(struct request *request, long length) {               \
    __asm__ volatile("" : : "r"(request), "r"(length));                                            \
  }
SUBJECT(bare)
SUBJECT(argument)
SUBJECT(field)
SUBJECT(text_key)
SUBJECT(text_test)

static const struct {
  const char *name;
  void (*function)(struct request *, long);
} functions[] = {{"bare", bare},
                 {"argument", argument},
                 {"field", field},
                 {"text_key", text_key},
                 {"text_test", text_test}};

int main(int argc, char **argv) {
  enum { REQUESTS = 32 };
  static struct request requests[REQUESTS];
  void (*chosen)(struct request *, long) = NULL;
  for (size_t i = 0; argc == 3 && i < sizeof functions / sizeof *functions; i++)
    if (strcmp(functions[i].name, argv[1]) == 0)
      chosen = functions[i].function;
  if (!chosen)
    return 2;
  for (int i = 0; i < REQUESTS; i++) {
    requests[i].length = i;
    snprintf(requests[i].path, sizeof requests[i].path, "/static/images/%d.png", i);
  }
  long calls = strtol(argv[2], NULL, 10);
  clock_t start = clock();
  for (long call = 0; call < calls; call++)
    chosen(&requests[call % REQUESTS], call % REQUESTS);
  printf("%.0f\n", (double)(clock() - start) * 1e9 / CLOCKS_PER_SEC);
  return 0;
}
