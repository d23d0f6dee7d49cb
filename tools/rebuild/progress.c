#include "rebuild/progress.h"

#include "cli/message.h"
#include "compile/files.h"
#include "compile/shims.h"
#include "support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { REDRAW_MS = 100, MOST_MESSAGES = 20 };

#define CLEAR_LINE "\r\033[K"

static void draw(const struct progress *progress) {
  size_t compiled = shims_count(progress->folder, SHIMS_COMPILED);
  if (compiled < progress->expected)
    fprintf(stderr, CLEAR_LINE "tally: compiling, %zu of %zu done", compiled, progress->expected);
  else
    fprintf(stderr, CLEAR_LINE "tally: building, %zu compiled", compiled);
}

static void await(struct progress *progress) {
  bool draws = progress->quiet && isatty(STDERR_FILENO);
  while (progress->child.pid != 0) {
    if (draws)
      draw(progress);
    poll(&(struct pollfd){.fd = progress->child.signals, .events = POLLIN}, 1,
         draws ? REDRAW_MS : -1);
    child_attend(&progress->child);
  }
  if (draws)
    fputs(CLEAR_LINE, stderr);
}

static void start(struct progress *progress, const struct command *command, int output) {
  const char *project = path_folder(progress->folder);
  /* The input is for the program that a question is about. */
  int input = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  int nothing = progress->quiet ? open("/dev/null", O_RDONLY | O_CLOEXEC) : -1;
  int here = open(".", O_PATH | O_CLOEXEC);
  struct command own = command_given((char *[]){NULL});
  words_append(&own.environment, NULL, 0);

  clearenv();
  for (size_t i = 0; i < command->environment.count; i++)
    putenv((char *)command->environment.items[i]);
  shims_enter(progress->folder, command->id);
  if (nothing >= 0)
    dup2(nothing, STDIN_FILENO);
  if (!command->is_remembered || chdir(project) == 0)
    errno = child_start(&progress->child, (char **)command->arguments.items, output, output);
  if (errno || fchdir(here) != 0)
    cli_fail("cannot run '%s': %s", command->arguments.items[0], strerror(errno));

  environ = (char **)own.environment.items;
  dup2(input, STDIN_FILENO);
  close(input);
  close(nothing);
  close(here);
}

bool progress_run(struct progress *progress, const struct command *command) {
  int output = progress->quiet ? memfd_create("build", MFD_CLOEXEC) : -1;
  /* Parallel jobs share the file's position, and only appending moves it safely. */
  fcntl(output, F_SETFL, O_APPEND);
  progress->child = child_prepare();
  /* A server that the build leaves running must not be taken for a part of a later run. */
  prctl(PR_SET_CHILD_SUBREAPER, 0);
  start(progress, command, output);
  await(progress);
  close(progress->child.signals);
  sigprocmask(SIG_SETMASK, &progress->child.given_mask, NULL);
  if (output >= 0 && lseek(output, 0, SEEK_SET) == 0)
    WORDS_ADD(&progress->outputs, file_read_descriptor(output, NULL));
  return progress->child.status == 0;
}

/* A message of the pass goes on in the indented line after it. Each is shown once. */
static void show_own_messages(const char *output) {
  struct words shown = {0};
  for (const char *line = output, *end; *line && shown.count < MOST_MESSAGES; line = end) {
    end = strchrnul(line, '\n');
    const char *own = memmem(line, end - line, "tally: ", strlen("tally: "));
    bool is_own =
        own && (own == line || memmem(line, own - line, "warning: ", strlen("warning: ")));
    if (is_own && starts_with(end, "\n  '"))
      end = strchrnul(end + 1, '\n');
    char *message = is_own ? memory_format("%.*s", (int)(end - line), line) : NULL;
    if (message && !words_contain(&shown, message)) {
      fprintf(stderr, "%s\n", message);
      WORDS_ADD(&shown, message);
    }
    end += *end != '\0';
  }
}

void progress_show_output(struct progress *progress) {
  for (size_t i = 0; i < progress->outputs.count && progress->child.interruptions == 0; i++) {
    if (progress->child.status != 0)
      fputs(progress->outputs.items[i], stderr);
    else
      show_own_messages(progress->outputs.items[i]);
  }
  progress->outputs.count = 0;
}
