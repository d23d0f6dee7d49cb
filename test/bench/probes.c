/* Calls one small function, which holds one probe or its peer, in a loop.
 *
 *   ./a.out FUNCTION CALLS THREADS
 *
 * Each thread prints the sum of the values that it passed, and the wall and processor time of its
 * loop in nanoseconds. */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <tally.h>

#define NOT_INLINED __attribute__((noinline))
#define KEEP(value) __asm__ volatile("" : : "r"(value))

enum { MAX_THREADS = 2 };

static int64_t read_clock(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

/* The cheapest clock there is, and the one that timers use where they can. */
static uint64_t read_counter(void) {
#if defined(__x86_64__)
  return __builtin_ia32_rdtsc();
#elif defined(__aarch64__)
  return __builtin_arm_rsr64("cntvct_el0");
#else
  return (uint64_t)read_clock(CLOCK_MONOTONIC);
#endif
}

NOT_INLINED static void bare(int64_t value) { KEEP(value); }

NOT_INLINED static void counted(int64_t value) {
  KEEP(value);
  tally_count("counted", 1);
}

NOT_INLINED static void sampled(int64_t value) {
  KEEP(value);
  tally_hist("sampled", value);
}

NOT_INLINED static void keyed(int64_t value) { KEEP(value); }

NOT_INLINED static void timed(int64_t value) { KEEP(value); }

NOT_INLINED static void latency(int64_t value) { KEEP(value); }

NOT_INLINED static void two_counter_reads(int64_t value) {
  uint64_t start = read_counter();
  KEEP(value);
  KEEP(read_counter() - start);
}

NOT_INLINED static void two_clock_reads(int64_t value) {
  int64_t start = read_clock(CLOCK_MONOTONIC);
  KEEP(value);
  KEEP(read_clock(CLOCK_MONOTONIC) - start);
}

static const struct {
  const char *name;
  void (*function)(int64_t);
  uint32_t mask; /* the bits that its values may have */
} functions[] = {{"bare", bare, ~0U},
                 {"counted", counted, ~0U},
                 {"keyed_small", keyed, 0x1f},
                 {"keyed_scattered", keyed, 0x1550},
                 {"sampled", sampled, ~0U},
                 {"timed", timed, ~0U},
                 {"latency", latency, ~0U},
                 {"two_counter_reads", two_counter_reads, ~0U},
                 {"two_clock_reads", two_clock_reads, ~0U}};

static void (*chosen)(int64_t);
static uint32_t mask;
static long calls;

static void *run(void *unused) {
  int64_t wall = read_clock(CLOCK_MONOTONIC), cpu = read_clock(CLOCK_THREAD_CPUTIME_ID), sum = 0;
  for (long call = 0; call < calls; call++) {
    /* Scattered over 32 powers of two. */
    uint32_t hash = (uint32_t)call * 2654435761U;
    int64_t value = hash >> (hash >> 11 & 31) & mask;
    chosen(value);
    sum += value;
  }
  wall = read_clock(CLOCK_MONOTONIC) - wall;
  cpu = read_clock(CLOCK_THREAD_CPUTIME_ID) - cpu;
  printf("%lld %lld %lld\n", (long long)sum, (long long)wall, (long long)cpu);
  return unused;
}

int main(int argc, char **argv) {
  pthread_t threads[MAX_THREADS];
  if (argc != 4)
    return 2;
  for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
    if (strcmp(functions[i].name, argv[1]) == 0) {
      chosen = functions[i].function;
      mask = functions[i].mask;
    }
  calls = strtol(argv[2], NULL, 10);
  long count = strtol(argv[3], NULL, 10);
  if (!chosen || count < 1 || count > MAX_THREADS)
    return 2;
  for (long i = 0; i < count; i++)
    if (pthread_create(&threads[i], NULL, run, NULL))
      return 1;
  for (long i = 0; i < count; i++)
    pthread_join(threads[i], NULL);
  return 0;
}
