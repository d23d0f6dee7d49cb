// Counters that are named at run time, in numbers that outgrow the index and share cache lines.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: echo 'void early(void) {}' | tally cc -c -xc - -o early.o --rules='count early'
// RUN: %with_api %s early.o %libs -o p -pthread -ldl
// RUN: echo 'void late(void) {}' | tally cc -shared -fPIC -xc - -o late.so --rules='count late'
//
// Each name has one line, at its first mention, whoever else feeds it. So it is in a live file.
// RUN: env TALLY_FILE=ended.tally ./p
// RUN: not --crash env TALLY_FILE=killed.tally TALLY_LIVE=1 ./p kill
// RUN: grep -vP '^count\tn\d' ended.tally | FileCheck %s --implicit-check-not='{{^count}}'
// CHECK:      count entry/early 21
// CHECK-NEXT: count first 1{{$}}
// CHECK:      count entry/late 301 at=
// CHECK-NEXT: hist first 1 sum=7
// CHECK-NEXT: hist second 1 sum=8
// CHECK-NEXT: count second 2{{$}}
// CHECK-NEXT: count huge 9223372036854775807 overflow=1
// RUN: seq 0 39999 | awk '{ print "count\tn" $1 "\t" 2 * $1 }' > expected.txt
// RUN: grep -P '^count\tn\d' ended.tally | cmp - expected.txt
// RUN: diff <(tally merge ended.tally -o - | grep -P '^(count|hist)') \
// RUN:      <(tally merge killed.tally -o - | grep -P '^(count|hist)')

#include <tally.h>

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>

enum { NAMES = 40000 };

void early(void);

static void *count_all(void *unused) {
  for (int i = 0; i < NAMES; i++)
    tally_countf(i, "n%d", i);
  return unused;
}

int main(int argc, char **argv) {
  tally_count("first", 50);
  tally_reset();
  tally_count("first", 1);
  tally_count("entry/early", 20);
  early();
  tally_count("entry/late", 300);
  tally_hist("first", 7);
  tally_hist("second", 8);
  tally_count("second", 2);
  tally_count("huge", INT64_MAX);
  tally_count("huge", INT64_MAX);

  pthread_t thread;
  pthread_create(&thread, NULL, count_all, NULL);
  count_all(NULL);
  pthread_join(thread, NULL);
  ((void (*)(void))dlsym(dlopen("./late.so", RTLD_NOW), "late"))();
  return argc > 1 ? raise(SIGKILL) : 0;
}
