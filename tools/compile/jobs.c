#include "compile/jobs.h"

#include "cli/message.h"
#include "compile/arguments.h"
#include "compile/files.h"
#include "support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Linux takes at least twice this, which leaves room for the environment. */
enum { MAX_COMMAND_BYTES = 64 * 1024 };

/* clang hands -L to the linker alone, so this tells the link from the other jobs. */
#define LINK_MARK "/tally-link-mark"

struct words jobs_command(const struct words *compiler, const struct words *arguments) {
  size_t bytes = 0;
  for (size_t i = 0; i < arguments->count; i++)
    bytes += strlen(arguments->items[i]) + 1;
  struct words command = {0};
  words_append(&command, compiler->items, compiler->count);
  if (bytes > MAX_COMMAND_BYTES)
    WORDS_ADD(&command, arguments_as_response_file(arguments));
  else
    words_append(&command, arguments->items, arguments->count);
  return command;
}

struct job_result jobs_run(const struct words *command, bool is_question) {
  enum { SHELL_SIGNAL_BASE = 128 };
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    cli_fail("cannot run '%s': %s", command->items[0], strerror(errno));
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  if (is_question) {
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  }
  signal(SIGCHLD, SIG_DFL);
  pid_t child;
  int error = posix_spawnp(&child, command->items[0], &actions, NULL, (char *const *)command->items,
                           environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  struct job_result result = {.status = -error};
  result.output = file_read_descriptor(ends[0], &result.length);
  int status = 0;
  if (!error && waitpid(child, &status, 0) == child)
    result.status = WIFEXITED(status) ? WEXITSTATUS(status) : SHELL_SIGNAL_BASE + WTERMSIG(status);
  return result;
}

static void note_debug_info(struct jobs *jobs, const char *line) {
  static const char option[] = "\"-debug-info-kind=";
  while ((line = strstr(line, option))) {
    line += strlen(option);
    jobs->debug_info = memory_format("%.*s", (int)strcspn(line, "\""), line);
  }
}

struct jobs jobs_ask(const struct words *compiler, const struct words *arguments) {
  struct words command = jobs_command(compiler, arguments);
  WORDS_ADD(&command, "-###", "-L" LINK_MARK);
  struct jobs jobs = {.answer = jobs_run(&command, true).output};
  for (char *rest = jobs.answer, *line; (line = strsep(&rest, "\n"));) {
    if (starts_with(line, "Target: "))
      jobs.target = line + strlen("Target: ");
    if (!starts_with(line, " \""))
      continue;
    jobs.names_remark_format |= strstr(line, " \"-opt-record-format\"") != NULL;
    bool compiles = strstr(line, " \"-cc1\""), links = strstr(line, LINK_MARK);
    if (compiles)
      note_debug_info(&jobs, line);
    struct words words = {0};
    words_split(&words, line);
    jobs.count++;
    if (compiles)
      jobs.compile = words;
    if (!links)
      continue;
    jobs.link = (struct words){0};
    for (size_t i = 0; i < words.count; i++)
      arguments_expand(&jobs.link, words.items[i]);
  }
  return jobs; /* NOLINT(clang-analyzer-unix.Malloc): the lines are parts of `answer` */
}
