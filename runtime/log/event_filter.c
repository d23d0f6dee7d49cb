#include "log/event_filter.h"

#include "common/atomics.h"
#include "common/pattern.h"
#include "core/process.h"
#include "core/thread.h"
#include "os/os.h"
#include "os/pool.h"

/* Each copy of the runtime compiles its own, since a regex belongs to one C library. */
static struct tally_pool memory;
static struct tally_pattern *keep, *echo;
static bool prepared;

static struct tally_pattern *compile(const char *variable, const char *complaint) {
  const char *text = tally_os_variable(variable);
  void *room = text && *text ? tally_pool_take(&memory, tally_pattern_size(text)) : NULL;
  struct tally_thread *thread = room ? tally_thread() : NULL;
  if (!thread)
    return NULL;
  struct tally_pattern_error error;
  int saved = *tally_os_errno();
  thread->is_matching = true;
  struct tally_pattern *pattern = tally_pattern_compile_in(room, text, &error);
  thread->is_matching = false;
  *tally_os_errno() = saved;
  const struct tally_pattern_error *flaw = pattern ? tally_pattern_flaw(pattern) : &error;
  if (flaw && complaint)
    tally_warn(complaint, flaw->cause, 0);
  return pattern;
}

void tally_event_filter_prepare(bool complain) {
  keep = compile("TALLY_EVENTS_MATCH", complain ? "TALLY_EVENTS_MATCH is malformed:" : NULL);
  echo = compile("TALLY_EVENTS_ECHO", complain ? "TALLY_EVENTS_ECHO is malformed:" : NULL);
  TALLY_PUBLISH(prepared, true);
}

static unsigned match(const char *name, struct tally_thread *thread) {
  int saved = *tally_os_errno();
  uint64_t signal_mask = tally_os_block_signals();
  thread->is_matching = true;
  unsigned verdict = TALLY_VERDICT_KNOWN;
  if (!keep || tally_pattern_matches_record(keep, name))
    verdict |= TALLY_VERDICT_KEEP;
  if (echo && tally_pattern_matches_record(echo, name))
    verdict |= TALLY_VERDICT_ECHO;
  thread->is_matching = false;
  tally_os_restore_signals(signal_mask);
  *tally_os_errno() = saved;
  return verdict;
}

unsigned tally_event_filter_verdict(struct tally_label *label, struct tally_thread *thread) {
  /* Events from a malloc that a regex called are not the program's. */
  if (thread->is_matching)
    return 0;
  unsigned verdict = TALLY_LOAD(label->verdict);
  if (verdict || !TALLY_ACQUIRE(prepared))
    return verdict ? verdict : TALLY_VERDICT_KEEP;
  verdict = match(label->entry.text, thread);
  TALLY_STORE(label->verdict, (uint8_t)verdict);
  return verdict;
}
