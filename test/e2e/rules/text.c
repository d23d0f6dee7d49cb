// str( ) as a key, in comparisons and as a context.
// RUN: %counts %s | %rows %s
// RULE: count call:access by str(arg0)
// RULE: get = count handle if str(req->method)=="GET"; odd = count handle if "a; b"!=str(req->path)
// RULE: prefix = count handle by str(req->path,2); count handle if str(req->path)==")"
// RULE: edge = count last_bytes by str(p,n); key = count note by str(text); many = count flood by str(arg0)
// RULE: was = count exit:rename_to by before(str(name)) if str(name)!=before(str(name))
// RULE: path = context str(req->path) at handle; seen = event line:text.c:19
// RULE: timed = time rename_to by str(name)
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct request {
  char method[3]; // with no room for a NUL
  char flag;
  const char *path;
};
static void handle(struct request *req) {}
static void last_bytes(const char *p, long n) {}
static void note(const char *text) {}
static void flood(const char *text) {}
static void rename_to(char *name, char first) { name[0] = first; }

int main(void) {
  char buffer[300] = "/no/a";
  access(buffer, F_OK);
  buffer[4] = 'b';
  access(buffer, F_OK);
  access("/no/b", F_OK);
  handle(&(struct request){{'G', 'E', 'T'}, 'x', "a; b"});
  handle(&(struct request){"GE", 0, ")"});
  handle(&(struct request){{'G', 'E', 'T'}, 0, 0});

  long page = sysconf(_SC_PAGESIZE);
  char *pages = mmap(0, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(pages + page, page, PROT_NONE);
  memset(pages, 'z', page);
  last_bytes(pages + page - 3, 3);
  last_bytes(pages + page, -1);
  last_bytes(0, 0);
  note(pages + page - 256);
  const char *alike[] = {"other", "(other)", "a/(", "a/()", "a/b", "(a/b)", "\\x28", "("};
  for (int i = 0; i < 8; i++)
    note(alike[i]);
  for (int i = 0; i < 5000; i++)
    flood((char[]){(char)('a' + i % 20), (char)('a' + i / 20 % 20), (char)('a' + i / 400), 0});

  strcpy(buffer, "cat");
  rename_to(buffer, 'b');
  rename_to(buffer, 'b');
  return 0;
}

// CHECK: call/access:by-str(arg0)/(/no/a) 1
// CHECK-NEXT: call/access:by-str(arg0)/(/no/b) 2
// CHECK: edge:by-str(p,n)/() 2
// CHECK-NEXT: edge:by-str(p,n)/zzz 1
// CHECK: entry/handle:(((if str(req->path)==")")) 1
// CHECK: get 2
// CHECK-DAG: key:by-str(text)/(other) 1
// CHECK-DAG: key:by-str(text)/((other)) 1
// CHECK-DAG: key:by-str(text)/(a/\x28) 1
// CHECK-DAG: key:by-str(text)/(a/()) 1
// CHECK-DAG: key:by-str(text)/(a/b) 1
// CHECK-DAG: key:by-str(text)/((a/b)) 1
// CHECK-DAG: key:by-str(text)/\x5cx28 1
// CHECK-DAG: key:by-str(text)/\x28 1
// CHECK-DAG: key:by-str(text)/{{z{128}z{128}[.]}}.. 1
// CHECK: many:by-str(arg0)/other 904
// CHECK: odd 1
// CHECK-NEXT: odd:left-out/null-pointer 1
// CHECK: prefix 3
// CHECK-DAG: prefix:by-str(req->path,2)/a; 1
// CHECK-DAG: prefix:by-str(req->path,2):left-out/null-pointer 1
// CHECK-DAG: seen [path=a; b] count=1 sum=0
// CHECK-DAG: was:by-before(str(name))/cat 1
// CHECK-DAG: timed > timed:by-str(name)/cat calls=1
