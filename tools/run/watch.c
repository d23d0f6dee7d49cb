#include "run/watch.h"

#include "cli/clock.h"
#include "cli/message.h"
#include "run/folder.h"
#include "run/relay.h"
#include "run/run_link.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>

/* How long what the command left behind may take to start an instrumented program. */
static const int64_t orphan_grace_ns = 2 * NS_PER_SECOND;
/* More than a pipe or a terminal holds, in case an orphan keeps writing. */
enum { MAX_LAST_READS = 256 };

struct watch {
  const struct schedule *schedule;
  struct child *child;
  struct recording *recording;
  struct relay relays[2];
  bool between_markers;
  int64_t warm_at, next_cut_at, orphan_check_at; /* each NEVER while it is not awaited */
  int64_t collect_at;
  int interruptions_at_exit;
  bool said_waiting;
};

static bool should_record(const struct watch *watch) {
  return watch->warm_at == NEVER && (watch->between_markers || !watch->schedule->start_text);
}

static void schedule_first_cut(struct watch *watch) {
  bool cuts = watch->recording->is_open && watch->schedule->every_ns;
  watch->next_cut_at = cuts ? watch->recording->opened_ns + watch->schedule->every_ns : NEVER;
}

static void open_or_close(struct watch *watch) {
  if (should_record(watch) == watch->recording->is_open)
    return;
  recording_cut(watch->recording, should_record(watch));
  schedule_first_cut(watch);
}

static void attend_clock(struct watch *watch) {
  if (clock_now() >= watch->warm_at) {
    watch->warm_at = NEVER;
    open_or_close(watch);
  }
  if (clock_now() >= watch->next_cut_at) {
    recording_cut(watch->recording, true);
    /* Cuts stay at multiples of the interval. One that a slow snapshot overran is skipped. */
    int64_t every = watch->schedule->every_ns;
    watch->next_cut_at += (((clock_now() - watch->next_cut_at) / every) + 1) * every;
  }
  if (clock_now() >= watch->collect_at)
    watch->collect_at = recording_collect(watch->recording);
}

static const char *awaited_marker(const struct watch *watch) {
  return watch->between_markers ? watch->schedule->end_text : watch->schedule->start_text;
}

/* If this fails, so do the command's own writes from now on, as they would have. */
static void forward(const struct watch *watch, struct relay *relay) {
  int error = relay_forward(relay);
  if (error == EPIPE && watch->child->pid)
    kill(watch->child->pid, SIGPIPE);
  else if (error && error != EPIPE)
    cli_say("cannot pass on the command's output: %s", strerror(error));
  if (error)
    relay_close(relay);
}

/* Output is passed on after the snapshot, so whoever sees a marker knows that it took effect. */
static bool attend_relay(struct watch *watch, struct relay *relay) {
  if (!relay_read(relay))
    return false;
  for (size_t found = 0; relay_find(relay, awaited_marker(watch)); found++) {
    /* The program had passed this marker before the snapshot for the one before it. */
    if (found > 0 && watch->warm_at == NEVER)
      recording_note(watch->recording, "late-marker");
    watch->between_markers = !watch->between_markers;
    open_or_close(watch);
  }
  forward(watch, relay);
  return true;
}

static bool instrumented_process_runs(void) {
  struct profile snapshot = {0};
  struct failure ignored;
  size_t files = 0;
  bool runs = folder_read(&snapshot, &files, NULL, &ignored) && profile_note(&snapshot, "running");
  profile_free(&snapshot);
  return runs;
}

/* Orphans are waited for while one is instrumented. Others may be daemons that never end. */
static bool is_over(struct watch *watch) {
  const struct child *child = watch->child;
  if (child->pid)
    return false;
  if (!child->has_orphans)
    return true;
  if (watch->orphan_check_at == NEVER) {
    watch->orphan_check_at = clock_now() + orphan_grace_ns;
    watch->interruptions_at_exit = child->interruptions;
  }
  if (child->interruptions > watch->interruptions_at_exit)
    return true;
  if (clock_now() < watch->orphan_check_at)
    return false;
  if (child->interruptions > 0 || !instrumented_process_runs()) {
    cli_say("the command left processes running; what they count from now on is not gathered");
    return true;
  }
  if (!watch->said_waiting)
    cli_say("waiting for instrumented processes that the command left running; "
            "interrupt to stop waiting");
  watch->said_waiting = true;
  watch->orphan_check_at = clock_now() + orphan_grace_ns;
  return false;
}

static int64_t earlier(int64_t a, int64_t b) { return a < b ? a : b; }

static void attend_until_over(struct watch *watch) {
  while (!is_over(watch)) {
    struct pollfd sources[] = {{.fd = watch->child->signals, .events = POLLIN},
                               {.fd = run_link_socket(), .events = POLLIN},
                               {.fd = watch->relays[0].reader, .events = POLLIN},
                               {.fd = watch->relays[1].reader, .events = POLLIN}};
    int64_t deadline = earlier(watch->warm_at, earlier(watch->next_cut_at, watch->orphan_check_at));
    poll(sources, sizeof sources / sizeof *sources,
         clock_timeout_ms(earlier(deadline, watch->collect_at)));
    attend_relay(watch, &watch->relays[0]);
    attend_relay(watch, &watch->relays[1]);
    run_link_count_lost(); /* the socket holds only a few reports */
    attend_clock(watch);
    child_attend(watch->child);
  }
}

int watch_run(char **command, const struct schedule *schedule, struct child *child,
              struct recording *recording) {
  struct watch *watch = memory_new(1, sizeof *watch);
  watch->schedule = schedule;
  watch->child = child;
  watch->recording = recording;
  watch->warm_at = schedule->warmup_ns ? clock_now() + schedule->warmup_ns : NEVER;
  watch->orphan_check_at = NEVER;
  struct relay *relays = watch->relays;
  relays[0].reader = relays[0].writer = relays[1].reader = relays[1].writer = -1;
  if (schedule->start_text)
    relays_open(relays);
  if (should_record(watch))
    recording_open_at_start(recording);
  schedule_first_cut(watch);

  int error = child_start(child, command, relays[0].writer,
                          relays[1].writer >= 0 ? relays[1].writer : relays[0].writer);
  relay_close_writer(&relays[0]);
  relay_close_writer(&relays[1]);
  if (!error)
    attend_until_over(watch);
  for (size_t i = 0; i < 2; i++) {
    for (size_t reads = 0; reads < MAX_LAST_READS && attend_relay(watch, &relays[i]);)
      reads++;
    relay_close(&relays[i]);
  }
  free(watch);
  return error;
}
