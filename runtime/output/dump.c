#include "output/dump.h"

#include "core/process.h"
#include "os/proc.h"
#include "output/append.h"
#include "output/legacy.h"
#include "output/reading.h"
#include "records/gauge.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>

static bool is_switched_on(const char *variable) {
  const char *value = secure_getenv(variable);
  if (!value || !*value || tally_bytes_same(value, "0"))
    return false;
  if (!tally_bytes_same(value, "1"))
    tally_warn("taking a value other than 0 or 1 as 1 in", variable, 0);
  return true;
}

static void start_span(struct tally_moment now) {
  tally_process->dumps.started = tally_process->dumps.appended_at = now;
  tally_arena_set(&tally_process->arena.header.start_ns, now.wall_ns);
}

/* Settles on the usual path. If this process wrote to it before an exec, it carries on there: under
 * its personal name if it was a forked child. */
static void meet_occupant(struct tally_dumps *dumps, const char *name) {
  struct tally_target *usual = &dumps->usual;
  bool personal = tally_target_is_personal(usual);
  tally_target_make_personal(usual);
  enum tally_occupant occupant = tally_legacy_take(usual->path);
  if (occupant != TALLY_OCCUPANT_LEGACY && !personal) {
    tally_target_set(usual, name);
    occupant = tally_legacy_take(usual->path);
    tally_os_stat(usual->path, &dumps->found);
  }
  if (occupant == TALLY_OCCUPANT_RUNNING)
    tally_target_make_personal(usual);
  if (occupant == TALLY_OCCUPANT_LEGACY) {
    usual->claimed = dumps->has_written = true;
    tally_process->arena.header.runs = 0;
  }
}

void tally_dump_configure(void) {
  struct tally_dumps *dumps = &tally_process->dumps;
  start_span(tally_moment_now());
  tally_target_remember_folder();
  const char *name = secure_getenv("TALLY_FILE");
  if (!name)
    name = "%e.%p.tally";
  if (!(dumps->on = *name))
    return;
  tally_target_set(&dumps->usual, name);
  dumps->append = is_switched_on("TALLY_APPEND") || dumps->usual.stream;
  dumps->live = is_switched_on("TALLY_LIVE");
  if (dumps->live && dumps->append) {
    tally_warn("TALLY_LIVE is ignored: it cannot append to", dumps->usual.path, 0);
    dumps->live = false;
  }
  if (!dumps->append)
    meet_occupant(dumps, name);
}

void tally_dump_warn(const struct tally_target *target, int error) {
  if (!error || tally_process->dumps.warned)
    return;
  tally_process->dumps.warned = true;
  tally_warn("cannot write", target->path, error);
}

/* The file gets its name only once it is complete. */
static void go_live(struct tally_dumps *dumps, bool keep_cells) {
  int fd = tally_target_create(&dumps->usual), error = fd < 0 ? -fd : 0;
  tally_lock(TALLY_LOCK_STATE);
  if (!error) {
    tally_os_claim(fd);
    error = tally_arena_move(fd, dumps->usual.path, keep_cells);
    error = tally_target_commit(&dumps->usual, fd, error);
  }
  if (error)
    tally_arena_move(-1, NULL, keep_cells);
  tally_unlock(TALLY_LOCK_STATE);
  dumps->has_written |= !error;
  tally_dump_warn(&dumps->usual, error);
}

/* Tells a live file's readers that the process has stopped in good order, or with 0 that it runs.
 */
static void mark_stop(uint64_t stop_ns, uint64_t exec_identity) {
  struct tally_image_header *header = &tally_process->arena.header;
  tally_lock(TALLY_LOCK_STATE);
  tally_module_drain_all(true);
  tally_arena_set(&header->stop_ticks, tally_clock_settle());
  tally_arena_set(&header->cpu_ns, tally_moment_now().cpu_ns - tally_process->dumps.started.cpu_ns);
  tally_arena_set(&header->exec_identity, exec_identity);
  tally_arena_set(&header->stop_ns, stop_ns);
  tally_unlock(TALLY_LOCK_STATE);
}

