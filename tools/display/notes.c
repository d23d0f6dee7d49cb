#include "display/notes.h"

#include "common/name.h"
#include "display/quantity.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* An atomic addition that no other thread contends for. With contention it is many times more. */
static const double atomic_update_ns = 4;
static const double costly_share = 0.25, long_enough_ns = 50e6;

/* A sentence is the number, `one` or `many`, and `rest`. */
static const struct known_note {
  const char *key, *one, *many, *rest;
} known_notes[] = {
    {"running", "process was", "processes were", "still running; these are the counts so far"},
    {"killed", "process was", "processes were",
     "killed, or ended without a clean exit; the counts up to then are included"},
    {"unfinished-log", "event log has", "event logs have",
     "no end, so the last events may be missing: the process was killed, or still runs"},
    {"lost-window", "window is", "windows are",
     "left out, because counts fell meanwhile, as tally_reset makes them"},
    {"lost-process", "process is", "processes are",
     "left out, because the counts could not be written or gathered"},
    {"skipped-input", "damaged dump or unreadable file was",
     "damaged dumps or unreadable files were", "left out by --skip-bad"},
    {"late-marker", "text of --between was", "texts of --between were",
     "seen only together with the one before, so counts fell into the wrong windows or none"},
    {"mixed-rules", "process", "processes",
     "held modules that were built from different rules; rebuild everything to count alike"},
    {"in-flight", "process was", "processes were",
     "read while threads ran, so a count near where each thread stood may be off by one; 'set "
     "optimize=off' avoids this"},
    {"killed-in-timer", "timer was", "timers were",
     "innermost when a process was killed; the time since the last timer opened or closed is "
     "missing"},
    {"ended-in-timer", "thread", "threads",
     "ended inside a timer; the time since the last timer opened or closed there is missing"},
    {"no-memory", "update was", "updates were",
     "dropped, or not kept apart by thread, because memory ran out"},
    {"other-abi", "module was", "modules were",
     "built for another ABI version of Tally and not counted; rebuild everything"},
    {"bad-name", "call was", "calls were",
     "dropped for a name that was null, empty or longer than 1 MiB"},
    {"too-early", "call was", "calls were", "dropped for coming before the C library had started"},
    {"nested-signals", "timer, context or event was", "timers, contexts or events were",
     "dropped inside signal handlers that were nested too deeply"},
    {"unmatched-end", "tally_end", "calls of tally_end", "matched no open timer and did nothing"},
    {"unmatched-pop", "tally_pop", "calls of tally_pop", "matched no open context and did nothing"},
    {"left-open", "timer or context was", "timers or contexts were",
     "still open when one further out ended, and ended with it"},
    {"cut-short", "timer or context was", "timers or contexts were",
     "closed early, as on a switch between fibers; calls are exact but times are too low"},
    {"too-deep", "timer or context was", "timers or contexts were",
     "nested too deeply to open; calls are exact, but time and events went to the one around"},
    {"timer-paths", "process", "processes",
     "had too many timer paths; the rest are by name under 'other', and not in their callers' "
     "totals"},
    {"contexts", "context was", "contexts were",
     "past the limit of number or depth, and became 'other' or replaced the one around"},
    {"not-a-number", "event's value was", "events' values were",
     "NaN: counted, but left out of sums and extremes"},
    {"no-ticks", "thread", "threads",
     "pulsed but never ticked, so those pulses are in no histogram"},
    {"log-dropped", "line is", "lines are",
     "missing from the full event log; the dump's sums are complete"},
    {"live-incomplete", "live file", "live files",
     "could not grow; names and threads that came later are missing"},
    {"unseen-fork", "child was", "children were",
     "forked without fork(), and counted in the parent's live file for a time"},
    {"unlocked", "update", "updates",
     "went ahead while another held the lock, so a least, greatest or peak value may be wrong; "
     "define tally_lock_updates"},
    {"no-timer-path", "call was", "calls were",
     "counted but not timed, for lack of room; raise 'set timer-paths'"},
    {"clock-busy", "reading of the clock was", "readings of the clock were",
     "skipped, so times are inexact; exclude what tally_clock_ns calls, or define "
     "tally_current_task"},
    {"replaced", "dump", "dumps",
     "replaced one that another process had just written; put %p in TALLY_FILE"},
};

struct listener {
  void (*say)(void *state, enum note_level level, const char *sentence);
  void *state;
};

__attribute__((format(printf, 3, 4))) static void
tell(const struct listener *listener, enum note_level level, const char *format, ...) {
  char sentence[1024];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(sentence, sizeof sentence, format, arguments);
  va_end(arguments);
  listener->say(listener->state, level, sentence);
}

static void describe_note(const struct listener *listener, const struct remark *note) {
  for (size_t i = 0; i < sizeof known_notes / sizeof *known_notes; i++) {
    const struct known_note *known = &known_notes[i];
    if (strcmp(known->key, note->text) == 0) {
      tell(listener, NOTE_LOSS, "%" PRId64 " %s %s", note->number,
           note->number == 1 ? known->one : known->many, known->rest);
      return;
    }
  }
  tell(listener, NOTE_LOSS, "the dump notes '%s' %" PRId64 " time%s", note->text, note->number,
       note->number == 1 ? "" : "s");
}

