#include "run/child.h"

#include "cli/message.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SHELL_SIGNAL_BASE = 128 };

static const int passed_on[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM,
                                SIGUSR1, SIGUSR2, SIGALRM, SIGWINCH};

static bool asks_for_end(int signal) {
  return signal == SIGHUP || signal == SIGINT || signal == SIGQUIT || signal == SIGTERM;
}

struct child child_prepare(void) {
  sigset_t watched;
  sigemptyset(&watched);
  sigaddset(&watched, SIGCHLD);
  for (size_t i = 0; i < sizeof passed_on / sizeof *passed_on; i++) {
    struct sigaction action;
    if (sigaction(passed_on[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
      sigaddset(&watched, passed_on[i]);
  }
  struct child child = {.signals = signalfd(-1, &watched, SFD_NONBLOCK | SFD_CLOEXEC)};
  if (child.signals < 0)
    cli_fail("cannot watch for signals: %s", strerror(errno));
  /* A closed pipe must not end this process before it has cleaned up. */
  sigaddset(&watched, SIGPIPE);
  sigprocmask(SIG_BLOCK, &watched, &child.given_mask);
  signal(SIGCHLD, SIG_DFL);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  return child;
}

/* Not posix_spawn, which leaves signals ignored in the command that were not ignored here. */
int child_start(struct child *child, char **command, int output, int errors) {
  int report[2]; /* carries the errno of a failed exec, and is closed by one that works */
  if (pipe2(report, O_CLOEXEC) != 0)
    return errno;
  pid_t pid = fork();
  int error = pid < 0 ? errno : 0;
  if (pid == 0) {
    if (output >= 0)
      dup2(output, STDOUT_FILENO);
    if (errors >= 0)
      dup2(errors, STDERR_FILENO);
    sigprocmask(SIG_SETMASK, &child->given_mask, NULL);
    execvp(command[0], command);
    error = errno;
    _exit(write(report[1], &error, sizeof error) < 0);
  }
  close(report[1]);
  if (pid > 0 && read(report[0], &error, sizeof error) > 0)
    waitpid(pid, NULL, 0);
  close(report[0]);
  child->pid = error ? 0 : pid;
  return error;
}

static void reap(struct child *child) {
  int status = 0;
  pid_t pid = 0;
  while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
    if (pid != child->pid)
      continue;
    child->pid = 0;
    child->status = status;
  }
  child->has_orphans = child->pid == 0 && pid == 0;
}

/* A terminal signals the whole process group, but tells only a session's leader of a hang-up. */
static bool reached_child_too(const struct signalfd_siginfo *info) {
  return info->ssi_code == SI_KERNEL && info->ssi_signo != SIGALRM &&
         !(info->ssi_signo == SIGHUP && getsid(0) == getpid());
}

void child_attend(struct child *child) {
  struct signalfd_siginfo info;
  while (read(child->signals, &info, sizeof info) == sizeof info) {
    int signal = (int)info.ssi_signo;
    child->interruptions += asks_for_end(signal);
    if (signal == SIGCHLD)
      reap(child);
    else if (child->pid && !reached_child_too(&info))
      kill(child->pid, signal);
  }
}

int child_pass_on_status(const struct child *child) {
  if (!WIFSIGNALED(child->status))
    return WEXITSTATUS(child->status);
  int cause = WTERMSIG(child->status);
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, cause);
  prctl(PR_SET_DUMPABLE, 0); /* a core file of this process would replace the command's */
  signal(cause, SIG_DFL);
  sigprocmask(SIG_UNBLOCK, &only, NULL);
  raise(cause);
  return SHELL_SIGNAL_BASE + cause;
}
