#include "run/child.h"

#include "cli/message.h"

#include <errno.h>
#include <spawn.h>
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

int child_start(struct child *child, char **command, int output, int errors) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (output >= 0)
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  if (errors >= 0)
    posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &child->given_mask);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  int error = posix_spawnp(&child->pid, command[0], &actions, &attributes, command, environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error)
    child->pid = 0;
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
