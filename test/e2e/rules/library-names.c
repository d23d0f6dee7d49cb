// A call goes by its name in the source, whatever the headers or clang make of it.
// RUN: %counts %s -lm -I%S/Inputs | %rows %s
// RUN: %counts %s -lm -I %S/Inputs --levels=2 -D_FILE_OFFSET_BITS=64 -D_FORTIFY_SOURCE=2 -fno-math-errno | %rows %s
// RULE: count call:abs,llabs,alloca,bzero,memset,fmod,fopen,lseek,setjmp,sscanf,say,local
// RULE: count call:basename,bcopy,memcpy,memmove,mempcpy,open,sig*jmp
// RULE: magnitudes = sum arg0 at call:abs; count local; count call:ftello64; exclude call:lseek
#define _GNU_SOURCE
#include <alloca.h>
#include <fcntl.h>
#include <labelled.h>
#include <libgen.h>
#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

int local(void) __asm__("another_name");
int local(void) { return 0; }
volatile long sink = 5;
volatile int flags = O_RDONLY; // Unknown flags make a fortified `open` call `__open_2`.

static void once_each(void) {
  sigjmp_buf here;
  if (!sigsetjmp(here, 1))
    siglongjmp(here, 1);
  static char from[4] = "a/b", to[4];
  bcopy(from, to, sizeof to);
  sink = *basename(to) + (mempcpy(to, from, sizeof to) != to) + close(open("/dev/null", flags));
}

int main(void) {
  jmp_buf here;
  if (setjmp(here))
    return 1;
  for (int i = 0; i < 3; i++) {
    char *room = alloca(8);
    bzero(room, 8);
    sink = abs(i - 5) + llabs(sink) + (long)fmod((double)sink, 2) + sscanf("x", "%c", room);
    FILE *file = fopen("/dev/null", "r");
    sink = ftello64(file) + lseek(fileno(file), 0, SEEK_SET);
    fclose(file);
  }
  once_each();
  say("");
  return local();
}

// CHECK: call/abs 3
// CHECK-NEXT: call/alloca 3
// CHECK-NEXT: call/basename 1
// CHECK-NEXT: call/bcopy 1
// CHECK-NEXT: call/bzero 3
// CHECK-NEXT: call/fmod 3
// CHECK-NEXT: call/fopen 3
// CHECK-NEXT: call/ftello64 3
// CHECK-NEXT: call/llabs 3
// CHECK-NEXT: call/local 1
// CHECK-NEXT: call/mempcpy 1
// CHECK-NEXT: call/open 1
// CHECK-NEXT: call/say 1
// CHECK-NEXT: call/setjmp 1
// CHECK-NEXT: call/siglongjmp 1
// CHECK-NEXT: call/sigsetjmp 1
// CHECK-NEXT: call/sscanf 3
// CHECK-NEXT: entry/local 1
// CHECK-NEXT: magnitudes -12