void tally_dump_begin(void) {
  struct tally_dumps *dumps = &tally_process->dumps;
  dumps->ended = false;
  tally_process->arena.header.stop_ns = tally_process->arena.header.exec_identity = 0;
  if (dumps->live)
    go_live(dumps, true);
}

/* Writes all since the start or the last reset. */
static int write_whole(struct tally_target *target, struct tally_dump_span span) {
  int fd = target->stream ? tally_target_open(target, O_WRONLY) : tally_target_create(target);
  if (fd < 0)
    return -fd;
  struct tally_reading reading;
  int error = tally_reading_take(&reading);
  if (!error)
    error = tally_reading_write(&reading, fd, tally_image_baseline(&reading.image),
                                tally_process->dumps.started, span);
  tally_pool_free(&reading.pool);
  if (!target->stream)
    return tally_target_commit(target, fd, error);
  tally_os_close(fd);
  return error;
}

/* Writes what is new since the last append, and on success remembers how far it got. */
static int write_news(struct tally_dumps *dumps, int fd) {
  struct tally_dump_span span = {.runs =
                                     dumps->has_appended ? 0 : tally_process->arena.header.runs};
  struct tally_reading reading;
  int error = tally_reading_take(&reading);
  if (!error)
    error = tally_reading_keep(&reading, &dumps->appending);
  if (!error)
    error = tally_reading_write(&reading, fd, dumps->appended.baseline, dumps->appended_at, span);
  tally_pool_free(&reading.pool);
  if (error)
    return error;
  struct tally_kept_baseline outdated = dumps->appended;
  dumps->appended = dumps->appending;
  dumps->appending = outdated;
  dumps->appended_at = reading.moment;
  dumps->has_appended = true;
  return 0;
}

static int append(struct tally_dumps *dumps) {
  struct tally_target *usual = &dumps->usual;
  uint64_t size = 0;
  int fd = usual->stream ? tally_target_open(usual, O_WRONLY) : tally_append_open(usual, &size);
  if (fd == -EWOULDBLOCK || fd == -EBADMSG) {
    tally_warn(fd == -EBADMSG ? "writing a file of its own, as this is no dump:"
                              : "writing a file of its own, as this one stays locked:",
               usual->path, 0);
    tally_target_make_personal(usual);
    fd = tally_append_open(usual, &size);
  }
  if (fd < 0)
    return -fd;
  int error = write_news(dumps, fd);
  if (!usual->stream)
    return tally_append_close(fd, size, error);
  tally_os_close(fd);
  return error;
}

/* Another process, such as a child that was spawned with the same TALLY_FILE, may have been here.
 */
static void note_replacement(const struct tally_dumps *dumps) {
  struct stat status;
  if (dumps->usual.claimed && !dumps->has_written &&
      tally_os_stat(dumps->usual.path, &status) == 0 && status.st_size > 0 &&
      (status.st_ino != dumps->found.st_ino ||
       status.st_mtim.tv_sec != dumps->found.st_mtim.tv_sec))
    tally_note(TALLY_NOTE_REPLACED);
}

static int write_usual(uint64_t exec_identity) {
  struct tally_dumps *dumps = &tally_process->dumps;
  if (dumps->append)
    return append(dumps);
  note_replacement(dumps);
  struct tally_arena *arena = &tally_process->arena;
  /* This dump has all that the live file lacks. */
  if (arena->growth_error)
    TALLY_STORE(tally_process->notes[TALLY_NOTE_LIVE_INCOMPLETE], 0);
  struct tally_dump_span span = {.runs = arena->header.runs, .exec_identity = exec_identity};
  int error = write_whole(&dumps->usual, span);
  if (error && arena->growth_error)
    tally_note(TALLY_NOTE_LIVE_INCOMPLETE);
  dumps->has_written |= !error;
  return error;
}

static bool live_file_is_current(void) {
  return tally_process->arena.mirror && !tally_process->arena.growth_error;
}

void tally_dump_end(void) {
  struct tally_dumps *dumps = &tally_process->dumps;
  if (!dumps->on || dumps->ended)
    return;
  dumps->ended = true;
  if (live_file_is_current())
    mark_stop(tally_os_clock_ns(CLOCK_REALTIME), 0);
  int error = write_usual(0);
  /* A live file that cannot be replaced, say after chroot, is as good as the dump. */
  if (!live_file_is_current())
    tally_dump_warn(&dumps->usual, error);
}

