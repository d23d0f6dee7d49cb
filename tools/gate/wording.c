#include "gate/wording.h"

#include "display/quantity.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static void write_and_free(FILE *stream, const char *before, char *text, const char *after) {
  fprintf(stream, "%s%s%s", before, text, after);
  free(text);
}

static void write_title(FILE *stream, struct short_names *names, const struct record *record) {
  if (record->kind == KIND_TIMER && record->timer->parent) {
    write_title(stream, names, record->timer->parent);
    fputs(" > ", stream);
  }
  write_and_free(stream, "", short_title(names, record), "");
}

char *change_label(struct short_names *names, const struct terminal *terminal,
                   const struct change *change) {
  if (change->family) {
    const char *pattern = change->limit ? change->limit->text : NULL;
    return pattern && strcmp(pattern, change->family) != 0 && strcmp(pattern, "*") != 0
               ? memory_format("%s in %s", change->family, pattern)
               : memory_copy_text(change->family);
  }
  const struct record *record = change_record(change);
  char *label = NULL;
  size_t length = 0;
  FILE *stream = memory_open_stream(&label, &length);
  write_title(stream, names, record);
  if (record->kind == KIND_EVENT && record->event->context)
    write_and_free(stream, " [", short_context(names, record->event->context), "]");
  if (change->pair.name_is_shared)
    fprintf(stream, " in %s", terminal_path(terminal, record->file));
  if (fclose(stream) != 0)
    memory_exhausted();
  return label;
}

void rename_labels(struct short_names *names, const struct rename *rename, char *labels[SIDES]) {
  /* A function is shortened only as part of a record's name. */
  const char *point = rename->is_site ? "" : "entry/";
  for (int side = 0; side < SIDES; side++) {
    char *name = memory_format("%s%s", point, rename->names[side]);
    char *shortened = short_name(names, name, strlen(name));
    labels[side] = memory_copy_text(shortened + strlen(point));
    free(shortened);
    free(name);
  }
}

static struct number_text mean_text(const struct change *change, double mean) {
  if (change->row.is_time)
    return duration_text(mean);
  /* Past 2^53, a double's last digits would be invented. */
  return mean == round(mean) && fabs(mean) < 0x1p53 ? integer_text((int64_t)mean)
                                                    : decimal_text(mean);
}

double change_spread(const struct change *change) {
  double spread = -1;
  for (int side = 0; side < SIDES; side++)
    if (change->row.sides[side].mean != 0 && change->row.sides[side].deviation >= 0)
      spread = fmax(spread, change->row.sides[side].deviation / fabs(change->row.sides[side].mean));
  return spread;
}

static void write_verdict(char *verdict, const struct diff *diff, const struct change *change) {
  bool spread_expected = diff->runs[BEFORE] > 1 || diff->runs[AFTER] > 1;
  bool is_off = change->evidence == EVIDENCE_OFF;
  char limit[48] = "";
  if (change->fails && change->limit->text)
    snprintf(limit, sizeof limit, "limit %g%%", 100 * change->limit->threshold);
  const char *words[] = {change->fails ? "FAIL" : "",
                         limit,
                         change->pair.records[BEFORE] || is_off ? "" : "added",
                         change->pair.records[AFTER] || is_off ? "" : "missing",
                         pair_is_renamed(&change->pair) ? "renamed" : "",
                         change->pair.uncertain ? "uncertain" : "",
                         change->evidence == EVIDENCE_NOISY ? "noisy" : "",
                         change->evidence == EVIDENCE_OVERFLOW ? "overflow" : "",
                         change->evidence == EVIDENCE_NO_SPREAD && spread_expected ? "no spread"
                                                                                   : ""};
  char *end = verdict;
  for (size_t i = 0; i < sizeof words / sizeof *words; i++)
    if (*words[i])
      end = stpcpy(stpcpy(end, end == verdict ? "" : ", "), words[i]);
}

struct cells change_cells(const struct diff *diff, const struct change *change) {
  struct cells cells = {0};
  for (int side = 0; side < SIDES; side++) {
    if (change_has_mean(change, side))
      cells.means[side] = mean_text(change, change->row.sides[side].mean);
    else
      snprintf(cells.means[side].text, sizeof cells.means[side].text,
               change->off[side] ? "off" : "-");
  }
  write_verdict(cells.verdict, diff, change);
  if (change_is_unknown(change))
    return cells;
  char sign = change->amount < 0 ? '-' : '+';
  double before = fabs(change->row.sides[BEFORE].mean), size = fabs(change->amount);
  snprintf(cells.amount, sizeof cells.amount, "%c%s", sign, mean_text(change, size).text);
  if (before != 0 && change->pair.records[AFTER])
    snprintf(cells.percent, sizeof cells.percent, "%c%s", sign, share_text(size, before).text);
  if (change_spread(change) >= 0)
    cells.spread = share_text(change_spread(change), 1);
  return cells;
}

