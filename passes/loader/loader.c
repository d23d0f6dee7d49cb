/* TallyPass.so. A pass that was built for one LLVM crashes in another, so this library, which uses
 * no C++ of LLVM's, finds out which version has loaded it and loads TallyPass-N.so from its own
 * folder. It does so at once, so that the pass's options exist when the host parses them. */
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { OLDEST_LLVM = 14, NEWEST_LLVM = 22 };

static unsigned host;
static void *real_entry;

/* 0 if it cannot be told. */
static unsigned host_version(void) {
  void (*get_version)(unsigned *, unsigned *, unsigned *);
  unsigned major = 0;
  *(void **)&get_version = dlsym(RTLD_DEFAULT, "LLVMGetVersion");
  if (get_version) {
    get_version(&major, NULL, NULL);
    return major;
  }
  /* Before LLVM 16 only the library's name says: libLLVM-14.so.1, libLLVMCore.so.14. */
  Dl_info library;
  void *symbol = dlsym(RTLD_DEFAULT, "LLVMContextCreate");
  if (!symbol || !dladdr(symbol, &library))
    return 0;
  const char *name = basename(library.dli_fname);
  return (unsigned)strtoul(name + strcspn(name, "0123456789"), NULL, 10);
}

static void pass_path(char path[PATH_MAX], unsigned major) {
  Dl_info self;
  char real[PATH_MAX] = "";
  if (!dladdr(&host, &self) || !realpath(self.dli_fname, real))
    strcpy(real, "./");
  snprintf(path, PATH_MAX, "%.*sTallyPass-%u.so", (int)(basename(real) - real), real, major);
}

/* The host's own way to refuse a plugin may be a crash report, so this ends the compile itself. */
static _Noreturn void refuse_host(void) {
  if (host)
    fprintf(stderr, "tally: error: this compiler has LLVM %u", host);
  else
    fputs("tally: error: this compiler does not tell its LLVM version", stderr);
  fputs(", and Tally was built for LLVM", stderr);
  const char *separator = " ";
  for (unsigned major = OLDEST_LLVM; major <= NEWEST_LLVM; major++) {
    char path[PATH_MAX];
    pass_path(path, major);
    if (access(path, F_OK) == 0) {
      fprintf(stderr, "%s%u", separator, major);
      separator = ", ";
    }
  }
  if (host >= OLDEST_LLVM && host <= NEWEST_LLVM)
    fprintf(stderr, ".\nInstall llvm-%u-dev and build Tally again.\n", host);
  else
    fprintf(stderr, ".\nTally supports LLVM %d to %d: install, say, clang-19 and llvm-19-dev.\n",
            OLDEST_LLVM, NEWEST_LLVM);
  _exit(EXIT_FAILURE);
}

__attribute__((constructor)) static void load_pass(void) {
  char path[PATH_MAX];
  host = host_version();
  pass_path(path, host);
  if (access(path, F_OK) != 0)
    refuse_host();
  void *pass = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  real_entry = pass ? dlsym(pass, "llvmGetPassPluginInfo") : NULL;
  if (!real_entry) {
    fprintf(stderr, "tally: error: cannot load the pass for LLVM %u: %s\n", host, dlerror());
    _exit(EXIT_FAILURE);
  }
}

/* An indirect function hands the host the pass's own entry point, so the result's type, which
 * differs between versions, never passes through this file. */
static void (*resolve_entry(void))(void) {
  void (*entry)(void);
  *(void **)&entry = real_entry;
  return entry;
}

__attribute__((visibility("default"), ifunc("resolve_entry"))) void llvmGetPassPluginInfo(void);
