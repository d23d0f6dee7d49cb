// Switching inside a call. A timer that has started ends with its call, by an exception too, and
// none starts late. A value from the call's start is used only if it was taken.
//
// RULE: time outer,inner,thrower standby
// RULE: sum ret-before(level) at outer standby
// RULE: sum ret at outer standby
// RULE: timed = count outer if elapsed>=0 standby
// RULE: count load,stop standby; count exit:load standby
// RULE: on * at exit:load if ret; off * at stop
// RULE: off "time/inner()" at call:quieten
// RUN: %counts %s | %rows %s

static int level;
static bool load(bool works) { return works; }
static void stop() {}
static void quieten() {}
static void inner() { level++; }
static void thrower() {
  stop();
  throw 1;
}

enum class Plan : char { StayOff, GoOn, StayOn, GoOff };

static int outer(Plan plan) {
  inner();
  load(plan == Plan::GoOn);
  if (plan == Plan::GoOff) {
    try {
      thrower();
    } catch (int) {
      inner();
    }
  }
  inner();
  return level;
}

int main() {
  outer(Plan::StayOff);
  outer(Plan::GoOn);   // returns 4
  outer(Plan::StayOn); // returns 6
  quieten();
  outer(Plan::GoOff);
  outer(Plan::StayOff);
}

// CHECK-DAG: time/inner() calls=1
// CHECK-DAG: time/outer(Plan) calls=2
// CHECK-DAG: time/outer(Plan) > time/inner() calls=2
// CHECK-DAG: time/outer(Plan) > time/thrower() calls=1
// CHECK-DAG: entry/outer(Plan):#ret 10
// CHECK-DAG: entry/outer(Plan):#ret-before(level) 2
// CHECK-DAG: timed 1
//
// A call that switches on as it ends, or off as it starts, is left out.
// CHECK-DAG: entry/load(bool) 2
// CHECK-DAG: exit/load(bool) 2
// CHECK-DAG: entry/stop() 0
