// Threads, forks, unloading, signals and snapshots at once, chosen by a seed. Each of 12 threads
// does 300 steps of 10 units; a step may also fork a child for 5 or load a library for 7. A
// signal's handler does 1 from a fixed budget.
// RUN: rm -rf %t && mkdir %t && cd %t && %modes cc p %s && %modes cc library.so %s -DLIBRARY -shared -fPIC
// RUN: total=$((12 * (300 * 10 + 3 * 5 + 6 * 7) + 2000))
// RUN: %each --work $total --may-note in-flight p 1
// RUN: %each --work $total --may-note in-flight --env TALLY_EVENTS=events.log p 2
// RUN: %each --work $total --may-note in-flight --only plain --env TALLY_APPEND=1 --env TALLY_FILE=all.tally p 3
//
// Under ThreadSanitizer: with the runtime that users get, and with one whose own accesses are
// checked. There the sanitizer would run handlers inside the runtime's locks, so that one gets no
// signals.
// RUN: if has sanitizers; then
// RUN:   check_races() { %modes cc p %s -fsanitize=thread "$@"; \
// RUN:     %modes cc library.so %s -DLIBRARY -shared -fPIC -fsanitize=thread; \
// RUN:     %each --work $total --may-note in-flight --under 'setarch -R' --env TALLY_EVENTS=events.log \
// RUN:       --env TSAN_OPTIONS=atexit_sleep_ms=0:report_signal_unsafe=0 p 4; }
// RUN:   check_races
// RUN:   TALLY_RUNTIME=%build/test/libtally_tsan.a check_races -DSIGNAL=0
// RUN: fi

#include "work.h"

#ifdef LIBRARY

void run(void) { work_times(7); }

#else

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

#ifndef SIGNAL
#define SIGNAL SIGUSR1
#endif

enum { WAVES = 3, THREADS = 4, STEPS = 300, FORKS = 3, LOADS = 6 };

static atomic_int signal_budget = 2000;
static pthread_t threads[THREADS];
static pthread_barrier_t barrier;
/* Neither the dynamic linker nor the sanitizer can be forked in the middle of its work. */
static pthread_mutex_t linker_lock = PTHREAD_MUTEX_INITIALIZER;
static char library_path[4096];

static void spend_budget(int number) {
  if (atomic_fetch_sub(&signal_budget, 1) > 0)
    work(3);
}

static void fork_child(void) {
  pthread_mutex_lock(&linker_lock);
  pid_t child = fork();
  if (child == 0) {
    work_times(5);
    _exit(0);
  }
  pthread_mutex_unlock(&linker_lock);
  await_child(child);
}

static void use_library(void) {
  sigset_t all, usual;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &usual);
  pthread_mutex_lock(&linker_lock);
  void *library = dlopen(library_path, RTLD_NOW);
  REQUIRE(library);
  ((void (*)(void))dlsym(library, "run"))();
  dlclose(library);
  pthread_mutex_unlock(&linker_lock);
  pthread_sigmask(SIG_SETMASK, &usual, NULL);
}

static void *steps(void *seed) {
  unsigned state = (unsigned)(long)seed;
  int forks = FORKS, loads = LOADS;
  pthread_barrier_wait(&barrier);
  for (int left = STEPS; left > 0; left--) {
    TALLY_SCOPE("step");
    tally_pushf("choice", "%d", rand_r(&state) % 50);
    work_times(10);
    tally_countf(1, "name/%d", rand_r(&state) % 2000);
    if (rand_r(&state) % left < forks)
      forks--, fork_child();
    if (rand_r(&state) % left < loads)
      loads--, use_library();
    if (rand_r(&state) % 150 == 0)
      REQUIRE(tally_dump(rand_r(&state) % 2 ? NULL : "snapshot") == 0);
    pthread_kill(threads[rand_r(&state) % THREADS], SIGNAL);
    tally_pop("choice");
  }
  pthread_barrier_wait(&barrier);
  return NULL;
}

int main(int argc, char **argv) {
  snprintf(library_path, sizeof library_path, "%s/library.so.%s", getenv("HOME_FOLDER"),
           getenv("MODE"));
  sigaction(SIGUSR1, &(struct sigaction){.sa_handler = spend_budget, .sa_flags = SA_RESTART}, NULL);
  pthread_barrier_init(&barrier, NULL, THREADS + 1);
  for (long wave = 0; wave < WAVES; wave++) {
    for (long i = 0; i < THREADS; i++) {
      long seed = atol(argv[1]) * 100 + wave * THREADS + i;
      REQUIRE(pthread_create(&threads[i], NULL, steps, (void *)seed) == 0);
    }
    pthread_barrier_wait(&barrier);
    pthread_barrier_wait(&barrier);
    for (int i = 0; i < THREADS; i++)
      pthread_join(threads[i], NULL);
  }
  while (signal_budget > 0)
    spend_budget(0);
}

#endif
