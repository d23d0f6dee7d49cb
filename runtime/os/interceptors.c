/* The C library's functions that leave a program without running its destructors. Each saves the
 * counts and passes the call on. This file is compiled once for each, so that the linker can take
 * one from the archive and leave another, whose name the program uses for something of its own. */
#include "os/hooks.h"

#include <unistd.h>

/* Each is in the archive twice. Most linkers take the first, which is weak and so gives way to an
 * object that follows. mold would prefer the C library's to that, and takes the strong one. */
#ifdef STRONG
#define INTERCEPTOR __attribute__((visibility("default"))) int
#else
#define INTERCEPTOR __attribute__((weak, visibility("default"))) int
#endif

#define AROUND_EXEC(call) (__tally_before_exec(), __tally_resume(call))

#define LIST_INTERCEPTOR(name, searches, has_environment)                                          \
  INTERCEPTOR name(const char *path, const char *arg, ...) {                                       \
    va_list rest;                                                                                  \
    va_start(rest, arg);                                                                           \
    int result = AROUND_EXEC(__tally_exec_list(path, arg, rest, searches, has_environment));       \
    va_end(rest);                                                                                  \
    return result;                                                                                 \
  }

#if defined(INTERCEPT_execl)
LIST_INTERCEPTOR(execl, false, false)
#elif defined(INTERCEPT_execle)
LIST_INTERCEPTOR(execle, false, true)
#elif defined(INTERCEPT_execlp)
LIST_INTERCEPTOR(execlp, true, false)
#elif defined(INTERCEPT_execv)
INTERCEPTOR execv(const char *path, char *const argv[]) {
  return AROUND_EXEC(__tally_execv(path, argv));
}
#elif defined(INTERCEPT_execve)
INTERCEPTOR execve(const char *path, char *const argv[], char *const envp[]) {
  return AROUND_EXEC(__tally_execve(path, argv, envp));
}
#elif defined(INTERCEPT_execvp)
INTERCEPTOR execvp(const char *file, char *const argv[]) {
  return AROUND_EXEC(__tally_execvp(file, argv));
}
#elif defined(INTERCEPT_execvpe)
INTERCEPTOR execvpe(const char *file, char *const argv[], char *const envp[]) {
  return AROUND_EXEC(__tally_execvpe(file, argv, envp));
}
#elif defined(INTERCEPT_execveat)
INTERCEPTOR execveat(int fd, const char *path, char *const argv[], char *const envp[], int flags) {
  NEXT(execveat);
  return AROUND_EXEC((next ? next : __tally_static_execveat)(fd, path, argv, envp, flags));
}
#elif defined(INTERCEPT_fexecve)
INTERCEPTOR fexecve(int fd, char *const argv[], char *const envp[]) {
  NEXT(fexecve);
  return AROUND_EXEC((next ? next : __tally_static_fexecve)(fd, argv, envp));
}
#elif defined(INTERCEPT_daemon)
INTERCEPTOR daemon(int nochdir, int noclose) {
  NEXT(daemon);
  return __tally_around_daemon(next ? next : __tally_static_daemon, nochdir, noclose);
}
#endif
