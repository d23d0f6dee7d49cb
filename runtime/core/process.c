#include "core/process.h"

#include "common/atomics.h"
#include "os/os.h"

#include <errno.h>
#include <unistd.h>

static struct {
  int id;
  uint64_t *notes;
  struct stat standard_error;
} *process;

void tally_process_attach(struct tally_shared *shared) {
  process = tally_shared_take(shared, sizeof *process);
}

void tally_process_create(void) {
  process->id = tally_os_process_id();
  tally_os_fstat(STDERR_FILENO, &process->standard_error);
}

void tally_process_keep_notes(uint64_t *cells) { process->notes = cells; }

void tally_process_after_fork(void) { process->id = tally_os_process_id(); }

int tally_process_id(void) { return process->id; }

uint64_t tally_note_add(enum tally_note note, int64_t count) {
  return process->notes ? TALLY_ADD(process->notes[note], (uint64_t)count) : 0;
}

uint64_t tally_note(enum tally_note note) { return tally_note_add(note, 1); }

bool tally_stderr_is_safe(void) {
  struct stat now;
  return tally_os_fstat(STDERR_FILENO, &now) == 0 &&
         (tally_os_same_file(&now, &process->standard_error) ||
          tally_os_is_terminal(STDERR_FILENO));
}

/* strerror translates and allocates, and is the program's to replace. */
static void write_error(struct tally_out *out, int error) {
  static const struct {
    unsigned char number;
    char text[31];
  } texts[] = {
      {EPERM, "Operation not permitted"},
      {ENOENT, "No such file or directory"},
      {EIO, "Input/output error"},
      {EBADF, "Bad file descriptor"},
      {EAGAIN, "Nothing is reading it"},
      {ENOMEM, "Cannot allocate memory"},
      {EACCES, "Permission denied"},
      {ENOTDIR, "Not a directory"},
      {EISDIR, "Is a directory"},
      {EMFILE, "Too many open files"},
      {EFBIG, "File too large"},
      {ENOSPC, "No space left on device"},
      {EROFS, "Read-only file system"},
      {EPIPE, "Broken pipe"},
      {ENAMETOOLONG, "File name too long"},
      {ENXIO, "No such device or address"},
      {EDQUOT, "Disk quota exceeded"},
  };
  for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
    if (texts[i].number == error) {
      tally_out_escaped(out, ": ", texts[i].text);
      return;
    }
  }
  tally_out_field(out, ": errno ", error);
}

void tally_warn(const char *message, const char *subject, int error) {
  if (!tally_stderr_is_safe())
    return;
  char buffer[512];
  struct tally_out out = tally_out_to_file(buffer, sizeof buffer, STDERR_FILENO);
  uint64_t signal_mask = tally_os_block_signals();
  tally_out_escaped(&out, "tally: warning: ", message);
  if (subject)
    tally_out_escaped(&out, " ", subject);
  if (error)
    write_error(&out, error);
  tally_out_char(&out, '\n');
  tally_out_flush(&out);
  tally_os_restore_signals(signal_mask);
}
