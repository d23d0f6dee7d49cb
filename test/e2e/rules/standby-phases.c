// Each action and key counts the phases between `on` and `off`, and nothing else. The rules read
// through a pointer that would crash the program at any other time.
//
// RULE: count step,begin,end standby; count exit:end standby
// RULE: hist item->size at step standby
// RULE: count step if n>=12 by n/2 standby
// RULE: sum ret-before(item->size) at step standby
// RULE: count call:note by caller by stack by str(arg0) by thread by context standby
// RULE: count icall:apply by target standby
// RULE: count loop:scan standby; sum trips at loop:scan standby
// RULE: slow = count step if elapsed>=0 standby
// RULE: depth = gauge 2 at step standby
// RULE: run/notes = pulse call:note standby; run = tick exit:work standby
// RULE: event n at step standby
// RULE: context work standby
// RULE: time work,step standby
// RULE: always = count step
// RULE: on * at begin; off * at exit:end
// RUN: %counts %s | %rows %s

#include <stddef.h>
#include <sys/mman.h>

struct item {
  int size;
};

static volatile int sink;
static void begin(void) {}
static void end(void) {}
static void note(const char *text) { sink += *text; }
static void target(void) {}
static void (*volatile chosen)(void) = target;
static void apply(void) { chosen(); }

static int step(const struct item *item, int n) {
  (void)item;
  return n;
}

static int scan(int count) {
  int total = 0;
  for (int i = 0; i < count; i++)
    total += i * count;
  return total;
}

static void work(const struct item *item, int n) {
  sink += step(item, n) + scan(n);
  note("a");
  apply();
}

int main(void) {
  const struct item *forbidden = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  struct item item = {3};
  for (int n = 0; n < 20; n++) {
    if (n == 10)
      begin();
    work(n >= 10 && n < 14 ? &item : forbidden, n);
    if (n == 13)
      end();
  }
  return 0;
}

// The phase has n = 10, 11, 12 and 13, which add up to 46.
// CHECK-DAG: always 20
// CHECK-DAG: entry/begin 1
// CHECK-DAG: exit/end 1
// CHECK-DAG: entry/step 4
// CHECK-DAG: entry/step:item->size count=4 sum=12 3..3:4
// CHECK-DAG: entry/step:(if n>=12) 2
// CHECK-DAG: entry/step:(if n>=12):by-(n/2)/6 2
// CHECK-DAG: entry/step:#ret-before(item->size) 34
// CHECK-DAG: call/note:by-caller/main 4
// CHECK-DAG: call/note:by-stack/main/work 4
// CHECK-DAG: call/note:by-str(arg0)/a 4
// CHECK-DAG: call/note:by-thread/{{[01]}} 4
// CHECK-DAG: call/note:by-context/fn=work 4
// CHECK-DAG: icall/apply/1:by-target/target 4
// CHECK-DAG: loop/scan/1 46
// CHECK-DAG: loop/scan/1:#trips 46
// CHECK-DAG: slow 4
// CHECK-DAG: depth level=8 max=8 {{.*}}
// CHECK-DAG: run/notes count=4 sum=4 1..1:4
// CHECK-DAG: event/entry/step [fn=work] count=4 sum=46
// CHECK-DAG: time/work calls=4
// CHECK-DAG: time/work > time/step calls=4
