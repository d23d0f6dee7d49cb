// A busy `by VALUE` stays exact: 1,500 keys, more than its cache holds, among them 0, 1 and
// negative ones. Each of 3 threads, and then a forked child, takes each key 20 times.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: RULES='n = count take by arg0; s = sum arg1 at take by arg0' %modes cc p %s
// RUN: values() { tally merge out*.tally -o - | grep -P "^count\t$1:by-arg0/" | cut -f3 | sort | uniq -c | xargs; }
// RUN: for mode in atomic sharded; do for live in 0 1; do \
// RUN:   rm -f out*.tally; TALLY_LIVE=$live TALLY_FILE=out.tally ./p.$mode; \
// RUN:   test "$(values n), $(values s)" = '1500 80, 1500 -240'; \
// RUN:   test "$(tally get n:by-arg0/0 out.tally) $(tally get n:by-arg0/-7 out.tally)" = '60 60'; \
// RUN: done; done

#include "work.h"

#include <pthread.h>

__attribute__((noinline)) void take(long key, long amount) { __asm__ volatile("" ::"r"(key)); }

static void *take_all(void *unused) {
  for (int round = 0; round < 20; round++)
    for (long key = 749; key >= -750; key--)
      take(key > 100 ? key * key * 7919 : key, -3);
  return unused;
}

int main(void) {
  take_all(NULL);
  tally_reset();
  pthread_t threads[2];
  for (int i = 0; i < 2; i++)
    REQUIRE(pthread_create(&threads[i], NULL, take_all, NULL) == 0);
  take_all(NULL);
  for (int i = 0; i < 2; i++)
    pthread_join(threads[i], NULL);
  pid_t child = fork();
  if (child == 0)
    return take_all(NULL) != NULL;
  await_child(child);
}