static void describe_overflow(const struct listener *listener, const struct profile *profile) {
  const char *first = NULL;
  size_t count = 0;
  for (size_t i = 0; i < profile->record_count; i++)
    if (profile->records[i]->overflow && count++ == 0)
      first = profile->records[i]->name;
  if (count == 1)
    tell(listener, NOTE_LOSS, "a total of '%.500s' overflowed 64 bits and is saturated", first);
  else if (count > 1)
    tell(listener, NOTE_LOSS,
         "totals of '%.500s' and %zu more overflowed 64 bits and are saturated", first, count - 1);
}

static void describe_left_out(const struct listener *listener, const struct profile *profile) {
  enum { MOST_NAMED = 5 };
  static const char *const reasons[][2] = {{TALLY_LEFT_OUT_NULL, "a pointer was null"},
                                           {TALLY_LEFT_OUT_INDEX, "an index was outside its array"},
                                           {TALLY_LEFT_OUT_UNSET, "a variable had no value yet"}};
  size_t found = 0;
  for (size_t i = 0; i < profile->record_count; i++) {
    const struct record *record = profile->records[i];
    records_prefetch(profile->records, i, profile->record_count);
    int64_t hits = record->kind == KIND_COUNT ? record->number.value : 0;
    for (size_t j = 0; hits > 0 && j < sizeof reasons / sizeof *reasons; j++) {
      int whole = (int)record->name_length - (int)strlen(reasons[j][0]);
      if (whole > 0 && strcmp(record->name + whole, reasons[j][0]) == 0 && found++ < MOST_NAMED)
        tell(listener, NOTE_ADVICE, "%" PRId64 " %s left out of '%.*s', because %s", hits,
             hits == 1 ? "hit was" : "hits were", whole < 500 ? whole : 500, record->name,
             reasons[j][1]);
    }
  }
  if (found > MOST_NAMED)
    tell(listener, NOTE_ADVICE, "%zu more counters under ':left-out' count such hits",
         found - MOST_NAMED);
}

static void describe_atomic_cost(const struct listener *listener, const struct profile *profile) {
  double run_ns = (double)(profile->cpu_ns ? profile->cpu_ns : profile->elapsed_ns);
  if (run_ns >= long_enough_ns &&
      (double)profile->atomic_updates * atomic_update_ns >= costly_share * run_ns)
    tell(listener, NOTE_ADVICE,
         "about %.0f million atomic updates probably took a large share of the run's %s; the rule "
         "'set update=auto' gives the same counts for much less",
         (double)profile->atomic_updates / 1e6, duration_text(run_ns).text);
}

static bool calls_cxx_library(const char *rule) {
  static const char *const callees[] = {"operator new", "__cxa_throw", "_Znw", "_Zna"};
  const char *call = strstr(rule, "call:");
  for (size_t i = 0; call && i < sizeof callees / sizeof *callees; i++)
    if (strstr(call, callees[i]))
      return true;
  return false;
}

/* Such counts look complete, yet miss every std::string that grows and every failed at(). A rule's
 * text gives it away where the record has a name of its own. */
static void describe_unseen_calls(const struct listener *listener, const struct profile *profile) {
  bool counted = false;
  for (size_t i = 0; !counted && i < profile->rules.count; i++)
    counted = profile->rules.items[i]->number && calls_cxx_library(profile->rules.items[i]->text);
  for (size_t i = 0; !counted && i < profile->record_count; i++) {
    records_prefetch(profile->records, i, profile->record_count);
    const char *call = strstr(profile->records[i]->name, "call/");
    counted = call && (strncmp(call, "call/operator new", strlen("call/operator new")) == 0 ||
                       strncmp(call, "call/__cxa_throw", strlen("call/__cxa_throw")) == 0);
  }
  if (counted)
    tell(listener, NOTE_ADVICE,
         "calls of operator new and __cxa_throw inside the shared C++ library are not seen; only "
         "code that was compiled with the rules is counted");
}

void notes_describe(const struct profile *profile,
                    void (*say)(void *state, enum note_level level, const char *sentence),
                    void *state) {
  const struct listener listener = {say, state};
  for (size_t i = 0; i < profile->notes.count; i++)
    if (profile->notes.items[i]->number)
      describe_note(&listener, profile->notes.items[i]);
  describe_overflow(&listener, profile);
  describe_left_out(&listener, profile);
  for (size_t i = 0; i < profile->rules.count; i++)
    if (!profile->rules.items[i]->number)
      tell(&listener, NOTE_ADVICE, "the rule '%.900s' matched nothing in the whole program",
           profile->rules.items[i]->text);
  describe_unseen_calls(&listener, profile);
  describe_atomic_cost(&listener, profile);
}
