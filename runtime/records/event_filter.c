#include "records/event_filter.h"

#include "common/pattern.h"
#include "core/process.h"

#include <errno.h>
#include <stdlib.h>

static struct tally_pattern *keep, *echo;
static bool prepared;

/* Set while the patterns may call the host's malloc, whose events are then not the program's. */
static TALLY_THREAD_LOCAL volatile bool filtering;

static struct tally_pattern *compile(const char *variable, const char *complaint) {
  const char *text = secure_getenv(variable);
  if (!text || !*text)
    return NULL;
  static struct tally_pool pool;
  struct tally_pattern_error error = {0, "out of memory"};
  void *memory = tally_pool_take(&pool, tally_pattern_size(text));
  struct tally_pattern *pattern = memory ? tally_pattern_compile_in(memory, text, &error) : NULL;
  const struct tally_pattern_error *flaw = pattern ? tally_pattern_flaw(pattern) : &error;
  if (flaw && tally_process->copies == 1)
    tally_warn(complaint, flaw->cause, 0);
  return pattern;
}

void tally_event_filter_prepare(void) {
  filtering = true;
  keep = compile("TALLY_EVENTS_MATCH", "TALLY_EVENTS_MATCH is malformed:");
  echo = compile("TALLY_EVENTS_ECHO", "TALLY_EVENTS_ECHO is malformed:");
  filtering = false;
  TALLY_PUBLISH(prepared, true);
}

unsigned tally_event_filter_verdict(struct tally_label *label) {
  unsigned verdict = TALLY_LOAD(label->verdict);
  if (filtering)
    return 0;
  if (verdict || !TALLY_ACQUIRE(prepared))
    return verdict ? verdict : TALLY_VERDICT_KEEP;
  int saved = errno;
  uint64_t signal_mask = tally_os_block_signals();
  filtering = true;
  verdict = TALLY_VERDICT_KNOWN;
  if (!keep || tally_pattern_matches_record(keep, label->entry.text))
    verdict |= TALLY_VERDICT_KEEP;
  if (echo && tally_pattern_matches_record(echo, label->entry.text))
    verdict |= TALLY_VERDICT_ECHO;
  filtering = false;
  tally_os_restore_signals(signal_mask);
  errno = saved;
  TALLY_STORE(label->verdict, (uint8_t)verdict);
  return verdict;
}
