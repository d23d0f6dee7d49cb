// Each point puts its probe where it says, and nowhere else.
// RUN: %front_end -g %s > %t.ll
// RUN: check() { %instrument -tally-rules="$2; set optimize=off" %t.ll | FileCheck %s \
// RUN:   --check-prefix=$1 --implicit-check-not=atomicrmw; }; \
// RUN: check EXIT 'count exit:subject' && check CALL 'count call:callee' && \
// RUN: check ICALL 'count icall:subject' && check LOOP 'count loop:subject' && \
// RUN: check BRANCH 'count branch:subject' && check SWITCH 'count switch:subject' && \
// RUN: check BLOCK 'count block:tiny' && check LINE 'count line:points.c:19' && \
// RUN: check OP 'count op:sdiv'

void callee(void);
int tiny(int n) { return n / 3; }

void subject(int n, void (*pointer)(void)) {
  while (n--)
    callee();
  switch (n) {
  case 1:
    pointer();
  }
}

// EXIT: exit/subject
// EXIT: atomicrmw add
// EXIT-NEXT: ret void

// CALL: call/callee
// CALL: atomicrmw add
// CALL-NEXT: call void @callee()

// ICALL: icall/subject/1
// ICALL: atomicrmw add
// ICALL-NEXT: call void %

// LOOP: loop/subject/1
// LOOP: {{^}}while.body:
// LOOP: atomicrmw add
// LOOP-NEXT: call void @callee()

// BRANCH: branch/subject/1/true{{.*}}branch/subject/1/false
// BRANCH: {{^}}while.body:
// BRANCH: atomicrmw add
// BRANCH: {{^}}while.end:
// BRANCH: atomicrmw add
// BRANCH: switch i32

// SWITCH: switch/subject/1/case=1{{.*}}switch/subject/1/default
// SWITCH: switch i32 %{{.*}}, label %tally.edge
// SWITCH: {{^}}sw.bb:
// SWITCH: atomicrmw add
// SWITCH: {{^}}tally.edge:
// SWITCH: atomicrmw add
// SWITCH-NEXT: br label %sw.epilog

// BLOCK: block/tiny/1
// BLOCK: define {{.*}} @tiny
// BLOCK: atomicrmw add
// BLOCK: define {{.*}} @subject

// LINE: points.c)/19
// LINE: {{^}}sw.bb:
// LINE: atomicrmw add
// LINE: call void %

// OP: op/sdiv
// OP: atomicrmw add
// OP-NEXT: sdiv
