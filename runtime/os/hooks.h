/* What hooks.c offers to the interceptors. They are other members of the archive, so unlike the
 * rest of the runtime these stay global, and have reserved names. */
#ifndef TALLY_OS_HOOKS_H
#define TALLY_OS_HOOKS_H

#include "os/loader.h"

#include <stdarg.h>
#include <stdbool.h>

tally_function *__tally_next(const char *name);

/* Declares `next`, the definition of `name` that an interceptor passes its call on to. */
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define NEXT(name) __typeof__(name) *next = (__typeof__(name) *)__tally_next(#name)

/* These bracket a call that may replace the process. The second returns the call's `result`. */
void __tally_before_exec(void);
int __tally_resume(int result);

/* Calls `daemon`, whose parent process ends inside the C library, and saves that one's counts. */
int __tally_around_daemon(int (*daemon)(int, int), int keep_folder, int keep_streams);

/* The runtime's own versions of three functions of the C library. They are for static programs, in
 * which the linker takes the interceptors and leaves the library's versions out. */
int __tally_static_execveat(int fd, const char *path, char *const argv[], char *const envp[],
                            int flags);
int __tally_static_fexecve(int fd, char *const argv[], char *const envp[]);
int __tally_static_daemon(int keep_folder, int keep_streams);

/* Each runs the next definition of the function that it is named after. */
int __tally_execve(const char *path, char *const argv[], char *const envp[]);
int __tally_execv(const char *path, char *const argv[]);
int __tally_execvpe(const char *file, char *const argv[], char *const envp[]);
int __tally_execvp(const char *file, char *const argv[]);

/* Gathers the arguments of an execl function, and calls one of the four above. */
int __tally_exec_list(const char *name, const char *first, va_list rest, bool searches,
                      bool has_environment);

#endif
