/* A WebAssembly module with no C library. run.mjs gives it a clock and takes its dump. */
#include <tally/bare.h>

__attribute__((import_name("now"))) double host_milliseconds(void);
__attribute__((import_name("write"))) void host_write(void *context, const char *bytes,
                                                      size_t size);

uint64_t tally_clock_ns(void) { return (uint64_t)(host_milliseconds() * 1e6); }

__attribute__((export_name("dump"))) void dump(void) { tally_dump_to(host_write, NULL); }

static bool is_prime(int number) {
  for (int divisor = 2; divisor * divisor <= number; divisor++)
    if (number % divisor == 0)
      return false;
  return true;
}

__attribute__((export_name("count_primes"))) int count_primes(int limit) {
  int count = 0;
  for (int number = 2; number < limit; number++)
    count += is_prime(number);
  return count;
}
