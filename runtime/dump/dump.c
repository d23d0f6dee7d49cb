#include "dump/dump.h"

#include "common/bytes.h"
#include "core/arena.h"
#include "core/process.h"
#include "dump/increments.h"
#include "dump/live.h"
#include "dump/pre_exec.h"
#include "dump/reset.h"
#include "files/losses.h"
#include "files/path.h"
#include "os/os.h"

#include <errno.h>

static struct {
  bool on, append, live;
  bool stopped;                /* the last dump is written, or the process has not begun */
  struct tally_moment started; /* or was last reset */
  struct tally_resets resets;
  struct tally_increments increments;
  struct tally_target usual, other;
} *dumps;

void tally_dump_attach(struct tally_shared *shared) {
  dumps = tally_shared_take(shared, sizeof *dumps);
}

static bool is_switched_on(const char *variable) {
  const char *value = tally_os_variable(variable);
  if (!value || !*value || tally_bytes_same(value, "0"))
    return false;
  if (!tally_bytes_same(value, "1"))
    tally_warn("taking a value other than 0 or 1 as 1 in", variable, 0);
  return true;
}

static void start_at(struct tally_moment now) {
  dumps->started = now;
  dumps->increments = (struct tally_increments){.since = now};
  TALLY_ARENA_SET(start_ns, now.wall_ns);
}

void tally_dump_create(void) {
  start_at(tally_moment_now());
  dumps->stopped = true;
  const char *given = tally_os_variable("TALLY_FILE"), *in_run = tally_losses_create(given);
  const char *name = in_run ? in_run : given ? given : "%e.%p.tally";
  /* A privileged program must not create files where its caller chooses. */
  if (!(dumps->on = *name && !tally_os_is_privileged()))
    return;
  dumps->usual.in_run_folder = in_run;
  tally_target_set(&dumps->usual, name);
  dumps->append = is_switched_on("TALLY_APPEND") || dumps->usual.stream;
  dumps->live = is_switched_on("TALLY_LIVE") || (in_run && !given);
  if (dumps->live && dumps->append) {
    tally_warn("TALLY_LIVE is ignored: it cannot append to", dumps->usual.path, 0);
    dumps->live = false;
  }
  if (!dumps->append)
    tally_pre_exec_choose_target(&dumps->usual, name);
}

bool tally_dump_is_on(void) { return dumps->on; }

bool tally_dump_is_live(void) { return dumps->live; }

static bool live_file_is_current(void) { return tally_arena_live_state() == TALLY_LIVE_CURRENT; }

/* A live file that cannot be replaced, say after chroot, is as good as the dump. One that has
 * fallen behind has its own note. */
static void report(int error) {
  if (!live_file_is_current())
    tally_target_warn(&dumps->usual, error);
  tally_losses_report(error && tally_arena_live_state() == TALLY_LIVE_NONE);
}

void tally_dump_begin(void) {
  tally_live_mark_running();
  if (dumps->live && dumps->stopped)
    report(tally_live_start(&dumps->usual, true));
  dumps->stopped = false;
}

/* Writes all since the start or the last reset. */
static int write_whole(int fd, void *span) {
  struct tally_snapshot snapshot;
  int error = tally_snapshot_take(&snapshot);
  if (!error)
    error = tally_snapshot_write(&snapshot, fd, tally_image_baseline(&snapshot.image),
                                 dumps->started, *(struct tally_dump_span *)span);
  tally_pool_free(&snapshot.pool);
  return error;
}

/* Whether another process, such as a child that was spawned with the same TALLY_FILE, has written
 * to the path. Counting changes the time of one's own live file. */
static bool is_replacing_other(const struct tally_target *target) {
  struct stat now;
  return target->claimed && tally_os_stat(target->path, &now) == 0 && now.st_size > 0 &&
         (!tally_os_same_file(&now, &target->seen) ||
          (!dumps->live && now.st_mtim.tv_sec != target->seen.st_mtim.tv_sec));
}

static int replace_usual(uint64_t exec_identity) {
  if (is_replacing_other(&dumps->usual))
    tally_note(TALLY_NOTE_REPLACED);
  /* This dump has all that the live file lacks. */
  int64_t incomplete = (int64_t)tally_note_add(TALLY_NOTE_LIVE_INCOMPLETE, 0);
  tally_note_add(TALLY_NOTE_LIVE_INCOMPLETE, -incomplete);
  struct tally_dump_span span = {.runs = tally_arena_header()->runs,
                                 .exec_identity = exec_identity};
  int error = tally_target_write(&dumps->usual, write_whole, &span);
  tally_note_add(TALLY_NOTE_LIVE_INCOMPLETE, error ? incomplete : 0);
  return error;
}

static int write_usual(uint64_t exec_identity) {
  tally_losses_report(false);
  int64_t lost = tally_losses_take();
  tally_note_add(TALLY_NOTE_LOST_PROCESS, lost);
  int error = dumps->append ? tally_increments_append(&dumps->increments, &dumps->usual)
                            : replace_usual(exec_identity);
  if (error && !live_file_is_current()) {
    tally_note_add(TALLY_NOTE_LOST_PROCESS, -lost);
    tally_losses_give_back(lost);
  }
  return error;
}

static void mark_stopped(uint64_t exec_identity) {
  tally_live_mark_stopped(tally_moment_now().cpu_ns - dumps->started.cpu_ns, exec_identity);
}

void tally_dump_end(void) {
  if (!dumps->on || dumps->stopped)
    return;
  dumps->stopped = true;
  if (live_file_is_current())
    mark_stopped(0);
  report(write_usual(0));
}

void tally_dump_before_exec(void) {
  if (!dumps->on || dumps->stopped)
    return;
  /* A live file stays: other threads are counting, and the exec may fail. */
  if (live_file_is_current())
    mark_stopped(tally_os_process_identity());
  else
    report(write_usual(tally_os_process_identity()));
}

void tally_dump_after_fork(bool replace_cells) {
  start_at((struct tally_moment){tally_os_clock_ns(CLOCK_REALTIME), 0, 0});
  tally_losses_after_fork();
  if (dumps->on && (!dumps->append || tally_path_has_process_id(dumps->usual.pattern)))
    tally_target_make_per_process(&dumps->usual);
  if (dumps->live && !dumps->stopped)
    report(tally_live_start(&dumps->usual, !replace_cells));
  else if (replace_cells)
    tally_arena_move(-1, NULL, false);
}

int tally_dump_snapshot(const char *path) {
  if (path && !*path)
    return ENOENT;
  if (path)
    tally_target_set(&dumps->other, path);
  if (path && !(dumps->on && tally_bytes_same(dumps->other.path, dumps->usual.path))) {
    dumps->other.claimed = true;
    return tally_target_write(&dumps->other, write_whole,
                              &(struct tally_dump_span){.snapshot = true});
  }
  if (live_file_is_current())
    tally_snapshot_settle();
  return dumps->on && !live_file_is_current() ? write_usual(0) : 0;
}

void tally_dump_reset(void) {
  struct tally_snapshot snapshot;
  int error = tally_snapshot_take(&snapshot);
  if (!error && !(error = tally_reset_counts(&dumps->resets, &snapshot)))
    dumps->started = snapshot.moment;
  if (!error && dumps->append)
    error = tally_increments_skip(&dumps->increments, &snapshot);
  if (error)
    tally_note(TALLY_NOTE_NO_MEMORY);
  tally_pool_free(&snapshot.pool);
}
