/* Sees a process end, fork or run exec. The C library has handlers for some of these; the rest is
 * seen by interceptors, which are weak definitions of its functions that pass the call on. */
#include "os/hooks.h"

#include "os/exec_search.h"
#include "os/libc.h"
#include "os/loader.h"
#include "os/system_call.h"
#include "os/thread_pointer.h"

#include <errno.h>
#include <fcntl.h>
#include <paths.h>
#include <unistd.h>

// NOLINTBEGIN(readability-identifier-naming)
extern char **__environ; // NOLINT(readability-redundant-declaration): musl does not declare it
/* The search of PATH in a static C library, which posix_spawnp brings into the link unless glibc is
 * older than 2.24. */
__attribute__((weak, visibility("hidden"))) int __execvpe(const char *, char *const[],
                                                          char *const[]);
/* A sanitizer's _exit, and under --wrap=_exit the definition that the linker chose. */
__attribute__((weak)) void __interceptor__exit(int status);
__attribute__((weak)) void __real__exit(int status);
// NOLINTEND(readability-identifier-naming)

/* Asks the linker for each interceptor. It takes one from the archive only if nothing before that
 * defines the name, so a program keeps its own function or variable called `daemon`. */
__asm__(".globl " TALLY_INTERCEPTED ", posix_spawnp");

static const struct tally_os_hooks *hooks;
static uintptr_t thread_in_daemon;
static bool daemon_has_forked;

static void in_parent(void) {
  if (thread_in_daemon == tally_os_thread_pointer()) {
    daemon_has_forked = true;
    hooks->end();
  }
}

void tally_os_add_hooks(const struct tally_os_hooks *added, bool is_first) {
  int saved = errno;
  hooks = added;
  tally_libc_add_hooks(hooks, in_parent, is_first);
  errno = saved;
}

tally_function *__tally_next(const char *name) { return tally_loader_next(name); }

void __tally_before_exec(void) {
  if (hooks)
    hooks->before_exec();
}

int __tally_resume(int result) {
  if (hooks)
    hooks->resume();
  return result;
}

static _Noreturn void end_now(int status) {
  static int passed_on_by;
  if (hooks)
    hooks->end();
  /* A sanitizer may change the status, and then calls the next _exit, perhaps this very one. */
  if (__interceptor__exit && passed_on_by != tally_os_thread_id()) {
    passed_on_by = tally_os_thread_id();
    __interceptor__exit(status);
  }
  void (*next)(int) = (void (*)(int))tally_loader_next("_exit");
  if (next)
    next(status);
  for (;;)
    CALL(exit_group, status);
}

__attribute__((weak, visibility("default"), alias("end_now"))) void _exit(int status);
__attribute__((weak, visibility("default"), alias("end_now"))) void _Exit(int status);

/* Under --wrap=_exit, this gets the calls that a sanitizer's _exit would otherwise take unseen. It
 * also gets those meant for an _exit of the program's own, which may jump back instead of ending.
 */
// NOLINTNEXTLINE(readability-identifier-naming)
__attribute__((weak, visibility("default"))) void __wrap__exit(int status) {
  if (!__real__exit || __real__exit == end_now || __real__exit == __interceptor__exit ||
      (tally_function *)__real__exit == tally_loader_in_libc("_exit"))
    end_now(status);
  __tally_before_exec();
  __real__exit(status);
  __tally_resume(0);
}

int __tally_around_daemon(int (*daemon)(int, int), int keep_folder, int keep_streams) {
  thread_in_daemon = tally_os_thread_pointer();
  daemon_has_forked = false;
  int result = daemon(keep_folder, keep_streams);
  thread_in_daemon = 0;
  return daemon_has_forked ? __tally_resume(result) : result;
}

static int fail_with(long result) {
  errno = tally_error_of(result);
  return -1;
}

int __tally_static_daemon(int keep_folder, int keep_streams) {
  pid_t child = tally_libc.fork();
  if (child < 0)
    return -1;
  if (child > 0)
    end_now(0);
  CALL(setsid, 0);
  if (!keep_folder)
    CALL(chdir, "/");
  if (keep_streams)
    return 0;
  long null = CALL(openat, AT_FDCWD, _PATH_DEVNULL, O_RDWR);
  for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
    CALL(dup3, null, fd);
  if (null > STDERR_FILENO)
    CALL(close, null);
  return null < 0 ? fail_with(null) : 0;
}

int __tally_static_execveat(int fd, const char *path, char *const argv[], char *const envp[],
                            int flags) {
  return fail_with(CALL(execveat, fd, path, argv, envp, flags));
}

/* Linux before 3.19 and qemu-user have no execveat. */
int __tally_static_fexecve(int fd, char *const argv[], char *const envp[]) {
  long result = CALL(execveat, fd, "", argv, envp, AT_EMPTY_PATH);
  char text[32];
  struct tally_out path = tally_out_to_buffer(text, sizeof text);
  tally_out_field(&path, "/proc/self/fd/", fd);
  return fail_with(result == -ENOSYS ? CALL(execve, tally_out_string(&path), argv, envp) : result);
}

int __tally_execve(const char *path, char *const argv[], char *const envp[]) {
  NEXT(execve);
  return next ? next(path, argv, envp) : fail_with(CALL(execve, path, argv, envp));
}

int __tally_execv(const char *path, char *const argv[]) {
  NEXT(execv);
  return next ? next(path, argv) : __tally_execve(path, argv, __environ);
}

int __tally_execvpe(const char *file, char *const argv[], char *const envp[]) {
  NEXT(execvpe);
  return next || (next = __execvpe) ? next(file, argv, envp)
                                    : fail_with(tally_exec_search(file, argv, envp));
}

int __tally_execvp(const char *file, char *const argv[]) {
  NEXT(execvp);
  return next ? next(file, argv) : __tally_execvpe(file, argv, __environ);
}

int __tally_exec_list(const char *name, const char *first, va_list rest, bool searches,
                      bool has_environment) {
  va_list counted;
  va_copy(counted, rest);
  size_t count = 0;
  for (const char *argument = first; argument; argument = va_arg(counted, const char *))
    count++;
  va_end(counted);
  char *argv[count + 1];
  argv[0] = (char *)first;
  for (size_t i = 1; i <= count; i++)
    argv[i] = va_arg(rest, char *);
  if (has_environment)
    return __tally_execve(name, argv, va_arg(rest, char *const *));
  return searches ? __tally_execvp(name, argv) : __tally_execv(name, argv);
}
