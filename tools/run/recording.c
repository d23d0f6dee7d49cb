#include "run/recording.h"

#include "cli/clock.h"
#include "cli/message.h"
#include "io/dump.h"
#include "profile/record_map.h"
#include "run/folder.h"
#include "run/run_link.h"

#include <time.h>

static void check(struct recording *recording, bool succeeded) {
  if (!succeeded)
    recording->failed = true;
}

void recording_note(struct recording *recording, const char *key) {
  profile_add_note(&recording->remarks, key, 1);
}

/* A snapshot's notes are about the whole run so far, so windows take none but the last. */
static void drop_notes(struct profile *profile) {
  remarks_free(&profile->notes);
  profile->notes = (struct remarks){0};
}

static void copy_notes(struct profile *into, const struct profile *from) {
  for (size_t i = 0; i < from->notes.count; i++)
    profile_add_note(into, from->notes.items[i]->text, from->notes.items[i]->number);
}

/* Each gauge holds its change since the last window that was kept, and inherits the rest. So the
 * windows add up to the level at the end, whatever was left out between them. */
static void carry_levels(struct profile *window, struct profile *snapshot, struct profile *sum) {
  for (size_t i = 0; i < window->record_count; i++) {
    struct record *gauge = window->records[i];
    if (gauge->kind != KIND_GAUGE)
      continue;
    struct record_key key = record_key(gauge);
    const struct record *now = profile_find(snapshot, &key);
    const struct record *before = profile_find(sum, &key);
    gauge->gauge->inherited = before ? before->number.value : 0;
    gauge->number.value =
        (int64_t)((uint64_t)(now ? now->number.value : 0) - (uint64_t)gauge->gauge->inherited);
  }
}

/* A window is no run and has no spread. Only the run's last window carries those. */
static void clear_spread(struct profile *window) {
  window->runs = 0;
  for (size_t i = 0; i < window->record_count; i++) {
    struct record *record = window->records[i];
    struct total *totals[RECORD_MAX_TOTALS];
    for (size_t j = record_totals(record, totals); j-- > 0;)
      *totals[j] = (struct total){.value = totals[j]->value};
    if (record->kind == KIND_GAUGE)
      record->gauge->peaks = (struct total){0};
  }
}

/* Gives a run's last window the count of runs and the spread of the whole `run`. */
static void take_spread(struct profile *window, struct profile *run) {
  window->runs = 1;
  struct record_map map = record_map_begin(run, window);
  for (size_t i = 0; i < window->record_count; i++) {
    struct record *record = window->records[i];
    struct record *in_run = record_map_add(&map, record);
    struct total *totals[RECORD_MAX_TOTALS];
    struct total *whole[RECORD_MAX_TOTALS];
    record_totals(in_run, whole);
    for (size_t j = record_totals(record, totals); j-- > 0;)
      totals[j]->squares = whole[j]->squares;
    if (record->kind == KIND_GAUGE)
      record->gauge->peaks = in_run->gauge->peaks;
  }
  record_map_end(&map);
}

/* Most records stand still in most windows. Only a run's last window lists them, as zeros. */
static void drop_idle_records(struct profile *window) {
  struct profile busy = {0};
  profile_copy(&busy, window, 1U << KIND_GAUGE | 1U << KIND_TIMER);
  struct record_map map = record_map_begin(&busy, window);
  struct failure impossible; /* each record is added to an empty one */
  for (size_t i = 0; i < window->record_count; i++) {
    const struct record *record = window->records[i];
    bool is_idle =
        record->number.value == 0 && (record->kind != KIND_HIST || record->hist->sum.value == 0);
    if (record->kind == KIND_GAUGE || record->kind == KIND_TIMER || is_idle)
      continue;
    struct record *copy = record_map_add(&map, record);
    profile_locate(&busy, copy, record->file, record->line);
    record_add(copy, record, &impossible);
  }
  record_map_end(&map);
  profile_free(window);
  *window = busy;
}

static void write_latest(struct recording *recording) {
  if (recording->windows && recording->latest.window) {
    dump_write(recording->windows, &recording->latest);
    fflush(recording->windows);
  }
  profile_free(&recording->latest);
}

