/* The ways out of a program that run no destructors: exec, _exit and daemon. The runtime defines
 * those functions, weakly, so that each saves the counts first. */
#include "common/out.h"
#include "life/life.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <paths.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

#define STAND_IN __attribute__((weak, visibility("default")))

typedef int execve_function(const char *path, char *const argv[], char *const envp[]);
typedef void exit_function(int status);

/* A sanitizer's _exit, which may change the status. */
__attribute__((weak)) exit_function __interceptor__exit;

/* Null in a static program, where libc's own are displaced. */
static execve_function *next_execve;
static exit_function *next_exit;

void tally_departure_prepare(void) {
  if (getauxval(AT_BASE) != 0) {
    next_execve = (execve_function *)dlsym(RTLD_NEXT, "execve");
    next_exit = (exit_function *)dlsym(RTLD_NEXT, "_exit");
  }
}

static _Noreturn void end_now(int status) {
  static TALLY_THREAD_LOCAL int passed_on_by;
  tally_process_end();
  /* A sanitizer passes on in its turn, perhaps to this very function. */
  if (__interceptor__exit && passed_on_by != tally_os_process_id()) {
    passed_on_by = tally_os_process_id();
    __interceptor__exit(status);
  }
  if (next_exit)
    next_exit(status);
  for (;;)
    syscall(SYS_exit_group, status);
}

STAND_IN void _exit(int status) { end_now(status); }

STAND_IN void _Exit(int status) { end_now(status); }

/* With --wrap=_exit, this takes the calls that a sanitizer's _exit would otherwise get. */
STAND_IN void __wrap__exit(int status) { end_now(status); }

STAND_IN int daemon(int nochdir, int noclose) {
  pid_t child = fork();
  if (child > 0)
    end_now(0);
  if (child < 0 || setsid() < 0)
    return -1;
  if (!nochdir)
    (void)!chdir("/");
  if (noclose)
    return 0;
  int null = open(_PATH_DEVNULL, O_RDWR);
  if (null < 0)
    return -1;
  for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
    dup2(null, fd);
  if (null > STDERR_FILENO)
    close(null);
  return 0;
}

/* Returns whether there is anything to undo if the exec fails. */
static bool save_counts(void) {
  if (!tally_started || !tally_process_is_caller())
    return false;
  tally_lock(TALLY_LOCK_OUTPUT);
  tally_log_end();
  tally_dump_before_exec();
  tally_unlock(TALLY_LOCK_OUTPUT);
  return true;
}

static int carry_on(bool saved) {
  if (saved) {
    tally_lock(TALLY_LOCK_OUTPUT);
    tally_dump_after_exec();
    tally_log_begin();
    tally_unlock(TALLY_LOCK_OUTPUT);
  }
  return -1;
}

static void try_path(const char *path, char *const argv[], char *const envp[]) {
  if (next_execve)
    next_execve(path, argv, envp);
  else
    syscall(SYS_execve, path, argv, envp);
}

/* A file in no known format is a shell script. */
static void try_program(const char *path, char *const argv[], char *const envp[]) {
  try_path(path, argv, envp);
  if (errno != ENOEXEC)
    return;
  size_t count = 1;
  while (argv && argv[0] && argv[count])
    count++;
  char *shell_argv[count + 2];
  shell_argv[0] = _PATH_BSHELL;
  shell_argv[1] = (char *)path;
  for (size_t i = 1; i < count; i++)
    shell_argv[i + 1] = argv[i];
  shell_argv[count + 1] = NULL;
  try_path(_PATH_BSHELL, shell_argv, envp);
}

static bool is_elsewhere(int error) {
  return error == EACCES || error == ENOENT || error == ENOTDIR || error == ESTALE ||
         error == ENODEV || error == ETIMEDOUT;
}

/* The search that POSIX describes for execvp. */
static void search(const char *file, char *const argv[], char *const envp[]) {
  if (!*file || tally_bytes_find(file, "/")) {
    try_program(file, argv, envp);
    return;
  }
  const char *folder = getenv("PATH");
  if (!folder)
    folder = "/bin:/usr/bin";
  char buffer[tally_bytes_length(folder) + NAME_MAX + 3];
  bool denied = false;
  do {
    struct tally_out path = tally_out_to_buffer(buffer, sizeof buffer);
    while (*folder && *folder != ':')
      tally_out_char(&path, *folder++);
    tally_out_text(&path, path.next > path.start ? "/" : "");
    tally_out_text(&path, file);
    errno = path.error;
    if (!path.error)
      try_program(tally_out_string(&path), argv, envp);
    if (!is_elsewhere(errno))
      return;
    denied |= errno == EACCES;
  } while (*folder++);
  if (denied)
    errno = EACCES;
}

typedef void exec_method(const char *name, char *const argv[], char *const envp[]);

static int replace(exec_method *method, const char *name, char *const argv[], char *const envp[]) {
  bool saved = save_counts();
  method(name, argv, envp);
  return carry_on(saved);
}

static int replace_with_list(exec_method *method, const char *name, const char *first, va_list rest,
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
  return replace(method, name, argv, has_environment ? va_arg(rest, char *const *) : environ);
}

static int replace_at(int fd, const char *path, char *const argv[], char *const envp[], int flags) {
  bool saved = save_counts();
  syscall(SYS_execveat, fd, path, argv, envp, flags);
  return carry_on(saved);
}

STAND_IN int execve(const char *path, char *const argv[], char *const envp[]) {
  return replace(try_path, path, argv, envp);
}

STAND_IN int execv(const char *path, char *const argv[]) {
  return replace(try_path, path, argv, environ);
}

STAND_IN int execvpe(const char *file, char *const argv[], char *const envp[]) {
  return replace(search, file, argv, envp);
}

STAND_IN int execvp(const char *file, char *const argv[]) {
  return replace(search, file, argv, environ);
}

STAND_IN int execveat(int fd, const char *path, char *const argv[], char *const envp[], int flags) {
  return replace_at(fd, path, argv, envp, flags);
}

STAND_IN int fexecve(int fd, char *const argv[], char *const envp[]) {
  if (fd >= 0)
    return replace_at(fd, "", argv, envp, AT_EMPTY_PATH);
  errno = EINVAL;
  return -1;
}

STAND_IN int execl(const char *path, const char *arg, ...) {
  va_list rest;
  va_start(rest, arg);
  int result = replace_with_list(try_path, path, arg, rest, false);
  va_end(rest);
  return result;
}

STAND_IN int execle(const char *path, const char *arg, ...) {
  va_list rest;
  va_start(rest, arg);
  int result = replace_with_list(try_path, path, arg, rest, true);
  va_end(rest);
  return result;
}

STAND_IN int execlp(const char *file, const char *arg, ...) {
  va_list rest;
  va_start(rest, arg);
  int result = replace_with_list(search, file, arg, rest, false);
  va_end(rest);
  return result;
}