static const char *title_of(const struct change *change) {
  static const char *const titles[2][2] = {{"Counts per run", "Times per run"},
                                           {"Total counts per run", "Total times per run"}};
  return titles[change->family != NULL][change->row.is_time];
}

bool diff_next_section(const struct diff *diff, struct section_of_changes *section) {
  size_t start = section->changes ? (size_t)(section->changes - diff->changes) + section->count : 0;
  if (start == diff->change_count)
    return false;
  *section = (struct section_of_changes){title_of(diff->changes[start]), diff->changes + start, 0};
  while (start + section->count < diff->change_count &&
         title_of(section->changes[section->count]) == section->title)
    section->count++;
  return true;
}

struct listener {
  void (*say)(void *state, enum tone tone, const char *sentence);
  void *state;
};

__attribute__((format(printf, 3, 4))) static void tell(const struct listener *listener,
                                                       enum tone tone, const char *format, ...) {
  char sentence[256];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(sentence, sizeof sentence, format, arguments);
  va_end(arguments);
  listener->say(listener->state, tone, sentence);
}

static void tell_some(const struct listener *listener, enum tone tone,
                      const struct remarks *sentences) {
  enum { MOST_TOLD = 10 };
  for (size_t i = 0; i < sentences->count && i < MOST_TOLD; i++)
    listener->say(listener->state, tone, sentences->items[i]->text);
  if (sentences->count > MOST_TOLD)
    tell(listener, tone, "and %zu more", sentences->count - MOST_TOLD);
}

static void describe_numbers(const struct listener *listener, const struct diff *diff) {
  size_t noisy = 0, off = 0, uncertain = 0;
  for (size_t i = 0; i < diff->change_count; i++) {
    noisy += diff->changes[i]->evidence == EVIDENCE_NOISY;
    off += diff->changes[i]->evidence == EVIDENCE_OFF;
    uncertain += diff->changes[i]->pair.uncertain;
  }
  char noise[48] = "";
  if (noisy)
    snprintf(noise, sizeof noise, "%zu noisy, ", noisy);
  tell(listener, TONE_PLAIN, "%zu compared: %zu changed, %s%zu the same.", diff->compared - off,
       diff->change_count - noisy - off, noise, diff->compared - diff->change_count);
  if (uncertain)
    tell(listener, TONE_NOTE,
         "a row that is marked uncertain was paired on weak evidence, and may compare different "
         "code");
  bool before = diff->runs[BEFORE] > 1, after = diff->runs[AFTER] > 1;
  if (!before && !after)
    tell(listener, TONE_NOTE,
         "with one run a side, no spread is known, so noise cannot be told from change; 'tally run "
         "-n 10' gathers several");
  else if (!before || !after)
    tell(listener, TONE_NOTE, "the %s side has one run, so its spread is taken from the other",
         before ? "new" : "old");
}

static void describe_gate(const struct listener *listener, const struct diff *diff,
                          const struct diff_options *options) {
  size_t noisy = 0;
  bool vanished = !options->allow_missing && !options->limits.count;
  for (size_t i = 0; i < diff->change_count; i++) {
    noisy += diff->changes[i]->past_threshold && !diff->changes[i]->fails;
    vanished |= diff->changes[i]->fails && !change_has_mean(diff->changes[i], AFTER);
  }
  char limit[48] = "the limit";
  if (!options->limits.count)
    snprintf(limit, sizeof limit, "%g%%", 100 * options->threshold);
  const char *row = options->totals ? "total" : "row";
  if (diff->losses.count)
    tell(listener, TONE_FAILED, "Gate failed: something that it should check is not measured.");
  else if (diff->failures)
    tell(listener, TONE_FAILED, "Gate failed: %zu %s%s grew by more than %s%s.", diff->failures,
         row, diff->failures == 1 ? "" : "s", limit, vanished ? " or vanished" : "");
  else if (noisy)
    tell(listener, TONE_PASSED,
         "Gate passed: %zu %s%s past %s, but within the noise of so many runs.", noisy, row,
         noisy == 1 ? " is" : "s are", limit);
  else
    tell(listener, TONE_PASSED, "Gate passed: %s grew by more than %s.",
         options->totals ? "no total" : "nothing", limit);
}

void diff_describe(const struct diff *diff, const struct diff_options *options,
                   void (*say)(void *state, enum tone tone, const char *sentence), void *state) {
  const struct listener listener = {say, state};
  describe_numbers(&listener, diff);
  tell_some(&listener, TONE_NOTE, &diff->notes);
  tell_some(&listener, TONE_LOSS, &diff->losses);
  if (diff->gated)
    describe_gate(&listener, diff, options);
}

char *diff_runs_text(const struct diff *diff) {
  return memory_format("Old: %" PRId64 " run%s. New: %" PRId64 " run%s.", diff->runs[BEFORE],
                       diff->runs[BEFORE] == 1 ? "" : "s", diff->runs[AFTER],
                       diff->runs[AFTER] == 1 ? "" : "s");
}