static void close_window(struct recording *recording, struct profile *snapshot, int64_t now) {
  struct profile window = {0};
  struct failure cause;
  check(recording, profile_merge(&window, snapshot, &recording->failure));
  if (!profile_subtract(&window, &recording->baseline, &cause)) {
    cli_say("a window is lost, perhaps to tally_reset: %s", cause.text);
    recording_note(recording, "lost-window");
    profile_free(&window);
    return;
  }
  window.start_ns = recording->opened_ns;
  window.stop_ns = window.parent_stop_ns = now;
  window.elapsed_ns = now - recording->opened_ns;
  drop_notes(&window);
  carry_levels(&window, snapshot, &recording->sum);
  clear_spread(&window);
  check(recording, profile_merge(&recording->sum, &window, &recording->failure));
  drop_idle_records(&recording->latest);
  write_latest(recording);
  window.window = true;
  recording->latest = window;
}

static struct profile take_snapshot(struct recording *recording, const struct input_hooks *hooks) {
  struct profile snapshot = {0};
  size_t files = 0;
  check(recording, folder_read(&snapshot, &files, hooks, &recording->failure));
  recording->found_process |= files > 0;
  return snapshot;
}

void recording_open_at_start(struct recording *recording) {
  recording->is_open = true;
  recording->opened_ns = clock_now();
}

void recording_cut(struct recording *recording, bool open_next) {
  int64_t now = clock_now();
  struct profile snapshot = {0};
  if (!recording->failed)
    snapshot = take_snapshot(recording, NULL);
  if (recording->is_open && !recording->failed)
    close_window(recording, &snapshot, now);
  profile_free(&recording->baseline);
  recording->baseline = snapshot;
  recording->opened_ns = now;
  recording->is_open = open_next;
}

static void skip_file(void *recording, const struct failure *failure) {
  cli_say("%s", failure->text);
  recording_note(recording, "lost-process");
}

static int64_t cpu_time_ns(void) { return clock() * (NS_PER_SECOND / CLOCKS_PER_SEC); }

int64_t recording_collect(struct recording *recording) {
  enum { BUSY_PAUSE_MS = 20, IDLE_PAUSE_MS = 100, PAUSE_PER_SEARCH = 20 };
  if (recording->failed)
    return NEVER;
  int64_t began = clock_now(), cpu_before = cpu_time_ns();
  struct input_list ended = folder_list_ended();
  /* The files must be read some time, but looking for them only takes time from the command. */
  int64_t pause = PAUSE_PER_SEARCH * (cpu_time_ns() - cpu_before);
  int64_t least = (ended.count ? BUSY_PAUSE_MS : IDLE_PAUSE_MS) * NS_PER_MS;
  struct input_hooks hooks = {.state = recording, .skip = skip_file};
  if (ended.count)
    check(recording, folder_collect(&ended, &hooks, &recording->failure));
  input_list_free(&ended);
  return began + (pause < least ? least : pause < NS_PER_SECOND ? pause : NS_PER_SECOND);
}

bool recording_end_run(struct recording *recording) {
  int64_t now = clock_now();
  struct profile snapshot = {0};
  if (!recording->failed)
    snapshot =
        take_snapshot(recording, &(struct input_hooks){.state = recording, .skip = skip_file});
  if (recording->is_open && !recording->failed)
    close_window(recording, &snapshot, now);
  int64_t lost = run_link_count_lost();
  if (lost > 0) {
    profile_add_note(&recording->remarks, "lost-process", lost);
    recording->lost_process = true;
  }
  bool recorded = recording->latest.window && !recording->failed;
  if (recorded) {
    copy_notes(&recording->remarks, &snapshot);
    copy_notes(&recording->latest, &recording->remarks);
    copy_notes(&recording->sum, &recording->remarks);
    recording->sum.runs = 1; /* its gauges hold their whole levels */
    profile_seal(&recording->sum);
    take_spread(&recording->latest, &recording->sum);
    write_latest(recording);
    check(recording, profile_absorb(&recording->total, &recording->sum, &recording->failure));
  }
  recording->is_open = false;
  profile_free(&snapshot);
  profile_free(&recording->baseline);
  profile_free(&recording->sum);
  profile_free(&recording->latest);
  profile_free(&recording->remarks);
  return recorded;
}
