#include "cli/output.h"

#include "cli/message.h"
#include "io/gzip.h"
#include "support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *volatile unfinished;
static volatile sig_atomic_t reader_left;

static void remove_unfinished(void) {
  if (unfinished)
    unlink(unfinished);
}

static void on_interrupt(int signal_number) {
  remove_unfinished();
  signal(signal_number, SIG_DFL);
  raise(signal_number);
}

/* With a handler, writes fail instead of ending the command, which keeps its exit status. Unlike
 * ignoring the signal, that does not pass to children. */
static void on_failed_write(int signal_number) {
  if (signal_number == SIGPIPE)
    reader_left = 1;
}

/* Leaves alone a signal that is ignored, or that the verb handles. */
static void handle_if_default(int signal_number, void (*handler)(int)) {
  struct sigaction action;
  if (sigaction(signal_number, NULL, &action) == 0 && action.sa_handler == SIG_DFL)
    signal(signal_number, handler);
}

static void remove_unless_closed(const char *temporary) {
  static bool registered;
  if (!registered)
    registered = atexit(remove_unfinished) == 0;
  unfinished = temporary;
  handle_if_default(SIGINT, on_interrupt);
  handle_if_default(SIGTERM, on_interrupt);
  handle_if_default(SIGHUP, on_interrupt);
}

_Noreturn static void fail_to_write(const struct output *output) {
  cli_fail("cannot write %s: %s", output->path, strerror(errno));
}

static mode_t usual_mode(void) {
  mode_t mask = umask(0);
  umask(mask);
  return DEFFILEMODE & ~mask;
}

/* The temporary is hidden, so that nothing that reads the folder meanwhile takes it for a dump. */
static void open_temporary(struct output *output, mode_t mode) {
  static const char suffix[] = ".tmp";
  output->destination = realpath(output->path, NULL);
  if (!output->destination)
    output->destination = memory_copy_text(output->path);
  const char *slash = strrchr(output->destination, '/');
  int folder_length = slash ? (int)(slash + 1 - output->destination) : 0;
  output->temporary =
      memory_format("%.*s.tally.XXXXXX%s", folder_length, output->destination, suffix);
  int descriptor = mkostemps(output->temporary, (int)strlen(suffix), O_CLOEXEC);
  if (descriptor < 0)
    fail_to_write(output);
  remove_unless_closed(output->temporary);
  fchmod(descriptor, mode);
  output->stream = fdopen(descriptor, "w");
}

static bool is_standard_output(const struct stat *file) {
  struct stat standard;
  return fstat(STDOUT_FILENO, &standard) == 0 && standard.st_dev == file->st_dev &&
         standard.st_ino == file->st_ino;
}

struct output output_open_verbatim(const char *path) {
  signal(SIGPIPE, on_failed_write);
  handle_if_default(SIGXFSZ, on_failed_write);
  struct stat status;
  bool exists = path && stat(path, &status) == 0;
  if (!path || strcmp(path, "-") == 0 || (exists && is_standard_output(&status)))
    return (struct output){.stream = stdout, .path = "standard output"};

  struct output output = {.path = path};
  if (exists && !S_ISREG(status.st_mode))
    output.stream = fopen(path, "we");
  else
    open_temporary(&output, exists ? status.st_mode & ACCESSPERMS : usual_mode());
  if (!output.stream)
    fail_to_write(&output);
  return output;
}

struct output output_open(const char *path) {
  struct output output = output_open_verbatim(path);
  if (!path || !gzip_is_named(path))
    return output;
  FILE *file = output.stream;
  output.stream = gzip_open_writer(fcntl(fileno(file), F_DUPFD_CLOEXEC, 0));
  if (!output.stream)
    fail_to_write(&output);
  if (file != stdout)
    fclose(file);
  return output;
}

/* An earlier write's errno is long gone if the last flush had nothing to write. */
static bool flush(FILE *stream) {
  int earlier = errno;
  if (fflush(stream) != 0)
    return false;
  errno = earlier == ENOSPC || earlier == EDQUOT || earlier == EFBIG ? earlier : EIO;
  return !ferror(stream);
}

static void forget(struct output *output) {
  unfinished = NULL;
  free(output->temporary);
  free(output->destination);
  *output = (struct output){0};
}

void output_abandon(struct output *output) {
  if (output->stream != stdout)
    fclose(output->stream);
  remove_unfinished();
  forget(output);
}

static void finish_writing(const struct output *output) {
  bool written = flush(output->stream) && (output->stream == stdout || fclose(output->stream) == 0);
  if (!written && (output->temporary || !reader_left))
    fail_to_write(output);
}

void output_close(struct output *output) {
  finish_writing(output);
  if (output->temporary && rename(output->temporary, output->destination) != 0)
    fail_to_write(output);
  forget(output);
}

bool output_close_as_new(struct output *output) {
  finish_writing(output);
  const char *from = output->temporary, *to = output->destination;
  /* NFS has no RENAME_NOREPLACE, and FAT has no hard links, so both are tried. */
  bool is_new = from && (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0 ||
                         (errno != EEXIST && link(from, to) == 0));
  if (from && !is_new && errno != EEXIST)
    fail_to_write(output);
  remove_unfinished();
  forget(output);
  return is_new;
}