void tally_dump_before_exec(void) {
  struct tally_dumps *dumps = &tally_process->dumps;
  if (!dumps->on || dumps->ended)
    return;
  uint64_t identity = tally_proc_identity(tally_process->id);
  /* A live file stays: other threads are counting, and the exec may fail. */
  if (live_file_is_current())
    mark_stop(tally_os_clock_ns(CLOCK_REALTIME), identity);
  else
    tally_dump_warn(&dumps->usual, write_usual(identity));
}

void tally_dump_after_exec(void) {
  if (live_file_is_current() && !tally_process->dumps.ended)
    mark_stop(0, 0);
}

void tally_dump_after_fork(bool replace_cells) {
  struct tally_dumps *dumps = &tally_process->dumps;
  struct tally_arena *arena = &tally_process->arena;
  struct tally_image_header *header = &arena->header;
  header->runs = header->baseline = header->stop_ns = header->exec_identity = 0;
  header->forked = 1;
  dumps->appended = dumps->appending = (struct tally_kept_baseline){NULL, 0};
  dumps->started = (struct tally_moment){tally_os_clock_ns(CLOCK_REALTIME), 0, 0};
  dumps->appended_at = dumps->started;
  header->start_ns = dumps->started.wall_ns;
  if (dumps->on && (!dumps->append || tally_target_is_personal(&dumps->usual)))
    tally_target_make_personal(&dumps->usual);
  if (dumps->live && !dumps->ended)
    go_live(dumps, !replace_cells);
  else if (replace_cells)
    tally_arena_move(-1, NULL, false);
}

int tally_dump_snapshot(const char *path) {
  struct tally_dumps *dumps = &tally_process->dumps;
  if (path && !*path)
    return ENOENT;
  if (path)
    tally_target_set(&dumps->other, path);
  if (path && !(dumps->on && tally_bytes_same(dumps->other.path, dumps->usual.path))) {
    dumps->other.claimed = true;
    return write_whole(&dumps->other, (struct tally_dump_span){.snapshot = true});
  }
  if (live_file_is_current())
    tally_module_drain_all(true);
  return dumps->on && !live_file_is_current() ? write_usual(0) : 0;
}

/* Other threads update cells without a lock, so a reset subtracts where it can, and never zeroes. A
 * gauge's level stays, and so does the part of it that was appended. */
static int keep_baselines(struct tally_dumps *dumps, struct tally_reading *reading) {
  struct tally_image_header *header = &tally_process->arena.header;
  struct tally_kept_baseline *next = &dumps->resets[header->resets % 2];
  const struct tally_baseline *appended = dumps->appended.baseline;
  uint64_t *words = reading->totals.words;
  const uint8_t *rules = reading->totals.rules;
  for (size_t i = 0; i < reading->totals.count; i++)
    if (rules[i] == TALLY_RULE_LEVEL || rules[i] == TALLY_RULE_REAL)
      words[i] = 0;
  int error = tally_reading_keep(reading, next);
  if (error)
    return error;
  tally_lock(TALLY_LOCK_STATE);
  tally_arena_set(&header->baseline, (uintptr_t)next->baseline);
  tally_arena_set(&header->resets, header->resets + 1);
  start_span(reading->moment);
  tally_unlock(TALLY_LOCK_STATE);
  for (size_t i = 0; appended && i < appended->count; i++)
    if (rules[i] == TALLY_RULE_LEVEL)
      words[i] = appended->words[i];
  return dumps->append ? tally_reading_keep(reading, &dumps->appended) : 0;
}

void tally_dump_reset(void) {
  struct tally_reading reading;
  if (tally_reading_take(&reading) != 0 || keep_baselines(&tally_process->dumps, &reading) != 0) {
    tally_note(TALLY_NOTE_NO_MEMORY);
  } else {
    tally_totals_clear_cells(&reading.totals, &reading.image);
    tally_gauge_restart_peaks();
    TALLY_ADD(tally_process->epoch, 1);
  }
  tally_pool_free(&reading.pool);
}
