// REQUIRES: x86_64
// RUN: %counts %s | %rows %s
// RUN: %counts %s -static --levels=2 | %rows %s
// RULE: count *; count exit:down; time down,resolve

__attribute__((naked)) static int forty_two(void) { __asm__("movl $42, %eax; ret"); }

// A million frames would not fit on the stack.
static int down(int n) {
  if (n == 0)
    return 0;
  __attribute__((musttail)) return down(n - 1);
}

static int chosen(void) { return 1; }
__attribute__((noinline)) static int pick(void) { return 0; }
void *resolve(void) { return (char *)chosen + pick(); }
int indirect(void) __attribute__((ifunc("resolve")));

int main(void) { return forty_two() + down(1000000) + indirect() != 43; }

// CHECK: entry/chosen 1
// CHECK-NEXT: entry/down 1000001
// CHECK-NEXT: entry/main 1
// CHECK-NEXT: entry/pick 1
// CHECK-NEXT: entry/resolve 1
// CHECK-NEXT: exit/down 1000001
// CHECK-NEXT: time/down calls=1000001
