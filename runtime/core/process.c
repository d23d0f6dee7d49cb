#include "core/process.h"

#include "common/out.h"

#include <string.h>
#include <unistd.h>

struct tally_process *tally_process;
bool tally_started;

void *tally_allocate(size_t size) {
  void *memory = tally_pool_take(&tally_process->heap, size);
  if (!memory)
    tally_note(TALLY_NOTE_NO_MEMORY);
  return memory;
}

uint64_t tally_note(enum tally_note note) {
  return tally_process->notes ? TALLY_ADD(tally_process->notes[note], 1) : 0;
}

void tally_warn(const char *message, const char *subject, int error) {
  char buffer[512];
  struct tally_out out = tally_out_to_file(buffer, sizeof buffer, STDERR_FILENO);
  uint64_t signal_mask = tally_os_block_signals();
  tally_out_escaped(&out, "tally: warning: ", message);
  if (subject)
    tally_out_escaped(&out, " ", subject);
  /* Unlike strerror, this neither translates nor allocates. */
  if (error && strerrordesc_np(error))
    tally_out_escaped(&out, ": ", strerrordesc_np(error));
  tally_out_char(&out, '\n');
  tally_out_flush(&out);
  tally_os_restore_signals(signal_mask);
}

bool tally_process_is_caller(void) {
  return !tally_process->locks->inhabited || tally_os_process_id() == tally_process->id;
}
