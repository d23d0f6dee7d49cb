// A call or a visit that an exception ends has a time too, but no result.
// RUN: %counts %s | %rows %s
// RULE: a/all = count handle if elapsed>980us by request->kind
// RULE: a/returned = count handle if elapsed>980us && ret
// RULE: b/calls = count call:handle if elapsed>980us by site
// RULE: b/visits = sum trips at loop:serve if elapsed>=trips*980us
// RULE: time call:handle
#include <unistd.h>

struct Request {
  int kind;
};

static bool handle(Request *request) {
  usleep(1000);
  // Memory is read as the call ends.
  if (request->kind++ == 2)
    throw 2;
  return true;
}

static void serve(Request *request) {
  for (;;)
    handle(request);
}

int main() {
  Request request{0};
  try {
    serve(&request);
  } catch (int) {
    handle(&request);
  }
}

// CHECK: a/all 4
// CHECK: a/all:by-request->kind/1 1
// CHECK: a/all:by-request->kind/2 1
// CHECK: a/all:by-request->kind/3 1
// CHECK: a/all:by-request->kind/4 1
// CHECK: a/returned 3
// CHECK: b/calls 4
// CHECK: b/calls:by-site/main/1 1
// CHECK: b/calls:by-site/serve(Request*)/1 3
// CHECK: b/visits 3
// CHECK: call/handle(Request*) 4
// CHECK: entry/handle(Request*) 4
// CHECK: loop/serve(Request*)/1 3
// CHECK: time/call/handle(Request*) calls=4
