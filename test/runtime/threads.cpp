// REQUIRES: c++
// RUN: rm -rf %t && mkdir %t && cd %t && %modes c++ p %s
// RUN: %each --work 80000 p together
// RUN: %each --work 28 p destructors
// RUN: %each --work 40 p unfinished
// RUN: %each --work 10 p cancelled
// RUN: if has kernel; then %each --work 10000 --only live p many; fi

#include "work.h"

#include <fstream>
#include <pthread.h>
#include <semaphore.h>
#include <thread>
#include <vector>

struct Farewell {
  ~Farewell() { work(3); }
};

static pthread_key_t key;
static sem_t done;

// Asks to be called again, up to the last round that the C library makes.
static void key_destructor(void *rounds) {
  work(3);
  if (rounds != (void *)1)
    pthread_setspecific(key, (char *)rounds - 1);
}

static void use_thread_locals() {
  thread_local Farewell farewell;
  pthread_setspecific(key, (void *)4);
  work_times(2);
}

static void *work_and_wait(void *) {
  work_times(10);
  sem_post(&done);
  for (;;)
    pause();
}

static pthread_t start_waiting_thread() {
  pthread_t thread;
  REQUIRE(pthread_create(&thread, nullptr, work_and_wait, nullptr) == 0 && sem_wait(&done) == 0);
  return thread;
}

static void run_together(int count, void (*body)()) {
  std::vector<std::thread> threads;
  while (count-- > 0)
    threads.emplace_back(body);
  for (std::thread &thread : threads)
    thread.join();
}

static long resident_pages() {
  long mapped, resident;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  return resident;
}

int main(int, char **argv) {
  sem_init(&done, 0, 0);
  pthread_key_create(&key, key_destructor);
  CASE("together") run_together(4, [] { work_times(20000); });
  CASE("destructors") run_together(4, use_thread_locals);
  CASE("unfinished") for (int i = 0; i < 4; i++) start_waiting_thread();
  CASE("cancelled") {
    pthread_t thread = start_waiting_thread();
    REQUIRE(pthread_cancel(thread) == 0 && pthread_join(thread, nullptr) == 0);
  }
  CASE("many") {
    long early = 0;
    for (int round = 0; round < 2500; round++) {
      run_together(4, [] { work(3); });
      if (round == 250)
        early = resident_pages();
    }
    // State for each thread would take several pages, and so over 20,000 here.
    REQUIRE(resident_pages() - early < 1000);
  }
}
