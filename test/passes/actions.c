// RUN: %front_end %s > %t.ll
// RUN: check() { %instrument -tally-rules="$2" %t.ll | FileCheck %s --check-prefix=$1; }; \
// RUN: check SUM 'sum arg0 at f' && check HIST 'hist arg0 at f' && \
// RUN: check ODD 'hist arg0 at f; set buckets=3' && check IF 'count f if arg0>3' && \
// RUN: check STATIC 'static f' && check SCOPE 'time f' && check SCOPE 'context f' && \
// RUN: check APPLY 'x = gauge arg0 at f' && check APPLY 'x = pulse arg0 at f' && \
// RUN: check APPLY 'event arg0 at f' && check TICK 'x = tick f' && \
// RUN: check VALUE 'count f by arg0' && check TARGET 'count icall:f by target' && \
// RUN: check THREAD 'count f by thread' && check CONTEXT 'count f by context' && \
// RUN: check NAMES 'count icall:f by fn by site by body'

static void taken(void) {}
void (*pointer)(void) = taken;
void f(long n) { pointer(); }

// SUM: entry/f:#arg0
// SUM: [[N:%.*]] = freeze i64 %n
// SUM: [[OLD:%.*]] = atomicrmw add {{.*}}, i64 [[N]] monotonic
// SUM: @llvm.sadd.with.overflow.i64(i64 [[OLD]], i64 [[N]])

// HIST: entry/f:arg0
// HIST: call void @__tally_sample({{.*}}, i32 2, i64
// HIST: @llvm.ctlz.i64
// HIST: atomicrmw add {{.*}}, i64 1 monotonic

// ODD: call void @__tally_sample({{.*}}, i32 3, i64
// ODD-NOT: ctlz

// IF: entry/f:(if arg0>3)
// IF: icmp sgt i64 %{{.*}}, 3
// IF: atomicrmw add {{.*}}, i64 %

// STATIC: entry/f
// STATIC-LABEL: define {{.*}} @f(
// STATIC-NOT: tally
// STATIC: ret void

// SCOPE: [[TOKEN:%.*]] = call i64 @__tally_scope_begin(
// SCOPE: call void %
// SCOPE-NEXT: call void @__tally_scope_end(i64 [[TOKEN]])
// SCOPE-NEXT: ret void

// APPLY: [[N:%.*]] = freeze i64 %n
// APPLY: call void @__tally_apply({{.*}}, i32 0, i64 [[N]], i64 0)

// TICK: call void @__tally_apply({{.*}}, i32 0, i64 0, i64 0)

// VALUE: entry/f:by-arg0
// VALUE: [[N:%.*]] = freeze i64 %n
// VALUE: mul i64 [[N]],
// VALUE: atomicrmw add
// VALUE: call void @__tally_apply_uncached({{.*}}, i32 1, i64 1, i64 [[N]],

// TARGET: @__tally.targets = {{.*}} @taken
// TARGET: icall/f/1:by-target\00{{.*}}taken\00
// TARGET: [[KEY:%.*]] = ptrtoint
// TARGET: call void @__tally_apply({{.*}}, i64 1, i64 [[KEY]])

// THREAD: entry/f:by-thread
// THREAD: call void @__tally_apply({{.*}}, i32 1, i64 1, i64 0)

// CONTEXT: entry/f:by-context
// CONTEXT: call void @__tally_apply({{.*}}, i32 1, i64 1, i64 0)

// These keys are known here, so all four counters share one update.
// NAMES: icall/f/1:by-fn/f\00icall/f/1:by-site/f/1\00icall/f/1:by-body/f\00
// NAMES: atomicrmw add
// NAMES-NOT: {{atomicrmw|call void @__tally_apply}}
